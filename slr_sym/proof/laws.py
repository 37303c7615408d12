"""The kernel's cited rules, applied to a page's results. `Page.cite` states what they conclude.

A premise that a page need not show, such as that a standardised estimate has variance 1, is proved here.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from slr_sym import kernel
from slr_sym.kernel import LawTheorem, Undecided
from slr_sym.kernel import laws as rules
from slr_sym.language.build import E, Eq, Var
from slr_sym.language.nodes import Expression, Over, Plus, Power, term
from slr_sym.proof.blocks import Cited, Result


class Inference(NamedTuple):
    """A cited rule's conclusion, and the numbered results that it was drawn from."""

    theorem: LawTheorem
    premises: tuple[Result | Cited, ...]


def normal(mean: Result, variance: Result) -> Inference:
    """T is normal, from results for E[T] and Var(T)."""
    _require(Result, mean, variance)
    return Inference(rules.normal(mean.theorem, variance.theorem), (mean, variance))


def chi_squared(split: Result) -> Inference:
    """Q is chi-squared, from Σ(εᵢ/σ)² = Q + Z₁² + ... + Zₚ²."""
    _require(Result, split)
    parts = split.statement.rhs
    squares = parts.args[1:] if isinstance(parts, Plus) else ()
    standard = [_standard_normal(_squared(square), split) for square in squares]
    return Inference(rules.cochran(split.theorem, standard), (split,))


def independent(remainder: Cited, *others: Expression) -> Inference:
    """A chi-squared remainder is independent of these linear estimators."""
    _require(Cited, remainder)
    return Inference(rules.independent(remainder.theorem, *others), (remainder,))


def student(ratio: Result, remainder: Cited) -> Inference:
    """T has Student's distribution, from T = Z/√(Q/k) and the law of Q."""
    _require(Cited, remainder)
    standard = _standard_normal(_numerator(ratio), ratio)
    return Inference(rules.student(ratio.theorem, standard, remainder.theorem), (ratio, remainder))


def fisher(ratio: Result, remainder: Cited) -> Inference:
    """F has the F distribution, from F = Z²/(Q/k) and the law of Q."""
    _require(Cited, remainder)
    standard = _standard_normal(_squared(_numerator(ratio)), ratio)
    return Inference(rules.fisher(ratio.theorem, standard, remainder.theorem), (ratio, remainder))


def interval(pivot: Cited, estimate: Expression, target: Expression, multiple: Any = None) -> Inference:
    """The interval that a t law gives. With a `multiple` of the standard error, its true coverage."""
    _require(Cited, pivot)
    size = None if multiple is None else term(multiple)
    return Inference(rules.interval(pivot.theorem, estimate, target, size), (pivot,))


def _require(kind: type[Result | Cited], *premises: object) -> None:
    for premise in premises:
        if not isinstance(premise, kind):
            wanted = "a numbered equation" if kind is Result else "a cited law"
            raise Undecided(f"this rule needs {wanted}, such as a derivation's `main`, not {premise!r}")


def _numerator(ratio: Result) -> Expression:
    _require(Result, ratio)
    if not isinstance(ratio.statement.rhs, Over):
        raise Undecided(f"{ratio.statement.rhs} is not written as a fraction")
    return ratio.statement.rhs.args[0]


def _squared(square: Expression) -> Expression:
    if not isinstance(square, Power) or square.args[1] != 2:
        raise Undecided(f"{square} is not written as a square")
    return square.args[0]


def _standard_normal(value: Expression, under: Result) -> LawTheorem:
    try:
        mean, variance = (
            kernel.prove(claim, under.theorem.setting, under.given)
            for claim in (Eq(E(value), 0), Eq(Var(value), 1))
        )
    except Undecided:
        raise Undecided(f"{value} is not shown to have mean 0 and variance 1") from None
    return rules.normal(mean, variance)
