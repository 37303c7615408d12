"""The command-line options that choose columns and settle an ambiguous file."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import wraps
from typing import Annotated, Any

from typer import Option

from slr_sym.errors import InputError

FILE_HELP = "CSV, TSV, text, xlsx or Parquet; - for standard input."


def _at_most_one(columns: list[str] | None) -> list[str] | None:
    if columns and len(columns) > 1:
        raise InputError("give --x once: this command fits one predictor")
    return columns


XColumn = Annotated[
    list[str] | None,
    Option("--x", metavar="COL", help="The predictor: a name or a position.", callback=_at_most_one),
]
XColumns = Annotated[
    list[str] | None, Option("--x", metavar="COL", help="A predictor: a name or a position. May be repeated.")
]
YColumn = Annotated[str | None, Option("--y", metavar="COL", help="The response: a name or a position.")]
Weights = Annotated[str | None, Option("--weights", metavar="COL", help="A column of precision weights.")]
Intercept = Annotated[bool, Option("--intercept/--no-intercept", help="Fit an intercept, or go through 0.")]


def _between_0_and_1(level: float) -> float:
    if not 0 < level < 1:
        raise InputError(f"--level must lie between 0 and 1, such as 0.95, not {level:g}")
    return level


Level = Annotated[
    float, Option("--level", help="The intervals' confidence level.", callback=_between_0_and_1)
]


class Mark(StrEnum):
    point = "point"
    comma = "comma"


class DateOrder(StrEnum):
    dmy = "dmy"
    mdy = "mdy"
    ymd = "ymd"


class Separator(StrEnum):
    tab = "tab"
    semicolon = "semicolon"
    pipe = "pipe"
    comma = "comma"
    space = "space"


def _hint(*names: str, **settings: Any) -> Any:
    return Option(*names, rich_help_panel="When a data file is ambiguous", show_default=False, **settings)


@dataclass(frozen=True)
class Hints:
    """What the user says about a file. None leaves it to the reader."""

    sheet: Annotated[str | None, _hint(help="The workbook's sheet: a name or a position.")] = None
    separator: Annotated[Separator | None, _hint(metavar="NAME", help=f"One of {', '.join(Separator)}.")] = (
        None
    )
    decimal: Annotated[Mark | None, _hint(help="The decimal mark.")] = None
    dates: Annotated[DateOrder | None, _hint(help="The order of day, month and year.")] = None
    header: Annotated[bool | None, _hint("--header/--no-header", help="Whether a row holds names.")] = None
    skip: Annotated[int | None, _hint(min=0, metavar="N", help="Rows to leave out above the table.")] = None
    footer: Annotated[int | None, _hint(min=0, metavar="N", help="Rows to leave out at the end.")] = None


def with_hints(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command one option for each field of `Hints`, in place of its keyword `hints`."""
    fields = inspect.signature(Hints).parameters

    @wraps(command)
    def gathered(**options: Any) -> None:
        hints = Hints(**{name: options.pop(name) for name in fields})
        command(**options, hints=hints)

    own = [p for p in inspect.signature(command, eval_str=True).parameters.values() if p.name != "hints"]
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *fields.values())]
    gathered.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathered.__annotations__ = {p.name: p.annotation for p in parameters}
    return gathered
