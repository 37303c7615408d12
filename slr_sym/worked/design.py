"""The data of a multiple regression: several predictors and one response, on the rows that they share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from typing import Any

import numpy as np
from flint import fmpq_mat

from slr_sym.document.prose import listed
from slr_sym.errors import InputError
from slr_sym.numeric import exact_values
from slr_sym.numeric.columns import DataColumn, Scaled
from slr_sym.numeric.containers import read_column
from slr_sym.numeric.gram import exact_gram
from slr_sym.worked.sample import Floats, Sample

_ROUNDING = Fraction(1, 10**26)
"""A column is a combination of others if they leave less than this share of its sum of squares."""


@dataclass(frozen=True, eq=False)
class DesignData:
    """`samples` holds one for each predictor, all on the same rows. The first says where they come from."""

    samples: tuple[Sample, ...]

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.samples[0].y)

    @property
    def width(self) -> int:
        """The number of coefficients, with the intercept."""
        return len(self.samples) + 1

    @cached_property
    def columns(self) -> tuple[DataColumn, ...]:
        """A column of ones, each predictor, and the response, exactly."""
        every = (np.ones(self.size, int), *(sample.x for sample in self.samples), self.samples[0].y)
        return tuple(read_column("a column", values).map(np.ravel) for values in every)

    @cached_property
    def gram(self) -> Any:
        """The exact sums of products of the `columns`."""
        return exact_gram(self.columns)

    @cached_property
    def points(self) -> Floats:
        """The `columns` side by side, as floats."""
        across = (sample.points[0] for sample in self.samples)
        return np.column_stack([np.ones(self.size), *across, self.samples[0].points[1]])

    @cached_property
    def basis(self) -> tuple[Floats, Floats]:
        """The QR factors of the `points`."""
        orthonormal, triangle = np.linalg.qr(self.points)
        return orthonormal, triangle

    def require_full_rank(self) -> None:
        """Refuse data that leave the coefficients undetermined, and name the predictors at fault."""
        if self.size < self.width:
            raise InputError(
                f"a multiple regression with {self.width} coefficients needs at least as many rows, "
                f"but only {self.size} have every value"
            )
        names = [sample.x_name or f"predictor {k}" for k, sample in enumerate(self.samples, 1)]
        sums = self.gram.tolist()
        for last in range(1, self.width):
            products = fmpq_mat([[row[last]] for row in sums[:last]])
            shares = fmpq_mat([row[:last] for row in sums[:last]]).solve(products)
            left = sums[last][last] - (products.transpose() * shares)[0, 0]
            spread = sums[last][last] - sums[0][last] ** 2 / self.size
            if left * _ROUNDING.denominator > spread:
                continue
            parts = [shares[k, 0] ** 2 * (sums[k][k] - sums[0][k] ** 2 / self.size) for k in range(1, last)]
            others = [repr(names[k]) for k, part in enumerate(parts) if part * 10**16 > spread]
            cause = f"is a linear function of {listed(others).words}" if others else "is constant"
            raise InputError(
                f"the predictors are collinear: on the {self.size} rows that have every value, "
                f"{names[last - 1]!r} {cause}, so their coefficients cannot be told apart. Leave one out"
            )


def _taken(values: Any, rows: Any) -> Any:
    return values[rows] if isinstance(values, Scaled | np.ndarray) else [values[row] for row in rows]


def _on_shared_rows(samples: Sequence[Sample]) -> list[Sample]:
    """Each without the rows of its file that another lacks."""
    origins = [sample.origin for sample in samples if sample.origin]
    if len(origins) < len(samples):
        responses = [exact_values(sample.y) for sample in samples if sample.y is not samples[0].y]
        if responses and any(each != exact_values(samples[0].y) for each in responses):
            raise InputError("a multiple regression needs the same responses, row by row, in every Sample")
        return list(samples)
    shared = reduce(np.intersect1d, (origin.numbers for origin in origins))
    if all(len(origin.numbers) == len(shared) for origin in origins):
        return list(samples)
    aligned = []
    for sample, origin in zip(samples, origins, strict=True):
        rows = np.flatnonzero(np.isin(origin.numbers, shared))
        missing = f"{origin.count - len(rows)} of {origin.count} rows"
        verb = "was" if origin.count - len(rows) == 1 else "were"
        note = " ".join([f"{missing} {verb} left out for a missing value.", *origin.remarks])
        kept = replace(origin, numbers=origin.numbers[rows])
        aligned.append(
            replace(sample, x=_taken(sample.x, rows), y=_taken(sample.y, rows), note=note, origin=kept)
        )
    return aligned


@lru_cache(maxsize=8)
def design_of(sample: Sample) -> DesignData:
    """Its predictor and its `further` ones, together."""
    design = DesignData(tuple(_on_shared_rows([sample, *sample.further])))
    design.require_full_rank()
    return design
