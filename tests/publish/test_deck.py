import re
from collections import defaultdict
from decimal import Decimal

import numpy as np
import pytest

import slr_sym as slr
from slr_sym import course
from slr_sym.document.blocks import Chain, Summary
from slr_sym.errors import InputError
from slr_sym.proof.exposition import Exposition
from slr_sym.publish import Sample, stating
from slr_sym.symbols import Var, define, derivation, x_mean, y_mean
from slr_sym.worked.values import known_values

_X = np.linspace(1, 10, 60).round(2)
_NOISE = np.random.RandomState(2).normal(size=60)
FANNED = Sample(_X, (3 + _X + _X * _NOISE / 2).round(2), "Dose", "Response")
EVEN = Sample(_X, (3 + _X + _NOISE).round(2), "Dose", "Response")


def halves(source):
    """The frames before the appendix, and those in it."""
    return [half.split(r"\begin{frame}")[1:] for half in source.split("\\appendix\n")]


def titles(frames):
    return [title for frame in frames for title in re.findall(r"\\frametitle\{(.*)\}", frame)]


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    (path,) = slr.notes(tmp_path_factory.mktemp("deck") / "s.tex", slides=True, data=FANNED)
    return path.read_text("utf-8")


def test_the_core_lecture_fits_a_class_and_runs_from_a_question_to_a_recap(core):
    main, _ = halves(core)
    assert len(main) <= 40 and "uncover" not in core and "shrink" not in core
    assert r"How does \emph{Response} change with \emph{Dose}?" in main[1] and "includegraphics" in main[1]
    assert titles(main)[-1] == "Recap"
    assert all("Recall" in frame for frame in main if "{Proof: " in frame)
    assert 2 <= sum(title.startswith("Proof") for title in titles(main)) <= 4


def test_each_core_result_has_its_meaning_and_a_number(core):
    main, _ = halves(core)
    found = titles(main)
    for result in course.core():
        start = found.index(result.title) + 1
        assert result.meaning and "slrexample" in main[start] + main[start + 1], result.name


def test_every_link_has_a_frame_and_every_proof_leads_back(core):
    main, appendix = halves(core)
    labelled = {re.search(r"label=([\w-]+)", frame)[1]: frame for frame in (*main[1:], *appendix)}
    assert set(re.findall(r"\\hyperlink\{([\w-]+)\}", core)) <= labelled.keys()
    buttons = {
        label: found[1]
        for label, frame in labelled.items()
        if (found := re.search(r"\\hyperlink\{([\w-]+)\}\{\\beamer\w+button", frame))
    }
    forward = {label: target for label, target in buttons.items() if labelled[label] in main}
    assert len(forward) > 20
    assert all(buttons[target] == label and labelled[target] in appendix for label, target in forward.items())


def test_least_squares_with_standard_errors_is_short_and_has_no_tests(write):
    source = write("s.tex", "least-squares", "standard-errors", slides=True, data=FANNED, figures=True)
    assert len(halves(source)[0]) <= 25
    assert not re.search(r"p-value|interval|analysis of variance|R\^2|\$t\$|\$p ", source)
    assert "do not trust the standard errors" in " ".join(source.split())


@pytest.mark.parametrize("options", [{}, {"slides": True}])
def test_least_squares_alone_reports_only_the_line(write, options):
    source = write("n.tex", "least-squares", data=[FANNED, EVEN], **options)
    assert not re.search(r"p-value|interval|tandard error|Mean square|R\^2|RSE|\$p ", source)


@pytest.mark.parametrize("options", [{}, {"slides": True}])
def test_a_p_value_is_doubted_just_where_the_residuals_break_the_model(write, options):
    fanned, even = (" ".join(write("n.tex", "inference", data=d, **options).split()) for d in (FANNED, EVEN))
    assert all(words in fanned for words in ("do not trust this p-value", "Breusch-Pagan", "not constant"))
    assert "trust" not in even and "find nothing clear" in even


@pytest.mark.parametrize(
    ("proofs", "proved"), [("none", []), ("slope_weights, centred-sums", ["sums", "the slope"])]
)
def test_proofs_chooses_the_proofs_of_a_deck(write, proofs, proved):
    main, _ = halves(write("s.tex", "bias", slides=True, proofs=proofs, examples=False))
    shown = {title.split("{")[0].strip() for title in titles(main) if title.startswith("Proof: ")}
    assert len(shown) == len(proved) and all(any(words in each for each in shown) for words in proved)


def test_with_all_proofs_the_appendix_has_none(write):
    _, appendix = halves(write("s.tex", "bias", slides=True, proofs="all", examples=False))
    assert titles(appendix) == ["What was proved and what was cited"]


@pytest.mark.parametrize("name", ["n.tex", "n.md", "n.qmd", "n.html"])
def test_an_article_keeps_the_other_proofs_in_an_appendix(write, name):
    page = write(name, "slope-variance", proofs="slope-variance", examples=False)
    main, _, appendix = page.rpartition("Appendix: the proofs")
    assert "their variance is constant" in main and "their variance is constant" not in appendix
    assert "gather like terms" in appendix and "gather like terms" not in main
    assert "The proof is in" in main and "This proves what" in appendix


def test_a_proof_that_the_notes_do_not_hold_is_refused(write):
    with pytest.raises(InputError, match=r"'leverage'.*slope-weights"):
        write("n.md", "bias", proofs="leverage")


def test_a_result_with_no_slide_text_gets_its_own_opening_and_closing_words(write):
    ratio = define("<slope:r>", y_mean / x_mean)

    @derivation("Mine")
    def mine(page):
        page.say("Join the origin to the means:")
        page.define(ratio)
        page.derive(Var(ratio))
        page.say("Its variance falls as the sample grows.")

    main, appendix = halves(write("s.tex", mine, slides=True, proofs="none"))
    (frame,) = (frame for frame in main if r"\frametitle{Mine}" in frame)
    assert all(words in frame for words in ("Join the origin", "slrresult", "falls as", r"\bar{x} \ne 0"))
    assert "Proof: mine" in titles(appendix)


def test_every_result_of_the_course_says_what_it_means():
    assert [d.name for d in course.everything() if not stating.meaning(d)] == []


def test_a_box_never_repeats_the_one_line_above_it():
    for result in course.core():
        *blocks, box = Exposition().derivation(result)
        last = [block for block in blocks if isinstance(block, Chain)][-1]
        assert isinstance(box, Summary) and box.meaning
        assert [each.source for each in box.results] != [last.result.source]


@pytest.mark.parametrize("options", [{}, {"slides": True}])
@pytest.mark.parametrize("rows", [9, 60])
def test_each_quantity_is_printed_with_one_value(write, options, rows):
    random = np.random.RandomState(rows)
    across = random.uniform(50, 90, rows).round(1)
    sample = Sample(across, (1.37 * across + random.normal(0, 9, rows)).round(2))
    printed = {
        Decimal(each) for each in re.findall(r"\d+\.\d+|\d{4,}", write("n.tex", data=sample, **options))
    }
    roundings = defaultdict(set)
    for quantity, value in known_values(sample).items():
        for number in (each for each in printed if len(each.as_tuple().digits) >= 4):
            if Decimal(abs(float(value))).quantize(number) == number:
                roundings[str(quantity)].add(number)
    assert len(roundings) > 12 and {q: seen for q, seen in roundings.items() if len(seen) > 1} == {}


def test_a_proof_in_the_lecture_shows_every_result_that_it_cites(write):
    main, _ = halves(
        write("s.tex", "inference", "standard-errors", slides=True, proofs="all", examples=False)
    )
    citing = 0
    for frame in main[1:]:
        body, _, foot = frame.partition(r"\slrfoot")
        numbers = r"\\hyperlink\{([\w-]+)\}\{(\(\d+\))\}"
        elsewhere = {each for each in re.findall(numbers, body) if f"label={each[0]}]" not in frame}
        assert elsewhere <= set(re.findall(numbers, foot)), titles([frame])
        citing += bool(elsewhere)
    assert citing > 15
