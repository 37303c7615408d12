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

WIDTH = 96
_REASON_COLUMN, _CELL = 60, 22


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

    def _step(self, step: Step, chain: Chain) -> str:
        left = "" if step.left is None else self.math(step.left)
        right = "…" if step.expression is None else self._printer.print(step.expression, chain.free)
        line = f"    {left or ' '} {self._printer.RELATIONS[step.op]} {right}"
        return f"{line}{' ' * max(2, _REASON_COLUMN - cell_len(line))}{self(step.reason)}".rstrip()

    def _chain(self, chain: Chain) -> Iterator[str]:
        if chain.result is None or len(chain.steps) > 1:
            lines = [] if chain.first is None else [f"    {self.math(chain.first)}"]
            lines += [self._step(step, chain) for step in chain.steps]
            if chain.result is None and chain.proviso:
                lines.append(self._filled(chain.proviso, " " * 8))
            yield "\n".join(lines)
        elif chain.first is not None and chain.steps[0].reason.references:  # the statement says the rest
            yield self._filled(prose("(", chain.steps[0].reason, ")"))
        if chain.result:
            statement = f"    {self.math(chain.result.formula)}    {self.ref(chain.result.source)}"
            yield f"{statement}\n{self._filled(chain.result.proviso, ' ' * 8)}".rstrip()

    def _paragraphs(self, block: Block) -> Iterator[str]:
        match block:
            case Heading():
                yield f"{self(block.title)}\n{'-' * cell_len(self(block.title))}"
            case Paragraph():
                yield self._filled(block.text)
            case Terms():
                yield "\n".join(self._filled(prose(term, ": ", text), "  ") for term, text in block.items)
            case Display():
                yield from (f"    {self.math(formula)}" for formula in block.formulas)
            case Chain():
                yield from self._chain(block)
            case Summary():
                yield self._filled(block.note)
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
