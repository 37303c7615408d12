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
from slr_sym.kernel.matrix_claims import NotShown
from slr_sym.kernel.words import NUMBER, Book, Multiple, Word, Words
from slr_sym.language.matrices import Inverse, extent

MAX_REWRITES = 3_000


@dataclass(frozen=True)
class Effort:
    """How far to go: the longest overlap of two rules, and how many overlaps in all.

    If it `eliminates`, the newest inverse is written in the others wherever it can be, however long that is.
    With `divides`, a rule may divide by what is not known to be nonzero, which then becomes a condition.
    """

    longest: int
    overlaps: int
    eliminates: bool = False
    divides: bool = False

    def __call__(self, book: Book) -> Completion:
        return Completion(book, self)


DIRECT = Effort(0, 0)
THOROUGH = Effort(7, 80)
EFFORTS = (
    DIRECT,
    THOROUGH,
    Effort(14, 150, eliminates=True),
    Effort(14, 400),
    Effort(14, 400, eliminates=True, divides=True),
)
"""Tried in turn. A claim that the last does not prove is undecided."""


class Rewrite(NamedTuple):
    """The equation at `place` in the kernel's list, whose largest word has the coefficient 1/`scale`."""

    place: int
    scale: Ratio


class Completion:
    """An adviser for one claim."""

    def __init__(self, book: Book, effort: Effort) -> None:
        self._book, self._effort = book, effort
        self._rules: dict[Word, Rewrite] = {}
        self._seen = self._tried = 0
        self._pending: list[tuple[int, int, list[Multiple]]] = []
        self._serial = count()
        self._is_busy = False
        self._heavy: set[Word] = set()

    def multiples(self, value: Words) -> Sequence[Multiple]:
        """Those that take the value to its normal form."""
        if not self._is_busy and self._seen < len(self._book.equations):
            self._complete()
        return self._reduced(value)[1]

    def _size(self, word: Word) -> tuple[int, int, Word]:
        """Without overlaps, a column times a row must stay: in a longer product it may be no word at all."""
        if not self._effort.overlaps:
            return self._book.columns.isdisjoint(word[:-1]) and bool(word), len(word), word
        return sum(map(word.count, self._heavy)), len(word), word

    def _reduced(self, value: Words) -> tuple[dict[Word, Ratio], list[Multiple]]:
        todo, normal = dict(value.terms), {}
        used: list[Multiple] = []
        while todo:
            word = max(todo, key=self._size)
            lead = next((lead for lead in self._rules if lead in word), None)
            if lead is None:
                normal[word] = todo.pop(word)
                continue
            if len(used) == MAX_REWRITES:
                raise NotShown(f"it is past the limit of {MAX_REWRITES} rewritings")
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
        inverses = [letter for letter, matrix in book.matrices.items() if isinstance(matrix, Inverse)]
        if self._effort.eliminates and inverses and inverses[-1] not in self._heavy:
            self._heavy = {inverses[-1], book.flip(inverses[-1])}
            self._rules, self._pending, self._seen = {}, [], 0  # they were made for another order
        try:
            for place in range(self._seen, len(book.equations)):
                self._postpone(0, [Multiple(book.ring.of(1), "", place, "")])
            while self._pending and (self._pending[0][0] == 0 or self._tried < self._effort.overlaps):
                length, _, multiples = heapq.heappop(self._pending)
                self._tried += length > 0
                self._consider(multiples, is_new=length > 0)
            self._seen = len(book.equations)
        finally:
            self._is_busy = False

    def _postpone(self, length: int, multiples: list[Multiple]) -> None:
        if length <= self._effort.longest:
            heapq.heappush(self._pending, (length, next(self._serial), multiples))

    def _consider(self, multiples: list[Multiple], is_new: bool) -> None:
        """Make a rule of their sum, unless the rules already show that it is zero."""
        book = self._book
        _, left, place, right = multiples[0]
        shape = book.equations[place].zero.shape
        shape = shape._replace(height=book.product(left).shape.height) if left else shape
        shape = shape._replace(width=book.product(right).shape.width) if right else shape
        if shape == NUMBER:
            book.conclude(multiples, shape)
            return
        normal, used = self._reduced(Words(book, shape, (t for each in multiples for t in self._terms(each))))
        if not normal or not (lead := max(normal, key=self._size)):
            return
        # A number such as xᵀKx may be rewritten once K is, and an old coefficient would not follow.
        atoms = (key for c in normal.values() for part in (c.num, c.den) for key in book.ring.atoms_in(part))
        if is_new and any(max(lead) in book.word_of_atom.get(key, "") for key in atoms):
            return
        coefficient = normal[lead]
        is_safe = coefficient.num.is_constant() or book.ring.signs.is_nonzero(coefficient)
        if is_safe or self._effort.divides:
            place = book.conclude([*multiples, *(each._replace(factor=-each.factor) for each in used)], shape)
            if max(book.equations[place].zero.terms, key=self._size, default="") == lead:
                self._adopt(lead, Rewrite(place, book.ring.of(1) / book.equations[place].zero.terms[lead]))

    def _adopt(self, lead: Word, rule: Rewrite) -> None:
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

    def _close_up(self, lead: Word, rule: Rewrite) -> None:
        """A word c·r, of a column and a row, is shortened by rA⁻¹ before it, or by A⁻¹c after it.

        That is how the inverse of A - xxᵀ is found from the inverse of A.
        """
        joint = next((k + 1 for k, letter in enumerate(lead[:-1]) if letter in self._book.columns), None)
        if joint is None:
            return
        book = self._book
        height, width = book.equations[rule.place].zero.shape
        inverses = [letter for letter, matrix in book.matrices.items() if isinstance(matrix, Inverse)]
        for row in (lead[joint:end] for end in range(joint + 1, len(lead))):
            if book.product(row).shape.width == height:
                for inverse in (each for each in inverses if extent(book.matrices[each]).height == height):
                    self._postpone(len(lead) + 1, [Multiple(rule.scale, row + inverse, rule.place, "")])
        for column in (lead[start:joint] for start in range(1, joint)):
            if book.product(column).shape.height == width:
                for inverse in (each for each in inverses if extent(book.matrices[each]).width == width):
                    self._postpone(len(lead) + 1, [Multiple(rule.scale, "", rule.place, inverse + column)])
