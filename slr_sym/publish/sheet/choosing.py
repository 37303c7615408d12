"""Which new questions a sheet sets: by its seed, from those that its selection has taught enough for."""

from collections.abc import Collection, Sequence
from functools import partial
from random import Random

from slr_sym.language.nodes import Relation
from slr_sym.proof import Derivation
from slr_sym.proof.finding.library import Library
from slr_sym.publish.selection import Selection
from slr_sym.publish.sheet import inference_variants, matrix_variants, mistakes, setting, variants
from slr_sym.publish.sheet.question import Candidate, Mistake
from slr_sym.publish.show_that import Problem

BANK = [*variants.BANK, *inference_variants.BANK, *matrix_variants.BANK, *mistakes.BANK]
_USUAL_COUNT = 6

About = tuple[Derivation, Candidate]
"""A question, after the result that it is about."""


def _staleness(option: About, picked: Sequence[About], asked_for: Collection[str]) -> tuple[int, ...]:
    """Least for a new topic, a result that was asked for, a kind that is rare so far, and a new result."""
    about, candidate = option
    return (
        any(other.topic == about.topic for other, _ in picked),
        about.name not in asked_for,
        sum(other.kind is candidate.kind for _, other in picked),
        any(other is about for other, _ in picked),
    )


def chosen(selection: Selection, chance: Random) -> list[About]:
    """Questions of mixed kinds, on every chosen topic that has any."""
    taught = {d.name: d for d in selection.in_order if selection.is_built_in(d)}
    asked_for = {d.name for d in selection.chosen if selection.is_built_in(d)}
    topics = {taught[name].topic for name in asked_for}
    left = [
        (taught[each.needs[-1]], each)
        for each in BANK
        if taught.keys() >= set(each.needs) and taught[each.needs[-1]].topic in topics
    ]
    chance.shuffle(left)
    count = max(len({about.topic for about, _ in left}), min(_USUAL_COUNT, (2 * len(left) + 2) // 3))
    picked: list[About] = []
    while len(picked) < count:
        best = min(left, key=partial(_staleness, picked=picked, asked_for=asked_for))
        left.remove(best)
        picked.append(best)
    return sorted(picked, key=lambda each: selection.in_order.index(each[0]))


def problem(
    candidate: Candidate,
    chance: Random,
    taught: Collection[str],
    library: Library,
    brief: bool,
    standing: Sequence[Relation],
) -> Problem:
    """The question, with its numbers drawn and its solution checked."""
    asked = candidate.make(chance, taught)
    if isinstance(asked, Mistake):
        return setting.mistake(asked, library, brief, standing)
    return setting.variant(asked, library, brief, standing)
