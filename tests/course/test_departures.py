"""The worked example of lack of fit, against sums that are worked out here."""

import numpy as np
import pytest

from slr_sym.course.departures import SSLF, SSPE, F, c
from slr_sym.worked.sample import Sample
from slr_sym.worked.values import OnData


def test_the_sums_within_and_between_groups():
    x, y = np.array([1, 2, 1, 4, 2, 2, 7, 4.0]), np.array([3, 5, 2, 9, 4, 7, 8, 6.0])
    means = np.array([y[x == value].mean() for value in x])
    pure, lack = np.sum((y - means) ** 2), np.sum((means - np.polyval(np.polyfit(x, y, 1), x)) ** 2)
    data = OnData(Sample(x, y))
    found = [data.value(each) for each in (c, SSPE, SSLF, F)]
    assert found == pytest.approx([4, pure, lack, (lack / 2) / (pure / 4)])
