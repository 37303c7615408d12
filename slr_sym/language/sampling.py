"""What can be said when the rows are drawn at random: population variables, conditioning and limits."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, Self, cast

from slr_sym.errors import InputError
from slr_sym.language.laws import LawStatement
from slr_sym.language.nodes import (
    NEW,
    Column,
    Entry,
    Expression,
    Moment,
    Relation,
    Term,
    Variate,
    definition_of,
    parts,
    rebuilt,
    term,
)
from slr_sym.language.sorts import Shape, Sort
from slr_sym.language.walk import contains, contents, in_row


class Draw(Variate):
    """A column's value in one more draw from the population that the rows come from."""

    def __new__(cls, *args: Any) -> Self:
        column = args[-1]
        return super().__new__(cls, column.label, column)

    @property
    def column(self) -> Column:
        """The column that it is a value of."""
        return cast("Column", self.args[1])


class WholeColumn(Term):
    """All of a column's values, as something to condition on."""

    @property
    def column(self) -> Column:
        """The column."""
        return cast("Column", self.args[0])

    @property
    def parts(self) -> tuple[Expression, ...]:
        return ()


class Given(Term):
    """A moment over the predictors and the errors alike, conditional on the operands after it, if any."""

    @property
    def moment(self) -> Moment:
        """The E, Var or Cov."""
        return cast("Moment", self.args[0])

    @property
    def known(self) -> tuple[Expression, ...]:
        """What stands behind the bar: whole columns, single entries or draws."""
        return tuple(self.args[1:])

    @cached_property
    def shape(self) -> Shape | None:
        return self.moment.shape


class Limit(Term):
    """Something that an estimator settles to, as more and more rows are drawn."""

    @cached_property
    def sort(self) -> Sort:
        return Sort.SCALAR


class Plim(Limit):
    """The limit in probability."""


class AsymptoticVariance(Limit):
    """The variance of the normal law that √n (T - plim T) tends to."""


class TendsInLaw(LawStatement):
    """The first operand tends in distribution to the law that is the second."""


class Approximately(LawStatement):
    """The second operand is the first to first order. It is no equation."""


SAMPLING_NODES = (Draw, Given, Limit)


def plim(estimator: Any) -> Plim:
    """The limit in probability, as more and more rows are drawn independently from one population."""
    return Plim(in_row(term(estimator)))


def Avar(estimator: Any) -> AsymptoticVariance:
    """The variance of the limiting law of √n (T - plim T). That of T itself is about this over n."""
    return AsymptoticVariance(in_row(term(estimator)))


def conditional(moment: Moment, known: Any) -> Given:
    """The moment given one thing or a list of them: columns, their entries, or draws."""
    behind = []
    for each in known if isinstance(known, list | tuple) else [known]:
        column = getattr(each, "column", each)
        if not isinstance(column, Column) or column.formula is not None:
            raise InputError(f"cannot condition on {each}: only on columns of data, or single entries")
        behind.append(WholeColumn(each) if each is column else each)
    return Given(in_row(moment), *dict.fromkeys(behind))


def replaced(
    expression: Expression, kind: type | tuple[type, ...], rule: Callable[[Any], Expression]
) -> Expression:
    """With `rule` applied to each outermost node of a kind. Names that hold one are opened."""
    if not contains(expression, kind):
        return expression
    if (definition := definition_of(expression)) is not None:
        return replaced(definition, kind, rule)
    if isinstance(expression, kind):
        return rule(expression)
    return rebuilt(expression, (replaced(part, kind, rule) for part in parts(expression)))


def is_sampled(part: Expression) -> bool:
    """Whether it is a value that comes with a row. The x₀ of a prediction is chosen, and does not."""
    if not isinstance(part, Entry) or part.definition is not None:
        return False
    return part.args[1] != NEW or part.column.kind == "observed"


def drawn(in_one_row: Expression) -> Expression:
    """The same formula, in a draw from the population."""
    return replaced(in_one_row, Entry, lambda entry: Draw(entry.column) if is_sampled(entry) else entry)


def columns_in(expressions: Iterable[Expression]) -> list[Column]:
    """The columns of data that they speak of, in order of appearance."""
    found: list[Any] = []
    for part in (part for expression in expressions for part in contents(expression)):
        if isinstance(part, WholeColumn):
            found.append(part.args[0])
        elif isinstance(part, Draw | Entry) and part.definition is None:
            found.append(part.column)
    return list(dict.fromkeys(found))


def sides_of(claims: Iterable[Relation]) -> list[Expression]:
    """Both sides of each."""
    return [side for claim in claims for side in (claim.lhs, claim.rhs)]
