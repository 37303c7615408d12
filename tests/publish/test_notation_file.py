import pytest

from slr_sym import course
from slr_sym.errors import InputError
from slr_sym.proof.namesakes import kept_apart
from slr_sym.publish.front_matter import ALL_SYMBOLS
from slr_sym.typeset import NOTATIONS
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
