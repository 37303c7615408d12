"""Expressions as LaTeX, in the shape they were written.

A sum's body runs to the next plus or minus, so a sum that anything multiplies from the right is bracketed.
"""

from __future__ import annotations

import re
from typing import ClassVar

from slr_sym.language import laws, matrices, sampling
from slr_sym.language import nodes as node
from slr_sym.language.bridge import Partial
from slr_sym.language.build import split_sign
from slr_sym.language.indicators import (
    Between,
    Holds,
    Indicator,
    IsCount,
    membership,
    other_row,
    restriction,
    shifted,
    unordered_pairs,
)
from slr_sym.language.matrix_setting import has_letters
from slr_sym.language.nodes import Expression, Index, Relation, i, index_names, n, rows, substitute, term
from slr_sym.language.sympy_bases import Rational
from slr_sym.language.walk import contains
from slr_sym.typeset.notation import Notation, braced, has_role, literal, split_scripts, with_subscript

_LAWS = {
    laws.Normal: r"N\left(#1,\; #2\right)",
    laws.ChiSquared: r"\chi^2_{#1}",
    laws.StudentT: r"t_{#1}",
    laws.FisherF: r"F_{#1,\, #2}",
    laws.ChanceWithin: r"P\bigl(\lvert #1 \rvert \le #2\bigr)",
    laws.Distributed: r"#1 \sim #2",
    laws.Coverage: r"P\bigl(#1 \le #2 \le #3\bigr) = #4",
    laws.HasMean: r"<E>[#1] = #2",
    laws.AtMost: r"#1 \le #2",
    laws.Both: r"#1 \text{ and } #2",
    laws.ForEvery: r"#1 \text{ for every } #2",
    laws.Chance: r"P\bigl(#1\bigr) = #2",
    laws.ChanceAtLeast: r"P\bigl(#1\bigr) \ge #2",
    sampling.TendsInLaw: r"#1 \xrightarrow{d} #2",
    sampling.Approximately: r"#1 \approx #2",
}
_MOMENTS = {node.Expect: ("E", "[]"), node.Variance: ("Var", "()"), node.Covariance: ("Cov", "()")}
_PLIM = r"\operatorname{plim}"
_OPERATOR_ROLES = {"<SE>": "SE", r"\widehat{<SE>}": "estimated_SE", "<mse>": "mse"}
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol)\{([^{}]*)\}")
_PAIRS = {"||": (r"\lvert ", r"\rvert"), "{}": (r"\{", r"\}")}


def fill(template: str, operands: list[str]) -> str:
    return re.sub(r"#(\d)", lambda slot: operands[int(slot[1]) - 1], template)


def _ends_in_sum(value: Expression) -> bool:
    if isinstance(value, node.Times | node.Neg):
        return _ends_in_sum(value.args[-1])
    if isinstance(value, sampling.Plim):  # like a sum, it reaches to the right unless it has brackets
        return isinstance(value.args[0], node.Named)
    return isinstance(value, node.Total | Partial | matrices.Gradient) or bool(unordered_pairs(value))


def _ungrouped(value: Expression) -> Expression:
    return _ungrouped(value.args[0]) if isinstance(value, node.Plus) and len(value.args) == 1 else value


def _is_compound(value: Expression) -> bool:
    return isinstance(value, node.Plus) or split_sign(value)[0] or isinstance(value, node.Neg)


def _is_fraction(value: Expression) -> bool:
    return isinstance(value, node.Over) or bool(value.is_Rational and not value.is_Integer)


class LatexPrinter:
    RELATIONS: ClassVar = {
        "=": "=",
        "!=": r"\ne",
        "<=": r"\le",
        ">=": r"\ge",
        "<": "<",
        ">": ">",
        "in": r"\in",
        "not in": r"\notin",
    }
    PRIME: ClassVar = "'"
    BAR: ClassVar = r"\mid"

    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        self._indices: frozenset[Expression] = frozenset()
        self._in_fraction = False

    def print(self, value: Expression | Relation, free: frozenset[Expression] = frozenset()) -> str:
        """`free` are indices in use around it, which its sums then leave alone."""
        if isinstance(value, Relation) and isinstance(value.lhs, IsCount) and value.op == "!=":
            return self.condition(value.lhs)
        if isinstance(value, Relation):
            left, right = (self.print(side, free | value.rows) for side in (value.lhs, value.rhs))
            return f"{left} {self.RELATIONS[value.op]} {right}"
        around, self._indices = self._indices, self._indices | free | rows(value)
        try:
            return self.expression(_ungrouped(term(value)))
        finally:
            self._indices = around

    def expression(self, value: Expression) -> str:
        if value.is_Rational:
            return self.number(value)
        match value:
            case node.Leaf():
                return self.with_primes(self.leaf(value), value)
            case node.Named():
                return self.with_primes(self.named(value), value)
            case node.Phrase(args=(template, *operands)):
                return self.phrase(str(template), [self.print(operand) for operand in operands])
            case laws.Independent(args=(first, *others)):
                together = ", ".join(map(self.print, others))
                return self.phrase(r"#1 \text{ is independent of } (#2)", [self.print(first), together])
            case laws.Distributed(args=(variable, laws.Normal() as law)):
                left = self.given(self.print(variable), self._understood(value))
                return self.phrase(_LAWS[laws.Distributed], [left, self.print(law)])
            case laws.Law() | laws.LawStatement() | laws.ChanceWithin():
                return self.phrase(_LAWS[type(value)], [self.print(operand) for operand in value.args])
            case node.Entry():
                return self.with_primes(self.subscripted(self.leaf(value.column), value.parts), value.column)
            case Indicator():
                return self.indicated(self.condition(value))
            case node.Delta():
                return self.subscripted(self.symbol(r"\delta"), value.args)
            case node.Plus(args=(first, *rest)):
                signed = (
                    f" - {self.operand(t.args[0])}" if isinstance(t, node.Neg)
                    else f" - {self.print(-t)}" if t.is_Rational and t < 0
                    else f" + {self.operand(t)}"
                    for t in rest
                )  # fmt: skip
                return (self.operand if isinstance(first, node.Plus) else self.print)(first) + "".join(signed)
            case node.Neg(args=(operand,)):
                return f"-{self.operand(operand)}"
            case node.Times():
                return self.product(value.args)
            case node.Over() if (pairs := unordered_pairs(value)) and self._indices.isdisjoint(pairs[:2]):
                return self.over_pairs(*pairs)
            case node.Over(args=(top, bottom)):
                return self.fraction(top, bottom)
            case node.Power(args=(base, exponent)):
                return self.raised(base, str(exponent) if exponent.is_Rational else self.print(exponent))
            case node.Sqrt(args=(operand,)):
                return self.root(operand)
            case node.Abs(args=(operand,)):
                return self.bracket(self.print(operand), "||")
            case node.Log(args=(operand,)):
                return self.call(r"\log", operand)
            case node.Total():
                return self.total(value)
            case node.Moment():
                return self.moment(value, self._understood(value))
            case sampling.Given():
                return self.moment(value.moment, value.known)
            case sampling.WholeColumn(args=(column,)):
                return self.print(column)
            case sampling.Plim(args=(estimator,)):
                if isinstance(estimator, node.Named) and "(" not in estimator.label:
                    return self.phrase(r"#1\, #2", [self.symbol(_PLIM), self.print(estimator)])
                return self.call(_PLIM, estimator)
            case sampling.AsymptoticVariance(args=(estimator,)):
                return self.call(r"\operatorname{Avar}", estimator)
            case Partial(args=(function, variable)) | matrices.Gradient(args=(function, variable)):
                return f"{self.derivative(variable)} {self.operand(function)}"
        return self._matrix(value)

    def _understood(self, value: Expression) -> tuple[Expression, ...]:
        """What the notation takes a sample's moments and laws to be conditional on."""
        if not self.notation.conditional_on or contains(value, node.Variate):
            return ()
        if has_letters(value):
            return (node.Constant(r"\mathbf{X}"),)
        return self.notation.conditional_on

    def moment(self, value: node.Moment, known: tuple[Expression, ...]) -> str:
        name, pair = _MOMENTS[type(value)]
        return self.call(name, *value.args, pair=pair, known=known)

    def given(self, printed: str, known: tuple[Expression, ...]) -> str:
        return f"{printed} {self.BAR} {', '.join(map(self.print, known))}" if known else printed

    def _matrix(self, value: Expression) -> str:
        match value:
            case matrices.Grid():
                return self.table([[self.print(cell) for cell in line.args] for line in value.args])
            case matrices.Stack():
                first, last = (
                    [self.print(substitute(c, {i: row})) for c in value.args] for row in (node.ONE, n)
                )
                return self.table([first, [self.symbol(r"\vdots")] * len(first), last])
            case matrices.Identity():
                sign = self.symbol(r"\mathbf{I}")
                return self.subscripted(sign, value.args) if value.args else sign
            case matrices.Ones():
                return self.symbol(r"\mathbf{1}")
            case matrices.Unit(args=(_, row)):
                return self.subscripted(self.symbol(r"\boldsymbol{\delta}"), (row,))
            case matrices.Norm(args=(vector,)):
                return self.phrase(r"\lVert #1\rVert", [self.print(vector)])
            case matrices.Determinant(args=(matrix,)):
                return self.call(r"\operatorname{det}", matrix)
            case matrices.Transpose(args=(matrix,)):
                return self.raised(matrix, self.symbol(r"\top"))
            case matrices.Inverse(args=(matrix,)):
                return self.raised(matrix, "-1")
            case matrices.Trace(args=(matrix,)):
                return self.call(r"\operatorname{tr}", matrix)
        matrix, *place = value.args
        if isinstance(matrix, matrices.Letter | node.Named) and "_" not in matrix.label:
            return self.subscripted(self.symbol(_BOLD.sub(r"\1", matrix.label)), tuple(place))
        return self.subscripted(self.bracket(self.print(matrix), "[]"), tuple(place))

    def operand(self, value: Expression) -> str:
        """A term or a factor, bracketed if it has a sign of its own."""
        return self.bracket(self.print(value)) if _is_compound(value) else self.print(value)

    def tight(self, value: Expression, also: tuple[type, ...] = ()) -> str:
        """Bracketed unless a slash or a root sign beside it can only apply to all of it."""
        is_loose = (
            _is_compound(value) or _is_fraction(value) or _ends_in_sum(value) or isinstance(value, also)
        )
        return self.bracket(self.print(value)) if is_loose else self.print(value)

    def slashed(self, top: Expression, bottom: Expression) -> str:
        return f"{self.tight(top)}/{self.tight(bottom, (node.Times,))}"

    def product(self, factors: tuple[Expression, ...]) -> str:
        printed = ""
        for position, factor in enumerate(factors):
            before = factors[position - 1] if position else node.ONE
            open_sum = _ends_in_sum(factor) and (position < len(factors) - 1 or _ends_in_sum(before))
            has_slash = self._in_fraction and _is_fraction(factor)
            piece = self.bracket(self.print(factor)) if open_sum or has_slash else self.operand(factor)
            printed += (self.gap(before, factor, piece) if position else "") + piece
        return printed

    def leaf(self, value: node.Leaf) -> str:
        """A constant that a user calls `slope` is not the slope, and is printed as typed."""
        is_namesake = value.label in self.notation.symbols and not has_role(value)
        return self.symbol(literal(value.label) if is_namesake else value.label)

    def with_primes(self, printed: str, symbol: Expression) -> str:
        count = self.notation.primed.get(symbol, 0)
        if count and self.has_superscript(printed) and not printed.endswith("'"):
            printed = self.bracket(printed)
        if count and node.shape(symbol):  # on a matrix, a prime would be read as the transpose
            return self.superscripted(printed, "*" * count)
        return printed + self.PRIME * count

    def named(self, value: node.Named) -> str:
        if call := re.fullmatch(r"(.*)\((#1(?:, #\d)*)\)", value.label):
            return self.call(call[1], *value.shown[: call[2].count("#")])
        # Filled in as LaTeX first, since an accent or a subscript applies to what its slot holds.
        shown = [LatexPrinter(self.notation).print(part) for part in value.shown]
        if value.label == r"\bar{#1}" and (scripts := split_scripts(shown[0]))[1]:
            return self.symbol(with_subscript(fill(value.label, [scripts[0]]), scripts[1]))
        return self.symbol(fill(value.label, shown))

    def total(self, value: node.Total) -> str:
        index, body = value.index, value.body
        if index in self._indices:
            index = next(name for name in index_names() if name not in self._indices)
            body = substitute(body, {value.index: index})
        taken, body = restriction(body, index)
        left_out, body = other_row(body, index)
        if left_out is not None:
            taken.append(Holds("!=", index, left_out))
        printed = self.print(body, frozenset([index]))
        sign = self.partial_sum_sign(index, taken) if taken else self.sum_sign(index)
        return f"{sign}{self.bracket(printed) if _is_compound(body) else printed}"

    def over_pairs(self, first: Index, second: Index, body: Expression) -> str:
        printed = self.print(body, frozenset([first, second]))
        sign = self.partial_sum_sign(first, [Holds("<", first, second)])
        return f"{sign}{self.bracket(printed) if _is_compound(body) else printed}"

    def partial_sum_sign(self, index: Index, taken: list[Indicator]) -> str:
        match taken:
            case [Between(args=(row, after, last))] if row == index:
                return self.sum_between(
                    f"{self.print(index)}={self.print(shifted(after, 1))}", self.print(last)
                )
        return self.sum_between(self.rows_taken(index, taken), "")

    def rows_taken(self, index: Index, taken: list[Indicator]) -> str:
        """The conditions under a sum's sign, after its index unless they start with it."""
        said = ", ".join(self.condition(each, frozenset([index])) for each in taken)
        starts = said.startswith(self.print(index)) or isinstance(taken[0], Between)
        return said if starts and len(taken) == 1 else f"{self.print(index)}: {said}"

    def condition(self, value: Indicator, free: frozenset[Expression] = frozenset()) -> str:
        """What an indicator indicates."""
        if (entry := membership(value)) is not None and isinstance(value, Holds):
            sign = self.RELATIONS["in" if value.relation.op == "!=" else "not in"]
            return f"{self.print(entry.parts[0])} {sign} {self.leaf(entry.column)}"
        if isinstance(value, Holds):
            return self.print(value.relation, free)
        if isinstance(value, IsCount):
            return f"{self.print(value.args[0])} {self.RELATIONS['in']} {self.counts()}"
        row, after, last = value.args
        if last == n and after != 0:
            return self.print(Relation(row, ">", after))
        is_before = isinstance(shifted(last, 1), Index)
        upper = Relation(row, "<", shifted(last, 1)) if is_before else Relation(row, "<=", last)
        return ("" if after == 0 else f"{self.print(after)} < ") + self.print(upper)

    def joined(self, indices: tuple[Expression, ...]) -> str:
        names = [self.print(index) for index in indices]
        return ("" if all(len(name) == 1 for name in names) and not "".join(names).isdigit() else ",").join(
            names
        )

    def call(
        self, name: str, *operands: Expression, pair: str = "()", known: tuple[Expression, ...] = ()
    ) -> str:
        form = self.notation.operators.get(_OPERATOR_ROLES.get(name, name))
        if form:
            name, pair = f"{form.head} ", form.pair  # with the space, the letter E is not the role E
        printed = [self.print(operand) for operand in operands]
        printed[-1] = self.given(printed[-1], known)
        if (
            len(operands) == 1 and isinstance(operands[0], matrices.Grid) and not known
        ):  # it has its own brackets
            return self.symbol(name) + printed[0]
        whole = self.symbol(name) + self.bracket(", ".join(printed), pair)
        if form and form.macro and self.notation.portable:
            return self.macro_call(form.macro, printed, whole)
        return whole

    def raised(self, base: Expression, exponent: str) -> str:
        printed = self.print(base)
        is_symbol = isinstance(base, node.Leaf | node.Entry | node.Named | node.Delta | matrices.Standard)
        simple = (is_symbol and not self.has_superscript(printed)) or (base.is_Integer and base >= 0)
        closed = isinstance(base, node.Abs | matrices.Grid | matrices.Stack | matrices.Norm)
        return self.superscripted(printed if simple or closed else self.bracket(printed), exponent)

    # What follows is all that differs between LaTeX and plain text.

    def symbol(self, label: str) -> str:
        return self.notation[label]

    def phrase(self, template: str, operands: list[str]) -> str:
        return fill(self.symbol(template), operands)

    def macro_call(self, macro: str, operands: list[str], written_out: str) -> str:
        return fill(macro, operands)

    def number(self, value: Rational) -> str:
        if value.is_Integer:
            return str(value)
        return "-" * bool(value < 0) + self.fraction(term(abs(value.p)), term(value.q))

    def has_superscript(self, printed: str) -> bool:
        return bool(split_scripts(self.notation.written_out(printed))[2]) or printed.endswith("'")

    def superscripted(self, printed: str, exponent: str) -> str:
        return f"{printed}^{braced(exponent)}"

    def subscripted(self, printed: str, indices: tuple[Expression, ...]) -> str:
        mark = self.joined(indices)
        return f"{printed}_{braced(mark)}" if printed.endswith("]") else with_subscript(printed, mark)

    def gap(self, before: Expression, factor: Expression, following: str) -> str:
        if following[0].isdigit() or (
            (before.is_Rational or _is_fraction(before)) and following.startswith(r"\frac")
        ):
            return r" \cdot "
        # A name of several letters needs air, or n RSS reads as one word.
        wordy = r"\\(mathrm|widehat\{\\operatorname)"
        ends_in_word = isinstance(before, node.Named) and re.match(wordy, self.print(before))
        return r" \, " if re.match(wordy, following) or ends_in_word else " "

    def fraction(self, top: Expression, bottom: Expression) -> str:
        if self._in_fraction:  # stacked again, it would be too small to read
            return self.slashed(top, bottom)
        self._in_fraction = True
        try:
            return rf"\frac{{{self.print(top)}}}{{{self.print(bottom)}}}"
        finally:
            self._in_fraction = False

    def root(self, operand: Expression) -> str:
        return rf"\sqrt{{{self.print(operand)}}}"

    def sum_sign(self, index: Index) -> str:
        return rf"\sum_{{{self.print(index)}=1}}^{braced(self.print(n))} "

    def sum_between(self, below: str, above: str) -> str:
        below = below.replace(": ", r":\,", 1)
        return rf"\sum_{{{below}}}" + (f"^{braced(above)} " if above else " ")

    def counts(self) -> str:
        return rf"\{{0, \dots, {self.print(n)}\}}"

    def indicated(self, condition: str) -> str:
        return rf"\mathbf{{1}}\{{{condition}\}}"

    def derivative(self, variable: Expression) -> str:
        return rf"\frac{{\partial}}{{\partial {self.print(variable)}}}"

    def table(self, cells: list[list[str]]) -> str:
        tall = any(r"\frac" in cell or r"\sum" in cell for line in cells for cell in line)
        body = (r" \\[1ex] " if tall else r" \\ ").join(" & ".join(line) for line in cells)
        return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"

    def bracket(self, printed: str, pair: str = "()") -> str:
        opening, closing = _PAIRS.get(pair, (pair[0], pair[1]))
        if re.search(r"\\(frac|begin|left)", printed):
            return rf"\left{opening}{printed}\right{closing}"
        if r"\sum" in printed:  # \left would reach over the limits
            return rf"\Bigl{opening}{printed}\Bigr{closing}"
        if "(" in printed or "[" in printed:
            return rf"\bigl{opening}{printed}\bigr{closing}"
        return f"{opening}{printed}{closing}"
