"""A sheet of cells, before anything is known about titles or headers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from slr_sym.datafiles.hints import Separator

TOP_ROWS = 400
RAGGED = "ragged"
ROW = "row"
MERGED = "〃"
"""Stands in a body's cell that is merged with the cell above."""


@dataclass(frozen=True)
class CellGrid:
    """`top` holds the first rows after the `skipped` text, stripped of padding, and `lines` each as text."""

    top: list[list[str]]
    lines: list[str]
    skipped: str
    body: Callable[[int, int], pl.LazyFrame]
    """From a row of `top` and a width: text columns "0", "1", ..., and RAGGED for rows of another width."""
    first_row: int
    separator: Separator | None = None


def frame_of(rows: Sequence[Sequence[str]], width: int) -> pl.LazyFrame:
    """Rows of cells, as a grid's body."""
    columns = {str(j): [row[j] if j < len(row) else "" for row in rows] for j in range(width)}
    ragged = pl.Series(RAGGED, [any(map(str.strip, row[width:])) for row in rows], pl.Boolean)
    return pl.DataFrame(columns, dict.fromkeys(columns, pl.String)).with_columns(ragged).lazy()
