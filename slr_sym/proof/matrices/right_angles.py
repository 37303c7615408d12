"""Vectors at right angles: the normal equations, and Pythagoras's theorem for squared lengths."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from slr_sym.document.prose import listed, say
from slr_sym.language import nodes as node
from slr_sym.language.build import multiply
from slr_sym.language.matrices import Norm, Transpose
from slr_sym.language.nodes import ZERO, Expression, Relation, shape, substitute
from slr_sym.language.walk import contains, random_sources, rewrite, written
from slr_sym.proof.matrices.moves import MatrixMove, MatrixMoves, multiplied_out, replaced
from slr_sym.proof.matrices.quantities import full
from slr_sym.proof.matrices.spelling import Speller, tidied, transposed


class RightAngle(NamedTuple):
    """`whole` is `first` plus `second`, and those two are orthogonal."""

    whole: Expression
    first: Expression
    second: Expression

    @property
    def cross(self) -> Expression:
        """The product that is zero. A residual comes first, as in the normal equations."""
        one, other = sorted((self.first, self.second), key=lambda vector: vector != full.residuals)
        return tidied(multiply([transposed(one), other]))


def squared_vector(value: Expression) -> Expression | None:
    """What it is the squared length of: v for vᵀv or ‖v‖², and Xd for dᵀXᵀXd."""
    match value:
        case node.Named():
            return squared_vector(value.definition)
        case node.Power(args=(Norm(args=(vector,)), exponent)) if exponent == 2:
            return vector
        case node.Times(args=factors) if shape(value) is None and len(factors) > 1:
            for cut in range(1, len(factors)):
                row, column = multiply(factors[:cut]), multiply(factors[cut:])
                if shape(column) and row in (Transpose(column), transposed(column)):
                    return column
    return None


def squared_length(vector: Expression) -> Expression:
    """vᵀv."""
    return tidied(multiply([transposed(vector), vector]))


def right_angle(claim: Relation, moves: MatrixMoves) -> RightAngle | None:
    """For whole = part + part, or whole ≥ part, between squared lengths."""
    larger, smaller = claim.lhs, claim.rhs
    if "<" in claim.op or (claim.op == "=" and isinstance(larger, node.Plus)):
        larger, smaller = smaller, larger
    parts = smaller.args if isinstance(smaller, node.Plus) else (smaller,)
    vectors = [vector for each in (larger, *parts) if (vector := squared_vector(each)) is not None]
    is_plain = not contains(claim.gap, node.Moment) and len(set(map(shape, vectors))) == 1
    if not is_plain or len(vectors) != len(parts) + 1 or len(parts) != (2 if claim.op == "=" else 1):
        return None
    whole, first, *stated = vectors
    difference = node.Plus(whole, node.Neg(first))
    if not random_sources(whole) or moves.same(difference, ZERO):
        return None
    known = [*stated, *(tidied(node.Neg(each)) for each in stated), full.residuals, full.fitted]
    second = next((each for each in known if moves.same(difference, each)), None)
    if second is None:
        opened = substitute(difference, {name: name.definition for name in (full.residuals, full.fitted)})
        second = Speller(moves.free).factorised(moves.free.matrix(opened))
    angle = RightAngle(whole, first, second)
    return angle if moves.same(angle.cross, ZERO) else None


def normal_equations(line: Expression, given: Sequence[Relation]) -> Iterator[MatrixMove]:
    """The residuals are orthogonal to the columns of X, and so to what is written in those."""
    fact = Relation(node.Times(Transpose(full.design), full.residuals), "=", ZERO)

    def without_it(value: Expression) -> Expression:
        return replaced(replaced(value, fact.lhs, ZERO), transposed(fact.lhs), ZERO)

    yield MatrixMove(without_it(line), say("the normal equations: {}", fact), fact)
    inside = {part for each in _times_residuals(line) for part in written(each)}
    spanned = [Relation(full.fitted, "=", full.fitted.definition)] + [
        fact if isinstance(fact.rhs, node.Times) else fact.reversed for fact in given if fact.op == "="
    ]
    facts = [each for each in spanned if each.lhs in inside and each.rhs.args[:1] == (full.design,)]
    if facts:
        after = rewrite(line, lambda part: next((f.rhs for f in facts if f.lhs == part), part))
        opened = tidied(multiplied_out(tidied(after), set()))
        after = without_it(opened)
        used = facts if after == opened else [*facts, fact]
        yield MatrixMove(after, say("since {}", listed(used)), fact)


def _times_residuals(line: Expression) -> Iterator[Expression]:
    """Each v of an eᵀv, and each vᵀ of a vᵀe."""
    for whole in (part for part in written(line) if isinstance(part, node.Times)):
        for row, column in pairwise(whole.args):
            if row == Transpose(full.residuals):
                yield column
            elif column == full.residuals and isinstance(row, Transpose):
                yield row
