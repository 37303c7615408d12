"""What a fit remembers of its x and y, and reading new points to match."""

from typing import Any, NamedTuple

import numpy as np

from slr_sym.numeric.columns import UNLABELLED, Array, DataColumn, DataError, ValueKind, require_same_kind
from slr_sym.numeric.containers import read_column
from slr_sym.numeric.labels import all_dimensions, common_axes, dimensions_of, placed
from slr_sym.numeric.samples import Arrangement, flat_beside


class Variables(NamedTuple):
    """The names, kinds and layout of a fit's data. A kind is an array where the fits differ in it."""

    x: str = "x"
    y: str = "y"
    x_kind: ValueKind | Array = ValueKind.NUMBER
    y_kind: ValueKind | Array = ValueKind.NUMBER
    arrangement: Arrangement = Arrangement()
    groups: Array | None = None
    """The sorted keys, for a fit of each group."""
    by: str = "Group"

    @property
    def has_dates(self) -> bool:
        """Whether x is dates or durations, in any of the fits."""
        return bool(np.any(self.x_kind & int(ValueKind.TIME)))

    def read(self, given: dict[str, Any], fits: tuple[int, ...]) -> list[DataColumn]:
        """New points, x first, shaped to broadcast against each other and against fits of this shape."""
        columns = {
            name: values if isinstance(values, DataColumn) else read_column(name, values)
            for name, values in given.items()
        }
        if not fits and self.x_kind is self.y_kind is ValueKind.NUMBER and _are_bare(list(columns.values())):
            return list(columns.values())
        arrays = {name: column for name, column in columns.items() if column.shape}
        if arrays:
            columns |= self._for_many(arrays, fits) if fits else _for_one(arrays)
        for name, kind in (("x", self.x_kind), ("y", self.y_kind)):
            if name in columns:
                has_axis = isinstance(kind, np.ndarray) and kind.ndim and columns[name].shape
                expected = np.expand_dims(kind, self.arrangement.axis) if has_axis else kind
                require_same_kind(name, columns[name].kind, "the fit", expected)
        return list(columns.values())

    def _for_many(self, arrays: dict[str, DataColumn], fits: tuple[int, ...]) -> dict[str, DataColumn]:
        axis, axes = self.arrangement
        room = (*fits[:axis], 1, *fits[axis:])
        dimensions = [each.dimension for each in axes] or [None] * len(room)
        new = [name for name in all_dimensions(arrays) if name not in dimensions]
        if len(new) == 1 and dimensions[axis] not in all_dimensions(arrays):  # the points' own dimension
            dimensions[axis] = new[0]
        columns = {name: placed(column, tuple(dimensions), axis) for name, column in arrays.items()}
        shapes = [column.shape for column in columns.values()]
        if any(len(shape) != len(room) for shape in shapes):
            raise _mismatch(arrays, fits)
        common_axes(columns, (*axes[:axis], UNLABELLED, *axes[axis + 1 :]) if axes else (), "the fit")
        try:
            np.broadcast_shapes(room, *shapes)
        except ValueError:
            raise _mismatch(arrays, fits) from None
        if len({shape[axis] for shape in shapes}) > 1:
            raise _mismatch(arrays, fits)
        return columns


def _are_bare(columns: list[DataColumn]) -> bool:
    """Whether they are unlabelled numbers of one shape, so that there is nothing to line up or to check."""
    shape = columns[0].shape
    return all(c.kind is ValueKind.NUMBER and not c.axes and c.shape == shape for c in columns)


def _for_one(arrays: dict[str, DataColumn]) -> dict[str, DataColumn]:
    first, last = next(iter(arrays)), next(reversed(arrays))
    columns = arrays | {first: flat_beside(arrays[first], arrays[last])}
    if dimensions := dimensions_of(columns[first]):
        alike = (name for name, column in columns.items() if len(column.shape) == len(dimensions))
        columns |= {name: placed(columns[name], dimensions, 0) for name in alike}
    if len({column.shape for column in columns.values()}) > 1:
        raise _mismatch(arrays, ())
    common_axes(columns)
    return columns


def _mismatch(arrays: dict[str, DataColumn], fits: tuple[int, ...]) -> DataError:
    shapes = [f"{name} is {column.shape}" for name, column in arrays.items()]
    if fits:
        shapes.append(f"and the fits are {fits}")
    return DataError(f"the shapes do not match: {', '.join(shapes)}")
