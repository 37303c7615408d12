"""What a model with random predictors, and its hypotheses, say of one draw from the population."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from slr_sym.language.build import Eq
from slr_sym.language.nodes import (
    NEW,
    ZERO,
    Column,
    Constant,
    Entry,
    Expect,
    Expression,
    Index,
    Moment,
    Relation,
    Total,
    Variance,
    Variate,
    n,
    rebuilt,
    rows,
)
from slr_sym.language.sampling import Draw, Given, Limit, WholeColumn, columns_in, drawn, replaced, sides_of
from slr_sym.language.setting import Assumption, Setting, epsilon, error_moment
from slr_sym.language.walk import contains, contents, degree

ERROR = Draw(epsilon)


def is_of_one_row(expression: Expression) -> bool:
    """Whether it speaks of at most one row, which could be any, and not of the sample."""
    in_play = rows(expression) - {NEW}
    is_general = len(in_play) <= 1 and all(isinstance(row, Index) for row in in_play)
    is_mixed = bool(in_play) and contains(expression, Draw)
    return is_general and not is_mixed and not contains(expression, (Total, Limit))


def of_a_draw(fact: Relation) -> Relation | None:
    """What a hypothesis says of the population, or None if it is about one sample.

    A moment given a whole column is stated of one row, so it is also the moment given that row's value.
    """

    def outside_moments(side: Expression) -> Expression:
        return replaced(side, (Moment, Given), lambda _: ZERO)

    def in_draws(side: Expression) -> Expression:
        return drawn(replaced(side, WholeColumn, lambda whole: Draw(whole.args[0])))

    moments = [part for part in contents(fact.gap) if isinstance(part, Moment | Given)]
    bare = outside_moments(fact.gap)
    is_general = fact.every or any(isinstance(part, Given) and part.known for part in moments)
    if fact.compares_rows or not all(map(is_of_one_row, (bare, *moments))) or len(fact.rows - {NEW}) > 1:
        return None
    if contains(bare, Entry) and rows(bare) - {NEW} and not is_general:
        return None
    stated = Relation(in_draws(fact.lhs), fact.op, in_draws(fact.rhs))
    return None if stated.rows - {NEW} else stated  # xᵢ = i says that the rows are not drawn alike


def unlike_one_population(claim: Relation, given: Sequence[Relation], setting: Setting) -> str | None:
    """Why the rows cannot be independent draws from one population, the same for every n if n is to grow."""
    if setting.correlated:
        return "the errors are correlated, so the rows are not independent draws"
    for formula in setting.formulas:
        if contains(formula, Total) or rows(drawn(formula)):
            return f"the model has {formula}, so the rows are not independent draws from one population"
    if any(contains(side, Limit) for side in sides_of([claim, *given])):
        # A bound on n alone, such as n > 2, ties nothing else to it.
        facts = [fact for fact in given if any(map(_is_other_symbol, contents(fact.gap)))]
        for stated in (*setting.formulas, *facts):
            if n in contents(stated.gap if isinstance(stated, Relation) else stated):
                return f"{stated} changes with n, and a limit is found only where all else stays the same"
    return None


def _is_other_symbol(part: Expression) -> bool:
    return isinstance(part, Constant | Entry | Variate) and part != n


def predictors_in(claims: Sequence[Relation], setting: Setting) -> list[Column]:
    """The columns that the model and the claims speak of, but for the response and the errors."""
    columns = columns_in([*setting.formulas, *sides_of(claims)])
    return [column for column in columns if column.kind != "observed"]


def exogenous_in(claims: Sequence[Relation], setting: Setting) -> list[Column]:
    """The columns given which the errors' assumptions hold: the model's, and any behind a bar with them."""
    own = predictors_in([], setting)
    bars = (columns_in(p.known) for side in sides_of(claims) for p in contents(side) if isinstance(p, Given))
    others = (column for bar in bars if set(own) <= set(bar) for column in bar if column.kind != "observed")
    return list(dict.fromkeys([*own, *others]))


def model_facts(
    setting: Setting, predictors: Sequence[Column], stated: Sequence[Relation]
) -> Iterator[tuple[Relation, Assumption]]:
    """The errors' moments. Unless they hold given the predictors, those that are `stated` replace them."""
    behind = [Draw(column) for column in predictors] if setting.predictors == "random" else []
    mean, variance = drawn(setting.error_mean), drawn(setting.variance)
    noise = ERROR if mean == ZERO else ERROR - mean
    # Draws from one population share a variance, so σ² only names it, unless it holds given the predictors.
    is_only_a_name = not behind and setting.constant_variance
    of_variance = Assumption.RANDOM_MODEL if is_only_a_name else setting.variance_assumption
    facts = [(ZERO, setting.mean_assumption), (variance, of_variance)]
    if setting.errors == "normal":
        facts += [(ZERO, Assumption.NORMAL), (3 * variance**2, Assumption.NORMAL)]
    elif setting.errors == "independent":
        facts += [(error_moment(order), Assumption.IDENTICAL) for order in (3, 4)]
    restated = set() if behind else _orders_stated(stated)
    for order, (value, assumption) in enumerate(facts, 1):
        # A variance stands whatever the mean is said to be, and a higher moment does not.
        if order in restated or (order > 2 and restated):
            continue
        moment = Variance(noise) if order == 2 else Expect(noise if order == 1 else noise**order)
        if behind:
            yield Eq(Given(moment, *behind), value), assumption
        else:
            yield Eq(moment, Expect(value) if contains(value, Draw) else value), assumption


def _orders_stated(stated: Sequence[Relation]) -> set[int]:
    """Of the moments of the error alone that the hypotheses hold."""
    orders = set()
    for part in (part for fact in stated for part in contents(fact.gap) if isinstance(part, Moment)):
        if columns_in([part]) == [epsilon]:
            operands = part.args if isinstance(part, Expect) else (part.args[0], part.args[-1])
            orders.add(int(min(sum(map(degree, operands)), 9)))
    return orders


def without_conditions(expression: Expression) -> Expression:
    """Each conditional moment as a plain one, which is how a model with fixed predictors writes it."""
    return replaced(
        expression, Given, lambda given: rebuilt(given.moment, map(without_conditions, given.moment.args))
    )


def with_conditions(expression: Expression, columns: Sequence[Column]) -> Expression:
    """The way back: each plain moment of the sample as conditional on these whole columns."""

    def conditioned(part: Expression) -> Expression:
        if isinstance(part, Given) or contains(part, Variate):
            return part
        inner = rebuilt(part, (with_conditions(operand, columns) for operand in part.args))
        return Given(inner, *map(WholeColumn, columns))

    return replaced(expression, (Moment, Given), conditioned)
