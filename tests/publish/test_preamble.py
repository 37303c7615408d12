"""Notes under the lecturer's own class, packages, macros and theme."""

import re
import subprocess

import pytest

from slr_sym.errors import InputError
from slr_sym.publish import notes
from slr_sym.publish.output import Output
from slr_sym.publish.preamble import Preamble
from slr_sym.publish.room import measured
from slr_sym.symbols import Cov, E, Var, intercept, ordinary, slope
from slr_sym.typeset import text
from slr_sym.typeset.notation_file import load_notation

MACROS = r"""
\usepackage{bm}
\DeclareMathOperator{\E}{\mathbb{E}}
\newcommand{\Var}[1]{\mathrm{V}\!\left[#1\right]}  % not \newcommand{\Var}{wrong}
\newcommand{\Cov}[2]{\operatorname{C}\left\{#1,#2\right\}}
\def\bhat{\ensuremath{\tilde b_1}}
\newcommand*\ssq{{\bm v}^2}
"""
NOTATION = r"""
[symbols]
E = '\E'
Var = '\Var'
Cov = '\Cov{#1}{#2}'
slope = '\bhat'
s_squared = '\ssq'
"""
AWKWARD = r"Ó «R&D» #1 50% \x_y"


@pytest.fixture
def save(tmp_path):
    def save(name, content, encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_whole_notes_serve_as_a_preamble(save, encoding):
    head = "% \\documentclass{no} \\begin{document}\n\\documentclass[\n 12pt,\n a4paper]\n{report} % Größe"
    content = f"{head}\n\\begin{{document}}\\section{{Mine}}".replace("\n", "\r\n")
    preamble = Preamble(save("mine.tex", content, encoding))
    assert (preamble.text, preamble.classes, preamble.paper) == (head, ["report"], "a4")


def test_macros_are_written_out_for_formats_that_lack_them(save):
    save("shared/macros.tex", MACROS)
    preamble = Preamble(save("week/mine.tex", r"\input{../shared/macros}"))
    notation = load_notation(save("mine.toml", NOTATION), preamble.expand)
    shown = [Var(slope), Cov(intercept, slope), E(ordinary.s_squared**2)]
    assert [text(each, notation) for each in shown] == ["V[b̃₁]", "C{β̂₀, b̃₁}", "𝔼[(v²)²]"]


def test_latex_keeps_the_macros_and_html_has_none(save, write):
    options = {"preamble": save("mine.tex", MACROS), "notation": save("mine.toml", NOTATION)}
    assert r"\Var{{\bhat}} &= " in write("f.tex", "slope-variance", fragment=True, **options)
    assert not re.search(r"\\(Var|bhat|E)\b", write("n.html", "slope-variance", **options))


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (r"\documentclass{beamer}", {}, "give --slides"),
        (r"\documentclass{article}", {"slides": True}, "needs beamer"),
        (r"\documentclass[a4paper]{article}", {"paper": "letter"}, "asks for a4 paper"),
        ("\n\\newcommand{\\a}{\\mathbf{a}\n", {}, "line 2 is never closed"),
        ("% nothing\n", {}, "holds no preamble"),
        ("%PDF-1.5", {}, "not a LaTeX source"),
        ("%" * 1_000_001, {}, "at most"),
        (r"\input{n}", {"force": True}, "is your preamble"),
    ],
    ids=range(8),
)
def test_a_fault_is_named_and_nothing_is_lost(save, write, content, options, cause):
    mine = save("n.tex", "% mine")
    with pytest.raises(InputError, match=cause):
        write("n.tex", "bias", preamble=save("mine.tex", content), **options)
    assert mine.read_text() == "% mine"


def test_without_tex_the_lines_are_short_and_a_warning_says_why(save, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    preamble = Preamble(save("mine.tex", r"\documentclass[twocolumn]{article}"))
    with pytest.warns(UserWarning, match="was not measured.*needs pdflatex"):
        room, _ = measured(Output(tmp_path / "n.tex", preamble=preamble), 1)
    assert room.in_columns and room.width < 22


@pytest.mark.parametrize("name", ["n.tex", "n.md", "n.qmd", "n.html"])
def test_an_author_and_a_date_stay_text(write, name):
    page = write(name, "centred-sums", author=r"Ann <b>\input{x}", date="Week *3*")
    assert "Ann" in page and "Week" in page
    assert "<b>" not in page and (name == "n.html" or not re.search(r"(?<!\\)\\input|\*3\*", page))


@pytest.mark.tex
def test_tex_measures_the_text_block(save, tmp_path, program):
    program("pdflatex")
    content = r"\documentclass{article}\usepackage[textwidth=300pt,textheight=500pt]{geometry}"
    room, _ = measured(Output(tmp_path / "n.tex", preamble=Preamble(save("mine.tex", content))), 1)
    assert (room.width, room.height) == pytest.approx((30, 50), abs=0.2)


@pytest.mark.tex
@pytest.mark.parametrize(
    "content",
    [
        r"\documentclass[twocolumn]{article}\usepackage{amsmath}\usepackage[latin1]{inputenc}",
        r"\documentclass[12pt]{amsart}\usepackage[dvipsnames]{xcolor}\newtheorem{example}{Example}",
        r"\documentclass{report}\usepackage[fleqn]{amsmath}\usepackage{mathpazo}\usepackage[margin=5cm]{geometry}",
        r"\documentclass{beamer}\usetheme{Berkeley}",
    ],
    ids=["columns", "amsart", "report", "beamer"],
)
def test_the_layout_fits(save, tmp_path, compiles, content):
    (path,) = notes(
        tmp_path / "n.tex",
        "t-statistic",
        preamble=save("mine.tex", content + MACROS),
        notation=save("mine.toml", NOTATION),
        slides="beamer" in content,
        quote_lemmas=True,
        figures=False,
        date=AWKWARD,
    )
    page = compiles(path)
    assert "#1 50%" in page and "Section 0." not in page


@pytest.mark.tex
def test_a_preamble_redefines_boxes_and_reasons_and_reads_its_own_files(save, tmp_path, program):
    program("latexmk")
    save("mine/look.sty", r"\newenvironment{slrreason}{WHY:}{}\author{Kept}")
    preamble = save(
        "mine/mine.tex", MACROS + r"\usepackage{look}\renewenvironment{slrresult}[1]{\par BOXED #1}{}"
    )
    pdf, _ = notes(
        tmp_path / "out" / "n.pdf", "slope-variance", preamble=preamble, paper="letter", quote_lemmas=True
    )
    page = subprocess.run([program("pdftotext"), pdf, "-"], capture_output=True, encoding="utf-8").stdout
    assert all(words in page for words in ("WHY:the errors are uncorrelated", "BOXED What", "Kept"))
    assert (
        "(letter)" in subprocess.run([program("pdfinfo"), pdf], capture_output=True, encoding="utf-8").stdout
    )
    assert sorted(path.name for path in preamble.parent.iterdir()) == ["look.sty", "mine.tex"]


@pytest.mark.tex
def test_a_preamble_that_does_not_compile_is_blamed(save, tmp_path, program):
    program("pdflatex")
    with pytest.raises(
        InputError, match=r"mine\.tex: it does not compile: Undefined control sequence.*\\oops"
    ):
        notes(tmp_path / "n.pdf", "centred-sums", preamble=save("mine.tex", r"\oops"))
    assert not (tmp_path / "n.tex").exists()


@pytest.mark.tex
def test_a_figure_follows_the_sentence_that_points_to_it(tmp_path, compiles):
    (path,) = notes(tmp_path / "n.tex", "least-squares")
    pieces = re.findall(r"Figure (\d) shows(.*?)Figure \1\.", compiles(path), re.DOTALL)
    assert len(pieces) >= 2
    for _, between in pieces:  # only the picture's own labels, and no step or heading
        assert not re.search(r"by \(\d+\)|^\d\.\d\n+[A-Z][a-z]+ [a-z]+ ", between, re.MULTILINE)
