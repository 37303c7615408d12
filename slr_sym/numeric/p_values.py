"""p-values of a fit's t statistics: for arrays, for one side, and where t overflows."""

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from slr_sym.numeric import student
from slr_sym.numeric.columns import Array
from slr_sym.numeric.engine import can_compile, load_kernels
from slr_sym.numeric.engine.threads import share
from slr_sym.numeric.rounding import Quotient, Root, value_of

Alternative = Literal["two-sided", "less", "greater"]
Tail = Callable[[float, float], tuple[float, float]]
"""`student.two_sided`, compiled or not."""
_PIECE = 1 << 13


def tails(t: Array, df: Array) -> tuple[Array, Array]:
    """`student.two_sided` for arrays."""
    t, df = np.broadcast_arrays(t, df)
    p, log10_p = np.empty(t.size), np.empty(t.size)
    arrays = [np.asarray(t, float).ravel(), np.asarray(df, float).ravel(), p, log10_p]
    if can_compile():
        kernel = load_kernels().many_tails()
        share(range(0, t.size, _PIECE), tuple, lambda _, at: kernel(*(a[at : at + _PIECE] for a in arrays)))
    else:
        for at, pair in enumerate(zip(arrays[0].tolist(), arrays[1].tolist(), strict=True)):
            p[at], log10_p[at] = student.two_sided(*pair)
    return p.reshape(t.shape), log10_p.reshape(t.shape)


def one_sided(t: Any, two_sided_p: Any, alternative: Alternative) -> Any:
    """The p-value for this alternative."""
    if alternative == "two-sided":
        return two_sided_p
    if alternative not in ("less", "greater"):
        raise ValueError(f"`alternative` must be 'less', 'greater', or 'two-sided', not {alternative!r}")
    agrees = t > 0 if alternative == "greater" else t < 0
    p = np.where(agrees, two_sided_p / 2, 1 - two_sided_p / 2)
    return p if p.ndim else float(p)


def far_tail(t: Quotient | Root, df: int) -> float:
    """log₁₀ p for an exact t that overflows. That far out, p is proportional to t to the power -df."""
    if not t.denominator:
        return -math.inf
    square = value_of(t)
    log10_t = (math.log10(int(square.p)) - math.log10(int(square.q))) / 2
    return student.two_sided(1e300, df)[1] - df * (log10_t - 300)
