"""The moves with E, Var and Cov, from linearity to the laws that hold under normal errors."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from slr_sym.kernel import Undecided
from slr_sym.language import laws
from slr_sym.language import nodes as node
from slr_sym.language.build import Cov, E, Var, add, bias, mean, multiply
from slr_sym.language.nodes import NEW, ONE, ZERO, Expression, Relation
from slr_sym.language.setting import epsilon
from slr_sym.language.walk import contains, contents, degree, random_sources, written
from slr_sym.proof import moment_rules, rearranging
from slr_sym.proof.finding.library import Instance, Known
from slr_sym.proof.finding.move import LEMMA_EFFORT, QUOTATION, Lemma, Move, replaced
from slr_sym.proof.finding.moves import Rule, known_value, parts_of, with_leverages
from slr_sym.proof.finding.query import Query
from slr_sym.proof.finding.surface import closed_parts, look, terms, width
from slr_sym.proof.rearranging import Product, factored, is_deviation


def is_assumed(moment: Expression, query: Query) -> bool:
    """Whether the model states it."""
    return moment_rules.stated(moment, query.setting) is not None


def is_linear(moment: Expression) -> bool:
    """Whether it is a moment of what is linear in the responses."""
    return all(degree(operand) <= 1 and not contains(operand, node.Moment) for operand in moment.args)


def _open_moments(line: Expression, query: Query) -> list[Expression]:
    """Those that neither the model nor a known result gives."""
    moments = (part for part in parts_of(line) if isinstance(part, node.Moment))
    return [each for each in moments if not is_assumed(each, query) and not known_value(each, query)]


def _each(
    line: Expression, query: Query, change: Callable[[Expression], Expression]
) -> dict[Expression, Expression]:
    """What a rule makes of each open moment that it applies to."""
    changed = {}
    for moment in _open_moments(line, query):
        with suppress(Undecided):
            if look(new := change(moment)) != look(moment):
                changed[moment] = new
    return changed


def use_model(line: Expression, query: Query) -> Iterator[Move]:
    """Put in the means, variances and covariances that the model states."""
    if any(is_assumed(part, query) for part in parts_of(line)):
        after = rearranging.replace_parts(moment_rules.use_assumptions(line, query.setting), _counted)
        yield Move(after, moment_rules.assumptions_used(line, query.setting), effort=0.7, puts_in=True)


def known_bias(moment: Expression, query: Query) -> tuple[Expression, Instance] | None:
    """The mean of an estimator whose bias is a known result, with that result."""
    if not (isinstance(moment, node.Expect) and isinstance(moment.args[0], node.Named)):
        return None
    for parameter in query.model.parameters:
        for instance in query.instances(bias(moment.args[0], parameter)):
            if instance.statement.op == "=" and not instance.backwards:
                return add([parameter, instance.statement.rhs]), instance
    return None


def use_biases(line: Expression, query: Query) -> Iterator[Move]:
    """A mean is the parameter plus the bias."""
    for moment in _open_moments(line, query):
        if moment != line and (known := known_bias(moment, query)):
            yield Move(replaced(line, {moment: known[0]}), QUOTATION, ((known[1],),), puts_in=True)


def _counted(part: Expression) -> Expression:
    is_constant = isinstance(part, node.Total) and part.index not in node.rows(part.body)
    return rearranging.split_sums(part, lambda _: True) if is_constant else part


def average_model(line: Expression, query: Query) -> Iterator[Move]:
    """The mean of ȳ is the average of the means that the model states."""
    response = query.setting.response
    if (moment := E(mean(response))) in _open_moments(line, query) and moment != line:
        yield Move(replaced(line, {moment: query.value(moment)}), "average the model", puts_in=True)


def expect_linearly(line: Expression, query: Query) -> Iterator[Move]:
    """Take E inside sums, as the operand stands or after multiplying it out."""

    def after_multiplying(moment: Expression) -> Expression:
        if not isinstance(moment, node.Expect) or degree(moment.args[0]) < 2:
            return moment
        opened = rearranging.multiply_out(moment.args[0], lambda bracket: not random_sources(bracket))
        return moment_rules.linearity(E(opened))

    if changed := _each(line, query, moment_rules.linearity):
        yield Move(replaced(line, changed), "expectation is linear", effort=0.8)
    if changed := _each(line, query, after_multiplying):
        yield Move(replaced(line, changed), "multiply out; expectation is linear", effort=1.4)


def expand_covariances(line: Expression, query: Query) -> Iterator[Move]:
    """The variance of a sum, in general and where its terms are uncorrelated."""
    if not query.setting.correlated and (changed := _each(line, query, moment_rules.uncorrelated_sum)):
        yield Move(replaced(line, changed), "the errors are uncorrelated", effort=0.9)
    if changed := _each(line, query, _new_apart):
        yield Move(replaced(line, changed), "a new observation is uncorrelated with the sample", effort=0.8)
    if changed := _each(line, query, moment_rules.bilinearity):
        yield Move(replaced(line, changed), moment_rules.bilinear_reason(list(changed)), effort=0.9)


def _new_apart(moment: Expression) -> Expression:
    """Var(U + V) as Var(U) + Var(V), where U holds only a new observation and V only the sample."""
    if isinstance(moment, node.Expect):
        return moment
    halves = []
    for operand in moment.args:
        summands = [each for each in moment_rules.random_terms(operand) if each[1].powers]
        sources = [{NEW in node.rows(p) for p in contents(r.written()) if _is_draw(p)} for _, r in summands]
        if any(len(each) > 1 for each in sources):
            return moment
        pairs = list(zip(summands, sources, strict=True))
        halves.append([[f * r for (f, r), new in pairs if new == {is_new}] for is_new in (True, False)])
    if not any(new for new, _ in halves) or not any(old for _, old in halves):
        return moment
    parts = []
    for operands in (each for each in zip(*halves, strict=True) if all(each)):
        sign = Product(-ONE if isinstance(moment, node.Variance) and operands[0][0].number < 0 else ONE)
        parts.append(node.rebuilt(moment, (add((sign * t).written() for t in each) for each in operands)))
    return add(parts)


def _is_draw(part: Expression) -> bool:
    return isinstance(part, node.Entry) and part.definition is None and bool(random_sources(part))


def _is_noise(value: Expression, query: Query) -> bool:
    """Whether it is a weighted sum of errors that have mean zero."""
    is_linear_in_errors = random_sources(value) == {epsilon} and degree(value) == 1
    return is_linear_in_errors and query.value(E(value)) == ZERO == query.setting.error_mean


def use_zero_means(line: Expression, query: Query) -> Iterator[Move]:
    """Noise has mean zero, so the mean of its product with anything is their covariance."""

    def centred(moment: Expression) -> Expression:
        product = factored(moment.args[0])
        if not isinstance(moment, node.Expect) or degree(moment.args[0]) > 2:
            return moment
        if _is_noise(moment.args[0], query):
            return ZERO
        if product.number != 1 or not any(_is_noise(base, query) for base, _ in product.powers):
            return moment
        split = moment_rules.second_moments(moment)
        return moment if split == moment else _unshifted(split.args[0])

    if changed := _each(line, query, centred):
        yield Move(replaced(line, changed), "the errors have mean zero", effort=0.9)


def split_products(line: Expression, query: Query) -> Iterator[Move]:
    """E[UV] = Cov(U, V) + E[U] E[V]."""

    def split(moment: Expression) -> Expression:
        after = moment_rules.second_moments(moment)
        return rearranging.replace_parts(after, _unshifted) if after != moment else moment

    if changed := _each(line, query, split):
        has_pair = any(isinstance(p, node.Covariance) for new in changed.values() for p in written(new))
        yield Move(replaced(line, changed), f"definition of {'covariance' if has_pair else 'variance'}")


def _unshifted(part: Expression) -> Expression:
    """Var(T - θ) as Var(T), and E[T - θ] as E[T] - θ."""
    if not isinstance(part, node.Moment):
        return part
    summands = [operand.args if isinstance(operand, node.Plus) else [operand] for operand in part.args]
    moment = node.rebuilt(part, (add(filter(random_sources, each)) for each in summands))
    shift = [term for term in summands[0] if not random_sources(term)]
    return add([moment, *shift]) if isinstance(part, node.Expect) else moment


def as_weighted_sums(line: Expression, query: Query) -> Iterator[Move]:
    """Write an estimate, or all of an operand, as a weighted sum of the responses."""
    model = query.model
    moments = [each for each in _open_moments(line, query) if is_linear(each)]
    operands = dict.fromkeys(operand for moment in moments for operand in moment.args)
    inside = dict.fromkeys(part for operand in operands for part in closed_parts(operand))
    names = [part for part in inside if node.definition_of(part) is not None and random_sources(part)]
    with suppress(Undecided):
        if sums := {name: model.linear_form(name).written() for name in names}:
            reason = "{} as a weighted sum" if len(sums) == 1 else "{} as weighted sums"
            effort = 1.0 + sum(0.4 * _nesting(name) + 0.1 * terms(new) for name, new in sums.items())
            yield Move(replaced(line, sums), reason, (tuple(names),), effort)
    with suppress(Undecided):
        mixed = [each for each in operands if _has_several_sums(each)]
        if sums := {operand: model.linear_form(operand).written() for operand in mixed}:
            hidden = sum(0.5 + 0.6 * _nesting(name) for name in names)
            effort = 1.0 + hidden + sum(0.1 * terms(each) for each in mixed)
            yield Move(
                replaced(line, sums), "gather the weight of each {}", (model.response[node.i],), effort
            )


def _has_several_sums(operand: Expression) -> bool:
    random = [part for part in written(operand) if random_sources(part)]
    pooled = [part for part in random if isinstance(part, node.Total | node.Named)]
    return len(pooled) > 1 or (len(pooled) == 1 and sum(isinstance(p, node.Entry) for p in random) > 1)


def _nesting(part: Expression) -> int:
    """How many random names stand one inside another in it."""
    definition = node.definition_of(part)
    inner = written(part if definition is None else definition)
    names = [each for each in inner if node.definition_of(each) is not None and random_sources(each)]
    return (definition is not None) + max(map(_nesting, names), default=0)


def use_lemmas(line: Expression, query: Query) -> Iterator[Move]:
    """Work out the moments of linear estimators beforehand, each by a chain of its own."""
    moments = _open_moments(line, query)
    is_crowded = len(moments) > 1 or width(line) > sum(map(width, moments)) + 12
    if moments and is_crowded and all(map(is_linear, moments)):
        values = {moment: with_leverages(query.value(moment), query) for moment in moments}
        lemmas = tuple(Lemma(Relation(moment, "=", value)) for moment, value in values.items())
        effort = sum(LEMMA_EFFORT + 0.08 * width(value) + 0.4 * _nesting(m) for m, value in values.items())
        effort += (
            sum(isinstance(part, node.Total) for value in values.values() for part in written(value)) * 4
        )
        yield Move(
            replaced(line, values), QUOTATION, (lemmas,), 0.7 + effort * (1 + 2 * query.depth), puts_in=True
        )


def _laws(query: Query, kind: type[laws.LawStatement]) -> Iterator[tuple[Known, Expression]]:
    for known in query.library.laws if query.setting.errors == "normal" else ():
        if isinstance(known.statement, kind) and query.holds(known, {}):
            yield known, known.statement


def _random_parts(value: Expression) -> set[Expression]:
    """The random names and single values that it is a function of."""
    entries = (part for part in written(value) if isinstance(part, node.Entry))
    return set(filter(random_sources, (*closed_parts(value), *entries)))


def use_chi_squared(line: Expression, query: Query) -> Iterator[Move]:
    """The variance of a multiple of a chi-squared variable."""
    for known, statement in _laws(query, laws.Distributed):
        variable, law = statement.args
        if not isinstance(law, laws.ChiSquared):
            continue
        for moment in (part for part in parts_of(line) if isinstance(part, node.Variance)):
            scale = factored(moment.args[0]) * factored(variable) ** -1
            if scale == Product():
                after = replaced(line, {moment: multiply([node.term(2), law.args[0]])})
                yield Move(after, "by {}: its variance is twice its degrees of freedom", (known,), 0.3)
            elif not random_sources(scale.written()):
                after = replaced(line, {moment: (scale**2 * factored(Var(variable))).written()})
                yield Move(after, "a constant factor comes out squared", effort=0.3)


def use_independence(line: Expression, query: Query) -> Iterator[Move]:
    """Functions of independent variables have no covariance."""
    for known, statement in _laws(query, laws.Independent):
        first, *others = statement.args
        pairs = [part for part in parts_of(line) if isinstance(part, node.Covariance)]
        zeros: dict[Expression, Expression] = {
            pair: ZERO
            for pair in pairs
            for one, other in (pair.args, pair.args[::-1])
            if _random_parts(one) == {first} and _random_parts(other) <= set(others)
        }
        if zeros:
            yield Move(replaced(line, zeros), "they are independent, by {}", (known,), 0.8)


def use_normality(line: Expression, query: Query) -> Iterator[Move]:
    """Higher moments of linear estimators, which are jointly normal, from their first two."""
    for moment in _open_moments(line, query) if query.setting.errors == "normal" else ():
        powers = [factored(operand) for operand in moment.args]
        if not all(each.number == 1 and len(each.powers) == 1 for each in powers):
            continue
        (u, p), (v, q) = sorted((powers[0].powers[0], powers[-1].powers[0]), key=lambda power: -power[1])
        if degree(u) != 1 or degree(v) != 1:
            continue
        both = Var(u) if u == v else Cov(u, v)
        means = E(u) ** 2 if u == v else E(u) * E(v)
        of_powers = {3: E(u) ** 3 + 3 * E(u) * both, 4: E(u) ** 4 + 6 * means * both + 3 * both**2}
        of_pairs = {(2, 1): 2 * E(u) * both, (2, 2): 2 * both**2 + 4 * means * both}
        value = of_powers.get(p) if isinstance(moment, node.Expect) else of_pairs.get((p, q))
        if value is not None:
            after = replaced(line, {moment: rearranging.multiply_out(value, is_deviation)})
            yield Move(after, "the moments of a normal variable")


RULES: tuple[Rule, ...] = (
    average_model,
    use_biases,
    expect_linearly,
    use_zero_means,
    expand_covariances,
    split_products,
    as_weighted_sums,
    use_lemmas,
    use_chi_squared,
    use_independence,
    use_normality,
)
