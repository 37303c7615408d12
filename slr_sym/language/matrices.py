"""Matrix notation, and what each entry of a matrix expression means.

Sums, products, E and Var are the ordinary nodes. A dimension is a number, or n.
"""

from __future__ import annotations

from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

from slr_sym.errors import InputError
from slr_sym.language.build import add, multiply
from slr_sym.language.nodes import (
    Covariance,
    Delta,
    Expect,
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
    parts,
    rows,
    substitute,
    term,
)
from slr_sym.language.walk import in_row


class Row(Term):
    """One row of a `Grid`."""


class Grid(Term):
    """A small matrix, written out row by row."""


class Stack(Term):
    """A matrix of n rows. Its operands are the entries of row i."""

    @cached_property
    def rows(self) -> frozenset[Expression]:
        return frozenset().union(*map(rows, self.args)) - {i}


class Transpose(Term):
    """The transpose."""


class Inverse(Term):
    """The inverse of a 2 by 2 matrix."""


class Identity(Term):
    """The n by n identity."""


class Element(Term):
    """The entry of an n by n matrix in a given row and column."""

    @cached_property
    def definition(self) -> Expression:
        return element(*self.args)


class Trace(Term):
    """The sum of the diagonal."""

    @cached_property
    def definition(self) -> Expression:
        (matrix,) = self.args
        height, width = _shape_of_matrix(matrix)
        _require(height == width)
        return _sum_over(height, lambda k: element(matrix, k, k))


def grid(*lines: list[Any]) -> Expression:
    _require(len({len(line) for line in lines}) == 1)
    return Grid(*(Row(*map(term, line)) for line in lines))


def stack(*columns: Any) -> Expression:
    return Stack(*(in_row(term(column)) for column in columns))


def _require(fits: bool) -> None:
    if not fits:
        raise InputError("the shapes of these matrices do not fit together")


def _shape_of_matrix(expression: Expression) -> tuple[Any, Any]:
    found = shape(expression)
    if found is None:
        raise InputError(f"{expression} is not a matrix")
    return found


@lru_cache(maxsize=20_000)
def shape(expression: Expression) -> tuple[Any, Any] | None:
    """Its height and width, or None for a number."""
    match expression:
        case Grid():
            return len(expression.args), len(expression.args[0].args)
        case Stack():
            return n, len(expression.args)
        case Identity():
            return n, n
        case Named():
            return shape(expression.definition)
        case Transpose(args=(matrix,)):
            return _shape_of_matrix(matrix)[::-1]
        case Inverse(args=(matrix,)):
            _require(shape(matrix) == (2, 2))
            return 2, 2
        case Element() | Trace():
            return None
    shapes = [shape(part) for part in parts(expression)]
    matrices = [found for found in shapes if found]
    if not matrices:
        return None
    if isinstance(expression, Times):
        _require(all(a[1] == b[0] for a, b in pairwise(matrices)))
        return matrices[0][0], matrices[-1][1]
    if isinstance(expression, Variance):
        _require(matrices[0][1] == 1)
        return matrices[0][0], matrices[0][0]
    is_scaled = isinstance(expression, Over) and shapes[1] is None
    _require(is_scaled or (isinstance(expression, Plus | Neg | Expect) and len(set(shapes)) == 1))
    return matrices[0]


def _sum_over(dimension: Any, summand: Any) -> Expression:
    if dimension == n:
        index = fresh_index()
        return Total(index, summand(index))
    return add(summand(k) for k in range(dimension))


def element(matrix: Expression, row: Any, col: Any) -> Expression:
    """One entry. Along a dimension of n it is picked by an index, else by a Python integer from 0."""
    match matrix:
        case Grid():
            return matrix.args[row].args[col]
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
    return matrix.func(*(element(part, row, col) for part in matrix.args))


def entrywise(claim: Relation) -> list[Relation]:
    """An equation between matrices as equations between their entries. Any other claim is itself."""
    size = shape(claim.lhs)
    _require(size == shape(claim.rhs) and (size is None or claim.op == "="))
    if size is None:
        return [claim]
    free = [index if index not in claim.rows else fresh_index() for index in (i, j)]
    lines, cols = (
        [index] if length == n else range(length) for index, length in zip(free, size, strict=True)
    )
    return [Relation(element(claim.lhs, r, c), "=", element(claim.rhs, r, c)) for r in lines for c in cols]
