"""The sums of products of several columns of floats, each as a pair of floats, in one pass."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from slr_sym.numeric.engine.compiling import compiled, helper
from slr_sym.numeric.engine.layout import Array

LANES, STEPS = 64, 128
"""A run of LANES × STEPS rows is summed in LANES separate sums, which the compiler makes vectors of."""


@intrinsic  # type: ignore[untyped-decorator]
def _floats_at(_context: Any, address: Any) -> Any:
    pointer = types.CPointer(types.float64)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(pointer))

    return pointer(address), generate


@intrinsic  # type: ignore[untyped-decorator]
def _fma(_context: Any, a: Any, b: Any, c: Any) -> Any:
    return types.float64(a, b, c), lambda _context, builder, _signature, operands: builder.fma(*operands)


@helper
def _two_sum(a: float, b: float) -> tuple[float, float]:
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def _sum_runs(addresses: Array, strides: Array, start: int, stop: int, sums: Array) -> None:
    """`sums[run, pair]` gets the high and low parts, for the pairs (a, b) with b ≤ a in order."""
    count, pairs = len(addresses), sums.shape[1]
    block = np.empty((count, LANES))
    highs, lows = np.empty((pairs, LANES)), np.empty((pairs, LANES))
    for first in range(start, stop, LANES * STEPS):
        highs[:], lows[:] = 0.0, 0.0
        for row in range(first, min(first + LANES * STEPS, stop), LANES):
            filled = min(LANES, stop - row)
            for a in range(count):
                column, stride = _floats_at(addresses[a]), strides[a]
                for lane in range(filled):
                    block[a, lane] = column[(row + lane) * stride]
                for lane in range(filled, LANES):
                    block[a, lane] = 0.0
            pair = 0
            for a in range(count):
                for b in range(a + 1):
                    for lane in range(LANES):
                        product = block[a, lane] * block[b, lane]
                        high, lost = _two_sum(highs[pair, lane], product)
                        highs[pair, lane] = high
                        lows[pair, lane] += lost + _fma(block[a, lane], block[b, lane], -product)
                    pair += 1
        for pair in range(pairs):
            high = low = 0.0
            for lane in range(LANES):
                high, lost = _two_sum(high, highs[pair, lane])
                low += lost + lows[pair, lane]
            sums[first // (LANES * STEPS), pair] = high, low


@cache
def kernel() -> Callable[[Array, Array, int, int, Array], None]:
    """`_sum_runs`, compiled."""
    words = types.int64[::1]
    return compiled(_sum_runs, types.void(words, words, types.int64, types.int64, types.float64[:, :, ::1]))
