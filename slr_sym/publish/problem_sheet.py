"""A problem sheet and its solutions, made together so that they cannot disagree."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from random import Random

from slr_sym import course
from slr_sym.course.quantities import Sxx
from slr_sym.document.blocks import Block, Heading, Paragraph, Terms
from slr_sym.document.numbering import Document
from slr_sym.document.prose import joined, prose, say
from slr_sym.proof import Derivation, ordinary, provisos
from slr_sym.proof.exposition import Exposition
from slr_sym.publish import attached, front_matter, matrix_part
from slr_sym.publish.selection import GENERAL_SUBTITLE, Selection
from slr_sym.publish.sheet import choosing, setting
from slr_sym.publish.show_that import SOLUTION, Problem, letter, show_that
from slr_sym.typeset import Notation
from slr_sym.worked.matrix_examples import MatrixQuestion, in_matrix_form, tidy_design
from slr_sym.worked.questions import WorkedQuestion, data_of, made_up_sample, output_of, tidy_sample
from slr_sym.worked.rounding import Rounding
from slr_sym.worked.sample import Sample
from slr_sym.worked.taught import Taught
from slr_sym.worked.values import OnData

_STANDING = [Sxx > 0]
_SUPPOSED = [*_STANDING, matrix_part.FULL_RANK]
_MOST_OF_A_TOPIC = 3


def _in_parts(title: str, asked: Sequence[WorkedQuestion], data: Sequence[Block]) -> Problem:
    """One question, from the parts that several derivations give it."""
    exposition = Exposition(known=front_matter.STANDARD_NAMES)
    on_the_line = (each for each in asked if not isinstance(each, MatrixQuestion))
    models = dict.fromkeys(each.model for each in on_the_line if each.model is not ordinary)
    opening = [*(block for model in models for block in exposition.under(model)), *data]
    tasks = [task for each in asked for task in each.tasks]
    letters = [prose(letter(number) if len(tasks) > 1 else "") for number in range(len(tasks))]
    parts = Terms(tuple((label, task.text) for label, task in zip(letters, tasks, strict=True)))
    solution = list(opening)
    for label, task in zip(letters, tasks, strict=True):
        lead, answer = joined(" ", [label, task.text, SOLUTION]), list(task.solution)
        if answer and isinstance(first := answer[0], Paragraph):
            lead, answer = joined(" ", [lead, first.text]), answer[1:]
        solution += [Paragraph(lead), *answer]
    return Problem(title, [*opening, parts if len(tasks) > 1 else Paragraph(tasks[0].text)], solution)


def _on_data(
    derivations: Sequence[Derivation], sample: Sample, digits: int, reads_fit: bool
) -> Iterator[Problem]:
    """The derivations' own exercises. Those with one title, on one regression, make one question."""
    exercises = [
        (d, each) for d in derivations for each in d.exercises.values() if each.reads_fit == reads_fit
    ]
    rounding = Rounding(digits)
    written = rounding.settled(
        lambda: [attached.question(each, d, sample, rounding) for d, each in exercises]
    )
    questions: dict[tuple[str, object], list[WorkedQuestion]] = {}
    for (derivation, exercise), asked in zip(exercises, written, strict=True):
        if asked:
            fit = None if in_matrix_form(derivation) else derivation.model.setting.equation
            questions.setdefault((exercise.title, fit), []).append(asked)
    for (title, _), parts in questions.items():
        if isinstance(first := parts[0], MatrixQuestion):
            uses_data = any(part.uses_data for part in parts)
            yield _in_parts(title, parts, matrix_part.question_data(first, reads_fit) if uses_data else [])
        elif reads_fit:
            yield _in_parts(title, parts, output_of(sample, rounding, Taught.by(derivations)))
        else:
            yield _in_parts(title, parts, data_of(sample) if any(part.uses_data for part in parts) else [])


def _with_standard_errors(derivations: Sequence[Derivation]) -> list[Derivation]:
    """A fit by hand works out a standard error before it uses one, though no proof may need that lesson."""
    first = next((k for k, d in enumerate(derivations) if Taught.ERRORS in Taught.by([d])), None)
    if first is None:
        return list(derivations)
    lesson = course.select("error-variance-unbiased")
    return list(dict.fromkeys([*derivations[:first], *lesson, *derivations[first:]]))


def _in_symbols(selection: Selection, seed: int, brief: bool) -> list[Problem]:
    """New questions. A lecturer's own results, and those of a topic that has none, are set as they are."""
    chance, library = Random(seed), setting.library_of(selection.in_order)
    taught = {d.name for d in selection.in_order if selection.is_built_in(d)}
    new = choosing.chosen(selection, chance)
    problems = [choosing.problem(each, chance, taught, library, brief, _SUPPOSED) for _, each in new]
    covered = {about.topic for about, _ in new}
    rest = [
        d
        for d in selection.in_order
        if d in selection.chosen and not (selection.is_built_in(d) and d.topic in covered)
    ]
    for topic, group in groupby(rest, key=lambda d: d.topic if selection.is_built_in(d) else ""):
        results = list(group)
        kept = (
            chance.sample(results, _MOST_OF_A_TOPIC) if topic and len(results) > _MOST_OF_A_TOPIC else results
        )
        for number, derivation in enumerate(d for d in results if d in kept):
            problems += show_that(derivation, brief, fill_in=number % 2 == 1)
    return problems


def _the_line(conditional: bool) -> Iterator[Block]:
    yield from front_matter.the_model(conditional)
    yield Paragraph(
        say("Unless a question says otherwise, {}. We write", provisos.errors_of(ordinary.setting))
    )
    yield front_matter.glossary()
    yield Paragraph(say("Suppose throughout that {}. You may use any result from the lecture.", *_STANDING))


def sheets(
    selection: Selection,
    sample: Sample,
    notation: Notation,
    *,
    title: str,
    seed: int,
    digits: int,
    brief: bool,
) -> tuple[list[Document], Notation]:
    """The problem sheet, the same with its solutions, and the notation that tells their symbols apart."""
    problems = _in_symbols(selection, seed, brief)
    on_the_line = [d for d in selection.in_order if not in_matrix_form(d)]
    in_matrices = [d for d in selection.in_order if in_matrix_form(d)]
    problems += _on_data(_with_standard_errors(on_the_line), tidy_sample(seed), digits, reads_fit=False)
    if sample.is_own and OnData(sample).has_scatter:
        problems += _on_data(on_the_line, sample, digits, reads_fit=True)
    elif any(map(selection.is_built_in, selection.chosen)):
        problems += _on_data(on_the_line, made_up_sample(seed), digits, reads_fit=True)
    if in_matrices:
        problems += _on_data(in_matrices, tidy_design(seed), digits, reads_fit=False)
        problems += _on_data(in_matrices, sample, digits, reads_fit=True)
    proofs = [*selection.in_order, *(problem.proof for problem in problems if problem.proof)]
    conditional = bool(notation.conditional_on)
    opening = [
        Heading(1, prose("Setting"), "setting", numbered=False),
        *(_the_line(conditional) if on_the_line else ()),
        *(matrix_part.sheet_opening(in_matrices, conditional) if in_matrices else ()),
    ]

    def sheet(solved: bool) -> Document:
        blocks = list(opening)
        for number, problem in enumerate(problems, 1):
            blocks.append(
                Heading(2, prose(f"Exercise {number}. {problem.title}"), f"exercise-{number}", False)
            )
            blocks += problem.solution if solved else problem.question
        kind = "Solutions" if solved else "Problem sheet"
        subject = "" if title or selection.subtitle == GENERAL_SUBTITLE else selection.subtitle
        return Document(prose(title or selection.title), blocks, joined(": ", [kind, subject]))

    distinct = front_matter.notation_for(proofs, notation, front_matter.ALL_SYMBOLS if on_the_line else ())
    return [sheet(solved=False), sheet(solved=True)], distinct
