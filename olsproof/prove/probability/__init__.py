"""Moments from cumulants, conditioning, independence and laws."""
