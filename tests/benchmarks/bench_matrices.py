"""Matrix identities, and least squares from a matrix expression beside `numpy.linalg.lstsq`."""

import time
import timeit
from functools import partial

import numpy as np

import slr_sym as slr
from slr_sym import matrix as m
from slr_sym.symbols import j, sqrt
from tests.matrices.identities import TRUE


def main():
    times = {}
    for name, (claim, model, given) in TRUE.items():
        start = time.perf_counter()
        assert slr.prove(claim, model, given=given)
        times[name] = time.perf_counter() - start
    slowest = max(times, key=times.get)
    print(f"{len(times)} identities: median {np.median(list(times.values())):.3f} s")
    print(f"slowest: {slowest}, {times[slowest]:.3f} s")
    rng = np.random.default_rng(0)
    errors = sqrt(m.s_squared * m.entry(m.inverse(m.X.T @ m.X), j, j))
    ours = {"estimates": m.beta_hat, "standard errors": errors, "residuals": m.e}
    for n in (100, 10_000, 1_000_000):
        X = np.column_stack([np.ones(n), rng.normal(3, 1, (n, 5))])
        y = X @ rng.normal(size=6) + rng.normal(size=n)
        calls = {name: slr.lambdify(expression) for name, expression in ours.items()} | {
            "lstsq": np.linalg.lstsq
        }
        best = {name: min(timeit.repeat(partial(f, X, y), number=1, repeat=9)) for name, f in calls.items()}
        print(
            f"n = {n:,}, 5 predictors: " + ", ".join(f"{name} {1e3 * t:.3g} ms" for name, t in best.items())
        )


if __name__ == "__main__":
    main()
