import re
import subprocess

import pytest
from hypothesis import given

from slr_sym import course
from slr_sym.document import slides
from slr_sym.document.blocks import Chain, Heading, Paragraph, Statement, Step
from slr_sym.document.boxes import beside
from slr_sym.document.layout import broken
from slr_sym.document.measure import Typesetter
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Numbered, Prose, prose
from slr_sym.document.text_block import FRAME
from slr_sym.symbols import constant, group, total, x, y
from slr_sym.typeset import NOTATIONS, latex
from tests import expressions

SETTER = Typesetter(NOTATIONS["islr"])


@pytest.fixture(scope="module")
def formulas():
    lines = (step.expression for d in course.everything() for step in d.steps)
    return list(dict.fromkeys([*lines, *(r.statement for d in course.everything() for r in d.results)]))


def pieces(formula, width):
    return [beside(piece).latex for piece in broken(SETTER.displayed(formula), width)]


def bare(formula):
    return re.sub(r"\\(left|right|[bB]igg?[lr])|\s", "", formula)


@pytest.mark.parametrize("notation", NOTATIONS)
def test_the_boxes_spell_what_the_printer_prints(formulas, notation):
    setter = Typesetter(NOTATIONS[notation])
    assert [beside(setter.displayed(each)).latex for each in formulas] == [
        latex(f, notation) for f in formulas
    ]


@given(expressions.with_roots | expressions.moments)
def test_so_do_those_of_any_expression(expression):
    assert beside(SETTER.displayed(expression)).latex == latex(expression)


def test_breaking_loses_nothing_and_parts_no_left_from_its_right(formulas):
    lines = {latex(formula): pieces(formula, 12) for formula in formulas}
    assert sum(len(each) > 1 for each in lines.values()) > 20
    for line, each in lines.items():
        assert bare("".join(each)) == bare(line)
        for piece in each:
            assert piece.count(r"\left") == piece.count(r"\right")
            assert piece.count("{") == piece.count("}")


def test_a_line_breaks_outside_brackets_where_it_can():
    a, b, c, d, e, f = map(constant, "abcdef")
    assert pieces(group(a + b + c) + (d + e + f), 10) == ["(a + b + c)", "+ (d + e + f)"]


def dealt(*blocks):
    return slides.deal(Document(Prose(), [Heading(2, prose("A"), "a"), *blocks]), SETTER, FRAME).main


def numbered(steps, proviso=""):
    source = Numbered()
    source.label = "a"
    return Chain(y[1], tuple(steps), Statement(source, y[1] <= 0), prose(proviso))


def test_a_chain_over_two_slides_restates_where_it_stands_and_keeps_its_proviso():
    chain = numbered((Step("<=" if k == 1 else "=", total(x**k)) for k in range(7)), "if so")
    first, second = dealt(chain)
    (before,), (after,) = first.blocks, second.blocks
    assert (*before.steps, *after.steps[1:]) == chain.steps
    assert after.steps[0] == Step("<=", before.steps[-1].expression, prose("so far"))
    assert (before.result, after.result) == (None, chain.result)
    assert before.proviso == after.proviso == chain.proviso


def test_the_sentence_that_leads_into_a_chain_shares_its_slide():
    chain = numbered(Step("=", total(x**k)) for k in range(4))
    first, second = dealt(
        Paragraph(prose("This sentence takes up room on the slide. " * 14 + "Hence")), chain
    )
    lead, shown = second.blocks
    assert first.blocks[-1].text.words.endswith(".")
    assert lead.text.words.endswith("Hence") and shown == chain


@pytest.mark.tex
def test_estimated_widths_are_close_to_texs(formulas, program, tmp_path):
    wide = [box for box in (beside(SETTER.displayed(formula)) for formula in formulas) if box.width > 12]
    boxes = "\n".join(rf"\setbox0\hbox{{$\displaystyle {box.latex}$}}\typeout{{W \the\wd0}}" for box in wide)
    source = (
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{boxes}\end{{document}}"
    )
    (tmp_path / "w.tex").write_text(source)
    run = subprocess.run(
        [program("pdflatex"), "-halt-on-error", "w.tex"], cwd=tmp_path, capture_output=True, text=True
    )
    for box, points in zip(wide, re.findall(r"^W ([\d.]+)pt", run.stdout, re.MULTILINE), strict=True):
        assert 0.8 < float(points) / 10 / box.width < 1.06, box.latex
