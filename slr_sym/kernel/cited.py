"""Every fact that is cited rather than proved."""

from enum import StrEnum


class Fact(StrEnum):
    """A classical theorem: its value is its short name, and `statement` says it in words."""

    LOG_BOUND = (
        "the bound on the logarithm",
        "The logarithm of a positive number is at most that number minus one, with equality only at one.",
    )
    NORMAL_LINEAR = (
        "linear maps of normal variables",
        "Linear combinations of independent normal variables, plus constants, are jointly normal.",
    )
    COCHRAN = (
        "Cochran's theorem",
        "Take independent standard normal variables, and some linear combinations of them that are standard "
        "normal and uncorrelated. The sum of the variables' squares, less the combinations' squares, is "
        "chi-squared, with one degree of freedom lost for each combination, and independent of them all.",
    )
    T_DEFINITION = (
        "the definition of Student's t",
        "A standard normal variable, divided by the square root of an independent chi-squared variable "
        "over its degrees of freedom, has Student's t distribution with those degrees of freedom.",
    )
    F_DEFINITION = (
        "the definition of F",
        "The ratio of two independent chi-squared variables, each over its degrees of freedom, has the "
        "F distribution with those degrees of freedom.",
    )
    BONFERRONI = (
        "Bonferroni's inequality",
        "The probability that at least one of several events happens is at most the sum of their "
        "probabilities.",
    )

    statement: str

    def __new__(cls, name: str, statement: str) -> "Fact":
        fact = str.__new__(cls, name)
        fact._value_, fact.statement = name, statement
        return fact
