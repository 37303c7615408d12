"""The value of a matrix expression on data, without any matrix of n rows.

All the data's columns stand side by side in one matrix D, which is never formed. A matrix of n rows is DC,
and one of n rows and columns is cI + DCDᵀ, for a small C. Their products need only the Gram matrix DᵀD.
"""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain
from threading import RLock
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

from slr_sym.errors import InputError
from slr_sym.language import matrices
from slr_sym.language import nodes as node
from slr_sym.language.matrices import extent, split_product
from slr_sym.language.nodes import Expression, n, shape
from slr_sym.language.sorts import UNSIZED, Shape
from slr_sym.numeric.columns import DataError

MAX_POWER = 60
PRECISION = RLock()
"""Held while working in balls, since FLINT's precision is one setting for all threads."""


class Irrational(ArithmeticError):
    """Exact arithmetic has come to a root or a logarithm."""


class Unsettled(DataError):
    """A divisor is zero or a matrix singular, or else a ball is too wide to tell."""


@dataclass(frozen=True)
class ThroughData:
    """`core`, with D before it if it `is_tall` and Dᵀ after it if it `is_wide`, plus `diagonal` times I."""

    core: Any
    is_tall: bool = False
    is_wide: bool = False
    diagonal: Any = 0

    def scaled(self, factor: Any) -> ThroughData:
        return replace(self, core=self.core * factor, diagonal=self.diagonal * factor)

    def transposed(self) -> ThroughData:
        return ThroughData(self.core.transpose(), self.is_wide, self.is_tall, self.diagonal)

    def __add__(self, other: ThroughData) -> ThroughData:
        return replace(self, core=self.core + other.core, diagonal=self.diagonal + other.diagonal)


class MatrixValues:
    """Works in rationals, or `in_balls`. Without a `gram` matrix, n is a size like any other.

    `known` gives each constant a rational, and each matrix of the data its `ThroughData` in rationals.
    """

    def __init__(self, known: Mapping[Expression, Any], gram: Any, in_balls: bool) -> None:
        self._given, self._in_balls = known, in_balls
        self._number, self._matrix = (arb, arb_mat) if in_balls else (fmpq, fmpq_mat)
        self._gram: Any = None if gram is None else self._matrix(gram)
        self._known: dict[Expression, Any] = {}

    def value(self, expression: Expression) -> Any:
        """A number, which may stand for a multiple of the unsized identity, or a `ThroughData`."""
        if expression not in self._known:
            found = self._value(expression)
            is_number = isinstance(found, ThroughData) and shape(expression) is None
            self._known[expression] = found.core[0, 0] if is_number else found
        return self._known[expression]

    def count(self, size: Expression) -> int:
        """A dimension."""
        return int(size) if size.is_Rational else int(sum(self._given.get(p, p) for p in _summands(size)))

    def _is_long(self, size: Expression) -> bool:
        return size == n and self._gram is not None

    def _blank(self, size: Shape) -> ThroughData:
        height, width = (self._gram.nrows() if self._is_long(each) else self.count(each) for each in size)
        return ThroughData(self._matrix(height, width), *map(self._is_long, size))

    def _identity(self, count: int) -> Any:
        return self._matrix([[int(row == column) for column in range(count)] for row in range(count)])

    def sized(self, expression: Expression, size: Shape) -> ThroughData:
        """Its value in a place that gives 0 or I a shape."""
        value = self.value(expression)
        return value if isinstance(value, ThroughData) else self._multiple_of_identity(value, size)

    def _multiple_of_identity(self, value: Any, size: Shape) -> ThroughData:
        blank = self._blank(size)
        if size.height != size.width:
            return blank
        if blank.is_tall:
            return replace(blank, diagonal=value)
        return ThroughData(self._identity(blank.core.nrows()) * value)

    def _product(self, left: ThroughData, right: ThroughData) -> ThroughData:
        core = left.core * self._gram * right.core if left.is_wide else left.core * right.core
        if left.is_tall and left.is_wide:
            core += right.core * left.diagonal
        if right.is_tall and right.is_wide:
            core += left.core * right.diagonal
        return ThroughData(core, left.is_tall, right.is_wide, left.diagonal * right.diagonal)

    def _inverse(self, operand: Expression) -> Any:
        value = self.value(operand)
        try:
            if not isinstance(value, ThroughData):
                return self._reciprocal(value, operand)
            if not value.is_tall:
                return ThroughData(value.core.inv())
            scale = self._reciprocal(value.diagonal, operand)  # by Woodbury's identity
            inner = self._identity(value.core.nrows()) * value.diagonal + value.core * self._gram
            return ThroughData(inner.inv() * value.core * -scale, True, True, scale)
        except ZeroDivisionError:
            raise Unsettled(f"{operand} has no inverse: a column is a combination of the others") from None

    def _reciprocal(self, value: Any, of: Expression) -> Any:
        if not (value > 0 or value < 0):
            raise Unsettled(f"{of} has no inverse" if shape(of) else f"the divisor {of} is zero")
        return 1 / self._number(value)

    def _power(self, base: Expression, exponent: int) -> Any:
        if abs(exponent) > MAX_POWER:
            raise InputError(f"a power is past the limit of {MAX_POWER}")
        factor = self._inverse(base) if exponent < 0 else self.value(base)
        if not isinstance(factor, ThroughData):
            return reduce(operator.mul, [factor] * abs(exponent), self._number(1))
        one = self._multiple_of_identity(self._number(1), extent(base))
        return reduce(self._product, [factor] * abs(exponent), one)

    def _root(self, operand: Expression) -> Any:
        value = self.value(operand)
        if isinstance(value, ThroughData):
            raise InputError("the root of a matrix is not compiled: pass it as a matrix of its own")
        if value < 0:
            raise DataError(f"{operand} is negative, so it has no root")
        if not self._in_balls:
            raise Irrational
        return value.nonnegative_part().sqrt() if not value > 0 else value.sqrt()

    def _blocks(self, grid: matrices.Grid) -> ThroughData:
        heights, widths = grid.partition
        if any(len(sizes) > 1 and any(map(self._is_long, sizes)) for sizes in grid.partition):
            raise InputError("blocks of n rows are compiled only side by side")
        lines = [
            [self.sized(cell, Shape(height, width)) for cell, width in zip(line.args, widths, strict=True)]
            for line, height in zip(grid.args, heights, strict=True)
        ]
        rows = [
            list(chain(*pieces))
            for line in lines
            for pieces in zip(*(b.core.tolist() for b in line), strict=True)
        ]
        return replace(lines[0][0], core=self._matrix(rows))

    def _value(self, expression: Expression) -> Any:
        if expression in self._given:
            given = self._given[expression]
            if isinstance(given, ThroughData):
                return replace(given, core=self._matrix(given.core))
            return self._number(given)
        if expression.is_Rational:
            return self._number(fmpq(expression.p, expression.q))
        size = shape(expression)
        match expression:
            case node.Named():
                return self.value(expression.definition)
            case matrices.Identity():
                one = self._number(1)
                return one if size in (None, UNSIZED) else self._multiple_of_identity(one, extent(expression))
            case matrices.Ones(args=(length,)):
                return ThroughData(self._matrix([[1]] * self.count(length)))
            case matrices.Unit(args=(length, row)):
                if self.count(row) > self.count(length):
                    raise DataError(f"there is no row {row} among {self.count(length)}")
                return ThroughData(
                    self._matrix([[int(k + 1 == self.count(row))] for k in range(self.count(length))])
                )
            case matrices.Element():
                return self.value(expression.picked)
            case node.Plus() if size not in (None, UNSIZED):
                return reduce(
                    operator.add, (self.sized(part, extent(expression)) for part in expression.args)
                )
            case node.Plus():
                return reduce(operator.add, map(self.value, expression.args))
            case node.Neg(args=(operand,)):
                return self._scaled([operand], -1)
            case node.Times():
                scalars, factors = split_product(expression)
                return self._scaled(factors, reduce(operator.mul, map(self.value, scalars), 1))
            case node.Over(args=(top, bottom)):
                return self._scaled([top], self._inverse(bottom))
            case matrices.Transpose(args=(operand,)):
                value = self.value(operand)
                return value.transposed() if isinstance(value, ThroughData) else value
            case matrices.Inverse(args=(operand,)):
                return self._inverse(operand)
            case matrices.Grid():
                return self._blocks(expression)
            case node.Power(args=(matrices.Norm() as length, exponent)) if exponent == 2:
                return self.value(length.square)
            case node.Power(args=(base, exponent)) if exponent.is_Rational and exponent.q <= 2:
                return self._power(base if exponent.q == 1 else node.Sqrt(base), int(exponent.p))
        return self._read_from(expression)

    def _scaled(self, factors: Sequence[Expression], number: Any) -> Any:
        values = list(map(self.value, factors))
        if not values or not isinstance(values[0], ThroughData):
            return reduce(operator.mul, values, number)
        return reduce(self._product, values).scaled(number)

    def _read_from(self, expression: Expression) -> Any:
        match expression:
            case matrices.Trace(args=(operand,)):
                square = self.sized(operand, extent(operand))
                core = square.core * self._gram if square.is_tall else square.core
                spread = square.diagonal * self.count(n) if square.is_tall else 0
                return sum((core[k, k] for k in range(core.nrows())), self._number(spread))
            case matrices.Norm():
                return self._root(expression.square)
            case node.Sqrt(args=(operand,)):
                return self._root(operand)
            case node.Abs(args=(operand,)):
                return abs(self.value(operand))
            case node.Log(args=(operand,)) if not self.value(operand) > 0:
                raise Unsettled(f"{operand} is not positive, so it has no logarithm")
            case node.Log() | node.Reserved() if not self._in_balls:
                raise Irrational
            case node.Log(args=(operand,)):
                return self.value(operand).log()
            case node.Reserved() if expression == node.PI:
                return arb.pi()
        raise InputError(f"cannot compile {expression} among matrices")


def _summands(size: Expression) -> list[Any]:
    return [
        int(each) if each.is_Rational else each
        for each in (size.args if isinstance(size, node.Plus) else [size])
    ]
