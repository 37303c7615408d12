"""A formula for one row, over a sample: in bounded double-doubles, and exactly where those leave a doubt."""

import math
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from flint import arb

from slr_sym.codegen.exact_arithmetic import Exact, ExactArithmetic, OutsideDomain, midpoint
from slr_sym.codegen.program import Held, RowFormula, RowGuard, row_position
from slr_sym.codegen.row_arithmetic import BoundedDouble, RowArithmetic
from slr_sym.language.nodes import Column, Delta, Entry, Expression, Index
from slr_sym.numeric.columns import Array, DataColumn
from slr_sym.numeric.containers import finite_values
from slr_sym.numeric.engine.ball import TINY, U
from slr_sym.numeric.exact_sums import power_sums
from slr_sym.numeric.kernel_input import as_doubles
from slr_sym.numeric.rounding import rational, to_float
from slr_sym.numeric.samples import Samples

Answer = TypeVar("Answer")
_PIECE = 1 << 13  # rows whose intermediate arrays stay in the cache
# The error that an answer may have, relative to its size, before the rows are done exactly.
_FINE, _COARSE = 2.0**-56, 2.0**-30


class RowRunner:
    """One pass of a program's row formulas. Unless it is `approximate`, what is added up is exact.

    Each method takes the program's `values` so far, which the formula's `Held` constants stand for.
    """

    def __init__(
        self, columns: dict[Column, DataColumn], length: int, exact: ExactArithmetic, approximate: bool
    ) -> None:
        self._columns, self._length, self._exact, self._approximate = columns, length, exact, approximate
        self._doubles = RowArithmetic()

    def slack(self, value: Exact) -> float:
        """How wide a ball around this answer may be."""
        if not self._approximate:
            return 0.0
        return abs(to_float(midpoint(value))) * (_COARSE if self._doubles.is_coarse else _FINE)

    def total(self, formula: RowFormula, values: list[Any]) -> Exact:
        """The sum over the rows."""
        terms, error = [], 0.0
        for rows, found in self._pieces(formula, values):
            is_kept = np.isfinite(found.error) & self._approximate
            terms.append(self._exact.total(self._exactly(formula, values, rows[~is_kept], lambda v: v)))
            if is_kept.any():
                halves = {name: DataColumn((getattr(found, name)[is_kept],)) for name in ("high", "low")}
                terms += power_sums(Samples(halves), ((1, 0), (0, 1)))
                error += float(found.error[is_kept].sum())
        total = self._exact.total(terms)
        return total + arb(0, 2 * error) if error else total

    def each(self, formula: RowFormula, values: list[Any]) -> Array:
        """The value in each row."""
        pieces = []
        for rows, found in self._pieces(formula, values):
            answers, slack = found.high + 0.0, self._row_slack(found)
            is_kept = 2 * found.error <= np.maximum(slack, abs(found.high) * _FINE)

            def rounded(value: Exact, slack: float = slack) -> float:
                return self._exact.rounded(value, max(slack, self.slack(value)))

            answers[~is_kept] = self._exactly(formula, values, rows[~is_kept], rounded)
            pieces.append(answers)
        return np.concatenate(pieces)

    def _row_slack(self, found: BoundedDouble) -> float:
        """After a logarithm, a value near zero is judged by the typical size of its neighbours."""
        sizes = abs(found.high[np.isfinite(found.error)])
        is_coarse = self._approximate and self._doubles.is_coarse and sizes.size
        return float(np.median(sizes)) * _COARSE if is_coarse else 0.0

    def require(self, guard: RowGuard, values: list[Any]) -> None:
        """Raise OutsideDomain at the first row that breaks the requirement."""
        formula, requirement = guard
        for rows, found in self._pieces(formula, values):
            has_sign = found.is_narrow()
            is_met = requirement.is_met(
                has_sign & (found.high < 0), found.is_zero(), has_sign & (found.high > 0)
            )
            self._exactly(
                formula, values, rows[~is_met], lambda value: self._exact.require(value, requirement)
            )

    def _pieces(self, formula: RowFormula, values: list[Any]) -> Iterator[tuple[Array, BoundedDouble]]:
        """Some rows' positions, and their values. The error is infinite wherever there is a doubt."""
        held = {
            part: BoundedDouble.of(values[part.place]) for part in formula.instructions if type(part) is Held
        }
        for start in range(0, self._length, _PIECE):
            rows = np.arange(start, min(start + _PIECE, self._length))

            def read(part: Expression, _: list[Any], rows: Array = rows) -> BoundedDouble:
                if isinstance(part, Entry):
                    return self._entries(part.column, slice(rows[0], rows[-1] + 1))
                return (
                    held[part] if isinstance(part, Held) else BoundedDouble(self._same_row(part, rows) * 1.0)
                )

            with np.errstate(all="ignore"):
                high, low, error = np.broadcast_arrays(
                    *formula.run(self._doubles, read)[formula.result], rows
                )[:3]
                error = np.where(np.isfinite(high + low + error), error, math.inf)
            yield rows, BoundedDouble(high, low, error)

    def _entries(self, symbol: Column, rows: slice) -> BoundedDouble:
        column = self._columns[symbol].map(lambda array: array[rows])
        high, low, scale, scale_low = as_doubles(column)
        if column.is_plain:
            return BoundedDouble(high, low)
        # Objects and limbs were rounded to a double-double, and so was the scale.
        stored = BoundedDouble(high, low, np.where(column.signs() == 0, 0.0, 2 * U * abs(low) + TINY))
        return self._doubles.multiply(stored, BoundedDouble(scale, scale_low, 2 * U * abs(scale_low) + TINY))

    def _same_row(self, delta: Expression, rows: Any) -> Any:
        first, second = (
            rows if isinstance(row, Index) else row_position(row, self._length) for row in delta.args
        )
        return np.equal(first, second)

    def _exactly(
        self, formula: RowFormula, values: list[Any], rows: Array, finish: Callable[[Exact], Answer]
    ) -> list[Answer]:
        """`finish` of the exact value in each of these rows."""
        if not rows.size:
            return []
        inputs: dict[Expression, Any] = {}
        for part in formula.instructions:
            if isinstance(part, Entry):
                inputs[part] = finite_values("a column", self._columns[part.column].map(lambda a: a[rows]))
            elif isinstance(part, Held):
                inputs[part] = [values[part.place]] * len(rows)
            elif isinstance(part, Delta):
                inputs[part] = [rational(int(same)) for same in self._same_row(part, rows)]
        answers = []
        for at, row in enumerate(rows.tolist()):
            try:
                found = formula.run(self._exact, lambda part, _, at=at: inputs[part][at])  # type: ignore[misc]
                answers.append(finish(found[formula.result]))
            except OutsideDomain as reason:
                raise OutsideDomain(f"{reason}, at position {row}") from None
        return answers
