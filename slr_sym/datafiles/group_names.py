"""The column of `--by`: names as they were typed, or numbers if that is what they all are."""

import polars as pl

from slr_sym.datafiles.cells import PADDING, quoted
from slr_sym.datafiles.hints import Hints

_NUMBER = r"^-?(?:0|[1-9][0-9]{0,13})(?:\.[0-9]+)?$"  # 007 is a name
_MISSING = ["", "#n/a", "<na>", "nan", "\\n"]


def read_group_names(cells: pl.Series, hints: Hints) -> tuple[pl.Series, list[str]]:
    """Null where missing, and remarks. Among names, NA may be Namibia, so it stays unless `--na` lists it."""
    markers = [marker.strip().lower() for marker in hints.na]
    if cells.dtype != pl.String:
        cells = cells.set(cells.cast(pl.String).is_in(markers).fill_null(False), None)
        return cells.fill_nan(None) if cells.dtype.is_float() else cells, []
    typed = cells.drop_nulls().unique(maintain_order=True)
    names = typed.str.strip_chars(PADDING).str.replace_all(r"\s+", " ").str.normalize("NFC")
    names = names.set(names.str.to_lowercase().is_in([*_MISSING, *markers]), None)
    remarks = []
    present = names.set(names.eq_missing("NA"), None)
    if present.count() and present.str.contains(_NUMBER).all():  # which then sort as numbers
        names = present.cast(pl.Float64 if present.str.contains(".", literal=True).any() else pl.Int64)
    else:
        distinct = names.drop_nulls().unique().sort()
        if len(twins := distinct.filter(distinct.str.to_lowercase().is_duplicated())):
            other = twins.filter(twins.str.to_lowercase() == twins[0].lower())[1]
            remarks.append(f"{quoted(twins[0])} and {quoted(other)} differ only in case, and are two groups")
        if (distinct == "NA").any():
            remarks.append("NA was read as a group's name; --na NA leaves its rows out")
    return cells.replace_strict(typed, names, default=None), remarks
