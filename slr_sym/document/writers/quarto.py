"""Quarto's dialect of Markdown, in which Quarto numbers the equations, sections, tables and figures.

Only Quarto knows an equation's number, which in a book depends on the chapter, and it resolves no reference
inside mathematics. So a reason that cites a result stands under its display, and a letter marks its line.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from string import ascii_lowercase

from slr_sym.document.blocks import Chain, Figure, Statement, Summary
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Numbered, Prose, joined, listed, prose, say
from slr_sym.document.writers.markdown import Markdown
from slr_sym.typeset import Notation
from slr_sym.typeset.escape import markdown_text, quarto_attribute, quarto_header_value


class Quarto(Markdown):
    """Each label has `prefix` after its kind."""

    width = 36.0  # of its PDF's lines

    def __init__(self, document: Document, notation: Notation, heading_level: int, prefix: str) -> None:
        super().__init__(document, notation, heading_level)
        self.prefix = prefix

    def text(self, text: str) -> str:
        """Plain text, escaped."""
        return markdown_text(text)

    def ref(self, numbered: Numbered) -> str:
        """A reference that Quarto resolves."""
        return f"([-@{self.label(numbered)}])" if numbered.kind == "eq" else f"[@{self.label(numbered)}]"

    def label(self, numbered: Numbered) -> str:
        """Its label, as Quarto wants it."""
        kind, name = super().label(numbered).split(":", 1)
        return f"{re.sub('^tab$', 'tbl', kind)}-{self.prefix}{name.replace(':', '-')}"

    def quoted(self, text: Prose) -> str:
        """Prose as a string of YAML."""
        return quarto_header_value(self(text))

    def attribute(self, text: str) -> str:
        """Text as the value of an attribute."""
        return quarto_attribute(text)

    def _tag(self, result: Statement | None) -> str:
        return ""

    def lettered(self, chain: Chain) -> tuple[Chain, Prose]:
        """The chain with a letter for each remark that cites a result, and the key to those letters."""
        remarks = [*(step.reason for step in chain.steps), chain.proviso]
        citing = dict.fromkeys(remark for remark in remarks if remark.references)
        letters = {remark: f"({ascii_lowercase[k % 26] * (k // 26 + 1)})" for k, remark in enumerate(citing)}
        if len(chain.steps) == len(letters) == 1:  # which needs no pointing out
            letters = dict.fromkeys(letters, "")
        *reasons, proviso = (prose(letters.get(remark, remark)) for remark in remarks)
        steps = tuple(replace(step, reason=why) for step, why in zip(chain.steps, reasons, strict=True))
        key = (joined(" ", [letter, self.document.in_order(remark)]) for remark, letter in letters.items())
        return replace(chain, steps=steps, proviso=proviso), joined("; ", key)

    def restated(self, summary: Summary) -> Summary:
        """With its results' numbers, and any proviso that cites one, in its note."""
        if not summary.results:
            return summary
        form = "These are {}." if len(summary.results) > 1 else "This is {}."
        moved = [each for each in summary.results if each.proviso.references]
        note = [
            say(form, listed(each.source for each in summary.results)),
            *(say("For {}: {}.", each.source, each.proviso) for each in moved),
            summary.note,
        ]
        results = tuple(replace(each, proviso=Prose()) if each in moved else each for each in summary.results)
        return replace(summary, results=results, note=joined(" ", note))


def quarto(document: Document, notation: Notation, figures: Mapping[Figure, str], paper: str) -> str:
    """A whole document. `figures` gives the path of each figure's file."""
    writer = Quarto(document, notation, 1, "")
    return writer.render("quarto.qmd.jinja", figures=figures, fragment=False, paper=paper)


def fragment(
    document: Document, notation: Notation, figures: Mapping[Figure, str], heading_level: int, prefix: str
) -> str:
    """A part to include, whose labels hold `prefix`."""
    writer = Quarto(document, notation, heading_level, prefix)
    return writer.render("quarto.qmd.jinja", figures=figures, fragment=True)
