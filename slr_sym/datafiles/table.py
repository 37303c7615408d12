"""Find the table in a grid: where its rows start, and what its columns are called."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from textwrap import shorten

import numpy as np
import polars as pl

from slr_sym.datafiles.cells import ROW, CellGrid, is_missing, is_value, quoted
from slr_sym.datafiles.header import HeaderSearch, TableOutline, name_key
from slr_sym.datafiles.hints import Hints, Separator
from slr_sym.errors import InputError

_UNNAMED = re.compile(r"Unnamed: \d+|__index_level_\d+__")
LOGARITHMS = {"log": np.log, "ln": np.log, "log10": np.log10, "log2": np.log2}


@dataclass(frozen=True)
class DataTable:
    """The rows below the header. A name is empty where the file gives none."""

    names: list[str]
    frame: pl.LazyFrame
    """The columns "0", "1", ..., RAGGED, and under ROW each row's number as a spreadsheet would show it."""
    sample: list[list[str]] = field(default_factory=list)
    separator: Separator | None = None
    notes: list[str] = field(default_factory=list)
    description: str = ""

    def label(self, column: int) -> str:
        """What to call a column in the output."""
        return self.names[column] or f"column {column + 1}"

    def position(self, wanted: str, option: str) -> int:
        """The column, from 0, that an option names or numbers."""
        for key in (plain_name, name_key):
            found = [j for j, name in enumerate(self.names) if name and key(name) == key(wanted)]
            if len(found) > 1:
                ways = " or ".join(f"{option} {j + 1}" for j in found)
                raise InputError(f"{len(found)} columns are called {quoted(wanted)}; choose {ways}")
            if found:
                return found[0]
        if wanted.strip() in (str(j + 1) for j in range(len(self.names))):
            return int(wanted) - 1
        raise InputError(f"there is no column {quoted(wanted)}; {self.listing()}")

    def listing(self) -> str:
        """The columns, for a message."""
        if not any(self.names):
            return f"the table has no header, so its columns are 1 to {len(self.names)}"
        return f"the columns are {shorten(', '.join(quoted(name) for name in self.names if name), 1000)}"


def plain_name(name: str) -> str:
    """A name with single spaces, or nothing for one that pandas made up."""
    return "" if _UNNAMED.fullmatch(name) else " ".join(unicodedata.normalize("NFC", name).split())


def logarithm_in(wanted: str, names: Sequence[str]) -> tuple[str, str]:
    """The two parts of `log(COL)`. A name that the table has, or any other, has no logarithm."""
    found = re.fullmatch(rf"(?is)\s*({'|'.join(LOGARITHMS)})\s*\((.+)\)\s*", wanted)
    if found is None or name_key(wanted) in map(name_key, names):
        return "", wanted
    return found[1].lower(), found[2]


def find_table(grid: CellGrid, wanted: Sequence[str], hints: Hints) -> DataTable:
    """The header is the row that has the `wanted` names, or else the nearest above the values."""
    markers = {marker.strip().lower() for marker in hints.na if not is_value(marker)}
    grid = replace(grid, top=[["NA" if c.lower() in markers else c for c in row] for row in grid.top])
    if not any(map(any, grid.top)):
        raise InputError("it is empty")
    outline = TableOutline(grid.top)
    wanted = [
        logarithm_in(name, [cell for row in grid.top[: outline.first + 1] for cell in row])[1]
        for name in wanted
    ]
    headed = None if hints.header is False else _with_header(grid, outline, wanted, hints)
    names, start, notes = headed or _without_header(grid, outline)
    sample = [row for row in grid.top[start:] if any(row)]
    frame = grid.body(start, len(names)).with_row_index(ROW, start + grid.first_row)
    description = grid.aside + "".join(grid.lines[: max(start, outline.first)])
    return DataTable(list(map(plain_name, names)), frame, sample, grid.separator, notes, description)


def _without_header(grid: CellGrid, outline: TableOutline) -> tuple[list[str], int, list[str]]:
    rows, start = grid.top, min(outline.first, len(grid.top) - 1)
    while start and (not any(rows[start - 1]) or outline.is_partial(rows[start - 1])):
        start -= 1
    note = f"The data start on row {start + grid.first_row}, and nothing above was used as a header."
    return [""] * outline.width, start, [note] if any(map(any, rows[:start])) else []


def _with_header(
    grid: CellGrid, outline: TableOutline, wanted: Sequence[str], hints: Hints
) -> tuple[list[str], int, list[str]] | None:
    """The names, the row where the data start, and remarks. None if the table has no use for a header."""
    rows, offset, search = grid.top, grid.first_row, HeaderSearch(grid, outline, hints)
    by_name = not set(map(name_key, wanted)) <= {str(j + 1) for j in range(outline.width)}
    header = search.holding(wanted) if by_name else None
    # Under a header of several rows, pandas names the index on a row of its own.
    above = rows[outline.first - 1] if outline.first else []
    index_name = [name for name in wanted if [name] == [cell for cell in above if cell] == above[:1]]
    if header is None and index_name:
        header = search.holding([name for name in wanted if name not in index_name])
    if header is None and (header := search.nearest()) is None:
        return None
    if not any(map(any, rows[header + 1 :])):
        raise InputError("it has no rows of data")
    width = outline.width if header < outline.first else TableOutline(rows[header + 1 :]).width
    names, count = search.lined_up(header, width), len(search.names[header])
    if names is None:
        if not by_name and (search.is_spaced or count > width):
            return None
        advice = "pass --no-header and choose the columns by position (--x N --y N)"
        if not search.is_spaced and count >= width - 1:
            advice += f", or --header if the {'last are empty' if count > width else 'first holds row names'}"
        raise InputError(
            f"the {count} names in row {header + offset} may not line up with the {width} columns; {advice}"
        )
    start, notes = header + 1, []
    if header and len(rows[header - 1]) == width and all(rows[header - 1]) and not by_name:
        notes.append(f"Row {header + offset} was read as the header.")
    if len(names) > count:
        notes.append("The header is one name short, so the first column was read as row names.")
    while start < outline.first and (index_name or _continues_header(rows[start], names, outline)):
        notes.append(f"Row {start + offset} was read as part of the header.")
        start += 1
    if index_name:
        names = [above[0], *names[1:]]
    return names, start, notes


def _continues_header(row: list[str], names: list[str], outline: TableOutline) -> bool:
    """Units, or words. A word under no name is a subheading, which shares the name to its left."""
    if outline.is_units(row):
        return True
    words = [(name, cell) for name, cell in zip(names, row, strict=False) if not is_missing(cell)]
    is_plain = all(name and not re.match(r"\W*\d", cell) and not is_value(cell) for name, cell in words[1:])
    return is_plain and outline.census(row)[0] == 0 < outline.census(row)[1] and not row[0].startswith("#")
