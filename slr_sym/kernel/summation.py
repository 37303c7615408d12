"""Sums over the rows, of ratios of polynomials.

Each summand is multiplied out, and each remaining sum of a monomial (Σx², Σxy, ...) is one atom. Atoms
are treated as unrelated, so two expressions with one normal form are equal for every n. The converse
fails where a sum has the index in a denominator or under a root: there the answer is "undecided".
"""

from __future__ import annotations

import functools
import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping

from slr_sym.kernel.evident_signs import evident_sign
from slr_sym.kernel.ring import Poly, Ratio, Ring, written_out
from slr_sym.language.nodes import NEW, Delta, Expression, Index, Total, n, rows
from slr_sym.language.setting import Assumption, Setting
from slr_sym.language.walk import random_sources

Rows = Mapping[Expression, Expression]
"""The row that each free index stands for. Two different rows, unless one is being summed, are distinct."""


def is_summed(row: Expression) -> bool:
    return isinstance(row, Index) and row.label.startswith("#")


class Summation(Ring, ABC):
    """Normal forms under one setting. `used` collects the assumptions that they needed."""

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.setting, self.in_moment = setting, False
        self.used: set[Assumption] = set()
        self.squares: list[tuple[Poly, Poly]] = []  # a root or an absolute value, with its square
        self._zeros: list[Poly] = []  # from equations among the hypotheses
        self._known: dict[object, Ratio] = {}

    def assume_zero(self, value: Ratio) -> bool:
        """Whether it can be zero at all."""
        self._zeros += [] if value.num.is_constant() else [value.num]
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
                for zero in self._zeros:
                    poly %= zero
            return poly

        return Ratio(self, reduced(value.num), reduced(value.den)) if self.squares or self._zeros else value

    def value(self, expression: Expression, at: Rows | None = None) -> Ratio:
        at = {index: row for index, row in (at or {}).items() if index in rows(expression)}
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

    def sum_over(self, row: Index, summand: Ratio) -> Ratio:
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
                terms, top = [self.sum_over(row, whole / inside)], remainder
        for monomial, coefficient in self.split(top.num, varies):
            body = written_out(monomial)
            if not inside.num.is_one():
                body = self.expression(self.product(self.atom(key) ** p for key, p in monomial) / inside)
            delta = next((key for key, _ in monomial if isinstance(key, Delta)), None)
            if delta is not None:  # only one row contributes
                value = self.value(body, {row: next(other for other in delta.args if other != row)})
            else:
                value = self.atom(Total(row, body)) if varies(body) else self.value(n * body)
            terms.append(value * Ratio(self, coefficient, top.den))
        return self.sum(terms) / self.of(outside)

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
