"""Compiled loops that take each point of some arrays by itself, with NumPy's broadcasting."""

import math
import struct
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from slr_sym.numeric.engine.block_sums import VECTOR_BYTES, gather, stepped
from slr_sym.numeric.engine.lanes import VECTOR, Lanes, Mask
from slr_sym.numeric.engine.layout import WIDTH, Array, with_room
from slr_sym.numeric.engine.llvm import WORD, counting, on_stack, prefetch
from slr_sym.numeric.engine.machine_code import machine_code
from slr_sym.numeric.engine.threads import share

Doubt = Callable[[Mask], None]
"""Tells the caller that the results are wrong where this holds."""
PointFormula = Callable[[dict[str, Lanes], Doubt], list[Lanes]]
_PIECE = 1 << 17  # points handed to a thread at a time
_SHORT_ROW = 64
_AHEAD = 256  # points


def at_each_point(formula: PointFormula, results: int, operands: dict[str, Any]) -> tuple[Array, bool]:
    """The results along a new first axis, and whether any is in doubt. Operands are floats, or arrays."""
    numbers: dict[str, float] = {}
    arrays: dict[str, Array] = {}
    for name, value in operands.items():
        (numbers if isinstance(value, float) else arrays)[name] = value
    kernel = _kernel(formula, tuple(numbers), tuple(arrays))
    shapes = {array.shape for array in arrays.values()}
    if len(shapes) > 1 or len(shape := shapes.pop()) != 1 or shape[0] > _PIECE:
        return _in_pieces(kernel, results, list(numbers.values()), list(arrays.values()))
    out = np.empty((results, with_room(shape[0])))
    words: list[int] = []
    for array in arrays.values():
        words += (array.ctypes.data, 0, array.strides[0])
    has_doubt = kernel(1, shape[0], out.strides[0], 0, *words, *numbers.values(), out=out.ctypes.data)
    return out[:, : shape[0]], has_doubt


def _in_pieces(
    kernel: Callable[..., bool], results: int, numbers: list[float], arrays: list[Array]
) -> tuple[Array, bool]:
    """Arrays of any shapes, as grids whose rows the lanes run along."""
    shape = np.broadcast_shapes(*(array.shape for array in arrays))
    inner = max(1, shape[-1]) if shape else 1
    outer = math.prod(shape) // inner
    grids = [
        (array if array.shape == shape else np.broadcast_to(array, shape)).reshape(outer, inner)
        for array in arrays
    ]
    is_turned = inner < min(outer, _SHORT_ROW)
    if is_turned:
        outer, inner, grids = inner, outer, [grid.T for grid in grids]
    sources = [(grid.ctypes.data, *grid.strides) for grid in grids]
    out = np.empty((results, outer, with_room(inner)))
    out_at, (apart, out_down, _) = out.ctypes.data, out.strides
    pieces, rows_at_once = -(-inner // _PIECE), max(1, _PIECE // max(1, inner))

    def run(doubts: list[bool], number: int) -> None:
        row, start = number // pieces * rows_at_once, number % pieces * _PIECE
        words = [min(rows_at_once, outer - row), min(_PIECE, inner - start), apart, out_down]
        for at, down, across in sources:
            words += (at + row * down + start * across, down, across)
        doubts.append(kernel(*words, *numbers, out=out_at + row * out_down + 8 * start))

    doubts = share(range(-(-outer // rows_at_once) * pieces), list[bool], run)
    found = out[:, :, :inner].swapaxes(1, 2) if is_turned else out[:, :, :inner]
    return found.reshape(results, *shape), any(map(any, doubts))


@cache
def _kernel(formula: PointFormula, numbers: tuple[str, ...], arrays: tuple[str, ...]) -> Callable[..., bool]:
    """It takes the grid's sizes, the strides of `out`, each array's address and strides, and the numbers."""
    size = 4 + 3 * len(arrays)

    def write(builder: Any, table: Any, out: Any, _: Any) -> Any:
        def load(address: Any, at: int, kind: Any) -> Any:
            return builder.load(
                builder.inttoptr(stepped(builder, address, at, 8), kind.as_pointer()), align=1
            )

        outer, inner, apart, out_down, *words = (load(table, at, WORD) for at in range(size))
        values = {
            name: Lanes.spread(builder, load(table, size + at, VECTOR.element))
            for at, name in enumerate(numbers)
        }
        builder.store(WORD(0), has_doubt := on_stack(builder, WORD))

        def doubt(where: Mask) -> None:
            builder.store(
                builder.or_(builder.load(has_doubt), builder.zext(where.anywhere(), WORD)), has_doubt
            )

        def do_vector(row: Any, vector: Any, read: Callable[[Any, Any, Any], Lanes]) -> None:
            start = builder.mul(vector, WORD(WIDTH))
            for name, at, down, across in zip(arrays, words[::3], words[1::3], words[2::3], strict=True):
                values[name] = read(stepped(builder, at, row, down), across, start)
            place = stepped(builder, stepped(builder, out, row, out_down), vector, VECTOR_BYTES)
            for k, result in enumerate(formula(values, doubt)):
                result.store(stepped(builder, place, k, apart))

        def adjacent(at: Any, _across: Any, start: Any) -> Lanes:
            prefetch(builder, stepped(builder, at, builder.add(start, WORD(_AHEAD)), 8))
            return Lanes.load(builder, stepped(builder, at, start, 8))

        def anyhow(at: Any, across: Any, start: Any) -> Lanes:
            return gather(builder, stepped(builder, at, start, across), across, builder.sub(inner, start))

        vectors, plain = (
            builder.udiv(builder.add(inner, WORD(more)), WORD(WIDTH)) for more in (WIDTH - 1, 0)
        )
        for across in words[2::3]:
            plain = builder.select(builder.icmp_signed("==", across, WORD(8)), plain, WORD(0))
        with counting(builder, outer) as row:
            with counting(builder, plain) as vector:
                do_vector(row, vector, adjacent)
            with counting(builder, builder.sub(vectors, plain)) as vector:
                do_vector(row, builder.add(plain, vector), anyhow)
        return builder.load(has_doubt)

    run, pack = machine_code(write), struct.Struct(f"{size}q{len(numbers)}d").pack
    return lambda *table, out: bool(run(pack(*table), out, None))
