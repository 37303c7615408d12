"""Expressions that users write with stock SymPy's `Sum`, `IndexedBase` and `Symbol`, as ours."""

from __future__ import annotations

from typing import Any

import sympy

from slr_sym.errors import InputError
from slr_sym.language.bridge import Bridge
from slr_sym.language.matrices import grid
from slr_sym.language.nodes import ONE, ZERO, Delta, Expression, Index, Total, n, substitute
from slr_sym.language.stock_names import our_column, our_symbol


def adopt(stock: Any) -> Expression:
    """Sums run over all the rows: from 1 to n or, if no row is given by number, from 0 to n - 1."""
    return _Adoption(stock).back(stock)


class _Adoption(Bridge):
    def __init__(self, whole: Any) -> None:
        super().__init__()
        parts = list(sympy.preorder_traversal(whole))
        rows = [row for part in parts if isinstance(part, sympy.Indexed) for row in part.indices]
        rows += [row for part in parts if isinstance(part, sympy.KroneckerDelta) for row in part.args]
        rows += [limit[0] for part in parts if isinstance(part, sympy.Sum) for limit in part.limits]
        self._indices = {row for row in rows if isinstance(row, sympy.Symbol | sympy.Idx) and row.name != "n"}
        self._has_numbered_row = not self._indices.issuperset(rows)

    def back(self, stock: Any) -> Expression:
        if isinstance(stock, sympy.MatrixBase):
            return grid(*([self.back(cell) for cell in line] for line in stock.tolist()))
        if stock in self._indices:
            return Index(stock.name)
        if isinstance(stock, sympy.Symbol | sympy.IndexedBase):
            return our_symbol(stock)
        if isinstance(stock, sympy.Indexed):
            return our_column(stock.base)[tuple(map(self.back, stock.indices))]
        if isinstance(stock, sympy.KroneckerDelta):
            return Delta(*map(self.back, stock.args[:2]))
        if isinstance(stock, sympy.Sum):
            return self._sum(stock)
        return super().back(stock)

    def _sum(self, stock: Any) -> Expression:
        body = self.back(stock.function)
        for index, *ends in stock.limits:
            ours = tuple(map(self.back, ends))
            from_zero = ours == (ZERO, n - 1) and not self._has_numbered_row
            if ours != (ONE, n) and not from_zero:
                raise InputError(f"a sum must run over all the rows, from 1 to n, not over {(index, *ends)}")
            # Where the summand mixes in our own nodes, its index may have been read as a constant.
            row = Index(index.name)
            body = Total(row, substitute(body, {our_symbol(index): row}))
        return body
