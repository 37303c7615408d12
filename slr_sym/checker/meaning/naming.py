"""What a single symbol stands for: the author's own definition first, then its usual meaning."""

from __future__ import annotations

import re

from slr_sym.checker.limits import Unreadable
from slr_sym.checker.meaning import vocabulary
from slr_sym.checker.meaning.columns import COLUMN_ROLES, Columns
from slr_sym.checker.meaning.record import may_be_free
from slr_sym.checker.meaning.symbols import key
from slr_sym.checker.meaning.vocabulary import ESTIMATE_OF, PARAMETER_OF, ROLES, Standing, Word
from slr_sym.checker.reading.syntax import Node
from slr_sym.language.build import SE
from slr_sym.language.nodes import (
    NEW,
    Constant,
    Expression,
    Sqrt,
    i,
    n,
    rows,
    substitute,
    term,
)
from slr_sym.language.setting import epsilon, sigma, x
from slr_sym.language.walk import random_sources

_SPREADS = {"sigma": 0, "hat sigma": 1, "s": 1, "S": 1, "hat SE": 1, "SE": None, "se": None}  # 1: estimated
_QUANTILE = re.compile(r"[tz]\*?_.*(alpha|[nN]-2).*")
_OF_FIT = ("the standard error of a fitted value", "the sample standard deviation of the fitted values")
STANDARD_ERRORS = ("the true standard error", "the estimated standard error")


def undecorated(spelled: str) -> str:
    """The plain estimate that a marked one resembles: β̂₁ for β̃₁, or for β̂₁ with a further label."""
    found = re.fullmatch(r"(hat |tilde )?(alpha|beta|b)(_\d)?(_?[A-Za-z].*|\^.*)?", spelled)
    if not found or not (found[1] or (found[2] == "b" and found[3])):
        return ""
    return "hat " * (found[2] != "b" or not found[3]) + found[2] + (found[3] or "")


class Naming(Columns):
    def symbol(self, node: Node) -> Expression:
        spelled = key(node)
        if spelled in self.bound:
            return self.bound[spelled]
        if spelled in self.counts:
            return term(self.counts[spelled])
        if definition := self.definition(spelled, 0):
            return self.defined(definition)
        if (role := self.context.roles.get(spelled)) and role not in COLUMN_ROLES:
            is_coefficient = role in ESTIMATE_OF or role in PARAMETER_OF
            return self.coefficient(role, node) if is_coefficient else self.scalar(ROLES[role], node)
        if not role and (word := vocabulary.scalar(spelled)):
            function = self.context.learned.get((f"{spelled}()", 0))
            if (
                function
                and function.place.section == self.context.section
                and word.standing is not Standing.FIXED
            ):
                return self.defined(function)
            return self.scalar(word, node)
        if _QUANTILE.fullmatch(spelled):
            return self.unknown(str(node))
        for read in (
            self.mean_response,
            self.spread,
            self.mean_of,
            self.cross_product,
            self.relabelled,
            self.entry,
        ):
            if (found := read(node)) is not None:
                return found
        if definition := self.context.definition(f"{spelled}()", 0):  # a function, without its arguments
            return self.defined(definition)
        role = self.context.roles.get(undecorated(spelled), "")
        in_own_model = self.context.regression is not vocabulary.ORDINARY
        marked = role in PARAMETER_OF and (in_own_model or bool(re.search("(?i)(ls|mle?)$", spelled)))
        if spelled in ("beta", "hat beta") and not self.subscripted:
            marked, role = True, "beta1" if spelled == "beta" else "slope"
            self.notes[str(node)] = "the slope"
        if marked:
            self.seen.add("marked estimate")  # marked as belonging to the model in force
            self.guesses.append(f"{node} is not defined")
            return self.coefficient(role, node)
        if not may_be_free(spelled):
            raise Unreadable(f"{node} is not defined")
        return self.unknown(str(node))

    def unknown(self, label: str) -> Expression:
        """A constant that may have any value."""
        self.free.add(Constant(label))
        return Constant(label)

    def coefficient(self, role: str, node: Node) -> Expression:
        if self.unknown_estimates:
            role = PARAMETER_OF.get(role, role)
        elif role in ESTIMATE_OF:
            self.seen.add("parameter")
            role = ESTIMATE_OF[role] if self.variant.at_estimates else role
        self.seen |= {"y", "coefficient"}
        return self.word(ROLES[role], node)

    def scalar(self, word: Word, node: Node) -> Expression:
        if word is ROLES["sigma"]:
            self.seen.add("sigma")
            return sigma if self.unknown_estimates else self.sigma()
        self.seen |= {"mu"} if word in (ROLES["mu"], ROLES["mu_hat"]) else set()
        self.seen |= {"x"} if word in (ROLES["Sxx"], ROLES["Sxy"]) else set()
        self.seen |= {"y"} if word.telling else set()
        return self.word(word, node)

    def sigma(self) -> Expression:
        if not self.variant.error_variance:
            return sigma
        return Sqrt(self.model.s_squared if self.variant.error_variance == "s" else self.model.rss / n)

    def mean_response(self, node: Node) -> Expression | None:
        """μ_{Y|x₀}, or its estimate."""
        if not re.match(r"(hat )?mu_[yY]\|[xX]", key(node)) or len(node.parts[1].parts) != 3:
            return None
        self.seen |= {"telling", "y"}
        at = self.value(node.parts[1].parts[2])
        return self.line(at) if key(node).startswith("hat") else substitute(self.model.mean, {x[i]: at})

    def spread(self, node: Node) -> Expression | None:
        """σ, s or SE with an estimator as its subscript."""
        if node.kind != "sub" or key(node.parts[0]) not in _SPREADS:
            return None
        kind, below = key(node.parts[0]), node.parts[1]
        role = self.context.roles.get(key(below), "")
        if not (role or re.match("hat |bar |[eE]_", key(below)) or below.kind == "sum"):
            return None
        if (
            kind in ("s", "S")
            and key(below) in ("hat y", "hat Y")
            and self.choose("spread of fit", _OF_FIT, str(node))
        ):
            self.seen.add("y")
            return Sqrt(self.model.ess / (n - 1))
        with self.setting(variant=self.variant._replace(at_estimates=True), averaging=True):
            estimator = self.value(below)
        return self.standard_error(estimator, _SPREADS[kind])

    def standard_error(self, estimator: Expression, estimated: int | None) -> Expression:
        """The true one, its estimate, or with None whichever this reading takes."""
        self.require_random(estimator)
        estimator = self.with_new_error(estimator)
        if estimated is None:
            estimated = self.choose("SE", STANDARD_ERRORS, "SE")
        return (
            vocabulary.estimated_se(self.model, estimator)
            if estimated or self.variant.error_variance
            else SE(estimator)
        )

    def with_new_error(self, estimator: Expression) -> Expression:
        return estimator + epsilon[NEW] if self.variant.predicting and NEW in rows(estimator) else estimator

    def require_random(self, operand: Expression) -> None:
        """Notice a moment of something fixed: there the author may take x to be random."""
        self.seen |= set() if random_sources(operand) else {"fixed moment"}
