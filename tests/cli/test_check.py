import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from slr_sym.cli.main import app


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
    assert (
        result.stdout
        == "2 links: 1 proved, 0 refuted, 0 malformed, 0 conditional, 0 definition, 1 undecided\n"
    )
    assert "good.md:1: undecided: AB = BA" in check("good.md", "--all").stdout


def test_a_mistake_is_reported_as_a_compiler_would():
    result = check("good.md", "bad.tex")
    assert result.exit_code == 1
    assert result.stdout.startswith("bad.tex:2: refuted: b_0 = \\bar y + b_1 \\bar x\n    with x = (")


def test_json_has_one_object_for_each_link():
    findings = json.loads(check("good.md", "bad.tex", "--json").stdout)
    assert [list(finding) for finding in findings] == [["file", "line", "latex", "status", "detail"]] * 3
    assert [finding["status"] for finding in findings] == ["proved", "undecided", "refuted"]


def test_a_notation_by_name_or_from_a_file():
    Path("mine.toml").write_text('base = "wooldridge"\n', encoding="utf-8")
    codes = [check("good.md", "--notation", name).exit_code for name in ("kutner", "wooldridge", "mine.toml")]
    assert codes == [0, 1, 1]


def test_a_bad_file_does_not_stop_the_others():
    result = check("absent.md", "bad.tex")
    assert (result.exit_code, result.stderr) == (2, "slr-sym: absent.md: no such file\n")
    assert "bad.tex:2: refuted" in result.stdout


def test_the_pre_commit_hook_runs_this_command_on_notes():
    hook = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")
    fields = dict(re.findall(r"(\w+): (.*)", hook))
    chosen = [name for name in ("bad.tex", "data.csv") if re.search(fields["files"], name)]
    assert CliRunner().invoke(app, [*fields["entry"].split()[1:], *chosen]).exit_code == 1
