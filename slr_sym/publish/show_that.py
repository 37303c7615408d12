"""A derivation as a question: "show that", or steps to fill in, with the lemmas that a student may use."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase

from slr_sym.course.quantities import fitted, x0, y0
from slr_sym.document.blocks import Block, Chain, Display, Paragraph
from slr_sym.document.prose import Emphasis, Prose, joined, listed, prose, say
from slr_sym.language.build import Eq
from slr_sym.language.nodes import NEW, Constant, Delta, Expression, Variate, i, j, n
from slr_sym.language.setting import sigma
from slr_sym.language.walk import contents
from slr_sym.proof import Derivation, provisos
from slr_sym.proof.blocks import CheckedChain, CheckedStep, Cited, Result, Written, formulas_in
from slr_sym.proof.exposition import Exposition
from slr_sym.proof.matrices.model import MatrixModel
from slr_sym.publish.front_matter import STANDARD_NAMES
from slr_sym.publish.matrix_part import after_sheet_opening

SOLUTION = Emphasis("Solution.")
_ROMAN = [
    tens + units
    for tens in ("", "x")
    for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]

Workings = dict[Result, list[Written]]


@dataclass(frozen=True)
class Problem:
    """A question as the sheet prints it, and as the solutions do. `proof` is any that was derived for it."""

    title: str
    question: Sequence[Block]
    solution: Sequence[Block]
    proof: Derivation | None = None


def letter(number: int) -> str:
    """(a), (b) and so on, from 0."""
    return f"({ascii_lowercase[number % 26] * (1 + number // 26)})"


def numerals(results: Sequence[Result | Cited]) -> dict[Result | Cited, str]:
    """(i), (ii) and so on, for results that have no number on a sheet."""
    return {result: f"({_ROMAN[k] if k < len(_ROMAN) else k})" for k, result in enumerate(results, 1)}


def _workings(derivation: Derivation) -> Workings:
    """For each result, the blocks from the first chain that leads to it."""
    found: Workings = {}
    run: list[Written] = []
    for block in derivation.blocks:
        if isinstance(block, Result):
            found[block] = run
        if isinstance(block, Result | Cited):
            run = []
        elif isinstance(block, CheckedChain) or (run and isinstance(block, Paragraph)):
            run.append(block)
    return found


def _steps(blocks: Sequence[Written]) -> list[CheckedStep]:
    return [step for block in blocks if isinstance(block, CheckedChain) for step in block.steps]


def _references(blocks: Sequence[Written]) -> list[Result | Cited]:
    texts = [*(step.reason for step in _steps(blocks)), *(b.text for b in blocks if isinstance(b, Paragraph))]
    return [result for text in texts for result in text.references]


def _tasks(derivation: Derivation) -> Workings:
    """The result to ask for, after those of its own lemmas that take some work."""
    workings = _workings(derivation)
    worthy = [result for result, blocks in workings.items() if len(_steps(blocks)) > 1]
    goals = [result for result in workings if result.key and not result.cited]
    if not goals:
        return {}
    goal = max(goals, key=lambda result: (result in worthy, result is derivation.main))
    lemmas = [result for result in worthy if not result.key and result in _references(workings[goal])]
    return {result: workings[result] for result in (*lemmas, goal)}


def _with_gaps(block: Block) -> Block:
    if not isinstance(block, Chain):
        return block
    *steps, last = block.steps
    gapped = (step if k % 2 else replace(step, expression=None) for k, step in enumerate(steps))
    return replace(block, steps=(*gapped, last))


def _context(derivation: Derivation, asked: Sequence[Expression]) -> Prose:
    """What a question must say of the letters that are neither in its model nor defined by a formula."""
    model, parts = derivation.model, {part for formula in asked for part in contents(formula)}
    if any(isinstance(part, Delta) for part in parts):
        return say("Here {} is 1 if {}, and 0 otherwise.", Delta(i, j), Eq(i, j))
    if x0 in parts:
        form = "A new observation at {}, outside the sample, has response {} and fitted value {}."
        return say(form, x0, y0, Eq(fitted[NEW], fitted[NEW].definition))
    trials = () if isinstance(model, MatrixModel) else model.trials.values()
    known = {n, sigma, *trials, *contents(model.setting.equation.rhs)}
    strange = {part for part in parts - known if isinstance(part, Constant | Variate)}
    for block in derivation.blocks:
        if isinstance(block, Paragraph) and not block.text.references:
            whole = prose(*(each for each in block.text.sentences() if str(each.parts[-1]).endswith(".")))
            if strange.intersection(whole.formulas):
                return whole
    return Prose()


def show_that(derivation: Derivation, brief: bool, fill_in: bool) -> Iterator[Problem]:
    """The question on a derivation's chief result, if it proves one. It stands alone."""
    if not (tasks := _tasks(derivation)):
        return
    model, everything = derivation.model, [block for blocks in tasks.values() for block in blocks]
    hints = [result for result in dict.fromkeys(_references(everything)) if result not in tasks]
    names = numerals(hints)
    names |= {result: f"part {letter(k)}" for k, result in enumerate(tasks)}
    exposition = Exposition(brief, STANDARD_NAMES, names=names)
    after_sheet_opening(exposition, model)

    # An estimate that the student is to find is named, but its formula is not given away.
    estimates = [estimate for estimate in model.estimates.values() if not exposition.is_defined(estimate)]
    sought = estimates if any(result.statement.lhs in estimates for result in tasks) else []
    exposition.take_as_defined(sought)
    shared = [fact for fact in next(iter(tasks)).given if all(fact in result.given for result in tasks)]
    needed = provisos.needs(tasks, model.setting)
    supposed = list(dict.fromkeys([*shared, *needed]))
    usable = [
        exposition.elsewhere(hint, [*tasks][-1].setting, needed).in_text.calling(names) for hint in hints
    ]
    sentences = [
        say("Least squares gives {}.", listed(sought)) if sought else "",
        say("Suppose that {}.", listed(supposed)) if supposed else "",
        say("You may use {}.", listed(usable)) if usable else "",
    ]
    context, terms = _context(derivation, list(formulas_in(tasks))), joined(" ", sentences)
    opening = [
        *exposition.under(model, tasks),
        *([Paragraph(context)] if context else []),
        *exposition.definitions([*tasks, *everything, *hints]),
        *([Paragraph(terms)] if terms else []),
    ]

    question, solution = list(opening), list(opening)
    for number, (result, blocks) in enumerate(tasks.items()):
        own = [fact for fact in result.given if fact not in shared]
        lead = [
            letter(number) if len(tasks) > 1 else "",
            say("Here suppose that {}.", listed(own)) if own else "",
        ]
        answer = [
            replace(block, recalls=())
            if isinstance(block, Chain)
            else block  # a hint has no number to recall
            for block in exposition.blocks(blocks, needed)
        ]
        if fill_in and any(isinstance(block, Chain) and len(block.steps) > 2 for block in answer):
            ask = Paragraph(
                joined(" ", [*lead, say("Fill in the missing lines to show that {}.", result.statement)])
            )
            question += [ask, *map(_with_gaps, answer)]
            solution += [ask, *answer]
        else:
            asked: list[Block] = [Paragraph(joined(" ", [*lead, "Show that"])), Display((result.statement,))]
            question += asked
            solution += [*asked, Paragraph(prose(SOLUTION)), *answer]
    yield Problem(derivation.title, question, solution)
