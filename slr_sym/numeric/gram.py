"""The Gram matrix of some columns: all their sums of products, in balls or exactly."""

import math
from collections.abc import Sequence
from importlib import import_module
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq_mat

from slr_sym.loading import LOADING
from slr_sym.numeric.columns import DataColumn
from slr_sym.numeric.engine import can_compile
from slr_sym.numeric.engine.threads import share
from slr_sym.numeric.exact_sums import power_sums
from slr_sym.numeric.samples import Samples

# Exact sums take about this many products in the time that the compiled kernel takes to load.
_products_before_compiling = 200_000.0
_RUNS_IN_A_PIECE = 8
_TINY = 2.0**-1074


def _symmetric(size: int, entries: Sequence[Any]) -> list[list[Any]]:
    """From the entries on and below the diagonal, row by row."""
    return [[entries[max(a, b) * (max(a, b) + 1) // 2 + min(a, b)] for b in range(size)] for a in range(size)]


def exact_gram(columns: Sequence[DataColumn]) -> Any:
    """As FLINT's rational matrix."""
    size = len(columns)
    pairs = sorted(combinations_with_replacement(range(size), 2), key=lambda pair: pair[::-1])
    monomials = tuple(tuple(pair.count(k) for k in range(size)) for pair in pairs)
    sample = Samples({f"column {k + 1}": column for k, column in enumerate(columns)})
    return fmpq_mat(_symmetric(size, power_sums(sample, monomials)))


def quick_gram(columns: Sequence[DataColumn]) -> Any:
    """As a matrix of balls around the exact sums, if the columns are finite floats and it is worth it."""
    global _products_before_compiling
    size, (length,) = len(columns), columns[0].shape
    pairs = size * (size + 1) // 2
    arrays = [column.parts[0] for column in columns]
    are_floats = all(column.is_plain and column.flaws is None for column in columns) and all(
        array.dtype == np.float64 and array.flags.aligned for array in arrays
    )
    _products_before_compiling -= (length + 100) * pairs
    if _products_before_compiling > 0 or not are_floats or not can_compile():
        return None
    with LOADING:
        engine = import_module("slr_sym.numeric.engine.gram_kernel")
    kernel, run = engine.kernel(), engine.LANES * engine.STEPS
    addresses = np.array([array.ctypes.data for array in arrays], np.int64)
    strides = np.array([array.strides[0] // 8 for array in arrays], np.int64)
    sums, piece = np.empty((-(-length // run), pairs, 2)), run * _RUNS_IN_A_PIECE

    def step(_: None, start: int) -> None:
        kernel(addresses, strides, start, min(start + piece, length), sums)

    share(range(0, length, piece), lambda: None, step)
    if not np.abs(sums).max() < 1e300:
        return None
    parts = [each.ravel().tolist() for each in sums.transpose(1, 0, 2)]
    highs = [math.fsum(each) for each in parts]
    lows = [math.fsum([*each, -high]) for each, high in zip(parts, highs, strict=True)]
    # Ogita, Rump and Oishi's bound for a compensated dot product of k terms is (ku)² Σ|ab|. It is doubled
    # here, which also covers the last rounding. Σ|ab| is at most the product of the columns' lengths.
    relative = 2 * ((engine.STEPS + 2 * engine.LANES) * 2.0**-53) ** 2
    underflow = 4 * length * _TINY
    norms = [math.sqrt(highs[a * (a + 3) // 2] + underflow) for a in range(size)]
    radii = [relative * norms[a] * norms[b] + underflow for a in range(size) for b in range(a + 1)]
    balls = [arb(high, radius) + low for high, low, radius in zip(highs, lows, radii, strict=True)]
    return arb_mat(_symmetric(size, balls))
