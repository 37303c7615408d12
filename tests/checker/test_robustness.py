"""Any input gives findings or a clear error, and a false claim is never proved."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slr_sym import oracle
from slr_sym.checker import Status, check
from slr_sym.errors import InputError
from slr_sym.language.nodes import Relation
from slr_sym.proof import ordinary
from slr_sym.reader import pose, prove_latex
from slr_sym.typeset import latex
from tests import expressions

GOOD = r"$\hat\beta_1 = S_{xy}/S_{xx}$"


@pytest.mark.parametrize(
    ("hostile", "cause"),
    [
        (r"\newcommand{\a}{\a\a} $\a = 1$", "limit"),
        (r"\def\a#1{\a{#1#1}} $\a x = 1$", "limit"),
        ("$x = " + "{" * 10_000 + "1" + "}" * 10_000 + "$", "limit"),
        ("$x = " + "{" * 5_000 + "1" + "}" * 5_000 + "$", "limit"),
        ("$x = " + "(" * 900 + "1" + ")" * 900 + "$", "limit"),
        ("$x = " + "-" * 900 + "1$", "limit"),
        ("$x = " + r"\hat" * 900 + " y$", "limit"),
        ("$x = y" + "'" * 900 + "$", "limit"),
        ("$RSS = " + r"\sum " * 900 + "x_i$", "limit"),
        ("$RSS = 1" + "/n" * 900 + "$", "limit"),
        (r"$\bar x^{10^{10}} = RSS$", "limit"),
        (r"$RSS = " + "9" * 1500 + "$", "limit"),
        (r"$(((((((((RSS + x_i)^4)^4)^4)^4)^4)^4)^4)^4)^4 = TSS$", "limit"),
        ("$a_0 = RSS$" + "".join(f" $a_{{{k + 1}}} = a_{{{k}}} a_{{{k}}}$" for k in range(30)), "limit"),
        ("$RSS = 1\n\n", "missing"),
    ],
    ids=lambda value: value[:24],
)
def test_hostile_input_meets_a_limit_and_the_rest_goes_on(checked, hostile, cause):
    *earlier, last = checked(f"{hostile}\n{GOOD}", ".tex")
    assert any(finding.status == "undecided" and cause in finding.detail for finding in earlier)
    assert last.status == "proved"


PIECES = r"""
x y _i _1 _{xx} ^2 ^ _ { } ( ) [ ] | = = = + - / , . & \\ $ $$ % ` 0 2 n S RSS SSR E Var Cov SE e s t h k
\hat \bar \beta \beta_1 \sigma \mu \epsilon \sum \prod \frac \sqrt \log \exp \partial \dots \left \right
\text{ \pm \sim \le \ne \mid \quad \begin{align} \end{align} \begin{array} \end{array} \def\a \a #1
\newcommand \over ' β ŷ ² √ if
"""
soup = st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\n\n"]), max_size=25).map(" ".join)

SYMBOLS = r"""
x x_i y_j y x_0 x_n \bar{x} \hat{y}_i e_i h_{ij} c_i a n 0 2 b_1 \beta_0 \hat\beta \sigma \mu s t r R RSS
SSR S_{xx} w_i \sigma_i \epsilon_i Q(a,b) RSS(a,b_1) \hat{y}(x) S_{b_1} x_{c,i} RSS_c \tilde\beta_1 \dots
"""
SHAPES = r"""
#+# #-# #\,# #/# \frac{#}{#} (#)^2 \sum{#} \sum_j{#} \prod{#} \sqrt{#} |#| E(#) E[#|x] Var(#) Cov(#,#)
SE(#) \overline{#} \log(#) \exp(#) \frac{\partial}{\partial{#}}(#) N(#,#) #\pm{#} s\{#\} {#}^{#}
"""
formula = st.recursive(
    st.sampled_from(SYMBOLS.split()),
    lambda inner: st.builds(
        lambda shape, a, b: shape.replace("#", a, 1).replace("#", b),
        st.sampled_from(SHAPES.split()),
        inner,
        inner,
    ),
    max_leaves=4,
)
statement = st.builds(
    "{} ${} {} {}$.".format,
    st.sampled_from(["", "If", "Suppose", "where", "\n\n# Next\n\n", r"$y_i = \beta_1 x_i + u_i$"]),
    formula,
    st.sampled_from(["=", "=", "=", r"\le", r"\sim"]),
    formula,
)


@settings(max_examples=150)
@given(
    st.one_of(soup, soup.map("${}$".format), st.text(max_size=40).map("${}$".format)),
    st.sampled_from([".tex", ".md"]),
)
def test_any_text_gives_findings_or_a_clear_error(tmp_path_factory, text, suffix):
    path = tmp_path_factory.getbasetemp() / f"fuzz{suffix}"
    path.write_text(text, encoding="utf-8")
    assert all(finding.status in Status and finding.line >= 1 for finding in check(path))
    assert prove_latex(text).status in ("proved", "refuted", "undecided")


@given(st.lists(statement, min_size=1, max_size=3).map(" ".join))
def test_any_mathematics_gives_findings(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "fuzz.md"
    path.write_text(text, encoding="utf-8")
    findings = check(path)
    assert findings
    assert all(finding.detail for finding in findings if finding.status != "proved")


@settings(max_examples=150)
@given(
    st.one_of(expressions.rational, expressions.with_roots, expressions.moments),
    st.sampled_from(["islr", "kutner"]),
)
def test_the_reader_undoes_the_printer(expression, notation):
    printed = latex(expression, notation)
    try:
        read = pose(printed).expression
    except InputError as error:
        assert "limit" in str(error), printed
        return
    assert oracle.counterexample(Relation(read, "=", expression), ordinary.setting, tries=3) is None, printed


@given(expressions.rational, expressions.rational)
def test_a_claim_is_proved_only_if_it_is_true(left, right):
    claim = Relation(left, "=", right)
    if prove_latex(latex(claim)):
        assert oracle.counterexample(claim, ordinary.setting) is None
