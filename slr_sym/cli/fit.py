"""`slr-sym fit`: the summary of one fit to a data file."""

import json
import math
from pathlib import Path
from typing import Annotated, Any

import typer

from slr_sym.cli.options import FILE_HELP, Intercept, Level, Weights, XColumn, YColumn, with_hints
from slr_sym.datafiles.hints import Hints


@with_hints
def fit(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=FILE_HELP)],
    x: XColumn = None,
    y: YColumn = None,
    weights: Weights = None,
    intercept: Intercept = True,
    level: Level = 0.95,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    *,
    hints: Hints,
) -> None:
    """Fit a line to two columns of a data file."""
    from slr_sym import numeric
    from slr_sym.datafiles.dataset import read

    (data,) = read(file, x, y, weights, hints)
    with data.named_in_errors():
        line = numeric.fit(data.x, data.y, intercept=intercept, weights=data.weights)
    line = line.labelled(x=data.x_name, y=data.y_name, dates=data.x_is_date)
    if as_json:
        about = {"x": data.x_name, "y": data.y_name, "x_is_date": data.x_is_date, "rows": data.rows}
        figures = {name: _finite(value) for name, value in line.as_dict(level).items()}
        figures |= {"left_out": data.rows - line.n, "level": level, "notes": data.remarks}
        print(json.dumps(about | figures, indent=2, allow_nan=False))
    else:
        print(f"{line.summary(level)}\n{data.note}".strip())


def _finite(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(value, tuple):
        return list(map(_finite, value))
    return value if math.isfinite(value) else None
