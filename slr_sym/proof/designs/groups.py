"""Steps for sums of squares within and between groups."""

from __future__ import annotations

import itertools
from typing import Any

from slr_sym.document.blocks import Display
from slr_sym.document.prose import listed, say
from slr_sym.kernel import Undecided
from slr_sym.language import nodes as node
from slr_sym.language.build import E, Var, add, group, multiply, split_sign
from slr_sym.language.groups import group_count, group_mean, group_size
from slr_sym.language.indicators import Holds, same_group
from slr_sym.language.nodes import ZERO, Expression, Relation, Total, i, j, rows, substitute
from slr_sym.language.walk import contains, contents, degree, random_sources, written
from slr_sym.proof import moment_rules, rearranging
from slr_sym.proof.designs.finishing import advance, algebra_of, arrive, finish, in_names, simplest, sums_in
from slr_sym.proof.finding.move import replaced
from slr_sym.proof.rearranging import factored
from slr_sym.proof.textbook_form import length
from slr_sym.proof.working import Draft, Working


def grouping(expression: Expression) -> node.Column | None:
    """The column whose values make the groups, if it speaks of any."""
    return next((pair[0].column for part in contents(expression) if (pair := same_group(part))), None)


class GroupSteps:
    """Its sums are over the rows, so a group's term counts once for each member."""

    def __init__(self, page: Draft, given: tuple[Relation, ...], by: node.Column, whole: Expression) -> None:
        self.page, self.given, self.by = page, given, by
        self.size, self.count = group_size(by), group_count(by)
        page.say("Let the group of row {} be the rows with its value of {}. Its size and mean are", i, by)
        entries = (part for part in contents(whole) if isinstance(part, node.Entry) and grouping(part))
        self.names = names = dict.fromkeys([self.size[i], *(entry.column[i] for entry in entries)])
        page.written.append(Display(tuple(Relation(name, "=", node.unfolded(name)) for name in names)))

    def _start(self, first: Expression) -> Working:
        return self.page.start(first, given=self.given)

    def _is_zero(self, expression: Expression) -> bool:
        algebra = algebra_of(self._start(ZERO), expression)
        return algebra.is_zero(algebra.value(expression))

    def _is_shared(self, value: Expression) -> bool:
        """Whether it is the same in all the rows of a group."""
        return self._is_zero(Holds("=", self.by[i], self.by[j]) * (value - substitute(value, {i: j})))

    def identity(self, claim: Relation) -> Working:
        """A partition of a sum of squares; or both sides multiplied out until they meet."""
        if (found := self._partition(claim)) is not None:
            return found
        self.page.say("Then")
        working = self._start(claim.lhs)
        backwards = self._reductions(claim.rhs)
        for line, reason, *items in self._reductions(claim.lhs):
            advance(working, line, reason, *items)
        before = [claim.rhs, *(line for line, *_ in backwards)]
        advance(working, before[-1], "rearrange")
        for line, (_, reason, *items) in zip(before[-2::-1], backwards[::-1], strict=True):
            advance(working, line, "write as squares" if reason == _SPLIT else reason, *items)
        return arrive(working, claim.rhs)

    def _reductions(self, line: Expression) -> list[tuple[Any, ...]]:
        steps: list[tuple[Any, ...]] = []
        if (split := rearranging.split_sums(line)) != line:
            steps.append((line := split, _SPLIT))
        if pooled := {each: new for each in sums_in(line) if (new := self._pooled(each)) != each}:
            stated = listed(Relation(each, "=", new) for each, new in pooled.items())
            steps.append((replaced(line, pooled), "group by group, {}", stated))
        return steps

    def _pooled(self, each: Total) -> Expression:
        """Against what a group shares, a value may give way to its group's mean."""
        shared, own = factored(each.body).partition(lambda base: not self._is_shared(base))
        match own.powers:
            case ((node.Entry(column=column), 1),) if not rows(each) and shared.powers:
                if (level := group_mean(column, self.by)[i]) in self.names:
                    return Total(i, (shared * factored(level)).written())
        plain = simplest(each, self._start(ZERO))
        return plain if not sums_in(plain) and grouping(each) else each

    def _partition(self, claim: Relation) -> Working | None:
        """Σ(u + v)² = Σu² + Σv², where u sums to zero in each group, and v is the same throughout one."""
        signed = [(side, *split_sign(t)) for side in (0, 1) for t in _terms((claim.lhs, claim.rhs)[side])]
        bases = [_squared(term) for _, _, term in signed]
        for whole, within, between in itertools.permutations(range(3)) if len(signed) == 3 else ():
            s, u, v = bases[whole], bases[within], bases[between]
            if s is None or u is None or v is None or not self._is_shared(v):
                continue
            for sign_u, sign_v in itertools.product((1, -1), repeat=2):
                if self._is_zero(s - sign_u * u - sign_v * v) and self._is_zero(Total(i, u * v)):
                    terms = [signed[place][2] for place in (whole, within, between)]
                    return self._added_squares(claim, terms, u, v, sign_u == sign_v)
        return None

    def _added_squares(
        self, claim: Relation, terms: list[Expression], u: Expression, v: Expression, is_sum: bool
    ) -> Working:
        whole, within, between = terms
        self.page.say("The factor {} is the same throughout a group, so", v)
        inside = Total(j, Holds("=", self.by[j], self.by[i]) * substitute(u, {i: j}))
        cross = self._start(Total(i, u * v))
        advance(cross, Total(i, v / self.size[i] * inside), "sum one group at a time")
        advance(cross, ZERO, "deviations from a mean sum to zero")
        orthogonal = cross.lemma()
        self.page.say("Therefore")
        working, twice = self._start(whole), 2 * Total(i, u * v)
        advance(
            working,
            Total(i, (group(u) + v if is_sum else group(u) - v) ** 2),
            "add and subtract the group's mean",
        )
        advance(
            working, (within + twice if is_sum else within - twice) + between, "square, and sum term by term"
        )
        advance(working, within + between, "by {}", orthogonal)
        if claim.lhs == whole:
            return arrive(working, claim.rhs)
        partition = working.lemma()
        self.page.say("That is,")
        working = self._start(claim.lhs)
        advance(working, claim.rhs, "by {}", partition)
        return working

    def moment(self, moment: Expression) -> Working:
        """A moment of what is linear in single responses and their means, or the mean of a sum of squares."""
        if all(degree(operand) <= 1 for operand in moment.args):
            self.page.say("Then")
            return self._linear(moment)
        outside, random = factored(moment.args[0]).partition(random_sources)
        base = _squared(random.written())
        if not isinstance(moment, node.Expect) or base is None or degree(base) != 1:
            raise Undecided("it is not the mean of a sum of squares")
        self.page.say("We first find {}:", Var(base))
        spread = self._linear(Var(base)).lemma()
        self.page.say(
            "The terms {} add up to one in each group, so the number of groups is", 1 / self.size[i]
        )
        self.page.written.append(Display((Relation(self.count, "=", node.unfolded(self.count)),)))
        self.page.say("Therefore")
        working, centre = self._start(moment), self._start(ZERO).model.collect(E(base))

        def summed(*terms: Expression) -> Expression:
            return multiply([outside.written(), Total(i, add(terms))])

        if centre == 0:
            advance(working, summed(Var(base)), "each term has mean zero")
        else:
            advance(working, summed(Var(base), E(base) ** 2), "a mean square is variance plus squared mean")
            advance(working, summed(Var(base), centre**2), "{}", Relation(E(base), "=", centre))
        advance(working, replaced(working.line, {Var(base): spread.statement.rhs}), "by {}", spread)
        return finish(working, [self.count])

    def _linear(self, moment: Expression) -> Working:
        working = self._start(moment)
        if isinstance(moment, node.Expect):
            advance(working, moment_rules.linearity(moment), "expectation is linear")
        elif (spread := moment_rules.bilinearity(moment)) != moment:
            advance(working, spread, moment_rules.bilinear_reason([moment]))
        if working.line == moment:  # a single mean
            advance(
                working,
                rearranging.unfold(moment, lambda p: bool(grouping(p) and random_sources(p))),
                "definition of the mean",
            )
        moments = [part for part in written(working.line) if isinstance(part, node.Moment)]
        values = {each: self._value(each, working) for each in moments}
        weights = say(
            "weights {} on uncorrelated errors", 1 / self.size[min(rows(moment), key=str, default=i)]
        )
        advance(
            working,
            replaced(working.line, values),
            "{}",
            "the model" if isinstance(moment, node.Expect) else weights,
        )
        if length(final := self._value(working.line, working)) < length(working.line):
            advance(working, final, "simplify")
        return working

    def _value(self, expression: Expression, working: Working) -> Expression:
        """In the sizes of the groups, and otherwise as a textbook has it."""
        sizes = [self.size[row] for row in rows(expression)]
        forms = [in_names(expression, sizes, working), working.model.collect(expression)]
        plain = {node.unfolded(size): size for size in sizes}
        forms.append(rearranging.apply_equations(forms[1], [Relation(a, "=", b) for a, b in plain.items()]))
        return min((form for form in forms if not contains(form, node.Moment)), key=length)


_SPLIT = "multiply out, and sum term by term"


def _terms(side: Expression) -> tuple[Expression, ...]:
    return side.args if isinstance(side, node.Plus) else (side,)


def _squared(term: Expression) -> Expression | None:
    """What a sum of squares squares, in row i."""
    while isinstance(term, node.Named):
        term = term.definition
    match term:
        case Total(body=node.Power(args=(base, exponent))) if exponent == 2 and not rows(term):
            return base
    return None
