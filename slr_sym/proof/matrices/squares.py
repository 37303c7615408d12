"""Forms D V Dᵀ that may show that a difference is positive semi-definite. The kernel checks each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from slr_sym.kernel import Ratio, Undecided
from slr_sym.kernel.matrix_claims import MatrixClaims, surplus
from slr_sym.kernel.words import NUMBER, Word, Words
from slr_sym.language import nodes as node
from slr_sym.language.build import add, multiply, signed
from slr_sym.language.matrices import Inverse, Norm, Trace, Transpose, split_product
from slr_sym.language.nodes import ONE, Expression, Relation, shape
from slr_sym.language.sorts import Shape
from slr_sym.language.walk import contents
from slr_sym.proof.matrices.right_angles import squared_vector
from slr_sym.proof.matrices.spelling import Speller, tidied, transposed

MAX_HALVES = 12


class Squares:
    """The search, under the facts that `algebra` has taken on."""

    def __init__(self, algebra: MatrixClaims, formulas: Sequence[Expression]) -> None:
        self._algebra, self._spell = algebra, Speller(algebra, formulas)
        parts = dict.fromkeys(part for formula in formulas for part in contents(formula))
        self._inverses = [part for part in parts if isinstance(part, Inverse) and shape(part)]
        squares = (part for part in parts if (size := shape(part)) and size.height == size.width)
        plain = (part for part in squares if not isinstance(part, node.Times | node.Plus | node.Moment))
        self._weights = [
            part for part in plain if algebra.matrix(part).shape != NUMBER and algebra.shows_sign(part)
        ]

    def certificate(self, claim: Relation) -> Expression | None:
        """The claim's surplus, in a form that shows its sign."""
        gap = self._algebra.matrix(surplus(claim))
        for form in (*_differences(claim), *self._forms(gap)):
            if self._fits(form, gap):
                return form
        return None

    def _fits(self, form: Expression, value: Words) -> bool:
        with suppress(Undecided):
            return self._algebra.equal(self._algebra.matrix(form), value) and self._algebra.shows_sign(form)
        return False

    def _form(self, value: Words) -> Expression | None:
        return next((form for form in self._forms(value) if self._fits(form, value)), None)

    def _forms(self, value: Words) -> Iterator[Expression]:
        if value.shape == NUMBER:
            yield from self._of_number(value)
            return
        factor, rest = self._spell.common_factor(value)
        for form in self._of_matrix(rest):
            yield multiply([factor, form])

    def _of_matrix(self, value: Words) -> Iterator[Expression]:
        algebra, written = self._algebra, self._spell.polynomial(value)
        yield written
        yield self._spell.sandwiches(value)
        weights = [each for each in self._weights if algebra.matrix(each).shape == value.shape]
        for middle in ([], *([each] for each in weights)):  # a projection is its own square
            square, word = node.Times(written, *middle, transposed(written)), next(iter(value.terms), "")
            if (multiple := algebra.matrix(square).terms.get(word)) is not None:
                yield multiply([self._spell.number(value.terms[word] / multiple), square])
        for inverse in (each for each in self._inverses if algebra.matrix(each).shape == value.shape):
            inverted = algebra.matrix(inverse.args[0])
            inner = algebra.book.simplified(inverted * value * inverted.transposed())
            yield node.Times(inverse, self._spell.sandwiches(inner), self._spell.transposed(inverse))
        yield from self._of_two_terms(value)
        yield from self._without_ends(value)

    def _of_two_terms(self, value: Words) -> Iterator[Expression]:
        """A V Aᵀ - B V Bᵀ is (A - B) V (A - B)ᵀ when A V Bᵀ = B V Bᵀ, as in the Gauss-Markov theorem."""
        if len(value.terms) != 2:
            return
        terms = sorted(value.terms, key=lambda word: -self._algebra.signs.of_value(value.terms[word]))
        for (first, middle), (second, _) in product(*(self._halves(word, value) for word in terms)):
            if shape(first) == shape(second):
                half = add([first, signed(True, second)])
                yield node.Times(half, *middle, Transpose(half))

    def _halves(self, word: str, value: Words) -> list[tuple[Expression, list[Expression]]]:
        """Ways to write a word as D V Dᵀ. The inverse G of a sandwich M is G M G."""
        factors = self._spell.factors(word)
        half, middle = factors[: len(factors) // 2], factors[len(factors) // 2 : (len(factors) + 1) // 2]
        found = [(multiply(half), middle)] if half else []
        while middle and isinstance(middle[0], Inverse) and isinstance(middle[0].args[0], node.Times):
            _, inner = split_product(middle[0].args[0])
            half = [*half, middle[0], *inner[: len(inner) // 2]]
            middle = inner[len(inner) // 2 : (len(inner) + 1) // 2]
            found.append((multiply(half), middle))
        if middle and isinstance(middle[0], Inverse):
            found.append((multiply([*half, middle[0]]), [middle[0].args[0]]))
        return found[:MAX_HALVES]

    def _without_ends(self, value: Words) -> Iterator[Expression]:
        """B Q Bᵀ, where every word starts with B and ends with its transpose."""
        book, words = self._algebra.book, list(value.terms)
        first = words[0][:1]
        if all(len(word) > 1 and (word[0], word[-1]) == (first, book.flip(first)) for word in words):
            side = book.product(first).shape.width
            inner = Words(book, Shape(side, side), ((word[1:-1], c) for word, c in value.terms.items()))
            if (form := self._form(inner)) is not None:
                yield multiply([book.matrices[first], form, book.matrices[book.flip(first)]])

    def _of_number(self, value: Words) -> Iterator[Expression]:
        """A number that is vᵀQv or tr Q, perhaps over a denominator, for a Q that has a certificate."""
        algebra, book, number = self._algebra, self._algebra.book, value.number
        terms = [
            (
                [book.word_of_atom[key] for key, power in monomial for _ in range(power)],
                Ratio(algebra, c, number.den),
            )
            for monomial, c in algebra.split(number.num, book.word_of_atom.__contains__)
        ]
        words = [word for factors, _ in terms for word in factors]
        ends = dict.fromkeys(end for word in words for end in (word[-1], book.flip(word[0])))
        for column in (end for end in ends if end in book.columns):
            yield from self._quadratic_form(terms, column)
        if words and book.columns.isdisjoint(ends) and all(len(factors) <= 1 for factors, _ in terms):
            square = book.product(words[0]).shape
            size = algebra.value(square.height)
            matrix = Words(
                book, square, ((factors[0], c) if factors else ("", c / size) for factors, c in terms)
            )
            if all(book.product(word).shape == square for word in words) and (form := self._form(matrix)):
                yield Trace(form)
        yield from self._cauchy_schwarz(value)

    def _quadratic_form(self, terms: list[tuple[list[Word], Ratio]], column: Word) -> Iterator[Expression]:
        algebra, book = self._algebra, self._algebra.book
        row, side = book.flip(column), book.product(column).shape.height
        inner = []
        for factors, coefficient in terms:
            turns = product(*((word, book.flip(word)) for word in factors))
            whole = next((w for turn in turns if (w := "".join(turn))[:1] == row and w[-1] == column), None)
            if factors and (whole is None or column in whole[:-1] or row in whole[1:]):
                return
            length = algebra.of(1) if factors else book.product(row + column).number
            inner.append((whole[1:-1] if whole else "", coefficient / length))
        matrix = Words(book, Shape(side, side), inner)
        form = self._form(book.simplified(matrix + matrix.transposed()).scaled(algebra.of(ONE / 2)))
        if form is not None:
            yield tidied(multiply([Transpose(book.matrices[column]), form, book.matrices[column]]))

    def _cauchy_schwarz(self, value: Words) -> Iterator[Expression]:
        """(aᵀa)(bᵀb) - (aᵀb)² is half the sum of the squares of the entries of abᵀ - baᵀ."""
        book = self._algebra.book
        for key in self._algebra.atoms_in(value.number.num):
            factors = self._spell.factors(book.word_of_atom.get(key, ""))
            for cut in range(1, len(factors)):
                a, b = transposed(multiply(factors[:cut])), multiply(factors[cut:])
                wedge = add([multiply([a, transposed(b)]), signed(True, multiply([b, transposed(a)]))])
                yield node.Over(Trace(node.Times(wedge, Transpose(wedge))), node.term(2))


def _differences(claim: Relation) -> Iterator[Expression]:
    """Var(a) - Var(b) is Var(a - b) when b is uncorrelated with a - b, and so for squared lengths."""
    larger, smaller = (claim.rhs, claim.lhs) if "<" in claim.op else (claim.lhs, claim.rhs)
    if isinstance(larger, node.Variance) and isinstance(smaller, node.Variance):
        yield node.Variance(node.Plus(larger.args[0], node.Neg(smaller.args[0])))
    first, second = squared_vector(larger), squared_vector(smaller)
    if first is not None and second is not None and shape(first) == shape(second):
        yield Norm(node.Plus(first, node.Neg(second))) ** 2
