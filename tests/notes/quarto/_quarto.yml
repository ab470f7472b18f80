project:
  type: default
format:
  pdf:
    include-in-header: macros.tex
