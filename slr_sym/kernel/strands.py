"""Expectations, sums over rows and gradients, each of which takes a marked vector out of a polynomial.

A vector can stand only at an end of a run of matrices. So a term is a number times some runs ("strands"),
each of whose ends is a marked vector, the left or right side of the whole term, or nothing. To average two
marks is to join their strands through the variance: E[A ε εᵀ B] = A V B, and E[εᵀ A ε] = tr(A V).
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from slr_sym.kernel.ring import Ratio, Undecided
from slr_sym.kernel.words import Book, Word, Words
from slr_sym.language.nodes import Expression
from slr_sym.language.sorts import Shape
from slr_sym.language.walk import contents

LEFT, RIGHT, NOTHING = "<", ">", ""
MAX_MARKS = 6


class Strand(NamedTuple):
    start: str
    word: Word
    end: str

    def flipped(self, book: Book) -> Strand:
        return Strand(self.end, book.flip(self.word), self.start)


class Tangle(NamedTuple):
    """One term of a polynomial, taken apart."""

    coefficient: Ratio
    strands: list[Strand]

    def count(self, marks: Collection[Word]) -> int:
        return sum(end in marks for strand in self.strands for end in (strand.start, strand.end))


def tangles(value: Words, marks: Collection[Word]) -> Iterator[Tangle]:
    """Its terms. The marks are columns, and it must be a polynomial in them."""
    book, ring = value.book, value.book.ring
    marked = {book.matrices[mark] for mark in marks}

    def has_mark(key: Expression) -> bool:
        return not marked.isdisjoint(contents(key))

    def strand(start: str, word: Word, end: str) -> Strand:
        if word and book.flip(word[0]) in marks:
            start, word = book.flip(word[0]), word[1:]
        if word and word[-1] in marks:
            word, end = word[:-1], word[-1]
        if any(has_mark(book.matrices[letter]) for letter in word):
            raise Undecided("what varies stands inside an inverse")
        return Strand(start, word, end)

    for word, coefficient in value.terms.items():
        left, right = (
            LEFT if value.shape.height != 1 else NOTHING,
            RIGHT if value.shape.width != 1 else NOTHING,
        )
        joint = next((k + 1 for k, letter in enumerate(word[:-1]) if letter in book.columns), None)
        if joint is not None:
            outer = [strand(left, word[:joint], NOTHING), strand(NOTHING, word[joint:], right)]
        else:
            outer = [strand(left, word, right)] if left or right else []
        inside = [
            key for key in ring.atoms_in(coefficient.num) if has_mark(key) and key not in book.word_of_atom
        ]
        if inside or any(map(has_mark, ring.atoms_in(coefficient.den))):
            raise Undecided("what varies stands in a denominator, a root or a logarithm")
        for monomial, rest in ring.split(coefficient.num, has_mark):
            inner = [
                strand(NOTHING, book.word_of_atom[key], NOTHING) for key, k in monomial for _ in range(k)
            ]
            tangle = Tangle(Ratio(ring, rest, coefficient.den), outer + inner)
            if tangle.count(marks) > MAX_MARKS:
                raise Undecided(f"it needs moments past the limit of order {MAX_MARKS}")
            yield tangle


def paired(book: Book, strands: list[Strand], variances: Mapping[Word, Words], shape: Shape) -> Words:
    """The sum over all ways to join like marks in pairs. An odd mark leaves none, and so gives zero."""
    place = next((k for k, s in enumerate(strands) if s.start in variances or s.end in variances), None)
    if place is None:
        return assembled(book, strands, shape)
    first, others = strands[place], strands[:place] + strands[place + 1 :]
    first = first if first.end in variances else first.flipped(book)
    variance, total = variances[first.end], Words(book, shape)
    if first.start == first.end:
        loop = book.trace(book.product(first.word) * variance if first.word else variance)
        total += paired(book, others, variances, shape).scaled(loop)
    for k, other in enumerate(others):
        for second in (each for each in (other, other.flipped(book)) if each.start == first.end):
            for middle, factor in variance.terms.items():
                joined = Strand(first.start, first.word + middle + second.word, second.end)
                total += paired(book, [joined, *others[:k], *others[k + 1 :]], variances, shape).scaled(
                    factor
                )
    return total


def replaced(book: Book, strands: list[Strand], mark: Word, column: Word, end: str) -> list[Strand]:
    """With a column, which may be the empty word, and another end in place of the one mark."""
    turned = [each.flipped(book) if each.start == mark else each for each in strands]
    return [Strand(each.start, each.word + column, end) if each.end == mark else each for each in turned]


def assembled(book: Book, strands: list[Strand], shape: Shape) -> Words:
    """The term again, once no mark is left."""
    turned = [each.flipped(book) if each.start == RIGHT or each.end == LEFT else each for each in strands]
    outer = sorted((each for each in turned if each.start or each.end), key=lambda each: each.start != LEFT)
    word = "".join(each.word for each in outer)
    number = book.ring.product(book.product(each.word).number for each in turned if each not in outer)
    return (book.product(word) if word else book.identity(shape.height)).scaled(number)
