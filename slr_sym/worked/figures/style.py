"""A lecture's figures have the common style, and labels that follow the notation."""

from functools import lru_cache

from matplotlib.mathtext import MathTextParser

from slr_sym.document.prose import Formula
from slr_sym.drawing.style import (
    BLUE,
    GREY,
    PALE,
    VERMILION,
    axes,
    canvas,
    has_scale_factor,
    legend,
    literal,
    saved,
    shrink,
)
from slr_sym.language.nodes import ZERO, Named
from slr_sym.typeset import Notation, latex, text

__all__ = [
    "BLUE", "GREY", "PALE", "VERMILION", "axes", "canvas", "formula", "has_scale_factor", "legend", "literal",
    "saved", "shrink", "symbol",
]  # fmt: skip


@lru_cache(maxsize=256)
def formula(value: Formula, notation: str | Notation) -> str:
    """An expression as matplotlib's mathematics, or in Unicode where matplotlib cannot read that."""
    typeset = f"${latex(value, notation)}$"
    try:
        MathTextParser("path").parse(typeset)
    except ValueError:
        return literal(text(value, notation), 80)
    return typeset


def symbol(label: str, notation: str | Notation) -> str:
    """A role's symbol, or LaTeX that borrows some."""
    return formula(Named(label, ZERO), notation)
