"""Proofs for all sizes, by normal forms and named rules."""
