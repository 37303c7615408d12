"""A lecture for slides: a question, the model, one idea a slide, the answer, and a recap.

Only what was chosen gets a slide. A few proofs follow their results; the rest, and the lemmas, are marked for
the appendix.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from slr_sym.document.blocks import (
    Block,
    Chain,
    Display,
    Figure,
    Heading,
    Panel,
    Paragraph,
    ProofHeading,
    SmallPrint,
    Step,
    Summary,
)
from slr_sym.document.prose import listed, prose, say
from slr_sym.language.nodes import Expression, Relation
from slr_sym.proof import Derivation, ordinary
from slr_sym.proof.blocks import formulas_in
from slr_sym.proof.exposition import Exposition
from slr_sym.proof.matrices.model import linear, linear_normal
from slr_sym.publish import bookends, matrix_part, stating
from slr_sym.publish.attached import in_lower_case, with_tables_after
from slr_sym.publish.lecture import Lecture
from slr_sym.publish.selection import GENERAL_SUBTITLE
from slr_sym.worked import report, tables
from slr_sym.worked.slide_text import NextSlide, Shown
from slr_sym.worked.taught import Taught

_MOST_PROOFS, _FEWEST_PROOFS = 3, 2
_MOST_IN_SUBTITLE = 3
_SHORT, _TAIL = range(3, 11), 3  # steps
_FEW_BLOCKS, _FEW_NAMES = 12, 3


def _model(derivation: Derivation, said: Sequence[object] = ()) -> list[Block]:
    """Its model, unless that is the usual one. If only the equation differs, the words `said` may give it."""
    model, usual = derivation.model, ordinary.setting
    setting = Exposition().setting_of(derivation)
    if setting in (linear.setting, linear_normal.setting):
        return []
    has_usual_errors = type(setting) is type(usual) and usual == replace(
        setting, mean=usual.mean, response=usual.response, errors=usual.errors
    )
    if not has_usual_errors or model.weight != 1:
        return list(Exposition().under(model, derivation.supported))
    formulas = [formula for each in said if isinstance(each, Paragraph) for formula in each.text.formulas]
    if setting.equation in (usual.equation, *formulas):
        return []
    return [Panel("model", prose("Model"), (Paragraph(say("{}.", setting.equation)),))]


def _solved_in_line(blocks: Sequence[Block]) -> list[Block]:
    """With each "Solving for b, b = ..." as the last line of the chain before it, which saves two lines."""
    joined: list[Block] = []
    for block in blocks:
        match [*joined[-2:], block]:
            case [
                Chain(result=None) as chain,
                Paragraph() as link,
                Chain(steps=(Step(expression=Relation() as solved),)) as answer,
            ] if link.text.words.startswith("Solving for") and answer.proviso == chain.proviso:
                line = Step(solved.op, solved.rhs, say("solve for {}", solved.lhs), solved.lhs)
                covered = tuple(dict.fromkeys([*chain.covered, *answer.covered]))
                joined[-2:] = [
                    replace(chain, steps=(*chain.steps, line), result=answer.result, covered=covered)
                ]
            case _:
                joined.append(block)
    return joined


def _ending(box: Summary, has_example: bool) -> Sequence[Block]:
    """A box closes a proof only where its meaning or an example can share its slide."""
    meaning = [Paragraph(box.meaning)] if box.meaning else []
    return [box, *meaning] if box.results and (meaning or has_example) else [*meaning, SmallPrint(box.note)]


def _up_to_main_result(derivation: Derivation, proof: Sequence[Block]) -> int:
    """How much of a proof is worth class time: all of it, or what leads to its main result."""
    ends = [
        k + 1
        for k, b in enumerate(proof)
        if isinstance(b, Chain) and b.result and b.result.source is derivation.main
    ]
    rest = sum(len(block.steps) for block in proof[ends[0] :] if isinstance(block, Chain)) if ends else 0
    return ends[0] if rest > _TAIL else len(proof)


def _is_short(derivation: Derivation) -> bool:
    """Whether its proof is a real argument that cites nothing and fills about one slide."""
    return not derivation.cited and len(derivation.steps) in _SHORT and len(derivation.blocks) <= _FEW_BLOCKS


class Deck(Lecture):
    """With `clicks`, a proof in the main text comes a step at a click."""

    on_slides = True

    def __init__(self, *material: Any, clicks: bool = False, **options: Any) -> None:
        super().__init__(*material, **options)
        self._clicks = clicks
        self._in_class = self._worth_proving() if self._selection.proofs is None else self._selection.proofs
        self._told: list[Expression] = []
        self._in_force = ordinary.setting

    def _worth_proving(self) -> set[Derivation]:
        """A lecturer's own proofs, those that the course marks, and if they are few, the shortest others."""
        chosen = self._presented
        if len(chosen) == 1:
            return set(chosen)
        own = [d for d in chosen if not self._selection.is_built_in(d)]
        marked = [d for d in chosen if stating.slide_text(d).is_proved_in_class]
        found = list(dict.fromkeys([*(d for d in own if d in marked), *own, *marked]))[:_MOST_PROOFS]
        short = sorted((d for d in chosen if d not in found and _is_short(d)), key=lambda d: len(d.blocks))
        return {*found, *short[: max(0, _FEWEST_PROOFS - len(found))]}

    def _blocks(self) -> Iterator[Block]:
        yield from self._matrix_opening() if self._selection.is_in_matrices else self._opening()
        if self._quoted:
            yield from (self._quoted_heading, *self._exposition.quoted(self._quoted))
        for title, group in groupby(self._derived, key=self._selection.section):
            derivations = list(group)
            if set(derivations) & set(self._presented):
                yield Heading(1, prose(title), "topic")
            for derivation in derivations:
                if derivation in self._in_matrices[:1] and not self._selection.is_in_matrices:
                    yield from self._matrix_opening()
                yield from self._idea(derivation)
                if derivation in self._in_matrices[-1:] and not self._selection.is_in_matrices:
                    yield Heading(
                        2, prose("The multiple regression in full"), "joint-example", numbered=False
                    )
                    yield from self._joint_report()
        yield from self._matrix_closing() if self._selection.is_in_matrices else self._closing()
        yield ProofHeading(2, prose("What was proved and what was cited"), "account")
        yield from self._account()

    def _opening(self) -> Iterator[Block]:
        data = self._data[0]
        has_data = self._has_model or data.sample.is_own
        yield Heading(1, prose("The question"), "question", numbered=False)
        picture = (
            self._illustrator.of_data(data.sample, self.notation) if has_data and self._illustrator else []
        )
        yield from bookends.question(self._selection, self._presented, data if has_data else None, picture)
        if self._has_model:
            yield Heading(2, prose("The model"), "setup:model", numbered=False)
            yield from self._the_model()
            yield from (SmallPrint(each.text) for each in self._supposed() if isinstance(each, Paragraph))
        on_the_line = [d for d in self._presented if d not in self._in_matrices]
        examples = [example for d in on_the_line if (example := self._examples.get(d))]
        recalled = bookends.recalled(on_the_line, self._in_class, examples)
        if len(recalled) > _FEW_NAMES:  # fewer are defined where they are used
            self._told += recalled
            yield Heading(2, prose("What we start from"), "setup:notation", numbered=False)
            yield from bookends.reminder(recalled, data if self._has_data else None)
        if self._has_data and data.fit.n <= self._hand_rows:
            yield from (Heading(2, prose("The data"), "setup:data", numbered=False), tables.hand_table(data))

    def _matrix_opening(self) -> Iterator[Block]:
        """As `_opening`, where a deck starts with the matrix form or turns to it."""
        part, is_first = self._matrices, self._selection.is_in_matrices
        if is_first:
            yield Heading(1, prose("The question"), "question", numbered=False)
            data = part.data if self._has_joint_data else None
            yield from bookends.joint_question(self._selection, self._presented, data)
        if self._has_joint_data:
            yield Heading(2, prose("The data"), "setup:design", numbered=False)
            described = matrix_part.description(part.data)
            yield from part.picture(None if is_first else described.text) or ([] if is_first else [described])
        yield Heading(2, prose("The model in matrix form"), "setup:matrices", numbered=False)
        yield from part.model(briefly=True)
        pages = (bookends.on_its_slides(d, d in self._in_class) for d in self._in_matrices)
        if names := matrix_part.taken_as_known(pages):
            self._told += names
            yield Heading(2, prose("What we start from"), "setup:matrix-notation", numbered=False)
            yield from (Paragraph(prose("We take these as known.")), matrix_part.glossary(names))

    def _joint_report(self) -> Iterator[Block]:
        if self._has_joint_data and self._is_joint_reported:
            yield from (*self._matrices.report(briefly=True), *self._matrices.residuals())

    def _matrix_closing(self) -> Iterator[Block]:
        data = self._matrices.data if self._has_joint_data else None
        yield from (Heading(1, prose("The answer"), "example", numbered=False), *self._joint_report())
        yield Heading(2, prose("Recap"), "recap", numbered=False)
        yield from bookends.recap(self._selection, self._presented, [matrix_part.FULL_RANK], data)

    def _idea(self, derivation: Derivation) -> Iterator[Block]:
        if derivation not in self._presented:
            self._headings[derivation] = ProofHeading(2, prose(derivation.title), derivation.name)
            yield from (self._headings[derivation], *self._proof(derivation, self._exposition, alone=True))
            return
        audience = Exposition(self._brief, self._told, self._standing)
        list(audience.under(derivation.model))  # under another model, the line's names need defining again
        for block in self._presenting(derivation, audience):
            yield block
            if isinstance(block, Display):
                self._told += [each.lhs for each in block.formulas if isinstance(each, Relation)]
        self._told += stating.introduced(stating.slide_text(derivation))

    def _presenting(self, derivation: Derivation, audience: Exposition) -> Iterator[Block]:
        """A result's slide and its proof. A proof in class stands alone, if no slide was written for it."""
        in_class = derivation in self._in_class or not derivation.results
        heading, model = self._headings[derivation], _model(derivation, stating.slide_text(derivation).parts)
        setting = audience.setting_of(derivation)
        new_model, self._in_force = model if setting != self._in_force else [], setting
        if in_class and not derivation.write_slide:
            heading = ProofHeading(2, heading.title, heading.label, in_appendix=False, by_clicks=self._clicks)
            self._headings[derivation] = heading
            yield from (heading, *new_model, *self._proof(derivation, audience, alone=True))
            yield from self._illustration(derivation, audience)
            return
        yield from (heading, *new_model)
        for part in stating.stated(derivation, audience):
            yield Heading(2, prose(part.title), heading.label, False) if isinstance(part, NextSlide) else part
        yield from self._illustration(derivation, audience)

        title = prose("Proof: ", in_lower_case(derivation.title))
        opening = ProofHeading(2, title, f"proof:{heading.label}", numbered=False, of=heading)
        proof = self._proof(derivation, audience if in_class else self._exposition, alone=False)
        if in_class:
            is_all_asked_for = self._selection.proofs is not None
            shown = len(proof) if is_all_asked_for else _up_to_main_result(derivation, proof)
            yield from (replace(opening, in_appendix=False, by_clicks=self._clicks), *proof[:shown])
            proof = proof[shown:]
        yield from [opening, *proof] if proof else []

    def _illustration(self, derivation: Derivation, audience: Exposition) -> Iterator[Block]:
        if example := self._examples.get(derivation):
            if lacking := audience.undefined(
                stating.spoken(b for b in example.blocks if isinstance(b, Chain))
            ):
                yield from (Paragraph(prose("We write")), Display(lacking))
            yield from with_tables_after(example)
        yield from self._figures.get(derivation, [])

    def _proof(self, derivation: Derivation, reader: Exposition, alone: bool) -> list[Block]:
        """`alone`, it ends with its box and its meaning. Otherwise a slide has given those already."""
        borrowed = [result for result in derivation.references if result.owner is not derivation]
        # A reader may come to the appendix by a link from anywhere, and an audience has not seen the lemmas.
        blocks = _model(derivation) if reader is self._exposition else []
        if reader is not self._exposition and (lacking := reader.undefined(formulas_in(borrowed))):
            blocks.append(Paragraph(say("We write {}.", listed(lacking))))
        here = reader.setting_of(derivation)
        cited = [reader.elsewhere(each, here, derivation.side_conditions) for each in derivation.references]
        for block in reader.derivation(derivation):
            if isinstance(block, Chain):  # its slide may also hold words or a law that cite a result
                block = replace(block, recalls=(*cited, *block.recalls))
            if isinstance(block, Summary) and derivation not in self._presented:
                blocks.append(SmallPrint(block.note))
            elif isinstance(block, Summary):
                blocks += _ending(block, bool(self._examples.get(derivation))) if alone else ()
            elif not (isinstance(block, Panel) and block.kind == "model"):
                blocks.append(block)
        if alone:
            return _solved_in_line(blocks)
        if isinstance(blocks[-1], Paragraph) and blocks[-1].text == stating.meaning(derivation):
            blocks.pop()
        parts = stating.slide_text(derivation).parts
        if shown := [result for part in parts if isinstance(part, Shown) for result in part.results]:
            blocks.insert(
                0, replace(stating.box(shown, self._standing), title=prose("To show"), note=prose())
            )
        return _solved_in_line(blocks)

    def _closing(self) -> Iterator[Block]:
        data = self._data[0]
        yield Heading(1, prose("The answer"), "example", numbered=False)
        if self._reported:
            yield from report.in_short(data, self._taught)
            if self._illustrator and Taught.TEST not in self._taught:  # there is room, with no table
                yield from self._illustrator.of_line(data.sample, self.notation)
            yield from self._residuals()
            comparison = list(self._comparison())
            figures = [block for block in comparison if isinstance(block, Figure)]
            yield from [*comparison[:1], *figures] if figures else comparison
        yield Heading(2, prose("Recap"), "recap", numbered=False)
        yield from bookends.recap(
            self._selection, self._presented, self._standing, data if self._has_data else None
        )
        if self._has_data and (doubted := report.resting_on_the_model(self._taught)):
            yield SmallPrint(data.caution(doubted))

    def _subtitle(self) -> str:
        sections = list(dict.fromkeys(map(self._selection.section, self._presented)))
        if self._selection.is_default:
            return "Fitting a line, and how far to trust it"
        if len(sections) == 1 or not all(map(self._selection.is_built_in, self._presented)):
            return "" if self._selection.subtitle == GENERAL_SUBTITLE else self._selection.subtitle
        return "; ".join(sections) if len(sections) <= _MOST_IN_SUBTITLE else ""
