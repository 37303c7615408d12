"""Blackboard steps for a matrix expression, an identity or an inequality.

Each side is simplified by the first move that applies, again and again. For an identity the two runs are
joined where they meet. An inequality is an identity, larger = smaller + certificate, and one more step.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product

from slr_sym.document.blocks import Paragraph
from slr_sym.document.prose import Prose, listed, say
from slr_sym.errors import InputError
from slr_sym.kernel.matrix_claims import surplus
from slr_sym.language import nodes as node
from slr_sym.language.build import add, multiply
from slr_sym.language.matrices import (
    Element,
    Gradient,
    Identity,
    Inverse,
    Trace,
    Transpose,
    extent,
    split_product,
)
from slr_sym.language.matrix_setting import design
from slr_sym.language.nodes import ZERO, Expression, Relation, shape
from slr_sym.language.walk import contains, contents, rewrite, written
from slr_sym.proof.matrices.deciding import certificate
from slr_sym.proof.matrices.model import MatrixModel, on_data, restated
from slr_sym.proof.matrices.moment_moves import MatrixMomentMoves
from slr_sym.proof.matrices.moves import MatrixMove, MatrixMoves
from slr_sym.proof.matrices.quantities import full
from slr_sym.proof.matrices.spelling import Speller, tidied
from slr_sym.proof.working import Draft, Working

MAX_MOVES, MAX_STEPS, MAX_BACKWARDS = 30, 12, 3


def find_steps(page: Draft, subject: Expression | Relation, given: Sequence[Relation]) -> Working:
    """Write the steps on the page. The last chain is left open."""
    model = page.model_for(subject, *given)
    assert isinstance(model, MatrixModel)
    return _Finder(page, *restated(model, given), subject).write()


def _length(line: Expression) -> int:
    """Its symbols, and more for a transpose, a trace or an entry that could still be taken further in."""

    def weight(part: Expression) -> int:
        if isinstance(part, Transpose | Trace | Element) and isinstance(part.args[0], node.Times):
            return 1 + 3 * (isinstance(part, Transpose) or bool(split_product(part.args[0])[0]))
        return int(not node.parts(part) or isinstance(part, Inverse | Trace))

    return sum(map(weight, written(line)))


def _terms(line: Expression) -> set[Expression]:
    """Its terms, whatever the size that an identity shows."""
    unsized = rewrite(line, lambda part: Identity() if isinstance(part, Identity) else part)
    return set(unsized.args) if isinstance(unsized, node.Plus) else {unsized}


def _is_standard(fact: Relation) -> bool:
    """What a course shows once about H, and then quotes."""
    symbols = {part for part in written(fact.gap) if not node.parts(part)}
    return symbols <= {full.hat, full.residual_maker, full.residuals, design, Identity(), ZERO}


class _Finder:
    def __init__(
        self, page: Draft, model: MatrixModel, given: Sequence[Relation], subject: Expression | Relation
    ) -> None:
        self._page, self._model, self._given, self._subject = page, model, given, subject
        self._sides = (subject.lhs, subject.rhs) if isinstance(subject, Relation) else (subject,)
        self._algebra = model.algebra(self._sides, given)
        self._moves = moves = MatrixMoves(self._algebra, on_data(given))
        moments = MatrixMomentMoves(moves, self._sides if getattr(subject, "op", "=") == "=" else ())
        self._order: list[Callable[[Expression], Iterator[MatrixMove]]] = [
            *(moments.known, moments.assumptions, moves.lengths, moves.hypotheses, moves.cancellations),
            *(
                moves.transposes,
                moves.projections,
                moves.numbers,
                moves.like_terms,
                moments.of_entries,
                moments.linearity,
            ),
            *(
                moments.linear_maps,
                self._whole_quadratics(moments),
                moments.linear_forms,
                moments.definitions,
                moments.gathering,
            ),
            *(moments.sums, moments.of_errors, moves.traces, self._trace_of_hat, moves.entries, moves.sums),
            *(moves.gradients, moves.transposed_sums, moves.expansions, moves.definitions, moments.model),
            *(moves.completions, moves.hypotheses_backwards),
        ]
        self._shown: dict[Relation | None, Prose] = {}

    def _whole_quadratics(self, moments: MatrixMomentMoves) -> Callable[[Expression], Iterator[MatrixMove]]:
        """eᵀe is first written in y, since the question is usually where its mean comes from."""

        def quadratics(line: Expression) -> Iterator[MatrixMove]:
            averaged = (p for m in written(line) if isinstance(m, node.Moment) for p in written(m))
            if {full.residuals, full.fitted}.isdisjoint(averaged):
                yield from moments.quadratics(line)

        return quadratics

    def _trace_of_hat(self, line: Expression) -> Iterator[MatrixMove]:
        fact = Relation(Trace(full.hat), "=", design.shape.width)
        if fact.lhs not in self._sides:
            yield MatrixMove(node.substitute(line, {fact.lhs: fact.rhs}), say("since {}", fact))

    def _run(self, start: Expression, barred: Relation | None = None) -> list[MatrixMove]:
        """The lines that the moves lead to. None of them quotes the `barred` fact, which is being shown."""
        run, seen = [MatrixMove(start, Prose())], {start, tidied(start)}
        while len(run) <= MAX_MOVES:
            line = run[-1].line if len(run) > 1 else tidied(start)
            offered = (move for rule in self._order for move in rule(line) if move.line != line)
            fair = (move for move in offered if not _same_fact(move.fact, barred) and _conforms(move.line))
            move = next((each for each in fair if tidied(each.line) not in seen), None)
            if move is None:
                break
            run.append(move._replace(line=tidied(move.line)))
            seen.add(run[-1].line)
        return run

    def write(self) -> Working:
        subject = self._subject
        if not isinstance(subject, Relation):
            return self._chain(self._worked_out(subject))
        if subject.op == "=":
            return self._identity(subject)
        if subject.op == "!=":
            return self._page.start(subject.lhs, given=self._given).follow(
                "!=", subject.rhs, say("by the hypotheses")
            )
        return self._inequality(subject)

    def _worked_out(self, expression: Expression) -> list[MatrixMove]:
        """As far as the shortest line without moments, or on to the normal form if that is shorter."""
        run = self._run(expression)
        value = self._algebra.matrix(expression)
        normal = Speller(self._algebra, [expression, full.hat]).factorised(value)
        done = [k for k, move in enumerate(run) if k and not contains(move.line, (node.Moment, Gradient))]
        opened = [k for k in done if not _has_random_name(run[k].line)] or done
        best = min(opened, key=lambda k: _length(run[k].line), default=None)
        onwards = self._joined(run, self._run(normal))
        if best is None:
            return onwards
        gain = _length(run[best].line) - _length(normal)
        is_worth_it = gain > 0 and (len(onwards) <= MAX_STEPS or gain > _length(normal))
        return onwards if is_worth_it else run[: best + 1]

    def _identity(self, claim: Relation) -> Working:
        left, right = (self._run(side, claim) for side in (claim.lhs, claim.rhs))
        if self._meeting(left, right) is None and (lemma := self._without_inverse(left, right)):
            return lemma
        meeting = self._meeting(left, right)
        if meeting is None or meeting[1] <= MAX_BACKWARDS:
            return self._chain(self._joined(left, right))
        right = self._in_one_step(right[: meeting[1] + 1])
        self._introduce("Therefore")
        return self._chain(self._joined(left[: meeting[0] + 1], right))

    def _in_one_step(self, run: list[MatrixMove]) -> list[MatrixMove]:
        """A long run reads badly backwards, so it is shown forwards, and then cited."""
        if len(run) - 1 <= MAX_BACKWARDS:
            return run
        self._introduce("We work out the right side first:")
        lemma = self._chain(run).lemma()
        return [run[0], MatrixMove(run[-1].line, say("by {}", lemma))]

    def _meeting(self, left: list[MatrixMove], right: list[MatrixMove]) -> tuple[int, int] | None:
        """Where the two runs differ by no more than expansion, and by as few terms as can be."""
        free = self._moves.free
        values = [[free.matrix(move.line) for move in run] for run in (left, right)]

        def meet(a: int, b: int) -> bool:
            first, second = values[0][a], values[1][b]
            both_plain = set(first.terms) | set(second.terms) <= {
                ""
            }  # multiples of I, with or without a size
            return (first.number - second.number).num.is_zero() if both_plain else free.equal(first, second)

        def cost(pair: tuple[int, int]) -> float:
            first, second = left[pair[0]].line, right[pair[1]].line
            return (
                2 * len(_terms(first) ^ _terms(second)) + sum(pair) + (_length(first) + _length(second)) / 4
            )

        pairs = [pair for pair in product(range(len(left)), range(len(right))) if meet(*pair)]
        return min(pairs, key=cost, default=None)

    def _joined(self, left: list[MatrixMove], right: list[MatrixMove]) -> list[MatrixMove]:
        """One run, and then the other backwards."""
        if (meeting := self._meeting(left, right)) is not None:
            left, right = left[: meeting[0] + 1], right[: meeting[1] + 1]
            link = say(_rearrangement(left[-1].line, right[-1].line))
        else:
            left, right = (run[: 1 + _plainest(run)] for run in (left, right))
            link = self._leap(Relation(left[-1].line, "=", right[-1].line))
        back = _backwards(right)[1:]
        if _terms(left[-1].line) == _terms(right[-1].line) and (len(left) > 1 or back):
            left = [*left[:-1], left[-1]._replace(line=right[-1].line)] if len(left) > 1 else left
            return [*left, *back]
        return [*left, MatrixMove(right[-1].line, link), *back]

    def _leap(self, step: Relation) -> Prose:
        """The reason for a step that no move explains says so, and names all that it may use."""
        inverses = [part for part in contents(step.gap) if isinstance(part, Inverse) and shape(part)]
        sources = [*(["the inverses' own equations"] if inverses else []), *on_data(self._given)]
        sources += ["the model"] if contains(step.gap, node.Moment) else []
        return say("several steps, from {}", listed(sources)) if sources else say("several steps of algebra")

    def _without_inverse(self, left: list[MatrixMove], right: list[MatrixMove]) -> Working | None:
        """To show that A⁻¹B = C, show that B = AC."""
        for near, far in ((left, right), (right, left)):
            for k, move in enumerate(near):
                inverse, *rest = move.line.args if isinstance(move.line, node.Times) else (move.line,)
                if not isinstance(inverse, Inverse) or not shape(inverse) or contains(move.line, node.Moment):
                    continue
                target = multiply(rest) if rest else Identity(extent(inverse).height)
                cleared = Relation(node.Times(inverse.args[0], far[0].line), "=", target)
                runs = [self._run(side) for side in (cleared.lhs, cleared.rhs)]
                if not rest or self._meeting(*runs) is not None:
                    self._introduce("To clear the inverse, multiply by {}:", inverse.args[0])
                    lemma = self._chain(self._joined(*runs)).lemma()
                    self._introduce("Therefore")
                    closing = [
                        MatrixMove(multiply([inverse, cleared.lhs]), say("by {}", lemma)),
                        MatrixMove(far[0].line, say("cancel the inverse")),
                    ]
                    moves = [*near[: k + 1], *closing]
                    return self._chain(moves if near is left else _backwards(moves))
        return None

    def _inequality(self, claim: Relation) -> Working:
        """Work out both sides, show what lies between them, and then put the three together."""
        before = len(self._page.written)
        left, right = (self._without_moments(side) for side in (claim.lhs, claim.rhs))
        right = self._in_one_step(right)
        worked = Relation(left[-1].line, claim.op, right[-1].line)
        larger, smaller = (worked.rhs, worked.lhs) if "<" in claim.op else (worked.lhs, worked.rhs)
        self._algebra.find_signs([larger, smaller], claim.rows)
        excess = tidied(surplus(worked))
        if not self._algebra.shows_sign(excess, strict="=" not in claim.op):
            excess = certificate(worked, self._model.setting, self._given) or excess
        whole, difference = add([smaller, excess]), tidied(surplus(worked))
        link = MatrixMove(larger, say("rearrange"))
        if excess != difference:
            self._introduce("The difference of the two sides has a form that shows its sign:")
            lemma = self._identity(Relation(excess, "=", difference)).lemma()
            link = MatrixMove(larger, say("by {}", lemma))
        self._show_facts([*left, *right])
        if len(self._page.written) > before:
            self._introduce("Therefore")
        what = "this" if smaller == ZERO else "the last term" if len(_terms(excess)) == 1 else "what is added"
        reason = say(f"{what} is {_sign_in_words(claim, excess)}")
        working = self._follow(self._page.start(claim.lhs, given=self._given), left)
        if "<" in claim.op:
            working.follow(claim.op, whole, reason, using=[excess])
            self._follow(working, [link, link] if whole != larger else [])
        else:
            self._follow(working, [link, link._replace(line=whole)] if whole != larger else [])
            working.follow(claim.op, smaller, reason, using=[excess])
        return self._follow(working, _backwards(right))

    def _without_moments(self, side: Expression) -> list[MatrixMove]:
        return (
            self._worked_out(side) if contains(side, (node.Moment, Gradient)) else [MatrixMove(side, Prose())]
        )

    def _show_facts(self, moves: Sequence[MatrixMove]) -> None:
        for fact in dict.fromkeys(move.fact for move in moves):
            if fact is not None and not _is_standard(fact) and fact not in self._shown:
                self._shown[fact] = Prose()
                lemma = self._joined(*(self._run(side, fact) for side in (fact.lhs, fact.rhs)))
                self._show_facts(lemma)
                self._introduce("Also" if any(self._shown.values()) else "First,")
                self._shown[fact] = say("by {}", self._chain(lemma).lemma())

    def _introduce(self, text: str, *items: Expression) -> None:
        """Words before a chain, unless it has some already."""
        if not self._page.written or not isinstance(self._page.written[-1], Paragraph):
            self._page.say(text, *items)

    def _chain(self, moves: Sequence[MatrixMove]) -> Working:
        before = len(self._shown)
        self._show_facts(moves)
        if len(self._shown) > before:
            self._introduce("Therefore")
        return self._follow(self._page.start(moves[0].line, given=self._given), moves)

    def _follow(self, working: Working, moves: Sequence[MatrixMove]) -> Working:
        for move in moves[1:]:
            working.follow("=", move.line, self._shown.get(move.fact) or move.reason)
        return working


def _rearrangement(before: Expression, after: Expression) -> str:
    terms = len(_terms(before)), len(_terms(after))
    if terms[0] != terms[1] and min(terms) == 1:
        return (
            "factor"
            if terms[1] == 1 and _length(after) > 1
            else "multiply out"
            if terms[0] == 1
            else "simplify"
        )
    return "simplify" if _length(after) < _length(before) else "rearrange"


def _conforms(line: Expression) -> bool:
    """A move may leave the trace of an identity that has no size."""
    try:
        shape(tidied(line))
    except InputError:
        return False
    return True


def _same_fact(first: Relation | None, second: Relation | None) -> bool:
    return first is not None and second is not None and {first.lhs, first.rhs} == {second.lhs, second.rhs}


def _has_random_name(line: Expression) -> bool:
    return any(part in (full.residuals, full.fitted) for part in written(line))


def _plainest(run: Sequence[MatrixMove]) -> int:
    """The shortest line in which nothing is left to open."""
    closed = (node.Moment, Gradient, node.Named)
    plain = [k for k, move in enumerate(run) if not any(isinstance(p, closed) for p in written(move.line))]
    return min(plain, key=lambda k: _length(run[k].line), default=len(run) - 1)


_REVERSES = {
    "multiply out": "factor",
    "factor": "multiply out",
    "cancel the inverse": "insert a matrix and its inverse",
    "gather like terms": "split a term",
}


def _undone(reason: Prose) -> Prose:
    """The reason for the same step, taken the other way."""
    return say(_REVERSES[reason.words]) if reason.words in _REVERSES else reason


def _backwards(moves: Sequence[MatrixMove]) -> list[MatrixMove]:
    steps = [
        later._replace(line=earlier.line, reason=_undone(later.reason)) for earlier, later in pairwise(moves)
    ]
    return [MatrixMove(moves[-1].line, Prose()), *reversed(steps)]


def _sign_in_words(claim: Relation, excess: Expression) -> str:
    if shape(excess):
        return "positive semi-definite" if "=" in claim.op else "positive definite"
    return "a sum of squares" if "=" in claim.op else "positive"
