"""What `derive` writes when the predictors are random, or when a variance can only be approximated."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Protocol

from slr_sym.document.prose import joined, listed, say
from slr_sym.kernel import Undecided, delta_method, random_rows
from slr_sym.kernel.limits import slope_in
from slr_sym.language import nodes as node
from slr_sym.language.build import Eq, add, divide, multiply, signed, split_sign
from slr_sym.language.nodes import ONE, ZERO, Expect, Expression, Moment, Relation, Variance
from slr_sym.language.population import ERROR, predictors_in, without_conditions
from slr_sym.language.sampling import (
    AsymptoticVariance,
    Draw,
    Given,
    Limit,
    Plim,
    WholeColumn,
    columns_in,
    drawn,
    is_sampled,
    replaced,
)
from slr_sym.language.walk import contains, contents, degree, written
from slr_sym.proof import limit_steps
from slr_sym.proof.blocks import Cited, Result
from slr_sym.proof.laws import Inference
from slr_sym.proof.limit_steps import advance
from slr_sym.proof.model import Model
from slr_sym.proof.population_form import PopulationForm, in_order, length
from slr_sym.proof.random_models import as_meant, resolved, with_predictors
from slr_sym.proof.rearranging import factored
from slr_sym.proof.working import Working
from slr_sym.typeset import text


class Sheet(Protocol):
    """What of a `Page` is written on here."""

    model: Model

    def say(self, text: str, *items: Any) -> None: ...
    def start(self, first: Any, *, given: Sequence[Any] = ()) -> Working: ...
    def define(self, *names: Expression) -> None: ...
    def cite(self, inference: Inference, label: str = "") -> Cited: ...


MAX_UNNAMED = 24
"""Characters in a limit whose estimator needs no name."""
FixedFinder = Callable[[Expression], Result]
"""Writes the steps for a moment with the predictors fixed."""


def limiting_law(centre: Result, spread: Result) -> Inference:
    """√n (T - θ) tends to a normal law, from results for plim T and Avar(T)."""
    return Inference(random_rows.limiting_law(centre.theorem, spread.theorem), (centre, spread))


def work_out_sampled(
    page: Sheet,
    subject: Expression | Relation,
    label: str,
    given: Sequence[Relation],
    fixed: FixedFinder | None,
) -> Result:
    """The steps for an expression or a claim. With `fixed`, a page's plain moments read as conditional."""
    if isinstance(subject, Relation):
        return _claim(page, subject, given, fixed).result(label)
    subject = as_meant(subject)
    if isinstance(subject, Limit) and len(text(subject)) > MAX_UNNAMED and not contains(subject, Given):
        subject = type(subject)(_named(page, subject.args[0]))
    if isinstance(subject, AsymptoticVariance):
        return _asymptotic_variance(page, subject, label, given)
    main = _worked(page, subject, given, fixed).result(label)
    unrelated = _unrelated_errors(main.statement.rhs, given) if contains(subject, Limit) else []
    if unrelated:
        page.say("If the errors are uncorrelated with {},", listed(f.lhs.args[0] for f in unrelated))
        _special_case(page, main, [*given, *unrelated]).result(f"{label} exogenous" if label else "")
    return main


def _named(page: Sheet, estimator: Expression) -> Expression:
    """A long estimator is written out once."""
    name = node.Named("T", estimator)
    page.say("Call the estimator")
    page.define(name)
    return name


def _worked(
    page: Sheet, subject: Expression, given: Sequence[Relation], fixed: FixedFinder | None
) -> Working:
    if contains(subject, Limit):
        working = page.start(subject, given=given)
        if isinstance(subject, AsymptoticVariance):
            return limit_steps.to_influence(working)
        if contains(subject, AsymptoticVariance):
            return working.follow("=", _form(working).of(subject), say("central limit theorem, delta method"))
        return limit_steps.by_the_model(limit_steps.to_moments(working))
    subject = as_meant(subject)
    if not any(map(is_sampled, contents(subject))):
        return _of_population(page.start(subject, given=given))
    return _iterated(page, subject, given, fixed)


def _claim(page: Sheet, claim: Relation, given: Sequence[Relation], fixed: FixedFinder | None) -> Working:
    """Work out the side that has more to it, and then turn to the other."""

    def has_work(side: Expression) -> tuple[bool, bool]:
        return contains(side, Limit), contains(side, Moment)

    claim = claim.reversed if has_work(claim.rhs) > has_work(claim.lhs) else claim
    target = as_meant(claim.rhs)
    model, _ = resolved(page.model, [claim.lhs, claim.rhs], given)
    if model.setting != resolved(page.model, [claim.lhs], given)[0].setting or not any(has_work(claim.lhs)):
        working = page.start(claim.lhs, given=given)
    else:
        working = _worked(page, claim.lhs, given, fixed)
    if claim.op != "=" or working.line != target:
        working.follow(claim.op, target, say("rearrange" if claim.op == "=" else "compare the two"))
    return working


def _form(working: Working) -> PopulationForm:
    return PopulationForm(working.line, working.model.setting, working.given)


def _of_population(working: Working) -> Working:
    if any(
        isinstance(atom, node.Variate) and not isinstance(atom, Draw)
        for atom in contents(_form(working).of(working.line))
    ):
        raise Undecided("the model does not say how the rest varies, given what stands behind the bar")
    return limit_steps.by_the_model(working)


def _unrelated_errors(limit: Expression, given: Sequence[Relation]) -> list[Relation]:
    """That the errors are uncorrelated with each column whose relation to them the limit depends on."""
    moments = [part for part in contents(limit) if isinstance(part, Moment) and ERROR in contents(part)]
    draws = in_order([Draw(column) for column in columns_in(moments) if column.kind != "observed"])
    stated = {part for fact in given for part in contents(fact.gap)}
    covariances = [node.Covariance(draw, ERROR) for draw in draws]
    if any(each in stated for each in covariances):  # the user has said what they are
        return []
    if any(degree(multiply(moment.args)) > 2 for moment in moments):
        return [Eq(Given(Expect(ERROR), *draws), 0)]
    return [Eq(each, 0) for each in covariances]


def _special_case(page: Sheet, general: Result, given: Sequence[Relation]) -> Working:
    working = page.start(general.statement.lhs, given=given)
    working.follow("=", general.statement.rhs, say("by {}", general))
    return limit_steps.finish(working, _form(working).of(working.line))


def _asymptotic_variance(page: Sheet, subject: Expression, label: str, given: Sequence[Relation]) -> Result:
    limit = Plim(subject.args[0])
    model, shown = resolved(page.model, [subject], given)
    given = [*given, *_unrelated_errors(PopulationForm(limit, model.setting, shown).of(limit), shown)]
    page.say("First the limit:")
    centre = _worked(page, limit, given, None).lemma()
    page.say(
        "To first order, the estimate's error is a mean of {} independent terms. The variance of one is",
        node.n,
    )
    main = _worked(page, subject, given, None).result(label)
    page.say("So in large samples")
    page.cite(limiting_law(centre, main))
    mixed = [
        part for part in written(main.statement.rhs) if isinstance(part, Moment) and ERROR in contents(part)
    ]
    draws = in_order([Draw(column) for column in columns_in(mixed) if column.kind != "observed"])
    if draws and not any(contains(fact.gap, Given) and contains(fact.gap, Variance) for fact in shown):
        draws = in_order(list({*draws, *map(Draw, columns_in([model.setting.variance]))}))
        classical = [
            Eq(Given(Expect(ERROR), *draws), drawn(model.setting.error_mean)),
            Eq(Given(Variance(ERROR), *draws), drawn(model.setting.variance)),
        ]
        with suppress(Undecided):
            facts = list(dict.fromkeys([*main.given, *classical]))
            simpler = PopulationForm(subject, model.setting, facts).of(main.statement.rhs)
            if length(simpler) <= length(main.statement.rhs) and simpler != main.statement.rhs:
                page.say("If the model's mean and variance hold given {},", listed(draws))
                _special_case(page, main, facts).result(f"{label} classical" if label else "")
    return main


def _iterated(
    page: Sheet, subject: Expression, given: Sequence[Relation], fixed: FixedFinder | None
) -> Working:
    """Moments of the sample: first given the predictors, and then on average over them."""
    model, shown = resolved(page.model, [subject], given)
    columns = predictors_in([Eq(subject, subject), *shown], model.setting)
    behind = tuple(map(WholeColumn, columns))

    def in_two_stages(part: Given) -> Expression:
        inner = node.rebuilt(part.moment, (replaced(each, Given, in_two_stages) for each in part.moment.args))
        if part.known or contains(inner, Given) or all(c.kind != "observed" for c in columns_in([inner])):
            return Given(inner, *part.known)
        means = [Given(Expect(operand), *behind) for operand in inner.args]
        if isinstance(inner, Expect):
            return Given(Expect(means[0]))
        return Given(Expect(Given(inner, *behind))) + Given(node.rebuilt(inner, means))

    staged = replaced(subject, Given, in_two_stages) if model.setting.predictors == "random" else subject
    inner = [
        p for p in dict.fromkeys(written(staged)) if isinstance(p, Given) and set(p.known) == set(behind)
    ]
    subject_moment = next(part for part in contents(subject)[::-1] if isinstance(part, Moment))
    values: dict[Expression, Expression] = {}
    lemmas: list[Result] = []
    for moment in inner if model.setting.predictors == "random" else ():
        plain = without_conditions(moment)
        # Beside a variance, the conditional means are quoted without their steps.
        if fixed is None or (isinstance(plain, Expect) and not isinstance(subject_moment, Expect)):
            values[moment] = with_predictors(model, "fixed").collect(plain)
        else:
            page.say(
                "Given {}, the predictors are as good as fixed." if not lemmas else "Likewise given {},",
                listed(behind),
            )
            lemmas.append(fixed(plain))
            values[moment] = lemmas[-1].statement.rhs
    if lemmas:
        page.say("Now average over {}:", listed(behind))
    working = page.start(subject, given=given)
    law = "iterated expectations"
    if not isinstance(subject_moment, Expect):
        law = "law of total covariance" if contains(subject, node.Covariance) else "law of total variance"
    advance(working, staged, law)
    known = node.substitute(staged, values)
    quoted = [Eq(moment, values[moment]) for moment in values if not any(_gives(r, moment) for r in lemmas)]
    reasons = [say("by {}", listed(lemmas)) if lemmas else "", listed(quoted) if len(quoted) < 3 else ""]
    advance(working, known, joined(", and ", reasons) or say("the moments given {}", listed(behind)))
    plain = replaced(as_meant(known), Given, _without_constants)
    plain = add(plain.args) if isinstance(plain, node.Plus) else plain
    advance(working, plain, "take out the constants")
    with suppress(Undecided):
        final = _form(working).of(working.line)
        if all(isinstance(p, Draw) for p in contents(final) if isinstance(p, node.Variate)):
            advance(working, final, "average over independent rows")
    if not working.steps:
        raise Undecided(f"the model gives no formula for {subject}")
    return working


def _gives(lemma: Result, moment: Expression) -> bool:
    return lemma.statement.lhs == without_conditions(moment)


def _without_constants(part: Given) -> Expression:
    """With what is not random taken out of an average over the predictors."""

    def varies(value: Expression) -> bool:
        return any(map(is_sampled, contents(value)))

    if not varies(part.moment) and not contains(part.moment, Draw):
        return part.moment.args[0] if isinstance(part.moment, Expect) else ZERO
    if not isinstance(part.moment, Expect) or contains(part.moment.args[0], Given):
        return part
    inside, outside = reversed(factored(part.moment.args[0]).partition(varies))
    top, bottom = limit_steps.as_fraction(outside.written())
    if isinstance(terms := inside.written(), node.Plus):
        mean = add(_without_constants(Given(Expect(term), *part.known)) for term in terms.args)
    else:
        mean = as_meant(Given(Expect(terms), *part.known))
    return divide(multiply([top, mean]), bottom)


def needs_delta_method(subject: Expression | Relation) -> bool:
    """Whether it is the variance of a quotient, a root or a logarithm of linear estimators."""
    if not isinstance(subject, Variance) or degree(subject.args[0]) != math.inf:
        return False
    try:
        delta_method.in_linear_parts(subject.args[0])
    except Undecided:
        return False
    return True


def approximate(page: Sheet, subject: Expression, label: str, fixed: FixedFinder) -> Cited:
    """The variance of the estimator's tangent, which stands for its own."""
    estimator, model = subject.args[0], page.model
    formula, parts = delta_method.in_linear_parts(estimator)
    means = {name: model.collect(Expect(part)) for name, part in parts.items()}
    slopes = [factored(model.collect(node.substitute(slope_in(formula, name), means))) for name in parts]
    if not (scale := next((slope for slope in slopes if slope.number != 0), None)):
        raise Undecided("its tangent is flat, so to first order it does not vary")
    shares = ((slope * scale**-1).written() for slope in slopes)
    linear = add(_times(share, part) for share, part in zip(shares, parts.values(), strict=True))
    page.say(
        "Its variance has no exact formula. Near {} it varies as its tangent, a constant plus {}.",
        listed(Eq(part, means[name]) for name, part in parts.items()),
        tangent := _times(scale.written(), linear),
    )
    exact = inner = fixed(Variance(linear))
    if scale.written() != ONE:
        squared = model.collect((scale**2).written())
        page.say("The tangent therefore has the variance")
        chain = page.start(Variance(tangent), given=inner.given)
        chain.follow("=", _times(squared, Variance(linear)), say("take out the constant"))
        value = (factored(squared) * factored(inner.statement.rhs)).written()
        exact = chain.follow("=", value, say("by {}", inner)).lemma()
    page.say("So to first order, which is good when the standard errors are small,")
    return page.cite(Inference(delta_method.approximate_variance(estimator, exact.theorem), (exact,)), label)


def _times(factor: Expression, value: Expression) -> Expression:
    negative, size = split_sign(factor)
    top, bottom = limit_steps.as_fraction(size)
    return signed(negative, divide(multiply([top, value]), bottom))
