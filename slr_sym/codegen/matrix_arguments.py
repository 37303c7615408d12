"""The arguments of a function of matrices: read exactly, and checked against one another's shapes."""

from __future__ import annotations

import keyword
import re
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from slr_sym.codegen.parameters import keyword_of
from slr_sym.language import nodes as node
from slr_sym.language.matrices import Letter, Ones, Unit, extent
from slr_sym.language.nodes import Constant, Expression, n
from slr_sym.matrix_values import ThroughData
from slr_sym.numeric.columns import DataColumn, DataError, position
from slr_sym.numeric.containers import finite_values, read_column
from slr_sym.numeric.labels import common_axes
from slr_sym.typeset.notation import ISLR

MAX_SQUARE, MAX_COLUMNS = 1_000, 200
"""Rows, where a matrix of n rows and columns is given or asked for; and columns of data, in all."""


def name_of(symbol: Letter | Constant) -> str:
    """Its Python name: X, y, beta, Omega, X_1."""
    if isinstance(symbol, Constant):
        return keyword_of(symbol)
    label = "epsilon" if "<error>" in symbol.label else ISLR[symbol.label]
    name = re.sub(r"\W", "", re.sub(r"\\(mathbf|boldsymbol|mathrm)", "", label))
    return f"{name}_" if keyword.iskeyword(name) else name


class MatrixArguments:
    """`known` holds what `MatrixValues` needs, and `columns` the data's columns of n rows.

    With `is_square`, or with an n × n argument, all is held as it stands, and there are no such columns.
    """

    def __init__(self, given: Mapping[Any, Any], standard: Sequence[Expression], is_square: bool) -> None:
        self.known: dict[Expression, Any] = {}
        self.columns: list[DataColumn] = []
        self._read = {
            s: read_column(name_of(s), value) for s, value in given.items() if isinstance(s, Letter)
        }
        for constant, value in ((s, value) for s, value in given.items() if isinstance(s, Constant)):
            number = finite_values(name_of(constant), read_column(name_of(constant), value))
            if number.shape:
                raise DataError(f"{name_of(constant)} must be one number")
            self.known[constant] = number[()]
        self._require_same_rows()
        self._read = {letter: self._shaped(letter, column) for letter, column in self._read.items()}
        is_square = is_square or any(letter.shape == (n, n) for letter in self._read)
        if is_square and self.known.get(n, 0) > MAX_SQUARE:
            raise DataError(f"a matrix of n rows and n columns is past the limit of n = {MAX_SQUARE:,}")
        long = {} if is_square else self._long_columns(standard)
        for letter in (letter for letter in self._read if letter not in long):
            self.known[letter] = ThroughData(
                fmpq_mat(finite_values(name_of(letter), self._read[letter]).tolist())
            )
        self._stand_side_by_side(long)

    def _require_same_rows(self) -> None:
        """Labelled rows, as pandas has them, must be in one order."""
        tall = {name_of(s): c for s, c in self._read.items() if s.shape.height == n and c.axes and c.shape}
        if len(tall) > 1:
            common_axes(
                {name: c.map(lambda a: a[:, 0] if a.ndim > 1 else a, c.axes[:1]) for name, c in tall.items()}
            )

    def _shaped(self, letter: Letter, column: DataColumn) -> DataColumn:
        """With two axes. A flat array is a column, unless the letter is a row."""
        name, is_row = name_of(letter), letter.shape.height == 1
        if len(column.shape) not in (1, 2) or 0 in column.shape:
            raise DataError(f"{name} must be a matrix of shape {letter.shape}, not of shape {column.shape}")
        if len(column.shape) == 1:
            column = column.map(lambda array: array[None, :] if is_row else array[:, None])
        for size, count in zip(letter.shape, column.shape, strict=True):
            terms = size.args if isinstance(size, node.Plus) else (size,)
            unknown = [each for each in terms if not each.is_Rational and each not in self.known]
            rest = count - sum(int(self.known.get(each, each)) for each in terms if each not in unknown)
            if len(unknown) == 1 and rest > 0:
                self.known[unknown[0]] = fmpq(rest)
            elif unknown or rest:
                sizes = "".join(f", where {s} = {self.known[s]}" for s in terms if s in self.known)
                found = " × ".join(map(str, column.shape))
                raise DataError(f"{name} is {found}, but must be {letter.shape}{sizes}")
        return column

    def _long_columns(self, standard: Sequence[Expression]) -> dict[Expression, list[DataColumn]]:
        long: dict[Expression, list[DataColumn]] = {}
        for letter, column in self._read.items():
            if n in letter.shape:
                by_column = column if letter.shape.width == n else column.map(np.transpose)
                long[letter] = [by_column.map(itemgetter(k)) for k in range(by_column.shape[0])]
        length = int(self.known.get(n, 0))
        for vector in (each for each in standard if each.args[0] == n and long):
            if isinstance(vector, Ones):
                long[vector] = [DataColumn((np.broadcast_to(1.0, length),))]
            elif isinstance(vector, Unit) and not node.rows(vector):
                row = node.row_number(vector.args[1], length)
                if row > length:
                    raise DataError(f"there is no row {row} among {length}")
                long[vector] = [DataColumn((np.asarray(np.arange(1, length + 1) == row, float),))]
        return long

    def _stand_side_by_side(self, long: Mapping[Expression, list[DataColumn]]) -> None:
        total = sum(map(len, long.values()))
        if total > MAX_COLUMNS:
            raise DataError(f"the data have {total:,} columns, which is past the limit of {MAX_COLUMNS}")
        for matrix, columns in long.items():
            first = len(self.columns)
            picks = [[int(row == first + k) for k in range(len(columns))] for row in range(total)]
            tall = ThroughData(fmpq_mat(picks), is_tall=True)
            self.known[matrix] = tall if extent(matrix).height == n else tall.transposed()
            self.columns += columns

    def require_finite(self) -> None:
        """The compiled sums notice a value that is not finite, and this finds where it is."""
        for letter, column in self._read.items():
            if (flaws := column.all_flaws()) is not None and flaws.any():
                place = position(
                    int(np.argmax(flaws > 0)), column.shape if column.shape[1] > 1 else column.shape[:1]
                )
                raise DataError(f"{name_of(letter)} is not a finite number{place}: drop such rows first")
