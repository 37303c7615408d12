"""An article: the setup, each derivation with its example and figures, and the closing account."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import ClassVar, Literal

from slr_sym.course.quantities import GLOSSARY, Sxx, normal
from slr_sym.document.blocks import Block, Heading, Paragraph, Pointer
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Emphasis, joined, listed, prose, say
from slr_sym.language.nodes import i
from slr_sym.language.setting import x
from slr_sym.proof import Derivation, Fact, ordinary
from slr_sym.proof.blocks import Cited, Result, formulas_in
from slr_sym.proof.exposition import Exposition
from slr_sym.proof.matrices.model import linear, linear_normal
from slr_sym.publish import front_matter, matrix_part, stating
from slr_sym.publish.attached import Illustrator, with_tables_after, worked_example
from slr_sym.publish.matrix_part import MatrixPart
from slr_sym.publish.selection import Selection
from slr_sym.typeset import Notation
from slr_sym.worked import report, residual_words, tables
from slr_sym.worked.examples import WorkedExample
from slr_sym.worked.matrix_examples import in_matrix_form
from slr_sym.worked.rounding import Rounding
from slr_sym.worked.sample import Sample
from slr_sym.worked.slide_text import NextSlide
from slr_sym.worked.taught import Taught


class Lecture:
    """`samples` holds one for each predictor. The first supplies the examples and the figures.

    Without an `illustrator` it has no figures. Data of at most `hand_rows` rows are worked by hand.
    """

    on_slides: ClassVar[bool] = False
    """Slides teach only what was chosen. An article teaches its lemmas too."""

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
        self._selection, self._hand_rows, self._brief = selection, hand_rows, brief
        rounding = Rounding(digits)
        self._illustrator = illustrator and illustrator.rounded_as(rounding)
        self._data = [WorkedExample(sample, rounding, normal) for sample in samples]
        wanted = {*selection.chosen, *(selection.proofs or ())}
        self._derived = [d for d in selection.in_order if d in wanted or not quote_lemmas]
        self._presented = [d for d in self._derived if d in wanted or not self.on_slides]
        self._taught = Taught.by(self._presented)
        self._headings = {d: Heading(2, prose(d.title), d.name) for d in self._derived}
        quoted = {r for d in self._derived for r in d.references if r.owner not in self._headings}
        self._quoted = sorted(quoted, key=selection.position)
        self._quoted_heading = Heading(2, prose("Results used here"), "setup:quoted")
        self._examples = rounding.settled(
            lambda: {
                d: worked_example(d, samples[0], rounding, self.on_slides)
                for d in self._presented
                if examples
            }
        )
        # The closing report sums up the course's own examples, or else the lecturer's own data.
        worked = [d for d, example in self._examples.items() if example and not in_matrix_form(d)]
        is_own_line = samples[0].is_own and not selection.is_in_matrices
        self._reported = examples and (any(map(selection.is_built_in, worked)) or is_own_line)
        self._has_data = self._reported or bool(worked)
        self._has_model = self._has_data or any(
            selection.is_built_in(d) or d.model.setting.equation == ordinary.setting.equation
            for d in selection.in_order
            if not in_matrix_form(d)
        )
        on_the_line = (d for d in self._derived if not in_matrix_form(d))
        formulas = (formula for d in on_the_line for formula in formulas_in([*d.blocks, *d.references]))
        self._glossary = list(GLOSSARY) if self._has_data else front_matter.involved_in(formulas)
        settled = front_matter.ALL_SYMBOLS if self._has_model else self._glossary
        self.notation = front_matter.notation_for(self._derived, notation, settled)
        self._figures = (
            self._illustrator.of(self._presented, samples[0], self.notation) if self._illustrator else {}
        )
        self._known = front_matter.STANDARD_NAMES if self._has_model else self._glossary
        self._standing = [Sxx > 0] if Sxx in self._glossary else []
        self._exposition = Exposition(brief, self._known, self._standing)
        self._in_matrices = [d for d in self._presented if in_matrix_form(d)]
        joint = [d for d in self._in_matrices if self._examples.get(d) or self._figures.get(d)]
        self._has_joint_data = bool(joint) or (samples[0].is_own and examples and selection.is_in_matrices)
        self._is_joint_reported = examples and (samples[0].is_own or any(map(selection.is_built_in, joint)))
        self._matrices = MatrixPart(self._in_matrices, samples[0], rounding, self.notation, self._illustrator)

    def document(self, title: str) -> Document:
        """The lecture. Without a `title`, it has the selection's."""
        subtitle = "" if title else self._subtitle()
        return Document(prose(title or self._selection.title), list(self._blocks()), prose(subtitle))

    def _subtitle(self) -> str:
        return self._selection.subtitle

    def _blocks(self) -> Iterator[Block]:
        if setup := list(self._setup()):
            yield from (Heading(1, prose("Setup"), "setup"), *setup)
        proofs = self._selection.proofs
        deferred = [d for d in self._derived if proofs is not None and d not in proofs and d.results]
        later = {d: Heading(2, prose(d.title), f"proof:{d.name}") for d in deferred}
        yield from self._topics(later)
        yield from self._report()
        yield Heading(1, prose("What was proved and what was cited"), "account")
        yield from self._account()
        if later:
            yield Heading(1, prose("Appendix: the proofs"), "appendix")
        for derivation, heading in later.items():
            yield from (heading, Pointer(say("This proves what {} states.", self._headings[derivation])))
            yield from self._exposition.derivation(derivation)

    def _the_model(self) -> Iterator[Block]:
        conditional = bool(self.notation.conditional_on)
        used: list[Derivation | Result | Cited] = [*self._derived, *self._quoted]
        yield from front_matter.the_model(conditional)
        yield from front_matter.assumptions({a for each in used for a in each.assumptions}, conditional)

    def _supposed(self) -> Iterator[Block]:
        if self._standing:
            form = "We suppose throughout that the {} are not all equal, so that {}."
            yield Paragraph(say(form, x[i], *self._standing))

    def _setup(self) -> Iterator[Block]:
        if self._has_model:
            yield Heading(2, prose("The model and its assumptions"), "setup:model")
            yield from self._the_model()
        if self._glossary:
            yield Heading(2, prose("Notation"), "setup:notation")
            yield from (
                Pointer(prose("These quantities appear throughout.")),
                front_matter.glossary(self._glossary),
            )
        yield from self._supposed()
        if self._has_data:
            yield from self._the_data()
        if self._selection.is_in_matrices:
            yield from self._matrix_setup()
        if self._quoted:
            yield self._quoted_heading
            yield from self._exposition.quoted(self._quoted)

    def _matrix_setup(self) -> Iterator[Block]:
        """The model in matrix form, the names that no proof will define in time, and the data."""
        yield Heading(2, prose("The model in matrix form"), "setup:matrices")
        yield from self._matrices.model()
        list(self._exposition.under(linear))
        if names := matrix_part.taken_as_known(map(matrix_part.on_its_page, self._in_matrices)):
            self._exposition.take_as_defined(names)
            yield from (Paragraph(prose("We write")), matrix_part.glossary(names))
        if self._has_joint_data:
            yield Heading(2, prose("The data, with all the predictors"), "setup:design")
            yield from self._matrices.the_data()

    def _joint_report(self) -> Iterator[Block]:
        if self._has_joint_data and self._is_joint_reported:
            level: Literal[1, 2] = 1 if self._selection.is_in_matrices else 2
            yield Heading(level, prose("The multiple regression in full"), "joint-example")
            yield from self._exposition.under(linear_normal if self._matrices.doubted else linear)
            yield from (*self._matrices.report(), *self._matrices.residuals())

    def _the_data(self) -> Iterator[Block]:
        data = self._data[0]
        table = tables.hand_table(data) if data.fit.n <= self._hand_rows else tables.sums_table(data)
        yield from (Heading(2, prose("The data"), "setup:data"), report.description(data))
        rounding = f"Values have {data.digits} significant figures, or more if a calculation needs them."
        yield from (Pointer(say("{} has the sums about the means. {}", table, rounding)), table)

    def _topics(self, later: dict[Derivation, Heading]) -> Iterator[Block]:
        for title, group in groupby(self._derived, key=self._selection.section):
            yield Heading(1, prose(title), "topic")
            for derivation in group:
                if derivation in self._in_matrices[:1] and not self._selection.is_in_matrices:
                    yield from self._matrix_setup()
                yield self._headings[derivation]
                if derivation in later:
                    yield from self._without_proof(derivation, later[derivation])
                else:
                    yield from self._exposition.definitions(
                        r for r in derivation.references if r.owner in later
                    )
                    yield from self._exposition.derivation(derivation)
                if example := self._examples.get(derivation):
                    yield from with_tables_after(example)
                yield from self._figures.get(derivation, [])
                if derivation in self._in_matrices[-1:]:
                    yield from self._joint_report()

    def _without_proof(self, derivation: Derivation, proof: Heading) -> Iterator[Block]:
        yield from self._exposition.under(
            derivation.model, derivation.supported, bool(derivation.assumptions)
        )
        yield from (
            each for each in stating.stated(derivation, self._exposition) if not isinstance(each, NextSlide)
        )
        yield Pointer(say("The proof is in {}.", proof))

    def _report(self) -> Iterator[Block]:
        if not self._reported:
            return
        yield Heading(1, prose("The example in full"), "example")
        yield from self._exposition.under(normal if Taught.TEST in self._taught else ordinary)
        yield from report.in_full(self._data[0], self._taught)
        yield from self._residuals()
        yield from self._comparison()

    def _residuals(self) -> Iterator[Block]:
        """The built-in data are drawn from the model, so only a user's need checking."""
        data = self._data[0]
        if not (data.sample.is_own and data.has_scatter):
            return
        yield Heading(2, prose("Does the model fit these data?"), "residuals", numbered=False)
        figure = self._illustrator.of_residuals(data.sample, self.notation) if self._illustrator else []
        yield from figure[:1]
        doubted = report.resting_on_the_model(self._taught)
        yield from residual_words.verdict(data, doubted, with_p_values=Taught.TEST in self._taught)
        yield from figure[1:]

    def _comparison(self) -> Iterator[Block]:
        if len(self._data) == 1:
            return
        table = tables.comparison_table(self._data, self._taught)
        yield Heading(2, prose("Comparing the predictors"), "predictors", numbered=False)
        form = """{} compares the predictors. Each is fitted without the others, so its slope also carries
        the influence of any that are correlated with it."""
        yield from (Paragraph(say(form, table)), table)
        if self._illustrator:
            samples = [data.sample for data in self._data]
            yield from self._illustrator.comparing(samples, self.notation, Taught.SHARE in self._taught)

    def _account(self) -> Iterator[Block]:
        steps = sum(len(derivation.steps) for derivation in self._derived)
        unconfirmed = sum(len(derivation.unconfirmed_steps) for derivation in self._derived)
        checked = say(
            """Every algebraic step here was checked by computer algebra, for any sample size and any data
            that meet the stated conditions: {} in all. A reason that cites a numbered result was checked to
            use it{}. The other reasons, and the prose, are explanation, and are not checked.""",
            _counted(steps),
            f", except in {_counted(unconfirmed)} that the program found, where only the line was checked"
            if unconfirmed
            else "",
        )
        computed = "Examples, tables and figures are computed: they illustrate the results and prove nothing."
        yield Paragraph(
            joined(
                " ",
                [
                    checked,
                    computed if self._has_data or self._has_joint_data or any(self._figures.values()) else "",
                ],
            )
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


def _counted(steps: int) -> str:
    return "1 step" if steps == 1 else f"{steps} steps"
