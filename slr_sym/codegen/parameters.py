"""The parameters of a compiled expression, and the program for those that a call supplies.

A symbol that the value depends on is required. One that stands only in a requirement is optional: the
requirement is checked when it is given.
"""

import keyword
import random
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from inspect import Parameter, Signature
from typing import TypeVar

from flint import fmpq

from slr_sym.codegen.program import Program
from slr_sym.codegen.requirements import Requirement, at_least, requirements, stated_parts
from slr_sym.codegen.traced_program import formula_of
from slr_sym.errors import InputError
from slr_sym.language import nodes as node
from slr_sym.language.nodes import ZERO, Column, Constant, Entry, Expression, Relation, n, rows
from slr_sym.language.setting import Setting, w, x, y, z
from slr_sym.language.walk import contains, contents
from slr_sym.numeric.columns import DataError
from slr_sym.numeric.formulas.sample_formula import SampleFormula, usable_rows
from slr_sym.numeric.samples import read_samples

Symbol = Column | Constant | Entry
"""What an argument stands for. An entry is a column's value at the new point."""
STATED_N = Constant("the n that was given")
_SAME_N = Requirement(STATED_N - n, "=", "n is not the number of rows{}", " that the data has")
AnySymbol = TypeVar("AnySymbol", bound=Symbol)
_MOST_ROWS_NEEDED = 8


@lru_cache(maxsize=1000)
def keyword_of(symbol: Symbol) -> str:
    """A symbol's Python name: `\\mu_{3}` is mu_3, x at the new point is x0, and `lambda` is lambda_."""
    label = f"{symbol.column.label}0" if isinstance(symbol, Entry) else symbol.label
    name = re.sub(r"\W", "", label).replace("x_0", "x0")
    return f"{name}_" if keyword.iskeyword(name) or name in ("axis", "nan_policy") else name


def _symbols(program: Program) -> set[Symbol]:
    return {*program.columns, *program.constants}


def _in_order(symbols: Iterable[AnySymbol]) -> list[AnySymbol]:
    """x and y, other columns, then constants."""

    def key(symbol: Symbol) -> tuple[bool, bool, str]:
        return not isinstance(symbol, Column), keyword_of(symbol) not in ("x", "y"), keyword_of(symbol)

    return sorted(symbols, key=key)


class Parameters:
    """`required` and `optional` hold the symbols by name. `sides` are the expression and what it equals."""

    def __init__(
        self,
        sides: Sequence[Expression],
        hypotheses: Sequence[Relation],
        setting: Setting,
        weight: Expression,
    ) -> None:
        self._expression, self._setting = sides[0], setting
        bare = Program(self._expression, setting)
        required = _in_order(_symbols(bare) - ({n} if bare.columns else set()))
        self.required = {keyword_of(symbol): symbol for symbol in required}
        if len(self.required) < len(required) or not all(map(str.isidentifier, self.required)):
            raise InputError(
                f"these symbols do not give distinct Python names: {', '.join(map(str, required))}"
            )
        self._needs = {
            need: _symbols(Program(ZERO, setting, [need]))
            for need in requirements(sides, hypotheses, setting, weight)
        }
        parts = [part for side in (*sides, *stated_parts(sides, setting)) for part in contents(side)]
        written = {part.column for part in parts if isinstance(part, Entry) and part.definition is None}
        self.is_column = bare.is_column
        """Whether the expression has a value for each row."""
        self.counts_rows = bare.is_column or any(rows(part) or isinstance(part, node.Total) for part in parts)
        """Whether n is a number of rows, and so a whole number."""
        others = set().union(*self._needs.values()) | {c for c in written if c.kind == "positive"}
        self.optional: dict[str, Symbol] = {}
        for symbol in _in_order(others | ({n} if self.counts_rows else set())):
            if (name := keyword_of(symbol)).isidentifier() and name not in self.required:
                self.optional.setdefault(name, symbol)
        self.weights = weight.column if isinstance(weight, Entry) and weight.column not in (x, y, z) else w
        """The column that `weights=` stands for."""
        self.uses_weights = keyword_of(self.weights) in {keyword_of(c) for c in written | bare.columns}
        self._formulas: dict[tuple[Symbol, ...], SampleFormula] = {}

    def signature(self) -> Signature:
        """For `inspect` and `help`. Columns say how many rows there are, so n is not listed beside them."""
        has_columns = any(isinstance(symbol, Column) for symbol in self.required.values())
        optional = [name for name, symbol in self.optional.items() if not (symbol == n and has_columns)]
        return Signature(
            [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in self.required]
            + [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in optional]
        )

    def formula(self, supplied: tuple[Symbol, ...]) -> SampleFormula:
        """It takes the columns among these, and then the constants, in this order."""
        if supplied not in self._formulas:
            columns = {keyword_of(symbol): symbol for symbol in supplied if isinstance(symbol, Column)}
            constants = [symbol for symbol in supplied if not isinstance(symbol, Column)]
            program = self._program({*supplied, n} if columns else set(supplied))
            self._formulas[supplied] = formula_of(program, columns, constants)
        return self._formulas[supplied]

    def _program(self, known: set[Symbol]) -> Program:
        """With every requirement that these symbols can decide."""
        needs = [_SAME_N] if STATED_N in known else []
        for need, symbols in self._needs.items():
            if symbols <= known:
                needs.append(need)
            elif n in known and (least := self._least_rows(need)) > 1:
                needs.append(at_least(least, f"with fewer than {least} rows, {need.complaint}", need.subject))
        return Program(self._expression, self._setting, needs)

    def _least_rows(self, need: Requirement) -> int:
        """The bound on n that a requirement implies, as Sxx ≠ 0 implies 2, for when its data is not given.

        A ratio of polynomials that is zero on random data is zero on all data of that length.
        """
        if need.op not in ("!=", ">") or contains(need.value, (node.Sqrt, node.Abs, node.Log)):
            return 1
        program = Program(ZERO, self._setting, [need._replace(op="!=")])
        symbols = {str(at): column for at, column in enumerate(_in_order(program.columns) or [x])}
        draw = random.Random(0)
        constants = {symbol: fmpq(draw.randrange(1, 2**50)) for symbol in _in_order(program.constants - {n})}
        formula = formula_of(program, symbols, list(constants))
        last_row = max((int(row) for row in rows(need.value) if row.is_Integer), default=1)
        for length in range(last_row, _MOST_ROWS_NEEDED + 1):
            data = {name: [draw.randrange(1, 2**50) for _ in range(length)] for name in symbols}
            try:
                formula.exactly(usable_rows(read_samples(data)), list(constants.values()))
            except DataError:
                continue
            return length
        return 1
