"""The value of each kind of matrix expression, as a polynomial in letters.

An inverse is a new letter G with AG = I and GA = I, so it never splits. Row i is a unit vector, and blocks
are picked by selector matrices. Numbers that are read from matrices are atoms of the scalar ring.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import count, product
from operator import add, mul

from slr_sym.kernel import strands
from slr_sym.kernel.algebra import Algebra
from slr_sym.kernel.moments import NeedsIndependence
from slr_sym.kernel.ring import Ratio, Undecided
from slr_sym.kernel.summation import Rows
from slr_sym.kernel.words import MAX_LENGTH, NUMBER, Advice, Book, Word, Words
from slr_sym.language import matrices
from slr_sym.language import nodes as node
from slr_sym.language.matrices import Letter, Ones, Unit, dimension, extent, split_product
from slr_sym.language.matrix_setting import MatrixSetting, error_vector
from slr_sym.language.nodes import NEW, ONE, Expression, n, shape
from slr_sym.language.setting import Assumption, epsilon
from slr_sym.language.sorts import UNSIZED, Shape
from slr_sym.language.walk import contains, contents, domain, random_sources

_NOISE, _NEW_NOISE = Letter("#noise", n, 1, "observed"), Letter("#new", n, 1, "observed")
_ARITHMETIC = (node.Plus, node.Neg, node.Times, node.Over, node.Power, node.Sqrt, node.Abs, node.Log)


class Selector(matrices.Standard):
    """The columns of the identity that make up one block. Its operands: the block's place, and all sizes."""

    @cached_property
    def shape(self) -> Shape:
        place, *sizes = self.args
        return Shape(dimension(*sizes), sizes[node.row_number(place, len(sizes)) - 1])


class MatrixAlgebra(Algebra):
    """Values under one matrix model. A multiple of the unsized identity is held as a number."""

    setting: MatrixSetting

    def __init__(self, setting: MatrixSetting, advice: Advice | None = None) -> None:
        super().__init__(setting)
        self.book = Book(self, advice)
        self.inverted: list[tuple[Words, Words]] = []  # each matrix that has an inverse, with it
        self.took_moments = False
        self._matrices: dict[object, Words] = {}
        self._shifted: dict[Expression, Words] = {}
        self._serial = count()

    def forget_values(self) -> None:
        """What was worked out before the latest equations may now be simpler."""
        self._matrices.clear()
        self._known.clear()

    def _value(self, expression: Expression, at: Rows) -> Ratio:
        is_arithmetic = isinstance(expression, _ARITHMETIC) and not any(map(shape, expression.args))
        if is_arithmetic or expression.is_Rational or isinstance(expression, node.Constant):
            return super()._value(expression, at)
        if shape(expression) is not None:
            raise Undecided(f"{expression} is a matrix, where a number is needed")
        return self.matrix(expression).number

    def fitted_to(self, expression: Expression, wanted: Shape) -> Words:
        """Its value in a place that gives 0 or I a shape."""
        value = self.matrix(expression)
        if value.shape == wanted:
            return value
        return self.book.identity(wanted.height, value.number) if value.terms else Words(self.book, wanted)

    def matrix(self, expression: Expression) -> Words:
        key = expression, self.in_moment
        if key not in self._matrices:
            self._matrices[key] = self.book.simplified(self._matrix(expression))
        return self._matrices[key]

    def _matrix(self, expression: Expression) -> Words:
        book = self.book
        size = NUMBER if shape(expression) in (None, UNSIZED) else extent(expression)
        match expression:
            case Letter() | Ones() | Unit() if size != NUMBER:
                return self._letter(expression)
            case matrices.Standard():
                return book.identity(size.height)
            case node.Named():
                return self.matrix(expression.definition)
            case node.Plus():
                return reduce(add, (self.fitted_to(part, size) for part in expression.args))
            case node.Neg(args=(operand,)):
                return -self.matrix(operand)
            case node.Times():
                scalars, chain = split_product(expression)
                factor = self.product(self.matrix(each).number for each in scalars)
                whole = reduce(lambda a, b: book.simplified(a * b), map(self.matrix, chain or [ONE]))
                return whole.scaled(factor)
            case node.Over(args=(top, bottom)):
                return self.matrix(top).scaled(self.of(1) / self.value(bottom))
            case matrices.Transpose(args=(operand,)):
                return self.matrix(operand).transposed()
            case matrices.Inverse(args=(operand,)):
                return self._inverse(operand)
            case node.Power() | node.Sqrt() if shape(expression) is not None:
                return self._power(expression)
            case matrices.Grid():
                return self._blocks(expression)
            case matrices.Element():
                return self.matrix(expression.picked)
            case node.Delta(args=(first, second)) if NEW not in expression.args:
                return self.matrix(matrices.Element(matrices.Identity(n), first, second))
            case node.Total():
                return self._total(expression, size)
            case matrices.Gradient(args=(function, variable)):
                return self._gradient(function, variable, size)
            case node.Moment():
                return self._moment(expression, size)
        return book.identity(ONE, self._number(expression))

    def _number(self, expression: Expression) -> Ratio:
        match expression:
            case matrices.Trace(args=(operand,)):
                return self.book.trace(self.matrix(operand))
            case matrices.Norm():
                return self.signs.root(self.value(expression.square))
            case node.Entry() if expression == epsilon[NEW]:
                if not self.setting.constant_variance or self.setting.error_mean != 0:
                    raise Undecided("the model does not say how a new error is distributed")
                if self.in_moment:  # any one entry of another sample's errors
                    return self.value(matrices.Element(_NEW_NOISE, ONE))
                return self.atom(expression)
            case node.Entry() | matrices.Stack():
                is_in_any_row = isinstance(expression, node.Entry) and NEW not in node.rows(expression)
                named = expression.args[0] if is_in_any_row else expression
                raise Undecided(f"it mixes matrices with {named}, which is of the model with one predictor")
        if expression.is_Rational or isinstance(expression, (node.Constant, *_ARITHMETIC)):
            return self.value(expression)
        raise Undecided(f"the kernel has no rule for {expression}")

    def _letter(self, matrix: Expression) -> Words:
        """Inside a moment all is written in noise of mean zero; outside, the errors in the response."""
        setting, column = self.setting, Shape(n, ONE)
        if matrix in self._shifted:
            return self._shifted[matrix]
        if self.in_moment and matrix == error_vector:
            self.used |= {Assumption.STATED_MEAN} if setting.error_mean != 0 else set()
            return self.fitted_to(setting.error_mean, column) + self.matrix(_NOISE)
        if matrix == (setting.response if self.in_moment else error_vector):
            self.used.add(Assumption.MODEL)
            mean = self.fitted_to(setting.mean, column)
            return (
                mean + self.matrix(error_vector) if self.in_moment else self.matrix(setting.response) - mean
            )
        if self.in_moment and random_sources(matrix) - {_NOISE, _NEW_NOISE}:
            raise Undecided(f"the model does not say whether {matrix} is fixed, or how it is random")
        return self.book.product(self.book.letter(matrix))

    def _inverse(self, operand: Expression) -> Words:
        book, value = self.book, self.matrix(operand)
        if set(value.terms) <= {""}:
            return book.identity(value.shape.height, self.of(1) / value.number)
        self._require_fixed(operand)
        key = matrices.Inverse(operand)
        if key not in book.letters:
            for known, inverse in self.inverted:
                if self.equal(known, value):
                    return inverse
                if self.equal(known.transposed(), value):
                    return inverse.transposed()
            inverse = book.product(book.letter(key, symmetric=self.equal(value, value.transposed())))
            self.inverted.append((value, inverse))
            book.assume(value * inverse - book.identity(value.shape.height))
            book.assume(inverse * value - book.identity(value.shape.height))
        return book.product(book.letters[key])

    def _require_fixed(self, operand: Expression) -> None:
        """A letter stands for one matrix, so nothing in it may be varying."""
        if (self.in_moment and random_sources(operand)) or not self._shifted.keys().isdisjoint(
            contents(operand)
        ):
            raise Undecided(f"{operand} varies, and stands inside an inverse or a root")

    def _power(self, power: Expression) -> Words:
        book, base = self.book, power.args[0]
        exponent = power.args[1] if isinstance(power, node.Power) else ONE / 2
        if not exponent.is_Rational or exponent.q > 2 or abs(exponent.p) > MAX_LENGTH:
            raise Undecided(f"the kernel has no rule for {power}")
        if exponent.q == 2 and exponent.p != 1:
            return self.matrix(node.Power(node.Sqrt(base), node.term(exponent.p)))
        if exponent.q == 1:
            factor = self.matrix(base if exponent.p > 0 else matrices.Inverse(base))
            return reduce(mul, [factor] * abs(exponent.p), book.identity(factor.shape.height))
        if shape(base) == UNSIZED:
            return book.identity(ONE, self.signs.root(self.matrix(base).number))
        self._require_fixed(base)
        if (key := node.Sqrt(base)) not in book.letters:  # the one that is positive semi-definite
            book.assume(book.product(2 * book.letter(key, symmetric=True)) - self.matrix(base))
        return book.product(book.letters[key])

    def _selectors(self, sizes: Sequence[Expression]) -> list[Words]:
        book = self.book
        if len(sizes) == 1:
            return [book.identity(sizes[0])]
        keys = [Selector(node.term(place), *sizes) for place in range(1, len(sizes) + 1)]
        is_new = keys[0] not in book.letters
        found = [book.product(book.letter(key)) for key in keys]
        for first, second in product(found, repeat=2) if is_new else ():
            overlap = first.transposed() * second
            self.assume_equation(
                overlap - book.identity(overlap.shape.height) if first is second else overlap
            )
        if is_new:
            whole = reduce(add, (each * each.transposed() for each in found))
            book.assume(whole - book.identity(dimension(*sizes)))
        return found

    def _blocks(self, grid: matrices.Grid) -> Words:
        above, beside = map(self._selectors, grid.partition)

        def blocks() -> Iterator[Words]:
            for left, line in zip(above, grid.args, strict=True):
                for right, cell in zip(beside, line.args, strict=True):
                    block = self.fitted_to(cell, Shape(left.shape.width, right.shape.width))
                    yield left * block * right.transposed()

        return reduce(add, blocks())

    def assume_equation(self, zero: Words) -> bool:
        """Take it to be zero, and say whether it can be."""
        if zero.shape == NUMBER:
            self._matrices.clear()
            return self.assume_zero(zero.number)
        self.book.assume(zero)
        return True

    def equal(self, first: Words, second: Words) -> bool:
        return first.shape == second.shape and not self.book.simplified(first - second).terms

    def _varying(self, body: Expression, stand_ins: dict[Expression, Words]) -> Words:
        """The body, with values that hold marks in the place of some symbols."""
        before = self._shifted, self._matrices, self._known
        self._shifted, self._matrices, self._known = self._shifted | stand_ins, {}, {}
        try:
            return self.matrix(body)
        finally:
            self._shifted, self._matrices, self._known = before

    def _mark(self, size: Expression) -> Word:
        return self.book.letter(Letter(f"#{next(self._serial)}", size, 1))

    def _total(self, total: node.Total, size: Shape) -> Words:
        """Σ uᵢ = 1 and Σ uᵢuᵢᵀ = I, for the unit vectors uᵢ. Other sums are out of reach."""
        book, mark, index = self.book, self._mark(n), node.fresh_index()
        body = node.substitute(total.body, {total.index: index})
        if any(index in need.rows for need in domain(body)):
            raise Undecided("a row stands in a denominator or an inverse, inside a sum")
        summand, result = self._varying(body, {Unit(n, index): book.product(mark)}), Words(book, size)
        for tangle in strands.tangles(summand, [mark]):
            order, pieces = tangle.count([mark]), tangle.strands
            if order == 1:
                pieces = strands.replaced(book, pieces, mark, book.letter(Ones(n)), strands.NOTHING)
            term = strands.paired(book, pieces, {mark: book.identity(n)}, size).scaled(tangle.coefficient)
            result += term if order else term.scaled(self.value(n))
            if order > 2 or any(index in node.rows(matrix) for matrix in book.letters):
                raise Undecided("the kernel sums only what is linear or quadratic in one row")
        return result

    def _gradient(self, function: Expression, variable: Expression, size: Shape) -> Words:
        """The part of f(b + d) that is linear in d."""
        if contains(function, node.Moment) or error_vector in random_sources(function):
            raise Undecided("an expectation or an error term cannot be differentiated")
        book, mark = self.book, self._mark(size.height)
        stand_ins = {variable: self.matrix(variable) + book.product(mark)}
        if self.in_moment and self.setting.response in random_sources(function):
            # The responses are data, and stay as they are, though here they are written in the parameters.
            stand_ins[self.setting.response] = self.matrix(self.setting.response)
        moved = self._varying(function, stand_ins)
        result = Words(book, size)
        for tangle in strands.tangles(moved.transposed(), [mark]):
            if tangle.count([mark]) == 1:
                pieces = strands.replaced(book, tangle.strands, mark, "", strands.LEFT)
                result += strands.assembled(book, pieces, size).scaled(tangle.coefficient)
        return result

    def _moment(self, moment: node.Moment, size: Shape) -> Words:
        if type(moment) not in (node.Expect, node.Variance, node.Covariance):
            raise Undecided(f"the kernel has no rule for {moment}")
        for need in domain(moment):
            if random_sources(need.lhs):
                raise Undecided(f"{need.lhs} is random, and stands in a denominator, a root or an inverse")
        was_inside, self.in_moment, self.took_moments = self.in_moment, True, True
        try:
            first, second = (self.matrix(moment.args[k]) for k in (0, -1))
            if isinstance(moment, node.Expect):
                return self._mean(first, centred=False)
            # A covariance of linear forms is the same whatever the errors' mean.
            linear = all(t.count(self._noise()) <= 1 for f in (first, second) for t in self._tangles(f))
            first, second = first - self._mean(first, linear), second - self._mean(second, linear)
            return self._mean(first * second.transposed(), linear)
        finally:
            self.in_moment = was_inside

    def _noise(self) -> list[Word]:
        return [self.book.letter(_NOISE), self.book.letter(_NEW_NOISE)]

    def _tangles(self, value: Words) -> Iterator[strands.Tangle]:
        return strands.tangles(value, self._noise())

    def _mean(self, value: Words, centred: bool) -> Words:
        """Pairs of errors give the variance. For normal errors, so do all the pairings of more (Isserlis)."""
        setting, noise, result = self.setting, self._noise(), Words(self.book, value.shape)
        variances = dict.fromkeys(noise, self.fitted_to(setting.variance, Shape(n, n)))
        for tangle in self._tangles(value):
            order = tangle.count(noise)
            self.used |= {setting.mean_assumption} if order and not centred else set()
            self.used |= {setting.variance_assumption, setting.covariance_assumption} if order > 1 else set()
            if order > 2 and setting.errors != "normal":
                raise NeedsIndependence("moments beyond the second need normal errors")
            self.used |= {Assumption.NORMAL} if order > 2 else set()
            result += strands.paired(self.book, tangle.strands, variances, value.shape).scaled(
                tangle.coefficient
            )
        return result
