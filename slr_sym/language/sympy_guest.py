"""How our nodes behave when stock SymPy is handed one: rightly, or with an error that names `to_sympy`.

SymPy's algorithms cannot see into them, and left alone would take a formula for a constant.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NoReturn

import sympy

from slr_sym.errors import InputError
from slr_sym.language.sympy_bases import Expr

HOOKS: dict[str, Callable[..., Any]] = dict.fromkeys(["latex", "text"], sympy.srepr)
"""How nodes display, simplify and convert. The modules that know how fill this in, so imports run one way."""


class NotStockSymPy(InputError):
    """One of SymPy's algorithms was handed one of our expressions."""

    def __init__(self, value: object) -> None:
        super().__init__(
            f"SymPy cannot see into {value}: convert the expression, and each variable, with slr_sym.to_sympy"
        )


class SymPyGuest(Expr):
    """The methods that SymPy calls on a subclass of its `Expr`."""

    _op_priority = 100.0
    is_commutative = True
    is_Rational: Literal[False] = False
    is_Integer: Literal[False] = False

    def _latex(self, _printer: Any = None) -> str:
        return str(HOOKS["latex"](self))

    def _sympystr(self, _printer: Any = None) -> str:
        return str(HOOKS["text"](self))

    def _eval_simplify(self, **_options: Any) -> Any:
        return HOOKS["simplify"](self)

    def extract_multiplicatively(self, _factor: Any) -> None:
        """`sympy.log` asks for a factor of the imaginary unit."""
        return

    def _eval_Eq(self, other: Any) -> Any:
        """Keeps `sympy.Eq(a, a)` a claim, since a may have no value."""
        return sympy.Eq(self, other, evaluate=False) if other is self else None

    def _eval_subs(self, old: Any, new: Any) -> Any:
        """Once every symbol has a value, the result is a SymPy number."""
        if new.has(sympy.Dummy):  # an algorithm is at work, and would not find its variable again
            self._refuse()
        changed = HOOKS["substitute"](self, old, new)
        return changed if (number := HOOKS["number"](changed)) is None else number

    def _eval_evalf(self, precision: int) -> Any:
        number = HOOKS["number"](self)
        return None if number is None else number._eval_evalf(precision)

    def __float__(self) -> float:
        if (number := HOOKS["number"](self)) is None:
            raise TypeError(f"{self} is not a number: use subs to give each symbol a value")
        return float(number)

    def has(self, *patterns: Any) -> bool:
        """Whether it holds any of these nodes. It cannot say whether it holds a stock symbol."""
        if any(isinstance(pattern, sympy.Symbol) for pattern in patterns):
            self._refuse()
        return bool(super().has(*patterns))

    def _has_matcher(self) -> Callable[[Any], bool]:
        """Looked for in a stock expression, a symbol of ours must not be missed beside its own image."""

        def matches(other: Any) -> bool:
            if isinstance(other, sympy.Symbol) and HOOKS["adopt"](other) is self:
                self._refuse()
            return other is self

        return matches

    def _refuse(self, *_arguments: Any, **_options: Any) -> NoReturn:
        """Not offered on our own expressions: convert with `slr_sym.to_sympy` first."""
        raise NotStockSymPy(self)

    free_symbols = property(_refuse)
    diff = coeff = _ccode = _pythoncode = _numpycode = _mpmathcode = _refuse
