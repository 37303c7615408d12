"""What the matrix form shows about parts of a fit, and about other estimators."""

from __future__ import annotations

from slr_sym.course.multiple_regression import (
    G,
    I,
    beta_hat,
    e,
    is_unbiased,
    multiple_moments,
    multiple_normal_equations,
    rival,
    weights,
)
from slr_sym.language.build import E, Eq, Var, bias
from slr_sym.language.matrices import Element, Inverse, Letter, p
from slr_sym.language.matrix_setting import coefficients as beta
from slr_sym.language.matrix_setting import design as X
from slr_sym.language.matrix_setting import responses as y
from slr_sym.language.nodes import Constant, Named, i, n
from slr_sym.language.setting import sigma
from slr_sym.proof import Page, derivation
from slr_sym.proof.blocks import Result
from slr_sym.proof.matrices.model import MatrixModel, linear
from slr_sym.proof.matrices.quantities import LeastSquares, full, row

p1, p2 = Constant("p_1"), Constant("p_2")
X1, X2 = Letter(r"\mathbf{X}_1", n, p1), Letter(r"\mathbf{X}_2", n, p2)
beta1, beta2 = Letter(r"\boldsymbol{\beta}_1", p1, 1), Letter(r"\boldsymbol{\beta}_2", p2, 1)
two_blocks = MatrixModel(X1 @ beta1 + X2 @ beta2)
on_first = LeastSquares(X1, "1")
M1 = on_first.residual_maker
cleaned_x, cleaned_y = Named(r"\tilde{\mathbf{X}}_2", M1 @ X2), Named(r"\tilde{\mathbf{<y>}}", M1 @ y)
b1, b2 = Letter(r"\hat{\boldsymbol{\beta}}_1", p1, 1), Letter(r"\hat{\boldsymbol{\beta}}_2", p2, 1)
left = Named(r"\mathbf{r}", y - X1 @ b1 - X2 @ b2)
equations = [Eq(X1.T @ left, 0), Eq(X2.T @ left, 0)]


@derivation("The Frisch-Waugh-Lovell theorem", model=two_blocks)
def frisch_waugh_lovell(page: Page) -> Result:
    page.say(
        """Split the columns of {} into two blocks. Fitting both at once gives estimates {} and {}, and leaves
        the residuals""",
        *(X, b1, b2),
    )
    page.define(left)
    page.say(
        "The normal equations say that {} and {}. Now regress {}, and each column of {}, on the first block "
        "alone, and keep the residuals:",
        *(*equations, y, X2),
    )
    page.define(on_first.hat, M1, cleaned_y, cleaned_x)
    page.say("The matrix {} is symmetric. It removes {},", M1, X1)
    removes = (
        page.start(M1 @ X1)
        .to(X1 - X1 @ on_first.inverse @ X1.T @ X1, "definition of {}", M1)
        .to(0, "cancel the inverse")
        .lemma("removes")
    )
    page.say("and leaves the residuals as they are:")
    keeps = (
        page.start(M1 @ left, given=equations[:1])
        .to(left - X1 @ on_first.inverse @ X1.T @ left, "definition of {}", M1)
        .to(left, "since {}", equations[0])
        .lemma("keeps")
    )
    page.say("So the first block drops out of the fitted equation:")
    split = (
        page.start(cleaned_y, given=equations[:1])
        .to(M1 @ (X1 @ b1 + X2 @ b2 + left), "definition of {} and {}", cleaned_y, left)
        .to(cleaned_x @ b2 + M1 @ left, "by {}", removes)
        .to(cleaned_x @ b2 + left, "by {}", keeps)
        .lemma("split")
    )
    page.say("Regress what is left of {} on what is left of {}:", y, X2)
    inverse = Inverse(cleaned_x.T @ cleaned_x)
    theorem = (
        page.start(inverse @ cleaned_x.T @ cleaned_y, given=equations)
        .to(inverse @ cleaned_x.T @ (cleaned_x @ b2 + left), "by {}", split)
        .to(b2 + inverse @ cleaned_x.T @ left, "cancel the inverse")
        .to(b2 + inverse @ X2.T @ M1 @ left, "{} is symmetric", M1, minor=True)
        .to(b2 + inverse @ X2.T @ left, "by {}", keeps)
        .to(b2, "since {}", equations[1])
        .result("coefficients")
    )
    page.meaning(
        "A coefficient in a multiple regression is the slope of residuals on residuals. That is what "
        "holding the other predictors fixed means."
    )
    return theorem


short = Named(r"\tilde{\boldsymbol{\beta}}_1", on_first.estimates.definition)
auxiliary = Named(r"\mathbf{B}", on_first.inverse @ X1.T @ X2)


@derivation("Omitted variables in matrix form", model=two_blocks)
def multiple_omitted_variables(page: Page) -> Result:
    B, fit = auxiliary, on_first.inverse @ X1.T
    page.say(
        """Suppose that the model has two blocks of predictors, and that we leave out {}. Regress {}, and each
        column of {}, on {} alone:""",
        *(X2, y, X2, X1),
    )
    page.define(short, B)
    page.say("The short regression takes the credit for part of what was left out:")
    omitted = (
        page.start(E(short))
        .to(fit @ E(y), "expectation is linear")
        .to(fit @ (X1 @ beta1 + X2 @ beta2), "model; errors have mean zero")
        .to(beta1 + fit @ X2 @ beta2, "cancel the inverse")
        .to(beta1 + B @ beta2, "definition of {}", B)
        .lemma("mean")
    )
    page.say("Its bias is this mean less the true value:")
    result = (
        page.start(bias(short, beta1))
        .to(B @ beta2, "by {}", omitted)
        .to(fit @ X2 @ beta2, "definition of {}", B)
        .result("bias")
    )
    page.say(
        "The same holds in every sample, for the estimates {} and {} of the full fit. Its residuals", b1, b2
    )
    page.define(left)
    page.say("are orthogonal to {}, by the normal equations. So", X1)
    (
        page.start(short, given=equations[:1])
        .to(fit @ (X1 @ b1 + X2 @ b2 + left), "definition of {} and {}", short, left)
        .to(b1 + B @ b2 + fit @ left, "cancel; definition of {}", B)
        .to(b1 + B @ b2, "since {}", equations[0])
        .result("in-sample")
    )
    page.meaning(
        "Leaving a predictor out biases the others, unless it has no effect or is unrelated to them. More "
        "data do not help."
    )
    return result


x_i, h_ii = row(X, i), full.leverage(i)
without_row = Named(r"\mathbf{A}", X.T @ X - x_i @ x_i.T)
deleted = Named(r"\hat{\boldsymbol{\beta}}_{(#1)}", Inverse(without_row) @ (X.T @ y - x_i * Element(y, i)), i)


@derivation("Leaving one row out, with many predictors", model=linear)
def multiple_leave_one_out(page: Page) -> Result:
    A, y_i, e_i = without_row, Element(y, i), Element(e, i)
    page.say(
        """Write {} for row {} of {}, stood up as a column. Its leverage {} measures how unusual its
        predictors are, and {} is its residual. This row adds {} to {}, and {} to {}. So without it, the fit
        is""",
        *(x_i, i, X, Eq(h_ii, x_i.T @ G @ x_i), e_i, x_i @ x_i.T, X.T @ X, x_i * y_i, X.T @ y),
    )
    page.define(A, deleted)
    page.say("Apply {} to the change in the estimates,", A)
    change = (
        page.start(A @ (beta_hat - deleted))
        .to(
            X.T @ X @ beta_hat - x_i @ x_i.T @ beta_hat - X.T @ y + x_i * y_i,
            "definition of {} and {}",
            A,
            deleted,
        )
        .to(x_i * (y_i - x_i.T @ beta_hat), "by {}", multiple_normal_equations["equations"])
        .to(x_i * e_i, "definition of {}", e)
        .lemma("change")
    )
    page.say("and to {}:", G @ x_i)
    direction = (
        page.start(A @ G @ x_i)
        .to(x_i - x_i @ x_i.T @ G @ x_i, "definition of {}", A)
        .to((1 - h_ii) * x_i, "definition of {}", h_ii)
        .lemma("direction")
    )
    page.say("Both are multiples of {}. Hence, unless the leverage is one,", x_i)
    result = (
        page.start(beta_hat - deleted)
        .to(Inverse(A) @ x_i * e_i, "by {}", change)
        .to(Inverse(A) @ A @ G @ x_i * e_i / (1 - h_ii), "by {}", direction)
        .to(G @ x_i * e_i / (1 - h_ii), "cancel the inverse")
        .result("estimates")
    )
    page.meaning(
        "One fit tells what each row contributes. A row moves the estimates most if it has both a large "
        "residual and a high leverage."
    )
    return result


omega = Letter(r"\boldsymbol{\Omega}", n, n)
precision = X.T @ Inverse(omega) @ X
generalised = Named(r"\hat{\boldsymbol{\beta}}_{\mathrm{GLS}}", Inverse(precision) @ X.T @ Inverse(omega) @ y)
generalised_weights = Named(r"\mathbf{L}", Inverse(precision) @ X.T @ Inverse(omega))


@derivation("Generalised least squares", model=MatrixModel(variance=sigma**2 * omega))
def aitken(page: Page) -> Result:
    K, C = Inverse(precision), weights
    L = generalised_weights
    D = Named(r"\mathbf{D}", C - L)
    page.say(
        """Errors may have unequal variances, or be correlated. Suppose that we know their pattern {}, a
        positive definite matrix. Generalised least squares weights the data by its inverse:""",
        omega,
    )
    page.define(generalised)
    page.say("This estimator is {}, where", L @ y)
    page.define(L)
    page.say("Multiplying by {} cancels the inverse, so {}. Hence it is unbiased,", X, Eq(L @ X, I))
    (
        page.start(E(generalised))
        .to(L @ X @ beta, "model; errors have mean zero")
        .to(beta, "since {}", Eq(L @ X, I))
        .result("mean")
    )
    page.say("with variance")
    variance = (
        page.start(Var(generalised))
        .to(sigma**2 * L @ omega @ L.T, "variance of a linear map")
        .to(sigma**2 * K @ X.T @ Inverse(omega) @ X @ K, "definition of {}", L)
        .to(sigma**2 * K, "cancel the inverse")
        .result("variance")
    )
    page.say(
        "Any other linear estimator has a fixed matrix {} in place of {}, and is unbiased if {}. Write",
        *(C, L, is_unbiased),
    )
    page.define(rival, D)
    page.say("Then {}, and so", Eq(D @ X, 0))
    cross = (
        page.start(D @ omega @ L.T, given=[is_unbiased])
        .to(D @ X @ K, "definition of {}", L)
        .to(0, "since {}", Eq(D @ X, 0))
        .lemma("cross")
    )
    page.say("That removes the cross terms from the rival's variance:")
    extra = sigma**2 * D @ omega @ D.T
    (
        page.start(Var(rival), given=[is_unbiased])
        .to(sigma**2 * (L + D) @ omega @ (L + D).T, "variance of a linear map")
        .to(sigma**2 * L @ omega @ L.T + extra, "by {}", cross)
        .to(Var(generalised) + extra, "as in {}", variance)
        .at_least(Var(generalised), "{} is positive semi-definite", D @ omega @ D.T, using=[extra])
        .result("best")
    )
    page.meaning(
        "Generalised least squares is the best linear unbiased estimator. Ordinary least squares is still "
        "unbiased, but less precise."
    )
    return variance


penalty = Constant("lambda", True)
shrinker = Named(r"\mathbf{W}", Inverse(X.T @ X + penalty * I))
ridge = Named(r"\hat{\boldsymbol{\beta}}_{\lambda}", shrinker @ X.T @ y)


@derivation("Ridge regression in matrix form", model=linear)
def multiple_ridge(page: Page) -> Result:
    W, padded = shrinker, X.T @ X + penalty * I
    page.say(
        """When predictors are nearly collinear, {} is nearly singular, and the estimates vary wildly. Ridge
        regression adds a penalty {} to its diagonal before inverting it:""",
        *(X.T @ X, penalty > 0),
    )
    page.define(W, ridge)
    page.say("That pulls the estimates towards zero, so their mean misses the true value:")
    (
        page.start(bias(ridge, beta))
        .to(W @ X.T @ X @ beta - beta, "model; errors have mean zero")
        .to(W @ (padded - penalty * I) @ beta - beta, "add and subtract {}", penalty * I)
        .to(-penalty * W @ beta, "definition of {}", W)
        .result("bias")
    )
    page.say("Their variance is")
    variance = (
        page.start(Var(ridge))
        .to(W @ X.T @ Var(y) @ X @ W, "variance of a linear map")
        .to(sigma**2 * W @ X.T @ X @ W, "since {}", Eq(Var(y), sigma**2 * I))
        .result("variance")
    )
    page.say(
        "To compare it with that of least squares, take {} out on both sides. Here {} says that a matrix is "
        "positive semi-definite.",
        *(W, Letter(r"\mathbf{A}", p, p) >= 0),
    )
    (
        page.start(Var(beta_hat) - Var(ridge))
        .to(sigma**2 * (G - W @ X.T @ X @ W), "by {} and {}", multiple_moments["variance"], variance)
        .to(sigma**2 * W @ (padded @ G @ padded - X.T @ X) @ W, "definition of {}", W)
        .to(sigma**2 * W @ (2 * penalty * I + penalty**2 * G) @ W, "multiply out")
        .at_least(0, "both terms are positive definite")
        .result("smaller")
    )
    page.meaning(
        "Ridge regression trades a bias for a smaller variance, in every direction. The gain is largest "
        "where predictors are nearly collinear."
    )
    return variance


instruments = Letter(r"\mathbf{Z}", n, Constant("m"))
first_stage = Named(r"\mathbf{H}_Z", LeastSquares(instruments).hat.definition)
predicted = Named(r"\hat{\mathbf{X}}", first_stage @ X)
two_stage = Named(r"\hat{\boldsymbol{\beta}}_{\mathrm{2SLS}}", LeastSquares(predicted).estimates.definition)


@derivation("Two-stage least squares", model=linear)
def two_stage_least_squares(page: Page) -> Result:
    P = first_stage
    page.say(
        """Least squares is biased when a predictor is correlated with the errors. Suppose that the {} columns
        of {} are not, and that they help to predict {}. Regress {} on these instruments, and then {} on the
        fitted values:""",
        *(instruments.shape.width, instruments, X, X, y),
    )
    page.define(P, predicted, two_stage)
    page.say("Like any hat matrix, {} is symmetric and idempotent. So the two stages make one formula:", P)
    formula = (
        page.start(two_stage)
        .to(Inverse(X.T @ P.T @ P @ X) @ X.T @ P.T @ y, "definition of {}", predicted)
        .to(Inverse(X.T @ P @ X) @ X.T @ P @ y, "since {}", Eq(P.T @ P, P))
        .result("formula")
    )
    Z = Letter(instruments.label, n, p)
    page.say(
        """With as many instruments as columns of {}, this is called the instrumental variables estimator. The
        matrix {} is then square, so the inverse of the product is that of each factor, in reverse order:""",
        *(X, Z.T @ X),
    )
    tail = X.T @ Z @ Inverse(Z.T @ Z) @ Z.T
    (
        page.start(Named(r"\hat{\boldsymbol{\beta}}_{\mathrm{IV}}", Inverse(tail @ X) @ tail @ y))
        .to(Inverse(tail @ X) @ tail @ y, "definition of {}", P)
        .to(Inverse(Z.T @ X) @ Z.T @ Z @ Inverse(X.T @ Z) @ tail @ y, "invert each factor")
        .to(Inverse(Z.T @ X) @ Z.T @ y, "cancel the inverses")
        .result("just-identified")
    )
    page.meaning(
        "The estimator uses only that part of the predictors which the instruments explain. With {}, it is "
        "least squares.",
        Eq(Z, X),
    )
    return formula
