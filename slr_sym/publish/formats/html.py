"""One self-contained web page, with its mathematics as MathML."""

import html
import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

from slr_sym.publish.document import Chain, Document, Prose
from slr_sym.publish.formats.layout import broken
from slr_sym.publish.formats.measure import size
from slr_sym.publish.formats.rendering import Writer
from slr_sym.typeset.escape import one_line

_PHONE = 15.5  # ems
_BEFORE_UNARY = {*"([,=<>≤≥±×"}


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = False) -> str:
    root = convert_to_element(re.sub(r"\\big[lr]", "", latex), display="block" if display else "inline")
    root.attrib = {"displaystyle": "true"} if display else {}
    for node in root.iter():
        # The library leaves entities and raw text mixed; serialising here escapes each once.
        node.text = node.text and html.unescape(node.text)
        node.attrib.pop("href", None)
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


class Html(Writer):
    def text(self, text: str) -> str:
        return html.escape(one_line(text))

    def math(self, latex: str, display: bool = False) -> str:
        """In pieces that fit a phone, since a browser breaks lines only between elements."""
        first, *rest = broken(latex, _PHONE)
        return "<wbr>".join(mathml(term, display) for term in (first, *(f"{{}}{term}" for term in rest)))

    def emphasis(self, escaped: str) -> str:
        return f"<em>{escaped}</em>"

    def ref(self, label: str) -> str:
        return f'<a href="#{label}">{self.document.cite(label)}</a>'

    def plain(self, prose: Prose) -> str:
        return "".join(self.text(piece) for piece in prose if isinstance(piece, str))

    def stacking(self, chain: Chain) -> str:
        """The class that gives the first line a row to itself: on any screen, on a phone, or on none."""
        left = max(size(side).width for side in (chain.first, *(step.left for step in chain.steps)))
        right = max(size(step.latex or "").width for step in chain.steps)
        if chain.first and left > 7 and left + right > 27:
            return "stacked"
        return "wide" if left > 2 and left + right > 17 else ""


def page(document: Document, figures: Mapping[str, str]) -> str:
    return Html(document).render("page.html.jinja", figures=figures)
