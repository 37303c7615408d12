"""Compiling LaTeX with latexmk, in a scratch folder and with shell escape off."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from slr_sym.errors import InputError

_SECONDS = 900
_INSTALL = (
    "install TeX Live (Debian and Ubuntu: apt install latexmk lmodern texlive-latex-recommended "
    "texlive-fonts-recommended texlive-pictures), MacTeX or MiKTeX, or write .html, which needs no TeX"
)


def compile_pdf(tex: Path, source: bytes, figures: Mapping[str, bytes]) -> bytes:
    """The PDF of `source`, which the user has as `tex`. Figures are keyed by their relative paths."""
    latexmk = shutil.which("latexmk")
    if latexmk is None or shutil.which("pdflatex") is None:
        missing = "latexmk" if latexmk is None else "pdflatex"
        raise InputError(f"wrote {tex}, but a PDF needs {missing}: {_INSTALL}")
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in {"notes.tex": source, **figures}.items():
            Path(scratch, name).parent.mkdir(exist_ok=True)
            Path(scratch, name).write_bytes(content)
        # latexmk can stop a pass early when passes are quicker than its clock's one second.
        for _ in range(2):
            _run(latexmk, scratch, tex)
            if b"Rerun to get" not in Path(scratch, "notes.log").read_bytes():
                break
        return Path(scratch, "notes.pdf").read_bytes()


def _run(latexmk: str, folder: str, tex: Path) -> None:
    flags = ["-norc", "-g", "-pdf", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"]
    try:
        run = subprocess.run(
            [latexmk, *flags, "notes.tex"],
            cwd=folder,
            env=os.environ | {"max_print_line": "1000"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"wrote {tex}, but latexmk did not finish in {_SECONDS} s") from None
    if run.returncode:
        raise InputError(f"wrote {tex}, but it does not compile: {_fault(run.stdout + run.stderr)}")


def _fault(log: str) -> str:
    error = re.search(r"^! (.*)", log, re.MULTILINE)
    if error is None:
        return log.strip().rpartition("\n")[2]
    if re.search(r"not (found|loadable)", error[1]):
        return f"{error[1]} To mend this, {_INSTALL}"
    line = re.search(r"^l\.(\d+)", log, re.MULTILINE)
    return error[1] + (f" (line {line[1]})" if line else "")
