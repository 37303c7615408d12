"""`derive` and `prove`, for a name, an expression or LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import sympy

from slr_sym import course
from slr_sym.course.index import LIBRARY
from slr_sym.document.prose import say
from slr_sym.errors import InputError
from slr_sym.kernel import Theorem, Undecided
from slr_sym.kernel.theorem import check_size
from slr_sym.language.build import relations
from slr_sym.language.nodes import Relation, term
from slr_sym.language.walk import in_row
from slr_sym.proof import Derivation, Model, StepError, Verdict, judge, least_squares, ordinary
from slr_sym.proof.derivation import OutOfReach, Refutation
from slr_sym.proof.finding.estimator_law import has_normal_law, write_law
from slr_sym.proof.matrices.estimator_law import write_matrix_law
from slr_sym.proof.matrices.model import MatrixModel, model_for
from slr_sym.proof.mean_of_root import mean_of_root
from slr_sym.proof.page import Page
from slr_sym.proof.random_questions import posing
from slr_sym.proof.random_steps import needs_delta_method
from slr_sym.typeset import Notation, get_notation


def derive(
    subject: Any,
    model: Model | None = None,
    *,
    given: Sequence[Any] = (),
    notation: str | Notation | None = None,
    conditional: bool | None = None,
) -> Derivation:
    """A checked derivation of a built-in result (by name), an expression, a claim, or a model.

    An expression is worked out, and an equation or an inequality is shown step by step. Either may be LaTeX.
    Under normal errors, a linear estimator gets its law, its t test and its confidence interval.
    For a false claim `status` is "refuted", with a `counterexample`, and for what is out of reach it is
    "undecided", with a `reason`.
    The model is the ordinary one unless it is passed. `given` are hypotheses, as expressions or LaTeX, and
    `notation` says what the symbols in LaTeX stand for. With `conditional`, the steps are shown as
    conditional on the predictors, in place of taking them as fixed; by default the notation decides.
    """
    _check_options(model, notation)
    if conditional is not None:
        found = derive(subject, model, given=given, notation=notation)
        return _checked(found.conditioned(conditional)) if found else found
    # Words are a name, however misspelt; mathematics has a bracket, an operator, or no long word.
    if (
        isinstance(subject, str)
        and re.fullmatch(r"[\w\s-]*", subject)
        and re.search("[A-Za-z][a-z]{3}", subject)
    ):
        subject, *others = course.select(subject)
        if others:
            names = ", ".join(derivation.name for derivation in (subject, *others))
            raise InputError(f"{subject.topic} is a topic; its results are {names}")
    if isinstance(subject, Derivation | Model) and (given or model not in (None, ordinary)):
        raise InputError("a model and hypotheses apply to an expression; a named result has its own")
    if isinstance(subject, Derivation):
        subject.blocks  # noqa: B018  (proves it now)
        return subject
    if isinstance(subject, MatrixModel):
        raise InputError(
            'its estimates are derived in "multiple-normal-equations"; pass it after an expression'
        )
    if isinstance(subject, Model):
        return _checked(Derivation(least_squares.everything, "model", "The least squares estimates", subject))
    if _is_claim(subject):
        verdict = prove(subject, model, given=given, notation=notation)
        if verdict.status == "refuted":
            return Refutation(verdict)
        if verdict.theorem is None or not verdict:
            law = _claimed_law(subject, model, given, notation) if isinstance(subject, str) else None
            return OutOfReach(verdict.reason, verdict.model) if law is None else law
        if verdict.links:
            return _link_by_link(verdict.links, verdict.model)
        return _found(verdict.theorem.statement, verdict.model, verdict.theorem.given)
    expression = subject if isinstance(subject, str) else term(subject)
    if _has_latex(subject, given):
        from slr_sym import reader  # its grammar takes time to load

        try:
            expression, model, given = reader.pose(expression, model, given, notation)
        except Undecided as failure:
            return OutOfReach(str(failure), model or ordinary)
    return _found(expression, model or ordinary, given)


def _is_claim(subject: Any) -> bool:
    if not isinstance(subject, str):
        return isinstance(subject, Relation | bool | sympy.logic.boolalg.BooleanAtom | sympy.Rel)
    from slr_sym import reader

    return reader.is_claim(subject)


def _found(subject: Any, model: Model, given: Sequence[Any]) -> Derivation:
    try:
        check_size(subject)
        model = model_for(model, subject, *relations(given))
        posed = posing(subject if isinstance(subject, Relation) else in_row(subject), model, relations(given))
    except Undecided as failure:
        return OutOfReach(str(failure), model)

    def write(page: Page) -> object:
        if isinstance(posed.model, MatrixModel):
            return write_matrix_law(page, posed.subject, posed.given)
        if posed.model.setting.predictors == "fixed" and needs_delta_method(posed.subject):
            return page.approximate(term(posed.subject), given=posed.given)
        if has_normal_law(posed.subject, posed.model):
            return write_law(page, term(posed.subject), posed.given)
        return mean_of_root(page, posed.subject, posed.given) or page.derive(posed.subject, given=posed.given)

    derivation = Derivation(write, "derivation", "Derivation", posed.model, library=LIBRARY)
    derivation.conditional_on = posed.conditional_on
    return _checked(derivation)


def _claimed_law(
    claim: str, model: Model | None, given: Sequence[Any], notation: str | Notation | None
) -> Derivation | None:
    """For T ~ N(m, v), which is taken to be about normal errors."""
    from slr_sym import reader

    if isinstance(model, MatrixModel):
        return None
    normal = (model or ordinary).assuming(errors="normal")
    verdict = reader.prove_normal_moments(claim, normal, given, notation)
    if verdict is None or not verdict:
        return Refutation(verdict) if verdict is not None and verdict.status == "refuted" else None
    mean = verdict.links[0]
    if verdict.model.setting.predictors != "fixed":
        return OutOfReach("its mean and variance are right, but no law is found over the predictors", normal)
    if not has_normal_law(mean.statement.lhs.args[0], verdict.model):
        return OutOfReach("its mean and variance are right, but it is not linear in the responses", normal)
    return _found(mean.statement.lhs.args[0], verdict.model, mean.given)


def _link_by_link(links: Sequence[Theorem], model: Model) -> Derivation:
    """For a = b = c, or for several claims."""

    def write(page: Page) -> None:
        results = [page.derive(link.statement, given=link.given) for link in links]
        claims = [result.statement for result in results]
        is_chain = all(first.rhs == second.lhs for first, second in pairwise(claims))
        if is_chain and sum(claim.op != "=" for claim in claims) <= 1:
            page.say("Together,")
            chain = page.start(claims[0].lhs, given=[fact for result in results for fact in result.given])
            for result, claim in zip(results, claims, strict=True):
                certificates = [] if claim.op == "=" else [result]
                chain.follow(claim.op, claim.rhs, say("by {}", result), using=certificates)

    return _checked(Derivation(write, "derivation", "Derivation", model, library=LIBRARY))


def _checked(derivation: Derivation) -> Derivation:
    try:
        return derive(derivation)
    except StepError as failure:
        return OutOfReach(failure.problem, derivation.model)


def prove(
    claim: Any,
    model: Model | None = None,
    *,
    given: Sequence[Any] = (),
    using: Sequence[Any] = (),
    notation: str | Notation | None = None,
) -> Verdict:
    """Decide an equation or an inequality, given as an expression or as LaTeX, for every n.

    The model is the ordinary one unless it is passed. `given` are hypotheses, as expressions or LaTeX; one
    about the errors' mean, variance or covariance replaces what the model assumes. `using` may offer sums of
    squares that show an inequality's sign. `notation` says what the symbols in LaTeX stand for.
    """
    _check_options(model, notation)
    if claim is sympy.true or claim is sympy.false:
        reason = f"SymPy made it {claim} as it was built; slr_sym.symbols.Eq leaves a claim as written"
        return Verdict("undecided", reason=reason)
    if _has_latex(claim, given):
        from slr_sym import reader

        verdict = reader.prove_latex(claim, model, given, using, notation)
    else:
        verdict = judge(claim, model or ordinary, given, using)
    return verdict if notation is None else replace(verdict, notation=get_notation(notation))


def _has_latex(subject: Any, given: Any) -> bool:
    hypotheses = given if isinstance(given, list | tuple | set) else [given]
    return any(isinstance(item, str) for item in (subject, *hypotheses))


def _check_options(model: Any, notation: str | Notation | None) -> None:
    if model is not None and not isinstance(model, Model):
        raise InputError("the second argument is a Model; hypotheses go in given=[...]")
    if notation is not None:
        get_notation(notation)
