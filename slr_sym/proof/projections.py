"""The kernel's rules for projections, applied to a page's results. `Page.cite` states what they conclude."""

from slr_sym import kernel
from slr_sym.kernel import Undecided, projections
from slr_sym.language.build import E, Eq
from slr_sym.language.nodes import Expect
from slr_sym.proof.blocks import Cited, Result
from slr_sym.proof.laws import Inference
from slr_sym.proof.rearranging import factored


def chi_squared(mean: Result) -> Inference:
    """S/σ² is chi-squared, from E[S] = kσ² for a sum of squares S of a projection of the errors."""
    moment, setting = mean.statement.lhs, mean.theorem.setting
    if not isinstance(moment, Expect):
        raise Undecided(f"{mean.statement} does not give the mean of a sum of squares")
    df = (factored(mean.statement.rhs) * factored(setting.variance) ** -1).written()
    scaled = kernel.prove(Eq(E(moment.args[0] / setting.variance), df), setting, mean.given)
    return Inference(projections.chi_squared(scaled), (mean,))


def fisher(ratio: Result, top: Cited, bottom: Cited) -> Inference:
    """F has the F distribution, from F = (P/k)/(Q/m) and the laws of P and Q."""
    return Inference(projections.fisher(ratio.theorem, top.theorem, bottom.theorem), (ratio, top, bottom))
