import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from slr_sym import course
from slr_sym.cli.main import app
from slr_sym.errors import InputError

OWN = '''"""My lecture"""
from slr_sym.symbols import *

@derivation("Twice the spread")
def twice(page):
    chain = page.start(2 * Sxx)
    chain.to({}, "add")
'''


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def notes(*arguments):
    return CliRunner().invoke(app, ["notes", *map(str, arguments)], catch_exceptions=False)


def test_two_processes_write_the_same_bytes(tmp_path):
    found = []
    for seed in "12":
        command = [
            sys.executable,
            "-c",
            "from slr_sym.cli.main import run; run()",
            "notes",
            "-o",
            f"{seed}/n.tex",
        ]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True)
        found.append({path.name: path.read_bytes() for path in (tmp_path / seed).rglob("*.*")})
    assert found[0] == found[1]
    assert len(found[0]) == 1 + len({title for d in course.core() for title in d.figures}) > 7


def test_a_data_file_with_several_predictors_and_a_gap(tmp_path):
    (tmp_path / "d.csv").write_text("a;b;y\n1;5;2,5\n2;3;4\n?;4;5\n4;1;9\n6;2;9,5\n")
    result = notes("centred-sums", "--data", "d.csv", "--x", "a", "--x", "b", "--y", "y", "-o", "n.md")
    assert result.stdout == "Wrote n.md\n"
    text = (tmp_path / "n.md").read_text(encoding="utf-8")
    assert "1 of 5 rows was left out" in text
    assert "| a | $4$ |" in text and "| b | $5$ |" in text
    assert "](n-md-figures/predictors-1.svg)" in text
    assert (tmp_path / "n-md-figures/predictors-1.svg").is_file()


def test_a_lecturers_file_stands_beside_built_in_results(tmp_path):
    (tmp_path / "own.py").write_text(OWN.format("Sxx + Sxx"))
    assert notes("own.py", "centred-sums", "-o", "n.md").exit_code == 0
    text = (tmp_path / "n.md").read_text(encoding="utf-8")
    assert text.startswith("# My lecture")
    assert text.index("Sums about the mean") < text.index("Twice the spread")


def test_force_keeps_the_default_output_since_nobody_named_it(tmp_path):
    (tmp_path / "notes.tex").write_text("mine")
    assert "kept as notes.kept.tex" in notes("centred-sums", "--force").stderr
    assert (tmp_path / "notes.kept.tex").read_text() == "mine"


def test_a_kept_file_is_reported_even_if_the_pdf_fails(tmp_path, monkeypatch):
    (tmp_path / "n.tex").write_text("mine")
    monkeypatch.setenv("PATH", str(tmp_path))
    result = CliRunner().invoke(app, ["notes", "centred-sums", "-o", "n.pdf", "--force"])
    assert "needs latexmk" in str(result.exception) and "kept as n.kept.tex" in result.stderr
    assert (tmp_path / "n.kept.tex").read_text() == "mine"


def test_a_wrong_step_writes_nothing(tmp_path):
    (tmp_path / "own.py").write_text(OWN.format("Sxx + Syy"))
    result = notes("own.py", "-o", "n.tex")
    assert result.exit_code == 1
    assert "own.py:7: this step is false" in result.stderr and "x = " in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["own.py"]


def test_what_is_out_of_reach_writes_nothing(tmp_path):
    (tmp_path / "own.py").write_text(
        "import slr_sym\nfrom slr_sym.symbols import *\nd = slr_sym.derive(E(R_squared))"
    )
    result = notes("own.py", "-o", "n.tex")
    assert (result.exit_code, "own.py: d is undecided" in result.stderr) == (1, True)
    assert not (tmp_path / "n.tex").exists()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (OWN.format("Sxz"), "own.py:7: NameError"),
        ("\nif", "own.py:2: SyntaxError"),
        ("", "holds no derivation"),
    ],
)
def test_a_fault_in_the_file_is_one_line(tmp_path, source, cause):
    (tmp_path / "own.py").write_text(source)
    with pytest.raises(InputError, match=cause):
        notes("own.py")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["slope-varience"], "did you mean slope-variance"),
        (["--x", "a"], "need --data"),
        (["no.py"], "no such file"),
    ],
)
def test_bad_usage(arguments, cause):
    with pytest.raises(InputError, match=cause):
        notes(*arguments)
