"""Markdown that GitHub and pandoc both read, and Quarto's dialect of it."""

import re
from collections.abc import Mapping

from slr_sym.publish.document import Chain, Conclusion, Display, Document, Emphasis, Math, Prose, Ref
from slr_sym.publish.formats.layout import lay_out, side_by_side
from slr_sym.publish.formats.measure import GAP
from slr_sym.publish.formats.rendering import Writer
from slr_sym.typeset.escape import markdown_text, one_line, quarto_attribute, quarto_header_value

WIDTH = 42.0

# GitHub reads a formula as Markdown before it reads it as mathematics, and forbids \operatorname.
_RESPELLINGS = [
    (re.escape(GAP), r"\\underline{\\qquad\\qquad\\qquad\\qquad}"),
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
    for pattern, spelling in _RESPELLINGS:
        latex = re.sub(pattern, spelling, latex)
    return latex.strip()


class Markdown(Writer):
    def __init__(self, document: Document, quarto: bool) -> None:
        super().__init__(document)
        self.quarto = quarto

    def text(self, text: str) -> str:
        escaped = markdown_text(text)
        # GitHub finds mathematics between escaped dollar signs too, but not across a span.
        return escaped if self.quarto else escaped.replace(r"\$", r"<span>\$</span>")

    def __call__(self, prose: Prose) -> str:
        """No text can open a list, and no digit follows a formula, which would undo its dollar signs."""
        line = ""
        for piece in map(self.inline, self.document.in_order(prose)):
            line += "\u2060" * (line.endswith("$") and piece[:1].isalnum()) + piece
        line = re.sub(r"\xa0+(?=\$)", " ", line)  # GitHub opens no formula after a no-break space
        return re.sub(r"^ *(\w{1,4}(?=[.)] )|(?=[-+:]))", r"\1\\", line)

    def math(self, latex: str) -> str:
        formula = portable(latex)
        # GitHub keeps a matrix's row ends only in a display.
        return f"\n\n$$\n{formula}\n$$\n\n" if "\n" in formula else f"${formula}$"

    def emphasis(self, escaped: str) -> str:
        return f"*{escaped}*"

    def ref(self, label: str) -> str:
        if not self.quarto:
            return self.document.cite(label)
        return f"([-@{self.anchor(label)}])" if label.startswith("eq") else f"[@{self.anchor(label)}]"

    def anchor(self, label: str) -> str:
        return re.sub("^tab:", "tbl:", label).replace(":", "-")

    def quoted(self, prose: Prose) -> str:
        return quarto_header_value(self(prose))

    def attribute(self, text: str) -> str:
        return quarto_attribute(text)

    def _reason(self, reason: Prose) -> str:
        def as_text(text: str) -> str:
            parts = re.split(f"([{re.escape(''.join(_IN_TEXT))}])", one_line(text).replace("\xa0", " "))
            return "".join(f"{{{_IN_TEXT[p]}}}" if p in _IN_TEXT else rf"\text{{{p}}}" for p in parts if p)

        def piece(part: str | Math | Ref | Emphasis) -> str:
            match part:
                case Math():
                    return portable(part.latex)
                case Ref():
                    return as_text(self.document.cite(part.label))
            return as_text(part if isinstance(part, str) else part.text)

        return re.sub(
            r"(\\text\{[^{}]*(?:\}\\text\{[^{}]*)+)",
            _merged,
            "".join(map(piece, self.document.in_order(reason))),
        )

    def chain(self, chain: Chain) -> str:
        layout = lay_out(chain, WIDTH, wrap=False)
        lines = []
        for row in layout.rows:
            line = f"{portable(row.left)} &{portable(row.right)}".lstrip()
            if row.reason and layout.reasons == "column":
                line += f" && {self._reason(row.reason)}"
            lines.append(line)
            if row.reason and layout.reasons == "margin":
                lines.append(rf"&\qquad\qquad {self._reason(row.reason)}")
        return _environment("aligned", lines) + ("" if self.quarto else self._tag(chain.label))

    def _tag(self, label: str) -> str:
        """Not \\tag, which GitHub's renderer garbles."""
        return rf" \qquad \text{{{self.document.cite(label)}}}" if label else ""

    def result(self, result: Conclusion) -> str:
        aside = rf" \qquad {self._reason(result.aside)}" if result.aside else ""
        return self.formulas((result.latex,)) + aside + self._tag(result.label)

    def display(self, display: Display) -> str:
        return self.formulas(display.formulas, WIDTH)

    def formulas(self, formulas: tuple[str, ...], width: float = WIDTH - 4) -> str:
        lines = [portable(line) for line in side_by_side(formulas, width)]
        return lines[0] if len(lines) == 1 else _environment("aligned", [f"& {line}" for line in lines])


def _merged(run: re.Match[str]) -> str:
    return run[0].replace(r"}\text{", "")


def _environment(name: str, lines: list[str]) -> str:
    return f"\\begin{{{name}}}\n" + " \\\\\n".join(lines) + f"\n\\end{{{name}}}"


def markdown(document: Document, figures: Mapping[str, str], *, quarto: bool, fragment: bool) -> str:
    template = "quarto.qmd.jinja" if quarto else "github.md.jinja"
    return Markdown(document, quarto).render(template, figures=figures, fragment=fragment)
