"""The search for the cheapest chain of moves from one line to another.

It is best-first, from one end or from both, and the two meet where school algebra joins them. It stops after
a fixed number of lines, so that a question has the same answer on any machine.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from slr_sym.kernel import Undecided
from slr_sym.language import nodes as node
from slr_sym.language.build import E, mean
from slr_sym.language.nodes import Expression
from slr_sym.language.walk import contains, random_sources, written
from slr_sym.proof.finding import moment_moves, moves
from slr_sym.proof.finding.merging import merged
from slr_sym.proof.finding.move import MAX_WIDTH, Move, read_backwards, rearrangement, written_alike
from slr_sym.proof.finding.outlook import Outlook
from slr_sym.proof.finding.query import Query
from slr_sym.proof.finding.surface import look, width
from slr_sym.proof.moment_rules import pull_constants
from slr_sym.proof.rearranging import products
from slr_sym.proof.textbook_form import length, rearranged

ROUNDS = ((1.0, 24), (2.0, 26), (4.0, 50))
"""In each, how much more the way ahead counts than the way behind, and how many lines are tried."""
SPARE_LINES = ((14, 15), (1000, 35))
"""Once there is a chain that costs no more than the first number, so many more lines are tried."""
MAX_READING = 4000
"""The widths of all the lines that are tried, since a wide one takes longer."""
LONGER_SUM = 2.0
"""How much longer an answer may be, to spare the steps that would write its sums about the means."""
WIDEST = 6 * MAX_WIDTH


@dataclass(frozen=True, eq=False)
class _Route:
    """The moves from one end of the chain to `line`."""

    line: Expression
    moves: tuple[Move, ...] = ()
    cost: float = 0

    def then(self, move: Move) -> _Route:
        return _Route(move.line, (*self.moves, move), self.cost + move.cost)


def cheapest_chain(first: Expression, last: Expression, query: Query) -> list[Move]:
    """Moves from the first line to the last."""
    return _Search(first, last, query, is_claim=True).run()


def cheapest_answer(expression: Expression, query: Query) -> list[Move]:
    """Moves to its textbook form, or to another that is as good, such as one in the leverages."""
    answer = query.value(expression)
    if answer == expression and node.definition_of(expression) is not None:
        answer = node.unfolded(expression)
    named = moves.with_leverages(answer, query)
    return _Search(expression, answer if named == expression else named, query, is_claim=False).run()


class _Frontier:
    """The lines that have been reached from one end, and those of them that are still to be tried."""

    def __init__(self, goal: Expression, query: Query) -> None:
        self.outlook = Outlook(goal, query)
        self.reached: dict[float, list[_Route]] = {}
        self.waiting: list[_Route] = []
        self.tried = 0

    def is_new(self, route: _Route) -> bool:
        """Whether no rearrangement of its line has been reached that is as short and as cheap."""
        size = length(route.line)
        return not any(
            other.cost <= route.cost and length(other.line) <= size + 0.01
            for other in self.reached.get(look(route.line), ())
        )

    def promise(self, route: _Route, greed: float) -> float:
        return route.cost + greed * self.outlook.remaining(route.line)

    def nearest(self) -> _Route:
        return min(
            (route for same in self.reached.values() for route in same), key=lambda r: self.promise(r, 6)
        )


class _Search:
    def __init__(self, first: Expression, last: Expression, query: Query, is_claim: bool) -> None:
        self.first, self.last, self.query, self.is_claim = first, last, query, is_claim
        self.forward, self.backward = _Frontier(last, query), _Frontier(first, query)
        self.best: list[Move] | None = None
        self.best_cost, self.read = math.inf, 0

    def run(self) -> list[Move]:
        self._reach(self.forward, _Route(self.first))
        self._reach(self.backward, _Route(self.last))
        spare = dict(SPARE_LINES)
        for greed in (greed for greed, lines in ROUNDS for _ in range(lines)):
            spare = {cost: lines - (self.best_cost <= cost) for cost, lines in spare.items()}
            if min(spare.values()) < 0 or self.read > MAX_READING or not self._try_a_line(greed):
                break
        if self.best is not None:
            return merged(self.first, self.best)
        forward, backward = self.forward.nearest(), self.backward.nearest()
        back = read_backwards(self.last, backward.moves)
        return merged(self.first, [*forward.moves, leap(forward.line, backward.line), *back])

    def _try_a_line(self, greed: float) -> bool:
        """Make every move from the most promising line, if any is left."""
        choices = list(self._choices(greed))
        if not choices:
            return False
        # A side that has had more turns must show more promise.
        side, route = min(choices, key=lambda pair: pair[0].promise(pair[1], greed) + 0.25 * pair[0].tried)
        side.waiting.remove(route)
        side.tried += 1
        self.read += width(route.line)
        for move in self._moves(route.line, side):
            self._reach(side, further := route.then(move))
            # A split sum looks worse than it is, if several of its terms are known.
            quotations = moves.quote_values(move.line, self.query) if move.reason == moves.SPLIT else ()
            for quotation in (each for each in quotations if len(each.quoted) > 1):
                self._reach(side, further.then(quotation))
        return True

    def _choices(self, greed: float) -> Iterator[tuple[_Frontier, _Route]]:
        for side in (self.forward, self.backward):
            side.waiting = [each for each in side.waiting if side.promise(each, 1) < self.best_cost + 0.5]
            if side.waiting:
                yield side, min(side.waiting, key=partial(side.promise, greed=greed))

    def _moves(self, line: Expression, side: _Frontier) -> Iterator[Move]:
        moments = [part for part in moves.parts_of(line) if isinstance(part, node.Moment)]
        rules = (*moment_moves.RULES, *moves.RULES) if moments else moves.RULES
        # Nobody does anything else while there is a moment that is simply known, or a sum over pairs.
        if not moments and any(moves.include_equal_rows(line, self.query)):
            rules = (moves.include_equal_rows,)
        elif any(moment_moves.is_assumed(each, self.query) for each in moments):
            rules = (moment_moves.use_model,)
        elif line not in moments and E(mean(self.query.setting.response)) in moments:
            rules = (moment_moves.average_model, moves.quote_values)
        elif moments and all(moves.known_value(each, self.query) for each in moments):
            rules = (moves.quote_values, moment_moves.use_chi_squared)
        for rule in rules:
            with suppress(Undecided):  # a rule that cannot go on has nothing more to offer
                for move in rule(line, self.query):
                    is_idle = move.opens is not None and side.outlook.is_settled(move.opens, bool(moments))
                    if not is_idle and width(move.line) <= WIDEST and self.query.allows(move.line):
                        yield move

    def _reach(self, side: _Frontier, route: _Route) -> None:
        others = (self.backward if side is self.forward else self.forward).reached.get(look(route.line), ())
        for other in others:
            self._join(*((route, other) if side is self.forward else (other, route)))
        if not side.is_new(route):
            return
        side.reached.setdefault(look(route.line), []).append(route)
        if side is self.forward and not self.is_claim:
            self._try_as_answer(route)
        if side is self.forward or self.is_claim or not route.moves:
            side.waiting.append(route)

    def _join(self, forward: _Route, backward: _Route, handicap: float = 0) -> None:
        steps = [*forward.moves]
        cost = forward.cost + backward.cost + 0.2 * len(backward.moves) + handicap
        back = read_backwards(self.last, backward.moves)
        is_alike = written_alike(forward.line, backward.line)
        if is_alike and steps:
            steps[-1] = replace(steps[-1], line=backward.line)
        elif not (is_alike and back):
            shortens = length(backward.line) < length(forward.line)
            reason = "simplify" if shortens else "as it stands" if self.first == self.last else "rearrange"
            steps.append(rearrangement(forward.line, backward.line, reason))
            cost += steps[-1].cost
        if cost < self.best_cost:
            self.best, self.best_cost = steps + back, cost

    def _try_as_answer(self, route: _Route) -> None:
        """A line with nothing left to work out is as good an answer, if it is about as short."""
        line, usual = route.line, self.last
        if not route.moves or random_sources(line) or contains(line, node.Moment):
            return
        if look(line) == look(usual):
            if length(line) < length(usual) - 1:
                self._join(route, _Route(line))
            return
        sums = [sum(isinstance(part, node.Total) for part in written(each)) for each in (line, usual)]
        if sums[0] > sums[1] or not all(map(self._is_finished, moves.parts_of(line))):
            return
        with suppress(Undecided):
            answer = rearranged(pull_constants(self.query.with_rows_apart(line)))
            extra = length(answer) - length(usual)
            if extra < (LONGER_SUM if sums[0] else 0) and look(answer) == look(line):
                self._join(route, _Route(answer), 0.4 * extra)

    def _is_finished(self, part: Expression) -> bool:
        if isinstance(part, node.Entry):
            return part.definition is None or part.column.arity == 2  # hᵢⱼ is worth keeping, and kᵢ is not
        if isinstance(part, node.Total):
            is_one_product = len(products(part.body, lambda bracket: bracket is not part.body)) == 1
            parameters = set(self.query.model.parameters).intersection(written(part))
            is_nested = any(isinstance(inner, node.Total) for inner in written(part.body))
            return (
                is_one_product
                and not (parameters or is_nested)
                and moves.elementary_value(part, self.query) is None
            )
        return moves.elementary_value(part, self.query) is None


def leap(before: Expression, after: Expression, op: str = "=") -> Move:
    """The step for which no shorter ones were found. Its reason says that it is long."""
    has_moment = contains(before, node.Moment) or contains(after, node.Moment)
    how = "use the moments of the errors" if has_moment else "compare the sums"
    return Move(after, f"a long step: multiply out, and {how}", effort=20, op=op)
