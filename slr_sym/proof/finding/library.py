"""Results that found steps may quote. Each is known by its statement, and is proved only if it is used."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from slr_sym.language import nodes as node
from slr_sym.language.nodes import NEW, Expression, Relation, free_indices, i, j, rows, substitute
from slr_sym.language.setting import Assumption
from slr_sym.proof.blocks import Cited, Result
from slr_sym.proof.finding.surface import look

Place = Mapping[Expression, Expression]
"""The row that each index of a result stands for."""


@dataclass(frozen=True, eq=False)
class Known:
    """What is known of a result before it is proved. `formulas` are those of its model."""

    statement: Relation | Expression
    given: tuple[Relation, ...]
    assumptions: frozenset[Assumption]
    formulas: tuple[Expression, ...]
    prove: Callable[[], Result | Cited]

    @classmethod
    def of(cls, result: Result) -> Known:
        """One that is proved already."""
        return cls(
            result.statement, result.given, result.assumptions, result.setting.formulas, lambda: result
        )


class Instance(NamedTuple):
    """A known equation or inequality, in particular rows, and perhaps read from right to left."""

    known: Known
    place: Place
    backwards: bool

    @property
    def statement(self) -> Relation:
        """As it applies here."""
        stated = self.known.statement
        assert isinstance(stated, Relation)
        return (stated.reversed if self.backwards else stated).map(lambda side: placed(side, self.place))


def placed(expression: Expression, place: Place) -> Expression:
    """The expression in those rows."""
    moved = {index: row for index, row in place.items() if index != row}
    return substitute(expression, moved) if moved else expression


def placings(part: Expression) -> Iterator[tuple[Expression, Place]]:
    """The part with its rows called i and j, in each way, and the rows that those then stand for."""
    own = sorted(rows(part) - {NEW}, key=look)
    if not all(isinstance(row, node.Index) for row in own):
        yield part, {}
    for order in itertools.permutations(own) if len(own) <= 2 else ():
        yield _renamed(part, dict(zip(order, (i, j), strict=False))), dict(zip((i, j), order, strict=False))


def _renamed(part: Expression, names: Place) -> Expression:
    """A row such as 1 or n is renamed only where it is a subscript."""
    if all(isinstance(row, node.Index) for row in names):
        return placed(part, names)
    if isinstance(part, node.Entry | node.Delta):
        return node.rebuilt(part, (names.get(row, row) for row in part.parts))
    if isinstance(part, node.Total):
        return part
    return node.rebuilt(part, (_renamed(operand, names) for operand in node.parts(part)))


class Library:
    """Known results in the order that they are taught. They are loaded when they are first wanted."""

    def __init__(
        self,
        results: Callable[[], Iterable[Known]] = tuple,
        names: Callable[[], Iterable[Expression]] = tuple,
    ) -> None:
        self._results, self._names = results, names

    @cached_property
    def names(self) -> tuple[Expression, ...]:
        """The quantities that a reader of these results has met."""
        return tuple(self._names())

    @cached_property
    def position(self) -> dict[Known, int]:
        """Each result, with the number of those before it."""
        return {known: count for count, known in enumerate(self._results())}

    @cached_property
    def laws(self) -> list[Known]:
        """Its statements about distributions."""
        return [known for known in self.position if not isinstance(known.statement, Relation)]

    @cached_property
    def _by_side(self) -> dict[float, list[Instance]]:
        index = defaultdict(list)
        for known in self.position:
            if isinstance(known.statement, Relation):
                has_two_rows = len(free_indices(known.statement.rows)) == 2
                places: list[Place] = [{}, {j: i}] if has_two_rows else [{}]
                for place, backwards in itertools.product(places, (False, True)):
                    side = known.statement.rhs if backwards else known.statement.lhs
                    index[look(placed(side, place))].append(Instance(known, place, backwards))
        return dict(index)

    def about(self, part: Expression) -> Iterator[Instance]:
        """The results that have this for a side, each turned so that it is the left one."""
        for general, place in placings(part):
            for known, same_rows, backwards in self._by_side.get(look(general), ()):
                also = {index: place.get(row, row) for index, row in same_rows.items()}
                yield Instance(known, {**place, **also}, backwards)


class WithResults(Library):
    """A library, after the results that a page has already shown."""

    def __init__(self, results: Iterable[Result], rest: Library) -> None:
        own = [Known.of(result) for result in results if not node.shape(result.statement.lhs)]
        super().__init__(lambda: [*own, *rest.position], lambda: rest.names)
        self._own, self._rest = Library(lambda: own), rest

    def about(self, part: Expression) -> Iterator[Instance]:
        """Those of the page, and then the others."""
        return itertools.chain(self._own.about(part), self._rest.about(part))


NO_RESULTS = Library()
