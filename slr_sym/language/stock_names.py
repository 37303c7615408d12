"""The stock SymPy symbol for each of our symbols and named quantities, and the way back."""

from __future__ import annotations

import itertools
import re
from typing import Any

import sympy

from slr_sym.language.nodes import Column, Constant, Entry, Expression, Labelled, Named, RestrictedConstant, n
from slr_sym.language.setting import beta0, beta1, beta2, epsilon, mu, sigma, w, x, y, z

_COLUMNS = {"x": x, "X": x, "y": y, "Y": y, "z": z, "epsilon": epsilon, "varepsilon": epsilon, "eps": epsilon}
_MODELS_OWN = (n, sigma, mu, beta0, beta1, beta2)
_ERROR_LIKE = ("e", "u")
_SHORT = {"error": "epsilon", "residual": "e", "slope_weight": "k", "leverage": "h"}

_stock: dict[Expression, Any] = {}
_ours: dict[Any, Expression] = {}
_names = {*_COLUMNS, *(constant.label for constant in _MODELS_OWN)}


def stock_symbol(symbol: Expression, **assumptions: bool) -> Any:
    """A `Symbol`, or for a column an `IndexedBase`. It has a name that is valid in code."""
    if symbol not in _stock:
        name = _name(symbol)
        if symbol == n:
            assumptions["integer"] = True
        made = sympy.IndexedBase if isinstance(symbol, Column) else sympy.Symbol
        plain = made(name, real=True, **assumptions)
        if our_symbol(plain) == symbol and (
            name not in _names or symbol in (*_MODELS_OWN, *_COLUMNS.values())
        ):
            _stock[symbol] = plain
        else:
            numbered = itertools.chain([name], (f"{name}_{k}" for k in itertools.count(2)))
            name = next(each for each in numbered if each not in _names)
            # The mark keeps it from being equal to any symbol that a user makes.
            _stock[symbol] = made(name, real=True, from_slr_sym=True, **assumptions)
            _ours[_stock[symbol]] = symbol
        _names.add(name)
    return _stock[symbol]


def our_symbol(stock: Any) -> Expression:
    """What `stock_symbol` made it of. A user's own `Symbol` is a constant."""
    if isinstance(stock, sympy.IndexedBase):
        return our_column(stock)
    if stock in _ours:
        return _ours[stock]
    plain = Constant(stock.name, bool(stock.is_positive))
    known = sympy.Symbol(stock.name, real=True, positive=stock.is_positive or None).assumptions0
    says_more = stock.assumptions0.items() - known.items()
    return RestrictedConstant(stock.name, plain.positive) if says_more and plain not in _MODELS_OWN else plain


def our_column(stock: Any) -> Column:
    """The column that an `IndexedBase` stands for."""
    if isinstance(known := _ours.get(stock), Column):
        return known
    name, positive = stock.name, bool(stock.is_positive)
    if name.lstrip("\\") in _COLUMNS:
        return _COLUMNS[name.lstrip("\\")]
    if name in _ERROR_LIKE:  # an error or a residual, so no moment may take it to be fixed
        return Column(name)
    return w if name == w.label and positive else Column(name, "positive" if positive else "fixed")


def _name(symbol: Expression) -> str:
    if isinstance(symbol, Entry):
        return _name(symbol.column) + "".join(_name(row) for row in symbol.parts)
    if not isinstance(symbol, Labelled):
        return str(symbol)
    label = _SHORT.get(symbol.label, symbol.label)
    if isinstance(symbol, Named):
        shown = [_name(part) if isinstance(part, Labelled) else "" for part in symbol.shown]
        label = re.sub(r"\\bar\{(#1)\}", r"\1_mean", label).replace("S_{#1 #2", "S#1#2")
        label = re.sub(r"#(\d)", lambda slot: shown[int(slot[1]) - 1], label)
    words = re.findall(r"[^\W_]+", re.sub(r"\\(math[a-z]+|operatorname|text)\b", "", label))
    return "_".join(words) or "symbol"
