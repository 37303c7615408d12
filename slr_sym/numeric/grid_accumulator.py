"""Exact sums of the rows whose bits lie within 71 of their column's largest, which nearly all do."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from flint import fmpq

from slr_sym.numeric.columns import Array, DataColumn, are_floats
from slr_sym.numeric.engine import load_kernels
from slr_sym.numeric.engine.fixed_point import BITS
from slr_sym.numeric.engine.layout import GRID_LIMBS, GRID_ROWS, MODELS, WIDTH, ModelKind, Monomials

GRID_PIECE = GRID_ROWS * WIDTH
"""The most rows that can be added at once."""
_LEAST_ROWS = 1 << 11
_KINDS = {2: ModelKind(intercept=True, weighted=False), 3: ModelKind(intercept=True, weighted=True)}


class GridAccumulator:
    """Running sums of some monomials. It takes only those of a line, with or without weights."""

    def __init__(self, monomials: Monomials) -> None:
        self._wanted, self._kind = monomials, _KINDS.get(len(monomials[0]))
        if self._kind and not set(monomials) <= set(MODELS[self._kind].MONOMIALS):
            self._kind = None
        self._count = 0
        self._limbs: dict[tuple[int, ...], Array] = {}  # by the power of two of each monomial's last limb

    def add(self, columns: Sequence[DataColumn]) -> Sequence[DataColumn]:
        """Add the unscaled values of what rows it can. Gives the others, or no columns if there are none."""
        (length,), heads = columns[0].shape, [column.parts[0] for column in columns]
        if not self._kind or length < _LEAST_ROWS:
            return columns
        if any(len(column.parts) > 1 for column in columns) or not all(map(are_floats, heads)):
            return columns
        floats = [head.astype(float, copy=False) for head in heads]
        out = np.zeros((len(MODELS[self._kind].MONOMIALS) - 1, 1 + GRID_LIMBS, WIDTH))
        missed = np.empty(length // WIDTH, np.int64)
        count = load_kernels().long_sums(self._kind)(*floats[:2], floats[-1], out.ravel(), missed)
        if count == len(missed):
            return columns
        powers = tuple(map(int, out[:, 0, 0].tolist()))
        self._limbs[powers] = out[:, 1:].sum(2).astype(np.int64) + self._limbs.get(powers, 0)
        self._count += WIDTH * (len(missed) - count)
        if not (count or length % WIDTH):
            return ()
        others = np.append(
            WIDTH * missed[:count, None] + np.arange(WIDTH), np.arange(WIDTH * len(missed), length)
        )
        return [column.map(lambda array: array[others]) for column in columns]

    def sums(self) -> list[fmpq]:
        """Of the rows that it has taken."""
        count, *monomials = MODELS[self._kind].MONOMIALS if self._kind else ((),)
        sums = defaultdict(fmpq, {count: fmpq(self._count)})
        for powers, limbs in self._limbs.items():
            for monomial, power, digits in zip(monomials, powers, limbs.tolist(), strict=True):
                sums[monomial] += sum(digit << BITS * k for k, digit in enumerate(digits)) * fmpq(2) ** power
        return [sums[monomial] for monomial in self._wanted]
