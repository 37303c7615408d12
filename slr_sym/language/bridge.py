"""To and from stock SymPy, which differentiates, solves and factors for us."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, cast

import sympy

from slr_sym.errors import InputError
from slr_sym.language.build import add, divide, multiply, split_sign
from slr_sym.language.nodes import (
    ONE,
    PI,
    ZERO,
    Abs,
    Constant,
    Entry,
    Expression,
    Log,
    Moment,
    Named,
    Neg,
    Over,
    Plus,
    Power,
    Reserved,
    Sqrt,
    Term,
    Times,
    Total,
    definition_of,
    n,
    parts,
    term,
)
from slr_sym.language.setting import epsilon
from slr_sym.language.walk import contains, contents, random_sources, written

STOCK_OPERATIONS: dict[type, Callable[..., Any]] = {
    Plus: sympy.Add,
    Times: sympy.Mul,
    Power: sympy.Pow,
    Neg: lambda value: -value,
    Over: lambda top, bottom: top / bottom,
    Sqrt: sympy.sqrt,
    Abs: sympy.Abs,
    Log: sympy.log,
}


class Bridge:
    """Carries arithmetic to stock SymPy and back. Whatever is not arithmetic crosses as a symbol."""

    def __init__(self, opaque: Callable[[Expression], bool] = lambda _: False) -> None:
        self._opaque = opaque
        self.symbols: dict[Expression, Any] = {}

    def out(self, expression: Expression) -> Any:
        if not isinstance(expression, Term):
            return expression
        if type(expression) in STOCK_OPERATIONS and not self._opaque(expression):
            return STOCK_OPERATIONS[type(expression)](*map(self.out, expression.args))
        positive = True if getattr(expression, "positive", False) else None
        symbol = sympy.Symbol(f"_{len(self.symbols)}", real=True, positive=positive)
        return self.symbols.setdefault(expression, symbol)

    def back(self, stock: Any) -> Expression:
        """The expression with its terms and factors in textbook order."""
        if stock.is_Rational or isinstance(stock, Term):
            return term(stock)
        if stock.is_Float:
            return term(float(stock))
        if stock.is_Symbol:
            return next(ours for ours, symbol in self.symbols.items() if symbol == stock)
        if stock.is_Add:
            return add(sorted(map(self.back, stock.args), key=term_order))
        if stock.is_Mul or (stock.is_Pow and stock.exp.is_negative):
            return self._fraction(sympy.Mul.make_args(stock))
        if stock.is_Pow:
            base = self.back(stock.base)
            return Sqrt(base) if stock.exp == sympy.S.Half else Power(base, self.back(stock.exp))
        if isinstance(stock, sympy.Abs | sympy.log):
            return (Abs if isinstance(stock, sympy.Abs) else Log)(self.back(stock.args[0]))
        if stock is sympy.pi:
            return PI
        raise InputError(f"{type(stock).__name__} is not part of the language")

    def _fraction(self, factors: tuple[Any, ...]) -> Expression:
        top, bottom = [], []
        for factor in factors:
            if factor.is_Rational:
                top.append(term(factor.p))
                bottom.append(term(factor.q))
            elif factor.is_Pow and factor.exp.is_negative:
                bottom.append(self.back(sympy.Pow(factor.base, -factor.exp)))
            else:
                top.append(self.back(factor))
        return divide(*(multiply(sorted(side, key=factor_order)) for side in (top, bottom)))


@lru_cache(maxsize=20_000)
def factor_order(factor: Expression) -> tuple[int, str]:
    """Numbers, n, parameters, estimates, means, entries, sums of squares, sums: as a textbook writes."""
    base = split_sign(factor)[1]
    base = base.args[0] if isinstance(base, Power) else base
    if base.is_Rational:
        return 0, ""
    if all(node == n or node.is_Rational or isinstance(node, Plus | Neg) for node in written(base)):
        return 1, ""
    if isinstance(base, Constant):
        return (3 if base.label.startswith(("beta", "sigma", "mu")) else 2), base.label
    if isinstance(base, Named):
        label = base.label + "".join(getattr(part, "label", "") for part in base.shown)
        if "slope" in label or "intercept" in label:
            return 4, label
        # Sxx, Sxz, Szz, and only then those with the response
        return (5 if "bar" in label else 8), str(bool(random_sources(base))) + label.replace("_{#1 #2}", "")
    if isinstance(base, Entry):
        label = base.column.label
        return (7 if random_sources(base) else 6), (
            "" if label == "w" else label + "".join(getattr(row, "label", "") for row in base.parts)
        )
    entries = [node for node in written(base) if isinstance(node, Entry)]
    summed = any(isinstance(node, Total | Moment) for node in written(base))
    return (9 if summed else 7 if random_sources(base) else 6), max(
        (factor_order(entry)[1] for entry in entries), default=""
    )


def term_order(value: Expression) -> tuple[bool, bool, int, int]:
    """Plus before minus, and simple before complicated, but a bare number last: n - 2, 1 - r²."""
    negative, rest = split_sign(value)
    rank = max((factor_order(node)[0] for node in written(rest) if not parts(node)), default=0)
    if isinstance(rest, Constant) and not rest.label.startswith(("beta", "sigma", "mu", "n")):
        rank = 10  # Sxx + λ
    return negative, rest.is_Rational and rest != 1, getattr(rest, "size", 0), -rank if rank < 10 else rank


def differentiate(expression: Expression, variable: Constant) -> Expression:
    """SymPy's derivative, carried through sums, brackets and definitions by the chain rule."""
    if expression == variable:
        return ONE
    if variable not in contents(expression):
        return ZERO
    if isinstance(expression, Total):
        return Total(expression.index, differentiate(expression.body, variable))
    if isinstance(expression, Plus):
        return add(differentiate(part, variable) for part in expression.args)
    if (definition := definition_of(expression)) is not None:
        return differentiate(definition, variable)
    if type(expression) not in STOCK_OPERATIONS or isinstance(expression, Abs):
        raise InputError(f"cannot differentiate {expression}")
    bridge = Bridge(lambda node: isinstance(node, Plus | Abs))
    stock = bridge.out(expression)
    inner = {symbol: differentiate(ours, variable) for ours, symbol in bridge.symbols.items()}
    return bridge.back(sympy.Add(*(sympy.diff(stock, s) * bridge.out(d) for s, d in inner.items())))


class Partial(Term):
    """The derivative of its first operand with respect to its second, with the data held fixed."""

    def __new__(cls, expression: Expression, variable: Constant) -> Any:
        if not isinstance(variable, Constant) or isinstance(variable, Reserved) or variable == n:
            raise InputError(f"cannot differentiate with respect to {variable}")
        # These depend on the parameters through a model, which a derivative cannot see.
        if contains(expression, Moment) or epsilon in random_sources(expression):
            raise InputError("cannot differentiate an expectation or an error term")
        return super().__new__(cls, expression, variable)

    @cached_property
    def definition(self) -> Expression:
        return differentiate(self.args[0], cast("Constant", self.args[1]))

    @property
    def meaning(self) -> tuple[Expression, ...]:
        """The function counts too: log b needs b > 0, although its derivative does not."""
        return (self.definition, *self.args)


def simplify(expression: Expression) -> Expression:
    """SymPy's simplification of the arithmetic alone, which leaves sums and names as they are."""
    bridge = Bridge()
    return bridge.back(sympy.simplify(bridge.out(expression)))


def as_number(expression: Expression) -> Any:
    """Its value as a stock SymPy number, or None if it still holds a symbol."""
    bridge = Bridge()
    bridge.symbols[PI] = sympy.pi
    value = bridge.out(expression)
    return value if len(bridge.symbols) == 1 else None
