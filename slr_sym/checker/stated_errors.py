"""What a document has said of the errors' moments, and for how long each statement stands."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from slr_sym import kernel
from slr_sym.language.nodes import ZERO, Expression, Relation, i, rows
from slr_sym.language.setting import Assumption, sigma, w
from slr_sym.proof.model import Model
from slr_sym.proof.rearranging import factored
from slr_sym.reader.meaning.choices import SE_KIND
from slr_sym.reader.meaning.regressions import ORDINARY, WEIGHTED, ErrorMoment, Regression, assuming
from slr_sym.reader.readings import Interpretation

_USUAL: dict[ErrorMoment, Expression] = {
    ErrorMoment.MEAN: ZERO,
    ErrorMoment.VARIANCE: sigma**2,
    ErrorMoment.COVARIANCE: ZERO,
}
_ASSUMPTIONS = {
    ErrorMoment.MEAN: {Assumption.ZERO_MEAN, Assumption.STATED_MEAN},
    ErrorMoment.VARIANCE: {Assumption.CONSTANT_VARIANCE, Assumption.STATED_VARIANCE},
    ErrorMoment.COVARIANCE: {Assumption.UNCORRELATED, Assumption.STATED_COVARIANCE, Assumption.INDEPENDENT},
}


class Force(Enum):
    """How far a statement reaches."""

    LASTING = auto()  # until another takes its place
    PASSING = auto()  # to the end of its item or section, as after "if"
    DISPUTED = auto()  # it was judged as a claim and failed, but may have been meant as an assumption


class ErrorStatement(NamedTuple):
    """One moment's value, or None if it is said to differ in a way that cannot be followed."""

    value: Expression | None
    line: int
    force: Force
    item: int = 0  # of a list


@dataclass
class StatedErrors:
    """The statements that stand, by moment."""

    lasting: dict[ErrorMoment, ErrorStatement] = field(default_factory=dict)
    passing: dict[ErrorMoment, ErrorStatement] = field(default_factory=dict)
    disputed: dict[ErrorMoment, ErrorStatement] = field(default_factory=dict)
    lapsed: dict[ErrorMoment, ErrorStatement] = field(default_factory=dict)  # with an item of this section

    def take(self, moment: ErrorMoment, statement: ErrorStatement) -> None:
        """Put a statement in the place of those that it overrides."""
        self.disputed.pop(moment, None)
        if statement.force is Force.DISPUTED:
            self.disputed[moment] = statement
        elif statement.force is Force.PASSING:
            self.passing[moment] = statement
        else:
            self.passing.pop(moment, None)
            self.lasting[moment] = statement

    def restore(self, moment: ErrorMoment, before: int) -> bool:
        """Drop a statement that was made before some line. Says whether there was one."""
        stale = [
            held for held in (self.lasting, self.passing) if moment in held and held[moment].line < before
        ]
        for held in stale:
            del held[moment]
        return bool(stale)

    def end_section(self) -> None:
        """Forget all but the lasting statements."""
        self.passing, self.disputed, self.lapsed = {}, {}, {}

    def end_items(self, still_open: tuple[int, ...]) -> bool:
        """Set aside what was said in passing in other items. Says whether there was anything."""
        ended = {
            moment: found
            for moment, found in self.passing.items()
            if found.value is not None and found.item not in (0, *still_open)
        }
        self.lapsed |= ended
        self.passing = {moment: found for moment, found in self.passing.items() if moment not in ended}
        return bool(ended)

    @property
    def unknown(self) -> dict[ErrorMoment, int]:
        """The moments whose values cannot be followed, each with the line that says so."""
        standing = self.lasting | self.passing
        return {moment: found.line for moment, found in standing.items() if found.value is None}

    def regression(
        self, fit: Regression, also: Mapping[ErrorMoment, ErrorStatement] | None = None
    ) -> Regression:
        """The model with this mean function. A variance of σ²/wᵢ brings in weighted least squares."""
        standing = self.lasting | self.passing | dict(also or {})
        values = {
            moment: found.value
            for moment in ErrorMoment
            if (found := standing.get(moment))
            and found.value is not None
            and not _same(found.value, _USUAL[moment])
        }
        if fit is ORDINARY and _same(values.get(ErrorMoment.VARIANCE, ZERO), sigma**2 / w[i]):
            fit = WEIGHTED
            del values[ErrorMoment.VARIANCE]
        return assuming(fit, tuple(values.items()))


def _same(first: Expression, second: Expression) -> bool:
    return bool(factored(first) == factored(second))


def is_in_force(moment: ErrorMoment, value: Expression, model: Model) -> bool:
    """Whether a model has this value for a moment already."""
    try:
        kernel.prove(Relation(getattr(model.setting, moment.value), "=", value), model.setting)
    except kernel.Undecided:
        return False
    return True


def departures(model: Model) -> set[ErrorMoment]:
    """The usual assumptions that a model has given up: mean zero, one variance for all, no correlation."""
    setting = model.setting
    departs = {
        ErrorMoment.MEAN: setting.error_mean != ZERO,
        ErrorMoment.VARIANCE: bool(rows(setting.variance)),
        ErrorMoment.COVARIANCE: setting.covariance != ZERO,
    }
    return {moment for moment in ErrorMoment if departs[moment]}


def rests_on(link: Interpretation) -> set[ErrorMoment]:
    """The moments of the errors that the values of a link's sides depend on."""
    if not link.has_moments:  # an estimated standard error is built from a variance
        return {ErrorMoment.VARIANCE, ErrorMoment.COVARIANCE} if SE_KIND in link.reading.asked else set()
    gap = link.relation.gap
    try:
        used = kernel.prove(Relation(gap, "=", gap), link.model.setting).assumptions
    except kernel.Undecided:
        return set(ErrorMoment)
    return {moment for moment, assumptions in _ASSUMPTIONS.items() if assumptions & used}
