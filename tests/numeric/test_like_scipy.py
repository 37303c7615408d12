"""`linregress` against SciPy's own tests, and against SciPy."""

import inspect
import pickle
import warnings

import numpy as np
import pytest
import scipy
from scipy import stats

import slr_sym as slr
from slr_sym.numeric.like_scipy import LinregressResult

scipy_linregress = stats.linregress
SCIPY_REFUSES_CONSTANT_X = np.lib.NumpyVersion(scipy.__version__) < "1.18.0"
as_scipy_1_17 = pytest.mark.skipif(
    not SCIPY_REFUSES_CONSTANT_X, reason="from 1.18, SciPy divides by zero here"
)
random = np.random.default_rng(4)
X, Y = random.normal(size=(2, 3, 4, 6))
HOLED = np.where(Y > 1.3, np.nan, Y)


def test_scipys_own_tests(monkeypatch):
    theirs = pytest.importorskip("scipy.stats.tests.test_stats")
    monkeypatch.setattr(stats, "linregress", slr.linregress)
    monkeypatch.setattr(theirs, "LinregressResult", LinregressResult)
    monkeypatch.setattr(theirs, "SmallSampleWarning", RuntimeWarning)  # its subclass of that is private
    suite = theirs.TestRegression()
    # Two of them want standard errors of 0 from two points.
    names = [name for name in dir(suite) if name.startswith("test_") and "two_inputs" not in name]
    names = [name for name in names if SCIPY_REFUSES_CONSTANT_X or name != "test_identical_x"]
    assert len(names) >= 14
    for name in names:
        test = getattr(suite, name)
        fixtures = {"xp": np, "dtype": "float64"}  # which its tests take from 1.18
        test(**{wanted: fixtures[wanted] for wanted in inspect.signature(test).parameters})


def outcome(function, *arguments, **options):
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        try:
            result = function(*arguments, **options)
        except ValueError as error:
            return str(error)[:26], None
    return np.array([*result, result.intercept_stderr]), {
        (issubclass(w.category, RuntimeWarning), str(w.message)[:60]) for w in seen
    }


@pytest.mark.parametrize(
    ("x", "y", "options"),
    [
        (X[0, 0], Y[0, 0], {"alternative": "less"}),
        (X[0, 0], Y[0, 0], {"keepdims": True}),
        (X, Y, {}),
        (X[0, 0], Y, {"axis": -1, "keepdims": True}),
        (X, Y, {"axis": (0, 2)}),
        (X, Y, {"axis": None, "keepdims": True}),
        (X, HOLED, {"axis": 2}),
        (X, HOLED, {"axis": 2, "nan_policy": "omit", "alternative": "greater"}),
        (X, HOLED, {"axis": 2, "nan_policy": "raise"}),
        (X, np.ma.masked_invalid(HOLED), {"axis": 2}),
        (X, Y * np.nan, {"nan_policy": "omit"}),
        pytest.param(X[:1], Y[:1], {}, marks=as_scipy_1_17),
        ([1, 2, np.nan, 4], [1, 2, 3, 5], {}),
        ([1, np.nan], [1, 2], {"nan_policy": "omit"}),
        ([np.nan], [1], {}),
        ([1], [1], {}),
        (1, 2, {}),
        pytest.param([1, 1, 1], [1, 2, 3], {}, marks=as_scipy_1_17),
        pytest.param(np.ones((4, 2)), Y[0, :, :2], {}, marks=as_scipy_1_17),
        ([1, 2, 3], [1, 2], {}),
        ([1, 2, 3], [1, 2, 4], {"nan_policy": "ignore"}),
        ([1, 2, 3], [1, 2, 4], {"alternative": "both"}),
    ],
)
def test_it_behaves_as_scipys(x, y, options):
    (ours, our_warnings), (theirs, their_warnings) = (
        outcome(function, x, y, **options) for function in (slr.linregress, scipy_linregress)
    )
    assert our_warnings == their_warnings
    if isinstance(theirs, str):
        assert ours == theirs
    else:
        np.testing.assert_allclose(ours, theirs, 1e-9, strict=True)


def test_its_signature_and_result():
    def shape(function):
        return [(p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()]

    assert shape(slr.linregress) == shape(scipy_linregress)
    result = slr.linregress([1, 2, 3], [1, 2, 4])
    assert pickle.loads(pickle.dumps(result))._asdict() == result._asdict()
    assert result._asdict().keys() == scipy_linregress([1, 2, 3], [1, 2, 4])._asdict().keys()


def test_it_does_not_share_scipys_faults():
    assert np.isnan(slr.linregress([1, 2], [1, 3])[3:]).all()
    assert slr.linregress(np.array([[1], [2], [3]]), [1, 2, 4]).slope == 1.5
    with pytest.raises(ValueError, match="incompatible"):
        slr.linregress([1, 2, 3], [1])
    with pytest.raises(ValueError, match="text"):
        slr.linregress([1, "a", 3], [1, 2, 4])
