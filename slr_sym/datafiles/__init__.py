"""From a user's table to exact columns: the right values, or an error that names the cause.

`dataset.read` is the way in. `source` opens the file as a grid of `cells`, `table` finds the rows of data
and `header` their names, `values` reads the chosen columns as `numbers` or `dates`, and
`missing` and `totals` take out what only looks like data.
"""
