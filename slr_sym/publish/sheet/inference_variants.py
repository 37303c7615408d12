"""Questions on the t test and the confidence interval, whose algebra the lecture leaves to the student."""

from collections.abc import Collection
from random import Random

from slr_sym.course.quantities import RSS, Sxx, Sxy, critical, normal, slope, x_mean
from slr_sym.document.prose import Prose, say
from slr_sym.language.build import E, Eq, Var, constant, define, total
from slr_sym.language.nodes import n
from slr_sym.language.setting import beta1, x, y
from slr_sym.publish.sheet.question import Candidate, Kind, NewQuestion, asks, find, show

BANK: list[Candidate] = []

_SE = normal.estimated_se(slope)


@asks(BANK, Kind.IDENTITY, "t-statistic")
def _a_row_entered_twice(chance: Random, taught: Collection[str]) -> NewQuestion:
    then = "By mistake, every row of the data is entered twice. What does that do to the statistic?"
    remark = say(
        """All three sums double, and their factors cancel, but {} becomes {}. So {} more than doubles with no
        new evidence: the copies' errors are not independent.""",
        *(n - 2, 2 * n - 2, normal.t**2),
    )
    part = show(Eq(normal.t**2, (n - 2) * Sxy**2 / (Sxx * RSS)), then=then, remark=remark)
    return NewQuestion("The statistic from the sums", Prose(), [part], model=normal)


@asks(BANK, Kind.MODEL, "slope-estimate", "t-statistic")
def _testing_another_slope(chance: Random, taught: Collection[str]) -> NewQuestion:
    c = constant("c")
    refitted = define(r"\breve{\beta}_1", total((x - x_mean) * (y - c * x)) / Sxx)
    opening = say(
        """A program tests only for a zero slope. To test {}, we take {} times the predictor from each
        response. The slope is then""",
        *(Eq(beta1, c), c),
    )
    remark = say(
        "The residuals do not change, and nor does the standard error. So it prints {}, which is our test.",
        (slope - c) / _SE,
    )
    part = show(Eq(refitted, slope - c), then="What statistic does the program print?", remark=remark)
    return NewQuestion("Testing another slope", opening, [part], (refitted,), normal)


@asks(BANK, Kind.ESTIMATOR, "slope-unbiased", "slope-variance", "confidence-interval")
def _a_larger_step(chance: Random, taught: Collection[str]) -> NewQuestion:
    step = chance.choice([5, 10, 20])
    rise = define("D", step * slope)
    opening = say("We estimate the change in the mean response over {} units of the predictor by", str(step))
    remark = say("Its standard error is {}, so both ends are {} times the slope's.", step * _SE, str(step))
    parts = [find(E(rise)), find(Var(rise), then="What is the change's confidence interval?", remark=remark)]
    return NewQuestion("A larger step", opening, parts, (rise,), normal)


@asks(BANK, Kind.IDENTITY, "confidence-interval")
def _the_test_and_the_interval_agree(chance: Random, taught: Collection[str]) -> NewQuestion:
    claim = Eq((slope - critical * _SE) * (slope + critical * _SE), _SE**2 * (normal.t**2 - critical**2))
    remark = say(
        """The left side is the product of the interval's ends. It is positive just when the interval leaves
        out zero, and the right side just when the test rejects {}.""",
        Eq(beta1, 0),
    )
    part = show(claim, then="Why must the test and the interval agree?", remark=remark)
    opening = say("Let {} be the critical value of both the test and the interval.", critical)
    return NewQuestion("The test and the interval", opening, [part], model=normal)
