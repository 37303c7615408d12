import re
import sys
from pathlib import Path

import pytest

from slr_sym.errors import InputError
from slr_sym.plain_text import latex_text
from slr_sym.publish import Sample, notes
from slr_sym.publish.pdf import Tex
from slr_sym.typeset import NOTATIONS

pytestmark = pytest.mark.tex
TITLE = r"Week #3: CO₂ & β_1 ~ 5% {a} [b] \x $"
DERIVATIONS = Path(__file__).parents[2] / "derivations"


@pytest.mark.parametrize("notation", NOTATIONS)
def test_the_whole_course_as_an_article(tmp_path, compiles, awkward, notation):
    path = notes(tmp_path / "my notes.tex", everything=True, notation=notation, data=awkward, title=TITLE)[0]
    text = " ".join(compiles(path).split())
    assert "cost_$ & 5% <b>" in text
    assert r"\input{x} Größe" in text


@pytest.mark.parametrize("notation", NOTATIONS)
def test_the_whole_course_fits_on_slides(tmp_path, compiles, notation):
    (path,) = notes(tmp_path / "s.tex", everything=True, slides=True, notation=notation, title=TITLE)
    source = path.read_text(encoding="utf-8")
    assert r"\pause" not in source and "[shrink]" not in source
    assert "What was proved" in compiles(path)


def test_a_slide_reveals_one_step_at_a_click(tmp_path, compiles):
    (path,) = notes(
        tmp_path / "s.tex", "slope-variance", slides=True, clicks=True, quote_lemmas=True, examples=False
    )
    reasons = ["the errors are uncorrelated", "their variance is constant"]
    seen = [
        sum(reason in page for reason in reasons) for page in compiles(path).split("\f") if "Recall" in page
    ]
    assert seen[:3] == [0, 1, 2]


def test_fragments_share_a_document_with_only_the_packages_they_name(tmp_path, compiles, awkward):
    paths = [
        notes(tmp_path / "parts" / f"{name}.tex", notation=name, fragment=True, data=awkward)[0]
        for name in NOTATIONS
    ]
    paths += sorted(DERIVATIONS.glob("*.tex"))
    (packages,) = {
        re.search(r"^% +(\\usepackage.*)", path.read_text(encoding="utf-8"), re.MULTILINE)[1]
        for path in paths
    }
    inputs = "".join(rf"\input{{{path.as_posix()}}}" for path in paths)
    host = tmp_path / "host.tex"
    host.write_text(rf"\documentclass[11pt]{{article}}{packages}\begin{{document}}{inputs}\end{{document}}")
    assert compiles(host).splitlines().count("The variance of the slope") == len(NOTATIONS) + 1


@pytest.mark.parametrize("options", [{}, {"everything": True, "notation": "wooldridge"}, {"slides": True}])
def test_problem_sheets(tmp_path, compiles, awkward, options):
    sheet, solutions = notes(tmp_path / "s.tex", exercises=True, data=awkward, **options)
    assert "Find the mistake" in compiles(sheet)
    assert "Solution" in compiles(solutions)


def test_a_lecturers_files_beside_built_in_results(tmp_path, compiles):
    (path,) = notes(tmp_path / "n.tex", "gauss-markov", *sorted(DERIVATIONS.glob("*.py")), detail="brief")
    assert "A shortcut for the residual sum of squares" in compiles(path)


def test_extreme_data_and_long_names_stay_on_the_page(tmp_path, compiles):
    x = [1.7e9 + k**1.5 for k in range(9)]
    sample = Sample(x, [1e-12 * (k + (-1) ** k) for k in range(9)], "a_long_name_" * 8, "w" * 70)
    assert "Table 3" in compiles(notes(tmp_path / "n.tex", data=sample, digits=6)[0])


@pytest.mark.filterwarnings("ignore:pdfLaTeX has no font")
def test_any_character_compiles(tmp_path, compiles):
    characters = map(chr, [*range(0x2400), 0x4EF7, 0xFB01, 0xFF04, 0x1D6FD, 0x1F600, sys.maxunicode])
    body = "\n\n".join(latex_text(f"a{character}b") for character in characters)
    preamble = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,amsmath,amssymb}"
    (tmp_path / "c.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}", encoding="utf-8")
    assert "a[U+4EF7]b" in compiles(tmp_path / "c.tex")


def test_shell_escape_is_off_and_a_failure_is_named(program):
    program("latexmk")
    check = rb"\ifnum\pdfshellescape=0 \errmessage{no shell}\fi\documentclass{article}\stop"
    with pytest.raises(InputError, match=r"it does not compile: no shell"):
        Tex().pdf(check, {})


def test_a_pdf_is_the_same_each_time_and_leaves_no_litter(tmp_path, program):
    program("latexmk")
    (tmp_path / ".latexmkrc").write_text("die;")
    first = notes(tmp_path / "Größe 5%.pdf", "normal-equations")[0].read_bytes()
    assert first.startswith(b"%PDF") and first.rstrip().endswith(b"%%EOF")
    assert notes(tmp_path / "Größe 5%.pdf", "normal-equations")[0].read_bytes() == first
    assert sorted(path.suffix for path in tmp_path.iterdir()) == ["", "", ".pdf", ".tex"]
