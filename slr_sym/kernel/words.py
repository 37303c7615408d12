"""Polynomials in matrices, and the equations that are known between them.

A word is a product of letters, each one character that stands for a matrix. Words multiply only where their
shapes agree. A row times a column is a number, so it leaves the word and joins the coefficient.

The kernel does not search. An `Adviser` names multiples c·a·r·b of known equations r = 0, and they are
multiplied out and subtracted. Whatever it names, the value stays the same.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

from slr_sym.kernel.algebra import Algebra
from slr_sym.kernel.ring import Ratio, Undecided
from slr_sym.language.matrices import Ones, Trace, Transpose, Unit, extent
from slr_sym.language.nodes import ONE, Expression, Times
from slr_sym.language.sorts import Shape

MAX_LENGTH, MAX_WORDS = 60, 2_000
NUMBER = Shape(ONE, ONE)

Word = str


class Words:
    """A sum of words of one shape, each with its coefficient. The empty word is the identity."""

    def __init__(self, book: Book, shape: Shape, terms: Iterable[tuple[Word, Ratio]] = ()) -> None:
        self.book, self.shape = book, shape
        summed: dict[Word, Ratio] = {}
        for word, coefficient in terms:
            summed[word] = summed[word] + coefficient if word in summed else coefficient
        reduced = ((word, book.ring.reduce(coefficient)) for word, coefficient in summed.items())
        self.terms = {word: coefficient for word, coefficient in reduced if not coefficient.num.is_zero()}
        if len(self.terms) > MAX_WORDS or any(len(word) > MAX_LENGTH for word in self.terms):
            raise Undecided(f"it is past the limit of {MAX_WORDS} products, or {MAX_LENGTH} matrices in one")

    def __add__(self, other: Words) -> Words:
        if self.shape != other.shape:
            raise Undecided(f"it adds matrices of shapes {self.shape} and {other.shape}")
        return Words(self.book, self.shape, [*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> Words:
        return Words(self.book, self.shape, ((word, -c) for word, c in self.terms.items()))

    def __sub__(self, other: Words) -> Words:
        return self + -other

    def __mul__(self, other: Words) -> Words:
        if self.shape.width != other.shape.height:
            raise Undecided(f"it multiplies matrices of shapes {self.shape} and {other.shape}")
        products = ((a + b, c * d) for a, c in self.terms.items() for b, d in other.terms.items())
        shape = Shape(self.shape.height, other.shape.width)
        return Words(self.book, shape, (self.book.without_numbers(*product) for product in products))

    def scaled(self, factor: Ratio) -> Words:
        return Words(self.book, self.shape, ((word, c * factor) for word, c in self.terms.items()))

    def transposed(self) -> Words:
        flipped = ((self.book.flip(word), c) for word, c in self.terms.items())
        return Words(self.book, self.shape.transposed, flipped)

    @property
    def number(self) -> Ratio:
        """The coefficient of the identity, which is all that there is to a 1 × 1 value."""
        return self.terms.get("", self.book.ring.of(0))


class Multiple(NamedTuple):
    """factor · left · equation · right, where the equation is given by its place among those known."""

    factor: Ratio
    left: Word
    equation: int
    right: Word


class Adviser(Protocol):
    """A search, which is not trusted."""

    def multiples(self, value: Words) -> Sequence[Multiple]:
        """What to subtract from the value, to simplify it."""


Advice = Callable[["Book"], Adviser]


class Zero(NamedTuple):
    """A polynomial that is zero, wherever none of the `divisors` is."""

    zero: Words
    divisors: tuple[Expression, ...]


class Book:
    """The letters and the equations of one claim. `divisors` collects what its advice has divided by."""

    def __init__(self, ring: Algebra, advice: Advice | None) -> None:
        self.ring = ring
        self.matrices: dict[Word, Expression] = {}
        self.letters: dict[Expression, Word] = {}
        self.rows: set[Word] = set()
        self.columns: set[Word] = set()
        self._flipped: dict[int, Word] = {}
        self.equations: list[Zero] = []
        self.divisors: dict[Expression, None] = {}
        self.word_of_atom: dict[Expression, Word] = {}
        self._adviser = advice(self) if advice else None

    def letter(self, matrix: Expression, symmetric: bool = False) -> Word:
        """The letter for a matrix, which is made together with the letter for its transpose."""
        if matrix not in self.letters:
            pair = [matrix] if symmetric else [matrix, Transpose(matrix)]
            made = [chr(ord("a") + len(self.matrices) + k) for k in range(len(pair))]
            for each, letter, flipped in zip(pair, made, reversed(made), strict=True):
                self.matrices[letter], self.letters[each], self._flipped[ord(letter)] = each, letter, flipped
                self.rows |= {letter} if extent(each).height == 1 else set()
                self.columns |= {letter} if extent(each).width == 1 else set()
        return self.letters[matrix]

    def flip(self, word: Word) -> Word:
        return word[::-1].translate(self._flipped)

    def identity(self, size: Expression, multiple: Ratio | None = None) -> Words:
        return Words(self, Shape(size, size), [("", multiple or self.ring.of(1))])

    def product(self, word: Word) -> Words:
        """The value of a word that is not empty. Its letters must conform."""
        shapes = [extent(self.matrices[letter]) for letter in word]
        if any(a.width != b.height for a, b in pairwise(shapes)):
            raise Undecided("a certificate multiplies matrices that do not conform")
        shape = Shape(shapes[0].height, shapes[-1].width)
        return Words(self, shape, [self.without_numbers(word, self.ring.of(1))])

    def without_numbers(self, word: Word, coefficient: Ratio) -> tuple[Word, Ratio]:
        """Move each stretch that runs from a row to a column into the coefficient."""
        start = None
        for place, letter in enumerate(word):
            if letter in self.rows:
                start = place
            elif letter in self.columns and start is not None:
                number = self._number(word[start : place + 1])
                return self.without_numbers(word[:start] + word[place + 1 :], coefficient * number)
        return word, coefficient

    def _number(self, word: Word) -> Ratio:
        """A row, times matrices, times a column. It equals its own transpose."""
        head, tail = self.product(word[:-1]), self.product(word[1:])
        if word[:-1] not in (simpler := self.simplified(head)).terms:
            return (simpler * self.product(word[-1])).number
        if word[1:] not in (simpler := self.simplified(tail)).terms:
            return (self.product(word[0]) * simpler).number
        if self.flip(word) < word:
            return self._number(self.flip(word))
        match [self.matrices[word[-1]], self.matrices[self.flip(word[0])]] if len(word) == 2 else []:
            case [Ones(args=(size,)), Ones()]:
                return self.ring.value(size)
            case [Ones(), Unit()] | [Unit(), Ones()]:
                return self.ring.of(1)
            case [Unit(args=(_, first)), Unit(args=(_, second))]:
                if first == second or (first.is_Integer and second.is_Integer):
                    return self.ring.of(int(first == second))
        return self._atom(word)

    def _atom(self, word: Word) -> Ratio:
        key = Trace(Times(*(self.matrices[letter] for letter in word)))
        self.word_of_atom[key] = word
        return self.ring.reduce(self.ring.atom(key))

    def trace(self, value: Words) -> Ratio:
        return self.ring.sum(c * self._trace(word, value.shape.height) for word, c in value.terms.items())

    def _turns(self, word: Word) -> list[Word]:
        return [each[k:] + each[:k] for each in (word, self.flip(word)) for k in range(len(word))]

    def _trace(self, word: Word, size: Expression) -> Ratio:
        """It is the same for every rotation of the word, and for their transposes."""
        if not word:
            return self.ring.value(size)

        def rank(each: Word) -> tuple[int, Word]:
            return len(each), min(self._turns(each), default="")

        for turn in sorted(self._turns(word), key=lambda each: each[0] not in self.rows):
            simpler = self.simplified(self.product(turn))
            if all(rank(each) < rank(word) for each in simpler.terms):
                return self.trace(simpler)
        return self._atom(rank(word)[1])

    def _sum(self, multiples: Sequence[Multiple], shape: Shape) -> Zero:
        """The check of a certificate: it is multiplied out."""
        terms: list[tuple[Word, Ratio]] = []
        divisors: list[Expression] = []
        for factor, left, place, right in multiples:
            zero, needed = self.equations[place]
            zero = self.product(left) * zero if left else zero
            zero = zero * self.product(right) if right else zero
            if zero.shape != shape:
                raise Undecided("a certificate has a term of the wrong shape")
            terms += ((word, c * factor) for word, c in zero.terms.items())
            divisors += needed
            if not factor.den.is_constant() and not self.ring.signs.is_nonzero(self.ring.of(factor.den)):
                divisors.append(self.ring.expression(factor.den))
        return Zero(Words(self, shape, terms), tuple(dict.fromkeys(divisors)))

    def simplified(self, value: Words) -> Words:
        """The same value, less what the adviser offers."""
        multiples = self._adviser.multiples(value) if self._adviser and value.shape != NUMBER else ()
        if not multiples:
            return value
        zero, divisors = self._sum(multiples, value.shape)
        self.divisors |= dict.fromkeys(divisors)
        return value - zero

    def conclude(self, multiples: Sequence[Multiple], shape: Shape) -> int:
        """Add a consequence of the known equations to them, and give its place."""
        self.equations.append(found := self._sum(multiples, shape))
        if shape == NUMBER and found.zero.terms and not found.divisors:
            self.ring.assume_zero(found.zero.number)
        return len(self.equations) - 1

    def assume(self, zero: Words) -> None:
        """Add an equation, and its transpose. For the kernel alone."""
        self.equations += [Zero(each, ()) for each in (zero, zero.transposed())]
