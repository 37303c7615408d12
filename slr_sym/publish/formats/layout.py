"""Fitting mathematics to a width: where lines break, and where the reasons go."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from slr_sym.publish.document import Chain, Emphasis, Math, Prose, Ref
from slr_sym.publish.formats.measure import GAP, Box, atoms, beside, size, text_width

_SAFETY = 0.96  # the share of a width that estimates may fill
_RELATION, _GUTTER, _INDENT = 1.34, 1.5, 2.0
_SMALL = 0.93  # reasons are set a size smaller
_NARROWEST_REASON, NUMBER_WIDTH = 8.5, 3.2


def prose_width(text: Prose) -> float:
    def width(piece: str | Math | Ref | Emphasis) -> float:
        match piece:
            case Math():
                return size(piece.latex, display=False).width
            case Ref():
                return 1.8 if piece.label.startswith("eq") else 5.0
            case Emphasis():
                return text_width(piece.text)
        return text_width(piece)

    return sum(map(width, text))


def line_count(text: Prose, width: float) -> int:
    """How many lines the text takes when set ragged right."""
    length = prose_width(text)
    return 1 if length <= width * _SAFETY else max(2, math.ceil(length / (width - 2.2)))


def _fixed_size(box: Box) -> Box:
    r"""A bracket that a line break may part from its mate, which \left and \right forbid."""
    size = "Bigg" if box.above > 1.6 else "bigg" if box.above > 1.1 else "big"
    sized = re.sub(r"^\\(?:(l)eft|(r)ight)(?![a-z])", rf"\\{size}\1\2", box.latex)
    return replace(box, latex=sized)


def _cuts(boxes: Sequence[Box]) -> dict[int, int]:
    """The signs and relations before which a line may break, each with its depth in brackets."""
    cuts, depth = {}, 0
    for position, box in enumerate(boxes):
        depth += (box.kind == "open") - (box.kind == "close")
        if position and box.kind in ("sign", "relation") and not box.latex.startswith(r"\times"):
            cuts[position] = depth + (box.kind == "sign")
    return cuts


def _source(boxes: Sequence[Box]) -> str:
    return "".join(box.latex for box in boxes).strip()


def broken(latex: str, width: float) -> list[str]:
    """The formula in as few and as even lines as fit, breaking inside brackets only where it must."""
    boxes = atoms(latex)
    if beside(boxes).width <= width:
        return [latex]
    depths = _cuts(boxes) | {len(boxes): 0}
    best: dict[int, tuple[float, list[int]]] = {0: (0.0, [0])}
    for end, depth in depths.items():

        def cost(start: int, end: int = end, depth: int = depth) -> float:
            used = (beside(boxes[start:end]).width + (_INDENT if start else 0)) / width
            return (
                best[start][0] + 2 + used**2 + (3 * depth**2 if depth < 3 else 16) + (used > 1) * 1000 * used
            )

        start = min(best, key=cost)
        best[end] = (cost(start), [*best[start][1], end])
    cuts = best[len(boxes)][1]
    if any(depths[cut] > (boxes[cut].kind == "sign") for cut in cuts[1:-1]):
        boxes = tuple(map(_fixed_size, boxes))
    return [_source(boxes[start:end]) for start, end in pairwise(cuts)]


@dataclass(frozen=True)
class Row:
    """One printed line. `step` counts from 0; the first line of a chain belongs to step 0."""

    step: int
    left: str
    right: str
    reason: Prose = ()

    @property
    def box(self) -> Box:
        return beside([size(self.left), size("{}" + self.right)])


@dataclass(frozen=True)
class Layout:
    """Rows aligned between `left` and `right`.

    Reasons stand in a column `room` wide, wrapping where they are wider, or else at the right margin.
    `scale` is below 1 where a line cannot be broken to fit.
    """

    rows: tuple[Row, ...]
    reasons: Literal["column", "margin"]
    room: float
    scale: float
    width: float

    def wraps(self, row: Row) -> bool:
        return prose_width(row.reason) * _SMALL > self.room

    def _drops(self, row: Row) -> bool:
        """Whether a reason that has no column must go below its line."""
        left = max(size(other.left).width for other in self.rows)
        used = left + size("{}" + row.right).width + _INDENT + prose_width(row.reason) * _SMALL
        return self.reasons == "margin" and bool(row.reason) and used > self.width

    def height(self, row: Row) -> float:
        lines = line_count(row.reason, self.room / _SMALL) if self.wraps(row) else 1
        if self._drops(row):
            return row.box.height + 0.45 + 1.2 * lines
        return max(row.box.height + 0.45, 1.5, 1.1 * lines + 0.45)


def _rows(chain: Chain, width: float, first_alone: bool) -> list[Row]:
    rows = []
    if first_alone:
        opening, *rest = broken(chain.first, width)
        rows = [Row(0, "", opening), *(Row(0, "", rf"\qquad {line}") for line in rest)]
    left, indent = ("", r"\quad ") if first_alone else (chain.first, "")
    widest = max(size(side).width for side in (left, *(step.left for step in chain.steps)))
    room = width - widest - size(indent).width - _RELATION
    for number, step in enumerate(chain.steps):
        opening, *rest = broken(step.latex, room) if step.latex is not None else [GAP]
        rows.append(
            Row(number, step.left or left * (not number), f"{indent}{step.relation} {opening}".strip())
        )
        rows += [Row(number, "", indent + line if line[0] == "=" else rf"\qquad {line}") for line in rest]
        rows[-1] = replace(rows[-1], reason=step.reason)
    return rows


def _opens_bracket(line: str) -> bool:
    return sum((box.kind == "open") - (box.kind == "close") for box in atoms(line)) > 0


def _arrange(rows: list[Row], width: float, wrap: bool) -> Layout:
    used = max(size(row.left).width for row in rows) + max(size("{}" + row.right).width for row in rows)
    room = width - used - _GUTTER
    longest = max(prose_width(row.reason) for row in rows) * _SMALL
    in_column = longest <= max(room, 0) or (wrap and room >= max(_NARROWEST_REASON, longest / 1.7))
    scale = min(1.0, width / used)
    if in_column:
        return Layout(tuple(rows), "column", max(room, 0), scale, width)
    return Layout(tuple(rows), "margin", width * 0.8, scale, width)


@lru_cache(maxsize=1024)
def lay_out(chain: Chain, width: float, wrap: bool = True) -> Layout:
    """The most compact arrangement of a chain. With `wrap`, a reason may take several lines."""
    width = (width - NUMBER_WIDTH * bool(chain.label)) * _SAFETY

    def cost(layout: Layout) -> float:
        height = sum(map(layout.height, layout.rows))
        parted = sum(map(_opens_bracket, (row.right for row in layout.rows)))
        return height + 5 * parted + 4 * (layout.reasons == "margin") + 1000 * (1 - layout.scale)

    first = size(chain.first).width
    choices = [True] if first > width * 0.7 else [False, True] if first > 4 else [False]
    widths = [width, width - _NARROWEST_REASON - _GUTTER] if wrap else [width]
    arrangements = (_rows(chain, each, alone) for each in widths for alone in choices)
    return min((_arrange(rows, width, wrap) for rows in arrangements), key=cost)


def side_by_side(formulas: Sequence[str], width: float) -> list[str]:
    """Lines that hold the formulas: several to a line where they fit, broken where they do not."""
    width *= _SAFETY
    lines: list[str] = []
    whole = False
    for formula in formulas:
        joined = rf"{lines[-1]}, \qquad {formula}" if whole else ""
        if joined and size(joined).width <= width:
            lines[-1] = joined
        else:
            pieces = broken(formula, width)
            lines += pieces
            whole = len(pieces) == 1
    return lines
