"""Each expression knows its sort and its shape."""

import pytest

import slr_sym as slr
from slr_sym.course.matrix_form import design, gram, hat, responses
from slr_sym.language.matrices import Inverse, Trace
from slr_sym.language.sorts import Sort
from slr_sym.symbols import E, Eq, Var, e, i, n, sigma, slope, sqrt, total, x, x_mean


@pytest.mark.parametrize(
    ("value", "sort", "shape"),
    [
        (slope, Sort.SCALAR, None),
        (total(x**2) * x[i], Sort.SCALAR, None),
        (Trace(hat), Sort.SCALAR, None),
        (x - x_mean, Sort.COLUMN, None),
        (Var(e), Sort.COLUMN, None),
        (design / sigma, Sort.MATRIX, (n, 2)),
        (sigma**2 * Inverse(gram), Sort.MATRIX, (2, 2)),
        (E(hat @ responses - responses), Sort.MATRIX, (n, 1)),
        (Var(responses), Sort.MATRIX, (n, n)),
    ],
    ids=str,
)
def test_sort_and_shape(value, sort, shape):
    assert (value.sort, value.shape) == (sort, shape)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (Eq(design @ design, gram), "multiply a matrix of shape n × 2 and a matrix of shape n × 2"),
        (Eq(gram + 1, gram), "add a matrix of shape 2 × 2 and a scalar"),
        (Eq(hat, gram), "compare a matrix of shape n × n and a matrix of shape 2 × 2"),
        (Eq(Inverse(design), gram), "invert a matrix of shape n × 2"),
        (Eq(sqrt(design), gram), "root of a matrix of shape n × 2"),
    ],
)
def test_shapes_that_do_not_conform_are_named(claim, message):
    with pytest.raises(slr.InputError, match=message):
        slr.prove(claim)
