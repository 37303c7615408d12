"""What is assumed about the data: the columns and parameters, and how the response is random."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from slr_sym.errors import InputError
from slr_sym.language.nodes import (
    Column,
    Constant,
    Expression,
    Moment,
    Relation,
    free_indices,
    i,
    rows,
)
from slr_sym.language.walk import contains, random_sources

x, z = Column("x", "fixed"), Column("z", "fixed")
w = Column("w", "positive")
y, epsilon = Column("y"), Column("error")
beta0, beta1, beta2, mu, sigma = map(Constant, ["beta0", "beta1", "beta2", "mu", "sigma"])

Errors = Literal["uncorrelated", "independent", "normal"]


class Assumption(StrEnum):
    """What a result may rest on. The value says it in words."""

    MODEL = "the model holds, with fixed predictors"
    ZERO_MEAN = "the errors have mean zero"
    CONSTANT_VARIANCE = "the errors have constant variance"
    STATED_VARIANCE = "the errors have the variances that the model states"
    UNCORRELATED = "the errors are uncorrelated"
    INDEPENDENT = "the errors are independent"
    IDENTICAL = "the errors are identically distributed"
    NORMAL = "the errors are normal"


def error_moment(order: int) -> Expression:
    """E[ε^order], for independent errors that need not be normal."""
    return Constant(f"mu_{order}")


@dataclass(frozen=True)
class Setting:
    """response[i] = mean + ε[i], where ε[i] has mean 0 and the given variance. Both are written with i.

    `errors` says what more is known: `independent` is also identically distributed, and `normal` is
    also independent.
    """

    mean: Expression = beta0 + beta1 * x[i]
    variance: Expression = sigma**2
    errors: Errors = "uncorrelated"
    response: Column = y

    def __post_init__(self) -> None:
        for name, part in (("mean", self.mean), ("variance", self.variance)):
            other_indices = free_indices(rows(part) - {i})
            if random_sources(part) or contains(part, Moment) or other_indices:
                raise InputError(f"the model's {name} must be written in constants and fixed columns")
        if self.response.kind != "observed" or self.response == epsilon:
            raise InputError(f"{self.response} cannot be a response")
        if self.errors not in ("uncorrelated", "independent", "normal"):
            raise InputError(f"errors must be uncorrelated, independent or normal, not {self.errors!r}")
        if self.errors == "independent" and not self.constant_variance:
            raise InputError("identically distributed errors cannot have unequal variances")

    @property
    def constant_variance(self) -> bool:
        return i not in rows(self.variance)

    @property
    def variance_assumption(self) -> Assumption:
        return Assumption.CONSTANT_VARIANCE if self.constant_variance else Assumption.STATED_VARIANCE

    @property
    def equation(self) -> Relation:
        return Relation(self.response[i], "=", self.mean + epsilon[i])
