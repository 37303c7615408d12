"""What least squares makes of a design matrix. The course shows that the estimates minimise the loss."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any

from slr_sym.language.build import sqrt
from slr_sym.language.matrices import Element, Identity, Inverse, Ones, Unit, extent
from slr_sym.language.matrix_setting import design, responses
from slr_sym.language.nodes import Expression, Named, Neg, Plus, Term, n, term
from slr_sym.typeset.notation import ISLR, literal, split_scripts, with_subscript


def bold(name: str) -> str:
    """The label of a matrix with a plain name, such as `C`, `X_1` or `Omega`. LaTeX is left as it is."""
    if not re.fullmatch(r"[A-Za-z]+(_?\d+|_[A-Za-z]+)?", name):
        return name
    base, mark, _ = split_scripts(ISLR[literal(name)])
    is_greek = re.fullmatch(r"\\[A-Za-z]+", base)
    symbol = rf"\boldsymbol{{{base}}}" if is_greek else rf"\mathbf{{{re.split(r'[_0-9]', name)[0]}}}"
    return with_subscript(symbol, mark) if mark else symbol


def row(matrix: Term, index: Any) -> Named:
    """Row i of a matrix, stood up as a column: xᵢ, of X. Rows count from 1."""
    place, label = term(index), getattr(matrix, "label", "")
    value = matrix.T @ Unit(extent(matrix).height, place)
    if letter := re.fullmatch(r"\\mathbf\{([A-Z])\}", label):
        return Named(rf"\mathbf{{{letter[1].lower()}}}_{{#1}}", value, place)
    return Named(r"[#2]_{#1}", value, place, matrix)


class LeastSquares:
    """The fit of the responses on the columns of `design`. `mark` is a subscript for all its names."""

    def __init__(self, design: Term, mark: str = "", response: Term = responses) -> None:
        self.design, self.response, self._mark = design, response, mark
        self.gram = design.T @ design
        self.inverse = Inverse(self.gram)

    def _named(self, label: str, definition: Expression) -> Named:
        if label.isidentifier():  # a role of the notation
            return Named(f"<{label}:{self._mark}>" if self._mark else label, definition)
        return Named(with_subscript(label, self._mark) if self._mark else label, definition)

    @cached_property
    def estimates(self) -> Named:
        """β̂."""
        return self._named(r"\hat{\boldsymbol{\beta}}", self.inverse @ self.design.T @ self.response)

    @cached_property
    def hat(self) -> Named:
        """H, which projects onto the columns of the design."""
        return self._named(r"\mathbf{H}", self.design @ self.inverse @ self.design.T)

    @cached_property
    def residual_maker(self) -> Named:
        """M = I - H."""
        return self._named(r"\mathbf{M}", Identity() - self.hat)

    @cached_property
    def fitted(self) -> Named:
        """ŷ."""
        return self._named(r"\hat{\mathbf{<y>}}", self.design @ self.estimates)

    @cached_property
    def residuals(self) -> Named:
        """e."""
        return self._named(r"\mathbf{<residual>}", self.response - self.design @ self.estimates)

    @property
    def df(self) -> Term:
        """n less the number of columns."""
        return Plus(n, Neg(extent(self.design).width))

    @cached_property
    def rss(self) -> Named:
        """The residual sum of squares."""
        return self._named("RSS", self.residuals.T @ self.residuals)

    @cached_property
    def s_squared(self) -> Named:
        """The residual mean square."""
        return self._named("s_squared", self.rss / self.df)

    @cached_property
    def rse(self) -> Named:
        """The residual standard error."""
        return self._named("RSE", sqrt(self.rss / self.df))

    @cached_property
    def response_mean(self) -> Named:
        """ȳ."""
        return Named(r"\bar{<y>}", Ones(n).T @ self.response / n)

    def _about_the_mean(self, vector: Term) -> Term:
        centred = vector - self.response_mean * Ones(n)
        return centred.T @ centred

    @cached_property
    def tss(self) -> Named:
        """The total sum of squares, about the mean."""
        return Named("TSS", self._about_the_mean(self.response))

    @cached_property
    def ess(self) -> Named:
        """The explained sum of squares, about the mean."""
        return self._named("ESS", self._about_the_mean(self.fitted))

    @cached_property
    def r_squared(self) -> Named:
        """The share of the total sum of squares that is explained."""
        return self._named("R_squared", 1 - self.rss / self.tss)

    def leverage(self, row: Expression, column: Expression | None = None) -> Named:
        """hᵢᵢ, or hᵢⱼ: an entry of H."""
        place = (row, row if column is None else column)
        mark = f",{self._mark}" if self._mark else ""
        return Named(f"<leverage>_{{#1#2{mark}}}", Element(self.hat, *place), *place)


full = LeastSquares(design)
"""The fit of y on all of X."""
