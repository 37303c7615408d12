"""A traced formula in exact arithmetic: the top of the ladder.

Polynomials are summed as exact power sums. Other rows are done one by one or, where that would be slow,
on wide balls, which leave only the rows in doubt.
"""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from flint import arb, fmpq

from slr_sym.numeric.columns import Array, DataError
from slr_sym.numeric.formulas.exact_arithmetic import (
    PRECISIONS,
    Exact,
    ExactArithmetic,
    OutsideDomain,
    TooWide,
    with_rising_precision,
)
from slr_sym.numeric.formulas.exact_sample import ExactSample
from slr_sym.numeric.formulas.steps import Op, Recipe, RecipeStep, reached
from slr_sym.numeric.formulas.tracing import Tracer
from slr_sym.numeric.formulas.wide_rows import WideRows

_PIECE = 1 << 12  # rows that are held as rationals at a time
# Rough microseconds: for a call, for a monomial in a row, and for any other step in a row.
_CALL_COST, _MONOMIAL_COST, _STEP_COST = 100, 0.2, 2


class ExactFormula:
    """A recipe whose polynomials are all multiplied out."""

    def __init__(self, trace: Tracer, recipe: Recipe, columns: int, undefined_is_nan: bool) -> None:
        self.trace, self.recipe, self.undefined_is_nan = trace, recipe, undefined_is_nan
        self.allows_gaps = undefined_is_nan or not any(map(recipe.is_column, recipe.results))
        """Whether rows may be dropped."""
        steps = recipe.steps
        self.order = [at for at in recipe.needed() if not steps[at].varies]
        summed = [at for at in self.order if steps[at].op is Op.TOTAL and steps[at].detail]
        self.monomials = tuple(tuple(map(steps[at].detail.count, range(columns))) for at in summed)
        self.monomial_at = {at: number for number, at in enumerate(summed)}
        self.row_steps = {
            at: reached(steps, steps[at].operands, in_one_row=True)
            for at in self.order
            if recipe.reads_rows(at) and at not in summed
        }
        self.step_cost = _STEP_COST * sum(steps[k].varies for each in self.row_steps.values() for k in each)
        """Of one row that is done by itself."""

    def cost(self, length: int) -> float:
        """Roughly the microseconds that a sample takes, if nothing is compiled."""
        return _CALL_COST + length * (_MONOMIAL_COST * len(self.monomials) + self.step_cost)

    def results(self, data: ExactSample, constants: Sequence[fmpq], may_compile: bool) -> list[Any]:
        """Each as a float or an array, or a DataError."""

        def work(exact: ExactArithmetic, wide_totals: bool = False) -> list[Any]:
            return _ExactRun(self, exact, data, constants, may_compile, wide_totals).results()

        try:
            if may_compile:
                with suppress(TooWide):
                    return ExactArithmetic(PRECISIONS[1]).compute(lambda exact: work(exact, wide_totals=True))
            return with_rising_precision(work)
        except OutsideDomain as reason:
            raise DataError(str(reason)) from None


class _ExactRun:
    """At one precision. Where what is undefined is to be NaN, it has no place in `_known`."""

    def __init__(
        self,
        formula: ExactFormula,
        exact: ExactArithmetic,
        data: ExactSample,
        constants: Sequence[fmpq],
        wide_rows: bool,
        wide_totals: bool,
    ) -> None:
        self._formula, self._exact, self._data, self._constants = formula, exact, data, constants
        self._steps, self._wide_rows, self._wide_totals = formula.recipe.steps, wide_rows, wide_totals
        self._known: dict[int, Any] = {}
        self._operations: dict[Op, Callable[..., Exact]] = {
            Op.ADD: operator.add,
            Op.NEGATE: operator.neg,
            Op.MULTIPLY: operator.mul,
            Op.ABSOLUTE: abs,
            Op.DIVIDE: exact.divide,
            Op.SQRT: exact.sqrt,
            Op.LOG: exact.log,
            Op.POWER: exact.power,
            Op.PI: arb.pi,
        }

    def results(self) -> list[Any]:
        for at in self._formula.order:
            try:
                self._known[at] = self._value(at)
            except OutsideDomain:
                if not self._formula.undefined_is_nan:
                    raise
        return list(map(self._result, self._formula.recipe.results))

    def _result(self, at: int) -> Any:
        if self._formula.recipe.is_column(at):
            return self._known[at] if at in self._known else np.full(self._data.length, np.nan)
        return self._exact.rounded(self._known[at]) if at in self._known else math.nan

    def _value(self, at: int) -> Any:
        step, formula, data = self._steps[at], self._formula, self._data
        if (operation := self._operations.get(step.op)) is not None:
            return operation(*self._defined(step.operands))
        if at in formula.monomial_at:
            return data.sums(formula.monomials)[formula.monomial_at[at]]
        if at in formula.row_steps:
            self._defined([k for k in formula.row_steps[at] if not self._steps[k].varies])
            return {Op.TOTAL: self._total, Op.EACH: self._each, Op.REQUIRE: self._require}[step.op](at)
        match step.op:
            case Op.NUMBER:
                return step.detail
            case Op.CONSTANT:
                return self._constants[step.detail]
            case Op.REQUIRE:
                return self._exact.require(self._defined(step.operands)[0], step.detail)
            case Op.SAME_ROW:
                return fmpq(int(len(set(map(data.position, step.detail))) == 1))
            case Op.ENTRY:
                column, row = step.detail
                return data.values(RecipeStep(Op.COLUMN, detail=column), np.array([data.position(row)]))[0]
        return fmpq(data.length)

    def _defined(self, places: Sequence[int]) -> list[Exact]:
        try:
            return [self._known[at] for at in places]
        except KeyError:
            raise OutsideDomain from None

    def _wide(self, at: int) -> WideRows:
        return WideRows(self._formula.trace, self._steps[at].operands[0], self._known, self._data)

    def _total(self, at: int) -> Exact:
        rows, terms = np.arange(self._data.length), []
        if self._wide_totals:
            wide = self._wide(at)
            if (total := wide.total()) is not None:
                return total
            is_doubtful = np.isnan(wide.rounded())
            if not is_doubtful.all() and (total := wide.total(~is_doubtful)) is not None:
                rows, terms = rows[is_doubtful], [total]
        return self._exact.total([*terms, *self._in_rows(at, rows, lambda value: value)])

    def _each(self, at: int) -> Array:
        (body,) = self._steps[at].operands
        if not self._steps[body].varies:
            return np.full(self._data.length, self._exact.rounded(self._known[body]))
        found = self._wide(at).rounded() if self._wide_rows else np.full(self._data.length, np.nan)
        rows = np.flatnonzero(np.isnan(found))
        found[rows] = list(self._in_rows(at, rows, self._exact.rounded, self._formula.undefined_is_nan))
        return found

    def _require(self, at: int) -> None:
        rule = self._steps[at].detail
        rows = self._wide(at).in_doubt(rule) if self._wide_rows else np.arange(self._data.length)
        list(self._in_rows(at, rows, lambda value: self._exact.require(value, rule)))

    def _in_rows(
        self, at: int, rows: Array, finish: Callable[[Exact], Any], undefined_is_nan: bool = False
    ) -> Iterator[Any]:
        """`finish` of the exact value that the step takes from each of these rows."""
        steps, values, (body,) = self._steps, dict(self._known), self._steps[at].operands
        varying = [(k, steps[k]) for k in self._formula.row_steps[at] if steps[k].varies]
        work = [(k, self._operations[step.op], step.operands) for k, step in varying if step.operands]
        for start in range(0, len(rows), _PIECE):
            piece = rows[start : start + _PIECE]
            leaves = {k: self._data.values(step, piece) for k, step in varying if not step.operands}
            for row, *entries in zip(piece.tolist(), *leaves.values(), strict=True):
                values.update(zip(leaves, entries, strict=True))
                try:
                    for k, operation, operands in work:
                        values[k] = operation(*map(values.__getitem__, operands))
                    yield finish(values[body])
                except OutsideDomain as reason:
                    if not undefined_is_nan:
                        raise OutsideDomain(f"{reason}, at position {row}") from None
                    yield math.nan
