import datetime

import numpy as np
import pytest
from matplotlib.figure import Figure

import slr_sym as slr
from slr_sym import example, fit
from slr_sym.publish import Sample, figures
from slr_sym.worked.figures.fitted import rss_at
from slr_sym.worked.simulation import simulated_fits


@pytest.fixture
def ax():
    return Figure().add_subplot()


def test_scatter_draws_the_fitted_line_and_each_residual(ax):
    assert figures.scatter(example.x, example.y, ax, notation="kutner") is ax
    line = fit(example.x, example.y)
    across, up = ax.lines[1].get_data()
    assert up == pytest.approx(line.intercept + line.slope * across)
    lengths = [top[1] - bottom[1] for top, bottom in ax.collections[0].get_segments()]
    assert sum(np.square(lengths)) == pytest.approx(line.rss)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("$X$", "$Y$")


@pytest.mark.parametrize("part", ["TSS", "ESS", "RSS"])
def test_the_segments_of_a_part_square_to_its_sum(ax, part):
    figures.partition(example.x, example.y, ax, part=part)
    squares = sum((top[1] - bottom[1]) ** 2 for top, bottom in ax.collections[0].get_segments())
    assert squares == pytest.approx(getattr(fit(example.x, example.y), part.lower()))


def test_the_bowl_is_the_sum_of_squares():
    a, b = np.array([0.0, 2.0, 5.0]), np.array([1.0, 3.0, -1.0])
    direct = ((example.y[:, None] - a - b * example.x[:, None]) ** 2).sum(axis=0)
    assert rss_at(Sample(example.x, example.y), a, b) == pytest.approx(direct)


def test_the_prediction_band_is_the_interval(ax):
    across, low = figures.bands(example.x, example.y, ax, level=0.9).lines[2].get_data()
    assert low == pytest.approx(fit(example.x, example.y).prediction_interval(across, 0.9).low)


def test_coverage_marks_exactly_the_intervals_that_miss(ax):
    hits, misses = (lines.get_segments() for lines in figures.coverage(ax).collections)
    assert len(hits) + len(misses) == 100 and misses
    assert all(low[1] <= example.SLOPE <= high[1] for low, high in hits)
    assert not any(low[1] <= example.SLOPE <= high[1] for low, high in misses)


def test_the_derived_curve_has_the_spread_of_the_simulation(ax):
    across, density = figures.slope_distribution(ax).lines[0].get_data()
    variance = np.trapezoid((across - example.SLOPE) ** 2 * density, across)
    assert variance == pytest.approx(simulated_fits().slope.var(), rel=0.05)


def test_a_figures_symbols_are_the_notations(ax):
    assert figures.slope_distribution(ax, notation="kutner").get_xlabel() == "$b_1$"
    assert figures.rss_contours(example.x, example.y, ax, notation="kutner").get_ylabel() == "slope $a_1$"
    legend = figures.partition(example.x, example.y, Figure().add_subplot(), notation="kutner").get_legend()
    assert r"$\mathrm{SSE}$" in [text.get_text() for text in legend.texts]


def test_the_t_density_is_scipys(ax):
    from scipy import stats

    across, density = figures.t_densities(ax, t=-2.5, df=7).lines[1].get_data()
    assert density == pytest.approx(stats.t.pdf(across, 7))


def test_names_are_never_read_as_mathematics(ax):
    figures.scatter([1, 2, 3], [1, 3, 2], ax, labels=(r"$\input{x}$", r"a\$b$ Größe"))
    ax.figure.draw_without_rendering()
    for label, name in ((ax.xaxis.label, r"$\input{x}$"), (ax.yaxis.label, r"a\$b$ Größe")):
        assert label._preprocess_math(label.get_text()) == (name, False)


def test_a_large_sample_is_thinned_but_fitted_whole(ax):
    x = np.arange(50_000.0)
    points, line = figures.scatter(x, np.sqrt(x), ax).lines
    assert len(points.get_xdata()) == 2000
    assert line.get_ydata()[0] == pytest.approx(fit(x, np.sqrt(x)).intercept)


def test_figures_take_weights_and_any_dates():
    days = [datetime.date(1970, 1, day) for day in (2, 3, 5, 9)]
    y, weights = [1, 3, 2, 8], [1, 9, 2, 0.5]
    ax = figures.bands(days, y, ax=Figure().add_subplot(), weights=weights)
    (line,) = ax.lines
    assert list(line.get_xdata()) == [1, 8]
    assert list(line.get_ydata()) == list(slr.fit([1, 2, 4, 8], y, weights=weights).predict([1, 8]))
    assert ax.collections[0].get_sizes().argsort().tolist() == [3, 0, 2, 1]
    assert "Jan" in str(ax.get_xticklabels()) + ax.xaxis.get_major_formatter().get_offset()
