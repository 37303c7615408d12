"""Markdown that GitHub and pandoc both read."""

import re
from collections.abc import Mapping, Sequence

from slr_sym.document.blocks import Chain, Display, Figure, Heading, Statement
from slr_sym.document.boxes import beside
from slr_sym.document.layout import GAP, lay_out, proviso_fits, side_by_side
from slr_sym.document.measure import Typesetter
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Emphasis, Formula, Inline, Numbered, Prose, prose
from slr_sym.document.writers.templating import TemplateWriter
from slr_sym.plain_text import one_line
from slr_sym.typeset import Notation
from slr_sym.typeset.escape import markdown_text

# GitHub reads a formula as Markdown before it reads it as mathematics, and forbids \operatorname.
_RESPELLINGS = [
    (re.escape(GAP.latex), r"\\underline{\\qquad\\qquad\\qquad\\qquad}"),
    (r"\\operatorname\*?", r"\\mathrm"),
    (r"\\[,;:]", r"\\ "),
    (r"\\!", ""),
    (r"\\\{", r"\\lbrace "),
    (r"\\\}", r"\\rbrace "),
    (r"\\\|", r"\\Vert "),
    (r"\|", r"\\vert "),
    (r"\*", r"\\ast "),
    (r"(?<![A-Za-z0-9])_(?! )", "_ "),  # so that it cannot open emphasis
    (r"<(?! )", "< "),
    (r"\]\(", "] ("),
    (r"\\Big[lr]", r"\\Big"),  # pandoc 2 lacks these two
    (r"\\\\(\[\w+\])? *", r"\\\\\n"),
]
# In \text, MathJax shows a backslash as it is, so special characters are set as mathematics.
_IN_TEXT = {"\\": r"\backslash", "{": r"\lbrace", "}": r"\rbrace", "^": r"\wedge", "~": r"\sim"}
_IN_TEXT |= {"*": r"\ast", "<": "< ", ">": "> ", "`": "'"} | {c: f"\\{c}" for c in "#$%&_"}


def portable(latex: str) -> str:
    """The formula in spellings that GitHub and pandoc both read."""
    for pattern, spelling in _RESPELLINGS:
        latex = re.sub(pattern, spelling, latex)
    return latex.strip()


def _as_text(text: str) -> str:
    parts = re.split(f"([{re.escape(''.join(_IN_TEXT))}])", one_line(text).replace("\xa0", " "))
    return "".join(f"{{{_IN_TEXT[p]}}}" if p in _IN_TEXT else rf"\text{{{p}}}" for p in parts if p)


def _merged(run: re.Match[str]) -> str:
    return run[0].replace(r"}\text{", "")


def _aligned(lines: list[str]) -> str:
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"


class Markdown(TemplateWriter):
    """Its top headings are at `heading_level`, or it has none if that is 0."""

    width = 42.0

    def __init__(self, document: Document, notation: Notation, heading_level: int = 2) -> None:
        super().__init__(document, Typesetter(notation))
        self.heading_level = heading_level

    def hashes(self, heading: Heading) -> str:
        """What opens its line."""
        return "#" * (self.heading_level + heading.level - 1)

    def text(self, text: str) -> str:
        """Plain text, escaped."""
        # GitHub finds mathematics between escaped dollar signs too, but not across a span.
        return markdown_text(text).replace(r"\$", r"<span>\$</span>")

    def __call__(self, prose: Prose) -> str:
        """No text can open a list, and no digit follows a formula, which would undo its dollar signs."""
        line = ""
        for piece in map(self.inline, self.document.in_order(prose).parts):
            line += f"\u2060{piece}" if line.endswith("$") and piece[:1].isalnum() else piece
        line = re.sub(r"\xa0+(?=\$)", " ", line)  # GitHub opens no formula after a no-break space
        return re.sub(r"^ *(\w{1,4}(?=[.)] )|(?=[-+:]))", r"\1\\", line)

    def words(self, text: str) -> str:
        """Plain text that may open a line."""
        return self(prose(text))

    def math(self, formula: Formula) -> str:
        """A formula between dollar signs."""
        latex = portable(beside(self.setter.in_text(formula)).latex)
        # GitHub keeps a matrix's row ends only in a display.
        return f"\n\n$$\n{latex}\n$$\n\n" if "\n" in latex else f"${latex}$"

    def cell(self, formula: Formula) -> str:
        r"""A formula in a table on GitHub, where \cr can end a matrix's row but a double backslash cannot."""
        latex = re.sub(r"\\\\(\[\w+\])?", r"\\cr", beside(self.setter.displayed(formula)).latex)
        return f"${portable(latex)}$"

    def emphasis(self, escaped: str) -> str:
        """Text in italics."""
        return f"*{escaped}*"

    def ref(self, numbered: Numbered) -> str:
        """A reference, as text."""
        return self.document.cite(numbered)

    def _part_in_math(self, part: Inline) -> str:
        match part:
            case str():
                return _as_text(part)
            case Emphasis():
                return _as_text(part.text)
            case Numbered():
                return _as_text(self.document.cite(part))
        return portable(beside(self.setter.in_text(part)).latex)

    def _in_math(self, text: Prose) -> str:
        """A reason or a proviso, inside mathematics."""
        parts = "".join(map(self._part_in_math, self.document.in_order(text).parts))
        return re.sub(r"(\\text\{[^{}]*(?:\}\\text\{[^{}]*)+)", _merged, parts)

    def _tag(self, result: Statement | None) -> str:
        """Not \\tag, which GitHub's renderer garbles."""
        return rf" \qquad \text{{{self.document.cite(result.source)}}}" if result else ""

    def chain(self, chain: Chain) -> str:
        """What stands between the dollar signs of a chain."""
        layout = lay_out(chain, self.width, self.setter, wrap=False)
        rows = []
        for line in layout.lines:
            row = f"{portable(line.left.latex)} &{portable(line.right.latex)}".lstrip()
            if line.reason and layout.reasons == "column":
                row += f" && {self._in_math(line.reason)}"
            rows.append(row)
            if line.reason and layout.reasons == "margin":
                rows.append(rf"&\qquad\qquad {self._in_math(line.reason)}")
        if chain.proviso:
            rows.append(rf"&\quad {self._in_math(chain.proviso)}")
        return _aligned(rows) + self._tag(chain.result)

    def _stacked(self, formulas: Sequence[Formula], width: float, *more: str) -> str:
        lines = [*(portable(line.latex) for line in side_by_side(formulas, width, self.setter)), *more]
        return lines[0] if len(lines) == 1 else _aligned([f"& {line}" for line in lines])

    def result(self, result: Statement) -> str:
        """Likewise for a statement, with its proviso and its number."""
        room, proviso = self.width - 4, self._in_math(result.proviso)
        if proviso and not proviso_fits(result.formula, result.proviso, room, self.setter):
            return self._stacked([result.formula], room, rf"\quad {proviso}") + self._tag(result)
        beside_it = rf" \qquad {proviso}" if proviso else ""
        return self._stacked([result.formula], room) + beside_it + self._tag(result)

    def display(self, display: Display) -> str:
        """Likewise for a display."""
        return self._stacked(display.formulas, self.width)


def markdown(
    document: Document, notation: Notation, figures: Mapping[Figure, str], heading_level: int, fragment: bool
) -> str:
    """The document; as a `fragment`, without its title. `figures` gives the path of each figure's file."""
    writer = Markdown(document, notation, heading_level)
    return writer.render("github.md.jinja", figures=figures, fragment=fragment)


def notebook(document: Document, notation: Notation) -> str:
    """One derivation as the output of a cell, where a heading would enter the notebook's contents."""
    writer = Markdown(document, notation)
    return f"**{writer(document.title)}**\n\n" + writer.render("github.md.jinja", figures={}, fragment=True)
