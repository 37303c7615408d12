"""Where a run of blocks breaks into slides, and what the footnote of each holds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from slr_sym.document.blocks import Block, Chain, Display, Panel, Paragraph, Step, Summary, Table, Terms
from slr_sym.document.measure import Typesetter
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Prose, joined, listed, prose, say
from slr_sym.document.slide_heights import BUTTON_WIDTH, height, small_height
from slr_sym.document.text_block import TextBlock

Unit = tuple[Block, int]
"""A block and the number of one of its steps, items, rows or sentences; -1 for a block that stays whole."""


@dataclass(frozen=True)
class Share:
    """The blocks that one slide gets, and its footnote."""

    blocks: tuple[Block, ...]
    footnote: Prose


def _units(blocks: Sequence[Block], is_tall: Callable[[Block], bool]) -> Iterator[Unit]:
    """The places where a slide may end."""
    for block in blocks:
        match block:
            case Chain(steps=parts) | Terms(items=parts):
                yield from ((block, k) for k in range(max(1, len(parts))))
            case Table(rows=parts) | Panel(blocks=parts) | Summary(results=parts) if is_tall(block):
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
        case _ if start < 0:
            return block
        case Chain():
            steps = block.steps[start:end]
            if start and block.first is not None:
                steps = (_so_far(block.steps[:start]), *steps)
            return replace(block, steps=steps, result=block.result if end == len(block.steps) else None)
        case Paragraph() if block.text:
            first, *rest = prose(*block.text.sentences()[start:end]).parts
            return type(block)(Prose((first.lstrip() if isinstance(first, str) else first, *rest)))
        case Terms():
            return Terms(block.items[start:end])
        case Summary():
            return replace(block, results=block.results[start:end])
        case Panel():
            return replace(block, blocks=block.blocks[start:end])
        case Table():
            foot = block.foot if end == len(block.rows) else ()
            return replace(block, rows=block.rows[start:end], foot=foot, part_of=block)
    return block


def _gathered(units: Sequence[Unit]) -> list[Block]:
    runs = (list(run) for _, run in groupby(units, key=lambda unit: id(unit[0])))
    return [_part(run[0][0], run[0][1], run[-1][1] + 1) for run in runs]


def _provided(chains: Sequence[Chain], stated: Prose) -> Prose:
    """The conditions that an article leaves to its closing box, unless they are `stated`."""
    covered = dict.fromkeys(condition for chain in chains for condition in chain.covered)
    conditions = [condition for condition in covered if condition not in stated.formulas]
    return say("Provided that {}.", listed(conditions)) if conditions else Prose()


def _recall(blocks: Sequence[Block], around: Sequence[Block], document: Document) -> Prose:
    """The numbered results that these blocks cite, and that are not on the slide."""
    chains = [block for block in blocks if isinstance(block, Chain)]
    cited = {result for chain in chains for step in chain.steps for result in step.reason.references}
    cited |= {result for block in blocks if isinstance(block, Paragraph) for result in block.text.references}
    cited -= {chain.result.source for chain in chains if chain.result}
    known = (each for block in (*around, *chains) if isinstance(block, Chain) for each in block.recalls)
    statements = {each.source: each for each in known if each.source in cited}
    wanted = sorted(statements.values(), key=lambda each: int(document[each.source].number))
    return say("Recall {}.", joined("; ", (each.in_text for each in wanted))) if wanted else Prose()


def _break_cost(before: Unit, after: Unit, is_tall: Callable[[Block], bool]) -> float:
    """How much a reader loses if a slide ends between these two."""
    match before[0], after[0]:
        case Paragraph() as first, second if first is second:
            return 0.2 if first.mid_sentence and not before[1] else 0.9
        case first, second if first is second:
            is_lone = isinstance(first, Chain) and after[1] in (1, len(first.steps) - 1)
            return (1.5 if is_tall(first) else 3.8) + is_lone
        case (Paragraph(), Chain() | Display() | Terms() | Summary()) | (Panel(kind="model"), _):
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
        case (Summary(), Paragraph()) | (Display(), Summary()):
            return 1.6
    return 0.0


def footnotes(
    blocks: Sequence[Block], small_print: Prose, document: Document, around: Sequence[Block] = ()
) -> tuple[Prose, Prose]:
    """What must stand under these blocks, and the same with a reminder of what they cite.

    The statements for that come from their chains, or else from those `around` them.
    """
    chains = [block for block in blocks if isinstance(block, Chain)]
    notes = dict.fromkeys(block.note for block in blocks if isinstance(block, Summary))
    stated = joined(" ", [*notes, small_print])
    needed = joined(" ", [_provided(chains, stated), stated])
    return needed, joined(" ", [needed, _recall(blocks, around, document)])


def foot_height(footnote: Prose, room: TextBlock, setter: Typesetter) -> float:
    """Of a footnote, or of the button that may stand beside it."""
    return max(1.3, small_height(footnote, room.width - BUTTON_WIDTH, setter))


def shares(
    blocks: Sequence[Block],
    small_print: Prose,
    document: Document,
    setter: Typesetter,
    room: TextBlock,
    must_remind: bool,
) -> list[Share]:
    """The breaks that give few, evenly filled slides and part the least that belongs together.

    An audience cannot look a number up, so for them a slide `must_remind` of each result that it cites.
    """

    def is_tall(block: Block) -> bool:
        return height(block, room.width, setter) > room.height - 4

    _, whole_footnote = footnotes(blocks, small_print, document)
    whole = sum(height(block, room.width, setter) for block in blocks)
    if blocks and whole + foot_height(whole_footnote, room, setter) <= room.height:
        return [Share(tuple(blocks), whole_footnote)]
    units = list(_units(blocks, is_tall))
    best: dict[int, tuple[float, list[Share]]] = {0: (0.0, [])}
    for start in range(len(units)):
        for end in range(start + 1, len(units) + 1):
            shown = _gathered(units[start:end])
            if start and isinstance(shown[0], Paragraph) and shown[0].mid_sentence:
                shown[0] = Paragraph(prose("…\xa0", shown[0].text))
            used = sum(height(block, room.width, setter) for block in shown)
            needed, footnote = footnotes(
                shown, small_print if end == len(units) else Prose(), document, blocks
            )
            needed = footnote if must_remind else needed
            if used + foot_height(needed, room, setter) > room.height and end > start + 1:
                break
            cost = best[start][0] + 0.7
            cost += _break_cost(units[end - 1], units[end], is_tall) if end < len(units) else 0
            if used + foot_height(footnote, room, setter) > room.height:
                cost, footnote = cost + 0.9, needed  # better no reminder than a chain in two parts
            cost += 3 * (1 - (used + foot_height(footnote, room, setter)) / room.height) ** 2
            if end not in best or cost < best[end][0]:
                best[end] = (cost, [*best[start][1], Share(tuple(shown), footnote)])
    return best[len(units)][1]
