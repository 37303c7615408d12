"""A part of somebody's own notes: the results that were asked for, and nothing around them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from slr_sym.course.quantities import intercept, normal, slope
from slr_sym.document.blocks import Block, Heading, Panel, Paragraph, Summary, stated
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Numbered, Prose, prose
from slr_sym.proof import Derivation
from slr_sym.proof.bare_proof import known_results
from slr_sym.proof.exposition import Exposition
from slr_sym.publish import front_matter, matrix_part, stating
from slr_sym.publish.attached import Illustrator, with_tables_after, worked_example
from slr_sym.publish.selection import Selection
from slr_sym.typeset import Notation
from slr_sym.worked import report
from slr_sym.worked.examples import WorkedExample
from slr_sym.worked.matrix_examples import MatrixExample, in_matrix_form
from slr_sym.worked.rounding import Rounding
from slr_sym.worked.sample import Sample
from slr_sym.worked.slide_text import NextSlide


class Fragment:
    """Its reader knows the straight line and its estimates. Any other name is defined, and a lemma quoted.

    With `by_topic`, the results stand under the headings of their topics.
    """

    def __init__(
        self,
        selection: Selection,
        sample: Sample,
        notation: Notation,
        illustrator: Illustrator | None,
        *,
        brief: bool,
        digits: int,
        examples: bool,
        by_topic: bool,
    ) -> None:
        self._selection, self._by_topic = selection, by_topic
        wanted = {*selection.chosen, *(selection.proofs or ())}
        self._chosen = [d for d in selection.in_order if d in wanted]
        self._proved = [
            d for d in self._chosen if selection.proofs is None or d in selection.proofs or not d.results
        ]
        self.notation = front_matter.notation_for(self._chosen, notation, front_matter.ALL_SYMBOLS)
        rounding = Rounding(digits)
        worked = rounding.settled(
            lambda: {d: worked_example(d, sample, rounding) for d in self._chosen if examples}
        )
        self._figures = (
            illustrator.rounded_as(rounding).of(self._chosen, sample, self.notation) if illustrator else {}
        )
        self._examples: dict[Derivation, Panel] = {d: panel for d, panel in worked.items() if panel}
        # No section has introduced the data, so the first example on a line does, and the first in matrices.
        for is_joint, first in {in_matrix_form(d): d for d in reversed(self._examples)}.items():
            if is_joint:
                data = matrix_part.description(MatrixExample(sample, rounding))
            else:
                data = report.description(WorkedExample(sample, rounding, normal))
            self._examples[first] = replace(
                self._examples[first], blocks=(data, *self._examples[first].blocks)
            )
        self._exposition = Exposition(brief, (intercept, slope))
        self._stated: set[Numbered] = {result for d in self._proved for result in d.results}

    def document(self) -> Document:
        """The fragment, which has no title."""
        blocks: list[Block] = []
        for title, group in groupby(self._chosen, key=self._selection.section):
            if self._by_topic:
                blocks.append(Heading(1, prose(title), "topic"))
            for derivation in group:
                blocks += self._section(derivation)
        return Document(Prose(), blocks)

    def _section(self, derivation: Derivation) -> Iterator[Block]:
        yield Heading(2 if self._by_topic else 1, prose(derivation.title), derivation.name)
        yield from self._exposition.under(
            derivation.model, derivation.supported, bool(derivation.assumptions)
        )
        if derivation in self._proved:
            yield from self._proof(derivation)
        else:
            yield from self._statement(derivation)
        if example := self._examples.get(derivation):
            yield from with_tables_after(example)
        yield from self._figures.get(derivation, [])

    def _statement(self, derivation: Derivation) -> Iterator[Block]:
        """With no proof to number its results, their statements do that."""
        for block in stating.stated(derivation, self._exposition):
            if isinstance(block, Summary):
                self._stated.update(each.source for each in block.results)
                yield from map(stated, block.results)
                yield Paragraph(block.note)
            elif not isinstance(block, NextSlide):
                yield block

    def _proof(self, derivation: Derivation) -> Iterator[Block]:
        lemmas = sorted(
            {r for r in derivation.references if r not in self._stated}, key=self._selection.position
        )
        self._stated.update(lemmas)
        yield from self._exposition.definitions(lemmas)
        yield from known_results(self._exposition, derivation, lemmas)
        yield from self._exposition.derivation(derivation)
