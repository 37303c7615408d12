"""Matrix notation, and what each entry of a matrix expression means.

Sums, products, E and Var are the ordinary nodes. A dimension is a number, or n.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any

from slr_sym.errors import InputError
from slr_sym.language.build import add, multiply
from slr_sym.language.nodes import (
    Covariance,
    Delta,
    Expression,
    Named,
    Neg,
    Over,
    Plus,
    Relation,
    Term,
    Times,
    Total,
    Variance,
    fresh_index,
    i,
    j,
    n,
    rebuilt,
    rows,
    shape,
    substitute,
    term,
)
from slr_sym.language.sorts import Shape, ShapeError, common_shape
from slr_sym.language.walk import in_row


class Row(Term):
    """One row of a `Grid`."""


class Grid(Term):
    """A small matrix, written out row by row."""

    @cached_property
    def shape(self) -> Shape:
        return Shape(len(self.args), len(self.args[0].args))


class Stack(Term):
    """A matrix of n rows. Its operands are the entries of row i."""

    @cached_property
    def shape(self) -> Shape:
        return Shape(n, len(self.args))

    @cached_property
    def rows(self) -> frozenset[Expression]:
        return frozenset().union(*map(rows, self.args)) - {i}


class Transpose(Term):
    """The transpose."""

    @cached_property
    def shape(self) -> Shape:
        return _shape_of_matrix(self.args[0]).transposed


class Inverse(Term):
    """The inverse of a 2 by 2 matrix."""

    @cached_property
    def shape(self) -> Shape:
        if shape(self.args[0]) != Shape(2, 2):
            raise ShapeError("invert", shape(self.args[0]))
        return Shape(2, 2)


class Identity(Term):
    """The n by n identity."""

    @cached_property
    def shape(self) -> Shape:
        return Shape(n, n)


class OfMatrix(Term):
    """A scalar that is read from a matrix."""

    @cached_property
    def shape(self) -> None:
        return None


class Element(OfMatrix):
    """The entry of an n by n matrix in a given row and column."""

    @cached_property
    def definition(self) -> Expression:
        return element(*self.args)


class Trace(OfMatrix):
    """The sum of the diagonal."""

    @cached_property
    def definition(self) -> Expression:
        (matrix,) = self.args
        height, width = _shape_of_matrix(matrix)
        if height != width:
            raise ShapeError("take the trace of", shape(matrix))
        return _sum_over(height, lambda k: element(matrix, k, k))


def grid(*lines: list[Any]) -> Grid:
    if len({len(line) for line in lines}) != 1:
        raise InputError("the rows of a matrix must be equally long")
    return Grid(*(Row(*map(term, line)) for line in lines))


def stack(*columns: Any) -> Stack:
    return Stack(*(in_row(term(column)) for column in columns))


def _shape_of_matrix(expression: Expression) -> Shape:
    found = shape(expression)
    if found is None:
        raise InputError(f"{expression} is not a matrix")
    return found


def _sum_over(dimension: Any, summand: Any) -> Expression:
    if dimension == n:
        index = fresh_index()
        return Total(index, summand(index))
    return add(summand(k) for k in range(dimension))


def element(matrix: Expression, row: Any, col: Any) -> Expression:
    """One entry. Along a dimension of n it is picked by an index, else by a Python integer from 0."""
    match matrix:
        case Grid():
            return matrix.args[int(row)].args[int(col)]
        case Stack():
            return substitute(matrix.args[col], {i: row})
        case Identity():
            return Delta(row, col)
        case Named():
            return element(matrix.definition, row, col)
        case Transpose(args=(inner,)):
            return element(inner, col, row)
        case Inverse(args=(inner,)):
            (a, b), (c, d) = ([element(inner, r, k) for k in (0, 1)] for r in (0, 1))
            return Over([[d, Neg(b)], [Neg(c), a]][row][col], Plus(Times(a, d), Neg(Times(b, c))))
        case Variance(args=(vector,)):
            return Covariance(element(vector, row, 0), element(vector, col, 0))
        case Over(args=(inner, divisor)):
            return Over(element(inner, row, col), divisor)
        case Times():
            scalars = [factor for factor in matrix.args if shape(factor) is None]
            first, *rest = (factor for factor in matrix.args if shape(factor))
            if not rest:
                return multiply([*scalars, element(first, row, col)])
            product = _sum_over(
                _shape_of_matrix(first)[1],
                lambda k: multiply([element(first, row, k), element(Times(*rest), k, col)]),
            )
            return multiply([*scalars, product])
    _shape_of_matrix(matrix)
    return rebuilt(matrix, (element(part, row, col) for part in matrix.args))


def entrywise(claim: Relation) -> list[Relation]:
    """An equation between matrices as equations between their entries. Any other claim is itself."""
    size = common_shape("compare", [shape(claim.lhs), shape(claim.rhs)])
    if size is None:
        return [claim]
    if claim.op != "=":
        raise ShapeError("order", size, size)
    free = [index if index not in claim.rows else fresh_index() for index in (i, j)]
    lines, cols = (
        [index] if length == n else range(length) for index, length in zip(free, size, strict=True)
    )
    return [Relation(element(claim.lhs, r, c), "=", element(claim.rhs, r, c)) for r in lines for c in cols]
