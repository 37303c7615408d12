"""Reading a sum of one monomial, as the kernel's normal form writes it."""

from collections import Counter

from slr_sym.language.nodes import ONE, Column, Entry, Expression, Power, Times, Total


def powers_in(total: Expression) -> Counter[Column] | None:
    """The power of each column, or None if this is not the sum of a monomial."""
    if not isinstance(total, Total):
        return None
    powers: Counter[Column] = Counter()
    for factor in total.body.args if isinstance(total.body, Times) else [total.body]:
        base, power = factor.args if isinstance(factor, Power) else (factor, ONE)
        if not isinstance(base, Entry) or base.definition is not None or base.parts != (total.index,):
            return None
        if not (power.is_Integer and power > 0):
            return None
        powers[base.column] += int(power)
    return powers
