"""From a file and the names of columns to exact numbers that `fit` takes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from slr_sym.datafiles.cells import ROW, CellError, is_value, quoted, reject
from slr_sym.datafiles.header import name_key
from slr_sym.datafiles.hints import Hints
from slr_sym.datafiles.rows import data_rows
from slr_sym.datafiles.source import open_table
from slr_sym.datafiles.table import DataTable
from slr_sym.datafiles.totals import find_totals
from slr_sym.datafiles.values import exact, read_values
from slr_sym.errors import InputError
from slr_sym.numeric import DataError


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

    @property
    def note(self) -> str:
        """All that the user should know of how the file was read."""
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
    x_columns, y_column, weight_columns = _choose(table, xs, y, weights)
    chosen = list(dict.fromkeys([*x_columns, y_column, *weight_columns]))
    rows, notes = data_rows(table, chosen, hints)
    columns = {}
    for j in chosen:
        cells, is_x = rows[str(j)], j not in (y_column, *weight_columns)
        try:
            columns[j], remarks = read_values(cells, table, is_x, hints)
            if columns[j].dtype.is_temporal() and not is_x:
                raise InputError(f"{quoted(table.label(j))} holds dates, which only x may do")
            if j in weight_columns:
                reject(columns[j].cast(pl.Float64) < 0, cells, "is negative, and a weight may not be")
        except CellError as error:
            name = quoted(table.names[j]) if table.names[j] else j + 1
            place = f"row {rows[ROW][error.index]}, column {name}"
            raise InputError(f"{place}: {error}{_advice(error, rows, chosen, hints)}") from None
        notes += [f"In {table.label(j)}, {remark}." for remark in remarks]
    if hints.dates and not any(column.dtype.is_temporal() for column in columns.values()):
        raise InputError(f"--dates was given, but {quoted(table.label(chosen[0]))} does not hold dates")
    if hints.decimal and all(rows[str(j)].dtype != pl.String for j in chosen):
        raise InputError("--decimal was given, but the columns hold no text")
    totals, remarks = find_totals(rows, [columns[j] for j in (*x_columns, y_column)], hints)
    data = pl.DataFrame({str(j): columns[j] for j in chosen}).remove(pl.row_index().is_in(totals))
    return [_dataset(table, data, [x, y_column, *weight_columns], notes + remarks) for x in x_columns]


def _choose(
    table: DataTable, xs: Sequence[str], y: str | None, weights: str | None
) -> tuple[list[int], int, list[int]]:
    """The positions, from 0, of each x, of y, and of the weights if there are any."""
    x_columns = [table.position(x, "--x") for x in xs]
    y_column = None if y is None else table.position(y, "--y")
    weight_columns = [] if weights is None else [table.position(weights, "--weights")]
    named = [j for j, name in enumerate(table.names) if name]
    filled = {j for row in table.sample for j, cell in enumerate(row[: len(table.names)]) if cell}
    real = named if len(named) > 1 else sorted(filled.union(named))  # neither empty, nor an unnamed index
    free = [j for j in real if j not in (*x_columns, y_column, *weight_columns)]
    needed = [option for option, given in (("--x", xs), ("--y", y)) if not given]
    if len(free) < len(needed):
        raise InputError(f"a fit needs two columns with values; {table.listing()}")
    if needed and len(free) > len(needed):
        raise InputError(f"choose with {' and '.join(needed)}; {table.listing()}")
    if [name_key(table.names[j]) for j in free] == ["y", "x"]:
        free.reverse()
    return x_columns or free[:1], free[-1] if y_column is None else y_column, weight_columns


def _advice(error: CellError, rows: pl.DataFrame, chosen: list[int], hints: Hints) -> str:
    if not any(is_value(str(rows[str(j)][error.index])) for j in chosen):
        footer = rows.height - error.index + (hints.footer or 0)
        return f"; --drop {rows[ROW][error.index]} leaves out the row, and --footer {footer} all from it on"
    return "" if re.search(r"\d", error.cell) else f"; if it means missing, pass --na {quoted(error.cell)}"


def _dataset(table: DataTable, data: pl.DataFrame, used: list[int], remarks: list[str]) -> Dataset:
    """`used` holds the positions of x, y and any weights."""
    whole, names = data.drop_nulls(list(map(str, used))), list(map(table.label, used))
    if data.height and not whole.height:
        raise InputError(f"all {data.height} rows miss a value in {' or '.join(map(quoted, names))}")
    x, y, *rest = (exact(whole[str(j)]) for j in used)
    weights, is_date = rest[0] if rest else None, whole[str(used[0])].dtype.is_temporal()
    left_out = data.height - whole.height
    return Dataset(names[0], names[1], x, y, weights, is_date, data.height, left_out, table.notes + remarks)
