"""Limits of estimators, as moments of the population, by four cited theorems.

An estimator is written as nᵏ (g(M) + O(1/n)), where M are the means over the rows of monomials. Each mean
tends to its expectation μ (the law of large numbers), so for k = 0 the estimator tends to g(μ) (continuous
mapping), and √n times its error has the variance of g'(μ)·M in one row (the central limit theorem, with the
delta method). That needs each divisor and radicand to keep clear of zero in the limit.

It decides sums of polynomials, and any arithmetic, root or logarithm of those.
"""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from slr_sym.errors import InputError
from slr_sym.kernel.algebra import Algebra
from slr_sym.kernel.ring import Poly, Undecided, written_out
from slr_sym.language import nodes as node
from slr_sym.language.bridge import differentiate
from slr_sym.language.build import add, divide, multiply
from slr_sym.language.nodes import NEW, ZERO, Constant, Expression, Relation, n, rows, substitute
from slr_sym.language.sampling import Given, Limit, drawn, is_sampled
from slr_sym.language.setting import Assumption, Setting
from slr_sym.language.walk import contains, contents, domain, random_sources

_KINKS = (node.Sqrt, node.Abs, node.Log)


def slope_in(formula: Expression, variable: Constant) -> Expression:
    """The derivative that the delta method needs."""
    try:
        return differentiate(formula, variable)
    except InputError:
        raise Undecided("the delta method is not applied to an absolute value or an indicator") from None


class Expansion(NamedTuple):
    """An estimator's `limit` is g(μ), and its `influence` is g'(μ)·M in one draw."""

    limit: Expression
    formula: Expression
    monomials: dict[Constant, Expression]
    needs: tuple[Relation, ...]
    used: frozenset[Assumption]
    order: Fraction

    @property
    def influence(self) -> Expression:
        if -1 < self.order < 0:
            raise Undecided("it shrinks so slowly that √n times it does not tend to 0")
        means = {mean: node.Expect(monomial) for mean, monomial in self.monomials.items()}
        slopes = {mean: substitute(slope_in(self.formula, mean), means) for mean in means}
        return add(multiply([slopes[mean], monomial]) for mean, monomial in self.monomials.items())


@lru_cache(maxsize=1000)
def expansion(estimator: Expression, setting: Setting) -> Expansion:
    """Raises `Undecided` unless the estimator has a limit of this kind. The setting has fixed predictors."""
    if random_sources(estimator) & {p for p in contents(estimator) if isinstance(p, node.Variate)}:
        raise Undecided("a limit is taken of an estimator, and not of a single draw")
    if rows(estimator) - {NEW} or any(is_sampled(p) and NEW in rows(p) for p in contents(estimator)):
        raise Undecided(f"{estimator} depends on a single row, which does not settle as n grows")
    if contains(estimator, (Given, Limit)) or any(
        isinstance(part, node.Moment) and contains(part, node.Entry) for part in contents(estimator)
    ):
        raise Undecided("it takes the limit of a moment or of a limit")
    orders = _Orders(setting)
    order, formula = orders.leading(estimator)
    if order > 0:
        raise Undecided(f"{estimator} may grow with n")
    formula = formula if order == 0 else ZERO
    needs = []
    for need in domain(estimator):
        if need.rows - {NEW}:
            raise Undecided(f"it needs {need} in every row: limits are found for sums of polynomials")
        needs.append(Relation(orders.leading(need.lhs)[1], "!=" if need.op == "!=" else ">", ZERO))
    needs += [Relation(size, "!=", ZERO) for size in orders.sizes]
    means = {mean: node.Expect(monomial) for mean, monomial in orders.monomials.items()}
    at_means = tuple(need.map(lambda side: substitute(side, means)) for need in needs)
    used = frozenset(orders.algebra.used)
    return Expansion(substitute(formula, means), formula, orders.monomials, at_means, used, order)


class _Orders:
    """Leading terms in n. Each mean of a monomial is a constant here, listed in `monomials`."""

    def __init__(self, setting: Setting) -> None:
        self.algebra = Algebra(setting)
        self.monomials: dict[Constant, Expression] = {}
        self.sizes: list[Expression] = []  # what stands in an absolute value

    def leading(self, value: Expression) -> tuple[Fraction, Expression]:
        """k and g, where the value is nᵏ (g + O(1/n)). g may be zero."""
        if not any(map(_is_irrational, contents(value))):
            ratio = self.algebra.value(value)
            (up, top), (down, bottom) = self._of_polynomial(ratio.num), self._of_polynomial(ratio.den)
            return Fraction(up - down), divide(top, bottom)
        if (definition := node.definition_of(value)) is not None:
            return self.leading(definition)
        if isinstance(value, node.Total | node.Moment):
            raise Undecided("limits are found for sums of polynomials")
        orders, terms = zip(*map(self.leading, node.parts(value)), strict=True)
        match value:
            case node.Plus() if all((order - orders[0]).denominator == 1 for order in orders):
                return max(orders), add(t for k, t in zip(orders, terms, strict=True) if k == max(orders))
            case node.Neg() | node.Times():
                return sum(orders, Fraction()), type(value)(*terms)
            case node.Over():
                return orders[0] - orders[1], node.Over(*terms)
            case node.Sqrt():
                return orders[0] / 2, node.Sqrt(*terms)
            case node.Abs():
                self.sizes.append(terms[0])
                return orders[0], node.Sqrt(node.Power(terms[0], node.term(2)))
            case node.Power(args=(_, exponent)) if exponent.is_Rational:
                return orders[0] * Fraction(exponent.p, exponent.q), node.Power(terms[0], exponent)
            case node.Log() if orders[0] == 0:
                return orders[0], node.Log(*terms)
        raise Undecided(f"no limit was found for {value}")

    def _of_polynomial(self, poly: Poly) -> tuple[int, Expression]:
        """Each sum is n times a mean."""
        algebra = self.algebra
        terms = algebra.split(poly, lambda atom: atom == n or isinstance(atom, node.Total))
        for atom in (atom for _, coefficient in terms for atom in algebra.atoms_in(coefficient)):
            if any(part == n or is_sampled(part) for part in contents(atom)):  # an indicator, say
                raise Undecided(f"no limit was found for {atom}")
        order = max((sum(power for _, power in monomial) for monomial, _ in terms), default=0)
        leading = [
            multiply([algebra.expression(c), written_out(tuple((self._mean(s), p) for s, p in m if s != n))])
            for m, c in terms
            if sum(power for _, power in m) == order
        ]
        for atom in (atom for monomial, _ in terms for atom, _ in monomial if atom != n):
            self._mean(atom)  # those of lower order must settle too
        return order, add(leading)

    def _mean(self, total: Expression) -> Constant:
        if not is_power_sum(total):
            raise Undecided("limits are found for sums of polynomials")
        body = total.args[1]
        names = {monomial: mean for mean, monomial in self.monomials.items()}
        mean = names.get(drawn(body), Constant(f"#{len(names)}"))
        self.monomials[mean] = drawn(body)
        return mean


def _is_irrational(part: Expression) -> bool:
    return isinstance(part, _KINKS) or (isinstance(part, node.Power) and not part.args[1].is_Integer)


def is_power_sum(total: Expression) -> bool:
    """Whether an atom of a normal form is the sum of a product of one row's values, such as Σx²y."""
    return (
        isinstance(total, node.Total)
        and not rows(total)
        and all(
            is_sampled(part) or part.is_Integer or isinstance(part, node.Times | node.Power)
            for part in contents(total.body)
        )
    )
