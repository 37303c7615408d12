"""The moves that take E, Var and Cov through linear and quadratic forms."""

from __future__ import annotations

from collections.abc import Iterator

from slr_sym.document.prose import listed, say
from slr_sym.language import nodes as node
from slr_sym.language.build import add, multiply, signed, split_sign
from slr_sym.language.matrices import Element, Identity, Trace, Transpose
from slr_sym.language.matrix_setting import coefficients, error_vector
from slr_sym.language.nodes import ZERO, Covariance, Expect, Expression, Relation, Variance, shape, substitute
from slr_sym.language.setting import sigma
from slr_sym.language.walk import contains, degree, random_sources, rewrite, written
from slr_sym.proof.matrices.moves import MatrixMove, MatrixMoves, everywhere
from slr_sym.proof.matrices.quantities import full
from slr_sym.proof.matrices.spelling import Speller

_LINEAR_FORMS: dict[Expression, Expression] = {
    full.residuals: (Identity() - full.hat) @ full.response,
    full.fitted: full.hat @ full.response,
}
_KNOWN_MOMENTS: dict[Expression, Expression] = {
    Expect(full.estimates): coefficients,
    Variance(full.estimates): sigma**2 * full.inverse,
    Expect(full.rss): full.df * sigma**2,
}


def _factors(value: Expression) -> tuple[Expression, ...]:
    negative, rest = split_sign(value)
    if isinstance(rest, node.Over) and not random_sources(rest.args[1]):
        return (node.Over(node.ONE, rest.args[1]), *_factors(signed(negative, rest.args[0])))
    return (*([-node.ONE] if negative else []), *(rest.args if isinstance(rest, node.Times) else [rest]))


def _around_random(value: Expression) -> tuple[list[Expression], Expression, list[Expression]]:
    """The fixed factors before what is random, that stretch, and the fixed factors after it."""
    factors = _factors(value)
    numbers = [each for each in factors if shape(each) is None and not random_sources(each)]
    rest = [each for each in factors if each not in numbers]
    places = [k for k, factor in enumerate(rest) if random_sources(factor)]
    first, last = places[0], places[-1] + 1
    return [*numbers, *rest[:first]], multiply(rest[first:last]), rest[last:]


class MatrixMomentMoves:
    """`question` is what is being asked, which must not be quoted as its own answer."""

    def __init__(self, moves: MatrixMoves, question: tuple[Expression, ...]) -> None:
        self._moves, self._question, self._setting = moves, question, moves.algebra.setting
        self._is_about_errors = any(error_vector in random_sources(side) for side in question)

    def known(self, line: Expression) -> Iterator[MatrixMove]:
        """Quote the moments of the estimates, where the model has them."""
        present = [
            moment for moment in _KNOWN_MOMENTS if moment in written(line) and moment not in self._question
        ]
        facts = [
            Relation(m, "=", _KNOWN_MOMENTS[m]) for m in present if self._moves.same(m, _KNOWN_MOMENTS[m])
        ]
        if facts:
            yield MatrixMove(
                substitute(line, {fact.lhs: fact.rhs for fact in facts}), say("since {}", listed(facts))
            )

    def assumptions(self, line: Expression) -> Iterator[MatrixMove]:
        """Put in the mean and the variance that the model states."""
        setting, response = self._setting, self._setting.response
        means: dict[Expression, Expression] = {
            Expect(response): add([setting.mean, setting.error_mean]),
            Expect(error_vector): setting.error_mean,
        }
        pairs = [(a, b) for a in (response, error_vector) for b in (response, error_vector)]
        spreads = [Variance(response), Variance(error_vector), *(Covariance(*pair) for pair in pairs)]
        stated: dict[Expression, Expression] = {**means, **dict.fromkeys(spreads, setting.variance)}
        facts = [Relation(moment, "=", value) for moment, value in stated.items() if moment in written(line)]
        if facts:
            sized = substitute(setting.variance, {Identity(): Identity(node.n)})
            yield MatrixMove(
                substitute(line, stated | dict.fromkeys(spreads, sized)), say("since {}", listed(facts))
            )

    def model(self, line: Expression) -> Iterator[MatrixMove]:
        """Write the responses in the errors, where the question is about those."""
        setting = self._setting
        if self._is_about_errors:
            yield MatrixMove(
                substitute(line, {setting.response: setting.equation.rhs}), say("substitute the model")
            )

    def of_entries(self, line: Expression) -> Iterator[MatrixMove]:
        """A moment of entries is an entry of a moment."""

        def outside(part: Expression) -> Expression | None:
            if not isinstance(part, node.Moment) or not all(isinstance(each, Element) for each in part.args):
                return None
            vectors, places = (
                [each.args[0] for each in part.args],
                [k for each in part.args for k in each.args[1:]],
            )
            if isinstance(part, Expect):
                return Element(Expect(*vectors), *places)
            whole = Variance(vectors[0]) if vectors[0] == vectors[-1] else Covariance(*vectors)
            return Element(whole, places[0], places[-1]) if len(places) == len(vectors) else None

        yield MatrixMove(everywhere(line, outside), say("an entry of the matrix"))

    def linearity(self, line: Expression) -> Iterator[MatrixMove]:
        """Fixed terms and factors come out of E."""

        def mean(value: Expression) -> Expression:
            if not random_sources(value):
                return value
            if isinstance(value, node.Plus):
                return add(map(mean, value.args))
            if isinstance(value, Transpose):
                return Transpose(mean(value.args[0]))
            before, middle, after = _around_random(value)
            return multiply([*before, mean(middle), *after]) if middle != value else Expect(value)

        yield MatrixMove(
            everywhere(line, lambda part: mean(part.args[0]) if isinstance(part, Expect) else None),
            say("expectation is linear"),
        )

    def linear_maps(self, line: Expression) -> Iterator[MatrixMove]:
        """Var(Av + b) = A Var(v) Aᵀ, and likewise for a covariance."""

        def split(value: Expression) -> tuple[Expression, Expression] | None:
            terms = [
                t for t in (value.args if isinstance(value, node.Plus) else [value]) if random_sources(t)
            ]
            if len(terms) != 1:
                return None
            before, middle, after = _around_random(terms[0])
            return None if after or isinstance(middle, node.Times) else (multiply(before), middle)

        def outside(part: Expression) -> Expression | None:
            if not isinstance(part, Variance | Covariance):
                return None
            if not all(map(random_sources, part.args)):
                return ZERO
            first, second = split(part.args[0]), split(part.args[-1])
            if first is None or second is None:
                return None
            inner = Variance(first[1]) if first[1] == second[1] else Covariance(first[1], second[1])
            if first[0] == second[0] and shape(first[0]) is None:
                return inner if first[0] == 1 else multiply([first[0] ** 2, inner])
            return multiply([first[0], inner, self._moves.flipped_term(second[0])])

        word = "covariance" if contains(line, Covariance) else "variance"
        yield MatrixMove(everywhere(line, outside), say(f"{word} of a linear map"))

    def quadratics(self, line: Expression) -> Iterator[MatrixMove]:
        """The mean of vᵀAv or of vvᵀ, and under normal errors the variance of the first."""

        def form(value: Expression) -> tuple[Expression, list[Expression]] | None:
            first, *middle, last = value.args if isinstance(value, node.Times) else (value, value)
            is_form = first == Transpose(last) and degree(last) == 1 and not any(map(random_sources, middle))
            return (last, middle) if is_form and shape(value) is None else None

        def of_mean(part: Expression) -> Expression | None:
            if not isinstance(part, Expect):
                return None
            (value,) = part.args
            if found := form(value):
                vector, middle = found
                spread = Trace(multiply([*middle, Variance(vector)]))
                return add([spread, multiply([Transpose(Expect(vector)), *middle, Expect(vector)])])
            if (
                isinstance(value, node.Times)
                and len(value.args) == 2
                and isinstance(value.args[1], Transpose)
            ):
                first, second = value.args[0], value.args[1].args[0]
                between = Variance(first) if first == second else Covariance(first, second)
                return add([between, node.Times(Expect(first), Transpose(Expect(second)))])
            return None

        def of_variance(part: Expression) -> Expression | None:
            if not isinstance(part, Variance) or not (found := form(part.args[0])):
                return None
            vector, middle = found
            if middle and not self._moves.same(Transpose(multiply(middle)), multiply(middle)):
                return None
            turn, mean = [*middle, Variance(vector)], Expect(vector)
            return add(
                [
                    2 * Trace(multiply(turn * 2)),
                    multiply([node.term(4), Transpose(mean), *turn, *middle, mean]),
                ]
            )

        averaged = (
            part for moment in written(line) if isinstance(moment, node.Moment) for part in written(moment)
        )
        if not _LINEAR_FORMS.keys().isdisjoint(averaged):  # eᵀe is first written in y
            return
        yield MatrixMove(everywhere(line, of_mean), say("mean of a quadratic form"))
        yield MatrixMove(everywhere(line, of_variance), say("variance of a normal quadratic form"))

    def linear_forms(self, line: Expression) -> Iterator[MatrixMove]:
        """Quote the residuals as (I - H)y, and the fitted values as Hy; or the first as (I - H)ε."""
        forms = dict(_LINEAR_FORMS)
        if self._is_about_errors and full.residuals not in self._question:
            in_errors = (Identity() - full.hat) @ error_vector
            if self._moves.same(full.residuals, in_errors):
                forms[full.residuals] = in_errors
        facts = [Relation(name, "=", form) for name, form in forms.items() if name in written(line)]
        if facts and not any({fact.lhs, fact.rhs} == set(self._question) for fact in facts):
            yield MatrixMove(substitute(line, forms), say("since {}", listed(facts)))

    def definitions(self, line: Expression) -> Iterator[MatrixMove]:
        """Open what is random, or holds a moment."""
        names = [part for part in dict.fromkeys(written(line)) if isinstance(part, node.Named)]
        averaged = {p for m in written(line) if isinstance(m, node.Moment) for p in written(m)}
        names = [
            name
            for name in names
            if contains(name, node.Moment) or (name in averaged and random_sources(name))
        ]
        if names:
            opened = rewrite(line, lambda part: node.unfolded(part) if part in names else part)
            yield MatrixMove(opened, say("definition of {}", listed(names)))

    def gathering(self, line: Expression) -> Iterator[MatrixMove]:
        """Under Var and Cov, a sum of terms in one vector becomes one term."""

        def one_term(value: Expression) -> Expression:
            terms = value.args if isinstance(value, node.Plus) else ()
            random = [_around_random(term) for term in terms if random_sources(term)]
            if len(random) < 2 or any(after or middle != random[0][1] for _, middle, after in random):
                return value
            blank = [] if shape(value) is None else [Identity()]
            weights = [multiply(b if any(map(shape, b)) else [*b, *blank]) for b, _, _ in random]
            return add([node.Times(add(weights), random[0][1]), *(t for t in terms if not random_sources(t))])

        def inside(part: Expression) -> Expression | None:
            return (
                node.rebuilt(part, map(one_term, part.args))
                if isinstance(part, Variance | Covariance)
                else None
            )

        yield MatrixMove(everywhere(line, inside), say("gather the terms"))

    def expansions(self, line: Expression) -> Iterator[MatrixMove]:
        """Under Var and Cov, open a random bracket that keeps the terms from being gathered."""

        def opened(value: Expression) -> Expression:
            terms = value.args if isinstance(value, node.Plus) else ()
            middles = [_around_random(term)[1] for term in terms if random_sources(term)]
            if len(middles) > 1 and any(isinstance(middle, node.Plus) for middle in middles):
                return next(self._moves.expansions(value)).line
            return value

        def inside(part: Expression) -> Expression | None:
            return (
                node.rebuilt(part, map(opened, part.args))
                if isinstance(part, Variance | Covariance)
                else None
            )

        yield MatrixMove(everywhere(line, inside), say("multiply out"))

    def sums(self, line: Expression) -> Iterator[MatrixMove]:
        """The variance of a sum of two different random terms."""

        def apart(part: Expression) -> Expression | None:
            if not isinstance(part, Variance | Covariance):
                return None
            first, second = (
                each.args if isinstance(each, node.Plus) else (each,)
                for each in (part.args[0], part.args[-1])
            )
            pairs = [
                (split_sign(a), split_sign(b))
                for a in first
                for b in second
                if random_sources(a) and random_sources(b)
            ]
            if len(pairs) < 2:
                return None
            return add(
                signed(s != t, Variance(a) if a == b else Covariance(a, b)) for (s, a), (t, b) in pairs
            )

        yield MatrixMove(everywhere(line, apart), say("covariance is linear in each operand"))

    def of_errors(self, line: Expression) -> Iterator[MatrixMove]:
        """What is left involves the new error, which is uncorrelated with the sample's."""
        algebra = self._moves.algebra

        def worked(part: Expression) -> Expression | None:
            is_plain = isinstance(part, node.Moment) and any(
                isinstance(each, node.Entry) for each in part.args
            )
            return Speller(algebra).factorised(algebra.matrix(part)) if is_plain else None

        yield MatrixMove(
            everywhere(line, worked),
            say("the new error follows the model, and is uncorrelated with the rest"),
        )
