import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slr_sym.worked.numerals import column, interval, numeral, p_value


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (0.047536640433, "0.04754"),
        (6.1297, "6.130"),
        (2.0, "2.000"),
        (9.99996, "10.00"),
        (-0.15784, "-0.1578"),
        (-0.0, "0"),
        (200, "200"),
        (1466818.9, "1466819"),
        (1.4673897e-42, r"1.467 \times 10^{-42}"),
        (9.99999e20, r"1.000 \times 10^{21}"),
        (Fraction(1, 3), "0.3333"),
    ],
)
def test_four_significant_figures(value, expected):
    assert numeral(value) == expected


@given(st.floats(allow_nan=False, allow_infinity=False).filter(bool), st.integers(2, 12))
def test_a_numeral_reads_back_as_its_value(value, digits):
    mantissa, power = re.fullmatch(
        r"(-?[\d.]+)(?: \\times 10\^\{(-?\d+)\})?", numeral(value, digits)
    ).groups()
    read, exact = Fraction(mantissa) * Fraction(10) ** int(power or 0), Fraction(repr(value))
    assert abs(read - exact) <= abs(exact) * Fraction(5, 10**digits)
    assert len(mantissa.replace(".", "").lstrip("-0")) >= digits


def test_a_p_value_below_the_floats_is_not_zero():
    assert p_value(0.0, -1234.5) == r"3.162 \times 10^{-1235}"
    assert p_value(0.0, -1000.000001) == r"1.000 \times 10^{-1000}"


def test_the_ends_of_an_interval_differ():
    assert interval((1000.0012, 1000.0019)) == r"[1000.00120,\; 1000.00190]"


def test_a_column_lines_up_and_keeps_exact_data_exact():
    assert column([1.5, 20, -0.25], scale=20) == ["1.50", "20.00", "-0.25"]
    assert column([Fraction(100, 3), -1e-9], scale=33) == ["33.33", "0.00"]
