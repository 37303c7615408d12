"""The special cases in which a formula that fails in general may still be meant."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from slr_sym.checker.judging.attempts import Attempt, Claim
from slr_sym.checker.meaning.context import Context
from slr_sym.checker.meaning.naming import undecorated
from slr_sym.checker.meaning.record import Variant
from slr_sym.checker.meaning.symbols import head, is_numeric, is_summation, key, symbols_in
from slr_sym.checker.meaning.vocabulary import ESTIMATE_OF, NO_SLOPE, ORDINARY, ORIGIN
from slr_sym.checker.reading.syntax import Node, factors
from slr_sym.language.build import Eq, Ne, centred_sum, mean
from slr_sym.language.nodes import NEW, Entry, Relation, Sqrt, free_indices
from slr_sym.language.setting import beta0, beta1, epsilon, sigma, x, y
from slr_sym.language.walk import contains, contents, written

CENTRED_X, CENTRED_Y, NULL, NO_INTERCEPT, STANDARD = "x̄ = 0", "ȳ = 0", "β₁ = 0", "β₀ = 0", "standardised"
DISTINCT, SAME, AT_MEAN, SIGN = "i ≠ j", "i = j", "x = x̄", "sign"
ROBUST, PREDICTION = "robust", "prediction"

ANNOUNCEMENTS = {
    CENTRED_X: r"cent(?:e?r|er)(?:ed|ing)|demean|standardi[sz]ed",
    CENTRED_Y: r"cent(?:e?r|er)(?:ed|ing)|demean|standardi[sz]ed",
    STANDARD: r"standardi[sz]ed|z-scores",
    ROBUST: r"robust|heteros[ck]edastic|sandwich",
    PREDICTION: r"prediction interval|new observation|future",
    SIGN: r"positive|negative|\bsign\b",
    NULL: r"null (?:hypothesis|model)|reduced model|restricted model|intercept[- ]only",
    NO_INTERCEPT: r"(?:no|without(?: an| the| a)?|zero)[- ](?:intercept|constant)|through the origin",
}
"""The words by which prose announces each case."""


class Case(NamedTuple):
    says: str
    variant: Variant
    given: tuple[Relation, ...] = ()
    stated: bool = False  # the document assumes it, so what follows from it is proved
    unprompted: bool = False  # nothing in the document points to it, so a slip is the likelier cause


def special_cases(claim: Claim, first: Attempt, context: Context) -> Iterator[Case]:
    """Those that could excuse the claim. A formula that writes x̄ is not excused by x̄ = 0: it has a slip."""
    variant, seen, relation = first.reading.variant, first.reading.seen, first.relation
    sides = (relation.lhs, relation.rhs)
    moments = first.has_moments
    announced = context.cases

    indices = free_indices(relation.rows)
    if len(indices) == 2:
        yield Case(f"if {indices[0]} ≠ {indices[1]}", variant, (Ne(*indices),), DISTINCT in announced)
        if SAME in announced:
            yield Case(f"if {indices[0]} = {indices[1]}", variant, (Eq(*indices),), stated=True)
    yield from _hypotheses(first, context)
    for row in relation.rows if AT_MEAN in announced and len(relation.rows) == 1 else ():
        yield Case(f"if {Eq(x[row], mean(x))!r}", variant, (Eq(x[row], mean(x)),))

    if "bare y" in seen and not moments and "parameter" not in seen:
        yield Case("for the points of the fitted line", variant._replace(on_line=True))

    errors = any(
        isinstance(part, Entry) and part.column == epsilon for side in sides for part in written(side)
    )
    roles = {
        context.roles.get(key(symbol)) for side in (claim.left, claim.right) for symbol in symbols_in(side)
    }
    compares = any({parameter, estimate} <= roles for parameter, estimate in ESTIMATE_OF.items()) and not key(
        claim.right
    )
    # Where both sides are functions of the parameters, both may vanish at the estimates and hide a slip.
    identity = all({beta0, beta1, sigma}.intersection(contents(side)) for side in sides)
    unhatted = "parameter" in seen and not moments and not (compares and identity)
    if "parameter" in seen and not (moments and errors) and not (compares and identity):
        yield Case(
            "at β = β̂, the least squares estimates", variant._replace(at_estimates=True), unprompted=identity
        )
    if "sigma" in seen or moments:
        for estimate, says in (("s", "s²"), ("ML", "RSS/n")):
            yield Case(
                f"with σ² replaced by its estimate {says}" + " and β by β̂" * unhatted,
                variant._replace(error_variance=estimate, at_estimates=unhatted),
                unprompted=identity,
            )

    def allowed(case: str, subject: str) -> bool:
        if not _writes(claim.right, subject, context):
            return True
        return case in announced and not head(claim.left) and not _writes(claim.left, subject, context)

    origin = Case("with no intercept", variant._replace(regression=ORIGIN, at_estimates=unhatted))
    if NO_INTERCEPT in announced and variant.regression is ORDINARY:
        yield origin
    centred = [Eq(mean(x), 0), Eq(mean(y), 0)]
    if allowed(CENTRED_X, "x"):
        yield Case(f"if {CENTRED_X}", variant, (centred[0],), unprompted=CENTRED_X not in announced)
    if CENTRED_Y in announced and allowed(CENTRED_Y, "y") and not moments:
        yield Case(f"if {CENTRED_Y}", variant, (centred[1],))
        if allowed(CENTRED_X, "x"):
            yield Case("if x̄ = 0 and ȳ = 0", variant, tuple(centred))
    for case, parameter in ((NULL, beta1), (NO_INTERCEPT, beta0)):
        if (moments or case in announced) and allowed(case, parameter.label):
            says = f"if {case}" + ", the null hypothesis" * (case == NULL)
            yield Case(says, variant, (Eq(parameter, 0),), unprompted=case not in announced)

    if PREDICTION in announced and moments and NEW in relation.rows:
        yield Case("for the error in predicting a new observation", variant._replace(predicting=True))
    if SIGN in announced and not moments and any(contains(side, Sqrt) for side in sides):
        yield Case("if the slope is positive", variant, (centred_sum(x, y) > 0,))
        yield Case("if the slope is negative", variant, (centred_sum(x, y) < 0,))

    if variant.regression is ORDINARY:
        # Unannounced, n - 1 for n - 2 is a slip, though it is right for a line through the origin.
        counts = any(
            key(symbol) in ("n", "N") for side in (claim.left, claim.right) for symbol in symbols_in(side)
        )
        if not (counts or moments or is_numeric(claim.right)) and allowed(NO_INTERCEPT, "x"):
            yield origin._replace(unprompted=True)
        if NULL in announced:
            yield Case("in the model with no slope", variant._replace(regression=NO_SLOPE))
    elif context.regression is not ORDINARY:
        if context.regression is not ORIGIN:  # plain β̂₁ may be kept for the simple fit, beside a marked one
            marked = any(undecorated(spelled) for spelled, _ in context.learned)
            yield Case(
                "for the estimates of the simple regression",
                variant._replace(fit=ORDINARY.model),
                stated=marked,
            )
        moved_on = context.stated_in != context.section
        yield Case("in the ordinary model", Variant(ORDINARY), stated=moved_on)


def _hypotheses(first: Attempt, context: Context) -> Iterator[Case]:
    """The section's own: the constraints on the claim's free symbols, the rest singly, then together."""
    recent = [h for h in context.hypotheses[-8:] if h.relation != first.relation]
    constraints = [h for h in recent if h.free & first.reading.free]
    others = [h for h in reversed(recent) if not h.free]
    together = constraints + [h for h in others if h.sentence in (None, context.sentence)]
    for group in dict.fromkeys(map(tuple, filter(None, [constraints, *([h] for h in others), together]))):
        # One about a row that the claim does not name is about every row.
        given = [replace(h.relation, every=not h.relation.rows <= first.relation.rows) for h in group]
        says = " and ".join(f"{h.relation!r} (line {h.line})" for h in group)
        in_force = all(h.sentence in (None, context.sentence) for h in group)
        yield Case(f"if {says}", first.reading.variant, tuple(given), in_force)
        if any(relation.rows and not relation.every for relation in given):
            every = tuple(replace(relation, every=len(relation.rows) == 1) for relation in given)
            yield Case(f"if {says}, in every row", first.reading.variant, every, in_force)


def stated_by(claim: Claim, roles: dict[str, str]) -> str | None:
    """The special case that x̄ = 0, β₁ = 0 or the like states."""
    if claim.op != "=" or claim.right.text != "0":
        return None
    by_role = {"beta1": NULL, "slope": NULL, "beta0": NO_INTERCEPT, "intercept": NO_INTERCEPT}
    by_symbol = {"bar x": CENTRED_X, "bar y": CENTRED_Y}
    if re.fullmatch(r"\\sum\S*(?: = 1\}\S*)? [xX]_i", str(claim.left)):
        return CENTRED_X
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
