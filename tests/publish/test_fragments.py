"""Bare proofs and fragments, inside documents that somebody else wrote."""

import re
import subprocess

import pytest
from bs4 import BeautifulSoup

import slr_sym as slr
from slr_sym import course
from slr_sym.errors import InputError
from slr_sym.publish import notes

PLAIN = {"fragment": True, "examples": False}


def test_a_bare_proof_defines_its_symbols_and_names_nothing_of_ours():
    proof = slr.derive("slope-variance").latex()
    for definition in (r"y_i = \beta_0 + \beta_1 x_i", r"\bar{x} = ", "S_{xx} = ", "k_i = ", r"= \sigma^2$"):
        assert definition in proof
    assert proof.index(r"\bar{x} = ") < proof.index("S_{xx} = ") < proof.index("k_i = ")
    assert "e_i = y_i" in slr.derive("normal-equations").latex()  # which only its sentences use
    assert r"estimate $\hat{\beta}_1$" in proof
    assert not re.search(r"paragraph|section|\\label|ref\{|slr|slope-weights|Result", proof)


@pytest.mark.parametrize("derivation", course.core(), ids=lambda each: each.name)
def test_a_bare_proof_numbers_just_the_lines_that_it_cites_and_never_as_its_host_does(derivation):
    proof = derivation.latex()
    tags = re.findall(r"\\tag\*\{(.*?)\}", proof)
    cited = re.findall(r"(?<=\s)\([ivx]+\)", re.sub(r"\\tag\*\{.*?\}", "", proof))
    assert sorted(tags) == sorted(set(cited))
    assert not any(lemma.name in proof for lemma in derivation.lemmas if "-" in lemma.name)


@pytest.mark.tex
def test_bare_proofs_share_a_document(tmp_path, compiles):
    subjects = ["slope-variance", "t-statistic", "gauss-markov", "Var(e_i)"]
    proofs = "".join(rf"\begin{{proof}}{slr.derive(each).latex()}\end{{proof}}" for each in subjects)
    host = tmp_path / "host.tex"
    host.write_text(
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb,amsthm}}\begin{{document}}{proofs}\end{{document}}"
    )
    assert compiles(host).count("Proof.") == len(subjects)


def test_a_fragment_holds_only_what_was_asked_for(write):
    text = write("f.md", "slope-variance", fragment=True)
    assert re.findall("^#.*", text, re.MULTILINE) == ["## The variance of the slope"]
    assert "We use the known results" in text and "k_i = " in text
    assert "30$ points simulated" in text  # the example says what its data are


def test_a_fragment_may_state_a_result_that_another_then_cites(write):
    text = write("f.md", "slope-variance", "intercept-variance", proofs="intercept-variance", **PLAIN)
    slope, intercept = text.split("## The variance of the intercept")
    assert "their variance is constant" not in slope and r"\text{(1)}" in slope
    assert "by (1)" in intercept


@pytest.mark.parametrize(
    ("name", "level", "top", "below"),
    [
        ("f.tex", None, r"\section{", r"\subsection{"),
        ("f.tex", 3, r"\subsubsection{", r"\paragraph{"),
        ("f.qmd", None, "## ", "### "),
        ("f.qmd", 1, "# ", "## "),
        ("f.md", 4, "#### ", "##### "),
    ],
)
def test_headings_are_at_the_level_asked_for(write, name, level, top, below):
    topic = write(name, "bias", heading_level=level, **PLAIN)
    assert f"\n{top}Bias" in f"\n{topic}" and f"\n{below}The slope is unbiased" in topic
    assert f"\n{top}The slope is unbiased" in "\n" + write(
        name, "slope-unbiased", heading_level=level, **PLAIN
    )


@pytest.mark.parametrize("name", ["f.tex", "f.md", "f.qmd"])
def test_level_0_has_no_headings(write, name):
    assert not re.search(
        r"^#|section\{|paragraph\{", write(name, "bias", heading_level=0, **PLAIN), re.MULTILINE
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"heading_level": 2}, "needs --fragment"),
        ({"heading_level": 6, "fragment": True}, "from 0 to 5"),
        ({"author": "A", "fragment": True}, "no title"),
        ({"paper": "foolscap"}, "a4 or letter"),
        ({"paper": "letter", "slides": True}, "no --slides"),
    ],
)
def test_options_that_do_not_go_together_are_refused(write, options, cause):
    with pytest.raises(InputError, match=cause):
        write("f.tex", "bias", **options)


@pytest.mark.tex
def test_fragments_of_one_name_that_share_a_lemma_and_a_figure_keep_their_own_numbers(tmp_path, compiles):
    for week in ("one", "two"):
        notes(tmp_path / week / "part.tex", "slope-variance", heading_level=2, **PLAIN)
    host = tmp_path / "host.tex"
    host.write_text(
        r"\documentclass{amsart}\usepackage{amssymb,graphicx}\numberwithin{equation}{section}\begin{document}"
        r"\section{A}\input{one/part}\section{B}\input{two/part}\end{document}"
    )
    text = compiles(host)
    assert re.findall(r"by \((\d\.\d)\)", text) == ["1.1", "1.2", "1.3", "2.1", "2.2", "2.3"]
    assert re.findall(r"Figure (\d) shows", text) == ["1", "2"]


@pytest.mark.tex
def test_two_fragments_in_a_quarto_book(tmp_path, program):
    (tmp_path / "_quarto.yml").write_text(
        "project: {type: book}\nbook: {title: T, chapters: [index.qmd, week.qmd]}\n"
    )
    (tmp_path / "index.qmd").write_text("# Preface\n")
    (tmp_path / "week.qmd").write_text(
        "# Week\n\n$$a = b$$ {#eq-own}\n\n{{< include one/_part.qmd >}}\n\n{{< include two/_part.qmd >}}\n"
    )
    notes(tmp_path / "one" / "_part.qmd", "slope-variance", fragment=True)
    notes(tmp_path / "two" / "_part.qmd", "slope-variance", "t-statistic", fragment=True, heading_level=3)
    run = subprocess.run([program("quarto"), "render"], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert run.returncode == 0 and "WARN" not in run.stderr, run.stderr
    page = BeautifulSoup((tmp_path / "_book" / "week.html").read_text("utf-8"), "html.parser")

    ids = [tag["id"] for tag in page.select("[id]")]
    assert len(ids) == len(set(ids))
    assert [tag.name for tag in page.select("h2, h3") if "variance of the slope" in tag.text] == ["h2", "h3"]
    links = page.select('a.quarto-xref[href*="#eq-"]')
    assert [link.text for link in links[:3]] == ["2.2", "2.3", "2.4"]
    for link in links:
        assert rf"\tag{{{link.text}}}" in page.find(id=link["href"].partition("#")[2]).text
    # A number typed into a formula would be the fragment's, and not the book's.
    assert not any(re.search(r"\\text\{[^}]*\(\d+\)", formula.text) for formula in page.select(".math"))
    pictures = [tmp_path / "_book" / image["src"] for image in page.select("figure img")]
    assert len(pictures) == 3 and all(picture.is_file() for picture in pictures)
