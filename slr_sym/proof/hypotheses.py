"""Hypotheses about the errors' means, variances and covariances, which are a change of model.

Kept as a side condition, E[ε] = α would stand beside the assumption of mean zero, and say only that α = 0.
So such a statement replaces the assumption. One that no model of ours can express is undecided.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from slr_sym import kernel
from slr_sym.errors import InputError
from slr_sym.kernel import Undecided
from slr_sym.language import nodes as node
from slr_sym.language.build import SE, Cov, E, Var, multiply
from slr_sym.language.indicators import lag
from slr_sym.language.matrix_setting import MatrixSetting
from slr_sym.language.nodes import Expression, Relation, free_indices, i, j, rows, substitute
from slr_sym.language.setting import Setting, epsilon, sigma
from slr_sym.language.walk import contains, contents, degree, random_sources, rewrite
from slr_sym.proof.matrices import model as in_matrices
from slr_sym.proof.model import Model
from slr_sym.proof.rearranging import factored, replace_parts
from slr_sym.proof.textbook_form import collect


def restated(model: Model, given: Sequence[Relation]) -> tuple[Model, tuple[Relation, ...]]:
    """The model that the hypotheses describe, and the hypotheses as they should be shown."""
    if isinstance(model, in_matrices.MatrixModel):
        return in_matrices.restated(model, given)
    given = [_as_covariance(fact, model.setting) for fact in given]
    for fact in on_data(given, model.setting):
        if (forced := _forced_constant(fact, model.setting)) is not None:
            raise Undecided(f"the model contradicts {fact}, except for special values of {forced}")
    if not any(_is_about_errors(fact, model.setting) for fact in given):
        return model, tuple(given)
    return _restated(model, tuple(given))


def _as_covariance(fact: Relation, setting: Setting) -> Relation:
    """A correlation of two errors is their covariance over their one variance."""
    match fact.lhs:
        case node.Over(args=(node.Covariance(args=(one, other)) as moment, spreads)) if fact.op == "=":
            are_errors = all(getattr(each, "column", None) == epsilon for each in (one, other))
            if are_errors and spreads == SE(one) * SE(other) and setting.constant_variance:
                return replace(fact, lhs=moment, rhs=multiply([setting.variance, fact.rhs]))
    return fact


def on_data(given: Sequence[Relation], setting: Setting) -> tuple[Relation, ...]:
    """Those hypotheses that `restated` has not built into the setting."""
    if isinstance(setting, MatrixSetting):
        return in_matrices.on_data(given)
    return tuple(fact for fact in given if not _is_about_errors(fact, setting))


def without_moments(fact: Relation, setting: Setting) -> Relation:
    """The same hypothesis, worked out, which spares the oracle a list of outcomes at every try."""

    def worked(part: Expression) -> Expression:
        with suppress(Undecided):
            if (
                isinstance(part, node.Moment)
                and not free_indices(rows(part))
                and not contains(part, node.Variate)
            ):
                return collect(part, setting)
        return part

    return fact.map(lambda side: rewrite(side, worked))


def lost_sigma(before: Model, after: Model, claim: Relation) -> bool:
    """Whether the claim speaks of σ, although a constant variance such as 4 has taken the place of σ²."""
    replaced = sigma in contents(before.setting.variance) and sigma not in contents(after.setting.variance)
    return replaced and after.setting.constant_variance and sigma in contents(claim.gap)


@lru_cache(maxsize=200)
def _forced_constant(fact: Relation, setting: Setting) -> Expression | None:
    """A constant that the hypothesis brings in only for the model to fix it, as α in Cov(ȳ, β̂₁) = α."""
    moments = [part for part in contents(fact.gap) if isinstance(part, node.Moment)]
    if fact.op != "=" or not moments or contains(fact.gap, node.Variate):
        return None
    modelled = {part for formula in setting.formulas for part in contents(formula)}
    averaged = {part for moment in moments for part in contents(moment)}
    algebra = kernel.Algebra(setting)
    with suppress(Undecided):
        for factor, power in algebra.factors(algebra.value(fact.gap))[1]:
            constants = [atom for atom in algebra.atoms_in(factor) if type(atom) is node.Constant]
            are_new = (modelled | averaged | {node.n}).isdisjoint(constants)
            if power > 0 and are_new and len(constants) == len(algebra.atoms_in(factor)):
                return constants[0]
    return None


def _is_about_errors(fact: Relation, setting: Setting) -> bool:
    """Whether it has a first or second moment of errors, or of single responses."""
    for moment in (p for side in (fact.lhs, fact.rhs) for p in contents(side) if isinstance(p, node.Moment)):
        operands = moment.args if isinstance(moment, node.Expect) else (moment.args[0], moment.args[-1])
        parts = [part for operand in operands for part in contents(operand) if random_sources(part)]
        sources = frozenset().union(*map(random_sources, operands))
        is_pooled = any(isinstance(part, node.Total) for part in parts)
        is_of_errors = epsilon in sources or (setting.response in sources and not is_pooled)
        if is_of_errors and sum(map(degree, operands)) <= 2:
            return True
    return False


@lru_cache(maxsize=200)
def _restated(model: Model, given: tuple[Relation, ...]) -> tuple[Model, tuple[Relation, ...]]:
    about_errors = [fact for fact in given if _is_about_errors(fact, model.setting)]
    statements = {fact: found for fact in about_errors if (found := _statement(fact, model.setting))}
    stated: dict[str, Expression] = {}
    shown: list[Relation] = []
    for fact in given:
        if fact not in statements:
            shown.append(fact)
            continue
        moment, value, indices = statements[fact]
        if (limit := next((other for other in given if _confines(other, indices)), None)) is not None:
            raise Undecided(f"{fact} may be meant only where {limit}, and a model states it for every row")
        if len(indices) == 1:
            shown.append(replace(fact, every=True))
            stated.setdefault("error_mean" if moment == E(epsilon[i]) else "variance", value)
        elif contains(value, node.Delta) or (
            _covers_one_row(value) and not any(f.compares_rows for f in given)
        ):
            shown.append(replace(fact, every=False))
            stated.setdefault("variance", _with_deltas(substitute(value, {j: i})))
            stated.setdefault("covariance", _with_deltas(value))
        else:  # a covariance is stated of two different rows, whether or not it says so
            shown += [replace(fact, every=False), Relation(indices[0], "!=", indices[1])]
            stated.setdefault("covariance", value)
    changed = _assuming(model, stated)
    shown = list(dict.fromkeys(shown))
    comparisons = [fact for fact in shown if fact.compares_rows]
    for fact in (fact for fact in shown if _is_about_errors(fact, model.setting)):
        try:
            kernel.prove(replace(fact, every=False), changed.setting, comparisons)
        except Undecided:
            raise Undecided(
                f"{fact} changes the model in a way that cannot be followed: state the mean, the variance "
                "or the covariance of the errors once, as an equation for every row"
            ) from None
    return changed, tuple(shown)


def _confines(fact: Relation, indices: Sequence[node.Index]) -> bool:
    """Whether it keeps these indices to some rows, as i ≤ m does, or to some pairs, as xᵢ = xⱼ does."""
    sides = fact.lhs, fact.rhs
    if all(isinstance(side, node.Index) for side in sides) or contains(fact.gap, node.Moment):
        return False  # i ≠ j leaves every pair that has a covariance
    if len(indices) == 2 and fact.rows >= set(indices):
        return True
    return any(side in indices for side in sides) and not contains(fact.gap, node.Entry)


def _covers_one_row(covariance: Expression) -> bool:
    """Whether it is σᵢⱼ or a power of |i - j|, which at i = j are meant to give the variance."""
    parts = contents(covariance)
    return any(lag(p) or (isinstance(p, node.Entry) and p.column.kind == "symmetric") for p in parts)


def _statement(fact: Relation, setting: Setting) -> tuple[Expression, Expression, list[node.Index]] | None:
    """The moment of the errors that it gives, and its value, in i and j; then the indices as written."""
    for moment, value in ((fact.lhs, fact.rhs), (fact.rhs, fact.lhs)) if fact.op == "=" else ():
        indices = free_indices(rows(moment))
        is_general = 0 < len(indices) == len(rows(moment)) <= 2
        if is_general and isinstance(moment, node.Moment) and not contains(value, node.Moment):
            usual: dict[Expression, Expression] = dict(zip(indices, (i, j), strict=False))
            if (known := _as_central(substitute(moment, usual), setting)) is not None:
                return known, substitute(value, usual), indices
    return None


def _as_central(moment: Expression, setting: Setting) -> Expression | None:
    """E[ε²] counts as a variance here. If the errors have a mean, it then fails the check that follows."""
    if isinstance(moment, node.Expect):
        spellings: dict[object, Expression] = {
            frozenset([(epsilon[i], 1)]): E(epsilon[i]),
            frozenset([(epsilon[i], 2)]): Var(epsilon[i]),
            frozenset([(epsilon[i], 1), (epsilon[j], 1)]): Cov(epsilon[i], epsilon[j]),
        }
        return spellings.get(frozenset(factored(moment.args[0]).powers))
    for column in (epsilon, setting.response):
        if set(moment.args) == {column[i]}:
            return Var(epsilon[i])
        if set(moment.args) == {column[i], column[j]}:
            return Cov(epsilon[i], epsilon[j])
    return None


def _with_deltas(value: Expression) -> Expression:
    """Its value where different indices are different rows."""

    def known(part: Expression) -> Expression:
        if isinstance(part, node.Power) and (pair := lag(part.args[1])) and pair[0] == pair[1]:
            return node.ONE
        is_plain = isinstance(part, node.Delta) and rows(part) <= {i, j}
        return node.term(int(part.args[0] == part.args[1])) if is_plain else part

    return replace_parts(value, known)


def _assuming(model: Model, stated: dict[str, Expression]) -> Model:
    setting = model.setting
    changes: dict[str, Any] = {
        name: value for name, value in stated.items() if not _same(value, getattr(setting, name))
    }
    if not changes:
        return model
    try:
        may_be_iid = replace(setting, errors="uncorrelated", **changes).may_be_iid
    except InputError as fault:
        raise Undecided(str(fault)) from None
    errors = "uncorrelated" if setting.errors == "independent" and not may_be_iid else setting.errors
    try:
        changed = model.assuming(errors=errors, **changes)
        changed.setting  # noqa: B018  (checks it now)
    except InputError as fault:
        raise Undecided(str(fault)) from None
    return changed


def _same(first: Expression, second: Expression) -> bool:
    return bool(factored(first) == factored(second))
