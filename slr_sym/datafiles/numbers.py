"""Read a column of text as exact decimals."""

import re
from itertools import islice, zip_longest

import polars as pl

from slr_sym.datafiles.cells import CURRENCY, MISSING, PADDING, is_missing, quoted, reject, spelling
from slr_sym.datafiles.hints import Mark, Separator
from slr_sym.datafiles.table import DataTable

MAX_DIGITS = 1000
"""The longest cell, and the largest exponent."""
_DECIMAL_DIGITS = 38
_MISSING = f"(?i)^(?:{'|'.join(map(re.escape, MISSING))})$"
_SPELLINGS = {Mark.point: spelling(".", ","), Mark.comma: spelling(",", ".")}
_TYPOGRAPHY = {"−": "-", "–": "-", **{chr(ord(c) + 0xFEE0): c for c in "0123456789+-.,"}}


def without_missing(cells: pl.Series) -> pl.Series:
    """Strip the cells, and make the missing ones null."""
    cells = cells.str.strip_chars(PADDING)
    return cells.set(cells.str.contains(_MISSING), None)


def read_numbers(cells: pl.Series, table: DataTable, given: Mark | None) -> tuple[pl.Series, list[str]]:
    """A Decimal column, or plain decimal text where 38 digits are too few; and how the cells were read."""
    marks = {given} if given else _evident_marks(table)
    is_european = Mark.comma in marks or (not marks and table.separator is Separator.semicolon)
    if not is_european and (plain := _plain_decimals(cells)) is not None:
        return plain, []
    cells, remarks = _undecorated(without_missing(cells))
    mark = _decimal_mark(cells, given)
    if mark is None and (doubtful := cells.str.contains("[.,]" if is_european else ",")).any():
        if len(marks) != 1:
            fault = "could have a decimal mark or a thousands mark; pass --decimal point or comma"
            reject(doubtful, cells, fault)
        (mark,) = marks
        remarks.append(f"{cells.filter(doubtful)[0]} was read with the decimal {mark} of the other columns")
    kept = "," if mark is Mark.comma else "."
    text = cells.str.replace_all(f"[^-+0-9eE{kept}]", "").str.replace(",", ".", literal=True)
    exponent = text.str.extract("[eE](.*)").cast(pl.Float64).abs()
    oversized = (exponent > MAX_DIGITS) | (text.str.len_bytes() > MAX_DIGITS)
    reject(oversized, cells, f"is past the limit of {MAX_DIGITS} digits")
    decimals = _plain_decimals(text)
    return text if decimals is None else decimals, remarks


def _evident_marks(table: DataTable) -> set[Mark]:
    """The decimal marks of the columns that can be read in just one way."""
    marks = set()
    for column in islice(zip_longest(*table.sample, fillvalue=""), 100):
        cells = [cell for cell in column if not is_missing(cell)]
        fitting = [mark for mark, form in _SPELLINGS.items() if all(re.match(form, cell) for cell in cells)]
        marks.update(fitting if len(fitting) == 1 else [])
    return marks


def _plain_decimals(cells: pl.Series) -> pl.Series | None:
    """The cells as decimals with no digit lost; None if one is neither missing nor plain, or is too wide."""
    places = _most_places(cells)
    if places > _DECIMAL_DIGITS:
        return None
    decimals = cells.cast(pl.Decimal(_DECIMAL_DIGITS, places), strict=False)
    return None if without_missing(cells.filter(decimals.is_null())).count() else decimals


def _most_places(cells: pl.Series) -> int:
    """The most decimal places in a cell. A cast to fewer would round without a word."""
    is_scientific = cells.str.contains_any(["e", "E"])
    plain, scientific = cells.filter(~is_scientific), cells.filter(is_scientific)
    after_point = plain.str.len_bytes().cast(pl.Int64) - plain.str.find(".", literal=True) - 1
    exponent = scientific.str.extract("[eE]([-+]?[0-9]+)$").cast(pl.Float64)
    shifted = scientific.str.extract(r"\.([0-9]*)").str.len_bytes().fill_null(0) - exponent
    most = max(places.drop_nulls().to_numpy().max(initial=0) for places in (after_point, shifted))
    return int(min(most, MAX_DIGITS))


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


def _decimal_mark(cells: pl.Series, given: Mark | None) -> Mark | None:
    """The one mark that reads every cell, or None if both do."""
    fits = {mark: cells.str.contains(pattern) for mark, pattern in _SPELLINGS.items()}
    reject(~(fits[Mark.point] | fits[Mark.comma]), cells, "is not a number")
    if given:
        reject(~fits[given], cells, f"is not a number with --decimal {given}")
        return given
    usual, other = sorted(Mark, key=lambda each: -fits[each].sum())
    if fits[other].all():
        return None
    reject(~fits[usual], cells, f"has another decimal mark than {quoted(cells.filter(~fits[other])[0])}")
    return usual
