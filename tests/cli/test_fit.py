import json
import subprocess
import sys
from decimal import Decimal

import pytest
from typer.testing import CliRunner

import slr_sym as slr
from slr_sym.cli.main import app
from slr_sym.errors import InputError


def fit(*arguments, text=None):
    result = CliRunner().invoke(app, ["fit", *map(str, arguments)], input=text, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout, parse_constant=pytest.fail) if "--json" in arguments else result.stdout


def test_advertising(shared):
    found = {
        x: fit(shared / "data/Advertising.csv", "--x", x, "--y", "Sales", "--json")
        for x in ("TV", "Radio", "Newspaper")
    }
    expected = {
        "slope": 0.047536640433019744,
        "slope_se": 0.0026906071877968708,
        "intercept": 7.0325935491276943,
        "intercept_se": 0.45784294027347855,
        "rse": 3.2586563686504625,
        "slope_t": 17.667625600875543,
    }
    assert {name: found["TV"][name] for name in expected} == expected
    assert found["TV"]["slope_p"] == pytest.approx(1.4673897001946815e-42, rel=1e-12, abs=0)
    ends = found["TV"]["slope_ci"] + found["TV"]["intercept_ci"]
    assert [round(end, 3) for end in ends] == [0.042, 0.053, 6.130, 7.935]
    assert [round(each["r_squared"], 2) for each in found.values()] == [0.61, 0.33, 0.05]


def test_missing_rows_are_counted(shared):
    arguments = shared / "data/Auto.csv", "--x", "horsepower", "--y", "mpg"
    found = fit(*arguments, "--json")
    assert (found["n"], found["rows"], found["left_out"], found["slope"]) == (
        392,
        397,
        5,
        -0.15784473335365365,
    )
    assert "5 of 397 rows" in fit(*arguments)


@pytest.mark.parametrize("name", ["Norris", "NoInt1", "NoInt2"])
def test_nist_to_the_fifteenth_digit(shared, name):
    path = shared / "data" / f"{name}.dat"
    found = fit(path, "--json", "--intercept" if name == "Norris" else "--no-intercept")
    labels = {
        "B0": ["intercept", "intercept_se"],
        "B1": ["slope", "slope_se"],
        "Deviation": ["rse"],
        "R-Squared": ["r_squared"],
    }
    words = " ".join(path.read_text().splitlines()[30:39]).split()
    certified = {
        key: Decimal(words[at + k])
        for at, word in enumerate(words)
        for k, key in enumerate(labels.get(word, []), 1)
    }
    assert len(certified) >= 4
    for key, value in certified.items():
        assert abs(Decimal(found[key]) - value) <= Decimal(1).scaleb(value.adjusted() - 14), key


def test_an_exact_decimal_line_gives_valid_json():
    found = fit("-", "--json", text="0.1,1\n0.2,2\n0.3,3\n")
    assert (found["slope"], found["rse"], found["slope_p"]) == (10, 0, 0)
    assert found["slope_t"] is found["intercept_t"] is None


def test_weights_and_level():
    arguments = "-", "--weights", "w", "--level", "0.8"
    text = "w,a,b\n1,1,2\n2,2,5\n0.5,3,5\n3,5,9\n"
    expected = slr.fit([1, 2, 3, 5], [2, 5, 5, 9], weights=[1, 2, 0.5, 3])
    assert fit(*arguments, "--json", text=text)["slope_ci"] == list(expected.slope_ci(0.8))
    assert "90 %" in fit(*arguments, text=text)


def test_the_summary_says_how_the_file_was_read():
    summary = fit("-", text="day,sales\n2024-01-01,3\n2024-01-02,5\n2024-01-04,6\nTotal,14\n")
    assert all(words in summary for words in ("day", "sales", "since 1970", "Total (row 5)"))


@pytest.mark.parametrize(
    ("arguments", "text", "cause"),
    [
        ([], "a,b\n1,2\n1,3\n1,5\n", "cannot fit 'b' on 'a': x is constant"),
        ([], "a,b\n1,2\n3,\n", "1 of 2 rows was left out"),
        (["--x", "c"], "a,b\n1,2\n3,4\n", "no column 'c'"),
        (["--level", "95"], "a,b\n1,2\n3,4\n", "such as 0.95"),
    ],
)
def test_bad_input_is_one_line(arguments, text, cause):
    command = [sys.executable, "-c", "from slr_sym.cli.main import run; run()", "fit", "-", *arguments]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_shared_cases(shared):
    """Each gives its slope, or where that is allowed a message."""
    folder = shared / "cases/files"
    for line in (folder / "expected.tsv").read_text().splitlines()[1:]:
        name, options, slope, may_refuse, _ = line.split("\t")
        try:
            found = fit(folder / name, *options.split(), "--json")["slope"]
        except InputError as error:
            assert may_refuse == "yes" and "pass --" in str(error), error
        else:
            assert found == pytest.approx(float(slope), rel=1e-12), name


def test_markers_may_be_repeated_and_negative():
    found = fit("-", "--na", "-5", "--na", "x", "--json", text="1,2\n2,-5.0\n3,x\n4,8\n")
    assert (found["slope"], found["left_out"]) == (2, 2)
