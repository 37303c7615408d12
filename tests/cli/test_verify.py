import pytest
from typer.testing import CliRunner

from slr_sym import course, numeric
from slr_sym.cli.main import app
from slr_sym.errors import InputError


def verify(*arguments, text=None):
    return CliRunner().invoke(app, ["verify", *arguments], input=text, catch_exceptions=False)


def test_the_whole_course_and_the_example():
    result = verify()
    assert result.exit_code == 0, result.output
    assert all(f"\n{derivation.name} " in result.stdout for derivation in course.everything())
    assert all(
        title in result.stdout for title in ("Proved again", "Cited", "stock SymPy", "mpmath", "simulation")
    )


def test_a_file_with_weights_and_a_gap():
    text = "a;b;w\n0,1;1;1\n0,2;2;3\n0,3;?;1\n0,4;4;2\n"
    result = verify("-", "--weights", "w", "--no-intercept", "--no-proofs", text=text)
    assert result.exit_code == 0, result.output
    assert result.stdout.startswith("Data: b on a. 1 of 4 rows was left out")
    assert "Proved" not in result.stdout


def test_a_failure_is_exit_status_1(monkeypatch):
    monkeypatch.setattr(numeric.Fit, "r_squared", numeric.Fit.r)
    result = verify("--no-proofs")
    assert result.exit_code == 1
    assert "FAILED: r_squared, by=, group 0" in result.stdout


def test_columns_without_a_file_are_not_ignored():
    with pytest.raises(InputError, match="need a FILE"):
        verify("--x", "TV")
