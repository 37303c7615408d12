"""LaTeX for sums over some of the rows, for groups and for row numbers."""

import pytest

import slr_sym as slr
from slr_sym.errors import InputError
from slr_sym.symbols import Eq, Var, constant, group_mean, i, subset, total, x, y
from slr_sym.typeset import latex

m = constant("m")


@pytest.mark.parametrize(
    "claim",
    [
        r"\sum_{i=1}^m y_i + \sum_{i=m+1}^n y_i = n \bar y",
        r"\sum_{i \le m} y_i + \sum_{i > m} y_i = n \bar y",
        r"\sum_{i=3}^n 1 = n - 2",
        r"\sum_{i=1}^{n_1} 1 = n_1",
        r"Var(\sum_{i=k+1}^n y_i + \sum_{i=1}^k y_i) = (n - k)\sigma^2 + k\sigma^2",
        r"Var(\sum_{i \in A} y_i) = |A| \sigma^2",
        r"\sum_{i \in A} y_i + \sum_{i \notin A} y_i = \sum y_i",
        r"\sum_{i: x_i > \bar x} y_i + \sum_{x_i \le \bar x} y_i = n \bar y",
        r"\sum_{i: x_i = 1} y_i = \sum x_i y_i \text{ if } x_i \in \{0, 1\}",
        r"\sum_{i=1}^n (2i - 1) = n^2",
        r"Var(\frac{\sum t y_t}{\sum t^2}) = \frac{6\sigma^2}{n(n+1)(2n+1)}",
        r"Var(\bar y_1) = \sigma^2/m \text{ where } \bar y_1 = \frac1m \sum_{i=1}^m y_i, m \le n",
        r"Var(\hat\beta_1) \ge \sigma^2/n \text{ if } -1 \le x_i \le 1",
        r"\sum x_i^2 = n \text{ if } x_i \in \{-1, 1\}",
        r"Cov(y_1, y_2) = \rho\sigma^2 \text{ if } Corr(\epsilon_i, \epsilon_j) = \rho, i \ne j",
        r"SSE = SSPE + SSLF",
        r"\bar x = (n + 1)/2 \text{ where } x_t = t",
        r"\sum_j\sum_i (Y_{ij}-\hat Y_{ij})^2"
        r" = \sum_j\sum_i (Y_{ij}-\bar Y_j)^2 + \sum_j n_j(\bar Y_j-\hat Y_j)^2",
        r"E[\sum_{i=1}^k \sum_{j=1}^{n_i} (y_{ij} - \bar y_{i.})^2] = (n - k)\sigma^2",
        r"\sum_{i=1}^a y_{i\cdot} = N \bar y_{\cdot\cdot}",
        r"\sum_{i=1}^{n_j} (y_{ij} - \bar y_j) = 0",
        r"Var(\bar y) = \frac{\sigma^2}{n^2} \sum_i \sum_j \rho^{|i-j|}"
        r" \text{ if } Cov(\epsilon_i, \epsilon_j) = \sigma^2 \rho^{|i-j|}",
        r"Var(\sum y_i) = \sum_i \sigma_{ii} + 2 \sum_{i=1}^{n-1} \sum_{j=i+1}^n \sigma_{ij}"
        r" \text{ if } Cov(\epsilon_i, \epsilon_j) = \sigma_{ij}",
    ],
)
def test_it_is_proved(claim):
    assert slr.prove(claim).status == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        r"\sum_{i=1}^{n-2} e_i = 0",
        r"\sum_{i=1}^m y_i + \sum_{i=m}^n y_i = n \bar y",
        r"\sum_{i \in A} y_i = \sum_{i \notin A} y_i",
        r"\sum_{j=1}^c \bar y_j = c \bar y",
        r"\sum_j\sum_i (Y_{ij}-\hat Y_{ij})^2"
        r" = \sum_j\sum_i (Y_{ij}-\bar Y_j)^2 + \sum_j (\bar Y_j-\hat Y_j)^2",
        r"\sum_{i \subset A} y_i = \sum_{i \in A} y_i",
        r"\sum_{j=2}^c n_j = n",
        r"\sum_{j=1}^n n_j = n",
        r"\sum_{j=1}^c \sum_{i=1}^{m} y_{ij} = n \bar y",
        r"\sum_{j=1}^c \sum_{i=2}^{n_j} y_{ij} = n \bar y",
        r"\sum_{j=1}^c n_j y_j = n \bar y",
        r"\sum_{j=1}^c j n_j = n (n + 1)/2",
        r"\sum_{i=1}^{n_j} y_{ij} = \sum_{i=1}^{n_j} y_{1j}",
        r"y_{ij} = y_{kj}",
    ],
)
def test_it_is_not_proved(claim):
    assert slr.prove(claim).status != "proved"


@pytest.mark.parametrize(
    "where", [i <= m, i > m, [i > 1, i <= m], x > 0, Eq(x, 1), subset("A"), [i > m, x < 2]], ids=str
)
def test_what_is_printed_is_read_back(where):
    part = total(x * y, where=where)
    verdict = slr.prove(latex(part) + " + n = n + " + latex(part))
    assert slr.prove(Eq(verdict.claim.lhs.args[0], part))


@pytest.mark.parametrize(
    "value",
    [total(y, where=x > 0), Var(total(y, where=i <= m)), total(i * y), total(group_mean(y) ** 2)],
    ids=str,
)
def test_lambdify_names_what_it_cannot_compute(value):
    with pytest.raises(InputError, match=r"some of the rows|number of a row"):
        slr.lambdify(value)
