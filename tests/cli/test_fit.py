import json
import math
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


LAB = """site,day,t,v,dv
north,2024-01-01,1,2.1,0.2
south ,2024-01-02,1,1.0,0.1
north,2024-01-03,2,3.9,0.2
south,2024-01-04,2,2.2,0.3
north,2024-01-05,3,6.3,0.4
south,2024-01-06,3,2.9,0.2
north,2024-01-07,4,7.8,0.3
south,2024-01-08,5,5.1,0.2
,2024-01-09,5,5,1
lone,2024-01-10,1,1,1
"""
T, V, DV = ([Decimal(row.split(",")[k]) for row in LAB.splitlines()[1:]] for k in (2, 3, 4))


def lab(*arguments, x="t"):
    return fit("-", "--x", x, "--y", "v", *arguments, text=LAB)


def test_groups_with_robust_errors():
    found = lab("--by", "site", "--se", "hc1", "--predict", "2.5", "--json")
    south = slr.fit(T[1:8:2], V[1:8:2], se="HC1")
    assert [(group["group"], group["n"]) for group in found["groups"]] == [
        ("lone", 0),
        ("north", 4),
        ("south", 4),
    ]
    assert (found["groups"][2]["slope_se"], found["groups"][0]["slope"]) == (south.slope_se, None)
    assert found["predictions"][2]["mean_ci"] == pytest.approx(list(south.mean_ci(2.5)))
    assert (found["se"], found["left_out"]) == ("HC1", 2) and "for 'lone'" in found["notes"][-1]
    assert all(words in lab("--by", "site", "--se", "HC1") for words in ("north", "HC1", "1 of 10 rows"))


@pytest.mark.parametrize(
    ("keys", "groups"),
    [
        ("10 9", [9, 10]),
        ("007 7", ["007", "7"]),
        ("NA US", ["NA", "US"]),
        ("NA 2.50", [2.5]),
        ("a A", ["A", "a"]),
    ],
)
def test_how_keys_are_read(keys, groups):
    rows = "".join(f"{key},{x},{x * x}\n" for key in keys.split() for x in (1, 2, 4))
    assert [
        each["group"] for each in fit("-", "--by", "k", "--json", text=f"k,a,b\n{rows}")["groups"]
    ] == groups


def test_error_bars_predictions_and_calibration():
    found = lab("--sigma", "dv", "--predict", "3", "--calibrate", "4", "--new-sigma", "0.5", "--json")
    line = slr.fit(T, V, sigma=DV)
    assert found["chi_squared"] == pytest.approx(line.chi_squared, rel=1e-14)
    assert found["predictions"][0]["prediction_interval"] == pytest.approx(
        line.prediction_interval(3, sigma=0.5)
    )
    assert found["calibrations"][0]["interval"] == pytest.approx(line.calibrate(4, sigma=0.5).interval)
    assert "no prediction interval: give the new y's error bar" in lab("--sigma", "dv", "--predict", "3")


def test_dates_and_logarithms_are_typed_as_in_the_file():
    assert lab("--predict", "1970-01-03", "--json", x="day")["predictions"][0]["x"] == 2
    found, logs = lab("--predict", "10", "--json", x="LOG( t )"), [math.log(value) for value in T]
    assert (found["x"], found["slope"]) == ("log(t)", pytest.approx(slr.fit(logs, V).slope, rel=1e-14))
    assert found["predictions"][0]["x"] == pytest.approx(math.log(10))
    assert fit("-", "--x", "log(a)", "--y", "b", "--json", text="a,log(a),b\n1,5,1\n2,6,3\n")["slope"] == 2


def test_diagnostics_name_the_rows_of_the_file():
    rows = lab("--diagnostics", "--drop", "3", "--json")["diagnostics"]
    kept = T[:1] + T[2:], V[:1] + V[2:]
    assert [row["row"] for row in rows] == [2, *range(4, 12)]
    assert [row["cooks_distance"] for row in rows] == pytest.approx(
        slr.fit(*kept).diagnostics(*kept).cooks_distance
    )
    assert "Cook's distance" in lab("--diagnostics")


def test_latex_alone_goes_to_standard_output():
    table = lab("--latex", "--by", "site", "--predict", "1")
    assert table.startswith(r"\begin{tabular}") and table.endswith("\\end{tabular}\n")


@pytest.mark.parametrize(
    ("name", "options", "mark"),
    [
        ("a.png", ["--by", "site", "--sigma", "dv"], b"\x89PNG"),
        ("a.svg", ["--weights", "dv", "--se", "HC3"], b"<?xml"),
    ],
)
def test_a_plot_replaces_only_its_own_file(tmp_path, name, options, mark):
    path = tmp_path / name
    path.write_text("mine")
    with pytest.raises(InputError, match="--force"):
        lab("--plot", path, *options, x="day")
    assert path.read_text() == "mine"
    lab("--plot", path, "--force", *options, x="day")
    assert path.read_bytes().startswith(mark)
    assert f"Wrote {path}" in lab("--plot", path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--sigma", "dv", "--se", "HC3"], "neither --weights nor --se"),
        (["--se", "HC4"], "HC0"),
        (["--predict", "1,5"], "one number"),
        (["--se", "HC3", "--calibrate", "1"], "variance of a new y"),
        (["--weights", "dv", "--calibrate", "1"], "--new-weight"),
        (["--new-weight", "2"], "--predict"),
        (["--plot", "a.gif"], "png"),
        (["--by", "day"], "10 of 10 fits"),
    ],
)
def test_options_that_cannot_work(options, cause):
    with pytest.raises(InputError, match=cause):
        lab(*options)


def test_a_value_without_a_logarithm_or_an_error_bar_is_named():
    for options in (["--x", "log(a)", "--y", "b"], ["--x", "b", "--y", "c", "--sigma", "a"]):
        with pytest.raises(InputError, match="row 3, column 'a': '0' is not positive"):
            fit("-", *options, text="a,b,c\n1,2,3\n0,3,5\n4,4,4\n")


@pytest.mark.parametrize(("gap", "axes"), [(2, 3), (1000, 5)])
def test_groups_at_very_different_levels_get_a_panel_each(tmp_path, gap, axes):
    rows = (f"g{g},{x},{g * gap + x + x * x % 3}" for g in range(3) for x in range(6))
    fit("-", "--by", "k", "--plot", tmp_path / "a.svg", text="k,a,b\n" + "\n".join(rows))
    assert (tmp_path / "a.svg").read_text("utf-8").count('<g id="axes_') == axes
