"""The kernel's cited rules for normal vectors, applied to a page's results. `Page.cite` states them."""

from __future__ import annotations

from slr_sym.kernel import Undecided
from slr_sym.kernel import laws as scalar_rules
from slr_sym.kernel import matrix_laws as rules
from slr_sym.kernel.matrix_laws import FormLaw
from slr_sym.language.build import E, Eq, Var, multiply
from slr_sym.language.matrices import Identity, Trace, Transpose
from slr_sym.language.matrix_setting import MatrixSetting
from slr_sym.language.nodes import ONE, Expression, Over, Times
from slr_sym.proof.blocks import Cited, Result
from slr_sym.proof.laws import Inference
from slr_sym.proof.matrices.completion import THOROUGH
from slr_sym.proof.matrices.deciding import established
from slr_sym.proof.matrices.model import MatrixModel


def chi_squared(form: Result) -> Inference:
    """Q is chi-squared, from a result Q = vᵀAv/c. Its degrees of freedom are worked out."""
    value, model = form.statement.rhs, form.owner.model
    product, divisor = value.args if isinstance(value, Over) else (value, ONE)
    first, *middle, vector = product.args if isinstance(product, Times) else (product, product)
    if first != Transpose(vector) or not isinstance(model, MatrixModel):
        raise Undecided(f"{value} is not written as a quadratic form, under a model in matrix form")
    matrix = Over(multiply(middle) if middle else Identity(), divisor)
    df = model.collect(Trace(matrix * Var(vector)), given=form.given)
    return Inference(rules.quadratic_form(form.theorem, vector, matrix, df, THOROUGH), (form,))


def independent(form: Cited, other: Expression) -> Inference:
    """A chi-squared form is independent of a linear estimator."""
    return Inference(rules.independent(_law(form), other, THOROUGH), (form,))


def student(ratio: Result, form: Cited) -> Inference:
    """T has Student's distribution, from T = Z/√(Q/k) and the law of Q."""
    setting, value = ratio.setting, ratio.statement.rhs
    if not isinstance(value, Over) or not isinstance(setting, MatrixSetting):
        raise Undecided(f"{value} is not written as a fraction, under a model in matrix form")
    moments = (Eq(E(value.args[0]), 0), Eq(Var(value.args[0]), 1))
    standard = scalar_rules.normal(*(established(claim, setting, ratio.given) for claim in moments))
    return Inference(rules.student(ratio.theorem, standard, _law(form), THOROUGH), (ratio, form))


def fisher(ratio: Result, above: Cited, below: Cited) -> Inference:
    """F has the F distribution, from F = (Q₁/k₁)/(Q₂/k₂) and the laws of the two forms."""
    return Inference(rules.fisher(ratio.theorem, _law(above), _law(below), THOROUGH), (ratio, above, below))


def _law(form: Cited) -> FormLaw:
    if not isinstance(law := getattr(form, "theorem", None), FormLaw):
        raise Undecided(f"this rule needs the cited law of a quadratic form, not {form!r}")
    return law
