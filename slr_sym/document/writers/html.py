"""One self-contained web page, with its mathematics as MathML."""

import html
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

from slr_sym.document.blocks import Chain, Figure, Step
from slr_sym.document.boxes import Box, beside
from slr_sym.document.layout import broken, sign_of
from slr_sym.document.measure import Typesetter
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Formula, Numbered
from slr_sym.document.writers.templating import TemplateWriter
from slr_sym.plain_text import one_line
from slr_sym.typeset import Notation

_PHONE = 15.5  # ems
_EMPTY = Box(0, latex="{}")  # beside a relation, so that it is spaced as one
_BEFORE_UNARY = {*"([,=<>≤≥±×"}
_BOLD = {"bold": "BOLD", "bold-italic": "BOLD ITALIC"}


def _in_bold(letter: str, variant: str) -> str:
    """Unicode's own bold letter, if it has one, since Chromium ignores `mathvariant`."""
    try:
        name = re.sub(r"LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(letter))
        return unicodedata.lookup(f"MATHEMATICAL {_BOLD[variant]} {name}")
    except (KeyError, TypeError, ValueError):
        return ""


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = False) -> str:
    """A formula as MathML, mended where browsers set the library's badly."""
    plain = re.sub(r"\\big[lr]", "", latex)
    # Without a group of its own, a matrix's bracket would be the base of its inverse or transpose.
    grouped = plain.replace(r"\begin{pmatrix}", r"{\begin{pmatrix}").replace(
        r"\end{pmatrix}", r"\end{pmatrix}}"
    )
    root = convert_to_element(grouped, display="block" if display else "inline")
    root.attrib = {"displaystyle": "true"} if display else {}
    for node in root.iter():
        # The library leaves entities and raw text mixed; serialising here escapes each once.
        node.text = node.text and html.unescape(node.text)
        node.attrib.pop("href", None)
        if node.get("mathvariant") in _BOLD and (
            letter := _in_bold(node.text or "", node.attrib["mathvariant"])
        ):
            node.text, node.attrib = letter, {}
        if node.tag == "mover":
            # Chromium sets an accent so low that a bar vanishes into its letter.
            node.attrib.pop("accent", None)
            if node[-1].text == "&#x0005E;" and any(part.tag in ("mo", "mtext") for part in node[0]):
                node[-1].text, node[-1].attrib = "\u0302", {"stretchy": "true"}
            if node[-1].text == "&#x000AF;":
                node[-1].text, node[-1].attrib = "‾", {"stretchy": "false"}
        if node.tag == "msubsup" and node[0].text == "&#x02211;":
            node.tag = "munderover"  # the browser moves the limits aside where the style is small
        for before, sign in pairwise(part for part in node if part.tag != "mspace"):
            is_open = before.tag == "mo" and html.unescape(before.text or "") in _BEFORE_UNARY
            if is_open and sign.text == "&#x02212;":
                sign.attrib["form"] = "prefix"
        if node.tag in ("munderover", "msubsup", "msub"):
            for sign in node[1].iter("mo"):
                sign.attrib.update(lspace="0", rspace="0")
        if node.text == "~":
            node.tag, node.text, node.attrib = "mo", "∼", {}
        if node.tag == "mo" and node.text in ("/", "|", *"()[]"):
            node.attrib.update(lspace="0", rspace="0")
        if node.tag == "mo" and node.text and node.text.isalpha():  # an operator's name, such as Var
            node.attrib.update(lspace="0.1em", rspace="0")
    return ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)


def _in_pieces(boxes: Sequence[Box], display: bool) -> str:
    """In pieces that fit a phone, since a browser breaks lines only between elements."""
    first, *rest = (beside(piece).latex for piece in broken(boxes, _PHONE))
    return "<wbr>".join(mathml(piece, display) for piece in (first, *(f"{{}}{more}" for more in rest)))


class Html(TemplateWriter):
    """HTML with MathML."""

    def text(self, text: str) -> str:
        """Plain text, escaped."""
        return html.escape(one_line(text))

    def math(self, formula: Formula) -> str:
        """A formula in a line of text."""
        return _in_pieces(self.setter.in_text(formula), display=False)

    def displayed(self, formula: Formula) -> str:
        """A formula on a line of its own."""
        return _in_pieces(self.setter.displayed(formula), display=True)

    def step(self, step: Step, chain: Chain) -> str:
        """A line of a chain, from its relation on."""
        boxes = self.setter.displayed(step.expression, chain.free) or [_EMPTY]
        return _in_pieces([_EMPTY, *sign_of(step), *boxes] if step.op else boxes, display=True)

    def emphasis(self, escaped: str) -> str:
        """Text in italics."""
        return f"<em>{escaped}</em>"

    def ref(self, numbered: Numbered) -> str:
        """A link."""
        return f'<a href="#{self.label(numbered)}">{self.document.cite(numbered)}</a>'

    def _widest(self, formulas: Iterable[Formula | None]) -> float:
        return max(beside(self.setter.displayed(formula)).width for formula in formulas)

    def stacking(self, chain: Chain) -> str:
        """The class that gives the first line a row to itself: on any screen, on a phone, or on none."""
        left = self._widest([chain.first, *(step.left for step in chain.steps)])
        right = self._widest(step.expression for step in chain.steps)
        if chain.first is not None and left > 7 and left + right > 27:
            return "stacked"
        return "wide" if left > 2 and left + right > 17 else ""


def page(document: Document, notation: Notation, figures: Mapping[Figure, str]) -> str:
    """The whole page. `figures` gives the address of each figure."""
    return Html(document, Typesetter(notation)).render("page.html.jinja", figures=figures)
