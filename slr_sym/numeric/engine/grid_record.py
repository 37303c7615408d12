"""The instructions of the grid tier: eight fits from exact sums, whose formulas cancel exactly."""

import math
from collections.abc import Sequence
from typing import Any

from slr_sym.numeric.engine.ball_record import judged, unit_parts
from slr_sym.numeric.engine.block_sums import row_values
from slr_sym.numeric.engine.factored import Factored
from slr_sym.numeric.engine.fixed_point import Fixed, LimbGrid
from slr_sym.numeric.engine.grid_sums import Keep, grid_sums
from slr_sym.numeric.engine.lanes import Lanes, LoopLanes
from slr_sym.numeric.engine.layout import GRID_ROWS, OFFSETS_AT, Generated, TierOutcome
from slr_sym.numeric.engine.llvm import counting
from slr_sym.numeric.engine.sharp_ball import Sharp
from slr_sym.numeric.rounding import Quotient, Root

_LIMBS = 4  # 95 bits, so a value may be 2⁻⁴² of the largest in its sample


def record(
    builder: Any,
    model: Generated,
    sources: Sequence[Any],
    units_at: Any,
    rows: Any,
    valid: Any,
    omit: Any,
    limit: Any,
) -> tuple[Lanes, list[Lanes]]:
    """Each `TierOutcome` and record. A lane with a bad value, or a value off its grid, is UNCERTAIN."""
    zero, names = Lanes.zero(builder), "xyw"[: len(sources)]
    offsets = {name: unit_parts(builder, units_at, OFFSETS_AT + 2 * k, 2) for k, name in enumerate("xy")}
    count, doubt, peaks = LoopLanes(zero), LoopLanes(zero), [LoopLanes(zero) for _ in sources]

    def cut(grid: LimbGrid, value: Lanes) -> Fixed:
        limbs, rest = grid.cut(value)
        doubt.set(doubt.get() + abs(rest))
        return limbs

    with counting(builder, rows) as row:
        values, counts = row_values(builder, sources, row, valid, omit)
        count.set(count.get() + zero.constant(1.0).where(counts, 0.0))
        for peak, value in zip(peaks, values, strict=True):
            peak.set(peak.get().at_least(abs(value)))
    grids = []
    for name, peak in zip(names, peaks, strict=True):
        doubt.set(doubt.get().where(peak.get() < Lanes.spread(builder, limit), math.nan))
        grids.append(
            LimbGrid(peak.get().at_least(abs(offsets[name][0])) if name in offsets else peak.get(), _LIMBS)
        )

    def cut_row(row: Any, keep: Keep) -> None:
        for column, value in enumerate(row_values(builder, sources, row, valid, omit)[0]):
            keep(column, cut(grids[column], value).limbs)

    sums = [Fixed.whole(count.get(), GRID_ROWS), *grid_sums(builder, model.MONOMIALS, _LIMBS, rows, cut_row)]
    units = {}
    for name, grid in zip(names, grids, strict=True):
        scale = Sharp(*unit_parts(builder, units_at, 3 * model.FRAME.index(f"{name}_scale"), 3))
        units[f"{name}_scale"] = Factored.of(zero, scale * Sharp(grid.top.power_of_two(), zero, zero))
        if name in offsets:
            offset = cut(grid, offsets[name][0]) + cut(grid, offsets[name][1])
            units[f"{name}_shift"] = units[f"{name}_scale"] * Factored.of(zero, offset)
    factors = [Factored.of(zero, total) for total in sums]
    formulas = model.statistics(**model.moments(*factors, **units))
    on_balls = {name: _on_balls(formula, factors[0]) for name, formula in formulas.items()}
    outcome, fields = judged(on_balls, Sharp(count.get(), zero, zero))
    return outcome.where(doubt.get().equals(0.0), TierOutcome.UNCERTAIN), fields


def _on_balls(formula: Quotient | Root, any_factor: Factored) -> Quotient | Root:
    if isinstance(formula.numerator, int) and isinstance(formula.denominator, int):
        return formula
    top, bottom = any_factor.like(formula.numerator).over(formula.denominator)
    if isinstance(formula, Quotient):
        return Quotient(top, bottom)
    return Root(top, bottom, formula.sign if isinstance(formula.sign, int) else formula.sign.over(1)[0])
