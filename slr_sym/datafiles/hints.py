"""What the user says about a file, to settle what the reader cannot."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

TOTALS = "totals"
"""The word for `keep` or `drop` that stands for every row that looks like a total."""


class Mark(StrEnum):
    """A decimal mark."""

    point = "point"
    comma = "comma"


class DateOrder(StrEnum):
    """The order of day, month and year."""

    dmy = "dmy"
    mdy = "mdy"
    ymd = "ymd"


class Separator(StrEnum):
    """What stands between the cells of a text file."""

    tab = "tab"
    semicolon = "semicolon"
    pipe = "pipe"
    comma = "comma"
    space = "space"


@dataclass(frozen=True)
class Hints:
    """Each field is the command-line option of its name. None leaves the matter to the reader."""

    sheet: str | None = None
    separator: Separator | None = None
    decimal: Mark | None = None
    dates: DateOrder | None = None
    header: bool | None = None
    skip: int | None = None
    footer: int | None = None
    na: Sequence[str] = ()
    keep: Sequence[str] = ()
    drop: Sequence[str] = ()
