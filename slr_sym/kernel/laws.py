"""The cited theorems on distributions, each a rule that checks its premises and computes its conclusion.

No caller supplies a mean, a variance or a number of degrees of freedom: they come from proved premises.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from slr_sym.kernel.cited import Fact
from slr_sym.kernel.ring import Undecided
from slr_sym.kernel.theorem import Grounds, Theorem, _grounds, is_about_random, prove
from slr_sym.language import laws
from slr_sym.language.build import Cov, Var, add
from slr_sym.language.matrices import split_product
from slr_sym.language.matrix_setting import error_vector
from slr_sym.language.nodes import (
    NEW,
    ONE,
    ZERO,
    Expect,
    Expression,
    Moment,
    Named,
    Over,
    Plus,
    Relation,
    Sqrt,
    Times,
    Total,
    i,
    n,
    rows,
    term,
)
from slr_sym.language.setting import Assumption, epsilon
from slr_sym.language.walk import contains, degree, random_sources


@dataclass(frozen=True)
class LawTheorem(Grounds):
    """A statement about a distribution. It is cited, never proved."""

    statement: laws.LawStatement
    independent_of: tuple[Expression, ...]
    """For a chi-squared variable, the standard normal variables that were taken out of it."""


def normal(mean: Theorem, variance: Theorem) -> LawTheorem:
    """From E[T] = m and Var(T) = v, for T linear in normal errors: T ~ N(m, v)."""
    moment, setting = mean.statement.lhs, mean.setting
    _require(setting.errors == "normal", 'this needs a model with errors="normal"')
    _require(isinstance(moment, Expect) and mean.statement.op == "=", "the first premise must give a mean")
    value = moment.args[0]
    gives_variance = variance.statement.lhs == Var(value) and variance.statement.op == "="
    _require(gives_variance, f"the second premise must give the variance of {value}")
    _require_linear(value, mean)
    law = laws.Normal(mean.statement.rhs, variance.statement.rhs)
    _require(not random_sources(law), "the parameters of a law cannot be random")
    return _conclude(laws.Distributed(value, law), Fact.NORMAL_LINEAR, [mean, variance])


def cochran(split: Theorem, standard: Sequence[LawTheorem]) -> LawTheorem:
    """From Σ(εᵢ/σᵢ)² = Q + Z₁² + ... + Zₚ², with each Z standard normal: Q ~ χ²(n - p)."""
    setting, whole, parts = split.setting, split.statement.lhs, split.statement.rhs
    _require(setting.errors == "normal" and not setting.correlated, "this needs independent normal errors")
    taken = tuple(map(_standard_normal, standard))
    rest, *squares = parts.args if taken and isinstance(parts, Plus) else [parts]
    is_split = split.statement.op == "=" and squares == [each**2 for each in taken]
    _require(is_split, f"{parts} is not a remainder plus the squares of the standard normal variables")
    _require(NEW not in rows(parts), "a new observation is not among the errors that are summed")
    in_standard_units = Total(i, (epsilon[i] - setting.error_mean) ** 2 / setting.variance)
    checks = [
        _check(whole, in_standard_units, split, f"{whole} is not {in_standard_units}"),
        *(
            _check(Cov(a, b), ZERO, split, f"{a} and {b} may be correlated")
            for a, b in combinations(taken, 2)
        ),
    ]
    lost = term(len(taken))
    statement = laws.Distributed(rest, laws.ChiSquared(n - lost if taken else n))
    premises = [split, *standard, *checks]
    return _conclude(statement, Fact.COCHRAN, premises, needs=[Relation(n, ">", lost)], independent_of=taken)


def independent(chi_squared: LawTheorem, *others: Expression) -> LawTheorem:
    """Cochran's remainder is independent of any linear function of the variables taken out of it."""
    value, _ = _chi_squared(chi_squared)
    if isinstance(value, Over) and not random_sources(value.args[1]):
        value = value.args[0]
    checks = [_check_independent(chi_squared, other) for other in others]
    return _conclude(laws.Independent(value, *others), Fact.COCHRAN, [chi_squared, *checks])


def student(ratio: Theorem, standard: LawTheorem, chi_squared: LawTheorem) -> LawTheorem:
    """From T = Z/√(Q/k), with Z standard normal and Q ~ χ²(k) independent of it: T ~ t(k)."""
    top, (bottom, df) = _standard_normal(standard), _chi_squared(chi_squared)
    form = top / Sqrt(bottom / df)
    return _quotient(ratio, form, laws.StudentT(df), Fact.T_DEFINITION, standard, chi_squared)


def fisher(ratio: Theorem, standard: LawTheorem, chi_squared: LawTheorem) -> LawTheorem:
    """From F = Z²/(Q/k), with Z standard normal and Q ~ χ²(k) independent of it: F ~ F(1, k)."""
    top, (bottom, df) = _standard_normal(standard), _chi_squared(chi_squared)
    form = top**2 / (bottom / df)
    return _quotient(ratio, form, laws.FisherF(ONE, df), Fact.F_DEFINITION, standard, chi_squared)


def interval(
    pivot: LawTheorem, estimate: Expression, target: Expression, multiple: Expression | None = None
) -> LawTheorem:
    """From ±(estimate - target)/se ~ t(k): how often `multiple` times se covers the target.

    With no multiple it is the critical value, and the chance is 1 - α.
    """
    value, law = _distributed(pivot, laws.StudentT)
    _require(isinstance(value, Over), f"{value} is not a difference over a standard error")
    miss, error = value.args
    if multiple is None:
        multiple, chance = laws.critical_t(*law.args), ONE - laws.alpha
    else:
        _require(multiple.is_Rational and multiple > 0, "the multiple must be a positive number")
        chance = laws.ChanceWithin(law, multiple)
    checks = [
        _check(
            miss**2, (estimate - target) ** 2, pivot, f"{miss} is not the gap from {estimate} to {target}"
        ),
        prove(Relation(error, ">=", ZERO), pivot.setting, pivot.given),
    ]
    statement = laws.Coverage(estimate - multiple * error, target, estimate + multiple * error, chance)
    return _conclude(statement, None, [pivot, *checks])


def _quotient(
    ratio: Theorem, form: Expression, law: laws.Law, fact: Fact, standard: LawTheorem, chi_squared: LawTheorem
) -> LawTheorem:
    statistic, written = ratio.statement.lhs, ratio.statement.rhs
    _require(ratio.statement.op == "=", "the first premise must be an equation")
    checks = [
        _check(written, form, ratio, f"{written} is not {form}"),
        _check_independent(chi_squared, _standard_normal(standard)),
    ]
    never_zero = Relation(_chi_squared(chi_squared)[0], ">", ZERO)
    premises = [ratio, standard, chi_squared, *checks]
    return _conclude(laws.Distributed(statistic, law), fact, premises, almost_surely=[never_zero])


def _check_independent(chi_squared: LawTheorem, value: Expression) -> Theorem:
    """The variables taken out, and any new error, must account for all of the value's variance."""
    _require_linear(value, chi_squared)
    shares = [Cov(value, each) ** 2 for each in chi_squared.independent_of]
    if NEW in rows(value):
        shares.append(Cov(value, epsilon[NEW]) ** 2 / Var(epsilon[NEW]))
    return _check(
        Var(value), add(shares), chi_squared, f"{value} may depend on {_chi_squared(chi_squared)[0]}"
    )


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Undecided(otherwise)


def _require_linear(value: Expression, under: Grounds) -> None:
    is_linear = degree(value) <= 1 and random_sources(value) <= {
        epsilon,
        error_vector,
        under.setting.response,
    }
    _require(is_linear, f"{value} is not linear in the errors")


def _check(left: Expression, right: Expression, under: Grounds, otherwise: str) -> Theorem:
    try:
        return prove(Relation(left, "=", right), under.setting, under.given)
    except Undecided:
        raise Undecided(otherwise) from None


def _distributed(theorem: LawTheorem, family: type[laws.Law]) -> tuple[Expression, Expression]:
    statement = theorem.statement
    fits = isinstance(statement, laws.Distributed) and isinstance(statement.args[1], family)
    _require(fits, f"{statement} does not give the law that this rule needs")
    return statement.args[0], statement.args[1]


def _standard_normal(theorem: LawTheorem) -> Expression:
    value, law = _distributed(theorem, laws.Normal)
    _require(law.args == (ZERO, ONE), f"{value} is not standard normal")
    return value


def _chi_squared(theorem: LawTheorem) -> tuple[Expression, Expression]:
    value, law = _distributed(theorem, laws.ChiSquared)
    return value, law.args[0]


def _random_factors(value: Expression) -> list[Expression]:
    """Chance can make the value zero only through one of these."""
    if isinstance(value, Times):
        numbers, matrices = split_product(value)
        if not matrices:
            return [factor for part in numbers for factor in _random_factors(part)]
    elif isinstance(value, Named | Sqrt | Over):
        return [factor for part in value.meaning for factor in _random_factors(part)]
    return [value] if random_sources(value) else []


def _conclude(
    statement: laws.LawStatement,
    fact: Fact | None,
    premises: Sequence[Grounds],
    needs: Iterable[Relation] = (),
    almost_surely: Iterable[Relation] = (),
    independent_of: tuple[Expression, ...] = (),
) -> LawTheorem:
    """A condition on the responses would change their law, unless it holds with probability one."""
    setting = premises[0].setting
    _require(setting.predictors == "fixed", "an exact law is found only for fixed predictors, or given them")
    used = [Assumption.NORMAL] if setting.correlated else [Assumption.INDEPENDENT, Assumption.NORMAL]
    if fact == Fact.COCHRAN:
        used += [setting.mean_assumption, setting.variance_assumption]
    basis = _grounds(setting, premises, (), needs, used, [fact] if fact else [])
    _require(
        not any(map(is_about_random, basis["given"])), "a hypothesis about the responses changes their law"
    )
    settled = [c for premise in premises if isinstance(premise, LawTheorem) for c in premise.conditions]
    known = [*basis["given"], *almost_surely, *(c for c in basis["conditions"] if not is_about_random(c))]
    known += filter(is_about_random, settled)
    known = [fact for fact in known if not contains(fact.lhs, Moment)]
    for need in basis["conditions"]:
        if is_about_random(need) and need not in known:
            try:
                for value in _random_factors(need.lhs) if need.op == "!=" else [need.lhs]:
                    prove(Relation(value, need.op, need.rhs), setting, known)
            except Undecided:
                raise Undecided(f"it needs {need}, which may fail by chance") from None
    return LawTheorem(statement=statement, independent_of=independent_of, **basis)
