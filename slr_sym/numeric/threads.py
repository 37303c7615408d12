"""Sharing work among cores. Numba's own pools are not safe after fork or under concurrent callers."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

State = TypeVar("State")
MAX_THREADS = 8  # past this, memory is the limit


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_THREADS)


@cache
def _pool() -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(MAX_THREADS - 1, "slr-sym")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def share(starts: range, begin: Callable[[], State], step: Callable[[State, int], object]) -> list[State]:
    """Call `step(state, start)` once for each start, with one state a thread, and return the states.

    The caller works too, so a busy pool delays nothing. Of several errors, the earliest start's is raised.
    """
    queue = iter(starts)
    errors: dict[int, BaseException] = {}

    def work() -> State:
        state, start = begin(), -1
        try:
            for start in queue:
                step(state, start)
                if errors:
                    break
        except BaseException as error:
            errors[start] = error
        return state

    helpers = []
    if len(starts) > 1:
        with suppress(RuntimeError):  # no new threads while the interpreter shuts down
            for _ in range(min(len(starts), thread_count()) - 1):
                helpers.append(_pool().submit(work))
    states = [work(), *(helper.result() for helper in helpers if not helper.cancel())]
    if errors:
        raise errors[min(errors)]
    return states
