- id: slr-sym-check
  name: check regression formulas
  description: Judge every link of every chain of formulas in lecture notes.
  entry: slr-sym check
  language: python
  files: (?i)\.(tex|rnw|md|qmd|rmd|ipynb)$
  require_serial: true
