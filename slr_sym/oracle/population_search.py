"""Seeded small populations that meet a model and hypotheses, and on which a claim holds or fails."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import flint

from slr_sym.language import nodes as node
from slr_sym.language.nodes import Expression, Relation
from slr_sym.language.population import ERROR, model_facts, of_a_draw, predictors_in, unlike_one_population
from slr_sym.language.sampling import Draw, Given, Limit, WholeColumn, drawn, is_sampled, replaced, sides_of
from slr_sym.language.setting import Setting, epsilon
from slr_sym.language.walk import contains, contents, degree, random_sources
from slr_sym.oracle.evaluate import NoValue, TooLarge
from slr_sym.oracle.populations import Members, Outcome


@dataclass(frozen=True)
class PopulationExample:
    """A population and a sample from it, and the values that a claim's two sides take there."""

    outcome: Outcome
    lhs: Fraction
    rhs: Fraction
    holds: bool


def population_examples(
    claim: Relation, setting: Setting, given: Sequence[Relation] = (), tries: int = 12, seed: int = 0
) -> Iterator[PopulationExample]:
    """Those of `tries` populations that meet the hypotheses and give both sides a value."""
    stated = [fact for fact in map(of_a_draw, given) if fact is not None]
    if len(stated) < len(given) or unlike_one_population(claim, given, setting):
        return
    predictors = predictors_in([claim, *given], setting)
    facts = [*(fact for fact, _ in model_facts(setting, predictors, stated)), *stated]
    lists_samples = any(
        isinstance(part, node.Moment) and any(map(is_sampled, contents(part)))
        for part in contents(replaced(claim.gap, Limit, lambda _: node.ZERO))
    )
    for attempt in range(tries):
        rng = random.Random(1000 * seed + attempt)
        with suppress(NoValue):
            is_free = setting.predictors == "endogenous" and setting.errors != "normal" and attempt % 3 != 2
            # Listing every sample takes few members, and free errors need more to meet the hypotheses.
            count = 3 + attempt % 2 if lists_samples else 4 + attempt // 3 + is_free
            members = _drawn(predictors, [claim, *facts], setting, count, rng, attempt)
            members = _with_errors(members, facts, setting, rng, is_free)
            if all(_holds(fact, members, setting) for fact in facts):
                try:
                    yield _example(claim, members, setting)
                except TooLarge:
                    continue
                except NoValue:
                    # Independent draws from a few members may all be alike, which leaves no slope.
                    if lists_samples and claim.op == "=":
                        yield _example(claim, replace(members, distinct=True), setting)


def _example(claim: Relation, members: Members, setting: Setting) -> PopulationExample:
    firsts = [members.kinds.index(kind) for kind in dict.fromkeys(members.kinds)]
    found = []
    for draw, start in enumerate(range(min(3, len(firsts)))):
        outcome = Outcome(members, setting, [*firsts[start:], *firsts][: members.size], firsts[draw])
        ((lhs, rhs),) = outcome.sides(claim)
        holds = outcome.compare(claim.op, lhs, rhs)
        if not holds and outcome.rounded and outcome.compare("=", lhs, rhs):
            raise NoValue("too close to call")
        found.append(PopulationExample(outcome, lhs, rhs, holds))
    return min(found, key=lambda example: example.holds)


def _places(fact: Relation, members: Members, setting: Setting) -> list[Outcome]:
    varies = contains(fact.gap, Given) or random_sources(fact.gap)
    return [Outcome(members, setting, draw=k) for k in range(len(members.chances) if varies else 1)]


def _holds(fact: Relation, members: Members, setting: Setting) -> bool:
    return all(outcome.holds(fact) for outcome in _places(fact, members, setting))


def _drawn(
    predictors: Sequence[node.Column],
    claims: Sequence[Relation],
    setting: Setting,
    count: int,
    rng: random.Random,
    attempt: int,
) -> Members:
    """Equally likely members, with small whole values. A column that is conditioned on has ties."""
    parts = [part for side in (*sides_of(claims), *setting.formulas) for part in contents(side)]
    constants: dict[Any, Fraction] = {}
    for part in dict.fromkeys(parts):
        is_point = isinstance(part, node.Entry) and part.definition is None and not is_sampled(part)
        if is_point or (isinstance(part, node.Constant) and part not in (node.n, node.PI)):
            is_positive = attempt == 0 or is_point or getattr(part, "positive", False)
            constants[part] = Fraction(rng.choice([2, 3, 4, 5] if is_positive else [-3, -2, 2, 3, 5]))
    behind = {p.args[-1] for g in parts if isinstance(g, Given) for p in g.known if isinstance(p, Draw)}
    behind |= {part.args[0] for part in parts if isinstance(part, WholeColumn)}
    columns = {}
    for column in predictors:
        low = 1 if column.kind == "positive" or attempt % 4 < 2 else -3
        values = rng.sample(range(low, low + count + 3), count)
        if column in behind and (len(predictors) > 1 or setting.predictors == "endogenous"):
            values[rng.randrange(1, count)] = values[0]
        columns[column] = list(map(Fraction, values))
    members = Members([Fraction(1, count)] * count, columns, constants, range(count))
    for fact in claims[1:]:
        if not contains(fact.gap, node.Moment) and random_sources(fact.gap):
            members = _redrawn(members, fact, setting, rng)
    return members


def _redrawn(members: Members, fact: Relation, setting: Setting, rng: random.Random) -> Members:
    """With new values for the members that break a hypothesis such as x² = x."""
    columns = [column for column in members.columns if Draw(column) in contents(fact.gap)]
    for member in range(len(members.chances) if columns else 0):
        for _ in range(20):
            if Outcome(members, setting, draw=member).holds(fact):
                break
            value = Fraction(rng.choice([-1, 0, 0, 1, 1, 2]))
            members = _changed(members, rng.choice(columns), member, value)
    return members


def _changed(members: Members, column: node.Column, member: int, value: Fraction) -> Members:
    old = members.columns[column]
    return replace(members, columns={**members.columns, column: [*old[:member], value, *old[member + 1 :]]})


def _with_errors(
    members: Members, facts: Sequence[Relation], setting: Setting, rng: random.Random, is_free: bool
) -> Members:
    """Errors that are anything the hypotheses allow, or else that follow one law given the predictors."""
    equations = [fact for fact in facts if fact.op == "=" and contains(fact.gap, node.Moment)]
    of_errors = {ERROR, Draw(setting.response)}
    pending = [fact for fact in equations if of_errors.isdisjoint(contents(fact.gap))]
    for column in reversed(list(members.columns)):
        linear = [fact for fact in pending if _is_linear(fact, {Draw(column)})]
        members, pending = _solved(members, column, linear, setting), [f for f in pending if f not in linear]
    if is_free:
        errors = [Fraction(rng.randint(-4, 4)) for _ in members.chances]
        members = replace(members, columns={**members.columns, epsilon: errors})
    else:
        members = _split(members, facts, setting, rng)
    members = _solved(members, epsilon, [fact for fact in equations if _is_linear(fact, of_errors)], setting)
    for fact in equations:
        members = _with_constant(members, fact, setting)
    return members


def _is_linear(fact: Relation, draws: set[Draw]) -> bool:
    """Whether it holds these draws, and each of its moments is of the first degree in them."""
    orders = [0.0]
    for moment in (part for part in contents(fact.gap) if isinstance(part, node.Moment)):
        operands = moment.args if isinstance(moment, node.Expect) else (moment.args[0], moment.args[-1])
        alone = (replaced(o, Draw, lambda draw: draw if draw in draws else node.ONE) for o in operands)
        orders.append(sum(map(degree, alone)))
    return max(orders) == 1


def _split(members: Members, facts: Sequence[Relation], setting: Setting, rng: random.Random) -> Members:
    """Each member becomes two, or three for normal errors, whose errors have the model's mean."""
    stated = [
        fact.rhs
        for fact in facts
        if isinstance(fact.lhs, Given) and fact.lhs.moment in (node.Variance(ERROR), node.Expect(ERROR**2))
    ]
    chances, kinds, errors = [], [], []
    for member, chance in enumerate(members.chances):
        here = Outcome(members, setting, draw=member)
        variance = here.value(stated[0] if stated else drawn(setting.variance))
        if variance <= 0:
            raise NoValue("the error variance is not positive")
        if setting.errors == "normal":  # Gauss-Hermite, which has the normal's moments up to the fifth
            far = here.value(node.Sqrt(node.term(3 * Fraction(variance))))
            law = [(Fraction(1, 6), -far), (Fraction(2, 3), Fraction()), (Fraction(1, 6), far)]
        else:
            low = Fraction(3 if setting.errors == "independent" else rng.choice([1, 3]))
            high = variance / low
            law = [(high / (low + high), -low), (low / (low + high), high)]
        for share, error in law:
            chances.append(chance * share)
            kinds.append(member)
            errors.append(here.value(drawn(setting.error_mean)) + error)
    columns = {column: [values[k] for k in kinds] for column, values in members.columns.items()}
    return Members(chances, {**columns, epsilon: errors}, members.constants, kinds)


def _solved(
    members: Members, column: node.Column, equations: Sequence[Relation], setting: Setting
) -> Members:
    """With one column's values moved so that equations which are linear in them hold."""

    def gaps(trial: Members) -> list[Fraction]:
        return [o.value(fact.gap) for fact in equations for o in _places(fact, trial, setting)]

    start, values = gaps(members), members.columns[column]
    if all(Outcome(members, setting).compare("=", gap, Fraction()) for gap in start):
        return members
    nudged = [gaps(_changed(members, column, k, value + 1)) for k, value in enumerate(values)]
    system = [[*(after[row] - gap for after in nudged), -gap] for row, gap in enumerate(start)]
    reduced, _ = flint.fmpq_mat([[flint.fmpq(c.numerator, c.denominator) for c in r] for r in system]).rref()
    for row in reduced.tolist():
        if (pivot := next((k for k, entry in enumerate(row[:-1]) if entry != 0), None)) is not None:
            step = Fraction(int(row[-1].p), int(row[-1].q))
            members = _changed(members, column, pivot, values[pivot] + step)
    return members


def _with_constant(members: Members, fact: Relation, setting: Setting) -> Members:
    """Where one side is a constant such as σ², and the other differs from it, the constant gives way."""
    for moment, side in ((fact.lhs, fact.rhs), (fact.rhs, fact.lhs)):
        side = side.args[0] if isinstance(side, node.Expect) else side
        is_square = isinstance(side, node.Power) and side.args[1] == 2
        symbol: Expression = side.args[0] if is_square else side
        if symbol in members.constants and not _holds(fact, members, setting):
            value = Outcome(members, setting).value(node.Sqrt(moment) if is_square else moment)
            if value > 0 or not getattr(symbol, "positive", False):
                return replace(members, constants={**members.constants, symbol: value})
    return members
