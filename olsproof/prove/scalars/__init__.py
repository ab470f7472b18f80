"""Fractions in lowest terms, and the roots, powers and logarithms among them."""
