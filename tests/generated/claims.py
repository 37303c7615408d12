"""Seeded random estimators, and true and perturbed claims and chains about them."""

import random
from dataclasses import dataclass
from fractions import Fraction

from slr_sym.kernel import Undecided
from slr_sym.language.nodes import Abs, Entry, Neg, Over, Plus, Relation, Term, Times, substitute, term
from slr_sym.language.walk import in_row, written
from slr_sym.proof.hypotheses import restated
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405
THROUGH_ORIGIN = Model(beta1 * x)
SITUATIONS = [
    *[(ordinary, ())] * 8,
    (THROUGH_ORIGIN, ()),
    (ordinary, (Eq(x_mean, 0),)),
    (ordinary, (Eq(E(epsilon[i]), mu),)),
    (ordinary, (Eq(Var(epsilon[i]), sigma**2 * x[i] ** 2),)),
    (ordinary, (Eq(Var(epsilon[i]), 4 * sigma**2),)),
    (ordinary, (Eq(Cov(epsilon[i], epsilon[j]), sigma**2 / 2), Ne(i, j))),
]


@dataclass(frozen=True)
class Case:
    """Terms joined by relations, under a model and hypotheses. Nobody says whether it is true."""

    model: Model
    given: tuple
    terms: tuple
    ops: tuple

    @property
    def links(self):
        return [Relation(a, op, b) for a, op, b in zip(self.terms, self.ops, self.terms[1:], strict=False)]

    @property
    def setting(self):
        return restated(self.model, self.given)[0].setting


class Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.model, self.given = self.rng.choice(SITUATIONS)
        self.stated = restated(self.model, self.given)[0]

    def pick(self, *choices):
        return self.rng.choice(choices)

    def fixed(self):
        return term(self.pick(2, 3, 5, Fraction(1, 2), n, n - 1, n - 2, n - 3, x_mean, Sxx, sigma, x[1], x0))

    def weight(self):
        return self.pick(x, x - x_mean, x**2, 1 / x, x + self.fixed(), (x - x_mean) / Sxx, x - x[1])

    def linear(self, depth=1):
        model, choice = self.model, self.rng.randrange(9 if depth else 6)
        if choice < 3:
            return self.pick(*model.estimates.values(), model.slope, y_mean, Sxy, mean(epsilon))
        if choice == 3:
            return self.pick(y[1], y[n], y[i], epsilon[i], model.residual[i], model.fitted[i])
        if choice < 6:
            return total(self.weight() * self.pick(y, y, epsilon, y - y_mean, model.residual))
        first, second = self.linear(depth - 1), self.linear(depth - 1)
        return self.pick(first + self.fixed() * second, first - second, first / self.fixed(), first - beta1)

    def quadratic(self):
        model = self.model
        return self.pick(
            model.rss, model.s_squared, Syy, total(y**2), total(epsilon**2), total(model.fitted**2),
            self.linear(0) ** 2, self.linear(0) * self.linear(0), (self.linear(0) - beta1) ** 2,
        )  # fmt: skip

    def moment(self):
        choice = self.rng.randrange(5)
        if choice == 0:
            return E(self.linear())
        if choice < 3:
            return Var(self.linear())
        return Cov(self.linear(0), self.linear()) if choice == 3 else E(self.quadratic())

    def algebra(self):
        value = self.pick(self.linear, self.linear, self.quadratic, lambda: total(self.weight() * x))()
        return self.pick(value, value, value / self.fixed(), self.fixed() * value, value + self.fixed())

    def equal_to(self, value):
        """Another form of it, which is true wherever both have a value."""
        factor, choice = self.fixed(), self.rng.randrange(8)
        if choice == 0:
            return Over(Times(factor, value), factor)
        if choice == 1 and getattr(value, "definition", None) is not None:
            return value.definition
        if choice == 2:
            return Plus(value, factor, Neg(factor))
        # Now and then the usual model's answer, which the hypotheses may have made false.
        model = self.model if choice == 3 else self.stated
        try:
            worked = model.collect(value)
        except Undecided:
            return value
        return worked if getattr(worked, "size", 1) < 80 else Times(term(1), value)

    def perturbed(self, value):
        slips = {n - 2: n - 1, n - 1: n, sigma**2: sigma, Sxx: Sxy, x_mean: y_mean, beta1: beta0, n: n - 1}
        present = [old for old in slips if old in written(value)]
        if present and self.rng.random() < 0.6:
            old = self.pick(*present)
            if old != n or not any(isinstance(part, Entry) and n in part.args for part in written(value)):
                return substitute(value, {old: slips[old]})
        return self.pick(Neg(value), Times(term(2), value), Plus(value, self.fixed()), Over(value, n))

    def inequality(self):
        model, value = self.model, self.linear(0)
        sizes = [Var(value), value**2 / self.fixed(), Sxx, model.s_squared, sigma**2 / self.fixed()]
        left, right = self.pick(
            *((size, term(0)) for size in sizes),
            (Syy, model.rss),
            (Abs(value), value),
            (sqrt(value**2), value),
            (total(x**2), n * x_mean**2),
            (Var(value), Var(model.slope)),
            (Sxx * Syy, Sxy**2),
            (term(1), model.r_squared),
        )
        return (left, right), (self.pick(">=", ">=", ">", "<=", "!="),)

    def case(self):
        choice = self.rng.randrange(10)
        if choice == 0:
            terms, ops = self.inequality()
        elif choice == 1:
            value = self.linear(0)
            terms, ops = (
                (sqrt(value**2 * self.fixed() ** 2), self.pick(abs, term)(value * self.fixed())),
                ("=",),
            )
        else:
            terms = [in_row(self.moment() if choice < 6 else self.algebra())]
            for _ in range(self.pick(1, 1, 1, 2)):
                other = self.equal_to(terms[0])
                terms.append(self.perturbed(other) if self.rng.random() < 0.35 else other)
            ops = ("=",) * (len(terms) - 1)
        terms = tuple(in_row(each) if isinstance(each, Term) else each for each in terms)
        return Case(self.model, self.given, terms, ops)
