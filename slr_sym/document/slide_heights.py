"""How tall a slide's blocks will be, in ems, estimated without TeX."""

from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from itertools import groupby

from slr_sym.document.blocks import Block, Chain, Display, Headline, Panel, Paragraph, Summary, Table, Terms
from slr_sym.document.boxes import Box, beside
from slr_sym.document.layout import lay_out, side_by_side
from slr_sym.document.measure import SAFETY, Typesetter
from slr_sym.document.prose import Prose, joined, prose

BUTTON_WIDTH = 4.5

_LINE = 1.2
_SANS = 0.95  # how wide the slides' font is, beside the article's
_BOX_INSET, _PANEL_INSET, _PROVISO_GAP = 1.6, 1.4, 2


class Size(Enum):
    """The sizes of type on a slide, beside the normal one."""

    SMALL = 0.92
    NORMAL = 1.0
    LARGE = 1.2


@lru_cache(maxsize=4096)
def text_height(text: Prose, width: float, setter: Typesetter) -> float:
    """Of a paragraph."""
    heights = [beside(setter.in_text(formula)).height for formula in text.formulas]
    lines = setter.line_count(text, width / _SANS)
    return sum(sorted([*heights, *[_LINE] * lines])[-lines:])


def small_height(text: Prose, width: float, setter: Typesetter) -> float:
    """Of a caption or a footnote, with the space above it."""
    return text_height(text, width / 0.86, setter) * 0.82 + 0.7 if text else 0


def boxed_lines(box: Summary, width: float, setter: Typesetter) -> list[tuple[Box | None, Prose]]:
    """The lines of a box, each a formula and the proviso beside it. Results with one proviso share lines."""
    room, lines = width - _BOX_INSET, list[tuple[Box | None, Prose]]()
    for proviso, group in groupby(box.results, key=lambda result: result.proviso):
        needed = setter.width(proviso) + _PROVISO_GAP if proviso else 0
        formulas = [result.formula for result in group]
        *above, last = side_by_side(formulas, room, setter)
        lines += [(line, Prose()) for line in above]
        if not proviso or (not above and last.width + needed <= room * SAFETY):
            lines.append((last, proviso))
        else:
            lines += [(last, Prose()), (None, proviso)]
    return lines


def _lines_height(lines: Sequence[Box]) -> float:
    return sum(max(line.height, _LINE) + 0.4 for line in lines)


@lru_cache(maxsize=4096)
def height(block: Block, width: float, setter: Typesetter) -> float:
    """Of any block but a heading or a figure."""
    match block:
        case Headline():
            return text_height(block.text, width / Size.LARGE.value / 1.1, setter) * Size.LARGE.value + 0.5
        case Paragraph():
            return text_height(block.text, width, setter) + 0.45
        case Terms():
            label = max(setter.width(term) for term, _ in block.items)
            return sum(text_height(text, width - label - 2, setter) + 0.3 for _, text in block.items) + 0.6
        case Chain():
            return lay_out(block, width, setter).height + 0.8
        case Display():
            return _lines_height(side_by_side(block.formulas, width, setter)) + 0.7
        case Summary():
            lines = boxed_lines(block, width, setter)
            provisos = (
                text_height(text, width - _BOX_INSET, setter) + 0.7 for line, text in lines if not line
            )
            return _lines_height([line for line, _ in lines if line]) + sum(provisos) + 3.5
        case Panel():
            first, *rest = block.blocks
            inner = [Paragraph(prose(block.title)), first]
            if isinstance(first, Paragraph):
                inner = [Paragraph(joined(". ", [block.title, first.text]))]
            return sum(height(each, width - _PANEL_INSET, setter) for each in (*inner, *rest)) + 0.65
        case Table():
            rows = len(block.rows) + len(block.foot) + 1
            return rows * 1.15 + (text_height(block.caption, width, setter) if block.caption else 0) + 2.8
    raise TypeError(f"a {type(block).__name__} has no height of its own")
