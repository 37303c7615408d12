"""Pairing labelled data. Dimensions that have names are matched by name. Labels that differ are refused."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from slr_sym.numeric.columns import UNLABELLED, Axes, AxisLabels, DataColumn, DataError

Dimensions = tuple[Hashable, ...]
"""xarray's name for each axis, or None."""
_FRAME_AXES = {"index": 0, "rows": 0, "columns": 1}


def dimensions_of(column: DataColumn) -> Dimensions:
    """Its dimensions' names if it has them all, and otherwise none."""
    names = tuple(axis.dimension for axis in column.axes)
    return () if None in names else names


def all_dimensions(columns: Mapping[str, DataColumn]) -> Dimensions:
    """Each name once, in the order of the column that has most."""
    named = sorted(map(dimensions_of, columns.values()), key=len, reverse=True)
    return tuple(dict.fromkeys(name for names in named for name in names))


def row_axis(columns: Mapping[str, DataColumn], axis: int | str) -> tuple[Dimensions, int]:
    """The dimensions that the columns make together, and which of them the rows run along."""
    rank = max(len(column.shape) for column in columns.values())
    named = [names for names in map(dimensions_of, columns.values()) if names]
    dimensions = all_dimensions(columns) if any(len(names) > 1 for names in named) else ()
    dimensions = (None,) * (rank - len(dimensions)) + dimensions
    if isinstance(axis, str):
        return dimensions, dimensions.index(axis) if axis in dimensions else _named_axis(columns, axis, rank)
    if not isinstance(axis, int | np.integer):
        raise DataError(f"axis must be a number or a name, not {axis!r}")
    if not -len(dimensions) <= axis < len(dimensions):
        raise DataError(f"axis {axis} is out of range for {len(dimensions)}-dimensional data")
    axis %= len(dimensions)
    if dimensions[axis] is None:
        return dimensions, axis
    flat = next((names[0] for names in named if len(names) == 1), None)
    if flat is not None and axis in (0, dimensions.index(flat)):  # a flat column says where the rows are
        return dimensions, dimensions.index(flat)
    if flat is not None or len(set(named)) > 1:
        listed = " and ".join(map(str, dict.fromkeys(named)))
        raise DataError(f'the dimensions are {listed}, so name the one that the rows run along: axis="..."')
    return dimensions, axis


def _named_axis(columns: Mapping[str, DataColumn], name: str, rank: int) -> int:
    """By a dimension, by the name of a pandas index, or by pandas' own words for a frame's axes."""
    full = [column.axes for column in columns.values() if len(column.axes) == rank]
    for axes in full:
        for at, axis in enumerate(axes):
            if name in (axis.dimension, getattr(axis.labels, "name", None)):
                return at
    if full and _FRAME_AXES.get(name, rank) < rank:
        return _FRAME_AXES[name]
    known = [repr(axis.dimension) for axes in full for axis in axes if axis.dimension is not None]
    hint = f"it has {', '.join(dict.fromkeys(known))}" if known else "give the axis by its number"
    raise DataError(f"the data has no axis named {name!r}: {hint}")


def placed(column: DataColumn, dimensions: Dimensions, flat_axis: int) -> DataColumn:
    """With an axis for each dimension, of length 1 where the column has none.

    Named dimensions go to their places. Otherwise a flat column runs along `flat_axis`, and any other
    takes the last axes, as in NumPy.
    """
    rank, own = len(dimensions), dimensions_of(column)
    if own and set(own) <= set(dimensions):
        places: Sequence[int] = [dimensions.index(name) for name in own]
    elif len(column.shape) == 1:
        places = [flat_axis % rank]
    else:
        places = range(rank - len(column.shape), rank)
    if len(column.shape) > rank or list(places) == list(range(rank)):
        return column
    order = sorted(range(len(places)), key=places.__getitem__)
    room = tuple(slice(None) if at in places else None for at in range(rank))
    labels = dict(zip(places, column.axes, strict=False))
    axes = tuple(labels.get(at, UNLABELLED) for at in range(rank)) if labels else ()
    return column.map(lambda array: array.transpose(order)[room], axes)


def common_axes(columns: Mapping[str, DataColumn], known: Axes = (), owner: str = "") -> Axes:
    """What columns of one rank say of each axis, with what is `known` of `owner`. They must agree."""
    labelled = [(owner, known)] if known else []
    labelled += [(name, column.axes) for name, column in columns.items() if column.axes]
    if len(labelled) < 2:
        return labelled[0][1] if labelled else ()
    names, each = zip(*labelled, strict=True)
    return tuple([_agreed(names, axes) for axes in zip(*each, strict=False)])


def _agreed(names: Sequence[str], axes: Sequence[AxisLabels]) -> AxisLabels:
    labels, dimension, labelled_by, named_by = None, None, "", ""
    for name, axis in zip(names, axes, strict=True):
        if dimension is None:
            dimension, named_by = axis.dimension, name
        elif axis.dimension not in (None, dimension):
            raise DataError(
                f"{named_by} has the dimension {dimension!r} where {name} has {axis.dimension!r}; "
                "rename one, or pass arrays to pair them by position"
            )
        if axis.labels is None:
            continue
        if labels is None:
            labels, labelled_by = axis.labels, name
        elif not _are_equal(labels, axis.labels):
            # Otherwise the shorter is shared by all the fits, or their shapes are refused.
            if dimension is not None or len(labels) == len(axis.labels):
                raise _different(labelled_by, labels, name, axis.labels, dimension)
            if len(axis.labels) > len(labels):
                labels, labelled_by = axis.labels, name
    return AxisLabels(labels, dimension)


def _are_equal(labels: Any, others: Any) -> bool:
    are_indexes = hasattr(labels, "equals") and hasattr(others, "equals")
    return bool(labels.equals(others) if are_indexes else list(labels) == list(others))


def _different(first: str, labels: Any, second: str, others: Any, dimension: Hashable) -> DataError:
    what = "labels" if dimension is None else f"coordinates along {dimension!r}"
    if len(labels) != len(others):
        where = f"{len(labels)} and {len(others)} of them"
    else:
        at = next((k for k in range(len(labels)) if str(labels[k]) != str(others[k])), 0)
        where = f"first at position {at}: {labels[at]} and {others[at]}"
    return DataError(
        f"{first} and {second} have different {what} ({where}); align them, "
        "or pass arrays to pair them by position"
    )


def against_results(columns: Mapping[str, DataColumn], rank: int, axes: Axes) -> dict[str, DataColumn]:
    """Columns with one value for each result, shaped to broadcast against results that have these axes."""
    arrays = {name: column for name, column in columns.items() if column.shape}
    if not any(column.axes for column in arrays.values()):
        return dict(columns)
    dimensions: Dimensions = tuple(axis.dimension for axis in axes) or (None,) * rank
    if None not in dimensions:
        dimensions = (*(name for name in all_dimensions(arrays) if name not in dimensions), *dimensions)
    missing = max(len(column.shape) for column in arrays.values()) - len(dimensions)
    dimensions = (None,) * missing + dimensions
    arrays = {name: placed(column, dimensions, -1) for name, column in arrays.items()}
    common_axes(arrays, (UNLABELLED,) * (len(dimensions) - len(axes)) + axes, "the data")
    return {**columns, **arrays}
