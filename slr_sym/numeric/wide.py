"""The fast kernel's instructions: power sums as balls, and the generated formulas on those balls.

Each lane is a problem of its own: one of eight fits, or every eighth row of a single fit. The
`totals` in memory hold a ball for each monomial, lane by lane.
"""

import math
from collections.abc import Sequence
from functools import reduce
from operator import and_
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from slr_sym.numeric.ball import TINY, Ball, U
from slr_sym.numeric.lanes import VECTOR, WIDTH, Lanes, Variable
from slr_sym.numeric.record import ROUNDED, WIDE, Generated
from slr_sym.numeric.rounding import Quotient, Root, rounded

ROWS = 64  # in a block, for each lane
VECTOR_BYTES = 8 * WIDTH
BALL_BYTES = 3 * VECTOR_BYTES
FLOOR = 2.0**-300  # the least that a column's peak is taken to be, so that the bound covers underflow
_WORD = ir.IntType(64)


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


def load_balls(builder: Any, totals: Any, count: int) -> list[Ball]:
    parts = [Lanes.load(builder, _at(builder, totals, k, VECTOR_BYTES)) for k in range(3 * count)]
    return [Ball(*parts[k : k + 3]) for k in range(0, 3 * count, 3)]


def add_balls(builder: Any, totals: Any, balls: Sequence[Ball]) -> None:
    sums = [old + new for old, new in zip(load_balls(builder, totals, len(balls)), balls, strict=True)]
    for k, part in enumerate(part for ball in sums for part in (ball.high, ball.low, ball.radius)):
        part.store(_at(builder, totals, k, VECTOR_BYTES))


def fold(ball: Ball) -> Ball:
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
    rows_ahead: Any,
    lanes_ahead: Any,
) -> list[Ball]:
    """The monomials of degree up to 3, summed over `rows` rows of the first `valid` lanes.

    A source is a column's address, row stride and lane stride; a third one holds weights. A bad
    value makes the count NaN, and one of size `limit` or more makes the sums infinitely wide.
    Memory is prefetched `rows_ahead` and `lanes_ahead`.
    """
    zero, row_count = Lanes.zero(builder), _spread(builder, rows)
    count, peaks, places = _screen(builder, sources, rows, valid, omit)
    for peak in peaks:
        count = count.where(peak < math.inf, math.nan)
    sizes = [peak.where(peak < _spread(builder, limit), math.inf) for peak in peaks]

    # A running sum starts at an anchor of 4 × rows × the largest term, so it stays within a factor
    # of 2 of its last value. Their difference is then exact, and shows what the step rounded away.
    factors = [
        [c for c in reversed(range(len(powers))) for _ in range(powers[c])] for powers in monomials[1:]
    ]
    anchors = [math.prod((sizes[c] for c in columns), start=row_count * 4.0) for columns in factors]
    highs, lows = [Variable(anchor) for anchor in anchors], [Variable(zero) for _ in anchors]
    one = row_count / row_count  # hidden from LLVM, so that the work stays spread over adders and multipliers
    with cgutils.for_range(builder, rows) as loop:
        for at, down, across in sources:
            later = _at(builder, at, builder.add(loop.index, rows_ahead), down)
            _prefetch(builder, _at(builder, later, lanes_ahead, across))
        values = [Lanes.load(builder, _at(builder, at, loop.index, down)) for at, down in places]
        for columns, high, low in zip(factors, highs, lows, strict=True):
            *others, last = (values[c] for c in columns)
            first = others[0] * others[1] if len(others) == 2 else others[0] if others else one
            before = high.get()
            high.set(after := first.fma(last, before))
            lost = first.fma(last, before - after)
            if len(others) == 2:
                lost = others[0].fma(others[1], -first).fma(last, lost)
            low.set(low.get() + lost)
    bound = (row_count + 2.0) * (row_count + 2.0) * (U * U)
    sums = [
        Ball.around(h.get() - a, low.get(), a * bound) for a, h, low in zip(anchors, highs, lows, strict=True)
    ]
    return [Ball(count, zero, zero), *sums]


def _spread(builder: Any, scalar: Any) -> Lanes:
    is_float = scalar.type == VECTOR.element
    return Lanes.of(builder, [scalar if is_float else builder.uitofp(scalar, VECTOR.element)] * WIDTH)


def _screen(
    builder: Any, sources: Sequence[Sequence[Any]], rows: Any, valid: Any, omit: Any
) -> tuple[Lanes, list[Lanes], list[tuple[Any, Any]]]:
    """The count of rows, each column's peak, and the address and row stride to read it from.

    That is a copy, with zeros in the rows that do not count, unless the column can be read as it is.
    """
    zero, is_weighted = Lanes.zero(builder), len(sources) == 3
    count, peaks = Variable(zero), [Variable(zero.constant(FLOOR)) for _ in sources]
    buffers = [builder.ptrtoint(cgutils.alloca_once(builder, VECTOR, ROWS), _WORD) for _ in sources]
    as_is = builder.and_(builder.not_(omit), builder.icmp_signed("==", valid, _WORD(WIDTH)))
    for _, _, across in sources:
        as_is = builder.and_(as_is, builder.icmp_signed("==", across, _WORD(8)))
    as_is = cgutils.false_bit if is_weighted else as_is
    with builder.if_else(as_is) as (in_place, copying):
        with in_place:
            count.set(_spread(builder, rows))
            with cgutils.for_range(builder, rows) as loop:
                for (at, down, _), peak in zip(sources, peaks, strict=True):
                    peak.set(peak.get().larger(abs(Lanes.load(builder, _at(builder, at, loop.index, down)))))
        with copying:
            in_use = Lanes(builder, ir.Constant(VECTOR, list(map(float, range(WIDTH))))) < _spread(
                builder, valid
            )
            strict = _spread(builder, omit).equals(0.0)
            with cgutils.for_range(builder, rows) as loop:
                values = [gather(builder, _at(builder, a, loop.index, b), c, valid) for a, b, c in sources]
                keep = in_use & (strict | reduce(and_, (value.equals(value) for value in values)))
                if is_weighted:
                    keep &= ~values[2].equals(0.0)
                    values[2] = zero.constant(math.nan).where(values[2] < 0.0, values[2])
                count.set(count.get() + zero.constant(1.0).where(keep, 0.0))
                for value, peak, buffer in zip(values, peaks, buffers, strict=True):
                    kept = value.where(keep, 0.0)
                    kept.store(_at(builder, buffer, loop.index, VECTOR_BYTES))
                    peak.set(peak.get().larger(abs(kept)))
    places = [
        (builder.select(as_is, at, buffer), builder.select(as_is, down, _WORD(VECTOR_BYTES)))
        for (at, down, _), buffer in zip(sources, buffers, strict=True)
    ]
    return count.get(), [peak.get() for peak in peaks], places


def record(builder: Any, model: Generated, sums: Sequence[Ball], frame: Any) -> list[Lanes]:
    """The fields of record.FIELDS. Where a rounding is not certain, n is NaN; for bad values, df is too.

    `frame` is the address of a high and a low part for each further argument of the model's `moments`.
    """
    zero, pointer = Lanes.zero(builder), builder.inttoptr(frame, VECTOR.element.as_pointer())
    parts = [
        _spread(builder, builder.load(builder.gep(pointer, [_WORD(k)]))) for k in range(2 * len(model.FRAME))
    ]
    units = [rounded_ball(high, low) for high, low in zip(parts[::2], parts[1::2], strict=True)]
    certain, balls = zero.equals(0.0), {}
    for name, formula in model.statistics(**model.moments(*sums, *units)).items():
        if isinstance(formula.numerator, int) and isinstance(formula.denominator, int):
            balls[name] = Ball(zero.constant(rounded(formula)), zero, zero)
        else:
            ball = balls[name] = _ball(formula, Ball(zero, zero, zero))
            certain &= ball.certain() if name in ROUNDED else ball.radius < math.inf
    fields = [balls[name].high for name in (*ROUNDED, "centre")]
    fields[0] = fields[0].where(certain, math.nan)
    return fields + [part for name in WIDE for part in (balls[name].low, balls[name].radius)]


def rounded_ball(high: Lanes, low: Lanes) -> Ball:
    """The ball around a number that was rounded to a double-double."""
    return Ball(high, low, abs(low).fma(2 * U, TINY))


def _ball(formula: Quotient | Root, zero: Ball) -> Ball:
    top, bottom = formula.numerator, formula.denominator
    ratio: Ball = zero + top if isinstance(top, int) else top
    ratio = ratio if bottom == 1 else ratio / bottom
    return ratio.sqrt().signed_as(formula.sign) if isinstance(formula, Root) else ratio
