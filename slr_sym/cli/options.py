"""The command-line options that choose columns and settle an ambiguous file."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Annotated, Any

from typer import Option

from slr_sym.datafiles.hints import DateOrder, Hints, Mark, Separator
from slr_sym.errors import InputError

FILE_HELP = "CSV, TSV, text, xlsx or Parquet; - for standard input."


def _at_most_one(columns: list[str] | None) -> list[str] | None:
    if columns and len(columns) > 1:
        raise InputError("give --x once: this command fits one predictor")
    return columns


_x = partial(Option, "--x", metavar="COL")
XColumn = Annotated[
    list[str] | None, _x(help="The predictor: a name, a position or log(COL).", callback=_at_most_one)
]
XColumns = Annotated[
    list[str] | None, _x(help="A predictor: a name, a position or log(COL). May be repeated.")
]
YColumn = Annotated[str | None, Option("--y", metavar="COL", help="The response, given in the same ways.")]
Weights = Annotated[str | None, Option("--weights", metavar="COL", help="A column of precision weights.")]
Sigma = Annotated[str | None, Option("--sigma", metavar="COL", help="A column of known standard deviations.")]
By = Annotated[
    str | None, Option("--by", metavar="COL", help="Fit each group of rows that share this column.")
]


def _robust_name(name: str | None) -> str | None:
    if name is not None and name.upper() not in ("HC0", "HC1", "HC2", "HC3"):
        raise InputError(f"--se takes HC0, HC1, HC2 or HC3, not {name!r}")
    return name and name.upper()


Robust = Annotated[
    str | None,
    Option("--se", metavar="NAME", help="Robust standard errors: HC0 to HC3.", callback=_robust_name),
]
Intercept = Annotated[bool, Option("--intercept/--no-intercept", help="Fit an intercept, or go through 0.")]


def _between_0_and_1(level: float) -> float:
    if not 0 < level < 1:
        raise InputError(f"--level must lie between 0 and 1, such as 0.95, not {level:g}")
    return level


Level = Annotated[float, Option(help="The intervals' confidence level.", callback=_between_0_and_1)]


def _hint(kind: Any, *names: str, **settings: Any) -> Any:
    option = Option(*names, rich_help_panel="When a data file is ambiguous", **settings)
    return Annotated[kind | None, option]


_HINTS = {
    "na": _hint(list[str], metavar="TEXT", help="Marks a missing value. May be repeated."),
    "keep": _hint(list[str], metavar="WHAT", help="Is data after all: a code such as -999, or totals."),
    "drop": _hint(list[str], metavar="ROWS", help="Rows to leave out, such as 2,7-9, or totals."),
    "sheet": _hint(str, metavar="NAME", help="The workbook's sheet: a name or a position."),
    "separator": _hint(Separator, metavar="NAME", help=f"One of {', '.join(Separator)}."),
    "decimal": _hint(Mark, metavar="MARK", help="The decimal mark: point or comma."),
    "dates": _hint(DateOrder, metavar="ORDER", help="Read x as dates, in the order dmy, mdy or ymd."),
    "header": _hint(bool, "--header/--no-header", help="Whether a row holds names."),
    "skip": _hint(int, min=0, metavar="N", help="Rows to leave out above the table."),
    "footer": _hint(int, min=0, metavar="N", help="Rows to leave out at the end."),
}


def with_hints(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command one option for each field of `Hints`, in place of its keyword `hints`."""

    @wraps(command)
    def gathered(**options: Any) -> None:
        given = {name: value for name in _HINTS if (value := options.pop(name)) not in (None, [])}
        command(**options, hints=Hints(**given))

    own = [p for p in inspect.signature(command, eval_str=True).parameters.values() if p.name != "hints"]
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in own] + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _HINTS.items()
    ]
    gathered.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathered.__annotations__ = {p.name: p.annotation for p in parameters}
    return gathered
