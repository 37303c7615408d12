"""Theorems, and the three rules that make them: `prove`, `chain` and `log_bound`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import InitVar, dataclass
from itertools import pairwise
from typing import Any

from slr_sym.kernel.cited import Fact
from slr_sym.kernel.evident_signs import evident_sign
from slr_sym.kernel.matrix_claims import MatrixClaims, NotShown, degrees_of_freedom
from slr_sym.kernel.ring import Undecided, in_little_room
from slr_sym.kernel.summation import Rows
from slr_sym.kernel.supposing import Supposing
from slr_sym.kernel.words import Advice
from slr_sym.language import nodes as node
from slr_sym.language.entries import entrywise, without_matrices
from slr_sym.language.matrices import Letter, Norm
from slr_sym.language.matrix_setting import MatrixSetting, error_vector, has_letters
from slr_sym.language.nodes import NEW, ZERO, Expression, Relation, free_indices, n, rows, term
from slr_sym.language.setting import Assumption, Setting, epsilon, is_declared_positive
from slr_sym.language.walk import contains, contents, domain, random_sources

MAX_NODES, MAX_DEPTH, MAX_INDICES = 5_000, 100, 4
_SEAL = object()
_DIRECTION = {">=": 1, ">": 1, "<=": -1, "<": -1}


@dataclass(frozen=True)
class Grounds:
    """What a theorem rests on. It holds for every n and all data that meet `given` and `conditions`.

    It needs only `assumptions` of its setting, and the `cited` facts.
    """

    setting: Setting
    given: tuple[Relation, ...]
    conditions: tuple[Relation, ...]
    assumptions: frozenset[Assumption]
    cited: frozenset[Fact]
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only the kernel makes theorems")


@dataclass(frozen=True)
class Theorem(Grounds):
    """An equation or an inequality that the kernel has proved."""

    statement: Relation


def _grounds(
    setting: Setting,
    premises: Sequence[Grounds] = (),
    given: Iterable[Relation] = (),
    conditions: Iterable[Relation] = (),
    used: Iterable[Assumption] = (),
    cited: Iterable[Fact] = (),
) -> dict[str, Any]:
    """The fields that a theorem inherits from its premises. For the kernel's own rules alone."""
    if any(premise.setting != setting for premise in premises):
        raise Undecided("its premises were proved under another model")
    return {
        "setting": setting,
        "given": tuple(dict.fromkeys([*given, *(g for premise in premises for g in premise.given)])),
        "conditions": tuple(dict.fromkeys([*conditions, *(c for p in premises for c in p.conditions)])),
        "assumptions": frozenset(used).union(*(premise.assumptions for premise in premises)),
        "cited": frozenset(cited).union(*(premise.cited for premise in premises)),
        "seal": _SEAL,
    }


def log_bound(value: Expression, setting: Setting) -> Theorem:
    """log u ≤ u - 1, cited."""
    bound = Relation(node.Log(value), "<=", node.Plus(value, term(-1)))
    return Theorem(statement=bound, **_grounds(setting, conditions=domain(bound.lhs), cited=[Fact.LOG_BOUND]))


def chain(links: Sequence[Theorem]) -> Theorem:
    """From a = b, b ≤ c, ... conclude how the two ends compare."""
    claims = [link.statement for link in links]
    ops = {claim.op for claim in claims} - {"="}
    joined = all(a.rhs == b.lhs for a, b in pairwise(claims))
    if not joined or not (ops <= {"<", "<="} or ops <= {">", ">="}):
        raise Undecided("these links do not form a chain in one direction")
    ends = Relation(claims[0].lhs, min(ops, key=len, default="="), claims[-1].rhs)
    return Theorem(statement=ends, **_grounds(links[0].setting, links))


def check_size(expression: Expression) -> None:
    if getattr(expression, "size", 1) > MAX_NODES or getattr(expression, "depth", 1) > MAX_DEPTH:
        raise Undecided(f"it is past the limit of {MAX_NODES} symbols or {MAX_DEPTH} levels of nesting")


@in_little_room
def prove(
    claim: Relation,
    setting: Setting,
    given: Sequence[Relation] = (),
    using: Sequence[Expression | Theorem] = (),
    advice: Advice | None = None,
) -> Theorem:
    """Prove the claim, or raise `Undecided`.

    `using` holds certificates for signs: theorems, and expressions whose shape shows their sign.
    `advice` offers those for matrix identities.
    """
    lemmas = [item for item in using if isinstance(item, Theorem)]
    hints = [item for item in using if not isinstance(item, Theorem)]
    facts = [*given, *(lemma.statement for lemma in lemmas)]
    facts = [fact for fact in facts if not fact.compares_rows]
    for side in (claim.lhs, claim.rhs, *hints, *(side for fact in facts for side in (fact.lhs, fact.rhs))):
        check_size(side)
    if claim.every:
        raise Undecided("a claim is about its own indices, which the hypotheses may constrain")
    hypotheses = [*given, *(fact for lemma in lemmas for fact in lemma.given)]
    if isinstance(setting, MatrixSetting):
        facts += (fact for fact in given if fact.compares_rows)
        algebra = MatrixClaims(setting, advice)
        needs = _between_matrices(algebra, claim, facts, hints)
        _require_fixed(hypotheses if algebra.took_moments else ())
        return Theorem(statement=claim, **_grounds(setting, lemmas, given, needs, algebra.used))
    if has_letters(claim, *facts, *hints):
        raise Undecided("matrices of symbolic size need a model in matrix form")
    claims, facts = entrywise(claim), [fact.map(without_matrices) for fact in facts if not fact.shape]
    sides = [*hints, *(side for r in (*facts, *claims) for side in (r.lhs, r.rhs))]
    model = (
        _model_parts(setting, any(NEW in rows(side) for side in sides)) if any(map(uses_model, sides)) else []
    )
    conditions = dict.fromkeys(need for side in (*sides, *model) for need in domain(side))
    conditions |= dict.fromkeys(_declared_signs([*sides, *model]))
    in_play = frozenset().union(*map(rows, (*sides, *model))) - {NEW}
    # Particular rows must exist, and be told apart from row n.
    if numbered := [row for row in in_play if row.is_Integer]:
        conditions[Relation(n, ">" if n in in_play else ">=", max(numbered))] = None
    cases = [
        _RowPattern(setting, in_play, at) for at in _cases(in_play, [g for g in given if g.compares_rows])
    ]
    possible = [case for case in cases if case.assume(facts)]
    if not possible:
        raise Undecided("its hypotheses contradict each other")
    for case in possible:
        if claim.op != "=" or any(map(needs_signs, sides)):
            conditions |= dict.fromkeys(case.find_signs(list(conditions), facts, sides))
        if not all(case.holds(part, hints) for part in claims):
            raise Undecided(
                "its sides have different normal forms" if claim.op == "=" else "no sign was found"
            )
    _require_fixed(hypotheses if any(case.moments.taken for case in cases) else ())
    used = (assumption for case in cases for assumption in case.used)
    return Theorem(statement=claim, **_grounds(setting, lemmas, given, conditions, used))


def _require_fixed(hypotheses: Iterable[Relation]) -> None:
    if any(map(is_about_random, hypotheses)):
        raise Undecided("a hypothesis about random quantities would change the expectations")


def prepare(
    algebra: MatrixClaims, formulas: Sequence[Expression], facts: Sequence[Relation]
) -> list[Relation]:
    """Have it take on the facts, and the conditions on which all has a value. Returns those conditions."""
    sides = [*formulas, *(side for fact in facts for side in (fact.lhs, fact.rhs))]
    in_variance = {part for part in contents(algebra.setting.variance) if isinstance(part, Letter)}
    is_modelled = any(uses_model(side) or not in_variance.isdisjoint(contents(side)) for side in sides)
    model = algebra.setting.formulas if is_modelled else ()
    needs = [need for side in (*sides, *model) for need in domain(side)]
    needs += [Relation(algebra.setting.variance, ">", ZERO)] if model else []
    needs += [*_declared_signs([*sides, *model]), *degrees_of_freedom(needs)]
    if not algebra.assume([*facts, *(need for need in dict.fromkeys(needs) if not need.every)]):
        raise Undecided("its hypotheses contradict each other")
    return needs


def _between_matrices(
    algebra: MatrixClaims, claim: Relation, facts: list[Relation], hints: list[Expression]
) -> list[Relation]:
    """The conditions on which the claim holds."""
    sides = [claim.lhs, claim.rhs, *hints]
    needs = prepare(algebra, sides, facts)
    if claim.op != "=" or any(map(needs_signs, sides)):
        algebra.find_signs(sides, claim.rows)
    if not algebra.holds(claim, hints):
        raise NotShown("its sides were not reduced to one form" if claim.op == "=" else "no sign was found")
    return [*needs, *(Relation(divisor, "!=", ZERO) for divisor in algebra.book.divisors)]


def _model_parts(setting: Setting, with_new: bool) -> list[Expression]:
    """These have values just when the model has a mean, and a positive variance, in every row."""
    in_row = node.Plus(setting.mean, setting.error_mean, node.Log(setting.variance))
    found: list[Expression] = [
        node.Total(node.i, in_row),
        node.Total(node.i, node.Total(node.j, setting.covariance)),
    ]
    if with_new:
        found.append(node.substitute(in_row, {node.i: NEW}))
    return found


def _declared_signs(sides: Sequence[Expression]) -> Iterator[Relation]:
    """A reader cannot see that a symbol was declared positive, so that is a condition like any other."""
    for symbol in filter(is_declared_positive, (part for side in sides for part in contents(side))):
        if isinstance(symbol, node.Entry) and NEW not in rows(symbol):
            yield Relation(symbol.column[node.i], ">", ZERO, every=True)
        else:
            yield Relation(symbol, ">", ZERO)


def uses_model(expression: Expression) -> bool:
    return contains(expression, node.Moment) or not random_sources(expression).isdisjoint(
        [epsilon, error_vector]
    )


def is_about_random(fact: Relation) -> bool:
    return bool(random_sources(fact.lhs) or random_sources(fact.rhs))


def needs_signs(expression: Expression) -> bool:
    return any(
        isinstance(part, node.Sqrt | node.Abs | node.Log | Norm)
        or (isinstance(part, node.Power) and not part.args[1].is_Integer)
        for part in contents(expression)
    )


def _cases(in_play: frozenset[Expression], comparisons: list[Relation]) -> list[Rows]:
    """Each way in which the free indices can coincide, with each other and with particular rows."""
    free = free_indices(in_play)
    if len(free) > MAX_INDICES or len(in_play) > 2 * MAX_INDICES:
        raise Undecided(f"it has more than {MAX_INDICES} free indices or particular rows")
    cases: list[Rows] = [{row: row for row in in_play if row not in free}]
    for index in free:
        cases = [{**case, index: row} for case in cases for row in dict.fromkeys([index, *case.values()])]
    for fact in comparisons:
        if fact.op in ("=", "!=") and {fact.lhs, fact.rhs} <= in_play:
            cases = [case for case in cases if (case[fact.lhs] == case[fact.rhs]) == (fact.op == "=")]
    return cases


class _RowPattern(Supposing):
    """One pattern of coinciding rows."""

    def find_signs(
        self, needs: list[Relation], facts: list[Relation], sides: list[Expression]
    ) -> list[Relation]:
        """Learn what signs it can, innermost first. Returns the bounds on n that it took for granted."""
        bounds: list[Relation] = []
        everything = dict.fromkeys(part for side in sides for part in contents(side))
        averaged = {part for m in everything if isinstance(m, node.Moment) for part in contents(m.args[0])}
        known = [fact for fact in facts if fact.op != "="] + [need for need in needs if not need.every]

        self.learn(Relation(n, ">=", node.ONE))
        # A divisor or radicand n - 2 is a count of degrees of freedom, and so taken to be positive.
        for lost in (1, 2, 3):
            freedom = node.Plus(n, node.Neg(term(lost)))
            if any(freedom in contents(need.lhs) for need in needs):
                bounds.append(Relation(n, ">", term(lost)))
                self.learn(bounds[-1])
        for fact in known:
            if (fact.op == "!=" or fact in facts) and not needs_signs(fact.lhs):
                self.learn(fact)
        for part in everything:
            is_sum = isinstance(part, node.Plus | node.Total)
            if is_sum and not rows(part) and not (part in averaged and random_sources(part)):
                self.signs.of(part, self.at, by_shape_only=True)
        for fact in known:
            self.learn(fact)
        return bounds

    def holds(self, claim: Relation, hints: list[Expression]) -> bool:
        difference = claim.gap
        gap = self.value(difference, self.at)
        if claim.op == "=":
            return self.is_zero(gap)
        signed_hints = [*hints, *map(node.Neg, hints)]
        equals_gap = [
            h for h in signed_hints if self.value(node.Plus(difference, node.Neg(h)), self.at).num.is_zero()
        ]
        never_zero = any(evident_sign(hint, strict=True) for hint in equals_gap) or self.signs.is_nonzero(gap)
        if claim.op in ("!=", "<", ">") and not never_zero:
            return False
        if claim.op == "!=" or gap.num.is_zero():
            return True
        if any(self.signs.of(hint, self.at) == _DIRECTION[claim.op] for hint in equals_gap):
            return True
        for hint in hints:  # a certificate may also show the sign of just one factor
            self.signs.of(hint, self.at)
        larger, smaller = (claim.lhs, claim.rhs)[:: _DIRECTION[claim.op]]
        surplus = larger if smaller == ZERO else node.Plus(larger, node.Neg(smaller))
        if self.signs.of(surplus, self.at) == 1:
            return True
        # Of two numbers, the one with the larger square decides which is greater, by its own sign.
        squares = node.Plus(node.Times(larger, larger), node.Neg(node.Times(smaller, smaller)))
        farther = self.signs.of_value(self.value(squares, self.at))
        return farther != 0 and self.signs.of(larger if farther == 1 else smaller, self.at) == farther
