"""The one ladder that every sample climbs, for `fit` and `lambdify` alike.

Each rung is a compiled tier, on the values as they were read or with their offsets taken out. A sample
leaves at the first rung that makes its rounding certain. Exact sums stand above them all.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np

from slr_sym.numeric.columns import Array, DataColumn, DataError
from slr_sym.numeric.engine import can_compile
from slr_sym.numeric.engine.layout import GRID_ROWS, Tier, TierOutcome, with_room
from slr_sym.numeric.samples import Samples
from slr_sym.numeric.short_sample import SHORT, ShortSample

Answer = TypeVar("Answer", covariant=True)
SHARP_ROWS = GRID_ROWS  # past this, the sharp tier gains little on exact sums
SETTLED, UNCERTAIN = int(TierOutcome.SETTLED), int(TierOutcome.UNCERTAIN)  # which compare sooner


@dataclass(frozen=True, slots=True)
class Rung:
    """One try."""

    tier: Tier
    shifted: bool
    """Whether offsets, as in epoch times, are taken out first."""


def _ladder(shifts: tuple[bool, ...], *tiers: Tier) -> tuple[Rung, ...]:
    return tuple(Rung(tier, shifted) for shifted in shifts for tier in tiers)


# Looking for an offset takes as long as fitting one short sample, which fills only one lane of the grid tier.
_FOR_SHORT = (*_ladder((False, True), Tier.QUICK, Tier.SHARP), *_ladder((False,), Tier.GRID))
_FOR_LONG = (*_ladder((True, False), Tier.QUICK, Tier.SHARP), *_ladder((True, False), Tier.GRID))
_FOR_MANY = _ladder((True, False), Tier.QUICK, Tier.GRID, Tier.SHARP)
_LONE_GRID_ROWS = 1 << 10  # past this, exact sums of a single sample are as quick


class SampleTask(Protocol[Answer]):
    """What is to be computed from one sample."""

    def repays_compiling(self, samples: Samples, /) -> bool:
        """Whether the compiled tiers could be quicker than exact sums, counting the time to load them."""

    def attempt(self, sample: Samples, rung: Rung, /) -> tuple[int, Answer | None]:
        """A `TierOutcome`, with the answer if that is SETTLED. A rung that does not apply is UNCERTAIN."""

    def exactly(self, sample: Samples, /) -> Answer:
        """The answer from exact sums, or the DataError that says why there is none."""


class BatchTask(Protocol):
    """The same for many samples. It keeps the answers, by each sample's flat index."""

    def repays_compiling(self, samples: Samples, /) -> bool:
        """As for one sample."""

    def attempt(self, samples: Samples, rung: Rung, outcomes: Array, /) -> None:
        """Try the samples that are UNCERTAIN, and write their new outcomes."""

    def exactly(self, sample: Samples, at: int, /) -> None:
        """As for one sample."""


def rungs(
    task: SampleTask[object] | BatchTask, samples: Samples, can_run: Callable[[], bool]
) -> tuple[Rung, ...]:
    """The rungs that are worth a try, in order. `can_run` says whether the task's kernels can."""
    if type(samples) is ShortSample:
        ladder = _FOR_SHORT
    else:
        columns = samples.columns.values()
        if not (samples.length and all(map(_suits_balls, columns)) and task.repays_compiling(samples)):
            return ()
        is_short = not samples.shape and samples.length <= SHORT
        ladder = _FOR_SHORT if is_short and all(column.is_plain for column in columns) else _FOR_LONG
        ladder = _FOR_MANY if samples.shape else ladder
    if not can_run():
        return ()
    if samples.length <= _LONE_GRID_ROWS:
        return ladder
    if samples.length > SHARP_ROWS:
        return tuple(rung for rung in ladder if rung.tier == Tier.QUICK)
    return tuple(rung for rung in ladder if samples.shape or rung.tier != Tier.GRID)


def _suits_balls(column: DataColumn) -> bool:
    return len(column.parts) == 1 and column.parts[0].dtype.kind != "O" and column.scale > 0


def climb(task: SampleTask[Answer], sample: Samples, can_run: Callable[[], bool] = can_compile) -> Answer:
    """The answer for one sample."""
    for rung in rungs(task, sample, can_run):
        outcome, answer = task.attempt(sample, rung)
        if outcome == SETTLED:
            return answer  # type: ignore[return-value]
        if outcome != UNCERTAIN:
            break
    return task.exactly(sample)


def climb_all(
    task: BatchTask, samples: Samples, can_run: Callable[[], bool] = can_compile
) -> dict[int, DataError]:
    """Take every sample up the ladder. Gives the error of each that has no answer, by flat index."""
    count = math.prod(samples.shape)
    outcomes = np.full(with_room(count), float(UNCERTAIN))
    for rung in rungs(task, samples, can_run) if count else ():
        task.attempt(samples, rung, outcomes)
        if not (outcomes[:count] == UNCERTAIN).any():
            break
    unsettled = np.flatnonzero(outcomes[:count] != SETTLED)
    failures: dict[int, DataError] = {}
    hopeless: dict[float, DataError] = {}  # the first sample with each such outcome speaks for the others
    for at, outcome in zip(unsettled.tolist(), outcomes[unsettled].tolist(), strict=True):
        if outcome in hopeless:
            failures[at] = hopeless[outcome]
            continue
        try:
            task.exactly(samples.sample(np.unravel_index(at, samples.shape)), at)
        except DataError as error:
            failures[at] = error.with_traceback(None)
            if outcome != UNCERTAIN:
                hopeless[outcome] = error
    return failures
