"""Moments of polynomials in one draw from a population, of which some things are known.

Each E[monomial] is an indeterminate, and so is each E[monomial | some variables]. An equation that is known
is solved for its highest moment. The rest is linearity, taking out what is given, and iterated expectations.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from slr_sym.kernel.algebra import Algebra
from slr_sym.kernel.ring import Monomial, Ratio, Undecided, written_out
from slr_sym.language.nodes import Expect, Expression, Moment, Relation, Variate, n
from slr_sym.language.population import ERROR
from slr_sym.language.sampling import Draw, Given, drawn, is_sampled, replaced
from slr_sym.language.setting import Assumption, Setting
from slr_sym.language.walk import contents, domain, random_sources

MAX_SUMS = 4
Known = frozenset[Expression]
"""The draws that stand behind a bar."""


class _SolvedMoment(NamedTuple):
    """E[monomial | known] = value."""

    monomial: Monomial
    known: Known
    value: Ratio
    assumption: Assumption | None


class Population:
    """The setting has fixed predictors, and gives the response its mean if `with_model`."""

    def __init__(self, setting: Setting, with_model: bool) -> None:
        self.algebra, self._with_model = Algebra(setting), with_model
        self.used: set[Assumption] = set()
        self._rules: list[_SolvedMoment] = []
        self._unknowns: dict[Expression, tuple[Monomial, Known]] = {}
        self._worked: dict[Expression, Expression] = {}
        self._pending: set[tuple[Monomial, Known]] = set()

    def assume(self, fact: Relation, assumption: Assumption | None = None) -> bool:
        """Take on an equation about a draw. Whether it could be used up."""
        algebra, gap = self.algebra, self.value(fact.gap)
        self._worked.clear()
        moments = [atom for atom in algebra.atoms_in(gap.num) if atom in self._unknowns]
        if not moments and algebra.is_random(gap.num):
            algebra.assume_zero(gap)
            return True
        for atom in sorted(moments, key=self._height, reverse=True):
            factor, rest = divmod(gap.num, algebra.atoms[atom])
            monomial, known = self._unknowns[atom]
            if factor.is_constant() and all(self._is_known(a, known) for a in algebra.atoms_in(rest)):
                self._rules.append(
                    _SolvedMoment(monomial, known, algebra.of(-rest) / algebra.of(factor), assumption)
                )
                return True
        return bool(gap.num.is_zero())

    def _height(self, atom: Expression) -> tuple[int, int, int]:
        monomial, known = self._unknowns[atom]
        return len(known), sum(power for _, power in monomial), len(monomial)

    def value(self, expression: Expression) -> Ratio:
        """The normal form of a formula in draws and their moments."""
        return self.algebra.value(replaced(expression, (Moment, Given, Draw), self.worked))

    def worked(self, part: Expression) -> Expression:
        """A draw, or a moment of draws, in the indeterminates."""
        if part not in self._worked:
            self._worked[part] = self._work(part)
        return self._worked[part]

    def _work(self, part: Expression) -> Expression:
        setting = self.algebra.setting
        if isinstance(part, Draw):
            if not self._with_model or part.column != setting.response:
                return part
            self.used.add(Assumption.RANDOM_MODEL)
            return drawn(setting.mean) + ERROR
        moment, known = (part.moment, frozenset(part.known)) if isinstance(part, Given) else (part, Known())
        if any(map(is_sampled, contents(part))) or not all(isinstance(each, Draw) for each in known):
            raise Undecided("it mixes the sample with a draw from the population")
        if any(random_sources(need.lhs) for need in domain(moment)):
            raise Undecided("moments of a population are found for polynomials")
        first, second = (self.value(moment.args[k]) for k in (0, -1))
        if isinstance(moment, Expect):
            return self.algebra.expression(self.mean(first, known))
        product = self.mean(first * second, known)
        return self.algebra.expression(product - self.mean(first, known) * self.mean(second, known))

    def _is_known(self, atom: Expression, known: Known) -> bool:
        if atom in self._unknowns:
            return self._unknowns[atom][1] <= known
        return atom in known or not random_sources(atom)

    def _product(self, monomial: Monomial) -> Ratio:
        return self.algebra.product(self.algebra.atom(key) ** power for key, power in monomial)

    def mean(self, value: Ratio, known: Known = frozenset()) -> Ratio:
        """E[value | known]."""
        algebra, value = self.algebra, self.algebra.reduce(value)
        terms = algebra.split(value.num, lambda atom: not self._is_known(atom, known))
        is_polynomial = all(isinstance(key, Variate) for monomial, _ in terms for key, _ in monomial)
        if not is_polynomial or not all(self._is_known(a, known) for a in algebra.atoms_in(value.den)):
            raise Undecided("moments of a population are found for polynomials")
        return algebra.sum(Ratio(algebra, c, value.den) * self._of_monomial(m, known) for m, c in terms)

    def _of_monomial(self, monomial: Monomial, known: Known) -> Ratio:
        if not monomial:
            return self.algebra.of(1)
        if (monomial, known) not in self._pending:  # rules may lead round in a circle
            self._pending.add((monomial, known))
            inner = self._given_more(monomial, known)
            found = None if inner is None else self.mean(inner, known)
            self._pending.remove((monomial, known))
            if found is not None:
                return found
        atoms = {meaning: atom for atom, meaning in self._unknowns.items()}
        new = Variate(f"#{len(atoms)}") if known else Expect(written_out(monomial))
        atom = atoms.get((monomial, known), new)
        self._unknowns[atom] = monomial, known
        return self.algebra.atom(atom)

    def _given_more(self, monomial: Monomial, known: Known) -> Ratio | None:
        """Something simpler that has the same expectation, given more than is `known`."""

        def apart(more: Known) -> tuple[Monomial, Monomial]:
            outside = tuple(factor for factor in monomial if self._is_known(factor[0], more))
            return outside, tuple(factor for factor in monomial if factor not in outside)

        for rule in self._rules:
            outside, inside = apart(rule.known)
            if known <= rule.known and inside == rule.monomial:
                self.used |= {rule.assumption} if rule.assumption else set()
                return self._product(outside) * rule.value
        for atom, power in monomial:
            inner, more = self._unknowns.get(atom, ((), Known()))
            if inner and power == 1 and known <= more and not apart(more)[1]:
                others = tuple(factor for factor in monomial if factor[0] != atom)
                return self._product(others) * self._product(inner)
        return None

    def of_sample(self, factors: Sequence[Expression], in_row: Monomial) -> Ratio:
        """E of a product of sums and of entries in one row. Each sum's row is one so far, or another."""
        algebra = self.algebra

        def placed(rest: Sequence[Expression], blocks: list[Ratio]) -> Ratio:
            if not rest:
                return algebra.product(map(self.mean, blocks))
            body = self.value(drawn(rest[0].args[1]))
            others = algebra.value(n - len(blocks)) * placed(rest[1:], [*blocks, body])
            joined = ([*blocks[:k], block * body, *blocks[k + 1 :]] for k, block in enumerate(blocks))
            return algebra.sum([others, *(placed(rest[1:], each) for each in joined)])

        if len(factors) > MAX_SUMS:
            raise Undecided(f"it averages a product of more than {MAX_SUMS} sums")
        return placed(factors, [self.value(drawn(written_out(in_row)))] if in_row else [])
