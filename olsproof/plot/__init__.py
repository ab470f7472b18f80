"""Pictures of a step: a simulation against what it claims, or the curve of a formula."""
