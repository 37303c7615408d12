"""An expression as a straight list of steps over power sums.

Whatever in a summand does not vary with the row is computed first, and stands there as one constant.
The kernel then multiplies the summand out, so each sum costs one pass however it is nested.
"""

from typing import Any, NamedTuple

from slr_sym.codegen.powers import powers_in
from slr_sym.errors import InputError
from slr_sym.kernel import Algebra, Undecided
from slr_sym.language import nodes as node
from slr_sym.language.nodes import (
    NEW,
    Constant,
    Delta,
    Entry,
    Expression,
    Index,
    Total,
    free_indices,
    i,
    n,
    rows,
    substitute,
)
from slr_sym.language.setting import Setting, epsilon
from slr_sym.language.walk import contents, written

ARITHMETIC = (node.Plus, node.Neg, node.Times, node.Over, node.Power, node.Sqrt, node.Abs, node.Log)


class Step(NamedTuple):
    """An arithmetic node's class with earlier steps as operands, or one of these names with its detail.

    `number`; `constant`; `entry`, a column and a row; `delta`, two rows; `power sum`, the columns'
    powers; `sum` and `column`, a formula for one row, whose constants are `held` steps.
    """

    operation: Any
    operands: Any
    source: Expression


def held(constant: Expression) -> int | None:
    """The step whose value this constant stands for."""
    return int(constant.label[1:]) if isinstance(constant, Constant) and constant.label[0] == "@" else None


def row_number(row: Expression, length: int) -> int:
    """A fixed row's position from 0. The new row equals none of them."""
    return -2 if row == NEW else length - 1 if row == n else int(row) - 1


def _indices(expression: Expression) -> list[Expression]:
    return free_indices(rows(expression))


class Program:
    def __init__(self, expression: Expression, setting: Setting) -> None:
        self.steps: list[Step] = []
        self.columns: set[Expression] = set()
        self._setting, self._done = setting, dict[Expression, int]()
        if len(_indices(expression)) > 1:
            raise InputError(
                f"{expression} has two free indices, so it has n² values: fix one, as in h[i, 1]"
            )
        if _indices(expression):
            self.result = self._add("column", self._for_each_row(self._abstracted(expression)), expression)
        else:
            self.result = self._scalar(expression)

    def _add(self, operation: Any, operands: Any, source: Expression) -> int:
        self.steps.append(Step(operation, operands, source))
        return len(self.steps) - 1

    def _scalar(self, expression: Expression) -> int:
        if expression not in self._done:
            step = held(expression)
            self._done[expression] = self._new_scalar(expression) if step is None else step
        return self._done[expression]

    def _new_scalar(self, expression: Expression) -> int:
        if expression.is_Rational:
            return self._add("number", expression, expression)
        if (meaning := self._meaning(expression)) is not None:
            return self._scalar(meaning)
        if isinstance(expression, Constant):
            return self._add("constant", expression, expression)
        if isinstance(expression, Entry):
            column, row = expression.args
            if row == NEW:
                return self._scalar(Constant(f"{column.label}0", column.kind == "positive"))
            self.columns.add(column)
            return self._add("entry", expression.args, expression)
        if isinstance(expression, Delta):
            return self._add("delta", expression.args, expression)
        if isinstance(expression, Total):
            return self._total(expression)
        return self._add(
            type(expression), [self._scalar(part) for part in self._operands(expression)], expression
        )

    @staticmethod
    def _operands(expression: Expression) -> tuple[Expression, ...]:
        if not isinstance(expression, ARITHMETIC):
            raise InputError(f"{expression} has no numeric value on a sample")
        return expression.parts

    def _meaning(self, expression: Expression) -> Expression | None:
        """What a name, a moment or an error term stands for."""
        if isinstance(expression, node.Moment):
            try:
                return self._normal_form(expression)
            except Undecided as reason:
                raise InputError(f"cannot work out {expression}: {reason}") from None
        if isinstance(expression, Entry) and expression.column == epsilon:
            (row,) = expression.parts
            return self._setting.response[row] - substitute(self._setting.mean, {i: row})
        return getattr(expression, "definition", None)

    def _normal_form(self, expression: Expression) -> Expression:
        # The kernel takes free indices to be distinct rows, unless they are named as rows under a sum.
        summed = {index: Index(f"#{k}") for k, index in enumerate(_indices(expression))}
        algebra = Algebra(self._setting)
        form = algebra.expression(algebra.value(expression, summed))
        return substitute(form, {row: index for index, row in summed.items()})

    def _abstracted(self, expression: Expression) -> Expression:
        """In plain columns, with a constant for each part that does not vary with the row."""
        if not _indices(expression):
            return expression if expression.is_Rational else Constant(f"@{self._scalar(expression)}")
        if (meaning := self._meaning(expression)) is not None:
            return self._abstracted(meaning)
        if isinstance(expression, Entry | Delta):
            return expression
        parts = expression.parts if isinstance(expression, Total) else self._operands(expression)
        return expression.with_parts(*map(self._abstracted, parts))

    def _total(self, total: Expression) -> int:
        if (powers := powers_in(total)) and epsilon not in powers:
            self.columns |= set(powers)
            return self._add("power sum", powers, total)
        plain = total.with_parts(self._abstracted(total.body))
        form = self._in_power_sums(plain)
        return self._add("sum", self._for_each_row(plain.body), total) if form is None else self._scalar(form)

    def _in_power_sums(self, total: Expression) -> Expression | None:
        """The sum multiplied out, or None if its summand is not a polynomial."""
        try:
            form = self._normal_form(total)
        except Undecided as reason:
            if any(isinstance(part, node.Power) and not _is_half(part.args[1]) for part in written(total)):
                return None
            raise InputError(f"cannot multiply out a sum: {reason}") from None
        return form if all(powers_in(part) for part in contents(form) if isinstance(part, Total)) else None

    def _for_each_row(self, formula: Expression) -> Expression:
        """An abstracted formula with its inner sums taken out, so that one row's values are all it needs."""
        if isinstance(formula, Total):
            form = self._in_power_sums(formula)
            if form is None:
                raise InputError("a sum over pairs of rows that is not a polynomial would take n² steps")
            return self._for_each_row(self._abstracted(form))
        if isinstance(formula, Entry):
            self.columns.add(formula.column)
        if isinstance(formula, ARITHMETIC):
            return formula.with_parts(*map(self._for_each_row, formula.parts))
        return formula


def _is_half(exponent: Expression) -> bool:
    """Whether it is a multiple of ½, as the kernel needs."""
    return bool(exponent.is_Rational and exponent.q <= 2)
