"""Beamer slides."""

from collections.abc import Mapping

from slr_sym.document import slides
from slr_sym.document.blocks import Figure
from slr_sym.document.measure import Typesetter
from slr_sym.document.numbering import Document
from slr_sym.document.text_block import TextBlock
from slr_sym.document.writers.latex import Latex
from slr_sym.typeset import Notation


class Beamer(Latex):
    """Slides carry their numbers as text, since a label would be set again at every click."""

    has_labels = False


def frames(document: Document, notation: Notation, figures: Mapping[Figure, str], room: TextBlock) -> str:
    """All that stands in the document environment, for frames that have this `room`."""
    setter = Typesetter(notation, low=True)
    dealt = slides.deal(document, setter)
    return Beamer(document, setter, room.width).render("frames.tex.jinja", figures=figures, frames=dealt)
