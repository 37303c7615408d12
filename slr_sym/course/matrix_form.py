"""The same results in matrix notation. Each equation between matrices is proved entry by entry."""

from slr_sym.course.diagnostics import leverage
from slr_sym.course.least_squares import centred_sums, intercept_estimate, slope_estimate
from slr_sym.course.quantities import Sxx, Sxy, h, intercept, slope, x_mean, y_mean
from slr_sym.language.build import Var, total
from slr_sym.language.entries import stack
from slr_sym.language.matrices import Element, Identity, Inverse, Trace, Transpose, grid
from slr_sym.language.nodes import Named, i, j, n
from slr_sym.language.setting import sigma, x, y
from slr_sym.proof import Page, derivation, ordinary
from slr_sym.proof.blocks import Result

design = Named(r"\mathbf{X}", stack(*ordinary.columns.values()))
responses = Named(r"\mathbf{<y>}", stack(y))
gram = Transpose(design) @ design
estimator = Inverse(gram) @ Transpose(design)
hat = Named(r"\mathbf{H}", design @ estimator)


@derivation("The estimates in matrix form")
def matrix_estimates(page: Page) -> Result:
    """Matrix notation carries over unchanged to many predictors. Collect the data as"""
    page.define(design, responses)
    page.say(
        """A two by two matrix is inverted by swapping its diagonal, negating the rest and dividing by its
        determinant:"""
    )
    adjugate = grid([total(x**2), -n * x_mean], [-n * x_mean, n])
    inverse = (
        page.start(Inverse(gram))
        .to(Inverse(grid([n, n * x_mean], [n * x_mean, total(x**2)])), "multiply")
        .to(1 / (n * total(x**2) - n**2 * x_mean**2) * adjugate, "invert")
        .to(
            1 / Sxx * grid([Sxx / n + x_mean**2, -x_mean], [-x_mean, 1]),
            "by {}",
            centred_sums["sxx-shortcut"],
        )
        .lemma("inverse")
    )
    page.say(
        """The normal equations say that {} times the vector of estimates is {}. Their solution is the one
        that we already have:""",
        gram,
        Transpose(design) @ responses,
    )
    estimates = (
        page.start(estimator @ responses)
        .to(
            Inverse(gram) @ grid([n * y_mean], [Sxy + n * x_mean * y_mean]),
            "by {}",
            centred_sums["sxy-shortcut"],
        )
        .to(1 / Sxx * grid([y_mean * Sxx - x_mean * Sxy], [Sxy]), "by {}", inverse)
        .to(grid([intercept], [slope]), "by {} and {}", intercept_estimate.main, slope_estimate.main)
        .result("estimates")
    )
    page.say("Their covariance matrix takes three lines:")
    back = design @ Inverse(gram)
    (
        page.start(Var(estimates.statement.rhs))
        .to(estimator @ Var(responses) @ back, "variance of a linear map")
        .to(estimator @ (sigma**2 * Identity()) @ back, "uncorrelated, constant variance")
        .to(sigma**2 * Inverse(gram), "cancel the inverse")
        .result("covariance")
    )
    page.say("With {}, its entries are the two variances and the covariance.", inverse)
    page.meaning("One formula gives both estimates, and one matrix their variances and their covariance.")
    return estimates


@derivation("The hat matrix")
def hat_matrix(page: Page) -> Result:
    """The matrix that turns the responses into the fitted values is"""
    page.define(hat)
    page.say("Its entries are the weights {}, whose diagonal holds the leverages:", h[i, j])
    inverse = matrix_estimates["inverse"]
    entries = (
        page.start(Element(hat, i, j))
        .to((Sxx / n + x_mean**2 - x_mean * (x[i] + x[j]) + x[i] * x[j]) / Sxx, "by {}", inverse)
        .to(h[i, j].definition, "factor")
        .fold(h)
        .result("entries")
    )
    page.say("They do not change when {} and {} are exchanged, so it is symmetric:", i, j)
    page.start(Transpose(hat)).to(hat, "by {}", entries).result("symmetric")
    page.say("It is idempotent, since fitting a line to points on a line returns them:")
    page.start(hat @ hat).unfold(hat).to(hat.definition, "cancel the inverse").to(
        hat, "definition of {}", hat, minor=True
    ).result("idempotent")
    page.say("Its trace counts the coefficients:")
    page.start(Trace(hat)).to(total(h[i, i]), "by {}", entries).use(leverage["total"]).result("trace")
    page.say("So it projects the responses orthogonally onto the plane spanned by the columns of {}.", design)
    return entries
