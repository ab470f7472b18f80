"""Derivatives and optima."""
