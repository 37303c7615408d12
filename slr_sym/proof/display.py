"""One derivation on its own: in a terminal, in a notebook, or as LaTeX to paste."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

from slr_sym.errors import InputError
from slr_sym.language.nodes import Relation, Variance, i, rows
from slr_sym.language.setting import epsilon
from slr_sym.proof.blocks import Block, Chain, Cited, Computed, Definitions, Prose, Result, listed, say
from slr_sym.proof.model import ordinary
from slr_sym.typeset import LatexPrinter, Notation, get_notation, latex, text
from slr_sym.typeset.escape import latex_text, markdown_text
from slr_sym.typeset.text import TextPrinter

if TYPE_CHECKING:
    from slr_sym.proof.derivation import Derivation

WIDTH = 96


def _in_words(conditions: Sequence[Relation]) -> Prose:
    return listed(say("{} in every row" if condition.every else "{}", condition) for condition in conditions)


class TextDisplay:
    def __init__(self, derivation: Derivation, notation: str | Notation, detail: str) -> None:
        if detail not in ("full", "brief"):
            raise InputError(f"detail must be full or brief, not {detail!r}")
        self.derivation, self.notation, self.brief = derivation, get_notation(notation), detail == "brief"
        self.borrowed = [result for result in derivation.references if result.owner is not derivation]
        self.numbers = {result: k + 1 for k, result in enumerate([*self.borrowed, *derivation.results])}

    def render(self) -> str:
        derivation = self.derivation
        pieces = [self.heading(derivation.title)]
        setting, usual = derivation.model.setting, ordinary.setting
        if (setting.mean, setting.variance) != (usual.mean, usual.variance):
            spread = Relation(Variance(epsilon[i]), "=", setting.variance)
            pieces.append(self.paragraph(say("The model is {}, with {}.", setting.equation, spread)))
        if self.borrowed:
            names = dict.fromkeys(result.owner.name for result in self.borrowed)
            pieces += [
                self.paragraph(say("This uses, from {}:", listed(names))),
                *map(self.numbered, self.borrowed),
            ]
        blocks = derivation.blocks
        for block, following in zip(blocks, [*blocks[1:], None], strict=True):
            # A chain of one step says the same as its result.
            if isinstance(block, Chain) and len(block.steps) == 1 and isinstance(following, Result):
                reason = block.steps[0].reason
                pieces += [self.paragraph(say("({})", reason))] if reason.references else []
            else:
                pieces.append(self.block(block))
        return "\n\n".join([*pieces, *map(self.paragraph, self.account())]) + "\n"

    def account(self) -> list[Prose]:
        derivation, lines = self.derivation, []
        hypotheses = [fact for result in derivation.results for fact in result.given]
        if conditions := [condition for condition in derivation.conditions if condition not in hypotheses]:
            lines.append(say("Provided that {}.", _in_words(conditions)))
        if derivation.assumptions:
            lines.append(say(f"Assumes: {'; '.join(map(str, derivation.assumptions))}."))
        if derivation.cited:
            lines.append(say(f"Cited, not proved: {'; '.join(map(str, derivation.cited))}."))
        return lines

    def block(self, block: Block) -> str:
        match block:
            case Prose():
                return self.paragraph(block)
            case Definitions():
                return "\n\n".join(map(self.display, block.relations))
            case Chain():
                return self.chain(block.brief() if self.brief else block)
            case Computed():
                return self.table([[self.prose(cell) for cell in block.header], *map(list, block.rows)])
        return self.numbered(block)

    def numbered(self, result: Result | Cited) -> str:
        shown = self.display(result.statement, f"({self.numbers[result]})" + ", cited" * bool(result.cited))
        given = result.given
        return f"{shown}\n\n{self.paragraph(say('if {}.', _in_words(given)))}" if given else shown

    def prose(self, prose: Prose) -> str:
        return "".join(
            self.words(part) if isinstance(part, str)
            else f"({self.numbers[part]})" if isinstance(part, Result | Cited)
            else self.inline(part)
            for part in prose.parts
        )  # fmt: skip

    def words(self, words: str) -> str:
        return words

    def inline(self, value: Any) -> str:
        return text(value, self.notation)

    def heading(self, title: str) -> str:
        return f"{title}\n{'=' * len(title)}"

    def paragraph(self, prose: Prose) -> str:
        return textwrap.fill(self.prose(prose), WIDTH, break_long_words=False, break_on_hyphens=False)

    def display(self, value: Any, tag: str = "") -> str:
        return f"    {self.inline(value)}    {tag}".rstrip()

    def chain(self, chain: Chain) -> str:
        printer, lines = TextPrinter(self.notation), [f"    {self.inline(chain.first)}"]
        for step in chain.steps:
            line = f"      {printer.RELATIONS[step.op]} {printer.print(step.expression, rows(chain.first))}"
            padding = max(2, WIDTH * 5 // 8 - cell_len(line))
            lines.append(f"{line}{' ' * padding}{self.prose(step.reason)}".rstrip())
        return "\n".join(lines)

    def table(self, cells: list[list[str]]) -> str:
        return "\n".join("    " + "".join(f"{cell:>22}" for cell in row) for row in cells)


class LatexDisplay(TextDisplay):
    def words(self, words: str) -> str:
        return latex_text(words)

    def inline(self, value: Any) -> str:
        return f"${latex(value, self.notation)}$"

    def heading(self, title: str) -> str:
        return rf"\paragraph{{{self.words(title)}}}"

    def math(self, body: str) -> str:
        return f"\\[\n{body}\n\\]"

    def display(self, value: Any, tag: str = "") -> str:
        return self.math(latex(value, self.notation) + (rf" \qquad \text{{{tag}}}" if tag else ""))

    def reason(self, prose: Prose) -> str:
        return "".join(
            rf"\text{{{latex_text(part)}}}" if isinstance(part, str)
            else rf"\text{{({self.numbers[part]})}}" if isinstance(part, Result | Cited)
            else latex(part, self.notation)
            for part in prose.parts
        )  # fmt: skip

    def chain(self, chain: Chain) -> str:
        printer, free = LatexPrinter(self.notation), rows(chain.first)
        lines = [
            f"&{printer.RELATIONS[step.op]} {printer.print(step.expression, free)}"
            f" && {self.reason(step.reason)}"
            for step in chain.steps
        ]
        body = " \\\\\n  ".join(lines)
        return self.math(f"\\begin{{aligned}}\n{printer.print(chain.first)}\n  {body}\n\\end{{aligned}}")

    def table(self, cells: list[list[str]]) -> str:
        body = " \\\\\n".join(
            " & ".join([*row] if k == 0 else map(self.words, row)) for k, row in enumerate(cells)
        )
        return f"\\begin{{tabular}}{{{'r' * len(cells[0])}}}\n{body}\n\\end{{tabular}}"


class MarkdownDisplay(LatexDisplay):
    def words(self, words: str) -> str:
        return markdown_text(words)

    def heading(self, title: str) -> str:
        return f"**{self.words(title)}**"

    def paragraph(self, prose: Prose) -> str:
        return self.prose(prose)

    def math(self, body: str) -> str:
        return f"$$\n{body}\n$$"

    def table(self, cells: list[list[str]]) -> str:
        return "\n".join(f"| {' | '.join(row)} |" for row in [cells[0], ["--:"] * len(cells[0]), *cells[1:]])
