"""`fit` and `lambdify` beside NumPy by hand, SciPy and statsmodels. Prints Markdown tables.

Each figure is the least of several runs, taken in turn. A fit includes reading the slope, the
intercept, r, p and both standard errors. Give a word to run only the rows that contain it.
"""

import os
import subprocess
import sys
import tempfile
import timeit
from decimal import Decimal
from functools import partial

# These would hold the peers' BLAS back, and it reads them on import.
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(variable, None)

import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402
import polars as pl  # noqa: E402
import statsmodels.api as sm  # noqa: E402
from numpy.lib.stride_tricks import sliding_window_view  # noqa: E402
from scipy import special, stats  # noqa: E402

import slr_sym as slr  # noqa: E402
from slr_sym import symbols as s  # noqa: E402

random = np.random.default_rng(0)


def ours(x, y, **options):
    fit = slr.fit(x, y, **options)
    return fit.slope, fit.intercept, fit.r, fit.slope_p, fit.slope_se, fit.intercept_se


def by_hand(x, y):
    n, x_mean, y_mean = len(x), x.mean(), y.mean()
    dx, dy = x - x_mean, y - y_mean
    return finish(n, n, x_mean, y_mean, np.vecdot(dx, dx), np.vecdot(dx, dy), np.vecdot(dy, dy))


def by_hand_many(x, y, axis):
    x = np.expand_dims(x, 1 - axis) if x.ndim == 1 else x
    n, x_mean, y_mean = x.shape[axis], x.mean(axis, keepdims=True), y.mean(axis, keepdims=True)
    dx, dy = x - x_mean, y - y_mean
    sums = (np.vecdot(a, b, axis=axis) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
    return finish(n, n, x_mean.squeeze(axis), y_mean.squeeze(axis), *sums)


def by_hand_weighted(x, y, weights):
    total = weights.sum()
    x_mean, y_mean = weights @ x / total, weights @ y / total
    dx, dy = x - x_mean, y - y_mean
    wdx = weights * dx
    return finish(len(x), total, x_mean, y_mean, wdx @ dx, wdx @ dy, (weights * dy) @ dy)


def finish(n, total, x_mean, y_mean, sxx, sxy, syy):
    slope = sxy / sxx
    se = np.sqrt((syy - slope * sxy) / (n - 2) / sxx)
    p = 2 * special.stdtr(n - 2, -abs(slope / se))
    return (
        slope,
        y_mean - slope * x_mean,
        sxy / np.sqrt(sxx * syy),
        p,
        se,
        se * np.sqrt(sxx / total + x_mean**2),
    )


def statsmodels(x, y):
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    return fit.params, fit.rsquared, fit.pvalues, fit.bse


def sample(*shape):
    x = random.normal(5, 2, shape)
    return x, 2 + 0.3 * x + random.normal(size=shape)


def seconds(calls):
    timers = [call and timeit.Timer(call) for call in calls]
    for call in filter(None, calls):
        call()
    least = [timer and timer.timeit(1) for timer in timers]
    for _ in range(7):
        for k, timer in enumerate(timers):
            if timer and least[k] < 0.5:
                number = max(1, int(0.02 / least[k]))
                least[k] = min(least[k], timer.timeit(number) / number)
    return least


def shown(time):
    if time is None:
        return ""
    unit, scale = ("s", 1) if time >= 1 else ("ms", 1e3) if time >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{time * scale:.3g}'):g} {unit}"


def table(headers, rows):
    """Each row is a name, our call, the baseline's call, and any further calls."""
    print(
        f"\n| Work | {' | '.join(headers[:2])} | Times as fast | {' | '.join(headers[2:])}".rstrip(" |")
        + " |"
    )
    print("|---" * (len(headers) + 2) + "|")
    for name, *calls in rows:
        if all(word in name for word in sys.argv[1:]):
            mine, theirs, *others = seconds(calls)
            cells = [name, shown(mine), shown(theirs), f"{theirs / mine:.1f}", *map(shown, others)]
            print(f"| {' | '.join(cells)} |", flush=True)


def sizes():
    for n in (30, 200, 10_000, 1_000_000, 10_000_000):
        x, y = sample(n)
        calls = (ours, by_hand, stats.linregress, slr.linregress, statsmodels, np.matmul)
        yield f"n = {n:,}", *(partial(call, x, y) for call in calls)
    x, y = sample(47)
    yield (
        "n = 47, with `axis=-1`",
        partial(ours, x, y, axis=-1),
        partial(by_hand, x, y),
        None,
        None,
        None,
        None,
    )
    x, y = sample(100_000, 30)
    layouts = {
        "in rows": (x, y, 1),
        "in columns": (x.T.copy(), y.T.copy(), 0),
        "sharing one x": (x[0], y, 1),
    }
    for name, (x, y, axis) in layouts.items():
        scipy = stats.linregress if name == "in rows" else None
        calls = (ours, by_hand_many, scipy, slr.linregress, None, None)
        yield f"100,000 fits of 30, {name}", *(call and partial(call, x, y, axis=axis) for call in calls)


def hard():
    for n in (100, 1_000_000):
        x, y = sample(n)
        steps = np.arange(n)
        cases = {
            "epoch seconds": (1.7e9 + x, y),
            "int64 nanoseconds": (1_700_000_000_000_000_000 + 1000 * steps, y),
            "an exact line": (steps * 0.5, 2.0 + 3 * steps),
            "a rounded line": (x, 2 + 3 * x),
            "constant y": (x, np.full(n, 0.1)),
            "standardised": (stats.zscore(x), stats.zscore(y)),
        }
        for name, (x, y) in cases.items():
            yield f"{name}, n = {n:,}", *(partial(call, x, y) for call in (ours, stats.linregress, by_hand))
    steps, y = np.arange(30.0), random.normal(size=(20_000, 30))
    batches = {
        "centred": (steps - steps.mean(), y - y.mean(1, keepdims=True)),
        "standardised": (stats.zscore(steps), stats.zscore(y, axis=1)),
        "constant y": (steps, y[:, :1] * np.ones(30)),
        "all zeros": (steps, np.zeros_like(y)),
        "sparse counts": (steps, random.poisson(0.1, y.shape)),
    }
    for name, (x, y) in batches.items():
        calls = (ours, stats.linregress, by_hand_many)
        yield f"{name}, 20,000 fits of 30", *(partial(call, x, y, axis=1) for call in calls)


def kinds():
    def converted(x, y):
        return by_hand(np.asarray(x, float), np.asarray(y, float))

    for n in (200, 1_000_000):
        x, y = sample(n)
        frame = pd.DataFrame({"x": x, "y": y})
        cases = {
            "lists": (x.tolist(), y.tolist()),
            "pandas Series": (frame["x"], frame["y"]),
            "polars Series": (pl.Series(x), pl.Series(y)),
            "int64": ((100 * x).astype(int), (100 * y).astype(int)),
            "float32": (x.astype(np.float32), y.astype(np.float32)),
            "strided views": tuple(np.column_stack([x, y]).T),
            "datetime64[s]": (np.datetime64("2026-01-01", "s") + 60 * np.arange(n), y),
            "Decimal objects": tuple(
                [Decimal(f"{value:.4f}") for value in values[:100_000]] for values in (x, y)
            ),
        }
        for name, pair in cases.items():
            yield f"{name}, n = {len(pair[0]):,}", partial(ours, *pair), partial(converted, *pair)
        weights = random.uniform(0.5, 2, n)
        yield (
            f"weights, n = {n:,}",
            partial(ours, x, y, weights=weights),
            partial(by_hand_weighted, x, y, weights),
        )
        yield f"Sums, n = {n:,}", lambda x=x, y=y: slr.Sums(x, y).fit().slope_p, partial(by_hand, x, y)


def predictions():
    for n in (100, 1_000_000):
        x, y = sample(n)
        fit, x_mean, sxx = slr.fit(x, y), x.mean(), n * x.var()

        def line(x=x, fit=fit):
            return fit.intercept + fit.slope * x

        def band(extra, x=x, fit=fit, x_mean=x_mean, sxx=sxx):
            quantile, middle = special.stdtrit(fit.df, 0.975), line(x, fit)
            half = quantile * fit.rse * np.sqrt(extra + 1 / fit.n + (x - x_mean) ** 2 / sxx)
            return middle - half, middle + half

        yield f"`predict`, n = {n:,}", partial(fit.predict, x), line
        yield f"`residuals`, n = {n:,}", partial(fit.residuals, x, y), lambda y=y, line=line: y - line()
        yield f"`mean_ci`, n = {n:,}", partial(fit.mean_ci, x), partial(band, 0)
        yield f"`prediction_interval`, n = {n:,}", partial(fit.prediction_interval, x), partial(band, 1)


def formulas():
    def centred(x, y):
        dx, dy = x - x.mean(), y - y.mean()
        sxx = dx @ dx
        return dx, dy - (dx @ dy) / sxx * dx, sxx

    def white(x, y):
        dx, residuals, sxx = centred(x, y)
        return np.linalg.norm(dx * residuals) / sxx

    def hc3(x, y):
        dx, residuals, sxx = centred(x, y)
        return np.linalg.norm(dx * residuals / (1 - 1 / len(x) - dx * dx / sxx)) / sxx

    cases = {
        "the slope, beside `fit`": (s.slope, slr.fit),
        "White's SE": (s.sqrt(s.total(s.k**2 * s.e**2)), white),
        "HC3": (s.sqrt(s.total(s.k**2 * s.e**2 / (1 - s.h[s.i, s.i]) ** 2)), hc3),
        "residuals": (s.e, centred),
    }
    for name, (expression, rival) in cases.items():
        function = slr.lambdify(expression)
        for n in (1_000_000, 100):  # the long one repays compiling
            x, y = sample(n)
            yield f"lambdify of {name}, n = {n:,}", partial(function, x=x, y=y), partial(rival, x, y)
    x, y = sample(1_000_000)
    function = slr.lambdify(s.e)
    yield (
        "lambdify of noiseless residuals, beside noisy ones",
        partial(function, x, 2 + 3 * x),
        partial(function, x, y),
    )


def windows():
    steps = np.arange(20_019.0)
    walk, seen = 20 + random.normal(size=len(steps)).cumsum(), steps[::60].astype(int)
    series = {
        "interpolated gaps": np.interp(steps, seen, walk[seen]),
        "values carried forward": walk[seen].repeat(60)[: len(steps)],
        "an exact line": 2 + 3 * steps,
        "a rounded line": steps / 3,
        "integers": np.round(walk / 20).astype(int),
        "tenths": np.round(walk / 100, 1),
        "zeros": 0 * steps,
    }
    x, noise = sliding_window_view(steps, 20), sliding_window_view(walk, 20)
    for name, values in series.items():
        y = sliding_window_view(values, 20)
        yield f"20,000 windows of 20: {name}", partial(ours, x, y, axis=1), partial(ours, x, noise, axis=1)


def processes():
    def run(imports, read, **environment):
        code = f"import numpy as np; {imports}; x = np.arange(200.0); y = np.sin(x); {read}"
        subprocess.run([sys.executable, "-c", code], check=True, env=os.environ | environment)

    def cold():
        with tempfile.TemporaryDirectory() as folder:
            mine(NUMBA_CACHE_DIR=folder)

    mine = partial(run, "import slr_sym", "slr_sym.fit(x, y).slope_p")
    scipy = partial(run, "from scipy import stats", "stats.linregress(x, y)")
    yield "a new process, compiled code cached", mine, scipy
    yield "a new process, compiling", cold, scipy


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        table(
            ["`fit`", "NumPy by hand", "`linregress`", "our `linregress`", "statsmodels", "`x @ y`"], sizes()
        )
        table(["`fit`", "`linregress`", "NumPy by hand"], hard())
        table(["`fit`", "NumPy by hand"], kinds())
        table(["`Fit`", "NumPy by hand"], predictions())
        table(["`lambdify`", "NumPy by hand"], formulas())
        table(["`fit`", "`fit` on noise"], windows())
        table(["`fit`", "`scipy.stats`"], processes())
