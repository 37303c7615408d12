"""Telling a definition from a claim, when a chain starts with a lone symbol."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from slr_sym.checker.details import DATA
from slr_sym.checker.evidence import Evidence
from slr_sym.checker.findings import Status
from slr_sym.checker.placed_link import Nature
from slr_sym.checker.prose import Wording
from slr_sym.checker.rules import Ground, Ruling, overruled, rule_on
from slr_sym.reader.latex.chains import WrittenChain
from slr_sym.reader.latex.symbols import (
    SIZES,
    Head,
    has_measurements,
    head,
    is_numeric,
    key,
    operator,
    split_rows,
    sums_some_rows,
    symbols_in,
)
from slr_sym.reader.latex.syntax import Node, accent, name, product
from slr_sym.reader.meaning import calls, vocabulary
from slr_sym.reader.meaning.choices import Ambiguity, Question, Trait
from slr_sym.reader.meaning.context import Context, Definition, Pin, Place
from slr_sym.reader.meaning.vocabulary import PARAMETER_OF, Standing, Word
from slr_sym.reader.readings import Claim, Interpretation, likeliest

_ONE_FEWER = Node("sum", "", (SIZES[0], Node("signed", "-", (name("1"),))))
_DEFINES = re.compile(r"(?i)\b(let|(?:re)?define[ds]?|denote|write|put|set)\b[^.]*$")


def define(chain: WrittenChain, evidence: Evidence, new_only: bool = False) -> Ruling | None:
    """The ruling on the chain's first link, or None if it is a plain claim about a known quantity."""
    context, (left, _, right) = evidence.context, evidence.claim
    named = head(left)
    if named is None:
        return None
    if named.slot in evidence.around.rivals and not new_only:
        return learn(chain, evidence, named)
    if named.slot in context.learned:
        return None if new_only else _redefine(chain, evidence, named)
    if named.key.startswith("bar ") and named.rows and sums_some_rows(right):  # the mean of a group
        return learn(chain, evidence, named)
    if not named.rows and _numbers_an_old_column(left, context) and not evidence.holding():
        return learn(chain, evidence, named)
    known = likeliest(left, context)
    if named.parameters:
        word = vocabulary.scalar(named.key)
        scaled = word and calls.is_loss(word) and str(right).startswith(r"\frac{1}")
        return learn(chain, evidence, named) if scaled or _is_new_function(named, known, context) else None
    if known is None or (known.reading.free and not known.reading.words):
        column = vocabulary.column(named.key)
        is_reserved = named.key in context.roles or (
            column and column.standing is Standing.FIXED and not named.rows
        )
        return None if is_reserved else learn(chain, evidence, named)
    if new_only or context.upcoming(named.slot):
        return None
    if (f"{named.key}()", 0) in context.learned and not vocabulary.scalar(named.key):
        return (
            None if evidence.holding() else learn(chain, evidence, named)
        )  # Q(a, b), then its least value Q
    if Trait.MARKED_ESTIMATE in known.reading.traits:  # its meaning was a guess until now
        confirmed = rule_on(evidence) if evidence.holding() else None
        defined = learn(chain, evidence, named)
        return confirmed or defined
    if _is_deviation(named, right):
        if named.key == "y":  # the fitted values are then deviations too
            response, *rest = right.parts
            own = named._replace(key="hat y")
            place = Place(chain.links[0].line, context.section)
            context.learned[own.slot] = Definition(own, right.having(accent(r"\hat", response), *rest), place)
        return learn(chain, evidence, named)
    if _is_another_error(named, right) and not evidence.holding():
        return learn(chain, evidence, named)
    if words := _called_a_sample_moment(chain, evidence):
        return learn_on_the_words(chain, evidence, named, words)
    word = vocabulary.column(named.key) if named.rows else vocabulary.scalar(named.key)
    if (
        word is None
        or word not in known.reading.words[:1]
        or (word.standing is Standing.FIXED and not word.family)
    ):
        return None
    return _settle(chain, evidence, named, word)


def _numbers_an_old_column(symbol: Node, context: Context) -> bool:
    """Whether it is n₁, where an earlier section defined nᵢ."""
    if symbol.kind != "sub" or symbol.parts[1].kind != "number":
        return False
    old = context.learned.get((key(symbol.parts[0]), 1))
    return old is not None and old.place.section != context.section


def _is_new_function(named: Head, known: Interpretation | None, context: Context) -> bool:
    """Whether f(...) is the author's own function, and no operator, known function or product."""
    word = vocabulary.scalar(named.key)
    if (
        operator(named.key)
        or named.key in (*calls.LINES, "log")
        or named.key in context.roles
        or (word and calls.is_loss(word))
    ):
        return False
    if word and named.key in ("s", "S", "sigma") and len(named.parameters) == 1 and known is None:
        return named.key == "S" and not named.squared  # s²{pred} is a variance, and S(β) a sum of squares
    of_x = [key(parameter).lower() for parameter in named.parameters] == ["x"]
    return known is None or not word or (of_x and not word.telling and named.key not in ("n", "sigma"))


def _settle(chain: WrittenChain, evidence: Evidence, named: Head, word: Word) -> Ruling | None:
    """For a symbol with several usual meanings: which one it has here, or a new one, or a slip."""
    context, link = evidence.context, chain.links[0]
    family, place = word.family or named.key, Place(link.line, context.section)
    pin = context.pins.get(family)
    if link.right.tree is None:
        return None if word.standing is Standing.FIXED else learn(chain, evidence, named)
    if pin and not pin.place.line:  # the user chose
        return None
    if (
        pin
        and pin.place.section == context.section
        and head(link.right.tree)
        and link.right.tree.kind != "product"
    ):
        return None  # s² = σ̂² compares two symbols that are settled
    if pin and pin.symbol != named.key and word.standing is not Standing.FIXED and not evidence.holding():
        if replace(evidence, context=replace(context, pins={})).holding():
            return learn(chain, evidence, named)  # another of its family keeps the meaning that it was given
    elif pin and (pin.place.line != link.line or pin.symbol != named.key):
        if family != "t" and evidence.holding():
            return None
        if word.standing is Standing.FIXED:
            is_same_place = pin.symbol == named.key and pin.place.section == context.section
            holds_otherwise = replace(evidence, context=replace(context, pins={})).holding()
            return learn(chain, evidence, named) if holds_otherwise and not is_same_place else None
    others = {other: kept for other, kept in context.pins.items() if other != family}
    unbound = replace(evidence, context=replace(context, pins=others))
    if found := unbound.holding():
        if family == "t":
            return rule_on(unbound)
        context.pins[family] = Pin(
            found.reading.choices.get(Question(Ambiguity.CONVENTION, family), 0), place, named.key
        )
        settles = len(word.meanings) > 1
        return rule_on(
            unbound.found_to_be(Nature.DEFINITION, "; ".join(found.notes())) if settles else unbound
        )
    later = (Claim(evidence.claim.left, "=", side.tree) for side in chain.sides[2:] if side.tree)
    if word.standing is Standing.FIXED or any(unbound.holding(claim) for claim in later):
        return None
    ruling = rule_on(unbound.doubting("it may define the symbol"))
    if ruling.status.is_mistake or (ruling.status is Status.CONDITIONAL and evidence.in_scope):
        return ruling
    defined = learn(chain, evidence, named)
    is_a_statistic = named.key in ("t", "F") and evidence.in_scope and ruling.ground is Ground.IN_DOUBT
    return ruling if is_a_statistic else defined  # a wrong formula for it is not passed as a definition


def _redefine(chain: WrittenChain, evidence: Evidence, named: Head) -> Ruling | None:
    """For a symbol that the document defined before: a restatement, a slip, or a new use of the letter."""
    context, slot, link = evidence.context, named.slot, chain.links[0]
    old, around = context.learned[slot], evidence.around
    if link.right.tree is None:
        return None if old.place.section == context.section else learn(chain, evidence, named)
    is_fresh = (
        old.place.section != context.section
        or link.sign.text == ":="
        or (around.item and around.defined_here.get(slot, 0) not in (0, *around.items) and not evidence.slip)
        or len(symbols_in(evidence.claim.right)) == 1  # Y' = √Y, then Y' = Y²
    )
    ruling = rule_on(evidence.doubting("it may define the symbol anew"))
    support, words = (
        ruling.evidence.support if ruling.status is Status.PROVED else None,
        _DEFINES.search(chain.lead),
    )
    if support and Trait.OWN_DEFINITION in support.link.reading.traits:
        if not support.link.reading.choices.get(Question(Ambiguity.STALE, named.key)):
            context.learned[slot] = old._replace(place=old.place._replace(section=context.section))
            return ruling
    elif ruling.status not in (Status.UNDECIDED, Status.PROVED) and not (is_fresh or words):
        return ruling
    del context.learned[slot]
    anew = define(chain, replace(evidence))
    if slot not in context.learned and evidence.is_data:
        context.learned[slot] = old
    if words and ruling.status.is_mistake and not is_fresh and anew and anew.status is Status.DEFINITION:
        return overruled(ruling, Wording(defining=words[1]))
    return anew


def is_one_of_rivals(evidence: Evidence, listed: Sequence[Claim]) -> bool:
    """Whether it is among `listed` formulas for one estimator, which are not all meant as least squares."""
    if len(listed) < 2 or evidence.context.roles.get(key(evidence.claim.left)) not in PARAMETER_OF:
        return False
    others = [evidence.about(claim) for claim in listed]
    failing = [other for other in others if not other.holding()]
    return sum(not (other.is_readable and other.telling_slip) for other in failing) > 1


def learn_on_the_words(chain: WrittenChain, evidence: Evidence, named: Head, words: str) -> Ruling | None:
    """Define a symbol that has a meaning already, because the prose says to. A mistake still shows."""
    ruling = rule_on(evidence)
    defined = learn(chain, evidence, named)
    return overruled(ruling, Wording(defining=words)) if ruling.status.is_mistake else defined


def learn(chain: WrittenChain, evidence: Evidence, named: Head) -> Ruling | None:
    """Define the symbol by the first side that can be read."""
    context, link = evidence.context, chain.links[0]
    left, right = evidence.claim.left, link.right.tree
    if right and (is_numeric(right) or has_measurements(right)):
        return rule_on(evidence.found_to_be(Nature.DEFINITION, DATA))
    if right and named.key in map(key, symbols_in(right)) and not (named.rows or named.parameters):
        return rule_on(evidence.doubting("it may be an equation for the symbol"))
    place = Place(link.line, context.section)
    around = evidence.around
    if around.item and around.defined_here.get(named.slot, 0) not in (0, *around.items):
        around.rivals.add(named.slot)
    around.defined_here[named.slot] = around.item
    for body in (side.tree for side in chain.sides[1:]):
        if body is None or is_numeric(body) or _mentions_itself(named, body):
            continue
        itself = evidence.about(Claim(body, "=", body))
        if itself.is_readable:
            is_faulty = (
                body is right and itself.first.index_fault and itself.is_regression and not named.parameters
            )
            fault = rule_on(itself) if is_faulty else None
            context.learned[named.slot] = Definition(named, body, place)
            if body is not right:
                return None
            return fault or rule_on(evidence.found_to_be(Nature.DEFINITION, f"defines {left}"))
    context.learned[named.slot] = Definition(named, None, place)
    problem = evidence.about(Claim(right, "=", right)).problem if right else ""
    return rule_on(
        evidence.found_to_be(Nature.UNREAD, problem or f"it defines {left} in terms that could not be read")
    )


def _mentions_itself(named: Head, body: Node) -> bool:
    written = (split_rows(symbol) for symbol in symbols_in(body))
    return not named.parameters and any(
        key(base) == named.key and len(rows) == len(named.rows) for base, rows in written
    )


def _called_a_sample_moment(chain: WrittenChain, evidence: Evidence) -> str:
    """The word by which Sxy is brought in as the covariance, if it is also divided as one."""
    left, _, right = evidence.claim
    word = re.search(r"(?i)\w*variance", chain.lead)
    if not (word and key(left).startswith("S_")):
        return ""
    sums = (product(divisor, Node("brackets", "(", (right,))) for divisor in (SIZES[0], _ONE_FEWER))
    return word[0] if any(evidence.holding(Claim(left, "=", whole)) for whole in sums) else ""


def _is_another_error(named: Head, right: Node) -> bool:
    """eᵢ = xᵢuᵢ makes e an error with a form of its own, as no formula for a residual lacks y or a hat."""
    keys = [key(symbol) for symbol in symbols_in(right)]
    is_fitted = any(re.match("hat|bar|[yYbhe](?!ta)|beta|alpha", spelled) for spelled in keys)
    return named.key == "e" and len(named.rows) == 1 and len(keys) > 1 and not is_fitted


def _is_deviation(named: Head, right: Node) -> bool:
    """xᵢ = Xᵢ - X̄, as in many econometrics texts."""
    capital = named.key.upper()
    keys = [key(s) for s in symbols_in(right)]
    return named.key in ("x", "y") and right.kind == "sum" and keys == [f"{capital}_i", f"bar {capital}"]
