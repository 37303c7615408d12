"""Which model a claim is judged in, once it speaks of conditioning, of a population or of a limit.

A bar makes the predictors random, and what is assumed of the errors then holds given them. A limit makes
them endogenous, so that its formula shows what the errors' relation to them does. So does a hypothesis that
says less of the errors' mean than the model would.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from slr_sym.kernel import Theorem, Undecided
from slr_sym.kernel.laws import LawTheorem
from slr_sym.kernel.random_rows import prove_sampled
from slr_sym.language import nodes as node
from slr_sym.language.build import centred_sum
from slr_sym.language.matrix_setting import MatrixSetting, has_letters
from slr_sym.language.nodes import NEW, Column, Expression, Moment, Relation, rebuilt, rows
from slr_sym.language.population import (
    exogenous_in,
    is_of_one_row,
    model_facts,
    of_a_draw,
    predictors_in,
    with_conditions,
    without_conditions,
)
from slr_sym.language.sampling import (
    SAMPLING_NODES,
    Draw,
    Given,
    Limit,
    WholeColumn,
    columns_in,
    drawn,
    is_sampled,
    replaced,
    sides_of,
)
from slr_sym.language.setting import Assumption, Predictors, Setting, epsilon, sigma, x
from slr_sym.language.walk import contains, contents, degree
from slr_sym.proof.hypotheses import lost_sigma, restated
from slr_sym.proof.model import Model
from slr_sym.proof.population_form import PopulationForm

_SPREAD = centred_sum(x, x)


def is_sampling(model: Model, formulas: Sequence[Expression], given: Sequence[Relation] = ()) -> bool:
    """Whether the rows must be taken as drawn at random."""
    everything = [*formulas, *sides_of(given)]
    return model.setting.predictors != "fixed" or any(contains(each, SAMPLING_NODES) for each in everything)


@lru_cache(maxsize=200)
def with_predictors(model: Model, predictors: Predictors) -> Model:
    """The same model, with predictors of this kind."""
    return model if model.setting.predictors == predictors else model.assuming(predictors=predictors)


def as_meant(expression: Expression) -> Expression:
    """With each plain moment marked as unconditional; that of one row is the population's."""

    def marked(part: Expression) -> Expression:
        if isinstance(part, Limit):
            return rebuilt(part, map(as_meant, part.args))
        if not any(map(is_sampled, contents(part))):
            return part
        moment, known = (part.moment, part.known) if isinstance(part, Given) else (part, ())
        if not known and is_of_one_row(part) and NEW not in rows(part) and not contains(part, WholeColumn):
            return drawn(moment)
        return Given(rebuilt(moment, map(as_meant, moment.args)), *known)

    if not any(isinstance(part, Moment) and contains(part, node.Entry) for part in contents(expression)):
        return expression
    return replaced(expression, (Moment, Given, Limit), marked)


def resolved(
    model: Model, formulas: Sequence[Expression], given: Sequence[Relation]
) -> tuple[Model, tuple[Relation, ...]]:
    """The model that the formulas and hypotheses describe, and the hypotheses as they should be shown."""
    if not is_sampling(model, formulas, given):
        return restated(model, given)
    if has_letters(*formulas, *given) or isinstance(model.setting, MatrixSetting):
        raise Undecided("limits and random predictors are followed for sums, and not for matrices")
    return _resolved(model, tuple(formulas), tuple(given))


@lru_cache(maxsize=500)
def _resolved(
    model: Model, formulas: tuple[Expression, ...], given: tuple[Relation, ...]
) -> tuple[Model, tuple[Relation, ...]]:
    # That the predictor varies is a condition wherever it is needed, and no fact about the population.
    given = tuple(fact for fact in given if fact not in (_SPREAD > 0, Relation(_SPREAD, "!=", node.ZERO)))
    claims = [*(Relation(formula, "=", formula) for formula in formulas), *given]
    predictors = predictors_in(claims, model.setting)
    kind = model.setting.predictors
    if kind == "fixed":
        limits = [part for side in sides_of(claims) for part in contents(side) if isinstance(part, Limit)]
        kind = (
            "endogenous" if limits and not any(contains(each, WholeColumn) for each in limits) else "random"
        )
    of_errors = [fact for fact in given if _is_about_errors(fact)]
    weaker = [fact for fact in of_errors if not _is_given(predictors, fact)]
    if model.setting.errors == "normal":  # εᵢ ~ N(0, σ²) states a model, and its mean is part of that
        weaker = [fact for fact in weaker if fact.lhs != node.Expect(epsilon[node.i])]
    is_implied = model.setting.predictors == "random" and all(_follows(fact, model) for fact in weaker)
    if kind == "endogenous" or (weaker and not is_implied):
        return with_predictors(model, "endogenous"), tuple(map(_of_population, given))
    conditional = [_in_row(fact) for fact in of_errors if fact not in weaker]
    between_rows = [fact for fact in given if fact.compares_rows]
    changed, shown = restated(with_predictors(model, "fixed"), [*conditional, *between_rows])
    others = (_of_population(f) for f in given if f in weaker or f not in (*of_errors, *between_rows))
    shown = tuple(fact.map(lambda side: with_conditions(side, predictors)) for fact in shown)
    return with_predictors(changed, "random"), (*shown, *others)


def _is_about_errors(fact: Relation) -> bool:
    moments = [part for part in contents(fact.gap) if isinstance(part, Moment)]
    return any(column.kind == "observed" for column in columns_in(moments))


def _is_given(predictors: Sequence[Column], fact: Relation) -> bool:
    """Whether a hypothesis on the errors is meant given all these. A variance or covariance always is."""
    bars = [part for part in contents(fact.gap) if isinstance(part, Given) and part.known]
    if bars:
        return all(set(columns_in(bar.known)) == set(predictors) for bar in bars)
    moments = [part for part in contents(fact.gap) if isinstance(part, Moment)]
    if any(column.kind != "observed" for column in columns_in(moments)):
        return False
    return _varies_by_row(fact) or all(
        not isinstance(m, node.Expect) or degree(m.args[0]) > 1 for m in moments
    )


def _varies_by_row(fact: Relation) -> bool:
    """As Var(εᵢ) = σ²xᵢ does, which can only be meant given x."""
    return bool(columns_in([replaced(fact.gap, (Moment, Given, Limit), lambda _: node.ZERO)]))


def _in_row(fact: Relation) -> Relation:
    """As a model with fixed predictors would state it."""
    plain = fact.map(lambda side: replaced(without_conditions(side), Draw, lambda d: d.column[node.i]))
    return replace(plain, every=fact.every or contains(fact.gap, Draw))


def _of_population(fact: Relation) -> Relation:
    """A hypothesis on the moments of a row, as one on a draw."""
    if not contains(fact.gap, Moment):
        return fact
    if _varies_by_row(fact) and not contains(fact.gap, Given):
        behind = [column for column in columns_in([fact.gap]) if column.kind != "observed"]
        fact = _in_row(fact).map(lambda side: with_conditions(side, behind))
    in_draws = of_a_draw(fact)
    return fact.map(as_meant) if in_draws is None else in_draws


def _follows(fact: Relation, model: Model) -> bool:
    """Whether it would hold if all its columns were among the model's predictors."""
    behind = map(Draw, predictors_in([fact], model.setting))
    exogenous = Relation(Given(node.Expect(Draw(epsilon)), *behind), "=", drawn(model.setting.error_mean))
    try:
        prove_sampled(_of_population(fact), model.setting, [exogenous])
    except Undecided:
        return False
    return True


def as_its_hypotheses(claim: Relation, model: Model, given: Sequence[Relation]) -> Relation | None:
    """The claim given the predictors, if only its hypotheses have that bar and no model says otherwise.

    A textbook states Var(ε | x) = σ², and then leaves the bar out of the variance of the slope.
    """
    moments = [part for part in contents(claim.gap) if isinstance(part, Moment)]
    is_of_errors = moments and all(any(c.kind == "observed" for c in columns_in([m])) for m in moments)
    if model.setting.predictors != "fixed" or contains(claim.gap, SAMPLING_NODES) or not is_of_errors:
        return None
    predictors = predictors_in([claim, *given], model.setting)
    if not all(_is_given(predictors, fact) for fact in given if _is_about_errors(fact)):
        return None
    return claim.map(lambda side: with_conditions(side, predictors))


def usual_readings(
    claim: Relation, passed: Model, stated: Model, given: Sequence[Relation]
) -> Iterator[tuple[str, Relation, Model, Sequence[Relation]]]:
    """What else an author may have meant who named no model: why, the claim, its model and hypotheses."""
    bars = [p.known for side in sides_of([claim, *given]) for p in contents(side) if isinstance(p, Given)]
    predictors = set(predictors_in([], passed.setting))
    are_on_x = all(set(columns_in(known)) == predictors for known in bars if known)
    # Whoever writes Cov(x, ε) does not take it to be zero.
    moments = (part for part in contents(claim.gap) if isinstance(part, node.Covariance))
    allows_for_it = any(epsilon in columns_in([moment]) for moment in moments)
    if are_on_x and not contains(claim.gap, (Limit, Draw)):
        reason = "it holds with x fixed, but a bar makes x random: put it in every moment and hypothesis"
        yield reason, claim.map(without_conditions), passed, [_in_row(fact) for fact in given]
    elif stated.setting.predictors == "endogenous" and contains(claim.gap, Limit) and not allows_for_it:
        reason = "it holds if the errors have the model's mean and variance given the predictors: state that"
        yield reason, claim, with_predictors(passed, "random"), given


def lost_its_sigma(passed: Model, stated: Model, claim: Relation, given: Sequence[Relation]) -> bool:
    """Whether the claim speaks of σ, although a hypothesis has put something else in its place."""
    if stated.setting.predictors == "random":
        return lost_sigma(passed, stated, claim)
    facts = [fact for fact in map(of_a_draw, given) if fact is not None]
    known = [*facts, *(fact for fact, _ in model_facts(stated.setting, (), facts))]
    return sigma in contents(claim.gap) and not any(sigma in contents(fact.gap) for fact in known)


def needs_almost_surely(theorem: Theorem | LawTheorem) -> bool:
    """Whether it averages over the predictors, and so needs of every sample what it needs of one."""
    statement = theorem.statement
    if not isinstance(statement, Relation):
        return False
    averages = any(isinstance(part, Given) and not part.known for part in contents(statement.gap))
    return averages and any(is_sampled(part) for need in theorem.conditions for part in contents(need.gap))


def further_predictors(theorem: Theorem) -> list[Column]:
    """The columns that it takes as predictors only because they stand behind a bar with the model's."""
    if Assumption.EXOGENOUS not in theorem.assumptions:
        return []
    known = exogenous_in(theorem.given, theorem.setting)
    return [column for column in exogenous_in([theorem.statement], theorem.setting) if column not in known]


def is_its_own_condition(
    claim: Relation, need: Relation, setting: Setting, given: Sequence[Relation]
) -> bool:
    """Whether a strict inequality says only what a condition of its proof does."""
    try:
        form = PopulationForm(claim.gap, setting, given)
        return (
            claim.op in ("<", ">", "!=") and (form.value(claim.gap) / form.value(need.gap)).num.is_constant()
        )
    except Undecided:
        return False
