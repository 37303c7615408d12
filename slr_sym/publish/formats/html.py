"""One self-contained web page, with its mathematics as MathML."""

import html
from collections.abc import Mapping
from functools import lru_cache
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

from slr_sym.publish.document import Chain, Document, Math, Prose
from slr_sym.publish.formats.layout import terms
from slr_sym.publish.formats.measure import size
from slr_sym.publish.formats.rendering import Writer, one_line


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = False) -> str:
    root = convert_to_element(rf"\displaystyle {latex}" if display else latex, display="inline")
    root.attrib.clear()
    for node in root.iter():
        # The library leaves entities and raw text mixed; serialising here escapes each once.
        node.text = node.text and html.unescape(node.text)
        node.attrib.pop("href", None)
        if node.tag == "mover" and node[-1].tag == "mo":
            node.set("accent", "true")
        if node.tag == "mo" and node.text and node.text.isalpha():  # an operator's name, such as Var
            node.attrib.update(lspace="0.1em", rspace="0")
    return ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)


class Html(Writer):
    def text(self, text: str) -> str:
        return html.escape(text)

    def math(self, latex: str, display: bool = False) -> str:
        """Each term is an element of its own, since a browser breaks lines only between those."""
        first, *rest = terms(latex)
        return "<wbr>".join(mathml(term, display) for term in (first, *(f"{{}}{term}" for term in rest)))

    def emphasis(self, escaped: str) -> str:
        return f"<em>{escaped}</em>"

    def ref(self, label: str) -> str:
        return f'<a href="#{label}">{self.document.cite(label)}</a>'

    def plain(self, prose: Prose) -> str:
        pieces = (piece.latex if isinstance(piece, Math) else piece for piece in prose)
        return "".join(self.text(one_line(piece)) for piece in pieces if isinstance(piece, str))

    def stacked(self, chain: Chain) -> bool:
        """Whether the first line needs a row to itself, even on a wide screen."""
        widest = max((size(step.latex or "").width for step in chain.steps), default=0)
        return size(chain.first).width > 7 and size(chain.first).width + widest > 27


def page(document: Document, figures: Mapping[str, str]) -> str:
    return Html(document).render("page.html.jinja", figures=figures)
