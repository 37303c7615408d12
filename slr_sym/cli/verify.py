"""`slr-sym verify`: prove the course again, and cross-check the numbers."""

from pathlib import Path
from typing import Annotated

import typer

from slr_sym.cli.fit import require_one_error_model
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
from slr_sym.cli.progress import progress
from slr_sym.datafiles.hints import Hints
from slr_sym.errors import InputError


@with_hints
def verify(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help=f"{FILE_HELP} Without one, the built-in example.")
    ] = None,
    x: XColumn = None,
    y: YColumn = None,
    weights: Weights = None,
    sigma: Sigma = None,
    se: Robust = None,
    by: By = None,
    intercept: Intercept = True,
    level: Level = 0.95,
    proofs: Annotated[bool, typer.Option(help="Prove the course too, or check only the numbers.")] = True,
    *,
    hints: Hints,
) -> None:
    """Prove the course again, and check a fit against mpmath, SciPy and simulation."""
    if file is None and (x or y or weights or sigma or by or hints != Hints()):
        raise InputError("options that choose columns or describe a file need a FILE")
    require_one_error_model(weights, sigma, se)
    with progress("Checking the numbers") as show:
        from slr_sym import crosscheck

        if file is None:
            about = "Data: the built-in example, Y = 2 + 3X + error."
            report = crosscheck.verify(intercept=intercept, se=se, level=level)
        else:
            from slr_sym.datafiles.dataset import read

            (data,) = read(file, x, y, weights, hints, sigma=sigma, by=by)
            about = (
                f"Data: {data.y_name} on {data.x_name}{' (days since 1970)' * data.x_is_date}. {data.note}"
            )
            errors = {"weights": data.weights, "sigma": data.sigma, "se": se}
            with data.named_in_errors():
                report = crosscheck.verify(
                    data.x, data.y, by=data.keys, intercept=intercept, level=level, **errors
                )
        if proofs:
            from slr_sym import course
            from slr_sym.crosscheck.proofs import check_derivations
            from slr_sym.crosscheck.sympy_derivation import sympy_derives

            proved = check_derivations(course.everything(), show)
            show("Deriving the estimates with stock SymPy")
            report = crosscheck.Report((*proved, sympy_derives(), *report.sections))
    print(f"{about.strip()}\n\n{report}")
    raise typer.Exit(0 if report.ok else 1)
