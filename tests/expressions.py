"""Random expressions of the language, for property tests."""

from hypothesis import strategies as st

from slr_sym.language.nodes import NEW, Abs, Delta, Log, Sqrt, Total, term
from slr_sym.symbols import (
    RSS,
    Cov,
    E,
    Sxx,
    Sxy,
    Syy,
    Var,
    beta1,
    constant,
    e,
    epsilon,
    h,
    i,
    j,
    n,
    sigma,
    slope,
    w,
    x,
    x_mean,
    y,
    y_mean,
)

c = constant("c")
indices = st.sampled_from([i, j])
any_row = st.sampled_from([i, i, j, j, term(1), n, NEW])


def entries(*columns):
    return st.builds(lambda column, row: column[row], st.sampled_from(columns), any_row)


fixed_leaves = st.one_of(
    st.sampled_from([term(2), term(-3), n, n - 2, c, beta1, sigma, x_mean, Sxx, h[i, j]]),
    entries(x, x, w),
    st.builds(Delta, any_row, any_row),
)
linear_leaves = st.one_of(st.sampled_from([y_mean, slope, Sxy]), entries(y, y, epsilon, e))


def _grow(inner, divisors):
    return st.one_of(
        st.builds(lambda a, b: a + b, inner, inner).map(term),
        st.builds(lambda a, b: a - b, inner, inner).map(term),
        st.builds(lambda a, b: a * b, inner, inner).map(term),
        st.builds(lambda a, b: a / b, inner, divisors.filter(lambda d: d != 0)).map(term),
        st.builds(lambda a: a**2, inner),
        st.builds(Total, indices, inner),
    )


def _kinked(inner):
    return st.one_of(_grow(inner, inner), *(st.builds(kink, inner) for kink in (Sqrt, Abs, Log)))


fixed = st.recursive(fixed_leaves, lambda inner: _grow(inner, inner), max_leaves=4)
leaves = st.one_of(fixed_leaves, linear_leaves, st.sampled_from([Syy, RSS]))
rational = st.recursive(leaves, lambda inner: _grow(inner, inner), max_leaves=7)
with_roots = st.recursive(leaves, _kinked, max_leaves=5)
polynomial = st.recursive(
    st.one_of(linear_leaves, fixed_leaves), lambda inner: _grow(inner, fixed), max_leaves=4
)
_moments = st.one_of(
    st.builds(E, polynomial), st.builds(Var, polynomial), st.builds(Cov, polynomial, polynomial)
)
moments = st.one_of(_moments, st.builds(Total, indices, _moments))
