"""The cited theorems on quadratic forms in normal vectors, each a rule that checks its premises."""

from __future__ import annotations

from dataclasses import dataclass

from slr_sym.kernel.cited import Fact
from slr_sym.kernel.laws import (
    LawTheorem,
    _chi_squared,
    _conclude,
    _require,
    _require_linear,
    _standard_normal,
)
from slr_sym.kernel.ring import Undecided
from slr_sym.kernel.theorem import Grounds, Theorem, _grounds, prove
from slr_sym.kernel.words import Advice
from slr_sym.language import laws
from slr_sym.language.matrices import Trace, Transpose, extent
from slr_sym.language.matrix_setting import has_letters
from slr_sym.language.nodes import ZERO, Covariance, Expect, Expression, Relation, Sqrt, Times, Variance
from slr_sym.language.walk import random_sources


@dataclass(frozen=True)
class FormLaw(LawTheorem):
    """The law of vᵀWv, which depends on the errors only `through` the vector Wv."""

    through: Expression


def quadratic_form(
    form: Theorem, vector: Expression, middle: Expression, df: Expression, advice: Advice
) -> FormLaw:
    """From Q = vᵀWv, with v normal of variance S, W symmetric, W E[v] = 0 and WSW = W: Q ~ χ²(tr WS)."""
    _require(form.setting.errors == "normal", 'this needs a model with errors="normal"')
    _require(form.statement.op == "=", "the premise must be an equation")
    _require_linear(vector, form)
    _require(
        not random_sources(middle) and not has_letters(df),
        "the matrix of a form must be fixed, and its rank a number",
    )
    spread = Variance(vector)
    checks = [
        _check(form.statement.rhs, Times(Transpose(vector), middle, vector), form, advice),
        _check(Times(middle, Expect(vector)), ZERO, form, advice),
        _check(Transpose(middle), middle, form, advice),
        _check(Times(middle, spread, middle), middle, form, advice),
        _check(Trace(Times(middle, spread)), df, form, advice),
    ]
    statement = laws.Distributed(form.statement.lhs, laws.ChiSquared(df))
    has_rank = [] if df == extent(vector).height else [Relation(df, ">", ZERO)]
    law = _conclude(statement, Fact.QUADRATIC_FORM, [form, *checks], needs=has_rank)
    return FormLaw(
        statement=statement, independent_of=(), through=Times(middle, vector), **_grounds(law.setting, [law])
    )


def independent(form: FormLaw, other: Expression, advice: Advice) -> LawTheorem:
    """The form is independent of a linear function of the errors that is uncorrelated with Wv."""
    statement = laws.Independent(_chi_squared(form)[0], other)
    return _conclude(statement, Fact.QUADRATIC_FORM, [form, _uncorrelated(form, other, form, advice)])


def student(ratio: Theorem, standard: LawTheorem, form: FormLaw, advice: Advice) -> LawTheorem:
    """From T = Z/√(Q/k), with Z standard normal and Q ~ χ²(k) independent of it: T ~ t(k)."""
    top, (bottom, df) = _standard_normal(standard), _chi_squared(form)
    checks = [_is(ratio, top / Sqrt(bottom / df), advice), _uncorrelated(form, top, ratio, advice)]
    statement = laws.Distributed(ratio.statement.lhs, laws.StudentT(df))
    premises = [ratio, standard, form, *checks]
    return _conclude(statement, Fact.T_DEFINITION, premises, almost_surely=[Relation(bottom, ">", ZERO)])


def fisher(ratio: Theorem, above: FormLaw, below: FormLaw, advice: Advice) -> LawTheorem:
    """From F = (Q₁/k₁)/(Q₂/k₂), with independent chi-squared variables: F ~ F(k₁, k₂)."""
    (top, top_df), (bottom, df) = _chi_squared(above), _chi_squared(below)
    checks = [
        _is(ratio, (top / top_df) / (bottom / df), advice),
        _uncorrelated(below, above.through, ratio, advice),
    ]
    statement = laws.Distributed(ratio.statement.lhs, laws.FisherF(top_df, df))
    premises = [ratio, above, below, *checks]
    return _conclude(statement, Fact.F_DEFINITION, premises, almost_surely=[Relation(bottom, ">", ZERO)])


def _is(ratio: Theorem, quotient: Expression, advice: Advice) -> Theorem:
    _require(ratio.statement.op == "=", "the first premise must be an equation")
    return _check(ratio.statement.rhs, quotient, ratio, advice)


def _uncorrelated(form: FormLaw, other: Expression, under: Grounds, advice: Advice) -> Theorem:
    _require_linear(other, under)
    return _check(Covariance(form.through, other), ZERO, under, advice)


def _check(left: Expression, right: Expression, under: Grounds, advice: Advice) -> Theorem:
    claim = Relation(left, "=", right)
    try:
        return prove(claim, under.setting, under.given, advice=advice)
    except Undecided:
        raise Undecided(f"this rule needs {claim}, which is not shown") from None
