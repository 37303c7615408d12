"""Probability laws, and what can be said with them. Only the kernel's cited rules conclude such things."""

from typing import Any, Self

import sympy

from slr_sym.language.nodes import Expression, Leaf, Reserved, Term


class Law(Term):
    """A probability distribution. Its operands are its parameters."""


class Normal(Law):
    """With a mean and a variance; for a vector, a covariance matrix."""


class ChiSquared(Law):
    """With its degrees of freedom."""


class StudentT(Law):
    """With its degrees of freedom."""


class FisherF(Law):
    """With the degrees of freedom of its numerator and its denominator."""


class ChanceWithin(Term):
    """The probability that a variable with the first operand's law is no larger in size than the second."""


class LawStatement(Term):
    """A statement about how quantities vary from sample to sample."""


class Distributed(LawStatement):
    """The first operand has the law that is the second."""


class HasMean(LawStatement):
    """The first operand's expected value is the second."""


class Independent(LawStatement):
    """The first operand is independent of all the others, jointly."""


class Coverage(LawStatement):
    """A lower end, a target and an upper end lie in that order, with the probability that comes last."""


class AtMost(LawStatement):
    """The event that the first operand does not exceed the second."""


class Both(LawStatement):
    """The event that two events happen."""


class ForEvery(LawStatement):
    """The event that the first operand happens for every value of the second."""


class Chance(LawStatement):
    """An event has this probability."""


class ChanceAtLeast(LawStatement):
    """An event has this probability, or more."""


class CriticalValue(Reserved):
    """The size that a variable with some law exceeds with probability α, or with the one that follows."""

    def __new__(cls, *args: Any) -> Self:
        return Leaf.__new__(cls, *args)


alpha = Reserved("alpha")
"""The significance level."""


def critical_t(df: Expression) -> CriticalValue:
    """The two-sided critical value of Student's t."""
    return CriticalValue(r"<t>^{*}", sympy.true, StudentT(df))


def bonferroni_t(df: Expression) -> CriticalValue:
    """The same at α/2, for one of two intervals that must hold together."""
    return CriticalValue("B", sympy.true, StudentT(df), alpha / 2)


def critical_f(top: Expression, df: Expression) -> CriticalValue:
    """The critical value of F, with these degrees of freedom."""
    return CriticalValue(r"<F>^{*}", sympy.true, FisherF(top, df))
