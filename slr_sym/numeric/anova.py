"""The analysis of variance of a fit."""

from typing import Any, NamedTuple

import numpy as np

from slr_sym.numeric.text_tables import Cells, aligned, html_table, number


class AnovaRow(NamedTuple):
    """One source of variation."""

    df: Any
    sum_sq: Any
    mean_sq: Any


AnovaRow.df.__doc__ = "Its degrees of freedom."
AnovaRow.sum_sq.__doc__ = "Its sum of squares."
AnovaRow.mean_sq.__doc__ = "The sum of squares over the degrees of freedom."


class Anova(NamedTuple):
    """TSS, split into what the line explains and what it leaves. It prints as a table."""

    regression: AnovaRow
    residual: AnovaRow
    total: AnovaRow
    f: Any
    pvalue: Any

    def __str__(self) -> str:
        return repr(self) if np.ndim(self.f) else "\n".join(aligned(self._cells()))

    def _repr_html_(self) -> str | None:
        return None if np.ndim(self.f) else html_table("Analysis of variance", *self._cells())

    def _cells(self) -> Cells:
        def cells(row: AnovaRow) -> list[str]:
            return [str(row.df), number(row.sum_sq), number(row.mean_sq)]

        return [
            ["", "Df", "Sum Sq", "Mean Sq", "F value", "Pr(>F)"],
            ["Regression", *cells(self.regression), number(self.f, 4), number(self.pvalue, 3)],
            ["Residuals", *cells(self.residual), "", ""],
            ["Total", *cells(self.total)[:2], "", "", ""],
        ]


Anova.regression.__doc__ = "What the line explains: ESS."
Anova.residual.__doc__ = "What it leaves: RSS."
Anova.total.__doc__ = "Their sum: TSS."
Anova.f.__doc__ = "The F statistic for a zero slope."
Anova.pvalue.__doc__ = "Its p-value."
