"""A problem sheet and its solutions, made together so that they cannot disagree."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from slr_sym.course.least_squares import intercept_estimate, slope_estimate
from slr_sym.course.quantities import (
    RSE,
    RSS,
    R_squared,
    Sxx,
    Sxy,
    Syy,
    critical,
    fitted,
    intercept,
    s_squared,
    slope,
    x0,
    x_mean,
    y0,
    y_mean,
)
from slr_sym.course.standard_errors import error_variance_unbiased
from slr_sym.language.build import Eq, Ne
from slr_sym.language.nodes import NEW, Constant, Delta, Expression, Variate, i, j, n
from slr_sym.language.setting import beta1, sigma, x, y
from slr_sym.language.walk import contents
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
    Prose,
    Ref,
    Table,
    Terms,
    cells,
    listed,
    prose,
    sentences,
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
Answer = tuple[Prose, *tuple[Part, ...]]
_SOLUTION = Emphasis("Solution.")
_ROMAN = [
    tens + units
    for tens in ("", "x")
    for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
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


def _context(derivation: Derivation, asked: Sequence[Expression], voice: Voice) -> Prose:
    """What a question must say of the letters that are neither in its model nor defined by a formula."""
    model, parts = derivation.model, {part for formula in asked for part in contents(formula)}
    if any(isinstance(part, Delta) for part in parts):
        return voice.say("Here {} is 1 if {}, and 0 otherwise.", Delta(i, j), Eq(i, j))
    if x0 in parts:
        form = "A new observation at {}, outside the sample, has response {} and fitted value {}."
        return voice.say(form, x0, y0, Eq(fitted[NEW], fitted[NEW].definition))
    known = {n, sigma, *model.trials.values(), *contents(model.setting.equation.rhs)}
    strange = [voice.latex(part) for part in parts - known if isinstance(part, Constant | Variate)]
    for block in derivation.blocks:
        if isinstance(block, proved.Prose) and not block.references:
            whole = prose(
                *(each for each in sentences(voice.say("{}", block)) if str(each[-1]).endswith("."))
            )
            if any(Math(letter) in whole for letter in strange):
                return whole
    return ()


def _proof(derivation: Derivation, voice: Voice, fill_in: bool) -> Iterator[Exercise]:
    if not (tasks := _tasks(derivation)):
        return
    argument = Argument(voice)  # each question stands alone
    everything = [block for blocks in tasks.values() for block in blocks]
    hints = [result for result in dict.fromkeys(_references(everything)) if result not in tasks]
    voice.aliases = {result: f"({_ROMAN[k] if k < len(_ROMAN) else k})" for k, result in enumerate(hints, 1)}
    voice.aliases |= {result: f"part ({chr(ord('a') + k)})" for k, result in enumerate(tasks)}
    # An estimate that the student is to find is named, but its formula is not given away.
    estimates = [e for e in derivation.model.estimates.values() if voice.latex(e) not in argument.defined]
    sought = estimates * any(getattr(result.statement, "lhs", None) in estimates for result in tasks)
    argument.defined.update(map(voice.latex, sought))
    context = _context(derivation, list(formulas_in(tasks)), voice)
    opening = [
        *argument.under(derivation.model),
        *[Paragraph(context)] * bool(context),
        *argument.recalled([*tasks, *everything, *hints]),
    ]
    given = dict.fromkeys(
        [*(fact for result in tasks for fact in result.given), *framing.needs(list(tasks), derivation.model)]
    )
    text = voice.say("Least squares gives {}. ", listed(list(map(voice.inline, sought)))) if sought else ()
    text += voice.say("Suppose that {}. ", listed(list(map(voice.inline, given)))) if given else ()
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
            solution += [ask, claim, Paragraph((_SOLUTION,)), *answer]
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


def _parts(title: str, opening: Sequence[Block], parts: Sequence[tuple[Prose, Answer]]) -> Exercise:
    lettered = [(f"({chr(ord('a') + k)})", task, answer) for k, (task, answer) in enumerate(parts)]
    question = [*opening, Terms(tuple(((letter,), task) for letter, task, _ in lettered))]
    solution = list(opening)
    for letter, task, (first, *rest) in lettered:
        solution += as_blocks([prose(letter, " ", task, " ", _SOLUTION, " ", first), *rest])
    return Exercise(title, question, solution)


def _test(c: Calculator) -> tuple[Prose, Answer]:
    task = c.voice.say(
        "Test {} against {} at the 5% level, and state your conclusion.", Eq(beta1, 0), Ne(beta1, 0)
    )
    return task, (prose("The statistic is"), c.line(ordinary.t), c.test_in_words())


def _interval(c: Calculator) -> tuple[Prose, Answer]:
    error = ordinary.estimated_se(slope)
    quantile = c.numbers.numerals(c.ends(slope, critical * error, c.critical), c.digits, c.critical)[critical]
    form = "Find a 95% confidence interval for the slope. The critical value is {}."
    task = c.voice.say(form, Math(f"{c.voice.latex(critical)} = {quantile}"))
    return task, (prose("The interval is"), c.margin(slope, critical, error, c.critical))


def _by_hand(c: Calculator) -> Exercise:
    say = c.voice.say
    rows = (
        cells(c.voice.latex(name[i]), *map(str, values))
        for name, values in ((x, c.sample.x), (y, c.sample.y))
    )
    head = cells(c.voice.latex(i), *map(str, range(1, _ROWS + 1)))
    data, table = Table("tab:question", ("The data.",), "l" + "r" * _ROWS, head, tuple(rows)), c.hand_table()
    sums = x_mean, y_mean, Sxx, Sxy, Syy
    opening = say(
        "Use the data in {}, and assume that the errors are independent and normal.", Ref(data.label)
    )
    estimates = (c.result(d.statement) for d in (slope_estimate, intercept_estimate))
    rss = c.result(error_variance_unbiased["shortcut"].statement)
    parts: list[tuple[Prose, Answer]] = [
        (
            say("Find {}, {}, {}, {} and {}.", *sums),
            (say("From {}, {}.", Ref(table.label), listed(list(map(c.equals, sums)))), table),
        ),
        (say("Find the least squares line."), (say("The line is {}, since", Math(c.equation())), *estimates)),
        (
            say("Find {}, the residual standard error, and {}.", RSS, R_squared),
            (say("From those sums,"), rss, c.line(RSE), c.line(R_squared)),
        ),
        (
            say("Estimate the slope's standard error."),
            (say("With {},", c.equals(s_squared, defined=True)), c.line(ordinary.estimated_se(slope))),
        ),
        _interval(c),
        _test(c),
    ]
    return _parts("A fit by hand", [Paragraph(opening), data], parts)


def _from_summary(c: Calculator) -> Exercise:
    say, error = c.voice.say, ordinary.estimated_se(slope)
    # The question gives enough digits for a student to reach the printed answers.
    answers = {q.definition: c.numbers.value(q) for q in (ordinary.t, R_squared)}
    digits = c.numbers.numerals(answers | c.ends(slope, critical * error, c.critical), c.digits, c.critical)
    given = [Math(f"{c.voice.latex(q)} = {digits[q]}") for q in (slope, error, RSS, ordinary.tss)]
    form = "The regression of {} on {}, with {} observations, gives {}. "
    opening = say(form, c.y, c.x, str(c.fit.n), listed([c.equals(intercept), *given]))
    parts: list[tuple[Prose, Answer]] = [
        (say("Say what the two coefficients mean."), (c.in_words(),)),
        _interval(c),
        _test(c),
        (
            say("Find {}, and say what it means.", R_squared),
            (say("By definition,"), c.line(R_squared), c.share_in_words()),
        ),
    ]
    return _parts("Reading a fit", [Paragraph(prose(opening, c.sample.note))], parts)


def sheets(
    selection: Selection, voice: Voice, data: Calculator, title: str, seed: int
) -> tuple[Document, Document]:
    """The problem sheet, and the same with its solutions."""
    chosen = [d for d in selection.in_order if d in selection.chosen]
    chosen = [d for d in chosen if d.name in _SHEET.split()] if selection.is_default else chosen
    exercises = [each for k, d in enumerate(chosen) for each in _proof(d, voice, fill_in=k % 2 == 1)]
    exercises.append(_by_hand(Calculator(tidy_sample(seed), voice, data.digits)))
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
