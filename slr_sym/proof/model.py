"""A linear model, and all that least squares derives from it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, count
from typing import Any, Literal

import sympy

from slr_sym.errors import InputError
from slr_sym.kernel import Algebra, Undecided
from slr_sym.language import nodes as node
from slr_sym.language.bridge import Bridge, differentiate
from slr_sym.language.build import E, Var, add, centred_sum, mean, multiply, signed, sqrt, total
from slr_sym.language.nodes import ONE, Constant, Expression, Named, Relation, i, j, n, substitute, term
from slr_sym.language.setting import (
    Errors,
    Predictors,
    Setting,
    beta0,
    beta1,
    beta2,
    epsilon,
    mu,
    sigma,
    x,
    y,
)
from slr_sym.language.walk import contents, in_row, written
from slr_sym.proof.linear_form import LinearForm, linear_form
from slr_sym.proof.rearranging import factored, marked
from slr_sym.proof.textbook_form import PLAIN, Centring, collect
from slr_sym.typeset.notation import ISLR, looks, split_scripts

MAX_PARAMETERS = 4
_ESTIMATES = {beta0: "intercept", beta1: "slope", beta2: "second_slope", mu: "mu_hat"}
_TRIALS = {beta0: "trial_intercept", beta1: "trial_slope", beta2: "c", mu: "m"}


class Model:
    """response = mean + ε, fitted by least squares.

    `mean` is linear in its `parameters`, which by default are all the constants in it. With `weights` w the
    loss is weighted and the errors have variance σ²/w, unless `variance` says otherwise. `errors` is
    "uncorrelated", "independent", "normal", or "ar1" for correlations ρ^|i - j|. They have mean `error_mean`,
    and those of two different rows i and j have `covariance`. `mark` is a subscript that tells this model's
    quantities from another's, and `labels` renames single ones.

    `predictors` is "fixed", or "random": the rows are then drawn from a population, and what is assumed of
    the errors holds given the predictors. With "endogenous" the errors may be related to the predictors.
    """

    def __init__(
        self,
        mean: Any = beta0 + beta1 * x,
        *,
        weights: Any = None,
        variance: Any = None,
        errors: Errors | Literal["ar1"] = "uncorrelated",
        error_mean: Any = 0,
        covariance: Any = 0,
        predictors: Predictors = "fixed",
        response: node.Column = y,
        parameters: Sequence[Constant] | Constant | None = None,
        mark: str = "",
        labels: Mapping[str, str] | None = None,
    ) -> None:
        self.mean, self.response = in_row(term(mean)), response
        self.weight = ONE if weights is None else in_row(term(weights))
        if variance is None:
            variance = (
                sigma**2 if weights is None else (factored(sigma**2) * factored(self.weight) ** -1).written()
            )
        if errors == "ar1":
            if covariance != 0 or node.rows(in_row(term(variance))):
                raise InputError('errors="ar1" have one variance, and their own covariance')
            errors, covariance = "uncorrelated", term(variance) * Constant("rho") ** abs(i - j)
        self._assumed: dict[str, Any] = {
            "variance": in_row(term(variance)),
            "errors": errors,
            "error_mean": in_row(term(error_mean)),
            "covariance": in_row(term(covariance)),
            "predictors": predictors,
        }
        constants = (part for part in written(self.mean) if isinstance(part, Constant) and part != n)
        if isinstance(parameters, Constant):
            parameters = [parameters]
        self.parameters = tuple(dict.fromkeys(constants if parameters is None else parameters))
        if not 0 < len(self.parameters) <= MAX_PARAMETERS:
            raise InputError(f"a model needs from 1 to {MAX_PARAMETERS} parameters")
        if i in contents(self.mean):
            raise InputError("a row number is not a value: give it a column of its own")
        self.columns = {parameter: differentiate(self.mean, parameter) for parameter in self.parameters}
        if any(set(self.parameters) & set(contents(column)) for column in self.columns.values()):
            raise InputError(f"the mean {self.mean} is not linear in its parameters")
        self._mark, self._labels = mark, dict(labels or {})
        self._collected: dict[object, Expression] = {}

    def __repr__(self) -> str:
        return f"Model({self.setting.equation})"

    @cached_property
    def setting(self) -> Setting:
        """What it assumes, as the kernel and the oracle take it."""
        setting = Setting(self.mean, response=self.response, **self._assumed)
        if setting.correlated:
            swapped = substitute(setting.covariance, {i: j, j: i})
            with suppress(Undecided):
                if not Algebra(setting).value(node.Plus(setting.covariance, node.Neg(swapped))).num.is_zero():
                    raise InputError(f"a covariance is the same for i, j as for j, i, and {swapped} is not")
        return setting

    def assuming(
        self,
        *,
        errors: Errors | None = None,
        variance: Any = None,
        error_mean: Any = None,
        covariance: Any = None,
        predictors: Predictors | None = None,
    ) -> Model:
        """The same fit, under other assumptions about the errors or the predictors."""
        stated: dict[str, Any] = {
            "variance": variance,
            "errors": errors,
            "error_mean": error_mean,
            "covariance": covariance,
            "predictors": predictors,
        }
        other = Model(
            self.mean,
            weights=None if self.weight == 1 else self.weight,
            response=self.response,
            parameters=self.parameters,
            mark=self._mark,
            labels=self._labels,
            **(self._assumed | {name: value for name, value in stated.items() if value is not None}),
        )
        if "estimates" in vars(self):
            other.estimates = self.estimates
        return other

    def label(self, role: str) -> str:
        """The label of one of its quantities, with this model's mark."""
        return self._labels.get(role, marked(role, self._mark))

    @property
    def has_intercept(self) -> bool:
        """Whether one parameter is a constant term."""
        return ONE in self.columns.values()

    # Sums and means, in this model's weights

    def total(self, summand: Expression) -> node.Total:
        """The sum over the rows, in its weights."""
        return total(multiply([self.weight, in_row(summand)]))

    def average(self, column: node.Column) -> node.Term:
        """A column's mean, in its weights."""
        if self.weight == 1:
            return mean(column)
        return Named(r"\bar{#1}_{<w>}", self.total(column) / self.total(ONE), column)

    def deviation(self, column: node.Column) -> node.Term:
        """From the mean; without an intercept, from zero."""
        return column - self.average(column) if self.has_intercept else column

    def cross(self, first: node.Column, second: node.Column) -> node.Term:
        """The sum of products of two columns' deviations."""
        a, b = self.deviation(first), self.deviation(second)
        value = self.total(a**2 if first == second else a * b)
        if not self.has_intercept:
            return value
        return (
            centred_sum(first, second) if self.weight == 1 else Named("S_{#1 #2,<w>}", value, first, second)
        )

    def collect(
        self, expression: Expression, by: Sequence[Expression] = (), given: Sequence[Relation] = ()
    ) -> Expression:
        """The form that a textbook would print."""
        centrings = [PLAIN] if self.has_intercept else []
        if isinstance(self.weight, node.Entry) and self.has_intercept:
            centrings.insert(0, Centring(self.weight.column, self.average, self.cross))
        if (key := (expression, *by, *given)) not in self._collected:
            self._collected[key] = collect(expression, self.setting, centrings, by, given)
        return self._collected[key]

    def linear_form(self, estimator: Expression) -> LinearForm:
        """A linear estimator as a constant plus weighted responses."""
        return linear_form(estimator, self.setting, self.collect)

    # Least squares

    @cached_property
    def trials(self) -> dict[Constant, Constant]:
        """For each parameter, the variable that stands for a candidate value of it."""
        known = (
            part for side in (self.mean, self.weight) for part in contents(side) if isinstance(part, Constant)
        )
        taken, trials = {looks(ISLR[constant.label]) for constant in known}, {}
        for parameter in self.parameters:
            labels = chain([_TRIALS[parameter]] if parameter in _TRIALS else [], (f"a_{k}" for k in count()))
            label = next(label for label in labels if looks(ISLR[label]) not in taken)
            taken.add(looks(ISLR[label]))
            trials[parameter] = Constant(label)
        return trials

    def misfit(self, values: Mapping[Constant, Expression]) -> Expression:
        """The response less the mean, with these values for the parameters."""
        line = substitute(self.mean, values)
        terms = line.args if isinstance(line, node.Plus) else [line]
        return add([self.response[i], *(signed(True, part) for part in terms)])

    @cached_property
    def loss(self) -> Named:
        """The sum of squares that a candidate line leaves, as a function of `trials`."""
        slots = ", ".join(f"#{k + 1}" for k in range(len(self.parameters)))
        label = self.label("RSS") if "<" in self.label("RSS") else f"<{self.label('RSS')}>"
        return Named(f"{label}({slots})", self.total(self.misfit(self.trials) ** 2), *self.trials.values())

    @cached_property
    def estimates(self) -> dict[Constant, Named]:
        """SymPy differentiates the loss and solves the normal equations."""
        algebra, bridge, unknowns = Algebra(self.setting), Bridge(), list(self.trials.values())
        gradient = (algebra.value(differentiate(self.loss, unknown)) for unknown in unknowns)
        equations = [bridge.out(algebra.expression(slope.num)) for slope in gradient]
        symbols = [bridge.out(unknown) for unknown in unknowns]
        solution = next(iter(sympy.linsolve(equations, symbols)), None)
        if solution is None or solution.has(*symbols):
            raise InputError(f"the data cannot tell the parameters of {self.mean} apart")
        return {
            parameter: Named(self._estimate_label(parameter), self.collect(bridge.back(value)))
            for parameter, value in zip(self.parameters, solution, strict=True)
        }

    def _estimate_label(self, parameter: Constant) -> str:
        if parameter in _ESTIMATES:
            return self.label(_ESTIMATES[parameter])
        base, sub, _ = split_scripts(ISLR[parameter.label])
        return marked(marked(rf"\hat{{{base}}}", sub), self._mark)

    def estimate(self, parameter: Constant) -> Named:
        """The least squares estimate of a parameter."""
        if parameter not in self.parameters:
            raise InputError(f"{parameter} is not a parameter of {self}")
        return self.estimates[parameter]

    @property
    def intercept(self) -> Named:
        """The estimate of β₀."""
        return self.estimate(beta0)

    @property
    def slope(self) -> Named:
        """The estimate of β₁."""
        return self.estimate(beta1)

    # What follows from the fit

    @cached_property
    def fitted(self) -> node.Column:
        """The column of fitted values."""
        return node.Column(self.label("fitted"), "derived", substitute(self.mean, self.estimates))

    @cached_property
    def residual(self) -> node.Column:
        """The column of residuals."""
        return node.Column(self.label("residual"), "derived", in_row(self.response - self.fitted))

    @cached_property
    def leverage(self) -> node.Column:
        """`leverage[i, j]` is the weight of response j in fitted value i."""
        return node.Column(self.label("leverage"), "derived", self.linear_form(self.fitted[i]).weight_in(j))

    @property
    def df(self) -> node.Term:
        """The residual degrees of freedom: n less the number of parameters."""
        return n - len(self.parameters)

    @cached_property
    def _fits_a_constant(self) -> bool:
        """Whether it has an intercept, if only in disguise, as one mean for each of two groups is."""
        return self.has_intercept or bool(
            Algebra(self.setting).value(self.total(self.residual)).num.is_zero()
        )

    def _about_centre(self, column: node.Column) -> node.Term:
        return column - self.average(self.response) if self._fits_a_constant else column

    @cached_property
    def rss(self) -> Named:
        """The residual sum of squares."""
        return Named(self.label("RSS"), self.total(self.residual**2))

    @cached_property
    def tss(self) -> Named:
        """The total sum of squares; without an intercept, about zero."""
        return Named(self.label("TSS"), self.total(self._about_centre(self.response) ** 2))

    @cached_property
    def ess(self) -> Named:
        """The explained sum of squares."""
        return Named(self.label("ESS"), self.total(self._about_centre(self.fitted) ** 2))

    @cached_property
    def s_squared(self) -> Named:
        """The residual mean square."""
        return Named(self.label("s_squared"), self.rss / self.df)

    @cached_property
    def rse(self) -> Named:
        """The residual standard error."""
        return Named(self.label("RSE"), sqrt(self.rss / self.df))

    @cached_property
    def r_squared(self) -> Named:
        """The share of the total sum of squares that is explained."""
        return Named(self.label("R_squared"), 1 - self.rss / self.tss)

    @cached_property
    def r(self) -> Named:
        """The correlation of x and the response."""
        line = self
        if self._fits_a_constant and not self.has_intercept:
            line = Model(weights=None if self.weight == 1 else self.weight, response=self.response)
        spreads = line.cross(x, x) * line.cross(self.response, self.response)
        return Named(self.label("r"), line.cross(x, self.response) / sqrt(spreads))

    @cached_property
    def f(self) -> Named:
        """The F statistic for the hypothesis that no predictor matters."""
        predictors = len(self.parameters) - int(self._fits_a_constant)
        return Named(
            self.label("F"), (self.ess if predictors == 1 else self.ess / predictors) / self.s_squared
        )

    @cached_property
    def t(self) -> Named:
        """The statistic for the hypothesis that the slope is zero."""
        return Named(self.label("t"), self.slope / self.estimated_se(self.slope))

    @cached_property
    def own_names(self) -> tuple[Expression, ...]:
        """What a reader takes the usual symbols to mean, while this model is in force."""
        stated = (part for formula in self.setting.formulas for part in written(formula))
        symbols: list[Expression] = [
            n,
            self.response,
            epsilon,
            *(p for p in stated if isinstance(p, Constant | node.Entry)),
        ]
        with suppress(InputError, Undecided):  # a model may be usable for moments, though it cannot be fitted
            symbols += [*self.estimates.values(), self.fitted, self.residual, self.rss, self.ess, self.tss]
            symbols += [self.s_squared, self.rse, self.r_squared]
        return tuple(dict.fromkeys(symbols))

    @cached_property
    def _expected_s_squared(self) -> Expression:
        setting = self.setting
        unit = self.collect(self.weight * setting.variance)
        if not node.rows(unit) and not setting.correlated and setting.error_mean == 0:
            return unit  # the weights match the variances, as least squares supposes
        if sigma not in contents(setting.variance):
            raise InputError("the errors' variance is not a known multiple of σ², so s cannot estimate it")
        return self.collect(E(self.s_squared))

    def estimated_se(self, estimator: Any) -> Named:
        """The root of the multiple of s² that is unbiased for the estimator's variance."""
        if self.setting.predictors != "fixed":  # it is computed from the sample, so it is the same
            return self.assuming(predictors="fixed").estimated_se(estimator)
        estimator = in_row(term(estimator))
        scale = self.collect(Var(estimator) / self._expected_s_squared)
        if {sigma, *self.parameters} & set(contents(scale)):
            raise InputError(f"no known multiple of s² is unbiased for the variance of {estimator}")
        variance = (factored(self.s_squared) * factored(scale)).written()
        if isinstance(scale, node.Plus):
            variance = self.s_squared * scale
        return Named(r"\widehat{<SE>}(#1)", sqrt(variance), estimator)


ordinary = Model()
