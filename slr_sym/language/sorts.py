"""What kind of thing an expression is, and how the shapes of matrices combine."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from itertools import pairwise
from typing import Any, NamedTuple

from slr_sym.errors import InputError


class Sort(Enum):
    """A bare column, such as x - x̄, has a value in every row. Given an index it becomes a scalar."""

    SCALAR = "scalar"
    COLUMN = "column"
    MATRIX = "matrix"


class Shape(NamedTuple):
    """A matrix's dimensions. Each is a whole number, or a symbol such as n."""

    height: Any
    width: Any

    def __str__(self) -> str:
        return f"{self.height} × {self.width}"

    @property
    def transposed(self) -> Shape:
        return Shape(self.width, self.height)


class ShapeError(InputError):
    """Matrices were combined whose shapes do not conform."""

    def __init__(self, action: str, *shapes: Shape | None) -> None:
        named: dict[Shape | None, str] = {None: "a scalar", UNSIZED: "the identity"}
        operands = " and ".join(named.get(shape, f"a matrix of shape {shape}") for shape in shapes)
        super().__init__(f"cannot {action} {operands}")
        self.shapes = shapes


UNSIZED = Shape("any", "any")
"""The shape of an identity that takes its size from its neighbours, and of its multiples."""


def matrix_shape(height: Any, width: Any) -> Shape | None:
    """None is a scalar's shape, and a 1 × 1 matrix is a scalar."""
    return None if height == width == 1 else Shape(height, width)


def square_shape(action: str, shape: Shape | None) -> Shape | None:
    """Of an operand that must be square."""
    if shape is not None and shape.height != shape.width:
        raise ShapeError(action, shape)
    return shape


def common_shape(action: str, shapes: Sequence[Shape | None]) -> Shape | None:
    """Of operands that must be all alike."""
    common = next((shape for shape in shapes if shape != UNSIZED), UNSIZED if shapes else None)
    is_square = common is not None and common.height == common.width
    for first, second in pairwise([*shapes, common]):
        if any(each != common and not (each == UNSIZED and is_square) for each in (first, second)):
            raise ShapeError(action, first, second if second != first else common)
    return common


def grouped(shapes: Sequence[Shape | None]) -> tuple[list[list[int]], list[int]]:
    """The places of a product's factors: in groups that commute, and then those of the other matrices.

    A run from a row to a column is a number. Such runs nest as brackets do, so they are found in one way.
    """
    groups: list[list[int]] = []
    open_runs: list[list[int]] = [[]]
    for place, shape in enumerate(shapes):
        if shape is None or shape == UNSIZED:
            groups.append([place])
            continue
        if shape.height == 1:
            open_runs.append([])
        open_runs[-1].append(place)
        if shape.width == 1 and len(open_runs) > 1:
            groups.append(open_runs.pop())
    return groups, [place for run in open_runs for place in run]


def product_shape(shapes: Sequence[Shape | None]) -> Shape | None:
    groups, chain = grouped(shapes)
    runs = [[shape for place in run if (shape := shapes[place])] for run in (*groups, chain)]
    for first, second in (pair for run in runs for pair in pairwise(run)):
        if first.width != second.height:
            raise ShapeError("multiply", first, second)
    if chain:
        return Shape(runs[-1][0].height, runs[-1][-1].width)
    # Between a row and a column, the identity has found its size.
    is_inside = [any(run[0] < place < run[-1] for run in groups) for place in range(len(shapes))]
    return UNSIZED if any(s == UNSIZED and not k for s, k in zip(shapes, is_inside, strict=True)) else None
