"""Theorems about rows that are drawn at random.

Each limit, and each moment over the predictors too, is worked out in moments of one draw. What is left is a
claim that `theorem.prove` decides. A moment of the sample is first taken given the predictors, which is the
moment for fixed ones, and then averaged over them. An average with no formula, such as E[1/Sxx], is an
indeterminate.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from slr_sym.kernel.cited import Fact
from slr_sym.kernel.evident_signs import evident_sign
from slr_sym.kernel.laws import LawTheorem
from slr_sym.kernel.limits import expansion, is_power_sum
from slr_sym.kernel.population import Population
from slr_sym.kernel.ring import Ratio, Undecided, written_out
from slr_sym.kernel.theorem import Theorem, _grounds, check_size, is_about_random, prove
from slr_sym.language import laws
from slr_sym.language import nodes as node
from slr_sym.language.build import Eq
from slr_sym.language.nodes import NEW, ZERO, Expect, Expression, Moment, Relation, Variate, n, rows
from slr_sym.language.population import (
    exogenous_in,
    is_of_one_row,
    model_facts,
    of_a_draw,
    predictors_in,
    unlike_one_population,
    with_conditions,
    without_conditions,
)
from slr_sym.language.sampling import (
    AsymptoticVariance,
    Draw,
    Given,
    Limit,
    Plim,
    TendsInLaw,
    WholeColumn,
    columns_in,
    drawn,
    is_sampled,
    replaced,
    sides_of,
)
from slr_sym.language.setting import Assumption, Setting
from slr_sym.language.walk import contains, contents, degree, domain, meaning, random_sources

_OF_ERRORS = frozenset(each for each in Assumption if each.startswith("the errors"))


def _carried_over(used: Iterable[Assumption], setting: Setting) -> set[Assumption]:
    """The assumptions of a model with fixed predictors, as this one states them."""
    carried: set[Assumption] = {
        Assumption.RANDOM_MODEL if each == Assumption.MODEL else each for each in used
    }
    is_exogenous = setting.predictors == "random" and carried & _OF_ERRORS
    return carried | {Assumption.EXOGENOUS} if is_exogenous else carried


def is_given_predictors(claims: Sequence[Relation], setting: Setting) -> bool:
    """Whether each moment is conditional on all the values of all the predictors, and on nothing else."""
    predictors = set(map(WholeColumn, predictors_in(claims, setting)))

    def holds_of(part: Expression) -> bool:
        if isinstance(part, Given):
            is_whole = set(part.known) == predictors and setting.predictors == "random"
            return is_whole and all(map(holds_of, part.moment.args))
        if isinstance(part, Moment | Limit | Variate):
            return False
        return not contains(part, (Moment, Limit, Variate)) or all(map(holds_of, meaning(part)))

    return all(map(holds_of, sides_of(claims)))


def given_predictors(fixed: Theorem, claim: Relation, setting: Setting, given: Sequence[Relation]) -> Theorem:
    """What holds for all fixed values of the predictors holds conditionally on random ones."""
    is_same = fixed.statement == claim.map(without_conditions)
    covers = set(fixed.given) <= {fact.map(without_conditions) for fact in given}
    fits = fixed.setting == replace(setting, predictors="fixed") and is_given_predictors(
        [claim, *given], setting
    )
    if not (is_same and covers and fits):
        raise Undecided("it is not the same claim, given all the predictors")
    behind = predictors_in([claim, *given], setting)
    needs = [need.map(lambda side: with_conditions(side, behind)) for need in fixed.conditions]
    used = _carried_over(fixed.assumptions, setting)
    return Theorem(statement=claim, **_grounds(setting, (), given, needs, used, fixed.cited))


def prove_sampled(claim: Relation, setting: Setting, given: Sequence[Relation] = ()) -> Theorem:
    """Prove the claim with as little of the model as will do, or raise `Undecided`."""
    for side in sides_of([claim, *given]):
        check_size(side)
    if setting.predictors == "fixed":
        raise Undecided("it needs a model whose predictors are random")
    for with_model in (False, True):
        with suppress(Undecided):
            return Averaging(setting, claim, given, with_model, with_errors=False).theorem()
    return Averaging(setting, claim, given).theorem()


def alongside(last: Theorem, others: Sequence[Theorem]) -> Theorem:
    """The same statement, with all that the others rest on as well."""
    return Theorem(statement=last.statement, **_grounds(last.setting, [*others, last]))


def limiting_law(centre: Theorem, spread: Theorem) -> LawTheorem:
    """From plim T = θ and Avar(T) = v: √n (T - θ) tends in distribution to N(0, v)."""
    limit, variance = centre.statement, spread.statement
    fits = isinstance(limit.lhs, Plim) and variance.lhs == AsymptoticVariance(*limit.lhs.args)
    if not fits or {limit.op, variance.op} != {"="}:
        raise Undecided("the premises must give the plim and the Avar of one estimator")
    for value in (limit.rhs, variance.rhs):
        free = replaced(value, (Moment, Limit), lambda part: part if contains(part, node.Entry) else ZERO)
        if random_sources(free) or any(map(is_sampled, contents(free))) or n in contents(free):
            raise Undecided("the parameters of a limiting law cannot depend on the sample")
    estimator = limit.lhs.args[0]
    scaled = node.Sqrt(n) * (estimator if limit.rhs == ZERO else estimator - limit.rhs)
    statement = TendsInLaw(scaled, laws.Normal(ZERO, variance.rhs))
    return LawTheorem(statement=statement, independent_of=(), **_grounds(centre.setting, [centre, spread]))


class Averaging:
    """One attempt at a claim. `worked` takes an expression to moments of one draw."""

    def __init__(
        self,
        setting: Setting,
        claim: Relation,
        given: Sequence[Relation],
        with_model: bool = True,
        with_errors: bool = True,
    ) -> None:
        self._setting, self._claim, self._given = setting, claim, given
        self._fixed = replace(setting, predictors="fixed")
        exogenous = exogenous_in([claim, *given], setting)
        self._exogenous = set(exogenous) if with_errors and setting.predictors == "random" else None
        self.population = Population(self._fixed, with_model)
        self._needs: list[Relation] = []
        self._used: set[Assumption] = {Assumption.FINITE}
        self._cited: set[Fact] = set()
        self._averages: dict[Expression, Expression] = {}
        stated = []
        for fact in given:
            if (of_population := of_a_draw(fact)) is None:
                raise Undecided(f"{fact} is about one sample, and would change the law of the rows")
            stated.append(of_population)
        known = model_facts(setting, exogenous, stated) if with_errors else ()
        equations = [*known, *((fact, None) for fact in stated if fact.op == "=")]
        self._facts = [fact for fact in stated if fact.op != "="]
        for fact, assumption in sorted(equations, key=lambda pair: _place(pair[0])):
            with suppress(Undecided):  # to ignore what is known is safe
                if not self.population.assume(fact, assumption) and assumption is None:
                    self._facts.append(fact)

    def theorem(self) -> Theorem:
        """The claim, proved."""
        claim = self._claim.map(self._without_limits)
        self._needs += [need for side in (claim.lhs, claim.rhs) for need in domain(side)]
        worked = claim.map(self.worked)
        # What holds of the population goes without saying which draw, so only constants are passed on.
        facts = [fact.map(self.worked) for fact in (*self._facts, *self._needs) if _is_constant(fact)]
        spreads = [node.Variance(part) for part in contents(worked.gap) if isinstance(part, Draw)]
        rest = prove(worked, self._fixed, facts, spreads)
        needs = [*self._needs, *(need for need in rest.conditions if not contains(need.gap, Variate))]
        used = _carried_over({*self._used, *self.population.used, *rest.assumptions}, self._setting)
        has_draws = any(contains(side, Draw) for side in sides_of([self._claim, *self._given]))
        obstacle = unlike_one_population(self._claim, self._given, self._setting)
        if obstacle and (has_draws or Assumption.SAMPLING in used):
            raise Undecided(obstacle)
        basis = _grounds(self._setting, (), self._given, needs, used, self._cited)
        return Theorem(statement=self._claim, **basis)

    def worked(self, expression: Expression) -> Expression:
        """In the population's indeterminates."""
        return replaced(self._without_limits(expression), (Moment, Given, Draw), self._moment)

    def _without_limits(self, expression: Expression) -> Expression:
        return replaced(expression, Limit, self._limit)

    def _limit(self, limit: Limit) -> Expression:
        def of_sample(part: Expression) -> Expression:
            if not any(map(is_sampled, contents(part))):
                return part
            worked = self._moment(part)
            if any(type(each) is Variate for each in contents(worked)):
                raise Undecided(f"{part} has no formula, so its limit is not known")
            self._needs += (need for need in domain(part) if need not in domain(worked))
            return worked

        found = expansion(replaced(limit.args[0], (Moment, Given), of_sample), self._fixed)
        self._needs += found.needs
        self._used |= {Assumption.SAMPLING, *found.used}
        self._cited |= {Fact.LARGE_NUMBERS, Fact.CONTINUOUS_MAPPING}
        if isinstance(limit, Plim):
            return found.limit
        self._cited |= {Fact.CENTRAL_LIMIT, Fact.DELTA_METHOD}
        return node.Variance(found.influence)

    def _moment(self, part: Expression) -> Expression:
        if not any(map(is_sampled, contents(part))):
            return self.population.worked(part)
        moment, known = (part.moment, part.known) if isinstance(part, Given) else (part, ())
        in_play = rows(part) - {NEW}
        if len(in_play) > 1 or not all(isinstance(row, node.Index) for row in in_play):
            raise Undecided("a moment over the predictors is found for one row at a time, such as row i")
        if not known and is_of_one_row(part) and NEW not in rows(part) and not contains(part, WholeColumn):
            self._used.add(Assumption.SAMPLING)
            return self.population.worked(drawn(moment))
        first, second = (self.worked(moment.args[k]) for k in (0, -1))
        if any(isinstance(source, Variate) for source in random_sources(node.Plus(first, second))):
            raise Undecided("it mixes the sample with a draw from the population")
        mean = self._mean(first, known)
        if not isinstance(moment, Expect):
            mean = self._mean(node.Times(first, second), known) - mean * self._mean(second, known)
        return self.population.algebra.expression(mean)

    def _mean(self, value: Expression, known: Sequence[Expression]) -> Ratio:
        algebra = self.population.algebra

        def is_open(atom: Expression) -> bool:
            """Whether it still varies, given what is known."""
            if isinstance(atom, node.Total):
                return any(is_sampled(p) and WholeColumn(p.args[0]) not in known for p in contents(atom))
            if is_sampled(atom):
                return atom not in known and WholeColumn(atom.args[0]) not in known
            return any(map(is_open, node.parts(atom)))

        def varies(ratio: Ratio) -> bool:
            return any(is_open(atom) for poly in (ratio.num, ratio.den) for atom in algebra.atoms_in(poly))

        held = {*columns_in(known), *(column for column in columns_in([value]) if column.kind != "observed")}
        if random_sources(value) and self._exogenous is not None and held <= self._exogenous:
            premise = prove(Eq(Expect(value), Expect(value)), self._fixed)
            self._needs += premise.conditions
            self._used |= premise.assumptions
            value = Expect(value)
        ratio = algebra.value(value)
        self._used |= algebra.used
        if not varies(ratio):
            return ratio
        if known or any(is_sampled(p) and NEW in rows(p) for p in contents(algebra.expression(ratio))):
            raise Undecided("the model does not say how the rest varies, given what stands behind the bar")
        self._used.add(Assumption.SAMPLING)
        whole = self._polynomial_part(ratio, is_open)
        return self._average(whole, is_open) + self._average(ratio - whole, is_open)

    def _polynomial_part(self, ratio: Ratio, is_open: Callable[[Expression], bool]) -> Ratio:
        """Any polynomial would do. This one gives E[Σx²/Sxx] and 1 + E[n x̄²/Sxx] one form."""
        algebra = self.population.algebra
        *_, (lead, divisor) = algebra.split(ratio.den, is_open)
        whole = algebra.of(0)
        if evident_sign(algebra.expression(divisor), strict=True):
            top = dict(algebra.split(ratio.num, is_open)).get(lead)
            whole = whole if top is None or not lead else Ratio(algebra, top, divisor)
        return whole

    def _average(self, ratio: Ratio, is_open: Callable[[Expression], bool]) -> Ratio:
        """Over the rows, term by term."""
        algebra = self.population.algebra
        outside = functools.reduce(lambda a, b: a.gcd(b), (c for _, c in algebra.split(ratio.den, is_open)))
        divisor = algebra.expression(ratio.den / outside)
        terms = []
        for monomial, coefficient in algebra.split(ratio.num, is_open):
            sums = [key for key, power in monomial if is_power_sum(key) for _ in range(power)]
            entries = tuple(factor for factor in monomial if factor[0] not in sums)
            averaged = node.Over(written_out(monomial), divisor)
            if all(is_sampled(key) for key, _ in entries) and not is_open(divisor):
                mean = self.population.of_sample(sums, entries) / algebra.value(divisor)
            elif not rows(averaged) or _is_alike_in_every_row(averaged):
                unknown = Expect(Variate(f"#mean {len(self._averages)}"))
                mean = algebra.atom(self._averages.setdefault(averaged, unknown))
            else:
                raise Undecided("its average over the predictors may differ from row to row")
            terms.append(mean * Ratio(algebra, coefficient, outside))
        return algebra.sum(terms)


def _is_constant(fact: Relation) -> bool:
    return (
        not is_about_random(fact)
        and not any(map(is_sampled, contents(fact.gap)))
        and not contains(fact.gap, Given)
    )


def _place(fact: Relation) -> tuple[float, bool]:
    """Lower moments are solved for first, and among them the conditional ones, which say more."""
    moments = [part for part in contents(fact.gap) if isinstance(part, Moment)]
    orders = [degree(m.args[0]) + (0 if isinstance(m, Expect) else degree(m.args[-1])) for m in moments]
    return max(orders, default=0), not contains(fact.gap, Given)


def _is_alike_in_every_row(value: Expression) -> bool:
    """Whether its law is the same for each i: it is arithmetic of row i's values and of power sums."""
    if isinstance(value, node.Plus | node.Neg | node.Times | node.Over | node.Power | node.Sqrt):
        return all(map(_is_alike_in_every_row, value.args))
    return value.is_Rational or isinstance(value, node.Constant) or is_sampled(value) or is_power_sum(value)
