"""`slr-sym fit`: the summary of a fit to a data file, and what follows from it."""

import json
import sys
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Annotated, Any

import typer

from slr_sym.cli.options import (
    FILE_HELP,
    By,
    Intercept,
    Level,
    Robust,
    Sigma,
    Weights,
    XColumn,
    YColumn,
    with_hints,
)
from slr_sym.datafiles.hints import Hints
from slr_sym.errors import InputError

_PICTURES = (".png", ".pdf", ".svg")


def _further(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel="What else to report", **settings)


@with_hints
def fit(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=FILE_HELP)],
    x: XColumn = None,
    y: YColumn = None,
    weights: Weights = None,
    sigma: Sigma = None,
    se: Robust = None,
    by: By = None,
    intercept: Intercept = True,
    level: Level = 0.95,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    latex: Annotated[bool, typer.Option("--latex", help="Print the table as LaTeX.")] = False,
    predict: Annotated[
        list[str] | None, _further(metavar="X", help="The line at this x, with intervals. May be repeated.")
    ] = None,
    calibrate: Annotated[
        list[str] | None, _further(metavar="Y", help="The x that gave this y. May be repeated.")
    ] = None,
    new_weight: Annotated[
        float | None, _further(metavar="W", help="The new y's weight: m for a mean of m readings.")
    ] = None,
    new_sigma: Annotated[
        float | None, _further(metavar="S", help="The new y's error bar, with --sigma.")
    ] = None,
    diagnostics: Annotated[
        bool, _further("--diagnostics", help="The most influential rows; with --json, every row.")
    ] = False,
    plot: Annotated[
        Path | None, _further(metavar="FILE", help="The fit and its residuals: .png, .pdf or .svg.")
    ] = None,
    force: Annotated[bool, _further("--force", help="Let --plot replace a file of your own.")] = False,
    *,
    hints: Hints,
) -> None:
    """Fit a line to two columns of a data file."""
    from slr_sym.cli.analysis import Analysis, NewError
    from slr_sym.datafiles.dataset import read
    from slr_sym.safe_files import refuse_to_overwrite, write_all

    require_one_error_model(weights, sigma, se)
    new_error = NewError(new_weight, new_sigma)
    new_error.check(has_sigma=sigma is not None, is_used=bool(predict or calibrate))
    if plot is not None:
        if plot.suffix.lower() not in _PICTURES:
            raise InputError(f"--plot takes a file that ends in {', '.join(_PICTURES)}, not {plot.name!r}")
        refuse_to_overwrite([plot], force, [plot])
        Thread(target=import_module, args=["matplotlib.figure"]).start()  # while polars reads the file
    (data,) = read(file, x, y, weights, hints, sigma=sigma, by=by)
    analysis = Analysis(data, intercept, se, level)
    parts = []
    if predict:
        parts.append(analysis.predictions(predict, new_error))
    if calibrate:
        parts.append(analysis.calibrations(calibrate, new_error))
    if diagnostics:
        parts.append(analysis.influence(every_row=as_json))
    if plot is not None:
        write_all({plot: analysis.picture(plot.suffix.lower()[1:])}, force, [plot])
    table = analysis.latex() if latex else None
    if as_json:
        report = analysis.as_json() | {part.name: part.as_json() for part in parts}
        report |= {"latex": table} if latex else {}
        print(json.dumps(report, indent=None if diagnostics and data.rows > 1000 else 2, allow_nan=False))
        return
    written = [f"Wrote {plot}"] if plot is not None else []
    summary = "\n".join(filter(None, [None if latex else analysis.summary(), data.note, *analysis.warnings]))
    rest = "\n\n".join(filter(None, [summary, *(part.as_text() for part in parts), *written]))
    print(table or rest)
    if latex and rest:  # so that the table alone can be sent to a file
        print(rest, file=sys.stderr)


def require_one_error_model(weights: str | None, sigma: str | None, se: str | None) -> None:
    """Known error bars leave nothing for weights or robust errors to say."""
    if sigma is not None and (weights is not None or se is not None):
        raise InputError("--sigma states the errors' sizes, so it goes with neither --weights nor --se")
