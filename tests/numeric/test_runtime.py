"""Threads, fork, memory, imports and the cache of compiled code."""

import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numba import types
from numba.core import caching

import slr_sym as slr
from slr_sym.numeric.engine import compiling, threads
from tests.numeric.reference import bits, hard_samples


def run(code):
    return subprocess.run(
        [sys.executable, "-c", code], check=True, capture_output=True, text=True, timeout=120
    ).stdout


def test_many_threads_at_once():
    found = hard_samples(270_000)
    samples = [found["ordinary"], found["little noise"], hard_samples(50)["ordinary"]] * 6
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda sample: bits(slr.fit(*sample)), samples))
    assert together == [bits(slr.fit(*sample)) for sample in samples[:3]] * 6


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_cached_code_after_fork_and_at_exit_without_sympy():
    code = """if True:
        import atexit, os, sys, numpy as np, slr_sym as slr
        x = np.arange(400_000.0)
        def results():
            fit, many = slr.fit(x, np.sin(x)), slr.fit(x[:9], np.sin(x[:90]).reshape(9, 10))
            return fit.slope_p, fit.predict(1), many.slope_p[3], slr.fit(x, 2 * x).rss
        before = results()
        if not os.fork():
            os._exit(results() != before)
        atexit.register(lambda: print(results() == before))
        print(os.wait()[1], "sympy" in sys.modules)
    """
    assert run(code).split() == run(code).split() == ["0", "False", "True"]


def test_small_exact_input_does_not_load_numba():
    code = """if True:
        import sys, decimal, slr_sym as slr
        fit = slr.fit([decimal.Decimal("0.1"), 2, 3], [1, 2, 4])
        print(fit, fit.mean_ci([1, 2]), slr.Sums([0.1, 2, 3], [1, 2, 4]).fit())
        print({"numba", "scipy", "sympy"} & set(sys.modules))
    """
    assert run(code).endswith("set()\n")


@pytest.mark.parametrize("name", ["ordinary", "epoch seconds", "little noise"])
def test_memory_does_not_grow_with_a_memory_map(name, tmp_path, monkeypatch):
    monkeypatch.setattr(threads, "thread_count", lambda: 1)
    np.save(tmp_path / "data.npy", np.tile(hard_samples(1000)[name], 2000))
    x, y = np.load(tmp_path / "data.npy", mmap_mode="r")
    slr.fit(x, y)
    tracemalloc.start()
    slr.fit(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 4


def test_compiling_with_nowhere_to_cache(monkeypatch):
    def refuse(_locator):
        raise PermissionError

    def double(value):
        return 2 * value

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    assert compiling.compiled(double, (types.float64,))(2.5) == 5
