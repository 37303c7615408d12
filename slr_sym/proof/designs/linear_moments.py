"""Moments of linear estimators that sum over part of the rows, or whose errors are correlated."""

from __future__ import annotations

import itertools

from slr_sym.document.blocks import Display
from slr_sym.document.prose import listed
from slr_sym.kernel import Undecided
from slr_sym.language import nodes as node
from slr_sym.language.build import Cov, Eq, Ne, add, define, multiply
from slr_sym.language.indicators import Indicator, indicator
from slr_sym.language.nodes import ZERO, Expression, Relation, Total, i, index_names, j, n, rows, substitute
from slr_sym.language.walk import contains, contents, in_row, random_sources, written
from slr_sym.proof import moment_rules, rearranging
from slr_sym.proof.designs.finishing import advance, algebra_of, finish, simplest, sums_in
from slr_sym.proof.finding.move import replaced
from slr_sym.proof.linear_form import LinearForm
from slr_sym.proof.rearranging import Product, factored, replace_parts
from slr_sym.proof.textbook_form import length, rearranged
from slr_sym.proof.working import Draft, Working

MAX_PLAIN_WEIGHT = 4
"""A longer weight gets a name."""


def work_out_moment(page: Draft, moment: Expression, given: tuple[Relation, ...]) -> Working:
    """The chain for one mean, variance or covariance."""
    if page.start(moment, given=given).model.setting.correlated and not isinstance(moment, node.Expect):
        return _over_pairs(page, moment, given)
    divisor = _long_divisor(moment)
    if divisor is not None:
        _introduce(page, "Write", divisor)
    working = page.start(moment, given=given)
    if divisor is not None:
        advance(
            working, replaced(moment, {divisor.definition: divisor}), "definition of {}", divisor, minor=True
        )
    _as_sums(working)
    if isinstance(moment, node.Expect):
        advance(working, moment_rules.linearity(working.line), "expectation is linear")
    else:
        advance(working, replace_parts(working.line, _without_factors), "take out the constant factor")
        _row_by_row(working)
    setting = working.model.setting
    reason = moment_rules.assumptions_used(working.line, setting)
    advance(working, moment_rules.use_assumptions(working.line, setting), reason)
    finish(working, [] if divisor is None else [divisor])
    if divisor is not None and divisor in written(working.line):
        advance(working, replaced(working.line, {divisor: divisor.definition}), "definition of {}", divisor)
    return working


def _introduce(page: Draft, words: str, *names: Expression) -> None:
    page.say(words)
    page.written.append(Display(tuple(Relation(name, "=", node.unfolded(name)) for name in names)))


def _long_divisor(moment: Expression) -> node.Named | None:
    """A name for a fixed divisor that holds several sums."""
    below = (part.args[1] for part in written(moment) if isinstance(part, node.Over))
    long = [each for each in below if len(sums_in(each)) > 1 and not random_sources(each) and not rows(each)]
    return node.Named("D", long[0]) if long else None


def _as_sums(working: Working) -> None:
    """Open what is defined by partial sums, and write any other estimate as a weighted sum."""
    while names := [p for p in _random_names(working.line) if contains(p, Indicator)]:
        advance(
            working, rearranging.unfold(working.line, names.__contains__), "definition of {}", listed(names)
        )
    if names := _random_names(working.line):
        sums = {name: working.model.linear_form(name).written() for name in names}
        reason = "{} as a weighted sum" if len(names) == 1 else "{} as weighted sums"
        advance(working, replaced(working.line, sums), reason, listed(names))


def _random_names(line: Expression) -> list[Expression]:
    names = (part for part in written(line) if node.definition_of(part) is not None)
    return list(dict.fromkeys(filter(random_sources, names)))


def _without_factors(part: Expression) -> Expression:
    if not isinstance(part, node.Variance | node.Covariance):
        return part
    split = [factored(operand).partition(random_sources) for operand in part.args]
    moment = node.rebuilt(part, (random.written() for _, random in split))
    outside = split[0][0] * split[-1][0]
    return part if outside == Product() else (outside * factored(moment)).written()


def _row_by_row(working: Working) -> None:
    """Two sums covary only through the rows that they share."""
    algebra, is_apart = algebra_of(working, working.line), []

    def shared(part: Expression) -> Expression:
        if not isinstance(part, Total):
            return part
        rest, taken = factored(part.body).partition(lambda base: isinstance(base, Indicator))
        at: dict[Expression, Expression] = {part.index: node.Index("#0")}
        each = [base for base, _ in taken.powers]
        both = algebra.value(multiply(each), at)
        if both.num.is_zero():
            is_apart.append(part)
            return ZERO
        alone = [one for one in each if (algebra.value(one, at) - both).num.is_zero()]
        return Total(part.index, multiply([*(alone[:1] or each), rest.written()]))

    def expanded(part: Expression) -> Expression:
        if not isinstance(part, node.Variance | node.Covariance):
            return part
        terms = replace_parts(moment_rules.uncorrelated_sum(part), shared)
        return rearranging.multiply_out(terms, lambda bracket: bracket is not terms)

    line = replaced(
        working.line, {p: expanded(p) for p in written(working.line) if isinstance(p, node.Moment)}
    )
    advance(
        working, line, "uncorrelated errors, and no shared row" if is_apart else "the errors are uncorrelated"
    )


def _over_pairs(page: Draft, moment: Expression, given: tuple[Relation, ...]) -> Working:
    """Σᵢ Σⱼ aᵢ bⱼ Cov(yᵢ, yⱼ), and what the model makes of it."""
    model = page.start(moment, given=given).model
    if rows(moment) - {i, node.NEW}:
        raise Undecided("it names particular rows")
    one, other = itertools.islice((name for name in index_names() if name not in rows(moment)), 2)
    setting, y = model.setting, model.response
    variance = substitute(setting.variance, {i: one})
    covariance = substitute(setting.covariance, {i: one, j: other})
    weights = _named_weights(page, moment, [_weight(model.linear_form(each), one) for each in moment.args])
    a, b = weights[0], weights[-1]

    def pairs(*factors: Expression) -> Expression:
        both = multiply([a, substitute(b, {one: other})])
        split = [factored(each).partition(_varies) for each in (both, *factors)]
        outside = factored(multiply(fixed.written() for fixed, _ in split)).written()
        return multiply([outside, Total(one, Total(other, multiply(rest.written() for _, rest in split)))])

    def single(*factors: Expression) -> Expression:
        term = factored(multiply(factors)).written()
        return (
            moment_rules.pull_constants(Total(one, term)) if _varies(term) else factored(n * term).written()
        )

    working = page.start(moment, given=given)
    summed = node.rebuilt(moment, (single(weight, y[one]) for weight in weights))
    advance(working, summed, "as a weighted sum" if len(weights) == 1 else "as weighted sums")
    advance(working, pairs(Cov(y[one], y[other])), f"{'co' * (len(weights) - 1)}variance of a sum")
    if algebra_of(working).value(substitute(covariance, {other: one}) - variance).num.is_zero():
        advance(working, pairs(covariance), "the model's covariances")
        if not setting.constant_variance or not _varies(a):
            return working
    diagonal, others = single(a, b, variance), pairs(indicator(Ne(other, one)), covariance)
    advance(working, add([diagonal, others]), "the terms with {}, and the rest", Eq(one, other))
    if rows(covariance):
        advance(working, add([value := simplest(diagonal, working), others]), "{}", Eq(diagonal, value))
        return working
    if _varies(a * b):
        product = (factored(single(a)) * factored(single(b))).written()
        rest = multiply([covariance, product - single(a, b)])
        advance(working, add([diagonal, rest]), "all pairs, less those with {}", Eq(one, other))
        if setting.constant_variance:
            own = multiply([rearranged(variance - covariance), single(a, b)])
            advance(working, add([own, multiply([covariance, product])]), "gather like terms", minor=True)
    return finish(working)


def _varies(value: Expression) -> bool:
    return bool(rows(value) - {node.NEW})


def _weight(form: LinearForm, row: Expression) -> Expression:
    return add([*(multiply([c, node.Delta(single, row)]) for single, c in form.singles), form.weight_in(row)])


def _named_weights(page: Draft, moment: Expression, weights: list[Expression]) -> list[Expression]:
    """Each weight as it is, if short. That of the slope has its usual name, and any other a new one."""
    taken = {getattr(getattr(part, "column", part), "label", "") for part in contents(moment)}
    spare = (label for label in "abcdg" if label not in taken)
    named = {}
    for operand, weight in zip(moment.args, weights, strict=True):
        is_slope = getattr(operand, "label", "") == "slope"
        if (length(weight) > MAX_PLAIN_WEIGHT or is_slope) and (i in rows(weight) or i not in rows(moment)):
            named[weight] = in_row(define("slope_weight" if is_slope else next(spare), weight))
    if named:
        _introduce(page, "The weights of the responses are", *named.values())
    return [named.get(weight, weight) for weight in weights]
