"""A problem sheet and its solutions, made together so that they cannot disagree."""

from collections.abc import Iterator, Sequence

from slr_sym.document.blocks import Block, Heading, Paragraph, Terms
from slr_sym.document.numbering import Document
from slr_sym.document.prose import joined, prose, say
from slr_sym.proof import Derivation, ordinary, provisos
from slr_sym.proof.exposition import Exposition
from slr_sym.publish import attached, front_matter
from slr_sym.publish.selection import Selection
from slr_sym.publish.show_that import SOLUTION, Problem, letter, show_that
from slr_sym.worked.questions import WorkedQuestion, data_of, summary_of, tidy_sample
from slr_sym.worked.sample import Sample
from slr_sym.worked.values import OnData


def _in_parts(title: str, asked: Sequence[WorkedQuestion], data: Sequence[Block]) -> Problem:
    """One question, from the parts that several derivations give it."""
    exposition = Exposition(known=front_matter.STANDARD_NAMES)
    models = dict.fromkeys(each.model for each in asked if each.model is not ordinary)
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
    questions: dict[tuple[str, object], list[WorkedQuestion]] = {}
    for derivation in derivations:
        for exercise in (each for each in derivation.exercises.values() if each.reads_fit == reads_fit):
            if asked := attached.question(exercise, derivation, sample, digits):
                questions.setdefault((exercise.title, derivation.model.setting.equation), []).append(asked)
    for (title, _), parts in questions.items():
        if reads_fit:
            yield _in_parts(title, parts, summary_of(sample, digits))
        else:
            yield _in_parts(title, parts, data_of(sample) if any(part.uses_data for part in parts) else [])


def sheets(
    selection: Selection,
    sample: Sample,
    *,
    title: str,
    seed: int,
    digits: int,
    brief: bool,
    conditional: bool = False,
) -> tuple[Document, Document]:
    """The problem sheet, and the same with its solutions."""
    chosen = [
        d for d in selection.in_order if d in selection.chosen and (d.on_sheet or not selection.is_default)
    ]
    problems = [each for k, d in enumerate(chosen) for each in show_that(d, brief, fill_in=k % 2 == 1)]
    problems += _on_data(selection.in_order, tidy_sample(seed), digits, reads_fit=False)
    if sample.is_own and OnData(sample).has_scatter:
        problems += _on_data(selection.in_order, sample, digits, reads_fit=True)
    opening = [
        Heading(1, prose("Setting"), "setting", numbered=False),
        *front_matter.the_model(conditional),
        Paragraph(
            say("Unless a question says otherwise, {}. We write", provisos.errors_of(ordinary.setting))
        ),
        front_matter.glossary(),
    ]

    def sheet(solved: bool) -> Document:
        blocks = list(opening)
        for number, problem in enumerate(problems, 1):
            blocks.append(
                Heading(2, prose(f"Exercise {number}. {problem.title}"), f"exercise-{number}", False)
            )
            blocks += problem.solution if solved else problem.question
        return Document(
            prose(title or selection.title), blocks, prose("Solutions" if solved else "Problem sheet")
        )

    return sheet(solved=False), sheet(solved=True)
