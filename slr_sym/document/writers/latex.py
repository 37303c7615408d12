"""LaTeX: an article, a fragment to \\input, a deck around its frames, or a bare proof to paste."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from slr_sym.document.blocks import Chain, Display, Figure, Heading, Statement, Table, Terms
from slr_sym.document.boxes import beside
from slr_sym.document.layout import NUMBER_WIDTH, Layout, lay_out, proviso_fits, side_by_side
from slr_sym.document.measure import Typesetter
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Emphasis, Formula, Numbered, Prose, prose
from slr_sym.document.stationery import Stationery
from slr_sym.document.text_block import ANY_PAGE, ARTICLE, FRAME, TextBlock
from slr_sym.document.writers.templating import TemplateWriter
from slr_sym.plain_text import latex_text
from slr_sym.typeset import Notation
from slr_sym.typeset.notation import ISLR

_SECTIONING = ("section", "subsection", "subsubsection", "paragraph", "subparagraph", "subparagraph")
_LONG_TABLE = 9  # rows
_TABLE_SIZES = {"small": 0.95, "footnotesize": 0.87, "scriptsize": 0.8}
_TALL_CHAIN = 15  # ems
_PANEL_INSET = 1.4


def _at_click(cell: str, click: int) -> str:
    return rf"\uncover<{click}->{{{cell}}}" if click and cell else cell


class Latex(TemplateWriter):
    """For a text block `width` ems wide."""

    has_labels: ClassVar[bool] = True
    """Whether LaTeX does the numbering. If not, numbers are written as text."""
    reason_form: ClassVar[str] = r"\begin{slrreason}%s\end{slrreason}"
    tags_reasons = True
    """Whether a reason without a column is a tag. A lecturer's class may put its tags at the left."""

    def __init__(self, document: Document, setter: Typesetter, width: float) -> None:
        super().__init__(document, setter)
        self.width = width

    def text(self, text: str) -> str:
        """Plain text, escaped."""
        return latex_text(text)

    def math(self, formula: Formula) -> str:
        """A formula between dollar signs."""
        return f"${beside(self.setter.in_text(formula)).latex}$"

    def emphasis(self, escaped: str) -> str:
        """Text in italics."""
        return rf"\emph{{{escaped}}}"

    def ref(self, numbered: Numbered) -> str:
        """A reference that LaTeX resolves, where it does the numbering."""
        if not self.has_labels:
            return super().ref(numbered)
        if numbered.kind == "eq":
            return rf"\eqref{{{self.label(numbered)}}}"
        return rf"{self.document.cite(numbered).split()[0]}~\ref{{{self.label(numbered)}}}"

    def filled(self, prose: Prose) -> str:
        """A paragraph in source lines that suit an editor. No formula is split between two."""
        joined = "".join(
            self.inline(part) if isinstance(part, str | Emphasis) else self.inline(part).replace(" ", "\0")
            for part in prose.parts
        )
        return textwrap.fill(joined, 100, break_long_words=False, break_on_hyphens=False).replace("\0", " ")

    def _room(self, inset: bool) -> float:
        return self.width - _PANEL_INSET if inset else self.width

    def layout(self, chain: Chain, inset: bool = False) -> Layout:
        """The chain's arrangement, in the text block or `inset` in a panel."""
        layout = lay_out(chain, self._room(inset), self.setter)
        return layout if self.tags_reasons else layout.untagged()

    def lines(self, display: Display, inset: bool = False) -> list[str]:
        """The lines of a display."""
        return [line.latex for line in side_by_side(display.formulas, self._room(inset), self.setter)]

    def _small(self, text: Prose, room: float = 0, alignment: str = r"\raggedright") -> str:
        """A reason or a proviso, inside mathematics. With `room`, it wraps at that width."""
        words = self.reason_form % self(text)
        return rf"\parbox{{{room:.1f}em}}{{{alignment}{words}}}" if room else rf"\text{{{words}}}"

    def result(self, result: Statement) -> str:
        """A statement with its number and its proviso, in as many lines as it needs."""
        room, tag = self.width - 2 * NUMBER_WIDTH, rf" \tag*{{{self.ref(result.source)}}}"
        formula = " \\\\\n  ".join(line.latex for line in side_by_side([result.formula], room, self.setter))
        if not result.proviso:
            return formula + tag
        if proviso_fits(result.formula, result.proviso, room, self.setter):
            return rf"{formula} \qquad {self._small(result.proviso)}{tag}"
        return f"{formula}{tag} \\\\\n  " + self._small(result.proviso, room, r"\centering")

    def _reason(self, reason: Prose, layout: Layout) -> str:
        if not layout.wraps(reason, layout.room):
            return self._small(reason) if reason else ""
        return self._small(
            reason, layout.room, r"\raggedleft" if layout.reasons == "margin" else r"\raggedright"
        )

    def _ending(self, chain: Chain, layout: Layout, reason: str, is_last: bool, click: int) -> str:
        """What follows the formula on a line: its reason, and on the last line the chain's number."""
        numbered = chain.result.source if chain.result and is_last else None
        number = _at_click(self.ref(numbered), click) if numbered else ""
        if layout.reasons == "margin":
            column = rf"\makebox[3em][r]{{{number}}}" if chain.result else ""
            return rf" \tag*{{{reason}{column}}}" if reason or numbered else ""
        gap = "&&" if layout.reasons == "column" else r"\qquad"
        ending = f" {gap} {reason}" if reason else ""
        if numbered:
            return ending + (
                rf" \label{{{self.label(numbered)}}}" if self.has_labels else rf" \tag*{{{number}}}"
            )
        return ending + (r" \notag" if chain.result and self.has_labels else "")

    def row_end(self, layout: Layout) -> str:
        """What ends a line after which the page may turn."""
        return r" \\"

    def rows(self, chain: Chain, layout: Layout, start: int = 0) -> Iterator[str]:
        """The lines of an alignment. With `start`, its steps come one a click from that click on."""
        stepwise = bool(start) and chain.first is not None  # a list of definitions comes all at once
        unbreakable = r" \\" if start else r" \\*"
        for line, following in zip(layout.lines, [*layout.lines[1:], None], strict=True):
            click = start + line.step if stepwise and line.step else 0
            # Inside a group a leading relation needs something on its left, or TeX spaces it wrongly.
            right = _at_click("{}" + line.right.latex, click) if click else line.right.latex
            reason = _at_click(self._reason(line.reason, layout), click)
            row = f"{_at_click(line.left.latex, click)} &{right}".lstrip()
            if layout.reasons == "beside" and layout.drops(line):
                yield row + self._ending(chain, layout, "", following is None, click) + unbreakable
                row = "&" + self._ending(chain, layout, reason, False, click)
            else:
                row += self._ending(chain, layout, reason, following is None, click)
            if following is None:
                yield row + (unbreakable if layout.proviso else "")
            elif following.step in (line.step, layout.lines[-1].step) or not line.step:
                yield row + unbreakable
            else:
                yield row + self.row_end(layout)
        if layout.proviso:  # it holds of every step, so a slide shows it from the first
            room = layout.proviso_room if layout.wraps(layout.proviso, layout.proviso_room) else 0
            yield rf"&\quad {self._small(layout.proviso, room)}" + self._ending(chain, layout, "", False, 0)

    def cells(self, row: Sequence[Prose]) -> str:
        """A row of a table, without its end."""
        return " & ".join(map(self, row))

    def widest(self, terms: Terms) -> Prose:
        """The term that sets the width of its column."""
        return max((term for term, _ in terms.items), key=self.setter.width)


class Pages(Latex):
    r"""Running pages, whose top headings are at `heading_level`: 1 for \section, or 0 for none.

    With a `prefix` for its labels, it is a part of somebody else's document.
    """

    def __init__(
        self,
        document: Document,
        notation: Notation,
        room: TextBlock,
        heading_level: int = 1,
        prefix: str = "",
    ) -> None:
        super().__init__(document, Typesetter(notation), room.width)
        self.room, self.heading_level, self.prefix = room, heading_level, prefix
        self.tags_reasons = room is ARTICLE

    def label(self, numbered: Numbered) -> str:
        """A fragment's differs from those of any other, even one whose file has the same name."""
        label = super().label(numbered)
        return rf"{self.prefix}{label}\slragain" if self.prefix else label

    def sectioning(self, heading: Heading) -> str:
        """The name of its command."""
        return _SECTIONING[self.heading_level + heading.level - 2]

    def caption_lines(self, figure: Figure) -> int:
        """How many lines its caption takes."""
        return self.setter.line_count(prose("Figure 10. ", figure.caption), self.width - 2)

    def longtable_size(self, table: Table) -> str | None:
        """The size of type in which it fits as a longtable, which needs its package and one column."""
        if self.prefix or self.room.in_columns or len(table.rows) < _LONG_TABLE:
            return None
        columns = list(zip(table.head, *table.rows, *table.foot, strict=True))
        text = sum(max(map(self.setter.width, cells)) for cells in columns)
        room = self.width - 1.2 * len(columns)
        return next((size for size, scale in _TABLE_SIZES.items() if text * scale <= room), None)


class Pasted(Latex):
    """It defines no command and takes no label. Its numbers are Roman, so none is also its host's."""

    has_labels = tags_reasons = False
    reason_form = r"\small %s"

    def row_end(self, layout: Layout) -> str:
        """Its host may not let displays break, so a tall one gives leave itself."""
        return r" \displaybreak[1]\\" if layout.height > _TALL_CHAIN else r" \\"

    def ref(self, numbered: Numbered) -> str:
        """As in (iv)."""
        tens, units = divmod(int(self.number(numbered)), 10)
        return f"({'x' * tens}{('', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix')[units]})"


def article(
    document: Document,
    notation: Notation,
    figures: Mapping[Figure, str],
    stationery: Stationery,
    room: TextBlock,
) -> str:
    """A whole document. `figures` gives the path of each figure's file."""
    return Pages(document, notation, room).render("article.tex.jinja", figures=figures, stationery=stationery)


def fragment(
    document: Document,
    notation: Notation,
    figures: Mapping[Figure, str],
    room: TextBlock,
    heading_level: int,
    prefix: str,
) -> str:
    r"""A part to \input, whose labels begin with `prefix`."""
    return Pages(document, notation, room, heading_level, prefix).render(
        "fragment.tex.jinja", figures=figures
    )


def deck(document: Document, notation: Notation, frames: str, stationery: Stationery) -> str:
    """A beamer document around its frames."""
    writer = Latex(document, Typesetter(notation), FRAME.width)
    return writer.render("beamer.tex.jinja", frames=frames, stationery=stationery)


def trial_page(stationery: Stationery, slides: bool, sections: int, **samples: object) -> str:
    """A document with the same preamble, which writes its measures in TeX's log."""
    writer = Latex(Document(Prose(), []), Typesetter(ISLR), FRAME.width)
    return writer.render(
        "trial_page.tex.jinja", stationery=stationery, slides=slides, sections=sections, **samples
    )


def bare_proof(document: Document, notation: Notation) -> str:
    """The inside of a proof environment, which needs only amsmath and amssymb."""
    return Pasted(document, Typesetter(notation.in_own_macros()), ANY_PAGE.width).render(
        "bare_proof.tex.jinja"
    )
