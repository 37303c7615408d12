"""Whether a step uses the results that its reason cites.

The kernel proves each step from scratch, so "by (7)" needs a check of its own. Here the step is tried with
named quantities and moments left unopened, as unknowns. It must follow from the cited results, and must not
follow once any one of them is taken away. Nothing here makes a line true: it can only refuse a reason.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy

from slr_sym.kernel import Algebra, Ratio, Undecided
from slr_sym.kernel.ring import in_little_room, written_out
from slr_sym.kernel.summation import Rows
from slr_sym.kernel.theorem import needs_signs
from slr_sym.language import nodes as node
from slr_sym.language.build import add
from slr_sym.language.entries import entrywise
from slr_sym.language.matrices import Element, Trace
from slr_sym.language.matrix_setting import MatrixSetting
from slr_sym.language.nodes import Expression, Index, Relation, free_indices, rows, shape, substitute
from slr_sym.language.setting import Setting
from slr_sym.language.walk import contents, random_sources, written
from slr_sym.proof.matrices import unopened
from slr_sym.proof.other_columns import on_other_columns

MAX_TRIES = 200
"""Ways of solving the cited results for their unknowns, at each depth."""
_SUMMED = (Index("#0"), Index("#1"))


@dataclass(frozen=True)
class CitingStep:
    """A true step, with all that it may draw on."""

    claim: Relation
    cited: tuple[Relation, ...]
    setting: Setting
    given: tuple[Relation, ...] = ()
    stated: tuple[Relation, ...] = ()
    """Equations that the reason writes out."""
    mentioned: tuple[Expression, ...] = ()
    """Quantities that the reason names, and whose definitions it may therefore use."""
    estimates: tuple[Expression, ...] = ()
    """Their formulas are results, to be cited. They are not opened as mere definitions."""
    certificates: tuple[Expression, ...] = ()


def uses_its_citations(step: CitingStep) -> bool:
    """Whether the step needs each cited result, as it stands or applied to other columns."""
    if isinstance(step.setting, MatrixSetting):
        facts = step.given, step.mentioned, step.stated, step.certificates
        return unopened.needs_each(step.claim, step.cited, step.setting, *facts)
    if any(map(_has_matrix, (step.claim, *step.cited))):
        return all(_holds_subject(step.claim, fact) for fact in step.cited)
    if _scales(step):
        return True
    if len(step.cited) > 1:
        return any(map(_needs_each, _as_cited(step)))
    # Most steps use a result as it stands, and are settled before any name is opened.
    if _needs_each(step, deepest=2):
        return True
    (fact,) = step.cited
    instances = (replace(step, cited=(each,)) for each in on_other_columns(fact, step.claim, step.setting))
    return any(map(_needs_each, itertools.chain(instances, _as_cited(step))))


def _as_cited(step: CitingStep) -> Iterator[CitingStep]:
    yield step
    if step.stated:  # these may be consequences of what is cited, so they are not tried at first
        yield replace(step, given=step.given + step.stated)


def _needs_each(step: CitingStep, deepest: int | None = None) -> bool:
    # A result is nearly always meant in the obvious row, and trying it in every row is slow.
    has_indices = any(free_indices(fact.rows) for fact in (*step.cited, *step.given))
    for in_every_row in (False, True) if has_indices and deepest is None else (False,):
        for depth in itertools.islice(_depths(step), deepest):
            if _follows(step, step.cited, depth, in_every_row):
                others = itertools.combinations(step.cited, len(step.cited) - 1)
                return not any(_follows(step, fewer, depth, in_every_row) for fewer in others)
    return False


@dataclass(frozen=True)
class _Depth:
    """How far a reader is expected to look behind the names."""

    is_closed: Callable[[Expression], bool]
    works_moments: bool


def _name(part: Expression) -> Expression | None:
    if isinstance(part, node.Entry):
        return part.column if part.definition is not None else None
    return part if isinstance(part, node.Named) else None


def _names(expressions: Sequence[Expression]) -> set[Expression]:
    return {name for each in expressions for part in written(each) if (name := _name(part)) is not None}


def _depths(step: CitingStep) -> Iterator[_Depth]:
    """Open nothing; then what the reason names; then more and more of what the citations hold."""
    mentioned = _names(step.mentioned)
    sides = [side for fact in step.cited for side in (fact.lhs, fact.rhs)]
    in_citations = _names(sides)
    subjects = _names([fact.lhs for fact in step.cited])
    estimates = set(step.estimates) - mentioned
    yield _Depth(lambda name: True, works_moments=False)
    if mentioned:
        yield _Depth(lambda name: name not in mentioned, works_moments=False)
    tried: list[set[Expression]] = []
    shared = in_citations & _names([step.claim.gap])
    for names in (in_citations, in_citations - mentioned, subjects, shared):
        if (closed := names | estimates) not in tried:
            tried.append(closed)
            yield _Depth(closed.__contains__, works_moments=False)
    if any(isinstance(part, node.Moment) for part in contents(step.claim.gap)):
        yield from (_Depth(closed.__contains__, works_moments=True) for closed in tried)


class _Unopened(Algebra):
    """Normal forms in which closed names are unknowns, and E is only linear. `solved` replaces unknowns."""

    def __init__(self, setting: Setting, depth: _Depth) -> None:
        super().__init__(setting)
        self.depth, self.exchanges = depth, 0
        self.solved: dict[Expression, Expression] = {}
        self._solving: set[Expression] = set()

    def solve(self, solutions: dict[Expression, Expression]) -> None:
        self.solved = solutions
        self._known.clear()

    def atom(self, key: Expression) -> Ratio:
        if key not in self.solved or key in self._solving:
            return super().atom(key)
        self._solving.add(key)
        try:
            return self._value(self.solved[key], {})
        finally:
            self._solving.discard(key)

    def _is_closed(self, part: Expression) -> bool:
        return (name := _name(part)) is not None and self.depth.is_closed(name)

    def _value(self, expression: Expression, at: Rows) -> Ratio:
        if self._is_closed(expression):
            return self.atom(substitute(expression, at) if at else expression)
        if isinstance(expression, node.Entry) and expression.definition is None and not self.in_moment:
            return self.atom(substitute(expression, at) if at else expression)
        if isinstance(expression, node.Moment) and not self.in_moment:
            first, second = (self.value(expression.args[k], at) for k in (0, -1))
            if isinstance(expression, node.Expect):
                return self._expected(first)
            return self._expected(first * second) - self._expected(first) * self._expected(second)
        return super()._value(expression, at)

    def _expected(self, value: Ratio) -> Ratio:
        if self.is_random(value.den):
            raise Undecided("it averages a fraction with a random denominator")
        terms = []
        for monomial, coefficient in self.split(value.num, random_sources):
            moment = node.Expect(written_out(monomial))
            is_about_names = any(self._is_closed(p) and random_sources(p) for p in contents(moment))
            if not monomial:
                mean = self.of(1)
            elif self.depth.works_moments and not is_about_names:
                mean = self.moments.value(moment, {})
            else:
                mean = self.atom(moment)
            terms.append(mean * Ratio(self, coefficient, value.den))
        return self.sum(terms)


@in_little_room
def _follows(step: CitingStep, cited: Sequence[Relation], depth: _Depth, in_every_row: bool) -> bool:
    """Each equation is solved for one of its unknowns, in each possible way, until the step is plain."""
    claim = step.claim
    facts = [fact for fact in step.given if fact.op == "=" and not fact.compares_rows]
    # What holds inside a moment is put in before what is known of the moments.
    facts = sorted([*facts, *cited], key=lambda fact: not random_sources(fact.gap))
    gaps = [_instances(fact, claim, in_every_row) for fact in facts]
    algebra = _Unopened(step.setting, depth)
    with suppress(Undecided):
        for solutions in itertools.islice(_solutions(algebra, gaps, {}), MAX_TRIES):
            algebra.solve(solutions)
            with suppress(Undecided):
                if _is_plain(step, cited, algebra):
                    return True
    return False


def _instances(fact: Relation, claim: Relation, in_every_row: bool) -> list[Expression]:
    """What the fact says is zero. An index obviously means itself if the claim has it, else a summed row."""
    gap = fact.gap
    free = free_indices(rows(gap))
    in_play = [*sorted(claim.rows, key=str), *_SUMMED]
    choices = [in_play if in_every_row else [index if index in claim.rows else _SUMMED[0]] for index in free]
    places = (dict(zip(free, row, strict=True)) for row in itertools.product(*choices))
    instances = [substitute(gap, place) if place else gap for place in places]
    if fact.op == "=":
        return instances
    slack = [node.Reserved(sympy.srepr(each), True) for each in instances]
    return [a - b if ">" in fact.op else a + b for a, b in zip(instances, slack, strict=True)]


def _solutions(
    algebra: _Unopened, gaps: Sequence[list[Expression]], solved: dict[Expression, Expression]
) -> Iterator[dict[Expression, Expression]]:
    if not gaps:
        yield solved
        return
    for choice in itertools.count():
        found = dict(solved)
        for gap in gaps[0]:
            algebra.solve(found)
            value = algebra.value(gap)
            unknowns = _unknowns(algebra, value, gap)
            if choice < len(unknowns):
                unknown = unknowns[choice]
                factor, rest = divmod(value.num, algebra.atoms[unknown])
                found = {**found, unknown: algebra.expression(-algebra.of(rest) / algebra.of(factor))}
        if found == solved and choice:
            return
        yield from _solutions(algebra, gaps[1:], found)


def _unknowns(algebra: _Unopened, value: Ratio, gap: Expression) -> list[Expression]:
    """The atoms that the equation can be solved for, its subject first. If any is random, only those."""
    linear = [
        key
        for key, power in zip(algebra.atoms, value.num.degrees(), strict=False)
        if power == 1
        and key not in algebra.solved
        and not isinstance(key, node.Constant | node.Delta | node.Sqrt | node.Abs | node.Log)
    ]
    if algebra.is_random(value.num):
        linear = list(filter(random_sources, linear))
    elif not linear:
        linear = [key for key in algebra.atoms_in(value.num) if len(value.num) == 1 and key != node.n][:1]
    order = written(gap)
    return sorted(linear, key=lambda key: order.index(key) if key in order else -1)


def _is_plain(step: CitingStep, cited: Sequence[Relation], algebra: _Unopened) -> bool:
    claim = step.claim
    gap = claim.gap
    if needs_signs(gap) or claim.op != "=":
        for part in (part for side in (gap, *step.certificates) for part in contents(side)):
            if isinstance(part, node.Plus | node.Total) and not rows(part):
                algebra.signs.of(part, {})
        for lost in (1, 2, 3):
            algebra.signs.learn(algebra.value(node.n - lost), 1)
    value = algebra.value(gap)
    if claim.op == "=":
        return bool(value.num.is_zero())
    sides = [side for fact in step.cited for side in (fact.lhs, fact.rhs)]
    tails = [add(side.args[1:]) for side in sides if isinstance(side, node.Plus)]
    wanted = 1 if ">" in claim.op else -1
    for squares in (*step.certificates, *sides, *tails):
        if algebra.signs.of(squares, {}) == 1 and (value - algebra.value(wanted * squares)).num.is_zero():
            return True
    return algebra.signs.of_value(value) == wanted


def _has_matrix(fact: Relation) -> bool:
    return any(shape(part) for side in (fact.lhs, fact.rhs) for part in written(side))


def _holds_subject(claim: Relation, fact: Relation) -> bool:
    """Matrices are worked out entry by entry, so here it is enough that the step holds what is cited."""
    matrices = [part.args[0] for part in written(claim.gap) if isinstance(part, Element | Trace)]
    sides = [claim.gap, *matrices, *(entry.gap for entry in entrywise(claim))]
    parts = {_as_variance(part) for side in sides for part in contents(side)}
    return (fact.lhs.args[0] if isinstance(fact.lhs, Element) else fact.lhs) in parts


def _as_variance(part: Expression) -> Expression:
    is_variance = isinstance(part, node.Covariance) and part.args[0] == part.args[1]
    return node.Variance(part.args[0]) if is_variance else part


def _scales(step: CitingStep) -> bool:
    """Whether one inequality is cited, and the step is that one times something of known sign."""
    (fact, *others), claim = step.cited, step.claim
    if others or "=" in (fact.op, claim.op):
        return False
    algebra = _Unopened(step.setting, _Depth(lambda name: True, works_moments=False))
    with suppress(Undecided):
        ours, theirs = algebra.value(claim.gap), algebra.value(fact.gap)
        is_multiple = not theirs.num.is_constant() and (ours.num % theirs.num).is_zero()
        same_way = (">" in fact.op) == (">" in claim.op)
        return is_multiple and algebra.signs.of_value(ours / theirs) == (1 if same_way else -1)
    return False
