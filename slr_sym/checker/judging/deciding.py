"""Judging one claim in its context. A claim is called a mistake only when the reading is beyond doubt,
or when one small edit makes it true."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import NamedTuple

from slr_sym import kernel, oracle
from slr_sym.checker.findings import Status
from slr_sym.checker.judging import repairs
from slr_sym.checker.judging.attempts import Attempt, Claim, attempts
from slr_sym.checker.judging.cases import special_cases
from slr_sym.checker.limits import Unreadable
from slr_sym.checker.meaning.columns import SAME_ROW
from slr_sym.checker.meaning.context import Context
from slr_sym.checker.meaning.record import Variant
from slr_sym.checker.meaning.symbols import has_measurements, head, is_numeric, key, symbols_in
from slr_sym.checker.meaning.vocabulary import ORDINARY, PARAMETER_OF
from slr_sym.checker.reading.syntax import Node, terms
from slr_sym.errors import InputError
from slr_sym.language.nodes import Moment, Total, free_indices, rows
from slr_sym.language.walk import contains, written
from slr_sym.typeset import latex

MAX_EDITS = 120
LONG = 6  # symbols
_DATUM = re.compile(r"[xyXYnN](_.*|\*)?")
_ELSEWHERE = "it does not seem to be about regression"
_OPPOSITE = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<=", "!=": "="}


class Outcome(NamedTuple):
    status: Status
    detail: str
    attempt: Attempt | None = None
    theorem: kernel.Theorem | None = None


@dataclass
class Decision:
    claim: Claim
    context: Context
    doubts: list[str] = field(default_factory=list)  # why, where it stands, a failure may be no mistake
    in_scope: bool = True  # it stands among formulas of regression
    settled: Mapping[str, int] = field(default_factory=dict)  # choices made earlier in its chain

    def readings(self, claim: Claim | None = None, variant: Variant | None = None) -> Iterator[Attempt]:
        """The readings that there are, if any."""
        with suppress(Unreadable):
            yield from attempts(claim or self.claim, self.context, variant, self.settled)

    def holding(self, claim: Claim | None = None, variant: Variant | None = None) -> Attempt | None:
        """The first reading that is well formed and proved."""
        return next((a for a in self.readings(claim, variant) if not a.reading.lost and a.holds()), None)

    def outcome(self) -> Outcome:
        found = self.favourable()
        return (
            self.unfavourable(found.attempt) if found.status is Status.UNDECIDED and found.attempt else found
        )

    def favourable(self) -> Outcome:
        """Proved, conditional or malformed; else undecided, with the likeliest reading if there is one."""
        readings = attempts(self.claim, self.context, None, self.settled)
        try:
            first = next(readings)
        except Unreadable as problem:
            if self.has_moved_on():
                return self.in_ordinary_model().favourable()
            return self.misspelt() or Outcome(Status.UNDECIDED, str(problem))
        if self.is_elsewhere(first):
            return Outcome(Status.UNDECIDED, _ELSEWHERE)
        if first.reading.lost:
            return self.lost_index(first)
        if (
            self.claim.op == "=" and first.on_probe() and first.verdict().status == "undecided"
        ):  # it seems true, and is out of reach
            return self.special_case(first, stated=True) or Outcome(Status.UNDECIDED, first.verdict().reason)
        for attempt in chain([first], readings):
            if attempt.holds(thorough=attempt is first):
                indexed = (
                    attempt.reading.choices.get("bare") != SAME_ROW or "free index" in attempt.reading.seen
                )
                if not (attempt.reading.lost and indexed):
                    return _as_proved(attempt)
                if not (key(self.claim.left) and key(self.claim.right)):  # x = xᵢ picks a value
                    return self.lost_index(attempt)
        stated_only = self.claim.op != "=" or self.is_data() or not self.is_regression(first)
        return self.special_case(first, stated_only) or Outcome(Status.UNDECIDED, "", first)

    def has_moved_on(self) -> bool:
        """Whether a special model dates from an earlier section, and so may have been left unsaid."""
        return self.context.regression is not ORDINARY and self.context.stated_in != self.context.section

    def in_ordinary_model(self) -> Decision:
        return replace(self, context=replace(self.context, regression=ORDINARY))

    def is_data(self) -> bool:
        left, _, right = self.claim
        plain = {key(symbol).lower() for symbol in symbols_in(right)}
        if re.fullmatch("(hat )?[yY](_i)?", key(left)) and plain < {
            "x",
            "x_i",
            "epsilon",
            "epsilon_i",
            "u",
            "u_i",
        }:
            return has_measurements(right) or any(
                part.kind == "number" for part in terms(right)
            )  # y = 2 + 3x
        return any(
            has_measurements(a) or ((is_numeric(a) and bool(head(b))) and not _is_call(b))
            for a, b in ((left, right), (right, left))
        )

    def special_case(self, first: Attempt, stated: bool = False) -> Outcome | None:
        for case in special_cases(self.claim, first, self.context):
            if stated and not case.stated:
                continue
            for attempt in self.readings(variant=case.variant):
                unlikely = attempt.reading.lost or attempt.reading.choices.get("sample")
                if not unlikely and attempt.holds(case.given, thorough=case.stated):
                    if case.unprompted and (
                        self.repair(repairs.slips) or (self.is_long() and self.repair(repairs.swaps))
                    ):
                        return None
                    notes = [note for note in attempt.notes() if note != case.variant.regression.says]
                    if case.stated:
                        theorem = attempt.verdict(case.given).theorem
                        return Outcome(Status.PROVED, "; ".join([case.says, *notes]), attempt, theorem)
                    return Outcome(
                        Status.CONDITIONAL, "; ".join([f"holds only {case.says}", *notes]), attempt
                    )
        return self.with_normal_errors(first) or self.under_other_convention(first)

    def with_normal_errors(self, first: Attempt) -> Outcome | None:
        if not first.has_moments or "errors are normal" not in first.verdict().reason:
            return None
        if self.context.normal:
            return Outcome(Status.PROVED, "; ".join(["with normal errors", *first.notes()]), first)
        return Outcome(Status.CONDITIONAL, "holds only if the errors are normal", first)

    def under_other_convention(self, first: Attempt) -> Outcome | None:
        """σ̂² often changes its divisor from one section to the next without a word."""
        pins = (
            pin
            for family, pin in self.context.pins.items()
            if f"pin {family}" in first.reading.seen and family != "SSR"
        )
        if any(pin.place.line and pin.place.section != self.context.section for pin in pins):
            for attempt in self.readings(variant=first.reading.variant._replace(pinned=False)):
                if attempt.holds():
                    return Outcome(Status.CONDITIONAL, "holds only " + "; ".join(attempt.notes()), attempt)
        return None

    def is_regression(self, attempt: Attempt) -> bool:
        seen = attempt.reading.seen
        return self.in_scope or "telling" in seen or {"coefficient", "x"} <= seen or _is_algebra(attempt)

    def is_elsewhere(self, attempt: Attempt) -> bool:
        """Whether it belongs to some other subject, where the same letters mean other things."""
        reading = attempt.reading
        trivial = "fixed moment" in reading.seen or (reading.free and "x" not in reading.seen)
        return bool(reading.guesses or trivial) and not self.is_regression(attempt)

    def lost_index(self, attempt: Attempt) -> Outcome:
        names = ", ".join(dict.fromkeys(map(str, attempt.reading.lost)))
        sure = self.is_regression(attempt) and not attempt.reading.free and not self.context.foreign
        return Outcome(Status.MALFORMED if sure else Status.UNDECIDED, f"{names} has lost its index")

    def misspelt(self) -> Outcome | None:
        """A symbol that is not defined, in a formula that holds once its spelling is mended."""
        keys = {key(symbol) for side in (self.claim.left, self.claim.right) for symbol in symbols_in(side)}
        if not any(spelled in self.context.roles for spelled in keys):
            keys = {spelled for spelled in keys if spelled.startswith("S_")}
        edit = self.repair(lambda side: repairs.edited(side, repairs.misspelling)) if keys else None
        if edit is None or self.context.foreign:
            return None
        before, after = (Counter(symbols_in(c.left) + symbols_in(c.right)) for c in (self.claim, edit))
        names = ", ".join(map(str, before - after))
        return Outcome(Status.MALFORMED, f"{names} is not defined\nit holds as {edit}")

    def repair(self, edits: repairs.Edit, variants: Iterable[Variant | None] = (None,)) -> Claim | None:
        left, op, right = self.claim
        candidates = [Claim(left, op, side) for side in islice(edits(right), MAX_EDITS)]
        if not head(left) or _is_call(left):
            candidates += [Claim(side, op, right) for side in islice(edits(left), MAX_EDITS)]
        for variant in variants:
            for candidate in candidates:
                if candidate.left != candidate.right and self.holding(candidate, variant):
                    return candidate
        return None

    def unfavourable(self, first: Attempt) -> Outcome:
        """For a claim that holds under no reading: refuted, malformed or undecided."""
        claim, reading = self.claim, first.reading
        if self.has_moved_on():
            return self.in_ordinary_model().outcome()
        if claim.op != "=":
            return self.wrong_way(first)
        if self.is_data() or self.sets_a_number(first):
            lone = head(claim.left) or head(claim.right) or is_numeric(claim.right)
            return Outcome(
                Status.DEFINITION if lone else Status.UNDECIDED, "its numbers are data, not a claim"
            )
        no_value = first.on_probe() is None and first.verdict().reason.startswith("it divides by zero")
        for attempt in self.readings() if not no_value else ():
            open_question = attempt.on_probe() or (
                attempt.on_probe() is None and attempt.relation == first.relation
            )
            if open_question and attempt.verdict().status != "refuted":
                return Outcome(Status.UNDECIDED, attempt.verdict().reason)
        if reading.guesses and (misspelt := self.misspelt()):
            return misspelt
        doubts = [*self.doubts, *reading.doubts, *self.shape_doubts(first)]
        edit = self.slip(first, doubts)
        if doubts and edit is None:
            return Outcome(Status.UNDECIDED, f"it fails as read, but {doubts[0]}")
        advice = "" if edit and edit.left == claim.left else self.right_formula(first)
        advice = advice or (f"it holds as {edit}" if edit else "")
        if stray := _stray_index(first):
            return Outcome(
                Status.MALFORMED, f"the index {stray} is on one side only, in no sum\n{advice}".strip()
            )
        if no_value:
            return Outcome(
                Status.MALFORMED, f"it divides by something that is zero for all data\n{advice}".strip()
            )
        return self.refutation(first, advice)

    def slip(self, first: Attempt, doubts: list[str]) -> Claim | None:
        """The claim as one small edit makes it true. Where there are doubts, only a telling edit counts."""
        reading, seen = first.reading, first.reading.seen
        sets_a_value = _DATUM.fullmatch(key(self.claim.left)) and not {"coefficient", "telling"} & seen
        if sets_a_value or (
            doubts and (not self.is_regression(first) or (self.context.foreign and "x" not in seen))
        ):
            return None
        variants = (
            [reading.variant._replace(at_estimates=True)]
            if "parameter" in seen and not first.has_moments
            else []
        )
        edit = self.repair(repairs.slips, [None, *variants])
        if edit is None and (not doubts or self.is_long()):
            return self.repair(repairs.swaps, [None, *variants])
        return edit

    def is_long(self) -> bool:
        """Whether it is too long to be one symbol from a true formula by chance."""
        left, _, right = self.claim
        estimate = self.context.roles.get(key(left)) in PARAMETER_OF
        return len(symbols_in(left) + symbols_in(right)) + 2 * estimate >= LONG and not self.context.foreign

    def refutation(self, attempt: Attempt, advice: str = "") -> Outcome:
        example = attempt.verdict().counterexample
        if example is None:
            return Outcome(Status.UNDECIDED, attempt.verdict().reason)
        lines = [example.describe(self.context.notation), "; ".join(attempt.notes()), advice]
        return Outcome(Status.REFUTED, "\n".join(filter(None, lines)), attempt)

    def shape_doubts(self, first: Attempt) -> Iterator[str]:
        left, _, right = self.claim
        seen = first.reading.seen
        lone = [bool(head(side)) and not _is_call(side) for side in (left, right)]
        if not self.is_regression(first):
            yield _ELSEWHERE
        if self.context.foreign:
            yield f"the model on line {self.context.foreign} is not a simple regression"
        if all(lone) or _DATUM.fullmatch(key(left)):
            yield "it may set a condition rather than make a claim"
        if is_numeric(right) and "telling" not in seen and "y" not in seen and _varies(first):
            yield "it may describe particular data"

    def sets_a_number(self, first: Attempt) -> bool:
        """Σx² = 1 is data, since Σx² could be anything. Σhᵢᵢ = 1 is a claim, since Σhᵢᵢ is always 2."""
        return is_numeric(self.claim.right) and self.claim.right.text != "0" and _varies(first)

    def wrong_way(self, first: Attempt) -> Outcome:
        """An inequality that fails is most often a condition, unless its opposite is a theorem."""
        left, op, right = self.claim
        opposite = next(self.readings(Claim(left, _OPPOSITE[op], right)))
        sure = self.is_regression(first) and not (self.doubts or first.reading.doubts or self.context.foreign)
        if sure and op != "!=" and opposite.holds() and first.verdict().status == "refuted":
            return self.refutation(first, "it holds the other way round")
        if is_numeric(right) and first.verdict().status != "proved":
            return Outcome(Status.DEFINITION, "a condition on the data")
        if first.verdict().status == "undecided":
            return Outcome(Status.UNDECIDED, first.verdict().reason)
        return Outcome(Status.UNDECIDED, "it does not hold for all data, so it may be a condition")

    def right_formula(self, first: Attempt) -> str:
        quantity = first.relation.lhs
        if not head(self.claim.left) or first.reading.free:
            return ""
        with suppress(InputError, kernel.Undecided):
            known = getattr(quantity, "definition", None)
            formula = first.model.collect(quantity) if known is None or contains(quantity, Moment) else known
            if formula != quantity:
                return f"the right formula is {self.claim.left} = {latex(formula, self.context.notation)}"
        return ""


def _is_algebra(attempt: Attempt) -> bool:
    """Whether it is about sums of the data alone, such as a formula for x̄, and so right or wrong anywhere."""
    reading, relation = attempt
    plain = not reading.doubts and "learned" not in reading.seen and not attempt.has_moments
    return plain and contains(relation.lhs, Total) and (contains(relation.rhs, Total) or relation.rhs == 0)


def _varies(attempt: Attempt) -> bool:
    """Whether the left side depends on the data."""
    return (
        len({found.lhs for found in oracle.examples(attempt.relation, attempt.model.setting, tries=3)}) != 1
    )


def _as_proved(attempt: Attempt) -> Outcome:
    if counts := attempt.reading.counts:
        says = " and ".join(f"{letter} = {count}" for letter, count in counts.items())
        return Outcome(Status.CONDITIONAL, "; ".join([f"holds if {says}", *attempt.notes()]), attempt)
    verdict = attempt.verdict()
    cited = [f"citing {fact}" for fact in verdict.cited]
    return Outcome(Status.PROVED, "; ".join([*cited, *attempt.notes()]), attempt, verdict.theorem)


def _is_call(side: Node) -> bool:
    return side.kind == "product"


def _stray_index(attempt: Attempt) -> str:
    left, right = attempt.relation.lhs, attempt.relation.rhs
    for side, other in ((right, left), (left, right)):
        summed = any(isinstance(part, Total) for part in written(side))
        strays = free_indices(rows(side) - rows(other))
        if strays and not contains(side, Moment) and (side is right or summed):
            return str(strays[0])
    return ""
