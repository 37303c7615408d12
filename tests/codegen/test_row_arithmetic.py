"""The error bounds of the double-doubles that rows are evaluated in, against exact arithmetic."""

import numpy as np
import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from slr_sym.codegen.exact_arithmetic import ExactArithmetic
from slr_sym.codegen.row_arithmetic import BoundedDouble, RowArithmetic

NUMBERS = st.builds(
    lambda ratio, power: fmpq(*ratio.as_integer_ratio()) * fmpq(2) ** power,
    st.fractions(-9, 9, max_denominator=10**20) | st.integers(-3, 3),
    st.sampled_from([0, 0, 0, 60, -60, 500, -530, -1060]),
)
BLUR = st.sampled_from([0, 0, fmpq(1, 2**80), -fmpq(1, 2**30)])


@pytest.mark.parametrize("method", ["add", "multiply", "divide", "power", "sqrt", "log", "absolute"])
@settings(max_examples=100)
@given(st.lists(st.tuples(NUMBERS, BLUR), min_size=2, max_size=2))
def test_the_bound_holds_the_true_value(method, operands):
    operands = operands[: 1 if method in ("sqrt", "log", "absolute") else 2]
    true = [value * (1 + blur) for value, blur in operands]

    def check(exact):
        known = [BoundedDouble.of(v + arb(0, abs(v * blur)) if blur else v) for v, blur in operands]
        with np.errstate(all="ignore"):
            found = getattr(RowArithmetic(), method)(*known)
            if not np.isfinite(sum(found)):
                return
        high, low, error = (arb(float(part)) for part in found)
        assert abs(high + low - getattr(exact, method)(*true)) <= 2 * error

    ExactArithmetic(8192).compute(check)
