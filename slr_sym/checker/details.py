"""The words of a finding, for each ground in `rules.py` that needs more than a fixed phrase."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress

from slr_sym import kernel
from slr_sym.checker import repairs
from slr_sym.checker.evidence import Evidence, Support
from slr_sym.errors import InputError
from slr_sym.language.nodes import Moment, definition_of
from slr_sym.language.walk import contains
from slr_sym.reader.latex.symbols import head, symbols_in
from slr_sym.reader.readings import Claim
from slr_sym.typeset import latex, text

DATA = "its numbers are data, not a claim"


def _support(evidence: Evidence) -> Support:
    assert evidence.support
    return evidence.support


def _terms(evidence: Evidence) -> list[str]:
    """All that a proof rests on: its conditions, assumptions, citations, model and reading."""
    support, notation = _support(evidence), evidence.context.notation
    verdict, case = support.verdict, support.case
    needs = [need for need in verdict.conditions if not (case and need in case.given)]
    terms = []
    if needs:
        terms.append("provided " + " and ".join(text(c, notation) + " in every row" * c.every for c in needs))
    if verdict.assumptions:
        terms.append("assuming that " + ", ".join(verdict.assumptions))
    terms += [f"citing {fact}" for fact in verdict.cited]
    return terms + [note for note in support.link.notes() if not (case and note in case.says)]


def proof(evidence: Evidence) -> str:
    """The hypotheses that it takes from the notes, and then its other terms."""
    case = _support(evidence).case
    return "; ".join([case.says, *_terms(evidence)] if case else _terms(evidence))


def special_case(evidence: Evidence) -> str:
    """The case, with any words that announced it."""
    case = _support(evidence).case
    assert case
    prompt = f' (the notes say "{case.words}")' if case.words else ""
    return "; ".join([f"holds only {case.says}{prompt}", *_terms(evidence)])


def lost_hat(evidence: Evidence) -> str:
    """The formula with estimates."""
    return (
        "it has a parameter or an error, where only its estimate makes it true. "
        f"A hat, or a term in the errors, is lost\nit holds as {evidence.lost_hat}"
    )


def index_fault(evidence: Evidence) -> str:
    """The symbol, and the formula with its index."""
    left, op, right = evidence.claim
    lost = evidence.first.reading.lost
    mended = Claim(repairs.with_indices(left, lost), op, repairs.with_indices(right, lost))
    is_mended = lost and left != right and evidence.holding(mended)
    return evidence.index_fault + (f"\nit holds as {mended}" if is_mended else "")


def counts(evidence: Evidence) -> str:
    """The value that the p of n - p must have."""
    counted = _support(evidence).link.reading.counts
    says = " and ".join(f"{letter} = {count}" for letter, count in counted.items())
    return "; ".join(filter(None, [f"holds if {says}", proof(evidence)]))


def not_the_model_here(evidence: Evidence) -> str:
    """The line of the model that is in force."""
    return f"holds in simple regression, which is not the model on line {evidence.around.foreign}"


def two_meanings(evidence: Evidence) -> str:
    """The term that changes its meaning."""
    return f"it holds only if {evidence.claim.left} means one thing here, and another in the link before"


def unknown_errors(evidence: Evidence) -> str:
    """The line that changed the assumption."""
    line = evidence.unknown_moment
    return f"it depends on the errors' moments, which line {line} changes in a way that cannot be followed"


def disputed_errors(evidence: Evidence) -> str:
    """The line that may have been meant as an assumption."""
    return f"it holds in the model, but not if line {evidence.disputed_moment} was meant as an assumption"


def strained(evidence: Evidence) -> str:
    """The reading that it needs."""
    assert evidence.strained
    return "it fails as usually read, and holds only " + "; ".join(evidence.strained.notes())


def lacks_brackets(evidence: Evidence) -> str:
    """The same, for a sum."""
    return f"a summand lacks its brackets\n{strained(evidence)}"


def failing_inequality(evidence: Evidence) -> str:
    """Why it is neither proved nor a mistake."""
    verdict = evidence.first.verdict()
    return (
        verdict.reason
        if verdict.status == "undecided"
        else "it does not hold for all data, so it may be a condition"
    )


def in_doubt(evidence: Evidence) -> str:
    """The first doubt."""
    return f"it fails as read, but {evidence.doubts[0]}"


def some_data_only(evidence: Evidence) -> str:
    """Data for which it fails, if any were found."""
    failure = _failure(evidence, "") if evidence.first.verdict().counterexample else ""
    return f"it does not hold for all data, so it can only be a condition\n{failure}".strip()


def misspelt(evidence: Evidence) -> str:
    """The undefined symbol, and the formula mended."""
    assert evidence.misspelling
    before, after = (
        Counter(symbols_in(c.left) + symbols_in(c.right)) for c in (evidence.claim, evidence.misspelling)
    )
    return f"{', '.join(map(str, before - after))} is not defined\nit holds as {evidence.misspelling}"


def stray_index(evidence: Evidence) -> str:
    """The index, and any mended formula."""
    return f"the index {evidence.stray_index} is on one side only, in no sum\n{_advice(evidence)}".strip()


def zero_divisor(evidence: Evidence) -> str:
    """With any mended formula."""
    return f"it divides by something that is zero for all data\n{_advice(evidence)}".strip()


def wrong_way_round(evidence: Evidence) -> str:
    """The data on which it fails."""
    return _failure(evidence, "it holds the other way round")


def refutation(evidence: Evidence) -> str:
    """The data on which it fails, how it was read, and what would be right."""
    return _failure(evidence, _advice(evidence))


def _failure(evidence: Evidence, advice: str) -> str:
    example = evidence.first.verdict().counterexample
    assert example is not None
    notes = evidence.first.notes()
    if evidence.settled.keys() & evidence.first.reading.asked.keys():
        notes.append("the links before it hold only when read so")
    lines = [evidence.remark, example.describe(evidence.context.notation), "; ".join(notes), advice]
    return "\n".join(filter(None, lines))


def _advice(evidence: Evidence) -> str:
    edit = evidence.slip
    known = "" if edit and edit.left == evidence.claim.left else _right_formula(evidence)
    return known or (f"it holds as {edit}" if edit else "")


def _right_formula(evidence: Evidence) -> str:
    first, left = evidence.first, evidence.claim.left
    quantity = first.relation.lhs
    if not head(left) or first.reading.free:
        return ""
    with suppress(InputError, kernel.Undecided):
        known = definition_of(quantity)
        formula = first.model.collect(quantity) if known is None or contains(quantity, Moment) else known
        if formula != quantity:
            return f"the right formula is {left} = {latex(formula, evidence.context.notation)}"
    return ""
