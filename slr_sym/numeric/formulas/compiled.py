"""A recipe's kernel, and running it over one sample, a long one in pieces, or many."""

import ctypes
import struct
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from slr_sym.numeric.ball_fits import PIECE
from slr_sym.numeric.columns import Array
from slr_sym.numeric.engine.layout import WIDTH, Tier, with_room
from slr_sym.numeric.engine.machine_code import machine_code
from slr_sym.numeric.engine.threads import MAX_THREADS, share
from slr_sym.numeric.formulas.calling import Job, Schedule
from slr_sym.numeric.formulas.kernel_writer import KernelWriter
from slr_sym.numeric.formulas.steps import Recipe

_USUAL = Job(0, 0)[Job._fields.index("output_down") :]


class KernelOutput:
    """What a kernel found for one sample: its `out`, and the results for each row, with NaN for a doubt."""

    __slots__ = ("columns", "numbers")

    def __init__(self, numbers: Any, columns: Any) -> None:
        self.numbers, self.columns = numbers, columns

    def ball(self, number: int) -> list[float]:
        """The three parts of a result that is a single number."""
        return [self.numbers[(1 + 3 * number + part) * WIDTH] for part in range(3)]


class FormulaKernel:
    """Its columns are float64 arrays. `constants` are the bytes of three floats for each."""

    def __init__(self, recipe: Recipe, tier: Tier, columns: int) -> None:
        self._schedule = schedule = Schedule(recipe)
        self._run = machine_code(
            lambda builder, *addresses: KernelWriter(builder, recipe, schedule, tier, columns).write(
                *addresses
            )
        )
        self._table = struct.Struct(f"{len(Job._fields) + 3 * columns}q").pack
        self._out_vectors = 1 + 3 * len(schedule.numbers)
        self._new_out = ctypes.c_double * (self._out_vectors * WIDTH)
        self._columns = columns
        self._places = [
            (True, schedule.columns.index(at))
            if at in schedule.columns
            else (False, 1 + 3 * schedule.numbers.index(at))
            for at in recipe.results
        ]

    def results(self, found: KernelOutput) -> list[Any] | None:
        """Each as a float or an array, or None unless they are all certain."""
        numbers, columns = found.numbers, found.columns
        if not numbers[0]:
            return None
        return [columns[at] if is_column else numbers[at * WIDTH] for is_column, at in self._places]

    def short(self, arrays: Sequence[Array], constants: bytes, limit: int = 0) -> KernelOutput:
        """One sample, in one call."""
        length, out = len(arrays[0]), self._new_out()
        words: list[int] = []
        for array in arrays:
            words += (array.ctypes.data, array.strides[0], 0)
        columns, address, apart = self._room(length) if self._schedule.columns else (None, 0, 0)
        self._run(self._table(length, length, limit, address, apart, *_USUAL, *words), constants, out)
        return KernelOutput(out, columns)

    def long(
        self, read: Callable[[slice], Sequence[Array]], length: int, constants: bytes, limit: int = 0
    ) -> KernelOutput:
        """One sample of any length, whose rows are `read` a piece at a time, by threads."""
        if length <= PIECE or self._schedule.reads_entries:
            return self.short(read(slice(None)), constants, limit)
        totals = np.zeros((MAX_THREADS, self._schedule.vectors * WIDTH))
        columns, address, apart = self._room(length)
        job = Job(length, 0, limit, address, apart, totals=totals.ctypes.data, shares=MAX_THREADS)
        for number in range(self._schedule.passes):

            def add(own: int, start: int, only: int = number) -> None:
                arrays = read(slice(start, start + PIECE))
                piece = job._replace(rows=len(arrays[0]), start=start, only=only, share=own)
                words = [word for array in arrays for word in (array.ctypes.data, array.strides[0], 0)]
                self._run(self._table(*piece, *words), constants, self._new_out())

            share(range(0, length, PIECE), count().__next__, add)
            if np.isnan(totals).any():
                break
        self._run(self._table(*job, *[0] * 3 * self._columns), constants, out := self._new_out())
        return KernelOutput(out, columns)

    def many(self, arrays: Sequence[Array], constants: Array, limit: int) -> tuple[Array, list[Array]]:
        """Which samples are settled, and each result. Samples run along the first axis of every array."""
        samples, length = arrays[0].shape
        room = with_room(samples)
        out, columns = (
            np.empty((self._out_vectors, room)),
            np.empty((len(self._schedule.columns), length, room)),
        )
        job = Job(length, length, limit, columns.ctypes.data, 8 * length * room, 8 * room)
        job = job._replace(samples=samples, constant_stride=constants.strides[0])
        words = [word for array in arrays for word in (array.ctypes.data, *array.strides[::-1])]
        self._run(self._table(*job, *words), constants.ctypes.data, out.ctypes.data)
        found = [(columns[at].T if is_column else out[at])[:samples] for is_column, at in self._places]
        return out[0, :samples] == 1, found

    def _room(self, length: int) -> tuple[Array, int, int]:
        """The results for each row, their address, and how far apart they are."""
        room = np.empty((len(self._schedule.columns), with_room(length)))
        return room[:, :length], room.ctypes.data, room.strides[0]


kernel_for = lru_cache(maxsize=256)(FormulaKernel)
"""Formulas that have the same steps share a kernel."""
