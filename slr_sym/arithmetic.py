"""The one evaluator: a formula's value in any type of number.

A `Calculation` is a formula as a straight list of instructions, and an `Arithmetic` says what each
operation means for one type of number. The oracle does not use this, since it is the check on it.
"""

import math
from collections.abc import Callable, Mapping
from decimal import Decimal, getcontext
from fractions import Fraction
from typing import Any, NamedTuple

import mpmath
import numpy as np

from slr_sym.language import nodes as node
from slr_sym.language.nodes import Expression

_BINARY: dict[type, str] = {
    node.Plus: "add",
    node.Times: "multiply",
    node.Over: "divide",
    node.Power: "power",
}
_UNARY: dict[type, str] = {node.Neg: "negate", node.Sqrt: "sqrt", node.Abs: "absolute", node.Log: "log"}
OPERATORS = (*_BINARY, *_UNARY)
"""The kinds of node that an `Arithmetic` works out."""


class Arithmetic:
    """Python's own operators, as on fractions. A subclass replaces what differs for its numbers."""

    def number(self, numerator: int, denominator: int) -> Any:
        """A rational number that is written in the formula."""
        return Fraction(numerator, denominator)

    def pi(self) -> Any:
        """π."""
        return math.pi

    def add(self, a: Any, b: Any) -> Any:
        """a + b."""
        return a + b

    def negate(self, a: Any) -> Any:
        """-a."""
        return -a

    def multiply(self, a: Any, b: Any) -> Any:
        """a × b."""
        return a * b

    def divide(self, a: Any, b: Any) -> Any:
        """a / b."""
        return a / b

    def power(self, base: Any, exponent: Any) -> Any:
        """The base to any real power."""
        return base**exponent

    def sqrt(self, a: Any) -> Any:
        """The root that is not negative."""
        return self.power(a, self.number(1, 2))

    def absolute(self, a: Any) -> Any:
        """|a|."""
        return abs(a)

    def log(self, a: Any) -> Any:
        """The natural logarithm."""
        return math.log(a)


class _Decimals(Arithmetic):
    def number(self, numerator: int, denominator: int) -> Decimal:
        return Decimal(numerator) / denominator

    def pi(self) -> Decimal:
        with mpmath.workdps(getcontext().prec):
            return Decimal(str(mpmath.pi))

    def sqrt(self, a: Decimal) -> Decimal:
        return a.sqrt()

    def log(self, a: Decimal) -> Decimal:
        return a.ln()


class _Floats(Arithmetic):
    def number(self, numerator: int, denominator: int) -> float:
        return numerator / denominator

    def sqrt(self, a: Any) -> Any:
        return np.sqrt(a)

    def log(self, a: Any) -> Any:
        return np.log(a)


FRACTIONS = Arithmetic()
"""Exact, but for π, roots and logarithms."""
DECIMALS = _Decimals()
"""At the precision of the current decimal context."""
FLOATS = _Floats()
"""For floats, and NumPy arrays of them."""


class Operation(NamedTuple):
    """A method of `Arithmetic`, on the values of the instructions at these places."""

    method: str
    operands: tuple[int, ...]


class Numerical(NamedTuple):
    """A rational number that is written in the formula."""

    numerator: int
    denominator: int


class Calculation:
    """Formulas as one list of instructions, in which what they share is worked out once.

    An instruction is an `Operation`, a `Numerical`, or an input: anything else, which `run` asks for.
    """

    def __init__(self) -> None:
        self.instructions: list[Any] = []
        self._places: dict[Expression, int] = {}

    def place(self, formula: Expression) -> int:
        """Where the formula's value will stand. The instructions that it still needs are added."""
        if formula not in self._places:
            self._places[formula] = self.new_place(formula)
        return self._places[formula]

    def new_place(self, formula: Expression) -> int:
        """Add a formula that has no place yet. A subclass may turn more of them into inputs."""
        if formula.is_Rational:
            return self.append(Numerical(int(formula.p), int(formula.q)))
        if formula == node.PI:
            return self.append(Operation("pi", ()))
        if formula.definition is not None:
            return self.place(formula.definition)
        if type(formula) not in OPERATORS:
            return self.append(formula)
        first, *others = map(self.place, formula.parts)
        if type(formula) in _UNARY:
            return self.append(Operation(_UNARY[type(formula)], (first,)))
        for other in others:
            first = self.append(Operation(_BINARY[type(formula)], (first, other)))
        return first

    def append(self, instruction: Any) -> int:
        """Add one instruction, and give its place."""
        self.instructions.append(instruction)
        return len(self.instructions) - 1

    def run(self, arithmetic: Arithmetic, read: Callable[[Any, list[Any]], Any]) -> list[Any]:
        """The value at each place. `read(input, the values so far)` gives an input's."""
        values: list[Any] = []
        for instruction in self.instructions:
            if type(instruction) is Operation:
                operate, operands = getattr(arithmetic, instruction.method), instruction.operands
                if len(operands) == 2:  # most are, and this is twice as quick
                    values.append(operate(values[operands[0]], values[operands[1]]))
                else:
                    values.append(operate(*[values[at] for at in operands]))
            elif type(instruction) is Numerical:
                values.append(arithmetic.number(*instruction))
            else:
                values.append(read(instruction, values))
        return values


class _FromValues(Calculation):
    def __init__(self, values: Mapping[Expression, Any], meanings: Mapping[Expression, Expression]) -> None:
        super().__init__()
        self._values, self._meanings = values, meanings

    def new_place(self, formula: Expression) -> int:
        if formula in self._values:
            return self.append(formula)
        if formula in self._meanings:
            return self.place(self._meanings[formula])
        return super().new_place(formula)


def evaluate(
    formula: Expression,
    values: Mapping[Expression, Any],
    arithmetic: Arithmetic,
    meanings: Mapping[Expression, Expression] | None = None,
) -> Any:
    """The formula's value, where `values` gives any of its parts, in the numbers of `arithmetic`.

    A name that has no value stands for its definition, and a key of `meanings` for its formula. Any
    other part without a value is a KeyError.
    """

    def read(part: Expression, _: list[Any]) -> Any:
        if part not in values:
            raise KeyError(f"the data give {part} no value")
        return values[part]

    calculation = _FromValues(values, meanings or {})
    result = calculation.place(formula)
    return calculation.run(arithmetic, read)[result]
