"""Sharing work among cores. Numba's own pools are not safe after fork or under concurrent callers."""

import os
from collections.abc import Callable
from concurrent.futures.thread import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from threading import Lock
from typing import TypeVar

State = TypeVar("State")
MAX_THREADS = 8  # past this, memory is the limit


def thread_count() -> int:
    """How many threads share a long job."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_THREADS)


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MAX_THREADS - 1, "slr-sym")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def share(starts: range, begin: Callable[[], State], step: Callable[[State, int], object]) -> list[State]:
    """Call `step(state, start)` once for each start, with one state a thread, and return the states.

    The caller works too, so a busy pool delays nothing. Of several errors, the earliest start's is raised.
    """
    queue = iter(starts)
    errors: dict[int, BaseException] = {}
    states: list[State] = []

    def work() -> None:
        state, start = begin(), -1
        try:
            for start in queue:
                step(state, start)
                if errors:
                    break
        except BaseException as error:
            errors[start] = error
        states.append(state)

    def assist(turn: Lock) -> None:
        if turn.acquire(blocking=False):
            try:
                work()
            finally:
                turn.release()

    turns = [Lock() for _ in range(min(len(starts), thread_count()) - 1)] if len(starts) > 1 else []
    for turn in turns:
        with suppress(RuntimeError):  # no thread can start, as when the interpreter shuts down
            _pool().submit(assist, turn)
    work()
    for turn in turns:
        turn.acquire()  # waits for a helper that has begun, and turns away one that has not
    if errors:
        raise errors[min(errors)]
    return states
