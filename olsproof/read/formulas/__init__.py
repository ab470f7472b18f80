"""From the tokens of a formula to steps: lexemes, rows, syntax, and then meaning."""
