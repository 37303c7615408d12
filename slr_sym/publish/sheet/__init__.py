"""New questions for a problem sheet.

`variants`, `matrix_variants` and `mistakes` hold the questions, each with the results that it needs.
`choosing` picks some by the seed, and `setting` has the kernel solve them and writes them out.
"""
