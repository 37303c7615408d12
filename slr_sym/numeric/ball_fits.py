"""Running the fitting kernels over long or many samples: in pieces, shared among threads."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from slr_sym.numeric.columns import Array
from slr_sym.numeric.engine import load_kernels
from slr_sym.numeric.engine.layout import TOTALS_SIZE, WIDTH, ModelKind, Tier, TierOutcome
from slr_sym.numeric.engine.threads import share
from slr_sym.numeric.kernel_input import Rescaling, kernel_arguments
from slr_sym.numeric.samples import Samples

PIECE = 1 << 17  # rows handed to a thread at a time
_FEW = 64
_EMPTY = np.empty(0)


def fit_one(kernel: Callable[..., tuple[int, Any]], sample: Samples, rescaled: Rescaling) -> tuple[int, Any]:
    """One sample's `TierOutcome` and record, from a `one_fit` kernel."""
    if sample.length <= PIECE:
        return kernel(*kernel_arguments(sample.rows(0, PIECE), sample.omit, rescaled), None)
    # Where a few rows from all over are unsettled, as on a line without noise, a whole pass would be wasted.
    few = [
        column.map(lambda array: array[:: sample.length // _FEW | 1]) for column in sample.columns.values()
    ]
    if (found := kernel(*kernel_arguments(few, sample.omit, rescaled), None))[0] == TierOutcome.UNCERTAIN:
        return found
    totals = np.concatenate(_thread_totals(kernel, sample, rescaled))
    return kernel(_EMPTY, _EMPTY, None, False, 0.0, rescaled.units, totals)


def _thread_totals(kernel: Callable[..., Any], sample: Samples, rescaled: Rescaling) -> list[Array]:
    """Each thread's share of one sample's power sums, as the kernel's running totals."""

    def add(totals: Array, start: int) -> None:
        kernel(*kernel_arguments(sample.rows(start, start + PIECE), sample.omit, rescaled), totals)

    return share(range(0, sample.length, PIECE), lambda: np.zeros(TOTALS_SIZE), add)


def fit_many(
    samples: Samples, kind: ModelKind, tier: Tier, rescaled: Rescaling, outcomes: Array, records: Array
) -> None:
    """For each sample that is UNCERTAIN, in flat order, write its outcome and its column of `records`."""
    count, columns = math.prod(samples.shape), list(samples.columns.values())
    is_adjacent = all(column.parts[0].strides[-1] == column.parts[0].itemsize for column in columns)
    if samples.length > PIECE // WIDTH and (is_adjacent or count < WIDTH // 2):
        alone = load_kernels().one_fit(kind, tier)
        for at, index in enumerate(np.ndindex(samples.shape)):
            if outcomes[at] == TierOutcome.UNCERTAIN:
                outcomes[at], records[:, at] = fit_one(alone, samples.sample(index), rescaled)
        return
    kernel = load_kernels().many_fits(kind, tier)
    step = WIDTH * max(1, PIECE // WIDTH // (samples.length + 30))
    columns = [column.map(_merged) for column in columns]

    def fit(_: object, start: int) -> None:
        def chosen(array: Array) -> Array:
            if array.ndim == 2:
                return array[start : start + step]
            return array[np.unravel_index(np.arange(start, min(start + step, count)), samples.shape)]

        piece = [column.map(chosen) for column in columns]
        kernel(*kernel_arguments(piece, samples.omit, rescaled), outcomes[start:], records[:, start:])

    share(range(0, count, step), tuple, fit)


def _merged(array: Array) -> Array:
    """With one axis for the fits, if that takes no copy."""
    try:
        return array.reshape((math.prod(array.shape[:-1]), array.shape[-1]), copy=False)
    except ValueError:
        return array
