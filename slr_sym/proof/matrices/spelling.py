"""The way back from a polynomial in letters to an expression, as a textbook would write it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

import sympy

from slr_sym.kernel import Ratio
from slr_sym.kernel.matrix_algebra import MatrixAlgebra
from slr_sym.kernel.words import NUMBER, Word, Words
from slr_sym.language import nodes as node
from slr_sym.language.bridge import Bridge
from slr_sym.language.build import add, divide, multiply, signed, split_sign
from slr_sym.language.matrices import Element, Identity, Inverse, Norm, Trace, Transpose, Unit, split_product
from slr_sym.language.nodes import ONE, ZERO, Expression, shape
from slr_sym.language.walk import contents, rewrite
from slr_sym.proof.matrices.quantities import full
from slr_sym.proof.rearranging import factorised


def transposed(value: Expression) -> Expression:
    """Its transpose, with a product reversed and no transpose of a transpose."""
    if shape(value) is None or isinstance(value, Identity):
        return value
    if isinstance(value, Transpose):
        return value.args[0]
    if isinstance(value, node.Times):
        scalars, chain = split_product(value)
        return multiply([*scalars, *map(transposed, reversed(chain))])
    return Transpose(value)


def _tidied(part: Expression) -> Expression:
    match part:
        case node.Plus():
            return add(part.args)
        case node.Neg(args=(operand,)):
            return signed(True, operand)
        case node.Over(args=(top, bottom)):
            return divide(top, bottom)
        case node.Times():
            negative, flat = split_sign(multiply(part.args))
            if not isinstance(flat, node.Times):
                return signed(negative, flat)
            if fraction := next((f for f in flat.args if isinstance(f, node.Over) and shape(f)), None):
                top = node.Times(
                    *(fraction.args[0] if factor is fraction else factor for factor in flat.args)
                )
                return signed(negative, divide(_tidied(top), fraction.args[1]))
            scalars, chain = split_product(flat)
            numbers = [each for each in scalars if not isinstance(each, node.Times | Identity)]
            if len(numbers) > 1:  # in textbook order, and σ⁴ for σ²σ²
                bridge = Bridge(lambda each: isinstance(each, node.Plus) or any(map(shape, node.parts(each))))
                numbers = [bridge.back(sympy.Mul(*map(bridge.out, numbers)))]
            runs = [_tidied(each) for each in scalars if isinstance(each, node.Times)]
            kept = [each for each in chain if not isinstance(each, Identity)]
            if not kept and shape(flat) is not None:
                kept = [next((each for each in flat.args[::-1] if isinstance(each, Identity)), ONE)]
            if len(runs) + bool(kept) > 1:
                runs = [node.Plus(run) for run in runs]
            return signed(negative, multiply([*numbers, *runs, *kept]))
        case Transpose(args=(operand,)) if shape(operand) is None or isinstance(operand, Identity):
            return operand
        case Transpose(args=(Transpose(args=(operand,)),)):
            return operand
        case Element(args=(matrix, row, column)) if matrix == full.hat:
            return full.leverage(row, column)
        case Trace() | Element() | Norm() | node.Moment() if (
            ZERO in part.args[: 1 + isinstance(part, node.Moment)]
        ):
            return ZERO
    return part


def tidied(line: Expression) -> Expression:
    """Without zeros and needless identities, and with numbers in front. Nobody writes a line for that."""
    return rewrite(line, _tidied)


class Speller:
    """Writes values of one algebra. It uses those names in `formulas` that stand for one word, as H does."""

    def __init__(self, algebra: MatrixAlgebra, formulas: Iterable[Expression] = ()) -> None:
        self._algebra, self._book = algebra, algebra.book
        named = dict.fromkeys(
            p for f in formulas for p in contents(f) if isinstance(p, node.Named) and shape(p)
        )
        self._names: dict[Word, Expression] = {}
        for name in named:
            terms = algebra.matrix(name).terms
            if (
                len(terms) == 1
                and len(word := next(iter(terms))) > 1
                and (terms[word] - algebra.of(1)).num == 0
            ):
                self._names.setdefault(word, name)
                self._names.setdefault(self._book.flip(word), Transpose(name))

    def transposed(self, value: Expression) -> Expression:
        """Its transpose, which is itself if it is symmetric."""
        words = self._algebra.matrix(value)
        return value if self._algebra.equal(words, words.transposed()) else transposed(value)

    def factors(self, word: Word) -> list[Expression]:
        """A word's matrices, with no names put in."""
        return [self._book.matrices[letter] for letter in word]

    def _named(self, word: Word) -> list[Expression]:
        for part in sorted(self._names, key=len, reverse=True):
            before, found, after = word.partition(part)
            if found:
                return [*self._named(before), self._names[part], *self._named(after)]
        return self.factors(word)

    def _atom(self, key: Expression) -> Expression:
        word = self._book.word_of_atom.get(key)
        if word is None:
            return key
        if word[0] not in self._book.rows:
            turns = (self._named(word[k:] + word[:k]) for k in range(len(word)))
            return Trace(multiply(min(turns, key=lambda factors: len(factors))))
        factors = self._named(word)
        first = factors[0].args[0] if isinstance(factors[0], Transpose) else None
        if isinstance(first, Unit) and isinstance(last := factors[-1], Unit):
            places = first.args[1], last.args[1]
            return (
                _tidied(Element(multiply(factors[1:-1]), *places)) if factors[1:-1] else node.Delta(*places)
            )
        if isinstance(first, Unit):
            return Element(multiply(factors[1:]), first.args[1])
        if isinstance(last := factors[-1], Unit):
            return Element(transposed(multiply(factors[:-1])), last.args[1])
        return node.Times(*factors)

    def number(self, value: Ratio) -> Expression:
        """A coefficient, factorised."""
        ring = self._algebra
        tidy = factorised(ring.expression(value), self._book.word_of_atom.__contains__)
        return rewrite(tidy, self._atom) if tidy not in self._book.word_of_atom else self._atom(tidy)

    def common_factor(self, value: Words) -> tuple[Expression, Words]:
        """What all its coefficients share, such as σ², and the rest."""
        if not value.terms:
            return ONE, value
        top = reduce(
            lambda a, b: a.gcd(b),
            (c.num for c in value.terms.values()),
            0 * next(iter(value.terms.values())).num,
        )
        bottom = reduce(lambda a, b: a.gcd(b), (c.den for c in value.terms.values()))
        common = Ratio(self._algebra, top, bottom)
        return self.number(common), value.scaled(self._algebra.of(1) / common)

    def _sum(self, terms: Iterable[tuple[list[Expression], Ratio]]) -> Expression:
        written = [_scaled(self.number(c), factors or [Identity()]) for factors, c in terms]
        return add(sorted(written, key=lambda each: split_sign(each)[0]))

    def polynomial(self, value: Words) -> Expression:
        """Term by term, shortest first."""
        if value.shape == NUMBER:
            return self.number(value.number)
        return self._sum((self._named(word), value.terms[word]) for word in sorted(value.terms, key=len))

    def factorised(self, value: Words) -> Expression:
        """With what all its terms share outside a bracket: σ²(I - H), or (I - H)y."""
        if value.shape == NUMBER or len(value.terms) < 2:
            return self.polynomial(value)
        factor, rest = self.common_factor(value)
        terms = [(self._named(word), rest.terms[word]) for word in sorted(rest.terms, key=len)]
        before: list[Expression] = []
        after: list[Expression] = []
        for shared, end in ((after, -1), (before, 0)):
            while all(factors and factors[end] == terms[0][0][end] for factors, _ in terms):
                shared.append(terms[0][0][end])
                terms = [(factors[1:] if end == 0 else factors[:-1], c) for factors, c in terms]
        return _scaled(factor, [*before, self._sum(terms), *reversed(after)])

    def sandwiches(self, value: Words) -> Expression:
        """Term by term, each with its inverses' symmetry spelled out, so that D V Dᵀ can be seen."""
        return self._sum((self.factors(word), c) for word, c in value.terms.items())


def _scaled(number: Expression, factors: list[Expression]) -> Expression:
    negative, size = split_sign(number)
    if isinstance(size, node.Over) and size.args[0] != 1 and not any(isinstance(f, Inverse) for f in factors):
        return divide(multiply([-ONE if negative else ONE, size.args[0], *factors]), size.args[1])
    return multiply([number, *factors])
