"""Set a formula for each medium: one parser of LaTeX's surface, and one writer a medium."""
