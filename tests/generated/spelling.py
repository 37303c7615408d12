"""Expressions in LaTeX as lecturers type it. It shares nothing with the product's own printer."""

from itertools import pairwise

from slr_sym.language import nodes as node
from slr_sym.language.walk import in_row
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405
SIGNS = {"=": ["="], "!=": [r"\ne", r"\neq"], "<=": [r"\le", r"\leq"], ">=": [r"\ge", r"\geq"], ">": [">"]}


class Speller:
    """One author's habits. `ambiguous` records whether it wrote anything with a second ordinary reading."""

    def __init__(self, rng, model):
        self.rng, self.ambiguous = rng, False
        hat = self.pick(
            r"\hat\beta_{}", r"\hat{{\beta}}_{}", r"\widehat{{\beta}}_{{{}}}", r"\hat{{\beta_{}}}"
        )
        bar = self.pick(r"\bar {}", r"\bar{{{}}}", r"\overline{{{}}}")
        error = self.pick(r"\epsilon", r"\varepsilon")
        self.error = error
        self.names = {
            n: "n", sigma: r"\sigma", mu: r"\mu", beta0: r"\beta_0", beta1: r"\beta_{1}",
            x_mean: bar.format("x"), y_mean: bar.format("y"), mean(epsilon): bar.format(error),
            Sxx: "S_{xx}", Sxy: "S_{xy}", Syy: "S_{yy}", model.s_squared: "s^2", model.r_squared: "R^2",
            model.rss: self.pick("RSS", r"\mathrm{RSS}", r"\text{RSS}"), model.slope: hat.format(1),
        }  # fmt: skip
        if model.has_intercept:
            self.names[model.intercept] = hat.format(0)
        self.columns = {x: "x", y: "y", epsilon: error, model.residual: "e", model.fitted: r"\hat{y}"}
        self.operator = self.pick("{}", r"\mathrm{{{}}}", r"\operatorname{{{}}}", r"\text{{{}}}")

    def pick(self, *choices):
        return self.rng.choice(choices)

    def chain(self, terms, ops):
        signs = [f" {self.pick(*SIGNS[op])} " for op in ops]
        return "".join(sign + self.spell(each) for sign, each in zip(["", *signs], terms, strict=True))

    def relation(self, fact):
        return self.chain([fact.lhs, fact.rhs], [fact.op])

    def bracket(self, inner):
        return self.pick("({})", "({})", r"\left({}\right)", r"\big({}\big)", r"\left[{}\right]").format(
            inner
        )

    def factor(self, value):
        """Bracketed if it could otherwise reach into its neighbours."""
        is_loose = isinstance(value, node.Plus | node.Neg | node.Total | node.Times | node.Over)
        spelled = self.spell(value)
        return self.bracket(spelled) if is_loose or (value.is_Rational and value < 0) else spelled

    def spell(self, value):
        if value.is_Rational:
            return str(value) if value.is_Integer else rf"\frac{{{value.p}}}{{{value.q}}}"
        if value in self.names:
            return self.names[value]
        match value:
            case node.Index() | node.NewRow():
                return value.label
            case node.Entry(args=(column, row)) if column in self.columns:
                return f"{self.columns[column]}_{self.pick('{}', '{{{}}}').format(self.spell(row))}"
            case node.Delta(args=(first, second)):
                return rf"\delta_{{{self.spell(first)}{self.spell(second)}}}"
            case node.Plus(args=(first, *rest)):
                return self.summand(first) + "".join(
                    f" - {self.summand(t.args[0], True)}"
                    if isinstance(t, node.Neg)
                    else f" + {self.summand(t, True)}"
                    for t in rest
                )
            case node.Neg(args=(operand,)):
                return f"-{self.summand(operand, True)}"
            case node.Times():
                return self.product(value.args)
            case node.Over(args=(top, bottom)):
                return self.quotient(top, bottom)
            case node.Power(args=(base, exponent)):
                return self.power(base, exponent)
            case node.Sqrt(args=(operand,)):
                return rf"\sqrt{{{self.spell(operand)}}}"
            case node.Abs(args=(operand,)):
                return self.pick(r"\left|{}\right|", r"\lvert {}\rvert").format(self.spell(operand))
            case node.Total(args=(index, body)):
                sign = self.pick(r"\sum_{{{}=1}}^n ", r"\sum_{} ", r"\sum\limits_{{{}=1}}^{{n}} ")
                return sign.format(index.label) + self.summand(body, True)
            case node.Moment():
                name = {node.Expect: "E", node.Variance: "Var", node.Covariance: "Cov"}[type(value)]
                return self.operator.format(name) + self.bracket(", ".join(map(self.spell, value.args)))
        return self.bracket(self.spell(in_row(value).definition))

    def summand(self, value, follows=False):
        is_signed = isinstance(value, node.Neg) or (value.is_Rational and value < 0)
        needs_brackets = isinstance(value, node.Plus) or (follows and is_signed)
        return self.bracket(self.spell(value)) if needs_brackets else self.spell(value)

    def product(self, factors):
        spelled = self.factor(factors[0])
        for before, factor in pairwise(factors):
            following = self.factor(factor)
            joint = (
                r" \cdot "
                if factor.is_Rational or following[0].isdigit()
                else self.pick(" ", r"\,", r" \cdot ")
            )
            if "cdot" not in joint and (
                isinstance(before, node.Moment) or following.startswith(("(", r"\left", r"\big"))
            ):
                self.ambiguous = True  # E(a)(b), or σ²(b)
            spelled += joint + following
        return spelled

    def quotient(self, top, bottom):
        if self.rng.random() < 0.75:
            command = self.pick(r"\frac", r"\dfrac")
            return f"{command}{{{self.spell(top)}}}{{{self.spell(bottom)}}}"
        if isinstance(bottom, node.Times) and self.rng.random() < 0.5:
            self.ambiguous = True  # 1/2n
            return (
                f"{self.factor(top)}/{' '.join(map(self.factor, bottom.args))}"
                if not any(each.is_Rational for each in bottom.args[1:])
                else f"{self.factor(top)}/{self.factor(bottom)}"
            )
        return f"{self.factor(top)}/{self.factor(bottom)}"

    def power(self, base, exponent):
        spelled = self.factor(base)
        if isinstance(base, node.Moment) and self.rng.random() < 0.5:
            self.ambiguous = True  # E[a]^2
        elif (
            isinstance(base, node.Moment | node.Power | node.Sqrt) or "^" in spelled[-2:] or base.is_Rational
        ):
            spelled = self.bracket(spelled)
        return f"{spelled}^{{{exponent}}}"
