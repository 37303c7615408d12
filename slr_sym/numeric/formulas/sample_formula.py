"""`SampleFormula`: a Python function of a sample's rows, as a task for the ladder."""

import math
import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from slr_sym.numeric.ball_fits import PIECE
from slr_sym.numeric.columns import WHOLE_FLOATS, Array, DataColumn, DataError
from slr_sym.numeric.engine.layout import WIDTH, Tier, with_room
from slr_sym.numeric.engine.threads import share
from slr_sym.numeric.formulas.compiled import FormulaKernel, kernel_for
from slr_sym.numeric.formulas.exact_run import ExactFormula
from slr_sym.numeric.formulas.exact_sample import ExactSample
from slr_sym.numeric.formulas.steps import Op, Recipe
from slr_sym.numeric.formulas.tracing import Operand, Traced, Tracer
from slr_sym.numeric.kernel_input import enclosed, likely_offset, stored_floats
from slr_sym.numeric.ladder import SETTLED, SHARP_ROWS, UNCERTAIN, Rung, climb, climb_all
from slr_sym.numeric.rounding import rational
from slr_sym.numeric.samples import WEIGHTS, Samples

COMPILING_COST = 30_000
"""A kernel is compiled once exact arithmetic has taken about this many microseconds in its place."""
_AT_ONCE = 5  # or for one call that would take this many times as long
EVERY_ROW_NEEDED = "a value for each row needs every row: drop the incomplete ones first"
_DEGREE = 3  # up to which a kernel sums a polynomial as power sums
_LEAST_WIDE_COST = 500  # in microseconds, of a call to the kernels of the exact rung


def _may_compile() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") == "0"


class _NonzeroWeight:
    """The rule that keeps a row which is to be dropped, or refused, from counting in a kernel."""

    def is_met(self, _is_negative: Any, _is_zero: Any, is_positive: Any) -> Any:
        return is_positive

    def message(self) -> str:
        return "a weight is not positive"


_NONZERO_WEIGHT = _NonzeroWeight()


class _KernelKey(NamedTuple):
    """What a kernel is compiled for."""

    tier: Tier
    frames: tuple[tuple[bool, bool], ...]
    """For each column, whether it has an offset and a scale. Those are the first constants."""
    constants: int
    weights_at: int | None = None


class SampleFormula:
    """`function(rows, *columns, *constants)` gives a tuple of results. `rows` is a `Tracer`.

    Each result is the exact value, rounded once: a float, or an array if it varies with the row. What is
    undefined is a DataError, or else NaN in that result or row alone, as is a row that is dropped.
    """

    def __init__(self, function: Callable[..., Iterable[Operand]], *, undefined_is_nan: bool = False) -> None:
        self._function, self._undefined_is_nan = function, undefined_is_nan
        self._exact: ExactFormula | None = None
        self._kernels: dict[_KernelKey, FormulaKernel] = {}
        self._work: dict[Hashable, float] = defaultdict(float)
        self.plain_kernel: FormulaKernel | None = None
        """The quick one for floats as they stand, once it is compiled. A short call may go straight to it."""

    def one(self, sample: Samples, constants: Sequence[fmpq] = ()) -> list[Any]:
        """The results for one sample."""
        sample = Samples(sample.columns, sample.omit, sample.is_weighted)
        return climb(_OneSample(self, constants), sample, _may_compile)

    def many(
        self, samples: Samples, constants: Sequence[Array] = ()
    ) -> tuple[list[Array], dict[int, DataError]]:
        """The results for each sample, and the error of each that has none, by flat index.

        The constants are arrays of rationals, which broadcast against the samples.
        """
        task = _ManySamples(self, samples, constants)
        failures = climb_all(task, samples, _may_compile)
        return [found.reshape(samples.shape + found.shape[1:]) for found in task.answers], failures

    def exactly(self, data: ExactSample, constants: Sequence[fmpq] = ()) -> list[Any]:
        """The results in exact arithmetic. Calls with the same `data` share its sums."""
        formula = self.exact_formula(len(data.columns), len(constants))
        cost = formula.step_cost * data.length
        may_compile = cost >= _LEAST_WIDE_COST and _may_compile() and self._repays("wide rows", cost)
        return formula.results(data, constants, may_compile)

    def exact_formula(self, columns: int, constants: int) -> ExactFormula:
        """For this many of each, which the function fixes."""
        if self._exact is None:
            trace, recipe = self._traced(
                _KernelKey(Tier.SHARP, ((False, False),) * columns, constants), math.inf
            )
            self._exact = ExactFormula(trace, recipe, columns, self._undefined_is_nan)
        return self._exact

    def kernel(self, key: _KernelKey, samples: Samples) -> FormulaKernel | None:
        """None while the work has not repaid compiling it."""
        if key not in self._kernels:
            columns = len(key.frames)
            cost = self.exact_formula(columns, key.constants).cost(samples.length)
            if not self._repays(key, cost * math.prod(samples.shape)):
                return None
            self._kernels[key] = kernel_for(self._traced(key, _DEGREE)[1], key.tier, columns)
            if key.tier == Tier.QUICK and not any(map(any, key.frames)):
                self.plain_kernel = self._kernels[key]
        return self._kernels[key]

    def _repays(self, key: Hashable, cost: float) -> bool:
        earlier, self._work[key] = self._work[key], self._work[key] + cost
        return earlier >= COMPILING_COST or cost >= _AT_ONCE * COMPILING_COST

    def _traced(self, key: _KernelKey, degree: float) -> tuple[Tracer, Recipe]:
        trace = Tracer(degree)
        count = sum(map(sum, key.frames)) + key.constants
        constants = iter([trace.apply(Op.CONSTANT, detail=at) for at in range(count)])
        columns: list[Traced] = []
        for at, (has_offset, has_scale) in enumerate(key.frames):
            column = trace.apply(Op.COLUMN, detail=at)
            column = column + next(constants) if has_offset else column
            columns.append(column * next(constants) if has_scale else column)
        if key.weights_at is not None:
            trace.require(columns[key.weights_at], _NONZERO_WEIGHT)
        return trace, trace.recipe(self._function(trace, *columns, *constants))


class _StoredColumns:
    """How a rung reads the columns: each is (stored floats + offset) × scale."""

    def __init__(self, samples: Samples, rung: Rung, constants: int) -> None:
        self._columns = list(samples.columns.values())
        self.offsets = [likely_offset(column) if rung.shifted else 0 for column in self._columns]
        self.units: list[fmpq] = []
        self.limit, frames = 0, []
        for column, offset in zip(self._columns, self.offsets, strict=True):
            frames.append((bool(offset), column.scale != 1))
            self.units += [
                rational(unit) for unit, has in zip((offset, column.scale), frames[-1], strict=True) if has
            ]
            if not offset and column.parts[0].dtype.kind != "f":
                self.limit = int(WHOLE_FLOATS)
        weights_at = list(samples.columns).index(WEIGHTS) if samples.is_weighted else None
        self.key = _KernelKey(rung.tier, tuple(frames), constants, weights_at)
        self.applies = rung.tier != Tier.GRID and (any(self.offsets) or not rung.shifted)

    def read(self, index: Any) -> list[Array]:
        """Some rows or samples."""
        chosen = (column.map(lambda array: array[index]) for column in self._columns)
        return list(map(stored_floats, chosen, self.offsets))


class _OneSample:
    def __init__(self, formula: SampleFormula, constants: Sequence[fmpq]) -> None:
        self._formula, self._constants = formula, constants

    def repays_compiling(self, _sample: Samples) -> bool:
        return True  # each kernel keeps its own account

    def attempt(self, sample: Samples, rung: Rung) -> tuple[int, list[Any] | None]:
        stored = _StoredColumns(sample, rung, len(self._constants))
        if not stored.applies or (kernel := self._formula.kernel(stored.key, sample)) is None:
            return UNCERTAIN, None
        constants = np.array([enclosed(value) for value in (*stored.units, *self._constants)]).tobytes()
        results = kernel.results(kernel.long(stored.read, sample.length, constants, stored.limit))
        return UNCERTAIN if results is None else SETTLED, results

    def exactly(self, sample: Samples) -> list[Any]:
        keep = sample.kept(0, sample.length)
        if keep is None:
            return self._formula.exactly(_all_rows(list(sample.columns.values())), self._constants)
        if not self._formula.exact_formula(len(sample.columns), len(self._constants)).allows_gaps:
            raise DataError(EVERY_ROW_NEEDED)
        results = self._formula.one(sample.map(lambda array: array[keep]), self._constants)
        return [_with_gaps(found, keep) if np.ndim(found) else found for found in results]


def usable_rows(sample: Samples) -> ExactSample:
    """Those that count. A bad one is an error, and so is having none."""
    return _all_rows(sample.usable(0, sample.length))


def _all_rows(columns: list[DataColumn]) -> ExactSample:
    if not (length := columns[0].shape[0]):
        raise DataError("there are no rows to compute from")
    return ExactSample(columns, length)


def _with_gaps(values: Array, keep: Array) -> Array:
    whole = np.full(keep.shape, np.nan)
    whole[keep] = values
    return whole


class _ManySamples:
    """Fills `answers`, by flat index."""

    def __init__(self, formula: SampleFormula, samples: Samples, constants: Sequence[Array]) -> None:
        self._formula, self._constants = formula, constants
        self._flat = [np.broadcast_to(values, samples.shape).flat for values in constants]
        self._exact = formula.exact_formula(len(samples.columns), len(constants))
        recipe, count = self._exact.recipe, math.prod(samples.shape)
        shapes = [(count, samples.length) if recipe.is_column(at) else (count,) for at in recipe.results]
        self.answers = [np.full(shape, np.nan) for shape in shapes]

    def repays_compiling(self, samples: Samples) -> bool:
        return samples.length <= SHARP_ROWS and math.prod(samples.shape) >= WIDTH // 2

    def attempt(self, samples: Samples, rung: Rung, outcomes: Array) -> None:
        stored = _StoredColumns(samples, rung, len(self._constants))
        if not stored.applies or (kernel := self._formula.kernel(stored.key, samples)) is None:
            return
        waiting = np.flatnonzero(outcomes[: math.prod(samples.shape)] == UNCERTAIN)
        values = [*(np.array(unit, object) for unit in stored.units), *self._constants]
        balls = [np.broadcast_to(_balls(each), (*samples.shape, 3)) for each in values]
        keep = samples.undropped() if self._exact.allows_gaps else None
        pieces = list(_alike(waiting, keep, samples.length))

        def settle(_: object, number: int) -> None:
            flat = pieces[number]
            index = np.unravel_index(flat, samples.shape)
            arrays, rows = stored.read(index), None if keep is None else keep[index]
            if rows is not None:
                arrays = [array[rows].reshape(len(flat), -1) for array in arrays]
            constants = np.hstack([np.empty((len(flat), 0)), *(each[index] for each in balls)])
            is_settled, results = kernel.many(arrays, np.ascontiguousarray(constants), stored.limit)
            outcomes[flat[is_settled]] = SETTLED
            for answers, found in zip(self.answers, results, strict=True):
                found = found if rows is None or found.ndim == 1 else _with_gaps(found.ravel(), rows)
                answers[flat[is_settled]] = found[is_settled]

        share(range(len(pieces)), tuple, settle)

    def exactly(self, sample: Samples, at: int) -> None:
        results = self._formula.one(sample, [values[at] for values in self._flat])
        for answers, found in zip(self.answers, results, strict=True):
            answers[at] = found


def _alike(waiting: Array, keep: Array | None, length: int) -> Iterator[Array]:
    """Some of these samples at a time, all with one number of rows left. Those with none are left out."""
    counts = np.full(len(waiting), length) if keep is None else keep.sum(-1).ravel()[waiting]
    step = with_room(PIECE // length // 4 + 1)
    order = np.argsort(counts, kind="stable")
    for run in np.split(order, np.flatnonzero(np.diff(counts[order])) + 1):
        if len(run) and counts[run[0]]:
            yield from np.split(waiting[run], range(step, len(run), step))


def _balls(values: Array) -> Array:
    return np.array([enclosed(value) for value in values.flat]).reshape(*values.shape, 3)
