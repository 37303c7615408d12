"""Groups, error bars, robust errors, diagnostics and calibration, beside the fastest other ways.

Prints a Markdown table. Each figure is the least of several runs, taken in turn. Give a word to run only
the rows that contain it, and --cpu to count the time of all threads, as on a busy machine.
"""

import sys
import time
import timeit

import numpy as np
import pandas as pd
import polars as pl
from scipy import special

import slr_sym as slr

random = np.random.default_rng(0)
CLOCK = time.process_time if "--cpu" in sys.argv else time.perf_counter


def sample(n):
    x = random.normal(5, 2, n)
    return x, 2 + 0.3 * x + random.normal(size=n)


def read(fit):
    return fit.slope, fit.intercept, fit.slope_se, fit.intercept_se


def line(x, y):
    x_mean, y_mean = x.mean(), y.mean()
    dx, dy = x - x_mean, y - y_mean
    sxx = dx @ dx
    slope = dx @ dy / sxx
    return x_mean, y_mean, dx, dy, sxx, slope


def unsafe_sums(x, y, keys):
    n, sx, sy, sxx, sxy, syy = (np.bincount(keys, terms) for terms in (None, x, y, x * x, x * y, y * y))
    sxx, sxy, syy = sxx - sx * sx / n, sxy - sx * sy / n, syy - sy * sy / n
    slope = sxy / sxx
    se = np.sqrt((syy - slope * sxy) / (n - 2) / sxx)
    return slope, (sy - slope * sx) / n, se, se * np.sqrt(sxx / n + (sx / n) ** 2)


def polars_groups(frame):
    moments = {"sxx": pl.var("x"), "syy": pl.var("y"), "sxy": pl.cov("x", "y"), "n": pl.len()}
    return frame.group_by("key").agg(pl.mean("x"), pl.mean("y"), **moments).sort("key")


def error_bars(x, y, sigma):
    w = 1 / (sigma * sigma)
    total = w.sum()
    x_mean, y_mean = w @ x / total, w @ y / total
    dx, dy = x - x_mean, y - y_mean
    wdx = w * dx
    sxx, sxy = wdx @ dx, wdx @ dy
    chi_squared = (w * dy) @ dy - sxy**2 / sxx
    return (
        sxy / sxx,
        y_mean - sxy / sxx * x_mean,
        sxx**-0.5,
        (1 / total + x_mean**2 / sxx) ** 0.5,
        chi_squared,
    )


def robust(x, y, power):
    x_mean, y_mean, dx, dy, sxx, slope = line(x, y)
    e = dy - slope * dx
    if power:
        e /= 1 - 1 / len(x) - dx * dx / sxx
    tilted = e * dx / sxx
    level = e / len(x) - x_mean * tilted
    return slope, y_mean - slope * x_mean, np.sqrt(tilted @ tilted), np.sqrt(level @ level)


def robust_groups(x, y, keys):
    n = np.bincount(keys)
    dx, dy = x - (np.bincount(keys, x) / n)[keys], y - (np.bincount(keys, y) / n)[keys]
    squares = dx * dx
    sxx = np.bincount(keys, squares)
    slope = np.bincount(keys, dx * dy) / sxx
    terms = ((dy - slope[keys] * dx) / ((1 - 1 / n)[keys] - squares / sxx[keys])) ** 2
    return slope, [np.bincount(keys, each) for each in (terms, terms * dx, terms * squares)]


def diagnostics(x, y):
    _, _, dx, dy, sxx, slope = line(x, y)
    e, h, df = dy - slope * dx, 1 / len(x) + dx * dx / sxx, len(x) - 2
    rest = 1 - h
    r = e / np.sqrt(e @ e / df * rest)
    squares = r * r
    return h, r, r * np.sqrt((df - 1) / (df - squares)), squares * h / (2 * rest)


def calibrate(y0, n, x_mean, y_mean, sxx, slope, s):
    offset, g = (y0 - y_mean) / slope, (special.stdtrit(n - 2, 0.975) * s / slope) ** 2 / sxx
    middle, half = x_mean + offset / (1 - g), np.sqrt(g * (offset**2 + (1 - g) * (1 + 1 / n) * sxx)) / (1 - g)
    return (
        x_mean + offset,
        s / abs(slope) * np.sqrt(1 + 1 / n + offset**2 / sxx),
        middle - half,
        middle + half,
    )


def cases(n, groups):
    """For each job: its name, our call, the other way's name, and its call."""
    x, y = sample(n)
    keys, sigma = random.integers(0, groups, n), random.uniform(0.5, 2, n)
    frame = pl.DataFrame({"x": x, "y": y, "key": pl.Series(keys).cast(pl.String)})
    words, fit = pd.Series(frame["key"].to_list()), slr.fit(x, y)
    known = n, x.mean(), y.mean(), x.var() * n, fit.slope, fit.rse
    y0 = y if n > 1000 else 3.5
    by = f"{groups:,} shuffled groups"
    yield f"{by}, integers", lambda: read(slr.fit(x, y, by=keys)), "bincount", lambda: unsafe_sums(x, y, keys)
    yield (
        f"{by}, polars strings",
        lambda: read(slr.fit(x, y, by=frame["key"])),
        "polars",
        lambda: polars_groups(frame),
    )
    yield (
        f"{by}, pandas strings",
        lambda: read(slr.fit(x, y, by=words)),
        "factorize, bincount",
        lambda: unsafe_sums(x, y, words.factorize(sort=True)[0]),
    )
    yield (
        f"{by}, HC3",
        lambda: read(slr.fit(x, y, by=keys, se="HC3")),
        "bincount",
        lambda: robust_groups(x, y, keys),
    )
    yield "sigma=", lambda: read(slr.fit(x, y, sigma=sigma)), "NumPy", lambda: error_bars(x, y, sigma)
    yield "HC0", lambda: read(slr.fit(x, y, se="HC0")), "NumPy", lambda: robust(x, y, False)
    yield "HC3", lambda: read(slr.fit(x, y, se="HC3")), "NumPy", lambda: robust(x, y, True)
    yield "diagnostics", lambda: fit.diagnostics(x, y), "NumPy", lambda: diagnostics(x, y)
    yield f"calibrate {np.size(y0):,}", lambda: fit.calibrate(y0), "NumPy", lambda: calibrate(y0, *known)


def seconds(calls):
    timers = [timeit.Timer(call, timer=CLOCK) for call in calls]
    for timer in timers:  # until whatever compiles on repeated use has done so
        start = CLOCK()
        while CLOCK() - start < 0.3:
            timer.timeit(1)
    least = [max(timer.timeit(3) / 3, 1e-6) for timer in timers]
    for _ in range(7):
        for k, timer in enumerate(timers):
            number = max(1, int(0.02 / least[k]))
            least[k] = min(least[k], timer.timeit(number) / number)
    return least


def shown(value):
    return f"{value * 1e3:.3g} ms" if value > 1e-3 else f"{value * 1e6:.3g} µs"


if __name__ == "__main__":
    words = [word for word in sys.argv[1:] if word != "--cpu"]
    print("| Work | n | slr-sym | Other way | Its time | Times as fast |\n|---|---|---|---|---|---|")
    for n, groups in ((100, 5), (1_000_000, 10_000)):
        for name, ours, rival, theirs in cases(n, groups):
            if all(word in name for word in words):
                mine, other = seconds([ours, theirs])
                print(
                    f"| {name} | {n:,} | {shown(mine)} | {rival} | {shown(other)} | {other / mine:.2g} |",
                    flush=True,
                )
