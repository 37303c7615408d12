"""The functions that a derivation is written with."""

from collections.abc import Callable, Iterable
from typing import Any, overload

import sympy

from slr_sym.errors import InputError
from slr_sym.language.indicators import Between, indicator
from slr_sym.language.nodes import (
    ONE,
    ZERO,
    Column,
    Constant,
    Covariance,
    Expect,
    Expression,
    Log,
    Named,
    Neg,
    Over,
    Plus,
    Relation,
    Sqrt,
    Term,
    Times,
    Total,
    Variance,
    free_indices,
    fresh_index,
    i,
    j,
    n,
    rows,
    shape,
    sort,
    substitute,
    term,
)
from slr_sym.language.sampling import Given, conditional
from slr_sym.language.setting import x, y
from slr_sym.language.sorts import Sort
from slr_sym.language.walk import in_row, random_sources

Summand = Expression | Callable[[Any], Any]


def total(summand: Summand, where: Any = ()) -> Total:
    """The sum over all rows: `total(x * y)` over i, or with a binder, `total(lambda j: x[i] * y[j])`.

    `where` is a condition on the row, or a list of them, such as `i <= m`, `x > 0` or `subset("A")`.
    With a binder it may be a function of the index too.
    """
    is_bound = any(callable(each) and not isinstance(each, sympy.Basic) for each in (summand, where))
    index = fresh_index() if is_bound else i
    body, chosen = (
        each(index) if callable(each) and not isinstance(each, sympy.Basic) else each
        for each in (summand, where)
    )
    body = in_row(term(body), index)
    conditions = chosen if isinstance(chosen, list | tuple) else [chosen]
    if not conditions:
        return Total(index, body)
    taken = in_row(indicator(*conditions), index)
    if index not in rows(taken):
        raise InputError("what `where` says does not depend on the row that is summed over")
    return Total(index, taken if body == 1 else taken * body)


def mean(summand: Summand, where: Any = ()) -> Term:
    """The average over all rows, or those `where` a condition holds. That of a column has a bar."""
    if where != ():
        count: Expression = total(ONE, where)
        match count.args[1]:
            case Between(args=(_, after, last)) if after == 0 or last == n:
                count = last if after == 0 else n - after
        return total(summand, where) / count
    average = 1 / n * total(summand)
    if not isinstance(summand, Column) or summand.arity == 2:
        return average
    return Named(r"\bar{#1}", average, summand)


def centred_sum(first: Any, second: Any) -> Term:
    """The sum of products about the means, such as Sxy. That of two columns has a name."""
    first, second = term(first), term(second)
    deviation = first - mean(first)
    value = total(deviation**2 if first == second else deviation * (second - mean(second)))
    if not (isinstance(first, Column) and isinstance(second, Column)):
        return value
    if (first, second) in ((x, x), (x, y), (y, y)):
        return Named(f"S{first.label}{second.label}", value)
    return Named("S_{#1 #2}", value, first, second)


def _averaged(value: Any) -> Expression:
    """Stock SymPy cannot say which column is the response, so one that is misnamed must not pass as fixed."""
    ours = term(value)
    if isinstance(value, sympy.Basic) and value.has(sympy.Indexed) and not random_sources(ours):
        raise InputError(f"nothing in {value} is random: call the response y, or the errors epsilon")
    return ours


@overload
def E(value: Any) -> Expect: ...
@overload
def E(value: Any, given: Any) -> Given: ...
def E(value: Any, given: Any = None) -> Term:
    """The expected value. `given` is a column to condition on, or a list: `E(slope, given=x)`."""
    moment = Expect(_averaged(value))
    return moment if given is None else conditional(moment, given)


@overload
def Var(value: Any) -> Variance: ...
@overload
def Var(value: Any, given: Any) -> Given: ...
def Var(value: Any, given: Any = None) -> Term:
    """The variance, conditional on any columns that are `given`."""
    moment = Variance(_averaged(value))
    return moment if given is None else conditional(moment, given)


@overload
def Cov(first: Any, second: Any) -> Covariance: ...
@overload
def Cov(first: Any, second: Any, given: Any) -> Given: ...
def Cov(first: Any, second: Any, given: Any = None) -> Term:
    """The covariance, conditional on any columns that are `given`."""
    moment = Covariance(_averaged(first), _averaged(second))
    return moment if given is None else conditional(moment, given)


def SE(estimator: Any) -> Named:
    """The true standard error. A model's `estimated_se` gives its estimate."""
    estimator = in_row(term(estimator))
    if shape(estimator) is not None:  # the root of its variance would be that of a matrix
        raise InputError(f"{estimator} is not a number: take the standard error of one of its entries")
    return Named("<SE>(#1)", Sqrt(Variance(estimator)), estimator)


def bias(estimator: Any, target: Any) -> Named:
    """The expected value of an estimator, less its target."""
    estimator = in_row(term(estimator))
    return Named(r"\operatorname{Bias}(#1)", E(estimator) - in_row(term(target)), estimator)


def mse(estimator: Any, target: Any) -> Named:
    """The mean squared error of an estimator of `target`."""
    estimator = in_row(term(estimator))
    return Named("<mse>(#1)", E((estimator - in_row(term(target))) ** 2), estimator)


def sqrt(value: Any) -> Sqrt:
    """The square root that is not negative."""
    return Sqrt(term(value))


def log(value: Any) -> Log:
    """The natural logarithm."""
    return Log(term(value))


def group(value: Any) -> Plus:
    """Keep a sum in brackets where `+` would open them."""
    return Plus(term(value))


def constant(label: str, *, positive: bool = False) -> Constant:
    """A real number that is not random. The label is a name (`lambda`, `c_1`) or LaTeX."""
    return Constant(label, positive)


def column(label: str, *, positive: bool = False) -> Column:
    """A fixed value for each row, such as a second predictor or a set of weights."""
    return Column(label, "positive" if positive else "fixed")


def symmetric(label: str) -> Column:
    """A fixed value for each pair of rows, the same in either order, such as the errors' covariances."""
    return Column(label, "symmetric")


def define(label: str, value: Summand) -> Any:
    """Name a quantity: as a `Column` if it varies with the row, and otherwise as `Named`."""
    if callable(value) and not isinstance(value, sympy.Basic):
        index = fresh_index()
        value = substitute(in_row(term(value(index)), index), {index: i})
    formula = in_row(term(value))
    free = free_indices(rows(formula))
    if free and free not in ([i], [i, j]):
        raise InputError(f"write the definition of {label} with the index i, or with i and j")
    return Column(label, "derived", formula) if free else Named(label, formula)


def Eq(lhs: Any, rhs: Any) -> Relation:
    """The claim that two sides are equal. Python's `==` asks only whether they are written alike."""
    return Relation(term(lhs), "=", term(rhs))


def Ne(lhs: Any, rhs: Any) -> Relation:
    """The claim that two sides differ."""
    return Relation(term(lhs), "!=", term(rhs))


def relation(value: Any) -> Relation:
    """Ours or SymPy's, as a `Relation`. One written with bare columns is about every row."""
    if isinstance(value, sympy.Rel):
        value = Relation(term(value.lhs), value.rel_op.replace("==", "="), term(value.rhs))
    if value is True or value is False:
        raise InputError("Python has compared the two sides already: write Eq(a, b), not a == b")
    if not isinstance(value, Relation):
        raise InputError(f"{value} is not an equation or an inequality: write Eq(a, b) or a <= b")
    if Sort.COLUMN not in (sort(value.lhs), sort(value.rhs)):
        return value
    return Relation(in_row(value.lhs), value.op, in_row(value.rhs), every=True)


def relations(values: Any) -> tuple[Relation, ...]:
    """One relation, or several."""
    return tuple(map(relation, values if isinstance(values, list | tuple | set) else [values]))


def split_sign(value: Expression) -> tuple[bool, Expression]:
    """Whether it is written with a minus sign, and what follows the sign."""
    if isinstance(value, Neg):
        negative, rest = split_sign(value.args[0])
        return not negative, rest
    return (True, -value) if value.is_Rational and value.p < 0 else (False, value)


def signed(negative: bool, value: Expression) -> Expression:
    flipped, rest = split_sign(value)
    return rest if negative == flipped or rest == 0 else Neg(rest)


def add(terms: Iterable[Expression]) -> Expression:
    """A flat sum, without its zeros."""
    flat = [part for t in terms for part in (t.args if isinstance(t, Plus) else [t])]
    flat = [signed(False, part) for part in flat if split_sign(part)[1] != 0]
    return Plus(*flat) if len(flat) > 1 else flat[0] if flat else ZERO


def multiply(factors: Iterable[Expression]) -> Expression:
    """A flat product, with its sign and one number in front."""
    number, pending = ONE, list(factors)
    rest: list[Expression] = []
    while pending:
        negative, factor = split_sign(pending.pop(0))
        number = -number if negative else number
        if isinstance(factor, Times):
            pending[:0] = factor.args
        elif factor.is_Rational:
            number *= factor
        else:
            rest.append(factor)
    if number.p == 0 or not rest:
        return number
    rest = rest if abs(number.p) == number.q else [abs(number), *rest]
    return signed(number.p < 0, Times(*rest) if len(rest) > 1 else rest[0])


def divide(numerator: Expression, denominator: Expression) -> Expression:
    """A fraction with its sign in front, or just the numerator where that says the same."""
    (top_sign, top), (bottom_sign, bottom) = split_sign(numerator), split_sign(denominator)
    return signed(top_sign != bottom_sign, top if bottom == 1 or top == 0 else Over(top, bottom))
