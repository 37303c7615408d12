"""A program on many samples at once, in ball arithmetic. What that cannot settle is NaN."""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from flint import fmpq

from slr_sym.codegen.program import Program, Step, row_number
from slr_sym.language import nodes as node
from slr_sym.language.nodes import Expression
from slr_sym.numeric.columns import Array, DataColumn
from slr_sym.numeric.engine import kernels
from slr_sym.numeric.engine.lanes import WIDTH
from slr_sym.numeric.predictions import as_doubles
from slr_sym.numeric.record import enclosed

Balls = Array  # high parts, low parts and radii, along the first axis; samples along the last
_PIECE = 1 << 15  # values of a column at a time
_MAX_POWER = 32
_ONE = np.array([[1.0], [0.0], [0.0]])


class _Unsupported(Exception):
    pass


def _operate(which: int, a: Balls, b: Balls, rows: Any = slice(3)) -> Balls:
    a, b = (a, b) if a.shape == b.shape else np.broadcast_arrays(a, b)
    size = a[0].size
    out = np.empty((4, size + -size % WIDTH))
    parts = tuple(part.reshape(-1) for balls in (a, b) for part in balls)
    for part in parts:
        part.flags.writeable = False
    kernels.ball_operation()(which, parts, out)
    return out[:, :size].reshape(4, *a.shape[1:])[rows]  # type: ignore[no-any-return]


_add, _multiply, _divide, _signed_root = (partial(_operate, k) for k in range(len(kernels.BALL_OPERATIONS)))


def _negative(balls: Balls) -> Balls:
    return np.concatenate([-balls[:2], balls[2:]])


def _power(base: Balls, exponent: Balls) -> Balls:
    high, low, radius = exponent[:, 0]
    if exponent.shape[1] > 1 or low or radius or not 0 < abs(high) <= _MAX_POWER or high % 0.5:
        raise _Unsupported
    power = reduce(_multiply, [base] * int(abs(high)) + ([_signed_root(base, _ONE)] if high % 1 else []))
    return power if high > 0 else _divide(_ONE, power)


_OPERATIONS: dict[type, Callable[..., Balls]] = {
    node.Plus: lambda *terms: reduce(_add, terms),
    node.Times: lambda *factors: reduce(_multiply, factors),
    node.Neg: _negative,
    node.Over: _divide,
    node.Power: _power,
    node.Sqrt: lambda value: _signed_root(value, _ONE),
    node.Abs: lambda value: np.where(value[0] < 0, _negative(value), value),
}


def _total(rows: Balls) -> Balls:
    """The sum along the second axis, by halves."""
    if (count := rows.shape[1]) == 1:
        return rows[:, 0]
    total = _total(_add(rows[:, : count // 2], rows[:, count - count // 2 :]))
    return _add(total, rows[:, count // 2]) if count % 2 else total


def _numbers(values: Any) -> Balls:
    return np.array([enclosed(value) for value in np.ravel(values)]).T


def settle(
    program: Program,
    columns: dict[Expression, DataColumn],
    constants: dict[Expression, Array],
    results: Array,
) -> None:
    """Write the certain values into `results`. Each column has that shape, and then its rows."""
    length = next(iter(columns.values())).parts[0].shape[-1]
    step = max(1, _PIECE // length)
    numbers = {symbol: _numbers(values) for symbol, values in {node.n: fmpq(length), **constants}.items()}
    for start in range(0, results.size, step):
        index = np.unravel_index(np.arange(start, min(start + step, results.size)), results.shape)
        known = {symbol: _samples(column, index, symbol) for symbol, column in columns.items()}
        for symbol, balls in numbers.items():
            if balls.shape[1] > 1:
                places = np.arange(balls.shape[1]).reshape(constants[symbol].shape)
                balls = balls[:, np.broadcast_to(places, results.shape)[index]]
            known[symbol] = balls
        try:
            results[index] = _run(program, known, length)
        except _Unsupported:
            return


def _samples(column: DataColumn, index: tuple[Array, ...], symbol: Expression) -> Balls:
    """Some samples, or just one if they are all the same. A bad value makes its whole sample NaN."""
    if not any(column.parts[0].strides[:-1]) and column.flaws is None:
        index = tuple(places[:1] for places in index)
    high, low, *_ = as_doubles(column.map(lambda array: array[index].T))
    balls = np.zeros((3, *high.shape))
    least = 0 if symbol.kind == "positive" else -math.inf
    balls[0], balls[1] = high, low
    balls[0][:, ~((least < high) & (high < math.inf)).all(0)] = math.nan
    return balls


def _run(program: Program, known: dict[Expression, Balls], length: int) -> Array:
    values: list[Balls] = []
    for step in program.steps:
        if step.operation in _OPERATIONS:
            values.append(_OPERATIONS[step.operation](*[values[at] for at in step.operands]))
        else:
            values.append(_read(step, known, length))
    # A step that is undefined makes the sample an error, even if the result does not feel it.
    is_defined = reduce(np.logical_and, (np.isfinite(value).all(0) for value in values))
    return np.where(is_defined, _add(values[program.result], 0 * _ONE, rows=3), math.nan)


def _read(step: Step, known: dict[Expression, Balls], length: int) -> Balls:
    match step:
        case ("number", number, _):
            return _numbers(fmpq(number.p, number.q))
        case ("constant", symbol, _) if symbol in known:
            return known[symbol]
        case ("entry", (symbol, row), _) if (at := row_number(row, length)) < length:
            return known[symbol][:, at]
        case ("power sum", powers, _):
            return _total(reduce(_multiply, (known[symbol] for symbol in powers.elements())))
    raise _Unsupported
