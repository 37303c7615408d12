"""Finding the formulas in each kind of file, on their right lines."""

import json

import pytest

from slr_sym.checker import check
from slr_sym.errors import InputError

TRUE, FALSE = r"\hat\beta_1 = S_{xy}/S_{xx}", r"\hat\beta_1 = S_{xy}/S_{yy}"


def places(findings):
    return [(finding.line, finding.status[0]) for finding in findings]


@pytest.mark.parametrize("suffix", [".tex", ".md"])
@pytest.mark.parametrize(
    "container",
    [
        "$%s$",
        "$$%s$$",
        r"\(%s\)",
        r"\[%s\]",
        r"\begin{equation*}%s\label{eq:a}\end{equation*}",
        r"\begin{alignat}{1}%s\tag{3}\end{alignat}",
        r"$$\begin{array}{ll}%s\end{array}$$",
        r"$$\left\{\begin{array}{l}%s\end{array}\right.$$",
        r"$$\begin{cases}%s\end{cases}$$",
        r"$$\boxed{%s}\;.$$",
        r"$${\color{red} %s} \quad \text{by definition}$$",
        r"$$%s (\#eq:slope)$$",
    ],
)
def test_containers(checked, container, suffix):
    assert places(checked(f"Text.\n\n{container % TRUE}\n\n{container % FALSE}\n", suffix)) == [
        (3, "p"),
        (5, "r"),
    ]


@pytest.mark.parametrize(
    "container",
    [
        "```math\n%s\n```",
        "```{math}\n:label: a\n%s\n```",
        "\n{math}`%s`",
        "\n$`%s`$",
        "\n%s",
        "> $$\n> %s\n> $$",
    ],
)
def test_markdown_containers(checked, container):
    (finding,) = checked(f"Text.\n\n{container % FALSE}\n\nMore.")
    assert (finding.status, finding.latex) == ("refuted", FALSE)


def test_each_link_is_on_the_line_of_its_sign(checked):
    text = r"""\begin{align}
        S_{xx} &= \sum (x_i - \bar x)^2 && \text{since $\bar e = 0$} \\[2pt]
        &= \sum x_i^2
           - 2 \bar x \sum x_i \\
        &\qquad + n \bar x^2 \\
        &\overset{(1)}{=} \sum x_i^2 - \bar x^2 = \\
        &= S_{xx} + (n - 1) \bar x^2, \\
        -S_{xy} &= -\sum x_i (y_i - \bar y)
    \end{align}
    \[ = \cdots = n \bar x \bar y - \sum x_i y_i \]"""
    assert sorted(places(checked(text, ".tex"))) == [
        (2, "p"),
        (2, "p"),
        (3, "p"),
        (6, "r"),
        (7, "p"),
        (8, "p"),
        (10, "p"),
    ]


@pytest.mark.parametrize(
    ("suffix", "hidden"),
    [
        (".tex", "% $X$"),
        (".tex", "\\begin{verbatim}\n$X$\n\\end{verbatim}"),
        (".tex", r"\verb|$X$| costs \$5"),
        (".tex", r"\iffalse $X$ \fi"),
        (".Rnw", "<<a, echo=FALSE>>=\nd$x <- '$X$'\n@"),
        (".Rmd", "```{r}\nd$x <- '$X$'\n```"),
        (".qmd", "~~~python\n'$X$'\n~~~"),
        (".md", "`$X$` and <!-- $$X$$ --> cost $5 or $10"),
        (".md", "Code:\n\n    y_1 = beta_1 * x\n"),
    ],
)
def test_comments_and_code_are_skipped(checked, suffix, hidden):
    text = hidden.replace("X", FALSE) + f"\n\n${TRUE}$"
    assert places(checked(text, suffix)) == [(text.count("\n") + 1, "p")]


def test_inline_code_is_never_run_or_half_read(checked):
    assert places(checked(r"$\hat\beta_1 = S_{xy}/S_{xx} + `r stop(d$x)`$", ".Rmd")) == [(1, "u")]
    assert places(checked(r"$\hat\beta_1 = S_{xy}/S_{xx} + \Sexpr{stop()}$", ".Rnw")) == [(1, "u")]


def test_a_notebook_gives_lines_of_the_file(checked):
    cells = [
        {"cell_type": "markdown", "source": ["It costs $$\n"]},
        {"cell_type": "code", "source": [f"'${FALSE}$'"]},
        {"cell_type": "markdown", "source": ["$$\n", FALSE + "\n", "$$"]},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    line = max(number for number, line in enumerate(text.splitlines(), 1) if "S_{yy}" in line)
    assert places(checked(text, ".ipynb"))[-1:] == [(line, "r")]


def test_macros_come_from_included_files_too(checked, tmp_path):
    (tmp_path / "macros.tex").write_text(
        r"""\newcommand{\bh}[1][1]{\hat\beta_{#1}} \def\ss#1#2{S_{#1#2}} \let\m\overline
        \DeclareMathOperator{\vr}{Var} \newcommand\be{\begin{equation}} \newcommand\ee{\end{equation}}
        \DeclarePairedDelimiter\of{(}{)} \NewDocumentCommand\sq{m}{#1^2}"""
    )
    (tmp_path / "chapter.tex").write_text("\n" + r"$\bh[0] = \m y + \bh \m x$")
    findings = checked(r"\input{macros} \be \vr\of*{\bh} = \sq\sigma/\ss xx \ee \include{chapter}", ".tex")
    assert places(findings) == [(1, "p"), (2, "r")]
    assert (findings[1].file, findings[1].latex) == (
        str(tmp_path / "chapter.tex"),
        r"\bh[0] = \m y + \bh \m x",
    )


def test_markdown_macros(checked):
    assert places(checked("\\newcommand{\\b}{\\hat\\beta_1}\n$$\\def\\S{S_{xx}}$$\n$\\b = S_{xy}/\\S$")) == [
        (3, "p")
    ]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("cp1252", "\r")])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    path = tmp_path / "notes.md"
    path.write_bytes(f"Größe – naïve{newline}$R² = RSS/TSS${newline}".encode(encoding))
    assert places(check(path)) == [(2, "r")]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".tex", f"${FALSE}$ % slr-sym: ignore\n${FALSE}$"),
        (".tex", f"% slr-sym: ignore\n\\[ {FALSE} \\] ${FALSE}$"),
        (".md", f"<!-- slr-sym: ignore -->\n\n$$\n{FALSE}\n$$\n\n${FALSE}$"),
        (".md", f"${FALSE}$ and ${FALSE}$ <!-- slr-sym: ignore -->"),
    ],
)
def test_a_comment_silences_one_finding(checked, suffix, text):
    first, second = checked(text, suffix)
    assert (first.status, first.detail[:8], second.status) == ("undecided", "silenced", "refuted")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("notes.docx", b"", "must be"),
        ("notes.ipynb", b"{", "not a Jupyter notebook"),
        ("notes.ipynb", b'{"cells": [{"cell_type": "markdown", "source": 3}]}', "not a Jupyter notebook"),
        ("notes.tex", b"a" * 10_000_001, "limit of 10 MB"),
    ],
    ids=["suffix", "json", "cells", "size"],
)
def test_a_bad_file_gets_a_clear_error(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        check(tmp_path / name)
