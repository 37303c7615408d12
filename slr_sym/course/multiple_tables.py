"""The tables of a multiple regression, with each entry from a quantity that the course derives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from slr_sym.course.multiple_inference import (
    R,
    c,
    combination_se,
    critical,
    f_statistic,
    q,
    r,
    restricted_rss,
)
from slr_sym.course.multiple_regression import RSS, beta_hat
from slr_sym.document.blocks import Table, cells
from slr_sym.document.prose import Prose, listed, prose, say
from slr_sym.language.nodes import Phrase
from slr_sym.proof.matrices.quantities import full

if TYPE_CHECKING:
    from slr_sym.worked.matrix_examples import MatrixExample

T, SIGNIFICANT = Phrase("<t>"), 0.05
estimate = c.T @ beta_hat


def picking(data: MatrixExample, place: int) -> list[int]:
    """The vector that picks out one coefficient. The intercept is in place 0."""
    return [int(k == place) for k in range(data.design.width)]


def dropping(data: MatrixExample, places: Sequence[int]) -> dict[Any, Any]:
    """The values of R, r and q for the hypothesis that these coefficients are zero."""
    return {R: [picking(data, place) for place in places], r: [0] * len(places), q: len(places)}


@dataclass(frozen=True)
class CoefficientTest:
    """One row of a coefficient table, and its p-value."""

    row: tuple[Prose, ...]
    chance: float


def coefficient_tests(data: MatrixExample) -> list[CoefficientTest]:
    """The t test of each coefficient against zero, and its interval."""
    tests = []
    for place, name in enumerate(data.terms):
        values = {c: picking(data, place)}
        chance, printed = data.t_chance(data.value(estimate / combination_se, values))
        numbers = (
            data.number(each, values) for each in (estimate, combination_se, estimate / combination_se)
        )
        interval = data.between(data.ends(estimate, critical * combination_se, values).values())
        tests.append(CoefficientTest(cells(name, *numbers, printed, interval), chance))
    return tests


def coefficient_table(data: MatrixExample, caption: Prose) -> Table:
    """Each estimate, with its standard error, its test and its interval."""
    head = cells("", "Estimate", "Std. error", T, "p-value", "95% interval")
    return Table("coefficients", caption, "lrrrrr", head, tuple(test.row for test in coefficient_tests(data)))


def tests_in_words(data: MatrixExample) -> Prose:
    """Which slopes differ clearly from zero, and which do not."""
    slopes = list(zip(data.names, coefficient_tests(data)[1:], strict=True))
    clear = [name for name, test in slopes if test.chance < SIGNIFICANT]
    unclear = [name for name, test in slopes if test.chance >= SIGNIFICANT]
    if not clear:
        return prose("At the 5% level, no slope differs clearly from zero.")
    if not unclear:
        which = "the slope" if data.has_one_predictor else "every slope"
        return say("At the 5% level, {} differs from zero.", which)
    return say(
        "At the 5% level we reject a zero slope for {}, but not for {}, given the others.",
        *(listed(clear), listed(unclear)),
    )


def comparison_table(data: MatrixExample, places: Sequence[int], caption: Prose) -> Table:
    """The fit without these coefficients against the full one, with its F test."""
    values, count = dropping(data, places), len(places)
    _, chance = data.f_chance(data.value(f_statistic, values), count)
    test = [data.number(each, values) for each in (restricted_rss - RSS, f_statistic)]
    rows = (
        cells("Restricted", data.df + count, data.number(restricted_rss, values), "", "", ""),
        cells("Full", data.df, data.number(RSS), *test, chance),
    )
    return Table(
        "nested",
        caption,
        "lrrrrr",
        cells("Fit", "df", RSS, say("Fall in {}", RSS), f_statistic, "p-value"),
        rows,
    )


def anova_table(data: MatrixExample) -> Table:
    """The sums of squares, and the F test that every slope is zero."""
    slopes = range(1, data.design.width)
    values = dropping(data, slopes)
    _, chance = data.f_chance(data.value(f_statistic, values), len(slopes))
    explained = (data.number(each, values) for each in (full.ess, full.ess / q, f_statistic))
    rows = (
        cells(say("Regression, {}", full.ess), len(slopes), *explained, chance),
        cells(say("Residual, {}", RSS), data.df, data.number(RSS), data.number(full.s_squared), "", ""),
    )
    foot = cells(say("Total, {}", full.tss), data.design.size - 1, data.number(full.tss), "", "", "")
    head = cells("Source", "df", "Sum of squares", "Mean square", f_statistic, "p-value")
    caption = say(
        """The analysis of variance. A mean square is a sum of squares over its degrees of freedom (df). Their
        ratio {} tests that every slope is zero.""",
        f_statistic,
    )
    return Table("anova", caption, "lrrrrr", head, rows, (foot,))
