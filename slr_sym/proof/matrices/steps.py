"""Blackboard steps for a matrix expression, an identity or an inequality, written on a page.

An identity joins the runs of its two sides. An inequality is larger = smaller + certificate, and one step.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from slr_sym.document.blocks import Paragraph
from slr_sym.document.prose import Prose, listed, say
from slr_sym.kernel import Undecided
from slr_sym.kernel.matrix_claims import surplus
from slr_sym.language import nodes as node
from slr_sym.language.build import add, multiply
from slr_sym.language.matrices import Identity, Inverse, Norm, Transpose, extent, split_product
from slr_sym.language.matrix_setting import design
from slr_sym.language.nodes import ZERO, Expression, Relation, shape
from slr_sym.language.walk import contains, contents, written
from slr_sym.proof.blocks import CheckedChain
from slr_sym.proof.matrices import sums_of_squares
from slr_sym.proof.matrices.deciding import certificate
from slr_sym.proof.matrices.model import MatrixModel, restated
from slr_sym.proof.matrices.moves import MatrixMove
from slr_sym.proof.matrices.quantities import bold, full
from slr_sym.proof.matrices.right_angles import right_angle, squared_length
from slr_sym.proof.matrices.runs import MAX_STEPS, UNWORKED, Run, Runs, backwards, begun, terms_of
from slr_sym.proof.matrices.shortening import shortened
from slr_sym.proof.matrices.spelling import tidied
from slr_sym.proof.working import Draft, StepError, Working
from slr_sym.typeset import text

MAX_BACKWARDS, MAX_WIDTH = 3, 72
SHORT_CHAIN = 4
"""A chain of no more steps is never shortened, however many came before it."""
_STANDARD = {
    full.hat,
    full.residual_maker,
    full.residuals,
    full.fitted,
    design,
    design.shape.width,
    Identity(),
    ZERO,
}


def find_steps(page: Draft, subject: Expression | Relation, given: Sequence[Relation]) -> Working:
    """Write the steps on the page. The last chain is left open."""
    model = page.model_for(subject, *given)
    assert isinstance(model, MatrixModel)
    before, posed = list(page.written), restated(model, given)
    if isinstance(subject, Relation) and subject.op in ("=", "<=", ">=") and not subject.shape:
        with suppress(Undecided, StepError):
            if (working := _MatrixSolution(page, *posed, subject).by_squares(subject)) is not None:
                return working
        page.written[:] = before
    return _MatrixSolution(page, *posed, subject).write()


def _is_standard(fact: Relation) -> bool:
    """What a course shows once about H, and then quotes."""
    return {part for part in written(fact.gap) if not node.parts(part)} <= _STANDARD


class _MatrixSolution:
    def __init__(
        self, page: Draft, model: MatrixModel, given: Sequence[Relation], subject: Expression | Relation
    ) -> None:
        self._page, self._model, self._given, self._subject = page, model, given, subject
        self._sides = (subject.lhs, subject.rhs) if isinstance(subject, Relation) else (subject,)
        self._runs = Runs(
            model, given, self._sides, is_asked=not isinstance(subject, Relation) or subject.op == "="
        )
        self._shown: dict[Relation | None, Prose] = {}
        self._short: dict[Expression, Expression] = {}
        self._begins = len(page.written)

    def by_squares(self, claim: Relation) -> Working | None:
        """The steps for a claim about sums of squares, if Pythagoras's theorem or its corollary gives it."""
        working = self._by_right_angle(claim)
        if working is None and sums_of_squares.is_about_sums(claim):
            return self._by_partition(claim)
        return working

    def _by_right_angle(self, claim: Relation) -> Working | None:
        if (angle := right_angle(claim, self._runs.moves)) is None:
            return None
        self._introduce("The cross term vanishes:")
        lemma = self._chain(self._runs.joined(self._runs.of(angle.cross), begun(ZERO))).lemma()
        is_reversed = "<" in claim.op or isinstance(claim.lhs, node.Plus)
        larger, smaller = (claim.rhs, claim.lhs) if is_reversed else (claim.lhs, claim.rhs)
        both = node.Plus(angle.first, angle.second)
        first, second = squared_length(angle.first), squared_length(angle.second)
        if claim.op == "=":
            first, second = smaller.args
        else:
            first, second = smaller, second if isinstance(larger, node.Times) else Norm(angle.second) ** 2
        run = [
            *begun(larger),
            MatrixMove(node.Times(Transpose(both), both), say("since {}", Relation(angle.whole, "=", both))),
            MatrixMove(add([first, multiply([node.term(2), angle.cross]), second]), say("multiply out")),
            MatrixMove(add([first, second]), say("by {}", lemma)),
        ]
        return self._past_excess(claim.op, backwards(run) if is_reversed else run, smaller, second)

    def _by_partition(self, claim: Relation) -> Working | None:
        partition = sums_of_squares.PARTITION
        is_partitioned = self._runs.moves.same(partition.lhs, partition.rhs)
        larger, smaller = (claim.rhs, claim.lhs) if "<" in claim.op else (claim.lhs, claim.rhs)
        excess = ZERO if claim.op == "=" else sums_of_squares.plain_excess(larger, smaller, is_partitioned)
        if excess is None:
            return None
        run = sums_of_squares.run_between(larger, add([smaller, excess]), is_partitioned)
        if run is None or len(run) == 1:
            return None
        if any(move.fact == partition for move in run):
            if (shown := self._by_right_angle(partition)) is None:
                return None
            self._shown[partition] = say("by {}", shown.lemma())
            self._page.say("Hence")
        return self._past_excess(claim.op, backwards(run) if "<" in claim.op else run, smaller, excess)

    def _past_excess(self, op: str, run: Run, smaller: Expression, excess: Expression) -> Working:
        """The run, with the step of an inequality before it or after it."""
        reason = say("a sum of squares is not negative")
        if "<" not in op:
            working = self._chain(run)
            return working if op == "=" else working.follow(op, smaller, reason, using=[excess])
        if self._page.written:
            self._introduce("Therefore")
        return self._follow(self._start(smaller).follow(op, run[0].line, reason, using=[excess]), run)

    def write(self) -> Working:
        subject = self._subject
        if not isinstance(subject, Relation):
            return self._chain(self._runs.worked_out(subject))
        if subject.op == "!=":
            return self._start(subject.lhs).follow("!=", subject.rhs, say("by the hypotheses"))
        return self._identity(subject) if subject.op == "=" else self._inequality(subject)

    def _identity(self, claim: Relation) -> Working:
        runs = self._runs
        if (by_definition := runs.by_definition(claim)) is not None:
            return self._chain(by_definition)
        left, right = (runs.of(side, claim) for side in (claim.lhs, claim.rhs))
        meeting = runs.meeting(left, right)
        if meeting is None:
            return self._chain(self._without_inverses(left, right) or runs.joined(left, right))
        return self._chain(runs.joined(left[: meeting[0] + 1], self._in_one_step(right[: meeting[1] + 1])))

    def _in_one_step(self, run: Run) -> Run:
        """A long run reads badly backwards, so it is shown forwards, and then cited."""
        if len(run) - 1 <= MAX_BACKWARDS:
            return run
        self._introduce("We work out the right side first:")
        return [run[0], MatrixMove(run[-1].line, say("by {}", self._chain(run, MAX_STEPS // 2).lemma()))]

    def _without_inverses(self, left: Run, right: Run) -> Run | None:
        """To show that A⁻¹BD⁻¹ = C, show that B = ACD."""
        for near, far in ((left, right), (right, left)):
            for k, move in enumerate(near):
                for before, inner, after in _between_inverses(move.line):
                    cleared = multiply(
                        [*(each.args[0] for each in before), far[0].line, *(each.args[0] for each in after)]
                    )
                    sides = self._runs.of(cleared), self._runs.of(inner)
                    if self._runs.meeting(*sides) is None and not isinstance(inner, Identity):
                        continue
                    factors = listed(dict.fromkeys(each.args[0] for each in (*before, *after)))
                    self._introduce("To clear the inverse, multiply by {}:", factors)
                    lemma = self._chain(self._runs.joined(*sides)).lemma()
                    put_back = MatrixMove(multiply([*before, cleared, *after]), say("by {}", lemma))
                    run = [*near[: k + 1], put_back, MatrixMove(far[0].line, say("cancel the inverse"))]
                    return run if near is left else backwards(run)
        return None

    def _inequality(self, claim: Relation) -> Working:
        """Work out both sides, show what lies between them, and then put the three together."""
        runs, is_strict = self._runs, "=" not in claim.op
        left, right = (
            runs.worked_out(side) if contains(side, UNWORKED) else begun(side) for side in self._sides
        )
        right = self._in_one_step(right)
        worked = Relation(left[-1].line, claim.op, right[-1].line)
        larger, smaller = (worked.rhs, worked.lhs) if "<" in claim.op else (worked.lhs, worked.rhs)
        runs.algebra.find_signs([larger, smaller], claim.rows)
        if not shape(larger) and runs.moves.same(larger, smaller):
            self._introduce("The two sides are equal:")
            equal = self._identity(Relation(claim.lhs, "=", claim.rhs)).lemma()
            return self._start(claim.lhs).follow(claim.op, claim.rhs, say("by {}", equal))
        excess = difference = tidied(surplus(worked))
        if not runs.algebra.shows_sign(difference, is_strict):
            excess = certificate(worked, self._model.setting, self._given) or difference
        whole, link = add([smaller, excess]), say("rearrange")
        if not runs.meeting(begun(whole), begun(larger)):
            self._introduce("The difference of the two sides has a form that shows its sign:")
            link = say("by {}", self._identity(Relation(excess, "=", difference)).lemma())
        self._show_facts(right)
        working, reason = self._chain(left), _why_larger(smaller, excess, is_strict)
        hints = [excess, worked.lhs, worked.rhs]
        if "<" in claim.op:
            working.follow(claim.op, whole, reason, using=hints)
        if whole != larger:
            working.follow("=", larger if "<" in claim.op else whole, link)
        if ">" in claim.op:
            working.follow(claim.op, smaller, reason, using=hints)
        return self._follow(working, backwards(right))

    def _show_facts(self, run: Run) -> None:
        for fact in dict.fromkeys(move.fact for move in run):
            if fact is not None and not _is_standard(fact) and fact not in self._shown:
                self._shown[fact] = Prose()
                lemma = self._runs.joined(*(self._runs.of(side, fact) for side in (fact.lhs, fact.rhs)))
                self._show_facts(lemma)
                self._introduce("Also" if any(self._shown.values()) else "First,")
                self._shown[fact] = say("by {}", self._chain(lemma).lemma())

    def _introduce(self, words: str, *items: Prose) -> None:
        """Words before a chain, unless it has some already."""
        if not self._page.written or not isinstance(self._page.written[-1], Paragraph):
            self._page.say(words, *items)

    def _start(self, line: Expression) -> Working:
        return self._page.start(line, given=self._given)

    def _chain(self, run: Run, room: int = MAX_STEPS) -> Working:
        self._show_facts(run)
        if self._page.written:
            self._introduce("Therefore")
        return self._follow(self._start(run[0].line), run, room)

    def _follow(self, working: Working, run: Run, room: int = MAX_STEPS) -> Working:
        chains = (block for block in self._page.written[self._begins :] if isinstance(block, CheckedChain))
        taken = sum(len(chain.steps) for chain in (*chains, working.finished()))
        run = [move._replace(reason=self._shown.get(move.fact) or move.reason) for move in run]
        run = shortened(run, max(SHORT_CHAIN, min(MAX_STEPS - taken, room)))
        self._name_inverses([move.line for move in run[1:-1]])
        for move in run[1:]:
            line = move.line if move is run[-1] else self._shortened(move.line)
            working.follow("=", line, move.reason)
        return working

    def _shortened(self, line: Expression) -> Expression:
        return node.substitute(line, self._short) if self._short else line

    def _name_inverses(self, lines: Sequence[Expression]) -> None:
        """Give letters to the inverses that take most room, until the lines between a chain's ends fit."""
        stated = [*self._sides, *(fact.gap for fact in self._given), *self._model.setting.formulas]
        taken = {
            text(part)[0] for each in stated for part in contents(each) if isinstance(part, node.Labelled)
        }
        for letter in (each for each in "GKLNQ" if each not in taken | set(map(text, self._short.values()))):
            long = [line for line in map(self._shortened, lines) if len(text(line)) > MAX_WIDTH]
            inverses = [part for line in long for part in written(line) if isinstance(part, Inverse)]
            innermost = [
                part for part in inverses if node.parts(part.args[0]) and shape(part) and not node.rows(part)
            ]
            if not innermost:
                return
            chosen = max(dict.fromkeys(innermost), key=lambda part: innermost.count(part) * len(text(part)))
            spelled_out = node.substitute(chosen, {name: old for old, name in self._short.items()})
            self._short[spelled_out] = node.Named(bold(letter), chosen)


def _between_inverses(line: Expression) -> Iterator[tuple[list[Expression], Expression, list[Expression]]]:
    """A product as what stands between an inverse at its start, one at its end, or both."""
    scalars, chain = split_product(line) if isinstance(line, node.Times) else ([], [line])
    if not chain or not shape(line) or contains(line, node.Moment):
        return
    for start, stop in ((1, len(chain)), (0, len(chain) - 1), (1, len(chain) - 1)):
        before, after = chain[:start], chain[stop:]
        if start <= stop and all(isinstance(each, Inverse) for each in (*before, *after)):
            yield (
                before,
                multiply([*scalars, *(chain[start:stop] or [Identity(extent(chain[0]).width)])]),
                after,
            )


def _why_larger(smaller: Expression, excess: Expression, is_strict: bool) -> Prose:
    subject = "the last term" if len(terms_of(excess)) == 1 else "what is added"
    if shape(excess):
        sign = "positive definite" if is_strict else "positive semi-definite"
    else:
        sign = "positive" if is_strict else "a sum of squares"
    return say(f"{'this' if smaller == ZERO else subject} is {sign}")
