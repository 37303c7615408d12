"""A problem sheet and its solutions, made together so that they cannot disagree."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from slr_sym.course.laws import critical
from slr_sym.course.least_squares import intercept_estimate, slope_estimate
from slr_sym.course.quantities import (
    RSE,
    RSS,
    R_squared,
    Sxx,
    Sxy,
    Syy,
    intercept,
    s_squared,
    slope,
    x_mean,
    y_mean,
)
from slr_sym.course.standard_errors import error_variance_unbiased
from slr_sym.language.build import Eq
from slr_sym.language.nodes import i
from slr_sym.language.setting import beta1, x, y
from slr_sym.proof import Derivation, ordinary
from slr_sym.proof import blocks as proved
from slr_sym.publish import framing
from slr_sym.publish.argument import Argument, formulas_in
from slr_sym.publish.document import (
    Block,
    Chain,
    Display,
    Document,
    Emphasis,
    Heading,
    Math,
    Paragraph,
    Ref,
    Table,
    Terms,
    listed,
    prose,
)
from slr_sym.publish.numerals import numeral
from slr_sym.publish.sample import Sample
from slr_sym.publish.selection import Selection
from slr_sym.publish.voice import Voice
from slr_sym.publish.worked import Calculator, Part, as_blocks

_SHEET = (
    "centred-sums slope-estimate slope-unbiased intercept-unbiased slope-variance intercept-variance "
    "sum-of-squares-partition r-squared-correlation"
)
"""With no selection: as much of the core lecture as one sheet holds."""
_ROWS = 6


@dataclass(frozen=True)
class Exercise:
    """`question` is on both sheets; `space` only on the problem sheet; `answer` only in the solutions."""

    title: str
    question: Sequence[Block]
    answer: Sequence[Block]
    space: Sequence[Block] = ()


def _workings(derivation: Derivation) -> tuple[proved.Result, list[proved.Block]] | None:
    """The result to ask for, and the blocks from the first chain that leads to it."""
    found: dict[proved.Result, list[proved.Block]] = {}
    run: list[proved.Block] = []
    for block in derivation.blocks:
        if isinstance(block, proved.Result):
            found[block] = run
        if isinstance(block, proved.Result | proved.Cited):
            run = []
        elif isinstance(block, proved.Chain) or (run and isinstance(block, proved.Prose)):
            run.append(block)

    def merit(result: proved.Result) -> tuple[bool, bool, int]:
        steps = sum(len(block.steps) for block in found[result] if isinstance(block, proved.Chain))
        return steps > 1, result is derivation.main, steps

    best = max((result for result in found if result.key and not result.cited), key=merit, default=None)
    return None if best is None else (best, found[best])


def _with_gaps(chain: Chain) -> Chain:
    last = len(chain.steps) - 1
    return replace(
        chain,
        steps=tuple(s if k % 2 or k == last else replace(s, latex=None) for k, s in enumerate(chain.steps)),
    )


def _proof(derivation: Derivation, argument: Argument, fill_in: bool) -> Iterator[Exercise]:
    if (workings := _workings(derivation)) is None:
        return
    result, blocks = workings
    voice = argument.voice
    voice.forget()
    argument.start_afresh()
    prose_blocks = [b for b in blocks if isinstance(b, proved.Prose)]
    reasons = [step.reason for b in blocks if isinstance(b, proved.Chain) for step in b.steps]
    facts = list(dict.fromkeys(fact for text in (*reasons, *prose_blocks) for fact in text.references))
    question = list(argument.under(derivation.model))
    question += argument.recalled(
        [*formulas_in(blocks), *(side for fact in facts for side in formulas_in([fact]))], "Write"
    )
    if facts:
        question += [
            Paragraph(("You may use",)),
            *(voice.statement(fact, argument.aside(fact)) for fact in facts),
        ]
    answer = list(argument.blocks(blocks))
    fill_in &= any(isinstance(block, Chain) and len(block.steps) > 2 for block in answer)
    supposing = listed([voice.say("{}", fact) for fact in (*result.given, *result.conditions)])
    task = "Fill in the missing lines to show that" if fill_in else "Show that"
    question += [Paragraph(prose(*(["Suppose that ", supposing, ". "] if supposing else []), task))]
    question += [Display((voice.latex(result.statement),))]
    space = [_with_gaps(block) if isinstance(block, Chain) else block for block in answer] if fill_in else []
    yield Exercise(derivation.title, question, answer, space)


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
        if (
            across.sum() % _ROWS == 0
            and spread in (16, 36, 64, 100)
            and len(set(across)) > 4
            and len(choices)
        ):
            up = random.randint(4, 12) + random.randint(1, 4) * across + choices[random.randint(len(choices))]
            return Sample(across, up)


def _parts(title: str, opening: Sequence[Block], parts: Sequence[tuple[Part, list[Part]]]) -> Exercise:
    letters = [f"({letter})" for letter in "abcdefg"[: len(parts)]]
    tasks = Terms(tuple(((letter,), prose(task)) for letter, (task, _) in zip(letters, parts, strict=True)))  # type: ignore[arg-type]
    answer: list[Block] = []
    for letter, (_, (first, *rest)) in zip(letters, parts, strict=True):
        answer += as_blocks([prose(letter, " ", first), *rest])  # type: ignore[arg-type]
    return Exercise(title, [*opening, tasks], answer)


def _by_hand(c: Calculator) -> Exercise:
    say, error = c.voice.say, ordinary.estimated_se(slope)
    rows = [
        tuple(prose(Math(cell)) for cell in (c.voice.latex(name[i]), *map(str, values)))
        for name, values in ((x, c.sample.x), (y, c.sample.y))
    ]
    head = tuple(prose(Math(cell)) for cell in (c.voice.latex(i), *map(str, range(1, _ROWS + 1))))
    data, table = Table("tab:question", ("The data.",), "l" + "r" * _ROWS, head, tuple(rows)), c.hand_table()
    quantile = Math(f"{c.voice.latex(critical)} = {numeral(c.critical[critical], c.digits)}")
    sums = listed([c.equals(quantity) for quantity in (x_mean, y_mean, Sxx, Sxy, Syy)])
    exercise = _parts(
        "A fit by hand",
        [
            Paragraph(
                say(
                    "Use the data in {}, and assume that the errors are independent and normal.",
                    Ref(data.label),
                )
            ),
            data,
        ],
        [
            (
                say("Find {}, {}, {}, {} and {}.", x_mean, y_mean, Sxx, Sxy, Syy),
                [say("From {}, {}.", Ref(table.label), sums)],
            ),
            (
                say("Find the least squares line."),
                [
                    say("The line is {}, since", Math(c.equation())),
                    *(c.result(d.statement) for d in (slope_estimate, intercept_estimate)),
                ],
            ),
            (
                say("Find {}, {} and {}.", RSS, RSE, R_squared),
                [
                    say("From those sums,"),
                    c.result(error_variance_unbiased["shortcut"].statement),
                    c.line(RSE),
                    c.line(R_squared),
                ],
            ),
            (
                say("Find the slope's standard error, and its 95% confidence interval. Use {}.", quantile),
                [
                    say("With {},", c.equals(s_squared, defined=True)),
                    c.line(error),
                    c.margin(slope, critical, error, c.critical),
                ],
            ),
            (
                say("Test {} at the 5% level, and state your conclusion.", Eq(beta1, 0)),
                [say("We compare with {} the size of", quantile), c.line(ordinary.t), c.test_in_words()],
            ),
        ],
    )
    return replace(exercise, answer=[*exercise.answer, table])


def _from_summary(c: Calculator) -> Exercise:
    say, error = c.voice.say, ordinary.estimated_se(slope)
    quantile = Math(f"{c.voice.latex(critical)} = {numeral(c.critical[critical], c.digits)}")
    given = listed([c.equals(quantity) for quantity in (intercept, slope, error, RSS, ordinary.tss)])
    opening = say(
        "The regression of {} on {}, with {} observations, gives {}. ", c.y, c.x, str(c.fit.n), given
    )
    return _parts(
        "Reading a fit",
        [Paragraph(prose(opening, c.sample.note))],
        [
            (say("Say what the two coefficients mean."), [c.in_words()]),
            (
                say("Find a 95% confidence interval for the slope. Use {}.", quantile),
                [say("The interval is"), c.margin(slope, critical, error, c.critical)],
            ),
            (
                say("Test {} at the 5% level.", Eq(beta1, 0)),
                [say("The statistic is"), c.line(ordinary.t), c.test_in_words()],
            ),
            (
                say("Find {}, and say what it means.", R_squared),
                [say("By definition,"), c.line(R_squared), c.share_in_words()],
            ),
        ],
    )


def sheets(
    selection: Selection, voice: Voice, data: Calculator, title: str, seed: int
) -> tuple[Document, Document]:
    """The problem sheet, and the same with its solutions."""
    chosen = [d for d in selection.in_order if d in selection.chosen]
    chosen = [d for d in chosen if d.name in _SHEET.split()] if selection.is_default else chosen
    argument = Argument(voice)
    exercises = [each for k, d in enumerate(chosen) for each in _proof(d, argument, fill_in=k % 2 == 1)]
    by_hand = _by_hand(Calculator(tidy_sample(seed), voice, data.digits))
    exercises.append(replace(by_hand, question=[*argument.under(ordinary), *by_hand.question]))
    if data.sample.is_own and data.has_errors:
        exercises.append(_from_summary(data))
    opening = [
        Heading(1, ("Setting",), "sec:setting", numbered=False),
        *framing.the_model(voice),
        Paragraph(
            voice.say("Unless a question says otherwise, {}. We write", framing.errors_of(ordinary, voice))
        ),
        framing.glossary(voice),
    ]

    def sheet(solved: bool) -> Document:
        blocks = list(opening)
        for number, exercise in enumerate(exercises, 1):
            blocks += [
                Heading(
                    2, (f"Exercise {number}. {exercise.title}",), f"sec:exercise-{number}", numbered=False
                )
            ]
            blocks += exercise.question
            blocks += [Paragraph((Emphasis("Solution."),)), *exercise.answer] if solved else exercise.space
        return Document(
            prose(title or selection.title), blocks, prose("Solutions" if solved else "Problem sheet")
        )

    return sheet(False), sheet(True)
