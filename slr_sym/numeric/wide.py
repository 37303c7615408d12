"""The fast kernel's instructions: power sums as balls, and the generated formulas on those balls.

Each lane is a problem of its own: one of eight fits, or every eighth row of a single fit. The
`totals` in memory hold a ball for each monomial, lane by lane.
"""

import math
from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from slr_sym.numeric.ball import Ball, U
from slr_sym.numeric.lanes import VECTOR, WIDTH, Lanes, Mask, Variable
from slr_sym.numeric.record import ROUNDED, WIDE, Generated
from slr_sym.numeric.rounding import Quotient, Root, rounded

ROWS = 64  # in a block, for each lane
VECTOR_BYTES = 8 * WIDTH
BALL_BYTES = 3 * VECTOR_BYTES
FLOOR = 2.0**-300  # the least that a column's peak is taken to be, so that the bound covers underflow
_WORD = ir.IntType(64)
Wide = Ball[Lanes]


def gather(builder: Any, address: Any, stride: Any, valid: Any) -> Lanes:
    """Values `stride` bytes apart. Lanes past the first `valid` repeat the last of those."""
    slot = cgutils.alloca_once(builder, VECTOR)
    is_full = builder.icmp_signed(">=", valid, _WORD(WIDTH))
    with builder.if_else(builder.and_(is_full, builder.icmp_signed("==", stride, _WORD(8)))) as (
        adjacent,
        apart,
    ):
        with adjacent:
            builder.store(Lanes.load(builder, address).value, slot)
        with apart:
            scalars, last = [], builder.sub(valid, _WORD(1))
            for lane in map(_WORD, range(WIDTH)):
                step = builder.select(builder.icmp_signed("<", lane, last), lane, last)
                place = builder.add(address, builder.mul(step, stride))
                scalars.append(builder.load(builder.inttoptr(place, VECTOR.element.as_pointer()), align=1))
            builder.store(Lanes.of(builder, scalars).value, slot)
    return Lanes(builder, builder.load(slot))


def _at(builder: Any, address: Any, count: Any, stride: Any) -> Any:
    count, stride = (_WORD(value) if isinstance(value, int) else value for value in (count, stride))
    return builder.add(address, builder.mul(count, stride))


def load_balls(builder: Any, totals: Any, count: int) -> list[Wide]:
    parts = [Lanes.load(builder, _at(builder, totals, k, VECTOR_BYTES)) for k in range(3 * count)]
    return [Ball(*parts[k : k + 3]) for k in range(0, 3 * count, 3)]


def add_balls(builder: Any, totals: Any, balls: Sequence[Wide]) -> None:
    sums = [old + new for old, new in zip(load_balls(builder, totals, len(balls)), balls, strict=True)]
    for k, part in enumerate(part for ball in sums for part in (ball.high, ball.low, ball.radius)):
        part.store(_at(builder, totals, k, VECTOR_BYTES))


def fold(ball: Wide) -> Wide:
    """The sum of the lanes."""
    for distance in (4, 2, 1):
        ball += Ball(*(part.swapped(distance) for part in (ball.high, ball.low, ball.radius)))
    return ball


def _prefetch(builder: Any, address: Any) -> None:
    pointer, flag = builder.inttoptr(address, cgutils.voidptr_t), ir.IntType(32)
    shape = ir.FunctionType(ir.VoidType(), [pointer.type, flag, flag, flag])
    function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    builder.call(function, [pointer, flag(0), flag(3), flag(1)])


def block_sums(
    builder: Any,
    monomials: Sequence[Sequence[int]],
    sources: Sequence[Sequence[Any]],
    rows: Any,
    valid: Any,
    omit: Any,
    limit: Any,
) -> list[Wide]:
    """The monomials of degree up to 3, summed over `rows` rows of the first `valid` lanes.

    A source is a column's address, row stride and lane stride; a third one holds weights. Bad
    values, and any of size `limit` or more, make the sums NaN or infinitely wide.
    """
    zero = Lanes(builder, ir.Constant(VECTOR, [0.0] * WIDTH))

    def spread(scalar: Any) -> Lanes:
        is_float = scalar.type == VECTOR.element
        return Lanes.of(builder, [scalar if is_float else builder.uitofp(scalar, VECTOR.element)] * WIDTH)

    buffers = [builder.ptrtoint(cgutils.alloca_once(builder, VECTOR, ROWS), _WORD) for _ in sources]
    in_use = Lanes(builder, ir.Constant(VECTOR, [float(lane) for lane in range(WIDTH)])) < spread(valid)
    strict = spread(omit).equals(0.0)

    # First pass: zero the rows that do not count, and find each column's peak.
    count, peaks = Variable(zero), [Variable(zero.constant(FLOOR)) for _ in sources]
    with cgutils.for_range(builder, rows) as loop:
        values = [
            gather(builder, _at(builder, at, loop.index, down), across, valid) for at, down, across in sources
        ]
        complete = values[0].equals(values[0])
        for value in values[1:]:
            complete &= value.equals(value)
        keep: Mask = in_use & (strict | complete)
        if len(values) == 3:
            keep &= ~values[2].equals(0.0)
            values[2] = zero.constant(math.nan).where(values[2] < 0.0, values[2])
        count.set(count.get() + zero.constant(1.0).where(keep, 0.0))
        for value, peak, buffer in zip(values, peaks, buffers, strict=True):
            kept = value.where(keep, 0.0)
            kept.store(_at(builder, buffer, loop.index, VECTOR_BYTES))
            peak.set(peak.get().larger(abs(kept)))
    sizes = [peak.get().where(peak.get() < spread(limit), math.inf) for peak in peaks]

    # Second pass. A running sum starts at an anchor of 4 × rows × the largest term, so it stays within a
    # factor of 2 of its last value. Their difference is then exact, and shows what the step rounded away.
    factors = [
        [c for c in reversed(range(len(powers))) for _ in range(powers[c])] for powers in monomials[1:]
    ]
    anchors = [math.prod((sizes[c] for c in columns), start=spread(rows) * 4.0) for columns in factors]
    highs, lows = [Variable(anchor) for anchor in anchors], [Variable(zero) for _ in anchors]
    with cgutils.for_range(builder, rows) as loop:
        for at, down, _ in sources:
            _prefetch(builder, _at(builder, at, builder.add(loop.index, _WORD(2 * ROWS)), down))
        values = [Lanes.load(builder, _at(builder, buffer, loop.index, VECTOR_BYTES)) for buffer in buffers]
        for columns, high, low in zip(factors, highs, lows, strict=True):
            *others, last = (values[c] for c in columns)
            first = others[0] * others[1] if len(others) == 2 else others[0] if others else zero.constant(1.0)
            before = high.get()
            high.set(after := first.fma(last, before))
            lost = first.fma(last, before - after)
            if len(others) == 2:
                lost = others[0].fma(others[1], -first).fma(last, lost)
            low.set(low.get() + lost)
    bound = (spread(rows) + 2.0) * (spread(rows) + 2.0) * (U * U)
    return [
        Ball(count.get(), zero, zero),
        *(
            Ball.around(h.get() - a, low.get(), a * bound)
            for a, h, low in zip(anchors, highs, lows, strict=True)
        ),
    ]


def record(model: Generated, sums: Sequence[Wide]) -> list[Lanes]:
    """The fields of record.FIELDS. Where a rounding is not certain, the first of them is NaN."""
    formulas = model.statistics(**model.moments(*sums))
    zero = sums[0].high.constant(0.0)
    certain = zero.equals(0.0)
    balls = {}
    for name, formula in formulas.items():
        if isinstance(formula.numerator, int) and isinstance(formula.denominator, int):
            balls[name] = Ball(zero.constant(rounded(formula)), zero, zero)
        else:
            ball = balls[name] = _ball(formula, Ball(zero, zero, zero))
            certain &= ball.certain() if name in ROUNDED else ball.radius < math.inf
    fields = [balls[name].high for name in (*ROUNDED, "centre")]
    fields[0] = fields[0].where(certain, math.nan)
    return fields + [part for name in WIDE for part in (balls[name].low, balls[name].radius)]


def _ball(formula: Quotient | Root, zero: Wide) -> Wide:
    top, bottom = formula.numerator, formula.denominator
    ratio: Wide = zero + top if isinstance(top, int) else top
    ratio = ratio if bottom == 1 else ratio / bottom
    return ratio.sqrt().signed_as(formula.sign) if isinstance(formula, Root) else ratio
