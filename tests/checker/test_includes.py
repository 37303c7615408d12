"""Included files are checked, an unread one is an error, and a chapter is read with its main file."""

from pathlib import Path

import pytest

from slr_sym.checker import check, check_files
from slr_sym.errors import InputError

WRONG = r"$\hat\beta_1 = S_{xy}/S_{yy}$"
MAIN = "\\documentclass{book}\n\\newcommand{\\slope}{\\hat\\beta_1}\n\\begin{document}\n%s\n\\end{document}\n"
CHAPTER = r"$\slope = S_{xy}/S_{yy}$"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def refuted(findings):
    return [Path(finding.file).as_posix() for finding in findings if finding.status == "refuted"]


@pytest.mark.parametrize(
    ("main", "command", "name"),
    [
        ("main.tex", r"\input{parts/one}", "parts/one.tex"),
        ("main.tex", r"\input parts/week_1 and so on", "parts/week_1.tex"),
        ("main.tex", "\\input one.tex\n$x$", "one.tex"),
        ("main.tex", r'\input{"week one"}', "week one.tex"),
        ("main.tex", r'\input{"week one".tex}', "week one.tex"),
        ("main.tex", r'\input "week one"', "week one.tex"),
        ("main.tex", r"\include {one}", "one.tex"),
        ("main.tex", r"\input{table.txt}", "table.txt"),
        ("main.tex", r"\subfile{parts/one}", "parts/one.tex"),
        ("main.tex", r"\import{parts/}{one}", "parts/one.tex"),
        ("main.tex", r"\subimport*{parts}{one.tex}", "parts/one.tex"),
        ("main.tex", r"\includefrom{parts/}{one}", "parts/one.tex"),
        ("main.tex", r"\InputIfFileExists{one}{}{}", "one.tex"),
        ("main.tex", r"\def\here{parts} \input{\here/one}", "parts/one.tex"),
        ("main.tex", r"\newcommand{\week}[1]{\newpage\input{week#1}} \week{3}", "week3.tex"),
        ("main.Rnw", "<<a, child='one.Rnw'>>=\n@", "one.Rnw"),
        ("main.qmd", "{{< include _one.qmd >}}", "_one.qmd"),
        ("main.qmd", '{{< include "week one.qmd" >}}', "week one.qmd"),
        ("main.qmd", "{{< include /parts/_one.qmd >}}", "parts/_one.qmd"),
        ("main.Rmd", '```{r, child = c("one.Rmd")}\n```', "one.Rmd"),
        ("main.md", "```{include} one.md\n```", "one.md"),
    ],
)
def test_an_include_is_followed_or_is_an_error(main, command, name):
    write({main: command})
    if "IfFileExists" not in command:
        with pytest.raises(InputError, match=f"{main}:1: the include .* was not read"):
            check(main)
    write({name: WRONG})
    assert refuted(check(main)) == [name]


def test_an_imported_file_includes_from_its_own_folder():
    write(
        {"main.tex": r"\import{a/}{one}", "a/one.tex": r"\subimport{b/}{two}", "a/b/two.tex": r"\input{last}"}
    )
    write({"a/b/last.tex": WRONG, "last.tex": ""})
    assert refuted(check("main.tex")) == ["a/b/last.tex"]


@pytest.mark.parametrize(
    "text",
    [
        r"\usepackage{amsmath,absent}",
        r"\IfFileExists{absent.tex}{\input{absent}}{}",
        r"\input{absent} % slr-sym: ignore",
        r"% \input{absent}",
        r"\includegraphics{absent} \includeonly{absent}",
    ],
)
def test_what_need_not_be_there(text):
    write({"main.tex": text})
    assert check("main.tex") == []


def test_the_rest_is_checked_when_an_include_is_not():
    write({"main.tex": rf"\input{{main}} {WRONG}"})
    findings, problems = check_files([Path("main.tex")])
    assert (refuted(findings), "includes itself" in problems[0]) == (["main.tex"], True)


@pytest.mark.parametrize(
    "files",
    [
        {"main.tex": MAIN % r"\include{parts/one}"},
        {"book/main.tex": MAIN % r"\input{../parts/one}"},
        {"main.tex": MAIN % r"\input{parts/all}", "parts/all.tex": r"\input{parts/one}"},
        {"main.tex": MAIN % r"\def\week#1{\input{parts/o#1}} \week{ne}"},
        {"main.tex": MAIN % "", "parts/one.tex": "\\documentclass[../main.tex]{subfiles}\n" + CHAPTER},
        {"main.tex": MAIN % "", "parts/one.tex": "% !TEX root = ../main.tex\n" + CHAPTER},
    ],
    ids=["include", "beside", "nested", "macro", "subfiles", "root comment"],
)
def test_a_chapter_has_the_macros_of_its_main_file(files):
    write({"parts/one.tex": CHAPTER} | files)
    assert refuted(check("parts/one.tex")) == ["parts/one.tex"]


def test_only_the_files_named_are_reported_and_each_once():
    write({"main.tex": MAIN % (WRONG + r"\input{one}\input{two}"), "slides.tex": MAIN % r"\input{one}"})
    write({"one.tex": f"{CHAPTER} {CHAPTER}", "two.tex": CHAPTER})
    assert refuted(check("two.tex")) == ["two.tex"]
    everything = check_files(map(Path, ["one.tex", "slides.tex", "main.tex", "./two.tex", "one.tex"]))
    assert sorted(refuted(everything.findings)) == ["main.tex", "one.tex", "one.tex", "two.tex"]
