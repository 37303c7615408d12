"""One pass over the rows on sharp balls, when all that does not vary with the row is known exactly.

A linear form in the columns, such as a residual, gets coefficients three floats wide, so it keeps its
digits where the line has no noise. With a short common denominator taken out, an exact zero stays one.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from flint import arb, fmpq

from slr_sym.numeric.columns import Array
from slr_sym.numeric.engine.ball import MARGIN, TINY
from slr_sym.numeric.engine.layout import Tier
from slr_sym.numeric.formulas.compiled import KernelOutput, kernel_for
from slr_sym.numeric.formulas.exact_arithmetic import Exact, midpoint
from slr_sym.numeric.formulas.exact_sample import ExactSample
from slr_sym.numeric.formulas.steps import Op
from slr_sym.numeric.formulas.tracing import Combination, Traced, Tracer
from slr_sym.numeric.kernel_input import enclosed
from slr_sym.numeric.rounding import rational, to_float

_LONGEST_DENOMINATOR = 64  # bits, beside any powers of 2


class WideRows:
    """The step at a place of `source`, in every row. `known` has the value of each that does not vary."""

    def __init__(self, source: Tracer, at: int, known: Mapping[int, Exact], data: ExactSample) -> None:
        self._source, self._known, self._data = source, known, data
        self._trace = Tracer(degree=0)
        self._constants: list[float] = []
        self._arrays: list[Array] = []
        self._replayed: dict[int, Traced] = {}
        self._leaves: dict[int, tuple[list[Traced], fmpq]] = {}
        self._value = self._replay(at)

    def rounded(self) -> Array:
        """The nearest float in each row, or NaN where that is in doubt."""
        found: Array = self._run(self._value, self._arrays).columns[0]
        return found

    def in_doubt(self, rule: Any) -> Array:
        """The rows that do not certainly meet the rule."""
        return np.flatnonzero(
            np.isnan(self._run(self._trace.require(self._value, rule), self._arrays).columns[0])
        )

    def total(self, keep: Array | None = None) -> Exact | None:
        """The sum of all the rows, or of those to keep. None if one of them has no finite ball."""
        arrays = self._arrays if keep is None else [array[keep] for array in self._arrays]
        high, low, radius = self._run(self._trace.apply(Op.TOTAL, self._value), arrays).ball(0)
        if not math.isfinite(high + low + radius):
            return None
        middle = rational(high) + rational(low)
        return middle + arb(0, radius) if radius else middle

    def _run(self, result: Traced, arrays: list[Array]) -> KernelOutput:
        kernel = kernel_for(self._trace.recipe([result]), Tier.SHARP, len(arrays))
        constants = np.array(self._constants).tobytes()
        return kernel.long(lambda rows: [array[rows] for array in arrays], len(arrays[0]), constants)

    def _replay(self, at: int) -> Traced:
        if at not in self._replayed:
            self._replayed[at] = self._new_value(at)
        return self._replayed[at]

    def _new_value(self, at: int) -> Traced:
        source, trace = self._source, self._trace
        step, form = source.steps[at], source.linear_forms.get(at)
        if not step.varies:
            return self._constant(self._exact(at))
        if not step.operands:
            parts, scale = self._leaf(at)
            return sum(parts[1:], parts[0]) * self._constant(scale)
        if form and not any(source.steps[term].operands for term, _ in form.terms):
            return self._cancelling(form)
        first, last = self._replay(step.operands[0]), step.operands[-1]
        if step.op is Op.POWER and not source.steps[last].varies and isinstance(self._exact(last), fmpq):
            exponent = self._exact(last)
            if exponent.q <= 2:  # a negative base may have such a power, though it has no logarithm
                return first ** trace.value(trace.step(Op.NUMBER, detail=exponent))
        if step.op is Op.MULTIPLY:
            return first * self._replay(last)
        return trace.apply(step.op, *map(self._replay, step.operands))

    def _exact(self, at: int) -> Exact:
        number = self._source.number_at(at)
        return self._known[at] if number is None else number

    def _constant(self, value: Exact) -> Traced:
        high, low, radius = enclosed(midpoint(value))
        if isinstance(value, arb):
            radius = (radius + to_float(midpoint(value.rad())) + TINY) * MARGIN
        self._constants += (high, low, radius)
        return self._trace.apply(Op.CONSTANT, detail=len(self._constants) // 3 - 1)

    def _leaf(self, at: int) -> tuple[list[Traced], fmpq]:
        """Values that add up to it, but for a scale. Any third one is not a float, but a doubt."""
        if at not in self._leaves:
            arrays, scale = self._data.floats(self._source.steps[at])
            parts = [self._trace.apply(Op.COLUMN, detail=len(self._arrays) + k) for k in range(len(arrays))]
            self._arrays += arrays
            self._leaves[at] = [*parts[:2], *(self._trace.apply(Op.BLUR, part) for part in parts[2:])], scale
        return self._leaves[at]

    def _cancelling(self, form: Combination) -> Traced:
        offset = self._exact(form.offset)
        coefficients = [self._exact(factor) * self._leaf(term)[1] for term, factor in form.terms]
        common = _short_denominator([offset, *coefficients])
        head, rest = self._split(offset * common)
        heads = [head]
        for (term, _), coefficient in zip(form.terms, coefficients, strict=True):
            head, tail = self._split(coefficient * common)
            for part in self._leaf(term)[0]:
                heads += (head, part)
                rest += tail * part
        return (self._trace.apply(Op.CANCELLING, *heads) + rest) * self._constant(fmpq(1, common))

    def _split(self, value: Exact) -> tuple[Traced, Traced]:
        """A float near it, and the rest."""
        nearest = to_float(midpoint(value))
        head = rational(nearest) if math.isfinite(nearest) else fmpq(0)
        return self._constant(head), self._constant(value - head)


def _short_denominator(values: list[Exact]) -> int:
    """The least odd number that makes them all binary fractions, or 1 if there is no short one."""
    if not all(isinstance(value, fmpq) for value in values):
        return 1
    common = math.lcm(*(int(value.q) for value in values))
    odd = common // (common & -common)
    return odd if odd.bit_length() <= _LONGEST_DENOMINATOR else 1
