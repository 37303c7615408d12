"""A sheet of cells, before anything is known about titles or headers."""

import mmap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from slr_sym.cli.data.options import Separator

TOP_ROWS = 400
RAGGED = "ragged"
ROW = "row"
SPREADSHEET_ROWS = 1 << 20

Content = bytes | mmap.mmap


@dataclass(frozen=True)
class Lines:
    """The bytes of a text file from `start` on, in an encoding that extends ASCII."""

    content: Content
    start: int
    separator: str


@dataclass(frozen=True)
class Grid:
    top: list[list[str]]
    """The first rows after those skipped, stripped of padding."""
    body: Callable[[int, int], pl.LazyFrame]
    """From a row of `top` and a width: text columns "0", "1", ..., and RAGGED for rows of another width."""
    first_row: int
    separator: Separator | None = None
    lines: Callable[[int], Lines] | None = None
    """From a row of `top`, where the text is longer than any spreadsheet."""


def frame_of(rows: Sequence[Sequence[str]], width: int) -> pl.LazyFrame:
    columns = {str(j): [row[j] if j < len(row) else "" for row in rows] for j in range(width)}
    ragged = pl.Series(RAGGED, [any(map(str.strip, row[width:])) for row in rows], pl.Boolean)
    return pl.DataFrame(columns, dict.fromkeys(columns, pl.String)).with_columns(ragged).lazy()
