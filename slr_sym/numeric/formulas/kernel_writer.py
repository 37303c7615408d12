"""The instructions for a whole recipe: passes over the rows, and ball arithmetic between them.

A lane is one of eight samples, or every eighth row of a single one.
"""

import math
from typing import Any

from slr_sym.numeric.engine.ball import Ball
from slr_sym.numeric.engine.block_sums import ROWS, VECTOR_BYTES, gather, stepped
from slr_sym.numeric.engine.lanes import VECTOR, Lanes, LoopLanes
from slr_sym.numeric.engine.layout import WIDTH, Tier
from slr_sym.numeric.engine.llvm import WORD, counting, least, on_stack
from slr_sym.numeric.engine.sharp_ball import Sharp
from slr_sym.numeric.formulas.block_writer import BlockWriter, RowBlock
from slr_sym.numeric.formulas.calling import EVERY_PASS, Job, Schedule
from slr_sym.numeric.formulas.on_lanes import meets, on_balls
from slr_sym.numeric.formulas.steps import Op, Recipe, RecipeStep
from slr_sym.numeric.kernel_input import enclosed

_PI = (math.pi, 1.2246467991473532e-16, 2.0**-106)


class KernelWriter:
    """The body of a kernel `(table, constants, out)`. `calling` says what those hold."""

    def __init__(self, builder: Any, recipe: Recipe, schedule: Schedule, tier: Tier, columns: int) -> None:
        self._builder, self._recipe, self._schedule, self._columns = builder, recipe, schedule, columns
        self._kind = Sharp if tier == Tier.SHARP else Ball
        self._zero = Lanes.zero(builder)

    def write(self, table: Any, constants: Any, out: Any) -> Any:
        """Gives the count of vectors that it has done."""
        builder = self._builder
        pointer, size = builder.inttoptr(table, WORD.as_pointer()), len(Job._fields)
        words = [
            builder.load(builder.gep(pointer, [WORD(k)]), align=1) for k in range(size + 3 * self._columns)
        ]
        self._job = job = Job(*words[:size])
        self._is_single = builder.icmp_signed("==", job.samples, WORD(0))
        samples = builder.select(self._is_single, WORD(1), job.samples)
        vectors = builder.udiv(builder.add(samples, WORD(WIDTH - 1)), WORD(WIDTH))
        self._length = Lanes.spread(builder, job.length)
        with counting(builder, vectors) as vector:
            self._first = first = builder.mul(vector, WORD(WIDTH))
            self._valid = least(builder, builder.sub(samples, first), WORD(WIDTH))
            self._constants = stepped(builder, constants, first, job.constant_stride)
            self._sources = [
                (stepped(builder, address, first, apart), down, apart)
                for address, down, apart in zip(*(words[size + k :: 3] for k in range(3)), strict=True)
            ]
            for k, part in enumerate(self._results()):
                part.store(
                    stepped(builder, out, builder.add(builder.mul(WORD(k), vectors), vector), VECTOR_BYTES)
                )
        return vectors

    def _results(self) -> list[Lanes]:
        """1 where all is certain, and then the three parts of each result that is a single number."""
        steps, is_sure = self._recipe.steps, self._zero.equals(0.0)
        known: dict[int, Ball] = {}
        self._clear_totals()
        for number, stage in enumerate(self._schedule.stages):
            for at in stage.between:
                step = steps[at]
                if step.op is Op.REQUIRE:
                    is_sure &= meets(step.detail, known[step.operands[0]])
                elif step.operands:
                    known[at] = on_balls(step.op, [known[k] for k in step.operands])
                else:
                    known[at] = self._input(step)
            if number < self._schedule.passes:
                self._add_rows(number, known)
                doubt, *totals = self._gathered_totals(number)
                is_sure &= doubt.high.equals(0.0)
                known |= zip(stage.totals, totals, strict=True)
        balls = [known[at] for at in self._schedule.numbers]
        for ball in balls:
            is_sure &= ball.certain()
        parts = [part for high, low, radius in balls for part in (high + 0.0, low, radius)]
        return [self._zero.constant(1.0).where(is_sure, 0.0), *parts]

    def _input(self, step: RecipeStep) -> Ball:
        builder, zero, job = self._builder, self._zero, self._job
        if step.op in (Op.NUMBER, Op.PI):
            return self._kind(*map(zero.constant, _PI if step.op is Op.PI else enclosed(step.detail)))
        if step.op is Op.CONSTANT:
            places = (stepped(builder, self._constants, 3 * step.detail + k, 8) for k in range(3))
            return self._kind(*(gather(builder, at, job.constant_stride, self._valid) for at in places))
        if step.op is Op.ENTRY:
            address, down, apart = self._sources[step.detail[0]]
            row = least(builder, self._position(step.detail[1]), builder.sub(job.length, WORD(1)))
            return self._kind(
                gather(builder, stepped(builder, address, row, down), apart, self._valid), zero, zero
            )
        if step.op is Op.SAME_ROW:
            is_same = builder.icmp_signed("==", *map(self._position, step.detail))
            return self._kind(Lanes.spread(builder, is_same), zero, zero)
        return self._kind(self._length, zero, zero)

    def _position(self, row: int) -> Any:
        return self._builder.add(self._job.length, WORD(row)) if row < 0 else WORD(row)

    def _clear_totals(self) -> None:
        """They are on the stack, unless threads share the work."""
        builder, job, size = self._builder, self._job, self._schedule.vectors
        stack = builder.ptrtoint(on_stack(builder, VECTOR, size), WORD)
        with counting(builder, WORD(size)) as k:
            self._zero.store(stepped(builder, stack, k, VECTOR_BYTES))
        self._totals = builder.select(builder.icmp_signed("==", job.totals, WORD(0)), stack, job.totals)

    def _total_places(self, start: Any, number: int) -> list[list[Any]]:
        """The addresses of the three parts of a pass's doubt, and of each of its totals."""
        stage = self._schedule.stages[number]
        slots = range(stage.first_slot, stage.first_slot + 1 + len(stage.totals))
        return [
            [stepped(self._builder, start, 3 * slot + k, VECTOR_BYTES) for k in range(3)] for slot in slots
        ]

    def _load(self, places: list[Any]) -> Ball:
        return self._kind(*(Lanes.load(self._builder, place) for place in places))

    def _add_rows(self, number: int, known: dict[int, Ball]) -> None:
        builder, job, stage = self._builder, self._job, self._schedule.stages[number]
        is_wanted = builder.or_(*(builder.icmp_signed("==", job.only, WORD(k)) for k in (number, EVERY_PASS)))
        count = builder.select(is_wanted, job.rows, WORD(0))
        # A single sample has whole vectors of rows in blocks, and then a block of one row for the rest.
        whole = builder.select(self._is_single, builder.udiv(count, WORD(WIDTH)), count)
        rest = builder.select(self._is_single, builder.urem(count, WORD(WIDTH)), WORD(0))
        blocks = builder.udiv(builder.add(whole, WORD(ROWS - 1)), WORD(ROWS))
        own = stepped(builder, self._totals, job.share, self._schedule.vectors * VECTOR_BYTES)
        with counting(builder, builder.add(blocks, least(builder, rest, WORD(1)))) as index:
            block = self._block(builder.icmp_signed("<", index, blocks), index, whole, rest)
            writer = BlockWriter(builder, self._recipe.steps, stage.reading, known, block)
            sums = writer.sharply() if self._kind is Sharp else writer.quickly()
            balls = [self._kind(writer.doubt(), self._zero, self._zero), *(sums[at] for at in stage.totals)]
            in_use = Lanes.numbered(builder) < Lanes.spread(builder, block.valid)
            for ball, places in zip(balls, self._total_places(own, number), strict=True):
                total = self._load(places) + self._kind(*(part.where(in_use, 0.0) for part in ball))
                for part, place in zip(total, places, strict=True):
                    part.store(place)

    def _block(self, is_whole: Any, index: Any, whole: Any, rest: Any) -> RowBlock:
        builder, job, is_single = self._builder, self._job, self._is_single
        pace = builder.select(is_single, WORD(WIDTH), WORD(1))
        done = builder.select(is_whole, builder.mul(index, WORD(ROWS)), whole)
        start = builder.mul(done, pace)
        sources = [
            (
                stepped(builder, at, start, down),
                builder.mul(down, pace),
                builder.select(is_single, down, apart),
            )
            for at, down, apart in self._sources
        ]
        position = builder.add(job.start, start)
        output = stepped(builder, stepped(builder, job.output, self._first, 8), position, job.output_down)
        outputs = {
            at: (stepped(builder, output, k, job.output_apart), builder.mul(job.output_down, pace))
            for k, at in enumerate(self._schedule.columns)
        }
        return RowBlock(
            rows=builder.select(is_whole, least(builder, builder.sub(whole, done), WORD(ROWS)), WORD(1)),
            valid=builder.select(is_single, builder.select(is_whole, WORD(WIDTH), rest), self._valid),
            sources=sources,
            limit=Lanes.spread(builder, job.limit).where(
                ~Lanes.spread(builder, job.limit).equals(0.0), math.inf
            ),
            from_start=Lanes.numbered(builder).fma(
                Lanes.spread(builder, is_single), Lanes.spread(builder, position)
            ),
            pace=Lanes.spread(builder, pace),
            length=self._length,
            outputs=outputs,
        )

    def _gathered_totals(self, number: int) -> list[Ball]:
        """A pass's doubt and totals. A single sample's are added up over the lanes of every thread."""
        builder, is_single = self._builder, self._is_single
        sums = [list(map(LoopLanes, self._load(each))) for each in self._total_places(self._totals, number)]
        terms = builder.select(is_single, builder.mul(self._job.shares, WORD(WIDTH)), WORD(1))
        with counting(builder, builder.sub(terms, WORD(1))) as index:
            term = builder.add(index, WORD(1))
            share, lane = builder.udiv(term, WORD(WIDTH)), builder.urem(term, WORD(WIDTH))
            start = stepped(builder, self._totals, share, self._schedule.vectors * VECTOR_BYTES)
            for parts, places in zip(
                sums, self._total_places(stepped(builder, start, lane, 8), number), strict=True
            ):
                total = self._kind(*(part.get() for part in parts)) + self._load(places)  # in its first lane
                for part, lanes in zip(parts, total, strict=True):
                    part.set(lanes)

        def everywhere(lanes: Lanes) -> Lanes:
            return Lanes(
                builder, builder.select(is_single, Lanes.spread(builder, lanes.first()).value, lanes.value)
            )

        return [self._kind(*(everywhere(part.get()) for part in parts)) for parts in sums]
