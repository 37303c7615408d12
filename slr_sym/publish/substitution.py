"""A derived formula with a data set's numbers put in: formula = numbers = value."""

import math
from collections.abc import Mapping
from decimal import Decimal, localcontext
from functools import cache, cached_property
from typing import Any

from slr_sym.course.least_squares import centred_sums, least_squares_minimum
from slr_sym.course.quantities import Sxx, Sxy, Syy, x_mean, y_mean
from slr_sym.language import nodes as node
from slr_sym.language.build import total
from slr_sym.language.nodes import Expression, Neg, n, substitute
from slr_sym.language.setting import x, y
from slr_sym.numeric import exact_values
from slr_sym.proof import ordinary
from slr_sym.publish.numerals import WIDE, Number, as_given, decimal, numeral, shown
from slr_sym.publish.sample import Floats, Sample
from slr_sym.typeset import LatexPrinter, Notation

_MOST_DIGITS = 30
_MOMENTS = {"x_mean": x_mean, "y_mean": y_mean, "sxx": Sxx, "sxy": Sxy, "syy": Syy}
_STATISTICS = ["slope", "intercept", "rss", "ess", "tss", "rse", "r", "r_squared", "f"]


class Undefined(ArithmeticError):
    """The data give the formula no value, as a perfect fit gives t none."""


@cache
def _plain_sums() -> dict[Expression, Expression]:
    """Σx, Σy, Σx² and Σxy in the means and centred sums that `fit` keeps, by the course's identities."""
    sums = {s.lhs: s.rhs for s in (centred_sums[label].statement for label in ("x-total", "y-total"))}
    for plain, label in ((total(x**2), "sxx-shortcut"), (total(x * y), "sxy-shortcut")):
        shortcut = centred_sums[label].statement
        sums[plain] = shortcut.lhs - substitute(shortcut.rhs, {plain: node.ZERO})
    return sums


def evaluate(formula: Expression, values: Mapping[Expression, Any]) -> Any:
    """Arithmetic on Decimals, or on arrays."""
    if formula in values:
        return values[formula]
    if formula.is_Integer:
        return int(formula)
    if isinstance(formula, node.Total):
        return evaluate(_plain_sums()[formula], values)
    if formula.definition is not None:
        return evaluate(formula.definition, values)
    operands = [evaluate(part, values) for part in formula.parts]
    match formula:
        case node.Plus():
            return sum(operands)
        case node.Neg():
            return -operands[0]
        case node.Times():
            return math.prod(operands)
        case node.Over():
            return operands[0] / (Decimal(operands[1]) if isinstance(operands[1], int) else operands[1])
        case node.Power():
            return operands[0] ** operands[1]
        case node.Sqrt():
            return Decimal(operands[0]).sqrt()
        case node.Abs():
            return abs(operands[0])
    raise KeyError(f"the data give {formula} no value")


def known_values(sample: Sample) -> dict[Expression, Number]:
    """What `fit` says of the data, keyed by the quantities of the course."""
    fit, moments = sample.fit, sample.sums.moments()
    values: dict[Expression, Number] = {quantity: moments[name] for name, quantity in _MOMENTS.items()}
    values |= {getattr(ordinary, name): getattr(fit, name) for name in _STATISTICS}
    errors = {
        ordinary.estimated_se(getattr(ordinary, c)): getattr(fit, f"{c}_se") for c in ("slope", "intercept")
    }
    return values | errors | {n: fit.n, ordinary.s_squared: fit.mse, ordinary.t: fit.slope_t}


def rss_at(sample: Sample, intercepts: Floats, slopes: Floats) -> Floats:
    """The RSS of trial lines, from the identity that proves the minimum."""
    values: dict[Expression, Any] = {
        quantity: float(value) for quantity, value in known_values(sample).items()
    }
    trials = dict(zip(ordinary.trials.values(), (intercepts, slopes), strict=True))
    return evaluate(least_squares_minimum.result, values | trials)  # type: ignore[no-any-return]


class Numeral(node.Leaf):
    """A number without its sign, as it is printed."""


class _Printer(LatexPrinter):
    def gap(self, before: Expression, factor: Expression, following: str) -> str:
        return r" \times " if isinstance(factor, Numeral) or following[0].isdigit() else " "


def with_numerals(formula: Expression, numerals: Mapping[Expression, str], notation: Notation) -> str:
    signed = {q: Neg(Numeral(text[1:])) if text[0] == "-" else Numeral(text) for q, text in numerals.items()}
    return _Printer(notation).print(substitute(formula, signed))


def _operands(formula: Expression) -> list[Expression]:
    if isinstance(formula, node.Leaf | node.Named | node.Entry | node.Total):
        return [formula]
    return list(dict.fromkeys(operand for part in node.parts(formula) for operand in _operands(part)))


class Numbers:
    """The values of one data set. `given` values are exact, and are printed as they are."""

    def __init__(self, sample: Sample, notation: Notation, digits: int) -> None:
        self.sample, self.notation, self.digits = sample, notation, digits
        first = (exact_values(column[:1])[0] for column in (sample.x, sample.y))
        self._first_row = {c[1]: float(value) for c, value in zip((x, y), first, strict=True)}

    @cached_property
    def _known(self) -> dict[Expression, Decimal]:
        return {quantity: decimal(value) for quantity, value in known_values(self.sample).items()}

    def knows(self, quantity: Expression) -> bool:
        return quantity in self._known

    def known(self, quantity: Expression) -> Number:
        return self.sample.fit.n if quantity == n else self._known[quantity]  # type: ignore[no-any-return]

    def value(self, formula: Expression, given: Mapping[Expression, Number] | None = None) -> Decimal:
        exact = {quantity: decimal(value) for quantity, value in {**self._first_row, **(given or {})}.items()}
        with localcontext(WIDE):
            value = Decimal(evaluate(formula, self._known | exact))
        if not value.is_finite():
            raise Undefined
        return value

    def numeral(self, formula: Expression) -> str:
        return numeral(self.value(formula), self.digits)

    def substituted(
        self,
        formula: Expression,
        value: Decimal,
        given: Mapping[Expression, Number] | None = None,
        extra: Mapping[Expression, Number] | None = None,
    ) -> str:
        """The formula in numbers, each with the fewest digits from which a calculator reaches `value`."""
        given = {n: self.sample.fit.n, **self._first_row, **(given or {})}
        exact = {q: self.value(q, {**given, **(extra or {})}) for q in _operands(formula)}
        digits = {q: self.digits for q in exact if q not in given}

        def reached(rounded: Mapping[Expression, int]) -> Decimal:
            with localcontext(WIDE):
                return Decimal(evaluate(formula, exact | {q: shown(exact[q], d) for q, d in rounded.items()}))

        def harm(operand: Expression) -> Decimal:
            error = abs(reached({operand: digits[operand]}) - reached({}))
            return error if error.is_finite() else Decimal("Infinity")

        target = shown(value, self.digits)
        reachable = shown(reached({}), self.digits) == target
        while reachable and value and shown(reached(digits), self.digits) != target:
            worst = max(digits, key=harm)
            if digits[worst] >= _MOST_DIGITS:
                break
            digits[worst] += 1
        numerals = {q: numeral(exact[q], digits[q]) if q in digits else as_given(exact[q]) for q in exact}
        return with_numerals(formula, numerals, self.notation)
