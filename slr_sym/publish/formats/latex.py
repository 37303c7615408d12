"""LaTeX: an article, a fragment to \\input, or slides."""

import textwrap
from collections.abc import Callable, Iterator, Mapping

from slr_sym.publish.document import Chain, Conclusion, Display, Document, Math, Prose, Table, Terms
from slr_sym.publish.formats import slides
from slr_sym.publish.formats.layout import NUMBER_WIDTH, Layout, Row, lay_out, prose_width, side_by_side
from slr_sym.publish.formats.rendering import Writer
from slr_sym.typeset.escape import latex_text

ARTICLE_WIDTH = 41.5
FRAGMENT_WIDTH = 32.8  # the narrowest text block of the standard classes
_PANEL_INSET = 1.4


class Latex(Writer):
    def __init__(self, document: Document, width: float, prefix: str = "") -> None:
        super().__init__(document)
        self.width, self.prefix = width, prefix

    def text(self, text: str) -> str:
        return latex_text(text)

    def math(self, latex: str) -> str:
        return f"${latex}$"

    def emphasis(self, escaped: str) -> str:
        return rf"\emph{{{escaped}}}"

    def ref(self, label: str) -> str:
        if self.document.targets[label].kind == "eq":
            return rf"\eqref{{{self.prefix}{label}}}"
        return rf"{self.document.cite(label).split()[0]}~\ref{{{self.prefix}{label}}}"

    def filled(self, prose: Prose) -> str:
        """A paragraph in source lines that suit an editor. No formula is split between two."""
        joined = "".join(
            self.inline(piece).replace(" ", "\0") if isinstance(piece, Math) else self.inline(piece)
            for piece in prose
        )
        return textwrap.fill(joined, 100, break_long_words=False, break_on_hyphens=False).replace("\0", " ")

    def room(self, inset: bool) -> float:
        return self.width - _PANEL_INSET * inset

    def layout(self, chain: Chain, inset: bool = False) -> Layout:
        return lay_out(chain, self.room(inset))

    def lines(self, display: Display, inset: bool = False) -> list[str]:
        return side_by_side(display.formulas, self.room(inset))

    def result(self, result: Conclusion) -> str:
        """A numbered formula restated, in as many lines as it needs."""
        aside = result.aside
        remark = rf" \qquad \text{{\slrreason {self(aside)}}}" if aside else ""
        room = self.width - 2 * NUMBER_WIDTH - (prose_width(aside) + 2 if aside else 0)
        lines = side_by_side([result.latex], room)
        return " \\\\\n  ".join(lines) + remark

    def _reason(self, layout: Layout, row: Row) -> str:
        reason = rf"\slrreason {self(row.reason)}"
        if not layout.wraps(row):
            return rf"\text{{{reason}}}"
        ragged = r"\raggedright" if layout.reasons == "column" else r"\raggedleft"
        return rf"\parbox{{{layout.room:.1f}em}}{{{ragged}{reason}}}"

    def rows(self, chain: Chain, layout: Layout, start: int = 0) -> Iterator[str]:
        """The lines of an alignment. With `start`, its steps come one a click from that click on."""
        stepwise = bool(start and chain.first)  # a list of definitions comes all at once
        for row, following in zip(layout.rows, [*layout.rows[1:], None], strict=True):

            def shown(cell: str, click: int = start + row.step if stepwise and row.step else 0) -> str:
                return rf"\uncover<{click}->{{{cell}}}" if click and cell else cell

            # Inside a group a leading relation needs something on its left, or TeX spaces it wrongly.
            right = shown("{}" + row.right) if stepwise and row.step else row.right
            line = f"{shown(row.left)} &{right}".lstrip()
            reason = shown(self._reason(layout, row)) if row.reason else ""
            is_numbered = bool(chain.label) and following is None
            if layout.reasons == "margin":
                number = shown(self.ref(chain.label)) if is_numbered else ""
                number = rf"\makebox[3em][r]{{{number}}}" if chain.label else ""
                line += rf" \tag*{{{reason}{number}}}" * bool(reason or is_numbered)
            else:
                line += f" && {reason}" * bool(reason)
                line += (
                    self.numbered(chain.label, shown)
                    if is_numbered
                    else r" \notag" * bool(chain.label and not start)
                )
            tied = following and (following.step in (row.step, layout.rows[-1].step) or not row.step)
            yield line + (r" \\" + "*" * bool(tied and not start) if following else "")

    def numbered(self, label: str, shown: Callable[[str], str]) -> str:
        return rf" \label{{{self.prefix}{label}}}"

    def too_wide(self, table: Table) -> bool:
        columns = zip(table.head, *table.rows, *table.foot, strict=True)
        return sum(max(map(prose_width, cells)) * 0.95 + 1.2 for cells in columns) > self.width

    def widest(self, terms: Terms) -> Prose:
        return max((term for term, _ in terms.items), key=prose_width)


class Beamer(Latex):
    """Slides carry their numbers as text, since a label would be set again at every click."""

    def ref(self, label: str) -> str:
        return self.text(self.document.cite(label))

    def numbered(self, label: str, shown: Callable[[str], str]) -> str:
        return rf" \tag*{{{shown(self.ref(label))}}}"


def article(document: Document, figures: Mapping[str, str]) -> str:
    return Latex(document, ARTICLE_WIDTH).render("article.tex.jinja", figures=figures)


def fragment(document: Document, figures: Mapping[str, str], prefix: str) -> str:
    return Latex(document, FRAGMENT_WIDTH, prefix).render("fragment.tex.jinja", figures=figures)


def beamer(document: Document, figures: Mapping[str, str]) -> str:
    frames = slides.frames(document)
    return Beamer(document, slides.WIDTH).render("beamer.tex.jinja", figures=figures, frames=frames)
