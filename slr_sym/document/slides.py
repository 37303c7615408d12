"""Dealing a document onto slides: where they break, what each click reveals, and what the footnote holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from slr_sym.document.blocks import (
    Block,
    Chain,
    Display,
    Figure,
    Heading,
    Panel,
    Paragraph,
    Pointer,
    Statement,
    Step,
    Summary,
    Table,
    Terms,
)
from slr_sym.document.boxes import beside
from slr_sym.document.layout import NUMBER_WIDTH, lay_out, proviso_fits, side_by_side
from slr_sym.document.measure import Typesetter
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Formula, Prose, joined, listed, prose, say

WIDTH, HEIGHT = 40.0, 19.8  # of a 16:9 slide at 10 pt, below the title, in ems
_LINE = 1.2
_SANS = 0.95  # how wide the slides' font is, beside the article's

Unit = tuple[Block, int]
"""A block and the number of one of its steps, items, rows or sentences; -1 for a block that stays whole."""


@dataclass(frozen=True)
class Slide:
    """`blocks` pairs each block with the click that shows it.

    A `crowded` slide holds one thing that cannot be split and is too tall, which beamer must shrink.
    """

    title: Prose
    blocks: tuple[tuple[int, Block], ...]
    footnote: Prose
    continued: bool = False
    crowded: bool = False
    picture_mm: int = 0


def _text_height(text: Prose, width: float, setter: Typesetter) -> float:
    heights = [beside(setter.in_text(formula)).height for formula in text.formulas]
    lines = setter.line_count(text, width / _SANS)
    return sum(sorted([*heights, *[_LINE] * lines])[-lines:])


def _formulas_height(formulas: Sequence[Formula], width: float, setter: Typesetter) -> float:
    return sum(max(line.height, _LINE) + 0.4 for line in side_by_side(formulas, width, setter))


def _small_height(text: Prose, setter: Typesetter) -> float:
    return _text_height(text, WIDTH / 0.9, setter) * 0.82 + 1.0 if text else 0


def _statement_height(result: Statement, width: float, setter: Typesetter) -> float:
    height = _formulas_height([result.formula], width, setter) + 0.3
    if result.proviso and not proviso_fits(result.formula, result.proviso, width, setter):
        height += _text_height(result.proviso, width, setter) + 0.7
    return height


@lru_cache(maxsize=4096)
def _height(block: Block, setter: Typesetter, width: float = WIDTH) -> float:
    match block:
        case Paragraph():
            return _text_height(block.text, width, setter) + 0.25
        case Terms():
            return sum(_text_height(joined(" ", item), width - 3, setter) + 0.4 for item in block.items)
        case Chain():
            return lay_out(block, width, setter).height + 0.8
        case Display():
            return _formulas_height(block.formulas, width, setter) + 0.7
        case Summary():
            results = sum(_statement_height(each, width - 2 * NUMBER_WIDTH, setter) for each in block.results)
            return results + _small_height(block.note, setter) + 1.8
        case Panel():
            first, *rest = block.blocks
            first = Paragraph(prose(block.title, ". ", first.text)) if isinstance(first, Paragraph) else first
            return sum(_height(inner, setter, width - 1.4) for inner in (first, *rest)) + 0.7
        case Table():
            rows = len(block.rows) + len(block.foot) + 1
            return rows * 1.12 + _text_height(block.caption, width, setter) + 2.3
    return HEIGHT


def _picture_mm(figure: Figure, setter: Typesetter) -> int:
    """The height that its caption leaves: 61 mm beside three lines, and 4 less for each further one."""
    lines = setter.line_count(figure.caption, WIDTH / 0.9 / _SANS)
    return max(25, 61 - 4 * max(0, lines - 3))


def _units(blocks: Sequence[Block], setter: Typesetter) -> Iterator[Unit]:
    """The places where a slide may end."""
    for block in blocks:
        match block:
            case Chain(steps=parts) | Terms(items=parts) | Panel(blocks=parts) | Summary(results=parts):
                yield from ((block, k) for k in range(max(1, len(parts))))
            case Table(rows=parts) if _height(block, setter) > HEIGHT:
                yield from ((block, k) for k in range(len(parts)))
            case Paragraph():
                yield from ((block, k) for k in range(len(block.text.sentences())))
            case _:
                yield block, -1


def _so_far(steps: Sequence[Step]) -> Step:
    """The last line of the slide before, as it relates to the first line of the chain."""
    inequalities = [step.op for step in steps if step.op != "="]
    return Step(min(inequalities, key=len, default="="), steps[-1].expression, prose("so far"))


def _part(block: Block, start: int, end: int) -> Block:
    match block:
        case Chain():
            steps = block.steps[start:end]
            if start and block.first is not None:
                steps = (_so_far(block.steps[:start]), *steps)
            return replace(block, steps=steps, result=block.result if end == len(block.steps) else None)
        case Paragraph() if block.text:
            first, *rest = prose(*block.text.sentences()[start:end]).parts
            return Paragraph(Prose((first.lstrip() if isinstance(first, str) else first, *rest)))
        case Terms():
            return Terms(block.items[start:end])
        case Summary():
            return replace(block, results=block.results[start:end])
        case Panel():
            return replace(block, blocks=block.blocks[start:end])
        case Table() if start >= 0:
            foot = block.foot if end == len(block.rows) else ()
            return replace(block, rows=block.rows[start:end], foot=foot, part_of=block)
    return block


def _gathered(units: Sequence[Unit]) -> list[Block]:
    runs = (list(run) for _, run in groupby(units, key=lambda unit: id(unit[0])))
    return [_part(run[0][0], run[0][1], run[-1][1] + 1) for run in runs]


def _provided(chains: Sequence[Chain]) -> Prose:
    """The conditions that an article leaves to the box at the end of the section."""
    conditions = dict.fromkeys(condition for chain in chains for condition in chain.covered)
    return say("Provided that {}.", listed(conditions)) if conditions else Prose()


def _recall(chains: Sequence[Chain], document: Document) -> Prose:
    """The numbered results that the steps cite, and that are not on the slide."""
    cited = {result for chain in chains for step in chain.steps for result in step.reason.references}
    cited -= {chain.result.source for chain in chains if chain.result}
    statements = {each.source: each for chain in chains for each in chain.recalls if each.source in cited}
    wanted = sorted(statements.values(), key=lambda each: int(document[each.source].number))
    return say("Recall {}.", joined("; ", (each.in_text for each in wanted))) if wanted else Prose()


def _break_cost(before: Unit, after: Unit, setter: Typesetter) -> float:
    """How much a reader loses if a slide ends between these two."""
    match before[0], after[0]:
        case Paragraph() as first, second if first is second:
            return 0.2 if first.mid_sentence and not before[1] else 0.9
        case first, second if first is second:
            is_lone = isinstance(first, Chain) and after[1] in (1, len(first.steps) - 1)
            return (3.8 if _height(first, setter) < HEIGHT - 3 else 1.5) + is_lone
        case (Paragraph(), Chain() | Display() | Terms()) | (Panel(kind="model"), _):
            return 5.0
        case (
            (Chain() | Display(), Paragraph(mid_sentence=True))
            | (Chain(), Chain())
            | (Chain(result=None), Paragraph())
        ):
            return 1.6
        case Paragraph(), Table():
            return 1.0
        case Chain() | Display(), Paragraph():
            return 0.2
        case _, Summary():
            return -0.1
    return 0.0


def _clicks(blocks: Sequence[Block]) -> Iterator[tuple[int, Block]]:
    click, previous = 1, None
    for block in blocks:
        if isinstance(previous, Chain) or (previous and isinstance(block, Panel | Summary | Table)):
            click += 1
        yield click, block
        if isinstance(block, Chain) and block.first is not None:
            click += len(block.steps) - 1
        previous = block


def _deal(title: Prose, blocks: Sequence[Block], document: Document, setter: Typesetter) -> list[Slide]:
    """The breaks that give few, evenly filled slides and part the least that belongs together."""
    units = list(_units(blocks, setter))
    best: dict[int, tuple[float, list[Slide]]] = {0: (0.0, [])}
    for start in range(len(units)):
        for end in range(start + 1, len(units) + 1):
            shown = _gathered(units[start:end])
            if start and isinstance(shown[0], Paragraph) and shown[0].mid_sentence:
                shown[0] = Paragraph(prose("…\xa0", shown[0].text))
            chains = [block for block in shown if isinstance(block, Chain)]
            height, provided = sum(_height(block, setter) for block in shown), _provided(chains)
            crowded = height + _small_height(provided, setter) > HEIGHT
            if crowded and end > start + 1:
                break
            cost = best[start][0] + 0.5
            cost += _break_cost(units[end - 1], units[end], setter) if end < len(units) else 0
            footnote = joined(" ", [provided, _recall(chains, document)])
            if (
                height + _small_height(footnote, setter) > HEIGHT
            ):  # better no reminder than a chain in two parts
                cost, footnote = cost + 0.9, provided
            cost += (1 - (height + _small_height(footnote, setter)) / HEIGHT) ** 2
            if end not in best or cost < best[end][0]:
                slide = Slide(title, tuple(_clicks(shown)), footnote, start > 0, crowded)
                best[end] = (cost, [*best[start][1], slide])
    return best[len(units)][1]


def deal(document: Document, setter: Typesetter) -> Iterator[Heading | Slide]:
    """Each section's heading, then its slides."""
    title = document.title
    for are_headings, run in groupby(document.blocks, key=lambda block: isinstance(block, Heading)):
        blocks = list(run)
        if not are_headings:
            spoken = [block for block in blocks if not isinstance(block, Figure | Pointer)]
            yield from _deal(title, spoken, document, setter)
        for block in blocks:
            if isinstance(block, Figure):
                yield Slide(prose(block.title), ((1, block),), Prose(), picture_mm=_picture_mm(block, setter))
            if isinstance(block, Heading):
                title = joined("\xa0\xa0", [document[block].number, block.title])
                yield block
