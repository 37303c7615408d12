"""A theorem about matrices: the kernel is offered the findings of ever longer searches."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from slr_sym import kernel, oracle
from slr_sym.kernel import Theorem, Undecided
from slr_sym.kernel.matrix_claims import MatrixClaims, NotShown
from slr_sym.kernel.theorem import prepare
from slr_sym.language.matrices import Inverse, Letter
from slr_sym.language.matrix_setting import MatrixSetting, design
from slr_sym.language.nodes import Expression, Named, Relation, Times
from slr_sym.language.walk import contents
from slr_sym.proof.matrices.completion import DIRECT, EFFORTS, THOROUGH, Effort
from slr_sym.proof.matrices.model import on_data
from slr_sym.proof.matrices.quantities import full
from slr_sym.proof.matrices.squares import Squares


def established(
    claim: Relation,
    setting: MatrixSetting,
    given: Sequence[Relation] = (),
    using: Sequence[Expression | Theorem] = (),
) -> Theorem:
    """The kernel's theorem, or `Undecided`."""
    has_design = any(design in contents(fact.gap) for fact in (claim, *given))
    for effort in EFFORTS:
        try:
            return kernel.prove(claim, setting, given, using, effort)
        except NotShown as failure:
            reason = failure
        if effort is DIRECT:  # a false claim would use up every search
            if oracle.counterexample(claim, setting, on_data(given), tries=2):
                raise reason
            continue
        hints = [certificate(claim, setting, given, effort)] if claim.op not in ("=", "!=") else []
        # Offered as a hint, the inverse of XᵀX brings in the full rank of X, and its condition.
        hints += [full.inverse] if has_design and full.inverse not in contents(claim.gap) else []
        offers = [[hint] for hint in hints if hint is not None]
        for offer in filter(None, [*offers, _inverses_of_factors(claim)]):
            with suppress(NotShown):
                return kernel.prove(claim, setting, given, [*using, *offer], effort)
    last = EFFORTS[-1]
    raise NotShown(f"{reason}, within the limit of {last.overlaps} overlaps of up to {last.longest} matrices")


def _inverses_of_factors(claim: Relation) -> list[Expression]:
    """If (XA)ᵀXA is invertible and A is square, then so is A. As a hint, its inverse becomes a condition."""
    found: list[Expression] = []
    for inverse in (part for part in contents(claim.gap) if isinstance(part, Inverse)):
        end = inverse.args[0]
        while isinstance(end, Named | Times):
            end = end.meaning[-1]
        if isinstance(end, Letter) and end.shape.height == end.shape.width and end != inverse.args[0]:
            found.append(Inverse(end))
    return found


def certificate(
    claim: Relation, setting: MatrixSetting, given: Sequence[Relation], effort: Effort = THOROUGH
) -> Expression | None:
    """An inequality's larger side less its smaller, in a form that shows its sign."""
    algebra, sides = MatrixClaims(setting, effort), [claim.lhs, claim.rhs]
    with suppress(Undecided):
        needs = prepare(algebra, sides, given)
        algebra.find_signs(sides, claim.rows)
        return Squares(
            algebra, [*sides, *(side for fact in (*given, *needs) for side in (fact.lhs, fact.rhs))]
        ).certificate(claim)
    return None
