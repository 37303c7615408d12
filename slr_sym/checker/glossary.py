"""Definitions that come after their use: in a "where" clause, or in a list at the end of a section."""

import re
from collections import defaultdict

from slr_sym.reader.latex.chains import WrittenChain
from slr_sym.reader.latex.symbols import Slot, head, is_numeric, operator
from slr_sym.reader.meaning.context import Definition, Place
from slr_sym.reader.readings import Claim

_WHERE = re.compile(r"(?i)\b(?:(?:where|with|here)\b[^.]{0,60}|and\W*)$")
_LIST = re.compile(r"(?i)\b(stands? for|notation(?: is)?)\W*$")
_MAX_ITEMS = 12
_REACH = 5  # chains, for a "where"


def _gives_values(chain: WrittenChain) -> bool:
    """a = 0 and a = b = 0 define nothing."""
    bodies = (side.tree for side in chain.sides[1:] if side.tree and not head(side.tree))
    first = next(bodies, None)
    return first is not None and is_numeric(first)


class Glossary:
    """Those of one document."""

    def __init__(self, chains: list[WrittenChain]) -> None:
        self._entries: dict[tuple[int, Slot], list[tuple[int, Definition]]] = defaultdict(list)
        self.listed: dict[
            int, str
        ] = {}  # the chains that stand in a list, by position, with its opening words
        self._slots: list[Slot | None] = []  # what each chain starts with
        self._items: dict[tuple[int, Slot], dict[tuple[int, ...], Claim]] = defaultdict(dict)
        for position, chain in enumerate(chains):
            formula, link = chain.first.formula, chain.links[0] if chain.links else None
            named, body = head(chain.first.tree), link and link.right.tree
            self._slots.append(named.slot if named and link else None)
            if link and named and body and link.sign.text in ("=", ":=") and not _gives_values(chain):
                opens_item = not position or chains[position - 1].first.formula.items != formula.items
                if formula.items and opens_item and chain.first.tree:
                    claim = Claim(chain.first.tree, "=", body)
                    self._items[formula.section, named.slot].setdefault(formula.items, claim)
                if formula.display and (opening := _LIST.search(formula.before[-60:])):
                    self.listed[position] = opening[1]
                if position in self.listed or (_WHERE.search(chain.lead) and not operator(named.key)):
                    definition = Definition(named, body, Place(link.line, formula.section))
                    self._entries[formula.section, named.slot].append((position, definition))

    def in_items(self, section: int, slot: Slot) -> list[Claim]:
        """The formulas for a symbol with which the items of a section's lists open."""
        return list(self._items.get((section, slot), {}).values())[:_MAX_ITEMS]

    def after(self, position: int, section: int, slot: Slot) -> Definition | None:
        """A definition of the symbol that follows a chain closely enough to apply to it."""
        defining = self._slots[position] == slot
        for place, definition in self._entries.get((section, slot), ())[:50]:
            if position < place and (place in self.listed or (place <= position + _REACH and not defining)):
                return definition
        return None
