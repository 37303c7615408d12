"""The moves that a person makes with matrices. Each proposes the next line and its reason, or nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from itertools import product as combinations_of
from typing import NamedTuple

from slr_sym.document.prose import Prose, listed, say
from slr_sym.kernel.matrix_claims import MatrixClaims
from slr_sym.language import nodes as node
from slr_sym.language.build import add, multiply, signed, split_sign
from slr_sym.language.matrices import (
    Element,
    Gradient,
    Identity,
    Inverse,
    Letter,
    Norm,
    Ones,
    Trace,
    Transpose,
    extent,
    split_product,
)
from slr_sym.language.nodes import ONE, ZERO, Expression, Relation, shape, substitute
from slr_sym.language.sorts import UNSIZED
from slr_sym.language.walk import contains, rewrite, written
from slr_sym.proof.matrices.quantities import full
from slr_sym.proof.matrices.spelling import Speller, tidied, transposed
from slr_sym.proof.matrices.unopened import UnopenedMatrices

MAX_TERMS_SHOWN = 12


class MatrixMove(NamedTuple):
    """A line and its reason. It may rest on a `fact` that needs showing first."""

    line: Expression
    reason: Prose
    fact: Relation | None = None


def everywhere(line: Expression, rule: Callable[[Expression], Expression | None]) -> Expression:
    """Apply a rule at the outermost places where it applies."""
    changed = rule(line)
    if changed is not None and changed != line:
        return changed
    operands = () if isinstance(line, node.Entry) else node.parts(line)
    return node.rebuilt(line, (everywhere(part, rule) for part in operands))


def _windows(line: Expression) -> Iterator[tuple[node.Times, int, int]]:
    """Each stretch of neighbouring matrices in a product, shortest first."""
    products = [part for part in dict.fromkeys(written(line)) if isinstance(part, node.Times)]
    for length in range(1, 1 + max((len(each.args) for each in products), default=0)):
        for whole in products:
            for start in range(len(whole.args) - length + 1):
                shapes = [shape(factor) for factor in whole.args[start : start + length]]
                conform = all(a and b and a.width == b.height != 1 for a, b in pairwise(shapes))
                if conform and shapes[0]:
                    yield whole, start, start + length


def replaced(line: Expression, old: Expression, new: Expression) -> Expression:
    """With `new` for each occurrence of `old`, also where that is a stretch of a longer product."""
    run = old.args if isinstance(old, node.Times) else (old,)

    def in_product(part: Expression) -> Expression:
        if not isinstance(part, node.Times):
            return new if part == old else part
        factors, kept = list(part.args), []
        while factors:
            matches = len(run) > 1 and tuple(factors[: len(run)]) == run
            kept.append(new if matches else factors[0])
            factors = factors[len(run) if matches else 1 :]
        return node.Times(*kept) if len(kept) > 1 else kept[0]

    return rewrite(line, in_product)


class MatrixMoves:
    """Moves of plain algebra. `algebra` knows what is equal to what, under the hypotheses `given`.

    The brackets that are `kept` are multiplied out last.
    """

    def __init__(
        self, algebra: MatrixClaims, given: Sequence[Relation], kept: Sequence[Expression] = ()
    ) -> None:
        self._kept = set(kept)
        self.algebra, self.free = (
            algebra,
            UnopenedMatrices(algebra.setting, is_closed=lambda name: not node.rows(name)),
        )
        self._equations = [fact for fact in given if fact.op == "=" and not contains(fact.gap, node.Moment)]

    def same(self, first: Expression, second: Expression) -> bool:
        """Whether they have one value."""
        value = self.algebra.matrix(first)
        return (
            self.algebra.equal(value, self.algebra.fitted_to(second, value.shape))
            if _fits(second, first)
            else False
        )

    def lengths(self, line: Expression) -> Iterator[MatrixMove]:
        """A squared length is a row times a column."""

        def squared(part: Expression) -> Expression | None:
            is_square = isinstance(part, node.Power) and part.args[1] == 2
            if is_square and isinstance(base := part.args[0], Norm):
                return base.square
            return node.Times(part.args[0], part.args[0]) if is_square and shape(part) else None

        yield MatrixMove(everywhere(line, squared), say("write out the square"))

    def transposes(self, line: Expression) -> Iterator[MatrixMove]:
        """Of products, and then of what is symmetric."""

        def inside(part: Expression) -> Expression:
            match part:
                case Transpose(args=(node.Times() as whole,)):
                    scalars, chain = split_product(whole)
                    return multiply([*scalars, *(self._flipped(factor) for factor in reversed(chain))])
                case Transpose(args=(Inverse() as inverse,)):
                    return self._flipped(inverse)
            return part

        yield MatrixMove(rewrite(line, inside), say("transpose the product"))
        for part in (part for part in written(line) if isinstance(part, Transpose)):
            (operand,) = part.args
            if (
                shape(operand) == shape(part)
                and not contains(operand, node.Moment)
                and self.same(part, operand)
            ):
                fact = Relation(part, "=", operand) if isinstance(operand, node.Named | node.Plus) else None
                yield MatrixMove(substitute(line, {part: operand}), say("{} is symmetric", operand), fact)

    def _flipped(self, factor: Expression) -> Expression:
        """The inverse of XᵀX is symmetric on its face."""
        if isinstance(factor, Inverse) and self.same(Transpose(factor), factor):
            return factor
        return Inverse(transposed(factor.args[0])) if isinstance(factor, Inverse) else transposed(factor)

    def transposed_sums(self, line: Expression) -> Iterator[MatrixMove]:
        """Term by term."""

        def inside(part: Expression) -> Expression | None:
            if not (isinstance(part, Transpose) and isinstance(part.args[0], node.Plus)):
                return None
            terms = map(split_sign, part.args[0].args)
            return add(signed(negative, self.flipped_term(term)) for negative, term in terms)

        yield MatrixMove(everywhere(line, inside), say("transpose each term"))

    def flipped_term(self, term: Expression) -> Expression:
        if not isinstance(term, node.Times):
            return self._flipped(term)
        scalars, chain = split_product(term)
        return multiply([*scalars, *map(self._flipped, reversed(chain))])

    def hypotheses(self, line: Expression) -> Iterator[MatrixMove]:
        """Each puts its shorter side for its longer, as it stands or transposed."""
        for fact in self._equations:
            shorter, longer = sorted((fact.rhs, fact.lhs), key=_size)
            if shape(shorter) == UNSIZED and isinstance(shorter, Identity):
                shorter = Identity(extent(longer).height)
            changed = replaced(line, longer, shorter)
            if shape(longer) and transposed(longer) != shorter:
                changed = replaced(changed, transposed(longer), transposed(shorter))
            yield MatrixMove(changed, say("since {}", fact))

    def hypotheses_backwards(self, line: Expression) -> Iterator[MatrixMove]:
        """A last resort, as when a column of ones is written as a combination of the columns of X."""
        for fact in self._equations:
            shorter, longer = sorted((fact.rhs, fact.lhs), key=_size)
            if isinstance(shorter, Letter | Ones):
                changed = tidied(
                    replaced(replaced(line, Transpose(shorter), transposed(longer)), shorter, longer)
                )
                if any(
                    move.line != changed
                    for rule in (self.cancellations, self.projections)
                    for move in rule(changed)
                ):
                    yield MatrixMove(changed, say("since {}", fact))

    def cancellations(self, line: Expression) -> Iterator[MatrixMove]:
        """An inverse, beside what it inverts."""
        for whole, start, end in _windows(line):
            run = whole.args[start:end]
            for inverse, rest in ((run[0], run[1:]), (run[-1], run[:-1])):
                if (
                    isinstance(inverse, Inverse)
                    and rest
                    and self._same_on_sight(multiply(rest), inverse.args[0])
                ):
                    identity = Identity(extent(inverse).height)
                    yield MatrixMove(replaced(line, node.Times(*run), identity), say("cancel the inverse"))

    def _same_on_sight(self, first: Expression, second: Expression) -> bool:
        return self.free.equal(self.free.matrix(first), self.free.matrix(second))

    def projections(self, line: Expression) -> Iterator[MatrixMove]:
        """Two neighbours, one of them named, whose product is 0 or one of them: HH = H, or (I - H)X = 0."""
        for whole, start, end in _windows(line):
            pair = whole.args[start:end]
            is_named = any(isinstance(part, node.Named) for each in pair for part in written(each))
            if len(pair) == 2 and is_named and not contains(node.Times(*pair), (node.Moment, Gradient)):
                for value in (ZERO, *pair):
                    if self.same(node.Times(*pair), value):
                        fact = Relation(node.Times(*pair), "=", value)
                        yield MatrixMove(replaced(line, fact.lhs, value), say("since {}", fact), fact)

    def inverted_products(self, line: Expression) -> Iterator[MatrixMove]:
        """(AB)⁻¹ is B⁻¹A⁻¹, where the first factor or the last is a square letter, and so has an inverse."""

        def is_square(factor: Expression) -> bool:
            size, letter = shape(factor), factor.args[0] if isinstance(factor, Transpose) else factor
            return isinstance(letter, Letter) and size is not None and size.height == size.width

        def reversed_order(part: Expression) -> Expression | None:
            if not (isinstance(part, Inverse) and isinstance(part.args[0], node.Times)):
                return None
            factors = list(part.args[0].args)
            before = [factors.pop()] if is_square(factors[-1]) else []
            after = [factors.pop(0)] if len(factors) > 1 and is_square(factors[0]) else []
            pieces = [*before, multiply(factors), *after]
            return node.Times(*map(Inverse, pieces)) if len(pieces) > 1 and all(map(shape, pieces)) else None

        yield MatrixMove(everywhere(line, reversed_order), say("invert the product, in reverse order"))

    def numbers(self, line: Expression) -> Iterator[MatrixMove]:
        """A row times a column that has a name in the line, as xᵢᵀ(XᵀX)⁻¹xᵢ is hᵢᵢ, or that is a count."""
        names = [
            part for part in dict.fromkeys(written(line)) if isinstance(part, node.Named) and node.rows(part)
        ]
        for whole, start, end in _windows(line):
            run = node.Times(*whole.args[start:end])
            if shape(run) is None and not contains(run, node.Moment):
                for name in (name for name in (*names, node.n) if self.same(run, name)):
                    yield MatrixMove(replaced(line, run, name), say("since {}", Relation(run, "=", name)))

    def traces(self, line: Expression) -> Iterator[MatrixMove]:
        """The trace is linear and cyclic, and that of the identity is its size."""

        def linear(part: Expression) -> Expression | None:
            if not isinstance(part, Trace):
                return None
            (operand,), size = part.args, extent(part.args[0]).height
            if isinstance(operand, node.Plus):
                terms = (
                    split_sign(substitute(t, {Identity(): Identity(size)}) if shape(t) == UNSIZED else t)
                    for t in operand.args
                )
                return add(signed(negative, Trace(term)) for negative, term in terms)
            scalars, chain = split_product(operand) if isinstance(operand, node.Times) else ([], [])
            return multiply([*scalars, Trace(multiply(chain))]) if scalars and chain else None

        def of_identity(part: Expression) -> Expression | None:
            return (
                part.args[0].args[0]
                if isinstance(part, Trace) and isinstance(part.args[0], Identity)
                else None
            )

        yield MatrixMove(everywhere(line, of_identity), say("the trace of the identity"))
        of_hat = Relation(Trace(full.hat), "=", extent(full.design).width)
        yield MatrixMove(substitute(line, {of_hat.lhs: of_hat.rhs}), say("since {}", of_hat), of_hat)
        yield MatrixMove(everywhere(line, linear), say("the trace is linear"))
        for trace in (part for part in written(line) if isinstance(part, Trace)):
            factors = trace.args[0].args if isinstance(trace.args[0], node.Times) else ()
            for turned in (node.Times(*factors[k:], *factors[:k]) for k in range(len(factors) - 1, 0, -1)):
                rules = (self.cancellations, self.projections, self.hypotheses)
                if shape(turned) is None or any(
                    move.line != turned for rule in rules for move in rule(turned)
                ):
                    result = Trace(turned) if shape(turned) else turned
                    yield MatrixMove(substitute(line, {trace: result}), say("the trace is cyclic"))

    def sums(self, line: Expression) -> Iterator[MatrixMove]:
        """A sum over the rows is a product of matrices."""

        def whole(part: Expression) -> Expression | None:
            if not isinstance(part, node.Total) or contains(part, node.Moment):
                return None
            return Speller(self.algebra, [part]).factorised(self.algebra.matrix(part))

        yield MatrixMove(everywhere(line, whole), say("the sum over the rows, as a product"))

    def entries(self, line: Expression) -> Iterator[MatrixMove]:
        """An entry of a multiple, or of a sum."""

        def inside(part: Expression) -> Expression | None:
            if not isinstance(part, Element):
                return None
            matrix, *place = part.args
            if isinstance(matrix, Identity):
                return ONE if place[0] == place[1] else node.Delta(*place)
            if isinstance(matrix, node.Plus):
                terms = map(split_sign, matrix.args)
                return add(
                    signed(negative, inside(Element(t, *place)) or Element(t, *place))
                    for negative, t in terms
                )
            scalars, chain = split_product(matrix) if isinstance(matrix, node.Times) else ([], [])
            numbers = [each for each in scalars if shape(each) is None]
            return multiply([*numbers, Element(multiply(chain or [Identity()]), *place)]) if numbers else None

        yield MatrixMove(everywhere(line, inside), say("take the entry"))

    def gradients(self, line: Expression) -> Iterator[MatrixMove]:
        """Term by term, once the function is a sum of products."""

        def of_terms(part: Expression) -> Expression | None:
            if not isinstance(part, Gradient) or any(isinstance(p, node.Plus) for p in written(part)[2:]):
                return None
            terms = part.args[0].args if isinstance(part.args[0], node.Plus) else part.args[:1]
            slopes = (self.algebra.matrix(Gradient(term, part.args[1])) for term in terms)
            return add(Speller(self.algebra).factorised(slope) for slope in slopes)

        if not any(isinstance(p, node.Named) for p in written(line)):
            yield MatrixMove(everywhere(line, of_terms), say("differentiate term by term"))

    def like_terms(self, line: Expression) -> Iterator[MatrixMove]:
        """Add up terms that differ by a number."""

        def gathered(part: Expression) -> Expression | None:
            if not isinstance(part, node.Plus):
                return None
            counts: dict[Expression, Expression] = {}
            for term in part.args:
                like, ratio = next(
                    ((t, r) for t in counts if (r := self._ratio(term, t)) is not None), (term, ONE)
                )
                counts[like] = counts.get(like, ZERO) + ratio
            return (
                add(multiply([count, term]) for term, count in counts.items())
                if len(counts) < len(part.args)
                else None
            )

        yield MatrixMove(everywhere(line, gathered), say("gather like terms"))

    def _ratio(self, term: Expression, other: Expression) -> Expression | None:
        first, second = (self.free.matrix(each).terms for each in (term, other))
        if len(first) != 1 or first.keys() != second.keys():
            return None
        ratio = self.free.expression(next(iter(first.values())) / next(iter(second.values())))
        negative, size = split_sign(ratio)
        return (-size if negative else size) if size.is_Rational else None

    def expansions(self, line: Expression) -> Iterator[MatrixMove]:
        """Multiply out, but not inside an inverse. A sum whose inverse is in the line is opened last."""
        inverted = {part.args[0] for part in written(line) if isinstance(part, Inverse)}
        for kept in (inverted | self._kept, inverted, set()):
            yield MatrixMove(multiplied_out(line, kept), say("multiply out"))

    def definitions(self, line: Expression) -> Iterator[MatrixMove]:
        """Open the names whose definitions hold the most, so that H is opened after e."""
        names = [
            p for p in dict.fromkeys(written(line)) if isinstance(p, node.Named) and contains(p, _MATRIX)
        ]
        names = [name for name in names if not node.rows(name)]  # xᵢ and hᵢᵢ stay as they are
        outer = [name for name in names if not any(name in written(other.definition) for other in names)]
        if outer:
            opened = rewrite(line, lambda part: node.unfolded(part) if part in outer else part)
            yield MatrixMove(opened, say("definition of {}", listed(outer)))

    def completions(self, line: Expression) -> Iterator[MatrixMove]:
        """Beside the inverse of A + B stands A, which is (A + B) - B."""
        for whole, start, end in reversed(list(_windows(line))):
            run = whole.args[start:end]
            for inverse, rest in ((run[0], run[1:]), (run[-1], run[:-1])):
                terms = inverse.args[0].args if isinstance(inverse, Inverse) and rest else ()
                if (
                    terms
                    and isinstance(inverse.args[0], node.Plus)
                    and (piece := multiply(rest)) == max(terms, key=_size)
                ):
                    others = add(term for term in terms if term != piece)
                    spare = multiply([inverse, others] if inverse == run[0] else [others, inverse])
                    rest_of_it = node.Plus(Identity(), signed(True, spare))
                    written_as = Relation(piece, "=", node.Plus(inverse.args[0], signed(True, others)))
                    yield MatrixMove(
                        replaced(line, node.Times(*run), rest_of_it), say("since {}", written_as)
                    )


def multiplied_out(part: Expression, kept: set[Expression]) -> Expression:
    """With its brackets opened, but for those that are `kept`."""
    if isinstance(part, Inverse | node.Entry):
        return part
    if isinstance(part, node.Times):
        opens = [isinstance(f, node.Plus) and bool(shape(f)) and f not in kept for f in part.args]
        choices = [
            factor.args if is_open else (factor,) for factor, is_open in zip(part.args, opens, strict=True)
        ]
        if any(opens) and math.prod(map(len, choices)) <= MAX_TERMS_SHOWN:
            return add(map(multiply, combinations_of(*choices)))
    changed = node.rebuilt(part, (multiplied_out(each, kept) for each in node.parts(part)))
    if isinstance(changed, node.Neg) and isinstance(changed.args[0], node.Plus):
        return add(signed(True, term) for term in changed.args[0].args)
    return changed


_MATRIX = (Letter, Transpose, Inverse, Trace, Element, Norm, Identity, node.Moment)


def _size(expression: Expression) -> int:
    return getattr(expression, "size", 0)


def _fits(value: Expression, place: Expression) -> bool:
    return value == ZERO or shape(value) == shape(place)
