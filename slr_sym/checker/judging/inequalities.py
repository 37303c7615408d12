"""Certificates for an inequality, drawn from its own shape and from what the document has already proved."""

from collections.abc import Iterator, Sequence

from slr_sym.kernel import Theorem, log_bound
from slr_sym.language.build import add, signed
from slr_sym.language.nodes import (
    NEW,
    Constant,
    Delta,
    Expression,
    Log,
    Named,
    Plus,
    Power,
    Relation,
    Times,
    Total,
    fresh_index,
    substitute,
)
from slr_sym.language.walk import contents, written
from slr_sym.proof import Model

RECENT = 12  # equations
TRIES = 4  # of each kind
k = fresh_index()


def _terms(side: Expression) -> tuple[Expression, ...]:
    return tuple(side.args) if isinstance(side, Plus) else (side,)


def _summand(side: Expression) -> Expression | None:
    """What a sum of squares squares, in row k."""
    while isinstance(side, Named):
        side = side.definition
    if isinstance(side, Total) and isinstance(side.body, Power | Times):
        first, *rest = side.body.args
        if rest in ([2], [first]):
            return substitute(first, {side.index: k})
    return None


def _constants(relation: Relation) -> set[Expression]:
    return {
        part for side in (relation.lhs, relation.rhs) for part in contents(side) if isinstance(part, Constant)
    }


def certificates(
    claim: Relation, model: Model, given: Sequence[Relation], proved: Sequence[Theorem]
) -> Iterator[tuple[Expression | Theorem, ...]]:
    """Candidates only: the kernel checks each."""
    larger, smaller = map(_terms, (claim.lhs, claim.rhs)[:: 1 if ">" in claim.op else -1])
    surplus = [t for t in larger if t not in smaller] + [signed(True, t) for t in smaller if t not in larger]
    yield (add(surplus),)  # a + b² ≥ a

    more, less = (_summand(side) for side in (larger[0], smaller[0]))
    if more is not None and less is not None:  # Σa² - Σb² is Σ(a - b)² when a - b is orthogonal to b
        yield (Total(k, (more - less) ** 2),)
    for row in claim.rows - {NEW} if more is not None else ():  # a sum of squares exceeds any one of them
        yield (Total(k, ((1 - Delta(k, row)) * more) ** 2),)

    usable = [theorem for theorem in reversed(proved) if set(theorem.given) <= set(given)]
    sums = [theorem.statement.rhs for theorem in usable[:RECENT] if isinstance(theorem.statement.rhs, Plus)]
    yield from ((add(found.args[1:]),) for found in sums[:TRIES])  # a = b + c² was shown, so a ≥ b

    lemmas = [t for t in usable if t.statement.op != "=" and t.setting == model.setting]
    lemmas.sort(key=lambda lemma: len(_constants(lemma.statement) ^ _constants(claim)))
    yield from ((lemma,) for lemma in lemmas[:TRIES])

    logarithms = dict.fromkeys(
        part for side in (claim.lhs, claim.rhs) for part in written(side) if isinstance(part, Log)
    )
    yield from ((log_bound(part.args[0], model.setting),) for part in list(logarithms)[:TRIES])
