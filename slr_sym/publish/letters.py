"""Keeping the letters that a derivation uses in passing apart from the notation's own symbols."""

import warnings
from collections.abc import Iterator, Sequence

from slr_sym.document.blocks import Paragraph
from slr_sym.language.nodes import Entry, Expression, Index, Leaf, Named, NewRow, Relation
from slr_sym.language.walk import written
from slr_sym.proof import Derivation
from slr_sym.proof.blocks import formulas_in
from slr_sym.typeset import Notation
from slr_sym.typeset.notation import looks

_EVERYWHERE = ("n", "x", "y", "error", "beta0", "beta1", "sigma", "intercept", "slope", "residual")


def _labels(derivation: Derivation) -> Iterator[str]:
    inline = [part for b in derivation.blocks if isinstance(b, Paragraph) for part in b.text.formulas]
    formulas: list[Expression] = [*formulas_in(derivation.blocks), *inline]
    formulas += [side for part in inline if isinstance(part, Relation) for side in (part.lhs, part.rhs)]
    for part in (part for formula in formulas for part in written(formula)):
        symbol = part.column if isinstance(part, Entry) else part
        if (
            isinstance(symbol, Leaf | Named)
            and not isinstance(symbol, Index | NewRow)
            and "#" not in symbol.label
        ):
            yield symbol.label


def kept_apart(notation: Notation, derivations: Sequence[Derivation]) -> Notation:
    """The notation, with a prime on any passing letter that would look like one of its quantities.

    A lecturer who writes the intercept as α then still gets a distinct α′ for the significance level.
    """
    primed = {}
    for derivation in derivations:
        labels = dict.fromkeys(_labels(derivation))
        roles = {looks(notation[role]): role for role in (*_EVERYWHERE, *labels) if role in notation.symbols}
        for label in labels:
            if label not in notation.symbols and (role := roles.get(looks(notation[label]))):
                primed[label] = f"{notation[label]}'"
                warnings.warn(
                    f"{role} is written {notation[role]}, so {derivation.name} uses {primed[label]}",
                    stacklevel=1,
                )
    return Notation(notation.name, {**notation.symbols, **primed}) if primed else notation
