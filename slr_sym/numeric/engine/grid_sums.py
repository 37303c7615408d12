"""The instructions that add up power sums exactly, for columns whose bits all lie on a `LimbGrid`."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from operator import and_, mul
from typing import Any

from slr_sym.numeric.engine.block_sums import VECTOR_BYTES, factors_of, gather, stepped
from slr_sym.numeric.engine.fixed_point import Fixed, LimbGrid
from slr_sym.numeric.engine.lanes import VECTOR, Lanes, LoopLanes
from slr_sym.numeric.engine.layout import GRID_LIMBS, GRID_ROWS, WIDTH, Monomials
from slr_sym.numeric.engine.llvm import WORD, counting, least, on_stack

_BLOCK = 31  # rows whose products of four limbs by four add up without rounding
_LONG_LIMBS = 3


Keep = Callable[[int, Sequence[Lanes]], None]
"""Takes a column's limbs in one row. A later call replaces them."""


def grid_sums(
    builder: Any, monomials: Monomials, limbs: int, rows: Any, cut_row: Callable[[Any, Keep], None]
) -> list[Fixed]:
    """Each monomial but the count, over up to GRID_ROWS rows in each lane."""
    zero, products = Lanes.zero(builder), factors_of(monomials)
    buffers = [builder.ptrtoint(on_stack(builder, VECTOR, _BLOCK * limbs), WORD) for _ in monomials[0]]

    def places(column: int, row: Any) -> list[Any]:
        first = stepped(builder, buffers[column], row, limbs * VECTOR_BYTES)
        return [stepped(builder, first, k, VECTOR_BYTES) for k in range(limbs)]

    def keep(row: Any, column: int, values: Sequence[Lanes]) -> None:
        for limb, place in zip(values, places(column, row), strict=True):
            limb.store(place)

    # Sums of zeros show how many limbs the true ones have, and how large those can be.
    terms = [reduce(mul, (Fixed.of_limbs([zero] * limbs) for _ in factors)) for factors in products]
    parts = [term.like(term.limbs, _BLOCK).carried() for term in terms]
    totals = [[LoopLanes(zero) for _ in part.limbs] for part in parts]
    with counting(builder, builder.udiv(builder.add(rows, WORD(_BLOCK - 1)), WORD(_BLOCK))) as block:
        start = builder.mul(block, WORD(_BLOCK))
        size = least(builder, builder.sub(rows, start), WORD(_BLOCK))
        with counting(builder, size) as row:
            cut_row(builder.add(start, row), partial(keep, row))
        # A loop for each monomial keeps its sums in registers.
        for factors, term, total in zip(products, terms, totals, strict=True):
            sums = [LoopLanes(zero) for _ in term.limbs]
            with counting(builder, size) as row:
                values = {
                    c: Fixed.of_limbs([Lanes.load(builder, at) for at in places(c, row)]) for c in factors
                }
                for each, limb in zip(sums, _with_product(sums, [values[c] for c in factors]), strict=True):
                    each.set(limb)
            for each, limb in zip(
                total, term.like([s.get() for s in sums], _BLOCK).carried().limbs, strict=True
            ):
                each.set(each.get() + limb)
    blocks = -(-GRID_ROWS // _BLOCK)
    return [
        part.like([each.get() for each in total], blocks) for part, total in zip(parts, totals, strict=True)
    ]


def _with_product(sums: Sequence[LoopLanes], factors: Sequence[Fixed]) -> Sequence[Lanes]:
    *others, last = factors
    before = [each.get() for each in sums]
    if not others:
        return [total + limb for total, limb in zip(before, last.limbs, strict=True)]
    return reduce(mul, others).times(last, before).limbs


def add_long(
    builder: Any, monomials: Monomials, sources: Sequence[Any], rows: Any, out: Any, missed: Any
) -> Any:
    """Sum `rows` vectors of one sample, but for those with a value off the grid, and give their count.

    A source is a column's address and stride. `missed` gets the numbers of those vectors. For each monomial,
    `out` gets a vector of the power of two that its last limb stands for, and GRID_LIMBS vectors of limbs.
    """
    zero = Lanes.zero(builder)

    def read(row: Any) -> list[Lanes]:
        first = builder.mul(row, WORD(WIDTH))
        return [gather(builder, stepped(builder, at, first, step), step, WORD(WIDTH)) for at, step in sources]

    peaks = [LoopLanes(zero) for _ in sources]
    with counting(builder, rows) as row:
        for peak, value in zip(peaks, read(row), strict=True):
            peak.set(peak.get().at_least(abs(value)))
    for peak in peaks:
        for distance in (4, 2, 1):
            peak.set(peak.get().at_least(peak.get().swapped(distance)))
    grids = [LimbGrid(Lanes.spread(builder, peak.get().first()), _LONG_LIMBS) for peak in peaks]
    builder.store(WORD(0), count := on_stack(builder, WORD))

    def cut_row(row: Any, keep: Keep) -> None:
        on_grid = []
        for column, value in enumerate(read(row)):
            limbs, rest = grids[column].cut(value)
            keep(column, limbs.limbs)
            on_grid.append(rest.equals(0.0))
        with builder.if_then((~reduce(and_, on_grid)).anywhere(), likely=False):
            builder.store(
                row, builder.inttoptr(stepped(builder, missed, builder.load(count), 8), WORD.as_pointer())
            )
            builder.store(builder.add(builder.load(count), WORD(1)), count)
            for column in range(len(sources)):
                keep(column, [zero] * _LONG_LIMBS)

    sums = grid_sums(builder, monomials, _LONG_LIMBS, rows, cut_row)
    for number, (total, factors) in enumerate(zip(sums, factors_of(monomials), strict=True)):
        assert len(total.limbs) <= GRID_LIMBS
        power = sum((grids[column].top for column in factors), zero.constant(total.exponent))
        for k, lanes in enumerate([power, *total.limbs]):
            lanes.store(stepped(builder, out, number * (1 + GRID_LIMBS) + k, VECTOR_BYTES))
    return builder.load(count)
