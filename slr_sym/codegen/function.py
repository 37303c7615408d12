"""What `lambdify` returns: a program, its arguments by name, and running it on each sample."""

import inspect
import keyword
import re
import sys
import warnings
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, fmpq

from slr_sym.codegen import rowwise, scalars
from slr_sym.codegen.program import Program, Step, held, row_number
from slr_sym.codegen.rowwise import Double
from slr_sym.errors import InputError
from slr_sym.kernel import Undecided
from slr_sym.kernel.theorem import check_size
from slr_sym.language.nodes import NEW, PI, Delta, Entry, Expression, Index, Relation, n, term
from slr_sym.language.walk import in_row
from slr_sym.numeric.columns import Array, DataColumn, DataError, exact_values, position
from slr_sym.numeric.exact_sums import power_sums
from slr_sym.numeric.predictions import as_doubles
from slr_sym.numeric.record import doubled
from slr_sym.numeric.samples import WEIGHTS, NanPolicy, Samples, read_samples
from slr_sym.proof import Derivation, Model, ordinary

_PIECE = 1 << 13  # rows whose intermediate arrays stay in the cache
_BATCH_ROWS = 1024  # past this, exact sums of each sample are as quick as a batch


def _keyword(symbol: Expression) -> str:
    """A label as a Python name: `\\mu_{3}` is mu_3, `x_0` is x0, and `lambda` is lambda_."""
    name = re.sub(r"\W", "", symbol.label).replace("x_0", "x0")
    return f"{name}_" if keyword.iskeyword(name) or name in ("axis", "nan_policy") else name


class NumericFunction:
    """Call it with each column and constant by name. Arguments that it does not need are ignored.

    N-dimensional columns hold a sample in each slice along `axis`, as for `fit`. Constants may be
    arrays, which broadcast against the samples.
    """

    def __init__(self, expression: Any, model: Model | None) -> None:
        if isinstance(expression, Derivation):
            expression, model = expression.result, model or expression.model
        self.expression = in_row(term(expression.rhs if isinstance(expression, Relation) else expression))
        try:
            check_size(self.expression)
        except Undecided as reason:
            raise InputError(f"cannot compile this expression: {reason}") from None
        self._program = program = Program(self.expression, (model or ordinary).setting)
        columns = sorted(program.columns, key=lambda column: (column.label not in ("x", "y"), column.label))
        constants = {step.operands for step in program.steps if step.operation == "constant"}
        constants = {c for c in constants if c != PI and not (c == n and columns)}
        self._columns = {_keyword(column): column for column in columns}
        self._constants = {_keyword(c): c for c in sorted(constants, key=_keyword)}
        names = [*self._columns, *self._constants]
        if len(set(names)) < len(columns) + len(constants) or not all(map(str.isidentifier, names)):
            listed = ", ".join(symbol.label for symbol in (*columns, *constants))
            raise InputError(f"these symbols do not give distinct Python names: {listed}")
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        self.__signature__ = inspect.Signature([inspect.Parameter(name, kind) for name in names])
        wanted = [step.operands for step in program.steps if step.operation == "power sum"]
        self._monomials = tuple(tuple(powers[column] for column in columns) for powers in wanted)

    def __repr__(self) -> str:
        return f"<function {self.__signature__} -> {self.expression}>"

    def __call__(self, *values: Any, axis: int = 0, nan_policy: NanPolicy = "raise", **named: Any) -> Any:
        given = self._bound(values, named)
        table = (
            read_samples({name: given[name] for name in self._columns}, axis, nan_policy)
            if self._columns
            else None
        )
        constants = {symbol: _constant(name, symbol, given[name]) for name, symbol in self._constants.items()}
        samples = () if table is None else table.shape
        try:
            shape = np.broadcast_shapes(samples, *(array.shape for array in constants.values()))
        except ValueError:
            raise DataError(f"the constants do not broadcast against samples of shape {samples}") from None
        if not shape:
            return _Sample(self, table).value({symbol: array[()] for symbol, array in constants.items()})
        return self._many(table, constants, shape, axis)

    def _bound(self, values: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
        names = self.__signature__.parameters
        given = dict(zip(names, values, strict=False))
        if len(values) > len(names) or given.keys() & named.keys():
            raise TypeError(f"the arguments are {self.__signature__}; give each once, best by name")
        given |= {f"{name}_" * keyword.iskeyword(name) or name: value for name, value in named.items()}
        for data in (given[name] for name in ("x", "y") if name in given and "n" in names):
            if np.ndim(data) == 1:  # the data may say how many rows there are
                given.setdefault("n", len(data))
        if missing := [name for name in names if name not in given]:
            raise TypeError(f"no value for {', '.join(missing)}: the arguments are {self.__signature__}")
        return given

    def _many(
        self, table: Samples | None, constants: dict[Expression, Array], shape: tuple[int, ...], axis: int
    ) -> Array:
        is_column = self._program.steps[self._program.result].operation == "column"
        results = np.full((*shape, table.length) if is_column and table else shape, np.nan)
        shared = None if table and table.shape else _Sample(self, table)
        if table and table.shape:
            table = table.broadcast_to(shape)
            if not is_column and self._suits_a_batch(table, results.size):
                from slr_sym.codegen.batch import settle

                columns = dict(zip(self._columns.values(), table.columns.values(), strict=True))
                settle(self._program, columns, constants, results)
        constants = {symbol: np.broadcast_to(array, shape) for symbol, array in constants.items()}
        failures = []
        for index in np.ndindex(shape) if is_column else map(tuple, np.argwhere(np.isnan(results)).tolist()):
            try:
                sample = shared or _Sample(self, table and table.sample(index))
                results[index] = sample.value({symbol: array[index] for symbol, array in constants.items()})
            except DataError as error:
                failures.append(f"in the first at index {index}, {error}")
        if failures:
            warnings.warn(
                f"{len(failures):,} of the results are NaN; {failures[0]}", RuntimeWarning, stacklevel=3
            )
        return np.moveaxis(results, -1, axis) if is_column else results

    @staticmethod
    def _suits_a_batch(table: Samples, count: int) -> bool:
        # Loading Numba takes as long as some thousands of samples, one by one.
        is_worthwhile = count >= (50 if "numba" in sys.modules else 2000) and 0 < table.length <= _BATCH_ROWS
        return (
            is_worthwhile and WEIGHTS not in table.columns and all(c.is_plain for c in table.columns.values())
        )


def _constant(name: str, symbol: Expression, value: Any) -> Array:
    numbers = exact_values(value, name)
    if symbol.positive and min(numbers, default=0) < 0:
        raise DataError(f"{name} cannot be negative")
    return np.array([fmpq(*number.as_integer_ratio()) for number in numbers], object).reshape(np.shape(value))


class _Sample:
    """One sample's usable rows, and the program's steps on them."""

    def __init__(self, function: NumericFunction, table: Samples | None) -> None:
        self._function, self._steps = function, function._program.steps
        self._columns: dict[Expression, DataColumn] = {}
        self._length = 0
        if table is not None:
            self._columns = dict(zip(function._columns.values(), table.usable(0, table.length), strict=True))
            self._length = len(next(iter(self._columns.values())).parts[0])
            if self._length < table.length and self._steps[function._program.result].operation == "column":
                raise DataError("a value for each row needs every row: drop the incomplete ones first")
            if not self._length:
                raise DataError("there are no rows to compute from")
        for symbol, column in self._columns.items():
            if symbol.kind == "positive" and (bad := column.signs() <= 0).any():
                raise DataError(f"{symbol.label} is not positive{position(int(np.argmax(bad)), bad.shape)}")

    @cached_property
    def _sums(self) -> list[fmpq]:
        return _sums(list(self._columns.values()), self._function._monomials)

    def value(self, constants: dict[Expression, fmpq]) -> Any:
        try:
            return scalars.settled(lambda: self._run({n: fmpq(self._length), **constants}))
        except scalars.Undefined as reason:
            raise DataError(f"on this data, the expression {reason}") from None

    def _run(self, constants: dict[Expression, fmpq]) -> Any:
        values: list[Any] = []
        sums = iter(self._sums if self._function._monomials else ())
        for step in self._steps:
            if step.operation in scalars.OPERATIONS:
                values.append(scalars.OPERATIONS[step.operation](*[values[at] for at in step.operands]))
            else:
                values.append(
                    next(sums) if step.operation == "power sum" else self._read(step, constants, values)
                )
        return values[self._function._program.result]

    def _read(self, step: Step, constants: dict[Expression, fmpq], values: list[Any]) -> Any:
        match step:
            case ("number", number, _):
                return fmpq(number.p, number.q)
            case ("constant", symbol, _):
                return constants[symbol] if symbol in constants else arb.pi()
            case ("entry", (symbol, row), _):
                at = self._row(row)
                whole, scale = self._columns[symbol].map(lambda array: array[at : at + 1]).exact()
                return whole[0] * scale
            case ("delta", (first, second), _):
                return fmpq(int(self._row(first) == self._row(second)))
        pieces = (self._piece(step, start, values) for start in range(0, self._length, _PIECE))
        if step.operation == "column":
            return np.concatenate([piece.high for piece in pieces])
        return sum(sum(_sums([DataColumn((part,)) for part in piece], ((1, 0), (0, 1)))) for piece in pieces)

    def _row(self, row: Expression) -> int:
        if row not in (n, NEW) and self._columns and row > self._length:
            raise DataError(f"the expression uses row {row}, and the data has {self._length}")
        return row_number(row, self._length)

    def _piece(self, step: Step, start: int, values: list[Any]) -> Double:
        """A formula's values in some rows."""
        rows, known = np.arange(start, min(start + _PIECE, self._length)), dict[Expression, Double]()

        def of(part: Expression) -> Double:
            if part not in known:
                known[part] = new(part)
            return known[part]

        def new(part: Expression) -> Double:
            if part.is_Rational:
                return Double(*doubled(fmpq(part.p, part.q)))
            if (at := held(part)) is not None:
                return Double(*doubled(scalars.midpoint(values[at])))
            if isinstance(part, Entry):
                column = self._columns[part.column].map(lambda array: array[start : start + _PIECE])
                high, low, *scale = as_doubles(column)
                return (
                    Double(high, low)
                    if scale == [1, 0]
                    else rowwise.multiply(Double(high, low), Double(*scale))
                )
            if isinstance(part, Delta):
                first, second = (rows if isinstance(row, Index) else self._row(row) for row in part.args)
                return Double(np.equal(first, second) * 1.0)
            return rowwise.OPERATIONS[type(part)](*map(of, part.parts))

        with np.errstate(all="ignore"):
            high, low = (np.broadcast_to(part, rows.shape) for part in of(step.operands))
        if not (finite := np.isfinite(high) & np.isfinite(low)).all():
            raise DataError(f"{step.source} is undefined or overflows at position {rows[np.argmin(finite)]}")
        return Double(high, low)


def _sums(columns: list[DataColumn], monomials: tuple[tuple[int, ...], ...]) -> list[fmpq]:
    table = Samples(
        {str(at): column for at, column in enumerate(columns)}, (), len(columns[0].parts[0]), False
    )
    return power_sums(table, monomials)
