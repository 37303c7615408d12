"""Our expressions as stock SymPy's, for its calculus, its solvers and its code printers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import sympy

from slr_sym.errors import InputError
from slr_sym.kernel import Undecided
from slr_sym.kernel.evident_signs import evident_sign
from slr_sym.language import nodes as node
from slr_sym.language.bridge import STOCK_OPERATIONS
from slr_sym.language.build import relation
from slr_sym.language.entries import element, without_matrices
from slr_sym.language.matrix_setting import has_letters
from slr_sym.language.nodes import (
    NEW,
    PI,
    Expression,
    Relation,
    free_indices,
    index_names,
    n,
    rows,
    shape,
    term,
)
from slr_sym.language.sampling import Draw
from slr_sym.language.stock_names import stock_symbol
from slr_sym.language.walk import contains, contents, in_row
from slr_sym.proof.model import Model, ordinary


def to_sympy(expression: Any, model: Model = ordinary, *, unfold: bool = False) -> Any:
    """An expression, or a relation, in stock SymPy. slr-sym takes the result back wherever it takes its own.

    Each named quantity, such as Sxx, becomes a `Symbol`; convert it alone to get that symbol. With `unfold`
    the names are written out in `Sum` and `IndexedBase`, over rows 1 to n. E, Var and Cov are worked out
    under the model. Conditions are not carried over: SymPy will cancel Sxx/Sxx.
    """
    for quantity in ordinary.own_names:  # these get their plain names, whatever else is converted
        for part in contents(quantity):
            if isinstance(part, node.Named):
                _symbol(part)
    if isinstance(expression, Relation):
        fact = relation(expression)
        export = _Export(fact.gap, model, unfold)
        return sympy.Rel(
            export.of(fact.lhs), export.of(fact.rhs), "==" if fact.op == "=" else fact.op, evaluate=False
        )
    value = term(expression)
    if isinstance(value, node.Column) and (value.formula is None or not unfold):
        return _symbol(value)
    value = in_row(value)
    return _Export(value, model, unfold).of(value)


def _symbol(symbol: Expression) -> Any:
    value = in_row(symbol)
    if evident_sign(value, strict=True) == 1:
        return stock_symbol(symbol, positive=True)
    return stock_symbol(symbol, nonnegative=True) if evident_sign(value) == 1 else stock_symbol(symbol)


def _index(name: str) -> Any:
    return sympy.Symbol(name, integer=True, positive=True)


class _Export:
    def __init__(self, whole: Expression, model: Model, unfold: bool) -> None:
        self.model, self.unfold = model, unfold
        parts = [part for formula in (whole, *model.setting.formulas) for part in contents(formula)]
        taken = {part.label for part in (*parts, *free_indices(rows(whole))) if isinstance(part, node.Leaf)}
        # Every sum gets an index of its own: SymPy mistakes sums that share one.
        self._spare: Iterator[str] = (index.label for index in index_names() if index.label not in taken)

    def of(self, value: Expression, bound: Mapping[Expression, Any] | None = None) -> Any:
        bound = bound or {}
        if not isinstance(value, node.Term):
            return value
        if has_letters(value):
            raise InputError(f"{value} has matrices of symbolic size, which are not converted")
        if (size := shape(value)) is None and without_matrices(value) != value:
            return self.of(without_matrices(value), bound)
        if size is not None:
            if not all(isinstance(length, sympy.Integer) for length in size):
                raise InputError(f"{value} has n rows or columns, so it is no SymPy matrix")
            return sympy.ImmutableMatrix(*size, lambda r, c: self.of(element(value, int(r), int(c)), bound))
        if type(value) in STOCK_OPERATIONS:
            return STOCK_OPERATIONS[type(value)](*(self.of(part, bound) for part in value.args))
        match value:
            case node.Index():
                return bound.get(value, _index(value.label))
            case node.Constant():
                return sympy.pi if value == PI else _symbol(value)
            case node.Named() if not self.unfold and not free_indices(rows(value)):
                return _symbol(value)
            case node.Entry() if value.definition is None or not self.unfold:
                if NEW not in value.parts:
                    return _symbol(value.column)[tuple(self.of(row, bound) for row in value.parts)]
                if not free_indices(value.parts):
                    return _symbol(value)
            case node.Delta(args=(first, second)):
                if NEW in (first, second):
                    return sympy.Integer(int(first == second))
                return sympy.KroneckerDelta(self.of(first, bound), self.of(second, bound))
            case node.Total():
                index = _index(next(self._spare))
                return sympy.Sum(self.of(value.body, {**bound, value.index: index}), (index, 1, _symbol(n)))
            case node.Moment() if contains(value, Draw) and not contains(value, node.Entry):
                return _symbol(value)  # a moment of the population is a number with a name
            case node.Moment():
                return self.of(self._worked_out(value), bound)
        if value.definition is None:
            raise InputError(f"{value} has no counterpart in SymPy")
        return self.of(value.definition, bound)

    def _worked_out(self, moment: Expression) -> Expression:
        if n in rows(moment) and any(row.is_Rational and row > 1 for row in rows(moment)):
            raise InputError(f"{moment} depends on whether row n is one of its other rows")
        try:
            worked = self.model.collect(moment)
        except Undecided as reason:
            raise InputError(f"{moment} cannot be worked out for SymPy: {reason}") from None
        if any(isinstance(part, node.Moment) for part in contents(worked)):
            raise InputError(f"{moment} has no counterpart in SymPy")
        return worked
