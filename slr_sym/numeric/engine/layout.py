"""What the kernels and their callers agree on: the models, the tiers, their outcomes, and a fit's record."""

from enum import IntEnum
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from slr_sym.numeric.generated import (
    known_errors,
    known_errors_origin,
    ordinary,
    origin,
    statistics,
    weighted,
    weighted_origin,
)

Array = NDArray[Any]
Monomials = tuple[tuple[int, ...], ...]
"""A power of each column, for each sum."""

WIDTH = 8
"""Lanes in a vector."""


class Tier(IntEnum):
    """The compiled ways to sum. What none of them settles is left to exact sums."""

    QUICK = 0
    SHARP = 1
    GRID = 2


GRID_ROWS = 1 << 14
"""The most rows that the grid tier takes in a lane."""
GRID_LIMBS = 10
"""Enough for any sum of a long sample."""
OFFSETS_AT = 15
"""In a kernel's units, five balls come before x's offset and y's, each as the sum of two floats."""


class TierOutcome(IntEnum):
    """What a tier made of one sample."""

    SETTLED = 0
    UNCERTAIN = 1  # a rounding is in doubt, so a later rung must try
    BAD_VALUE = 2
    TOO_FEW_ROWS = 3
    NO_SLOPE = 4


class Generated(Protocol):
    """A model's module in generated/. Its functions work on any numbers that have + - * / and **."""

    MONOMIALS: Any
    FRAME: Any
    moments: Any
    statistics: Any


class ModelKind(NamedTuple):
    """Which of the built-in models."""

    intercept: bool
    weighted: bool
    known_errors: bool = False
    """Whether the weights are one over the errors' variances, with no factor left to estimate."""


MODELS: dict[ModelKind, Generated] = {
    ModelKind(True, False): ordinary,
    ModelKind(False, False): origin,
    ModelKind(True, True): weighted,
    ModelKind(False, True): weighted_origin,
    ModelKind(True, True, known_errors=True): known_errors,
    ModelKind(False, True, known_errors=True): known_errors_origin,
}

# A record is one float for each of FIELDS.
# These are rounded once. Leverage at x is leverage_floor² + (leverage_rate * (x - centre))².
ROUNDED = (*statistics.NAMES, "leverage_floor", "leverage_rate")
# Predictions and tests start from these, so each is kept as a ball: a high part, a low part and a radius.
WIDE = ("slope", "intercept", "centre")
FIELDS = (*ROUNDED, "centre", *(f"{name}_{part}" for name in WIDE for part in ("low", "radius")))
INDEX = {name: at for at, name in enumerate(FIELDS)}

TOTALS_SIZE = (max(len(model.MONOMIALS) for model in MODELS.values()) + 1) * 3 * WIDTH
"""Floats in a kernel's running totals: a ball in each lane for each monomial, and room for a span."""


def with_room(count: int) -> int:
    """The next multiple of a vector's width, since the kernels write whole vectors."""
    return count + -count % WIDTH
