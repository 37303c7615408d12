"""Certificates for an inequality, from what the document has already proved, or the cited bound."""

from collections.abc import Iterator, Sequence

from slr_sym.kernel import Theorem, log_bound
from slr_sym.language.build import add
from slr_sym.language.nodes import (
    Constant,
    Expression,
    Log,
    Plus,
    Relation,
)
from slr_sym.language.walk import contents, written
from slr_sym.proof import Model

RECENT = 12  # equations
TRIES = 4  # of each kind


def _constants(relation: Relation) -> set[Expression]:
    return {
        part for side in (relation.lhs, relation.rhs) for part in contents(side) if isinstance(part, Constant)
    }


def certificates(
    claim: Relation, model: Model, given: Sequence[Relation], proved: Sequence[Theorem]
) -> Iterator[tuple[Expression | Theorem, ...]]:
    """Candidates only: the kernel checks each."""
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
