"""What `lambdify` returns for an expression in matrices: its exact value, rounded once.

The sums of products are first taken in double-doubles, and the rest in balls. If that leaves a rounding in
doubt, they are taken exactly, and so is the solve. A value for each row is a scalar formula in the columns.
"""

from __future__ import annotations

import inspect
import operator
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache, reduce
from itertools import product
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from slr_sym.codegen.compilable import Compilable, compilable
from slr_sym.codegen.function import NumericFunction
from slr_sym.codegen.matrix_arguments import MatrixArguments, name_of
from slr_sym.errors import InputError
from slr_sym.kernel import Undecided
from slr_sym.language import nodes as node
from slr_sym.language.build import add
from slr_sym.language.matrices import (
    Determinant,
    Element,
    Gradient,
    Identity,
    Inverse,
    Letter,
    Ones,
    Standard,
    Trace,
    Transpose,
    Unit,
    extent,
)
from slr_sym.language.matrix_setting import error_vector
from slr_sym.language.nodes import Column, Constant, Expression, Relation, free_indices, n, rows, shape
from slr_sym.language.sorts import UNSIZED, Shape
from slr_sym.language.walk import contains, contents
from slr_sym.matrix_values import PRECISION, Irrational, MatrixValues, ThroughData, Unsettled
from slr_sym.numeric.columns import Array
from slr_sym.numeric.engine import load_sample_formula
from slr_sym.numeric.gram import exact_gram, quick_gram
from slr_sym.numeric.rounding import to_float, to_fraction
from slr_sym.numeric.samples import Samples
from slr_sym.proof.matrices.model import MatrixModel

BITS, MOST_BITS = 256, 8192
"""With the second, a ball around zero is too narrow to hold any other float."""
_COMPARE = {"!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class _InDoubt(ArithmeticError):
    """A ball holds numbers that round differently."""


class MatrixFunction:
    """Call it with each matrix and constant by name, as in `f(X=X, y=y)`. X holds its own column of ones.

    A vector comes back flat. An entry with an index, such as `entry(A, j, j)`, gives a value for each j.
    """

    def __init__(self, subject: Compilable) -> None:
        self.expression = expression = subject.sides[0]
        setting = subject.setting
        self._model = MatrixModel(
            setting.mean, variance=setting.variance, errors=setting.errors, error_mean=setting.error_mean
        )
        self._formula = self._worked_out(expression)
        facts = [fact.map(self._worked_out) for fact in subject.hypotheses if not fact.rows]
        parts = dict.fromkeys(p for each in (self._formula, *(f.gap for f in facts)) for p in _parts(each))
        positive = [part > 0 for part in parts if isinstance(part, Constant) and part.positive]
        self._hypotheses = [*facts, *positive]
        letters = [part for part in parts if isinstance(part, Letter)]
        # E[RSS] comes to (n - p)σ², and still takes its sizes from X.
        lost = _sizes(parts).union(parts) - _sizes(letters)
        written = (part for part in contents(expression) if isinstance(part, Letter) and part.kind == "fixed")
        letters += [part for part in written if not lost.isdisjoint(_sizes([part]))][:1]
        sizes = _sizes(letters)
        parts |= dict.fromkeys(sorted(lost - sizes - parts.keys(), key=str))
        constants = [part for part in parts if type(part) is Constant and part not in sizes]
        self._standard = [part for part in parts if isinstance(part, Ones | Unit)]
        symbols: list[Letter | Constant] = [
            *sorted(letters, key=lambda each: each.kind != "fixed"),
            *constants,
        ]
        self._symbols = {name_of(symbol): symbol for symbol in symbols}
        if len(self._symbols) < len(symbols):
            raise InputError(f"two different symbols of {expression} have one name")
        units = [part for part in self._standard if isinstance(part, Unit) and rows(part)]
        _require_one_range(self._formula, units)
        self._ranges = {unit.args[1]: unit.args[0] for unit in units if unit.args[1] in rows(self._formula)}
        self._is_by_row = n in self._ranges.values() or contains(self._formula, node.Total)
        if self._is_by_row and (len(self._ranges) > 1 or shape(self._formula)):
            raise InputError(
                f"{expression} must be one number for each row, or a sum of such, to be compiled"
            )
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        self.__signature__ = inspect.Signature([inspect.Parameter(name, kind) for name in self._symbols])

    def __repr__(self) -> str:
        return f"<function {self.__signature__} -> {self.expression}>"

    def _worked_out(self, part: Expression) -> Expression:
        """Without moments, gradients or errors, and without each sum over the rows that is a product."""
        setting = self._model.setting
        if part == error_vector:
            return node.Plus(setting.response, node.Neg(setting.mean))
        if isinstance(part, node.Moment | Gradient | node.Total):
            try:
                return _of_shape(self._model.collect(part), shape(part))
            except Undecided as reason:
                if not isinstance(part, node.Total):
                    raise InputError(f"cannot compile {part}: {reason}") from None
        if isinstance(part, node.Named):
            definition = self._worked_out(part.definition)
            return part if definition == part.definition else definition
        return node.rebuilt(part, map(self._worked_out, node.parts(part)))

    def __call__(self, *values: Any, **named: Any) -> Any:
        """The expression's value: a float, or an array. Other arguments are ignored, but never weights."""
        if ignored := [name for name in named if name not in self._symbols and _may_be_weights(name)]:
            raise TypeError(f"{ignored[0]} would be ignored, since {self.expression} has no weights in it")
        named = {name + "_" * (name + "_" in self._symbols): value for name, value in named.items()}
        bound = self.__signature__.bind(*values, **{k: v for k, v in named.items() if k in self._symbols})
        given = {self._symbols[name]: value for name, value in bound.arguments.items()}
        arguments = MatrixArguments(given, self._standard, shape(self._formula) == (n, n))
        has_rows = bool(arguments.columns) and (self._is_by_row or n in extent(self._formula))
        with PRECISION:
            if not has_rows and all(fact.op != "=" for fact in self._hypotheses):
                with suppress(_InDoubt, Unsettled), ctx.workprec(BITS):
                    gram = quick_gram(arguments.columns) if arguments.columns else None
                    if gram is not None or not arguments.columns:
                        return self._answer(arguments, gram, in_balls=True)
            arguments.require_finite()
            gram = exact_gram(arguments.columns) if arguments.columns else None
            with suppress(Irrational):
                return self._answer(arguments, gram, in_balls=False)
            with suppress(_InDoubt, Unsettled), ctx.workprec(BITS):
                if not has_rows:
                    return self._answer(arguments, gram, in_balls=True)
            with ctx.workprec(MOST_BITS):
                return self._answer(arguments, gram, in_balls=True, is_last=True)

    def _answer(self, arguments: MatrixArguments, gram: Any, in_balls: bool, is_last: bool = False) -> Any:
        values = MatrixValues(arguments.known, gram, in_balls)
        for fact in (fact for fact in self._hypotheses if fact.op != "=" or not in_balls):
            _require(fact, values)
        if self._is_by_row and gram is not None:
            return _FormulaInColumns(values, self._model).on(self._formula, arguments)
        if self._is_by_row:
            raise InputError("a value for each row is not compiled together with an n × n matrix")
        indices = free_indices(self._ranges)
        counts = [values.count(self._ranges[index]) for index in indices]
        found: list[Any] = []
        for place in product(*(range(1, count + 1) for count in counts)):
            formula = node.substitute(self._formula, dict(zip(indices, map(node.term, place), strict=True)))
            found.append(_as_floats(values.value(formula), arguments, is_last))
        if shape(self._formula) == UNSIZED:
            raise InputError(f"{self.expression} has no size: write identity(n) or identity(p) for I")
        is_vector = shape(self._formula) is not None and 1 in extent(self._formula)
        found = [np.ravel(each) for each in found] if is_vector else found
        return np.reshape(found, (*counts, *np.shape(found[0]))) if indices else found[0]


def _require_one_range(formula: Expression, units: Sequence[Expression]) -> None:
    """An index counts to one size, and a sum's to n. Otherwise a coefficient would pass for a row."""
    ranges: dict[Expression, Expression] = {
        part.index: n for part in contents(formula) if isinstance(part, node.Total)
    }
    for size, index in (unit.args for unit in units):
        if (other := ranges.setdefault(index, size)) != size:
            raise InputError(f"in {formula}, one index counts both to {other} and to {size}")


def _parts(formula: Expression) -> Iterator[Expression]:
    """With the unit vectors that its entries stand for, and the constants in its sizes."""
    for part in contents(formula):
        yield from contents(part.picked) if isinstance(part, Element) else [part]


def _sizes(parts: Iterable[Expression]) -> set[Expression]:
    """The constants in the shapes of these matrices."""
    shapes = (shape(part) for part in parts if isinstance(part, Letter | Standard))
    lengths = (length for size in shapes if size not in (None, UNSIZED) for length in size or ())
    return {part for length in lengths for part in contents(length) if isinstance(part, Constant)}


def _of_shape(value: Expression, size: Shape | None) -> Expression:
    """A normal form may be 0, or a multiple of I, and then shows no size."""
    if size is None or shape(value) == size:
        return value
    if value == 0:
        return node.Times(value, Ones(size.height), Transpose(Ones(size.width)))
    return node.Times(value, Identity(size.height))


def _may_be_weights(name: str) -> bool:
    return name.lower() in ("w", "wt", "wts") or "weight" in name.lower()


def _require(fact: Relation, values: MatrixValues) -> None:
    if isinstance(fact.lhs, Determinant):
        values.value(Inverse(fact.lhs.args[0]))
        return
    gap = values.value(fact.gap)
    if not isinstance(gap, ThroughData):
        holds = gap == 0 if fact.op == "=" else _COMPARE[fact.op](gap, 0)
    elif fact.op == "=":
        holds = values.value(Trace(Transpose(fact.gap) * fact.gap)) == 0
    else:
        entries = np.array([[_rounded(entry, True) for entry in line] for line in gap.core.tolist()])
        entries = entries if ">" in fact.op else -entries
        holds = (
            not gap.is_tall
            and (entries == entries.T).all()
            and _COMPARE[fact.op.replace("<", ">")](np.linalg.eigvalsh(entries)[0], 0)
        )
    if not holds:
        raise Unsettled(f"this needs {fact}, which the arguments do not meet")


def _rational(ball: Any) -> fmpq:
    mantissa, exponent = ball.man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def _rounded(value: Any, is_last: bool) -> float:
    """The last ball is so narrow that only a tie can be in doubt, and then either float is nearest."""
    if not isinstance(value, arb):
        return to_float(fmpq(value))
    if not value.is_finite():
        raise Unsettled("the expression has no value on these data")
    middle, radius = _rational(value.mid()), _rational(value.rad())
    if not is_last and to_float(middle - radius) != to_float(middle + radius):
        raise _InDoubt
    return to_float(middle) + 0.0


def _exact(value: Any) -> fmpq:
    return _rational(value.mid()) if isinstance(value, arb) else fmpq(value)


@cache
def _combination(count: int) -> Any:
    """Σ cₖdₖ in each row, for this many columns."""

    def combination(_rows: Any, *operands: Any) -> list[Any]:
        return [reduce(operator.add, map(operator.mul, operands[:count], operands[count:]))]

    return load_sample_formula()(combination)


def _as_floats(value: Any, arguments: MatrixArguments, is_last: bool) -> float | Array:
    if not isinstance(value, ThroughData):
        return _rounded(value, is_last)
    if value.is_tall or value.is_wide:
        sample = Samples({f"column {k + 1}": column for k, column in enumerate(arguments.columns)})
        lines = (value.core.transpose() if value.is_tall else value.core).tolist()
        formula = _combination(len(arguments.columns))
        found = [formula.one(sample, list(map(_exact, line)))[0] for line in lines]
        return np.stack(found, axis=int(value.is_tall))
    return np.array([[_rounded(entry, is_last) for entry in line] for line in value.core.tolist()])


class _FormulaInColumns:
    """A number for each row, or a sum of such, as a scalar formula in the data's columns."""

    def __init__(self, values: MatrixValues, model: MatrixModel) -> None:
        self._values, self._model = values, model
        self._constants: dict[str, Any] = {}

    def on(self, formula: Expression, arguments: MatrixArguments) -> Any:
        """Its value."""
        scalar = self._scalar(formula)
        columns: dict[str, Any] = {f"d_{k}": column for k, column in enumerate(arguments.columns)}
        return _compiled(scalar)(**columns, **self._constants)

    def _constant(self, value: Any) -> Expression:
        name = f"c_{len(self._constants)}"
        self._constants[name] = to_fraction(_exact(value))
        return Constant(name)

    def _combination(self, coefficients: Sequence[Any], row: Expression) -> Expression:
        terms = (
            self._constant(c) * Column(f"d_{k}", "fixed")[row] for k, c in enumerate(coefficients) if c != 0
        )
        return add(terms)

    def _scalar(self, part: Expression) -> Expression:
        if part.is_Rational:
            return part
        if not free_indices(rows(part)) and not contains(part, node.Total):
            with suppress(Irrational):
                return self._constant(self._values.value(part))
        if isinstance(part, node.Named):
            return self._scalar(part.definition)
        if isinstance(part, Element) and not rows(part.args[0]) and len(set(part.args[1:])) == 1:
            return self._entry(self._values.value(part.args[0]), part.args[1])
        if not any(map(shape, node.parts(part))) and node.parts(part):
            return node.rebuilt(part, map(self._scalar, node.parts(part)))
        with suppress(Undecided):
            if (collected := self._model.collect(part)) != part:
                return self._scalar(collected)
        raise InputError(f"cannot compile {part} for each row")

    def _entry(self, matrix: ThroughData, row: Expression) -> Expression:
        if not (matrix.is_tall and matrix.is_wide):
            return self._combination(matrix.core.entries(), row)
        lines = enumerate(matrix.core.tolist())
        terms = (
            Column(f"d_{k}", "fixed")[row] * self._combination(line, row) for k, line in lines if any(line)
        )
        return add([self._constant(matrix.diagonal), *terms])


@lru_cache(maxsize=100)
def _compiled(scalar: Expression) -> NumericFunction:
    return NumericFunction(compilable(scalar))
