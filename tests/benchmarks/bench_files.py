"""`slr-sym fit` against pandas and `linregress`, in CPU time. Usage: bench_files.py [ROWS]"""

import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

RUNS = 2
OURS = [sys.executable, "-c", "from slr_sym.cli.main import run; run()", "fit", "--json", "--x=x", "--y=y"]
PEER = """
import json, sys, pandas, scipy.stats
data = pandas.read_csv(sys.argv[1], **json.loads(sys.argv[2])).dropna()
print(json.dumps({"slope": scipy.stats.linregress(data.x, data.y).slope}))
"""


def cases(rows):
    """A label, a table, how polars writes it and how pandas reads it."""
    random = np.random.default_rng(1)
    x = random.normal(0, 10, rows)
    full = pl.DataFrame({"x": x, "y": 2 + 3 * x + random.normal(0, 5, rows)})
    rounded = full.select(pl.all().round(3))
    gaps = rounded.with_columns(pl.when(pl.row_index() % 100 > 0).then("y"))
    yield "3 decimals", rounded.head(200), {}, {}
    yield "3 decimals", rounded, {}, {}
    yield "3 decimals", pl.concat([rounded] * 10), {}, {}
    yield "17 digits", full, {}, {}
    yield "3 decimals, 1% missing", gaps, {}, {}
    yield "decimal commas", rounded, {"separator": ";", "decimal_comma": True}, {"sep": ";", "decimal": ","}
    yield "spaces", rounded, {"separator": " "}, {"sep": r"\s+"}


def timed(command):
    before = os.times()
    output = subprocess.run(command, capture_output=True, check=True).stdout
    after = os.times()
    seconds = after.children_user - before.children_user + after.children_system - before.children_system
    return seconds, json.loads(output)["slope"]


def main(rows):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    print("| File | Rows | `slr-sym fit` | `read_csv` + `linregress` | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for number, (label, table, writing, reading) in enumerate(cases(rows)):
            path = Path(folder, f"{number}.csv")
            table.write_csv(path, **writing)
            commands = [*OURS, path], [sys.executable, "-c", PEER, path, json.dumps(reading)]
            runs = [list(map(timed, commands)) for _ in range(RUNS)]
            (ours, slope), (peer, peer_slope) = map(min, zip(*runs, strict=True))
            assert math.isclose(slope, peer_slope, rel_tol=1e-9)
            print(
                f"| {label} | {len(table):,} | {ours:.2f} s | {peer:.2f} s | {peer / ours:.1f} |", flush=True
            )
            path.unlink()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10**6)
