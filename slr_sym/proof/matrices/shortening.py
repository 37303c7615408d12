"""Joining the steps between matrices that a person would take together."""

from __future__ import annotations

from itertools import pairwise

from slr_sym.document.prose import say
from slr_sym.language import nodes as node
from slr_sym.language.nodes import Relation
from slr_sym.proof.matrices.moves import MatrixMove
from slr_sym.proof.matrices.runs import Run

_ROUTINE = (
    "write out the square",
    "transpose each term",
    "transpose the product",
    "gather like terms",
    "the trace is linear",
    " is symmetric",
    "multiply out",
    "cancel the inverse",
)
"""Reasons that may share a step with the next, the slightest first."""


def _as_one(first: MatrixMove, second: MatrixMove) -> MatrixMove | None:
    """The same move made twice, or the two facts that make a matrix its own square."""
    if first.reason == second.reason and not first.reason.references:
        return second
    if first.reason.words != " is symmetric":
        return None
    matrix = node.term(first.reason.formulas[0])
    if second.reason.words == first.reason.words:
        return second._replace(reason=say("{} and {} are symmetric", matrix, *second.reason.formulas))
    if second.reason.formulas == [Relation(node.Times(matrix, matrix), "=", matrix)]:
        return second._replace(reason=say("{} is symmetric and idempotent", matrix))
    return None


def shortened(run: Run, limit: int) -> Run:
    """With routine steps joined in pairs, until there are no more than `limit` or none is left to join."""
    start, steps = run[0], list[MatrixMove]()
    for move in run[1:]:
        both = _as_one(steps[-1], move) if steps else None
        steps = [*steps, move] if both is None else [*steps[:-1], both]
    while len(steps) > limit:
        pairs = [
            (_ROUTINE.index(first.reason.words), place)
            for place, (first, second) in enumerate(pairwise(steps))
            if first.reason.words in _ROUTINE and ";" not in second.reason.words
        ]
        if not pairs:
            break
        _, place = min(pairs)
        first, second = steps[place : place + 2]
        steps[place : place + 2] = [second._replace(reason=say("{}; {}", first.reason, second.reason))]
    return [start, *steps]
