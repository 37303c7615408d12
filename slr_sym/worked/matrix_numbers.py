"""What a matrix expression comes to on a design, exactly, and with other values for some of its letters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from operator import itemgetter
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq, fmpq_mat

from slr_sym.errors import InputError
from slr_sym.language import nodes as node
from slr_sym.language.matrices import Element, Letter, Ones, Unit, extent
from slr_sym.language.matrix_setting import design as X
from slr_sym.language.matrix_setting import responses
from slr_sym.language.nodes import Constant, Expression, n, shape
from slr_sym.language.walk import contents
from slr_sym.matrix_values import PRECISION, Irrational, MatrixValues, ThroughData, Unsettled
from slr_sym.numeric.columns import DataColumn
from slr_sym.numeric.containers import finite_values, read_column
from slr_sym.numeric.gram import exact_gram
from slr_sym.numeric.rounding import to_fraction
from slr_sym.worked.design import DesignData
from slr_sym.worked.numerals import decimal
from slr_sym.worked.sample import Floats
from slr_sym.worked.values import NoNumber, NotSupplied

_BITS, _MOST_SQUARE = 512, 200


def rational(value: Any) -> fmpq:
    """A float counts as the short decimal that it prints as."""
    exact = value if isinstance(value, Fraction) else Fraction(decimal(value))
    return fmpq(exact.numerator, exact.denominator)


def picked(places: Sequence[int]) -> ThroughData:
    """These of a design's `columns`, side by side."""
    picks = [[int(row == place) for place in places] for row in range(max(places) + 1)]
    return ThroughData(fmpq_mat(picks), is_tall=True)


def _as_decimal(value: Any) -> Decimal:
    if not isinstance(value, arb):
        return decimal(to_fraction(fmpq(value)))
    if not value.is_finite():
        raise NoNumber
    mantissa, exponent = value.mid().man_exp()
    return Decimal(0) if value.contains(0) else decimal(int(mantissa) * Fraction(2) ** int(exponent))


def _table(letter: Letter, value: Any) -> DataColumn:
    column = read_column(str(letter), value)
    if len(column.shape) == 1:
        return column.map(lambda flat: flat[None, :] if letter.shape.height == 1 else flat[:, None])
    return column


class MatrixNumbers:
    """One formula on a design. `values` gives a constant a number, and a letter an array or an expression.

    An array for the responses puts other data in the design's place, and then X needs a value too.
    """

    def __init__(self, formula: Expression, design: DesignData, values: Mapping[Any, Any]) -> None:
        self._formula, self._design = formula, design
        given = {s: v for s, v in values.items() if isinstance(v, ThroughData | node.Term)}
        tables = {s: _table(s, v) for s, v in values.items() if isinstance(s, Letter) and s not in given}
        self._is_replaced = is_replaced = responses in tables
        self._rows: list[int] = []
        self._size = tables[responses].shape[0] if is_replaced else design.size
        self._columns = [DataColumn((np.ones(self._size, int),))] if is_replaced else list(design.columns)
        self._known: dict[Expression, Any] = {n: fmpq(self._size)}
        self._known |= {s: rational(v) for s, v in values.items() if s not in tables and s not in given}
        if not is_replaced:
            usual = {X: picked(range(design.width)), responses: picked([design.width])}
            given = {letter: value for letter, value in usual.items() if letter not in values} | given
        formulas = [formula, *(each for each in given.values() if isinstance(each, node.Term))]
        parts = [part for each in formulas for part in contents(each)]
        parts += [unit for part in parts if isinstance(part, Element) for unit in contents(part.picked)]
        held: dict[Expression, Any] = {
            letter: self._held(letter, table) for letter, table in tables.items() if letter in parts
        }
        held |= {Ones(n): picked([0])} | {part: self._row(part) for part in set(parts) if _is_row(part)}
        self._is_square = any(letter.shape == (n, n) for letter in tables)
        if self._is_square and self._size > _MOST_SQUARE:
            raise InputError(f"an example takes an n × n matrix only for up to {_MOST_SQUARE} rows")
        self._is_as_designed = not is_replaced and len(self._columns) == len(design.columns)
        self._gram = None if self._is_square else self._sums()
        for symbol, value in (held | given).items():
            self._learn(symbol, value)
        for part in parts:
            if isinstance(part, Letter | Constant) and part not in self._known:
                raise NotSupplied(f"the data give {part} no value: pass it in `values`")

    def _sums(self) -> Any:
        """The columns' sums of products. Those with a unit column are one row, which saves a pass."""
        data = self._columns[: len(self._columns) - len(self._rows)]
        is_known = not self._is_replaced and len(data) == len(self._design.columns)
        sums = (self._design.gram if is_known else exact_gram(data)).tolist()
        picks = [
            [finite_values("a column", column.map(itemgetter([row - 1])))[0] for column in self._columns]
            for row in self._rows
        ]
        return fmpq_mat([*(line + [pick[k] for pick in picks] for k, line in enumerate(sums)), *picks])

    def _row(self, unit: Expression) -> ThroughData:
        number = node.row_number(unit.args[1], self._size)
        if number > self._size:
            raise NoNumber
        self._rows.append(number)
        self._columns.append(DataColumn(((np.arange(1, self._size + 1) == number).astype(int),)))
        return picked([len(self._columns) - 1])

    def _held(self, letter: Letter, table: DataColumn) -> ThroughData:
        """A matrix of n rows joins the data's columns."""
        for size, count in zip(letter.shape, table.shape, strict=True):
            if size == n and count != self._size:
                raise InputError(f"{letter} is given for {count} rows, but the data have {self._size}")
        if n not in letter.shape or letter.shape == (n, n):
            return ThroughData(fmpq_mat(finite_values(str(letter), table).tolist()))
        first, lines = len(self._columns), table if letter.shape.width == n else table.map(np.transpose)
        self._columns += [lines.map(itemgetter(k)) for k in range(lines.shape[0])]
        tall = picked(range(first, len(self._columns)))
        return tall.transposed() if letter.shape.width == n else tall

    def _over_all_columns(self, value: ThroughData) -> ThroughData:
        if value.is_wide:
            return self._over_all_columns(value.transposed()).transposed()
        if not value.is_tall:
            return value
        rows = value.core.tolist()
        core = fmpq_mat(rows + [[0] * len(rows[0])] * (len(self._columns) - len(rows)))
        if not self._is_square:
            return replace(value, core=core)
        data = fmpq_mat([finite_values("a column", column).tolist() for column in self._columns])
        return ThroughData(data.transpose() * core)

    def _learn(self, symbol: Expression, value: Any) -> None:
        """Its value, and the sizes that this shows."""
        if isinstance(value, node.Term):
            value = self._value(value)
        elif isinstance(value, ThroughData):
            value = self._over_all_columns(value)
        self._known[symbol] = value
        if isinstance(value, ThroughData):
            for size, count in zip(extent(symbol), (value.core.nrows(), value.core.ncols()), strict=True):
                if isinstance(size, Constant):
                    self._known.setdefault(size, fmpq(count))
                if size != n and self._known.get(size, int(size) if size.is_Integer else count) != count:
                    raise InputError(f"the value of {symbol} does not have its shape, {extent(symbol)}")

    def _value(self, formula: Expression, in_balls: bool = False) -> Any:
        try:
            return MatrixValues(self._known, self._gram, in_balls).value(formula)
        except Unsettled:
            raise NoNumber from None

    def entries(self) -> list[list[Decimal]]:
        """Its value, row by row. A number is one row of one entry."""
        try:
            return self._entries(self._value(self._formula))
        except Irrational:
            with PRECISION, ctx.workprec(_BITS):
                return self._entries(self._value(self._formula, in_balls=True))

    def _entries(self, value: Any) -> list[list[Decimal]]:
        if not isinstance(value, ThroughData):
            if shape(self._formula):
                raise InputError(f"{self._formula} has no size: write identity(p) for I")
            return [[_as_decimal(value)]]
        if value.is_tall or value.is_wide:
            raise InputError(f"{self._formula} has a value in each row: name one entry, or plot `each_row`")
        return [list(map(_as_decimal, row)) for row in value.core.tolist()]

    def each_row(self) -> Floats:
        """A vector of n rows in floats, or the diagonal of an n × n matrix."""
        value = self._value(self._formula)
        if not (isinstance(value, ThroughData) and value.is_tall and self._is_as_designed):
            raise InputError(f"{self._formula} is not a vector with a value in each row of the data")
        # In an orthonormal basis, nearly collinear predictors cancel exactly and not in floats.
        basis, triangle = self._design.basis
        change = fmpq_mat([[fmpq(*entry.as_integer_ratio()) for entry in row] for row in triangle.tolist()])
        core = change * value.core * change.transpose() if value.is_wide else change * value.core
        spread = basis @ np.array([[float(_as_decimal(entry)) for entry in row] for row in core.tolist()])
        if value.is_wide:
            return np.asarray((spread * basis).sum(axis=1) + float(_as_decimal(value.diagonal)))
        return np.asarray(spread[:, 0] if spread.shape[1] == 1 else spread)


def _is_row(part: Expression) -> bool:
    return isinstance(part, Unit) and part.args[0] == n and not node.free_indices(node.rows(part))
