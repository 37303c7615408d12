"""Running TeX, with its output in a scratch folder and with shell escape off."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from slr_sym.errors import InputError

_SECONDS = 900
_JOB = "slr-sym-job"  # no file of the lecturer's has this name
_FLAGS = ("-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error")
_INSTALL = (
    "install TeX Live (Debian and Ubuntu: apt install latexmk lmodern texlive-latex-recommended "
    "texlive-fonts-recommended texlive-pictures), MacTeX or MiKTeX, or write .html, which needs no TeX"
)


class TexError(InputError):
    """TeX is missing, or has refused its input."""


@dataclass(frozen=True)
class Tex:
    """An engine, and the folder of the lecturer's own classes, packages and pictures."""

    engine: str = "pdflatex"
    folder: Path | None = None

    def log(self, source: bytes, passes: int) -> str:
        """What TeX has to say about a document, on its last pass."""
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, f"{_JOB}.tex").write_bytes(source)
            for _ in range(passes):
                self._run([self.engine, f"-output-directory={scratch}"], scratch)
            return Path(scratch, f"{_JOB}.log").read_text("utf-8", errors="replace")

    def pdf(self, source: bytes, figures: Mapping[str, bytes]) -> bytes:
        """A document's PDF. Figures are keyed by their relative paths."""
        engine = "-pdf" if self.engine == "pdflatex" else f"-{self.engine}"
        with tempfile.TemporaryDirectory() as scratch:
            for name, content in {f"{_JOB}.tex": source, **figures}.items():
                Path(scratch, name).parent.mkdir(exist_ok=True)
                Path(scratch, name).write_bytes(content)
            # latexmk can stop a pass early when passes are quicker than its clock's one second.
            for _ in range(2):
                self._run(["latexmk", "-norc", "-g", "-bibtex-", engine, f"-outdir={scratch}"], scratch)
                if b"Rerun to get" not in Path(scratch, f"{_JOB}.log").read_bytes():
                    break
            return Path(scratch, f"{_JOB}.pdf").read_bytes()

    def _run(self, command: Sequence[str], scratch: str) -> None:
        program = shutil.which(command[0])
        if program is None or shutil.which(self.engine) is None:
            raise TexError(f"a PDF needs {self.engine if program else command[0]}: {_INSTALL}")
        inputs = os.pathsep.join([scratch, os.environ.get("TEXINPUTS", "")])
        try:
            run = subprocess.run(
                [program, *command[1:], *_FLAGS, Path(scratch, f"{_JOB}.tex").as_posix()],
                cwd=self.folder or scratch,
                env=os.environ | {"max_print_line": "1000", "TEXINPUTS": inputs},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise TexError(f"{command[0]} did not finish in {_SECONDS} s") from None
        if run.returncode:
            raise TexError(f"it does not compile: {self._fault(run.stdout + run.stderr)}")

    def _fault(self, log: str) -> str:
        error = re.search(r"^! (.*(?:\n\(\w+\) .*)*)", log, re.MULTILINE)
        if error is None:
            return log.strip().rpartition("\n")[2]
        cause = re.sub(r"\n\(\w+\) +", " ", error[1])
        if re.search(r"not (found|loadable)", cause):
            mend = "install it, or put it beside the preamble" if self.folder else _INSTALL
            return f"{cause} To mend this, {mend}"
        place = re.search(r"^l\.(\d+) (.*)", log, re.MULTILINE)
        return cause + (f" (line {place[1]}: {place[2].strip()})" if place else "")
