"""Deciding an equation or an inequality between matrices, or between numbers that are read from them.

A ≥ B says that A - B is symmetric and positive semi-definite. That is shown by a certificate: the same
difference, written so that its form shows it, as a sum of terms D V Dᵀ does where each V is known to be so.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from slr_sym.kernel.matrix_algebra import MatrixAlgebra
from slr_sym.kernel.ring import Undecided
from slr_sym.kernel.words import NUMBER, Advice, Words
from slr_sym.language import matrices
from slr_sym.language import nodes as node
from slr_sym.language.matrices import Determinant, split_product
from slr_sym.language.matrix_setting import MatrixSetting
from slr_sym.language.nodes import ZERO, Expression, Relation, n, rows, shape
from slr_sym.language.sorts import UNSIZED
from slr_sym.language.walk import contains, contents

_ROOTS = (node.Sqrt, node.Abs, node.Log, matrices.Norm)


class NotShown(Undecided):
    """The certificates that were offered do not show the claim. Others might."""


def degrees_of_freedom(needs: Iterable[Relation]) -> Iterator[Relation]:
    """A divisor such as n - p counts degrees of freedom, and so is taken to be positive."""
    for part in (part for need in needs for part in contents(need.lhs) if isinstance(part, node.Plus)):
        first, *lost = part.args
        is_count = all(
            isinstance(t, node.Neg) and not contains(t, (matrices.Letter, node.Times)) for t in lost
        )
        if first == n and lost and is_count:
            yield Relation(part, ">", ZERO)


def surplus(fact: Relation) -> Expression:
    """The side that is said to be larger, less the other."""
    larger, smaller = (fact.rhs, fact.lhs) if "<" in fact.op else (fact.lhs, fact.rhs)
    return larger if smaller == ZERO else node.Plus(larger, node.Neg(smaller))


class MatrixClaims(MatrixAlgebra):
    """Claims under one set of facts."""

    def __init__(self, setting: MatrixSetting, advice: Advice | None = None) -> None:
        super().__init__(setting, advice)
        self._nonnegative: list[tuple[Words, bool]] = []  # with whether it is definite

    def assume(self, facts: Sequence[Relation]) -> bool:
        """Take on hypotheses and conditions, and say whether they can be met."""
        ordered = [fact for fact in facts if fact.op not in ("=", "!=") and not fact.compares_rows]
        equations = [fact.gap for fact in facts if fact.op == "=" and not fact.compares_rows]
        equations += [node.Delta(f.lhs, f.rhs) for f in facts if f.op == "!=" and f.compares_rows]
        for value in (self.matrix(surplus(fact)) for fact in ordered if fact.shape):
            self.assume_equation(value - value.transposed())
        is_possible = all(self.assume_equation(self.matrix(zero)) for zero in equations)
        unequal = [fact for fact in facts if fact.op == "!=" and not fact.compares_rows]
        for fact in sorted(
            unequal, key=lambda fact: (isinstance(fact.lhs, Determinant), len(contents(fact.lhs)))
        ):
            if isinstance(fact.lhs, Determinant) and fact.rhs == ZERO:
                self.matrix(matrices.Inverse(fact.lhs.args[0]))
            elif fact.shape in (None, UNSIZED) and not contains(fact.gap, _ROOTS):
                self.signs.learn_nonzero(self.matrix(fact.gap).number)
        self.forget_values()
        for fact in (fact for fact in ordered if not contains(fact.gap, _ROOTS)):
            self._learn(self.matrix(surplus(fact)), is_strict="=" not in fact.op)
        return is_possible

    def _learn(self, value: Words, is_strict: bool) -> None:
        self._nonnegative.append((value, is_strict))
        if value.shape == NUMBER and value.terms:
            if is_strict:
                self.signs.learn_nonzero(value.number)
            self.signs.learn(value.number, 1)

    def find_signs(self, sides: Sequence[Expression], free: frozenset[Expression]) -> None:
        """Learn which numbers in them are not negative, innermost first, so that roots can be split."""
        parts = dict.fromkeys(part for side in sides for part in contents(side))
        sizes = (size for part in parts if isinstance(part, matrices.Letter) for size in part.shape)
        for size in dict.fromkeys(sizes):
            self._learn(self.matrix(size), is_strict=True)
        for part in parts:
            is_number = isinstance(
                part, node.Times | node.Plus | node.Moment | matrices.Trace | matrices.Element
            )
            with suppress(Undecided):
                if is_number and shape(part) is None and rows(part) <= free and self.shows_sign(part):
                    self.signs.learn(self.value(part), 1)
        self.forget_values()

    def holds(self, claim: Relation, hints: Sequence[Expression]) -> bool:
        size = claim.shape
        if claim.op == "!=" and isinstance(claim.lhs, Determinant) and claim.rhs == ZERO:
            return self._is_invertible(claim.lhs.args[0]) or self.shows_sign(claim.lhs.args[0], strict=True)
        gap = self.matrix(surplus(claim))
        if claim.op == "!=":
            return size is None and self.signs.is_nonzero(gap.number)
        if claim.op == "=" or not gap.terms:
            return not gap.terms and "=" in claim.op
        forms = [surplus(claim), *(hint for hint in hints if self.equal(self.matrix(hint), gap))]
        return any(self.shows_sign(form, strict="=" not in claim.op) for form in forms)

    def _is_invertible(self, matrix: Expression) -> bool:
        value = self.matrix(matrix)
        if set(value.terms) <= {""}:
            return self.signs.is_nonzero(value.number)
        return any(
            self.equal(v, known)
            for v in (value, value.transposed())
            for pair in self.inverted
            for known in pair
        )

    def shows_sign(self, form: Expression, strict: bool = False) -> bool:
        """Whether it is evidently symmetric and positive semi-definite; if `strict`, definite."""
        value = self.matrix(form)
        if any(
            self._is_multiple(value, known, strict)
            for known, definite in self._nonnegative
            if definite or not strict
        ):
            return True
        if strict and self._is_invertible(form):
            return self.shows_sign(form)
        if not strict and set(value.terms) <= {""} and self.signs.of_value(value.number) == 1:
            return True
        match form:
            case node.Named():
                return self.shows_sign(form.definition, strict)
            case node.Plus():
                has_definite = not strict or any(self.shows_sign(part, strict) for part in form.args)
                return has_definite and all(map(self.shows_sign, form.args))
            case node.Over() | matrices.Inverse() | matrices.Transpose() | matrices.Trace():
                return all(self.shows_sign(part, strict) for part in form.args)
            case matrices.Element():
                return self.shows_sign(form.picked, strict)
            case node.Times():
                scalars, chain = split_product(form)
                return all(self.shows_sign(each, strict) for each in scalars) and self._is_sandwich(
                    chain, strict
                )
            case node.Power(args=(base, exponent)) if exponent.is_Integer and not strict:
                is_symmetric = self.equal(self.matrix(base), self.matrix(base).transposed())
                return (is_symmetric and exponent % 2 == 0) or self.shows_sign(base)
        return not strict and isinstance(form, node.Variance | node.Sqrt | node.Abs | matrices.Norm)

    def _is_multiple(self, value: Words, known: Words, strict: bool) -> bool:
        """Whether it is the known one times a number that is not negative, or if `strict`, is positive."""
        word = next(iter(value.terms), "")
        if word not in value.terms or word not in known.terms:
            return False
        ratio = value.terms[word] / known.terms[word]
        has_value = self.signs.is_nonzero(self.of(ratio.den)) and (not strict or self.signs.is_nonzero(ratio))
        return has_value and self.signs.of_value(ratio) == 1 and self.equal(value, known.scaled(ratio))

    def _is_sandwich(self, chain: Sequence[Expression], strict: bool) -> bool:
        """Whether the product is D V Dᵀ, with or without the V."""
        if len(chain) <= 1:
            return all(self.shows_sign(each, strict) for each in chain)
        first, *middle, last = chain
        if not self.equal(self.matrix(first), self.matrix(last).transposed()):
            return False
        return (not strict or self._is_invertible(first)) and self._is_sandwich(middle, strict)
