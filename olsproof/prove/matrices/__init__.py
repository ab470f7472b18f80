"""Sums of words in letters that do not commute, and the equations that rewrite them."""
