"""The instructions that add up power sums as balls, a block of rows at a time.

Each lane is a problem of its own: one of eight fits, or every eighth row of a single fit. The
`totals` in memory hold a ball for each monomial, lane by lane. In the sharp tier, which takes what
the first leaves unsettled, the balls are `Sharp` and a `Span` of y follows them.
"""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import and_, mul
from typing import Any

from slr_sym.numeric.engine.ball import Ball, U
from slr_sym.numeric.engine.lanes import VECTOR, Extremes, Lanes, LoopLanes, Mask
from slr_sym.numeric.engine.layout import WIDTH, Generated, Tier
from slr_sym.numeric.engine.llvm import WORD, counting, least, on_stack, prefetch
from slr_sym.numeric.engine.sharp_ball import Sharp

ROWS = 64  # in a block, for each lane
VECTOR_BYTES = 8 * WIDTH
FLOOR = 2.0**-300  # the least that a column's peak is taken to be, so that the bound covers underflow


def gather(builder: Any, address: Any, stride: Any, valid: Any) -> Lanes:
    """Values `stride` bytes apart. Lanes past the first `valid` repeat the last of those."""

    def scalar(place: Any) -> Any:
        return builder.load(builder.inttoptr(place, VECTOR.element.as_pointer()), align=1)

    slot = on_stack(builder, VECTOR)
    is_full = builder.icmp_signed(">=", valid, WORD(WIDTH))
    is_adjacent = builder.and_(is_full, builder.icmp_signed("==", stride, WORD(8)))
    with builder.if_else(is_adjacent) as (adjacent, apart):
        with adjacent:
            builder.store(Lanes.load(builder, address).value, slot)
        with apart, builder.if_else(builder.icmp_signed("==", stride, WORD(0))) as (shared, strided):
            with shared:
                builder.store(Lanes.spread(builder, scalar(address)).value, slot)
            with strided:
                last = builder.sub(valid, WORD(1))
                steps = (least(builder, WORD(lane), last) for lane in range(WIDTH))
                scalars = [scalar(stepped(builder, address, step, stride)) for step in steps]
                builder.store(Lanes.of(builder, scalars).value, slot)
    return Lanes(builder, builder.load(slot))


def stepped(builder: Any, address: Any, count: Any, stride: Any) -> Any:
    """The address `count` strides on."""
    count, stride = (WORD(value) if isinstance(value, int) else value for value in (count, stride))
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
        """Where every float had the same bits."""
        return self.top.equals(self.bottom.flipped())


class AnchoredSum:
    """A block's sum of products of up to three floats, given a `reach` that the sum of their sizes is within.

    It starts at an anchor of 4 × reach, so it stays within a factor of 2 of its last value. Their
    difference is then exact, and shows what the step rounded away.
    """

    def __init__(self, reach: Lanes, rows: Lanes) -> None:
        self._anchor, self._rows = reach * 4.0, rows
        self._high, self._low = LoopLanes(self._anchor), LoopLanes(rows.constant(0.0))
        self._one = rows / rows  # hidden from LLVM, so that the work stays spread over adders and multipliers

    def add(self, factors: Sequence[Lanes]) -> None:
        """One row's product."""
        *others, last = factors
        first = reduce(mul, others) if others else self._one
        before = self._high.get()
        self._high.set(after := first.fma(last, before))
        lost = first.fma(last, before - after)
        if len(others) == 2:
            lost = others[0].fma(others[1], -first).fma(last, lost)
        self._low.set(self._low.get() + lost)

    def ball(self) -> Ball:
        """The sum, after the last row."""
        radius = self._anchor * ((self._rows + 2.0) * (self._rows + 2.0) * (U * U))
        return Ball.around(self._high.get() - self._anchor, self._low.get(), radius)

    def sharp_ball(self, least: Lanes) -> Sharp:
        """A sum of single floats. Their errors add up exactly, unless the `least` of them is very small."""
        high, low, radius = self.ball()
        return Sharp(
            high, low, radius.where((least < self._anchor * self._rows * (2 * U)) | ~(radius < math.inf), 0.0)
        )


def load_totals(builder: Any, totals: Any, model: Generated, tier: Tier) -> list[Any]:
    """A ball for each monomial and, in the sharp tier, the span of y."""

    def load(start: int, count: int) -> list[Lanes]:
        return [Lanes.load(builder, stepped(builder, totals, start + k, VECTOR_BYTES)) for k in range(count)]

    size = 3 * len(model.MONOMIALS)
    if tier == Tier.QUICK:
        # A centred column's own sum cancels almost to nothing, so it is kept exact.
        kinds = [Sharp if sum(powers) == 1 else Ball for powers in model.MONOMIALS]
        return [kind(*load(3 * k, 3)) for k, kind in enumerate(kinds)]
    return [*(Sharp(*load(start, 3)) for start in range(0, size, 3)), Span(*load(size, 2))]


def add_totals(builder: Any, totals: Any, model: Generated, tier: Tier, more: Sequence[Any]) -> None:
    """Add to the totals in memory."""
    sums = [old + new for old, new in zip(load_totals(builder, totals, model, tier), more, strict=True)]
    for k, part in enumerate(part for total in sums for part in total):
        part.store(stepped(builder, totals, k, VECTOR_BYTES))


def fold(total: Any) -> Any:
    """The sum of the lanes."""
    for distance in (4, 2, 1):
        total += type(total)(*(part.swapped(distance) for part in total))
    return total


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
    zero, row_count = Lanes.zero(builder), Lanes.spread(builder, rows)
    count, extremes, places = _screen(builder, sources, rows, valid, omit)
    peaks = [column.peak() for column in extremes]
    for peak in peaks:
        count = count.where(peak < math.inf, math.nan)
    sizes = [peak.where(peak < Lanes.spread(builder, limit), math.inf) for peak in peaks]

    factors = factors_of(monomials)
    sums = [AnchoredSum(math.prod((sizes[c] for c in each), start=row_count), row_count) for each in factors]
    with counting(builder, rows) as row:
        for at, down, across in sources:
            later = stepped(builder, at, builder.add(row, rows_ahead), down)
            prefetch(builder, stepped(builder, later, lanes_ahead, across))
        values = [Lanes.load(builder, stepped(builder, at, row, down)) for at, down in places]
        for columns, total in zip(factors, sums, strict=True):
            total.add([values[c] for c in columns])
    balls = [
        total.ball() if len(columns) > 1 else total.sharp_ball(extremes[columns[0]].least())
        for columns, total in zip(factors, sums, strict=True)
    ]
    return [Ball(count, zero, zero), *balls]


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
    """Add a block to the sharp tier's totals, row by row.

    A bad value makes the count NaN, and one of size `limit` or more makes its sums NaN.
    """
    zero = Lanes.zero(builder)
    with counting(builder, rows) as row:
        values, keep = row_values(builder, sources, row, valid, omit)
        count = zero.constant(1.0).where(keep, 0.0)
        for value in values:
            count = count.where(abs(value) < math.inf, math.nan)
        values = [value.where(abs(value) < Lanes.spread(builder, limit), math.nan) for value in values]
        balls = [Sharp(value, zero, zero) for value in (count, *values)]
        terms = [reduce(mul, (balls[1 + c] for c in columns)) for columns in factors_of(model.MONOMIALS)]
        y = values[1] + 0.0  # -0.0 equals 0.0, yet every positive float's bits lie between theirs
        span = Span(y, y.flipped().where(keep, 0.0))
        add_totals(builder, totals, model, Tier.SHARP, [balls[0], *terms, span])


def factors_of(monomials: Sequence[Sequence[int]]) -> list[list[int]]:
    """The columns to multiply for each monomial but the count, weights first."""
    return [[c for c in reversed(range(len(powers))) for _ in range(powers[c])] for powers in monomials[1:]]


def row_values(
    builder: Any, sources: Sequence[Sequence[Any]], index: Any, valid: Any, omit: Any
) -> tuple[list[Lanes], Mask]:
    """A row's values, and the lanes in which it counts. The others hold zeros; a negative weight is NaN."""
    values = [gather(builder, stepped(builder, a, index, b), c, valid) for a, b, c in sources]
    in_use = Lanes.numbered(builder) < Lanes.spread(builder, valid)
    strict = Lanes.spread(builder, omit).equals(0.0)
    keep = in_use & (strict | reduce(and_, (value.equals(value) for value in values)))
    if len(values) == 3:
        keep &= ~values[2].equals(0.0)
        values[2] = values[2].where(~(values[2] < 0.0), math.nan)
    return [value.where(keep, 0.0) for value in values], keep


def _screen(
    builder: Any, sources: Sequence[Sequence[Any]], rows: Any, valid: Any, omit: Any
) -> tuple[Lanes, list[Extremes], list[tuple[Any, Any]]]:
    """The count of rows, each column's extremes, and the address and row stride to read it from.

    That is a copy, with zeros in the rows that do not count, unless the column can be read as it is.
    """
    zero, is_weighted = Lanes.zero(builder), len(sources) == 3
    count, peaks = LoopLanes(zero), [Extremes(zero.constant(FLOOR)) for _ in sources]
    buffers = [builder.ptrtoint(on_stack(builder, VECTOR, ROWS), WORD) for _ in sources]
    as_is = builder.and_(builder.not_(omit), builder.icmp_signed("==", valid, WORD(WIDTH)))
    for _, _, across in sources:
        as_is = builder.and_(as_is, builder.icmp_signed("==", across, WORD(8)))
    as_is = as_is.type(0) if is_weighted else as_is
    with builder.if_else(as_is) as (in_place, copying):
        with in_place:
            count.set(Lanes.spread(builder, rows))
            with counting(builder, rows) as row:
                for (at, down, _), peak in zip(sources, peaks, strict=True):
                    peak.see(Lanes.load(builder, stepped(builder, at, row, down)))
        with copying, counting(builder, rows) as row:
            values, keep = row_values(builder, sources, row, valid, omit)
            count.set(count.get() + zero.constant(1.0).where(keep, 0.0))
            for value, peak, buffer in zip(values, peaks, buffers, strict=True):
                value.store(stepped(builder, buffer, row, VECTOR_BYTES))
                peak.see(value)
    places = [
        (builder.select(as_is, at, buffer), builder.select(as_is, down, WORD(VECTOR_BYTES)))
        for (at, down, _), buffer in zip(sources, buffers, strict=True)
    ]
    return count.get(), peaks, places
