"""The models that LaTeX may be read under, and the words that name each in a verdict."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache

from slr_sym.course import quantities
from slr_sym.language.build import Cov, E, Eq, Var
from slr_sym.language.nodes import Expression, i, j
from slr_sym.language.setting import epsilon
from slr_sym.proof.model import Model, ordinary


class ErrorMoment(Enum):
    """The value is the field of a `Setting` that holds it."""

    MEAN = "error_mean"
    VARIANCE = "variance"
    COVARIANCE = "covariance"

    def equal_to(self, value: Expression) -> str:
        """The statement that it has a value, in words and symbols."""
        if self is ErrorMoment.COVARIANCE:
            return f"{Eq(Cov(epsilon[i], epsilon[j]), value)!r} for i ≠ j"
        return repr(Eq((E if self is ErrorMoment.MEAN else Var)(epsilon[i]), value))


StatedValues = tuple[tuple[ErrorMoment, Expression], ...]


@dataclass(frozen=True)
class Regression:
    """A model. If its errors' moments were stated anew, `base` is the model that it was before."""

    model: Model
    says: str = ""
    base: Regression | None = None
    errors: StatedValues = ()

    @property
    def fit(self) -> Regression:
        """The model that gives its estimates, under the usual assumptions."""
        return self.base or self

    def refitted(self, other: Regression) -> Regression:
        """Another mean function, with the same errors."""
        return assuming(other, self.errors)


@lru_cache(maxsize=200)
def assuming(base: Regression, errors: StatedValues) -> Regression:
    """The same fit, with these values for some moments of the errors."""
    if not errors:
        return base
    stated = " and ".join(moment.equal_to(value) for moment, value in errors)
    mean, variance, covariance = map(dict(errors).get, ErrorMoment)
    model = base.model.assuming(error_mean=mean, variance=variance, covariance=covariance)
    return Regression(model, f"{base.says} with {stated}".strip(), base, errors)


@lru_cache(maxsize=200)
def with_normal_errors(regression: Regression) -> Regression:
    """The same, with errors that are jointly normal."""
    return replace(regression, model=regression.model.assuming(errors="normal"), base=regression.fit)


ORDINARY = Regression(ordinary)
MEAN_ONLY = Regression(quantities.mean_only, "for a sample with mean μ")
NO_SLOPE = Regression(quantities.no_slope, "in the model with no slope")
ORIGIN = Regression(quantities.origin, "in the model with no intercept")
WEIGHTED = Regression(quantities.weighted, "in the weighted model")
TWO_PREDICTORS = Regression(quantities.two_predictors, "in the model with two predictors")
UNEQUAL = assuming(ORDINARY, ((ErrorMoment.VARIANCE, quantities.heteroscedastic.setting.variance),))
