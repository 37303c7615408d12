"""Results on data: what the functions under `@d.example`, `@d.figure` and `@d.exercise` are given.

This loads NumPy, and its figures load matplotlib. So the course imports it only for type checking, or inside
a figure's function.
"""
