import pytest

from slr_sym import course
from slr_sym.errors import InputError
from slr_sym.proof.namesakes import kept_apart
from slr_sym.publish.front_matter import ALL_SYMBOLS
from slr_sym.symbols import SE, Cov, E, Var, intercept, n, ordinary, slope
from slr_sym.typeset import NOTATIONS, latex, text
from slr_sym.typeset.notation_file import load_notation


@pytest.fixture
def toml(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return tmp_path / "mine.toml"

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_single_symbols_override_a_base(toml, encoding):
    text = "# Größe\r\nbase = 'Kutner'\r\n[symbols]\r\nerror = '$\\xi$'\r\nRSS = 'SSRes'\r\n"
    notation = load_notation(toml(text, encoding))
    assert [notation[role] for role in ("error", "RSS", "slope")] == [r"\xi", r"\mathrm{SSRes}", "b_1"]


def test_greek_may_be_typed(toml):
    assert load_notation(toml("[symbols]\nbeta0 = 'γ_0'"))["beta0"] == r"\gamma _0"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("RSS = 'TSS'", "RSS and TSS would both"),
        ("slop = 'b'", "did you mean slope"),
        ('slope = "\\beta"', "single quotes"),
        ('slope = "\\hat{b}"', "single quotes"),
        (r"slope = '\input{x}'", r"uses \\input"),
        ("slope = 'b_{1'", "brace"),
        ("slope = 'b_1_2'", "doubled"),
        (r"slope = '\hat'", "empty"),
        ("slope = 'b$1'", "character"),
        ("Cov = 'C(#1)'", "must hold #1 and #2"),
        ("Var = 'V #1'", "a name and then brackets"),
        (r"Var = '\input{#1}'", r"uses \\input"),
        ("slope = 3", "text in quotes"),
        ("slope = '<slope>'", "itself"),
        ("[other]", "other is not a setting"),
        ("#" * 200_000, "at most"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named(toml, line, cause):
    with pytest.raises(InputError, match=rf"mine\.toml: .*{cause}"):
        load_notation(toml(f"[symbols]\n{line}\n"))


def test_passing_letters_give_way(toml, write):
    path = toml("[symbols]\nbeta0 = '\\alpha'\nbeta1 = '\\beta'\nintercept = 'a'\nslope = 'b'")
    with pytest.warns(UserWarning, match="is written"):
        text = write("n.tex", notation=path)
    assert r"y_i = \alpha + \beta x_i" in text
    assert r"= 1 - \alpha'" in text
    assert r"\frac{a'}{c} b" in text
    assert r"\beta_1" not in text


@pytest.mark.parametrize("notation", NOTATIONS.values(), ids=NOTATIONS)
def test_the_course_needs_no_primes(notation):
    assert not kept_apart(notation, course.everything(), ALL_SYMBOLS).primed


KUTNER = r"""
base = "kutner"
[symbols]
E = 'E\{#1\}'
Var = '\sigma^2\{#1\}'
Cov = 'σ\{#1, #2\}'
SE = '\sigma\left\{#1\right\}'
estimated_SE = 's\{#1\}'
"""


def test_operators_may_have_kutners_braces(toml):
    notation = load_notation(toml(KUTNER))
    formulas = [Var(slope), Cov(intercept, slope), E(slope), SE(slope), ordinary.estimated_se(slope)]
    assert [text(each, notation) for each in formulas] == ["σ²{b₁}", "σ{b₀, b₁}", "E{b₁}", "σ{b₁}", "s{b₁}"]
    assert latex(Var(slope), notation) == r"\sigma^2\{b_1\}"
    assert latex(E(slope / n), notation) == r"E\left\{\frac{b_1}{n}\right\}"


def test_a_macro_that_nothing_defines_stays_in_latex_and_gives_way_elsewhere(toml):
    with pytest.warns(UserWarning, match=r"no --preamble spells out \\bhat, \\V\{#1\}"):
        notation = load_notation(toml("[symbols]\nslope = '\\bhat'\nVar = '\\V{#1}'"))
    assert latex(Var(slope), notation.in_own_macros()) == r"\V{{\bhat}}"
    assert text(Var(slope), notation) == "Var(β̂₁)"
