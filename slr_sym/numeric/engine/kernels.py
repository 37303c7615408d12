"""The compiled loops around the instructions. Each is compiled, or read from the cache, on first use."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from slr_sym.numeric import student
from slr_sym.numeric.engine import ball_record, block_sums, grid_record, grid_sums
from slr_sym.numeric.engine.block_sums import ROWS, VECTOR_BYTES, stepped
from slr_sym.numeric.engine.compiling import compiled, helper
from slr_sym.numeric.engine.lanes import VECTOR, Lanes
from slr_sym.numeric.engine.layout import (
    FIELDS,
    MODELS,
    TOTALS_SIZE,
    WIDTH,
    Array,
    ModelKind,
    Tier,
    TierOutcome,
)
from slr_sym.numeric.engine.llvm import WORD, counting, least, on_stack, packed

_FLAT, _GRID = (types.Array(types.float64, rank, "A", readonly=True) for rank in (1, 2))
_ROW = types.float64[::1]
_VARIANTS = [(kind, tier) for tier in Tier for kind in MODELS]
_UNCERTAIN = float(TierOutcome.UNCERTAIN)
# The balls of x's shift and scale, y's shift and scale, and the weights' scale, for values as they stand.
_PLAIN_UNITS = np.append([(unit, 0.0, 0.0) for unit in (0, 1, 0, 1, 1)], [0.0] * 4)  # and no offsets


def _instructions(returns: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `write(builder, model, tier, *values)` callable from compiled code as `f(key, values)`.

    The key is a constant place in _VARIANTS. A tuple arrives as a list.
    """

    def declare(write: Callable[..., Any]) -> Any:
        def typed(_context: Any, key: Any, values: Any) -> Any:
            def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
                kind, tier = _VARIANTS[key.literal_value]
                return write(builder, MODELS[kind], tier, *_unpacked(builder, arguments[1], values))

            return (returns(key, values), generate) if isinstance(key, types.IntegerLiteral) else None

        return intrinsic(prefer_literal=True)(typed)

    return declare


def _unpacked(builder: Any, value: Any, kind: Any) -> Any:
    if not isinstance(kind, types.BaseTuple):
        return value
    return [_unpacked(builder, builder.extract_value(value, at), inner) for at, inner in enumerate(kind)]


def _write_totals(builder: Any, *_: Any) -> Any:
    address = builder.ptrtoint(on_stack(builder, VECTOR, TOTALS_SIZE // WIDTH), WORD)
    for k in range(TOTALS_SIZE // WIDTH):
        Lanes.zero(builder).store(stepped(builder, address, k, VECTOR_BYTES))
    return address


def _write_block(
    builder: Any, model: Any, tier: Tier, totals: Any, sources: Any, block: Any, ahead: Any
) -> None:
    sources = sources[: len(model.MONOMIALS[0])]
    if tier == Tier.SHARP:
        block_sums.add_sharply(builder, totals, model, sources, *block)
    else:
        sums = block_sums.block_sums(builder, model.MONOMIALS, sources, *block, *ahead)
        block_sums.add_totals(builder, totals, model, tier, sums)


_new_totals, _add_block = _instructions(types.uintp)(_write_totals), _instructions(types.void)(_write_block)


@_instructions(types.void)
def _merge(builder: Any, model: Any, tier: Tier, totals: Any, others: Any) -> None:
    block_sums.add_totals(builder, totals, model, tier, block_sums.load_totals(builder, others, model, tier))


@_instructions(types.UniTuple(types.float64, 1 + len(FIELDS)))
def _outcome_and_record(builder: Any, model: Any, tier: Tier, totals: Any, units: Any) -> Any:
    sums = list(map(block_sums.fold, block_sums.load_totals(builder, totals, model, tier)))
    outcome, fields = ball_record.record(builder, model, sums, units)
    return packed(builder, [lanes.first() for lanes in (outcome, *fields)])


@_instructions(types.void)
def _store_records(
    builder: Any, model: Any, tier: Tier, totals: Any, units: Any, outcomes: Any, records: Any, all_open: Any
) -> None:
    sums = block_sums.load_totals(builder, totals, model, tier)
    _store(builder, *ball_record.record(builder, model, sums, units), outcomes, records, all_open)


@_instructions(types.void)
def _fit_lanes(
    builder: Any, model: Any, tier: Tier, sources: Any, rows: Any, units: Any, places: Any
) -> None:
    """A whole sample in each lane."""
    sources = sources[: len(model.MONOMIALS[0])]
    if tier == Tier.GRID:
        return _store(builder, *grid_record.record(builder, model, sources, units, *rows), *places)
    totals, (length, *options) = _write_totals(builder), rows
    with counting(builder, builder.udiv(builder.add(length, WORD(ROWS - 1)), WORD(ROWS))) as number:
        start = builder.mul(number, WORD(ROWS))
        block = [(stepped(builder, at, start, down), down, across) for at, down, across in sources]
        size = least(builder, builder.sub(length, start), WORD(ROWS))
        _write_block(builder, model, tier, totals, block, (size, *options), (WORD(0), WORD(4 * WIDTH)))
    sums = block_sums.load_totals(builder, totals, model, tier)
    return _store(builder, *ball_record.record(builder, model, sums, units), *places)


def _store(
    builder: Any, outcome: Lanes, fields: list[Lanes], outcomes: Any, records: Any, all_open: Any
) -> None:
    places = [outcomes, *(stepped(builder, records[0], k, records[1]) for k in range(len(fields)))]
    with builder.if_else(all_open) as (overwriting, completing):
        with overwriting:
            for lanes, place in zip([outcome, *fields], places, strict=True):
                lanes.store(place)
        with completing:
            is_open = Lanes.load(builder, outcomes).equals(TierOutcome.UNCERTAIN)
            for lanes, place in zip([outcome, *fields], places, strict=True):
                lanes.where(is_open, Lanes.load(builder, place)).store(place)


@cache
def one_fit(kind: ModelKind, tier: Tier) -> Callable[..., tuple[int, tuple[float, ...]]]:
    """A function `(x, y, w, omit, limit, units, totals)` that gives a `TierOutcome` and a record.

    The last two may be None, and so may w. With `totals`, the rows and then any further totals in that
    array are added to its first.
    """
    if tier == Tier.GRID:
        return partial(_as_one_of_many, many_fits(kind, tier))
    key = _VARIANTS.index((kind, tier))

    def fit_one(x: Array, y: Array, w: Any, omit: bool, limit: float, units: Any, totals: Any) -> Any:
        at = _new_totals(key, ()) if totals is None else totals.ctypes.data
        x_at, y_at = np.int64(x.ctypes.data), np.int64(y.ctypes.data)
        w_at = 0 if w is None else np.int64(w.ctypes.data)
        x_step, y_step, w_step = x.strides[0], y.strides[0], 0 if w is None else w.strides[0]
        start = 0
        while start < len(x):
            left = len(x) - start
            rows, valid = max(1, min(ROWS, left // WIDTH)), min(WIDTH, left)
            sources = (
                (x_at + start * x_step, WIDTH * x_step, x_step),
                (y_at + start * y_step, WIDTH * y_step, y_step),
                (w_at + start * w_step, WIDTH * w_step, w_step),
            )
            _add_block(key, (at, sources, (rows, valid, omit, limit), (2 * ROWS, 0)))
            start += rows * valid
        if totals is not None:
            for other in range(TOTALS_SIZE, len(totals), TOTALS_SIZE):
                _merge(key, (at, np.int64(at) + 8 * other))
        units_at = _PLAIN_UNITS.ctypes.data if units is None else units.ctypes.data
        found = _outcome_and_record(key, (at, units_at))
        return int(found[0]), found[1:]

    maybe = types.optional
    signature = (_FLAT, _FLAT, maybe(_FLAT), types.boolean, types.float64, maybe(_ROW), maybe(_ROW))
    return compiled(fit_one, signature, str(key))


def _as_one_of_many(
    kernel: Callable[..., None], x: Array, y: Array, w: Any, *options: Any
) -> tuple[int, Any]:
    found = np.full((1 + len(FIELDS), WIDTH), _UNCERTAIN)
    kernel(x[None], y[None], None if w is None else w[None], *options[:3], found[0], found[1:])
    outcome, *record = found[:, 0].tolist()
    return int(outcome), tuple(record)


@cache
def many_fits(kind: ModelKind, tier: Tier) -> Callable[..., None]:
    """A function `(x, y, w, omit, limit, units, outcomes, records)` that fits rows of x, y and w.

    It takes those whose outcome is UNCERTAIN, and writes their outcomes and columns of `records`.
    It writes whole vectors, so both need room up to the next multiple of WIDTH.
    """
    key = _VARIANTS.index((kind, tier))

    def fit_many(
        x: Array, y: Array, w: Any, omit: bool, limit: float, units: Any, outcomes: Array, records: Array
    ) -> None:
        fits, length = x.shape
        x_at, y_at = np.int64(x.ctypes.data), np.int64(y.ctypes.data)
        w_at = 0 if w is None else np.int64(w.ctypes.data)
        x_steps, y_steps, w_steps = x.strides, y.strides, (0, 0) if w is None else w.strides
        units_at = _PLAIN_UNITS.ctypes.data if units is None else units.ctypes.data
        outcomes_at, records_at = np.int64(outcomes.ctypes.data), np.int64(records.ctypes.data)
        for fit in range(0, fits, WIDTH):
            valid, still_open = min(WIDTH, fits - fit), 0
            for k in range(fit, fit + valid):
                still_open += outcomes[k] == _UNCERTAIN
            if not still_open:
                continue
            sources = (
                (x_at + fit * x_steps[0], x_steps[1], x_steps[0]),
                (y_at + fit * y_steps[0], y_steps[1], y_steps[0]),
                (w_at + fit * w_steps[0], w_steps[1], w_steps[0]),
            )
            places = outcomes_at + 8 * fit, (records_at + 8 * fit, records.strides[0]), still_open == valid
            _fit_lanes(key, (sources, (length, valid, omit, limit), units_at, places))

    data = (_GRID, _GRID, types.optional(_GRID), types.boolean, types.float64, types.optional(_ROW))
    return compiled(fit_many, (*data, _ROW, types.float64[:, :]), str(key))


@_instructions(types.int64)
def _add_long(builder: Any, model: Any, _tier: Tier, sources: Any, *rest: Any) -> Any:
    return grid_sums.add_long(builder, model.MONOMIALS, sources[: len(model.MONOMIALS[0])], *rest)


@cache
def long_sums(kind: ModelKind) -> Callable[..., int]:
    """A function `(x, y, w, out, missed)` for `grid_sums.add_long`, which leaves out any last few rows."""
    key = _VARIANTS.index((kind, Tier.GRID))

    def add(x: Array, y: Array, w: Array, out: Array, missed: Array) -> Any:
        sources = (
            (x.ctypes.data, x.strides[0]),
            (y.ctypes.data, y.strides[0]),
            (w.ctypes.data, w.strides[0]),
        )
        return _add_long(key, (sources, len(x) // WIDTH, out.ctypes.data, missed.ctypes.data))

    return compiled(add, (_FLAT, _FLAT, _FLAT, _ROW, types.int64[::1]), str(key))


for _function in (student.density_scale, student.density_parts, student.split, student.scaled_two_sided):
    helper(_function)


@cache
def one_tail() -> Callable[[float, float], tuple[float, float]]:
    """`student.two_sided`, compiled."""

    def tail(t: float, df: float) -> tuple[float, float]:
        return student.scaled_two_sided(t, df, student.density_scale(df))

    return compiled(tail, (types.float64, types.float64), nogil=False)  # too brief to be worth it


@cache
def many_tails() -> Callable[[Array, Array, Array, Array], None]:
    """A function that writes `student.two_sided` of each t and df into its last two arrays."""

    def tails(t: Array, df: Array, p: Array, log10_p: Array) -> None:
        scale = 0.0
        for k in range(len(t)):
            if k == 0 or df[k] != df[k - 1]:
                scale = student.density_scale(df[k])
            p[k], log10_p[k] = student.scaled_two_sided(t[k], df[k], scale)

    return compiled(tails, (_FLAT, _FLAT, _ROW, _ROW))
