"""A program on one sample, as a task for the ladder."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from flint import arb, fmpq

from slr_sym.codegen.exact_arithmetic import (
    PRECISIONS,
    Exact,
    ExactArithmetic,
    OutsideDomain,
    TooWide,
    with_rising_precision,
)
from slr_sym.codegen.program import EachRow, Guard, PowerSum, Program, RowGuard, RowSum, row_position
from slr_sym.codegen.rows import RowRunner
from slr_sym.language.nodes import Column, Delta, Entry, Expression, n
from slr_sym.numeric.ball_fits import PIECE, thread_totals
from slr_sym.numeric.columns import DataColumn, DataError, position
from slr_sym.numeric.containers import finite_values
from slr_sym.numeric.engine import load_kernels
from slr_sym.numeric.engine.layout import MODELS, WIDTH, ModelKind, Monomials, TierOutcome
from slr_sym.numeric.exact_sums import power_sums
from slr_sym.numeric.kernel_input import Rescaling
from slr_sym.numeric.ladder import Rung
from slr_sym.numeric.samples import Samples

_LINE = ModelKind(intercept=True, weighted=False)
"""The model whose kernel sums every monomial of degree up to 2 in two columns."""


class SampleSums:
    """One sample's usable rows, and the exact sums that a program takes of them."""

    def __init__(self, sample: Samples, symbols: dict[str, Column], monomials: Monomials) -> None:
        usable = dict(zip(sample.columns, sample.usable(0, sample.length), strict=True))
        self._usable, self._monomials = Samples(usable), monomials
        self._sums: list[fmpq] | None = None
        self.length = self._usable.length
        self.columns = {symbols[name]: column for name, column in usable.items()}
        if not self.length:
            raise DataError("there are no rows to compute from")
        for name, column in usable.items():
            if symbols[name].kind == "positive" and (bad := column.signs() <= 0).any():
                raise DataError(f"{name} is not positive{position(int(np.argmax(bad)), bad.shape)}")

    def sums(self) -> list[fmpq]:
        """The program's `power_sums`, worked out when they are first needed."""
        if self._sums is None:
            self._sums = power_sums(self._usable, self._monomials)
        return self._sums


class OneValue:
    """A program with values for its constants. `symbols` has the column for each of a sample's names."""

    def __init__(
        self, program: Program, symbols: dict[str, Column], constants: dict[Expression, fmpq]
    ) -> None:
        self._program, self._symbols, self._constants = program, symbols, constants
        self._monomials = program.monomials(tuple(symbols.values()))

    def repays_compiling(self, sample: Samples) -> bool:
        """Only the sums that `fit` takes have a compiled tier, and only long ones gain by it."""
        return (
            sample.length > PIECE
            and self._program.reads_only_sums
            and len(self._symbols) <= 2
            and all(sum(powers) <= 2 for powers in self._monomials)
            and all(column.is_plain for column in sample.columns.values())
            and all(symbol.kind != "positive" for symbol in self._symbols.values())
        )

    def attempt(self, sample: Samples, rung: Rung) -> tuple[int, Any]:
        """The program on Arb's balls, made from the kernel's."""
        if rung.shifted:
            return TierOutcome.UNCERTAIN, None
        columns = list(sample.columns.values())
        first, last = columns[0], columns[-1]  # a lone column stands for both
        kernel = load_kernels().one_fit(_LINE, rung.tier)
        shares = thread_totals(kernel, Samples({"x": first, "y": last}, sample.omit), Rescaling())
        monomials = MODELS[_LINE].MONOMIALS
        lanes = np.concatenate([share.reshape(-1, 3, WIDTH)[: len(monomials)] for share in shares], axis=2)
        count = lanes[0, 0].sum()
        if np.isnan(count):
            return TierOutcome.BAD_VALUE, None
        if not count or not np.isfinite(lanes).all():
            return TierOutcome.UNCERTAIN, None

        def work(exact: ExactArithmetic) -> Any:
            balls = [sum(arb(a, radius) + b for a, b, radius in parts.T.tolist()) for parts in lanes]
            sums = [balls[monomials.index((*powers, 0)[:2])] for powers in self._monomials]
            return self._run(exact, int(count), {}, lambda: sums, approximate=False)

        try:
            return TierOutcome.SETTLED, ExactArithmetic(PRECISIONS[0]).compute(work)
        except (TooWide, OutsideDomain):
            return TierOutcome.UNCERTAIN, None

    def exactly(self, sample: Samples) -> Any:
        """From the sample's exact sums."""
        return self.from_sums(self.summed(sample))

    def summed(self, sample: Samples) -> SampleSums:
        """What `from_sums` needs, which does not depend on the constants."""
        data = SampleSums(sample, self._symbols, self._monomials)
        if self._program.is_column and data.length < sample.length:
            raise DataError("a value for each row needs every row: drop the incomplete ones first")
        return data

    def from_sums(self, data: SampleSums | None) -> Any:
        """The value, or a DataError. With no data, the constants alone decide it."""
        if data is None:
            length, columns = int(self._constants.get(n, 0)), dict[Column, DataColumn]()
        else:
            length, columns = data.length, data.columns

        def work(exact: ExactArithmetic, approximate: bool = False) -> Any:
            return self._run(exact, length, columns, data.sums if data else list, approximate)

        try:
            if self._program.has_row_values:
                with suppress(TooWide):
                    return ExactArithmetic(PRECISIONS[1]).compute(lambda exact: work(exact, approximate=True))
            return with_rising_precision(work)
        except OutsideDomain as reason:
            raise DataError(str(reason)) from None

    def _run(
        self,
        exact: ExactArithmetic,
        length: int,
        columns: dict[Column, DataColumn],
        sums: Callable[[], list[Exact]],
        approximate: bool,
    ) -> Any:
        constants = {n: fmpq(length), **self._constants}
        rows = RowRunner(columns, length, exact, approximate)

        def read(wanted: Any, values: list[Any]) -> Any:
            match wanted:
                case PowerSum():
                    return sums()[wanted.number]
                case Guard(place, requirement):
                    return exact.require(values[place], requirement)
                case RowSum(formula):
                    return rows.total(formula, values)
                case EachRow(formula):
                    return rows.each(formula, values)
                case RowGuard():
                    return rows.require(wanted, values)
                case Delta():
                    return fmpq(int(len({row_position(row, length) for row in wanted.args}) == 1))
                case Entry() if wanted not in constants:
                    at = row_position(wanted.parts[0], length)
                    return finite_values("a column", columns[wanted.column].map(lambda a: a[at : at + 1]))[0]
            return constants[wanted]

        value = self._program.run(exact, read)[self._program.result]
        return value if self._program.is_column else exact.rounded(value, rows.slack(value))
