import re
import subprocess

import pytest

from slr_sym import course
from slr_sym.publish.document import Chain, Document, Heading, Paragraph, Step
from slr_sym.publish.formats import slides
from slr_sym.publish.formats.layout import broken
from slr_sym.publish.formats.measure import size
from slr_sym.typeset import latex


@pytest.fixture(scope="module")
def lines():
    return sorted({latex(step.expression) for d in course.everything() for step in d.steps})


def bare(formula):
    return re.sub(r"\\(left|right|[bB]igg?[lr])|\s", "", formula)


def test_breaking_loses_nothing_and_parts_no_left_from_its_right(lines):
    pieces = {line: broken(line, 12) for line in lines}
    assert sum(len(each) > 1 for each in pieces.values()) > 20
    for line, each in pieces.items():
        assert bare("".join(each)) == bare(line)
        for piece in each:
            assert piece.count(r"\left") == piece.count(r"\right")
            assert piece.count("{") == piece.count("}")


def test_a_line_breaks_outside_brackets_where_it_can():
    assert broken("(a + b + c) + (d + e + f)", 10) == ["(a + b + c)", "+ (d + e + f)"]


def test_a_chain_over_two_frames_restates_where_it_stands():
    steps = tuple(Step(r"\le" if k == 1 else "=", rf"\sum_{{i=1}}^n x_{{{k}}}") for k in range(8))
    _, first, second = slides.frames(Document((), [Heading(2, ("A",), "sec:a"), Chain("y", steps, "eq:a")]))
    ((_, before),), ((_, after),) = first.blocks, second.blocks
    assert (*before.steps, *after.steps[1:]) == steps
    assert after.steps[0] == Step(r"\le", before.steps[-1].latex, ("so far",))
    assert (before.label, after.label) == ("", "eq:a")


def test_the_sentence_that_leads_into_a_chain_shares_its_frame():
    chain = Chain("y", tuple(Step("=", rf"\sum_{{i=1}}^n x_{k}") for k in range(4)), "eq:a")
    text = Paragraph(("This sentence takes up room on the slide. " * 14 + "Hence",))
    _, first, second = slides.frames(Document((), [Heading(2, ("A",), "sec:a"), text, chain]))
    (_, lead), (_, shown) = second.blocks
    assert first.blocks[-1][1].text[-1].endswith(".")
    assert lead.text[-1].endswith("Hence") and shown == chain


@pytest.mark.tex
def test_estimated_widths_are_close_to_texs(lines, program, tmp_path):
    wide = [line for line in lines if size(line).width > 12]
    boxes = "\n".join(rf"\setbox0\hbox{{$\displaystyle {line}$}}\typeout{{W \the\wd0}}" for line in wide)
    source = (
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{boxes}\end{{document}}"
    )
    (tmp_path / "w.tex").write_text(source)
    run = subprocess.run(
        [program("pdflatex"), "-halt-on-error", "w.tex"], cwd=tmp_path, capture_output=True, text=True
    )
    for line, points in zip(wide, re.findall(r"^W ([\d.]+)pt", run.stdout, re.MULTILINE), strict=True):
        assert 0.8 < float(points) / 10 / size(line).width < 1.06, line
