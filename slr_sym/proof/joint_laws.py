"""The kernel's rules for inverted and joint intervals, applied to a page's results."""

from slr_sym.kernel import joint_laws as rules
from slr_sym.language.nodes import Expression
from slr_sym.proof.blocks import Cited, Result
from slr_sym.proof.laws import Inference, _require


def acceptance(pivot: Cited) -> Inference:
    """How often a t statistic's square is below the critical value's."""
    _require(Cited, pivot)
    return Inference(rules.acceptance(pivot.theorem), (pivot,))


def bonferroni(first: Cited, second: Cited) -> Inference:
    """Two intervals that hold together, from two t laws."""
    _require(Cited, first, second)
    return Inference(rules.bonferroni(first.theorem, second.theorem), (first, second))


def band(bound: Result, error: Expression, remainder: Cited) -> Inference:
    """A band for the whole line, from a bound on the squared miss that holds at any new point."""
    _require(Result, bound)
    _require(Cited, remainder)
    return Inference(rules.band(bound.theorem, error, remainder.theorem), (bound, remainder))
