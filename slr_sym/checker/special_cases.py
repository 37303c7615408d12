"""The special cases in which a formula that fails in general may still be meant."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from slr_sym.checker.surroundings import Surroundings, Theme
from slr_sym.language.build import Eq, Ne, centred_sum, mean
from slr_sym.language.nodes import NEW, Entry, Relation, Sqrt, free_indices
from slr_sym.language.setting import beta0, beta1, epsilon, sigma, x, y
from slr_sym.language.walk import contains, contents, random_sources, written
from slr_sym.reader.latex.symbols import head, is_numeric, is_summation, key, symbols_in
from slr_sym.reader.latex.syntax import Node, factors
from slr_sym.reader.meaning.choices import Trait
from slr_sym.reader.meaning.context import Context
from slr_sym.reader.meaning.naming import undecorated
from slr_sym.reader.meaning.regressions import NO_SLOPE, ORDINARY, ORIGIN, WEIGHTED
from slr_sym.reader.meaning.scope import VarianceEstimate, Variant
from slr_sym.reader.meaning.vocabulary import ESTIMATE_OF
from slr_sym.reader.readings import Claim, Interpretation

RECENT_HYPOTHESES = 8


class Case(NamedTuple):
    """A special case: another variant of the reading, some hypotheses, or both."""

    says: str
    variant: Variant
    given: tuple[Relation, ...] = ()
    stated: bool = False  # the document assumes it, so what follows from it is proved
    unprompted: bool = False  # nothing in the document points to it, so a slip is the likelier cause
    words: str = ""  # the prose that points to it


def special_cases(
    claim: Claim, first: Interpretation, context: Context, around: Surroundings
) -> Iterator[Case]:
    """Those that could excuse the claim, likeliest first."""
    yield from _of_rows(first, around)
    yield from _of_estimates(claim, first, context, around.themes)
    yield from _of_designs(claim, first, context, around.themes)
    yield from _of_other_models(first, context, around)
    yield from _of_supposed_zeros(first, around)


def _of_supposed_zeros(first: Interpretation, around: Surroundings) -> Iterator[Case]:
    """After "assume x̄ = 0", what holds then is no mistake, even if it holds only as 0 = 0."""
    in_force = [h for h in around.zeros + around.hypotheses if h.sentence in (None, around.sentence)]
    given = tuple(dict.fromkeys(h.relation for h in in_force if not h.states(first.relation)))
    if around.zeros and given:
        yield Case("if " + " and ".join(map(repr, given)), first.reading.variant, given)


def _of_rows(first: Interpretation, around: Surroundings) -> Iterator[Case]:
    """Particular rows, and the section's own hypotheses."""
    variant, relation, themes = first.reading.variant, first.relation, around.themes
    if around.rows:
        yield Case("if " + " and ".join(map(repr, around.rows)), variant, around.rows, stated=True)
    indices = free_indices(relation.rows)
    if len(indices) == 2 and not around.rows:
        yield Case(f"if {indices[0]} ≠ {indices[1]}", variant, (Ne(*indices),), Theme.DISTINCT_ROWS in themes)
        if Theme.SAME_ROW in themes:
            yield Case(f"if {indices[0]} = {indices[1]}", variant, (Eq(*indices),), stated=True)
    yield from _hypotheses(first, around)
    for row in relation.rows if Theme.AT_MEAN in themes and len(relation.rows) == 1 else ():
        yield Case(f"if {Eq(x[row], mean(x))!r}", variant, (Eq(x[row], mean(x)),))


def _hypotheses(first: Interpretation, around: Surroundings) -> Iterator[Case]:
    """The constraints on its free symbols, the rest singly, then together. Never the claim itself."""
    recent = [h for h in around.hypotheses[-RECENT_HYPOTHESES:] if not h.states(first.relation)]
    constraints = [h for h in recent if h.free & first.reading.free]
    others = [h for h in reversed(recent) if not h.free]
    together = constraints + [h for h in others if h.sentence in (None, around.sentence)]
    for group in dict.fromkeys(map(tuple, filter(None, [constraints, *([h] for h in others), together]))):
        # One about a row that the claim does not name is about every row.
        given = [replace(h.relation, every=not h.relation.rows <= first.relation.rows) for h in group]
        says = " and ".join(
            f"{fact!r}{' in every row' if fact.every and free_indices(fact.rows) else ''} (line {h.line})"
            for fact, h in zip(given, group, strict=True)
        )
        in_force = all(h.sentence in (None, around.sentence) for h in group)
        yield Case(f"if {says}", first.reading.variant, tuple(given), in_force)
        if any(relation.rows and not relation.every for relation in given):
            every = tuple(replace(relation, every=len(relation.rows) == 1) for relation in given)
            yield Case(f"if {says}, in every row", first.reading.variant, every, in_force)


def _parameters_on_both_sides(first: Interpretation) -> bool:
    """Then both sides may vanish at the estimates, and hide a slip."""
    sides = (first.relation.lhs, first.relation.rhs)
    return all({beta0, beta1, sigma}.intersection(contents(side)) for side in sides)


def _may_lack_hats(claim: Claim, first: Interpretation, context: Context) -> bool:
    """Whether its parameters may stand for their estimates: not where it sets one against the other."""
    roles = {
        context.roles.get(key(symbol)) for side in (claim.left, claim.right) for symbol in symbols_in(side)
    }
    compares = not key(claim.right) and any(set(pair) <= roles for pair in ESTIMATE_OF.items())
    return Trait.PARAMETER in first.reading.traits and not (compares and _parameters_on_both_sides(first))


def _of_estimates(
    claim: Claim, first: Interpretation, context: Context, themes: dict[Theme, str]
) -> Iterator[Case]:
    """A parameter that stands for its estimate."""
    variant, traits, moments = first.reading.variant, first.reading.traits, first.has_moments
    if Trait.BARE_Y in traits and not moments and Trait.PARAMETER not in traits:
        yield Case("for the points of the fitted line", variant._replace(on_line=True))
    parts = (part for side in (first.relation.lhs, first.relation.rhs) for part in written(side))
    has_errors = any(isinstance(part, Entry) and part.column == epsilon for part in parts)
    lacks_hats, unprompted = _may_lack_hats(claim, first, context), _parameters_on_both_sides(first)
    if lacks_hats and not (moments and has_errors):
        at_estimates = variant._replace(at_estimates=True)
        yield Case("at β = β̂, the least squares estimates", at_estimates, unprompted=unprompted)
    unhatted = lacks_hats and not moments
    has_estimate = unhatted or bool(random_sources(first.relation.gap))
    is_unknown = Trait.SIGMA in traits and not moments and Theme.MINIMISING in themes
    for estimate in VarianceEstimate if has_estimate and is_unknown else ():
        says = f"with σ² replaced by its estimate {estimate.value}" + (" and β by β̂" if unhatted else "")
        yield Case(
            says, variant._replace(error_variance=estimate, at_estimates=unhatted), unprompted=unprompted
        )


def _of_designs(
    claim: Claim, first: Interpretation, context: Context, themes: dict[Theme, str]
) -> Iterator[Case]:
    """Centred data, a coefficient of zero, and the like. A formula that writes x̄ is not excused by x̄ = 0."""
    variant, relation, moments = first.reading.variant, first.relation, first.has_moments
    regression = variant.regression

    def allowed(theme: Theme, subject: str) -> bool:
        if not _writes(claim.right, subject, context):
            return True
        return theme in themes and not head(claim.left) and not _writes(claim.left, subject, context)

    def case(theme: Theme, says: str, variant: Variant, *given: Relation) -> Case:
        return Case(says, variant, given, unprompted=theme not in themes, words=themes.get(theme, ""))

    unhatted = _may_lack_hats(claim, first, context) and not moments
    no_intercept = variant._replace(regression=regression.refitted(ORIGIN), at_estimates=unhatted)
    origin = case(Theme.NO_INTERCEPT, "with no intercept", no_intercept)
    if Theme.NO_INTERCEPT in themes and regression.fit is ORDINARY:
        yield origin
    if allowed(Theme.CENTRED_X, "x"):
        yield case(Theme.CENTRED_X, "if x̄ = 0", variant, Eq(mean(x), 0))
    if Theme.CENTRED_Y in themes and allowed(Theme.CENTRED_Y, "y") and not moments:
        yield case(Theme.CENTRED_Y, "if ȳ = 0", variant, Eq(mean(y), 0))
        if allowed(Theme.CENTRED_X, "x"):
            yield case(Theme.CENTRED_Y, "if x̄ = 0 and ȳ = 0", variant, Eq(mean(x), 0), Eq(mean(y), 0))
    for theme, parameter, aside in (
        (Theme.NULL, beta1, ", the null hypothesis"),
        (Theme.NO_INTERCEPT, beta0, ""),
    ):
        if (moments or theme in themes) and allowed(theme, parameter.label):
            yield case(theme, f"if {theme}{aside}", variant, Eq(parameter, 0))
    if Theme.PREDICTION in themes and moments and NEW in relation.rows:
        says = "for the error in predicting a new observation"
        yield case(Theme.PREDICTION, says, variant._replace(predicting=True))
    if (
        Theme.SIGN in themes
        and not moments
        and any(contains(side, Sqrt) for side in (relation.lhs, relation.rhs))
    ):
        yield case(Theme.SIGN, "if the slope is positive", variant, centred_sum(x, y) > 0)
        yield case(Theme.SIGN, "if the slope is negative", variant, centred_sum(x, y) < 0)
    if regression.fit is ORDINARY:
        # Unannounced, n - 1 for n - 2 is a slip, though it is right for a line through the origin.
        counts = any(
            key(symbol) in ("n", "N") for side in (claim.left, claim.right) for symbol in symbols_in(side)
        )
        if not (counts or moments or is_numeric(claim.right)) and allowed(Theme.NO_INTERCEPT, "x"):
            yield origin._replace(unprompted=True)
        if Theme.NULL in themes:
            yield case(Theme.NULL, NO_SLOPE.says, variant._replace(regression=regression.refitted(NO_SLOPE)))


def _of_other_models(first: Interpretation, context: Context, around: Surroundings) -> Iterator[Case]:
    """The ordinary model, where the document has stated another. Stated errors are not given up quietly."""
    variant, regression = first.reading.variant, context.regression
    if regression.fit not in (
        ORDINARY,
        ORIGIN,
    ):  # plain β̂₁ may be kept for the simple fit, beside a marked one
        marked = any(undecorated(spelled) for spelled, _ in context.learned)
        yield Case(
            "for the estimates of the simple regression", variant._replace(fit=ORDINARY.model), stated=marked
        )
    if regression.fit not in (ORDINARY, WEIGHTED):
        yield Case("in the ordinary model", Variant(regression.refitted(ORDINARY)))
    if first.has_moments or regression.fit is WEIGHTED:
        plain = ORDINARY if regression.fit is WEIGHTED else regression.fit
        if plain is not regression:
            moved_on = around.errors_stated_in != context.section and not first.has_moments
            says = (
                "in the ordinary model, whose errors are not those stated"
                if first.has_moments
                else "in the ordinary model"
            )
            yield Case(says, Variant(plain), stated=moved_on)
        for found in around.errors.disputed.values():
            rival = Variant(around.errors.regression(around.fit, around.errors.disputed))
            yield Case(f"if line {found.line} was meant as an assumption", rival)
        for found in around.errors.lapsed.values():
            rival = Variant(around.errors.regression(around.fit, around.errors.lapsed))
            yield Case(f"if line {found.line} still applies", rival)


def stated_by(claim: Claim, roles: dict[str, str]) -> Theme | None:
    """The special case that x̄ = 0, β₁ = 0 or the like states."""
    if claim.op != "=" or claim.right.text != "0":
        return None
    by_role = dict.fromkeys(("beta1", "slope"), Theme.NULL) | dict.fromkeys(
        ("beta0", "intercept"), Theme.NO_INTERCEPT
    )
    by_symbol = {"bar x": Theme.CENTRED_X, "bar y": Theme.CENTRED_Y}
    if re.fullmatch(r"\\sum\S*(?: = 1\}\S*)? [xX]_i", str(claim.left)):
        return Theme.CENTRED_X
    return by_symbol.get(key(claim.left).lower()) or by_role.get(roles.get(key(claim.left), ""))


def _writes(side: Node, subject: str, context: Context) -> bool:
    """Whether a parameter is written, or the mean or plain sum of a column."""
    if subject not in ("x", "y"):
        return any(context.roles.get(key(symbol)) == subject for symbol in symbols_in(side))
    if any(re.fullmatch(f"(?i)bar {subject}(_.)?", key(symbol)) for symbol in symbols_in(side)):
        return True
    for parts in map(factors, side.walk()):
        for sign, body, after in zip(parts, parts[1:], (*parts[2:], None), strict=False):
            alone = after is None or after.kind == "op" or is_summation(after)
            if is_summation(sign) and alone and re.fullmatch(f"(?i){subject}(_.)?", key(body)):
                return True
    return False
