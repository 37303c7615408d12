"""Dealing a document onto slides: where frames break, and what each click reveals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from slr_sym.publish.document import (
    Block,
    Chain,
    Display,
    Document,
    Figure,
    Heading,
    Math,
    Panel,
    Paragraph,
    Pointer,
    Prose,
    Ref,
    Step,
    Summary,
    Table,
    Terms,
    prose,
    sentences,
)
from slr_sym.publish.formats.layout import lay_out, line_count, side_by_side
from slr_sym.publish.formats.measure import size

WIDTH, HEIGHT = 40.0, 19.8  # of a 16:9 slide at 10 pt, below the title, in ems
_LINE = 1.2
_SANS = 0.95  # how wide the slides' font is, beside the article's


@dataclass(frozen=True)
class Frame:
    """`blocks` pairs each block with the click that shows it; `recall` restates the results it uses."""

    title: Prose
    blocks: tuple[tuple[int, Block], ...]
    recall: Prose
    continued: bool

    @property
    def crowded(self) -> bool:
        """Whether it holds one thing that cannot be split and is too tall, which beamer must shrink."""
        return sum(_height(block) for _, block in self.blocks) > HEIGHT


def _text_height(text: Prose, width: float) -> float:
    heights = [size(piece.latex, display=False).height for piece in text if isinstance(piece, Math)]
    lines = line_count(text, width / _SANS)
    return sum(sorted([*heights, *[_LINE] * lines])[-lines:])


def _formulas_height(formulas: Sequence[str], width: float) -> float:
    return sum(max(size(line).height, _LINE) + 0.4 for line in side_by_side(formulas, width))


def _small_height(text: Prose) -> float:
    return _text_height(text, WIDTH / 0.9) * 0.82 + 1.0 if text else 0


@lru_cache(maxsize=4096)
def _height(block: Block, width: float = WIDTH) -> float:
    match block:
        case Paragraph():
            return _text_height(block.text, width) + 0.25
        case Terms():
            return sum(_text_height((*term, " ", *text), width - 3) + 0.4 for term, text in block.items)
        case Chain():
            layout = lay_out(block, width)
            return sum(map(layout.height, layout.rows)) + 0.8
        case Display():
            return _formulas_height(block.formulas, width) + 0.7
        case Summary():
            formulas = sum(_formulas_height([result.latex], width - 7) for result in block.results)
            return formulas + 0.3 * len(block.results) + _small_height(block.note) + 1.8
        case Panel():
            first, *rest = block.blocks
            first = Paragraph(prose(block.title, ". ", first.text)) if isinstance(first, Paragraph) else first
            return sum(_height(inner, width - 1.4) for inner in (first, *rest)) + 0.7
        case Table():
            rows = len(block.rows) + len(block.foot) + 1
            return rows * 1.12 + _text_height(block.caption, width) + 2.3
    return HEIGHT


def _units(blocks: Sequence[Block]) -> Iterator[tuple[Block, int]]:
    """The places where a frame may break: each block, or each step, item, row or sentence of one."""
    for block in blocks:
        match block:
            case Chain(steps=parts) | Terms(items=parts) | Panel(blocks=parts) | Summary(results=parts):
                yield from ((block, k) for k in range(max(1, len(parts))))
            case Table(rows=parts) if _height(block) > HEIGHT:
                yield from ((block, k) for k in range(len(parts)))
            case Paragraph():
                yield from ((block, k) for k in range(len(sentences(block.text))))
            case _:
                yield block, -1


def _so_far(steps: Sequence[Step]) -> Step:
    """The last line of the slide before, as it relates to the first line of the chain."""
    relations = [step.relation for step in steps if step.relation != "="]
    strict = [relation for relation in relations if relation in ("<", ">")]
    return Step([*strict, *relations, "="][0], steps[-1].latex, ("so far",))


def _part(block: Block, start: int, end: int) -> Block:
    match block:
        case Chain():
            steps = block.steps[start:end]
            if start and not steps[0].left:
                steps = (_so_far(block.steps[:start]), *steps)
            return replace(block, steps=steps, label=block.label * (end == len(block.steps)))
        case Paragraph():
            first, *rest = prose(*sentences(block.text)[start:end])
            return Paragraph(prose(first.lstrip() if isinstance(first, str) else first, *rest))
        case Terms():
            return Terms(block.items[start:end])
        case Summary():
            return replace(block, results=block.results[start:end])
        case Panel():
            return replace(block, blocks=block.blocks[start:end])
        case Table() if start >= 0:
            return replace(block, rows=block.rows[start:end], foot=block.foot * (end == len(block.rows)))
    return block


def _gathered(units: Sequence[tuple[Block, int]]) -> list[Block]:
    runs = (list(run) for _, run in groupby(units, key=lambda unit: id(unit[0])))
    return [_part(run[0][0], run[0][1], run[-1][1] + 1) for run in runs]


def _recall(blocks: Sequence[Block], document: Document) -> Prose:
    """The numbered results that the steps cite, since an audience cannot turn back to them."""
    here = {block.label for block in blocks if isinstance(block, Chain)}
    steps = (step for block in blocks if isinstance(block, Chain) for step in block.steps)
    cited = dict.fromkeys(piece.label for step in steps for piece in step.reason if isinstance(piece, Ref))
    wanted = [label for label in cited if label not in here and document.targets[label].latex]
    wanted.sort(key=lambda label: int(document.targets[label].number))
    lines = [prose("; ", Ref(label), "\xa0", Math(document.targets[label].latex)) for label in wanted]
    return prose("Recall ", prose(*lines)[1:], ".") if lines else ()


def _break_cost(before: tuple[Block, int], after: tuple[Block, int]) -> float:
    """How much a reader loses if a frame ends between these two."""
    match before[0], after[0]:
        case Paragraph() as first, second if first is second:
            return 0.2 if first.mid_sentence and not before[1] else 0.9
        case first, second if first is second:
            is_lone = isinstance(first, Chain) and after[1] in (1, len(first.steps) - 1)
            return (3.8 if _height(first) < HEIGHT - 3 else 1.5) + is_lone
        case (Paragraph(), Chain() | Display() | Terms()) | (Panel(kind="model"), _):
            return 5.0
        case (
            (Chain() | Display(), Paragraph(mid_sentence=True))
            | (Chain(), Chain())
            | (Chain(label=""), Paragraph())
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
        click += len(block.steps) - 1 if isinstance(block, Chain) and block.first else 0
        previous = block


def _deal(title: Prose, blocks: Sequence[Block], document: Document) -> list[Frame]:
    """The breaks that give few, evenly filled frames and part the least that belongs together."""
    units = list(_units(blocks))
    best: dict[int, tuple[float, list[Frame]]] = {0: (0.0, [])}
    for start in range(len(units)):
        for end in range(start + 1, len(units) + 1):
            shown = _gathered(units[start:end])
            if start and isinstance(shown[0], Paragraph) and shown[0].mid_sentence:
                shown[0] = Paragraph(prose("…\xa0", shown[0].text))
            height, recall = sum(map(_height, shown)), _recall(shown, document)
            if height > HEIGHT and end > start + 1:
                break
            cost = best[start][0] + 0.5 + (_break_cost(units[end - 1], units[end]) if end < len(units) else 0)
            if height + _small_height(recall) > HEIGHT:  # better no reminder than a chain in two parts
                cost, recall = cost + 0.9, ()
            cost += (1 - (height + _small_height(recall)) / HEIGHT) ** 2
            if end not in best or cost < best[end][0]:
                best[end] = (cost, [*best[start][1], Frame(title, tuple(_clicks(shown)), recall, start > 0)])
    return best[len(units)][1]


def frames(document: Document) -> Iterator[Heading | Frame]:
    """Each section's heading, then its frames."""
    title = document.title
    for are_headings, run in groupby(document.blocks, key=lambda block: isinstance(block, Heading)):
        blocks = list(run)
        if not are_headings:
            yield from _deal(
                title, [block for block in blocks if not isinstance(block, Figure | Pointer)], document
            )
            figures = [block for block in blocks if isinstance(block, Figure)]
            yield from (Frame((figure.title,), ((1, figure),), (), False) for figure in figures)
        for heading in blocks:
            if isinstance(heading, Heading):
                number = document.targets[heading.label].number + "\xa0\xa0" if heading.numbered else ""
                title = prose(number, heading.title)
                yield heading
