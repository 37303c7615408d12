"""A derived formula with a data set's numbers put in: formula = numbers = value."""

import math
from collections.abc import Mapping
from decimal import Context, Decimal, localcontext
from functools import cache, cached_property, partial
from typing import Any

from slr_sym.course.least_squares import centred_sums, least_squares_minimum
from slr_sym.course.quantities import Sxx, Sxy, Syy, critical, x_mean, y_mean
from slr_sym.language import nodes as node
from slr_sym.language.build import total
from slr_sym.language.nodes import Expression, Neg, n, substitute
from slr_sym.language.setting import x, y
from slr_sym.proof import ordinary
from slr_sym.publish.numerals import WIDE, Number, as_given, decimal, numeral, shown
from slr_sym.publish.sample import Floats, Sample
from slr_sym.typeset import LatexPrinter, Notation

Values = Mapping[Expression, Number]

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


def _worked_out(formula: Expression, values: Mapping[Expression, Decimal]) -> Decimal:
    with localcontext(WIDE) as context:
        value = Decimal(evaluate(formula, values))
        context.prec -= 10  # the last digits are rounding error, which could tip a tie
        return +value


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
    """The values of one data set. `given` values, but for the t quantile, are printed as they are."""

    def __init__(self, sample: Sample, notation: Notation, digits: int) -> None:
        self.sample, self.notation, self.digits = sample, notation, digits
        first = zip((x[1], y[1]), sample.rows(1)[0], strict=True)
        self._first_row = {entry: Context(17).plus(decimal(value)) for entry, value in first}

    @cached_property
    def _known(self) -> dict[Expression, Decimal]:
        return {quantity: decimal(value) for quantity, value in known_values(self.sample).items()}

    def knows(self, quantity: Expression) -> bool:
        return quantity in self._known

    def known(self, quantity: Expression) -> Number:
        return self.sample.fit.n if quantity == n else self._known[quantity]

    def value(self, formula: Expression, given: Values | None = None) -> Decimal:
        exact = {quantity: decimal(value) for quantity, value in (given or {}).items()}
        value = _worked_out(formula, self._known | self._first_row | exact)
        if not value.is_finite():
            raise Undefined
        return value

    def numeral(self, formula: Expression) -> str:
        return self.written(self.value(formula))

    def written(self, value: Number, digits: int = 0) -> str:
        is_exact = self.sample.tidy and shown(value, self.digits) == decimal(value)
        return as_given(value) if is_exact else numeral(value, digits or self.digits)

    def numerals(
        self, targets: Mapping[Expression, Decimal], digits: int, given: Values
    ) -> dict[Expression, str]:
        """Each operand, with the fewest digits from which a calculator takes each formula to its target."""
        exact = {q: self.value(q, given) for formula in targets for q in _operands(formula)}
        typed = {n, *self._first_row, *given} - {critical}
        kept = {q: digits for q in exact if q not in typed}

        def reached(formula: Expression, rounded: Mapping[Expression, int]) -> Decimal:
            return _worked_out(formula, exact | {q: shown(exact[q], d) for q, d in rounded.items()})

        def harm(formula: Expression, operand: Expression) -> Decimal:
            error = abs(reached(formula, {operand: kept[operand]}) - reached(formula, {}))
            return error if error.is_finite() else Decimal("Infinity")

        def missed(rounded: Mapping[Expression, int]) -> list[Expression]:
            return [
                f
                for f, value in targets.items()
                if shown(reached(f, rounded), digits) != shown(value, digits)
            ]

        hopeless = [*missed({}), *(formula for formula, value in targets.items() if not value)]
        while wrong := [formula for formula in missed(kept) if formula not in hopeless]:
            worst = max(kept, key=partial(harm, wrong[0]))
            if kept[worst] >= _MOST_DIGITS:
                break
            kept[worst] += 1
        return {q: self.written(exact[q], kept[q]) if q in kept else as_given(exact[q]) for q in exact}
