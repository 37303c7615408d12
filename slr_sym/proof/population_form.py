"""Moments of a population as a textbook writes them: in variances and covariances, where that is shorter."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache

import sympy

from slr_sym.kernel import Ratio, Undecided
from slr_sym.kernel.evident_signs import evident_sign
from slr_sym.kernel.random_rows import Averaging
from slr_sym.kernel.ring import Monomial, Poly, written_out
from slr_sym.language import nodes as node
from slr_sym.language.bridge import factor_order, term_order
from slr_sym.language.build import add, divide, multiply, split_sign
from slr_sym.language.nodes import ZERO, Expect, Expression, Relation
from slr_sym.language.sampling import Draw, columns_in, is_sampled
from slr_sym.language.setting import Setting, epsilon, x
from slr_sym.language.walk import contains, contents, random_sources, written

MAX_GROUPS = 4
_ROOTS = (node.Sqrt, node.Abs, node.Log)


def length(expression: Expression) -> int:
    """How many symbols it is written with."""
    return sum(not node.parts(part) and not part.is_Rational for part in written(expression))


def in_order(draws: Sequence[Expression]) -> list[Expression]:
    """x first, then the other predictors, then the response or the error."""
    return sorted(draws, key=lambda draw: _column_place(columns_in([draw])[0]))


def _column_place(column: node.Column) -> tuple[bool, bool, str]:
    return column.kind == "observed", column != x, column.label


def _factor_place(factor: Expression) -> tuple[object, ...]:
    base = factor.args[0] if isinstance(factor, node.Power) else factor
    columns = columns_in([base])
    if not columns:
        return 0, factor_order(factor)
    is_observed = any(column.kind == "observed" for column in columns)
    labels = list(map(_column_place, columns))
    return 1, bool(random_sources(base)), not isinstance(base, Expect), is_observed, len(columns), labels


class PopulationForm:
    """Writes what a model and hypotheses make of expressions like `subject`. The kernel checks each line."""

    def __init__(
        self, subject: Expression, setting: Setting, given: Sequence[Relation], with_model: bool = True
    ) -> None:
        claim = Relation(subject, "=", subject)
        self._averaging = Averaging(setting, claim, given, with_model, with_errors=with_model)
        self.population = self._averaging.population
        self.algebra = self.population.algebra
        self._power, self._raw = cache(self._written_power), cache(self._monomial_of)

    def value(self, expression: Expression) -> Ratio:
        """Its normal form."""
        return self.algebra.value(self._averaging.worked(expression))

    def of(self, expression: Expression) -> Expression:
        """Its shortest form. Roots stay where they stand."""
        if not any(isinstance(part, _ROOTS) for part in written(expression)):
            return self.written(self.value(expression))
        match node.rebuilt(expression, map(self.of, node.parts(expression))):
            case node.Power(args=(node.Sqrt(args=(radicand,)), power)) if power == 2:
                return radicand
            case node.Sqrt(args=(node.Power(args=(base, power)),)) if power == 2 and _is_size(base):
                return base
            case worked:
                return worked

    def written(self, value: Ratio) -> Expression:
        """In factors, or as a sum with one term for each product of the parameters."""
        algebra = self.algebra
        groups = algebra.split(value.num, lambda atom: type(atom) is node.Constant and atom != node.n)
        if not 1 < len(groups) <= MAX_GROUPS:
            return self.factored(value)
        terms = [
            self.factored(Ratio(algebra, c, value.den) * algebra.value(written_out(m))) for m, c in groups
        ]
        return min(self.factored(value), add(sorted(terms, key=term_order)), key=length)

    def factored(self, value: Ratio) -> Expression:
        """As a fraction of products."""
        number, factors = self.factors(value)
        top, bottom = (
            sorted((f if abs(p) == 1 else f ** abs(p) for f, p in factors if p * side > 0), key=_factor_place)
            for side in (1, -1)
        )
        return divide(multiply([node.term(number.p), *top]), multiply([node.term(number.q), *bottom]))

    def factors(self, value: Ratio) -> tuple[sympy.Rational, list[tuple[Expression, int]]]:
        """Its number, and its factors with their powers."""
        number, factors = self.algebra.factors(value)
        found = []
        either_way: tuple[int, Expression] | None = None
        for factor, power in factors:
            shortest = min(self._centred(factor), factor, key=lambda poly: length(self._as_sum(poly)))
            plain, flipped = self._as_sum(shortest), self._as_sum(-shortest)
            flips = _minus_signs(flipped) < _minus_signs(plain)
            number *= (-1) ** abs(power) if flips else 1
            found.append((flipped if flips else plain, power))
            if power == 1 and _minus_signs(flipped)[0] == _minus_signs(plain)[0]:
                either_way = len(found) - 1, plain if flips else flipped
        if number < 0 and either_way:  # (b - a)/c, not -(a - b)/c
            number, found[either_way[0]] = -number, (either_way[1], 1)
        return sympy.Rational(int(number.p), int(number.q)), found

    def _as_sum(self, poly: Poly) -> Expression:
        terms = [
            multiply([number, *sorted(map(self._power, monomial), key=_factor_place)])
            for monomial, number in self.algebra.terms(poly)
        ]
        return add(sorted(terms, key=_term_place))

    def _written_power(self, factor: tuple[Expression, int]) -> Expression:
        atom, power = factor
        if isinstance(atom, _ROOTS):
            atom = type(atom)(self.written(self.algebra.value(atom.args[0])))
        elif monomial := self._raw(atom):
            atom = Expect(self._product(monomial, centred=False))
        return atom if power == 1 else atom**power

    def _monomial_of(self, atom: Expression) -> Monomial:
        """What an indeterminate is the mean of, if it is that of a monomial in draws."""
        if not isinstance(atom, Expect) or contains(atom.args[0], node.Plus) or not contains(atom, Draw):
            return ()
        return self.algebra.terms(self.algebra.value(atom.args[0]).num)[0][0]

    def _product(self, monomial: Monomial, centred: bool) -> Expression:
        powers = dict(monomial)
        if not all(isinstance(draw, Draw) for draw in powers):
            return written_out(monomial)
        factors = []
        for draw in in_order(list(powers)):
            is_off_centre = centred and not self.value(Expect(draw)).num.is_zero()
            base = draw - Expect(draw) if is_off_centre else draw
            factors.append(base if powers[draw] == 1 else base ** powers[draw])
        return multiply(factors)

    def _centred(self, poly: Poly) -> Poly:
        """Each raw moment, from the highest down, as the central one less the rest of it."""
        algebra, done = self.algebra, set()
        while True:
            orders = {a: sum(p for _, p in self._raw(a)) for a in algebra.atoms_in(poly) if a not in done}
            if max(orders.values(), default=0) < 2:
                return poly
            done.add(atom := max(orders, key=orders.__getitem__))
            monomial = self._raw(atom)
            if not all(isinstance(draw, Draw) for draw, _ in monomial):
                continue
            central: Expression = Expect(self._product(monomial, centred=True))
            if orders[atom] == 2:
                draws = in_order([draw for draw, _ in monomial])
                central = node.Variance(*draws) if len(draws) == 1 else node.Covariance(*draws)
            image = algebra.atom(central) + algebra.atom(atom) - self.value(central)
            if image.den.is_one() and atom not in algebra.atoms_in(image.num):
                poly = algebra.composed(poly, {atom: image.num})


def _minus_signs(value: Expression) -> tuple[int, int]:
    """Fewer is better. Then the lesser term has the minus, as in x - E[x] and E[ε⁴] - σ⁴."""

    def weight(term: Expression) -> int:
        moments = [part for part in written(term) if isinstance(part, node.Moment)]
        if random_sources(term):
            return 4
        if contains(term, node.Covariance) or (moments and isinstance(term, node.Power)):
            return 1
        return 0 if not moments else 3 if isinstance(term, node.Moment) else 2

    terms = map(split_sign, value.args if isinstance(value, node.Plus) else [value])
    negative = [rest for is_negative, rest in terms if is_negative]
    return len(negative), sum(map(weight, negative))


def _term_place(value: Expression) -> tuple[object, ...]:
    """Plus before minus; then in the order of the model's equation, with the error last."""
    negative, rest = split_sign(value)
    columns = columns_in([rest])
    betas = [p.label for p in written(rest) if isinstance(p, node.Constant) and p.label.startswith("beta")]
    is_observed = any(column.kind == "observed" for column in columns)
    return (
        negative,
        is_observed,
        not betas,
        betas,
        not columns,
        len(columns),
        list(map(_column_place, columns)),
    )


@lru_cache(maxsize=2000)
def population_conditions(
    conditions: tuple[Relation, ...], setting: Setting, given: tuple[Relation, ...]
) -> tuple[Relation, ...]:
    """Conditions on moments as a reader would say them, such as Var(x) > 0. Each is said once."""
    said: dict[object, Relation] = {}
    for part in (part for condition in conditions for part in _said(condition, setting, given)):
        key: object = part
        if len(conditions) > 1 and epsilon in columns_in([part.gap, *(c.gap for c in conditions)]):
            with suppress(Undecided):  # Var(y) > 0 may come again, with the model put in
                key = PopulationForm(part.gap, setting, given).of(part.gap), part.op
        said.setdefault(key, part)
    known = {*given, *(replace(c, op=op) for c in said.values() if c.op == ">" for op in (">=", "!="))}
    return tuple(condition for condition in said.values() if condition not in known)


@lru_cache(maxsize=2000)
def _said(condition: Relation, setting: Setting, given: tuple[Relation, ...]) -> tuple[Relation, ...]:
    with suppress(Undecided):
        if condition.rhs == ZERO and not any(map(is_sampled, contents(condition.lhs))):
            return tuple(_on_factors(condition, PopulationForm(condition.lhs, setting, given, False)))
    return (condition,)


def _on_factors(condition: Relation, form: PopulationForm) -> Iterator[Relation]:
    value = form.value(condition.lhs)
    number, factors = form.factors(value)
    if condition.op == "!=" and number != 0:  # each factor the way round that a denominator has it
        number, factors = form.factors(value**-2)
    signed = [factor for factor, power in factors if power % 2 and not _is_size(factor)]
    if number == 0 or (condition.op != "!=" and (number < 0 or len(signed) > 1)):
        yield Relation(form.written(value), condition.op, ZERO)
    elif condition.op == ">=":  # it is enough that the one factor with a sign is not negative
        yield from (Relation(factor, ">=", ZERO) for factor in signed)
    else:
        for factor, _ in factors:
            if isinstance(factor, node.Sqrt | node.Abs):
                yield from _on_factors(Relation(factor.args[0], "!=", ZERO), form)
            elif not evident_sign(factor, strict=True):
                is_positive = _is_size(factor) or (condition.op == ">" and factor in signed)
                yield Relation(factor, ">" if is_positive else "!=", ZERO)


def _is_size(value: Expression) -> bool:
    return evident_sign(value.args[0] if isinstance(value, Expect) else value) == 1
