"""From a file and the names of columns to exact numbers that `fit` takes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from operator import and_
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from slr_sym.datafiles.cells import CellError, is_date, is_missing, is_value, quoted, reject
from slr_sym.datafiles.choice import Choice, choose, label
from slr_sym.datafiles.dates import YEAR_AND_MONTH, read_dates, read_digits_as_dates
from slr_sym.datafiles.exact_column import ExactColumn
from slr_sym.datafiles.grid import ROW
from slr_sym.datafiles.header import name_key
from slr_sym.datafiles.hints import Hints, Mark, Separator
from slr_sym.datafiles.missing import declared_codes, without_codes, without_markers
from slr_sym.datafiles.numbers import Convention, marks_seen, read_numbers
from slr_sym.datafiles.rows import data_rows
from slr_sym.datafiles.source import open_table
from slr_sym.datafiles.table import DataTable
from slr_sym.datafiles.totals import LABEL, find_totals, without_label
from slr_sym.errors import InputError
from slr_sym.numeric import DataError

_COMPACT_DATE = rf"{YEAR_AND_MONTH}(?:[0-3]\d)?"
_MONTH_AND_YEAR = r"[01]\d\.(?:19|20)\d\d"
_SERIAL_DATE = r"[2-5]\d{4}(?:\.\d*)?"

_FOOTNOTE_ROWS = 30


@dataclass(frozen=True)
class Dataset:
    """One pair of columns, without the rows that miss a value. Dates are days since 1970.

    The columns are exact and meant for `fit`; `np.asarray(d.x, float)` suits a plot.
    """

    x_name: str
    y_name: str
    x: Any
    y: Any
    weights: Any
    x_is_date: bool
    rows: int
    left_out: int
    remarks: list[str]
    """What the reader decided that the user should know."""

    @property
    def note(self) -> str:
        verb = "was" if self.left_out == 1 else "were"
        missing = f"{self.left_out} of {self.rows} rows {verb} left out for a missing value."
        return " ".join([missing] * bool(self.left_out) + self.remarks)

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        """`fit` speaks of x and y. Say which columns they are, and which rows it never saw."""
        try:
            yield
        except DataError as error:
            cause = f"cannot fit {quoted(self.y_name)} on {quoted(self.x_name)}: {str(error).rstrip('.')}."
            raise InputError(f"{cause} {self.note}".strip()) from None


def read(
    path: Path | str,
    x: Sequence[str] | str | None = None,
    y: str | None = None,
    weights: str | None = None,
    hints: Hints | None = None,
) -> list[Dataset]:
    """One data set for each x. The path - is standard input."""
    try:
        return _read(Path(path), [x] if isinstance(x, str) else x or [], y, weights, hints or Hints())
    except (InputError, OSError, pl.exceptions.PolarsError) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f"{'standard input' if str(path) == '-' else path}: {cause}") from None


def _read(path: Path, xs: Sequence[str], y: str | None, weights: str | None, hints: Hints) -> list[Dataset]:
    table = open_table(path, [name for name in (*xs, y, weights) if name], hints)
    choice = choose(table, xs, y, weights)
    chosen = list(dict.fromkeys(j for j in (*choice.xs, choice.y, choice.weights) if j is not None))
    columns, notes = _columns(table, choice, chosen, hints)
    return [_dataset(table, choice, x, columns, table.notes + notes) for x in choice.xs]


def _dataset(
    table: DataTable, choice: Choice, x: int, columns: dict[int, ExactColumn], remarks: list[str]
) -> Dataset:
    used = [j for j in (x, choice.y, choice.weights) if j is not None]
    complete = reduce(and_, (columns[j].present for j in used))
    rows, count = len(complete), int(np.count_nonzero(complete))
    if rows and not count:
        raise InputError(
            f"all {rows} rows miss a value in {' or '.join(quoted(label(table, j)) for j in used)}"
        )
    xs, ys, *weights = (columns[j].values[complete] if count < rows else columns[j].values for j in used)
    names = label(table, x), label(table, choice.y)
    return Dataset(
        *names, xs, ys, weights[0] if weights else None, columns[x].is_date, rows, rows - count, remarks
    )


def _columns(
    table: DataTable, choice: Choice, chosen: list[int], hints: Hints
) -> tuple[dict[int, ExactColumn], list[str]]:
    """Each chosen column, and remarks on how they were read."""
    rows, notes = data_rows(table, chosen, hints)
    cells = rows.select(pl.col(list(map(str, chosen))))
    cells = cells.with_columns(without_label(each, rows[LABEL]) for each in cells if each.dtype == pl.String)
    columns, declared = {}, declared_codes(table.preamble)
    for j in chosen:
        with _naming_the_cell(table, rows, j, chosen, hints):
            columns[j], remarks = _column(table, cells[str(j)], j, choice, declared, hints)
        notes += [f"In {label(table, j)}, {remark}." for remark in remarks]
    if hints.dates and not any(column.dtype.is_temporal() for column in columns.values()):
        raise InputError(f"--dates was given, but {quoted(label(table, chosen[0]))} does not hold dates")
    if hints.decimal and all(each.dtype.is_numeric() or each.dtype.is_temporal() for each in cells):
        raise InputError("--decimal was given, but the columns hold no text")
    totals, remarks = find_totals(rows, [columns[j] for j in (*choice.xs, choice.y)], hints)
    if totals:
        is_data = ~pl.int_range(rows.height, eager=True).is_in(totals)
        columns = {j: column.filter(is_data) for j, column in columns.items()}
    return {j: ExactColumn.of(column) for j, column in columns.items()}, notes + remarks


@contextmanager
def _naming_the_cell(
    table: DataTable, rows: pl.DataFrame, j: int, chosen: list[int], hints: Hints
) -> Iterator[None]:
    try:
        yield
    except CellError as error:
        name = quoted(table.names[j]) if table.names[j] else j + 1
        number, below, advice = rows[ROW][error.index], rows.height - error.index, ""
        if not any(is_value(str(cell)) for cell in rows[list(map(str, chosen))].row(error.index)):
            advice = f"; --drop {number} leaves out the row"
            if below <= _FOOTNOTE_ROWS and 2 * below < rows.height:
                advice = f"; if it is a footnote, pass --footer {below + (hints.footer or 0)}"
        elif not re.search(r"\d", error.cell):
            advice = f"; if it marks a missing value, pass --na {quoted(error.cell)}"
        raise InputError(f"row {number}, column {name}: {error}{advice}") from None


def _column(
    table: DataTable, cells: pl.Series, j: int, choice: Choice, declared: list[str], hints: Hints
) -> tuple[pl.Series, list[str]]:
    """A column's values, null where missing, and remarks on how it was read."""
    is_x, remarks = j not in (choice.y, choice.weights), list[str]()
    if cells.dtype in (pl.String, pl.Categorical, pl.Enum) or (
        is_x and hints.dates and cells.dtype.is_integer()
    ):
        cells = without_markers(cells.cast(pl.String), hints.na)
        for marker in (code for code in declared if not is_value(code)):
            if (rest := without_markers(cells, [marker])).null_count() > cells.null_count():
                cells, remarks = rest, [*remarks, f"{marker} was read as missing, as the file declares"]
        values, reading = _parsed(table, cells, table.names[j] if is_x else None, hints)
        remarks += reading
    else:
        values = _typed(cells)
    if not values.dtype.is_temporal():
        values, coded = without_codes(values, declared, hints)
        remarks += coded
    elif not is_x:
        raise InputError(f"{quoted(label(table, j))} holds dates, which only x may do")
    if j == choice.weights:
        reject(values.cast(pl.Float64) < 0, cells, "is negative, and a weight may not be")
    return values, remarks


def _parsed(
    table: DataTable, cells: pl.Series, x_name: str | None, hints: Hints
) -> tuple[pl.Series, list[str]]:
    """Text as dates or as numbers. `x_name` is None for a column that is not x."""
    first, is_x = _first_cells(cells), x_name is not None
    if is_x and hints.dates and _all_match(r"\d{6,8}", first):
        return read_digits_as_dates(cells, hints.dates)
    # A number has no leading zero.
    is_monthly = (
        _all_match(_MONTH_AND_YEAR, first) and (min(first) < "1" or hints.dates) and not hints.decimal
    )
    if 2 * sum(map(is_date, first)) > len(first) or is_monthly:
        return read_dates(cells, hints.dates)
    values, remarks = read_numbers(cells, _convention(table, hints))
    if is_x and _all_match(_COMPACT_DATE, first):
        remarks.append(f"{first[0]} was read as a number; --dates ymd reads it as a date")
    elif name_key(x_name or "") == "date" and _all_match(_SERIAL_DATE, first):
        remarks.append(f"{first[0]} was read as a number, not as a spreadsheet's date")
    return values, remarks


def _typed(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_float():
        reject(cells.is_infinite(), cells, "is not a finite number")
        return cells.fill_nan(None)
    if not (cells.dtype.is_numeric() or cells.dtype in (pl.Date, pl.Datetime)):
        reject(cells.is_not_null(), cells, "is not a number")
    return cells


def _first_cells(cells: pl.Series) -> list[str]:
    present = cells.head(1000).drop_nulls().str.strip_chars()
    return [cell for cell in present.filter(present != "").head(50) if not is_missing(cell)]


def _all_match(pattern: str, cells: list[str]) -> bool:
    return bool(cells) and all(re.fullmatch(pattern, cell) for cell in cells)


def _convention(table: DataTable, hints: Hints) -> Convention:
    if hints.decimal:
        return Convention(hints.decimal, binding=True, point_is_plain=hints.decimal is Mark.point)
    seen = marks_seen(table.sample)
    mark = next(iter(seen)) if len(seen) == 1 else None
    european = Mark.comma in seen or table.separator is Separator.semicolon
    return Convention(mark, point_is_plain=mark is Mark.point or not european)
