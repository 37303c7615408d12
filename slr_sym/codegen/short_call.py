"""A call on a short sample takes microseconds, so flat arrays and lists go straight to the quick kernel."""

import struct
from typing import Any

from slr_sym.numeric.columns import WHOLE_FLOATS
from slr_sym.numeric.formulas.sample_formula import SampleFormula
from slr_sym.numeric.short_sample import short_floats

_EXACT_BALL = struct.Struct("d16x").pack
_WHOLE = int(WHOLE_FLOATS)


class ShortCall:
    """`columns` and `constants` are the places of the formula's own among a call's arguments."""

    def __init__(self, formula: SampleFormula, columns: list[int], constants: list[int]) -> None:
        self._formula, self._columns, self._constants = formula, columns, constants

    def value(self, arguments: tuple[Any, ...]) -> Any:
        """None unless the arguments are plain, and the kernel is compiled and certain."""
        if (kernel := self._formula.plain_kernel) is None:
            return None
        arrays: list[Any] = []
        constants, limit = b"", 0
        for at in self._columns:
            array = short_floats(arguments[at])
            if array is None or (arrays and len(array) != len(arrays[0])):
                return None
            if array is not arguments[at]:
                limit = _WHOLE
            arrays.append(array)
        for at in self._constants:
            constant = arguments[at]
            if not (isinstance(constant, float | int) and abs(constant) < WHOLE_FLOATS):
                return None
            constants += _EXACT_BALL(constant)
        results = kernel.results(kernel.short(arrays, constants, limit))
        return None if results is None else results[0]
