"""Rearranging an expression as a person would: multiplying out, splitting sums, replacing a part.

Nothing here is trusted. The kernel checks every line that these functions propose.
"""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import sympy

from slr_sym.kernel import Undecided
from slr_sym.language import nodes as node
from slr_sym.language.bridge import Bridge, factor_order
from slr_sym.language.build import add, divide, multiply, signed, split_sign
from slr_sym.language.nodes import (
    ONE,
    ZERO,
    Expression,
    Relation,
    definition_of,
    free_indices,
    n,
    rows,
    shape,
    substitute,
)
from slr_sym.language.walk import rewrite, written
from slr_sym.typeset.notation import ISLR, with_subscript

MAX_TERMS = 200
Keep = Callable[[Expression], object]


@dataclass(frozen=True)
class Product:
    """A number times powers of factors. A negative power is a divisor."""

    number: sympy.Rational = ONE
    powers: tuple[tuple[Expression, int], ...] = ()

    def __mul__(self, other: Product) -> Product:
        merged = dict(self.powers)
        for base, power in other.powers:
            merged[base] = merged.get(base, 0) + power
        return Product(self.number * other.number, tuple(item for item in merged.items() if item[1]))

    def __pow__(self, exponent: int) -> Product:
        return Product(self.number**exponent, tuple((base, power * exponent) for base, power in self.powers))

    def partition(self, chosen: Keep) -> tuple[Product, Product]:
        """The number with the factors that are not chosen, and the factors that are."""
        return (
            Product(self.number, tuple(item for item in self.powers if not chosen(item[0]))),
            Product(ONE, tuple(item for item in self.powers if chosen(item[0]))),
        )

    def sign_absorbed(self, keep: Keep) -> Product:
        """-(a - b)c as (b - a)c."""
        for base, power in sorted(self.powers, key=lambda item: item[1] < 0) if self.number < 0 else ():
            terms = [split_sign(part) for part in base.args] if isinstance(base, node.Plus) else []
            if (
                abs(power) == 1
                and any(negative for negative, _ in terms)
                and not (keep(base) or is_deviation(base))
            ):
                flipped = add(
                    signed(not negative, rest) for negative, rest in sorted(terms, key=lambda t: not t[0])
                )
                return Product(-self.number, tuple((flipped if b == base else b, p) for b, p in self.powers))
        return self

    def written(self) -> Expression:
        """In textbook order, with a sum or a moment after the fraction rather than on top of it."""
        return _written(self)


@lru_cache(maxsize=20_000)
def _written(product: Product) -> Expression:
    ordered = sorted(product.powers, key=lambda item: factor_order(item[0]))
    top = [_power(base, power) for base, power in ordered if power > 0]
    bottom = [_power(base, -power) for base, power in ordered if power < 0]
    trailing = _trailing(top, bottom)
    top = [node.term(product.number.p), *(factor for factor in top if factor not in trailing)]
    return multiply([divide(multiply(top), multiply([node.term(product.number.q), *bottom])), *trailing])


def is_deviation(bracket: Expression) -> bool:
    """Whether it is a value less its mean, which a textbook does not multiply out."""
    match bracket:
        case node.Plus(args=(node.Entry(column=column), node.Neg(args=(node.Named(shown=shown),)))):
            return shown == (column,)
    return False


def without_root(part: Expression) -> Expression:
    """(√a)² as a, also where the root has a name."""
    if isinstance(part, node.Power) and part.args[1] == 2:
        root = definition_of(part.args[0]) or part.args[0]
        return root.args[0] if isinstance(root, node.Sqrt) else part
    return part


def with_deviations(part: Expression) -> Expression:
    """z - z̄ - c as (z - z̄) - c."""
    if not isinstance(part, node.Plus) or len(part.args) < 3:
        return part
    terms: list[Expression] = []
    for term in part.args:
        if terms and is_deviation(pair := node.Plus(terms[-1], term)):
            terms[-1] = pair
        else:
            terms.append(term)
    return node.Plus(*terms)


def _power(base: Expression, power: int) -> Expression:
    return base if power == 1 else base**power


def _is_large(factor: Expression) -> bool:
    is_bracket = isinstance(factor, node.Plus) and any(isinstance(p, node.Over) for p in written(factor))
    return is_bracket or any(isinstance(part, node.Total | node.Moment) for part in written(factor))


def _trailing(top: list[Expression], bottom: list[Expression]) -> list[Expression]:
    return [] if any(map(_is_large, bottom)) else list(filter(_is_large, top))


def products(expression: Expression, keep: Keep = lambda _: False) -> list[Product]:
    """Multiplied out, with like terms gathered. Brackets that `keep` picks stay whole."""
    found: list[Product]
    match expression:
        case sympy.Rational():
            found = [Product(expression)]
        case node.Neg(args=(operand,)):
            found = [Product(-ONE) * each for each in products(operand, keep)]
        case node.Plus() if len(expression.args) == 1 or not keep(expression):
            found = [each for part in expression.args for each in products(part, keep)]
        case node.Times():
            found = _cross(products(factor, keep) for factor in expression.args)
        case node.Over(args=(top, bottom)):
            found = [each * factored(bottom) ** -1 for each in products(top, keep)]
        case node.Power(args=(base, power)) if power.is_Integer and abs(power) < MAX_TERMS:
            found = (
                _cross([products(base, keep)] * int(power)) if power > 0 else [factored(base) ** int(power)]
            )
        case _:
            found = [Product(ONE, ((expression, 1),))]
    gathered: dict[object, Product] = {}
    for each in found:
        like = gathered.get(frozenset(each.powers), Product(ZERO, each.powers))
        gathered[frozenset(each.powers)] = Product(like.number + each.number, like.powers)
    return [each for each in gathered.values() if each.number]


def _cross(factors: Iterable[list[Product]]) -> list[Product]:
    result = [Product()]
    for factor in factors:
        result = [a * b for a in result for b in factor]
        if len(result) > MAX_TERMS:
            raise Undecided(f"multiplied out, a line would have more than {MAX_TERMS} terms")
    return result


def factored(expression: Expression) -> Product:
    """As one product, with every bracket left whole."""
    return next(iter(products(expression, lambda _: True)), Product(ZERO))


def factorised(expression: Expression, keep: Keep) -> Expression:
    """SymPy's factors, with a minus sign in front moved into a difference."""
    bridge = Bridge(lambda part: bool(keep(part)))
    return factored(bridge.back(sympy.factor(bridge.out(expression)))).sign_absorbed(keep).written()


def multiply_out(expression: Expression, keep: Keep = lambda _: False) -> Expression:
    return add(each.written() for each in products(expression, keep))


def split_sums(expression: Expression, keep: Keep = lambda _: False) -> Expression:
    """Multiply out each summand, split its sum, and take out what does not depend on the index."""

    def split(part: Expression) -> Expression:
        if not isinstance(part, node.Total):
            return part
        terms = []
        for each in products(part.body, lambda bracket: keep(bracket) or part.index not in rows(bracket)):
            outside, inside = each.partition(lambda base: part.index in rows(base))
            terms.append((outside * factored(_summed(part.index, inside))).written())
        return add(terms)

    return replace_parts(expression, split)


def _summed(index: node.Index, summand: Product) -> Expression:
    """A constant comes n times, and δᵢⱼ picks out one row."""
    for delta in (base for base, power in summand.powers if isinstance(base, node.Delta) and power > 0):
        for row in rows(delta) - {index, node.NEW}:
            rest, _ = summand.partition({delta}.__contains__)
            return replace_parts(substitute(rest.written(), {index: row}), _without_equal_rows)
    return node.Total(index, summand.written()) if summand.powers else n


def _without_equal_rows(part: Expression) -> Expression:
    return ONE if isinstance(part, node.Delta) and part.args[0] == part.args[1] else part


def replace_parts(expression: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """Apply `change` to each part, innermost first, and tidy only around what it changed."""
    operands = () if isinstance(expression, node.Entry) else node.parts(expression)
    changed = [replace_parts(part, change) for part in operands]
    return change(expression if tuple(changed) == operands else tidily_rebuilt(expression, changed))


def tidily_rebuilt(old: Expression, operands: list[Expression]) -> Expression:
    """The node with new operands, less any zero terms, unit factors and fractions of fractions."""
    match old, operands:
        case node.Plus(), _:
            kept = [[new] if new == was else [new] if not isinstance(new, node.Plus) else new.args
                    for new, was in zip(operands, old.args, strict=True)]  # fmt: skip
            terms = [part for some in kept for part in some if split_sign(part)[1] != 0]
            return node.Plus(*(multiply([part]) for part in terms)) if len(terms) > 1 else add(terms)
        case node.Neg(), _:
            return multiply([-ONE, *operands])
        case node.Times() | node.Over(), _ if not any(map(shape, operands)):
            if isinstance(old, node.Over) and operands[1] == 0:
                raise Undecided("it divides by zero")
            top = operands if isinstance(old, node.Times) else [divide(*operands)]
            return _merged(multiply(top))
        case node.Power(), [base, power] if base in (0, 1) and power.is_Rational and power > 0:
            return base
        case node.Total() | node.Sqrt(), [sympy.S.Zero]:
            return ZERO
    return node.rebuilt(old, operands)


def _merged(product: Expression) -> Expression:
    """One fraction where the product has several, or has a factor before its fraction. Nothing cancels."""
    negative, rest = split_sign(product)
    top, bottom = ([_power(f, count) for f, count in Counter(side).items()] for side in _sides(rest))
    if not bottom:
        return signed(negative, multiply(sorted(top, key=lambda factor: factor_order(factor)[0])))
    trailing = _trailing(top, bottom) if isinstance(rest, node.Times) else []
    top = [factor for factor in top if factor not in trailing]
    fraction = divide(*(multiply(sorted(side, key=factor_order)) for side in (top, bottom)))
    return signed(negative, multiply([fraction, *trailing]))


def _sides(value: Expression) -> tuple[list[Expression], list[Expression]]:
    if isinstance(value, node.Times):
        pairs = [_sides(factor) for factor in value.args]
        return [f for top, _ in pairs for f in top], [f for _, bottom in pairs for f in bottom]
    if isinstance(value, node.Over):
        (a, b), (c, d) = map(_sides, value.args)
        return a + d, b + c
    return [value], []


@lru_cache(maxsize=20_000)
def unordered(expression: Expression) -> object:
    """Equal for expressions that differ only in the order and grouping of terms and factors."""
    operands = node.parts(expression)
    if isinstance(expression, node.Plus | node.Times) and not shape(expression):
        flat = add(operands) if isinstance(expression, node.Plus) else multiply(operands)
        if type(flat) is not type(expression):
            return unordered(flat)
        return type(flat), frozenset(Counter(map(unordered, flat.args)).items())
    if isinstance(expression, node.Entry) or not operands:
        return None, expression  # always a tuple, or SymPy would try to convert what it is compared with
    return type(expression), *map(unordered, operands)


def apply_equations(expression: Expression, equations: Sequence[Relation]) -> Expression:
    """Replace each left side by its right side. Outer matches win over inner ones."""
    holes: dict[Expression, Expression] = {}

    def mark(part: Expression) -> Expression:
        for equation in (each for each in equations if type(each.lhs) is type(part)):
            free = free_indices(rows(equation.lhs)) if equation.every else []
            # In a fixed order, so that a symmetric pattern matches the same way in every run.
            candidates = sorted(rows(part), key=lambda row: getattr(row, "label", str(row)))
            for choice in itertools.product(candidates, repeat=len(free)):
                place = dict(zip(free, choice, strict=True))
                if unordered(substitute(equation.lhs, place)) == unordered(part):
                    hole = node.Named(f"hole{len(holes)}", part)
                    holes[hole] = substitute(equation.rhs, place)
                    return hole
        operands = () if isinstance(part, node.Entry) else node.parts(part)
        return node.rebuilt(part, map(mark, operands))

    return replace_parts(mark(expression), lambda part: holes.get(part, part))


def unfold(expression: Expression, chosen: Keep) -> Expression:
    """Replace the chosen named quantities by their definitions."""

    def opened(part: Expression) -> Expression:
        return written_definition(part) if definition_of(part) is not None and chosen(part) else part

    return replace_parts(expression, opened)


@lru_cache(maxsize=2000)
def written_definition(name: Expression) -> Expression:
    """Its definition, with a square where two rows have become one, as they do in hᵢᵢ."""

    def squared(part: Expression) -> Expression:
        is_repeated = isinstance(part, node.Times) and len(set(part.args)) < len(part.args)
        return _merged(part) if is_repeated and not shape(part) else part

    definition = node.unfolded(name)
    return rewrite(definition, squared) if isinstance(name, node.Entry) else definition


def on_other_data(
    expression: Expression, columns: Mapping[node.Column, node.Column], mark: str
) -> Expression:
    """The same formula with other columns in it. The names that change get a subscript."""

    @cache
    def moved(part: Expression) -> Expression:
        if isinstance(part, node.Entry):
            return substitute(part, {part.column: moved(part.column)})
        if isinstance(part, node.Column) and part.formula is not None and part not in columns:
            formula = rewrite(part.formula, moved)
            return (
                part if formula == part.formula else node.Column(marked(part.label, mark), "derived", formula)
            )
        if (
            isinstance(part, node.Named)
            and (value := replace_parts(part.definition, moved)) != part.definition
        ):
            shown = [rewrite(operand, moved) for operand in part.shown]
            return node.Named(part.label if shown else marked(part.label, mark), value, *shown)
        return columns.get(part, part) if isinstance(part, node.Column) else part

    return rewrite(expression, moved)


def marked(label: str, mark: str) -> str:
    """The label with a further subscript."""
    if not mark:
        return label
    if label in ISLR.symbols:
        return f"<{label}:{mark}>"
    return f"{label[:-1]},{mark}>" if re.fullmatch(r"<\w+:.*>", label) else with_subscript(ISLR[label], mark)
