"""Markdown, Quarto and HTML."""

import html
import json
import os
import re
import subprocess

import pytest
from markdown_it import MarkdownIt

from slr_sym import course
from slr_sym.document.writers.html import mathml
from slr_sym.publish import Sample, notes
from slr_sym.typeset import NOTATIONS

FORMULA = re.compile(r"\$\$.*?\$\$|\$[^$\n]+\$", re.DOTALL)
TITLE = "1. <script>alert(1)</script> *a* [b](c) $x$ {{< include d >}} @e"


def visible(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))


@pytest.mark.parametrize("notation", NOTATIONS)
def test_formulas_survive_markdown_as_github_reads_it(write, notation):
    """GitHub applies Markdown's rules first, and looks for mathematics in what is left."""
    text = write("n.md", everything=True, notation=notation)
    rendered = visible(MarkdownIt().enable("table").render(text.replace("\\\\\n", "\n")))
    assert FORMULA.findall(rendered) == FORMULA.findall(text.replace("\\\\\n", "\n").replace(" \n", "\n"))
    assert not re.search(r"\\operatorname|\\tag|\\begin\{align\*?\}|\\label", text)


@pytest.mark.parametrize("name", ["n.md", "n.html"])
def test_names_and_titles_stay_text(write, awkward, name):
    text = write(name, "slope-estimate", data=awkward, title=TITLE)
    page = MarkdownIt().render(text) if name == "n.md" else text
    assert not re.search("<b>|<script", page)
    assert all(words in visible(page) for words in (awkward.x_name, awkward.y_name, TITLE))


def test_text_inside_a_formula_is_escaped():
    assert "<b>" not in mathml(r"\text{<b>} < 1")


def test_only_a_negative_sign_is_set_close():
    assert mathml(r"a - b = [-1,\; -2] - (-3)").count('<mo form="prefix">−') == 3


def test_quarto_references_all_have_targets(write):
    text = write("n.qmd", everything=True, title=TITLE)
    labels = re.findall(r"\{#((?:eq|sec|tbl)-[\w-]+)", text)
    assert len(set(labels)) == len(labels) > 200
    assert set(re.findall(r"(?<!\\)@([\w-]+)", text)) <= set(labels)
    assert "{{<" not in text


@pytest.mark.tex
def test_quarto_finds_no_shortcode_in_a_title_or_a_name(write, program):
    """Quarto looks for them after pandoc has parsed the page: in each run of text, and in attributes."""
    name = "{{< env HOME >}} {{{< meta a >}}}"
    text = write(
        "n.qmd", "normal-equations", title=TITLE, data=Sample([1, 2, 4], [1, 3, 4], name), figures=True
    )

    def pandoc(*flags):
        return subprocess.check_output(
            [program("pandoc"), "-f", "markdown-smart", *flags], input=text, text=True
        )

    tree = json.loads(pandoc("-t", "json"))
    assert not re.search(r"\{\{<|>\}\}", json.dumps(tree["meta"]))
    alts = re.findall(r'"fig-alt", "([^"]*)"', json.dumps(tree["blocks"], ensure_ascii=False))
    assert alts and all("{{<" not in alt and name in alt.replace("\u2060", "") for alt in alts)
    assert TITLE in visible(pandoc("-s", "--wrap=none", "--mathml"))


@pytest.mark.parametrize("name", ["n.md", "n.qmd"])
def test_no_formula_follows_a_no_break_space(write, tmp_path, name):
    write(name, everything=True, exercises=True)
    texts = [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()]
    assert len(texts) == 2 and not any("\xa0$" in text for text in texts)


@pytest.mark.tex
@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize("options", [{}, {"exercises": True}])
def test_pandoc_converts_every_formula(tmp_path, program, awkward, notation, options):
    for path in notes(
        tmp_path / "n.md", everything=True, notation=notation, data=awkward, figures=False, **options
    ):
        run = subprocess.run([program("pandoc"), "--mathml", path], capture_output=True, encoding="utf-8")
        assert (run.returncode, run.stderr) == (0, "")
        assert awkward.x_name in " ".join(visible(run.stdout).split())


PROBE = """<iframe style="width: %dpx; height: 800px; border: 0" src="n.html" onload="
  const page = this.contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
  const top = (e) => e.getBoundingClientRect().top;
  document.body.textContent = JSON.stringify({
    sideways: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    scrolling: all('.line').filter((e) => e.scrollWidth > e.clientWidth + 2).length / all('.line').length,
    stacked: all('mfrac').every((e) => top(e.firstChild) < top(e.lastChild)),
    pictures: all('img').filter((e) => e.naturalWidth && e.alt.length > 20).length,
    dead: all('a').filter((e) => !page.getElementById(e.hash.slice(1))).length,
    unread: all('math').filter((e) => e.textContent.includes('\\\\')).length,
  })"></iframe>"""


@pytest.mark.tex
@pytest.mark.parametrize("notation", NOTATIONS)
def test_the_page_in_a_browser(tmp_path, program, notation):
    (page,) = notes(tmp_path / "n.html", everything=True, notation=notation)
    assert list(tmp_path.iterdir()) == [page]
    assert not re.search(r'(src|href)="(?!data:|#)|url\(|@import', page.read_text(encoding="utf-8"))
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    pictures = len({title for derivation in course.everything() for title in derivation.figures})
    pictures += 1  # the data with which the matrix part opens
    for width, most_scrolling in ((1200, 0), (375, 0.05)):
        (tmp_path / "probe.html").write_text(PROBE % width)
        command = [program("chromium"), *flags.split(), f"--user-data-dir={tmp_path / 'profile'}"]
        run = subprocess.run(
            [*command, (tmp_path / "probe.html").as_uri()], capture_output=True, text=True, timeout=120
        )
        found = json.loads(visible(run.stdout))
        assert found.pop("scrolling") <= most_scrolling
        assert found == {"sideways": 0, "stacked": True, "pictures": pictures, "dead": 0, "unread": 0}
