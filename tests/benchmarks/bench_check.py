"""`check` on 500 and 5,000 links, and on input that meets its limits. Each row is a whole process."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Each chain is scaled by a number of its own, so that no verdict can be reused.
CHAINS = [
    (
        r"\hat\beta_1",
        r"\frac{S_{xy}}{S_{xx}}",
        r"\frac{\sum_{i=1}^n (x_i - \bar x) y_i}{\sum x_i^2 - n\bar x^2}",
    ),
    (
        r"\operatorname{Var}(\hat\beta_0)",
        r"\sigma^2 (\frac1n + \frac{\bar x^2}{S_{xx}})",
        r"\frac{\sigma^2 \sum x_i^2}{n S_{xx}}",
    ),
    (r"\mathrm{RSS}", r"\sum_i (y_i - \hat y_i)^2", r"(S_{yy} - \hat\beta_1^2 S_{xx})"),
    (r"E[\hat\beta_0]", r"E[\bar y - \hat\beta_1 \bar x]", r"\beta_0"),
    (r"SE(\hat\beta_1)", r"\frac{s}{\sqrt{S_{xx}}}", r"\sqrt{\frac{RSS}{(n - 2) S_{xx}}}"),
    (r"R^2", r"(1 - \frac{RSS}{TSS})", r"r^2"),
]
HOSTILE = {
    "a recursive macro": r"\def\a{\a\a} $\a = 1$",
    "10,000 nested braces": "$x = " + "{" * 10_000 + "1" + "}" * 10_000 + "$",
    "x^{10^{10}}": r"$\bar x^{10^{10}} = RSS$",
    "a file of 11 MB": "a" * 11_000_000,
}


def notes(links, wrong):
    """Chains of two links, of which the given share have a slip in the last."""
    rng, displays = random.Random(1), []
    for number in range(links // 2):
        scale = " + ".join(rng.choice("1234") for _ in range(7)).join("()")
        first, second, third = CHAINS[number % len(CHAINS)]
        slip = "-" if rng.random() < wrong else ""
        rows = rf"{scale} {first} &= {scale} {second} \\ &= {slip} {scale} {third}"
        displays.append(f"So we find\n\\begin{{align*}}\n{rows}\n\\end{{align*}}\n")
    return "\n".join(displays)


def run(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "notes.tex")
        path.write_text(text, encoding="utf-8")
        start = time.perf_counter()
        command = [sys.executable, "-c", "from slr_sym.cli.main import run; run()", "check", str(path)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return time.perf_counter() - start, (done.stdout or done.stderr.rpartition(": ")[2]).splitlines()[-1]


def main():
    print("| Input | Seconds | Result |\n|---|--:|---|")
    inputs = {
        "500 links": notes(500, 0),
        "500 links, a slip in every fifth chain": notes(500, 0.2),
        "500 links, a slip in every chain": notes(500, 1),
        "5,000 links, a slip in every fifth chain": notes(5000, 0.2),
    }
    for name, text in (inputs | HOSTILE).items():
        seconds, result = run(text)
        print(f"| {name} | {seconds:.2f} | {result} |", flush=True)


if __name__ == "__main__":
    main()
