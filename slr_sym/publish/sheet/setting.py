"""A new question as the sheet prints it, with a checked solution from what was taught."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from slr_sym.course.index import LIBRARY
from slr_sym.document.blocks import Block, Chain, Display, Paragraph, Step, Terms
from slr_sym.document.printer import Numeral, equalities
from slr_sym.document.prose import Emphasis, Prose, joined, listed, prose, say
from slr_sym.language.nodes import Entry, Moment, Phrase, Relation, term, unfolded
from slr_sym.language.setting import beta0, beta1, sigma, x, y
from slr_sym.language.walk import contains, contents, in_row
from slr_sym.proof import Derivation, Model, Page, StepError, judge, ordinary
from slr_sym.proof.blocks import Written, formulas_in
from slr_sym.proof.exposition import Exposition
from slr_sym.proof.finding.library import Library
from slr_sym.proof.verdict import Counterexample
from slr_sym.publish.front_matter import STANDARD_NAMES
from slr_sym.publish.matrix_part import after_sheet_opening
from slr_sym.publish.sheet.question import Mistake, NewQuestion, Request, find
from slr_sym.publish.show_that import SOLUTION, Problem, letter, numerals
from slr_sym.worked.numerals import as_given, numeral


def library_of(taught: Collection[Derivation]) -> Library:
    """The course's results and names, as far as they were taught."""
    statements = {result.statement for derivation in taught for result in derivation.results}
    formulas = (formula for derivation in taught for formula in formulas_in(derivation.blocks))
    met = {part.column if isinstance(part, Entry) else part for each in formulas for part in contents(each)}
    return Library(
        lambda: (known for known in LIBRARY.position if known.statement in statements),
        lambda: (name for name in LIBRARY.names if getattr(name, "column", name) in met),
    )


class _Solved:
    """The parts of one question, solved on one page, so that a later part may use an earlier one."""

    def __init__(self, parts: Sequence[Request], model: Model, library: Library, brief: bool) -> None:
        marks = [Paragraph(part.text) for part in parts]

        def write(page: Page) -> None:
            for mark, part in zip(marks, parts, strict=True):
                page.written.append(mark)
                part.solve(page)

        self.derivation = Derivation(write, "question", "Question", model, library=library)
        blocks = self.derivation.blocks
        starts = [k for k, block in enumerate(blocks) if any(block is mark for mark in marks)]
        self._written: list[Sequence[Written]] = [
            blocks[a + 1 : b] for a, b in pairwise([*starts, len(blocks)])
        ]
        self._borrowed = [each for each in self.derivation.references if each.owner is not self.derivation]
        self.conditions = self.derivation.side_conditions
        self.exposition = Exposition(brief, STANDARD_NAMES, names=numerals(self._borrowed))
        after_sheet_opening(self.exposition, model)

    def recalled(self) -> Iterator[Block]:
        """The names and the results that the solution takes from the lecture."""
        yield from self.exposition.definitions([*self._borrowed, *self.derivation.blocks])
        setting, names = self.derivation.model.setting, self.exposition.names
        used = [self.exposition.elsewhere(each, setting, self.conditions) for each in self._borrowed]
        if used:
            yield Paragraph(
                say("From the lecture, {}.", listed(each.in_text.calling(names) for each in used))
            )

    def answer(self, number: int) -> list[Block]:
        """The working for one part. Only the lines that are referred to keep their numbers."""
        blocks = self.exposition.blocks(self._written[number], self.conditions)
        return [_tidied(block, self.derivation) if isinstance(block, Chain) else block for block in blocks]


def _tidied(chain: Chain, derivation: Derivation) -> Chain:
    is_cited = chain.result and chain.result.source in derivation.references
    return Chain(chain.first, chain.steps, chain.result if is_cited else None, chain.proviso, chain.covered)


def _writing(definitions: tuple[Relation, ...]) -> list[Block]:
    return [Paragraph(prose("We write")), Display(definitions)] if definitions else []


def _supposing(conditions: Sequence[Relation]) -> list[Block]:
    return [Paragraph(say("Suppose that {}.", listed(conditions)))] if conditions else []


def _led_by(word: Prose | Emphasis, blocks: Sequence[Block]) -> list[Block]:
    """The blocks, with this word at the head of their first paragraph, or else above them."""
    if blocks and isinstance(first := blocks[0], Paragraph):
        return [Paragraph(joined(" ", [word, first.text])), *blocks[1:]]
    return [Paragraph(prose(word)), *blocks] if word else list(blocks)


def variant(asked: NewQuestion, library: Library, brief: bool, standing: Sequence[Relation]) -> Problem:
    """A question in parts. What it asks for is defined, but an estimate to derive is not given away."""
    solved = _Solved(asked.parts, asked.model, library, brief)
    exposition = solved.exposition
    opening: list[Block] = list(exposition.under(asked.model, solved.derivation.supported))
    exposition.take_as_defined([*asked.names, *asked.sought])
    opening += [Paragraph(asked.opening)] if asked.opening else []
    if asked.names:
        opening.append(Display(tuple(Relation(name, "=", unfolded(name)) for name in asked.names)))
    formulas = [*map(unfolded, asked.names), *(each for part in asked.parts for each in part.text.formulas)]
    sides = (
        side
        for each in formulas
        for side in ((each.lhs, each.rhs) if isinstance(each, Relation) else (each,))
    )
    opening += _writing(exposition.undefined(sides))
    opening += _supposing([each for each in solved.conditions if each not in standing])

    labels = [prose(letter(k) if len(asked.parts) > 1 else "") for k in range(len(asked.parts))]
    items = tuple((label, part.text) for label, part in zip(labels, asked.parts, strict=True))
    question = [*opening, Terms(items) if len(items) > 1 else Paragraph(asked.parts[0].text)]
    answers = list(solved.recalled())
    for number, (label, part) in enumerate(zip(labels, asked.parts, strict=True)):
        answers += _led_by(label, solved.answer(number))
        answers += [Paragraph(part.remark)] if part.remark else []
    solution = [*question, *_led_by(SOLUTION, answers)]
    return Problem(asked.title, question, solution, solved.derivation)


def _exact(value: Fraction | int) -> str:
    return as_given(value) if 1000 % Fraction(value).denominator == 0 else numeral(value)


def _instance(example: Counterexample, step: Relation) -> Prose:
    """Numbers on which the two sides of the wrong line differ."""
    has_moments = contains(step.gap, Moment)
    given = []
    for symbol in (x, beta0, beta1, sigma) if has_moments else (x, y):
        if (value := example.get(symbol.label)) is not None:
            listing = f"({', '.join(map(_exact, value))})" if isinstance(value, list) else _exact(value)
            given.append(equalities(Phrase("#1", symbol), Numeral(listing)))
    sides = (Numeral(_exact(side)) for side in (example.lhs, example.rhs))
    return say(
        "With {}, for instance, the line before it comes to {}, and this one to {}.", listed(given), *sides
    )


def mistake(asked: Mistake, library: Library, brief: bool, standing: Sequence[Relation]) -> Problem:
    """A working whose one marked line the oracle refutes, and whose other lines the kernel proves."""
    lines = [in_row(term(each)) for each in (asked.first, *(line.expression for line in asked.lines))]
    steps = [Relation(before, "=", after) for before, after in pairwise(lines)]
    verdicts = [judge(step, ordinary) for step in steps]
    expected = ["refuted" if line.fault else "proved" for line in asked.lines]
    if [verdict.status for verdict in verdicts] != expected or expected.count("refuted") != 1:
        raise StepError(f"a working for {asked.first} must have one false line, and the rest proved")
    wrong = expected.index("refuted")
    counterexample = verdicts[wrong].counterexample
    assert isinstance(counterexample, Counterexample)

    solved = _Solved([find(asked.first)] if asked.mended else [], ordinary, library, brief)
    conditions = dict.fromkeys([*solved.conditions, *(each for v in verdicts for each in v.conditions)])
    claimed = tuple(
        Step("=", line, prose(f"line {number}: {each.reason}"))
        for number, (line, each) in enumerate(zip(lines[1:], asked.lines, strict=True), 1)
    )
    lacking = solved.exposition.undefined(lines)
    task = "Exactly one line does not follow from the one before it. Find it, and say what is wrong."
    question: list[Block] = [
        *_writing(lacking),
        *_supposing([each for each in conditions if each not in standing]),
        Paragraph(prose("A student writes:")),
        Chain(lines[0], claimed),
        Paragraph(joined(" ", [task, "Then find the right answer." if asked.mended else ""])),
    ]
    found = [
        SOLUTION,
        f"Line {wrong + 1} is wrong.",
        asked.lines[wrong].fault,
        _instance(counterexample, steps[wrong]),
    ]
    solution = [
        *question,
        Paragraph(joined(" ", [*found, "Each other line follows from the one before it."])),
    ]
    if asked.mended:
        solution += [*solved.recalled(), Paragraph(prose("The right answer is")), *solved.answer(0)]
    return Problem("Find the mistake", question, solution, solved.derivation)
