"""The one reader of data files. `options` is light; `dataset` loads polars, so commands import it late."""
