"""Entries as products with unit columns, and sums over an index."""
