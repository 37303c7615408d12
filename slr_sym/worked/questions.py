"""Questions on data for a problem sheet, each written together with its solution."""

import itertools
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from slr_sym.document.blocks import Block, Paragraph, Table, cells
from slr_sym.document.printer import equalities
from slr_sym.document.prose import Prose, joined, listed, prose, say
from slr_sym.errors import InputError
from slr_sym.language.nodes import Expression, i
from slr_sym.language.setting import x, y
from slr_sym.proof import Model, ordinary
from slr_sym.worked.examples import WorkedExample
from slr_sym.worked.rounding import Rounding
from slr_sym.worked.sample import Sample
from slr_sym.worked.tables import hand_table
from slr_sym.worked.values import CRITICAL, MOMENTS, Values

_ROWS = 6


@dataclass(frozen=True)
class LetteredPart:
    """One lettered part of a question, and its solution."""

    text: Prose
    solution: tuple[Block, ...]


class WorkedQuestion(WorkedExample):
    """What the function under `@d.exercise` writes on. `ask` sets a part; what follows is its solution."""

    def __init__(self, sample: Sample, digits: int | Rounding, model: Model) -> None:
        super().__init__(sample, digits, model)
        self.uses_data = False
        self._asked: list[tuple[Prose, int]] = []

    def ask(self, text: str, *items: Any) -> None:
        """The next part of the question. Each `{}` takes an item, as in `say`."""
        self._asked.append((say(text, *items), len(self.blocks)))
        self.blocks.append(Paragraph(Prose()))  # so that its lines do not join those of the part before

    def tabulate_sums(self) -> None:
        """As a solution: the table of deviations and their products, and the five numbers that it gives."""
        table = hand_table(self)
        self.say("From {}, {}.", table, listed(map(self.equals, MOMENTS.values())))
        self.blocks.append(table)

    def _lookup(self, values: Values | None) -> Any:
        self.uses_data = True
        return super()._lookup(values)

    @property
    def tasks(self) -> list[LetteredPart]:
        """The parts that were asked."""
        if not self._asked or self._asked[0][1]:
            raise InputError("an exercise must `ask` before it writes a solution")
        ends = [*(start for _, start in self._asked[1:]), len(self.blocks)]
        parts = zip(self._asked, ends, strict=True)
        return [LetteredPart(text, tuple(self.blocks[start + 1 : end])) for (text, start), end in parts]

    def as_needed(self, *quantities: Expression) -> list[Expression]:
        """`quantity = value` for each, with the digits that a student needs to reach the printed answers.

        They are among the slope, its standard error, the critical value, RSS and TSS.
        """
        answers = {q.definition: self._finite(q) for q in (ordinary.t, ordinary.r_squared)}
        answers |= self.ends(ordinary.slope, CRITICAL * ordinary.estimated_se(ordinary.slope))
        numerals = self.numerals(answers, self.digits)
        return [equalities(quantity, numerals[quantity]) for quantity in quantities]


@cache
def tidy_sample(seed: int) -> Sample:
    """Small whole numbers whose means, coefficients and residual standard error are whole numbers too."""
    random = np.random.RandomState(seed)
    residuals = np.array([row for row in itertools.product(range(-3, 4), repeat=_ROWS) if sum(row) == 0])
    residuals = residuals[np.isin((residuals**2).sum(axis=1) / (_ROWS - 2), [1, 4, 9])]
    while True:
        across = np.sort(random.randint(1, 13, _ROWS))
        spread = ((across - across.mean()) ** 2).sum()
        choices = residuals[residuals @ across == 0]
        is_tidy = across.sum() % _ROWS == 0 and spread in (16, 36, 64, 100)
        if is_tidy and len(set(across)) > 4 and len(choices):
            up = random.randint(4, 12) + random.randint(1, 4) * across + choices[random.randint(len(choices))]
            return Sample(across, up, tidy=True)


def data_of(sample: Sample) -> list[Block]:
    """The opening of a question on a tidy sample."""
    rows = cells(x[i], *sample.x), cells(y[i], *sample.y)
    table = Table("question", prose("The data."), "l" + "r" * _ROWS, cells(i, *range(1, _ROWS + 1)), rows)
    return [Paragraph(say("Use the data in {}.", table)), table]


def summary_of(sample: Sample, digits: int) -> list[Block]:
    """The opening of a question on reading a fit."""
    data = WorkedQuestion(sample, digits, ordinary)
    given = data.as_needed(ordinary.slope, ordinary.estimated_se(ordinary.slope), ordinary.rss, ordinary.tss)
    text = say(
        "The regression of {} on {}, with {} observations, gives {}.",
        *(data.y_name, data.x_name, str(data.fit.n), listed([data.equals(ordinary.intercept), *given])),
    )
    return [Paragraph(joined(" ", [text, sample.note]))]
