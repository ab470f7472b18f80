"""Signs of scalars, and the Loewner order of matrices."""
