"""From a file and the names of columns to exact numbers that `fit` takes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from slr_sym.datafiles.cells import ROW, CellError, is_value, quoted, reject
from slr_sym.datafiles.group_names import read_group_names
from slr_sym.datafiles.header import name_key
from slr_sym.datafiles.hints import Hints
from slr_sym.datafiles.rows import data_rows
from slr_sym.datafiles.source import open_table
from slr_sym.datafiles.table import LOGARITHMS, DataTable, logarithm_in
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
    row_numbers: Any = None
    """As a spreadsheet would show them."""
    sigma: Any = None
    keys: Any = None
    key_name: str = ""
    logarithms: tuple[str, str] = ("", "")
    """For x and y: a name among `LOGARITHMS`, or nothing."""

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


class _Choice(NamedTuple):
    """A column's position from 0, and the logarithm to take of it, if any."""

    column: int
    logarithm: str = ""


def read(
    path: Path | str,
    x: Sequence[str] | str | None = None,
    y: str | None = None,
    weights: str | None = None,
    hints: Hints | None = None,
    *,
    sigma: str | None = None,
    by: str | None = None,
) -> list[Dataset]:
    """One data set for each x. The path - is standard input. x and y may be `log(COL)`."""
    others = {
        role: name for role, name in (("weights", weights), ("sigma", sigma), ("by", by)) if name is not None
    }
    try:
        return _read(Path(path), [x] if isinstance(x, str) else x or [], y, others, hints or Hints())
    except (InputError, OSError, pl.exceptions.PolarsError) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f"{'standard input' if str(path) == '-' else path}: {cause}") from None


def _read(path: Path, xs: Sequence[str], y: str | None, named: dict[str, str], hints: Hints) -> list[Dataset]:
    table = open_table(path, [name for name in (*xs, y, *named.values()) if name], hints)
    others = {role: table.position(name, f"--{role}") for role, name in named.items()}
    predictors, response = _choose(table, xs, y, list(others.values()))
    amounts = [j for role, j in others.items() if role != "by"]
    chosen = list(dict.fromkeys([*(each.column for each in (*predictors, response)), *amounts]))
    rows, notes = data_rows(table, list(dict.fromkeys([*chosen, *others.values()])), hints)
    columns = {}
    for j in chosen:
        cells, is_x = rows[str(j)], j not in (response.column, *amounts)
        try:
            columns[j], remarks = read_values(cells, table, is_x, hints)
            if columns[j].dtype.is_temporal() and not is_x:
                raise InputError(f"{quoted(table.label(j))} holds dates, which only x may do")
            if j == others.get("weights"):
                reject(columns[j].cast(pl.Float64) < 0, cells, "is negative, and a weight may not be")
            if j == others.get("sigma"):
                reject(columns[j].cast(pl.Float64) <= 0, cells, "is not positive, as an error bar must be")
            if any(each.column == j and each.logarithm for each in (*predictors, response)):
                _require_logarithms(columns[j], cells)
        except CellError as error:
            name = quoted(table.names[j]) if table.names[j] else j + 1
            place = f"row {rows[ROW][error.index]}, column {name}"
            raise InputError(f"{place}: {error}{_advice(error, rows, chosen, hints)}") from None
        notes += [f"In {table.label(j)}, {remark}." for remark in remarks]
    if hints.dates and not any(column.dtype.is_temporal() for column in columns.values()):
        raise InputError(f"--dates was given, but {quoted(table.label(chosen[0]))} does not hold dates")
    if hints.decimal and all(rows[str(j)].dtype != pl.String for j in chosen):
        raise InputError("--decimal was given, but the columns hold no text")
    totals, remarks = find_totals(rows, [columns[each.column] for each in (*predictors, response)], hints)
    further = {role: columns[j] for role, j in others.items() if role != "by"} | {ROW: rows[ROW]}
    if "by" in others:
        further["by"], on_keys = read_group_names(rows[str(others["by"])], hints)
        remarks += [f"In {table.label(others['by'])}, {remark}." for remark in on_keys]
    datasets = []
    for predictor in predictors:
        data = pl.DataFrame({"x": columns[predictor.column], "y": columns[response.column], **further})
        data = data.remove(pl.row_index().is_in(totals))
        datasets.append(_dataset(table, data, predictor, response, others, notes + remarks))
    return datasets


def _require_logarithms(values: pl.Series, cells: pl.Series) -> None:
    if values.dtype.is_temporal():
        reject(values.is_not_null(), cells, "is a date, which has no logarithm")
    floats = values.cast(pl.Float64)
    reject(
        floats <= 0, cells, "is not positive, so it has no logarithm; --drop ROWS or --na TEXT leaves it out"
    )
    reject(floats.is_infinite(), cells, "is too large to take its logarithm")


def _choose(
    table: DataTable, xs: Sequence[str], y: str | None, others: list[int]
) -> tuple[list[_Choice], _Choice]:
    """Each x, and y. Where one is not named, it is the column that the `others` leave."""

    def choice(wanted: str, option: str) -> _Choice:
        logarithm, name = logarithm_in(wanted, table.names)
        return _Choice(table.position(name, option), logarithm)

    predictors = [choice(x, "--x") for x in xs]
    responses = [] if y is None else [choice(y, "--y")]
    named = [j for j, name in enumerate(table.names) if name]
    filled = {j for row in table.sample for j, cell in enumerate(row[: len(table.names)]) if cell}
    real = named if len(named) > 1 else sorted(filled.union(named))  # neither empty, nor an unnamed index
    free = [j for j in real if j not in (*(each.column for each in predictors + responses), *others)]
    needed = [option for option, given in (("--x", xs), ("--y", y)) if not given]
    if len(free) < len(needed):
        raise InputError(f"a fit needs two columns with values; {table.listing()}")
    if needed and len(free) > len(needed):
        raise InputError(f"choose with {' and '.join(needed)}; {table.listing()}")
    if [name_key(table.names[j]) for j in free] == ["y", "x"]:
        free.reverse()
    return predictors or [_Choice(free[0])], responses[0] if responses else _Choice(free[-1])


def _advice(error: CellError, rows: pl.DataFrame, chosen: list[int], hints: Hints) -> str:
    if not any(is_value(str(rows[str(j)][error.index])) for j in chosen):
        footer = rows.height - error.index + (hints.footer or 0)
        return f"; --drop {rows[ROW][error.index]} leaves out the row, and --footer {footer} all from it on"
    return "" if re.search(r"\d", error.cell) else f"; if it means missing, pass --na {quoted(error.cell)}"


def _dataset(
    table: DataTable, data: pl.DataFrame, x: _Choice, y: _Choice, others: dict[str, int], remarks: list[str]
) -> Dataset:
    """`data` has the columns x and y, and one for each role among the `others`."""

    def name(chosen: _Choice) -> str:
        label = table.label(chosen.column)
        return f"{chosen.logarithm}({label})" if chosen.logarithm else label

    def values(role: str, logarithm: str = "") -> Any:
        if role not in whole:
            return None
        return (
            LOGARITHMS[logarithm](np.asarray(exact(whole[role]), float)) if logarithm else exact(whole[role])
        )

    whole = data.drop_nulls()
    if data.height and not whole.height:
        names = map(table.label, (x.column, y.column, *others.values()))
        raise InputError(f"all {data.height} rows miss a value in {' or '.join(map(quoted, names))}")
    return Dataset(
        x_name=name(x),
        y_name=name(y),
        x=values("x", x.logarithm),
        y=values("y", y.logarithm),
        weights=values("weights"),
        x_is_date=whole["x"].dtype.is_temporal(),
        rows=data.height,
        left_out=data.height - whole.height,
        remarks=table.notes + remarks,
        row_numbers=whole[ROW].to_numpy(),
        sigma=values("sigma"),
        keys=whole.get_column("by", default=None),
        key_name=table.label(others["by"]) if "by" in others else "",
        logarithms=(x.logarithm, y.logarithm),
    )
