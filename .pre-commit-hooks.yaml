- id: olsproof
  name: olsproof
  description: Check the displayed steps of derivations.
  entry: olsproof check --force-exclude --allow empty
  language: python
  files: (?i)\.(md|markdown|qmd|rmd|tex|ipynb)$
  # olsproof spreads the files over the cores itself, and prints one summary.
  require_serial: true
