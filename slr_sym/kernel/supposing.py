"""Normal forms under hypotheses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from slr_sym.kernel.algebra import Algebra
from slr_sym.kernel.ring import Ratio
from slr_sym.kernel.summation import Rows
from slr_sym.language import nodes as node
from slr_sym.language.indicators import IsCount
from slr_sym.language.nodes import NEW, Expression, Index, Relation, free_indices, rows
from slr_sym.language.setting import Setting
from slr_sym.language.walk import contains


class Supposing(Algebra):
    """`at` says which of the rows in play coincide."""

    def __init__(self, setting: Setting, in_play: Iterable[Expression], at: Rows | None = None) -> None:
        super().__init__(setting)
        self.at = at or {}
        particular = dict.fromkeys(self.at.get(row, row) for row in in_play if row != NEW)
        self._all_rows = [Index("#0"), Index("#1"), *particular]

    def assume(self, facts: Sequence[Relation]) -> bool:
        """Take on the equations and the plain bounds, and say whether the equations can be met."""
        equations = sorted((fact for fact in facts if fact.op == "="), key=lambda fact: not fact.every)
        for fact in equations:
            self._take_as_formula(fact)
            self._take_as_formula(fact.reversed)
        is_plain = [fact for fact in facts if not contains(fact.gap, (node.Total, node.Moment, node.Sqrt))]
        for fact in (fact for fact in is_plain if fact.op != "="):  # an indicator's value may hang on them
            self.learn(fact, is_hypothesis=True)
        return all(self.assume_zero(gap) for fact in equations for gap in self._differences(fact))

    def learn(self, fact: Relation, is_hypothesis: bool = False) -> None:
        """Take on an inequality. What lies beyond a hypothesis has its sign too: x > 1 gives x > 0."""
        if isinstance(fact.lhs, IsCount) and fact.op == "!=" and fact.rhs == 0 and not fact.rows:
            self.indicators.suppose_count(self.value(fact.lhs.args[0]))
        for difference in self._differences(fact):
            if fact.op in ("!=", "<", ">"):
                self.signs.learn_nonzero(difference)
            if fact.op != "!=":
                surplus = difference if ">" in fact.op else -difference
                if is_hypothesis:
                    self.signs.suppose(surplus, strict=fact.op in ("<", ">"))
                else:
                    self.signs.learn(surplus, 1)

    def _take_as_formula(self, fact: Relation) -> None:
        """xᵢ = i, or any other formula in the row's number, is put in wherever the column stands."""
        match fact.lhs:
            case node.Entry(column=column, parts=(Index() as row,), definition=None) if fact.every:
                is_formula = rows(fact.rhs) == {row} and not contains(fact.rhs, (node.Entry, node.Moment))
                if is_formula and column.kind != "observed":
                    self.formulas.setdefault(column, (row, fact.rhs))

    def _differences(self, fact: Relation) -> Iterator[Ratio]:
        """lhs - rhs, in each row that the fact speaks of."""
        indices = free_indices(fact.rows)
        instances: list[Rows] = (
            [{indices[0]: row} for row in self._all_rows] if fact.every and len(indices) == 1 else [{}]
        )
        for instance in instances:
            yield self.value(fact.gap, {**self.at, **instance})
