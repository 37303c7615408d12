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
from slr_sym.publish.argument import Argument
from slr_sym.publish.document import (
    Block,
    Chain,
    Display,
    Document,
    Emphasis,
    Heading,
    Math,
    Paragraph,
    Prose,
    Ref,
    Table,
    Terms,
    listed,
    prose,
)
from slr_sym.publish.sample import Sample
from slr_sym.publish.selection import Selection
from slr_sym.publish.voice import Statement, Voice
from slr_sym.publish.worked import Calculator, Part, as_blocks

_SHEET = (
    "centred-sums slope-estimate slope-unbiased intercept-unbiased slope-variance intercept-variance "
    "sum-of-squares-partition r-squared-correlation"
)
"""With no selection: as much of the core lecture as one sheet holds."""
_ROWS = 6
_SOLUTION = Paragraph((Emphasis("Solution."),))

_ROMAN = [
    "i",
    "ii",
    "iii",
    "iv",
    "v",
    "vi",
    "vii",
    "viii",
    "ix",
    "x",
    "xi",
    "xii",
    "xiii",
    "xiv",
    "xv",
    "xvi",
]


@dataclass(frozen=True)
class Exercise:
    title: str
    question: Sequence[Block]
    solution: Sequence[Block]


def _workings(derivation: Derivation) -> dict[proved.Result, list[proved.Block]]:
    """For each result, the blocks from the first chain that leads to it."""
    found: dict[proved.Result, list[proved.Block]] = {}
    run: list[proved.Block] = []
    for block in derivation.blocks:
        if isinstance(block, proved.Result):
            found[block] = run
        if isinstance(block, proved.Result | proved.Cited):
            run = []
        elif isinstance(block, proved.Chain) or (run and isinstance(block, proved.Prose)):
            run.append(block)
    return found


def _steps(blocks: Sequence[proved.Block]) -> list[proved.Step]:
    return [step for block in blocks if isinstance(block, proved.Chain) for step in block.steps]


def _references(blocks: Sequence[proved.Block]) -> list[Statement]:
    texts = [*(step.reason for step in _steps(blocks)), *(b for b in blocks if isinstance(b, proved.Prose))]
    return [result for text in texts for result in text.references]


def _tasks(derivation: Derivation) -> dict[proved.Result, list[proved.Block]]:
    """The result to ask for, after those of its own lemmas that take some work."""
    workings = _workings(derivation)
    worthy = [result for result, blocks in workings.items() if len(_steps(blocks)) > 1]
    goals = [result for result in workings if result.key and not result.cited]
    goal = max(goals, key=lambda result: (result in worthy, result is derivation.main), default=None)
    lemmas = [
        result for result in worthy if goal and not result.key and result in _references(workings[goal])
    ]
    return {result: workings[result] for result in (*lemmas, goal) if result}


def _with_gaps(block: Block) -> Block:
    if not isinstance(block, Chain):
        return block
    *steps, last = block.steps
    return replace(
        block, steps=(*(s if k % 2 else replace(s, latex=None) for k, s in enumerate(steps)), last)
    )


def _proof(derivation: Derivation, argument: Argument, fill_in: bool) -> Iterator[Exercise]:
    if not (tasks := _tasks(derivation)):
        return
    voice, everything = argument.voice, [block for blocks in tasks.values() for block in blocks]
    hints = [result for result in dict.fromkeys(_references(everything)) if result not in tasks]
    voice.aliases = {result: f"({_ROMAN[k] if k < len(_ROMAN) else k + 1})" for k, result in enumerate(hints)}
    voice.aliases |= {result: f"part ({chr(ord('a') + k)})" for k, result in enumerate(tasks)}
    argument.start_afresh()
    opening = [*argument.under(derivation.model), *argument.recalled([*tasks, *everything, *hints])]
    needs = dict.fromkeys(need for result in tasks for need in (*result.given, *result.conditions))
    text = prose("Suppose that ", listed([voice.say("{}", need) for need in needs]), ". ") if needs else ()
    if hints:
        stated = [voice.say("{}\xa0{}", hint, Math(voice.in_full(hint))) for hint in hints]
        text += prose("You may use ", listed(stated), ".")
    opening += [Paragraph(text)] * bool(text)
    question, solution = list(opening), list(opening)
    for result, blocks in tasks.items():
        letter = f"{voice.aliases[result].split()[1]} " * (len(tasks) > 1)
        answer, claim = list(argument.blocks(blocks)), Display((voice.latex(result.statement),))
        if fill_in and any(isinstance(block, Chain) and len(block.steps) > 2 for block in answer):
            ask = Paragraph(
                voice.say("{}Fill in the missing lines to show that {}.", letter, result.statement)
            )
            question += [ask, *map(_with_gaps, answer)]
            solution += [ask, *answer]
        else:
            question += [ask := Paragraph((f"{letter}Show that",)), claim]
            solution += [ask, claim, _SOLUTION, *answer]
    yield Exercise(derivation.title, question, solution)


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
            return Sample(across, up, tidy=True)


def _parts(title: str, opening: Sequence[Block], parts: Sequence[tuple[Prose, list[Part]]]) -> Exercise:
    lettered = [(f"({chr(ord('a') + k)})", task, answer) for k, (task, answer) in enumerate(parts)]
    question = [*opening, Terms(tuple(((letter,), task) for letter, task, _ in lettered))]
    solution = list(opening)
    for letter, task, answer in lettered:
        solution += as_blocks([prose(letter, " ", task), *answer])
    return Exercise(title, question, solution)


def _by_hand(c: Calculator, model: Sequence[Block]) -> Exercise:
    say, error = c.voice.say, ordinary.estimated_se(slope)
    rows = [
        tuple(prose(Math(cell)) for cell in (c.voice.latex(name[i]), *map(str, values)))
        for name, values in ((x, c.sample.x), (y, c.sample.y))
    ]
    head = tuple(prose(Math(cell)) for cell in (c.voice.latex(i), *map(str, range(1, _ROWS + 1))))
    data, table = Table("tab:question", ("The data.",), "l" + "r" * _ROWS, head, tuple(rows)), c.hand_table()
    sums = listed([c.equals(quantity) for quantity in (x_mean, y_mean, Sxx, Sxy, Syy)])
    exercise = _parts(
        "A fit by hand",
        [
            *model,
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
                say("Find the slope's standard error, and its 95% confidence interval. Use {}.", c.quantile),
                [
                    say("With {},", c.equals(s_squared, defined=True)),
                    c.line(error),
                    c.margin(slope, critical, error, c.critical),
                ],
            ),
            (
                say("Test {} at the 5% level, and state your conclusion.", Eq(beta1, 0)),
                [say("The statistic is"), c.line(ordinary.t), c.test_in_words()],
            ),
        ],
    )
    return replace(exercise, solution=[*exercise.solution, table])


def _from_summary(c: Calculator) -> Exercise:
    say, error = c.voice.say, ordinary.estimated_se(slope)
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
                say("Find a 95% confidence interval for the slope. Use {}.", c.quantile),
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
    exercises.append(
        _by_hand(Calculator(tidy_sample(seed), voice, data.digits), list(argument.under(ordinary)))
    )
    if data.sample.is_own and data.has_errors:
        exercises.append(_from_summary(data))
    opening = [
        Heading(1, ("Setting",), "sec:setting", numbered=False),
        *framing.the_model(voice),
        Paragraph(
            voice.say("Unless a question says otherwise, {}. We write", framing.errors_of(ordinary, voice))
        ),
        *framing.glossary(voice),
    ]

    def sheet(solved: bool) -> Document:
        blocks = list(opening)
        for number, exercise in enumerate(exercises, 1):
            blocks += [
                Heading(
                    2, (f"Exercise {number}. {exercise.title}",), f"sec:exercise-{number}", numbered=False
                )
            ]
            blocks += exercise.solution if solved else exercise.question
        return Document(
            prose(title or selection.title), blocks, prose("Solutions" if solved else "Problem sheet")
        )

    return sheet(False), sheet(True)
