"""Expectations of polynomials in the errors, as sums over set partitions of joint cumulants.

With independent errors, a cumulant vanishes unless all its factors lie in one row. Up to second order
that needs only the errors' covariances; beyond it, the setting must grant independence.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from typing import TypeVar

from slr_sym.kernel.evident_signs import sign_from_shape
from slr_sym.kernel.ring import Monomial, Ratio, Undecided, written_out
from slr_sym.kernel.signs import Signs
from slr_sym.kernel.summation import Rows, Summation
from slr_sym.language.nodes import NEW, Column, Entry, Expect, Expression, Total, Variate, i, j, rows
from slr_sym.language.setting import Assumption, error_moment
from slr_sym.language.walk import contains, contents, degree, domain, random_sources

MAX_ORDER = 8
NOISE = Column("noise")
"""Each error less its mean."""
T = TypeVar("T")


class NeedsIndependence(Undecided):
    """The claim needs moments that uncorrelated errors leave open."""


def _first_blocks(items: tuple[T, ...]) -> Iterator[tuple[tuple[T, ...], tuple[T, ...]]]:
    """Each way to choose the block that holds the first item, with the items left over."""
    for chosen in itertools.product((True, False), repeat=len(items) - 1):
        others = list(zip(items[1:], chosen, strict=True))
        yield (items[0], *(x for x, c in others if c)), tuple(x for x, c in others if not c)


def _joins_rows(total: Total) -> bool:
    """Whether its summand holds anything random from a row other than its own."""
    random = (
        part for part in contents(total.body) if isinstance(part, Entry | Total) and random_sources(part)
    )
    return any(isinstance(part, Total) or rows(part) != {total.index} for part in random)


def _remembered(method: Callable[[Moments, T], Ratio]) -> Callable[[Moments, T], Ratio]:
    def lookup(self: Moments, argument: T) -> Ratio:
        if (method, argument) not in self.known:
            self.known[method, argument] = method(self, argument)
        return self.known[method, argument]

    return lookup


class Moments:
    def __init__(self, algebra: Summation, signs: Signs) -> None:
        self.algebra, self.signs, self.taken = algebra, signs, False
        self.known: dict[object, Ratio] = {}

    def value(self, moment: Expression, at: Rows) -> Ratio:
        def sure_sign(part: Expression) -> int:
            return sign_from_shape(part, sure_sign) if random_sources(part) else self.signs.of(part, at)

        if self.algebra.setting.predictors != "fixed" and contains(moment, Entry):
            raise Undecided(
                "the predictors are random, and this takes them as fixed: work it out with derive"
            )
        for need in domain(moment):
            # What is known of the observed data says nothing about the other outcomes.
            if random_sources(need.lhs) and (need.op != ">=" or sure_sign(need.lhs) != 1):
                raise Undecided(f"{need.lhs} is random, and stands in a denominator, a root or a logarithm")
        was_inside = self.algebra.in_moment
        self.algebra.in_moment = self.taken = True
        try:
            operands = [self.algebra.value(part, at) for part in moment.args]
            if isinstance(moment, Expect):
                return self._mean(operands[0])
            first, second = (self._random_part(operands[k]) for k in (0, -1))
            # A covariance of linear forms is the same whatever the errors' mean.
            linear = all(self._order(m) <= 1 for part in (first, second) for m, _ in self._terms(part))
            return self._mean(first * second, linear) - self._mean(first, linear) * self._mean(second, linear)
        finally:
            self.algebra.in_moment = was_inside

    def _terms(self, value: Ratio) -> list[tuple[Monomial, Ratio]]:
        algebra = self.algebra
        value = algebra.reduce(value)
        if algebra.is_random(value.den):
            raise Undecided("it averages a fraction with a random denominator")
        return [(m, Ratio(algebra, c, value.den)) for m, c in algebra.split(value.num, random_sources)]

    def _random_part(self, value: Ratio) -> Ratio:
        return value - self.algebra.sum(c for monomial, c in self._terms(value) if not monomial)

    def _mean(self, value: Ratio, centred: bool = False) -> Ratio:
        return self.algebra.sum(c * self._monomial(m, centred) for m, c in self._terms(value))

    def _order(self, monomial: Monomial) -> int:
        if math.isinf(order := degree(written_out(monomial))):
            raise Undecided("it averages something that is not a polynomial in the errors")
        return int(order)

    def _monomial(self, monomial: Monomial, centred: bool) -> Ratio:
        algebra, setting = self.algebra, self.algebra.setting
        if not monomial:
            return algebra.of(1)
        if all(isinstance(key, Variate) for key, _ in monomial):
            return algebra.atom(Expect(written_out(monomial)))
        factors = tuple(key for key, power in monomial for _ in range(power))
        order = self._order(monomial)
        if order > MAX_ORDER:
            raise Undecided(f"it needs moments of the errors past the limit of order {MAX_ORDER}")
        for key in factors:
            if isinstance(key, Total) and _joins_rows(key):  # E goes inside this sum
                row = algebra.unused_row(rows(written_out(monomial)))
                rest = algebra.product(map(algebra.atom, factors)) / algebra.atom(key)
                return algebra.sum_over(
                    row, self._mean(rest * algebra.value(key.body, {key.index: row}), centred)
                )
        if not centred:
            algebra.used.add(setting.mean_assumption)
        if order >= 2:
            algebra.used.add(setting.variance_assumption)
        if order == 2 and len(factors) == 2 and (factors[0] != factors[1] or isinstance(factors[0], Total)):
            algebra.used.add(setting.covariance_assumption)
        if order > 2:
            if setting.correlated:
                raise Undecided("moments beyond the second are not found for correlated errors")
            if setting.errors == "uncorrelated":
                raise NeedsIndependence("moments beyond the second need independent or normal errors")
            law = Assumption.NORMAL if setting.errors == "normal" else Assumption.IDENTICAL
            algebra.used |= {Assumption.INDEPENDENT, law}
        if setting.correlated and len(factors) == 2:
            return self._product(factors) + self._across_rows(*factors)
        return self._product(factors)

    def _across_rows(self, first: Expression, second: Expression) -> Ratio:
        """The part of E[first · second] that comes from errors in different rows. Both are linear."""
        algebra, taken = self.algebra, rows(first) | rows(second)
        if any(isinstance(key, Entry) and key.args[1] == NEW for key in (first, second)):
            if first == second:
                return algebra.of(0)
            raise Undecided("the model does not say how a new error is correlated with the others")
        spare = algebra.unused_row(taken)
        next_spare = algebra.unused_row({*taken, spare})
        one = first.args[1] if isinstance(first, Entry) else spare
        other = second.args[1] if isinstance(second, Entry) else next_spare
        value = algebra.value(algebra.setting.covariance, {i: one, j: other})
        value *= algebra.of(1) - algebra.delta(one, other)
        for key, row in ((second, next_spare), (first, spare)):
            if isinstance(key, Total):
                value = algebra.sum_over(row, value * self._factor(key, row)[0])
        return value

    def _factor(self, key: Expression, row: Expression) -> tuple[Ratio, int]:
        """An error, or one term of a sum of errors, as weight · ε[row]^power."""
        if isinstance(key, Entry) and key.column == NOISE:
            return self.algebra.of(1), 1
        if isinstance(key, Total):
            summand = self._terms(self.algebra.value(key.body, {key.index: row}))
            match summand:
                case [(((error, power),), weight)] if error == NOISE[row]:
                    return weight, power
        for source in random_sources(key) - {NOISE}:
            raise Undecided(f"the model does not say whether {source} is fixed, or how it is random")
        raise Undecided("it averages something that is not a polynomial in the errors")

    @_remembered
    def _product(self, factors: tuple[Expression, ...]) -> Ratio:
        if not factors:
            return self.algebra.of(1)
        return self.algebra.sum(
            self._joint(block) * self._product(rest) for block, rest in _first_blocks(factors)
        )

    @_remembered
    def _joint(self, block: tuple[Expression, ...]) -> Ratio:
        """The joint cumulant of errors and sums of errors."""
        algebra = self.algebra
        row = algebra.unused_row(row for key in block for row in rows(key))
        weights, powers = zip(*(self._factor(key, row) for key in block), strict=True)
        in_row = algebra.product(weights) * self._cumulant((row, tuple(sorted(powers))))
        pinned = [key.args[1] for key in block if isinstance(key, Entry)]
        if not pinned:
            return algebra.sum_over(row, in_row)
        same_row = algebra.product(algebra.delta(pinned[0], other) for other in pinned)
        if len(pinned) < len(block):  # which also leaves out a new observation, as no sum has it
            return same_row * algebra.sum_over(row, in_row * algebra.delta(row, pinned[0]))
        return same_row * self._cumulant((pinned[0], powers))

    @_remembered
    def _cumulant(self, row_and_powers: tuple[Expression, tuple[int, ...]]) -> Ratio:
        """The joint cumulant of powers of one error."""
        row, powers = row_and_powers
        return self._moment(row, sum(powers)) - self.algebra.sum(
            self._cumulant((row, block)) * self._moment(row, sum(rest))
            for block, rest in _first_blocks(powers)
            if rest
        )

    def _moment(self, row: Expression, order: int) -> Ratio:
        algebra, setting = self.algebra, self.algebra.setting
        if order > 2 and setting.errors != "normal":
            return algebra.atom(error_moment(order))
        if order % 2:
            return algebra.of(0)
        return algebra.of(math.prod(range(1, order, 2))) * algebra.value(setting.variance, {i: row}) ** (
            order // 2
        )
