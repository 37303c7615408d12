"""`slr-sym notes` and `--help`, as whole processes and without TeX. Usage: bench_notes.py [RUNS]"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

COMMAND = str(Path(sys.executable).with_name("slr-sym"))
CASES = [
    ("`--help`", "--help", "0.3"),
    ("core lecture with figures, .tex", "notes -o core.tex", "8"),
    ("core lecture with figures, slides", "notes --slides -o slides.tex", "8"),
    ("core lecture with figures, .md", "notes -o core.md", "8"),
    ("core lecture with figures, .html", "notes -o core.html", "8"),
    ("core lecture with figures, on 1,000,000 rows", "notes --data large.csv -o large.tex", ""),
    ("whole course with figures, .tex", "notes --all -o all.tex", ""),
    ("problem sheet and solutions", "notes --exercises -o sheet.tex", ""),
    ("one result with its lemmas, no figures", "notes slope-variance --no-figures -o one.md", ""),
]


def seconds(arguments, folder):
    start = time.perf_counter()
    subprocess.run([COMMAND, *arguments.split()], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def main(runs=3):
    with tempfile.TemporaryDirectory() as folder:
        random = np.random.default_rng(1)
        x = random.normal(50, 10, 1_000_000)
        rows = np.column_stack([x, 2 + 3 * x + random.normal(0, 20, x.size)])
        np.savetxt(Path(folder, "large.csv"), rows, "%.3f", ",", header="x,y", comments="")
        print(f"| Job | Best of {runs} (s) | Target (s) |\n|:--|--:|--:|")
        for label, arguments, target in CASES:
            best = min(seconds(arguments, folder) for _ in range(runs))
            print(f"| {label} | {best:.2f} | {target} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
