"""The compiled loops for `by=`: numbering the keys, and summing each group's rows in the order they come.

While rows are added, a lane is a monomial, and a group has three vectors: the sums' high parts, their low
parts, and the total size of the low parts so far. A row rounds twice: what it adds to the low part, and the
new low part. Each errs by at most u times its result, and the first is no larger than the old and new low
parts together. So 3u times that total bounds the error. A weight's product rounds once more, and its size
joins the total. The groups then go eight at a time through the formulas of any other fit.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types

from slr_sym.numeric.engine.ball import TINY, U, two_sum
from slr_sym.numeric.engine.block_sums import VECTOR_BYTES, stepped
from slr_sym.numeric.engine.compiling import compiled, helper
from slr_sym.numeric.engine.kernels import (
    _FLAT,
    _PLAIN_UNITS,
    _ROW,
    _VARIANTS,
    _instructions,
    _merge,
    _store_records,
)
from slr_sym.numeric.engine.lanes import VECTOR, Lanes
from slr_sym.numeric.engine.layout import MODELS, TOTALS_SIZE, WIDTH, Array, ModelKind, Tier
from slr_sym.numeric.engine.llvm import prefetch

GROUP_SIZE = 3 * WIDTH
"""Floats in one group's running sums."""
_CODES = types.Array(types.int32, 1, "C", readonly=True)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_AHEAD = 16  # rows
helper(two_sum)


@helper
def _slot(table: Array, distinct: Array, key: int, bits: int) -> int:
    """Where a key's number stands, or should stand, in a hash table whose empty places hold -1."""
    word = np.uint64(key)
    at = ((word ^ (word >> np.uint64(32))) * _GOLDEN) >> np.uint64(64 - bits)
    while table[at] >= 0 and distinct[np.uint32(table[at])] != key:
        at = (at + np.uint64(1)) & np.uint64(len(table) - 1)
    return at  # type: ignore[return-value]


@helper
def _number_any(keys: Array, codes: Array) -> Array:
    bits, count, row = 8, 0, 0
    distinct = np.empty(0, np.int64)
    while row < len(keys):
        bits += 2
        table, known = np.full(1 << bits, -1, np.int32), distinct
        distinct = np.empty(len(table) // 4, np.int64)
        for code in range(count):
            distinct[code] = known[code]
            table[_slot(table, distinct, known[code], bits)] = code
        while row < len(keys) and count < len(distinct):
            at = _slot(table, distinct, keys[row], bits)
            if table[at] < 0:
                table[at], distinct[count] = count, keys[row]
                count += 1
            codes[row] = table[at]
            row += 1
    return distinct[:count]


@cache
def number_keys() -> Callable[[Array, Array], Array]:
    """A function `(keys, codes)` that numbers the keys as they first appear, and gives the distinct ones."""

    def number(keys: Array, codes: Array) -> Array:
        low = high = keys[0]
        for row in range(len(keys)):
            low, high = min(low, keys[row]), max(high, keys[row])
        if not 0 <= high - low < len(keys):
            return _number_any(keys, codes)
        # Keys that lie close together are their own places.
        table, distinct, count = np.full(high - low + 1, -1, np.int32), np.empty(high - low + 1, np.int64), 0
        for row in range(len(keys)):
            at = np.uint64(keys[row] - low)
            if table[at] < 0:
                table[at], distinct[count] = count, keys[row]
                count += 1
            codes[row] = table[at]
        return distinct[:count]

    return compiled(number, (types.Array(types.int64, 1, "C", readonly=True), types.int32[::1]))


@cache
def sort_rows() -> Callable[[Array, Array, Array], None]:
    """A function `(codes, places, order)` that lists each group's rows from its place on, if it has one."""

    def place_rows(codes: Array, places: Array, order: Array) -> None:
        for row in range(len(codes)):
            code = codes[row]
            if code >= 0 and places[code] >= 0:
                order[places[code]] = row
                places[code] += 1

    return compiled(place_rows, (_CODES, types.int64[::1], types.int64[::1]))


@_instructions(types.void)
def _add_row(builder: Any, model: Any, _tier: Tier, sums_at: Any, later: Any, row: Any) -> None:
    for k in range(3):
        prefetch(builder, stepped(builder, later, k, VECTOR_BYTES))
    x, y, w = row
    one, idle = VECTOR.element(1.0), [(0, 0, 0)] * (WIDTH - len(model.MONOMIALS))
    monomials = [*model.MONOMIALS, *idle]
    pairs = [[*[x] * powers[0], *[y] * powers[1], one, one][:2] for powers in monomials]
    first, second = (Lanes.of(builder, list(side)) for side in zip(*pairs, strict=True))
    term = first * second
    lost = first.fma(second, -term)
    places = [stepped(builder, sums_at, k, VECTOR_BYTES) for k in range(3)]
    high, low, size = (Lanes.load(builder, place) for place in places)
    if len(model.MONOMIALS[0]) == 3:
        weight = Lanes.of(builder, [w if powers[2] else one for powers in monomials])
        term, product = term * weight, term
        lost = lost.fma(weight, product.fma(weight, -term))
        size += weight.fma(TINY, abs(lost))  # the weight magnifies any underflow in the product
    high, error = two_sum(high, term)
    low += lost + error
    for lanes, place in zip((high, low, size + abs(low)), places, strict=True):
        lanes.store(place)


@cache
def add_rows(kind: ModelKind) -> Callable[..., None]:
    """A function `(x, y, w, omit, limit, codes, sums, skipped)` that adds each row to its group's sums.

    A row that does not count is tallied in `skipped`. A bad value, or one of size `limit`, spoils its group.
    """
    key = _VARIANTS.index((kind, Tier.QUICK))

    def add(
        x: Array, y: Array, w: Any, omit: bool, limit: float, codes: Array, sums: Array, skipped: Array
    ) -> None:
        start = np.int64(sums.ctypes.data)
        # With no row to leave out, none needs a test: a bad or huge float leaves NaN in its group's sums.
        untested = max(len(codes) - _AHEAD, 0) if w is None and not omit and limit > 2.0**512 else 0
        for at in range(untested):
            if codes[at] >= 0:
                later = start + 8 * GROUP_SIZE * codes[at + _AHEAD]
                _add_row(key, (start + 8 * GROUP_SIZE * codes[at], later, (x[at], y[at], 1.0)))
        for row in range(untested, len(codes)):
            code, a, b, weight = codes[row], x[row], y[row], 1.0 if w is None else w[row]
            if code < 0:
                continue
            if abs(a) < limit and abs(b) < limit and 0 < weight < limit:
                later = start + 8 * GROUP_SIZE * codes[np.uint64(min(row + _AHEAD, len(codes) - 1))]
                _add_row(key, (start + 8 * GROUP_SIZE * code, later, (a, b, weight)))
                continue
            skipped[code] += 1
            if weight != 0 and not (omit and (np.isnan(a) or np.isnan(b) or np.isnan(weight))):
                sums[GROUP_SIZE * code + 1] = np.nan

    data = (_FLAT, _FLAT, types.optional(_FLAT), types.boolean, types.float64)
    return compiled(add, (*data, _CODES, _ROW, types.int64[::1]), str(key))


@cache
def group_fits(kind: ModelKind) -> Callable[..., None]:
    """A function `(sums, order, units, outcomes, records)` that fits the groups in this order.

    `sums` has a row for each thread. It writes whole vectors, as `many_fits` does.
    """
    key, monomials = _VARIANTS.index((kind, Tier.QUICK)), len(MODELS[kind].MONOMIALS)

    def fit_groups(sums: Array, order: Array, units: Any, outcomes: Array, records: Array) -> None:
        totals = np.zeros((len(sums), TOTALS_SIZE))
        totals_at = np.int64(totals.ctypes.data)
        units_at = _PLAIN_UNITS.ctypes.data if units is None else units.ctypes.data
        outcomes_at, records_at = np.int64(outcomes.ctypes.data), np.int64(records.ctypes.data)
        for fit in range(0, len(order), WIDTH):
            for thread in range(len(sums)):
                for lane in range(WIDTH):
                    group = GROUP_SIZE * order[min(fit + lane, len(order) - 1)]
                    for k in range(monomials):
                        high, low = two_sum(sums[thread, group + k], sums[thread, group + WIDTH + k])
                        at = 3 * WIDTH * k + lane
                        totals[thread, at], totals[thread, at + WIDTH] = high, low
                        # 3, and more for the rounding of the sizes' own sum.
                        totals[thread, at + 2 * WIDTH] = 4 * U * sums[thread, group + 2 * WIDTH + k] + TINY
                if thread:
                    _merge(key, (totals_at, totals_at + 8 * TOTALS_SIZE * thread))
            columns = records_at + 8 * fit, records.strides[0]
            _store_records(key, (totals.ctypes.data, units_at, outcomes_at + 8 * fit, columns, True))

    arrays = (types.float64[:, :], types.int64[::1], types.optional(_ROW), _ROW, types.float64[:, :])
    return compiled(fit_groups, arrays, str(key))
