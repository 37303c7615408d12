"""How long proving takes. Each figure is the best of three new processes, so nothing is cached."""

import subprocess
import sys

PRELUDE = (
    "import time; start = time.perf_counter(); import slr_sym as slr; from slr_sym import course\n"
    "from slr_sym.symbols import *; c = constant('c'); loaded = time.perf_counter()\n"
)
REPORT = "\nend = time.perf_counter(); print(end - loaded, end - start)"
JOBS = {
    "The core lecture": "[(d.blocks, d.conditions) for d in course.core()]",
    "The whole course": "[(d.blocks, d.conditions) for d in course.everything()]",
    "One result, `slope-variance`": "str(slr.derive('slope-variance'))",
    "Var of the instrumental slope": "str(slr.derive(Var(total((z - mean(z)) * y) / centred_sum(x, z))))",
    "MSE of a ridge slope": "str(slr.derive(mse(Sxy / (Sxx + c), beta1)))",
    "E[RSS], found automatically": "str(slr.derive(E(RSS)))",
    "A model of one's own, with two parameters": "str(slr.derive(Model(beta0 + beta1 / x)))",
    "Refusing E[RSS⁴⁰]": "str(slr.derive(E(RSS**40), normal))",
}


def seconds(job):
    runs = (subprocess.check_output([sys.executable, "-c", PRELUDE + job + REPORT]) for _ in range(3))
    return min(tuple(map(float, run.split())) for run in runs)


if __name__ == "__main__":
    print("| Work | Time | With imports |\n|---|--:|--:|")
    for name, job in JOBS.items():
        print("| {} | {:.2f} s | {:.2f} s |".format(name, *seconds(job)))
