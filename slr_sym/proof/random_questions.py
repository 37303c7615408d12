"""How a question to `derive` is put, when it has a bar, a limit or a model with random predictors."""

from collections.abc import Sequence
from typing import NamedTuple

from slr_sym.kernel import Undecided
from slr_sym.kernel.random_rows import is_given_predictors
from slr_sym.language.nodes import Column, Expect, Expression, Moment, Relation
from slr_sym.language.population import predictors_in, without_conditions
from slr_sym.language.sampling import Given, Limit, columns_in, sides_of
from slr_sym.language.walk import contains
from slr_sym.proof.finding.estimator_law import has_normal_law
from slr_sym.proof.model import Model
from slr_sym.proof.random_models import as_its_hypotheses, as_meant, is_sampling, resolved, with_predictors


class Posing(NamedTuple):
    """What is put to a page. Its plain moments are those for fixed predictors, shown as `conditional_on`."""

    subject: Expression | Relation
    model: Model
    given: Sequence[Relation]
    conditional_on: tuple[Column, ...] | None = None


def posing(subject: Expression | Relation, model: Model, given: Sequence[Relation]) -> Posing:
    """A moment given all the predictors is worked out just as if they were fixed, and keeps its bar."""
    claim = subject if isinstance(subject, Relation) else Relation(subject, "=", subject)
    if not is_sampling(model, sides_of([claim]), given):
        return Posing(subject, model, given)
    conditional = as_its_hypotheses(claim, model, given)
    if conditional is not None and not _has_constant_mean(claim, model, given):
        claim = conditional
    claim = claim.map(as_meant)
    stated, shown = resolved(model, sides_of([claim]), given)
    columns = tuple(predictors_in([claim, *shown], stated.setting))
    fixed = with_predictors(model, "fixed")
    if is_given_predictors([claim, *shown], stated.setting):
        claim, facts = claim.map(without_conditions), [fact.map(without_conditions) for fact in shown]
        has_law = has_normal_law(subject, fixed)
        if has_law and stated.setting.predictors == "endogenous":
            raise Undecided("the errors may be related to the predictors, so no exact law is known")
        is_conditional = has_law or contains(claim.gap, Moment)
        return Posing(
            claim if isinstance(subject, Relation) else claim.lhs,
            fixed,
            facts,
            columns if is_conditional else None,
        )
    meant = claim if isinstance(subject, Relation) else claim.lhs
    if (
        stated.setting.predictors == "random"
        and contains(claim.lhs, Given)
        and not contains(claim.gap, Limit)
    ):
        return Posing(meant, fixed, shown, columns)
    return Posing(meant, stated, shown)


def _has_constant_mean(claim: Relation, model: Model, given: Sequence[Relation]) -> bool:
    """Whether it asks for a mean that is the same for all values of the predictors, as the slope's is."""
    if not isinstance(claim.lhs, Expect):
        return False
    fixed = with_predictors(resolved(model, [claim.gap], given)[0], "fixed")
    return not columns_in([fixed.collect(claim.lhs)])
