"""The delta method for fixed predictors: the variance of a smooth function of linear estimators, roughly."""

from __future__ import annotations

from slr_sym.kernel.cited import Fact
from slr_sym.kernel.laws import LawTheorem
from slr_sym.kernel.limits import slope_in
from slr_sym.kernel.ring import Undecided
from slr_sym.kernel.theorem import Theorem, _grounds, prove
from slr_sym.language import nodes as node
from slr_sym.language.build import E, Eq, Var, add, multiply
from slr_sym.language.nodes import ZERO, Constant, Expression, Relation, definition_of, substitute
from slr_sym.language.sampling import Approximately
from slr_sym.language.walk import degree, domain, random_sources


def in_linear_parts(estimator: Expression) -> tuple[Expression, dict[Constant, Expression]]:
    """It as a formula in constants, and the linear estimator that each of those stands for."""
    names: dict[Expression, Constant] = {}

    def opened(part: Expression) -> Expression:
        if not random_sources(part):
            return part
        if degree(part) <= 1:
            return names.setdefault(part, Constant(f"#{len(names)}"))
        if (definition := definition_of(part)) is not None:
            return opened(definition)
        if isinstance(part, node.Total | node.Abs):
            raise Undecided(f"{estimator} is not a smooth function of a few linear estimators")
        return node.rebuilt(part, map(opened, node.parts(part)))

    return opened(estimator), {name: part for part, name in names.items()}


def tangent(estimator: Expression) -> Expression:
    """The random part of its first-order expansion about the means of its linear parts."""
    formula, parts = in_linear_parts(estimator)
    means = {name: E(part) for name, part in parts.items()}
    return add(multiply([substitute(slope_in(formula, name), means), parts[name]]) for name in parts)


def approximate_variance(estimator: Expression, exact: Theorem) -> LawTheorem:
    """From the variance of the estimator's tangent, that of the estimator to first order."""
    formula, parts = in_linear_parts(estimator)
    at_means = substitute(formula, {name: E(part) for name, part in parts.items()})
    smooth = [Relation(c.lhs, "!=" if c.op == "!=" else ">", ZERO) for c in domain(at_means) if not c.every]
    if exact.statement.op != "=":
        raise Undecided("the premise must be an equation")
    check = prove(Eq(Var(tangent(estimator)), exact.statement.rhs), exact.setting, exact.given)
    basis = _grounds(exact.setting, [exact, check], conditions=smooth, cited=[Fact.DELTA_METHOD])
    statement = Approximately(Var(estimator), exact.statement.rhs)
    return LawTheorem(statement=statement, independent_of=(), **basis)
