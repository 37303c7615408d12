"""All that can be found out about one link without its prose. Each fact is worked out when first asked for.

The evidence gives no status: `rules.py` does.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from slr_sym import oracle
from slr_sym.checker import repairs
from slr_sym.checker.special_cases import Case, special_cases
from slr_sym.checker.stated_errors import rests_on
from slr_sym.checker.surroundings import Surroundings
from slr_sym.language.nodes import Moment, Total, free_indices, rows
from slr_sym.language.setting import sigma
from slr_sym.language.walk import contains, contents, random_sources, written
from slr_sym.proof.verdict import Verdict
from slr_sym.reader.latex.symbols import has_measurements, head, is_numeric, key, symbols_in
from slr_sym.reader.latex.syntax import Node, terms
from slr_sym.reader.limits import TooManyReadings, Unreadable
from slr_sym.reader.meaning.choices import Ambiguity, Choices, Question, Trait, Usage
from slr_sym.reader.meaning.context import Context
from slr_sym.reader.meaning.regressions import ORDINARY, WEIGHTED, ErrorMoment, with_normal_errors
from slr_sym.reader.meaning.scope import Variant
from slr_sym.reader.meaning.vocabulary import ESTIMATE_OF, PARAMETER_OF, ROLES
from slr_sym.reader.readings import Claim, Interpretation, interpretations

MAX_EDITS = 120
QUICK_READINGS = 24  # of an edited formula, or in a special case
LONG = 6  # symbols
ELSEWHERE = "it does not seem to be about regression"
_DATUM = re.compile(r"[xyXYnN](_.*|\*)?")
_OPPOSITE = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<="}
_PARAMETERS = [ROLES[role] for role in ESTIMATE_OF]
_DATA_OF_A_LINE = {"x", "x_i", "epsilon", "epsilon_i", "u", "u_i"}


class Nature(Enum):
    """What kind of statement a link was found to be."""

    CLAIM = auto()
    UNREAD = auto()
    MODEL = auto()
    DEFINITION = auto()
    APPROXIMATION = auto()
    LAW = auto()
    WRONG_FREEDOM = auto()  # a law with the wrong degrees of freedom


class Support(NamedTuple):
    """A reading under which a link is proved, and the special case that it takes, if any."""

    link: Interpretation
    case: Case | None = None

    @property
    def verdict(self) -> Verdict:
        """The proof, with its conditions."""
        return self.link.verdict(self.case.given if self.case else ())


@dataclass(frozen=True)
class Evidence:
    """A link in its place. It is used at once, since the document's context goes on changing."""

    claim: Claim
    context: Context
    around: Surroundings
    nature: Nature = Nature.CLAIM
    remark: str = ""  # what was found along with its nature
    caveats: tuple[str, ...] = ()  # why, where it stands, a failure may be no mistake
    settled: Choices = field(default_factory=dict)  # by the earlier links of its chain
    previous: Evidence | None = None  # the link before it, if that was proved
    stands_alone: bool = False  # it is its chain's only link

    def about(self, claim: Claim) -> Evidence:
        """The evidence for another claim in the same place."""
        return Evidence(claim, self.context, self.around, caveats=self.caveats)

    def found_to_be(self, nature: Nature, remark: str = "") -> Evidence:
        """The same link, known to be no plain claim."""
        return replace(self, nature=nature, remark=remark)

    def doubting(self, caveat: str) -> Evidence:
        """The same, with one more reason why a failure may be no mistake."""
        return replace(self, caveats=(*self.caveats, caveat))

    def where_meant(self) -> Evidence:
        """What fails in a special model from an earlier section is judged in the ordinary one."""
        regression = self.context.regression
        has_moved_on = (
            regression.fit not in (ORDINARY, WEIGHTED) and self.around.stated_in != self.context.section
        )
        if self.nature is not Nature.CLAIM or not has_moved_on or (self.is_readable and self.support):
            return self
        return replace(self, context=replace(self.context, regression=regression.refitted(ORDINARY)))

    # Readings

    def readings(
        self, claim: Claim | None = None, variant: Variant | None = None
    ) -> Iterator[Interpretation]:
        """The likelier readings of the link, or of another claim in its place."""
        with suppress(Unreadable):
            yield from islice(
                interpretations(claim or self.claim, self.context, variant, self.settled), QUICK_READINGS
            )

    def holding(self, claim: Claim | None = None, variant: Variant | None = None) -> Interpretation | None:
        """The first of those readings that is well formed and proved."""
        return next(
            (found for found in self.readings(claim, variant) if _is_sound(found) and found.holds()), None
        )

    @cached_property
    def _likeliest(self) -> Interpretation | str:
        try:
            return next(interpretations(self.claim, self.context, None, self.settled))
        except Unreadable as problem:
            return str(problem)

    @property
    def is_readable(self) -> bool:
        """Whether it has any reading."""
        return not isinstance(self._likeliest, str)

    @property
    def problem(self) -> str:
        """Why it has no reading."""
        return self._likeliest if isinstance(self._likeliest, str) else ""

    @property
    def first(self) -> Interpretation:
        """Its likeliest reading."""
        if isinstance(self._likeliest, str):
            raise Unreadable(self._likeliest)
        return self._likeliest

    @cached_property
    def _every_reading(self) -> tuple[list[Interpretation], str]:
        found: list[Interpretation] = []
        try:
            found.extend(interpretations(self.claim, self.context, None, self.settled))
        except TooManyReadings as limit:
            return found, str(limit)
        return found, ""

    @cached_property
    def _holding_readings(self) -> list[Interpretation]:
        if self.first.holds(thorough=True):
            return [self.first]
        return [found for found in self._every_reading[0][1:] if found.holds()]

    # In its favour

    @cached_property
    def support(self) -> Support | None:
        """A reading under which it holds: in general if there is one, and else in a special case."""
        if self.first.index_fault:
            return None
        for found in () if self.is_out_of_reach else self._holding_readings:
            if not found.index_fault and Usage.STRAINED not in found.reading.usages:
                return Support(found)
        stated_only = self.is_out_of_reach or self.claim.op != "=" or self.is_data or not self.is_regression
        return self._in_special_case(stated_only) or self._with_normal_errors() or self._by_other_convention()

    @cached_property
    def is_out_of_reach(self) -> bool:
        """Whether it seems true, but the kernel cannot prove it."""
        return (
            self.claim.op == "="
            and bool(self.first.on_probe())
            and self.first.verdict().status == "undecided"
        )

    @cached_property
    def strained(self) -> Interpretation | None:
        """A reading under which it holds, though few would read it so."""
        return next((found for found in self._holding_readings if not found.index_fault), None)

    def _in_special_case(self, stated_only: bool) -> Support | None:
        for case in special_cases(self.claim, self.first, self.context, self.around):
            for found in self.readings(variant=case.variant) if case.stated or not stated_only else ():
                is_likely = _is_sound(found) and not found.reading.choices.get(Question(Ambiguity.SAMPLE))
                if is_likely and found.holds(case.given, thorough=case.stated):
                    has_slip = case.unprompted and (
                        self._repair(repairs.slips) or (self._is_long and self._repair(repairs.swaps))
                    )
                    return None if has_slip else Support(found, case)
        return None

    def _with_normal_errors(self) -> Support | None:
        if not self.first.has_moments or self.first.verdict().status != "undecided":
            return None
        variant = self.first.reading.variant
        variant = variant._replace(regression=with_normal_errors(variant.regression))
        found = next(self.readings(variant=variant), None)
        case = Case("if the errors are normal", variant, stated=self.around.normal)
        return Support(found, case) if found and found.verdict() else None

    def _by_other_convention(self) -> Support | None:
        """σ̂² often changes its divisor from one section to the next without a word."""
        pins = (self.context.pins[family] for family in self.first.reading.pins_used - {"SSR"})
        if not any(pin.place.line and pin.place.section != self.context.section for pin in pins):
            return None
        variant = self.first.reading.variant._replace(pinned=False)
        found = self.holding(variant=variant)
        return Support(found, Case("under another convention", variant)) if found else None

    @cached_property
    def shifts_meaning(self) -> bool:
        """Whether it is proved only with another meaning for the term that joins it to the link before."""
        before = self.previous.support if self.previous else None
        if not (self.previous and before and self.support):
            return False
        earlier, later = before.link, self.support.link
        if _joins(earlier, later):
            return False
        again = self.holding(variant=earlier.reading.variant)
        redone = self.previous.holding(variant=later.reading.variant)
        return not ((again and _joins(earlier, again)) or (redone and _joins(redone, later)))

    # What it rests on

    @cached_property
    def moments_used(self) -> set[ErrorMoment]:
        """The moments of the errors that its sides depend on."""
        return rests_on(self.support.link if self.support else self.first)

    @property
    def unknown_moment(self) -> int:
        """The line that gives a moment that it depends on a value that cannot be followed, or 0."""
        unknown = self.around.errors.unknown
        return next((line for moment, line in unknown.items() if moment in self.moments_used), 0)

    @cached_property
    def disputed_moment(self) -> int:
        """The line of a refuted statement about the errors that would undo its proof, or 0."""
        errors = self.around.errors
        lines = [found.line for moment, found in errors.disputed.items() if moment in self.moments_used]
        if not lines or not self.support or self.support.case:
            return 0
        rival = Variant(errors.regression(self.around.fit, with_disputed=True))
        return 0 if self.holding(variant=rival) else lines[0]

    @property
    def lacks_sigma(self) -> bool:
        """Whether it sets σ against a moment, though the stated variance is not written with σ."""
        if not self.first.has_moments or sigma in contents(self.first.model.setting.variance):
            return False
        return sigma in contents(self.first.relation.gap) and not self._holding_readings

    # What it is about

    @property
    def in_scope(self) -> bool:
        """Whether it stands among formulas of regression."""
        return self.context.section in self.context.regression_sections

    @property
    def is_regression(self) -> bool:
        """Whether it is surely about regression, or is right or wrong in any subject."""
        reading, relation = self.first
        if self.in_scope or Trait.TELLING in reading.traits or {Trait.COEFFICIENT, Trait.X} <= reading.traits:
            return True
        is_plain = (
            not reading.doubts and Trait.OWN_DEFINITION not in reading.traits and not self.first.has_moments
        )
        return (
            is_plain
            and contains(relation.lhs, Total)
            and (contains(relation.rhs, Total) or relation.rhs == 0)
        )

    @property
    def is_elsewhere(self) -> bool:
        """Whether it belongs to some other subject, where the same letters mean other things."""
        reading = self.first.reading
        trivial = Trait.FIXED_MOMENT in reading.traits or (reading.free and Trait.X not in reading.traits)
        return bool(reading.guesses or trivial) and not self.is_regression

    @property
    def is_data(self) -> bool:
        """Whether it gives numbers, as x̄ = 3.2 and ŷ = 2 + 3x do."""
        left, _, right = self.claim
        written_right = {key(symbol).lower() for symbol in symbols_in(right)}
        if re.fullmatch("(hat )?[yY](_i)?", key(left)) and written_right < _DATA_OF_A_LINE:
            return has_measurements(right) or any(part.kind == "number" for part in terms(right))
        return any(
            has_measurements(a) or (is_numeric(a) and _is_lone(b)) for a, b in ((left, right), (right, left))
        )

    @property
    def sets_a_number(self) -> bool:
        """Σx² = 1 is data, since Σx² could be anything. Σhᵢᵢ = 1 is a claim, since Σhᵢᵢ is always 2."""
        return is_numeric(self.claim.right) and self.claim.right.text != "0" and self._varies

    @cached_property
    def _varies(self) -> bool:
        found = oracle.examples(self.first.relation, self.first.model.setting, tries=3)
        return len({example.lhs for example in found}) != 1

    @property
    def is_fixed(self) -> bool:
        """Whether nothing in it is random, or a moment."""
        sides = (self.first.relation.lhs, self.first.relation.rhs)
        return not any(random_sources(side) or contains(side, Moment) for side in sides)

    @property
    def is_constraint(self) -> bool:
        """Whether it ties undefined constants to a number, as Σcᵢ = 0 does."""
        return (
            self.stands_alone
            and bool(self.first.reading.free)
            and self.is_fixed
            and is_numeric(self.claim.right)
        )

    @cached_property
    def doubts(self) -> list[str]:
        """Why a failure may be the reading's fault, and not the author's."""
        (left, _, right), reading = self.claim, self.first.reading
        doubts = [*self.caveats, *reading.doubts]
        if not self.is_regression:
            doubts.append(ELSEWHERE)
        if self.around.foreign:
            doubts.append(f"the model on line {self.around.foreign} is not a simple regression")
        if _is_lone(left) and reading.words and all(word in _PARAMETERS for word in reading.words):
            doubts.append("it may be a restriction on the parameters")
        if self.claim.op == "=" and ((_is_lone(left) and _is_lone(right)) or _DATUM.fullmatch(key(left))):
            doubts.append("it may set a condition rather than make a claim")
        if (
            self.claim.op == "="
            and is_numeric(right)
            and not reading.traits & {Trait.TELLING, Trait.Y}
            and self._varies
        ):
            doubts.append("it may describe particular data")
        return doubts

    # Against it

    @cached_property
    def index_fault(self) -> str:
        """A lost or stray index: as it is first read, or in the only reading under which it holds."""
        if self.first.index_fault or self.support:
            return self.first.index_fault
        picks_a_value = key(self.claim.left) and key(self.claim.right)  # x = xᵢ
        return "" if picks_a_value else next((found.index_fault for found in self._holding_readings), "")

    @property
    def is_sure_of_indices(self) -> bool:
        """Whether a fault in its indices cannot be some other use of the symbols, such as a group's mean."""
        reading = self.first.reading
        is_plain = self.is_regression and not reading.free and not self.around.foreign
        return is_plain and (bool(reading.lost) or not reading.stray or bool(self._holding_readings))

    @cached_property
    def has_no_value(self) -> bool:
        """Whether it divides by something that is zero for all data."""
        return self.first.on_probe() is None and self.first.has_no_value()

    @cached_property
    def open_question(self) -> str:
        """Why it cannot be called false: some reading of it was not refuted, or not tried."""
        found, limit = self._every_reading
        if self.has_no_value:
            return limit
        standing = (link for link in found if not link.index_fault and link.may_hold())
        return next((link.verdict().reason or "it may hold" for link in standing), limit)

    @cached_property
    def misspelling(self) -> Claim | None:
        """The claim with an undefined symbol respelled, if it then holds."""
        if self.around.foreign or (self.is_readable and not self.first.reading.guesses):
            return None
        keys = {key(symbol) for side in (self.claim.left, self.claim.right) for symbol in symbols_in(side)}
        is_telling = any(spelled in self.context.roles or spelled.startswith("S_") for spelled in keys)
        return self._repair(lambda side: repairs.edited(side, repairs.misspelling)) if is_telling else None

    @cached_property
    def telling_slip(self) -> Claim | None:
        """The claim as one small edit makes it true, where that can hardly be chance."""
        is_foreign = self.around.foreign and Trait.X not in self.first.reading.traits
        if not self.is_regression or is_foreign:
            return None
        return self._mended(repairs.slips) or (self._mended(repairs.swaps) if self._is_long else None)

    @cached_property
    def slip(self) -> Claim | None:
        """The same, allowing any one symbol for another where nothing is in doubt."""
        return self.telling_slip or (None if self.doubts or self._is_long else self._mended(repairs.swaps))

    @property
    def holds_reversed(self) -> bool:
        """Whether it is an inequality that fails, and its opposite is a theorem."""
        left, op, right = self.claim
        if op not in _OPPOSITE or self.doubts or self.first.verdict().status != "refuted":
            return False
        opposite = next(self.readings(Claim(left, _OPPOSITE[op], right)), None)
        return bool(opposite and opposite.holds()) and not self.open_question

    @property
    def stray_index(self) -> str:
        """An index that stands on one side only, in no sum."""
        left, right = self.first.relation.lhs, self.first.relation.rhs
        for side, other in ((right, left), (left, right)):
            summed = any(isinstance(part, Total) for part in written(side))
            strays = free_indices(rows(side) - rows(other))
            if strays and not contains(side, Moment) and (side is right or summed):
                return str(strays[0])
        return ""

    @property
    def _is_long(self) -> bool:
        """Whether it is too long to be one symbol from a true formula by chance."""
        left, _, right = self.claim
        estimate = self.context.roles.get(key(left)) in PARAMETER_OF
        return len(symbols_in(left) + symbols_in(right)) + 2 * estimate >= LONG and not self.around.foreign

    def _mended(self, edits: repairs.Edit) -> Claim | None:
        reading = self.first.reading
        if self.claim.op != "=" or (
            _DATUM.fullmatch(key(self.claim.left)) and not reading.traits & {Trait.COEFFICIENT, Trait.TELLING}
        ):
            return None
        may_lack_hats = Trait.PARAMETER in reading.traits and not self.first.has_moments
        return self._repair(
            edits, [None, reading.variant._replace(at_estimates=True)] if may_lack_hats else [None]
        )

    def _repair(self, edits: repairs.Edit, variants: Iterable[Variant | None] = (None,)) -> Claim | None:
        left, op, right = self.claim
        candidates = [Claim(left, op, side) for side in islice(edits(right), MAX_EDITS)]
        if not _is_lone(left):
            candidates += [Claim(side, op, right) for side in islice(edits(left), MAX_EDITS)]
        for variant in variants:
            for candidate in candidates:
                if candidate.left != candidate.right and self.holding(candidate, variant):
                    return candidate
        return None


def _is_lone(side: Node) -> bool:
    """Whether it is one symbol or its square, and no call."""
    return bool(head(side)) and side.kind != "product"


def _is_sound(link: Interpretation) -> bool:
    return not (link.reading.lost or link.reading.stray or Usage.STRAINED in link.reading.usages)


def _joins(earlier: Interpretation, later: Interpretation) -> bool:
    """Whether two links agree on their common term. What holds for any line holds for the fitted one."""
    if (
        earlier.reading.in_logs != later.reading.in_logs
        or earlier.reading.unknown_estimates != later.reading.unknown_estimates
    ):
        return earlier.model.setting == later.model.setting
    term = earlier.relation.rhs
    same_model = replace(earlier.model.setting, errors="normal") == replace(
        later.model.setting, errors="normal"
    )
    return term == later.relation.lhs and (same_model or not contains(term, Moment))
