"""Statements about distributions. They can be cited, and never proved, by the kernel."""

from slr_sym.language.build import constant
from slr_sym.language.nodes import Expression, Phrase

alpha = constant("alpha")
critical = constant(r"<t>^{*}", positive=True)


def is_normal(value: Expression, mean: Expression, variance: Expression) -> Expression:
    return Phrase(r"#1 \sim N\left(#2,\; #3\right)", value, mean, variance)


def is_chi_squared(value: Expression, df: Expression) -> Expression:
    return Phrase(r"#1 \sim \chi^2_{#2}", value, df)


def is_t(value: Expression, df: Expression) -> Expression:
    return Phrase(r"#1 \sim t_{#2}", value, df)


def is_f(value: Expression, first: Expression, second: Expression) -> Expression:
    return Phrase(r"#1 \sim F_{#2,\, #3}", value, first, second)


def independent(value: Expression, first: Expression, second: Expression) -> Expression:
    return Phrase(r"#1 \text{ is independent of } (#2,\, #3)", value, first, second)


def covers(
    estimate: Expression, margin: Expression, target: Expression, chance: Expression = 1 - alpha
) -> Expression:
    return Phrase(r"P\bigl(#1 \le #2 \le #3\bigr) = #4", estimate - margin, target, estimate + margin, chance)
