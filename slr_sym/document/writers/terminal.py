"""Plain Unicode text, for a terminal."""

import textwrap
from collections.abc import Iterator

from rich.cells import cell_len

from slr_sym.document.blocks import (
    Block,
    Chain,
    Display,
    Figure,
    Heading,
    Panel,
    Paragraph,
    Step,
    Summary,
    Table,
    Terms,
)
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Formula, Prose, prose
from slr_sym.document.writers.writer import Writer
from slr_sym.typeset import Notation
from slr_sym.typeset.text import TextPrinter

WIDTH = 80
_REASON_COLUMN, _CELL = 44, 22
_INDENT = " " * 4


def _broken(line: str) -> list[str]:
    """A formula in lines that fit, each cut before a sign that is in as few brackets as can be."""
    if cell_len(line) <= WIDTH:
        return [line]
    depth, cuts = 0, []
    for place, letter in enumerate(line):
        depth += (letter in "([") - (letter in ")]")
        fits = WIDTH // 4 < cell_len(line[:place]) <= WIDTH
        if fits and line.startswith((" + ", " - ", " = ", " ≤ ", " ≥ ", " · ", "/("), place):
            cuts.append((-depth, line[place + 1] in "=≤≥", line[place + 1] in "+-", place))
    if not cuts:
        return [line]
    place = max(cuts)[-1]
    return [line[:place], *_broken(_INDENT * 2 + line[place:])]


class Terminal(Writer):
    """A number beside a reason would misread, so a numbered chain is followed by its statement."""

    def __init__(self, document: Document, notation: Notation) -> None:
        super().__init__(document)
        self._printer = TextPrinter(notation)

    def text(self, text: str) -> str:
        """Text as it is."""
        return text

    def math(self, formula: Formula) -> str:
        """A formula on one line."""
        return self._printer.print(formula)

    def emphasis(self, escaped: str) -> str:
        """A terminal has no italics."""
        return escaped

    def _filled(self, text: Prose, indent: str = "") -> str:
        """A paragraph in which no formula is split between two lines."""
        parts = self.document.in_order(text).parts
        line = "".join(p if isinstance(p, str) else self.inline(p).replace(" ", "\xa0") for p in parts)
        wrapper = textwrap.TextWrapper(WIDTH, indent, indent, break_long_words=False, break_on_hyphens=False)
        return wrapper.fill(line).replace("\xa0", " ")

    def _displayed(self, formula: Formula, number: str = "") -> str:
        *lines, last = _broken(_INDENT + self.math(formula))
        return "\n".join([*lines, f"{last}{_INDENT}{number}".rstrip()])

    def _step(self, step: Step, chain: Chain) -> str:
        """Its reason stands beside it if there is room, and otherwise beneath."""
        left = "" if step.left is None else self.math(step.left)
        right = "…" if step.expression is None else self._printer.print(step.expression, chain.free)
        *lines, last = _broken(f"{_INDENT}{left or ' '} {self._printer.RELATIONS[step.op]} {right}")
        reason = self(step.reason)
        column = min(max(_REASON_COLUMN, cell_len(last) + 3), WIDTH - cell_len(reason))
        if not reason or column >= cell_len(last) + 3:
            return "\n".join([*lines, f"{last}{' ' * (column - cell_len(last))}{reason}".rstrip()])
        indent = max(3 * len(_INDENT), min(_REASON_COLUMN, WIDTH - cell_len(reason)))
        return "\n".join([*lines, last, self._filled(step.reason, " " * indent)])

    def _chain(self, chain: Chain) -> Iterator[str]:
        if chain.result is None or len(chain.steps) > 1:
            lines = [] if chain.first is None else [self._displayed(chain.first)]
            lines += [self._step(step, chain) for step in chain.steps]
            if chain.result is None and chain.proviso:
                lines.append(self._filled(chain.proviso, _INDENT * 2))
            yield "\n".join(lines)
        if chain.result:
            # A chain of one step is its statement, with the reason beneath.
            reason = chain.steps[0].reason if len(chain.steps) == 1 and chain.first is not None else Prose()
            notes = (self._filled(note, _INDENT * 2) for note in (reason, chain.result.proviso) if note)
            yield "\n".join([self._displayed(chain.result.formula, self.ref(chain.result.source)), *notes])

    def _paragraphs(self, block: Block) -> Iterator[str]:
        match block:
            case Heading():
                yield f"{self(block.title)}\n{'-' * cell_len(self(block.title))}"
            case Paragraph():
                yield self._filled(block.text)
            case Terms():
                yield "\n".join(self._filled(prose(term, ": ", text), "  ") for term, text in block.items)
            case Display():
                yield from map(self._displayed, block.formulas)
            case Chain():
                yield from self._chain(block)
            case Summary():
                yield from (self._filled(text) for text in (block.meaning, block.note) if text)
            case Panel(blocks=(Paragraph(text=text), *rest)):
                yield self._filled(prose(block.title, ". ", text))
                yield from (paragraph for inner in rest for paragraph in self._paragraphs(inner))
            case Panel():
                yield self._filled(prose(block.title, "."))
                yield from (paragraph for inner in block.blocks for paragraph in self._paragraphs(inner))
            case Table():
                yield self._filled(block.caption)
                lines = (block.head, *block.rows, *block.foot)
                yield "\n".join("    " + "".join(f"{self(cell):>{_CELL}}" for cell in row) for row in lines)
            case Figure():
                yield self._filled(prose(block, ". ", block.caption))

    def render(self) -> str:
        """The whole document."""
        title = self(self.document.title)
        paragraphs = (each for block in self.document.blocks for each in self._paragraphs(block))
        return "\n\n".join([f"{title}\n{'=' * cell_len(title)}", *filter(None, paragraphs)]) + "\n"
