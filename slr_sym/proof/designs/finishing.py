"""The end that these chains share: split the sums, put in those that are known, and simplify."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from slr_sym.document.prose import listed, say
from slr_sym.kernel import Algebra, Ratio, Undecided
from slr_sym.kernel.supposing import Supposing
from slr_sym.language import nodes as node
from slr_sym.language.build import group
from slr_sym.language.indicators import Indicator
from slr_sym.language.nodes import ZERO, Expression, Relation, i, n, rows
from slr_sym.language.walk import contains, written
from slr_sym.proof import rearranging
from slr_sym.proof.finding.move import replaced
from slr_sym.proof.hypotheses import on_data
from slr_sym.proof.rearranging import is_deviation, unordered
from slr_sym.proof.textbook_form import length, rearranged
from slr_sym.proof.working import Working

MAX_STATED = 3
"""Identities in one reason."""


def advance(working: Working, line: Expression, reason: str, *items: Any, minor: bool = False) -> None:
    """Write the line, unless it is the last one in another order."""
    if unordered(line) != unordered(working.line):
        working.follow("=", line, say(reason, *items), minor)


def algebra_of(working: Working, expression: Expression = ZERO) -> Supposing:
    """Normal forms under the chain's model and hypotheses."""
    algebra = Supposing(working.model.setting, rows(expression))
    algebra.assume([fact for fact in on_data(working.given, algebra.setting) if not fact.compares_rows])
    return algebra


def sums_in(line: Expression) -> list[node.Total]:
    """Each sum that is written in it, outermost first."""
    return [part for part in dict.fromkeys(written(line)) if isinstance(part, node.Total)]


def in_names(
    expression: Expression, names: Sequence[Expression], working: Working, keep_n: bool = True
) -> Expression:
    """Its normal form, with each name in place of one sum that it is linear in."""
    algebra = algebra_of(working, expression)
    value, *meanings = (algebra.value(each) for each in (expression, *names))
    holes: dict[Expression, Expression] = {}
    for position, name in enumerate(names):
        meaning = meanings[position]
        free = (key for key in algebra.atoms_in(meaning.num) if key not in algebra.atoms_in(meaning.den))
        solvable = [key for key in free if isinstance(key, node.Total) or (key == n and not keep_n)]
        for key in sorted(solvable, key=lambda key: (not contains(key, Indicator), key == n)):
            factor, rest = divmod(meaning.num, algebra.atoms[key])
            if key not in algebra.atoms_in(factor):
                holes[hole := node.Reserved(f"name {position}")] = name
                image = (algebra.atom(hole) * algebra.of(meaning.den) - algebra.of(rest)) / algebra.of(factor)
                value, *meanings = (_with(algebra, each, key, image) for each in (value, *meanings))
                break
    return rearranged(node.substitute(algebra.expression(value), holes))


def _with(algebra: Algebra, value: Ratio, atom: Expression, image: Ratio) -> Ratio:
    top, bottom = (
        algebra.sum(
            algebra.of(coefficient) * image ** sum(power for _, power in monomial)
            for monomial, coefficient in algebra.split(side, lambda key: key == atom)
        )
        for side in (value.num, value.den)
    )
    return top / bottom


def simplest(expression: Expression, working: Working, names: Sequence[Expression] = ()) -> Expression:
    """The shortest of its forms."""
    return min(_forms(expression, working, names), key=length)


def _forms(expression: Expression, working: Working, names: Sequence[Expression]) -> list[Expression]:
    """By school algebra; in these names and its own partial sums; and as a textbook has it."""
    partial = [each for each in sums_in(expression) if contains(each, Indicator) and not rows(each)]
    forms = [rearranged(expression)]
    for keep_n in (True, False) if names or partial else ():
        with suppress(Undecided):
            forms.append(in_names(expression, [*names, *partial], working, keep_n))
    with suppress(Undecided):
        forms.append(working.model.collect(expression, given=working.given))
    return forms


def put_in_sums(working: Working, names: Sequence[Expression] = ()) -> None:
    """Replace each sum that has a closed form, and state that as the reason."""
    while True:
        closed = []
        for each in (each for each in sums_in(working.line) if rows(each) <= rows(working.line)):
            if values := [form for form in _forms(each, working, names) if not sums_in(form)]:
                closed.append(Relation(each, "=", min(values, key=length)))
        if not closed:
            return
        if closed[0].lhs == working.first:
            _telescope(working, closed[0].rhs)
            return
        stated = closed[:MAX_STATED]
        line = replaced(working.line, {each.lhs: each.rhs for each in stated})
        working.follow("=", line, say("{}", listed(stated)))


def _telescope(working: Working, value: Expression) -> None:
    """To state the very sum that is asked for would show nothing."""
    if contains(working.line, (node.Entry, Indicator)) or rows(value):
        advance(working, value, "count the terms")
        return
    upper, lower = (rearranged(node.substitute(value, {n: last})) for last in (i, i - 1))
    advance(
        working,
        node.Total(i, group(upper) - lower if isinstance(upper, node.Plus) else upper - lower),
        "write each term as a difference",
    )
    advance(working, value, "the sum telescopes")


def finish(working: Working, names: Sequence[Expression] = ()) -> Working:
    """Take a line with no moments to its simplest form."""
    if not any(sums_in(each.body) for each in sums_in(working.line)):
        advance(working, rearranging.split_sums(working.line, is_deviation), "sum term by term", minor=True)
    put_in_sums(working, names)
    if length(final := simplest(working.line, working, names)) < length(working.line) - 0.5:
        advance(working, final, "simplify")
    return working


def arrive(working: Working, last: Expression) -> Working:
    """End the chain at the other side of a claim."""
    if working.line != last or not working.steps:
        is_same = working.steps and unordered(working.line) == unordered(last)
        if is_same:
            step = working.steps.pop()
            working.line = step.before
            return working.follow(step.op, last, step.reason, step.minor)
        names = (part for part in written(working.line - last) if isinstance(part, node.Entry))
        if any(name.definition is not None and not contains(name, Indicator) for name in names):
            raise Undecided("what is left is more than rearranging")
        working.follow("=", last, say("rearrange"))
    return working
