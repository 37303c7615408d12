"""Links about several predictors in scalar form, judged as plain algebra with the section's own equations.

Such a link is proved if it holds whatever its symbols mean. It is refuted only if a small edit makes it so.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from slr_sym import oracle
from slr_sym.checker import repairs
from slr_sym.checker.findings import Status
from slr_sym.checker.placed_link import LONG, MAX_EDITS
from slr_sym.proof.model import ordinary
from slr_sym.reader.latex.chains import Link
from slr_sym.reader.latex.symbols import Slot, has_measurements, head, is_numeric, key
from slr_sym.reader.latex.syntax import Node, factors, name, product
from slr_sym.reader.matrices.trees import plainly, symbols_of
from slr_sym.reader.meaning.context import Definition, Place
from slr_sym.reader.plain_algebra import as_algebra
from slr_sym.reader.readings import Claim, cached_judge
from slr_sym.typeset import text

_SECOND = re.compile(r".*_(2|2i|i2|y2|12)")  # the mark of a second predictor


def _renumbered(node: Node) -> Iterator[Node]:
    """One predictor's symbol for another's: β̂₁ for β̂₂, x₂ᵢ for x₁ᵢ."""
    marks = factors(node.parts[1]) if node.kind == "sub" and key(node) else ()
    for place, mark in enumerate(marks):
        for digit in "012".replace(mark.text, "") if mark.text in tuple("012") else "":
            yield node.having(node.parts[0], product(*marks[:place], name(digit), *marks[place + 1 :]))


def _edits(side: Node) -> Iterator[Node]:
    for edit in (_renumbered, repairs.sign, repairs.square):
        yield from repairs.edited(side, edit)


def _holds(claim: Claim, defined: Mapping[Slot, Definition]) -> bool:
    found = as_algebra(claim, defined)
    if found is None or oracle.counterexample(found[0], ordinary.setting, tries=1):
        return False
    return bool(cached_judge(found[0]))


class SeveralPredictors:
    """The equations that one document has given its symbols, section by section."""

    def __init__(self) -> None:
        self._defined: dict[Slot, Definition] = {}
        self._section = -1

    def verdict(self, link: Link, status: Status, leads: bool) -> tuple[Status, str] | None:
        """A status and a detail for a link that is otherwise undecided. Any other may define a symbol."""
        if (section := link.right.formula.section) != self._section:
            self._defined, self._section = {}, section
        if not (link.left.tree and link.right.tree) or link.sign.text.lstrip(":") != "=":
            return None
        claim = Claim(plainly(link.left.tree), "=", plainly(link.right.tree))
        keys = [key(symbol) for symbol in symbols_of([claim.left, claim.right])]
        if not any(map(_SECOND.fullmatch, keys)) or any(
            "mathbf" in key(each) for each in symbols_of([link.left.tree, link.right.tree])
        ):
            return None
        found = self._judged(claim, len(keys)) if status is Status.UNDECIDED else None
        if leads and not (found or status.is_mistake):
            self._define(claim, Place(link.line, section))
        return found

    def _define(self, claim: Claim, place: Place) -> None:
        named = head(claim.left)
        if named is None or named.parameters:
            return
        self._defined.pop(named.slot, None)
        is_usable = as_algebra(claim, {}) and not (is_numeric(claim.right) or has_measurements(claim.right))
        if is_usable and claim.left not in claim.right.walk():
            self._defined[named.slot] = Definition(named, claim.right, place)

    def _judged(self, claim: Claim, length: int) -> tuple[Status, str] | None:
        ways: list[Mapping[Slot, Definition]] = [
            {},
            *({slot: known} for slot, known in self._defined.items()),
        ]
        ways = [way for way in (*ways[:1], *ways[:0:-1], self._defined) if self._uses_all(claim, way)]
        for defined in ways:
            if _holds(claim, defined) and (found := as_algebra(claim, defined)):
                needs = " and ".join(map(text, cached_judge(found[0]).conditions))
                terms = [
                    _given(found[1]) or "it holds whatever its symbols mean",
                    needs and f"provided {needs}",
                ]
                return Status.PROVED, "; ".join(filter(None, terms))
        if length < LONG or has_measurements(claim.right) or head(claim.left):
            return None
        return next(filter(None, (self._slip(claim, defined) for defined in ways[:3])), None)

    def _uses_all(self, claim: Claim, defined: Mapping[Slot, Definition]) -> bool:
        """Whether it can be read with these definitions, and needs more of them than a smaller set has."""
        found = as_algebra(claim, defined)
        return bool(found and len(found[1]) >= min(len(defined), 2))

    def _slip(self, claim: Claim, defined: Mapping[Slot, Definition]) -> tuple[Status, str] | None:
        left, op, right = claim
        edited = [Claim(left, op, side) for side in islice(_edits(right), MAX_EDITS)]
        edited += [Claim(side, op, right) for side in islice(_edits(left), MAX_EDITS)]
        mended = next((each for each in edited if each.left != each.right and _holds(each, defined)), None)
        found = as_algebra(claim, defined)
        example = found and mended and cached_judge(found[0]).counterexample
        if not (found and example):
            return None
        lines = [example.describe(), _given(found[1]), f"it holds as {mended}"]
        return Status.REFUTED, "\n".join(filter(None, lines))


def _given(lines: list[int]) -> str:
    return " and ".join(f"given line {line}" for line in lines)
