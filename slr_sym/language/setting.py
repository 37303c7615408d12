"""What is assumed about the data: the columns and parameters, and how the response is random."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from slr_sym.errors import InputError
from slr_sym.language.nodes import (
    ZERO,
    Column,
    Constant,
    Entry,
    Expression,
    Moment,
    Relation,
    Reserved,
    free_indices,
    i,
    j,
    n,
    rows,
)
from slr_sym.language.walk import contains, random_sources

x, z = Column("x", "fixed"), Column("z", "fixed")
w = Column("w", "positive")
y, epsilon = Column("y"), Column("error")
beta0, beta1, beta2, mu, sigma = map(Constant, ["beta0", "beta1", "beta2", "mu", "sigma"])

Errors = Literal["uncorrelated", "independent", "normal"]
Predictors = Literal["fixed", "random", "endogenous"]


class Assumption(StrEnum):
    """What a result may rest on. The value says it in words."""

    MODEL = "the model holds, with fixed predictors"
    RANDOM_MODEL = "the model holds, with random predictors"
    ZERO_MEAN = "the errors have mean zero"
    STATED_MEAN = "the errors have the means that the model states"
    CONSTANT_VARIANCE = "the errors have constant variance"
    STATED_VARIANCE = "the errors have the variances that the model states"
    UNCORRELATED = "the errors are uncorrelated"
    STATED_COVARIANCE = "the errors have the covariances that the model states"
    INDEPENDENT = "the errors are independent"
    IDENTICAL = "the errors are identically distributed"
    NORMAL = "the errors are normal"
    EXOGENOUS = "what is assumed of the errors holds given the predictors"
    SAMPLING = "the rows are drawn independently from one population"
    FINITE = "the moments that are needed are finite"

    def in_words(self, conditional: bool) -> str:
        """As it is said to a reader who takes all as `conditional` on the predictors, or them as fixed."""
        if conditional and self is Assumption.MODEL:
            return "the model holds, and all is conditional on the predictors"
        return self.value


def is_declared_positive(symbol: Expression) -> bool:
    """Whether it is a constant or an entry that a user made positive. Nobody need be told so of n or σ."""
    if isinstance(symbol, Entry):
        return bool(symbol.column.kind == "positive")
    return type(symbol) is Constant and symbol.positive and symbol not in (n, sigma)


def error_moment(order: int) -> Reserved:
    """A central moment of independent errors that need not be normal."""
    return Reserved(f"mu_{order}")


@dataclass(frozen=True)
class Setting:
    """response[i] = mean + ε[i], where ε[i] has the given `error_mean` and `variance`, all written with i.

    `covariance` is that of the errors in two different rows, i and j. `errors` says what more is known:
    `independent` is also identically distributed, and `normal` is jointly normal.

    If `predictors` are `random`, the rows are drawn from a population, and all this holds given the
    predictors. If they are `endogenous` it holds only on average, so the errors may be related to them.
    """

    mean: Expression = beta0 + beta1 * x[i]
    variance: Expression = sigma**2
    errors: Errors = "uncorrelated"
    response: Column = y
    error_mean: Expression = ZERO
    covariance: Expression = ZERO
    predictors: Predictors = "fixed"

    def __post_init__(self) -> None:
        for name in ("mean", "variance", "error_mean", "covariance"):
            part = getattr(self, name)
            other_indices = free_indices(rows(part) - ({i, j} if name == "covariance" else {i}))
            if random_sources(part) or contains(part, Moment) or other_indices:
                raise InputError(f"the model's {name} must be written in constants and fixed columns")
        if self.response.kind != "observed" or self.response == epsilon:
            raise InputError(f"{self.response} cannot be a response")
        if self.errors not in ("uncorrelated", "independent", "normal"):
            raise InputError(f"errors must be uncorrelated, independent or normal, not {self.errors!r}")
        if self.predictors not in ("fixed", "random", "endogenous"):
            raise InputError(f"predictors must be fixed, random or endogenous, not {self.predictors!r}")
        if self.errors == "independent" and not self.may_be_iid:
            raise InputError(
                "independent, identically distributed errors cannot have unequal variances or means, "
                "or a covariance"
            )

    @property
    def may_be_iid(self) -> bool:
        return self.constant_variance and i not in rows(self.error_mean) and not self.correlated

    @property
    def correlated(self) -> bool:
        return bool(self.covariance != ZERO)

    @property
    def formulas(self) -> tuple[Expression, ...]:
        """All that the model states in symbols."""
        return self.mean, self.variance, self.error_mean, self.covariance

    @property
    def mean_assumption(self) -> Assumption:
        return Assumption.ZERO_MEAN if self.error_mean == ZERO else Assumption.STATED_MEAN

    @property
    def covariance_assumption(self) -> Assumption:
        return Assumption.STATED_COVARIANCE if self.correlated else Assumption.UNCORRELATED

    @property
    def constant_variance(self) -> bool:
        return i not in rows(self.variance)

    @property
    def variance_assumption(self) -> Assumption:
        return Assumption.CONSTANT_VARIANCE if self.constant_variance else Assumption.STATED_VARIANCE

    def contradicts(self, assumption: Assumption) -> bool:
        """Whether a result that rests on the assumption is out of place here."""
        return {
            Assumption.ZERO_MEAN: self.error_mean != ZERO,
            Assumption.CONSTANT_VARIANCE: not self.constant_variance,
            Assumption.UNCORRELATED: self.correlated,
            Assumption.INDEPENDENT: self.correlated or self.errors == "uncorrelated",
            Assumption.NORMAL: self.errors != "normal",
        }.get(assumption, False)

    @property
    def equation(self) -> Relation:
        return Relation(self.response[i], "=", self.mean + epsilon[i])
