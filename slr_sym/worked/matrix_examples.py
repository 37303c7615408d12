"""Worked examples and questions for results in matrix form, on all the predictors at once."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from slr_sym.document.blocks import Display, Step, Table, cells
from slr_sym.document.printer import equalities
from slr_sym.document.prose import Prose, listed, say
from slr_sym.language.matrix_setting import MatrixSetting
from slr_sym.language.nodes import Expression, shape
from slr_sym.proof import Derivation, Model
from slr_sym.proof.matrices.model import MatrixModel, linear
from slr_sym.worked.examples import WorkedExample
from slr_sym.worked.numerals import Number, as_given
from slr_sym.worked.on_design import OnDesign
from slr_sym.worked.questions import WorkedQuestion
from slr_sym.worked.rounding import Rounding
from slr_sym.worked.sample import Sample
from slr_sym.worked.values import Values, signed

_TOPICS = ("multiple-regression", "beyond-least-squares")
_ROWS, _LONGEST_FLAT = 6, 5


def in_matrix_form(derivation: Derivation) -> bool:
    """Whether it belongs with y = Xβ + ε, and so has its examples on all the predictors."""
    settings = (derivation.model.setting, *(result.setting for result in derivation.results))
    return derivation.topic in _TOPICS or any(isinstance(each, MatrixSetting) for each in settings)


class MatrixExample(OnDesign, WorkedExample):
    """What the function under `@d.example` writes on, for a result in matrix form."""

    def __init__(
        self, sample: Sample, digits: int | Rounding, model: Model = linear, on_slide: bool = False
    ) -> None:
        super().__init__(sample, digits, model)
        self.on_slide = on_slide
        self.tables: list[Table] = []
        if isinstance(model, MatrixModel):
            self._model = model

    def work(self, subject: Any, formula: Any = None, *, values: Values | None = None) -> None:
        """As for a line. A vector or a small matrix is given by its entries."""
        left, right, needs = self._equation(subject, formula)
        if not shape(left):
            return super().work(subject, formula, values=values)
        unchecked = [need for need in needs if not self._is_met(need, subject, values)]
        is_flat = self.design.width <= _LONGEST_FLAT
        stages = dict.fromkeys([left, right, self.matrix(right, values, flat=is_flat)])
        reason = say("if {}", listed(unchecked)) if unchecked else Prose()
        return self._add(Step("=", equalities(*[*stages][1:]), reason, left))

    def show(self, *formulas: Expression) -> None:
        """Formulas on a line of their own, such as the fitted `equation`. They are not checked."""
        self.blocks.append(Display(formulas))

    def display(self, *matrices: Expression, values: Values | None = None) -> None:
        """Each small matrix with its entries, side by side."""
        self.show(*(equalities(each, self.matrix_in_full(each, values)) for each in matrices))

    def table(
        self,
        caption: str | Prose,
        head: Iterable[Any],
        rows: Iterable[Iterable[Any]],
        foot: Iterable[Any] = (),
    ) -> None:
        """A table to stand after the example. Its first column names the rows."""
        names, last, body = cells(*head), cells(*foot), tuple(cells(*row) for row in rows)
        columns = "l" + "r" * (len(names) - 1)
        self.tables.append(Table("example", say(caption), columns, names, body, (last,) if last else ()))

    def datum(self, value: Number) -> Expression:
        """A value as it was typed: an item for a sentence."""
        return signed(as_given(value))

    def written_by(self, write: Callable[[Any], object]) -> bool:
        """Run an author's function, and put its tables last."""

        def with_tables(example: MatrixExample) -> None:
            write(example)
            self.blocks += self.tables

        return super().written_by(with_tables)


class MatrixQuestion(MatrixExample, WorkedQuestion):
    """What the function under `@d.exercise` writes on, for a result in matrix form."""

    def _numbers(self, formula: Any, values: Values | None) -> Any:
        self.uses_data = True
        return super()._numbers(formula, values)


@cache
def tidy_design(seed: int) -> Sample:
    """Two centred, correlated predictors in small whole numbers, whose fit and RSE are whole numbers too."""
    random = np.random.RandomState(seed)
    centred = np.array([row for row in itertools.product(range(-2, 3), repeat=_ROWS) if sum(row) == 0])
    residuals = centred[(centred**2).sum(axis=1) == 4 * (_ROWS - 3)]
    while True:
        first, second = centred[random.randint(len(centred), size=2)]
        first = np.sort(first)
        determinant = (first @ first) * (second @ second) - (first @ second) ** 2
        choices = residuals[(residuals @ first == 0) & (residuals @ second == 0)]
        if first @ second and determinant in (20, 40, 80, 100) and len(choices):
            mean = random.randint(12, 20) + random.randint(3, 5) * first + random.choice([-1, 1]) * second
            up = mean + choices[random.randint(len(choices))]
            return Sample(first, up, tidy=True, further=(Sample(second, up, tidy=True),))
