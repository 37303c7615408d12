"""One sample's rows in groups: summed as they come, or regrouped as samples for the ladder."""

from collections.abc import Iterator
from functools import partial
from itertools import count, pairwise

import numpy as np

from slr_sym.numeric.columns import MASKED, Array, DataError
from slr_sym.numeric.engine import can_compile, load_group_kernels
from slr_sym.numeric.engine.layout import ModelKind
from slr_sym.numeric.engine.threads import share, thread_count
from slr_sym.numeric.group_keys import Keys
from slr_sym.numeric.kernel_input import Rescaling, kernel_arguments, rescaling
from slr_sym.numeric.labels import common_axes
from slr_sym.numeric.samples import WEIGHTS, Samples

_PIECE = 1 << 17  # rows handed to a thread at a time
_ROWS_FOR_THREADS = 32  # in an average group; with fewer, a second thread's sums cost more than it saves


class Groups:
    """The groups are numbered in the order of their sorted keys."""

    def __init__(self, sample: Samples, keys: Keys) -> None:
        if sample.shape:
            raise DataError("by= makes one fit for each group of rows, so x and y must be flat")
        if len(keys.codes) != sample.length:
            raise DataError(f"unequal lengths: x has {sample.length}, by has {len(keys.codes)}")
        common_axes(sample.columns, keys.axes, "by")
        self.sample, self.keys, self.count = sample, keys, len(keys.order)
        self._sizes: Array | None = None

    @property
    def sizes(self) -> Array:
        """The rows of each group, with those that do not count."""
        if self._sizes is None:
            self._sizes = np.bincount(self.keys.codes + 1, minlength=self.count + 1)[1:][self.keys.order]
        return self._sizes

    def fit_quickly(self, kind: ModelKind, outcomes: Array, records: Array) -> None:
        """The quick tier, without moving a row. It writes each group's outcome and column of `records`."""
        sample, codes = self.sample, self.keys.codes
        suits = all(
            len(c.parts) == 1 and c.parts[0].dtype != object and c.scale > 0 for c in sample.columns.values()
        )
        if not (self.count and suits and can_compile()):
            return
        kernels = load_group_kernels()
        rescaled = rescaling(sample, True) or rescaling(sample, False) or Rescaling()
        add_rows = kernels.add_rows(kind)

        step = _PIECE if sample.length > self.count * _ROWS_FOR_THREADS else sample.length
        starts = range(0, sample.length, step)
        threads = min(len(starts), thread_count())
        sums = _aligned_zeros(threads * self.count * kernels.GROUP_SIZE).reshape(threads, -1)
        skipped = np.zeros((threads, self.count), np.int64)

        def add(thread: int, start: int) -> None:
            data = kernel_arguments(sample.rows(start, start + step), sample.omit, rescaled)[:5]
            add_rows(*data, codes[start : start + step], sums[thread], skipped[thread])

        share(starts, count().__next__, add)
        kernels.group_fits(kind)(sums, self.keys.order, rescaled.units, outcomes, records)
        added = sums[:, :: kernels.GROUP_SIZE].sum(0).astype(np.int64)
        self._sizes = (added + skipped.sum(0))[self.keys.order]

    def batches(self, chosen: Array) -> Iterator[tuple[Array, Array, Samples]]:
        """These groups, all of one size at a time: their numbers, their rows, and them as samples.

        n rows make under √(2n) sizes.
        """
        if not len(chosen):
            return
        chosen = chosen[np.argsort(self.sizes[chosen], kind="stable")]
        sizes = self.sizes[chosen]
        starts = np.cumsum(sizes) - sizes
        order = self._rows_of(chosen, starts)
        for first, stop in pairwise([0, *(np.flatnonzero(np.diff(sizes)) + 1), len(chosen)]):
            rows = order[starts[first] :][: (stop - first) * sizes[first]].reshape(stop - first, -1)
            yield chosen[first:stop], rows, self.sample.map(partial(np.take, indices=rows))

    def complete(self) -> "Groups":
        """Without the rows that miss a value or have no weight, which would slow a formula's kernel."""
        sample = self.sample
        gaps = [flaws for column in sample.columns.values() if (flaws := column.all_flaws()) is not None]
        if sample.is_weighted:
            gaps.append(sample.columns[WEIGHTS].signs() == 0)
        if not any(map(np.any, gaps)):
            return self
        return Groups(sample, self.keys._replace(codes=np.where(np.any(gaps, 0), -1, self.keys.codes)))

    def alone(self, group: int) -> Samples:
        """One group, with the other rows masked in their places, so that an error names the right row."""
        sample, x = self.sample, self.sample.columns["x"]
        is_other = self.keys.codes != self.keys.order[group]
        flaws = np.where(is_other, np.uint8(MASKED), np.uint8(0) if x.flaws is None else x.flaws)
        return Samples(sample.columns | {"x": x._replace(flaws=flaws)}, sample.omit, sample.is_weighted)

    def _rows_of(self, chosen: Array, starts: Array) -> Array:
        places = np.full(self.count + 1, -1)
        places[self.keys.order[chosen]] = starts
        order = np.empty(self.sizes[chosen].sum(), np.int64)
        if can_compile():
            load_group_kernels().sort_rows()(self.keys.codes, places, order)
            return order
        return np.argsort(places[self.keys.codes], kind="stable")[-len(order) :]


def _aligned_zeros(size: int) -> Array:
    """Starting on a cache line, so that no vector spans two."""
    room = np.zeros(size + 8)
    start = -room.ctypes.data % 64 // 8
    return room[start : start + size]
