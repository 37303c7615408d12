"""What a document has settled so far: its model, its conventions and its own definitions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from slr_sym.checker.meaning.symbols import Head, Slot, key
from slr_sym.checker.meaning.vocabulary import ORDINARY, ROLES, USUAL_COEFFICIENTS, Regression
from slr_sym.checker.reading.chains import chains
from slr_sym.checker.reading.documents import lone_formula
from slr_sym.checker.reading.syntax import Node
from slr_sym.kernel import Theorem
from slr_sym.language.nodes import Expression, Relation
from slr_sym.typeset import Notation, get_notation


class Place(NamedTuple):
    line: int = 0  # 0 for what the user chose
    section: int = 0


class Definition(NamedTuple):
    head: Head
    body: Node | None  # None if it could not be read
    place: Place


class Pin(NamedTuple):
    """Which of its usual meanings the document gave a symbol."""

    option: int
    place: Place
    symbol: str = ""


class Hypothesis(NamedTuple):
    relation: Relation
    free: frozenset[Expression]  # the undefined symbols that it constrains
    line: int
    sentence: int | None  # the one sentence in which it is in force, or None for the whole section


@dataclass
class Context:
    """With no arguments, the ordinary model in the usual symbols."""

    regression: Regression = ORDINARY
    roles: dict[str, str] = field(default_factory=USUAL_COEFFICIENTS.copy)  # by symbol key
    learned: dict[Slot, Definition] = field(default_factory=dict)
    defined_here: set[Slot] = field(default_factory=set)  # in this section
    pins: dict[str, Pin] = field(default_factory=dict)  # by family
    hypotheses: list[Hypothesis] = field(default_factory=list)
    cases: set[str] = field(default_factory=set)  # the special cases that this section has announced
    section: int = 0
    regression_sections: set[int] = field(default_factory=set)
    sentence: int = 0
    proved: list[Theorem] = field(default_factory=list)  # the latest equations, and the inequalities
    stated_in: int = -1  # the section that last stated a model
    foreign: int = 0  # the line of a model that is no simple regression, while it is in force
    alone: bool = False  # there is no document, so x is fixed whatever the claim suggests
    normal: bool = False  # normal errors have been mentioned
    notation: Notation = field(default_factory=lambda: get_notation("islr"))
    chosen: dict[str, str] = field(default_factory=dict)  # the roles that the user's notation fixes
    upcoming: Callable[[Slot], Definition | None] = lambda _: None

    @classmethod
    def following(cls, notation: Notation) -> Context:
        """With every symbol of the notation fixed in its role."""
        context = cls(notation=notation)
        for role in ROLES.keys() & notation.symbols.keys():
            found = chains([lone_formula(notation[role])])
            tree = found[0].first.tree if len(found) == 1 else None
            if tree and key(tree):
                context.chosen[key(tree)] = role
        return context

    def definition(self, key: str, rows: int) -> Definition | None:
        """A symbol's definition, which may follow its use in a "where" clause."""
        known = self.learned.get((key, rows))
        return known if known and known.place.section == self.section else self.upcoming((key, rows)) or known
