"""Steps for a probability limit, and for an asymptotic variance with its law.

The estimator is opened down to sums that have plain limits. Each is divided by n, and tends to a moment of
the population. The model then goes into those moments.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from slr_sym.document.prose import Prose, listed, say
from slr_sym.kernel import Undecided
from slr_sym.kernel.limits import expansion
from slr_sym.language import nodes as node
from slr_sym.language.build import add, divide, multiply, signed, split_sign
from slr_sym.language.nodes import ONE, ZERO, Expect, Expression, Moment, Relation, definition_of, i, n
from slr_sym.language.population import ERROR
from slr_sym.language.sampling import Draw, Given, Limit, Plim, drawn, is_sampled, replaced
from slr_sym.language.walk import contents, random_sources, rewrite, written
from slr_sym.proof.model import Model
from slr_sym.proof.population_form import PopulationForm, in_order, length
from slr_sym.proof.random_models import with_predictors
from slr_sym.proof.rearranging import factored
from slr_sym.proof.working import StepError, Working
from slr_sym.typeset import text

MAX_LINE = 62
"""Characters in a line that is only a stage on the way."""
_COLLECTED = "write it in means and sums of products"
_BY_NORMAL_LIMIT = "central limit theorem, and delta method"


def fits(line: Expression) -> bool:
    """Whether it is short enough to be worth showing."""
    return len(text(line)) <= MAX_LINE


def advance(working: Working, line: Expression, reason: str | Prose, *items: object) -> None:
    """Add the line, unless the chain is there already."""
    if line != working.line:
        working.follow("=", line, say(reason, *items))


def to_moments(working: Working) -> Working:
    """From a line with plims to one in the moments of the population."""
    model = with_predictors(working.model, "fixed")
    advance(working, replaced(working.line, Given, lambda m: _as_if_fixed(m, model)), "the model's moments")
    for limit in (part for part in contents(working.line) if isinstance(part, Limit)):
        expansion(limit.args[0], model.setting)  # what is out of reach says so before any step is tried
    names = [part for part in written(working.line) if isinstance(part, node.Named) and not _is_plain(part)]
    opened = replaced(working.line, Plim, lambda limit: Plim(_in_plain_sums(limit.args[0], model)))
    is_defined = names and all(definition_of(name) in written(opened) for name in names)
    how = say("definition of {}", listed(dict.fromkeys(names))) if is_defined else _COLLECTED
    if fits(opened):
        advance(working, opened, how)
    both = "law of large numbers, and continuous mapping"
    try:
        apart = replaced(opened, Plim, lambda limit: _apart(limit.args[0]))
        moments = replaced(apart, Plim, lambda limit: _expected(limit.args[0]))
        if fits(apart):
            advance(working, apart, "continuous mapping")
        advance(working, moments, "law of large numbers" if working.line == apart else both)
    except (Undecided, StepError):  # as where the leading terms of a denominator cancel
        form = PopulationForm(working.line, working.model.setting, (), with_model=False)
        advance(working, form.of(working.line), both)
    return working


def _as_if_fixed(moment: Given, model: Model) -> Expression:
    if not any(map(is_sampled, contents(moment))):
        return moment
    if not moment.known:
        raise Undecided(f"the limit of {moment} is found only given the predictors")
    return model.collect(moment.moment)


def by_the_model(working: Working) -> Working:
    """From the moments of the population to the shortest form that the model and the hypotheses allow."""
    setting, given = working.model.setting, working.given
    response, equation = Draw(setting.response), drawn(setting.equation.rhs)
    final = PopulationForm(working.line, setting, given).of(working.line)

    def with_model(part: Expression) -> Expression:
        return equation if part == response else add(part.args) if isinstance(part, node.Plus) else part

    if response in contents(working.line):
        stated = rewrite(working.line, with_model)
        if fits(stated):
            advance(working, stated, "substitute the model")
        spread = replaced(stated, Moment, PopulationForm(stated, setting, (), with_model=False).of)
        if not fits(spread):
            spread = replaced(stated, Moment, PopulationForm(stated, setting, given).of)
        if length(final) < length(spread) and fits(spread):
            reason = "take each moment term by term" if working.line == stated else "substitute the model"
            advance(working, spread, reason)
    return finish(working, final)


def finish(working: Working, final: Expression) -> Working:
    """The last step, whose reason names what it needs."""
    if working.steps and _is_finished(working) and _bulk(final) >= _bulk(working.line):
        return working
    setting, given = working.model.setting, working.given

    def reaches(facts: Sequence[Relation], with_model: bool) -> bool:
        form = PopulationForm(working.line, setting, facts, with_model)
        return bool(form.value(working.line - final).num.is_zero())

    needed = [fact for fact in given if not reaches([other for other in given if other != fact], True)]
    if needed:
        reason = say("since {}", listed(needed)) if len(needed) < 3 else say("by the hypotheses")
        reason = say("the model; {}", reason) if _has_response(working) else reason
    elif _has_response(working):
        reason = say("substitute the model, and simplify")
    else:
        reason = say("simplify" if reaches((), False) else "the model's moments")
    if final != working.line or not working.steps:
        working.follow("=", final, reason)
    return working


def _bulk(line: Expression) -> tuple[int, int]:
    return length(line), sum(isinstance(part, Moment) for part in written(line))


def _is_finished(working: Working) -> bool:
    """Whether no moment is still to be taken term by term."""
    sums = (part for part in written(working.line) if isinstance(part, node.Plus))
    is_apart = all(sum(bool(random_sources(term)) for term in each.args) < 2 for each in sums)
    return is_apart and not _has_response(working)


def _has_response(working: Working) -> bool:
    return Draw(working.model.response) in contents(working.line)


def to_influence(working: Working) -> Working:
    """From an asymptotic variance to a moment of the population."""
    setting, estimator = working.model.setting, working.line.args[0]
    influence = expansion(estimator, with_predictors(working.model, "fixed").setting).influence
    form = PopulationForm(working.line, setting, working.given)
    value = form.value(influence)
    value -= form.population.mean(value)
    if value.num.is_zero():
        return working.follow("=", ZERO, say("its error shrinks faster than {}", 1 / node.Sqrt(n)))
    share = form.factored(value)
    if not fits(node.Variance(share)):
        return working.follow("=", form.of(working.line), say(_BY_NORMAL_LIMIT))
    final = form.of(working.line)
    advance(working, node.Variance(share), _BY_NORMAL_LIMIT)
    outside, inside = factored(share).partition(random_sources)
    top, bottom = as_fraction((outside**2).written())
    others, errors = inside.partition(lambda factor: ERROR in contents(factor))
    squared = divide(
        multiply([top, Expect(multiply((part**2).written() for part in (others, errors)))]), bottom
    )
    if fits(squared):
        advance(working, squared, "it has mean zero")
    return finish(working, final)


def as_fraction(value: Expression) -> tuple[Expression, Expression]:
    """Its numerator and its denominator, which may be 1."""
    return (value.args[0], value.args[1]) if isinstance(value, node.Over) else (value, ONE)


def _in_plain_sums(estimator: Expression, model: Model) -> Expression:
    """Its definition opened or, where that reads better, its formula in the sums about the means."""
    opened = _opened(estimator, model)
    if any(isinstance(part, node.Sqrt | node.Abs | node.Log) for part in written(opened)):
        return opened

    def bulk(formula: Expression) -> tuple[int, int]:
        with suppress(Undecided):
            moments = replaced(_apart(formula), Plim, lambda limit: _expected(limit.args[0]))
            return length(moments), len(text(formula))
        return MAX_LINE, len(text(formula))

    return min(opened, _opened(model.collect(opened), model), key=bulk)


def _is_mean(part: Expression) -> bool:
    return isinstance(part, node.Named) and part.label == r"\bar{#1}"


def _is_plain(part: Expression) -> bool:
    """Whether it is a mean, or one sum whose terms hold nothing but a row's values and means."""
    if _is_mean(part):
        return _is_plain_term(node.unfolded(part).args[-1].args[1])
    whole = definition_of(part) or part
    return isinstance(whole, node.Total) and _is_plain_term(whole.body)


def _is_plain_term(value: Expression) -> bool:
    if isinstance(value, node.Total | node.Over) or _is_mean(value):
        return not _is_of_sample(value) or _is_mean(value) or _is_average(value)
    if (definition := definition_of(value)) is not None:
        return _is_plain_term(definition)
    return _is_average(value) or all(map(_is_plain_term, node.parts(value)))


def _is_average(value: Expression) -> bool:
    """Whether it is what `mean` makes of a formula."""
    if isinstance(value, node.Over):
        return value.args[1] == n and isinstance(value.args[0], node.Total)
    is_pair = isinstance(value, node.Times) and len(value.args) == 2
    return is_pair and value.args[0] == 1 / n and isinstance(value.args[1], node.Total)


def _is_of_sample(value: Expression) -> bool:
    return any(is_sampled(part) or part == n for part in contents(value))


def _opened(value: Expression, model: Model) -> Expression:
    """Down to plain sums."""
    if not _is_of_sample(value) or _is_plain(value):
        return value
    if (definition := definition_of(value)) is not None:
        return _opened(definition, model)
    if isinstance(value, node.Total):
        collected = model.collect(value) if model.weight == 1 else value  # a weighted sum has no plain form
        return value if value in written(collected) else _opened(collected, model)
    match node.rebuilt(value, (_opened(part, model) for part in node.parts(value))):
        case node.Power(args=(node.Sqrt(args=(radicand,)), power)) if power == 2:
            return radicand
        case opened:
            return opened


def _apart(estimator: Expression) -> Expression:
    """The same arithmetic, of the limits of the means."""
    order, line = _leading(estimator)
    if order > 0:
        raise Undecided("its leading terms cancel")
    return line if order == 0 else ZERO


def _leading(value: Expression) -> tuple[Fraction, Expression]:
    """The power of n that it grows with, and the limit of what is left."""
    if value == n or not _is_of_sample(value):
        return (Fraction(1), ONE) if value == n else (Fraction(), value)
    if _is_mean(value) or _is_average(value):
        return Fraction(), Plim(value)
    if isinstance(definition_of(value) or value, node.Total):
        if not _is_plain(value):
            raise Undecided("a sum has no plain limit")
        return Fraction(1), Plim(value / n)
    orders, parts = zip(*map(_leading, node.parts(value)), strict=True)
    match value:
        case node.Plus():
            return max(orders), add(part for k, part in zip(orders, parts, strict=True) if k == max(orders))
        case node.Times():
            return sum(orders, Fraction()), multiply(parts)
        case node.Over():
            return orders[0] - orders[1], divide(*parts)
        case node.Neg():
            return orders[0], signed(True, parts[0])
        case node.Sqrt():
            return orders[0] / 2, parts[0] if parts[0] == ONE else node.Sqrt(*parts)
        case node.Power(args=(_, exponent)) if exponent.is_Rational:
            return orders[0] * Fraction(exponent.p, exponent.q), ONE if parts[0] == ONE else parts[
                0
            ] ** exponent
    return orders[0], node.rebuilt(value, parts)


def _expected(average: Expression) -> Expression:
    """The moment that a mean tends to."""
    whole = definition_of(average) or average
    total = whole.args[0] if isinstance(whole, node.Over) else whole.args[-1]
    total = definition_of(total) or total

    def settled(part: Expression) -> Expression:
        if _is_mean(part) or _is_average(part):
            return _expected(part)
        if is_sampled(part):
            return Draw(part.args[0])
        if (definition := definition_of(part)) is not None and _is_of_sample(part):
            return settled(definition)
        return part if isinstance(part, node.Entry) else node.rebuilt(part, map(settled, node.parts(part)))

    return _as_central(settled(node.substitute(total.args[1], {total.args[0]: i})))


def _as_central(term: Expression) -> Expression:
    """Its expectation, as a variance or a covariance if a factor is a deviation from its mean."""
    is_square = isinstance(term, node.Power) and term.args[1] == 2
    factors = [term.args[0]] * 2 if is_square else term.args if isinstance(term, node.Times) else ()
    centred = [_without_centre(factor) for factor in factors]
    if len(factors) != 2 or centred == list(factors):
        return Expect(term)
    ordered = in_order(centred) if all(isinstance(each, Draw) for each in centred) else centred
    return node.Variance(centred[0]) if centred[0] == centred[1] else node.Covariance(*ordered)


def _without_centre(factor: Expression) -> Expression:
    """a, if the factor is a - E[a]."""
    while isinstance(factor, node.Plus) and len(factor.args) == 1:
        factor = factor.args[0]
    terms = add([factor]).args if isinstance(factor, node.Plus) else ()
    varying = add(term for term in terms if random_sources(term))
    centres = {split_sign(term) for term in terms if not random_sources(term)}
    one_by_one = {(not split_sign(t)[0], Expect(split_sign(t)[1])) for t in terms if random_sources(t)}
    return varying if terms and centres in (one_by_one, {(True, Expect(varying))}) else factor
