"""The value of a matrix expression on small exact matrices."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import fmpq, fmpq_mat

from slr_sym.language import matrices
from slr_sym.language import nodes as node
from slr_sym.language.matrices import Letter, extent, split_product
from slr_sym.language.matrix_setting import MatrixSetting, error_vector
from slr_sym.language.nodes import NEW, Expression, Relation, shape
from slr_sym.language.setting import epsilon
from slr_sym.language.sorts import UNSIZED, Shape
from slr_sym.language.walk import contents, degree, random_sources
from slr_sym.oracle.evaluate import Data, Evaluator, NoValue, Rows
from slr_sym.oracle.rounding import Rounded

Matrix = Any
MAX_POWER = 60


def _exact(value: Fraction) -> Any:
    if isinstance(value, Rounded):
        raise NoValue("a matrix has an entry that is not rational")
    return fmpq(value.numerator, value.denominator)


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _identity(size: int) -> Matrix:
    return fmpq_mat(size, size, [int(row == column) for row in range(size) for column in range(size)])


def _directions(matrix: Matrix) -> Iterator[tuple[Any, Matrix, Matrix]]:
    """LDLᵀ: each pivot d, its column of L, and a vector v with vᵀAv = d. It ends at a negative pivot."""
    size = matrix.nrows()
    if matrix != matrix.transpose():
        raise NoValue("a matrix that is not symmetric has no sign")
    basis = [fmpq_mat(size, 1, row) for row in _identity(size).tolist()]

    def form(a: Matrix, b: Matrix) -> Any:
        return (a.transpose() * matrix * b)[0, 0]

    while basis:
        vector = basis.pop(0)
        if form(vector, vector) == 0:  # then anything that it is not orthogonal to tips the form below zero
            other = next((each for each in basis if form(vector, each) != 0), None)
            if other is not None:
                vector = other - vector * ((form(other, other) + 1) / (2 * form(vector, other)))
        pivot = form(vector, vector)
        yield pivot, matrix * vector / (pivot or 1), vector
        if pivot < 0:
            return
        basis = [each - vector * (form(vector, each) / pivot) for each in basis] if pivot else basis


class MatrixEvaluator(Evaluator):
    """A `Letter` has its entries in the data, row by row."""

    setting: MatrixSetting

    def __init__(self, data: Data, setting: MatrixSetting, fixed: dict[object, Matrix] | None = None) -> None:
        super().__init__(data, setting)
        self._fixed = {} if fixed is None else fixed  # shared with those for each outcome of the errors
        self._varying: dict[object, Matrix] = {}

    def sizes(self, shape: Shape) -> tuple[int, int]:
        return int(self.value(shape.height)), int(self.value(shape.width))

    def difference(self, claim: Relation) -> Matrix:
        """The left side less the right, of a claim between matrices."""
        size = claim.shape
        return self.sized(claim.gap, (1, 1) if size is None or size == UNSIZED else self.sizes(size))

    def holds(self, claim: Relation) -> bool:
        return self.comparison(claim).holds

    def comparison(self, claim: Relation) -> Comparison:
        """The two sides, or for matrices the two numbers read from them that settle it."""
        if claim.shape is None:
            left, right = self.value(claim.lhs), self.value(claim.rhs)
            return Comparison(left, right, self.compare(claim.op, left, right))
        gap = self.difference(claim)
        sizes = gap.nrows(), gap.ncols()
        sides = [self.sized(side, sizes) for side in (claim.lhs, claim.rhs)]
        if claim.op in ("=", "!="):
            places = itertools.product(*map(range, sizes))
            row, column = next((place for place in places if gap[place] != 0), (0, 0))
            left, right = (_fraction(side[row, column]) for side in sides)
            return Comparison(left, right, self.compare(claim.op, left, right), entry=(row + 1, column + 1))
        _, _, vector = min(_directions(gap if ">" in claim.op else -gap), key=lambda found: found[0])
        left, right = (_fraction((vector.transpose() * side * vector)[0, 0]) for side in sides)
        direction = tuple(map(_fraction, vector.entries()))
        return Comparison(left, right, self.compare(claim.op, left, right), direction=direction)

    def _value(self, expression: Expression, at: Rows) -> Fraction:
        match expression:
            case matrices.Trace(args=(operand,)):
                square = self.matrix(operand, at)
                return _fraction(sum(square[k, k] for k in range(square.nrows())))
            case matrices.Determinant(args=(operand,)):
                return _fraction(self.matrix(operand, at).det())
            case matrices.Norm():
                return self._power(self.value(expression.square, at), Fraction(1, 2))
            case node.Power(args=(matrices.Norm() as length, exponent)) if exponent == 2:
                return self.value(length.square, at)
            case matrices.Element():
                return self.value(expression.picked, at)
            case node.Entry() if expression == epsilon[NEW]:
                return self._lookup(epsilon, 0)
            case matrices.Transpose(args=(operand,)):
                return self.value(operand, at)
            case matrices.Inverse(args=(operand,)):
                return self._power(self.value(operand, at), Fraction(-1))
            case node.Times() if any(map(shape, expression.args)):
                scalars, chain = split_product(expression)
                factors = [_fraction(self._chain(chain, at)[0, 0])] if chain else []
                return reduce(operator.mul, [*(self.value(each, at) for each in scalars), *factors])
            case node.Moment() | matrices.Grid() | matrices.Standard() | matrices.Gradient():
                return _fraction(self._matrix(expression, at)[0, 0])
        return super()._value(expression, at)

    def sized(self, expression: Expression, sizes: tuple[int, int], at: Rows | None = None) -> Matrix:
        """Its value where 0 and I take these sizes."""
        value = self.matrix(expression, at)
        if node.is_zero(expression):
            return fmpq_mat(*sizes)
        return _identity(sizes[0]) * value[0, 0] if shape(expression) == UNSIZED else value

    def matrix(self, expression: Expression, at: Rows | None = None) -> Matrix:
        """A number, or a multiple of the unsized identity, is 1 × 1."""
        at = self.data.rows if at is None else at
        known = self._varying if random_sources(expression) else self._fixed
        key = expression, *(at.get(row) for row in node.rows(expression))
        if key not in known:
            is_number = shape(expression) is None
            known[key] = (
                fmpq_mat([[_exact(self.value(expression, at))]])
                if is_number
                else self._matrix(expression, at)
            )
        return known[key]

    def _chain(self, factors: Sequence[Expression], at: Rows) -> Matrix:
        return reduce(operator.mul, (self.matrix(factor, at) for factor in factors))

    def _matrix(self, expression: Expression, at: Rows) -> Matrix:
        height, width = sizes = (1, 1) if shape(expression) == UNSIZED else self.sizes(extent(expression))
        match expression:
            case Letter() if expression == error_vector:
                return self.matrix(self.setting.response) - self.sized(self.setting.mean, sizes)
            case Letter() if expression in self.data.values:
                return fmpq_mat(height, width, list(map(_exact, self.data.values[expression])))
            case node.Named():
                return self.matrix(expression.definition, at)
            case matrices.Identity():
                return _identity(height)
            case matrices.Ones():
                return fmpq_mat(height, 1, [1] * height)
            case matrices.Unit(args=(_, row)):
                place = at[row] if row in at else int(self.value(row))
                if place > height:
                    raise NoValue(f"there is no row {row}")
                return fmpq_mat(height, 1, [int(k + 1 == place) for k in range(height)])
            case node.Plus():
                return reduce(operator.add, (self.sized(part, sizes, at) for part in expression.args))
            case node.Neg(args=(operand,)):
                return -self.matrix(operand, at)
            case node.Times():
                scalars, chain = split_product(expression)
                whole = self._chain(chain, at) if chain else _identity(1)
                return reduce(operator.mul, (self.matrix(each, at)[0, 0] for each in scalars), whole)
            case node.Over(args=(top, bottom)):
                return self.matrix(top, at) * _exact(self._power(self.value(bottom, at), Fraction(-1)))
            case matrices.Transpose(args=(operand,)):
                return self.matrix(operand, at).transpose()
            case matrices.Inverse(args=(operand,)):
                if (square := self.matrix(operand, at)).det() == 0:
                    raise NoValue("a matrix is singular")
                return square.inv()
            case node.Power(args=(base, exponent)) if exponent.is_Integer and abs(exponent) <= MAX_POWER:
                factor = self.matrix(base if exponent >= 0 else matrices.Inverse(base), at)
                return reduce(operator.mul, [factor] * abs(int(exponent)), _identity(height))
            case matrices.Grid():
                return self._blocks(expression, at)
            case node.Total(args=(index, body)):
                return reduce(
                    operator.add, (self.matrix(body, {**at, index: k + 1}) for k in range(self.data.n))
                )
            case matrices.Gradient(args=(function, variable)):
                return self._gradient(function, variable, at)
            case node.Expect() | node.Variance() | node.Covariance():
                return self._average(expression, at)
        raise NoValue(f"{type(expression).__name__} has no value here")

    def _blocks(self, grid: matrices.Grid, at: Rows) -> Matrix:
        heights, widths = grid.partition
        entries: list[list[Any]] = []
        for height, line in zip(heights, grid.args, strict=True):
            cells = zip(line.args, widths, strict=True)
            blocks = [
                self.sized(cell, self.sizes(Shape(height, width)), at).tolist() for cell, width in cells
            ]
            entries += [list(itertools.chain(*pieces)) for pieces in zip(*blocks, strict=True)]
        return fmpq_mat(entries)

    def _gradient(self, function: Expression, variable: Expression, at: Rows) -> Matrix:
        """Five points give the slope of a polynomial exactly, up to degree 4. A sixth tests for that."""
        rows = []
        for place, here in enumerate(self.data.values[variable]):
            moved = (self.data.changed(variable, place, here + step) for step in range(-2, 4))
            a, b, c, d, e, f = (MatrixEvaluator(each, self.setting).matrix(function, at) for each in moved)
            if a - 5 * b + 10 * c - 10 * d + 5 * e != f:
                raise NoValue("it is not a polynomial of low degree")
            rows.append(((a - 8 * b + 8 * d - e) / 12).entries())
        return fmpq_mat(rows)

    def _average(self, moment: Expression, at: Rows) -> Matrix:
        operands = moment.args if isinstance(moment, node.Expect) else (moment.args[0], moment.args[-1])
        order = sum(map(degree, operands))
        sources = frozenset().union(*map(random_sources, operands)) - {
            error_vector,
            self.setting.response,
            epsilon,
        }
        if sources or order > (5 if self.setting.errors == "normal" else 2):
            raise NoValue("the model does not give this moment")
        outcomes = self._points(order > 2, epsilon[NEW] in contents(moment))

        def mean(*factors: Expression) -> Matrix:
            def value(outcome: MatrixEvaluator) -> Matrix:
                first, *second = (outcome.matrix(factor, at) for factor in factors)
                return first * second[0].transpose() if second else first

            return reduce(operator.add, (value(outcome) * weight for weight, outcome in outcomes))

        if len(operands) == 1:
            return mean(*operands)
        return mean(*operands) - mean(operands[0]) * mean(operands[1]).transpose()

    def _points(self, is_quartic: bool, with_new: bool) -> list[tuple[Any, MatrixEvaluator]]:
        """Errors with weights, which average polynomials exactly: to degree 2, or as the normal does to 5."""
        setting, size = self.setting, self.data.n
        if with_new and setting.correlated:
            raise NoValue("the model does not say how a new error is distributed")
        variance = self.sized(setting.variance, (size + with_new, size + with_new))
        axes = [(pivot, column) for pivot, column, _ in _directions(variance)]
        if min(pivot for pivot, _ in axes) <= 0:
            raise NoValue("the errors' variance is not positive definite")
        points = [(pivot / 2, axis) for pivot, axis in axes]
        if is_quartic:
            spread = sum(pivot for pivot, _ in axes)
            far = [((3 * pivot**2 - pivot) / 24, 2 * axis) for pivot, axis in axes]
            points = [
                (d * (1 - spread + d) / 2 - 4 * w, axis) for (d, axis), (w, _) in zip(axes, far, strict=True)
            ]
            pairs = itertools.combinations(axes, 2)
            points += far + [(d * e / 4, a + sign * b) for (d, a), (e, b) in pairs for sign in (1, -1)]
        points += [(weight, -point) for weight, point in points]
        points.append((1 - sum(weight for weight, _ in points), 0 * axes[0][1]))
        centre = self.sized(setting.mean, (size, 1)) + self.sized(setting.error_mean, (size, 1))

        def outcome(errors: list[Any]) -> MatrixEvaluator:
            responses = tuple(_fraction(a + b) for a, b in zip(centre.entries(), errors, strict=False))
            values = {**self.data.values, setting.response: responses, epsilon: (_fraction(errors[-1]),)}
            return MatrixEvaluator(replace(self.data, values=values), setting, self._fixed)

        return [(weight, outcome(point.entries())) for weight, point in points]


@dataclass(frozen=True)
class Comparison:
    """Two numbers that settle a claim: the sides, one `entry` of each, or vᵀAv along a `direction` v."""

    lhs: Fraction
    rhs: Fraction
    holds: bool
    entry: tuple[int, int] | None = None
    direction: tuple[Fraction, ...] | None = None
