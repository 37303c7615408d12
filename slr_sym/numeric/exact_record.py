"""A fit's record from exact sums: the generated formulas, run on rationals."""

import math

from flint import fmpq

from slr_sym.numeric.columns import DataError
from slr_sym.numeric.engine.layout import FIELDS, INDEX, MODELS, ModelKind
from slr_sym.numeric.rounding import Quotient, Root, low_part, rounded, value_of

Formulas = dict[str, Quotient | Root]


class TooFewPoints(DataError):
    """Fewer usable rows than the line has coefficients."""


class ConstantX(DataError):
    """An x that allows no slope."""


def exact_moments(kind: ModelKind, sums: list[fmpq]) -> dict[str, fmpq]:
    """n, the means and the centred sums, from the sums of the model's monomials."""
    count, least = int(sums[0]), 2 if kind.intercept else 1
    if count < least:
        line = "a line" if kind.intercept else "a line through the origin"
        raise TooFewPoints(
            f"too few points: {line} needs at least {least}, and the data has {count} that can be used"
        )
    return dict(MODELS[kind].moments(*sums))


def exact_formulas(kind: ModelKind, moments: dict[str, fmpq]) -> Formulas:
    """Each statistic, not yet rounded."""
    formulas: Formulas = MODELS[kind].statistics(**moments)
    if not formulas["slope"].denominator:
        raise ConstantX(f"x is {'constant' if kind.intercept else 'zero in every row'}, so there is no slope")
    return formulas


class ExactRecord(dict[int, float]):
    """A record whose fields are rounded as they are read."""

    def __init__(self, formulas: Formulas) -> None:
        self.formulas = formulas

    def __missing__(self, at: int) -> float:
        if FIELDS[at] in self.formulas:
            value = rounded(self.formulas[FIELDS[at]])
        else:
            name, part = FIELDS[at].split("_")
            high = self[INDEX[name]]
            is_low = part == "low"
            value = low_part(value_of(self.formulas[name]), high) if is_low else math.ulp(math.ulp(high))
        self[at] = value
        return value
