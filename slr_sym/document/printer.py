"""What a page adds to a formula's LaTeX: numbers put into it, slashes in text, and low sums on slides."""

from slr_sym.document.prose import Formula
from slr_sym.language.nodes import Expression, Index, Leaf, Over, Phrase, Relation, Total
from slr_sym.language.walk import contains, written
from slr_sym.typeset import LatexPrinter, Notation


class Numeral(Leaf):
    """A number as it is printed: rounded, with its trailing zeros."""


def equalities(*stages: Expression) -> Expression:
    """a = b = c, to be printed."""
    template = " = ".join(f"#{k}" for k in range(1, len(stages) + 1))
    return Phrase(template, *stages) if len(stages) > 1 else stages[0]


class PagePrinter(LatexPrinter):
    """With `low`, a sum has its limits at its side, so that a slide holds a whole chain."""

    def __init__(self, notation: Notation, low: bool = False) -> None:
        super().__init__(notation)
        self.low = low

    def in_text(self, value: Formula, free: frozenset[Expression] = frozenset()) -> str:
        """For a line of text, where a side that is a simple fraction is written with a slash."""
        if isinstance(value, Relation):
            left, right = (self.in_text(side, value.rows) for side in (value.lhs, value.rhs))
            return f"{left} {self.RELATIONS[value.op]} {right}"
        if isinstance(value, Phrase):
            return self.phrase(str(value.args[0]), [self.in_text(part) for part in value.parts])
        if isinstance(value, Over) and not any(isinstance(p, Over | Total) for p in written(value)[1:]):
            return self.slashed(*value.args)
        return self.print(value, free)

    def gap(self, before: Expression, factor: Expression, following: str) -> str:
        """Two numbers side by side need a sign between them."""
        among_numerals = contains(before, Numeral) or contains(factor, Numeral)
        if among_numerals:
            return r" \times " if isinstance(factor, Numeral) or following[0].isdigit() else " "
        return super().gap(before, factor, following)

    def sum_sign(self, index: Index) -> str:
        """Σ with its limits."""
        sign = super().sum_sign(index)
        return sign.replace(r"\sum", r"\sum\nolimits") if self.low else sign
