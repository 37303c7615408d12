"""What each step means on lanes: for balls, and for the loose numbers of the quick tier."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from slr_sym.numeric.engine.ball import Ball
from slr_sym.numeric.engine.lanes import Mask
from slr_sym.numeric.engine.loose import Loose
from slr_sym.numeric.engine.sharp_ball import Sharp
from slr_sym.numeric.formulas.steps import Op, SignRule

_OPERATIONS: dict[Op, Callable[..., Any]] = {
    Op.ADD: operator.add,
    Op.NEGATE: operator.neg,
    Op.MULTIPLY: operator.mul,
    Op.DIVIDE: operator.truediv,
    Op.ABSOLUTE: abs,
    Op.POWER: operator.pow,
    Op.SQRT: lambda value: value.sqrt(),
    Op.LOG: lambda value: value.log(),
}


def on_loose(op: Op, operands: Sequence[Loose]) -> Loose:
    """One step."""
    found: Loose = _OPERATIONS[op](*operands)
    return found


def on_balls(op: Op, operands: Sequence[Ball]) -> Ball:
    """One step. What is undefined has a radius that is not finite."""
    first = operands[0]
    kind, zero = type(first), first.high.constant(0.0)
    if op is Op.BLUR:
        return kind(zero, zero, abs(first.high))
    if op is Op.CANCELLING:
        return _cancelling(operands)
    if op in (Op.LOG, Op.POWER):
        last = operands[-1]
        is_zero = first.low.equals(0.0) & first.radius.equals(0.0) & first.high.equals(float(op is Op.LOG))
        is_zero &= last.radius * 2.0 < last.high  # as log 1 is, and 0 to a positive power
        ball = on_loose(op, list(map(Loose.of, operands))).ball()
        return kind(*(part.where(~is_zero, 0.0) for part in ball))
    found: Ball = _OPERATIONS[op](*operands)
    if kind is Sharp and op in (Op.DIVIDE, Op.SQRT):  # which would give an exact infinity or NaN
        return Sharp(found.high, found.low, found.radius.where(abs(found.high) < math.inf, math.nan))
    return found


def _cancelling(operands: Sequence[Ball]) -> Ball:
    """The products' high parts are added first, so that they cancel before the low parts are rounded."""
    offset, *factors = operands
    kind, zero = type(offset), offset.high.constant(0.0)
    products = [a * b for a, b in zip(factors[::2], factors[1::2], strict=True)]
    highs = [kind(product.high, zero, zero) for product in products]
    lows = [kind(product.low, zero, product.radius) for product in products]
    return reduce(operator.add, [*highs, *lows], offset)


def meets(rule: SignRule, value: Ball) -> Mask:
    """Where it certainly does."""
    reach = value.radius * 2.0
    is_zero = value.high.equals(0.0) & reach.equals(0.0)
    is_finite = abs(value.high) + abs(value.low) < math.inf
    is_met: Mask = is_finite & rule.is_met(value.high < -reach, is_zero, reach < value.high)
    return is_met
