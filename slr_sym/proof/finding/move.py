"""One proposed step, and what it costs a reader."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from slr_sym.language import nodes as node
from slr_sym.language.nodes import Expression, Relation
from slr_sym.language.walk import written
from slr_sym.proof.finding.library import Instance
from slr_sym.proof.finding.surface import terms, width
from slr_sym.proof.rearranging import factored, replace_parts, tidily_rebuilt, unordered
from slr_sym.proof.textbook_form import length

MAX_WIDTH = 70
"""What fits in a terminal of 80 columns, after the indent and the sign."""
EASY_TERMS = 7
LEMMA_EFFORT = 3.6
"""That of a typical short chain."""
DEFINITION, QUOTATION = "definition of {}", "by {}"
_BACKWARDS = {
    "sum term by term": "write as one sum",
    "sum term by term; {} picks out one row": "write as one sum, with {} to pick out one row",
    "square, and sum term by term": "complete the square",
    "multiply out": "factorise",
    "take out the constant": "take the constant inside",
    "simplify": "rearrange",
    "cancel": "rearrange",
    "collect terms": "rearrange",
    "gather like terms": "rearrange",
}


@dataclass(frozen=True)
class Lemma:
    """An equation that is to be shown by a chain of its own, before the step that uses it."""

    statement: Relation


@dataclass(frozen=True)
class Move:
    """The next line, and its reason.

    Each `{}` of the reason takes one of the `items`, and an item that is a tuple is a list. Among them may be
    known results and lemmas, which are proved when the step is written.
    """

    line: Expression
    reason: str
    items: tuple[Any, ...] = ()
    effort: float = 1.0
    minor: bool = False
    op: str = "="
    using: tuple[Any, ...] = ()
    puts_in: bool = False
    """Whether it only replaces parts by what they are known to be."""
    opens: Expression | None = None
    """The one quantity that it writes in another form."""

    @property
    def cost(self) -> float:
        """Its effort, and that of reading the line."""
        wide = width(self.line)
        return self.effort + 0.01 * wide + 0.08 * max(0, wide - MAX_WIDTH)

    @property
    def mentions(self) -> list[Any]:
        """Its items, with the lists opened."""
        return [each for item in self.items for each in (item if type(item) is tuple else [item])]

    @property
    def quoted(self) -> list[Instance]:
        """The known results that it uses."""
        return [each for each in self.mentions if isinstance(each, Instance)]


def rearrangement(before: Expression, after: Expression, reason: str = "simplify") -> Move:
    """A step of school algebra. The more terms that it takes, the more it costs."""
    roots = sum(isinstance(part, node.Sqrt) for line in (before, after) for part in written(line))
    return Move(after, reason, effort=0.6 + 0.15 * max(0, terms(before) + terms(after) + roots - EASY_TERMS))


def written_alike(first: Expression, second: Expression) -> bool:
    """Whether two lines differ only in order, and in where their factors stand."""

    def usual(part: Expression) -> Expression:
        return factored(part).written() if isinstance(part, node.Times | node.Over) else part

    if unordered(first) == unordered(second):
        return True
    one, other = (unordered(replace_parts(line, usual)) for line in (first, second))
    return abs(length(first) - length(second)) < 0.5 and one == other


def read_backwards(first: Expression, moves: Sequence[Move]) -> list[Move]:
    """The steps that lead from the last line back to `first`."""
    before = [first, *(move.line for move in moves)]
    flipped = (
        replace(
            move,
            line=line,
            reason=_BACKWARDS.get(move.reason, move.reason),
            items=tuple(map(_turned, move.items)),
            op=Relation(line, move.op, line).reversed.op,
        )
        for line, move in zip(before, moves, strict=False)
    )
    return list(flipped)[::-1]


def _turned(item: Any) -> Any:
    if isinstance(item, Instance):
        return item._replace(backwards=not item.backwards)
    return tuple(map(_turned, item)) if type(item) is tuple else item


def replaced(expression: Expression, new: Mapping[Any, Expression]) -> Expression:
    """With these parts replaced, and tidied only around them. An outer one wins over any inside it."""
    if expression in new:
        return new[expression]
    operands = () if isinstance(expression, node.Entry) else node.parts(expression)
    changed = [replaced(part, new) for part in operands]
    return expression if tuple(changed) == operands else tidily_rebuilt(expression, changed)
