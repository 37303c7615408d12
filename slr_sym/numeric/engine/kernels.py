"""The compiled loops around the fast kernel. Each is compiled, or read from the cache, on first use."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from slr_sym.numeric import student
from slr_sym.numeric.columns import Array
from slr_sym.numeric.engine import block_sums
from slr_sym.numeric.engine.ball import Ball
from slr_sym.numeric.engine.block_sums import BALL_BYTES, ROWS
from slr_sym.numeric.engine.compiling import compiled, helper
from slr_sym.numeric.engine.lanes import WIDTH, Lanes
from slr_sym.numeric.engine.sharp_ball import Sharp
from slr_sym.numeric.record import FIELDS, MODELS

_FLAT, _GRID = (types.Array(types.float64, rank, "A", readonly=True) for rank in (1, 2))
_RECORD = types.UniTuple(types.float64, len(FIELDS))
_ROW = types.float64[::1]
_VARIANTS = [(kind, sharp) for sharp in (False, True) for kind in MODELS]


def _instructions(returns: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `write(builder, model, sharp, *values)` callable from compiled code as `f(key, *values)`.

    The key must be a constant. A tuple arrives as a list.
    """

    def declare(write: Callable[..., Any]) -> Any:
        def typed(_context: Any, key: Any, values: Any) -> Any:
            def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
                def unpacked(value: Any, kind: Any) -> Any:
                    if not isinstance(kind, types.BaseTuple):
                        return value
                    return list(map(unpacked, cgutils.unpack_tuple(builder, value), kind))

                kind, sharp = _VARIANTS[key.literal_value]
                result = write(builder, MODELS[kind], sharp, *unpacked(arguments[1], values))
                return context.get_dummy_value() if result is None else result

            return (returns(key, values), generate) if isinstance(key, types.IntegerLiteral) else None

        return intrinsic(prefer_literal=True)(typed)

    return declare


@_instructions(types.void)
def _add_block(
    builder: Any, model: Any, sharp: bool, totals: Any, sources: Any, block: Any, ahead: Any
) -> None:
    sources = sources[: len(model.MONOMIALS[0])]
    if sharp:
        block_sums.add_sharply(builder, totals, model, sources, *block)
    else:
        sums = block_sums.block_sums(builder, model.MONOMIALS, sources, *block, *ahead)
        block_sums.add_totals(builder, totals, model, sharp, sums)


@_instructions(types.void)
def _merge(builder: Any, model: Any, sharp: bool, totals: Any, others: Any) -> None:
    block_sums.add_totals(
        builder, totals, model, sharp, block_sums.load_totals(builder, others, model, sharp)
    )


@_instructions(_RECORD)
def _one_record(builder: Any, model: Any, sharp: bool, totals: Any, frame: Any) -> Any:
    sums = list(map(block_sums.fold, block_sums.load_totals(builder, totals, model, sharp)))
    return cgutils.pack_array(
        builder, [field.first() for field in block_sums.record(builder, model, sums, frame)]
    )


@_instructions(types.void)
def _store_records(
    builder: Any, model: Any, sharp: bool, totals: Any, frame: Any, address: Any, stride: Any
) -> None:
    fields = block_sums.record(builder, model, block_sums.load_totals(builder, totals, model, sharp), frame)
    is_certain = fields[0].equals(fields[0])
    for field in fields:
        (field.where(is_certain, Lanes.load(builder, address)) if sharp else field).store(address)
        address = builder.add(address, stride)


# A ball for each monomial, and room for a span.
TOTALS_SIZE = (max(len(model.MONOMIALS) for model in MODELS.values()) + 1) * BALL_BYTES // 8


@cache
def one_fit(kind: tuple[bool, bool], sharp: bool = False) -> Callable[..., tuple[float, ...]]:
    """A function that adds rows, then any further `totals`, to the first `totals`, and gives the record."""
    key = _VARIANTS.index((kind, sharp))

    def fit_one(x: Array, y: Array, w: Array, omit: bool, limit: float, frame: Array, totals: Array) -> Any:
        start, at = 0, totals.ctypes.data
        while start < len(x):
            left = len(x) - start
            rows, valid = max(1, min(ROWS, left // WIDTH)), min(WIDTH, left)
            sources = (
                (x[start:].ctypes.data, WIDTH * x.strides[0], x.strides[0]),
                (y[start:].ctypes.data, WIDTH * y.strides[0], y.strides[0]),
                (w[start:].ctypes.data, WIDTH * w.strides[0], w.strides[0]),
            )
            _add_block(key, (at, sources, (rows, valid, omit, limit), (2 * ROWS, 0)))
            start += rows * valid
        for other in range(TOTALS_SIZE, len(totals), TOTALS_SIZE):
            _merge(key, (at, totals[other:].ctypes.data))
        return _one_record(key, (at, frame.ctypes.data))

    return compiled(fit_one, (_FLAT, _FLAT, _FLAT, types.boolean, types.float64, _ROW, _ROW), str(key))


@cache
def many_fits(kind: tuple[bool, bool], sharp: bool) -> Callable[..., None]:
    """A function that fits each row of x, y and w, into the columns of `records`.

    It writes whole vectors, so each row of `records` needs room up to the next multiple of WIDTH.
    The sharp tier completes `records`: it passes over settled vectors, and writes only what is certain.
    """
    key = _VARIANTS.index((kind, sharp))

    def fit_many(
        x: Array, y: Array, w: Array, omit: bool, limit: float, frame: Array, totals: Array, records: Array
    ) -> None:
        (fits, length), at = x.shape, totals.ctypes.data
        for fit in range(0, fits, WIDTH):
            valid = min(WIDTH, fits - fit)
            if sharp:
                pending = False
                for k in range(fit, fit + valid):
                    pending |= math.isnan(records[0, k])
                if not pending:
                    continue
            for k in range(len(totals)):
                totals[k] = 0.0
            for row in range(0, length, ROWS):
                sources = (
                    (x[fit, row:].ctypes.data, x.strides[1], x.strides[0]),
                    (y[fit, row:].ctypes.data, y.strides[1], y.strides[0]),
                    (w[fit, row:].ctypes.data, w.strides[1], w.strides[0]),
                )
                _add_block(key, (at, sources, (min(ROWS, length - row), valid, omit, limit), (0, 4 * WIDTH)))
            _store_records(key, (at, frame.ctypes.data, records[0, fit:].ctypes.data, records.strides[0]))

    signature = (_GRID, _GRID, _GRID, types.boolean, types.float64, _ROW, _ROW, types.float64[:, :])
    return compiled(fit_many, signature, str(key))


@_instructions(types.void)
def _store_affine(builder: Any, _model: Any, _sharp: bool, sources: Any, valid: Any, address: Any) -> None:
    parts = [block_sums.gather(builder, at, stride, valid) for at, stride in sources]
    offset, factor = Ball(*parts[:3]), Ball(*parts[3:6])
    zero = parts[0].constant(0.0)
    x, x_scale, y, y_scale = map(block_sums.rounded_ball, parts[6::2], parts[7::2])
    terms = [offset, factor * (x * x_scale), -(y * y_scale)]
    value, size = terms[0] + terms[1] + terms[2], sum((abs(term.high) for term in terms), zero)
    result: Lanes = zero.where(abs(value.high) < value.radius, value.high)
    result.where((value.radius < size * 2.0**-50) | size.equals(0.0), float("nan")).store(address)


@cache
def affine() -> Callable[[tuple[Array, ...], Array], None]:
    """A function for offset + factor × x × x_scale - y × y_scale, from two balls and four double-doubles.

    What cannot be told from zero is zero, and what overflow or underflow spoils is NaN.
    `out` needs room for whole vectors.
    """

    def evaluate(parts: tuple[Array, ...], out: Array) -> None:
        for at in range(0, len(parts[0]), WIDTH):
            _store_affine(0, (_sources(parts, at), len(parts[0]) - at, out[at:].ctypes.data))

    return compiled(evaluate, types.void(types.UniTuple(_FLAT, 14), types.float64[::1]))


BALL_OPERATIONS: tuple[Callable[[Sharp, Sharp], Sharp], ...] = (
    Sharp.__add__,
    Sharp.__mul__,
    Sharp.__truediv__,
    lambda a, b: a.sqrt().signed_as(b),
)


@_instructions(types.void)
def _store_operation(
    builder: Any, _model: Any, _sharp: bool, which: Any, sources: Any, valid: Any, address: Any, stride: Any
) -> None:
    parts = [block_sums.gather(builder, at, step, valid) for at, step in sources]
    for number, operation in enumerate(BALL_OPERATIONS):
        with builder.if_then(builder.icmp_signed("==", which, which.type(number))):
            ball, at = operation(Sharp(*parts[:3]), Sharp(*parts[3:])), address
            for part in (*ball, ball.high.where(ball.certain(), math.nan)):
                part.store(at)
                at = builder.add(at, stride)


@cache
def ball_operation() -> Callable[[int, tuple[Array, ...], Array], None]:
    """A function for one of BALL_OPERATIONS on the parts of two arrays of balls.

    The rows of `out`, which need room for whole vectors, get the parts, and the rounding or else NaN.
    """

    def operate(which: int, parts: tuple[Array, ...], out: Array) -> None:
        for at in range(0, len(parts[0]), WIDTH):
            place = out[0, at:].ctypes.data
            _store_operation(0, (which, _sources(parts, at), len(parts[0]) - at, place, out.strides[0]))

    return compiled(operate, types.void(types.int64, types.UniTuple(_FLAT, 6), types.float64[:, ::1]))


@intrinsic  # type: ignore[untyped-decorator]
def _sources(_context: Any, arrays: Any, start: Any) -> Any:
    """The address of each array's element `start`, and its stride."""
    returns = types.UniTuple(types.UniTuple(types.int64, 2), len(arrays))

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        pairs = []
        for value in cgutils.unpack_tuple(builder, arguments[0]):
            array = context.make_array(arrays.dtype)(context, builder, value)
            stride = builder.extract_value(array.strides, 0)
            address = builder.add(
                builder.ptrtoint(array.data, stride.type), builder.mul(arguments[1], stride)
            )
            pairs.append(cgutils.pack_array(builder, [address, stride]))
        return cgutils.pack_array(builder, pairs)

    return returns(arrays, start), generate


for _function in (student.density_scale, student.density_parts, student.split, student.scaled_two_sided):
    helper(_function)


@cache
def one_tail() -> Callable[[float, float], tuple[float, float]]:
    def tail(t: float, df: float) -> tuple[float, float]:
        return student.scaled_two_sided(t, df, student.density_scale(df))

    return compiled(tail, (types.float64, types.float64))


@cache
def many_tails() -> Callable[[Array, Array, Array, Array], None]:
    def tails(t: Array, df: Array, p: Array, log10_p: Array) -> None:
        scale = 0.0
        for k in range(len(t)):
            if k == 0 or df[k] != df[k - 1]:
                scale = student.density_scale(df[k])
            p[k], log10_p[k] = student.scaled_two_sided(t[k], df[k], scale)

    return compiled(tails, (_FLAT, _FLAT, types.float64[::1], types.float64[::1]))
