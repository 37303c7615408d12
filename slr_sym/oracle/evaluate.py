"""An expression's value on one data set, in exact fractions. Roots and logarithms get 100 digits."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import mpmath

from slr_sym.language import nodes as node
from slr_sym.language.bridge import Partial
from slr_sym.language.nodes import NEW, Expression, Relation, free_indices, i, n, rows
from slr_sym.language.setting import Setting, epsilon, error_moment
from slr_sym.language.walk import meaning, random_sources, written

DIGITS = 100
NOISE = Fraction(1, 10**30)
"""Once anything has been rounded, a difference smaller than this is no difference."""
MAX_OUTCOMES, MAX_BITS, MAX_VISITS = 800, 50_000, 300_000

_COMPARE = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
Law = Sequence[tuple[Fraction, Fraction]]
Rows = Mapping[Expression, int]


class NoValue(Exception):
    """It has no value on this data, or none that can be found by direct evaluation."""


class TooLarge(NoValue):
    """Evaluating it would pass a limit of size."""


@dataclass(frozen=True)
class Data:
    """Values for the symbols. A column lists rows 1 to n, and then any new observation.

    A variate lists its value in each member of a population whose members are equally likely.
    """

    n: int
    values: Mapping[Expression, Sequence[Fraction]]
    rows: Rows = field(default_factory=dict)

    def changed(self, symbol: Expression, position: int, value: Fraction) -> Data:
        old = self.values[symbol]
        return replace(self, values={**self.values, symbol: (*old[:position], value, *old[position + 1 :])})


@dataclass
class _Shared:
    """What an evaluator has in common with those for each outcome of its errors."""

    known: dict[object, Fraction] = field(default_factory=dict)
    rounded: bool = False
    visits: int = 0


class Evaluator:
    def __init__(self, data: Data, setting: Setting, shared: _Shared | None = None, member: int = 0) -> None:
        self.data, self.setting, self._member = data, setting, member
        self._shared = shared or _Shared()
        self._random: dict[object, Fraction] = {}
        self._outcomes: dict[object, list[tuple[Fraction, Evaluator]]] = {}

    @property
    def rounded(self) -> bool:
        return self._shared.rounded

    def holds(self, claim: Relation) -> bool:
        return all(self.compare(claim.op, *sides) for sides in self.sides(claim))

    def orders_rows(self, claim: Relation) -> bool:
        """Whether a hypothesis such as i ≠ j holds."""
        return bool(_COMPARE[claim.op](*(self._row(side, self.data.rows) for side in (claim.lhs, claim.rhs))))

    def sides(self, claim: Relation) -> list[tuple[Fraction, Fraction]]:
        """Both sides' values: once, or in each row if the claim is about every row."""
        free = free_indices(claim.rows) if claim.every else []
        choices = itertools.product(range(1, self.data.n + 1), repeat=len(free))
        places = ({**self.data.rows, **dict(zip(free, choice, strict=True))} for choice in choices)
        return [(self.value(claim.lhs, at), self.value(claim.rhs, at)) for at in places]

    def compare(self, op: str, left: Fraction, right: Fraction) -> bool:
        gap = left - right
        same = self.rounded and abs(gap) < NOISE * (1 + abs(left))
        return bool(_COMPARE[op](0 if same else gap, 0))

    def value(self, expression: Expression, at: Rows | None = None) -> Fraction:
        if expression.is_Rational:
            return Fraction(expression.p, expression.q)
        at = self.data.rows if at is None else at
        known = self._random if random_sources(expression) else self._shared.known
        key = expression, *(at.get(row) for row in rows(expression))
        found = known.get(key)
        if found is None:
            self._shared.visits += 1
            if self._shared.visits > MAX_VISITS:
                raise TooLarge("too much to evaluate")
            found = known[key] = self._value(expression, at)
        return found

    def _value(self, expression: Expression, at: Rows) -> Fraction:
        match expression:
            case Partial(args=(function, variable)):
                return self._slope(function, variable, at)
            case _ if expression.definition is not None:
                return self.value(expression.definition, at)
            case node.Constant():
                return self._constant(expression)
            case node.Variate():
                return self._lookup(expression, self._member)
            case node.Entry(args=(column, index)):
                row = self._row(index, at)
                if column == epsilon:
                    return self._lookup(self.setting.response, row - 1) - self.value(
                        self.setting.mean, {i: row}
                    )
                return self._lookup(column, row - 1)
            case node.Delta(args=(first, second)):
                return Fraction(self._row(first, at) == self._row(second, at))
            case node.Total(args=(index, body)):
                return sum((self.value(body, {**at, index: k + 1}) for k in range(self.data.n)), Fraction())
            case node.Moment():
                return self._moment(expression, at)
        return self._arithmetic(expression, [self.value(part, at) for part in expression.parts])

    def _arithmetic(self, expression: Expression, operands: list[Fraction]) -> Fraction:
        match expression:
            case node.Plus():
                return sum(operands[1:], operands[0])
            case node.Times():
                return math.prod(operands[1:], start=operands[0])
            case node.Neg():
                return -operands[0]
            case node.Abs():
                return abs(operands[0])
            case node.Over():
                return operands[0] * self._power(operands[1], Fraction(-1))
            case node.Power():
                return self._power(*operands)
            case node.Sqrt():
                return self._power(operands[0], Fraction(1, 2))
            case node.Log() if self.compare(">", operands[0], Fraction()):
                return self._round(mpmath.log, operands[0])
        raise NoValue(f"{type(expression).__name__} has no value here")

    def _power(self, base: Fraction, exponent: Fraction) -> Fraction:
        if self.compare("=", base, Fraction()):
            if exponent <= 0:
                raise NoValue("division by zero")
            return Fraction()
        if max(abs(base.numerator), base.denominator).bit_length() * abs(exponent) > MAX_BITS:
            raise TooLarge("too large")
        if exponent.denominator == 1:
            return base**exponent.numerator
        if base < 0:
            raise NoValue("the root of a negative number")
        root = Fraction(math.isqrt(base.numerator), math.isqrt(base.denominator))
        if exponent.denominator == 2 and root * root == base:
            return root**exponent.numerator
        return self._round(mpmath.power, base, exponent)

    def _round(self, function: Callable[..., Any], *arguments: Fraction) -> Fraction:
        self._shared.rounded = True
        with mpmath.workdps(DIGITS):
            value = function(*(mpmath.mpf(a.numerator) / a.denominator for a in arguments))
            return Fraction(*map(int, mpmath.libmp.to_rational(value._mpf_)))

    def _constant(self, symbol: node.Constant) -> Fraction:
        if symbol == n:
            return Fraction(self.data.n)
        if symbol.label == "pi":
            return self._round(mpmath.acos, Fraction(-1))
        for order in range(3, 9) if self.setting.errors == "independent" else ():
            if symbol == error_moment(order):
                return sum((p * error**order for p, error in self._law(1)), Fraction())
        return self._lookup(symbol, 0)

    def _lookup(self, symbol: Expression, position: int) -> Fraction:
        if position >= len(self.data.values.get(symbol, ())):
            raise NoValue(f"no value was given for {symbol}")
        return self.data.values[symbol][position]

    def _row(self, index: Expression, at: Rows) -> int:
        if index in (n, NEW):
            return self.data.n + int(index == NEW)
        if index in at:
            return at[index]
        if not index.is_Integer or index > self.data.n:
            raise NoValue(f"there is no row {index}")
        return int(index)

    def _slope(self, function: Expression, variable: Expression, at: Rows) -> Fraction:
        if sum(isinstance(part, Partial) for part in written(function)) > 1:
            raise NoValue("a third derivative needs more digits")
        step, here = Fraction(1, 10**25), self._lookup(variable, 0)
        above, below = (
            Evaluator(self.data.changed(variable, 0, here + shift), self.setting).value(function, at)
            for shift in (step, -step)
        )
        self._shared.rounded = True
        return (above - below) / (2 * step)

    def _law(self, row: int) -> Law:
        """A finite law with mean 0 and the model's variance: skewed, unless it stands in for the normal."""
        variance = self.value(self.setting.variance, {i: row})
        if variance <= 0:
            raise NoValue("the error variance is not positive")
        if self.setting.errors == "normal":  # Gauss-Hermite, which has the normal's moments up to the fifth
            far = self._power(3 * variance, Fraction(1, 2))
            return [(Fraction(1, 6), -far), (Fraction(2, 3), Fraction()), (Fraction(1, 6), far)]
        low = Fraction(3 if variance == 1 else 1)
        high = variance / low
        return [(high / (low + high), -low), (low / (low + high), high)]

    def _moment(self, moment: Expression, at: Rows) -> Fraction:
        operands = moment.args if isinstance(moment, node.Expect) else (moment.args[0], moment.args[-1])
        sources = frozenset().union(*map(random_sources, operands))
        if self.setting.errors == "normal" and sum(map(_degree, operands)) > 5:
            raise NoValue("no small law has this moment of the normal")
        outcomes = self._enumerate(sources, NEW in rows(moment))

        def average(*factors: Expression) -> Fraction:
            return sum(
                (math.prod((e.value(f, at) for f in factors), start=p) for p, e in outcomes), Fraction()
            )

        return average(*operands) - (len(operands) == 2 and average(operands[0]) * average(operands[-1]))

    def _enumerate(self, sources: frozenset[Expression], with_new: bool) -> list[tuple[Fraction, Evaluator]]:
        """Every outcome with its probability: a member of the population, or a vector of errors."""
        data, setting = self.data, self.setting
        if all(isinstance(source, node.Variate) for source in sources):
            size = min((len(data.values.get(source, ())) for source in sources), default=1)
            return [(Fraction(1, size), Evaluator(data, setting, self._shared, k)) for k in range(size)]
        if sources - {epsilon, setting.response}:
            raise NoValue("the model does not say how everything in it is random")
        if with_new not in self._outcomes:
            included = range(1, data.n + 1 + with_new)
            laws = [[(p, self.value(setting.mean, {i: k}) + e) for p, e in self._law(k)] for k in included]
            if math.prod(map(len, laws)) > MAX_OUTCOMES:
                raise TooLarge("too many outcomes")
            self._outcomes[with_new] = []
            for outcome in itertools.product(*laws):
                chances, responses = zip(*outcome, strict=True)
                sample = replace(data, values={**data.values, setting.response: responses})
                self._outcomes[with_new].append(
                    (Fraction(math.prod(chances)), Evaluator(sample, setting, self._shared))
                )
        return self._outcomes[with_new]


def _degree(expression: Expression) -> float:
    """A bound on its degree in the errors; infinite if it is not a polynomial in them."""
    if not random_sources(expression):
        return 0
    degrees = [_degree(part) for part in meaning(expression)]
    match expression:
        case node.Times():
            return sum(degrees)
        case node.Power(args=(_, exponent)) if exponent.is_Integer and exponent > 0:
            return degrees[0] * int(exponent)
        case node.Over() if degrees[1] == 0:
            return degrees[0]
        case node.Over() | node.Power() | node.Sqrt() | node.Abs() | node.Log():
            return math.inf
    return max(degrees, default=1)
