"""Our expressions in stock SymPy, and stock SymPy's in ours."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import slr_sym as slr
from slr_sym import oracle
from slr_sym.language.nodes import NEW, Column, free_indices, rows, term
from slr_sym.language.walk import domain
from slr_sym.symbols import *  # noqa: F403
from tests import expressions

# ruff: noqa: F405
V = sigma**2 * (1 / n + x_mean**2 / Sxx)
X, Y, C = map(sympy.IndexedBase, "xyc")
K, L, N = sympy.symbols("k l n", integer=True)
stock = slr.to_sympy


def over_rows(summand, index=K):
    return sympy.Sum(summand, (index, 1, N))


def test_numbers_can_be_put_in():
    values = {n: 10, Sxx: 5, x_mean: 1, sigma: 2}
    assert V.subs(values) == sympy.Rational(6, 5)
    assert float(V.subs(values)) == float(V.evalf(subs=values)) == 1.2
    assert sqrt(V).subs(values) == sympy.sqrt(30) / 5
    assert str(V.subs({n: 10})) == "σ² (1/10 + x̄²/Sxx)"
    with pytest.raises(TypeError, match="subs"):
        float(V)


@pytest.mark.parametrize(
    "call",
    [
        lambda: sympy.solve(sympy.Eq(V, 1), sigma),
        lambda: sympy.solve(V - 1, stock(sigma)),
        lambda: sympy.solveset(V - 1, stock(sigma)),
        lambda: sympy.diff(V, sigma),
        lambda: sympy.diff(sympy.exp(V), stock(sigma)),
        lambda: sympy.integrate(V, stock(sigma)),
        lambda: sympy.limit(V, stock(n), sympy.oo),
        lambda: sympy.limit(stock(V), n, sympy.oo),
        lambda: sympy.lambdify([sigma], V),
        lambda: sympy.ccode(V),
        lambda: V.coeff(sigma, 2),
    ],
)
def test_an_algorithm_that_cannot_see_into_a_node_names_the_way_out(call):
    with pytest.raises(slr.InputError, match="to_sympy"):
        call()


def test_sympy_works_on_what_is_converted():
    symbols = [stock(each) for each in (n, Sxx, x_mean, sigma)]
    size, spread, centre, scale = symbols
    assert all(type(part).__module__.startswith("sympy") for part in sympy.preorder_traversal(stock(V)))
    assert sympy.diff(stock(V), scale) == 2 * scale * (1 / size + centre**2 / spread)
    assert sympy.lambdify(symbols, stock(V))(10, 5, 1, 2) == pytest.approx(1.2)
    assert sympy.solve(stock(Eq(Var(y_mean), 1)), scale) == [sympy.sqrt(size)]
    assert stock(Var(slope), heteroscedastic).has(sympy.Sum)


def test_sympys_functions_take_our_expressions():
    assert slr.prove(sympy.Eq(sympy.log(sigma**2), 2 * sympy.log(sigma)))
    assert slr.prove(sympy.Eq(sympy.Abs(slope), sympy.sqrt(slope**2)))


def test_different_quantities_get_different_symbols():
    namesakes = [slope, Model(beta1 * x).slope, constant("slope"), x0, constant("x0"), w[1], column("w")[1]]
    assert len({stock(each) for each in namesakes}) == len(namesakes)
    assert len({str(stock(each)) for each in namesakes}) == len(namesakes)
    assert [term(stock(each)) for each in namesakes] == namesakes
    assert term(sympy.Symbol("Sxx", real=True, nonnegative=True)).definition is None


@pytest.mark.parametrize("assumed", ["negative", "nonpositive"])
def test_a_symbol_is_not_refuted_with_a_value_that_it_cannot_have(assumed):
    symbol = sympy.Symbol("a", **{assumed: True})
    assert slr.prove(Sxx * symbol <= 0).status == "undecided"
    assert slr.prove(Eq(E(slope * symbol), beta1 * symbol))
    assert slr.prove(Sxx * sympy.Symbol("a", real=True) <= 0).status == "refuted"


def test_a_moment_that_depends_on_which_row_is_the_last_is_not_converted():
    with pytest.raises(slr.InputError, match="row n"):
        stock(Cov(e[3], e[n]))


def test_no_two_sums_share_an_index():
    unfolded = stock(h[i, j] * RSS * constant("l"), unfold=True)
    indices = [limit[0] for part in unfolded.atoms(sympy.Sum) for limit in part.limits]
    assert len({index.name for index in indices} - {"i", "j", "l"}) == len(set(indices)) > 10
    for outer in unfolded.atoms(sympy.Sum):
        assert all(set(outer.variables).isdisjoint(s.variables) for s in outer.function.atoms(sympy.Sum))


@pytest.mark.parametrize(
    ("estimator", "variance"),
    [
        (over_rows(Y[K]) / N, sigma**2 / n),
        (over_rows(C[K] * Y[K]), sigma**2 * total(column("c") ** 2)),
        (over_rows((X[K] - over_rows(X[K]) / N) * Y[K]), sigma**2 * Sxx),
        (over_rows(over_rows((X[K] - X[L]) * Y[K], L)), n**2 * sigma**2 * Sxx),
        (sympy.Sum((X[K] - x_mean) * sympy.IndexedBase("Y")[K], (K, 0, n - 1)), sigma**2 * Sxx),
        ((Y[N] - Y[1]) / (X[N] - X[1]), 2 * sigma**2 / (x[n] - x[1]) ** 2),
    ],
    ids=str,
)
def test_an_estimator_in_stock_sympy_is_derived(estimator, variance):
    assert slr.prove(Eq(slr.derive(Var(estimator)).result, variance))


@pytest.mark.parametrize(
    ("estimator", "fault"),
    [
        (sympy.Sum(Y[K], (K, 2, N)), "all the rows"),
        (sympy.Sum(Y[K], (K, 1, sympy.Symbol("m"))), "all the rows"),
        (sympy.Sum(Y[K] - Y[1], (K, 0, N - 1)), "all the rows"),
        (over_rows(Y[K + 1]), "not a row"),
        (over_rows(sympy.IndexedBase("sales")[K]), "call the response y"),
    ],
    ids=str,
)
def test_what_could_be_misread_is_refused(estimator, fault):
    with pytest.raises(slr.InputError, match=fault):
        Var(estimator)


def test_an_index_does_not_pass_for_a_constant():
    variance = slr.derive(Var(over_rows(K * Y[K]))).result
    assert slr.lambdify(variance)(n=4, sigma=2) == 4 * (1 + 4 + 9 + 16)


def test_an_unknown_error_does_not_pass_for_a_constant():
    assert slr.derive(Var(over_rows(sympy.IndexedBase("e")[K]))).status == "undecided"


def _value_in_sympy(converted, data):
    """By stock SymPy alone, which needs only the names of the data."""
    values = {stock(index): row for index, row in data.rows.items()}
    summed = converted.subs(stock(n), data.n).subs(values).doit()
    entries = {}
    for symbol, numbers in data.values.items():
        if isinstance(symbol, Column):
            places = [*range(1, data.n + 1), NEW]
            entries |= {
                stock(symbol[row]): sympy.Rational(v) for row, v in zip(places, numbers, strict=False)
            }
        else:
            entries[stock(symbol)] = sympy.Rational(numbers[0])
    return summed.xreplace(entries)


@pytest.mark.parametrize("unfold", [False, True])
def test_the_round_trip_keeps_the_value(unfold):
    compared = []

    @settings(max_examples=80)
    @given(st.one_of(expressions.rational, expressions.with_roots, expressions.moments))
    def check(expression):
        facts = domain(expression)
        if next(oracle.examples(Eq(expression, 0), ordinary.setting, facts, tries=2), None) is None:
            return
        try:
            converted = stock(expression, unfold=unfold)
        except slr.InputError as refusal:
            assert "cannot be worked out" in str(refusal)
            return
        found = list(oracle.examples(Eq(expression, term(converted)), ordinary.setting, facts, tries=2))
        assert all(example.holds for example in found), f"{expression} came back as {term(converted)}"
        compared.extend(found[:1])

    check()
    assert len(compared) > 40


@pytest.mark.parametrize(
    "value", [slope, h[i, j] * y0, e[i] ** 2, total(lambda m: Delta(i, m) * k[m]), Var(fitted[NEW])], ids=str
)
def test_sympy_gives_an_unfolded_expression_its_value(value):
    example = next(oracle.examples(Eq(value, 0), ordinary.setting))
    assert set(example.data.rows) == set(free_indices(rows(value)))
    assert _value_in_sympy(stock(value, unfold=True), example.data) == example.lhs
