"""Running a formula on values that only record what is done to them.

As little as possible is left for each row to do. A value is held as a scale times a linear form, so what
does not vary with the row is gathered into coefficients, and scales pass out of products and sums.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from slr_sym.numeric.formulas.steps import Op, Recipe, RecipeStep, SignRule

Operand: TypeAlias = "Traced | int | Fraction"
_Polynomial = dict[tuple[int, ...], int]  # the place of the coefficient of each product of columns
_LEAVES = (Op.COLUMN, Op.IS_ROW)
_REDUCING = (Op.TOTAL, Op.EACH, Op.REQUIRE)
_LONGEST_POWER, _LONGEST_ROW_POWER = 32, 4096  # to be multiplied out


class Combination(NamedTuple):
    """offset + Σ coefficient × term. Each is a place, and only the terms vary with the row."""

    offset: int
    terms: tuple[tuple[int, int], ...] = ()
    """Pairs of a term and its coefficient."""


class Tracer:
    """The `rows` that a formula is given. Polynomials of up to `degree` are summed as power sums."""

    def __init__(self, degree: float) -> None:
        self.steps: list[RecipeStep] = []
        self.linear_forms: dict[int, Combination] = {}
        """What the steps at these places add up to."""
        self._places: dict[RecipeStep, int] = {}
        self._polynomials: dict[int, _Polynomial | None] = {}
        self._degree = degree
        self.zero, self.one = self._literal(fmpq(0)), self._literal(fmpq(1))
        self.n = self.value(self.step(Op.COUNT))
        """The number of rows."""

    def total(self, summand: Operand) -> "Traced":
        """The sum over the rows."""
        summand = self.traced(summand)
        if not summand.varies:
            return summand * self.n
        scale, body = summand.factored()
        polynomial = self._polynomial(body)
        if polynomial is None:
            return self.value(self.times(scale, self.step(Op.TOTAL, body)))
        found = self.zero
        for columns, coefficient in polynomial.items():
            found = self.plus(found, self.times(coefficient, self._power_sum(columns)))
        return self.value(self.times(scale, found))

    def sqrt(self, value: Operand) -> "Traced":
        """The root that is not negative."""
        return self.apply(Op.SQRT, value)

    def log(self, value: Operand) -> "Traced":
        """The natural logarithm."""
        return self.apply(Op.LOG, value)

    def require(self, value: Operand, rule: SignRule) -> "Traced":
        """Refuse data on which the value, in any row, breaks the rule."""
        return self.apply(Op.REQUIRE, value, detail=rule)

    def in_each_row(self, value: Operand) -> "Traced":
        """As a result with a value for each row, even if they are all the same."""
        return self.apply(Op.EACH, value)

    def apply(self, op: Op, *operands: Operand, detail: Any = None) -> "Traced":
        """One step, on any values."""
        return self.value(self.step(op, *(self.traced(each).place() for each in operands), detail=detail))

    def recipe(self, results: Iterable[Operand]) -> Recipe:
        """All that has been recorded, with these results."""
        values = map(self.traced, results)
        places = [(self.in_each_row(value) if value.varies else value).place() for value in values]
        return Recipe(tuple(self.steps), tuple(places))

    def traced(self, value: Operand) -> "Traced":
        """A value, or a rational number as one."""
        if isinstance(value, Traced):
            return value
        return self.value(self._literal(fmpq(value.numerator, value.denominator)))

    def value(self, at: int) -> "Traced":
        """That of the step at this place."""
        form = Combination(self.zero, ((at, self.one),)) if self.steps[at].varies else Combination(at)
        return Traced(self, self.one, form)

    def step(self, op: Op, *operands: int, detail: Any = None) -> int:
        """The place of a step, which is added unless it is there already."""
        varies = op in _LEAVES or (op not in _REDUCING and any(self.steps[at].varies for at in operands))
        step = RecipeStep(op, operands, detail, varies)
        if step not in self._places:
            self._places[step] = len(self.steps)
            self.steps.append(step)
        return self._places[step]

    def number_at(self, at: int) -> fmpq | None:
        """The rational that is written at this place, if one is."""
        return self.steps[at].detail if self.steps[at].op is Op.NUMBER else None

    def plus(self, a: int, b: int) -> int:
        """The place of the sum of two places."""
        if self.zero in (a, b):
            return b if a == self.zero else a
        first, second = self.number_at(a), self.number_at(b)
        if first is None or second is None:
            return self.step(Op.ADD, *sorted((a, b)))
        return self._literal(first + second)

    def times(self, a: int, b: int) -> int:
        """Of their product. A factor of 0 removes nothing, since the other may be undefined."""
        first, second = self.number_at(a), self.number_at(b)
        if first is not None and second is not None:
            return self._literal(first * second)
        for number, other in ((first, b), (second, a)):
            if number == 1:
                return other
            if number == -1:
                step = self.steps[other]
                return step.operands[0] if step.op is Op.NEGATE else self.step(Op.NEGATE, other)
        return self.step(Op.MULTIPLY, *sorted((a, b)))

    def over(self, a: int, b: int) -> int:
        """Of their quotient."""
        divisor = self.number_at(b)
        if divisor and (divisor in (1, -1) or self.number_at(a) is not None):
            return self.times(a, self._literal(1 / divisor))
        return self.step(Op.DIVIDE, a, b)

    def _literal(self, number: fmpq) -> int:
        return self.step(Op.NUMBER, detail=number)

    def _power_sum(self, columns: tuple[int, ...]) -> int:
        if not columns:
            return self.step(Op.COUNT)
        product = self.one
        for column in columns:
            product = self.times(product, self.step(Op.COLUMN, detail=column))
        return self.step(Op.TOTAL, product, detail=columns)

    def _polynomial(self, at: int) -> _Polynomial | None:
        if at not in self._polynomials:
            self._polynomials[at] = self._multiplied_out(at)
        return self._polynomials[at]

    def _multiplied_out(self, at: int) -> _Polynomial | None:
        step = self.steps[at]
        if not step.varies:
            return {(): at}
        if step.op is Op.COLUMN:
            return {(step.detail,): self.one}
        if step.op not in (Op.ADD, Op.NEGATE, Op.MULTIPLY):
            return None
        parts = [part for part in map(self._polynomial, step.operands) if part is not None]
        if len(parts) < len(step.operands):
            return None
        if step.op is Op.NEGATE:
            parts.append({(): self._literal(fmpq(-1))})
        first, second = parts
        if step.op is Op.ADD:
            terms = [*first.items(), *second.items()]
        elif max(map(len, first)) + max(map(len, second)) > self._degree:
            return None
        else:
            terms = [(tuple(sorted(a + b)), self.times(first[a], second[b])) for a in first for b in second]
        found: _Polynomial = {}
        for columns, coefficient in terms:
            found[columns] = self.plus(found.get(columns, self.zero), coefficient)
        return found


class Traced:
    """A scale times a linear form. It has + - * / ** and abs, with others and with rational numbers."""

    def __init__(self, trace: Tracer, scale: int, form: Combination) -> None:
        self._trace, self._scale, self._form = trace, scale, form

    @property
    def varies(self) -> bool:
        """Whether it has a value in each row."""
        return bool(self._form.terms)

    def factored(self) -> tuple[int, int]:
        """The places of two factors: one that does not vary with the row, and the rest."""
        trace, (offset, terms) = self._trace, self._form
        if not terms:
            return offset, trace.one
        if len(terms) == 1 and offset == trace.zero:
            ((term, coefficient),) = terms
            return trace.times(self._scale, coefficient), term
        found = trace.zero
        for term, coefficient in terms:
            found = trace.plus(found, trace.times(coefficient, term))
        found = trace.plus(found, offset)
        trace.linear_forms[found] = self._form
        return self._scale, found

    def place(self) -> int:
        """Where its value stands, once the steps that it still needs are added."""
        return self._trace.times(*self.factored())

    def entry(self, row: int) -> "Traced":
        """A column's value in one row, from 0. Row -1 is the last."""
        trace, (offset, terms) = self._trace, self._unscaled()
        for term, coefficient in terms:
            entry = trace.step(Op.ENTRY, detail=(trace.steps[term].detail, row))
            offset = trace.plus(offset, trace.times(coefficient, entry))
        return trace.value(offset)

    def _unscaled(self) -> Combination:
        trace, (offset, terms) = self._trace, self._form
        return Combination(
            offset if offset == trace.zero else trace.times(self._scale, offset),
            tuple((term, trace.times(self._scale, coefficient)) for term, coefficient in terms),
        )

    def _parts(self) -> tuple[int, "Combination | None"]:
        """A scale, and the form unless that is a mere number."""
        return (self._scale, self._form) if self.varies else (self._form.offset, None)

    def _scaled(self, scale: int, form: Combination | None) -> "Traced":
        return self._trace.value(scale) if form is None else Traced(self._trace, scale, form)

    def __add__(self, other: Operand) -> "Traced":
        trace = self._trace
        first, second = self._unscaled(), trace.traced(other)._unscaled()
        terms = dict(first.terms)
        for term, coefficient in second.terms:
            terms[term] = trace.plus(terms.get(term, trace.zero), coefficient)
        form = Combination(trace.plus(first.offset, second.offset), tuple(sorted(terms.items())))
        return Traced(trace, trace.one, form)

    def __mul__(self, other: Operand) -> "Traced":
        trace = self._trace
        other = trace.traced(other)
        if self.varies and other.varies:
            (a, first), (b, second) = self.factored(), other.factored()
            return self._scaled(trace.times(a, b), trace.value(trace.times(first, second))._form)
        (a, form), (b, other_form) = self._parts(), other._parts()
        return self._scaled(trace.times(a, b), form or other_form)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Operand) -> "Traced":
        trace = self._trace
        other = trace.traced(other)
        if other.varies:
            (a, first), (b, second) = self.factored(), other.factored()
            return self._scaled(trace.over(a, b), trace.value(trace.over(first, second))._form)
        scale, form = self._parts()
        return self._scaled(trace.over(scale, other.place()), form)

    def __rtruediv__(self, other: Operand) -> "Traced":
        return self._trace.traced(other) / self

    def __neg__(self) -> "Traced":
        return self * -1

    def __sub__(self, other: Operand) -> "Traced":
        return self + -self._trace.traced(other)

    def __rsub__(self, other: Operand) -> "Traced":
        return -self + other

    def __abs__(self) -> "Traced":
        return self._trace.apply(Op.ABSOLUTE, self)

    def __pow__(self, exponent: Operand) -> "Traced":
        trace = self._trace
        power = trace.number_at(trace.traced(exponent).place())
        longest = _LONGEST_ROW_POWER if self.varies else _LONGEST_POWER
        if power is None or power.q > 2 or abs(power) > longest:
            return trace.apply(Op.POWER, self, exponent)
        return (self if power.q == 1 else trace.sqrt(self))._by_squaring(int(power.p))

    def _by_squaring(self, power: int) -> "Traced":
        if power == 0:  # which is undefined just where this is
            return self / self
        if power < 0:
            return 1 / self._by_squaring(-power)
        if power == 1:
            return self
        square = (self * self)._by_squaring(power // 2)
        return square * self if power % 2 else square
