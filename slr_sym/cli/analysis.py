"""A data file's fit, and the further tables that `slr-sym fit` can give for it."""

import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from slr_sym import numeric
from slr_sym.cli.fit_tables import ResultTable, TableColumn, for_json
from slr_sym.datafiles.dataset import Dataset
from slr_sym.datafiles.table import LOGARITHMS
from slr_sym.errors import InputError
from slr_sym.numeric.group_keys import read_keys
from slr_sym.numeric.plotted import plotted
from slr_sym.numeric.summary import key_name

_INFLUENTIAL = 10  # rows that the text lists


class NewError(NamedTuple):
    """How precise a new y is: `--new-weight` and `--new-sigma`."""

    weights: float | None
    sigma: float | None

    def check(self, has_sigma: bool, is_used: bool) -> None:
        """Refuse what would be ignored."""
        if self == (None, None):
            return
        if not is_used:
            raise InputError("--new-weight and --new-sigma describe the point of --predict or --calibrate")
        if (self.weights if has_sigma else self.sigma) is not None:
            raise InputError("--new-sigma goes with --sigma, and --new-weight with any other fit")
        if not all(0 < value < math.inf for value in self if value is not None):
            raise InputError("--new-weight and --new-sigma take a positive number")


class Analysis:
    """One fit, or one for each group. Its `fit` takes dates as day numbers."""

    def __init__(self, data: Dataset, intercept: bool, se: Any, level: float) -> None:
        self.data, self.level = data, level
        self.warnings: list[str] = []
        self._rows = {"weights": data.weights, "sigma": data.sigma} | (
            {} if data.keys is None else {"by": data.keys}
        )
        with data.named_in_errors():
            with self._noting_warnings():
                self.fit: Any = numeric.fit(data.x, data.y, intercept=intercept, se=se, **self._rows)
            if not np.any(self.fit.n):
                raise numeric.DataError(" ".join(self.warnings) or "there are no rows")
        self._named = self.fit.labelled(x=data.x_name, y=data.y_name, by=data.key_name, dates=data.x_is_date)

    @contextmanager
    def _noting_warnings(self) -> Iterator[None]:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("ignore")
            warnings.simplefilter("always", RuntimeWarning)
            warnings.simplefilter("always", UserWarning)
            yield
        for message in dict.fromkeys(str(each.message) for each in caught):
            self.warnings.append(f"{message[0].upper()}{message[1:]}.")

    def summary(self) -> str:
        """The table of the fit, or of every group."""
        return str(self._named.summary(self.level, most=None))

    def latex(self) -> str:
        """The same, for a paper."""
        with self._noting_warnings():
            return str(self._named.latex(self.level))

    def as_json(self) -> dict[str, Any]:
        """Every statistic; for groups, in a list with an object for each."""
        data, fit = self.data, self.fit
        about = {
            "x": data.x_name,
            "y": data.y_name,
            "x_is_date": data.x_is_date,
            "rows": data.rows,
            "se": fit.se,
        }
        figures = {name: for_json(value) for name, value in fit.as_dict(self.level).items()}
        if data.keys is not None:
            for name in ("slope_ci", "intercept_ci"):
                figures[name] = list(
                    zip(figures.pop(f"{name}_low"), figures.pop(f"{name}_high"), strict=True)
                )
            groups = [dict(zip(figures, row, strict=True)) for row in zip(*figures.values(), strict=True)]
            figures = {"by": data.key_name, "groups": groups}
        left_out = data.rows - int(np.sum(fit.n))
        return (
            about
            | figures
            | {"left_out": left_out, "level": self.level, "notes": data.remarks + self.warnings}
        )

    def predictions(self, typed: list[str], new: NewError) -> ResultTable:
        """The line at each x, with an interval for the mean, and for a new y where its variance is known."""
        data, fit = self.data, self.fit
        points = [_value(text, "--predict", data.x_is_date, data.logarithms[0]) for text in typed]
        columns = [
            TableColumn("x", data.x_name, np.array(points, float), data.x_is_date),
            TableColumn("fit", data.y_name, fit.predict(points)),
            TableColumn("mean_ci", f"{self._percent} interval for the mean", fit.mean_ci(points, self.level)),
        ]
        remark = self._why_no_new_error(new)
        if not remark:
            ends = fit.prediction_interval(points, self.level, **new._asdict())
            columns.append(TableColumn("prediction_interval", f"{self._percent} prediction interval", ends))
        return self._for_each_fit(
            "predictions", "Predictions", columns, remark and f"There is no prediction interval: {remark}."
        )

    def calibrations(self, typed: list[str], new: NewError) -> ResultTable:
        """The x that gave each y."""
        if reason := self._why_no_new_error(new):
            raise InputError(f"cannot calibrate: {reason}")
        data = self.data
        readings = [_value(text, "--calibrate", False, data.logarithms[1]) for text in typed]
        with self._noting_warnings():
            found = self.fit.calibrate(readings, self.level, **new._asdict())
        unit = "s" if np.any(found.se < 1) else "D"
        columns = [
            TableColumn("y", data.y_name, np.array(readings, float)),
            TableColumn("estimate", data.x_name, found.estimate, data.x_is_date, unit=unit),
            TableColumn("se", "Std. Error in days" if data.x_is_date else "Std. Error", found.se),
            TableColumn("interval", f"{self._percent} interval", found.interval, data.x_is_date, unit=unit),
        ]
        return self._for_each_fit("calibrations", "Calibration", columns, "")

    def influence(self, every_row: bool) -> ResultTable:
        """Each row's diagnostics, or those of the rows with the largest Cook's distances."""
        data, found = self.data, self._diagnostics
        order = (
            np.lexsort((-found.leverage, -np.nan_to_num(found.cooks_distance, nan=np.inf)))
            if not every_row
            else None
        )
        rows = slice(None) if order is None else order[np.isfinite(found.leverage[order])][:_INFLUENTIAL]
        headings = ("Leverage", "Standardised", "Studentised", "Cook's distance")
        columns = [TableColumn("row", "Row", data.row_numbers[rows])]
        if data.keys is not None:
            columns.append(TableColumn("group", data.key_name, self.fit.groups[self._places[rows]]))
        columns += [
            TableColumn("x", data.x_name, plotted(data.x)[rows], data.x_is_date),
            TableColumn("y", data.y_name, plotted(data.y)[rows]),
            *(
                TableColumn(name, heading, values[rows], digits=4)
                for name, heading, values in zip(found._fields, headings, found, strict=True)
            ),
        ]
        return ResultTable("diagnostics", "The most influential rows", columns)

    def picture(self, suffix: str) -> bytes:
        """The data with the line and its bands, the residuals, and their Q-Q plot."""
        from slr_sym.drawing.overview import Captions, PlottedRows, overview

        data, fit = self.data, self.fit
        x, weights, sigma = (
            None if values is None else plotted(values) for values in (data.x, data.weights, data.sigma)
        )
        assert x is not None
        places = None if data.keys is None else self._places
        fitted = fit.predict(x) if places is None else fit.intercept[places] + fit.slope[places] * x
        rows = PlottedRows(x, plotted(data.y), fitted, self._diagnostics.standardised, weights, sigma, places)
        names = () if places is None else tuple(map(key_name, fit.groups))
        return overview(
            fit,
            rows,
            Captions(data.x_name, data.y_name, data.x_is_date, names, data.key_name),
            self.level,
            suffix,
        )

    @cached_property
    def _diagnostics(self) -> Any:
        return self.fit.diagnostics(self.data.x, self.data.y, **self._rows)

    @cached_property
    def _places(self) -> Any:
        keys = read_keys(self.data.keys, omit=False)
        return keys.ranks[keys.codes]

    @property
    def _percent(self) -> str:
        return f"{100 * self.level:g}%"

    def _why_no_new_error(self, new: NewError) -> str:
        if self.fit.se not in ("classical", "known"):
            return "--se leaves the variance of a new y open"
        if self.fit.weighted and new == (None, None):
            return "give the new y's " + (
                "error bar with --new-sigma" if self.fit.se == "known" else "weight with --new-weight"
            )
        return ""

    def _for_each_fit(self, name: str, title: str, columns: list[TableColumn], remark: str) -> ResultTable:
        """With a row for each point; among groups, for each group and point."""
        if self.data.keys is not None:
            groups, points = self.fit.groups, len(columns[0].values)
            first = columns[0]._replace(values=np.tile(columns[0].values, len(groups)))
            columns = [
                TableColumn("group", self.data.key_name, groups.repeat(points)),
                first,
                *map(TableColumn.flat, columns[1:]),
            ]
        return ResultTable(name, title, columns, remark)


def _value(text: str, option: str, is_date: bool, logarithm: str) -> Any:
    """A value as it would stand in its column, before any logarithm. A date becomes days since 1970."""
    if is_date:
        try:
            moment = datetime.fromisoformat(text.strip())
        except ValueError:
            raise InputError(f"{option} takes a date, such as 2024-03-01, not {text!r}") from None
        return numeric.exact_values([moment if moment.tzinfo else moment.replace(tzinfo=UTC)])[0]
    if not re.fullmatch(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?", text.strip()):
        raise InputError(f"{option} takes one number, such as 12.5, not {text!r}; repeat the option for more")
    value = Decimal(text.strip())
    if logarithm and float(value) <= 0:
        raise InputError(f"{option} takes a value from before the logarithm, so it cannot be {text}")
    return float(LOGARITHMS[logarithm](float(value))) if logarithm else value
