"""Threads, fork, memory, imports and the cache of compiled code."""

import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import slr_sym as slr
from slr_sym.numeric.engine import threads
from tests.numeric.reference import bits, hard_samples


def run(code, **environment):
    command, variables = [sys.executable, "-c", code], os.environ | environment
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, env=variables)
    assert done.returncode == 0, done.stderr
    return done.stdout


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


SMALLEST_KERNEL = """if True:
    from slr_sym.numeric.engine import load_kernels
    tail = load_kernels().one_tail()
    print(round(tail(1.0, 1.0)[0], 9), len(tail.stats.cache_hits))
"""


def test_a_truncated_cache_is_compiled_again_and_mended(tmp_path):
    assert run(SMALLEST_KERNEL, NUMBA_CACHE_DIR=str(tmp_path)) == "0.5 0\n"
    for pattern in ("*.nbc", "*.nbi"):
        (path,) = tmp_path.rglob(pattern)
        path.write_bytes(path.read_bytes()[:100])
        assert run(SMALLEST_KERNEL, NUMBA_CACHE_DIR=str(tmp_path)) == "0.5 0\n"
    assert run(SMALLEST_KERNEL, NUMBA_CACHE_DIR=str(tmp_path)) == "0.5 1\n"


def test_compiling_with_nowhere_to_cache():
    code = """if True:
        from numba import types
        from slr_sym.numeric.engine.compiling import compiled
        def double(value):  # it has no file, so Numba finds no place for its cache
            return 2 * value
        print(compiled(double, (types.float64,))(2.5))
    """
    assert run(code) == "5.0\n"


def test_the_same_bits_with_the_compiler_turned_off():
    code = """if True:
        import numpy as np, slr_sym as slr
        from slr_sym import symbols as s
        x, y = np.random.default_rng(0).normal(size=(2, 60_000))
        one, many = slr.fit(x, y, weights=abs(y)), slr.fit(x[:9], y[:900].reshape(9, 100))
        print(one.as_dict(), one.predict(x[:2000]).tolist(), many.slope_p.tolist(), many.predict(2).tolist())
        print(slr.lambdify(s.r)(x=x[:9], y=y[:900].reshape(9, 100)).tolist(), slr.Sums(x, y).moments())
    """
    assert run(code, NUMBA_DISABLE_JIT="1") == run(code)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_forking_during_another_threads_first_fit():
    code = """if True:
        import os, signal, threading, time, slr_sym as slr
        def slope():
            return slr.fit([1, 2, 3], [1, 3, 4]).slope
        first, children = threading.Thread(target=slope), []
        first.start()
        while first.is_alive() and len(children) < 3:
            time.sleep(0.02)
            children.append(os.fork())
            if not children[-1]:
                signal.alarm(60)
                os._exit(slope() != 1.5)
        print({os.waitpid(child, 0)[1] for child in children})
    """
    assert run(code) == "{0}\n"
