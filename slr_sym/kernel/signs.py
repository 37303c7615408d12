"""Signs, and the roots, absolute values and logarithms that depend on them.

A sign is known from an expression's shape (a sum of squares is not negative), from a hypothesis, or from
the signs of its irreducible factors.
+1 means "not negative" and -1 "not positive"; 0 means unknown.
"""

from __future__ import annotations

import math
from functools import lru_cache

import flint

from slr_sym.kernel.evident_signs import evident_sign, sign_from_shape
from slr_sym.kernel.ring import Poly, Ratio, Undecided
from slr_sym.kernel.summation import Rows, Summation
from slr_sym.language import nodes as node
from slr_sym.language.nodes import Expression, definition_of, rows
from slr_sym.language.walk import contents


@lru_cache(maxsize=20_000)
def _symbols(expression: Expression) -> frozenset[Expression]:
    """Its columns, constants and row numbers, other than n."""
    inside = (part for part in contents(expression) if part != node.n)
    return frozenset(
        part.column if isinstance(part, node.Entry) else node.i if isinstance(part, node.Index) else part
        for part in inside
        if isinstance(part, node.Entry | node.Leaf)
    )


class Signs:
    def __init__(self, algebra: Summation) -> None:
        self.algebra = algebra
        self._signs: dict[str, int] = {}
        self._nonzero: set[str] = set()
        self._seen: dict[object, int] = {}
        self._bounds: dict[str, tuple[Poly, bool]] = {}  # not negative by hypothesis, and whether positive
        self._bounded: set[Expression] = set()  # the symbols in those, but for n

    def of(self, expression: Expression, at: Rows, by_shape_only: bool = False) -> int:
        """The sign of an expression. What its shape shows about its factors is remembered."""
        algebra, key = self.algebra, (expression, frozenset(at.items()))
        if not self._seen.get(key):
            inner = at
            if isinstance(expression, node.Total):
                row = algebra.unused_row(at.get(index, index) for index in rows(expression))
                inner = {**at, expression.index: row}
            sign = sign_from_shape(expression, lambda part: self.of(part, inner))
            if not sign and definition_of(expression) is None:
                sign = 0 if by_shape_only else self.of_value(algebra.value(expression, at))
            elif isinstance(expression, node.Plus | node.Total | node.Variance):
                if sign and self._bounded and isinstance(expression, node.Total):
                    self._learn_if_never_zero(expression, at, inner)
                self.learn(algebra.value(expression, at), sign)
            self._seen[key] = sign
        return self._seen[key]

    def _learn_if_never_zero(self, total: node.Total, at: Rows, inner: Rows) -> None:
        """Terms of one sign, none of them zero, do not add up to zero."""
        if self.is_nonzero(self.algebra.value(total.body, inner)):
            self.learn_nonzero(self.algebra.value(total, at))

    def of_value(self, value: Ratio) -> int:
        number, factors = self.algebra.factors(value)
        return (-1 if number < 0 else 1) * math.prod(self._of_factor(f) for f, power in factors if power % 2)

    def _of_factor(self, factor: Poly) -> int:
        if (key := str(factor)) not in self._signs:
            self._signs[key] = evident_sign(self.algebra.expression(factor))
        return self._signs[key] or self._supposed(factor, strict=False)

    def suppose(self, surplus: Ratio, strict: bool) -> None:
        """Take it as given that this is not negative or, if `strict`, that it is positive."""
        self.learn(surplus, 1)
        if surplus.den.is_one() and not surplus.num.is_constant():
            strict = strict or self._bounds.get(str(surplus.num), (None, False))[1]
            self._bounds[str(surplus.num)] = surplus.num, strict
            self._bounded |= _symbols(self.algebra.expression(surplus.num))

    def _supposed(self, factor: Poly, strict: bool) -> int:
        """Its sign by the hypotheses: from those of its atoms, or because it lies beyond a bound."""
        algebra = self.algebra
        if not self._bounds:
            return 0
        symbols = _symbols(algebra.expression(factor))
        if symbols and symbols.isdisjoint(self._bounded):
            return 0
        atoms = set(algebra.atoms_in(factor))

        def of_atom(atom: Expression, strict: bool) -> int:
            if len(factor) > 1:
                value = algebra.atom(atom)
            elif isinstance(atom, node.Total):
                value = algebra.value(atom.body, {atom.index: algebra.unused_row(rows(atom))})
            else:
                return evident_sign(atom, strict)
            return self.of_value(value) if not strict or self.is_nonzero(value) else 0

        def of(part: Expression, strict: bool) -> int:
            if part in atoms:
                return of_atom(part, strict)
            if strict and isinstance(part, node.Plus) and any(of(term, True) for term in part.args):
                return of(part, False)
            return sign_from_shape(part, lambda operand: of(operand, strict), strict)

        if sign := of(algebra.expression(factor), strict):
            return sign
        for bound, is_strict in list(self._bounds.values()):
            for sign in (1, -1) if atoms.issuperset(algebra.atoms_in(bound)) else ():
                if of(algebra.expression(sign * factor - bound), strict and not is_strict) == 1:
                    return sign
        return 0

    def is_nonzero(self, value: Ratio) -> bool:
        number, factors = self.algebra.factors(value)
        return number != 0 and all(self._factor_is_nonzero(f) for f, power in factors if power > 0)

    def _factor_is_nonzero(self, factor: Poly) -> bool:
        if str(factor) in self._nonzero or evident_sign(self.algebra.expression(factor), strict=True):
            return True
        return bool(self._supposed(factor, strict=True))

    def learn_nonzero(self, value: Ratio) -> None:
        self._nonzero |= {str(factor) for factor, _ in self.algebra.factors(value)[1]}

    def learn(self, value: Ratio, sign: int) -> None:
        """If only one factor's sign is open, and no other factor can vanish, that sign follows."""
        number, factors = self.algebra.factors(value)
        odd = [factor for factor, power in factors if power % 2]
        unknown = [factor for factor in odd if not self._of_factor(factor)]
        others = (factor for factor, power in factors if power > 0 and factor not in unknown)
        if len(unknown) == 1 and all(map(self._factor_is_nonzero, others)):
            known = math.prod(self._of_factor(factor) or 1 for factor in odd)
            self._signs[str(unknown[0])] = sign * known * (-1 if number < 0 else 1)

    def _with_square(self, key: Expression, square: Poly) -> Ratio:
        is_new, atom = key not in self.algebra.atoms, self.algebra.atom(key)
        self.algebra.squares += [(atom.num, square)] if is_new else []
        return atom

    def _size(self, factor: Poly) -> Ratio:
        if sign := self._of_factor(factor):
            return self.algebra.of(sign * factor)
        return self._with_square(node.Abs(self.algebra.expression(factor)), factor * factor)

    def _with_primes(self, value: Ratio) -> list[tuple[Poly, int]]:
        number, factors = self.algebra.factors(value)
        for whole, side in ((abs(number.p), 1), (number.q, -1)):
            primes = flint.fmpz(whole).factor() if whole < 2**64 else [(whole, 1)]
            factors += [(self.algebra.of(prime).num, side * power) for prime, power in primes]
        return factors

    def absolute(self, value: Ratio) -> Ratio:
        number, factors = self.algebra.factors(value)
        return self.algebra.product([self.algebra.of(abs(number)), *(self._size(f) ** p for f, p in factors)])

    def root(self, value: Ratio) -> Ratio:
        """Factors of known sign get a root each, and the others share one."""
        algebra = self.algebra
        if value.num.is_zero():
            return value
        result, shared = algebra.of(1), algebra.of(-1 if algebra.factors(value)[0] < 0 else 1).num
        for factor, power in self._with_primes(value):
            result *= self._size(factor) ** (power // 2) if power // 2 else algebra.of(1)
            if power % 2:
                sign = self._of_factor(factor)
                shared *= sign or factor
                if sign:
                    result *= self._with_square(node.Sqrt(algebra.expression(sign * factor)), sign * factor)
        if shared.is_one():
            return result
        return result * self._with_square(node.Sqrt(algebra.expression(shared)), shared)

    def logarithm(self, value: Ratio) -> Ratio:
        algebra = self.algebra
        if value.num.is_zero():
            raise Undecided("it takes the logarithm of zero")
        self.learn_nonzero(value)  # or it would have no logarithm
        self.learn(value, 1)
        return algebra.sum(
            algebra.of(power) * algebra.atom(node.Log(algebra.expression(self._size(factor))))
            for factor, power in self._with_primes(value)
        )
