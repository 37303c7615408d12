"""A guess at how much work stands between a line and the goal, which tells the search where to look."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache

from slr_sym.language import nodes as node
from slr_sym.language.build import E, mean
from slr_sym.language.nodes import Expression, definition_of
from slr_sym.language.walk import contains, degree, random_sources, written
from slr_sym.proof import moment_rules
from slr_sym.proof.finding.moment_moves import is_assumed, known_bias
from slr_sym.proof.finding.moves import known_value
from slr_sym.proof.finding.query import Query
from slr_sym.proof.finding.surface import closed_parts, look, terms, width


def _together(costs: Iterable[float]) -> float:
    """One move often serves several parts."""
    hardest, *others = sorted([*costs, 0], reverse=True)
    return hardest + 0.3 * sum(others)


class Outlook:
    """Costs are in the units of `Move.cost`, in which a plain step is about 1."""

    def __init__(self, goal: Expression, query: Query) -> None:
        self.query, self._wanted = query, {look(part) for part in closed_parts(goal)}
        self.remaining, self._difficulty = cache(self._remaining), cache(self._guess)

    def is_settled(self, name: Expression, has_moments: bool) -> bool:
        """Whether it is a name such as x̄ or Sxx, and there is nothing to gain from opening it here."""
        is_plain = (
            isinstance(name, node.Named) and not random_sources(name) and not contains(name, node.Moment)
        )
        return is_plain and (has_moments or (look(name) in self._wanted and not self.query.equations))

    def _remaining(self, line: Expression) -> float:
        unwanted = (part for part in closed_parts(line) if look(part) not in self._wanted)
        return 0.6 + _together(map(self._difficulty, unwanted)) + 0.015 * width(line)

    def _guess(self, part: Expression) -> float:
        query = self.query
        is_average = part == E(mean(query.setting.response))
        if is_average or known_bias(part, query) or known_value(part, query) or is_assumed(part, query):
            return 1.0
        inner = [self._difficulty(each) for operand in node.parts(part) for each in closed_parts(operand)]
        if isinstance(part, node.Moment):
            order = sum(min(degree(operand), 4) for operand in (part.args[0], part.args[-1])) / 2
            return min(1.6 + 1.4 * order + max(inner, default=0), self._term_by_term(part))
        if isinstance(part, node.Total):
            return 1.0 + 0.08 * min(terms(part), 20) + max(inner, default=0)
        if (definition := definition_of(part)) is None:
            return 0.5
        if contains(definition, node.Moment):
            return 1.0 + max(map(self._difficulty, closed_parts(definition)))
        if not random_sources(part):
            return 0.6 if isinstance(part, node.Entry) else 0.3
        names = [each for each in written(definition) if definition_of(each) is not None]
        return 0.3 + 0.7 * max(map(self._difficulty, filter(random_sources, names)), default=0.3)

    def _term_by_term(self, moment: Expression) -> float:
        """What it takes if it is a moment of a combination of names, which may each be known."""
        is_sum = any(isinstance(part, node.Total) for operand in moment.args for part in written(operand))
        if is_sum or all(
            len(closed_parts(each)) == 1 and closed_parts(each)[0] == each for each in moment.args
        ):
            return math.inf
        rule = moment_rules.linearity if isinstance(moment, node.Expect) else moment_rules.bilinearity
        pieces = [part for part in closed_parts(rule(moment)) if isinstance(part, node.Moment)]
        if any(len(written(piece)) >= len(written(moment)) for piece in pieces):
            return math.inf
        return 1.0 + _together(map(self._difficulty, pieces))
