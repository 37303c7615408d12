"""Sums over the rows, of ratios of polynomials.

Each summand is multiplied out, and each remaining sum of a monomial (Σx², Σxy, ...) is one atom. Atoms
are treated as unrelated, so two expressions with one normal form are equal for every n. The converse
fails where a sum has the index in a denominator or under a root: there the answer is "undecided".

Four kinds of sum are worked out further: one that a δ confines to one row, one of a power of the row's
number, one within a group of rows, and a double sum, which may be taken in the other order.
"""

from __future__ import annotations

import functools
import itertools
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

import flint

from slr_sym.kernel.evident_signs import evident_sign
from slr_sym.kernel.ring import Monomial, Poly, Ratio, Ring, written_out
from slr_sym.language.indicators import Between, lag, same_group
from slr_sym.language.nodes import (
    NEW,
    Delta,
    Entry,
    Expression,
    Index,
    Plus,
    Times,
    Total,
    n,
    parts,
    rows,
    substitute,
)
from slr_sym.language.setting import Assumption, Setting
from slr_sym.language.walk import random_sources

Rows = Mapping[Expression, Expression]
"""The row that each free index stands for. Two different rows, unless one is being summed, are distinct."""


def is_summed(row: Expression) -> bool:
    return isinstance(row, Index) and row.label.startswith("#")


@functools.lru_cache(maxsize=20_000)
def _likeness(key: Expression) -> object:
    """The same for two sums that differ only in an order that cannot matter, which the rows' names decide."""
    operands = lag(key) or parts(key)
    if not operands:
        return None, key
    alike = tuple(map(_likeness, operands))
    is_symmetric = isinstance(key, Plus | Times | Delta) or lag(key) or same_group(key)
    if isinstance(key, Entry) and key.column.kind == "symmetric":
        is_symmetric = True
    head = key.args[: len(key.args) - len(parts(key))]  # a sum's index, a column, or a sign such as >
    return type(key), head, frozenset(Counter(alike).items()) if is_symmetric else alike


class Summation(Ring, ABC):
    """Normal forms under one setting. `used` collects the assumptions that they needed."""

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.setting, self.in_moment = setting, False
        self.used: set[Assumption] = set()
        self.squares: list[tuple[Poly, Poly]] = []  # a root or an absolute value, with its square
        self.zeros: list[Poly] = []  # from equations among the hypotheses, and from indicators
        self.exchanges = 3  # how many sums, one within another, may change places
        self._sums: dict[object, Expression] = {}
        self._known: dict[object, Ratio] = {}

    def assume_zero(self, value: Ratio) -> bool:
        """Whether it can be zero at all."""
        self.zeros += [] if value.num.is_constant() else [value.num]
        self._known.clear()
        return bool(value.num.is_zero() or not value.num.is_constant())

    def reduce(self, value: Ratio) -> Ratio:
        """Use r² = radicand for each root r, and the hypotheses. Neither changes the value."""

        def reduced(poly: Poly) -> Poly:
            for root, square in reversed(self.squares):
                while not (parts := divmod(poly, root * root))[0].is_zero():
                    poly = self.times(parts[0], square) + parts[1]
            before = None
            while poly != before:
                before = poly
                for zero in self.zeros:
                    poly %= zero
            return poly

        if not (self.squares or self.zeros):
            return value
        num, den = (poly if poly.is_constant() else reduced(poly) for poly in (value.num, value.den))
        return value if num == value.num and den == value.den else Ratio(self, num, den)

    def value(self, expression: Expression, at: Rows | None = None) -> Ratio:
        free = rows(expression)
        at = {index: row for index, row in at.items() if index in free} if at and free else {}
        key = expression, frozenset(at.items()), self.in_moment
        if key not in self._known:
            self._known[key] = self.reduce(self._value(expression, at))
        return self._known[key]

    @abstractmethod
    def _value(self, expression: Expression, at: Rows) -> Ratio:
        """The normal form of one node, from those of its operands."""

    def delta(self, first: Expression, second: Expression) -> Ratio:
        if first == second or NEW in (first, second) or not (is_summed(first) or is_summed(second)):
            return self.of(int(first == second))
        return self.atom(Delta(*sorted((first, second), key=lambda row: getattr(row, "label", ""))))

    @staticmethod
    def unused_row(taken: Iterable[Expression]) -> Index:
        in_use = set(taken)
        return next(row for k in itertools.count() if (row := Index(f"#{k}")) not in in_use)

    def sum_over(self, row: Index, summand: Ratio, may_exchange: bool = True) -> Ratio:
        def varies(key: Expression) -> bool:
            return row in rows(key)

        summand = self.reduce(summand)
        # The part of the denominator that does not vary comes out of the sum.
        coefficients = [coefficient for _, coefficient in self.split(summand.den, varies)]
        outside = functools.reduce(lambda a, b: a.gcd(b), coefficients)
        outside *= (coefficients[0] / outside).leading_coefficient()
        inside, top = self.of(summand.den / outside), self.of(summand.num)
        terms = []
        # Partial fractions: what one factor of the denominator divides is summed apart.
        if not inside.num.is_constant():
            remainder = self._remainder(top, self.factors(inside)[1][0][0], varies)
            if not (whole := top - remainder).num.is_zero():
                terms, top = [self.sum_over(row, whole / inside, may_exchange)], remainder
        for monomial, coefficient in self.split(top.num, varies):
            value = self._sum_of_term(row, monomial, inside, may_exchange)
            terms.append(value * Ratio(self, coefficient, top.den))
        return self.sum(terms) / self.of(outside)

    def _sum_of_term(self, row: Index, monomial: Monomial, divisor: Ratio, may_exchange: bool) -> Ratio:
        """Every atom of the monomial varies with the row."""
        body = written_out(monomial)
        if not divisor.num.is_one():
            body = self.expression(self._multiplied(monomial) / divisor)
        if row not in rows(body):
            return self.value(n * body)
        for key, _ in monomial:
            if isinstance(key, Delta):  # only one row contributes
                return self.value(body, {row: next(other for other in key.args if other != row)})
        for key, _ in monomial:
            if parted := self._alike_in_group(row, monomial, divisor, key):
                return parted[0] * self.sum_over(row, parted[1], may_exchange)
        others = [key for key, _ in monomial if key != row]
        if divisor.num.is_one():
            match others:
                case []:
                    return self._power_sum(monomial[0][1], self.value(n))
                case [Between(args=(first, _, last))] if first == row and row not in rows(last):
                    return self._power_sum(dict(monomial).get(row, 0), self.value(last))
        whole = Total(row, body)
        ways = [self.atom(self._sums.setdefault(_likeness(whole), whole))]
        for inner in (key for key in others if isinstance(key, Total) and may_exchange and self.exchanges):
            other = self.unused_row(rows(body))
            rest = self._multiplied(monomial) / self.atom(inner) / divisor
            self.exchanges -= 1
            try:
                summand = rest * self.value(inner.body, {inner.index: other})
                ways.append(self.sum_over(other, self.sum_over(row, summand), may_exchange=False))
            finally:
                self.exchanges += 1
        return min(ways, key=self._bulk) if len(ways) > 1 else ways[0]

    def _multiplied(self, monomial: Monomial) -> Ratio:
        return self.product(self.atom(key) ** power for key, power in monomial)

    def _bulk(self, value: Ratio) -> tuple[int, int]:
        """Of equal sums the shortest stands for all, and of those the first that was met."""
        present = self.atoms_in(value.num)
        places = [(getattr(key, "size", 1), list(self.atoms).index(key)) for key in present]
        return max(places, default=(0, 0))

    def _power_sum(self, power: int, last: Ratio) -> Ratio:
        """1 + 2ᵖ + ... + lastᵖ, by Faulhaber's formula."""
        bernoulli = flint.fmpq_poly.bernoulli_poly(power + 1)
        beyond = self.sum(self.of(c) * (last + self.of(1)) ** k for k, c in enumerate(bernoulli.coeffs()))
        return (beyond - self.of(bernoulli(1))) / self.of(power + 1)

    def _alike_in_group(
        self, row: Index, monomial: Monomial, divisor: Ratio, same: Expression
    ) -> tuple[Ratio, Ratio] | None:
        """If `same` is [xᵢ = xⱼ]: the factors that hang on row i only through xᵢ, at xⱼ; and the rest."""
        if (pair := same_group(same)) is None:
            return None
        own, shared = pair if row in rows(pair[0]) else pair[::-1]
        factors = [(key, power) for key, power in monomial if key != same] + [(self.expression(divisor), -1)]
        outside, inside = [], []
        for factor, power in factors:
            moved = substitute(factor, {own: shared})
            if moved != factor and row not in rows(moved):
                outside.append(self.value(moved) ** power)
            else:
                inside.append(self.value(factor) ** power)
        if not outside:
            return None
        return self.product(outside), self.product([self.atom(same), *inside])

    def is_zero(self, value: Ratio) -> bool:
        """Where two rows may be in one group, it must be zero both if they are and if they are not."""
        for same in self.atoms_in(value.num):
            if pair := same_group(same):
                top = self.expression(value.num)
                apart = self.of(self.composed(value.num, {same: self.of(0).num}))
                together = substitute(top, {pair[0]: pair[1]})
                return self.is_zero(apart) and together != top and self.is_zero(self.value(together))
        return bool(value.num.is_zero())

    def _remainder(self, value: Ratio, divisor: Poly, varies: Callable[[Expression], bool]) -> Ratio:
        """After long division in one atom, provided that the divisor's leading coefficient is never zero."""
        atom = next(filter(varies, self.atoms_in(divisor)))

        def leading(poly: Poly) -> tuple[int, Poly]:
            monomial, coefficient = self.split(poly, lambda key: key == atom)[-1]
            return sum(power for _, power in monomial), coefficient

        degree, lead = leading(divisor)
        if varies(self.expression(lead)) or not evident_sign(self.expression(lead), strict=True):
            return value
        while (top := leading(value.num))[0] >= degree:
            value -= Ratio(self, top[1] * divisor, value.den * lead) * self.atom(atom) ** (top[0] - degree)
        return value

    def is_random(self, poly: Poly) -> bool:
        return any(map(random_sources, self.atoms_in(poly)))
