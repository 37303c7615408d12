"""Telling a definition from a claim, when a chain starts with a lone symbol."""

from __future__ import annotations

import re
from dataclasses import replace

from slr_sym.checker.findings import Status
from slr_sym.checker.judging.attempts import Attempt, Claim
from slr_sym.checker.judging.deciding import Decision, Outcome
from slr_sym.checker.meaning import calls, vocabulary
from slr_sym.checker.meaning.context import Context, Definition, Pin, Place
from slr_sym.checker.meaning.symbols import (
    SIZES,
    Head,
    has_measurements,
    head,
    is_numeric,
    key,
    operator,
    split_rows,
    symbols_in,
)
from slr_sym.checker.meaning.vocabulary import Standing, Word
from slr_sym.checker.reading.chains import Chain
from slr_sym.checker.reading.syntax import Node, accent, name, product

_ONE_FEWER = Node("sum", "", (SIZES[0], Node("signed", "-", (name("1"),))))
_DEFINES = re.compile(r"(?i)\b(?:let|define[ds]?|denote|write|put|set|now)\b[^.]*$")


def define(chain: Chain, decision: Decision, new_only: bool = False) -> Outcome | None:
    """The outcome of the chain's first link, or None if it is a plain claim about a known quantity."""
    context, left = decision.context, decision.claim.left
    named = head(left)
    if named is None:
        return None
    if named.slot in context.learned:
        return None if new_only else _redefine(chain, decision, named)
    known = next(decision.readings(Claim(left, "=", left)), None)
    if named.parameters:
        word = vocabulary.scalar(named.key)
        scaled = word and calls.is_loss(word) and str(decision.claim.right).startswith(r"\frac{1}")
        return learn(chain, decision, named) if scaled or _is_new_function(named, known, context) else None
    if known is None or (known.reading.free and not known.reading.words):
        column = vocabulary.column(named.key)
        reserved = named.key in context.roles or (
            column and column.standing is Standing.FIXED and not named.rows
        )
        return None if reserved else learn(chain, decision, named)
    if new_only or context.upcoming(named.slot):
        return None
    if (f"{named.key}()", 0) in context.learned and not vocabulary.scalar(named.key):
        return (
            None if decision.holding() else learn(chain, decision, named)
        )  # Q(a, b), and now its least value Q
    if "marked estimate" in known.reading.seen:  # its meaning was a guess until now
        found, defined = decision.holding(), learn(chain, decision, named)
        return Outcome(Status.PROVED, "; ".join(found.notes()), found) if found else defined
    if _is_deviation(named, decision.claim.right):
        if named.key == "y":  # the fitted values are then deviations too
            response, *rest = decision.claim.right.parts
            fitted = decision.claim.right.having(accent(r"\hat", response), *rest)
            own = named._replace(key="hat y")
            context.learned[own.slot] = Definition(own, fitted, Place(chain.links[0].line, context.section))
        return learn(chain, decision, named)
    if _is_sample_moment(chain, decision):
        return learn(chain, decision, named)
    word = vocabulary.column(named.key) if named.rows else vocabulary.scalar(named.key)
    if (
        word is None
        or word not in known.reading.words[:1]
        or (word.standing is Standing.FIXED and not word.family)
    ):
        return None
    return _settle(chain, decision, named, word)


def _is_new_function(named: Head, known: Attempt | None, context: Context) -> bool:
    """Whether f(...) is the author's own function, and no operator, known function or product."""
    word = vocabulary.scalar(named.key)
    if (
        operator(named.key)
        or named.key in calls.LINES
        or named.key in context.roles
        or (word and calls.is_loss(word))
    ):
        return False
    if word and named.key in ("s", "S", "sigma") and len(named.parameters) == 1 and known is None:
        return named.key == "S" and not named.squared  # s²{pred} is a variance, and S(β) a sum of squares
    of_x = [key(parameter).lower() for parameter in named.parameters] == ["x"]
    return known is None or not word or (of_x and not word.telling and named.key not in ("n", "sigma"))


def _settle(chain: Chain, decision: Decision, named: Head, word: Word) -> Outcome | None:
    """For a symbol with several usual meanings: which one it has here, or a new one, or a slip."""
    context, link = decision.context, chain.links[0]
    family, place = word.family or named.key, Place(link.line, context.section)
    pin = context.pins.get(family)
    if link.right.tree is None:
        return None if word.standing is Standing.FIXED else learn(chain, decision, named)
    if pin and not pin.place.line:  # the user chose
        return None
    if pin and pin.place.line != link.line and family != "t" and (found := decision.holding()):
        return Outcome(Status.PROVED, "; ".join(found.notes()), found) if not found.reading.counts else None
    if pin and word.standing is Standing.FIXED and pin.place.line != link.line:
        same = pin.symbol == named.key and pin.place.section == context.section
        unbound = replace(decision, context=replace(context, pins={}))
        return None if same or not unbound.holding() else learn(chain, decision, named)
    unbound = replace(
        decision, context=replace(context, pins={f: p for f, p in context.pins.items() if f != family})
    )
    if found := unbound.holding():
        if family != "t":
            context.pins[family] = Pin(found.reading.choices.get(family, 0), place, named.key)
        settles = len(word.meanings) > 1 and family != "t"
        return Outcome(Status.DEFINITION if settles else Status.PROVED, "; ".join(found.notes()), found)
    later = (Claim(decision.claim.left, "=", side.tree) for side in chain.sides[2:] if side.tree)
    if word.standing is Standing.FIXED or any(unbound.holding(claim) for claim in later):
        return None
    unbound.doubts = [*decision.doubts, "it may define the symbol"]
    found_otherwise = unbound.outcome()
    if found_otherwise.status.is_mistake or (
        found_otherwise.status is Status.CONDITIONAL and decision.in_scope
    ):
        return found_otherwise
    return learn(chain, decision, named)


def _redefine(chain: Chain, decision: Decision, named: Head) -> Outcome | None:
    """For a symbol that the document defined before: a restatement, a slip, or a new use of the letter."""
    context, slot = decision.context, named.slot
    old = context.learned[slot]
    if chain.links[0].right.tree is None:
        return None if old.place.section == context.section else learn(chain, decision, named)
    fresh = (
        old.place.section != context.section
        or _DEFINES.search(chain.lead)
        or chain.links[0].sign.text == ":="
        or len(symbols_in(decision.claim.right)) == 1  # Y' = √Y, then Y' = Y²
    )
    decision.doubts.append("it may define the symbol anew")
    found = decision.favourable()
    if found.status is Status.UNDECIDED and found.attempt and not fresh:
        found = decision.unfavourable(found.attempt)
    if found.status is Status.PROVED and found.attempt and "learned" in found.attempt.reading.seen:
        if not found.attempt.reading.choices.get(f"stale {named.key}"):
            context.learned[slot] = old._replace(place=old.place._replace(section=context.section))
            return found
    elif found.status not in (Status.UNDECIDED, Status.PROVED) and not fresh:
        return found
    del context.learned[slot]
    outcome = define(chain, decision)
    if slot not in context.learned and decision.is_data():
        context.learned[slot] = old
    return outcome


def learn(chain: Chain, decision: Decision, named: Head) -> Outcome | None:
    """Define the symbol by the first side that can be read."""
    context, link = decision.context, chain.links[0]
    right = link.right.tree
    if right and (is_numeric(right) or has_measurements(right)):
        return Outcome(Status.DEFINITION, "its numbers are data, not a claim")
    if (
        right and named.key in map(key, symbols_in(right)) and not (named.rows or named.parameters)
    ):  # an equation for it
        decision.doubts.append("it may hold only in a special case")
        return None
    slot, place = named.slot, Place(link.line, context.section)
    left = decision.claim.left
    context.defined_here.add(slot)
    for body in (side.tree for side in chain.sides[1:]):
        if (
            body is None
            or is_numeric(body)
            or (
                not named.parameters
                and any(
                    key(split_rows(s)[0]) == named.key and len(split_rows(s)[1]) == len(named.rows)
                    for s in symbols_in(body)
                )
            )
        ):
            continue
        if found := next(decision.readings(Claim(body, "=", body)), None):
            context.learned[slot] = Definition(named, body, place)
            if body is not right:
                return None
            if found.reading.lost and decision.is_regression(found) and not named.parameters:
                return decision.lost_index(found)
            return Outcome(Status.DEFINITION, f"defines {left}")
    context.learned[slot] = Definition(named, None, place)
    problem = replace(decision, claim=Claim(right, "=", right)).favourable().detail if right else ""
    return Outcome(Status.UNDECIDED, problem or f"it defines {left} in terms that could not be read")


def _is_sample_moment(chain: Chain, decision: Decision) -> bool:
    """Whether Sxy is brought in as the covariance, and divided as one."""
    left, _, right = decision.claim
    if not (key(left).startswith("S_") and re.search("(?i)variance", chain.lead)):
        return False
    sums = (product(divisor, Node("brackets", "(", (right,))) for divisor in (SIZES[0], _ONE_FEWER))
    return any(decision.holding(Claim(left, "=", whole)) for whole in sums)


def _is_deviation(named: Head, right: Node) -> bool:
    """xᵢ = Xᵢ - X̄, as in many econometrics texts."""
    capital = named.key.upper()
    keys = [key(s) for s in symbols_in(right)]
    return named.key in ("x", "y") and right.kind == "sum" and keys == [f"{capital}_i", f"bar {capital}"]
