import re
from decimal import Decimal

import numpy as np
import pytest

import slr_sym as slr
from slr_sym import course
from slr_sym.document.blocks import Chain
from slr_sym.document.numbering import walk
from slr_sym.document.printer import PagePrinter
from slr_sym.document.writers.terminal import Terminal
from slr_sym.errors import InputError
from slr_sym.publish import Sample, notes
from slr_sym.publish.attached import Illustrator, worked_example
from slr_sym.publish.lecture import Lecture
from slr_sym.publish.selection import Selection
from slr_sym.typeset import NOTATIONS
from slr_sym.worked.sample import BUILT_IN


def test_every_core_result_has_an_example(awkward):
    assert [d.name for d in course.core() if not worked_example(d, awkward, 4)] == []


def arithmetic(latex):
    """What a student gets by keying the printed numbers into a calculator."""
    code = re.sub(r"\\(left|right|[bB]ig[lr])", "", latex).replace(r"\times", "*").replace("^", "**")
    code = code.replace(r"\frac{", "((").replace("}{", ")/(").replace(r"\sqrt{", "root((")
    code = re.sub(r"\*\*\{", "**((", code).replace("}", "))")
    code = re.sub(r"(?<=[\d)]) +(?=\(|root)", "*", code)
    code = re.sub(r"[\d.]+", r"D('\g<0>')", code)
    return eval(code, {"D": Decimal, "root": Decimal.sqrt})


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (2000, -1), (1e6, 1e-3), (0, 1e20)])
def test_the_printed_numbers_give_the_printed_value(offset, scale):
    random = np.random.default_rng(3)
    x = offset + random.uniform(0, 10, 12)
    sample, printer = Sample(x, scale * (x + random.normal(size=12))), PagePrinter(NOTATIONS["islr"])
    blocks = walk([panel for d in course.everything() if (panel := worked_example(d, sample, 4))])
    lines = [
        printer.print(step.expression).split(" = ")
        for block in blocks
        if isinstance(block, Chain)
        for step in block.steps
    ]
    lines = [stages for stages in lines if len(stages) == 3]
    assert len(lines) > 30
    for _, numbers, value in lines:
        mantissa = Decimal(value.split()[0])
        last_place = arithmetic(value) / mantissa * Decimal(1).scaleb(mantissa.as_tuple().exponent)
        assert abs(arithmetic(numbers) - arithmetic(value)) <= abs(last_place) / 2, (numbers, value)


def test_the_advertising_lecture(shared, write):
    table = np.genfromtxt(shared / "data/Advertising.csv", delimiter=",", names=True)
    samples = [Sample(table[name], table["Sales"], name, "Sales") for name in ("TV", "Radio", "Newspaper")]
    text = write("n.tex", data=samples)
    for expected in (
        r"\widehat{\text{Sales}} = \underset{(0.4578)}{7.033} + \underset{(0.002691)}{0.047537}",
        r"[6.130,\; 7.935]",
        r"[6.117,\; 7.948]",
        r"1.467 \times 10^{-42}",
        *("0.6119", "0.3320", "0.05212"),
    ):
        assert expected in text
    assert "calculation by hand, with" not in text


def test_a_falling_line_is_written_with_a_minus(write):
    text = write("n.tex", data=Sample([1, 2, 3, 5], [9, 8.5, 6, 2]))
    assert r"\hat{y} = 11.44 - 1.8429 \, x" in text
    assert not re.search(r"[+-] +-|\de[-+]\d", re.sub("%.*", "", text))
    assert r"Sum & $11$ & $25.5$ & $0.00$ & $0.000$ & $8.750$ & $-16.125$ & $30.6875$" in text


@pytest.mark.parametrize("y", [[1, 3], [2, 4, 6], [5, 5, 5]])
def test_a_perfect_fit_is_explained_and_not_tested(write, y):
    text = write("n.md", data=Sample(range(len(y)), y), everything=True)
    assert "nothing to test" in text
    assert not re.search(r"undefined|infty|nan\b|We reject", text)


def test_a_selection_brings_its_lemmas_in_order(write):
    titles = re.findall(r"^### \S+ (.*)", write("n.md", "slope-variance", examples=False), re.MULTILINE)[2:]
    assert titles == [d.title for d in course.core() if d.title in titles]
    assert {slr.derive(name).title for name in ("centred-sums", "slope-weights")} < set(titles)
    assert slr.derive("intercept-variance").title not in titles


def test_quoted_lemmas_are_stated_with_the_names_they_use(write):
    text = write("n.md", "slope-variance", quote_lemmas=True)
    assert r"k_i = \frac{x_i - \bar{x}}{S_{xx}}" in text
    assert slr.derive("slope-weights").title + "\n" not in text


def test_brief_chains_are_shorter_and_reach_the_same_results(write):
    full, brief = (write(f"{detail}.tex", detail=detail) for detail in ("full", "brief"))
    assert brief.count("&=") < full.count("&=")
    assert re.findall(r"\\label\S*", brief) == re.findall(r"\\label\S*", full)


def test_cited_is_never_shown_as_proved(write):
    text = write("n.tex", everything=True, examples=False)
    boxes = re.findall(r"\\begin\{slrresult\}.*?\\end\{slrresult\}", text, re.DOTALL)
    for derivation, box in zip(course.everything(), boxes, strict=True):
        assert ("Cited:" in box) == bool(derivation.cited) != ("Proved" in box)
        restated = derivation.conclusions if r"\begin{gather*}" in box else []
        assert box.count(r"cited\end{slrreason}") == sum(bool(result.cited) for result in restated)


def test_a_cited_law_keeps_its_hypothesis(write):
    assert r"\text{if }\beta_1 = 0\text{; cited}" in write("n.md", "f-test", quote_lemmas=True)


def test_the_account_lists_what_a_quoted_law_cites(write):
    @slr.proof.derivation("Refers to a law")
    def refers(page):
        page.say("Compare {}.", slr.derive("t-statistic").main)

    text = write("n.md", refers, quote_lemmas=True)
    assert "Cochran's theorem" in text and "*Normal*" in text and "No derivation cites" not in text


def test_a_whole_lecture_can_be_written_for_a_terminal():
    notation, drawing = NOTATIONS["islr"], Illustrator("svg", False, 4, print)
    options = {"brief": False, "digits": 4, "examples": True, "quote_lemmas": True, "hand_rows": 5}
    lecture = Lecture(Selection(["slope-variance"]), [BUILT_IN], notation, drawing, **options)
    text = " ".join(Terminal(lecture.document(""), notation).render().split())
    for words in ("Setup -----", "Mean zero: E[εᵢ] = 0", "= 1/68.77 = 0.01454", "Figure 1. The slopes of"):
        assert words in text


def test_a_change_of_model_is_announced(write):
    models = re.findall(
        r"\*\*Model\.\*\* (.*)", write("n.md", "mean-unbiased", "slope-unbiased", examples=False)
    )
    assert [model.split("$")[1] for model in models] == [
        r"y_i = \mu + \varepsilon_i",
        r"y_i = \beta_0 + \beta_1 x_i + \varepsilon_i",
    ]


@pytest.mark.parametrize(
    ("notation", "foreign"),
    [("kutner", r"RSS|TSS|\\hat\{\\beta|x_i"), ("wooldridge", "RSS|TSS|varepsilon|S_{xx}")],
)
def test_all_of_it_follows_the_notation(write, notation, foreign):
    assert not re.search(foreign, write("n.tex", everything=True, notation=notation))


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("n.docx", {}, "must end in"),
        ("n.md", {"slides": True}, "beamer"),
        ("n.pdf", {"fragment": True}, "part of a document"),
        ("n.tex", {"digits": 0}, "digits"),
        ("n.tex", {"detail": "some"}, "full or brief"),
        ("n.tex", {"notation": "kutnr"}, "choose from"),
        ("n.tex", {"data": Sample([1, 1, 1], [1, 2, 3])}, "constant|equal|same"),
        ("n.tex", {"data": Sample([0, 1e200, 3e200], [1, 2, 3])}, "units"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(tmp_path, name, options, cause):
    with pytest.raises(InputError, match=cause):
        notes(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
