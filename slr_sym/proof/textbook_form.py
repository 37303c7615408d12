"""From a normal form in raw power sums to the form that a textbook would print.

The sums are rewritten about the means in each possible way, each rewriting is factored or split into
terms, and the shortest wins. Like every other proposed line, the result is then checked by the kernel.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import sympy

from slr_sym.kernel import Algebra, Ratio, Undecided
from slr_sym.kernel.evident_signs import evident_sign
from slr_sym.kernel.ring import Poly, in_little_room
from slr_sym.kernel.summation import Rows
from slr_sym.kernel.supposing import Supposing
from slr_sym.kernel.theorem import check_size, needs_signs
from slr_sym.language import nodes as node
from slr_sym.language.bridge import factor_order, term_order
from slr_sym.language.build import add, centred_sum, mean, multiply, split_sign
from slr_sym.language.nodes import ONE, Expression, n, rows, substitute
from slr_sym.language.setting import Setting
from slr_sym.language.walk import contents, written
from slr_sym.proof.rearranging import Product, factored, is_deviation, replace_parts, unfold, unordered

_FUNCTIONS = (node.Sqrt, node.Abs, node.Log)
_COUNTS = (["n"], ["m"], ["k"], ["i"])
MAX_SPLIT_TERMS, MAX_PRINTED_TERMS = 8, 400


@dataclass(frozen=True)
class Centring:
    """The names of the means and of the sums of products about them, with the weights behind both."""

    weight: node.Column | None = None
    mean: Callable[[node.Column], Expression] = mean
    cross: Callable[[node.Column, node.Column], Expression] = centred_sum


PLAIN = Centring()


def collect(
    expression: Expression,
    setting: Setting,
    centrings: Sequence[Centring] = (PLAIN,),
    by: Sequence[Expression] = (),
    given: Sequence[node.Relation] = (),
) -> Expression:
    """Its simplest form, with moments worked out. Terms may be grouped `by` these constants."""
    return _collect(expression, setting, tuple(centrings), tuple(by), tuple(given))


@lru_cache(maxsize=2000)
@in_little_room
def _collect(
    expression: Expression,
    setting: Setting,
    centrings: Sequence[Centring],
    by: Sequence[Expression],
    given: Sequence[node.Relation],
) -> Expression:
    check_size(expression)
    algebra = Supposing(setting, sorted(rows(expression), key=str))
    algebra.assume([fact for fact in given if not fact.compares_rows])
    value = algebra.value(expression)

    def again(part: Expression) -> Expression:
        return collect(part, setting, centrings, by, given)

    if any(isinstance(key, _FUNCTIONS) for key in algebra.atoms_in(value.num) + algebra.atoms_in(value.den)):
        while (opened := unfold(expression, needs_signs)) != expression:
            expression = opened
        return _with_roots(expression, again)
    parameters = [*by, *(c for part in setting.formulas for c in contents(part))]
    apart = _Collector(algebra, expression, centrings, again).best(value, parameters)
    # That took two rows to be different rows. If they may be the same, add what changes then.
    match sorted(rows(expression) - {node.NEW}, key=lambda row: (isinstance(row, node.Index), str(row))):
        case [first, node.Index() as second]:
            jump = again(substitute(node.Plus(expression, node.Neg(apart)), {second: first}))
            return add([multiply([jump, node.Delta(first, second)]), apart])
    return apart


def _with_roots(expression: Expression, again: Callable[[Expression], Expression]) -> Expression:
    """Each radicand collected; then with factors cancelled, or under one root, if that is shorter."""

    def collected(part: Expression) -> Expression:
        if isinstance(part, _FUNCTIONS):
            return _outside_root(part.func(again(part.args[0])))
        return again(part) if isinstance(part, node.Moment) and not needs_signs(part) else part

    plain = replace_parts(expression, collected)
    forms = [plain, factored(plain).written()]
    roots = [base.args[0] for base, _ in factored(plain).powers if isinstance(base, node.Sqrt)]
    beside_root = [base for base, _ in factored(plain).powers if unordered(base) in map(unordered, roots)]
    rest, positive = factored(plain).partition(lambda base: evident_sign(base) == 1 or base in beside_root)
    if len(roots) > 1 or beside_root:
        square = multiply(
            (base.args[0] ** power if isinstance(base, node.Sqrt) else base ** (2 * power))
            for base, power in positive.powers
        )
        for power in (1, -1) if not needs_signs(square) else ():
            root = _outside_root(node.Sqrt(again(square**power)))
            forms.append((rest * factored(root) ** power).written())
    return min(forms, key=length)


class _ClosedNames(Algebra):
    """Normal forms in which names, sums, roots and brackets such as (x - x̄) stay as they are."""

    def _value(self, expression: Expression, at: Rows) -> Ratio:
        is_power = isinstance(expression, node.Power) and expression.args[1].is_Integer
        is_open = is_power or isinstance(expression, node.Plus | node.Neg | node.Times | node.Over)
        if expression.is_Rational or (is_open and not is_deviation(expression)):
            return super()._value(expression, at)
        return self.atom(expression)


@lru_cache(maxsize=2000)
@in_little_room
def rearranged(expression: Expression) -> Expression:
    """Its shortest form by school algebra alone, which opens no name and no sum."""
    if any(isinstance(part, node.Sqrt) for part in written(expression)):
        expression = _with_roots(expression, rearranged)
    algebra = _ClosedNames(Setting())
    return _Collector(algebra, expression, (), rearranged).shortest(algebra.value(expression))


def as_one_fraction(expression: Expression) -> Product:
    """Over a common denominator and in factors, by school algebra alone."""
    algebra = _ClosedNames(Setting())
    return _Collector(algebra, expression, (), rearranged).in_factors(algebra.value(expression))


def _is_count(bracket: Expression) -> bool:
    """Whether it is n less a number or a symbol, as degrees of freedom are."""
    return n in bracket.args and not any(node.parts(split_sign(part)[1]) for part in bracket.args)


def _outside_root(value: Expression) -> Expression:
    """√(σ² a) as σ√a."""
    if not isinstance(value, node.Sqrt):
        return value
    product = factored(value.args[0])
    squares = [base for base, power in product.powers if power % 2 == 0 and getattr(base, "positive", False)]
    inside, outside = product.partition(squares.__contains__)
    halved = Product(ONE, tuple((base, power // 2) for base, power in outside.powers))
    if inside.number == 1 and all(power < 0 for _, power in inside.powers):
        return (
            halved * factored(node.Sqrt((inside**-1).written())) ** -1 if inside.powers else halved
        ).written()
    return multiply([halved.written(), node.Sqrt(inside.written())])


@lru_cache(maxsize=20_000)
def length(expression: Expression) -> float:
    """How much there is to read."""
    weights = {node.Total: 1.5, node.Neg: 0.1, node.Plus: 0.2, node.Over: 0.1, node.Times: 0, node.Power: 0}
    parts = [part for part in written(expression) if not isinstance(part, node.Entry)]
    firsts = [expression, *(part.args[0] for part in parts if isinstance(part, node.Plus))]
    leading_minus = 0.5 * sum(split_sign(first)[0] for first in firsts)
    return leading_minus + sum(weights.get(type(part), 0.4 if part.is_Rational else 1) for part in parts)


class _Collector:
    def __init__(
        self,
        algebra: Algebra,
        source: Expression,
        centrings: Sequence[Centring],
        again: Callable[[Expression], Expression],
    ) -> None:
        self.algebra, self.centrings, self.again = algebra, centrings, again
        self.brackets = {unordered(part) for part in contents(source) if isinstance(part, node.Plus)}
        self._best_sign: dict[str, Product] = {}

    def best(self, value: Ratio, parameters: Sequence[Expression]) -> Expression:
        algebra = self.algebra
        self.parameters = {c for c in parameters if isinstance(c, node.Constant) and c != n}
        forms = [self._best_basis(value)]
        is_parameter = self.parameters.__contains__
        groups = algebra.split(value.num, is_parameter)
        if 1 < len(groups) <= MAX_SPLIT_TERMS and not any(map(is_parameter, algebra.atoms_in(value.den))):
            terms = [
                (Product(ONE, monomial) * factored(self._best_basis(Ratio(algebra, coefficient, value.den))))
                for monomial, coefficient in groups
            ]
            forms.insert(0, add(sorted((t.written() for t in terms), key=term_order)))
        return min(forms, key=length)

    def shortest(self, value: Ratio) -> Expression:
        return node.ZERO if value.num.is_zero() else min(self._forms(value), key=length)

    def _best_basis(self, value: Ratio) -> Expression:
        if value.num.is_zero():
            return node.ZERO
        distinct = {(str(ratio.num), str(ratio.den)): ratio for ratio in self._bases(value)}
        rewritten = sorted(distinct.values(), key=lambda ratio: len(ratio.num) + len(ratio.den))
        fewest = len(rewritten[0].num) + len(rewritten[0].den)
        if fewest > MAX_PRINTED_TERMS:
            raise Undecided(f"its simplest form has more than {MAX_PRINTED_TERMS} terms")
        close = [ratio for ratio in rewritten if len(ratio.num) + len(ratio.den) <= 2 * fewest + 2]
        return min((form for ratio in close[:5] for form in self._forms(ratio)), key=length)

    def _bases(self, value: Ratio) -> Iterator[Ratio]:
        """The value with each set of columns measured from its mean."""
        algebra = self.algebra
        atoms = list(dict.fromkeys([*algebra.atoms_in(value.num), *algebra.atoms_in(value.den)]))
        summed = {p.column for key in atoms for p in written(key) if isinstance(p, node.Entry) and p != key}
        summed = {column for column in summed if column.kind != "positive"}  # weights and variances
        # A single value, or a constant that plays the part of one, may also be measured from the mean.
        points = [key for key in atoms if isinstance(key, node.Constant) and key not in self.parameters]
        singles = [key for key in atoms if isinstance(key, node.Entry)]
        with_entries: list[Sequence[Expression]] = [
            [],
            *[singles] * bool(singles),
            *([*singles, point] for point in points[:3] if not point.positive),
        ]
        for centring in self.centrings:
            columns = sorted(summed - {centring.weight}, key=lambda column: factor_order(column[node.i]))[:4]
            # With three columns or more, mixing centred and raw ones is slow, and seldom shorter.
            for count in range(len(columns), 0, -1)[: 1 if len(columns) > 2 else None]:
                for centred, entries in itertools.product(
                    itertools.combinations(columns, count), with_entries
                ):
                    images = {key: self._image(key, centring, centred, entries) for key in atoms}
                    yield self._mapped(value.num, images) / self._mapped(value.den, images)
        yield value

    def _mapped(self, poly: Poly, images: dict[Expression, Ratio]) -> Ratio:
        algebra = self.algebra
        if all(image.den.is_one() for image in images.values()):  # nearly always, and quicker
            return algebra.of(algebra.composed(poly, {key: image.num for key, image in images.items()}))
        return algebra.sum(
            algebra.product([algebra.of(coefficient), *(images[key] ** power for key, power in monomial)])
            for monomial, coefficient in algebra.split(poly, images.__contains__)
        )

    def _image(
        self,
        key: Expression,
        centring: Centring,
        centred: Sequence[node.Column],
        entries: Sequence[Expression],
    ) -> Ratio:
        algebra = self.algebra
        if (
            key in entries
            and (column := key.column if isinstance(key, node.Entry) else centred[0]) in centred
        ):
            return algebra.atom(key - centring.mean(column)) + algebra.atom(centring.mean(column))
        if not isinstance(key, node.Total):
            return algebra.atom(key)
        factors_of_body = factored(key.body).powers
        powers = [(b, p) for b, p in factors_of_body if isinstance(b, node.Entry) and rows(b) == {key.index}]
        if len(powers) < len(factors_of_body):
            # The index is in a denominator or a root, so only the summand can be tidied.
            outside, inside = factored(self.again(key.body)).partition(lambda base: key.index in rows(base))
            factors = (algebra.atom(base) ** power for base, power in outside.powers)
            return algebra.product(
                [algebra.of(outside.number), *factors, algebra.atom(node.Total(key.index, inside.written()))]
            )
        moved = [(base.column, p) for base, p in powers if base.column in centred and p > 0]
        moved.sort(key=lambda item: factor_order(item[0][node.i]))
        rest = Product(ONE, tuple((base, p) for base, p in powers if (base.column, p) not in moved))
        terms = []
        for kept in itertools.product(*(range(power + 1) for _, power in moved)):
            pairs = list(zip(moved, kept, strict=True))
            means = (algebra.atom(centring.mean(column)) ** (power - k) for (column, power), k in pairs)
            ways = algebra.of(math.prod(math.comb(power, k) for (_, power), k in pairs))
            deviations = [column for (column, _), k in pairs for _ in range(k)]
            terms.append(
                algebra.product([ways, *means, self._centred(key.index, rest, deviations, centring)])
            )
        return algebra.sum(terms)

    def _centred(
        self, index: node.Index, rest: Product, columns: list[node.Column], centring: Centring
    ) -> Ratio:
        """The sum of `rest` times the deviations of the columns."""
        weighted = rest.written() == (ONE if centring.weight is None else centring.weight[index])
        if weighted and len(columns) in (1, 2):
            return self.algebra.atom(centring.cross(*columns)) if len(columns) == 2 else self.algebra.of(0)
        for column in columns:
            rest *= factored(column[index] - centring.mean(column))
        return self.algebra.atom(node.Total(index, rest.written()) if rest.powers else n)

    def _forms(self, value: Ratio) -> Iterator[Expression]:
        """Factored; and with its longest factor split into fractions."""
        algebra = self.algebra
        yield self.in_factors(value).written()
        above = [factor for factor, power in algebra.factors(value)[1] if power == 1 and len(factor) > 1]
        longest = max(above, key=len, default=None)
        if longest is not None and len(longest) <= MAX_SPLIT_TERMS and not value.den.is_constant():
            number, _ = algebra.factors(value)
            front = algebra.of(value.num / longest)
            front = front / algebra.of(front.num.leading_coefficient() * (1 if number > 0 else -1))
            inner = value / front
            for pieces in self._splits(inner):
                for sign in (algebra.of(1), algebra.of(-1)):
                    terms = (self.in_factors(piece * sign).written() for piece in pieces)
                    yield multiply(
                        [self.in_factors(front * sign).written(), add(sorted(terms, key=term_order))]
                    )

    def _splits(self, value: Ratio) -> Iterator[list[Ratio]]:
        """Term by term; or into the terms with and without one atom, which may complete a square."""
        algebra = self.algebra
        atoms = algebra.atoms_in(value.num)
        below = atoms if len(value.den) > 1 else algebra.atoms_in(value.den)
        for chosen in [atoms, *([atom] for atom in atoms if atom in below)]:
            yield [
                algebra.product([Ratio(algebra, c, value.den), *(algebra.atom(k) ** p for k, p in monomial)])
                for monomial, c in algebra.split(value.num, chosen.__contains__)
            ]

    def in_factors(self, value: Ratio) -> Product:
        number, factors = self.algebra.factors(value)
        product = Product(sympy.Rational(int(number.p), int(number.q)))
        for factor, power in factors:
            if (key := str(factor)) not in self._best_sign:
                as_is, negated = self._polynomial(factor), self._polynomial(-factor)
                flip = self._awkwardness(negated) < self._awkwardness(as_is)
                self._best_sign[key] = Product(-ONE if flip else ONE, ((negated if flip else as_is, 1),))
            product *= self._best_sign[key] ** int(power)
        for power in (1, -1, 2, -2):
            if {(n + 1, power), (n - 1, power)} <= set(product.powers):
                product *= Product(powers=((n**2 - 1, power), (n + 1, -power), (n - 1, -power)))
        return product.sign_absorbed(
            lambda bracket: unordered(bracket) in self.brackets or _is_count(bracket)
        )

    def _polynomial(self, poly: Poly) -> Expression:
        terms = [Product(number, monomial).written() for monomial, number in self.algebra.terms(poly)]
        if [getattr(key, "label", "") for key in self.algebra.atoms_in(poly)] in _COUNTS:  # n + 1, not 1 + n
            terms.reverse()
            return add(sorted(terms, key=lambda each: split_sign(each)[0]))
        return add(sorted(terms, key=term_order))

    def _awkwardness(self, value: Expression) -> tuple[object, ...]:
        """Prefer the user's own bracket, then few minus signs, n - 2 to 2 - n, and a - b² to b² - a."""
        terms = [split_sign(t) for t in (value.args if isinstance(value, node.Plus) else [value])]
        minus = [rest for negative, rest in terms if negative]
        squares = sum(isinstance(rest, node.Power) for rest in minus)
        is_share = ONE in minus and any(getattr(rest, "label", "") == "rho" for _, rest in terms)  # 1 - ρ
        return unordered(value) not in self.brackets, len(minus), n in minus, -squares, is_share
