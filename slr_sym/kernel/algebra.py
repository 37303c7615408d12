"""The normal form of each kind of node: an expression as a ratio of polynomials in its power sums."""

from __future__ import annotations

from slr_sym.kernel.indicators import Indicators
from slr_sym.kernel.moments import NOISE, Moments
from slr_sym.kernel.ring import ATOM_ORDER, Ratio, Undecided
from slr_sym.kernel.signs import Signs
from slr_sym.kernel.summation import Rows, Summation
from slr_sym.language import nodes as node
from slr_sym.language.indicators import Indicator, lag
from slr_sym.language.nodes import Delta, Entry, Expression, Total, definition_of, i, rows
from slr_sym.language.setting import Assumption, Setting, epsilon


class Algebra(Summation):
    """Sums, with the signs and the moments that they may hold."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.signs = Signs(self)
        self.moments = Moments(self, self.signs)
        self.indicators = Indicators(self, self.signs)
        self.formulas: dict[node.Column, tuple[node.Index, Expression]] = {}  # from hypotheses

    def _value(self, expression: Expression, at: Rows) -> Ratio:
        def of(part: Expression) -> Ratio:
            return self.value(part, at)

        if expression.is_Rational:
            return self.of(expression)
        if (definition := definition_of(expression)) is not None:
            return of(definition)
        match expression:
            case node.Constant() | node.Variate():
                return self.atom(expression)
            case Entry(column=column, parts=(index,)):
                return self._entry(column, at.get(index, index))
            case Entry(column=column, parts=indices):  # of a symmetric array
                return self.atom(Entry(column, *sorted((at.get(k, k) for k in indices), key=ATOM_ORDER)))
            case node.Index():
                return self._row_number(at.get(expression, expression))
            case Indicator():
                return self.indicators.value(expression, at)
            case Delta(args=(first, second)):
                return self.delta(at.get(first, first), at.get(second, second))
            case node.Plus():
                return self.sum(map(of, expression.args))
            case node.Neg(args=(operand,)):
                return -of(operand)
            case node.Times():
                return self.product(map(of, expression.args))
            case node.Over(args=(top, bottom)):
                return of(top) / of(bottom)
            case node.Power(args=(base, exponent)) if exponent.is_Rational and exponent.q <= 2:
                return (of(base) if exponent.q == 1 else self.signs.root(of(base))) ** int(exponent.p)
            case node.Power(args=(base, exponent)) if pair := lag(exponent):
                return self._lagged(of(base), *sorted((at.get(k, k) for k in pair), key=ATOM_ORDER))
            case node.Sqrt(args=(operand,)):
                return self.signs.root(of(operand))
            case node.Abs(args=(operand,)):
                return self.signs.absolute(of(operand))
            case node.Log(args=(operand,)):
                return self.signs.logarithm(of(operand))
            case Total():
                row = self.unused_row(at.get(index, index) for index in rows(expression))
                return self.sum_over(row, self.value(expression.body, {**at, expression.index: row}))
            case node.Moment():
                return self.moments.value(expression, at)
            case node.NewRow():
                raise Undecided("a new observation has no row number")
        raise Undecided(f"the kernel has no rule for {expression}")

    def _row_number(self, row: Expression) -> Ratio:
        if not isinstance(row, node.Index):
            return self.value(row)
        is_new, number = row not in self.atoms, self.atom(row)
        if is_new:
            self.signs.suppose(number - self.of(1), strict=False)
            self.signs.suppose(self.value(node.n) - number, strict=False)
        return number

    def _lagged(self, base: Ratio, first: Expression, second: Expression) -> Ratio:
        """The base to the power of the distance between two rows. To the power 0, even 0 is 1."""
        if node.NEW in (first, second):
            raise Undecided("a new observation has no row number")
        if first == second:
            return self.of(1)
        if first.is_Rational and second.is_Rational:
            return base ** abs(first.p - second.p)
        return self.atom(node.Power(self.expression(base), node.Abs(node.Plus(first, node.Neg(second)))))

    def _entry(self, column: node.Column, row: Expression) -> Ratio:
        """Inside a moment all is written in noise of mean zero; outside, the errors in the response."""
        setting = self.setting
        if column in self.formulas and row != node.NEW:
            index, formula = self.formulas[column]
            return self.value(formula, {index: row})
        if self.in_moment and column == epsilon:
            if setting.error_mean != 0:
                self.used.add(Assumption.STATED_MEAN)
            return self.value(setting.error_mean, {i: row}) + self.atom(NOISE[row])
        if column != (setting.response if self.in_moment else epsilon):
            return self.atom(Entry(column, row))
        self.used.add(Assumption.MODEL)
        mean = self.value(setting.mean, {i: row})
        if self.in_moment:
            return mean + self._entry(epsilon, row)
        return self.atom(setting.response[row]) - mean
