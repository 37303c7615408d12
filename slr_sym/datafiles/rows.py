"""Tell the rows that hold data from blank rows, comments and those that the user leaves out."""

import re

import polars as pl

from slr_sym.datafiles.cells import MERGED, PADDING, RAGGED, ROW, SPREADSHEET_ERROR, is_value
from slr_sym.datafiles.hints import TOTALS, Hints, Separator
from slr_sym.datafiles.table import DataTable
from slr_sym.datafiles.totals import joined_labels, with_own_labels
from slr_sym.errors import InputError

# A comparison is cheap, and finds every first cell that is blank or starts with a space or #.
_MAY_BE_STRAY = (pl.col("0") < "$") | pl.col("0").str.starts_with("```") | (pl.col("0") == "\xa0")


def data_rows(table: DataTable, columns: list[int], hints: Hints) -> tuple[pl.DataFrame, list[str]]:
    """The chosen columns, with each row's number and any label such as Total; and remarks."""
    frame, chosen = table.frame, list(map(str, columns))
    # These columns and the leading ones are enough to tell what kind of row it is.
    telling = list(dict.fromkeys(map(str, [*range(len(table.names))[:100], *columns])))
    texts = [name for name, kind in frame.collect_schema().items() if kind == pl.String and name in telling]
    odd = _MAY_BE_STRAY if table.sample else pl.lit(False)  # Parquet has no blank rows or comments
    rows, notes = frame.select(ROW, RAGGED, *chosen, joined_labels(texts), odd=odd).collect(), []
    if rows["odd"].any():
        strays = frame.filter(odd).select(ROW, **_kinds_of_stray(table, telling, chosen)).collect()
        unwanted = strays.filter(pl.col("blank") | pl.col("comment"))[ROW]
        rows = rows.remove(pl.col(ROW).is_in(unwanted.implode()))
        if comments := strays["comment"].sum():
            notes.append(f"Left out as comments: {comments} of the rows, which start with #.")
    if table.sample and (merged := rows.select(pl.any_horizontal(pl.col(chosen) == MERGED).sum()).item()):
        # A row that is merged with the one above in every chosen column is that same observation.
        rows = rows.filter(pl.any_horizontal(pl.col(chosen) != MERGED))
        rows = rows.with_columns(pl.col(chosen).replace(MERGED, None).forward_fill())
        notes.append(f"{merged} of the rows lie under a merged cell, and share its value.")
    rows = _without_dropped(rows.head(max(0, rows.height - (hints.footer or 0))), hints)
    for number in rows.filter(RAGGED)[ROW].head(1):
        raise InputError(
            f"row {number} does not have the table's {len(table.names)} cells; a cell that holds the "
            f"separator needs quotes, --drop {number} leaves out this row, and --footer N the last N rows"
        )
    return with_own_labels(rows, [j for j in chosen if j in texts]), notes


def _without_dropped(rows: pl.DataFrame, hints: Hints) -> pl.DataFrame:
    for part in (part.strip() for text in hints.drop for part in text.split(",") if part != TOTALS):
        if not (span := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)):
            raise InputError(f"--drop takes rows, such as 2,7-9, or the word totals, not {part!r}")
        is_dropped = rows[ROW].is_between(int(span[1]), int(span[2] or span[1]))
        if not is_dropped.any():
            raise InputError(f"--drop {part} names no row of data")
        rows = rows.filter(~is_dropped)
    return rows


def _kinds_of_stray(table: DataTable, telling: list[str], chosen: list[str]) -> dict[str, pl.Expr]:
    cells = {j: pl.col(j).str.strip_chars(PADDING) for j in telling}
    first, alone = cells["0"], pl.all_horizontal(True, *(cells[j] == "" for j in telling[1:]))
    blank = alone & ((first == "") | first.str.starts_with("```"))
    comment = first.str.starts_with("#") & (alone | ~first.str.contains(SPREADSHEET_ERROR))
    labels = [row[0] for row in table.sample if not row[0].startswith("#")]
    if not labels or (table.separator is not Separator.space and not any(map(is_value, labels))):
        # In a column of labels, "#7" is one of them, unless its row has no numbers.
        comment &= pl.all_horizontal(~cells[j].str.contains("^[-+.]?[0-9]") for j in chosen)
    return {"blank": blank & (~pl.col(RAGGED) | (table.separator is Separator.space)), "comment": comment}
