import numpy as np
import pytest

from slr_sym import Sample
from slr_sym.datafiles.dataset import read
from slr_sym.worked.residual_checks import Fault, findings


def faults(x, y):
    return {each.fault for each in findings(Sample(x, y))}


@pytest.mark.parametrize(
    ("file", "x", "y", "expected"),
    [
        ("Advertising.csv", "TV", "Sales", {Fault.FAN}),
        ("Auto.csv", "horsepower", "mpg", {Fault.CURVE, Fault.FAN}),
    ],
)
def test_textbook_data_show_their_known_faults(shared, file, x, y, expected):
    (data,) = read(shared / "data" / file, x=[x], y=y)
    assert faults(data.x, data.y) == expected


X = np.linspace(1, 10, 80)
NOISE = np.random.RandomState(5).normal(size=80)


@pytest.mark.parametrize(
    ("x", "y", "fault"),
    [
        (X, X**2 + 3 * NOISE, Fault.CURVE),
        (X, X + (11 - X) ** 1.5 * NOISE, Fault.FAN),
        (X, X + NOISE + 12 * (np.arange(80) == 30), Fault.OUTLIER),
        (np.append(X[:-1], 500), NOISE, Fault.LEVERAGE),
        (X, X + np.sin(3 * X) + NOISE / 3, Fault.RUNS),
    ],
)
@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e9, 1e-100)])
def test_each_fault_is_found_alone_in_any_units(x, y, fault, shift, scale):
    assert faults(x + shift, scale * y) == {fault}


@pytest.mark.parametrize("size", [8, 30, 400])
def test_data_that_follow_the_model_seldom_raise_an_alarm(size):
    random = np.random.RandomState(size)
    designs = [random.uniform(size=size), random.normal(size=size), np.arange(size) % 2]
    alarms = sum(bool(faults(x, x + random.normal(size=size))) for x in designs for _ in range(70))
    assert alarms <= 0.03 * 210


def test_a_fault_too_small_to_see_is_not_reported_however_many_the_rows():
    random = np.random.RandomState(1)
    x = random.uniform(size=200_000)
    assert not faults(x, x + 0.5 * x**2 + (1 + x / 5) * random.normal(size=len(x)))


def test_points_on_a_line_have_no_faults():
    assert not faults(X, 0.1 * X + 0.7)
