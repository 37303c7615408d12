"""An estimator that is linear in the response, as a constant plus weighted responses."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from slr_sym.kernel import Algebra, Ratio, Undecided
from slr_sym.kernel.ring import in_little_room
from slr_sym.language import nodes as node
from slr_sym.language.build import add, multiply, split_sign
from slr_sym.language.nodes import Expression, index_names, rows, substitute
from slr_sym.language.setting import Setting
from slr_sym.language.walk import random_sources
from slr_sym.proof.rearranging import factored


@dataclass(frozen=True)
class LinearForm:
    """constant + Σ weight·response[index] + the single responses, each with its coefficient."""

    response: node.Column
    constant: Expression
    index: node.Index
    weight: Expression
    singles: tuple[tuple[Expression, Expression], ...]

    def weight_in(self, row: Expression) -> Expression:
        return substitute(self.weight, {self.index: row})

    def written(self) -> Expression:
        outside, inside = factored(self.weight).partition(lambda base: self.index in rows(base))
        summed = node.Total(self.index, multiply([inside.written(), self.response[self.index]]))
        singles = [(factored(c) * factored(self.response[row])).written() for row, c in self.singles]
        return add([self.constant, *singles, (outside * factored(summed)).written()])


@lru_cache(maxsize=1000)
@in_little_room
def linear_form(
    expression: Expression, setting: Setting, tidy: Callable[[Expression], Expression]
) -> LinearForm:
    """Raises `Undecided` if it is not linear in the response."""
    algebra, response = Algebra(setting), setting.response
    value = algebra.value(expression)
    index = next(name for name in index_names() if name not in rows(expression))
    constant, weight, singles = algebra.of(0), algebra.of(0), []
    for monomial, numerator in algebra.split(value.num, random_sources):
        coefficient = Ratio(algebra, numerator, value.den)
        match monomial:
            case ():
                constant = coefficient
            case ((node.Entry(args=(column, row)), 1),) if column == response:
                singles.append((row, tidy(algebra.expression(coefficient))))
            case ((node.Total(args=(bound, body)), 1),):
                weight += coefficient * algebra.value(body / response[bound], {bound: index})
            case _:
                raise Undecided(f"{expression} is not linear in {response}")
    if algebra.is_random(value.den) or algebra.is_random(weight.num * weight.den):
        raise Undecided(f"{expression} is not linear in {response}")
    singles.sort(key=lambda single: split_sign(single[1])[0])
    constant_part, weight_part = (tidy(algebra.expression(part)) for part in (constant, weight))
    return LinearForm(response, constant_part, index, weight_part, tuple(singles))
