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
    PROJECTION = (
        "the law of a normal projection",
        "If jointly normal variables have mean zero and an idempotent covariance matrix, the sum of their "
        "squares is chi-squared, with its mean as its degrees of freedom. Two such sums are independent if "
        "their variables are uncorrelated.",
    )
    ROOT_MEAN = (
        "the mean of the chi distribution",
        "The mean of the square root of a chi-squared variable is root two, times the gamma function at "
        "half of one more than its degrees of freedom, over the gamma function at half of them.",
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
    QUADRATIC_FORM = (
        "the law of a normal quadratic form",
        "The squared length of the projection of a standard normal vector is chi-squared, with the trace of "
        "the projection for its degrees of freedom. It is independent of whatever is jointly normal with the "
        "projection and uncorrelated with it.",
    )
    BONFERRONI = (
        "Bonferroni's inequality",
        "The probability that at least one of several events happens is at most the sum of their "
        "probabilities.",
    )
    LARGE_NUMBERS = (
        "the law of large numbers",
        "The mean of independent draws from one population tends in probability to the population's mean, "
        "if that is finite.",
    )
    CONTINUOUS_MAPPING = (
        "the continuous mapping theorem",
        "If some quantities tend in probability to constants, a function of them that is continuous there "
        "tends to its value at those constants.",
    )
    CENTRAL_LIMIT = (
        "the central limit theorem",
        "Take the mean of n independent draws from a population with a finite variance. Its error, times "
        "the square root of n, tends in distribution to a normal law with mean zero and that variance.",
    )
    DELTA_METHOD = (
        "the delta method",
        "A smooth function of estimates that are close to their targets varies, to first order, as its "
        "tangent at those targets does.",
    )

    statement: str

    def __new__(cls, name: str, statement: str) -> "Fact":
        fact = str.__new__(cls, name)
        fact._value_, fact.statement = name, statement
        return fact
