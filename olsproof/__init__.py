"""A verifier for the derivations of least-squares theory."""
