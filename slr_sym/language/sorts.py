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
        operands = " and ".join(
            "a scalar" if shape is None else f"a matrix of shape {shape}" for shape in shapes
        )
        super().__init__(f"cannot {action} {operands}")


def common_shape(action: str, shapes: Sequence[Shape | None]) -> Shape | None:
    """Of operands that must be all alike. None is a scalar's."""
    for first, second in pairwise(shapes):
        if first != second:
            raise ShapeError(action, first, second)
    return shapes[0]


def product_shape(shapes: Sequence[Shape | None]) -> Shape | None:
    matrices = [shape for shape in shapes if shape is not None]
    for first, second in pairwise(matrices):
        if first.width != second.height:
            raise ShapeError("multiply", first, second)
    return Shape(matrices[0].height, matrices[-1].width) if matrices else None
