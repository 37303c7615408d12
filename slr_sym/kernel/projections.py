"""Cited rules for sums of squares that are squared lengths of projections of normal errors."""

from slr_sym.kernel.cited import Fact
from slr_sym.kernel.laws import LawTheorem, _check, _chi_squared, _conclude, _require, _require_linear
from slr_sym.kernel.theorem import Grounds, Theorem
from slr_sym.language import laws
from slr_sym.language.build import Cov, E
from slr_sym.language.indicators import shifted
from slr_sym.language.nodes import (
    ZERO,
    Expect,
    Expression,
    Index,
    Named,
    Over,
    Phrase,
    Power,
    Relation,
    Sqrt,
    Times,
    Total,
    i,
    j,
    rows,
    substitute,
    term,
)
from slr_sym.language.walk import random_sources


def chi_squared(mean: Theorem) -> LawTheorem:
    """From E[Σuᵢ²/v] = k, where the uᵢ have mean 0 and Cov(uᵢ, uⱼ)/v is idempotent: Σuᵢ²/v ~ χ²(k)."""
    moment, df = mean.statement.lhs, mean.statement.rhs
    _require(mean.setting.errors == "normal", 'this needs a model with errors="normal"')
    _require(isinstance(moment, Expect) and mean.statement.op == "=", "the premise must give a mean")
    _require(not random_sources(df), "the parameters of a law cannot be random")
    value, between = moment.args[0], Index("l")
    u, scale = _coordinate(value, mean), value.args[1]

    def entry(row: Index, column: Index) -> Expression:
        return Cov(substitute(u, {i: row}), substitute(u, {i: column})) / scale

    square = Total(between, entry(i, between) * entry(between, j))
    checks = [
        _check(E(u), ZERO, mean, f"{u} may not have mean zero"),
        _check(square, entry(i, j), mean, f"the covariances of {u} are not those of a projection"),
    ]
    statement = laws.Distributed(value, laws.ChiSquared(df))
    return _conclude(statement, Fact.PROJECTION, [mean, *checks], needs=[Relation(df, ">", ZERO)])


def fisher(ratio: Theorem, top: LawTheorem, bottom: LawTheorem) -> LawTheorem:
    """From F = (P/k)/(Q/m), for P ~ χ²(k) and Q ~ χ²(m) made of uncorrelated terms: F ~ F(k, m)."""
    (above, k), (below, m) = _chi_squared(top), _chi_squared(bottom)
    _require(ratio.statement.op == "=", "the first premise must be an equation")
    u, v = _coordinate(above, top), substitute(_coordinate(below, bottom), {i: j})
    form = (above / k) / (below / m)
    checks = [
        _check(ratio.statement.rhs, form, ratio, f"{ratio.statement.rhs} is not {form}"),
        _check(Cov(u, v), ZERO, ratio, f"{u} and {v} may be correlated"),
    ]
    statement = laws.Distributed(ratio.statement.lhs, laws.FisherF(k, m))
    premises = [ratio, top, bottom, *checks]
    return _conclude(statement, Fact.F_DEFINITION, premises, almost_surely=[Relation(below, ">", ZERO)])


def mean_of_root(multiple: Theorem, chi_squared: LawTheorem) -> LawTheorem:
    """From T = c√Q, with c fixed and Q ~ χ²(k): E[T] = c √2 Γ((k + 1)/2)/Γ(k/2)."""
    (value, df), claim = _chi_squared(chi_squared), multiple.statement
    *factors, root = claim.rhs.args if isinstance(claim.rhs, Times) else [claim.rhs]
    is_multiple = claim.op == "=" and root == Sqrt(value) and not any(map(random_sources, factors))
    _require(is_multiple, f"{claim.rhs} is not a fixed multiple of the root of {value}")
    above, below = (Phrase(r"\Gamma\bigl(#1\bigr)", Over(top, term(2))) for top in (shifted(df, 1), df))
    mean = Times(*factors, Over(Times(Sqrt(term(2)), above), below))
    positive = Relation(value, ">", ZERO)
    premises = [multiple, chi_squared]
    return _conclude(laws.HasMean(claim.lhs, mean), Fact.ROOT_MEAN, premises, almost_surely=[positive])


def _coordinate(value: Expression, under: Grounds) -> Expression:
    """The uᵢ of Σuᵢ²/v, which must be linear in the errors."""
    squares = value.args[0] if isinstance(value, Over) and not random_sources(value.args[1]) else ZERO
    while isinstance(squares, Named):
        squares = squares.definition
    square = squares.body if isinstance(squares, Total) and not rows(value) else ZERO
    _require(
        isinstance(square, Power) and square.args[1] == 2, f"{value} is not a sum of squares over a constant"
    )
    _require(not any(rows(fact.gap) and not fact.every for fact in under.given), "a hypothesis names a row")
    _require_linear(square.args[0], under)
    return square.args[0]
