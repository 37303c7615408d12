"""The normal form of an indicator: a number if it is known, and otherwise built from atoms d with d² = d.

The atoms are [a > b], [a = b] and [row ≤ limit].
"""

from __future__ import annotations

from slr_sym.kernel.ring import ATOM_ORDER, Ratio
from slr_sym.kernel.signs import Signs
from slr_sym.kernel.summation import Rows, Summation
from slr_sym.language.indicators import Between, Holds, Indicator, IsCount
from slr_sym.language.nodes import ZERO, Expression, Index, Relation, n


class Indicators:
    def __init__(self, algebra: Summation, signs: Signs) -> None:
        self.algebra, self.signs = algebra, signs

    def value(self, indicator: Indicator, at: Rows) -> Ratio:
        algebra = self.algebra
        if isinstance(indicator, Holds):
            return self._holds(indicator.relation, at)
        operands = [algebra.value(part, at) for part in indicator.args]
        if isinstance(indicator, Between):
            row, after, last = operands
            return self._up_to(row, last) * (algebra.of(1) - self._up_to(row, after))
        return algebra.atom(IsCount(algebra.expression(operands[0])))

    def suppose_count(self, limit: Ratio) -> None:
        """Take it as known that this is one of 0, 1, ..., n."""
        self.signs.suppose(limit, strict=False)
        self.signs.suppose(self.algebra.value(n) - limit, strict=False)

    def _holds(self, claim: Relation, at: Rows) -> Ratio:
        algebra = self.algebra
        if claim.op in ("<", ">="):
            return self._holds(claim.reversed, at)
        if claim.op in ("<=", "!="):
            opposite = Relation(claim.lhs, ">" if claim.op == "<=" else "=", claim.rhs)
            return algebra.of(1) - self._holds(opposite, at)
        if claim.op == "=" and isinstance(claim.lhs, Index) and isinstance(claim.rhs, Index):
            return algebra.delta(at.get(claim.lhs, claim.lhs), at.get(claim.rhs, claim.rhs))
        left, right = (algebra.value(side, at) for side in (claim.lhs, claim.rhs))
        if (known := self._known(claim.op, left - right)) is not None:
            return known
        sides = [algebra.expression(side) for side in (left, right)]
        return self._atom(Holds(claim.op, *(sorted(sides, key=ATOM_ORDER) if claim.op == "=" else sides)))

    def _known(self, op: str, gap: Ratio) -> Ratio | None:
        """[gap = 0] or [gap > 0], where it needs no atom."""
        algebra = self.algebra
        if gap.num.is_zero():
            return algebra.of(int(op == "="))
        if self.signs.is_nonzero(gap) and op == "=":
            return algebra.of(0)
        if op == ">" and (sign := self.signs.of_value(gap)) and (sign < 0 or self.signs.is_nonzero(gap)):
            return algebra.of(int(sign > 0))
        other = algebra.reduce(gap * gap) / gap
        if other.num.is_constant() and other.den.is_one() and not other.num.is_zero():
            is_other = gap / other  # the gap is either 0 or that number, as it is for a binary x
            if op == "=":
                return algebra.of(1) - is_other
            return is_other if other.num.leading_coefficient() > 0 else algebra.of(0)
        return None

    def _up_to(self, row: Ratio, limit: Ratio) -> Ratio:
        algebra = self.algebra
        if (limit - algebra.value(n)).num.is_zero():
            return algebra.of(1)
        self.suppose_count(limit)  # or the indicator would have no value
        if (is_past := self._known(">", row - limit)) is not None:
            return algebra.of(1) - is_past
        key = Between(algebra.expression(row), ZERO, algebra.expression(limit))
        if key in algebra.atoms:
            return algebra.atom(key)
        others = [each for each in algebra.atoms if isinstance(each, Between) and each.args[0] == key.args[0]]
        atom = self._atom(key)
        for other in others:  # of two limits, the lower one decides
            if order := self.signs.of_value(limit - algebra.value(other.args[2])):
                that = algebra.atom(other)
                algebra.zeros.append((atom * that - (that if order > 0 else atom)).num)
        return atom

    def _atom(self, key: Expression) -> Ratio:
        is_new, atom = key not in self.algebra.atoms, self.algebra.atom(key)
        if is_new:
            self.algebra.zeros.append((atom * atom - atom).num)
            self.signs.learn(self.algebra.of(1) - atom, 1)
        return atom
