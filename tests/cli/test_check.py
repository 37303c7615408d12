import json
import os
import subprocess
import sys
from pathlib import Path
from textwrap import indent

import pytest
from typer.testing import CliRunner

from slr_sym.cli.main import app

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("good.md").write_text("$R^2 = SSR/SST$ and $AB = BA$", encoding="utf-8")
    Path("bad.tex").write_text("\n$b_0 = \\bar y + b_1 \\bar x$", encoding="utf-8")


def check(*arguments):
    return CliRunner().invoke(app, ["check", *arguments], catch_exceptions=False)


def test_sound_notes_end_with_the_counts():
    result = check("good.md")
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "Not judged, and so possibly wrong: 1 of 2 claims. --all shows which.",
        "2 links: 1 proved, 0 refuted, 0 malformed, 0 conditional, 0 definition, 1 undecided",
    ]
    assert "good.md:1: undecided: AB = BA" in check("good.md", "--all").stdout


def test_a_mistake_is_reported_as_a_compiler_would():
    result = check("good.md", "bad.tex")
    assert result.exit_code == 1
    assert result.stdout.startswith("bad.tex:2: refuted: b_0 = \\bar y + b_1 \\bar x\n")
    assert "^\n    with x = (" in result.stdout


def test_json_has_one_object_for_each_link():
    findings = json.loads(check("good.md", "bad.tex", "--json").stdout)
    assert [list(finding) for finding in findings] == [
        ["file", "line", "latex", "status", "detail", "fault"]
    ] * 3
    assert [finding["status"] for finding in findings] == ["proved", "undecided", "refuted"]


def test_a_notation_by_name_or_from_a_file():
    Path("mine.toml").write_text('base = "wooldridge"\n', encoding="utf-8")
    codes = [check("good.md", "--notation", name).exit_code for name in ("kutner", "wooldridge", "mine.toml")]
    assert codes == [0, 1, 1]


def test_a_bad_file_does_not_stop_the_others():
    result = check("absent.md", "bad.tex")
    assert (result.exit_code, result.stderr) == (2, "slr-sym: absent.md: no such file\n")
    assert "bad.tex:2: refuted" in result.stdout


def test_an_unread_include_is_status_2_and_the_rest_is_still_reported():
    Path("main.tex").write_text("\\input{absent}\\input{bad}", encoding="utf-8")
    result = check("main.tex")
    assert (result.exit_code, "bad.tex:2: refuted" in result.stdout) == (2, True)
    assert result.stderr == "slr-sym: main.tex:1: the include absent was not read: no such file\n"


def test_the_hook_through_pre_commit(program, tmp_path):
    """Our hook file as a local hook, which runs the installed command and so builds no environment."""
    hook = (
        (ROOT / ".pre-commit-hooks.yaml")
        .read_text(encoding="utf-8")
        .replace("language: python", "language: system")
    )
    Path(".pre-commit-config.yaml").write_text("repos:\n- repo: local\n  hooks:\n" + indent(hook, "  "))
    Path("bad.tex").unlink()
    Path("week").mkdir()
    Path("main.tex").write_text(r"\documentclass{book}\newcommand\slope{b_1}\input{week/one}")
    Path("week/one.tex").write_text(r"$\slope = S_{xy}/S_{yy}$")
    for step in (["init"], ["add", "."]):
        subprocess.run([program("git"), *step], check=True, capture_output=True)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PRE_COMMIT_HOME": str(tmp_path / ".cache")}
    for files in (["--files", "week/one.tex"], ["--all-files"]):
        command = [sys.executable, "-m", "pre_commit", "run", *files]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)
        assert (done.returncode, done.stdout.count("one.tex:1: refuted")) == (1, 1), done.stdout
