"""Certificates for inequalities between sums: sums whose every term has a sign.

They come from Cauchy-Schwarz, from writing a product of sums as one double sum, and from a tangent line.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from slr_sym.errors import InputError
from slr_sym.kernel import Algebra, Undecided
from slr_sym.kernel.ring import Poly, written_out
from slr_sym.language import nodes as node
from slr_sym.language.bridge import differentiate
from slr_sym.language.build import Ne, add, mean, multiply
from slr_sym.language.indicators import indicator
from slr_sym.language.nodes import ONE, Expression, Total, i, j, n, rows, substitute
from slr_sym.language.setting import Setting
from slr_sym.language.walk import contents, written
from slr_sym.proof.rearranging import Product, factored

MAX_SUMS, MAX_SUMMAND_SIZE, MAX_TERMS = 6, 20, 12


def for_sums(gap: Expression, setting: Setting) -> Iterator[list[Expression]]:
    """Lists of candidates for the sign of a difference, or of one of its factors."""
    algebra, short = Algebra(setting), []
    with suppress(Undecided):
        short = [
            factor for factor, _ in algebra.factors(algebra.value(gap))[1] if 1 < len(factor) <= MAX_TERMS
        ]
    in_normal_form = [key for factor in short for key in algebra.atoms_in(factor)]
    summands = _summands([*written(gap), *in_normal_form, *contents(gap)[::-1]])
    pairs = itertools.combinations([ONE, *summands], 2)
    if lagrange := [found for pair in pairs if (found := lagrange_sum(*pair)) is not None]:
        yield lagrange[:MAX_SUMS]
    with suppress(Undecided):
        if joined := [found for factor in short if (found := _as_one_sum(algebra, factor)) is not None]:
            yield joined
    with suppress(Undecided):
        if apart := [
            found for factor in short if (found := _linear_part_as_one_sum(algebra, factor)) is not None
        ]:
            yield apart
    if summands:  # what the square of a sum has beyond its squares
        yield [Total(i, Total(j, indicator(Ne(j, i)) * each * in_j(each))) for each in summands]
    if tangents := [found for summand in summands if (found := above_tangent(summand)) is not None]:
        yield tangents


def _summands(parts: list[Expression]) -> list[Expression]:
    """Those of the first few short sums among them, in the index i."""
    sums = (part for part in parts if isinstance(part, Total))
    short = (each for each in sums if not rows(each) and each.size <= MAX_SUMMAND_SIZE)
    plain = (each.body for each in short if not any(isinstance(p, Total) for p in written(each.body)))
    return list(dict.fromkeys(plain))[:MAX_SUMS]


def in_j(value: Expression) -> Expression:
    return substitute(value, {i: j})


def lagrange_sum(first: Expression, second: Expression) -> Expression | None:
    """For the summands w a² and w b²: twice Σwa² Σwb² - (Σwab)², as a double sum of squares."""
    one, other = factored(first), factored(second)
    weight = Product(ONE, tuple((base, 1) for base, power in one.powers if power % 2))
    squares = [each * weight**-1 for each in (one, other)]
    if any(power % 2 for each in squares for _, power in each.powers):
        return None
    a, b = (Product(ONE, tuple((base, p // 2) for base, p in each.powers)).written() for each in squares)
    cross = multiply([a, in_j(b)]) - multiply([in_j(a), b])
    return Total(i, Total(j, multiply([weight.written(), in_j(weight.written()), cross**2])))


def _as_one_sum(algebra: Algebra, factor: Poly) -> Expression | None:
    """A polynomial in sums as one sum or, if its degree is two, as a double sum that is symmetric."""
    terms = []
    for monomial, coefficient in algebra.split(factor, lambda key: isinstance(key, Total) and not rows(key)):
        bodies = [key.args[1] for key, power in monomial for _ in range(power)]
        terms.append((algebra.expression(coefficient), bodies))
    degree = max(len(bodies) for _, bodies in terms)
    if degree not in (1, 2) or any(rows(coefficient) for coefficient, _ in terms):
        return None
    padded = [(coefficient, [*bodies, 1 / n, 1 / n][:degree]) for coefficient, bodies in terms]
    if degree == 1:
        return Total(i, algebra.expression(algebra.value(add(c * body for c, (body,) in padded))))
    both_ways = add(c * (f * in_j(g) + in_j(f) * g) for c, (f, g) in padded)
    return Total(i, Total(j, algebra.expression(algebra.value(both_ways))))


def _linear_part_as_one_sum(algebra: Algebra, factor: Poly) -> Expression | None:
    """As n² - nΣx² + (Σx)² is nΣ(1 - x²) + (Σx)²."""
    terms = algebra.split(factor, lambda key: isinstance(key, Total))
    higher = [(monomial, c) for monomial, c in terms if sum(power for _, power in monomial) > 1]
    rest = add(multiply([algebra.expression(c), written_out(monomial)]) for monomial, c in higher)
    linear = _as_one_sum(algebra, factor - algebra.value(rest).num) if 0 < len(higher) < len(terms) else None
    return None if linear is None else node.Plus(linear, rest)


def above_tangent(summand: Expression) -> Expression | None:
    """Σf(xᵢ) - n f(x̄), as the sum of the heights of f above its tangent at the mean."""
    entries = {part for part in written(summand) if isinstance(part, node.Entry)}
    if len(entries) != 1 or summand in entries:
        return None
    entry, point = entries.pop(), node.Reserved("point")
    centre, function = mean(entry.column), substitute(summand, {entry: point})
    if rows(function):
        return None
    try:
        tangent = function + differentiate(function, point) * (entry - point)
    except InputError:
        return None
    return Total(i, summand - substitute(tangent, {point: centre}))
