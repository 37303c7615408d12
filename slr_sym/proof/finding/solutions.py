"""Writing the steps for a question on a page: those that are found, or the course's own if it has them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from slr_sym.document.blocks import Display, Paragraph
from slr_sym.document.prose import Prose, listed, say
from slr_sym.kernel import Undecided
from slr_sym.kernel.theorem import check_size
from slr_sym.language import nodes as node
from slr_sym.language.build import relation, relations
from slr_sym.language.nodes import Expression, Relation, term
from slr_sym.language.walk import in_row
from slr_sym.proof.blocks import CheckedChain, Cited, Result, Written
from slr_sym.proof.finding.inequalities import holds, inequality_chain
from slr_sym.proof.finding.library import Instance, Known, Library, Place, WithResults, placed
from slr_sym.proof.finding.merging import merged, shortened, without_loops
from slr_sym.proof.finding.move import DEFINITION, QUOTATION, Lemma, Move, read_backwards
from slr_sym.proof.finding.query import Query
from slr_sym.proof.finding.right_angles import by_right_angles, is_sum_of_squares
from slr_sym.proof.finding.search import cheapest_answer, cheapest_chain, leap
from slr_sym.proof.finding.surface import look
from slr_sym.proof.rearranging import unordered
from slr_sym.proof.verdict import establish
from slr_sym.proof.working import Draft, StepError, Working

MAX_STEPS, MAX_LEMMA_STEPS = 12, 4
"""Past these, routine steps are joined."""
MAX_RECALLED_STEPS = 10
"""A result of the course comes with the lemmas of its page, if they make no more steps than this."""
MAX_NESTED_LEMMAS = 3
_ROUTINE = (DEFINITION, "simplify", "rearrange", "take out the constant", "take the constant inside", "{}")


def work_out(
    page: Draft, subject: Any, given: Sequence[Any], library: Library, *, may_quote: bool = False
) -> Working:
    """Write the steps for an expression or a claim. The last chain starts from it, and is left open.

    If it is itself a known result, the course's proof is written out, unless it `may_quote` that result.
    """
    goal: Expression | Relation
    if isinstance(subject, Relation):
        goal = replace(relation(subject), every=False)
        sides = [goal.lhs, goal.rhs]
    else:
        check_size(term(subject))
        goal = in_row(term(subject))
        sides = [goal]
    hypotheses, before, barred = relations(given), list(page.written), set[Known]()
    library = WithResults((block for block in before if isinstance(block, Result)), library)
    while True:
        query = Query(sides, page.model, hypotheses, library, barred)
        solution = _Solution(page, query)
        try:
            return solution.write(goal, may_quote)
        except StepError:
            # The course's proof may not carry over to this model, and then its result is no use here.
            page.written[:] = before
            if not solution.doubtful - barred:
                break
            barred |= solution.doubtful
    claim = goal if isinstance(goal, Relation) else Relation(goal, "=", query.value(goal))
    step = leap(claim.lhs, claim.rhs, claim.op)
    return page.start(claim.lhs, given=query.given).follow(claim.op, claim.rhs, say(step.reason))


class _Solution:
    def __init__(self, page: Draft, query: Query) -> None:
        self.page, self.query = page, query
        self.doubtful: set[Known] = set()
        self.shown: dict[object, Result] = {}
        self._start = len(page.written)

    def write(self, goal: Expression | Relation, may_quote: bool) -> Working:
        first = goal.lhs if isinstance(goal, Relation) else goal
        moves = self._find(goal)
        if not may_quote and (place := _sole_quotation(first, moves)) is not None:
            moves = self._with_its_proof(first, moves, place)
        return self._chain(first, moves, is_main=True)

    def _find(self, goal: Expression | Relation) -> list[Move]:
        if not isinstance(goal, Relation):
            return cheapest_answer(goal, self.query)
        for instance in self.query.library.about(goal.lhs):
            stated = instance.statement
            is_the_claim = (stated.op, look(stated.rhs)) == (goal.op, look(goal.rhs)) and goal.lhs != goal.rhs
            if is_the_claim and self.query.holds(instance.known, instance.place):
                return [Move(goal.rhs, QUOTATION, (instance,), op=goal.op)]
        theorem = establish(goal, self.query.model, self.query.given)  # a false one has no chain
        if goal.op == "=":
            return by_right_angles(goal, self.query) or cheapest_chain(goal.lhs, goal.rhs, self.query)
        steps = merged(goal.lhs, inequality_chain(goal, self.query))
        return [step if step.op == "=" else replace(step, using=(theorem,)) for step in steps]

    def _chain(self, first: Expression, moves: Sequence[Move], is_main: bool = False) -> Working:
        self._prepare(moves)
        taken = sum(
            len(block.steps) for block in self.page.written[self._start :] if isinstance(block, CheckedChain)
        )
        moves = shortened(moves, MAX_STEPS - taken if is_main else MAX_LEMMA_STEPS)
        reasons = [say(move.reason, *map(self._item, move.items)) for move in moves]
        if is_main and self.shown and not isinstance(self.page.written[-1], Paragraph):
            self.page.say("Putting these together," if len(self.shown) > 1 else "Therefore")
        working = self.page.start(first, given=self.query.given)
        for move, reason in zip(moves, reasons, strict=True):
            is_plain = not move.using or holds(Relation(working.line, move.op, move.line), self.query)
            working.follow(move.op, move.line, reason, move.minor, () if is_plain else move.using)
        return working

    def _item(self, item: Any) -> Any:
        """What a reason says for this item. A lemma is written now, so that it comes before its use."""
        if type(item) is tuple:
            return listed(map(self._item, item))
        if isinstance(item, Instance | Known):
            item = self._proved(item.known if isinstance(item, Instance) else item)
        if isinstance(item, Lemma) and item.statement not in self.shown:
            self.shown[item.statement] = self._lemma(item.statement)
        if isinstance(item, Lemma | Result):
            return self.shown.get(item.statement if isinstance(item, Lemma) else item, item)
        return item

    def _proved(self, known: Known) -> Result | Cited:
        try:
            return known.prove()
        except LookupError as stale:
            self.doubtful.add(known)
            raise StepError(str(stale)) from None

    def _lemma(self, statement: Relation) -> Result:
        self.query.depth += 1
        if self.query.depth > MAX_NESTED_LEMMAS:
            raise StepError("its lemmas have no end")
        moves = self._find(statement)
        self._introduce(statement, moves)
        self.query.depth -= 1
        return self._chain(statement.lhs, moves).lemma()

    def _prepare(self, moves: Sequence[Move]) -> None:
        for item in (item for move in moves for item in move.items):
            self._item(item)

    def _introduce(self, statement: Relation, moves: Sequence[Move]) -> None:
        self._prepare(moves)
        if isinstance(statement.lhs, node.Moment) and not isinstance(statement.rhs, node.Moment):
            self.page.say("Next we find {}:" if self.shown else "We first find {}:", statement.lhs)
        else:
            self.page.say("Next," if self.shown else "First,")

    # The course's own steps

    def _with_its_proof(self, first: Expression, moves: list[Move], position: int) -> list[Move]:
        """To quote the very result that is asked for would show nothing."""
        (instance,) = moves[position].quoted
        self.doubtful.add(instance.known)
        result = self._proved(instance.known)
        if not isinstance(result, Result) or result in self.page.written:
            return moves
        chain, setup = _chain_of(result)
        if setup and any(move.reason in ("simplify", "rearrange") for move in moves):
            return moves  # the question is what follows from a basic formula
        own = [block for block in result.owner.results if isinstance(block, Result)]
        texts = [*(step.reason for step in chain.steps), *(b.text for b in setup if isinstance(b, Paragraph))]
        lemmas = [each for each in own if any(each in text.references for text in texts)]
        lemmas = [each for each in lemmas if setup or len(_chain_of(each)[0].steps) > 1]
        steps = len(moves) - 1 + sum(len(_chain_of(each)[0].steps) for each in (result, *lemmas))
        for lemma in lemmas if steps <= MAX_RECALLED_STEPS else ():
            self._recall(lemma)
        before, after = [first, *(move.line for move in moves)][position], moves[position].line
        stated = instance.statement
        if (look(before), look(after)) != (look(stated.lhs), look(stated.rhs)):
            self._recall(result)
            return moves
        self._set_up(setup)
        recalled = self._moves_of(chain, instance.place)
        if instance.backwards:
            recalled = read_backwards(placed(chain.first, instance.place), recalled)
        if unordered(stated.rhs) == unordered(after):
            recalled[-1] = replace(recalled[-1], line=after)
        joined = [*_joining(before, stated.lhs), *recalled, *_joining(stated.rhs, after)]
        return without_loops(first, [*moves[:position], *joined, *moves[position + 1 :]])

    def _recall(self, result: Result) -> None:
        chain, setup = _chain_of(result)
        moves = self._moves_of(chain, {})
        if any(isinstance(block, Paragraph) for block in setup):
            self._set_up(setup)
        else:
            self._introduce(result.statement, moves)
        self.shown[result] = self._chain(chain.first, moves).lemma()

    def _set_up(self, blocks: Sequence[Written]) -> None:
        for block in blocks:
            if isinstance(block, Paragraph):
                self.page.say("{}", Prose(tuple(map(self._item, block.text.parts))))
            elif isinstance(block, CheckedChain):
                self._chain(block.first, self._moves_of(block, {}))
            elif isinstance(block, Display):
                self.page.written.append(block)

    def _moves_of(self, chain: CheckedChain, place: Place) -> list[Move]:
        def here(part: Any) -> Any:
            if isinstance(part, Relation):
                return part.map(here)
            return placed(part, place) if isinstance(part, node.Term) else part

        moves = []
        for step in chain.steps:
            parts = step.reason.parts
            words = (
                "".join(part if isinstance(part, str) else "{}" for part in parts) or "from the last equation"
            )
            items = tuple(here(part) for part in parts if not isinstance(part, str))
            if step.op != "=" and words == QUOTATION and _gives_sum_of_squares(items[0]):
                words += ": a sum of squares is not negative"
            # The certificate of an inequality is not kept, but its theorem serves as one.
            is_usable = step.op != "=" and step.theorem.setting == self.query.setting
            using = (step.theorem,) if is_usable and here(step.before) == step.before else ()
            moves.append(Move(here(step.expression), words, items, minor=step.minor, op=step.op, using=using))
        return moves


def _gives_sum_of_squares(cited: object) -> bool:
    """Whether it is an equation for one. Its page says so in words, which a recalled chain leaves behind."""
    if not isinstance(cited, Result):
        return False
    return cited.statement.op == "=" and is_sum_of_squares(cited.statement.lhs)


def _joining(line: Expression, following: Expression) -> Iterator[Move]:
    if unordered(line) != unordered(following):
        is_swapped = isinstance(line, node.Covariance) and isinstance(following, node.Covariance)
        yield Move(following, "covariance is symmetric" if is_swapped else "rearrange", minor=True)


def _sole_quotation(first: Expression, moves: Sequence[Move]) -> int | None:
    """Which step quotes a result, if it is the only one, and the others are mere notation."""
    weighty = [position for position, move in enumerate(moves) if move.reason not in _ROUTINE]
    if len(weighty) != 1 or len(moves[weighty[0]].quoted) != 1:
        return None
    before = [first, *(move.line for move in moves)][weighty[0]]
    stated = moves[weighty[0]].quoted[0].statement
    is_whole = look(before) == look(stated.lhs)
    return weighty[0] if is_whole or len(moves) == 1 else None


def _chain_of(result: Result) -> tuple[CheckedChain, list[Written]]:
    """Its chain; and what leads up to that on its page, unless the chain's own reasons say enough."""
    blocks = result.owner.blocks
    position = blocks.index(result) - 1
    chain = blocks[position]
    if not isinstance(chain, CheckedChain):
        raise Undecided(f"{result.statement} has no chain")
    if all(step.reason for step in chain.steps) and (
        len(chain.steps) > 1 or chain.steps[0].reason.references
    ):
        return chain, []
    start = max(
        (count + 1 for count in range(position) if isinstance(blocks[count], Result | Cited)), default=0
    )
    earlier = [block for block in blocks[:position] if isinstance(block, Paragraph)]
    return chain, list(blocks[start:position]) or [*earlier[-1:]]
