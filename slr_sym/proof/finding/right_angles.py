"""Pythagoras: a sum of squares splits into several, if what is squared splits and the cross terms vanish."""

from __future__ import annotations

import itertools
from typing import Any

from slr_sym.language import nodes as node
from slr_sym.language.build import add, multiply, signed
from slr_sym.language.nodes import ZERO, Expression, Relation, i, n
from slr_sym.language.walk import contains
from slr_sym.proof.finding.move import QUOTATION, Lemma, Move, read_backwards
from slr_sym.proof.finding.moves import known_value
from slr_sym.proof.finding.query import Query
from slr_sym.proof.finding.surface import look
from slr_sym.proof.rearranging import Product, factored, is_deviation, unfold

MAX_PARTS = 3


def is_sum_of_squares(side: Expression) -> bool:
    """Whether it is written as one."""
    return isinstance(side, node.Total) and isinstance(side.body, node.Power) and side.body.args[1] == 2


def squared_in(side: Expression) -> Expression | None:
    """What it is the sum of the squares of: v for Σv², a for n a², and b (x - x̄) for b² Sxx."""
    if (summed := node.definition_of(side) or side) != side and isinstance(summed, node.Total):
        return squared_in(summed)
    if isinstance(side, node.Total):
        return side.body.args[0] if side.index == i and is_sum_of_squares(side) else None
    product = factored(side)
    odd = [(base, power) for base, power in product.powers if power % 2]
    if product.number != 1 or len(odd) != 1 or odd[0][1] != 1 or odd[0][0] == side:
        return None
    halves = tuple((base, power // 2) for base, power in product.powers if power % 2 == 0)
    scale, ((count, _),) = Product(powers=halves).written(), odd
    if count == n:
        return scale
    return None if (column := squared_in(count)) is None else multiply([scale, column])


def by_right_angles(claim: Relation, query: Query) -> list[Move]:
    """For one sum of squares that equals several. There are no moves for any other claim."""
    whole, several = (claim.rhs, claim.lhs) if isinstance(claim.lhs, node.Plus) else (claim.lhs, claim.rhs)
    if (
        not isinstance(several, node.Plus)
        or len(several.args) > MAX_PARTS
        or contains(claim.gap, node.Moment)
    ):
        return []
    squared = squared_in(whole)
    parts = [root for each in several.args if (root := squared_in(each)) is not None]
    if squared is None or len(parts) != len(several.args):
        return []
    for signs in itertools.product((False, True), repeat=len(parts)):
        pieces = sorted(zip(signs, parts, strict=True), key=lambda piece: piece[0])
        split = node.Plus(*(node.Neg(part) if is_negative else part for is_negative, part in pieces))
        if query.value(squared - split) == ZERO:
            moves = _splitting(Relation(squared, "=", split), parts, signs, several, query)
            return moves if whole is claim.lhs else read_backwards(whole, moves)
    return []


def _splitting(
    split: Relation, parts: list[Expression], signs: tuple[bool, ...], several: Expression, query: Query
) -> list[Move]:
    crosses = [_cross(*pair) for pair in itertools.combinations(parts, 2)]
    if any(query.value(total) != ZERO for _, total in crosses):
        return []
    reasons = tuple(_why_zero(total, query) for _, total in crosses)
    residuals_opened = unfold(split.gap, lambda name: name == query.model.residual[i])
    why: tuple[str, tuple[Any, ...]] = ("{}", (split,))
    if look(residuals_opened) != 0:
        why = (QUOTATION, (Lemma(split.reversed),))
    opening = Move(node.Total(i, split.rhs**2), *why)
    if len(crosses) > 1:
        return [opening, Move(several, "square; the cross terms vanish, by {}", (reasons,))]
    ((scale, total),), (first, second) = crosses, several.args
    cross = signed(signs[0] != signs[1], multiply([node.term(2), scale, total]))
    return [
        opening,
        Move(add([first, cross, second]), "square, and sum term by term"),
        Move(several, QUOTATION, (reasons,)),
    ]


def _why_zero(total: Expression, query: Query) -> object:
    """A known result; or the fact itself, if it is as plain as Σ(y - ȳ) = 0; or else a lemma."""
    fact = Relation(total, "=", ZERO)
    is_plain = isinstance(total, node.Total) and is_deviation(total.body)
    return known_value(total, query) or (fact if is_plain else Lemma(fact))


def _cross(first: Expression, second: Expression) -> tuple[Expression, Expression]:
    """The sum of their products, as its constant factor and the rest."""
    outside, inside = (factored(first) * factored(second)).partition(lambda base: i in node.rows(base))
    return outside.written(), node.Total(i, inside.written())
