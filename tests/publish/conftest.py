import re
import subprocess

import pytest

from slr_sym.publish import Sample, notes

X, Y = [1, 2, 3, 4, 5.5], [2, 4.1, 5, 9, 9]


@pytest.fixture
def write(tmp_path):
    """Write notes, without figures unless asked, and return their text."""

    def write(name, *selection, **options):
        notes(tmp_path / name, *selection, **{"figures": False, **options})
        return (tmp_path / name).read_text(encoding="utf-8")

    return write


@pytest.fixture
def awkward():
    return Sample(X, Y, "cost_$ & 5% <b>", r"\input{x} Größe")


@pytest.fixture
def compiles(program):
    """Compile a file, fail on anything that a careful author would mend, and return the PDF's text."""

    def compiles(path):
        flags = ["-norc", "-g", "-pdf", "-interaction=nonstopmode", "-halt-on-error"]
        for _ in range(2):  # latexmk can stop early when a pass takes under a second
            run = subprocess.run(
                [program("latexmk"), *flags, path.name], cwd=path.parent, capture_output=True
            )
            assert run.returncode == 0, run.stdout[-2000:]
            log = path.with_suffix(".log").read_text(errors="replace")
            if "Rerun to get" not in log:
                break
        faults = (
            r"^(?:Overfull|Missing character|LaTeX Warning|Package \w+ Warning|Class beamer|pdfTeX warning).*"
        )
        assert re.findall(faults, log, re.MULTILINE) == []
        extract = [program("pdftotext"), path.with_suffix(".pdf"), "-"]
        return subprocess.run(extract, capture_output=True, check=True, encoding="utf-8").stdout

    return compiles
