"""A program on many samples, as a task for the ladder. Its compiled tier runs on arrays of sharp balls."""

import math
import sys
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from flint import fmpq

from slr_sym.arithmetic import Arithmetic
from slr_sym.codegen.one_sample import OneValue
from slr_sym.codegen.program import Guard, PowerSum, Program, row_position
from slr_sym.codegen.requirements import Requirement
from slr_sym.codegen.row_arithmetic import by_squaring
from slr_sym.language.nodes import Column, Delta, Expression, n
from slr_sym.numeric.columns import Array, DataColumn
from slr_sym.numeric.engine import load_kernels
from slr_sym.numeric.engine.layout import Tier, TierOutcome, with_room
from slr_sym.numeric.kernel_input import as_doubles, enclosed
from slr_sym.numeric.ladder import Rung
from slr_sym.numeric.samples import Samples

Balls = Array  # high parts, low parts and radii, along the first axis; samples along the last
_PIECE = 1 << 15  # values of a column at a time
_MOST_ROWS = 1024  # past this, exact sums of each sample are as quick
_MAX_POWER = 32


class _NoSharpForm(Exception):
    """The program has an operation that sharp balls lack."""


class _SharpArrays(Arithmetic):
    """What is undefined, or overflows, has a part that is not finite."""

    def operate(self, name: str, a: Balls, b: Balls) -> Array:
        """The three parts, and then 1 where the high part is certainly the rounding."""
        a, b = (a, b) if a.shape == b.shape else np.broadcast_arrays(a, b)
        size, kernels = a[0].size, load_kernels()
        out = np.empty((4, with_room(size)))
        a_parts, b_parts = a.reshape(3, -1), b.reshape(3, -1)
        a_parts.flags.writeable = b_parts.flags.writeable = False
        parts = (*a_parts, *b_parts)
        kernels.ball_operation()(list(kernels.BALL_OPERATIONS).index(name), parts, out)
        return out[:, :size].reshape(4, *a.shape[1:])

    def number(self, numerator: int, denominator: int) -> Balls:
        return _number(numerator, denominator)

    def add(self, a: Balls, b: Balls) -> Balls:
        return self.operate("add", a, b)[:3]

    def negate(self, a: Balls) -> Balls:
        return np.concatenate([-a[:2], a[2:]])

    def multiply(self, a: Balls, b: Balls) -> Balls:
        return self.operate("multiply", a, b)[:3]

    def divide(self, a: Balls, b: Balls) -> Balls:
        return self.operate("divide", a, b)[:3]

    def sqrt(self, a: Balls) -> Balls:
        return self.operate("signed root", a, self.number(1, 1))[:3]

    def absolute(self, a: Balls) -> Balls:
        return np.where(a[0] < 0, self.negate(a), a)

    def power(self, base: Balls, exponent: Balls) -> Balls:
        high, low, radius = exponent[:, 0]
        if exponent.shape[1] > 1 or low or radius or not 0 < abs(high) <= _MAX_POWER or high % 0.5:
            raise _NoSharpForm
        return by_squaring(self, base, high)  # type: ignore[no-any-return]

    def pi(self) -> Balls:
        raise _NoSharpForm

    def log(self, a: Balls) -> Balls:
        raise _NoSharpForm

    def total(self, rows: Balls) -> Balls:
        """The sum along the second axis, by halves."""
        if (count := rows.shape[1]) == 1:
            return rows[:, 0]
        total = self.total(self.add(rows[:, : count // 2], rows[:, count - count // 2 :]))
        return self.add(total, rows[:, count // 2]) if count % 2 else total


@lru_cache(maxsize=256)
def _number(numerator: int, denominator: int) -> Balls:
    return _balls(fmpq(numerator, denominator))


def _balls(values: Any) -> Balls:
    return np.array([enclosed(value) for value in np.ravel(values)]).T


def _guarded(value: Balls, requirement: Requirement) -> Balls:
    """Finite where the requirement is certainly met."""
    high, _, radius = value
    is_met = requirement.is_met(high < -2 * radius, (high == 0) & (radius == 0), high > 2 * radius)
    return np.where(is_met, value, math.nan)


class ManyValues:
    """Fills `answers`, by flat index. Each array of `constants` broadcasts against the samples."""

    def __init__(
        self,
        program: Program,
        symbols: dict[str, Column],
        constants: dict[Expression, Array],
        samples: Samples,
    ) -> None:
        self._program, self._symbols, self._constants, self._shape = (
            program,
            symbols,
            constants,
            samples.shape,
        )
        self._flat = {
            symbol: np.broadcast_to(values, samples.shape).flat for symbol, values in constants.items()
        }
        count = math.prod(samples.shape)
        self.answers = np.full((count, samples.length) if program.is_column else count, np.nan)

    def repays_compiling(self, samples: Samples) -> bool:
        """Loading Numba takes as long as some thousands of samples, one by one."""
        return (
            len(self.answers) >= (50 if "numba" in sys.modules else 2000)
            and samples.length <= _MOST_ROWS
            and not self._program.has_row_formulas
            and all(column.is_plain for column in samples.columns.values())
        )

    def exactly(self, sample: Samples, at: int) -> None:
        """One sample's value, from its exact sums."""
        constants = {symbol: values[at] for symbol, values in self._flat.items()}
        self.answers[at] = OneValue(self._program, self._symbols, constants).exactly(sample)

    def attempt(self, samples: Samples, rung: Rung, outcomes: Array) -> None:
        """Only the sharp tier applies, since the quick one is compiled for the formulas of `fit`."""
        if rung != Rung(Tier.SHARP, shifted=False):
            return
        count, step = len(self.answers), max(1, _PIECE // samples.length)
        numbers = {symbol: _balls(values) for symbol, values in self._constants.items()}
        for start in range(0, count, step):
            flat = np.arange(start, min(start + step, count))
            index = np.unravel_index(flat, self._shape)
            known: dict[Expression, Balls] = {
                self._symbols[name]: self._entries(name, c, index) for name, c in samples.columns.items()
            }
            known[n] = _balls(fmpq(samples.length))
            for symbol, balls in numbers.items():
                places = np.arange(balls.shape[1]).reshape(self._constants[symbol].shape)
                known[symbol] = (
                    balls if places.size == 1 else balls[:, np.broadcast_to(places, self._shape)[index]]
                )
            try:
                values, is_certain = np.broadcast_arrays(*self._run(known, samples.length), flat)[:2]
            except _NoSharpForm:
                return
            self.answers[flat[is_certain]] = values[is_certain]
            outcomes[flat[is_certain]] = TierOutcome.SETTLED

    def _entries(self, name: str, column: DataColumn, index: tuple[Array, ...]) -> Balls:
        """Some samples, or just one if they are all the same. A bad value makes its whole sample NaN."""
        if not any(column.parts[0].strides[:-1]) and column.flaws is None:
            index = tuple(places[:1] for places in index)
        high, low, *_ = as_doubles(column.map(lambda array: array[index].T))
        balls = np.zeros((3, *high.shape))
        least = 0 if self._symbols[name].kind == "positive" else -math.inf
        balls[0], balls[1] = high, low
        balls[0][:, ~((least < high) & (high < math.inf)).all(0)] = math.nan
        return balls

    def _run(self, known: dict[Expression, Balls], length: int) -> tuple[Array, Array]:
        """Each sample's value, and whether that is certain."""
        sharp = _SharpArrays()

        def read(wanted: Any, values: list[Balls]) -> Balls:
            match wanted:
                case PowerSum(powers):
                    return sharp.total(
                        reduce(sharp.multiply, (known[symbol] for symbol in powers.elements()))
                    )
                case Guard(place, requirement):
                    return _guarded(values[place], requirement)
                case Delta():
                    return sharp.number(int(len({row_position(row, length) for row in wanted.args}) == 1), 1)
            if wanted in known:
                return known[wanted]
            if (at := row_position(wanted.parts[0], length)) >= length:
                raise _NoSharpForm
            return known[wanted.column][:, at]

        values = self._program.run(sharp, read)
        # A bad value or an undefined step makes the sample an error, even if the result does not feel it.
        first_rows = [known[symbol][:, 0] for symbol in self._symbols.values()]
        is_defined = reduce(np.logical_and, (np.isfinite(value).all(0) for value in (*values, *first_rows)))
        high, _, _, is_certain = sharp.operate("add", values[self._program.result], sharp.number(0, 1))
        return high, is_defined & (is_certain == 1)
