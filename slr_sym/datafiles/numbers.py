"""Read a column of text as exact decimals."""

import re
from dataclasses import dataclass

import polars as pl

from slr_sym.datafiles.cells import CURRENCY, MISSING, PADDING, quoted, reject, spelling
from slr_sym.datafiles.hints import Mark, Separator
from slr_sym.datafiles.table import DataTable

MAX_DIGITS = 1000
"""The longest cell, and the largest exponent."""
_DECIMAL_DIGITS = 38
_MISSING = f"(?i)^(?:{'|'.join(map(re.escape, MISSING))})$"
_SPELLINGS = {Mark.point: spelling(".", ","), Mark.comma: spelling(",", ".")}
_TYPOGRAPHY = {"−": "-", "–": "-", **{chr(ord(c) + 0xFEE0): c for c in "0123456789+-.,"}}


@dataclass(frozen=True)
class Convention:
    """What is known of a file's decimal mark before a column is read."""

    mark: Mark | None
    """The mark that reads a cell such as 1,234 or 1.234, where the column itself does not tell."""
    binding: bool = False
    """The user said so: the other mark is an error."""
    point_is_plain: bool = True
    """Nothing suggests that 1.234 is more than a thousand."""

    @classmethod
    def of(cls, table: DataTable, given: Mark | None) -> "Convention":
        """By the user's word, or else by the columns that can be read in just one way."""
        if given:
            return cls(given, binding=True, point_is_plain=given is Mark.point)
        seen = set()
        for j in range(min(100, max(map(len, table.sample), default=0))):
            cells = [row[j] for row in table.sample if j < len(row) and row[j].lower() not in MISSING]
            fitting = [mark for mark, form in _SPELLINGS.items() if all(re.match(form, c) for c in cells)]
            seen.update(fitting if len(fitting) == 1 else [])
        mark = next(iter(seen)) if len(seen) == 1 else None
        european = Mark.comma in seen or table.separator is Separator.semicolon
        return cls(mark, point_is_plain=mark is Mark.point or not european)


def without_missing(cells: pl.Series) -> pl.Series:
    """Strip the cells, and make the missing ones null."""
    cells = cells.str.strip_chars(PADDING)
    return cells.set(cells.str.contains(_MISSING), None)


def read_numbers(cells: pl.Series, convention: Convention) -> tuple[pl.Series, list[str]]:
    """A Decimal column, or plain decimal text where 38 digits are too few; and how the cells were read."""
    if convention.point_is_plain and (plain := _plain_decimals(cells)) is not None:
        return plain, []
    cells, remarks = _undecorated(without_missing(cells))
    text, remark = _with_point(cells, convention)
    exponent = text.str.extract("[eE](.*)").cast(pl.Float64).abs()
    oversized = (exponent > MAX_DIGITS) | (text.str.len_bytes() > MAX_DIGITS)
    reject(oversized, cells, f"is past the limit of {MAX_DIGITS} digits")
    decimals = _plain_decimals(text)
    return text if decimals is None else decimals, remarks + remark


def _plain_decimals(cells: pl.Series) -> pl.Series | None:
    """The cells as decimals with no digit lost; None if one is neither missing nor plain, or is too wide."""
    places = _most_places(cells)
    if places > _DECIMAL_DIGITS:
        return None
    decimals = cells.cast(pl.Decimal(_DECIMAL_DIGITS, places), strict=False)
    if decimals.has_nulls():
        unread = cells.filter(decimals.is_null())
        if without_missing(unread).null_count() < len(unread):
            return None
    return decimals


def _most_places(cells: pl.Series) -> int:
    """The most decimal places in a cell. A cast to fewer would round without a word."""
    cell = pl.first()
    after = cell.str.len_bytes().cast(pl.Int64) - cell.str.find(".", literal=True) - 1
    scientific = cell.str.contains_any(["e", "E"])
    facts = cells.to_frame().select(after=after, scientific=scientific)
    exponent = cell.str.extract("[eE]([-+]?[0-9]+)$").cast(pl.Float64)
    shifted = cell.str.extract(r"\.([0-9]*)").str.len_bytes().fill_null(0) - exponent
    most = [
        facts.filter(~pl.col("scientific")).select(pl.col("after").max()).item(),
        cells.filter(facts["scientific"]).to_frame().select(shifted.max()).item(),
    ]
    return int(min(MAX_DIGITS, max([0, *filter(None, most)])))


def _undecorated(cells: pl.Series) -> tuple[pl.Series, list[str]]:
    """Take off typography, and a unit sign that every cell bears."""
    if not cells.str.contains("[^-+0-9.,eE]").any():
        return cells, []
    text, remarks = cells.str.replace_many(_TYPOGRAPHY), []
    signed = rf"^([-+]?)(?:{CURRENCY}\s?(.*)|(.*?)\s?(?:{CURRENCY}|%))$"
    if text.str.contains(signed).all():
        signs = text.str.extract(f"({CURRENCY}|%)").drop_nulls()
        if signs.n_unique() == 1:
            text = text.str.replace(signed, "${1}${2}${3}")
            remarks.append(f"the sign {signs[0]} was dropped")
    text = text.str.replace(r"^([-+]?[0-9]*\.[0-9]+)[dD]([-+][0-9]+)$", "${1}e${2}")  # Fortran's exponent
    # A message about what is still no number should show it as the file does.
    return text.zip_with(text.str.contains("|".join(_SPELLINGS.values())).fill_null(True), cells), remarks


def _with_point(cells: pl.Series, convention: Convention) -> tuple[pl.Series, list[str]]:
    """Settle the column's decimal mark, and write each cell with a point and no grouping."""
    fits = {mark: cells.str.contains(pattern) for mark, pattern in _SPELLINGS.items()}
    reject(~(fits[Mark.point] | fits[Mark.comma]), cells, "is not a number")
    possible = [mark for mark in Mark if fits[mark].all()]
    mark, remarks = convention.mark, []
    if mark and convention.binding:
        reject(~fits[mark], cells, f"is not a number with --decimal {mark}")
    elif not possible:
        usual, other = sorted(Mark, key=lambda each: -fits[each].sum())
        reject(~fits[usual], cells, f"has another decimal mark than {quoted(cells.filter(~fits[other])[0])}")
    elif len(possible) == 1:
        mark = possible[0]
    elif (doubtful := cells.str.contains("," if convention.point_is_plain else "[.,]")).any():
        if mark is None:
            fault = "could have a decimal mark or a thousands mark; pass --decimal point or comma"
            reject(doubtful, cells, fault)
        remarks.append(f"{cells.filter(doubtful)[0]} was read with the decimal {mark} of the other columns")
    else:
        mark = Mark.point
    kept = "," if mark is Mark.comma else "."
    return cells.str.replace_all(f"[^-+0-9eE{kept}]", "").str.replace(",", ".", literal=True), remarks
