"""The models of the course, and the named quantities of the ordinary one."""

from slr_sym.language.build import centred_sum, column, define, mean
from slr_sym.language.laws import critical_t
from slr_sym.language.nodes import NEW, Expression
from slr_sym.language.setting import beta0, beta1, beta2, mu, w, x, y, z
from slr_sym.proof.model import Model, ordinary

normal = ordinary.assuming(errors="normal")
random_x = ordinary.assuming(predictors="random")
endogenous = ordinary.assuming(predictors="endogenous")
mean_only = Model(mu, mark=r"\mu", labels={"mu_hat": "mu_hat"})
no_slope = Model(beta0, mark="0")
origin = Model(beta1 * x, mark=r"\mathrm{o}", labels={"slope": "origin_slope"})
weighted = Model(weights=w, mark="w")
weighted_origin = Model(beta1 * x, weights=w, mark=r"\mathrm{o},w")
two_predictors = Model(beta0 + beta1 * x + beta2 * z, mark=r"\mathrm{m}")
heteroscedastic = ordinary.assuming(variance=column("sigma", positive=True) ** 2)

x_mean, y_mean, x0, y0 = mean(x), mean(y), x[NEW], y[NEW]
Sxx, Sxy, Syy = centred_sum(x, x), centred_sum(x, y), centred_sum(y, y)
intercept, slope = ordinary.intercept, ordinary.slope
fitted, e, h = ordinary.fitted, ordinary.residual, ordinary.leverage
k = define("slope_weight", ordinary.linear_form(slope).weight)
RSS, ESS, TSS = ordinary.rss, ordinary.ess, ordinary.tss
s_squared, RSE, r, R_squared = ordinary.s_squared, ordinary.rse, ordinary.r, ordinary.r_squared
critical = critical_t(ordinary.df)

GLOSSARY: dict[Expression, str] = {
    x_mean: "the mean of the predictor",
    y_mean: "the mean of the response",
    Sxx: "the spread of the predictor",
    Sxy: "the sum of cross products",
    Syy: "the spread of the response",
    fitted: "the fitted values",
    e: "the residuals",
    RSS: "the residual sum of squares",
}
"""What a document's setup defines. A derivation displays any other definition that it needs."""
