"""A `Program` as a formula for the numeric layer, which takes it up the ladder."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from slr_sym.arithmetic import Arithmetic
from slr_sym.codegen.program import EachRow, Guard, Held, Program, RowFormula, RowGuard, RowSum
from slr_sym.codegen.requirements import Requirement
from slr_sym.language.nodes import NEW, Column, Delta, Entry, Expression, Index, i, n, row_number
from slr_sym.numeric.formulas.sample_formula import SampleFormula
from slr_sym.numeric.formulas.steps import Op
from slr_sym.numeric.formulas.tracing import Traced, Tracer


def formula_of(
    program: Program, columns: dict[str, Column], constants: Sequence[Expression]
) -> SampleFormula:
    """With one result. It takes these columns, which have these names, and then these constants."""

    def function(rows: Tracer, *values: Traced) -> tuple[Traced]:
        given = {n: rows.n} | dict(zip([*columns.values(), *constants], values, strict=True))
        for name, column in columns.items():
            if column.kind == "positive":
                rows.require(given[column], Requirement(column[i], ">", "{} is not positive", name))
        arithmetic = _Tracing(rows, given)
        return (program.run(arithmetic, arithmetic.read)[program.result],)

    return SampleFormula(function)


class _Tracing(Arithmetic):
    def __init__(self, rows: Tracer, given: dict[Any, Traced]) -> None:
        self._rows, self._given = rows, given

    def number(self, numerator: int, denominator: int) -> Traced:
        return self._rows.traced(Fraction(numerator, denominator))

    def pi(self) -> Traced:
        return self._rows.apply(Op.PI)

    def log(self, a: Traced) -> Traced:
        return self._rows.log(a)

    def read(self, wanted: Any, values: list[Traced]) -> Traced:
        """One of a program's inputs."""
        rows = self._rows
        match wanted:
            case Guard(place, requirement):
                return rows.require(values[place], requirement)
            case RowSum(formula):
                return rows.total(self._in_row(formula, values))
            case EachRow(formula):
                return rows.in_each_row(self._in_row(formula, values))
            case RowGuard(formula, requirement):
                return rows.require(self._in_row(formula, values), requirement)
            case Held():
                return values[wanted.place]
            case Delta():
                return self._delta(*wanted.args)
            case Entry() if wanted not in self._given:
                column, (row,) = self._given[wanted.column], wanted.parts
                return column if isinstance(row, Index) else column.entry(_position(row))
        return self._given[wanted]

    def _in_row(self, formula: RowFormula, values: list[Traced]) -> Traced:
        found: Traced = formula.run(self, lambda part, _: self.read(part, values))[formula.result]
        return found

    def _delta(self, *pair: Expression) -> Traced:
        if pair[0] == pair[1] or NEW in pair:
            return self._rows.traced(int(pair[0] == pair[1]))
        named = tuple(_position(row) for row in pair if not isinstance(row, Index))
        if len(named) == 1:
            return self._rows.apply(Op.IS_ROW, detail=named[0])
        return self._rows.apply(Op.SAME_ROW, detail=named)


def _position(row: Expression) -> int:
    """From 0, or -1 for row n."""
    return row_number(row, 0) - 1
