"""A lecture: the setup, each derivation with its example and figures, and the closing account."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from slr_sym.course.quantities import GLOSSARY, Sxx, normal
from slr_sym.document.blocks import Block, Heading, Paragraph, Pointer
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Emphasis, joined, listed, prose, say
from slr_sym.language.nodes import i
from slr_sym.language.setting import x
from slr_sym.proof import Derivation, Fact, ordinary
from slr_sym.proof.blocks import Cited, Result, formulas_in
from slr_sym.proof.exposition import Exposition
from slr_sym.publish import front_matter
from slr_sym.publish.attached import Illustrator, worked_example
from slr_sym.publish.selection import Selection
from slr_sym.typeset import Notation
from slr_sym.worked import report, tables
from slr_sym.worked.examples import WorkedExample
from slr_sym.worked.sample import Sample


class Lecture:
    """`samples` holds one for each predictor. The first supplies the examples and the figures.

    Without an `illustrator` it has no figures. Data of at most `hand_rows` rows are worked by hand.
    """

    def __init__(
        self,
        selection: Selection,
        samples: Sequence[Sample],
        notation: Notation,
        illustrator: Illustrator | None,
        *,
        brief: bool,
        digits: int,
        examples: bool,
        quote_lemmas: bool,
        hand_rows: int,
    ) -> None:
        self._selection, self._illustrator, self._hand_rows = selection, illustrator, hand_rows
        self._data = [WorkedExample(sample, digits, normal) for sample in samples]
        self._derived = [d for d in selection.in_order if d in selection.chosen or not quote_lemmas]
        self._headings = {d: Heading(2, prose(d.title), d.name) for d in self._derived}
        quoted = {r for d in self._derived for r in d.references if r.owner not in self._headings}
        self._quoted = sorted(quoted, key=selection.position)
        self._quoted_heading = Heading(2, prose("Results used here"), "setup:quoted")
        self._examples = {d: worked_example(d, samples[0], digits) for d in self._derived if examples}
        # The closing report sums up the course's own examples, or else the lecturer's own data.
        worked = [d for d, example in self._examples.items() if example]
        self._reported = examples and (any(map(selection.is_built_in, worked)) or samples[0].is_own)
        self._has_data = self._reported or bool(worked)
        self._has_model = self._has_data or any(
            selection.is_built_in(d) or d.model.setting.equation == ordinary.setting.equation
            for d in selection.in_order
        )
        formulas = (formula for d in self._derived for formula in formulas_in([*d.blocks, *d.references]))
        self._glossary = list(GLOSSARY) if self._has_data else front_matter.involved_in(formulas)
        settled = front_matter.ALL_SYMBOLS if self._has_model else self._glossary
        self.notation = front_matter.notation_for(self._derived, notation, settled)
        self._figures = illustrator.of(self._derived, samples[0], self.notation) if illustrator else {}
        known = front_matter.STANDARD_NAMES if self._has_model else self._glossary
        self._exposition = Exposition(brief, known, standing=[Sxx > 0] if Sxx in self._glossary else [])

    def document(self, title: str) -> Document:
        """The lecture. Without a `title`, it has the selection's."""
        blocks: list[Block] = list(self._setup())
        if blocks:
            blocks.insert(0, Heading(1, prose("Setup"), "setup"))
        blocks += [*self._topics(), *self._report(), *self._account()]
        subtitle = "" if title else self._selection.subtitle
        return Document(prose(title or self._selection.title), blocks, prose(subtitle))

    def _setup(self) -> Iterator[Block]:
        if self._has_model:
            yield Heading(2, prose("The model and its assumptions"), "setup:model")
            yield from front_matter.the_model(bool(self.notation.conditional_on))
            used: list[Derivation | Result | Cited] = [*self._derived, *self._quoted]
            yield from front_matter.assumptions(
                {a for each in used for a in each.assumptions}, bool(self.notation.conditional_on)
            )
        if self._glossary:
            yield Heading(2, prose("Notation"), "setup:notation")
            yield from (
                Pointer(prose("These quantities appear throughout.")),
                front_matter.glossary(self._glossary),
            )
        if standing := self._exposition.standing:
            yield Paragraph(
                say("We suppose throughout that the {} are not all equal, so that {}.", x[i], *standing)
            )
        if self._has_data:
            yield from self._the_data()
        if self._quoted:
            yield self._quoted_heading
            yield from self._exposition.quoted(self._quoted)

    def _the_data(self) -> Iterator[Block]:
        data = self._data[0]
        table = tables.hand_table(data) if data.fit.n <= self._hand_rows else tables.sums_table(data)
        yield from (Heading(2, prose("The data"), "setup:data"), report.description(data))
        rounding = f"Values have {data.digits} significant figures, or more where a calculation needs them."
        yield from (Pointer(say("{} has the sums about the means. {}", table, rounding)), table)

    def _topics(self) -> Iterator[Block]:
        for title, group in groupby(self._derived, key=self._selection.section):
            yield Heading(1, prose(title), "topic")
            for derivation in group:
                yield self._headings[derivation]
                yield from self._exposition.derivation(derivation)
                if example := self._examples.get(derivation):
                    yield example
                yield from self._figures.get(derivation, [])

    def _report(self) -> Iterator[Block]:
        if not self._reported:
            return
        yield Heading(1, prose("The example in full"), "example")
        yield from self._exposition.under(normal)
        yield from report.in_full(self._data[0])
        if len(self._data) > 1:
            table = tables.comparison_table(self._data)
            yield Heading(2, prose("Comparing the predictors"), "predictors", numbered=False)
            form = """{} compares the predictors. Each is fitted without the others, so its slope also carries
            the influence of any that are correlated with it."""
            yield from (Paragraph(say(form, table)), table)
            if self._illustrator:
                yield from self._illustrator.comparing([data.sample for data in self._data], self.notation)

    def _account(self) -> Iterator[Block]:
        yield Heading(1, prose("What was proved and what was cited"), "account")
        steps = sum(len(derivation.steps) for derivation in self._derived)
        checked = say(
            """Every algebraic step above was checked by computer algebra, for any sample size and any data
            that meet the stated conditions: {} in all. A reason that cites a numbered result was checked to
            use it. The other reasons, and the prose, are explanation, and are not checked.""",
            "1 step" if steps == 1 else f"{steps} steps",
        )
        computed = "Examples, tables and figures are computed: they illustrate the results and prove nothing."
        yield Paragraph(
            joined(" ", [checked, computed if self._has_data or any(self._figures.values()) else ""])
        )
        yield from self._citations()

    def _citations(self) -> Iterator[Block]:
        facts = {self._quoted_heading: {fact for result in self._quoted for fact in result.cited}}
        facts |= {self._headings[derivation]: set(derivation.cited) for derivation in self._derived}
        citing = [heading for heading, cited in facts.items() if cited]
        if not citing:
            yield Paragraph(prose("No derivation cites anything without proof."))
            return
        form = "The lines marked cited, in {}, rest on these classical results, which are not proved here."
        yield Paragraph(say(form, listed(citing)))
        for fact in Fact:
            if any(fact in cited for cited in facts.values()):
                yield Paragraph(joined(" ", [Emphasis(f"{fact[0].upper()}{fact[1:]}."), fact.statement]))
