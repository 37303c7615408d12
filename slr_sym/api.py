"""`derive` and `prove`, for a name, an expression or LaTeX."""

import re
from collections.abc import Sequence
from typing import Any

import sympy

from slr_sym import course
from slr_sym.errors import InputError
from slr_sym.language.nodes import Relation, term
from slr_sym.proof import Derivation, Model, StepError, Verdict, judge, least_squares, ordinary
from slr_sym.proof.derivation import OutOfReach
from slr_sym.proof.page import Page


def derive(subject: Any, model: Model = ordinary, *, given: Sequence[Any] = ()) -> Derivation:
    """A checked derivation of a built-in result (by name), an expression (or LaTeX for one), or a model.

    The steps are found for E, Var, Cov, bias and mean squared error of any estimator that is linear in y,
    and for E of a quadratic. For what is out of reach, `status` is "undecided", with a `reason`.
    """
    _require_model(model)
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
    elif isinstance(subject, str):
        from slr_sym.checker import read_expression  # its grammar takes time to load

        subject = read_expression(subject)
    if isinstance(subject, Derivation):
        subject.blocks  # noqa: B018  (proves it now)
        return subject
    if isinstance(subject, Relation):
        raise InputError("derive takes an expression; to decide an equation or inequality, use prove")
    if isinstance(subject, Model):
        derivation = Derivation(least_squares.everything, "model", "The least squares estimates", subject)
    else:
        expression = term(subject)

        def write(page: Page) -> None:
            page.derive(expression, given=given)

        derivation = Derivation(write, "derivation", "Derivation", model)
    try:
        return derive(derivation)
    except StepError as failure:
        return OutOfReach(failure.problem, model)


def prove(
    claim: Any, model: Model = ordinary, *, given: Sequence[Any] = (), using: Sequence[Any] = ()
) -> Verdict:
    """Decide an equation or an inequality, given as an expression or as LaTeX, for every n.

    `given` are hypotheses. `using` may offer sums of squares that show an inequality's sign.
    """
    _require_model(model)
    if claim is sympy.true or claim is sympy.false:
        reason = f"SymPy made it {claim} as it was built; slr_sym.symbols.Eq leaves a claim as written"
        return Verdict("undecided", reason=reason)
    if not isinstance(claim, str):
        return judge(claim, model, given, using)
    if given or using:
        raise InputError("with hypotheses or certificates, write the claim as an expression, not as LaTeX")
    from slr_sym.checker import prove_latex

    return prove_latex(claim, model)


def _require_model(model: Any) -> None:
    if not isinstance(model, Model):
        raise InputError("the second argument is a Model; hypotheses go in given=[...]")
