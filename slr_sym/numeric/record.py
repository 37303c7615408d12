"""The row of floats that a fit is stored as, and how exact sums fill it."""

import math
from typing import Any, NamedTuple, Protocol

from flint import fmpq

from slr_sym.numeric.columns import DataError
from slr_sym.numeric.engine.ball import TINY, U
from slr_sym.numeric.generated import ordinary, origin, weighted, weighted_origin
from slr_sym.numeric.rounding import Quotient, Root, rounded

# Each of these is rounded once. Leverage at x is leverage_floor² + (leverage_rate * (x - centre))².
ROUNDED = (
    *("n", "df", "slope", "intercept", "slope_se", "intercept_se", "slope_t", "intercept_t"),
    *("rse", "mse", "rss", "ess", "tss", "r", "r_squared", "adjusted_r_squared", "f"),
    *("leverage_floor", "leverage_rate"),
)
# Predictions and tests start from these, so each is kept as a ball: a high part, a low part and a radius.
WIDE = ("slope", "intercept", "centre")
FIELDS = (*ROUNDED, "centre", *(f"{name}_{part}" for name in WIDE for part in ("low", "radius")))
INDEX = {name: at for at, name in enumerate(FIELDS)}

Formulas = dict[str, Quotient | Root]


class Generated(Protocol):
    """A module of generated/. Its functions work on any numbers that have + - * / and **."""

    MONOMIALS: Any
    FRAME: Any
    moments: Any
    statistics: Any


class ModelKind(NamedTuple):
    intercept: bool
    weighted: bool


MODELS: dict[tuple[bool, bool], Generated] = {
    ModelKind(True, False): ordinary,
    ModelKind(False, False): origin,
    ModelKind(True, True): weighted,
    ModelKind(False, True): weighted_origin,
}


class TooFewPoints(DataError):
    pass


class ConstantX(DataError):
    pass


def exact_moments(kind: ModelKind, sums: list[fmpq]) -> dict[str, fmpq]:
    count, least = int(sums[0]), 1 + kind.intercept
    if count < least:
        needs = "a line needs at least 2" if kind.intercept else "a line through the origin needs at least 1"
        raise TooFewPoints(f"too few points: {needs}, and the data has {count} that can be used")
    return dict(MODELS[kind].moments(*sums))


def exact_formulas(kind: ModelKind, moments: dict[str, fmpq]) -> Formulas:
    formulas: Formulas = MODELS[kind].statistics(**moments)
    if not formulas["slope"].denominator:
        raise ConstantX(f"x is {'constant' if kind.intercept else 'zero in every row'}, so there is no slope")
    return formulas


class ExactRecord(dict[int, float]):
    """A record whose fields are rounded as they are read."""

    def __init__(self, formulas: Formulas) -> None:
        self.formulas = formulas

    def __missing__(self, at: int) -> float:
        if at <= len(ROUNDED):
            value = rounded(self.formulas[FIELDS[at]])
        else:
            name, part = FIELDS[at].split("_")
            high = self[INDEX[name]]
            is_low = part == "low"
            value = low_part(value_of(self.formulas[name]), high) if is_low else math.ulp(math.ulp(high))
        self[at] = value
        return value


def value_of(formula: Quotient | Root) -> fmpq:
    """The value of a quotient, or the square of a root."""
    return fmpq(1) * formula.numerator / formula.denominator


def rational(value: float) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def doubled(value: fmpq) -> tuple[float, float]:
    """The nearest double-double."""
    high = rounded(Quotient(value, 1))
    return high, low_part(value, high)


def enclosed(value: fmpq) -> tuple[float, float, float]:
    """The parts of a ball around it, whose radius is 0 if it is a float."""
    high, low = doubled(value)
    is_float = math.isfinite(high) and rational(high) == value
    return high, low, 0.0 if is_float else 2 * U * abs(low) + TINY


def low_part(value: fmpq, high: float) -> float:
    return rounded(Quotient(value - rational(high), 1)) if math.isfinite(high) else 0.0
