"""Runs of lines: a matrix expression simplified by the first move that applies, again and again.

Two runs are joined where they meet. Where they never do, the step between them says that it is a leap.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise, product

from slr_sym.document.prose import Prose, listed, say
from slr_sym.errors import InputError
from slr_sym.language import nodes as node
from slr_sym.language.matrices import Element, Gradient, Identity, Inverse, Trace, Transpose, split_product
from slr_sym.language.nodes import Expression, Relation, shape
from slr_sym.language.walk import contains, contents, rewrite, written
from slr_sym.proof.matrices.model import MatrixModel, on_data
from slr_sym.proof.matrices.moment_moves import MatrixMomentMoves
from slr_sym.proof.matrices.moves import MatrixMove, MatrixMoves
from slr_sym.proof.matrices.quantities import full
from slr_sym.proof.matrices.right_angles import normal_equations
from slr_sym.proof.matrices.spelling import Speller, tidied

MAX_MOVES, MAX_STEPS = 30, 12
UNWORKED = (node.Moment, Gradient)
_REVERSES = {
    "multiply out": "factor",
    "factor": "multiply out",
    "cancel the inverse": "insert a matrix and its inverse",
    "gather like terms": "split a term",
}

Run = list[MatrixMove]
"""Its first move holds the line that it starts from, and no reason."""


def begun(line: Expression) -> Run:
    return [MatrixMove(line, Prose())]


def backwards(run: Run) -> Run:
    """The same lines from last to first, each with the reason for the step taken the other way."""

    def undone(earlier: MatrixMove, later: MatrixMove) -> MatrixMove:
        words = later.reason.words
        return MatrixMove(
            earlier.line, say(_REVERSES[words]) if words in _REVERSES else later.reason, later.fact
        )

    return [*begun(run[-1].line), *reversed([undone(*pair) for pair in pairwise(run)])]


def terms_of(line: Expression) -> set[Expression]:
    """Its terms, whatever the size that an identity shows."""
    unsized = rewrite(line, lambda part: Identity() if isinstance(part, Identity) else part)
    return set(unsized.args) if isinstance(unsized, node.Plus) else {unsized}


class Runs:
    """For one question. Its `sides` are not quoted as known if they are what `is_asked`."""

    def __init__(
        self, model: MatrixModel, given: Sequence[Relation], sides: Sequence[Expression], is_asked: bool
    ) -> None:
        self.algebra, self._hypotheses = model.algebra(sides, given), on_data(given)
        self.moves = moves = MatrixMoves(self.algebra, self._hypotheses, [Identity() - full.hat])
        moments = MatrixMomentMoves(moves, tuple(sides) if is_asked else ())
        # What shortens a line comes first, then what removes a moment, and last what opens something.
        self._order: list[Callable[[Expression], Iterator[MatrixMove]]] = [
            moments.known, moments.assumptions, moves.lengths, moves.hypotheses, moves.cancellations,
            partial(normal_equations, given=self._hypotheses),
            moves.transposes, moves.projections, moves.numbers, moves.like_terms,
            moments.of_entries, moments.linearity, moments.linear_maps, moments.quadratics, moments.gathering,
            moments.linear_forms, moments.expansions, moments.definitions, moments.sums, moments.of_errors,
            moves.traces, moves.entries, moves.sums, moves.gradients,
            moments.model, moves.transposed_sums, moves.expansions, moves.definitions, moves.completions,
            moves.inverted_products, moves.hypotheses_backwards,
        ]  # fmt: skip

    def of(self, start: Expression, barred: Relation | None = None) -> Run:
        """None of its moves quotes the `barred` fact, which is being shown."""
        run, line = begun(start), tidied(start)
        seen = {start, line}
        while len(run) <= MAX_MOVES:
            move = next((each for each in self._offered(line, barred) if each.line not in seen), None)
            if move is None:
                break
            run.append(move)
            line = move.line
            seen.add(line)
        return run

    def _offered(self, line: Expression, barred: Relation | None) -> Iterator[MatrixMove]:
        for move in (move for rule in self._order for move in rule(line) if move.line != line):
            if move.fact is not None and barred is not None and _says(move.fact, barred):
                continue
            try:
                shape(tidy := tidied(move.line))
            except InputError:  # it left the trace of an identity that has no size
                continue
            yield move._replace(line=tidy)

    def worked_out(self, expression: Expression) -> Run:
        """As far as the shortest line without moments, or on to the normal form if that is shorter."""
        run = self.of(expression, Relation(expression, "=", expression))
        normal = Speller(self.algebra, [expression, full.hat]).factorised(self.algebra.matrix(expression))
        onwards = self.joined(run, self.of(normal))
        done = [k for k, move in enumerate(run) if k and not contains(move.line, UNWORKED)]
        if not done:
            return onwards
        best = min(done, key=lambda k: _length(run[k].line))
        if normal == expression:  # a name is answered by its definition
            return run[: best + 1]
        gain = _length(run[best].line) - _length(normal)
        is_worth_it = gain > 0 and (len(onwards) <= MAX_STEPS or gain > _length(normal))
        return onwards if is_worth_it else run[: best + 1]

    def by_definition(self, claim: Relation) -> Run | None:
        """The one step, if either side is the other with its names written out."""
        for near, far in ((claim.lhs, claim.rhs), (claim.rhs, claim.lhs)):
            for move in self.moves.definitions(near):
                if terms_of(tidied(move.line)) == terms_of(tidied(far)):
                    return [*begun(claim.lhs), move._replace(line=claim.rhs)]
        return None

    def meeting(self, left: Run, right: Run) -> tuple[int, int] | None:
        """Where the two runs differ by no more than expansion, and by as few terms as can be."""
        free = self.moves.free
        values = [[free.matrix(move.line) for move in run] for run in (left, right)]

        def meet(pair: tuple[int, int]) -> bool:
            first, second = values[0][pair[0]], values[1][pair[1]]
            if {*first.terms, *second.terms} <= {""}:  # multiples of I, with or without a size
                return bool((first.number - second.number).num.is_zero())
            return free.equal(first, second)

        def cost(pair: tuple[int, int]) -> float:
            first, second = left[pair[0]].line, right[pair[1]].line
            unlike = len(terms_of(first) ^ terms_of(second))
            return 2 * unlike + sum(pair) + (_length(first) + _length(second)) / 4

        return min(filter(meet, product(range(len(left)), range(len(right)))), key=cost, default=None)

    def joined(self, left: Run, right: Run) -> Run:
        """One run, and then the other backwards."""
        meeting = self.meeting(left, right)
        last, first = meeting or (_plainest(left), _plainest(right))
        left, (turn, *back) = left[: last + 1], backwards(right[: first + 1])
        if terms_of(left[-1].line) != terms_of(turn.line) or not (last or back):
            step = Relation(left[-1].line, "=", turn.line)
            return [
                *left,
                MatrixMove(turn.line, _rearrangement(step) if meeting else self._leap(step)),
                *back,
            ]
        return [*left[:-1], left[-1]._replace(line=turn.line), *back] if last else [*left, *back]

    def _leap(self, step: Relation) -> Prose:
        """The reason for a step that no move explains says so, and names all that it may use."""
        has_inverse = any(isinstance(part, Inverse) and shape(part) for part in contents(step.gap))
        sources: list[str | Relation] = ["the inverses' own equations"] if has_inverse else []
        sources += self._hypotheses
        sources += ["the model"] if contains(step.gap, node.Moment) else []
        return say("several steps, from {}", listed(sources)) if sources else say("several steps of algebra")


def _says(fact: Relation, claim: Relation) -> bool:
    return {claim.lhs, claim.rhs} <= {fact.lhs, fact.rhs}


def _length(line: Expression) -> int:
    """Its symbols, and more for a transpose, a trace or an entry that could still be taken further in."""

    def weight(part: Expression) -> int:
        if isinstance(part, Transpose | Trace | Element) and isinstance(part.args[0], node.Times):
            is_unfinished = isinstance(part, Transpose) or split_product(part.args[0])[0]
            return 4 if is_unfinished else 1
        return int(not node.parts(part) or isinstance(part, Inverse | Trace))

    return sum(map(weight, written(line)))


def _rearrangement(step: Relation) -> Prose:
    before, after = len(terms_of(step.lhs)), len(terms_of(step.rhs))
    if before > after == 1 and _length(step.rhs) > 1:
        return say("factor")
    if after > before == 1:
        return say("multiply out")
    return say("simplify" if _length(step.rhs) < _length(step.lhs) else "rearrange")


def _plainest(run: Run) -> int:
    """The shortest line in which nothing is left to open."""

    def is_open(line: Expression) -> bool:
        names = (part for part in written(line) if isinstance(part, node.Named) and not node.rows(part))
        return not contains(line, UNWORKED) and next(names, None) is None

    plain = [k for k, move in enumerate(run) if is_open(move.line)]
    return min(plain, key=lambda k: _length(run[k].line), default=len(run) - 1)
