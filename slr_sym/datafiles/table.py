"""Find the table in a grid: where its rows start, how wide it is, and what its columns are called."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise

import polars as pl

from slr_sym.datafiles.cells import SPREADSHEET_ERROR, is_missing, is_value, quoted
from slr_sym.datafiles.grid import ROW, CellGrid
from slr_sym.datafiles.hints import Hints, Separator
from slr_sym.errors import InputError

_UNNAMED = re.compile(r"Unnamed: \d+|__index_level_\d+__")
_UNIT = re.compile(
    r"-*|[(\[].*[)\]]|\w{0,4}[/%°µμ²³^$€£]\S{0,4}"
    r"|[kcmndMG]?(?:[gmslLVANJWKCF]|Pa|Hz|mol)|h|d|min|sec|in|ft|lbs?"
    r"|(?:second|minute|hour|day|week|month|year|unit)s|pp[mb]|USD|EUR|GBP"
)


@dataclass(frozen=True)
class DataTable:
    names: list[str]
    """One for each column; empty where the file gives none."""
    body: Callable[[], pl.LazyFrame]
    first_row: int
    sample: list[list[str]] = field(default_factory=list)
    separator: Separator | None = None
    notes: list[str] = field(default_factory=list)

    @cached_property
    def frame(self) -> pl.LazyFrame:
        """The body, and under ROW each row's number as a spreadsheet would show it."""
        return self.body().with_row_index(ROW, self.first_row)


def plain_name(name: str) -> str:
    return "" if _UNNAMED.fullmatch(name) else " ".join(unicodedata.normalize("NFC", name).split())


def name_key(name: str) -> str:
    """Names that differ only in spaces, letter case or the encoding of accents share a key."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_table(grid: CellGrid, wanted: Sequence[str], hints: Hints) -> DataTable:
    rows, offset = grid.top, grid.first_row
    if not any(map(any, rows)):
        raise InputError("it is empty")
    width, numeric = _shape(rows)
    heads = [_as_header(row, width, grid.separator) for row in rows]
    first = _first_data_row(rows, numeric)
    header = None
    if hints.header is not False:
        header = _header_named(heads, first, wanted, width)
        if header is None:
            header = _header_above(grid, heads, first, numeric, hints)
    notes = []
    if header is None:
        names, start = [""] * width, first
        while start and (not any(rows[start - 1]) or _is_partial(rows[start - 1], numeric)):
            start -= 1
        if any(map(any, rows[:start])):
            notes.append(f"The data start on row {start + offset}, and have no header.")
    else:
        names, start = heads[header], header + 1
        if header and all(heads[header - 1][:width]) and len(heads[header - 1]) == width and not wanted:
            notes.append(f"Row {header + offset} was read as the header.")
        if start < first and _is_units(rows[start], numeric):
            notes.append(f"Row {start + offset} was read as the columns' units.")
            start += 1
        if grid.separator and _has_row_names(names, rows[first:], width, grid.separator):
            names = ["", *names]
            notes.append("The header is one name short, so the first column was read as row names.")
        if len(names) < width and grid.separator is Separator.space:
            raise InputError(
                f"row {header + offset} has {len(names)} names for {width} columns; "
                "give the right --separator, or pass --no-header and choose columns by position"
            )
    sample = [row for row in rows[start:] if any(row)]
    if not sample:
        raise InputError("it has no rows of data")
    body = partial(grid.body, start, len(names))
    return DataTable(list(map(plain_name, names)), body, start + offset, sample, grid.separator, notes)


def _shape(rows: list[list[str]]) -> tuple[int, list[int]]:
    """The usual width of the rows that hold values, and the columns that mostly hold them."""
    marks = [list(map(is_value, row)) for row in rows]
    least = min(2, max(map(sum, marks)))
    data = [(row, mark) for row, mark in zip(rows, marks, strict=True) if sum(mark) >= least and any(row)]
    width = Counter(len(row) for row, _ in reversed(data)).most_common(1)[0][0]
    data = [(row, mark) for row, mark in data if len(row) == width]
    votes = [sum(1 if mark[j] else is_missing(row[j]) - 1 for row, mark in data) for j in range(width)]
    return width, [j for j, vote in enumerate(votes) if vote > 0]


def _census(row: list[str], numeric: list[int]) -> tuple[int, int]:
    """How many values, and how many words, a row has in the numeric columns."""
    cells = [row[j] for j in numeric if j < len(row) and not is_missing(row[j])]
    values = sum(map(is_value, cells))
    return values, len(cells) - values


def _first_data_row(rows: list[list[str]], numeric: list[int]) -> int:
    if not numeric:
        return min(len(rows), rows.index(max(rows, key=lambda row: sum(map(bool, row)))) + 1)
    counts = [_census(row, numeric) for row in rows]
    clean = (i for i, (values, words) in enumerate(counts) if values >= min(2, len(numeric)) and not words)
    return next(clean, next(i for i, (values, _) in enumerate(counts) if values))


def _is_partial(row: list[str], numeric: list[int]) -> bool:
    """Whether a row could be data with some values missing or mistyped."""
    values, words = _census(row, numeric)
    if len(row) <= max(numeric, default=0) or (words and not values):
        return False
    return not row[0].startswith("#") or re.match(SPREADSHEET_ERROR, row[0]) is not None


def _is_units(row: list[str], numeric: list[int]) -> bool:
    values, words = _census(row, numeric)
    return words > 0 and not values and all(_UNIT.fullmatch(row[j]) for j in numeric if j < len(row))


def _as_header(row: list[str], width: int, separator: Separator | None) -> list[str]:
    """Without the mark that NumPy ("# x y") or NIST ("Data: y x") puts before the names."""
    if separator is Separator.space and len(row) == width + 1 and row[0].endswith(("#", ":")):
        return row[1:]
    return [re.sub(r"^# ?(?=\w)", "", cell) if j == 0 else cell for j, cell in enumerate(row)]


def _header_named(heads: list[list[str]], first: int, wanted: Sequence[str], width: int) -> int | None:
    """The row that has every name asked for: the nearest above the first values, or else below."""
    keys = set(map(name_key, wanted))
    if keys <= {str(position) for position in range(1, width + 1)}:
        return None
    order = [*range(min(first, len(heads) - 1), -1, -1), *range(first + 1, len(heads))]
    # A row of data may happen to hold a name that is a number.
    order = order[: first + 1] if all(map(is_value, wanted)) else order
    return next((i for i in order if keys <= set(map(name_key, heads[i]))), None)


def _header_above(
    grid: CellGrid, heads: list[list[str]], first: int, numeric: list[int], hints: Hints
) -> int | None:
    """The nearest row above the data that names the numeric columns."""
    if not numeric:
        return first - 1
    rows, spaced = grid.top, grid.separator is Separator.space
    above = [i for i in reversed(range(first)) if any(rows[i])]

    def names_columns(i: int) -> bool:
        values, words = _census(heads[i], numeric)
        named = sum(heads[i][j] != "" for j in numeric if j < len(heads[i]))  # Na may be sodium.
        # The first column may be an index, with a blank name or none at all.
        enough = named >= min(2, len(numeric)) or (numeric[0] == 0 and heads[i][0] == "")
        return enough and words > 0 and not values and len(heads[i]) >= max(numeric)

    for i in filter(names_columns, above):
        if i - 1 in above and names_columns(i - 1) and _is_units(rows[i], numeric):
            return i - 1
        # Between spaces, a row of more words than there are columns is a title.
        if not spaced or len(heads[i]) <= len(rows[first]):
            return i
    top = min((i for i in above if _is_partial(rows[i], numeric)), default=first)
    if hints.header:
        return top
    if _census(rows[top], numeric)[1] or _could_be_labels(rows[top:], numeric):
        raise InputError(
            f"row {top + grid.first_row} ({quoted(', '.join(rows[top]))}) could be the header or data; "
            "pass --header or --no-header"
        )
    return None


def _could_be_labels(rows: list[list[str]], numeric: list[int]) -> bool:
    """Whether the top row is a run of whole numbers (years, or 0, 1, ...) unlike the cells below it."""
    columns = [j for j in numeric if rows[0][j]]
    below = [row for row in rows[1:] if len(row) == len(rows[0]) and any(row)]
    if len(columns) < 2 or not below or not all(re.fullmatch(r"\d{1,4}", rows[0][j]) for j in columns):
        return False
    labels = [int(rows[0][j]) for j in columns]
    if any(right != left + 1 for left, right in pairwise(labels)):
        return False
    if labels[0] > 1800:
        return not any(re.fullmatch(r"[12]\d{3}", row[j]) for row in below for j in columns)
    return labels[0] == 0 and (
        rows[0][0] == "" or not any(row[j].isdigit() for row in below for j in columns)
    )


def _has_row_names(names: list[str], rows: list[list[str]], width: int, separator: Separator) -> bool:
    """R's `write.table` gives no name to its first column, which counts or labels the rows."""
    data = [row for row in rows if len(row) == width]
    if len(names) != width - 1 or not any(row[-1] for row in data):
        return False
    labels = [row[0] for row in data]
    counting = all(map(str.isdecimal, labels)) and all(float(a) < float(b) for a, b in pairwise(labels))
    # Between commas, "x,y" over "1,2,5" may as well be a decimal comma.
    return not any(map(is_value, labels)) or (counting and separator is not Separator.comma)
