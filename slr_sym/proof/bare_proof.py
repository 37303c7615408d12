"""A derivation as the inside of a proof in somebody's notes: no heading, no box, and each symbol defined."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from slr_sym.document.blocks import Block, Chain, Display, Panel, Paragraph, stated
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Prose, joined, listed, prose, say
from slr_sym.language.nodes import Expression, Labelled, Relation, unfolded
from slr_sym.language.walk import in_row, named_in
from slr_sym.proof import provisos
from slr_sym.proof.blocks import Cited, Proof, Result, Written, formulas_in
from slr_sym.proof.exposition import Exposition

# The first step of a chain says what these are, if their names do not.
_OPERATORS = ("<SE>(#1)", "<mse>(#1)", r"\operatorname{Bias}(#1)")


def _needs_defining(name: Expression) -> bool:
    return not (isinstance(name, Labelled) and name.label in _OPERATORS)


def _words_of(block: object) -> Prose:
    match block:
        case Paragraph():
            return block.text
        case Chain():
            return joined("", [block.proviso, *(step.reason for step in block.steps)])
    return Prose()


def _shown(written: Sequence[Written]) -> Iterator[Expression]:
    """The expressions of its displays, and then those in its sentences and reasons."""
    yield from formulas_in(written)
    for formula in (formula for block in written for formula in _words_of(block).formulas):
        yield from (formula.lhs, formula.rhs) if isinstance(formula, Relation) else (formula,)


def _with_needed_numbers(blocks: Sequence[Block]) -> Iterator[Block]:
    """A line keeps its number only if another refers to it."""
    cited = {each for block in blocks for each in _words_of(block).references}
    for block in blocks:
        is_idle = isinstance(block, Chain) and block.result and block.result.source not in cited
        yield replace(block, result=None) if isinstance(block, Chain) and is_idle else block


def known_results(
    exposition: Exposition, proof: Proof, borrowed: Sequence[Result | Cited]
) -> Iterator[Block]:
    """The statements that a proof borrows, each with what it needs beyond the proof's own conditions."""
    if borrowed:
        yield Paragraph(prose("We use the known results" if len(borrowed) > 1 else "We use the known result"))
    here = exposition.setting_of(proof)
    for each in borrowed:
        yield stated(exposition.elsewhere(each, here, proof.side_conditions, proof.assumptions))


class BareProof(Exposition):
    """Its reader has been told nothing, not even the model."""

    def _estimates(self, proof: Proof, written: Sequence[Written]) -> list[Expression]:
        """Those of the model's estimates that the page or its definitions show."""
        estimates = [in_row(each) for each in proof.model.estimates.values()]
        names = list(dict.fromkeys(name for formula in _shown(written) for name in named_in(formula)))
        for name in names:  # which grows as it is read
            if name not in estimates:
                names += [inner for inner in named_in(unfolded(name)) if inner not in names]
        return [each for each in estimates if each in names]

    def _opening(self, proof: Proof, written: Sequence[Written]) -> Iterator[Block]:
        self._fit, self._errors = None, None
        panels = list(self.under(proof.model, proof.supported, bool(proof.assumptions)))
        model = [b.text for p in panels if isinstance(p, Panel) for b in p.blocks if isinstance(b, Paragraph)]
        sentences = [say("The model is {}", joined(" ", model))]
        if proof.assumptions and proof.model.setting.predictors == "fixed":
            sentences.append(prose("The predictors are taken as given."))  # be they fixed or conditioned on
        if estimates := self._estimates(proof, written):
            self.take_as_defined(estimates)
            form = "Least squares gives the estimate" + ("s {}." if len(estimates) > 1 else " {}.")
            sentences.append(say(form, listed(estimates)))
        yield Paragraph(joined(" ", sentences))

    def document(self, proof: Proof) -> Document:
        """The model, the definitions, the borrowed results, the steps, and what they rest on."""
        borrowed = [result for result in proof.references if result.owner is not proof]
        written, covered = [*borrowed, *proof.blocks], proof.side_conditions
        blocks = list(self._opening(proof, written)) if proof.supported else []
        self._expect_definitions(proof)
        if definitions := tuple(self._missing(_shown(written), _needs_defining)):
            blocks += [Paragraph(prose("We write")), Display(definitions)]
        blocks += known_results(self, proof, borrowed)
        blocks += self.blocks(proof.blocks, covered)
        if proof.supported:
            blocks.append(Paragraph(provisos.small_print(proof, covered, "The proof assumes")))
        return Document(Prose(), list(_with_needed_numbers(blocks)))
