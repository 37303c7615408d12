"""Least squares with any number of predictors, in matrix form: the fit, its moments and its optimality."""

from __future__ import annotations

from slr_sym.language.build import E, Eq, Var
from slr_sym.language.matrices import Gradient, Identity, Letter, Norm, Ones, Trace, Unit, p
from slr_sym.language.matrix_setting import coefficients as beta
from slr_sym.language.matrix_setting import design as X
from slr_sym.language.matrix_setting import error_vector as epsilon
from slr_sym.language.matrix_setting import responses as y
from slr_sym.language.nodes import ONE, Constant, Named, n
from slr_sym.language.setting import sigma
from slr_sym.proof import Page, derivation
from slr_sym.proof.blocks import Result
from slr_sym.proof.matrices.model import linear
from slr_sym.proof.matrices.quantities import LeastSquares, full

I, ones = Identity(), Ones(n)  # noqa: E741
G, H, M = full.inverse, full.hat, full.residual_maker
beta_hat, fitted, e, RSS = full.estimates, full.fitted, full.residuals, full.rss
b = Letter(r"\mathbf{b}", p, 1)
loss = Named("<RSS>(#1)", (y - X @ b).T @ (y - X @ b), b)
has_intercept = Eq(X @ Unit(p, ONE), ones)


@derivation("The normal equations in matrix form", model=linear)
def multiple_normal_equations(page: Page) -> Result:
    page.say(
        """Least squares chooses the coefficients that bring the fit closest to the responses. A trial vector
        {} misses them by {}, and so leaves the sum of squares""",
        *(b, y - X @ b),
    )
    page.define(loss)
    page.say("Multiplied out, it is a quadratic in {}:", b)
    expanded = (
        page.start(loss)
        .to(y.T @ y - y.T @ X @ b - b.T @ X.T @ y + b.T @ X.T @ X @ b, "multiply out")
        .to(y.T @ y - 2 * b.T @ X.T @ y + b.T @ X.T @ X @ b, "a number is its own transpose")
        .lemma("expanded")
    )
    a, A = Letter(r"\mathbf{a}", p, 1), Letter(r"\mathbf{A}", p, p)
    page.say(
        """Its derivatives by the entries of {} make up a column, the gradient. That of {} is {}, and that of
        {} is {} if {} is symmetric. So""",
        *(b, b.T @ a, a, b.T @ A @ b, 2 * A @ b, A),
    )
    (
        page.start(Gradient(loss, b))
        .to(Gradient(expanded.statement.rhs, b), "by {}", expanded, minor=True)
        .to(-2 * X.T @ y + 2 * X.T @ X @ b, "differentiate term by term")
        .lemma("gradient")
    )
    page.say(
        """It is zero when {}. These are the normal equations. If no column of {} is a combination of the
        others, {} is invertible, and they have one solution. Here it is, with the fitted values, the
        residuals and their sum of squares:""",
        *(Eq(X.T @ X @ b, X.T @ y), X, full.gram),
    )
    page.define(beta_hat, fitted, e, RSS)
    page.say("It does solve them:")
    equations = (
        page.start(X.T @ X @ beta_hat)
        .to(X.T @ X @ G @ X.T @ y, "definition of {}", beta_hat)
        .to(X.T @ y, "cancel the inverse")
        .result("equations")
    )
    page.say("The same equations say that the residuals are orthogonal to every column:")
    orthogonal = (
        page.start(X.T @ e)
        .to(X.T @ y - X.T @ X @ beta_hat, "definition of {}", e)
        .to(0, "by {}", equations)
        .lemma("orthogonal")
    )
    v = Letter(r"\mathbf{v}", n, 1)
    page.say(
        "To see that this is the minimum, add and subtract {}, and write {} for the squared length {}:",
        *(X @ beta_hat, Norm(v) ** 2, v.T @ v),
    )
    shift = X @ (beta_hat - b)
    excess = (
        page.start(loss)
        .to((e + shift).T @ (e + shift), "definition of {}", e)
        .to(RSS + 2 * (beta_hat - b).T @ X.T @ e + Norm(shift) ** 2, "multiply out")
        .to(RSS + Norm(shift) ** 2, "by {}", orthogonal)
        .lemma("excess")
    )
    page.say("A squared length is never negative, so")
    page.start(loss).at_least(RSS, "by {}", excess, using=[Norm(shift) ** 2]).result("minimum")
    page.meaning(
        "One formula fits any number of predictors: {}. No other coefficients do better.",
        Eq(beta_hat, beta_hat.definition),
    )
    return equations


@derivation("The mean and variance of the estimates", model=linear)
def multiple_moments(page: Page) -> Result:
    """The estimates are the true coefficients plus a linear function of the errors:"""
    noise = (
        page.start(beta_hat)
        .to(G @ X.T @ y, "definition of {}", beta_hat, minor=True)
        .to(G @ X.T @ (X @ beta + epsilon), "substitute the model")
        .to(G @ X.T @ X @ beta + G @ X.T @ epsilon, "multiply out", minor=True)
        .to(beta + G @ X.T @ epsilon, "cancel the inverse")
        .lemma("plus-noise")
    )
    page.say("So they are unbiased:")
    (
        page.start(E(beta_hat))
        .to(E(noise.statement.rhs), "by {}", noise, minor=True)
        .to(beta + G @ X.T @ E(epsilon), "expectation is linear")
        .to(beta, "the errors have mean zero")
        .result("mean")
    )
    A = Letter(r"\mathbf{A}", p, n)
    page.say(
        "A fixed matrix comes out of a variance on both sides: {}. Adding {} changes no variance, so",
        *(Eq(Var(A @ epsilon), A @ Var(epsilon) @ A.T), beta),
    )
    variance = (
        page.start(Var(beta_hat))
        .to(Var(noise.statement.rhs), "by {}", noise, minor=True)
        .to(G @ X.T @ Var(epsilon) @ X @ G, "variance of a linear map")
        .to(sigma**2 * G @ X.T @ X @ G, "since {}", Eq(Var(epsilon), sigma**2 * I))
        .to(sigma**2 * G, "cancel the inverse")
        .result("variance")
    )
    page.meaning(
        """Each estimate's variance is on the diagonal of {}, and the covariances are off it. A variance is
        large when its predictor is close to a combination of the others.""",
        Var(beta_hat),
    )
    return variance


@derivation("Two projections", model=linear)
def projection_matrices(page: Page) -> Result:
    page.say("Two matrices, each of {} rows and columns, do all the work of a fit:", n)
    page.define(H, M)
    page.say("The first puts the hat on {}, and the second makes the residuals:", y)
    hats = (
        page.start(fitted)
        .to(X @ G @ X.T @ y, "definition of {} and {}", fitted, beta_hat)
        .to(H @ y, "definition of {}", H)
        .lemma("fitted")
    )
    makes = page.start(e).to(y - H @ y, "by {}", hats).to(M @ y, "definition of {}", M).lemma("residuals")
    page.say("The hat matrix {} is symmetric, because {} is:", H, full.gram)
    symmetric = (
        page.start(H.T)
        .to(X @ G.T @ X.T, "transpose the product")
        .to(H, "{} is symmetric", G)
        .result("symmetric")
    )
    page.say("It leaves the columns of {} as they are,", X)
    fixes = (
        page.start(H @ X)
        .to(X @ G @ X.T @ X, "definition of {}", H)
        .to(X, "cancel the inverse")
        .lemma("fixes")
    )
    page.say("and so it is idempotent: applying it twice is applying it once.")
    idempotent = (
        page.start(H @ H)
        .to(H @ X @ G @ X.T, "definition of {}", H)
        .to(X @ G @ X.T, "by {}", fixes)
        .to(H, "definition of {}", H, minor=True)
        .result("idempotent")
    )
    page.say(
        "Its trace, the sum of its diagonal, is unchanged when the last factor is moved to the front. So"
    )
    trace = (
        page.start(Trace(H))
        .to(Trace(X @ G @ X.T), "definition of {}", H, minor=True)
        .to(Trace(X.T @ X @ G), "the trace is cyclic")
        .to(Trace(Identity(p)), "cancel the inverse")
        .to(p, "{} ones on the diagonal", p)
        .result("trace")
    )
    page.say("The matrix {} inherits these properties:", M)
    page.start(M.T).to(I - H.T, "definition of {}", M).to(M, "by {}", symmetric).lemma("rest-symmetric")
    (
        page.start(M @ M)
        .to(I - 2 * H + H @ H, "multiply out")
        .to(I - H, "by {}", idempotent)
        .to(M, "definition of {}", M, minor=True)
        .result("rest-idempotent")
    )
    page.start(Trace(M)).to(n - Trace(H), "the trace is linear").to(n - p, "by {}", trace).result(
        "rest-trace"
    )
    page.say("It removes whatever the predictors can explain,")
    removes = page.start(M @ X).to(X - H @ X, "definition of {}", M).to(0, "by {}", fixes).lemma("removes")
    page.say("which shows again that the residuals are orthogonal to them:")
    (
        page.start(X.T @ e)
        .to(X.T @ M @ y, "by {}", makes)
        .to((M @ X).T @ y, "by {}", page["rest-symmetric"])
        .to(0, "by {}", removes)
        .result("orthogonal")
    )
    page.meaning(
        "{} projects the responses onto the {} dimensions that the predictors span, and {} onto the other "
        "{}.",
        *(H, p, M, n - p),
    )
    return idempotent


@derivation("Estimating the error variance, with many predictors", model=linear)
def multiple_error_variance(page: Page) -> Result:
    """The residuals depend on the errors alone:"""
    of_errors = (
        page.start(e)
        .to(M @ y, "by {}", projection_matrices["residuals"])
        .to(M @ X @ beta + M @ epsilon, "substitute the model")
        .to(M @ epsilon, "by {}", projection_matrices["removes"])
        .lemma("residuals")
    )
    page.say("So their sum of squares is a quadratic form in the errors,")
    form = (
        page.start(RSS)
        .to(e.T @ e, "definition of {}", RSS, minor=True)
        .to(epsilon.T @ M.T @ M @ epsilon, "by {}", of_errors)
        .to(
            epsilon.T @ M @ epsilon,
            "by {} and {}",
            projection_matrices["rest-symmetric"],
            projection_matrices["rest-idempotent"],
        )
        .lemma("form")
    )
    page.say(
        "A number is its own trace, and inside a trace the two factors {} can be brought together:", epsilon
    )
    mean = (
        page.start(E(RSS))
        .to(E(epsilon.T @ M @ epsilon), "by {}", form)
        .to(E(Trace(epsilon.T @ M @ epsilon)), "a number is its own trace")
        .to(E(Trace(M @ epsilon @ epsilon.T)), "the trace is cyclic")
        .to(Trace(M @ E(epsilon @ epsilon.T)), "expectation is linear")
        .to(sigma**2 * Trace(M), "since {}", Eq(E(epsilon @ epsilon.T), sigma**2 * I))
        .to((n - p) * sigma**2, "by {}", projection_matrices["rest-trace"])
        .result("mean")
    )
    page.say("So we estimate {} and {} by the residual mean square and its root,", sigma**2, sigma)
    page.define(full.s_squared, full.rse)
    page.say("and the first is unbiased:")
    (
        page.start(E(full.s_squared))
        .to(E(RSS) / (n - p), "expectation is linear")
        .to(sigma**2, "by {}", mean)
        .result("unbiased")
    )
    page.meaning("Each coefficient that is fitted costs one degree of freedom, so we divide by {}.", n - p)
    return mean


subset = Letter(r"\mathbf{S}", p, Constant("q"))
smaller = LeastSquares(Named(r"\mathbf{X}_1", X @ subset), "1")


@derivation("The sums of squares, with many predictors", model=linear)
def multiple_partition(page: Page) -> Result:
    orthogonal, first, centre = (
        multiple_normal_equations["orthogonal"],
        Unit(p, ONE),
        full.response_mean * ones,
    )
    page.say(
        """Write {} for a column of ones, and {} for the column that picks the first entry. The model has an
        intercept if {}. Then the residuals sum to zero:""",
        *(ones, first, has_intercept),
    )
    balanced = (
        page.start(ones.T @ e, given=[has_intercept])
        .to(first.T @ X.T @ e, "since {}", has_intercept)
        .to(0, "by {}", orthogonal)
        .lemma("balanced")
    )
    page.say("The total and the explained sums of squares are taken about the mean:")
    page.define(full.response_mean, full.tss, full.ess)
    page.say("Split each deviation into its fitted part and its residual. The cross term vanishes:")
    explained = fitted - centre
    partition = (
        page.start(full.tss, given=[has_intercept])
        .to((explained + e).T @ (explained + e), "since {}", Eq(y, fitted + e))
        .to(full.ess + RSS + 2 * explained.T @ e, "multiply out")
        .to(
            full.ess + RSS + 2 * beta_hat.T @ X.T @ e - 2 * full.response_mean * ones.T @ e,
            "definition of {}",
            fitted,
        )
        .to(full.ess + RSS, "by {} and {}", orthogonal, balanced)
        .result("partition")
    )
    page.say(
        """Now keep only some columns of {}, which a matrix {} of zeros and ones picks out, and fit again:""",
        *(X, subset),
    )
    page.define(smaller.design, smaller.estimates, smaller.residuals, smaller.rss)
    page.say(
        "The full fit could have chosen {}, which is these estimates with zeros for the rest. So",
        subset @ smaller.estimates,
    )
    padded = subset @ smaller.estimates
    gain = Norm(X @ (beta_hat - padded)) ** 2
    more = (
        page.start(smaller.rss)
        .to((y - X @ padded).T @ (y - X @ padded), "definition of {}", smaller.design)
        .to(RSS + gain, "by {}, with {}", multiple_normal_equations["excess"], Eq(b, padded))
        .at_least(RSS, "a squared length is not negative", using=[gain])
        .lemma("more")
    )
    page.say("Each fit explains a share of the same total,")
    page.define(full.r_squared, smaller.r_squared)
    page.say("and the smaller fit cannot explain more:")
    (
        page.start(smaller.r_squared)
        .to(1 - smaller.rss / full.tss, "definition of {}", smaller.r_squared)
        .at_most(1 - RSS / full.tss, "by {}", more, using=[(smaller.rss - RSS) / full.tss, gain / full.tss])
        .to(full.r_squared, "definition of {}", full.r_squared, minor=True)
        .result("never-lower")
    )
    page.meaning(
        "Another predictor never lowers {}, even if it is noise, so a rise alone is no reason to keep it.",
        full.r_squared,
    )
    return partition


weights = Letter(r"\mathbf{C}", p, n)
rival = Named(r"\tilde{\boldsymbol{\beta}}", weights @ y)
is_unbiased = Eq(weights @ X, I)
difference = Named(r"\mathbf{D}", weights - G @ X.T)


@derivation("The Gauss-Markov theorem in matrix form", model=linear)
def multiple_gauss_markov(page: Page) -> Result:
    C, c = weights, Letter(r"\mathbf{c}", p, 1)
    A, B = Letter(r"\mathbf{A}", p, p), Letter(r"\mathbf{B}", p, p)
    D = difference
    page.say(
        """A linear estimator multiplies the responses by a fixed matrix {}. Let {} be how that differs from
        the matrix of least squares:""",
        *(C, D),
    )
    page.define(rival, D)
    page.say(
        "The estimator has mean {}, which is {} for every {} just when {}. In that case",
        C @ X @ beta,
        beta,
        beta,
        is_unbiased,
    )
    orthogonal = (
        page.start(D @ X, given=[is_unbiased])
        .to(C @ X - G @ X.T @ X, "definition of {}", D)
        .to(0, "both terms are {}", I)
        .lemma("orthogonal")
    )
    page.say("So the cross terms of its variance vanish:")
    variance = (
        page.start(Var(rival), given=[is_unbiased])
        .to(C @ Var(y) @ C.T, "variance of a linear map")
        .to(sigma**2 * C @ C.T, "since {}", Eq(Var(y), sigma**2 * I))
        .to(sigma**2 * (G @ X.T + D) @ (X @ G + D.T), "definition of {}", D)
        .to(sigma**2 * (G + G @ (D @ X).T + D @ X @ G + D @ D.T), "multiply out and cancel")
        .to(sigma**2 * G + sigma**2 * D @ D.T, "by {}", orthogonal)
        .to(Var(beta_hat) + sigma**2 * D @ D.T, "by {}", multiple_moments["variance"])
        .result("variance")
    )
    page.say(
        """For matrices, {} says that the difference is positive semi-definite: {} for every vector {}. That
        is true of {}, since {} is a squared length. So""",
        *(A >= B, c.T @ (A - B) @ c >= 0, c, D @ D.T, c.T @ D @ D.T @ c),
    )
    (
        page.start(Var(rival), given=[is_unbiased])
        .at_least(Var(beta_hat), "by {}", variance, using=[sigma**2 * D @ D.T])
        .result("best")
    )
    page.meaning(
        "No linear unbiased estimator of a coefficient, or of any combination of them, has a smaller "
        "variance than least squares."
    )
    return variance
