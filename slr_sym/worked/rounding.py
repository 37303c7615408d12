"""One rounding for each value in a document."""

from collections.abc import Callable
from decimal import Context, Decimal
from typing import TypeVar

from slr_sym.worked.numerals import Number, decimal, numeral

_Written = TypeVar("_Written")
_SAME = Context(prec=11)  # a value is the same one whether it came as a float or as a decimal


class Rounding:
    """A value has `digits` significant figures, or as many as any calculation with it needs."""

    def __init__(self, digits: int) -> None:
        self.digits = digits
        self._needed: dict[Decimal, int] = {}

    def digits_of(self, value: Number) -> int:
        """The figures that this value has wherever it is printed."""
        return self._needed.get(_SAME.abs(decimal(value)), self.digits)

    def need(self, value: Number, digits: int) -> None:
        """From now on, print this value with at least these figures."""
        if digits > self.digits_of(value):
            self._needed[_SAME.abs(decimal(value))] = digits

    def numeral(self, value: Number) -> str:
        """LaTeX for the value."""
        return numeral(value, self.digits_of(value))

    def settled(self, write: Callable[[], _Written]) -> _Written:
        """Write again until no calculation asks for more figures than a value was printed with."""
        while True:
            before, written = dict(self._needed), write()
            if self._needed == before:
                return written
