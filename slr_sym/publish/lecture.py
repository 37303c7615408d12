"""A lecture: the setup, each derivation with its example and figures, and the closing account."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from slr_sym.course.quantities import normal
from slr_sym.proof import Derivation
from slr_sym.publish import framing
from slr_sym.publish.argument import Argument, formulas_in
from slr_sym.publish.document import (
    Block,
    Document,
    Figure,
    Heading,
    Paragraph,
    Pointer,
    Prose,
    Ref,
    prose,
    say,
)
from slr_sym.publish.report import comparison_table
from slr_sym.publish.selection import Selection
from slr_sym.publish.voice import Voice
from slr_sym.publish.worked import Calculator, worked_example


def _shown(figure: Figure) -> Iterator[Block]:
    yield Pointer(say("{} shows {}.", Ref(figure.label), figure.title[0].lower() + figure.title[1:]))
    yield figure


class Lecture:
    """`data` holds one calculator for each predictor. The first supplies the examples and the figures."""

    def __init__(
        self,
        selection: Selection,
        voice: Voice,
        data: Sequence[Calculator],
        *,
        examples: bool,
        figures: bool,
        quote_lemmas: bool,
        hand_rows: int,
    ) -> None:
        self.selection, self.voice, self.data, self.hand_rows = selection, voice, data, hand_rows
        self.derived = [d for d in selection.in_order if d in selection.chosen or not quote_lemmas]
        self.argument = Argument(voice)
        self.places: dict[Derivation, Prose] = {}
        built_in = [d for d in self.derived if selection.is_built_in(d)]
        self.examples = {d: list(worked_example(data[0], d)) for d in built_in if examples}
        self.figures: list[tuple[str, Figure]] = []
        self.with_figures = figures
        if figures:
            from slr_sym.publish.illustrations import illustrations  # matplotlib loads only if it is needed

            self.figures = list(illustrations(data[0], {d.name for d in built_in}))
        self.reported = examples and (any(self.examples.values()) or data[0].sample.is_own)

    def document(self, title: str) -> Document:
        setup = list(self._setup())
        blocks = [
            *[Heading(1, ("Setup",), "sec:setup")] * bool(setup),
            *setup,
            *self._topics(),
            *self._report(),
        ]
        blocks += framing.account(self.derived, self.places, numeric=self.reported or bool(self.figures))
        return Document(
            prose(title or self.selection.title), blocks, prose(self.selection.subtitle * (not title))
        )

    def _setup(self) -> Iterator[Block]:
        voice = self.voice
        on_line = any(d.model.setting.equation == normal.setting.equation for d in self.selection.in_order)
        if on_line or self.reported or any(map(self.selection.is_built_in, self.selection.in_order)):
            yield Heading(2, ("The model and its assumptions",), "sec:setup:model")
            yield from framing.the_model(voice)
            yield from framing.assumptions({a for d in self.derived for a in d.assumptions}, voice)
        formulas = [formula for d in self.derived for formula in formulas_in([*d.blocks, *d.references])]
        for glossary in framing.glossary(voice, None if self.reported else formulas):
            yield Heading(2, ("Notation",), "sec:setup:notation")
            yield from (Pointer(("These quantities appear throughout.",)), glossary)
        if self.reported:
            yield Heading(2, ("The data",), "sec:setup:data")
            first = self.data[0]
            yield first.description()
            table = first.hand_table() if first.fit.n <= self.hand_rows else first.sums_table()
            rounding = (
                f"Values have {first.digits} significant figures, or more where a calculation needs them."
            )
            yield from (
                Pointer(say("{} has the sums about the means. {}", Ref(table.label), rounding)),
                table,
            )
        quoted = (r for d in self.derived for r in d.references if r.owner not in self.derived)
        if results := sorted(set(quoted), key=self.selection.position):
            yield Heading(2, ("Results used here",), "sec:setup:quoted")
            yield from self.argument.quoted(results)

    def _topics(self) -> Iterator[Block]:
        for title, group in groupby(self.derived, key=self.selection.section):
            yield Heading(1, (title,), self.voice.unique("sec:topic"))
            for derivation in group:
                label = self.voice.unique(f"sec:{derivation.name}")
                self.places[derivation] = (Ref(label),)
                yield Heading(2, (derivation.title,), label)
                yield from self.argument.derivation(derivation, self.selection.is_built_in(derivation))
                yield from self.examples.get(derivation, [])
                for name, figure in self.figures:
                    if name == derivation.name and self.selection.is_built_in(derivation):
                        yield from _shown(figure)

    def _report(self) -> Iterator[Block]:
        if not self.reported:
            return
        yield Heading(1, ("The example in full",), "sec:example")
        yield from self.argument.under(normal)
        yield from self.data[0].in_full()
        if len(self.data) > 1:
            table = comparison_table(self.data)
            yield Heading(2, ("Comparing the predictors",), "sec:predictors", numbered=False)
            yield Paragraph(
                say("{} compares the predictors. Each is fitted without the others.", Ref(table.label))
            )
            yield table
            if self.with_figures:
                from slr_sym.publish.illustrations import side_by_side

                yield from (block for figure in side_by_side(self.data) for block in _shown(figure))
