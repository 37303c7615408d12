"""The instructions that run a model's generated formulas on balls, and judge the outcome."""

import math
from collections.abc import Sequence
from typing import Any

from slr_sym.numeric.engine.ball import Ball
from slr_sym.numeric.engine.lanes import VECTOR, Lanes
from slr_sym.numeric.engine.layout import ROUNDED, WIDE, Generated, TierOutcome
from slr_sym.numeric.engine.llvm import WORD
from slr_sym.numeric.engine.sharp_ball import Sharp
from slr_sym.numeric.rounding import Quotient, Root, rounded


def record(builder: Any, model: Generated, sums: Sequence[Any], units_at: Any) -> tuple[Lanes, list[Lanes]]:
    """Each lane's `TierOutcome`, and the fields of its record, which count only where that is SETTLED.

    `units_at` is the address of a ball for each further argument of the model's `moments`.
    """
    ball_type = type(sums[0])
    units = {name: ball_type(*unit_parts(builder, units_at, 3 * k, 3)) for k, name in enumerate(model.FRAME)}
    if ball_type is Sharp:
        sums, units["y_shift"] = _without_constant_y(model, sums, units)
    sums = [ball_type(*total) for total in sums]
    return judged(model.statistics(**model.moments(*sums, **units)), sums[0])


def unit_parts(builder: Any, units_at: Any, start: int, count: int) -> list[Lanes]:
    """Some floats of the units, each in every lane."""
    pointer = builder.inttoptr(units_at, VECTOR.element.as_pointer())
    return [
        Lanes.spread(builder, builder.load(builder.gep(pointer, [WORD(start + k)]))) for k in range(count)
    ]


def judged(formulas: dict[str, Quotient | Root], count: Ball) -> tuple[Lanes, list[Lanes]]:
    """The outcome and the record, from formulas whose parts are balls of the same type as the count."""
    zero, ball_type = count.high.constant(0.0), type(count)
    certain, balls = zero.equals(0.0), {}
    for name, formula in formulas.items():
        if isinstance(formula.numerator, int) and isinstance(formula.denominator, int):
            balls[name] = Ball(zero.constant(rounded(formula)), zero, zero)
        else:
            ball = balls[name] = _ball(formula, ball_type(zero, zero, zero))
            certain &= ball.certain() if name in ROUNDED else ball.radius < math.inf

    outcome = zero.constant(TierOutcome.SETTLED).where(certain, TierOutcome.UNCERTAIN)
    if ball_type is Sharp:  # which can see that a divisor is exactly 0
        slope = balls["slope"]
        unsolved = zero.constant(TierOutcome.NO_SLOPE).where(slope.radius.equals(0.0), TierOutcome.UNCERTAIN)
        outcome = outcome.where(abs(slope.high) < math.inf, unsolved)
    outcome = outcome.where(~(balls["df"].high < -0.5), TierOutcome.TOO_FEW_ROWS)
    outcome = outcome.where(count.high < math.inf, TierOutcome.BAD_VALUE)
    fields = [balls[name].high for name in (*ROUNDED, "centre")]
    return outcome, fields + [part for name in WIDE for part in (balls[name].low, balls[name].radius)]


def _without_constant_y(
    model: Generated, totals: Sequence[Any], units: dict[str, Ball]
) -> tuple[list[Ball], Ball]:
    """The sums and y's shift. A constant y moves into its shift, which leaves stored values of 0."""
    *sums, span = totals
    zero, is_constant = span.top.constant(0.0), span.is_point()
    cleared = [
        Sharp(*(part.where(~is_constant, 0.0) for part in total)) if powers[1] else total
        for total, powers in zip(sums, model.MONOMIALS, strict=True)
    ]
    return cleared, units["y_shift"] + Sharp(span.top.where(is_constant, 0.0), zero, zero) * units["y_scale"]


def _ball(formula: Quotient | Root, zero: Ball) -> Ball:
    top, bottom = formula.numerator, formula.denominator
    ratio: Ball = zero + top if isinstance(top, int) else top
    ratio = ratio if bottom == 1 else ratio / bottom
    return ratio.sqrt().signed_as(formula.sign) if isinstance(formula, Root) else ratio
