"""Which method a question gets. What none of them can do goes to the general search."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from slr_sym.document.prose import listed
from slr_sym.kernel import Undecided
from slr_sym.kernel.theorem import check_size, needs_signs
from slr_sym.language import nodes as node
from slr_sym.language.build import relation, relations
from slr_sym.language.indicators import Indicator
from slr_sym.language.nodes import Expression, Relation, term
from slr_sym.language.walk import contains, contents, degree, in_row, written
from slr_sym.proof import moment_rules, rearranging
from slr_sym.proof.blocks import Result
from slr_sym.proof.designs import double_sums, stated_x
from slr_sym.proof.designs.finishing import advance, arrive, finish, sums_in
from slr_sym.proof.designs.groups import GroupSteps, grouping
from slr_sym.proof.designs.linear_moments import work_out_moment
from slr_sym.proof.finding import solutions
from slr_sym.proof.finding.library import Library
from slr_sym.proof.finding.move import replaced
from slr_sym.proof.finding.moves import known_value
from slr_sym.proof.finding.query import Query
from slr_sym.proof.hypotheses import restated
from slr_sym.proof.working import Draft, StepError, Working


def work_out(page: Draft, subject: Any, given: Sequence[Any], library: Library) -> Working:
    """Write the steps for an expression or a claim. The last chain starts from it, and is left open."""
    goal: Expression | Relation
    if isinstance(subject, Relation):
        goal = replace(relation(subject), every=False)
    else:
        check_size(term(subject))
        goal = in_row(term(subject))
    before = list(page.written)
    with suppress(Undecided, StepError):
        if (working := _Methods(page, relations(given), library).chain(goal)) is not None and working.steps:
            return working
    page.written[:] = before
    return solutions.work_out(page, subject, given, library)


def _counts_rows(expression: Expression) -> bool:
    """Whether it has an indicator, or the number of a row as a value."""
    operators = (node.Plus, node.Neg, node.Times, node.Over, node.Power, node.Total)
    outer = (part for part in contents(expression) if isinstance(part, operators))
    return contains(expression, Indicator) or any(isinstance(p, node.Index) for o in outer for p in o.parts)


def _is_plain_mean(subject: Expression) -> bool:
    """Whether it is a mean that no covariance bears on."""
    return isinstance(subject, node.Expect) and degree(subject.args[0]) <= 1


class _Methods:
    def __init__(self, page: Draft, given: tuple[Relation, ...], library: Library) -> None:
        self.page, self.given, self.library = page, given, library

    def chain(self, goal: Expression | Relation) -> Working | None:
        if not isinstance(goal, Relation):
            return self._answer(goal, goal)
        if goal.op != "=":
            return double_sums.show(self.page, goal, self.given)
        by = grouping(goal.gap)
        if by is not None and not contains(goal.gap, node.Moment):
            return GroupSteps(self.page, self.given, by, goal.gap).identity(goal)
        is_binary = stated_x.binary_x(self.given) is not None
        if is_binary and stated_x.ONES not in contents(goal.rhs) and stated_x.ZEROS not in contents(goal.rhs):
            return None
        if contains(goal.rhs, node.Moment) or (working := self._answer(goal.lhs, goal.gap)) is None:
            return None
        return arrive(working, goal.rhs)

    def _answer(self, subject: Expression, whole: Expression) -> Working | None:
        is_about_data = contains(subject, node.Entry) and not contains(subject, Indicator)
        if is_about_data and any(map(stated_x.states_x, self.given)):
            return stated_x.work_out(self.page, subject, self.given, self._for_any_x)
        if (by := grouping(subject)) is not None:
            is_moment = isinstance(subject, node.Moment)
            return GroupSteps(self.page, self.given, by, subject).moment(subject) if is_moment else None
        if not contains(subject, node.Moment):
            return finish(self.page.start(subject, given=self.given)) if _counts_rows(whole) else None
        is_correlated = restated(self.page.model, self.given)[0].setting.correlated
        if _counts_rows(subject) or (is_correlated and not _is_plain_mean(subject)):
            return self._from_moments(subject)
        return None

    def _for_any_x(self, subject: Expression) -> tuple[Expression, Result]:
        """The course's result if it has one, and otherwise a lemma."""
        others = tuple(f for f in self.given if not stated_x.states_x(f))
        instance = known_value(subject, Query([subject], self.page.model, others, self.library))
        if instance is not None and isinstance(known := instance.known.prove(), Result):
            return instance.statement.rhs, known
        self.page.say("For any values of the predictor,")
        lemma = work_out(self.page, subject, others, self.library).lemma()
        return lemma.statement.rhs, lemma

    def _from_moments(self, subject: Expression) -> Working | None:
        """Each moment of a linear estimator has a chain, and the rest is algebra."""
        plan: list[tuple[Any, ...]] = []
        line = subject
        while names := [
            p for p in written(line) if node.definition_of(p) is not None and contains(p, node.Moment)
        ]:
            line = rearranging.unfold(line, names.__contains__)
            plan.append((line, "definition of {}", listed(dict.fromkeys(names))))
        squares = [p for p in written(line) if isinstance(p, node.Expect) and degree(p.args[0]) == 2]
        if squares:
            while names := [p for p in written(line) if isinstance(p, node.Named) and degree(p) == 2]:
                line = rearranging.unfold(line, names.__contains__)
                plan.append((line, "definition of {}", listed(dict.fromkeys(names))))
            if (inside := moment_rules.linearity(line)) != line and sums_in(inside):
                plan.append((line := inside, "expectation is linear"))
            squares = [p for p in written(line) if isinstance(p, node.Expect) and degree(p.args[0]) == 2]
            line = replaced(line, {each: moment_rules.second_moments(each) for each in squares})
            plan.append((line, "definition of variance"))
        moments = [part for part in dict.fromkeys(written(line)) if isinstance(part, node.Moment)]
        if any(degree(operand) > 1 or contains(operand, node.Moment) for m in moments for operand in m.args):
            return None
        if moments == [subject]:
            return work_out_moment(self.page, subject, self.given)
        lemmas: dict[Expression, Result] = {}
        means: list[Relation] = []
        for moment in moments:
            if _is_plain_mean(moment) and not contains(moment, Indicator):
                means.append(
                    Relation(moment, "=", self.page.start(moment, given=self.given).model.collect(moment))
                )
                continue
            self.page.say("Next we find {}:" if lemmas else "We first find {}:", moment)
            lemmas[moment] = work_out_moment(self.page, moment, self.given).lemma()
        self.page.say("Putting these together," if len(lemmas) > 1 else "Therefore")
        working = self.page.start(subject, given=self.given)
        for stage, reason, *items in plan:
            advance(working, stage, reason, *items)
        values = {moment: lemma.statement.rhs for moment, lemma in lemmas.items()}
        advance(working, replaced(working.line, {each.lhs: each.rhs for each in means}), "{}", listed(means))
        advance(working, replaced(working.line, values), "by {}", listed(lemmas.values()))
        return working if needs_signs(working.line) else finish(working)
