"""The language server: diagnostics, hovers and quick fixes in an editor."""
