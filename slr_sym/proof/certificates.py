"""Sums of squares that may show the sign that a claim needs. The kernel checks each candidate."""

from collections.abc import Iterator
from contextlib import suppress

from slr_sym.errors import InputError
from slr_sym.kernel import Undecided
from slr_sym.language import nodes as node
from slr_sym.language.build import add, signed, total
from slr_sym.language.nodes import NEW, Delta, Expression, Relation, Total, fresh_index, substitute
from slr_sym.language.setting import x
from slr_sym.proof.model import Model
from slr_sym.proof.sum_certificates import for_sums

_ROW = fresh_index()


def certificates(claim: Relation, model: Model) -> Iterator[list[Expression]]:
    spreads: list[Expression] = [model.cross(x, x), model.tss]
    y = model.response
    yield spreads
    if claim.op not in ("=", "!="):
        yield from ([found] for found in _from_shape(claim))
    if claim.op != "=":
        with suppress(Undecided):  # the textbook form often shows its sign
            yield [model.collect(claim.gap)]
    with suppress(InputError):
        yield [*spreads, model.rss]
        for row in claim.rows - {NEW}:  # one less the leverage
            weights = model.linear_form(model.fitted[row])
            yield [*spreads, Total(weights.index, (Delta(row, weights.index) - weights.weight) ** 2)]
    yield [total((y - total(x * y) / total(x**2) * x) ** 2)]  # of the line through the origin
    if claim.op not in ("=", "!="):
        yield from for_sums(claim.gap, model.setting)


def _from_shape(claim: Relation) -> Iterator[Expression]:
    sides = (claim.lhs, claim.rhs)[:: 1 if ">" in claim.op else -1]
    larger, smaller = (side.args if isinstance(side, node.Plus) else (side,) for side in sides)
    yield add(
        [*(t for t in larger if t not in smaller), *(signed(True, t) for t in smaller if t not in larger)]
    )
    if all(isinstance(side, node.Variance) for side in sides):  # as in Gauss-Markov
        yield node.Variance(node.Plus(sides[0].args[0], node.Neg(sides[1].args[0])))
    more, less = _summand(larger[0]), _summand(smaller[0])
    if more is not None and less is not None:  # Σa² - Σb² is Σ(a - b)² when a - b is orthogonal to b
        yield Total(_ROW, (more - less) ** 2)
    for row in claim.rows - {NEW} if more is not None else ():  # a sum of squares exceeds any one of them
        yield Total(_ROW, ((1 - Delta(_ROW, row)) * more) ** 2)


def _summand(side: Expression) -> Expression | None:
    """What a sum of squares squares."""
    while isinstance(side, node.Named):
        side = side.definition
    if isinstance(side, Total) and isinstance(side.body, node.Power | node.Times):
        first, *rest = side.body.args
        if rest in ([2], [first]):
            return substitute(first, {side.index: _ROW})
    return None
