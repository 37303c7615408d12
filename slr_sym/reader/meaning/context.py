"""What is settled before a formula is read: the model, the conventions and the author's own definitions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from slr_sym.kernel import Theorem
from slr_sym.language.nodes import Column, Constant, Entry, Expression, Named, n
from slr_sym.language.setting import beta0, beta1, beta2, epsilon, mu, sigma, x, y, z
from slr_sym.language.walk import contents
from slr_sym.reader.latex.chains import chains
from slr_sym.reader.latex.formulas import lone_formula
from slr_sym.reader.latex.symbols import Head, Slot, is_square, key
from slr_sym.reader.latex.syntax import Node
from slr_sym.reader.meaning.regressions import ORDINARY, Regression
from slr_sym.reader.meaning.vocabulary import ROLES, USUAL_COEFFICIENTS
from slr_sym.typeset import Notation, get_notation

_USUAL = (n, x, y, z, epsilon, beta0, beta1, beta2, mu, sigma)


class Place(NamedTuple):
    """Where in a document something was said."""

    line: int = 0  # 0 for what the user chose
    section: int = 0


class Definition(NamedTuple):
    """A symbol that the author defined."""

    head: Head
    body: Node | None  # None if it could not be read
    place: Place
    symbol: Node | None = None  # the head as written, where that is needed


class Pin(NamedTuple):
    """Which of its usual meanings the document gave a symbol."""

    option: int
    place: Place
    symbol: str = ""


class Sampling(Enum):
    """How a formula treats its rows."""

    FIXED = auto()  # a bar with x behind it says only that x is fixed
    CONDITIONAL = auto()  # every bar is kept
    POPULATION = auto()  # and a column with no index is a draw from the population


@dataclass
class Context:
    """With no arguments, the ordinary model in the usual symbols."""

    regression: Regression = ORDINARY
    is_binding: bool = False  # the model was passed, so no formula may suggest another
    alone: bool = False  # there is no document, so x is fixed whatever the claim suggests
    notation: Notation = field(default_factory=lambda: get_notation("islr"))
    roles: dict[str, str] = field(default_factory=USUAL_COEFFICIENTS.copy)  # by symbol key
    chosen: dict[str, str] = field(default_factory=dict)  # the roles that the user's notation fixes
    own: dict[Slot, Expression] = field(default_factory=dict)  # the symbols of the model and hypotheses
    learned: dict[Slot, Definition] = field(default_factory=dict)
    upcoming: Callable[[Slot], Definition | None] = lambda _: None
    pins: dict[str, Pin] = field(default_factory=dict)  # by family
    sampling: Sampling = Sampling.FIXED
    indexed: frozenset[str] = frozenset()  # the symbols that a claim or its hypotheses write with an index
    section: int = 0
    regression_sections: set[int] = field(default_factory=set)
    proved: list[Theorem] = field(default_factory=list)  # the latest equations, and the inequalities

    @classmethod
    def following(cls, notation: Notation) -> Context:
        """With every symbol of the notation fixed in its role."""
        roles = (role for role in ROLES if role in notation.symbols)
        chosen = {spelled: role for role in roles if (spelled := key_of(notation[role]))}
        return cls(notation=notation, chosen=chosen)

    def definition(self, key: str, rows: int) -> Definition | None:
        """A symbol's definition, which may follow its use in a "where" clause."""
        known = self.learned.get((key, rows))
        return known if known and known.place.section == self.section else self.upcoming((key, rows)) or known

    def adopt(self, expressions: Iterable[Expression]) -> None:
        """Read each symbol of these that has no usual meaning as itself, wherever it is written so."""
        for part in (part for expression in expressions for part in contents(expression)):
            symbol = part.column if isinstance(part, Entry) else part
            if not isinstance(symbol, Constant | Column | Named) or (
                isinstance(symbol, Named) and symbol.shown
            ):
                continue
            if symbol not in _USUAL and symbol.label not in ROLES.keys() - {"w"}:
                rows = symbol.arity if isinstance(symbol, Column) else 0
                self.own.setdefault((key_of(self.notation[symbol.label]), rows), symbol)


@lru_cache(maxsize=1000)
def key_of(latex: str) -> str:
    """The key of a symbol given as LaTeX; of s², that of s followed by ^2. Empty if it is no one symbol."""
    found = chains([lone_formula(latex)])
    tree = found[0].first.tree if len(found) == 1 and not found[0].links else None
    if tree and is_square(tree) and key(tree.parts[0]):
        return f"{key(tree.parts[0])}^2"
    return key(tree) if tree else ""
