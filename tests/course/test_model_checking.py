"""The residual plots show the numbers that their labels name."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

import slr_sym as slr
from slr_sym.course.model_checking import standardised_residuals, studentised
from slr_sym.errors import InputError
from slr_sym.symbols import e, h, i, j, total
from slr_sym.typeset import get_notation
from slr_sym.worked.plots import Medium, Plot, drawn

FIGURE, _ = standardised_residuals.figures.values()
ISLR = get_notation("islr")
X, Y = np.array([1.0, 2, 3, 5, 8, 13]), np.array([2.0, 5, 4, 11, 9, 30])


def plot_of(x, y):
    return Plot(slr.Sample(x, y), 4, ISLR, Figure())


@pytest.mark.parametrize("offset", [0, 1e15])
def test_both_panels_hold_the_standardised_residuals(offset):
    design = np.vander(X, 2)
    hat = design @ np.linalg.pinv(design)
    residuals = Y - hat @ Y
    wanted = residuals / np.sqrt(residuals @ residuals / 4 * (1 - np.diag(hat)))
    plot = plot_of(X + offset, Y)
    FIGURE.draw(plot)
    left, right = (ax.lines[0].get_data() for ax in plot.canvas.axes)
    np.testing.assert_allclose(left, [hat @ Y, wanted])
    np.testing.assert_allclose(right, [stats.norm.ppf((np.arange(6) + 0.5) / 6), np.sort(wanted)])


def test_the_studentised_residual_is_that_of_a_refit():
    def refitted(row):
        line = slr.fit(np.delete(X, row), np.delete(Y, row))
        spread = line.rse * np.sqrt(1 + line.leverage(X[row]))
        return (Y[row] - line.predict(X[row])) / spread

    np.testing.assert_allclose(slr.lambdify(studentised)(x=X, y=Y), [refitted(row) for row in range(6)])


def test_a_long_column_is_thinned_but_its_sums_are_not():
    x = np.arange(2500.0)
    y = np.sin(x)
    fit, shares = slr.fit(x, y), plot_of(x, y).each_row(e**2 / total(e**2))
    everywhere = fit.residuals(x, y) ** 2 / fit.rss
    assert len(shares) == 2000
    assert np.abs(shares[:, None] - everywhere).min(axis=1).max() < 1e-15


def test_a_formula_in_two_rows_is_refused():
    with pytest.raises(InputError, match="pair of rows"):
        plot_of(X, Y).each_row(h[i, j])


@pytest.mark.parametrize(("x", "y"), [(X, 2 * X), ([1, 2], [1, 3]), ([0, 0, 0, 1], [1, 2, 4, 9])])
def test_there_is_no_figure_where_a_residual_cannot_be_standardised(x, y):
    assert drawn(FIGURE, slr.Sample(x, y), 4, Medium(ISLR, "svg")) is None
