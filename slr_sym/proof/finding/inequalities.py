"""Steps for an inequality: one side is the other plus something whose sign is plain to see."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from slr_sym.errors import InputError
from slr_sym.kernel import Algebra, Undecided
from slr_sym.kernel.evident_signs import sign_from_shape
from slr_sym.kernel.theorem import needs_signs
from slr_sym.language import nodes as node
from slr_sym.language.build import Cov, Var, add, group, multiply, signed, split_sign
from slr_sym.language.nodes import ONE, ZERO, Expression, Relation, i, n
from slr_sym.language.walk import contains, contents, in_row, written
from slr_sym.proof.finding.library import placed, placings
from slr_sym.proof.finding.move import QUOTATION, Lemma, Move, read_backwards, replaced, written_alike
from slr_sym.proof.finding.query import Query
from slr_sym.proof.finding.right_angles import squared_in
from slr_sym.proof.finding.search import cheapest_answer, cheapest_chain, leap
from slr_sym.proof.finding.surface import look
from slr_sym.proof.rearranging import (
    Product,
    factored,
    is_deviation,
    multiply_out,
    unfold,
    unordered,
)
from slr_sym.proof.textbook_form import as_one_fraction, length, rearranged
from slr_sym.proof.verdict import establish

MAX_SURPLUSES = 3
"""Ways of writing the gap between the sides, for which a chain is sought."""


class _Surplus(NamedTuple):
    """What is not negative, and why."""

    value: Expression
    reason: str = ""
    items: tuple[Any, ...] = ()


def inequality_chain(claim: Relation, query: Query) -> list[Move]:
    """Moves from the left side of an inequality that is known to hold, to its right side."""
    if claim.op == "!=":
        raise Undecided("it holds, but no chain of steps ends in ≠: ask for < or > instead")
    for method in (_by_squaring, _by_values, _by_covariance, _by_cross_term):
        with suppress(Undecided):
            if steps := method(claim, query):
                return steps
    return [leap(claim.lhs, claim.rhs, claim.op)]


def holds(claim: Relation, query: Query) -> bool:
    """Whether the kernel proves it."""
    try:
        establish(claim, query.model, query.given)
    except Undecided:
        return False
    return True


def _by_squaring(claim: Relation, query: Query) -> list[Move]:
    """A bound on a root or on an absolute value follows from the bound on its square."""

    def squared(side: Expression) -> Expression:
        if isinstance(side, node.Sqrt | node.Abs):
            return side.args[0] if isinstance(side, node.Sqrt) else side.args[0] ** 2
        return (factored(side) ** 2).written()

    squares = claim.map(squared)
    if not needs_signs(claim.gap) or needs_signs(query.value(squares.gap)):
        return []
    if not needs_signs(query.value(claim.gap)) and not contains(claim.gap, node.Abs):
        return []
    for lemma in (squares, replace(squares, op=squares.reversed.op)):
        if holds(lemma, query):
            return [Move(claim.rhs, "take square roots in {}", (Lemma(lemma),), op=claim.op)]
    return []


def _by_values(claim: Relation, query: Query) -> list[Move]:
    """Work out any moments, and compare what they come to."""
    left, right = (
        cheapest_answer(side, query) if contains(side, node.Moment) else [] for side in (claim.lhs, claim.rhs)
    )
    values = Relation(left[-1].line if left else claim.lhs, claim.op, right[-1].line if right else claim.rhs)
    middle = _by_surplus(values, query) or _by_two_bounds(values, query)
    if len(right) > 1:  # such a chain reads badly from right to left
        right = [Move(values.rhs, QUOTATION, (Lemma(Relation(claim.rhs, "=", values.rhs)),))]
    return middle and [*left, *middle, *read_backwards(claim.rhs, right)]


def _by_surplus(claim: Relation, query: Query) -> list[Move]:
    is_lower = "<" in claim.op
    gap = claim.reversed.gap if is_lower else claim.gap
    distinct: dict[Expression, _Surplus] = {}
    for surplus in _surpluses(gap, query):
        distinct.setdefault(surplus.value, surplus)
    shortest = sorted(distinct.values(), key=lambda each: length(each.value))
    if shortest and (by_divisors := _by_divisors(claim, query)):
        return by_divisors
    chains = (_through(surplus, claim, query) for surplus in shortest[:MAX_SURPLUSES])
    return min(chains, key=lambda steps: sum(step.cost for step in steps), default=[])


def _by_divisors(claim: Relation, query: Query) -> list[Move]:
    """Of two fractions that differ in one divisor, the smaller has the other's divisor plus something."""
    larger, smaller = (claim.lhs, claim.rhs)[:: 1 if ">" in claim.op else -1]
    ratio = factored(larger) * factored(smaller) ** -1
    if "=" not in claim.op or ratio.number != 1 or len(ratio.powers) != 2:
        return []
    (less, _), (more, _) = sorted(ratio.powers, key=lambda item: item[1])
    divisors = [{base for base, power in factored(each).powers if power < 0} for each in (larger, smaller)]
    if sum(power for _, power in ratio.powers) or less not in divisors[0] or more not in divisors[1]:
        return []
    extra = query.value(more - less)
    if isinstance(extra, node.Plus) or any(_plain_sign(each, query) != 1 for each in (extra, less, larger)):
        return []
    middle, bound = (replaced(smaller, {more: divisor}) for divisor in (add([less, extra]), less))
    if look(bound) != look(larger):
        return []
    is_upwards, is_plain = smaller is claim.lhs, written_alike(bound, larger)
    reason = (
        "a smaller divisor gives a larger fraction"
        if is_upwards
        else "a larger divisor gives a smaller fraction"
    )
    upwards = [
        *([] if look(middle) == look(smaller) else cheapest_chain(smaller, middle, query)),
        Move(larger if is_plain else bound, reason, op="<="),
        *([] if is_plain else [Move(larger, "simplify")]),
    ]
    return upwards if is_upwards else read_backwards(smaller, upwards)


def _through(surplus: _Surplus, claim: Relation, query: Query) -> list[Move]:
    is_lower = "<" in claim.op
    gap = claim.reversed.gap if is_lower else claim.gap
    reason = surplus.reason or _why_not_negative(surplus.value, claim)
    last = Move(claim.rhs, reason, surplus.items, op=claim.op)
    middle = add([claim.rhs, signed(is_lower, surplus.value if claim.rhs == 0 else _whole(surplus.value))])
    is_the_bound = surplus.reason and look(surplus.value) == look(gap) and claim.rhs != 0
    if unordered(middle) == unordered(claim.lhs) or is_the_bound:
        return [last]
    return [*cheapest_chain(claim.lhs, middle, query), last]


def _whole(value: Expression) -> Expression:
    return group(value) if isinstance(value, node.Plus) else value


def _is_square(part: Expression) -> bool:
    return isinstance(part, node.Power) and part.args[1] == 2


def _why_not_negative(value: Expression, claim: Relation) -> str:
    if value == 0:
        return "the two sides are equal"
    what = "it" if claim.rhs == 0 else "what is subtracted" if "<" in claim.op else "what is added"
    if claim.op in ("<", ">"):
        return f"{what} is positive"
    odd = [base for base, power in factored(value).powers if power % 2 and power > 0]
    if any(isinstance(p, node.Total) and _is_square(p.body) for base in odd for p in contents(base)):
        return "a sum of squares is not negative"
    return f"{what} is not negative" if odd and odd != [n] else "a square is not negative"


def _surpluses(gap: Expression, query: Query) -> Iterator[_Surplus]:
    """The gap as something of plain sign, perhaps times what a theorem says is not negative."""
    value = query.value(gap)
    in_names = rearranged(unfold(gap, _is_formula))
    for form in (rearranged(gap), in_names, _with_numerator_worked_out(gap, query), value):
        if _plain_sign(form, query) == 1:
            used = tuple(fact for fact in query.given if fact.op not in ("=", "!="))
            is_needed = _plain_sign(form, query, supposing=False) != 1
            yield _Surplus(form, "since {}", (used,)) if is_needed else _Surplus(form)
    algebra = Algebra(query.setting)
    whole = algebra.value(value).num
    for bound in _bounds(gap, value, query):
        with suppress(Undecided):
            if len(whole.gcd(algebra.value(query.value(bound.value)).num)) > 1:
                scales = [rearranged(gap / bound.value), query.value(value / bound.value)]
                for scale in [each for each in scales if _plain_sign(each, query) == 1][:1]:
                    yield bound._replace(value=(factored(scale) * factored(bound.value)).written())


def _is_formula(name: Expression) -> bool:
    """Whether it is defined by other names, as R² is, and not by a sum."""
    return not any(isinstance(part, node.Total) for part in written(node.unfolded(name)))


def _with_numerator_worked_out(gap: Expression, query: Query) -> Expression:
    """Over the common denominator that the two sides already have."""
    whole = as_one_fraction(gap)
    top = Product(whole.number, tuple(item for item in whole.powers if item[1] > 0))
    return (factored(query.value(top.written())) * whole * top**-1).written() if top.number else ZERO


def _plain_sign(expression: Expression, query: Query, supposing: bool = True) -> int:
    facts = [fact for fact in query.given if fact.op not in ("=", "!=")] if supposing else []
    signs = {look(n - lost): 1 for lost in (1, 2)}
    for fact in facts:
        direction = 1 if ">" in fact.op else -1
        signs |= {look(fact.gap): direction, look(fact.reversed.gap): -direction}

    def sign(part: Expression) -> int:
        if part.is_Rational:
            return sign_from_shape(part, sign)
        stated = (signs.get(look(general), 0) for general, _ in placings(part))
        return sign_from_shape(part, sign) or next(filter(None, stated), 0)

    return sign(expression)


def _bounds(gap: Expression, value: Expression, query: Query) -> Iterator[_Surplus]:
    """What a known result, a sum of squared residuals or the Cauchy-Schwarz inequality says."""
    with suppress(InputError):
        yield _Surplus(query.model.rss)
        leverages = [query.model.leverage[row, row] for row in node.rows(gap) - {node.NEW}]
        for part in dict.fromkeys([*leverages, *written(gap)]):
            for instance in query.instances(part):
                if (bound := instance.statement).op != "=" and not part.is_Rational:
                    larger, smaller = (bound.lhs, bound.rhs)[:: 1 if ">" in bound.op else -1]
                    yield _Surplus(add([larger, signed(True, smaller)]), QUOTATION, (instance,))
    sums = _sums(gap, value)
    for (f, first), (g, second) in itertools.combinations(sums.items(), 2):
        for cross in (each for m, each in sums.items() if look(m**2) == look(f * g)):
            if _plain_sign(f, query) == _plain_sign(g, query) == 1:
                bound = Relation(cross**2, "<=", multiply([first, second]))
                yield _Surplus(bound.rhs - bound.lhs, "Cauchy-Schwarz: {}", (bound,))


def _sums(*expressions: Expression) -> dict[Expression, Expression]:
    """Each sum that is written or named in them, by its summand."""
    sums: dict[Expression, Expression] = {ONE: n}
    for part in (part for each in expressions for part in written(each)):
        summed = part.definition if isinstance(part, node.Named) else part
        if isinstance(summed, node.Total) and not node.rows(summed):
            sums.setdefault(placed(summed.body, {summed.index: i}), part)
        elif isinstance(part, node.Named) and part.label == r"\bar{#1}":
            sums.setdefault(in_row(part.shown[0]), n * part)
    return sums


def _by_two_bounds(claim: Relation, query: Query) -> list[Move]:
    """Bound a sum of squares by Cauchy-Schwarz, and then compare what is left."""
    larger = claim.lhs if ">" in claim.op else claim.rhs
    for summand, squares in _sums(larger).items():
        powers = factored(summand).powers
        if not powers or any(power % 2 for _, power in powers):
            continue
        root = node.Total(i, Product(ONE, tuple((base, power // 2) for base, power in powers)).written())
        middle = rearranged(replaced(larger, {squares: root**2 / n}))
        rest = Relation(middle, ">=", claim.rhs if larger is claim.lhs else claim.lhs)
        if (steps := _by_surplus(rest, query)) and holds(Relation(larger, ">=", middle), query):
            bound = Relation(root**2, "<=", n * squares)
            downwards = [Move(middle, "Cauchy-Schwarz: {}", (bound,), op=">="), *steps]
            return downwards if larger is claim.lhs else read_backwards(larger, downwards)
    return []


def _by_covariance(claim: Relation, query: Query) -> list[Move]:
    """As in the Gauss-Markov theorem: the worse estimator is the better one plus uncorrelated noise."""
    larger, smaller = (claim.lhs, claim.rhs)[:: 1 if ">" in claim.op else -1]
    if not (isinstance(larger, node.Variance) and isinstance(smaller, node.Variance)):
        return []
    worse, better = larger.args[0], smaller.args[0]
    if query.value(Cov(worse, better) - smaller) != ZERO:
        return []
    noise, overlap = Var(worse - better), Relation(Cov(worse, better), "=", smaller)
    downwards = [
        Move(noise + 2 * overlap.lhs - smaller, "variance of a difference"),
        Move(noise + smaller, QUOTATION, (Lemma(overlap),)),
        Move(smaller, "a variance is not negative", op=claim.op.replace("<", ">")),
    ]
    return downwards if larger is claim.lhs else read_backwards(larger, downwards)


def _by_cross_term(claim: Relation, query: Query) -> list[Move]:
    """Σa² is Σb² + Σ(a - b)², if the cross term vanishes, as it does where b is a residual."""
    larger, smaller = (claim.lhs, claim.rhs)[:: 1 if ">" in claim.op else -1]
    whole, part = (squared_in(side) for side in (larger, smaller))
    if whole is None or part is None:
        return []
    rest = multiply_out(whole - unfold(part, lambda name: isinstance(name, node.Entry)), is_deviation)
    rest = (
        add(sorted(rest.args, key=lambda each: split_sign(each)[0])) if isinstance(rest, node.Plus) else rest
    )
    cross, further = node.Total(i, multiply([part, rest])), node.Total(i, rest**2)
    if query.value(cross) != ZERO:
        return []
    downwards = [
        Move(node.Total(i, node.Plus(part, rest) ** 2), "{}", (Relation(whole, "=", node.Plus(part, rest)),)),
        Move(add([smaller, 2 * cross, further]), "square, and sum term by term"),
        Move(add([smaller, further]), QUOTATION, (Lemma(Relation(cross, "=", ZERO)),)),
        Move(smaller, "a sum of squares is not negative", op=claim.op.replace("<", ">")),
    ]
    return downwards if larger is claim.lhs else read_backwards(larger, downwards)
