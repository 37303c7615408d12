"""The values that several predictors give to formulas in matrices, and phrases about their joint fit."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from flint import fmpq_mat

from slr_sym import example
from slr_sym.document.printer import Numeral, equalities
from slr_sym.document.prose import Emphasis, Prose, prose, say
from slr_sym.errors import InputError
from slr_sym.language import nodes as node
from slr_sym.language.laws import critical_t
from slr_sym.language.matrices import Determinant, Element, Inverse, Trace, Transpose, grid, p
from slr_sym.language.matrix_setting import has_letters
from slr_sym.language.nodes import Expression, Index, Phrase, Relation, shape, term
from slr_sym.language.setting import sigma
from slr_sym.language.walk import contents
from slr_sym.matrix_values import ThroughData
from slr_sym.numeric import student
from slr_sym.proof.matrices.model import linear
from slr_sym.proof.matrices.quantities import full
from slr_sym.worked.design import design_of
from slr_sym.worked.matrix_numbers import MatrixNumbers, picked, rational
from slr_sym.worked.numerals import WIDE, Number, as_given, column, decimal, p_value
from slr_sym.worked.residual_checks import Symptom, joint_findings
from slr_sym.worked.sample import Floats, Sample
from slr_sym.worked.values import LEVEL, SIGNS, NotSupplied, Values, signed
from slr_sym.worked.words import SAFE_NAME, FitInWords, percentage

_CRITICAL = critical_t(full.df)
_LONGEST_NAME, _MOST_TERMS, _LONGEST_EQUATION = 24, 5, 60
_NUMBER_LENGTH = 6
_SMALLEST_P = 1e-300
_MOST_EXACT_DIGITS = 12


def _is_in_matrices(formula: Expression) -> bool:
    return has_letters(formula) or not {p, _CRITICAL}.isdisjoint(contents(formula))


class OnDesign(FitInWords):
    """X is a column of ones and every predictor, and y is the response.

    In `values`, a letter takes an array, an expression or `columns`, and an index takes its row's number.
    A formula without matrices is about the line on the first predictor, over the same rows.
    """

    def __init__(self, sample: Sample, *rest: Any) -> None:
        self.design = design_of(sample)
        super().__init__(self.design.samples[0], *rest)
        named = [each.x_name for each in self.design.samples]
        if max(map(len, named)) > _LONGEST_NAME:  # cut short, two names could be alike
            named = [""] * len(named)
        self.symbols = [Phrase(f"<x>_{{{k}}}") for k in range(1, self.design.width)]
        self.names = [
            prose(Emphasis(name) if name else x) for name, x in zip(named, self.symbols, strict=True)
        ]
        """Each predictor's, for a sentence."""
        self.terms = [
            prose("Intercept"),
            *(prose(name or x) for name, x in zip(named, self.symbols, strict=True)),
        ]
        """Each coefficient's, for a table."""
        self.x_name = self.names[0]
        self._model = linear

    # Values

    def columns(self, places: Iterable[int]) -> ThroughData:
        """Some columns of X, as a letter's value. The ones are column 0."""
        return picked(list(places))

    def standardised(self) -> tuple[ThroughData, ThroughData]:
        """Values for X and y: the predictors without the ones, and the response, with mean 0 and SD 1."""
        sums, size = self.design.gram, self.design.size
        lines = []
        for k in range(1, self.design.width + 1):
            spread = sums[k, k] - sums[0, k] ** 2 / size
            scale = rational(math.sqrt((size - 1) / float(spread))) if spread else 1
            lines.append([-scale * sums[0, k] / size, *(scale * (k == m) for m in range(1, sums.nrows()))])
        predictors, response = (fmpq_mat(each).transpose() for each in (lines[:-1], lines[-1:]))
        return ThroughData(predictors, is_tall=True), ThroughData(response, is_tall=True)

    def _without_moments(self, formula: Expression) -> Expression:
        if isinstance(formula, node.Moment):
            return self._model.collect(formula)
        if not any(isinstance(part, node.Moment) for part in contents(formula)):
            return formula
        if isinstance(formula, node.Named):
            return self._without_moments(formula.definition)
        return node.rebuilt(formula, map(self._without_moments, node.parts(formula)))

    def _numbers(self, formula: Any, values: Values | None) -> MatrixNumbers:
        rows = {s: term(value) for s, value in (values or {}).items() if isinstance(s, Index)}
        given = {s: value for s, value in (values or {}).items() if s not in rows}
        formula = self._without_moments(node.substitute(term(formula), rows) if rows else term(formula))
        if node.free_indices(node.rows(formula)):
            raise InputError(f"{formula} has a value in each row: name one row, or plot `each_row`")
        if _CRITICAL in contents(formula) and self.df > 0:
            given[_CRITICAL] = student.critical(LEVEL, self.df)
        return MatrixNumbers(formula, self.design, given)

    def _finite(self, formula: Any, values: Values | None = None) -> Decimal:
        if not _is_in_matrices(term(formula)):
            own = {s: value for s, value in (values or {}).items() if s in contents(term(formula))}
            return super()._finite(formula, own)
        if shape(term(formula)):
            raise InputError(f"{formula} is not one number: take its `entries`")
        return self._numbers(formula, values).entries()[0][0]

    def _holds(self, relation: Relation, values: Values | None) -> bool | None:
        if not (_is_in_matrices(relation.lhs) or _is_in_matrices(relation.rhs)):
            return super()._holds(
                relation, {s: v for s, v in (values or {}).items() if s in contents(relation.gap)}
            )
        gap = relation.gap
        try:
            if isinstance(relation.lhs, Determinant):  # NoNumber, if it is singular
                self._finite(Trace(Inverse(relation.lhs.args[0])), values)
                return True
            if shape(gap) and relation.op != "=":
                return None
            value = self._finite(Trace(Transpose(gap) * gap) if shape(gap) else gap, values)
        except NotSupplied:
            return None
        return value.compare(0) in SIGNS[relation.op]

    def entries(self, formula: Any, values: Values | None = None) -> Floats:
        """A matrix's value, as an array. A vector is flat."""
        found = np.array(self._numbers(formula, values).entries(), float)
        return found.ravel() if 1 in found.shape else found

    def each_row(self, formula: Any, values: Values | None = None) -> Floats:
        """A vector's value in each row, as for the residuals; or the diagonal of an n × n matrix."""
        return self._numbers(formula, values).each_row()

    def value_of_each(self, vector: Expression, values: Values | None = None) -> list[Expression]:
        """A vector's entries, rounded for printing."""
        return [signed(self.written(each)) for row in self._numbers(vector, values).entries() for each in row]

    def matrix(self, formula: Any, values: Values | None = None, *, flat: bool = False) -> Expression:
        """A matrix's value, rounded for printing. A `flat` column is written as a row, transposed."""
        rows = [list(map(self.written, row)) for row in self._numbers(formula, values).entries()]
        if flat and len(rows[0]) == 1 < len(rows):
            return Transpose(grid([signed(each) for (each,) in rows]))
        return grid(*(list(map(signed, row)) for row in rows))

    def matrix_in_full(self, formula: Any, values: Values | None = None) -> Expression:
        """Unrounded if every entry is a short decimal: a system of rounded sums has another solution."""
        rows = self._numbers(formula, values).entries()
        lengths = (len(decimal(each).normalize(WIDE).as_tuple().digits) for row in rows for each in row)
        if max(lengths) > _MOST_EXACT_DIGITS:
            return self.matrix(formula, values)
        return grid(*([signed(as_given(each)) for each in row] for row in rows))

    def percent(self, share: Expression, values: Values | None = None) -> str:
        """A share as a percentage, without its sign."""
        return percentage(self.value(share, values))

    def as_column(self, values: Sequence[Number]) -> list[Expression]:
        """Data for a table, to one number of decimals."""
        return list(
            map(
                Numeral, column(values, max(abs(decimal(each)) for each in values) or 1, self.digits, spare=3)
            )
        )

    def written(self, value: Number) -> str:
        """LaTeX for a value, as the whole document rounds it. One that is exactly whole has no decimals."""
        is_whole = (
            decimal(value) == int(value) and abs(value) < 10**self.digits if math.isfinite(value) else False
        )
        return as_given(value) if is_whole else super().written(value)

    def numerals(
        self, targets: Mapping[Expression, Decimal], digits: int, values: Values | None = None
    ) -> dict[Expression, Expression]:
        """As for a line. An entry or a product that is a number counts as one operand."""
        parts = [part for formula in targets for part in _numbers_in(formula)]
        names: dict[Expression, Expression] = {
            part: part if isinstance(part, node.Named) else node.Named("#1", part, part) for part in parts
        }
        if any(map(shape, names)):
            return {}
        named = {node.substitute(formula, names): value for formula, value in targets.items()}
        unnamed = {name: part for part, name in names.items()}
        found = super().numerals(named, digits, values)
        return {unnamed.get(operand, operand): numeral for operand, numeral in found.items()}

    # The fit

    @property
    def has_one_predictor(self) -> bool:
        return self.design.width == 2

    @property
    def df(self) -> int:
        return self.design.size - self.design.width

    @property
    def has_scatter(self) -> bool:
        return self.df > 0 and self._finite(full.rss) > 0

    @property
    def symptoms(self) -> tuple[Symptom, ...]:
        return super().symptoms if self.has_one_predictor else joint_findings(self.design)

    def t_chance(self, statistic: float) -> tuple[float, Expression]:
        """The two-sided p-value of a t on the residuals' degrees of freedom, and the same for printing."""
        chance, logarithm = student.two_sided(statistic, self.df)
        return chance, Numeral(p_value(chance, logarithm, self.digits))

    def f_chance(self, statistic: float, top: int) -> tuple[float, Expression]:
        """The same for an F on `top` and the residuals' degrees of freedom."""
        from scipy.special import fdtrc

        if top == 1:
            return self.t_chance(math.sqrt(statistic))
        chance = float(fdtrc(top, self.df, statistic))
        return chance, Numeral(self.rounding.numeral(chance) if chance > _SMALLEST_P else "< 10^{-300}")

    def simulated_model(self) -> Prose:
        """The model that the built-in data are drawn from."""
        first, *slopes = example.COEFFICIENTS
        terms = " + ".join(f"{'' if slope == 1 else slope} <x>_{k}" for k, slope in enumerate(slopes, 1))
        model = Phrase(f"<y> = {first} + {terms} + <error>")
        return say(
            "{}, with independent normal errors and {}",
            model,
            equalities(sigma, Numeral(as_given(example.MULTIPLE_SIGMA))),
        )

    @property
    def has_short_names(self) -> bool:
        """Whether the columns' names are safe in mathematics, and short enough for the fitted equation."""
        names = [self.sample.y_name, *(sample.x_name for sample in self.design.samples)]
        length = sum(len(name) + _NUMBER_LENGTH for name in names)
        return all(map(SAFE_NAME.fullmatch, names)) and length <= _LONGEST_EQUATION

    def equation(self, with_errors: bool = False) -> Expression:
        """The fitted equation, in the columns' names where those are short and safe in mathematics."""
        estimates = self._numbers(full.estimates, None).entries()
        left, symbols = r"\hat{<y>}", [rf"\, {symbol.label}" for symbol in self.symbols]
        if self.has_short_names:
            left = rf"\widehat{{\text{{{self.sample.y_name}}}}}"
            symbols = [rf"\, \text{{{sample.x_name}}}" for sample in self.design.samples]
        terms = [
            f"{'-' if value < 0 else '+'} {self.written(abs(value))} {symbol}"
            for (value,), symbol in zip(estimates[1:], symbols, strict=True)
        ]
        if len(terms) > _MOST_TERMS - 1:
            terms[2:-1] = [r"+ \cdots"]
        return Phrase(f"{left} = {self.written(estimates[0][0])} {' '.join(terms)}")

    def coefficients_in_words(self) -> Prose:
        """What the first slope says. It compares observations; it is not an effect."""
        slope = self._finite(Element(full.estimates, term(2)))
        step = "day that passes" if self.sample.dated else say("extra unit of {}", self.x_name)
        others = self.names[1] if len(self.names) == 2 else "the other predictors"
        among = "On average" if self.has_one_predictor else say("At fixed values of {}", others)
        change = Numeral(self.written(abs(slope))), "lower" if slope < 0 else "higher"
        average = "" if self.has_one_predictor else " on average"
        return say("{}, {} is {} {}{} for each {}.", among, self.y_name, *change, average, step)

    def share_in_words(self) -> Prose:
        """What R² says."""
        subject = "The predictor accounts" if self.has_one_predictor else "The predictors account"
        share = self.percent(full.r_squared)
        return say("{} for {}% of the variation in {} about its mean.", subject, share, self.y_name)

    def round_point(self) -> Sequence[Decimal]:
        """A row of X with round values of the predictors, each near its mean."""
        spreads = self.design.points[:, 1:-1].std(axis=0)
        means = self.design.points[:, 1:-1].mean(axis=0)
        pairs = zip(means, spreads, strict=True)
        return [Decimal(1), *(round(decimal(mean), -decimal(spread).adjusted()) for mean, spread in pairs)]


def _numbers_in(formula: Expression) -> Iterable[Expression]:
    """Its names, its largest parts that are numbers read from matrices, and any matrix outside those."""
    operands = node.parts(formula)
    reads = all if isinstance(formula, node.Times) else any
    if shape(formula) or isinstance(formula, node.Named) or reads(map(shape, operands)):
        return [formula]
    return [inner for operand in operands for inner in _numbers_in(operand)]
