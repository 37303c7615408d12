"""One sample's usable rows, with what the exact rung takes from them worked out once."""

from collections.abc import Sequence

import numpy as np
from flint import fmpq

from slr_sym.numeric.columns import Array, DataColumn
from slr_sym.numeric.containers import finite_values
from slr_sym.numeric.engine.layout import Monomials
from slr_sym.numeric.exact_sums import power_sums
from slr_sym.numeric.formulas.steps import Op, RecipeStep
from slr_sym.numeric.kernel_input import as_doubles, enclosed
from slr_sym.numeric.rounding import rational
from slr_sym.numeric.samples import Samples


class ExactSample:
    """Flawless columns. With none, it is only a number of rows."""

    def __init__(self, columns: Sequence[DataColumn], length: int) -> None:
        self.columns, self.length = columns, length
        self._sums: dict[Monomials, list[fmpq]] = {}
        self._floats: dict[RecipeStep, tuple[list[Array], fmpq]] = {}

    def sums(self, monomials: Monomials) -> list[fmpq]:
        """The sum of each."""
        if monomials not in self._sums:
            named = {str(at): column for at, column in enumerate(self.columns)}
            self._sums[monomials] = power_sums(Samples(named), monomials)
        return self._sums[monomials]

    def position(self, row: int) -> int:
        """From 0, for a row that may count from the end."""
        return row + self.length if row < 0 else row

    def values(self, leaf: RecipeStep, rows: Array) -> Array:
        """A COLUMN or an IS_ROW in these rows, as rationals."""
        return finite_values("a column", self._column(leaf).map(lambda array: array[rows]))

    def floats(self, leaf: RecipeStep) -> tuple[list[Array], fmpq]:
        """The same in all rows, as a scale times one float, the sum of two, or the three parts of a ball."""
        if leaf not in self._floats:
            column = self._column(leaf)
            unscaled = DataColumn(column.parts)
            if unscaled.is_plain:
                parts = list(as_doubles(unscaled).values())
            else:
                whole, _ = unscaled.exact()
                parts = list(np.array([enclosed(fmpq(value)) for value in whole]).T)
            self._floats[leaf] = parts, rational(column.scale)
        return self._floats[leaf]

    def _column(self, leaf: RecipeStep) -> DataColumn:
        if leaf.op is Op.COLUMN:
            return self.columns[int(leaf.detail)]
        return DataColumn(((np.arange(self.length) == self.position(leaf.detail)).astype(float),))
