"""Tell the rows that hold data from blank rows, comments and totals."""

import re
from itertools import dropwhile, takewhile

import polars as pl

from slr_sym.datafiles.cells import PADDING, SPREADSHEET_ERROR, is_value, quoted
from slr_sym.datafiles.grid import RAGGED, ROW, SPREADSHEET_ROWS
from slr_sym.datafiles.hints import Separator
from slr_sym.datafiles.table import DataTable
from slr_sym.errors import InputError

# A comparison is cheap, and finds every first cell that is blank or starts with a space or #.
_MAY_BE_STRAY = (pl.col("0") < "$") | pl.col("0").str.starts_with("```") | (pl.col("0") == "\xa0")
_TOTAL = "(?:grand |sub)?totals?|sum|summe|gesamt|totale|totaal|somme|Σ|mean|average|avg"
_SUMMARY = f"(?i)^(?:{_TOTAL}|median|min|max|count|sd|std|stdev|variance):?$"
_LAST_ROWS = 12
_FOOTER_HELP = "pass --footer {} to leave out the end of the table, or --footer 0 to keep it"


def data_rows(table: DataTable, columns: list[int], footer: int | None) -> tuple[pl.DataFrame, list[str]]:
    """The chosen columns and each row's number, without blank rows, comments and `footer` last rows."""
    frame = table.frame
    if not table.sample:  # Parquet holds nothing but data.
        return _without_last(frame.select(ROW, *map(str, columns)).collect(), footer or 0), []
    rows = frame.select(ROW, RAGGED, *map(str, columns), odd=_MAY_BE_STRAY).collect()
    notes = []
    if rows["odd"].any():
        strays = frame.filter(_MAY_BE_STRAY).select(ROW, **_kinds_of_stray(table, columns)).collect()
        rows = rows.filter(
            ~pl.col(ROW).is_in(strays.filter(pl.col("blank") | pl.col("comment"))[ROW].implode())
        )
        if comments := strays["comment"].sum():
            notes.append(f"Left out as comments: {comments} of the rows, which start with #.")
    rows = _without_last(rows, footer or 0)
    if rows[RAGGED].any():
        raise InputError(
            f"row {rows.filter(RAGGED)[ROW][0]} does not have the table's {len(table.names)} cells; "
            "a cell that holds the separator needs quotes, and --footer N leaves out the last N rows"
        )
    return rows, notes


def _without_last(rows: pl.DataFrame, count: int) -> pl.DataFrame:
    return rows.head(max(0, rows.height - count))


def _cells(table: DataTable, columns: list[int]) -> dict[int, pl.Expr]:
    """These columns and the leading ones, which are enough to tell what kind of row it is."""
    return {j: pl.col(str(j)).str.strip_chars(PADDING) for j in [*range(len(table.names))[:100], *columns]}


def _kinds_of_stray(table: DataTable, columns: list[int]) -> dict[str, pl.Expr]:
    cells = _cells(table, columns)
    alone = pl.all_horizontal(True, *(cell == "" for j, cell in cells.items() if j))
    blank = alone & ((cells[0] == "") | cells[0].str.starts_with("```"))
    comment = cells[0].str.starts_with("#") & (alone | ~cells[0].str.contains(SPREADSHEET_ERROR))
    labels = [row[0] for row in table.sample if not row[0].startswith("#")]
    if not labels or (table.separator is not Separator.space and not any(map(is_value, labels))):
        # In a column of labels, "#7" is one of them, unless its row has no numbers.
        comment &= pl.all_horizontal(~cells[j].str.contains("^[-+.]?[0-9]") for j in columns)
    return {"blank": blank & (~pl.col(RAGGED) | (table.separator is Separator.space)), "comment": comment}


def labelled_summaries(table: DataTable, rows: pl.DataFrame) -> list[str]:
    """The labels of the last rows, as far up as they say Total, Mean or the like."""
    if not table.sample or not 0 < rows.height <= SPREADSHEET_ROWS:
        return []
    cells = _cells(table, []).values()
    label = pl.coalesce(pl.when(cell.str.contains(_SUMMARY)).then(cell) for cell in cells)
    last = table.frame.filter(pl.col(ROW).is_in(rows[ROW].tail(_LAST_ROWS).implode())).select(label).collect()
    labelled = list(takewhile(bool, reversed(last.to_series().to_list())))[::-1]
    # Max and SD may be a person and a state, unless they follow a total or a mean.
    labels = list(dropwhile(lambda each: not re.match(_TOTAL, each, re.IGNORECASE), labelled))
    # A label that comes again and again is a category of the data.
    return labels if len(set(labels)) == len(labels) < rows.height else []


def confirm_summary(columns: list[pl.Series], row: int, labels: list[str]) -> str:
    """`columns` end with the first labelled row. Unless it sums or averages them, it may well be data."""
    filled = [column for column in columns if column[-1] is not None]
    if not all(_last_sums_up(column, 0.005, or_mean=True) for column in filled):
        raise InputError(
            f"row {row} says {quoted(labels[0])}, but is not the sum or mean of the rows above; "
            + _FOOTER_HELP.format(len(labels))
        )
    return f"Left out as a summary of the rows above: {', '.join(labels)} (from row {row})."


def refuse_bare_total(columns: list[pl.Series], rows: pl.Series) -> None:
    if not (4 < len(rows) <= SPREADSHEET_ROWS and all(_last_sums_up(column, 1e-12) for column in columns)):
        return
    # Where y is a multiple of x, two such sums are only one coincidence.
    x, y = (column.cast(pl.Float64) for column in (columns[0], columns[-1]))
    if ((x * y[-1] - y * x[-1]).abs() > 1e-9 * abs(x[-1] * y[-1])).any():
        raise InputError(f"row {rows[-1]} is the sum of the rows above; " + _FOOTER_HELP.format(1))


def _last_sums_up(column: pl.Series, tolerance: float, or_mean: bool = False) -> bool:
    if column.dtype.is_temporal() or column[-1] is None:
        return False
    values = column.cast(pl.Float64)
    above, last = values.head(-1), values[-1]
    divisors = (1, above.count() or 1) if or_mean else (1,)
    return any(abs(above.sum() / divisor - last) <= tolerance * abs(last) for divisor in divisors)
