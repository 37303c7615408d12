"""Cited rules for intervals that are inverted, or that hold together. Each computes its own conclusion."""

from slr_sym.kernel.cited import Fact
from slr_sym.kernel.laws import (
    LawTheorem,
    _check,
    _chi_squared,
    _conclude,
    _distributed,
    _require,
)
from slr_sym.kernel.ring import Undecided
from slr_sym.kernel.theorem import Theorem, prove
from slr_sym.language import laws
from slr_sym.language.build import add
from slr_sym.language.nodes import NEW, ONE, ZERO, Abs, Expression, Over, Power, Relation, Sqrt, term
from slr_sym.language.setting import x
from slr_sym.language.walk import contents


def acceptance(pivot: LawTheorem) -> LawTheorem:
    """From miss/se ~ t(k): with chance 1 - α, miss² is at most the critical value's square times se²."""
    value, law = _distributed(pivot, laws.StudentT)
    miss, error = _fraction(value)
    event = laws.AtMost(miss**2, laws.critical_t(*law.args) ** 2 * error**2)
    return _conclude(laws.Chance(event, ONE - laws.alpha), None, [pivot])


def bonferroni(first: LawTheorem, second: LawTheorem) -> LawTheorem:
    """From two t laws: if each interval has chance α/2 of missing, both cover with chance at least 1 - α."""
    (one, law), (other, other_law) = (_distributed(pivot, laws.StudentT) for pivot in (first, second))
    _require(law == other_law, "the two laws must have the same degrees of freedom")
    multiple = laws.bonferroni_t(*law.args)
    within = [_within(*_fraction(value), multiple, first) for value in (one, other)]
    statement = laws.ChanceAtLeast(laws.Both(*(event for event, _ in within)), ONE - laws.alpha)
    return _conclude(statement, Fact.BONFERRONI, [first, second, *(check for _, check in within)])


def band(bound: Theorem, error: Expression, chi_squared: LawTheorem) -> LawTheorem:
    """From miss² ≤ error² (Z₁² + ... + Zₚ²)/(Q/k), for any x₀: a band that covers at every x₀ at once.

    The Zs are those that Cochran's theorem took out of Q, so the fraction is p times an F(p, k) variable.
    """
    claim, taken = bound.statement, chi_squared.independent_of
    remainder, df = _chi_squared(chi_squared)
    _require(claim.op == "<=" and taken, "the first premise must be an upper bound")
    _require(
        isinstance(claim.lhs, Power) and claim.lhs.args[1] == 2, f"{claim.lhs} is not written as a square"
    )
    form = error**2 * add(each**2 for each in taken) / (remainder / df)
    multiple = Sqrt(term(len(taken)) * laws.critical_f(term(len(taken)), df))
    event, has_sign = _within(claim.lhs.args[0], error, multiple, bound)
    checks = [_check(claim.rhs, form, bound, f"{claim.rhs} is not {form}"), has_sign]
    statement = laws.ChanceAtLeast(laws.ForEvery(event, x[NEW]), ONE - laws.alpha)
    never_zero = Relation(remainder, ">", ZERO)
    found = _conclude(statement, Fact.F_DEFINITION, [bound, chi_squared, *checks], almost_surely=[never_zero])
    _require_any_new_point(found, never_zero)
    return found


def _require_any_new_point(theorem: LawTheorem, known: Relation) -> None:
    """No hypothesis may restrict x₀, and the other conditions must imply any condition that mentions it."""
    _require(not any(NEW in fact.rows for fact in theorem.given), "a hypothesis restricts the new point")
    others = [need for need in theorem.conditions if NEW not in need.rows and not need.every]
    for need in (need for need in theorem.conditions if NEW in need.rows):
        try:
            proved = prove(need, theorem.setting, [*theorem.given, known, *others])
            # What that proof takes for granted must be about smaller parts, which have their own turn.
            inner = set(contents(need.lhs)) - {need.lhs}
            _require(all(c.lhs in inner for c in proved.conditions if NEW in c.rows), "")
        except Undecided:
            raise Undecided(f"it needs {need}, which may fail at some new point") from None


def _fraction(value: Expression) -> tuple[Expression, Expression]:
    _require(isinstance(value, Over), f"{value} is not a difference over a standard error")
    return value.args[0], value.args[1]


def _within(
    miss: Expression, error: Expression, multiple: Expression, under: Theorem | LawTheorem
) -> tuple[laws.AtMost, Theorem]:
    """The event |miss| ≤ multiple × error, with the proof that the error is not negative."""
    has_sign = prove(Relation(error, ">=", ZERO), under.setting, under.given)
    return laws.AtMost(Abs(miss), multiple * error), has_sign
