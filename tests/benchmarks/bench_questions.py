"""How long `slr-sym derive` takes on a textbook question, in a new process: the least CPU time of three."""

import os
import subprocess
import sys
import tempfile

QUESTIONS = [
    [r"\operatorname{Var}(\hat\beta_0 + 5\hat\beta_1)"],
    [r"R^2 = r^2"],
    [r"\operatorname{Cov}(e_i, e_j)"],
    [r"|r| \le 1"],
    [r"\operatorname{Var}\left(\frac{y_n-y_1}{x_n-x_1}\right) \ge \operatorname{Var}(\hat\beta_1)"],
    [r"\frac{\hat\beta_1}{SE(\hat\beta_1)} = \frac{r\sqrt{n-2}}{\sqrt{1-r^2}}"],
    [r"\operatorname{Var}(s^2)", "--errors", "normal"],
    [r"\hat\beta_0 + 5\hat\beta_1", "--errors", "normal"],
]


def seconds(arguments, environment):
    before = os.times()
    command = [sys.executable, "-c", "from slr_sym.cli.main import run; run()", "derive", *arguments]
    subprocess.run(command, check=True, capture_output=True, env=environment)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


if __name__ == "__main__":
    print("| Question | Time |\n|---|--:|")
    with tempfile.TemporaryDirectory() as cache:  # an installed package has its bytecode
        compiled = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        for question in QUESTIONS:
            shown = " ".join(question).replace("|", r"\|")
            print(f"| `{shown}` | {min(seconds(question, compiled) for _ in range(3)):.2f} s |")
