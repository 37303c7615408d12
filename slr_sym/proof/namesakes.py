"""A notation in which no two different things that a derivation shows print alike."""

from collections.abc import Iterable, Iterator, Sequence

from slr_sym.document.blocks import Display, Paragraph
from slr_sym.document.prose import Formula
from slr_sym.language.matrix_setting import MatrixSetting
from slr_sym.language.nodes import Expression, unfolded
from slr_sym.language.walk import named_in
from slr_sym.proof.blocks import Proof, formulas_in
from slr_sym.typeset import LatexPrinter, Notation, told_apart


def _with_definitions(formulas: Iterable[Expression]) -> list[Expression]:
    """The formulas, the definitions of the names in them, those of the names in these, and so on."""
    found = list(dict.fromkeys(formulas))
    seen = set(found)
    for formula in found:  # which grows as it is read
        new = [each for each in dict.fromkeys(map(unfolded, named_in(formula))) if each not in seen]
        found += new
        seen.update(new)
    return found


def _on_its_page(proof: Proof) -> Iterator[Formula]:
    """Its formulas, those that it cites, and the definitions that may be displayed for them."""
    yield from _with_definitions(formulas_in([*proof.blocks, *proof.references]))
    yield from (formula for step in proof.steps for formula in step.reason.formulas)
    for block in proof.blocks:
        if isinstance(block, Paragraph):
            yield from block.text.formulas
        elif isinstance(block, Display):
            yield from block.formulas


def kept_apart(
    notation: Notation,
    proofs: Sequence[Proof],
    settled: Iterable[Expression] = (),
    printer: type[LatexPrinter] = LatexPrinter,
) -> Notation:
    """The notation, with a prime on whatever would look like something else in one of these derivations.

    The `settled` symbols are those that a document's opening has defined, and never change. A lecturer who
    writes the intercept as α then still gets a distinct α′ for the significance level.
    """
    settled = tuple(settled)

    def in_force(proof: Proof) -> tuple[Expression, ...]:
        """Under a model in matrix form, RSS and the like are defined anew, and the line's are not meant."""
        is_in_matrices = isinstance(proof.model.setting, MatrixSetting)
        return *(() if is_in_matrices else settled), *proof.model.own_names

    pages = [(list(_on_its_page(proof)), in_force(proof)) for proof in proofs]
    while True:
        before = notation
        for formulas, own in pages:
            notation = told_apart(notation, formulas, own, printer)
        if len(pages) == 1 or notation.primed == before.primed:  # a new prime may have made a new clash
            return notation
