"""Random expressions of the language, for property tests."""

from hypothesis import strategies as st

from slr_sym.language.indicators import Between, Holds
from slr_sym.language.nodes import NEW, Abs, Delta, Log, Sqrt, Times, Total, term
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
    group_mean,
    group_size,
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
    z,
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

# Sums over part of the rows or over groups, and row numbers. Each is summed at once, or little would meet.
m, rho = constant("m"), constant("rho")
sample_rows = st.sampled_from([i, i, j, j, term(1), n])
_limits = st.sampled_from([m, m, n - m, n - 1, term(2), i, j, j - 1, n / 2])
indicators = st.one_of(
    st.builds(lambda row, last: Between(row, term(0), last), sample_rows, _limits),
    st.builds(Between, indices, _limits, _limits),
    st.builds(
        Holds,
        st.sampled_from(["=", "!=", "<", "<=", ">", ">="]),
        st.sampled_from([x[i], x[j], i]),
        st.sampled_from([term(0), term(1), x_mean, x[j], x[NEW], j]),
    ),
    st.builds(lambda a, b: Holds("=", x[a], x[b]), indices, sample_rows),
)
_in_groups = st.builds(
    lambda column, row: column[row], st.sampled_from([group_size(), group_mean(z)]), indices
)
_fixed_parts = st.one_of(indicators, indices, _in_groups, entries(x), st.sampled_from([m, rho ** abs(i - j)]))
_random_parts = st.one_of(entries(y), st.builds(group_mean(y).__getitem__, indices))
_divisors = st.sampled_from([term(1), term(1), group_size()[i], group_size()[j], x[i], x[j] - z[i]])


def _summed(*factors):
    def build(some, divisor, outer, order):
        inner = Total(order[0], Times(*some) / divisor)
        return inner if outer is None else Total(order[1], outer * inner)

    outside = st.one_of(st.none(), _fixed_parts)
    return st.builds(build, st.tuples(*factors), _divisors, outside, st.permutations([i, j]))


_any_part = st.one_of(_fixed_parts, _random_parts)
partial_sums = st.one_of(_summed(indicators, _any_part), _summed(_any_part, _any_part, _any_part))
_partial_linear = _summed(_fixed_parts, _random_parts)
partial_moments = st.one_of(
    st.builds(E, _summed(_fixed_parts, _random_parts, _random_parts)),
    st.builds(Var, _partial_linear),
    st.builds(Cov, _partial_linear, _random_parts),
)
