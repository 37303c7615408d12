"""Cauchy-Schwarz and its kin: a difference of products of sums is a double sum of terms with one sign."""

from __future__ import annotations

from slr_sym.document.prose import listed, say
from slr_sym.kernel import Undecided
from slr_sym.language import nodes as node
from slr_sym.language.build import add, multiply
from slr_sym.language.nodes import ONE, Expression, Relation, Total, i, j, n, rows
from slr_sym.language.walk import contains
from slr_sym.proof.designs.finishing import advance, sums_in
from slr_sym.proof.moment_rules import pull_constants
from slr_sym.proof.rearranging import factored, products, unfold
from slr_sym.proof.sum_certificates import in_j
from slr_sym.proof.textbook_form import rearranged
from slr_sym.proof.working import Draft, Working


def _summands(side: Expression) -> tuple[Expression, Expression] | None:
    """For a product of two sums, of which n may be one, the summands."""
    product = factored(pull_constants(side))
    sums = [base for base, power in product.powers for _ in range(power)]
    is_plain = all(each == n or (isinstance(each, Total) and not rows(each)) for each in sums)
    if product.number != 1 or len(sums) != 2 or not is_plain or any(p < 0 for _, p in product.powers):
        return None
    first, second = (ONE if each == n else each.args[1] for each in sums)
    return None if sums_in(first) or sums_in(second) else (first, second)


def show(page: Draft, claim: Relation, given: tuple[Relation, ...]) -> Working | None:
    """None unless it compares two products of two sums, once any fractions are cleared."""
    if claim.op not in ("<=", ">=") or contains(claim.gap, node.Moment) or not sums_in(_opened(claim.gap)):
        return None
    if None not in map(_summands, (claim.lhs, claim.rhs)):
        return _by_difference(page, claim, given)
    ratio = factored(_opened(claim.lhs)) * factored(_opened(claim.rhs)) ** -1
    below, above = ratio.partition(lambda base: dict(ratio.powers)[base] > 0)
    cleared = Relation(above.written(), claim.op, (below**-1).written())
    if None in map(_summands, (cleared.lhs, cleared.rhs)):
        return None
    lemma = _by_difference(page, cleared, given).lemma()
    scale = rearranged((factored(_opened(claim.lhs)) * above**-1).written())
    page.say("Hence")
    reason = say("multiply {} by {}, which is positive", lemma, scale)
    return page.start(claim.lhs, given=given).follow(claim.op, claim.rhs, reason, using=[lemma])


def _opened(side: Expression) -> Expression:
    """With each mean as a sum over n."""
    return pull_constants(unfold(side, lambda part: getattr(part, "label", "") == r"\bar{#1}"))


def _by_difference(page: Draft, claim: Relation, given: tuple[Relation, ...]) -> Working:
    """The difference as a double sum, and then the claim."""
    larger, smaller = (claim.lhs, claim.rhs)[:: 1 if claim.op == ">=" else -1]
    more, less = _summands(larger), _summands(smaller)
    if more is None or less is None:
        raise Undecided("it does not compare two products of sums")
    one_way = _pair(*more) - _pair(*less)
    both_ways = add(
        each.written()
        for each in products(one_way + _pair(*more[::-1]) - _pair(*less[::-1]), lambda _: False)
    )
    half, term = node.Over(ONE, node.term(2)), rearranged(both_ways)
    gap = page.start(pull_constants(larger) - pull_constants(smaller), given=given)
    advance(gap, Total(i, Total(j, one_way)), "a product of sums is a double sum")
    advance(gap, half * Total(i, Total(j, both_ways)), "swap {} and {}, and average", i, j)
    advance(gap, squares := half * Total(i, Total(j, term)), "factorise")
    difference = gap.lemma()
    page.say("Therefore")
    signs = [fact for fact in given if fact.op not in ("=", "!=")]
    reason = say("no term is negative, since {}", listed(signs)) if signs else say("no term is negative")
    working = page.start(claim.lhs, given=given)
    other = pull_constants(claim.rhs)
    advance(working, other + squares if claim.op == ">=" else other - squares, "by {}", difference)
    return working.follow(claim.op, claim.rhs, reason, using=[squares])


def _pair(first: Expression, second: Expression) -> Expression:
    return factored(multiply([first, in_j(second)])).written()
