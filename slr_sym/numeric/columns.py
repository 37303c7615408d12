"""A column of data as the numeric layer holds it: exact, with its flaws, its kind and its labels."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from enum import IntFlag
from fractions import Fraction
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from slr_sym.errors import InputError
from slr_sym.numeric.engine.layout import Array as Array

# Why a value cannot be used. MASKED is 1, so that a mask is its own array of flaws.
MASKED, MISSING, INFINITE = 1, 2, 3
WHOLE_FLOATS = 2.0**53  # below this, every integer is a float64


class DataError(InputError):
    """Data that cannot be fitted. The message names the cause and, where there is one, the position."""


class ValueKind(IntFlag):
    """What a column's values may be. Two columns can stand for one variable if they share a kind."""

    NUMBER = 1
    DATE = 2
    DURATION = 4
    TIME = DATE | DURATION
    ANY = NUMBER | TIME  # nothing but missing values

    @property
    def words(self) -> str:
        """For messages."""
        return {1: "plain numbers", 2: "dates", 3: "dates or day numbers", 4: "durations"}.get(
            self.value, "dates or durations"
        )


class AxisLabels(NamedTuple):
    """What pandas, polars, Arrow or xarray says of one axis of a column."""

    labels: Any = None
    """An index, or a frame's column names."""
    dimension: Hashable = None
    """xarray's name for the axis."""


Axes = tuple[AxisLabels, ...]
UNLABELLED = AxisLabels()


@dataclass(frozen=True, eq=False)
class Scaled:
    """Exact numbers in bulk: integers times one `scale`, such as cents times 1/100.

    `limbs` holds the integers in base 2**64, most significant first: one int64 array, then a
    uint64 array for each further limb.
    """

    limbs: tuple[Array, ...]
    """The integers, in base 2**64."""
    scale: Fraction = Fraction(1)
    """What each integer is multiplied by."""

    def __post_init__(self) -> None:
        found = [(limb.dtype, limb.shape) for limb in self.limbs]
        wanted = [(np.dtype(np.uint64 if k else np.int64), self.limbs[0].shape) for k in range(len(found))]
        if not found or found != wanted:
            raise DataError("limbs must be one int64 array, then uint64 arrays of the same shape")

    def __len__(self) -> int:
        return len(self.limbs[0])

    def __getitem__(self, rows: Any) -> "Scaled":
        return Scaled(tuple(limb[rows] for limb in self.limbs), self.scale)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        """The values to within a few units in the last place, for plotting."""
        head, *rest = self.limbs
        # Flipping the bits of a negative number keeps its limbs from cancelling each other.
        flip = head >> 63
        size = (head ^ flip).astype(float)
        for limb in rest:
            size = size * 2.0**64 + (limb ^ flip.view(np.uint64))
        whole = np.where(flip, -size - 1, size)
        top, bottom = self.scale.as_integer_ratio()
        return np.asarray(whole * top / bottom if bottom < WHOLE_FLOATS else whole * (top / bottom), dtype)


class DataColumn(NamedTuple):
    """Values are `parts` times `scale`, dates in days. Several parts are limbs; objects are int or fmpq."""

    parts: tuple[Array, ...]
    scale: Fraction | int = 1
    flaws: Array | None = None
    kind: ValueKind | Array = ValueKind.NUMBER
    """An array, of the values' shape, for a frame whose columns differ."""
    axes: Axes = ()
    """One for each axis, or none if nothing is labelled."""

    @property
    def shape(self) -> tuple[int, ...]:
        """That of each part."""
        return self.parts[0].shape

    @property
    def is_plain(self) -> bool:
        """Whether the values are machine numbers as they stand."""
        return len(self.parts) == 1 and self.scale == 1 and self.parts[0].dtype.kind != "O"

    def map(self, change: Callable[[Array], Array], axes: Axes = ()) -> "DataColumn":
        """With each of its arrays indexed or reshaped alike, which leaves these `axes`."""
        flaws = None if self.flaws is None else change(self.flaws)
        kind = self.kind if isinstance(self.kind, ValueKind) else change(self.kind)
        return DataColumn(tuple(map(change, self.parts)), self.scale, flaws, kind, axes)

    def all_flaws(self) -> Array | None:
        """Each value's flaw, NaN and infinity included, or None if there is none."""
        values = self.parts[0]
        if values.dtype.kind != "f" or np.isfinite(values).all():
            return self.flaws
        found = np.isnan(values) * np.uint8(MISSING) + np.isinf(values) * np.uint8(INFINITE)
        return found if self.flaws is None else np.where(self.flaws, self.flaws, found)

    def signs(self) -> Array:
        """-1, 0 or 1 for each value."""
        head, *rest = self.parts
        is_negative, is_above_zero = head < 0, reduce(or_, (limb > 0 for limb in rest), head > 0)
        signs = (is_above_zero & ~is_negative).astype(np.int8) - is_negative
        return signs * ((self.scale > 0) - (self.scale < 0))

    def is_positive(self) -> bool:
        """Whether every value plainly is."""
        return self.scale > 0 and bool((self.parts[0] > 0).all())

    def exact(self) -> tuple[Array, fmpq]:
        """Flawless values as an object array, and the factor that they are to be multiplied by."""
        head, scale = self.parts[0], fmpq(*self.scale.as_integer_ratio())
        if head.dtype.kind == "f":
            fraction, exponent = np.frexp(head.astype(float))
            least = int(exponent.min(initial=0))
            whole = (fraction * WHOLE_FLOATS).astype(np.int64).astype(object)
            return whole << (exponent - least).astype(object), scale * fmpq(2) ** (least - 53)
        whole = head.astype(object)
        for limb in self.parts[1:]:
            whole = (whole << 64) + limb.astype(object)
        return whole, scale


def stacked(columns: Sequence[DataColumn], axis: int) -> DataColumn:
    """Columns of one shape, side by side along a new axis. Each keeps its exact values and its kind."""
    first, heads = columns[0], [column.parts[0] for column in columns]
    scale: Fraction | int = 1
    if all(
        len(c.parts) == 1 and c.scale == first.scale and c.parts[0].dtype == heads[0].dtype for c in columns
    ):
        scale, flaws = first.scale, [column.flaws for column in columns]
    elif all(column.is_plain and are_floats(column.parts[0]) for column in columns):
        heads, flaws = [head.astype(float) for head in heads], [column.flaws for column in columns]
    else:
        flaws = [column.all_flaws() for column in columns]
        heads = list(map(_as_rationals, columns, flaws))

    def side_by_side(values: Sequence[Any]) -> Array:
        return np.stack([np.broadcast_to(np.asarray(value, np.uint8), first.shape) for value in values], axis)

    kinds = [column.kind for column in columns]
    is_one_kind = all(kind is first.kind for kind in kinds) and isinstance(first.kind, ValueKind)
    is_flawless = all(found is None for found in flaws)
    return DataColumn(
        (np.stack(heads, axis),),
        scale,
        None if is_flawless else side_by_side([0 if found is None else found for found in flaws]),
        first.kind if is_one_kind else side_by_side(kinds),
    )


def are_floats(values: Array) -> bool:
    """Whether float64 holds these machine numbers exactly."""
    return (
        values.dtype.kind == "f"
        or -WHOLE_FLOATS < values.min(initial=0) <= values.max(initial=0) < WHOLE_FLOATS
    )


def _as_rationals(column: DataColumn, flaws: Array | None) -> Array:
    parts = column.parts if flaws is None else (np.where(flaws, 0, part) for part in column.parts)
    whole, factor = DataColumn(tuple(map(np.ravel, parts)), column.scale).exact()
    return np.fromiter((factor * value for value in whole), object).reshape(column.shape)


def require_same_kind(name: str, kind: Any, other: str, other_kind: Any) -> None:
    """Refuse plain numbers for dates, and the like. Either kind may be an array."""
    if kind is other_kind:
        return
    ours, theirs = np.broadcast_arrays(kind, other_kind)
    if (clashes := np.flatnonzero(ours & theirs == 0)).size:
        found, wanted = (ValueKind(int(kinds.flat[clashes[0]])).words for kinds in (ours, theirs))
        raise DataError(f"{name} is given as {found}, but is {wanted} in {other}: give it as {wanted}")


def position(flat: int, shape: tuple[int, ...], word: str = "position") -> str:
    """The end of a message that says where a value stands."""
    index = tuple(map(int, np.unravel_index(flat, shape)))
    return f" at {word} {index[0] if len(index) == 1 else index}" if index else ""
