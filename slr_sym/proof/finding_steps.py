"""Finding the steps for a moment of any estimator that is linear in the response, or E of a quadratic.

A linear estimator is written as a weighted sum of the responses, and the model is applied to each. A
quadratic is split into products of linear parts, whose moments are derived first.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from slr_sym.document.prose import listed, say
from slr_sym.kernel import Algebra, Undecided
from slr_sym.kernel.theorem import check_size
from slr_sym.language import nodes as node
from slr_sym.language.build import E, Var, add, relation, relations
from slr_sym.language.nodes import ZERO, Delta, Expression, Relation, definition_of, term
from slr_sym.language.walk import contains, in_row, random_sources, written
from slr_sym.proof import moment_rules, rearranging
from slr_sym.proof.blocks import Result
from slr_sym.proof.hypotheses import restated
from slr_sym.proof.linear_form import linear_form
from slr_sym.proof.model import Model
from slr_sym.proof.rearranging import is_deviation
from slr_sym.proof.textbook_form import length
from slr_sym.proof.working import Draft, Working

MAX_IDENTITIES_SHOWN = 2


def work_out(page: Draft, expression: Any, given: Sequence[Any] = ()) -> Working:
    """Write the steps on the page. The last chain starts from the expression, and is left open."""
    if isinstance(expression, Relation):
        claim = relation(expression)
        chain = page.start(claim.lhs, given=given)
        return chain.follow(claim.op, claim.rhs, say("work out both sides"))
    check_size(term(expression))
    expression = in_row(term(expression))
    model, given = restated(page.model, relations(given))
    if _is_linear_moment(expression, model):
        return _linear_moment(page.start(expression, given=given))
    rootless = rearranging.replace_parts(expression, _without_root)
    Algebra(model.setting).value(rootless)  # what is out of reach says so before any step is tried
    plan = [(rootless, "square the root")] * (rootless != expression) + _plan(rootless, model)
    last = plan[-1][0] if plan else expression
    moments = [m for m in dict.fromkeys(written(last)) if _is_linear_moment(m, model)]
    lemmas: list[Result] = []
    for moment in (moment for moment in moments if not _is_assumed(moment, model)):
        page.say("Next we find {}:" if lemmas else "We first find {}:", moment)
        lemmas.append(_linear_moment(page.start(moment, given=given)).lemma())
    if lemmas:
        page.say("Putting these together," if len(lemmas) > 1 else "Therefore")
    working = page.start(expression, given=given)
    for line, reason, *items in plan:
        working.to(line, reason, *items)
    if lemmas:
        working.use(*lemmas)
    if any(_is_assumed(moment, model) for moment in moments):
        working.use_assumptions()
    return _finish(working)


def _without_root(part: Expression) -> Expression:
    if isinstance(part, node.Power) and part.args[1] == 2:
        root = definition_of(part.args[0]) or part.args[0]
        return root.args[0] if isinstance(root, node.Sqrt) else part
    return part


def _is_assumed(moment: Expression, model: Model) -> bool:
    return bool(moment_rules.use_assumptions(moment, model.setting) != moment_rules.pull_constants(moment))


def _is_linear(value: Expression, model: Model) -> bool:
    try:
        linear_form(value, model.setting, lambda part: part)
    except Undecided:
        return False
    return not contains(value, node.Moment)


def _is_linear_moment(value: Expression, model: Model) -> bool:
    return isinstance(value, node.Moment) and all(_is_linear(part, model) for part in value.args)


def _plan(line: Expression, model: Model) -> list[tuple[Any, ...]]:
    """Lines, with reasons, that leave only moments of linear estimators, as far as that can be done."""
    plan: list[tuple[Any, ...]] = []

    def is_composite(part: Expression) -> bool:
        is_name = isinstance(part, node.Named | node.Entry) and part.definition is not None
        return is_name and (
            contains(part, node.Moment) or bool(random_sources(part) and not _is_linear(part, model))
        )

    def in_products(rule: Callable[[Expression], Expression]) -> Expression:
        def applied(part: Expression) -> Expression:
            return (
                rule(part) if isinstance(part, node.Expect) and not _is_linear_moment(part, model) else part
            )

        return rearranging.replace_parts(line, applied)

    def split_product(moment: Expression) -> Expression:
        split = moment_rules.second_moments(moment)
        is_done = all(_is_linear_moment(m, model) for m in written(split) if isinstance(m, node.Moment))
        return _without_shifts(split) if is_done else moment

    while contains(line, node.Moment):
        names = list(dict.fromkeys(filter(is_composite, written(line))))
        if names:
            plan.append((rearranging.unfold(line, names.__contains__), "definition of {}", listed(names)))
        elif (spread := in_products(moment_rules.linearity)) != line and len(plan) < 20:
            plan.append((spread, "expectation is linear"))
        elif (split := in_products(split_product)) != line:
            has_product = any(isinstance(part, node.Covariance) for part in written(split))
            plan.append((split, "definition of covariance" if has_product else "definition of variance"))
        else:
            break
        line = plan[-1][0]
    return plan


def _without_shifts(line: Expression) -> Expression:
    """Var(T - θ) as Var(T), and E[T - θ] as E[T] - θ."""

    def unshifted(part: Expression) -> Expression:
        if isinstance(part, node.Expect | node.Variance) and isinstance(part.args[0], node.Plus):
            random = add(t for t in part.args[0].args if random_sources(t))
            fixed = [t for t in part.args[0].args if not random_sources(t)]
            return Var(random) if isinstance(part, node.Variance) else add([E(random), *fixed])
        return part

    return rearranging.replace_parts(line, unshifted)


def _linear_moment(working: Working) -> Working:
    model, response = working.model, working.model.response[node.i]
    if _is_assumed(working.line, model):
        return working.use_assumptions()
    standard = {*model.estimates.values()}

    def is_stepping_stone(part: Expression) -> bool:
        """A name such as a fitted value, which is best opened before it is written as a sum."""
        definition = definition_of(part)
        if definition is None or part in standard or not random_sources(part):
            return False
        return bool(part != model.collect(part))

    while names := list(dict.fromkeys(filter(is_stepping_stone, written(working.line)))):
        working.to(
            rearranging.unfold(working.line, names.__contains__),
            "definition of {}",
            listed(names),
            minor=True,
        )

    def as_sum(part: Expression) -> Expression:
        is_name = isinstance(part, node.Named) and random_sources(part)
        return model.linear_form(part).written() if is_name and _is_linear(part, model) else part

    if names := [p for p in dict.fromkeys(written(working.line)) if as_sum(p) != p]:
        line = rearranging.replace_parts(working.line, as_sum)
        _advance(
            working, line, "{} as a weighted sum" if len(names) == 1 else "{} as weighted sums", listed(names)
        )
    if not isinstance(working.line, node.Moment):  # the weights were all zero
        return _finish(working)
    if not _is_weighted_sum(working.line):
        gathered = working.line.func(*(model.linear_form(part).written() for part in working.line.args))
        _advance(working, gathered, "gather the weight of each {}", response)
    if isinstance(working.line, node.Expect):
        _advance(working, moment_rules.linearity(working.line), "expectation is linear")
    elif model.setting.correlated:
        return working.collect("add the variances and the covariances")
    else:
        _advance(working, moment_rules.variance_of_sum(working.line), "the errors are uncorrelated")
    if moment_rules.use_assumptions(working.line, model.setting) != moment_rules.pull_constants(working.line):
        working.use_assumptions()
    return _finish(working)


def _is_weighted_sum(moment: Expression) -> bool:
    """Whether each operand is already at most one sum, and single responses that occur once each."""
    try:
        moment_rules.variance_of_sum(Var(add(moment.args)))
    except Undecided:
        return False
    for operand in moment.args:
        random = [p for p in written(operand) if isinstance(p, node.Entry) and random_sources(p)]
        sums = [p for p in written(operand) if isinstance(p, node.Total) and random_sources(p)]
        if len(sums) > 1 or len(random) != len(set(random)):
            return False
    return True


def _advance(working: Working, line: Expression, reason: str, *items: Any, minor: bool = False) -> None:
    if rearranging.unordered(line) != rearranging.unordered(working.line):
        working.to(line, reason, *items, minor=minor)


def _finish(working: Working) -> Working:
    """Split the sums, put in what each comes to, and collect."""
    model = working.model
    if contains(working.line, node.Moment):
        return working.collect("multiply out, and use the moments of the errors")
    apart: dict[Expression, Expression] = {
        Delta(f.lhs, f.rhs): ZERO for f in working.given if f.op == "!=" and f.compares_rows
    }
    final = rearranging.replace_parts(
        model.collect(working.line, given=working.given), lambda part: apart.get(part, part)
    )
    with suppress(Undecided):  # too long to show term by term
        split = rearranging.split_sums(working.line, is_deviation)
        if length(split) > length(working.line) or length(working.line) > length(final):
            _advance(working, split, "sum term by term", minor=True)
    if rearranging.apply_equations(working.line, [f for f in working.given if f.op == "="]) != working.line:
        working.use_given()
    kept = set(written(final))
    sums = dict.fromkeys(part for part in written(working.line) if isinstance(part, node.Total))
    identities = [
        Relation(each, "=", model.collect(each)) for each in sums if each not in kept and not node.rows(each)
    ]
    identities = [each for each in identities if length(each.rhs) < length(each.lhs)]
    if identities:
        reason = (
            listed(identities)
            if len(identities) <= MAX_IDENTITIES_SHOWN
            else "work out each sum about the means"
        )
        _advance(working, rearranging.apply_equations(working.line, identities), "{}", reason)
    if length(final) < length(working.line) or not working.steps:
        working.to(final, "simplify")
    return working
