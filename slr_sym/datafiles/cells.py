"""A grid of cells, and what a cell looks like. Python's `re` and polars read the patterns alike."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from slr_sym.datafiles.hints import Separator
from slr_sym.errors import InputError

TOP_ROWS = 400
RAGGED = "ragged"
ROW = "row"
MERGED = "〃"
"""Stands in a body's cell that is merged with the cell above."""
MISSING = ["", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "nat", "?", "null", "#null!", "\\n"]
MISSING += [".", "..", "...", ":"]  # Stata and SAS, the World Bank, the UN, Eurostat
PADDING = " \t\r\n\x1a\xa0\u2009\u202f\u200b\ufeff"
CURRENCY = "[$€£¥₹]"
SPREADSHEET_ERROR = r"^(?:#[A-Z/0_]+[!?]|#N/A|#+)$"

_GAP = "[ \xa0\u2009\u202f'’]"
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|(?:nov|dec)(?:ember)?)"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_LINK = "(?:[-/.]|[.,]? )"
WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? "
_DATE = re.compile(
    rf"(?:{WEEKDAY})?(?:"
    r"(?:\d{4}|\d\d?)(?:[-/]\d\d?[-/]|\. ?\d\d?\. ?)(?:\d{4}|\d\d?)|\d{4}[-/]\d\d?|\d\d?/\d{4}|\d{8}(?=T)"
    rf"|(?:(?:\d{{4}}|{_DAY}){_LINK}?)?{_MONTH}{_LINK}(?:{_DAY}{_LINK})?\d{{1,4}}"
    rf"|{_DAY}{_MONTH}\d{{2,4}}"
    r")(?:(?:T|,? +)\d\d?:?\d\d[\d:., ]*(?:[ap]m)? ?(?:[a-z]{1,4}|[-+][\d:]+)?)?",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    rf"(?:[-+−–(]|{CURRENCY} ?){{0,2}}[.,]?\d+(?:[.,．，]\d+|{_GAP}\d{{3}})*\.?(?:[ed][-+−]?\d+)?"
    rf"(?:\s?(?:%|{CURRENCY}))?[-)]?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class CellGrid:
    """`top` holds the first rows, unpadded, and `lines` each as text. `aside` may describe the table."""

    top: list[list[str]]
    lines: list[str]
    aside: str
    body: Callable[[int, int], pl.LazyFrame]
    """From a row of `top` and a width: text columns "0", "1", ..., and RAGGED for rows of another width."""
    first_row: int
    separator: Separator | None = None


def frame_of(rows: Sequence[Sequence[str]], width: int) -> pl.LazyFrame:
    """Rows of cells, as a grid's body."""
    columns = {str(j): [row[j] if j < len(row) else "" for row in rows] for j in range(width)}
    ragged = pl.Series(RAGGED, [any(map(str.strip, row[width:])) for row in rows], pl.Boolean)
    return pl.DataFrame(columns, dict.fromkeys(columns, pl.String)).with_columns(ragged).lazy()


def spelling(decimal: str, thousands: str) -> str:
    """The pattern of a number written with these two marks."""
    group = f"(?:[{thousands}]|{_GAP})"
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+"
    lakhs = "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if thousands == "," else ""
    return f"^[-+]?(?:(?:{whole}{lakhs})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?$"


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_date(cell: str) -> bool:
    return len(cell) < 60 and _DATE.fullmatch(cell) is not None


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number or a date, in any spelling."""
    return cell != "" and (_NUMBER.fullmatch(cell) is not None or is_date(cell))


def quoted(text: str) -> str:
    """A user's text, fit for a one-line message."""
    return repr(text if len(text) <= 40 else text[:39] + "…")


class CellError(InputError):
    """A fault in one cell. Whoever knows the cell's row and column puts them before the message."""

    def __init__(self, index: int, cell: str, fault: str) -> None:
        super().__init__(f"{quoted(cell)} {fault}")
        self.index, self.cell = index, cell


def reject(faulty: pl.Series, cells: pl.Series, fault: str) -> None:
    for index in faulty.arg_true().head(1):
        raise CellError(index, str(cells[index]), fault)
