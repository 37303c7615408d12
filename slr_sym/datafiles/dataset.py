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
from slr_sym.datafiles.dates import read_dates
from slr_sym.datafiles.exact_column import ExactColumn
from slr_sym.datafiles.grid import ROW
from slr_sym.datafiles.hints import Hints, Mark, Separator
from slr_sym.datafiles.numbers import Convention, marks_seen, read_numbers
from slr_sym.datafiles.rows import confirm_summary, data_rows, labelled_summaries, refuse_bare_total
from slr_sym.datafiles.source import open_table
from slr_sym.datafiles.table import DataTable, name_key
from slr_sym.errors import InputError
from slr_sym.numeric import DataError

_COMPACT_DATE = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d"
_MONTH_AND_YEAR = r"[01]\d\.(?:19|20)\d\d"
_SERIAL_DATE = r"[2-5]\d{4}(?:\.\d*)?"

_Reading = tuple[dict[int, ExactColumn], list[str]]
"""Each chosen column, and remarks on how they were read."""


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


def _columns(table: DataTable, choice: Choice, chosen: list[int], hints: Hints) -> _Reading:
    rows, notes = data_rows(table, chosen, hints.footer)
    summaries = labelled_summaries(table, rows) if hints.footer is None else []
    if summaries:  # Keep the first of them for now, without its label, to see whether it adds up.
        rows, cells = rows.head(rows.height - len(summaries) + 1), pl.col(*map(str, chosen))
        is_label = (pl.col(ROW) == rows[ROW][-1]) & cells.str.contains(summaries[0], literal=True)
        rows = rows.with_columns(pl.when(~is_label).then(cells).name.keep())
    columns = {}
    for j in chosen:
        try:
            columns[j], remarks = _column(table, rows[str(j)], j, choice, hints)
        except CellError as error:
            name = quoted(table.names[j]) if table.names[j] else j + 1
            below = rows.height - error.index
            is_footnote = below <= 3 < rows.height and not any(
                map(is_value, map(str, rows[list(map(str, chosen))].row(error.index)))
            )
            advice = f"; if it is a footnote, pass --footer {below + (hints.footer or 0)}" * is_footnote
            raise InputError(f"row {rows[ROW][error.index]}, column {name}: {error}{advice}") from None
        notes += [f"In {label(table, j)}, {remark}." for remark in remarks]
    if summaries:
        notes.append(confirm_summary(list(columns.values()), rows[ROW][-1], summaries))
        columns = {j: column.head(-1) for j, column in columns.items()}
    elif table.sample and hints.footer is None:
        refuse_bare_total(list(columns.values()), rows[ROW])
    return {j: ExactColumn.of(column) for j, column in columns.items()}, notes


def _column(
    table: DataTable, cells: pl.Series, j: int, choice: Choice, hints: Hints
) -> tuple[pl.Series, list[str]]:
    """A column's values, null where missing, and remarks on how it was read."""
    is_x = j not in (choice.y, choice.weights)
    if cells.dtype not in (pl.String, pl.Categorical, pl.Enum):
        values, remarks = _typed(cells), list[str]()
    else:
        cells = cells.cast(pl.String)
        first = _first_cells(cells)
        compact = is_x and _all_match(_COMPACT_DATE, first)
        monthly = _all_match(_MONTH_AND_YEAR, first) and min(first) < "1"  # A number has no leading zero.
        if 2 * sum(map(is_date, first)) > len(first) or (compact and hints.dates) or monthly:
            values, remarks = read_dates(cells, hints.dates)
        else:
            values, remarks = read_numbers(cells, _convention(table, hints))
            if compact:
                remarks.append(f"{first[0]} was read as a number; --dates ymd reads it as a date")
            elif is_x and name_key(table.names[j]) == "date" and _all_match(_SERIAL_DATE, first):
                remarks.append(f"{first[0]} was read as a number, not as a spreadsheet's date")
    if values.dtype.is_temporal() and not is_x:
        raise InputError(f"{quoted(label(table, j))} holds dates, which only x may do")
    if j == choice.weights:
        reject(values.cast(pl.Float64) < 0, cells, "is negative, and a weight may not be")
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
