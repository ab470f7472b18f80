"""Numeric evidence: instances that satisfy the statements, exact evaluation, counterexamples."""
