"""Writes the generated modules for robust errors, diagnostics and calibration.

These formulas are not ratios of the power sums, so each is printed in the shape that the course gives it.
The text is then run on symbols, and is kept only if the kernel proves that it returns those formulas.
"""

from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from slr_sym.codegen.fit_statistics import (
    CALIBRATION_INPUTS,
    DIAGNOSTIC_INPUTS,
    Sandwich,
    calibration,
    centred_residual,
    diagnostics_from,
    diagnostics_of,
    with_robust_errors,
)
from slr_sym.course.remedies import ROBUST
from slr_sym.kernel import prove
from slr_sym.language import nodes as node
from slr_sym.language.build import Eq, column, constant, sqrt, total
from slr_sym.language.nodes import Expression, i, n, substitute
from slr_sym.language.setting import w, x, y
from slr_sym.language.walk import in_row
from slr_sym.proof.model import Model, ordinary

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_SYMBOLIC_ROWS = SimpleNamespace(n=n, total=total, sqrt=sqrt)


def row_modules(models: Mapping[str, Model]) -> dict[str, list[str]]:
    """The lines of each module after its imports, by file name."""
    robust, diagnostics = _Module("has an intercept, is weighted, se"), _Module("a `ModelKind`")
    for name, model in models.items():
        prove(Eq(centred_residual(model), model.residual[i]), model.setting)
        check_sandwich(model)
        kind = model.has_intercept, model.weight != 1
        for se in ROBUST:
            robust.add(f"{name}_{se.lower()}", (*kind, se), model, with_robust_errors(model, se))
        for known in (False, True) if model.weight != 1 else (False,):
            # The slope and RSS show whether the rows are those that were fitted.
            results = diagnostics_of(model, known) | {"slope": model.slope, "rss": model.rss}
            diagnostics.add(name + "_known" * known, (*kind, known), model, results)
    at_a_row = [
        line
        for name, known in (("from_residual", False), ("from_known_errors", True))
        for line in _of_numbers(
            name, DIAGNOSTIC_INPUTS, diagnostics_from([*map(constant, DIAGNOSTIC_INPUTS)], known)
        )
    ]
    return {
        "robust.py": robust.lines(),
        "diagnostics.py": at_a_row + diagnostics.lines(),
        "calibration.py": _of_numbers("calibration", CALIBRATION_INPUTS, calibration()),
    }


def _of_numbers(name: str, inputs: Sequence[str], results: Mapping[str, Expression]) -> list[str]:
    """A function of numbers that a fit already has."""
    lines = Transcript(ordinary).function(name, inputs, results)
    check(lines, list(map(constant, inputs)), results, ordinary)
    return ["", "", *lines]


def check_sandwich(model: Model) -> None:
    """Whatever the rows' variances are, three sums give what the estimates' own weights would."""
    variance, x0 = column("v")[i], constant("x0")
    sandwich = Sandwich(model, lambda factor: total(model.weight**2 * variance * factor))

    def in_full(first: Expression, second: Expression) -> Expression:
        weights = [model.linear_form(estimate).weight_in(i) for estimate in (first, second)]
        return total(weights[0] * weights[1] * variance)

    estimates = list(model.estimates.values())
    pairs = [(first, second) for at, first in enumerate(estimates) for second in estimates[at:]]
    claims = [Eq(sandwich.covariance(*pair), in_full(*pair)) for pair in pairs]
    if band := sandwich.band():
        height = substitute(model.mean, {x[i]: x0, **model.estimates})
        reach = x0 - model.average(x) - band["band_shift"]
        claims.append(Eq(band["band_floor"].args[0] + sandwich.of_slope * reach**2, in_full(height, height)))
    for claim in claims:
        prove(claim, model.setting)


def check(
    lines: list[str], arguments: Sequence[Any], results: Mapping[str, Expression], model: Model
) -> None:
    """Run a function's text on symbols. Raises `Undecided` unless it returns these results."""
    names: dict[str, Any] = {}
    exec("\n".join(lines), {"Any": Any}, names)
    (function,) = names.values()
    for found, wanted in zip(function(_SYMBOLIC_ROWS, *arguments), results.values(), strict=True):
        if _plain(in_row(found)) != _plain(wanted):
            prove(Eq(in_row(found), wanted), model.setting)


def _plain(value: Expression) -> Any:
    """Its operations alone, without names or indices. Formulas in one row that agree in these are equal."""
    if value.is_Rational or isinstance(value, node.Leaf):
        return value
    if value.definition is not None:
        return _plain(value.definition)
    if isinstance(value, node.Entry):
        return value.column
    parts = [_plain(part) for part in value.parts]
    if isinstance(value, node.Plus | node.Times):
        kind = type(value)
        parts = [each for p in parts for each in (p[1:] if isinstance(p, tuple) and p[0] is kind else [p])]
        if len(parts) == 1:
            return parts[0]
    return (type(value), *parts)


class _Module:
    """Functions of a sample's columns, and a table of them."""

    def __init__(self, keys: str) -> None:
        self._functions: list[str] = []
        self._table = ["", "", f"# By {keys}: a function, and the names of its results.", "FORMULAS: Any = {"]

    def add(self, name: str, key: tuple[Any, ...], model: Model, results: Mapping[str, Expression]) -> None:
        columns = [x, y] if model.weight == 1 else [x, y, w]
        lines = Transcript(model).function(name, [each.label for each in columns], results)
        check(lines, [each[i] for each in columns], results, model)
        self._functions += ["", "", *lines]
        self._table.append(f"    {key}: ({name}, {tuple(results)}),".replace("'", '"'))

    def lines(self) -> list[str]:
        return [*self._functions, *self._table, "}"]


class Transcript:
    """Python for formulas in one row at a time, with a variable for each quantity that has a name."""

    def __init__(self, model: Model) -> None:
        self._names: dict[Expression, str] = {
            model.cross(x, x): "sxx",
            model.cross(x, y): "sxy",
            model.slope: "slope",
            model.residual[i]: "plain_residual",
            model.leverage[i, i]: "leverage",
            model.rss: "rss",
            model.rse: "rse",
        }
        if model.has_intercept:
            self._names |= {
                model.average(x): "x_mean",
                model.average(y): "y_mean",
                model.intercept: "intercept",
            }
        self._steps: dict[str, str] = {}

    def function(self, name: str, arguments: Sequence[str], results: Mapping[str, Expression]) -> list[str]:
        """Its lines. Its first argument has `n`, `total` and `sqrt`."""
        returned = [f"        {self._code(value, _SUM)},  # {result}" for result, value in results.items()]
        typed = ", ".join(f"{argument}: Any" for argument in ("rows", *arguments))
        steps = [f"    {variable} = {code}" for variable, code in self._steps.items()]
        return [f"def {name}({typed}) -> tuple[Any, ...]:", *steps, "    return (", *returned, "    )"]

    def _code(self, value: Expression, least: int) -> str:
        """In brackets, unless it binds at least this tightly."""
        if name := self._name(value):
            if name not in self._steps:
                self._steps[name] = self._written(value)[0]
            return name
        code, binding = self._written(value)
        return code if binding >= least else f"({code})"

    def _name(self, value: Any) -> str:
        if isinstance(value, node.Entry) and value.definition is not None:
            value = value.column[(i,) * len(value.parts)]
        label = value.column.label if isinstance(value, node.Entry) else getattr(value, "label", "")
        is_own = label.isidentifier() and label.islower() and value.definition is not None
        return self._names.get(value) or (label if is_own else "")

    def _written(self, value: Any) -> tuple[str, int]:
        if value.is_Integer:
            return str(value), _ATOM if value >= 0 else _SUM
        if value.definition is not None:
            return self._written(value.definition)
        match value:
            case node.Constant():
                return "rows.n" if value == n else value.label, _ATOM
            case node.Entry():
                return value.column.label, _ATOM
            case node.Total():
                return f"rows.total({self._code(value.body, _SUM)})", _ATOM
            case node.Sqrt(args=(operand,)):
                return f"rows.sqrt({self._code(operand, _SUM)})", _ATOM
            case node.Neg(args=(operand,)):
                return f"-{self._code(operand, _POWER)}", _PRODUCT
            case node.Plus(args=(first, *others)):
                return self._code(first, _SUM) + "".join(map(self._further_term, others)), _SUM
            case node.Times(args=(first, *others)):
                factors = [self._code(first, _PRODUCT), *(self._code(other, _POWER) for other in others)]
                return " * ".join(factors), _PRODUCT
            case node.Over(args=(top, bottom)):
                return f"{self._code(top, _PRODUCT)} / {self._code(bottom, _POWER)}", _PRODUCT
            case node.Power(args=(base, exponent)) if exponent.is_Integer:
                return f"{self._code(base, _ATOM)}**{exponent}", _POWER
        raise NotImplementedError(f"{value} cannot be written for a fit")

    def _further_term(self, value: Expression) -> str:
        if isinstance(value, node.Neg):
            return f" - {self._code(value.args[0], _PRODUCT)}"
        return f" - {-value}" if value.is_Integer and value < 0 else f" + {self._code(value, _PRODUCT)}"
