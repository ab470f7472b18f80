"""What a derivation is made of: SymPy nodes, relations, steps, and the conditions they write."""
