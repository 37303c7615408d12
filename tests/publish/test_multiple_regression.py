"""Lectures in matrix form: their numbers against NumPy's and NIST's, and what they open with."""

import re

import numpy as np
import pytest

import slr_sym as slr
from slr_sym import course, example
from slr_sym import matrix as m
from slr_sym.cli.notes import _samples
from slr_sym.course import beyond_least_squares as beyond
from slr_sym.course import multiple_tables as tables
from slr_sym.course.multiple_inference import c, combination_se, f_statistic
from slr_sym.datafiles.hints import Hints
from slr_sym.errors import InputError
from slr_sym.publish import Sample
from slr_sym.publish.attached import worked_example
from slr_sym.publish.matrix_part import with_further
from slr_sym.symbols import Var, i, sigma
from slr_sym.worked.matrix_examples import MatrixExample, tidy_design
from slr_sym.worked.residual_checks import Fault
from slr_sym.worked.sample import BUILT_IN

TOPICS = "multiple-regression", "beyond-least-squares"
RESULTS = [derivation for topic in TOPICS for derivation in course.select(topic)]


def jointly(samples):
    return MatrixExample(with_further(samples, RESULTS), 4)


def from_file(path, y, *xs):
    return _samples(path, list(xs), y, [], "", Hints())


def from_columns(y, **columns):
    return [Sample(values, y, name, "out") for name, values in columns.items()]


@pytest.fixture
def advertising(shared):
    return from_file(shared / "data" / "Advertising.csv", "Sales", "TV", "Radio", "Newspaper")


def test_advertising_has_the_textbook_fit(advertising, write):
    data = jointly(advertising)
    assert data.entries(m.beta_hat).round(3).tolist() == [2.939, 0.046, 0.189, -0.001]
    assert (round(data.value(m.RSE), 3), round(data.value(m.R_squared), 3)) == (1.686, 0.897)
    assert round(data.value(f_statistic, tables.dropping(data, [1, 2, 3]))) == 570
    assert round(tables.coefficient_tests(data)[3].chance, 4) == 0.8599
    text = " ".join(write("a.md", "multiple-regression", data=advertising).split())
    assert all(number in text for number in ("2.939", "0.1885", "-0.001037", "1.686", "0.8972", "0.3119"))
    assert "the residuals curve, so do not trust" in text


def test_longley_has_the_certified_values(shared):
    lines = (shared / "data" / "Longley.dat").read_text().splitlines()
    y, *columns = np.loadtxt(lines[60:76]).T
    certified = np.array([line.split()[1:] for line in lines[30:37]], float)
    data = jointly([Sample(column, y) for column in columns])
    errors = [data.value(combination_se, {c: tables.picking(data, place)}) for place in range(7)]
    assert np.transpose([data.entries(m.beta_hat), errors]) == pytest.approx(certified, rel=1e-11)
    assert data.each_row(m.H).sum() == pytest.approx(7, rel=1e-9)


def test_rows_stay_aligned_where_each_column_misses_others(tmp_path, write):
    random = np.random.RandomState(3)
    table = random.normal(size=(12, 3)).round(2)
    table[[1, 5], 0] = table[[5, 8], 1] = table[10, 2] = np.nan
    path = tmp_path / "gaps.csv"
    path.write_text("a,b,out\n" + "\n".join(",".join(map(str, row)) for row in table).replace("nan", "NA"))
    samples, whole = from_file(path, "out", "a", "b"), table[~np.isnan(table).any(axis=1)]
    expected = np.linalg.lstsq(np.column_stack([np.ones(8), whole[:, :2]]), whole[:, 2])[0]
    assert jointly(samples).entries(m.beta_hat) == pytest.approx(expected)
    assert "4 of 12 rows were left out" in " ".join(write("a.md", "multiple-moments", data=samples).split())


A, B, OUT = np.random.RandomState(2).uniform(0, 9, (3, 9)).round(1)


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        (from_columns(OUT, a=A, b=B, total=A + B + 3), "'total' is a linear function of 'a' and 'b'"),
        (from_columns(OUT, a=A, b=B, inches=B / 2.54), "'inches' is a linear function of 'b',"),
        (from_columns(OUT[:2], a=A[:2], b=B[:2]), "3 coefficients needs at least as many rows"),
        ([Sample(A, OUT), Sample(B, OUT[::-1])], "the same responses"),
    ],
)
def test_predictors_without_a_joint_fit_are_refused(write, samples, message):
    with pytest.raises(InputError, match=message):
        write("a.md", "multiple-moments", data=samples)


def test_collinear_predictors_are_still_compared_as_lines(write):
    with pytest.warns(UserWarning, match="collinear.*only the first predictor"):
        text = write("a.md", "slope-estimate", "multiple-moments", data=from_columns(OUT, a=A, b=2 * A))
    assert "Comparing the predictors" in text


@pytest.mark.parametrize("sample", [BUILT_IN, Sample(A, OUT, "dose", "out")], ids=["built-in", "one x"])
def test_every_result_has_an_example(sample):
    assert [d.name for d in RESULTS if not worked_example(d, sample, 4)] == []


@pytest.mark.parametrize("rows", [3, 4, 9])
def test_an_exact_or_tiny_fit_leaves_out_what_has_no_value(write, rows):
    a, b = np.array([1, 2, 4, 3, 5, 7, 6, 9, 8])[:rows], np.array([2, 1, 3, 5, 4, 4, 8, 6, 7])[:rows]
    text = write("a.md", *TOPICS, data=from_columns(1 + 2 * a - b, a=a, b=b))
    assert "The fit is exact" in " ".join(text.split())
    assert not re.search(r"Std\. error|undefined|\bnan\b", text)


def test_the_examples_agree_with_fitting_again():
    data = MatrixExample(BUILT_IN, 4)
    X, y = data.design.points[:, :-1], data.design.points[:, -1]
    fit = np.linalg.lstsq(X, y)[0]
    refits = [np.linalg.lstsq(np.delete(X, k, 0), np.delete(y, k))[0] for k in range(len(y))]
    row = int(np.argmax([np.linalg.norm(X @ (fit - each)) for each in refits]))
    assert data.entries(beyond.deleted, {i: row + 1}) == pytest.approx(refits[row])
    said = worked_example(beyond.multiple_leave_one_out, BUILT_IN, 4).blocks[0].text.words
    assert said.startswith(f"Observation {row + 1} moves")
    assert data.each_row(m.e) == pytest.approx(y - X @ fit)
    scaled = (data.design.points[:, 1:] - data.design.points[:, 1:].mean(0)) / data.design.points[:, 1:].std(
        0, ddof=1
    )
    Z, (predictors, response) = scaled[:, :-1], data.standardised()
    ridge = data.entries(beyond.ridge, {m.X: predictors, m.y: response, beyond.penalty: 3})
    assert ridge == pytest.approx(np.linalg.solve(Z.T @ Z + 3 * np.eye(3), Z.T @ scaled[:, -1]))


def test_the_built_in_data_fit_the_model_that_they_are_said_to_come_from():
    data = MatrixExample(BUILT_IN, 4)
    errors = np.sqrt(data.entries(Var(m.beta_hat), {sigma: example.MULTIPLE_SIGMA}).diagonal())
    assert (abs(data.entries(m.beta_hat) - example.COEFFICIENTS) < 2 * errors).all()
    assert data.value(m.RSE) == pytest.approx(example.MULTIPLE_SIGMA, rel=0.1)
    assert data.symptoms == ()


def test_a_fan_is_seen_only_against_the_fitted_values():
    random = np.random.RandomState(4)
    a, b, noise = random.uniform(0, 1, 300), random.uniform(1, 9, 300), random.normal(size=300)
    assert jointly(from_columns(a + 3 * b + noise, a=a, b=b)).symptoms == ()
    fanned = jointly(from_columns(a + 3 * b + noise * b / 3, a=a, b=b))
    assert [each.fault for each in fanned.symptoms] == [Fault.FAN]


@pytest.mark.parametrize("options", [{}, {"slides": True}, {"exercises": True}, {"fragment": True}], ids=str)
def test_matrix_results_alone_open_with_their_own_model(write, options):
    text = " ".join(write("a.tex", "multiple-error-variance", "multiple-ridge", **options).split())
    assert r"\mathbf{X} \boldsymbol{\beta}" in text
    assert not re.search(r"S_\{xx\}|pairs|p-value|R\^2|Simple linear|\^\{\*\}", text)
    assert text.count("Full column rank") == ("fragment" not in options)


def test_a_lecture_changes_over_to_matrices_once(write):
    text = write("a.md", "slope-variance", "multiple-moments", "multiple-ridge")
    headings = ["model and its assumptions", "model in matrix form", "The mean and variance of the est"]
    assert all(text.count(each) >= 1 for each in headings)
    assert text.count("Full column rank") == 1
    assert text.rindex(headings[0]) < text.index("Full column rank") < text.rindex(headings[2])


def test_ones_own_matrix_derivation_has_an_example(write):
    halved = m.define("b", m.beta_hat / 2)
    own = slr.derive(Var(halved))

    @own.example
    def _(example):
        example.work(halved)
        example.work(own, values={sigma: 2})
        example.work(m.trace(Var(halved)), values={sigma: 2})

    X = np.column_stack([np.ones(9), A, B])
    text = write("a.md", own, data=from_columns(OUT, a=A, b=B))
    inverse = np.linalg.inv(X.T @ X)
    for value in (np.linalg.lstsq(X, OUT)[0][0] / 2, inverse[1, 2], np.trace(inverse)):
        assert f"{value:#.4g}" in text
    own.example(lambda example: example.work(m.RSS, m.y.T @ m.y))
    with pytest.raises(slr.StepError, match="refuted"):
        write("b.md", own)


@pytest.mark.parametrize("seed", range(4))
def test_the_sheets_data_can_be_worked_by_hand(seed):
    data = MatrixExample(tidy_design(seed), 4)
    assert all(value == round(value) for value in (*data.entries(m.beta_hat), data.value(m.RSE)))


def test_the_coefficient_table_fits_its_slide(advertising, tmp_path, compiles):
    slr.notes(tmp_path / "s.tex", "multiple-inference", slides=True, data=advertising, figures=False)
    assert "The table of coefficients" in compiles(tmp_path / "s.tex")


def test_the_printed_normal_equations_have_the_printed_solution(write, shared):
    data = from_file(shared / "data/Auto.csv", "mpg", "horsepower", "weight", "year")
    text = write("n.md", "multiple-normal-equations", data=data)
    gram, products, solution = (
        np.array([row.split("&") for row in each.split(r"\\")], float)
        for each in re.findall(r"\\begin\{pmatrix\}([-\d.&\\\s]*)\\end\{pmatrix\}", text)
    )
    assert pytest.approx(solution, rel=5e-4) == np.linalg.solve(gram, products).T
