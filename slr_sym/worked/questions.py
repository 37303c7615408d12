"""Questions on data for a problem sheet, each written together with its solution."""

import itertools
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from slr_sym.document.blocks import Block, Paragraph, Table, cells
from slr_sym.document.printer import Numeral
from slr_sym.document.prose import Prose, joined, listed, prose, say
from slr_sym.errors import InputError
from slr_sym.language.nodes import i
from slr_sym.language.setting import x, y
from slr_sym.proof import Model, ordinary
from slr_sym.worked.examples import WorkedExample
from slr_sym.worked.numerals import as_given
from slr_sym.worked.residual_checks import findings
from slr_sym.worked.rounding import Rounding
from slr_sym.worked.sample import Sample
from slr_sym.worked.tables import hand_table
from slr_sym.worked.taught import Taught
from slr_sym.worked.values import CRITICAL, MOMENTS, Values

_ROWS = 6
# The names, the range of the predictor, and the true intercept, slope and σ
_SETTINGS = [
    ("hours of study", "exam mark", (2, 20), 38, 1.7, 9),
    ("fertiliser", "yield", (20, 120), 24, 0.11, 4),
    ("age of car", "price", (1, 12), 23, -1.4, 3.5),
    ("altitude", "temperature", (0.2, 3), 19, -6, 3),
    ("rainfall", "growth", (30, 90), 12, 0.06, 3),
]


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


@cache
def made_up_sample(seed: int) -> Sample:
    """A few dozen points on a line with normal errors, in a setting that a student can picture."""
    random = np.random.RandomState(seed)
    x_name, y_name, (low, high), intercept, slope, sigma = _SETTINGS[random.randint(len(_SETTINGS))]
    while True:
        across = random.uniform(low, high, random.randint(18, 41)).round(1)
        up = (intercept + slope * across + random.normal(0, sigma, len(across))).round(1)
        sample = Sample(across, up, x_name, y_name, "The data are simulated.")
        if not findings(sample):
            return sample


def output_of(sample: Sample, digits: int | Rounding, taught: Taught) -> list[Block]:
    """The opening of a question on reading a fit: what a program prints, as far as it was taught."""
    data, fit = WorkedQuestion(sample, digits, ordinary), sample.fit
    width = 3 if Taught.ERRORS in taught else 2
    rows = (
        cells("Intercept", *map(data.number, (fit.intercept, fit.intercept_se))),
        cells(data.x_name, *map(data.number, (fit.slope, fit.slope_se))),
    )
    head, caption = (
        cells("", "Estimate", "Std. error"),
        say("The regression of {} on {}.", data.y_name, data.x_name),
    )
    table = Table("output", caption, "lrr"[:width], head[:width], tuple(row[:width] for row in rows))
    sums = {Taught.ERRORS | Taught.SHARE: ordinary.rss, Taught.SHARE: ordinary.tss, Taught.TEST: CRITICAL}
    given = [data.equals(quantity) for needed, quantity in sums.items() if needed & taught]
    across = sample.points[0]
    sentences = [
        say("A program fits a line to {} observations, and prints {}.", str(fit.n), table),
        say("It also gives {}.", listed(given)) if given else "",
        say("The last is the critical value at the 5% level.") if Taught.TEST in taught else "",
        say(
            "The values of {} run from {} to {}.",
            data.x_name,
            *(Numeral(as_given(end)) for end in (across.min(), across.max())),
        ),
        sample.note,
    ]
    return [Paragraph(joined(" ", sentences)), table]
