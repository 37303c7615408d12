"""The search behind matrix identities: Buchberger's completion, for words, within limits.

Each known equation becomes a rule that replaces its largest word. Where two rules overlap, the two ways of
rewriting must agree, which may give a new equation. Nothing here is trusted: the kernel gets only multiples
of equations that it knows, and multiplies them out.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from slr_sym.kernel import Ratio
from slr_sym.kernel.words import NUMBER, Book, Multiple, Word, Words


@dataclass(frozen=True)
class Effort:
    """How far to go: the longest overlap of two rules, and how many overlaps in all.

    With `divides`, a rule may divide by what is not known to be nonzero, which then becomes a condition.
    """

    longest: int
    overlaps: int
    divides: bool = False

    def __call__(self, book: Book) -> Completion:
        return Completion(book, self)


DIRECT = Effort(0, 0)
EFFORTS = (DIRECT, Effort(7, 80), Effort(14, 600, divides=True))
"""Tried in turn. A claim that the last does not prove is undecided."""


def size(word: Word) -> tuple[int, Word]:
    return len(word), word


class Rule(NamedTuple):
    """The equation at `place` in the kernel's list, whose largest word has the coefficient 1/`scale`."""

    place: int
    scale: Ratio


class Completion:
    """An adviser for one claim."""

    def __init__(self, book: Book, effort: Effort) -> None:
        self._book, self._effort = book, effort
        self._rules: dict[Word, Rule] = {}
        self._seen = self._tried = 0
        self._pending: list[tuple[int, int, list[Multiple]]] = []
        self._serial = count()
        self._is_busy = False

    def multiples(self, value: Words) -> Sequence[Multiple]:
        """Those that take the value to its normal form."""
        if not self._is_busy and self._seen < len(self._book.equations):
            self._complete()
        return self._reduced(value)[1]

    def _reduced(self, value: Words) -> tuple[dict[Word, Ratio], list[Multiple]]:
        todo, normal, used = dict(value.terms), {}, []
        while todo:
            word = max(todo, key=size)
            lead = next((lead for lead in self._rules if lead in word), None)
            if lead is None:
                normal[word] = todo.pop(word)
                continue
            left, _, right = word.partition(lead)
            rule = self._rules[lead]
            used.append(Multiple(todo.pop(word) * rule.scale, left, rule.place, right))
            for other, coefficient in self._terms(used[-1], but=lead):
                rest = self._book.ring.reduce(
                    todo.pop(other) - coefficient if other in todo else -coefficient
                )
                if not rest.num.is_zero():
                    todo[other] = rest
        return normal, used

    def _terms(self, multiple: Multiple, but: Word | None = None) -> Iterator[tuple[Word, Ratio]]:
        factor, left, place, right = multiple
        for word, coefficient in self._book.equations[place].zero.terms.items():
            if word != but:
                yield self._book.without_numbers(left + word + right, coefficient * factor)

    def _complete(self) -> None:
        book, self._is_busy = self._book, True
        try:
            for place in range(self._seen, len(book.equations)):
                self._postpone(0, [Multiple(book.ring.of(1), "", place, "")])
            while self._pending and (self._pending[0][0] == 0 or self._tried < self._effort.overlaps):
                length, _, multiples = heapq.heappop(self._pending)
                self._tried += length > 0
                self._consider(multiples)
            self._seen = len(book.equations)
        finally:
            self._is_busy = False

    def _postpone(self, length: int, multiples: list[Multiple]) -> None:
        if length <= self._effort.longest:
            heapq.heappush(self._pending, (length, next(self._serial), multiples))

    def _consider(self, multiples: list[Multiple]) -> None:
        """Make a rule of their sum, unless the rules already show that it is zero."""
        book = self._book
        _, left, place, right = multiples[0]
        shape = book.equations[place].zero.shape
        shape = shape._replace(height=book.product(left).shape.height) if left else shape
        shape = shape._replace(width=book.product(right).shape.width) if right else shape
        if shape == NUMBER:
            return
        normal, used = self._reduced(Words(book, shape, (t for each in multiples for t in self._terms(each))))
        if not normal or not (lead := max(normal, key=size)):
            return
        coefficient = normal[lead]
        is_safe = coefficient.num.is_constant() or book.ring.signs.is_nonzero(coefficient)
        if is_safe or self._effort.divides:
            place = book.conclude([*multiples, *(each._replace(factor=-each.factor) for each in used)], shape)
            if max(book.equations[place].zero.terms, key=size, default="") == lead:
                self._adopt(lead, Rule(place, book.ring.of(1) / book.equations[place].zero.terms[lead]))

    def _adopt(self, lead: Word, rule: Rule) -> None:
        for old in [old for old in self._rules if lead in old]:
            replaced = self._rules.pop(old)
            self._postpone(0, [Multiple(replaced.scale, "", replaced.place, "")])
        self._rules[lead] = rule
        for other in self._rules:
            self._overlap(lead, other)
            if other != lead:
                self._overlap(other, lead)
        self._close_up(lead, rule)

    def _overlap(self, first: Word, second: Word) -> None:
        one, two = self._rules[first], self._rules[second]
        for shared in range(1, min(len(first), len(second))):
            if first.endswith(second[:shared]):
                early = Multiple(one.scale, "", one.place, second[shared:])
                late = Multiple(-two.scale, first[:-shared], two.place, "")
                self._postpone(len(first) + len(second) - shared, [early, late])

    def _close_up(self, lead: Word, rule: Rule) -> None:
        """A word c·r, of a column and a row, is shortened by a row before it or a column after it.

        That is how the inverse of A - xxᵀ is found from the inverse of A.
        """
        joint = next((k + 1 for k, letter in enumerate(lead[:-1]) if letter in self._book.columns), None)
        if joint is None:
            return
        height, width = self._book.equations[rule.place].zero.shape
        for row in (lead[joint:end] for end in range(joint + 1, len(lead) + 1)):
            if self._book.product(row).shape.width == height:
                self._postpone(len(lead) + 1, [Multiple(rule.scale, row, rule.place, "")])
        for column in (lead[start:joint] for start in range(joint)):
            if self._book.product(column).shape.height == width:
                self._postpone(len(lead) + 1, [Multiple(rule.scale, "", rule.place, column)])
