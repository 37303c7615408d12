"""The fast kernel's instructions: power sums as balls, and the generated formulas on those balls.

Each lane is a problem of its own: one of eight fits, or every eighth row of a single fit. The
`totals` in memory hold a ball for each monomial, lane by lane. In the sharp tier, which takes what
the first leaves unsettled, the balls are `Sharp` and a `Span` of y follows them.
"""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import and_, mul
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from slr_sym.numeric.engine.ball import TINY, Ball, U
from slr_sym.numeric.engine.lanes import VECTOR, WIDTH, Lanes, Mask, Variable
from slr_sym.numeric.engine.sharp_ball import Sharp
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


class Span:
    """The greatest bits among some floats, and among their complements. All zeros is the empty span."""

    def __init__(self, top: Lanes, bottom: Lanes) -> None:
        self.top, self.bottom = top, bottom

    def __iter__(self) -> Iterator[Lanes]:
        return iter((self.top, self.bottom))

    def __add__(self, other: "Span") -> "Span":
        return Span(*map(Lanes.larger, self, other))

    def is_point(self) -> Mask:
        return self.top.equals(self.bottom.flipped())


def load_totals(builder: Any, totals: Any, model: Generated, sharp: bool) -> list[Any]:
    size = 3 * len(model.MONOMIALS)
    parts = [Lanes.load(builder, _at(builder, totals, k, VECTOR_BYTES)) for k in range(size + 2 * sharp)]
    balls = [(Sharp if sharp else Ball)(*parts[k : k + 3]) for k in range(0, size, 3)]
    return [*balls, Span(*parts[size:])] if sharp else balls


def add_totals(builder: Any, totals: Any, model: Generated, sharp: bool, more: Sequence[Any]) -> None:
    sums = [old + new for old, new in zip(load_totals(builder, totals, model, sharp), more, strict=True)]
    for k, part in enumerate(part for total in sums for part in total):
        part.store(_at(builder, totals, k, VECTOR_BYTES))


def fold(total: Any) -> Any:
    """The sum of the lanes."""
    for distance in (4, 2, 1):
        total += type(total)(*(part.swapped(distance) for part in total))
    return total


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
    factors = _factors(monomials)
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


def add_sharply(
    builder: Any,
    totals: Any,
    model: Generated,
    sources: Sequence[Sequence[Any]],
    rows: Any,
    valid: Any,
    omit: Any,
    limit: Any,
) -> None:
    """Add a block to the sharp tier's totals, row by row. A bad or too large value makes the count NaN."""
    zero = Lanes.zero(builder)
    with cgutils.for_range(builder, rows) as loop:
        values, keep = _row(builder, sources, loop.index, valid, omit)
        count = zero.constant(1.0).where(keep, 0.0)
        for value in values:
            count = count.where(abs(value) < _spread(builder, limit), math.nan)
        balls = [Sharp(value, zero, zero) for value in (count, *values)]
        terms = [reduce(mul, (balls[1 + c] for c in columns)) for columns in _factors(model.MONOMIALS)]
        y = values[1] + 0.0  # -0.0 equals 0.0, yet every positive float's bits lie between theirs
        span = Span(y, y.flipped().where(keep, 0.0))
        add_totals(builder, totals, model, True, [balls[0], *terms, span])


def _factors(monomials: Sequence[Sequence[int]]) -> list[list[int]]:
    """The columns to multiply for each monomial but the count, weights first."""
    return [[c for c in reversed(range(len(powers))) for _ in range(powers[c])] for powers in monomials[1:]]


def _row(
    builder: Any, sources: Sequence[Sequence[Any]], index: Any, valid: Any, omit: Any
) -> tuple[list[Lanes], Mask]:
    """A row's values, and the lanes in which it counts. The others hold zeros; a negative weight is NaN."""
    values = [gather(builder, _at(builder, a, index, b), c, valid) for a, b, c in sources]
    in_use = Lanes(builder, ir.Constant(VECTOR, list(map(float, range(WIDTH))))) < _spread(builder, valid)
    strict = _spread(builder, omit).equals(0.0)
    keep = in_use & (strict | reduce(and_, (value.equals(value) for value in values)))
    if len(values) == 3:
        keep &= ~values[2].equals(0.0)
        values[2] = values[2].where(~(values[2] < 0.0), math.nan)
    return [value.where(keep, 0.0) for value in values], keep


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
        with copying, cgutils.for_range(builder, rows) as loop:
            values, keep = _row(builder, sources, loop.index, valid, omit)
            count.set(count.get() + zero.constant(1.0).where(keep, 0.0))
            for value, peak, buffer in zip(values, peaks, buffers, strict=True):
                value.store(_at(builder, buffer, loop.index, VECTOR_BYTES))
                peak.set(peak.get().larger(abs(value)))
    places = [
        (builder.select(as_is, at, buffer), builder.select(as_is, down, _WORD(VECTOR_BYTES)))
        for (at, down, _), buffer in zip(sources, buffers, strict=True)
    ]
    return count.get(), [peak.get() for peak in peaks], places


def record(builder: Any, model: Generated, sums: Sequence[Any], frame: Any) -> list[Lanes]:
    """The fields of record.FIELDS. Where a rounding is not certain, n is NaN; for bad values, df is too.

    `frame` is the address of a ball for each further argument of the model's `moments`.
    """
    zero, pointer = Lanes.zero(builder), builder.inttoptr(frame, VECTOR.element.as_pointer())
    parts = [
        _spread(builder, builder.load(builder.gep(pointer, [_WORD(k)]))) for k in range(3 * len(model.FRAME))
    ]
    tier = type(sums[0])
    units = {name: tier(*parts[3 * k : 3 * k + 3]) for k, name in enumerate(model.FRAME)}
    if tier is Sharp:
        sums, units["y_shift"] = _without_constant_y(model, sums, units)
    certain, balls = zero.equals(0.0), {}
    for name, formula in model.statistics(**model.moments(*sums, **units)).items():
        if isinstance(formula.numerator, int) and isinstance(formula.denominator, int):
            balls[name] = Ball(zero.constant(rounded(formula)), zero, zero)
        else:
            ball = balls[name] = _ball(formula, tier(zero, zero, zero))
            certain &= ball.certain() if name in ROUNDED else ball.radius < math.inf
    if tier is Sharp:  # an x that allows no slope is an error, which the exact path raises
        certain &= abs(balls["slope"].high) < math.inf
    fields = [balls[name].high for name in (*ROUNDED, "centre")]
    fields[0] = fields[0].where(certain, math.nan)
    return fields + [part for name in WIDE for part in (balls[name].low, balls[name].radius)]


def _without_constant_y(
    model: Generated, totals: Sequence[Any], units: dict[str, Ball]
) -> tuple[list[Ball], Ball]:
    """The sums and y's shift. A constant y moves into its shift, which leaves stored values of 0."""
    *sums, span = totals
    zero, is_constant = span.top.constant(0.0), span.is_point()
    cleared = [
        Sharp(*(part.where(~is_constant, 0.0) for part in total)) if powers[1] else total
        for total, powers in zip(sums, model.MONOMIALS, strict=True)
    ]
    return cleared, units["y_shift"] + Sharp(span.top.where(is_constant, 0.0), zero, zero) * units["y_scale"]


def rounded_ball(high: Lanes, low: Lanes) -> Ball:
    """The ball around a number that was rounded to a double-double."""
    return Ball(high, low, abs(low).fma(2 * U, TINY))


def _ball(formula: Quotient | Root, zero: Ball) -> Ball:
    top, bottom = formula.numerator, formula.denominator
    ratio: Ball = zero + top if isinstance(top, int) else top
    ratio = ratio if bottom == 1 else ratio / bottom
    return ratio.sqrt().signed_as(formula.sign) if isinstance(formula, Root) else ratio
