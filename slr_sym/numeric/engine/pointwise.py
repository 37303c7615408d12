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
    numbers = {name: value for name, value in operands.items() if isinstance(value, float)}
    arrays = {name: value for name, value in operands.items() if name not in numbers}
    kernel = _kernel(formula, tuple(numbers), tuple(arrays))
    constants = struct.pack(f"{len(numbers)}d", *numbers.values())
    shapes = {array.shape for array in arrays.values()}
    shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    size = math.prod(shape)
    inner = max(1, shape[-1]) if shape else 1
    outer = size // inner
    sources = [_source(array, shape, outer, inner) for array in arrays.values()]
    is_turned = inner < min(outer, _SHORT_ROW)  # the lanes should run along a long axis
    if is_turned:
        outer, inner, sources = inner, outer, [(grid, at, across, down) for grid, at, down, across in sources]
    out = np.empty((results, outer, with_room(inner)))
    out_at, (apart, out_down, _) = out.ctypes.data, out.strides
    pack, pieces = struct.Struct(f"{4 + 3 * len(sources)}q").pack, -(-inner // _PIECE)
    rows_at_once = max(1, _PIECE // inner)

    def run(doubts: list[int], number: int) -> None:
        row, start = number // pieces * rows_at_once, number % pieces * _PIECE
        words = [min(rows_at_once, outer - row), min(_PIECE, inner - start), apart, out_down]
        for _, at, down, across in sources:
            words += (at + row * down + start * across, down, across)
        doubts.append(kernel(pack(*words), constants, out_at + row * out_down + 8 * start))

    if 0 < size <= _PIECE:
        run(doubts := list[int](), 0)
    else:
        doubts = [max(own, default=0) for own in share(range(-(-outer // rows_at_once) * pieces), list, run)]
    found = out[:, :, :inner].swapaxes(1, 2) if is_turned else out[:, :, :inner]
    return found.reshape(results, *shape), any(doubts)


def _source(array: Array, shape: tuple[int, ...], outer: int, inner: int) -> tuple[Array, int, int, int]:
    """As a grid, which must be kept while it is read, with its address and its two strides."""
    grid = (array if array.shape == shape else np.broadcast_to(array, shape)).reshape(outer, inner)
    return grid, grid.ctypes.data, *grid.strides  # type: ignore[return-value]


@cache
def _kernel(formula: PointFormula, numbers: tuple[str, ...], arrays: tuple[str, ...]) -> Callable[..., int]:
    def write(builder: Any, table: Any, constants: Any, out: Any) -> Any:
        def load(address: Any, at: int, kind: Any) -> Any:
            return builder.load(
                builder.inttoptr(stepped(builder, address, at, 8), kind.as_pointer()), align=1
            )

        outer, inner, apart, out_down, *words = (load(table, at, WORD) for at in range(4 + 3 * len(arrays)))
        values = {
            name: Lanes.spread(builder, load(constants, at, VECTOR.element))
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

    return machine_code(write)
