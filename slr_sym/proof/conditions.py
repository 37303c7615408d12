"""A theorem's conditions as a reader would say them: Sxx > 0, n > 2."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from slr_sym import kernel
from slr_sym.kernel.evident_signs import evident_sign
from slr_sym.kernel.theorem import uses_model
from slr_sym.language import nodes as node
from slr_sym.language.build import centred_sum
from slr_sym.language.indicators import Between, IsCount
from slr_sym.language.matrix_setting import MatrixSetting, has_letters
from slr_sym.language.nodes import ZERO, Expression, Relation, definition_of, free_indices, n
from slr_sym.language.setting import Setting, is_declared_positive, x, y
from slr_sym.language.walk import contains, random_sources
from slr_sym.proof.matrices import conditions as matrix_conditions
from slr_sym.proof.population_form import population_conditions
from slr_sym.proof.textbook_form import collect

_SPREADS = (centred_sum(x, x), centred_sum(y, y))
_FAMILIAR = ("Sxx", "Syy", "TSS", "RSS")


def readable(
    conditions: Iterable[Relation], setting: Setting, given: Sequence[Relation] = ()
) -> tuple[Relation, ...]:
    """Conditions that, with the hypotheses, imply all of these."""
    conditions = tuple(conditions)
    if isinstance(setting, MatrixSetting) or has_letters(*conditions):
        return _in_matrix_form(conditions, setting, given)
    if setting.predictors != "fixed":
        return _with_random_rows(conditions, setting, tuple(given))
    parts = list(dict.fromkeys(part for condition in conditions for part in _simple(condition, setting)))
    parts.sort(key=lambda part: not isinstance(part.lhs, IsCount))  # then m ≠ 0 is said as m > 0
    least_n = _least_n(parts)
    size = (Relation(n, ">", node.term(least_n - 1)),) if least_n > 1 else ()
    kept: list[Relation] = []
    for part in (part for part in parts if not _bounds_n(part)):
        if is_declared(part):
            kept += [] if part in given else [part]
            continue
        known = (*given, *kept, *size)
        # That the predictor varies is worth saying even where a hypothesis implies it.
        if not _follows(part, setting, tuple(kept) if part.lhs == _SPREADS[0] else known):
            kept.append(_familiar(part, setting, known))
    kept = [c for c in kept if c.op not in (">=", "!=") or replace(c, op=">") not in kept]
    # Two values must differ for a sum of squares about their mean to be positive.
    says_so = least_n == 2 and any(
        c.op == ">" and definition_of(c.lhs) in [s.definition for s in _SPREADS] for c in kept
    )
    return tuple(kept) if says_so else (*kept, *size)


def _in_matrix_form(
    conditions: tuple[Relation, ...], setting: Setting, given: Sequence[Relation]
) -> tuple[Relation, ...]:
    """A document may gather those of results in matrix form and of results about the line."""
    of_line = [each for each in conditions if not has_letters(each) and contains(each.gap, node.Total)]
    of_matrices = matrix_conditions.readable((each for each in conditions if each not in of_line), given)
    return *readable(of_line, Setting() if isinstance(setting, MatrixSetting) else setting), *of_matrices


def _with_random_rows(
    conditions: tuple[Relation, ...], setting: Setting, given: tuple[Relation, ...]
) -> tuple[Relation, ...]:
    """Those on the sample, then those on its moments and on the population's."""
    on_moments = [each for each in conditions if contains(each.gap, (node.Moment, node.Variate))]
    on_sample = readable(
        (each for each in conditions if each not in on_moments),
        replace(setting, predictors="fixed"),
        [fact for fact in given if not contains(fact.gap, (node.Moment, node.Variate))],
    )
    return (*on_sample, *population_conditions(tuple(on_moments), setting, given))


def is_implied(condition: Relation, setting: Setting, known: Sequence[Relation]) -> bool:
    """Whether the condition adds nothing to those that are known."""
    said = readable(known, setting)
    return all(need in said or _follows(need, setting, said) for need in readable([condition], setting))


def is_declared(condition: Relation) -> bool:
    """Whether it says only that a symbol which was declared positive is so."""
    return is_declared_positive(condition.lhs) and condition.op == ">" and condition.rhs == 0


def _bounds_n(condition: Relation) -> bool:
    return bool(condition.lhs == n and condition.op in (">", ">=") and condition.rhs.is_Integer)


def _least_n(conditions: Iterable[Relation]) -> int:
    least = 1
    for bound in filter(_bounds_n, conditions):
        if bound.rhs.is_Rational:
            least = max(least, int(bound.rhs) + 1 if bound.op == ">" else int(bound.rhs))
    return least


def _label(condition: Relation) -> str:
    return getattr(condition.lhs, "label", "")


def _familiar(condition: Relation, setting: Setting, known: tuple[Relation, ...]) -> Relation:
    """The same condition, as Sxx > 0 if it comes to that, and with > for ≠ where the sign is known."""
    if condition.op not in ("!=", ">") or isinstance(condition.lhs, IsCount):
        return condition
    for spread in () if _label(condition) in _FAMILIAR or condition.rows else _SPREADS:
        if random_sources(spread) != random_sources(condition.lhs) or not contains(condition.lhs, node.Entry):
            continue
        nonzero = Relation(spread, "!=", ZERO)
        if _follows(condition, setting, (*known, nonzero)) and _follows(
            nonzero, setting, (*known, condition)
        ):
            return Relation(spread, ">", ZERO)
    is_size = _follows(Relation(condition.lhs, ">=", ZERO), setting, known)
    return Relation(condition.lhs, ">", ZERO, condition.every) if is_size else condition


def _simple(condition: Relation, setting: Setting) -> Iterator[Relation]:
    """Conditions on the factors, which together imply it."""
    value, op = condition.lhs, condition.op

    def of(*parts: Expression) -> Iterator[Relation]:
        for part in parts:
            yield from _simple(Relation(part, op, ZERO, condition.every and bool(node.rows(part))), setting)

    def is_size(part: Expression) -> bool:
        return all(need.lhs == n for need in _simple(Relation(part, ">=", ZERO), setting))

    sign = evident_sign(value, strict=op != ">=")
    # A product is not negative when one factor is zero, whatever the other's sign; a divisor is never zero.
    open_factors = 1 if op == ">" or (isinstance(value, node.Over) and is_size(value.args[1])) else 0
    if condition.rhs != 0 or is_declared(condition):
        yield condition
    elif sign == 1 or (sign and op == "!="):
        return
    elif value in (n - 1, n - 2, n - 3):
        yield Relation(n, ">", value.args[1].args[0])
    elif isinstance(value, node.Named) and isinstance(value.definition, node.Sqrt | node.Over):
        yield from of(value.definition)
    elif (
        isinstance(value, node.Variance)
        and not free_indices(condition.rows)
        and (worked := _worked(value, setting)) != value
    ):
        yield from of(worked)
    elif op == "!=" and isinstance(value, node.Neg | node.Sqrt | node.Abs | node.Power):
        yield from of(value.args[0])
    elif isinstance(value, node.Power) and evident_sign(value) == 1:
        yield from _simple(replace(condition, op="!="), setting)
    elif isinstance(value, node.Times | node.Over) and (
        op == "!=" or sum(not is_size(f) for f in value.args) <= open_factors
    ):
        yield from of(*value.args)
    else:
        yield condition


def _worked(variance: Expression, setting: Setting) -> Expression:
    with suppress(kernel.Undecided):
        return variance if contains(variance, node.Variate) else collect(variance, setting)
    return variance


@lru_cache(maxsize=2000)
def _follows(condition: Relation, setting: Setting, known: tuple[Relation, ...]) -> bool:
    if condition in known or (condition.op == ">=" and evident_sign(condition.lhs) == 1):
        return True
    if condition.op == "!=" and (Relation(condition.lhs, ">", ZERO, condition.every) in known or not known):
        return bool(known)
    # What is wanted of every row must not follow from what is known of row i alone.
    fresh = {row: node.fresh_index() for row in free_indices(condition.rows) if condition.every}
    claim = replace(condition, every=False).map(lambda side: node.substitute(side, fresh))
    # A fact about the errors would bring in the model's own conditions, of which this may be one.
    on_data = [fact for fact in known if not uses_model(fact.gap)]
    if isinstance(condition.lhs, IsCount):  # 1{i ≤ m} brings it in too, and a reader would not know
        on_data = [fact for fact in on_data if not contains(fact.gap, Between)]
    try:
        theorem = kernel.prove(claim, setting, on_data)
    except kernel.Undecided:
        return False
    return _least_n(theorem.conditions) <= _least_n(known)
