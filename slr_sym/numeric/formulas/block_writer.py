"""The instructions for one block of rows: its totals, its requirements and its results for each row."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from llvmlite import ir

from slr_sym.numeric.engine.ball import MARGIN, Ball
from slr_sym.numeric.engine.block_sums import FLOOR, ROWS, VECTOR_BYTES, AnchoredSum, gather, stepped
from slr_sym.numeric.engine.lanes import VECTOR, Lanes, LoopLanes, Mask
from slr_sym.numeric.engine.llvm import WORD, counting, on_stack, prefetch
from slr_sym.numeric.engine.loose import Loose, Watch
from slr_sym.numeric.engine.sharp_ball import Sharp
from slr_sym.numeric.formulas.on_lanes import meets, on_balls, on_loose
from slr_sym.numeric.formulas.steps import Op, RecipeStep, reached

_ROWS_AHEAD = 2 * ROWS
_MOST_ANCHORED = 3  # factors


class RowBlock(NamedTuple):
    """Up to ROWS rows in each lane. Strides are in bytes."""

    rows: Any
    valid: Any
    """How many lanes are in use. The others repeat the last of those."""
    sources: Sequence[tuple[Any, Any, Any]]
    """Each column's address, its stride from row to row, and from lane to lane."""
    limit: Lanes
    """A value of this size may have been rounded."""
    from_start: Lanes
    """The first row's position in its sample."""
    pace: Lanes
    """What the position gains with each row."""
    length: Lanes
    outputs: dict[int, tuple[Any, Any]]
    """The address and the row stride for each result with a value in each row, by its place."""


class BlockWriter:
    """Writes the steps at the places `wanted`, which read the rows. `known` has the balls that they use."""

    def __init__(
        self,
        builder: Any,
        steps: Sequence[RecipeStep],
        wanted: list[int],
        known: dict[int, Ball],
        block: RowBlock,
    ) -> None:
        self._builder, self._steps, self._wanted, self._known = builder, steps, wanted, known
        self._block, self._zero = block, Lanes.zero(builder)
        self._doubt = LoopLanes(self._zero)
        self._buffers = [self._new_buffer() for _ in block.sources]
        self._norms = self._copy_columns()

    def doubt(self) -> Lanes:
        """0, or NaN where a value is bad, or a requirement or a row's rounding is in doubt."""
        return self._doubt.get()

    def sharply(self) -> dict[int, Ball]:
        """On sharp balls. Gives each total, by its place."""
        zero = self._zero
        sums = {at: [LoopLanes(zero) for _ in range(3)] for at in self._wanted if self._is_total(at)}
        with counting(self._builder, self._block.rows) as row:
            values: dict[int, Ball] = {}
            for at in self._row_steps(self._wanted):
                step = self._steps[at]
                if not step.varies:
                    values[at] = self._known[at]
                elif step.operands:
                    values[at] = on_balls(step.op, [values[k] for k in step.operands])
                else:
                    values[at] = Sharp(self._leaf(step, row), zero, zero)
            for at in self._wanted:
                value = values[self._steps[at].operands[0]]
                if at in sums:
                    total = Sharp(*(part.get() for part in sums[at])) + value
                    for part, lanes in zip(sums[at], total, strict=True):
                        part.set(lanes)
                else:
                    self._judge(at, value, row)
        return {at: Sharp(*(part.get() for part in parts)) for at, parts in sums.items()}

    def quickly(self) -> dict[int, Ball]:
        """The same on loose numbers, with anchored sums for short monomials.

        A total's error is bounded once for the block. A row's own result may be tiny, so it has its own.
        """
        builder, zero, rows = self._builder, self._zero, Lanes.spread(self._builder, self._block.rows)
        totals = list(filter(self._is_total, self._wanted))
        anchored = {at: self._anchored(at, rows) for at in totals if self._is_short_monomial(at)}
        sums = {at: (LoopLanes(zero), LoopLanes(zero)) for at in totals if at not in anchored}
        after = ir.IRBuilder(builder.append_basic_block("bounds"))
        with counting(builder, self._block.rows) as row:
            for address, down, _ in self._block.sources:
                prefetch(builder, stepped(builder, address, builder.add(row, WORD(_ROWS_AHEAD)), down))
            for at, total in anchored.items():
                total.add([self._stored(self._buffers[column], row) for column in self._steps[at].detail])
            terms = self._loose_values(list(sums), row, partial(self._peak, after), after)
            for at, (high, low) in sums.items():
                for part, lanes in zip((high, low), terms[at].added(high.get(), low.get()), strict=True):
                    part.set(lanes)
            others = [at for at in self._wanted if at not in totals]
            for at, value in self._loose_values(others, row, abs, builder).items():
                self._judge(at, value.ball(), row)
        radii = {at: Lanes(builder, terms[at].radius_of_sum(Lanes(after, rows.value)).value) for at in sums}
        builder.branch(after.block)
        builder.position_at_end(after.block)
        balls = {at: Ball.around(high.get(), low.get(), radii[at]) for at, (high, low) in sums.items()}
        return balls | {at: total.ball() for at, total in anchored.items()}

    def _peak(self, after: Any, value: Lanes) -> Lanes:
        """The value's largest size in the block, for the builder that writes what comes `after` the rows."""
        builder = self._builder
        slot = on_stack(builder, VECTOR)
        with builder.goto_entry_block():
            builder.store(self._zero.value, slot)
        builder.store(Lanes(builder, builder.load(slot)).at_least(abs(value)).value, slot)
        peak = Lanes(after, after.load(slot))
        after.store(self._zero.value, slot)
        return peak

    def _loose_values(self, wanted: list[int], row: Any, watch: Watch, bounding: Any) -> dict[int, Loose]:
        """What each of these steps takes from the row. Its bounds are written by the builder `bounding`."""
        values: dict[int, Loose] = {}
        for at in self._row_steps(wanted):
            step = self._steps[at]
            if not step.varies:
                ball = self._known[at]
                is_float = step.op is Op.NUMBER and step.detail.q == 1 and step.detail.height_bits() <= 53
                bounds = [abs(Lanes(bounding, part.value)) for part in ball]
                values[at] = Loose(watch, ball.high, None if is_float else ball.low, bounds)
            elif step.operands:
                values[at] = on_loose(step.op, [values[k] for k in step.operands])
            else:
                values[at] = Loose.exact(watch, self._leaf(step, row))
        return {at: values[self._steps[at].operands[0]] for at in wanted}

    def _row_steps(self, wanted: list[int]) -> list[int]:
        return reached(self._steps, [self._steps[at].operands[0] for at in wanted], in_one_row=True)

    def _is_total(self, at: int) -> bool:
        return self._steps[at].op is Op.TOTAL

    def _is_short_monomial(self, at: int) -> bool:
        return 0 < len(self._steps[at].detail or ()) <= _MOST_ANCHORED

    def _anchored(self, at: int, rows: Lanes) -> AnchoredSum:
        """By Cauchy and Schwarz, the terms' sizes add up to at most the product of the columns' norms."""
        first, *others = (self._norms[column] for column in self._steps[at].detail)
        return AnchoredSum(math.prod(others or [rows.sqrt()], start=first), rows)

    def _new_buffer(self) -> Any:
        return self._builder.ptrtoint(on_stack(self._builder, VECTOR, ROWS), WORD)

    def _stored(self, buffer: Any, row: Any) -> Lanes:
        return Lanes.load(self._builder, stepped(self._builder, buffer, row, VECTOR_BYTES))

    def _copy_columns(self) -> list[Lanes]:
        """Fill the buffers, and give a bound on each column's norm."""
        builder, block = self._builder, self._block
        squares = [LoopLanes(self._zero.constant(FLOOR**2)) for _ in block.sources]
        with counting(builder, block.rows) as row:
            for (address, down, across), buffer, total in zip(
                block.sources, self._buffers, squares, strict=True
            ):
                value = gather(builder, stepped(builder, address, row, down), across, block.valid)
                value.store(stepped(builder, buffer, row, VECTOR_BYTES))
                total.set(value.fma(value, total.get()))
        norms = [total.get().sqrt() * MARGIN for total in squares]
        for norm in norms:
            self._insist(norm < block.limit)
        return norms

    def _leaf(self, step: RecipeStep, row: Any) -> Lanes:
        if step.op is Op.COLUMN:
            return self._stored(self._buffers[step.detail], row)
        block = self._block
        position = Lanes.spread(self._builder, row).fma(block.pace, block.from_start)
        is_row = position.equals(block.length + step.detail if step.detail < 0 else step.detail)
        return self._zero.constant(1.0).where(is_row, 0.0)

    def _judge(self, at: int, value: Ball, row: Any) -> None:
        """Check a requirement, or write a row's result. Either gives NaN where it is in doubt."""
        step = self._steps[at]
        is_sure = meets(step.detail, value) if step.op is Op.REQUIRE else value.certain()
        self._insist(is_sure)
        if at in self._block.outputs:
            address, down = self._block.outputs[at]
            (value.high + 0.0).where(is_sure, math.nan).store(stepped(self._builder, address, row, down))

    def _insist(self, condition: Mask) -> None:
        self._doubt.set(self._doubt.get().where(condition, math.nan))
