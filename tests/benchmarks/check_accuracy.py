"""How well `slr-sym check` reads public notes. docs/checking.md gives the method and lists the files.

Usage: python tests/benchmarks/check_accuracy.py FOLDER [--verbose]

FOLDER holds a checkout of each repository, under the repository's name. Those that it lacks are left out.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from slr_sym.checker import check_files


class Notes(NamedTuple):
    pattern: str
    lines: tuple[tuple[int, int], ...] = ()  # the parts on simple regression; by default, all
    known: tuple[str, ...] = ()  # mistakes listed before the checker was written, as file:line or line
    confirmed: tuple[str, ...] = ()  # further reports, model-labelled as real on reading the source


DEVELOPED_ON = [
    Notes(
        "StatProofBook.github.io/P/slr-*.md",
        known=("slr-pss.md:108",),
        confirmed=("slr-mle.md:50", "slr-olsdist.md:98", "slr-olsdist.md:99"),
    ),
    Notes("appliedstats/slr*.Rmd"),
    Notes("mixtape/class material/workshop.tex", ((950, 1980),), ("1920",)),
    Notes("cam-notes/IB_L/statistics.tex", ((1723, 1792), (2150, 2185), (2418, 2460)), ("1763", "2444")),
    Notes(
        "IPSUR/vignettes/IPSUR.Rnw",
        ((13990, 15420),),
        ("14238", "14452", "14550", "14641"),
        ("10498", "14574", "14654"),
    ),
    Notes("lecture-python-intro/lectures/simple_linear_regression.md", known=("324",)),
    Notes("numerical_stats/unit_12/lectures/lecture_1.ipynb", ((1, 860),), ("637",), ("527",)),
    Notes("EC320_Econometrics/Lectures/07-*/*handout.tex"),
    Notes("EC320_Econometrics/Lectures/08-*/*.Rmd"),
]
FURTHER = [
    Notes("EconometricsWithR/0[45]-ch[45].Rmd", confirmed=("05-ch5.Rmd:682",)),
    Notes("stat-learning/ch3/7.Rmd", confirmed=("93", "95")),
    Notes("linear-models-book/Week04*/*.qmd"),
    Notes("ScPoEconometrics/0[36]-*.Rmd", confirmed=tuple(f"03-linear-reg.Rmd:{n}" for n in (307, 371, 372))),
    Notes(
        "EC421W19/LectureNotes/0[24]*/0[24]_*.Rmd",
        confirmed=("02_review.Rmd:727", "04_heteroskedasticity.Rmd:391"),
    ),
    Notes("stat-cookbook/stat-cookbook.tex", confirmed=("1664",)),
    Notes("all-of-statistics/Chapter 14*.ipynb", confirmed=("272", "874")),
    Notes("book/06-regression-01*.Rmd"),
    Notes("ml-book/part3/1_simple_linear_regression.md", confirmed=("23", "52")),
    Notes("lm/0[34]_*egression.tex", confirmed=("04_LinearRegression.tex:33",)),
    Notes("ISLR/ch03soln.Rmd"),
    Notes("ISLRv2-solutions/03-linear-regression.Rmd", confirmed=("177",)),
    Notes("570/10_Regression.Rmd", confirmed=("283",)),
    Notes("textbook/content/Chapter_12/0[12]_*.ipynb"),
    Notes(
        "DataScienceSpCourseNotes/7_REGMODS/Regression Models Course Notes.Rmd",
        confirmed=("445", "638", "649", "746"),
    ),
    Notes("Applied-Linear-Models/docs/_main.tex"),
    Notes("gov2002-book/least_squares.qmd"),
    Notes(
        "metricsf21/content/content/2.[3-6]-content.Rmd",
        confirmed=("2.3-content.Rmd:101", *(f"2.4-content.Rmd:{n}" for n in (97, 158, 284, 288, 292, 296))),
    ),
    Notes("PSLS/06-linear*.Rmd"),
    Notes("university-notes/year-3/*/STAT 331/lec_0[234].tex", confirmed=("lec_03.tex:111",)),
    Notes("AppliedRegression/md/01-*.md", confirmed=("85", "244")),
    Notes(
        "regression/notes-[is][nl][fr]*.qmd",
        confirmed=("notes-inference.qmd:1582", *(f"notes-slr.qmd:{n}" for n in (222, 384, 393, 394))),
    ),
    Notes("LinearRegression/03-*.Rmd", confirmed=("1144",)),
    Notes("Math245notes/02-slr.Rmd", confirmed=("62",)),
    Notes(
        "milkcircle.github.io/_*/2018-09-*-notes-on-*.md",
        confirmed=tuple(f"2018-09-29-notes-on-simple-linear-regression.md:{n}" for n in (17, 47)),
    ),
    Notes("website/supplemental/slr-derivations.qmd", confirmed=("15", "32", "48", "56")),
    Notes("found-stats/regression/slr.qmd"),
    Notes("MarcoYou.github.io/_posts/2020-12-*-0[56]-Econometrics.md"),
    Notes("ada_topics/**/ols_derivation/screencast/slides.md", confirmed=("84", "130", "158", "159", "187")),
    Notes("linear-models/content/basic_linear_regression/simple_*.md"),
    Notes("mlbook/content/c1/s1/l*.md", confirmed=("likelihood_maximization.md:81",)),
    Notes("Econ103Public/Extensions/extensions.tex", confirmed=("216", "1575")),
    Notes(
        "IntroRegression/0[2-7]-SLR*.Rmd",
        confirmed=(
            *(f"03-SLR-Estimation.Rmd:{n}" for n in (342, 343, 345, 346)),
            "04-SLR-InferenceBeta.Rmd:251",
        ),
    ),
    Notes("regmodsbook/manuscript/0[3567]_*.md"),
    Notes("xiaosihuang003.github.io/**/mlLecture2_Linearregression/en.md"),
    Notes("Statistics-Notebook/LinearRegression.Rmd", confirmed=("188", "1636")),
    Notes("qrmtextbook/qrm_bookdown_v4/0[789]-*.Rmd", confirmed=("07-OLSlogic.Rmd:97", "07-OLSlogic.Rmd:98")),
    Notes("dataScienceTheory/**/*_ordinary_least_square.md"),
    Notes("Tech-Book/Data-Science/02-Regression.md"),
]
HELD_OUT = [
    Notes("Book207/1[45]-SLR*.Rmd"),
    Notes("lecNote_longitudinal/simple-linear-regression.qmd", confirmed=("135",)),
]

# Which links count is settled by how they are written, never by what the checker made of them.
EQUALITY = re.compile(r"(?<![<>!])\s(?::?=|\\equiv|\\overset\{.*\}\{=\})\s")
REGRESSION = re.compile(
    r"\\(?:wide)?hat\W*(?:\\beta|\\alpha|\\sigma|[abyYue]\b|[yYue]_)|\\beta\s*_|\bb_\{?[01]|[xXyYeu]_\{?i"
    r"|\\(?:bar|overline)\W*[xXyY]|[sS]_\{?[xyXY]|[RTE]SS|SS[TER]|MSE|RSE|R\^\{?2"
)
MATRIX = re.compile(
    r"matrix|array|\\mathbf|\\bold|\\bm\b|\bX\s*(?:\^\W*(?:\\mathrm\W)?T|'|\\beta)|\^\\mathrm\{T\}[^xy]*[A-Z]|\\top|I_n|\b[VW]\b"
)
DATA = re.compile(r"`|\\Sexpr|\d\.\d|(?<![_{\d])\d\d|^\S+ = -?\d+$|^= |= $")


def is_counted(finding, notes):
    within = not notes.lines or any(first <= finding.line <= last for first, last in notes.lines)
    latex = finding.latex
    scalar = not MATRIX.search(latex) and not DATA.search(latex)
    return (
        within
        and scalar
        and EQUALITY.search(re.sub(r"[_^]\{[^{}]*\}", "", latex))
        and REGRESSION.search(latex)
    )


def measure(folder, notes, verbose):
    counts, reported = Counter(), set()
    paths = sorted(folder.glob(notes.pattern))
    for path in paths:
        for finding in check_files([path]).findings:
            if finding.status.is_mistake:
                reported.add(f"{path.name}:{finding.line}" if len(paths) > 1 else str(finding.line))
            if is_counted(finding, notes):
                counts[finding.status] += 1
            if verbose and (
                finding.status.is_mistake or (finding.status == "undecided" and is_counted(finding, notes))
            ):
                print(finding, file=sys.stderr)
    total = counts.total()
    found, alarms = reported & set(notes.known), reported - {*notes.known, *notes.confirmed}
    others = reported & set(notes.confirmed)
    return [
        total,
        total - counts["undecided"],
        counts["definition"],
        len(notes.known),
        len(found),
        len(others),
        len(alarms),
    ]


def row(name, figures):
    total, decided, definitions, known, found, others, alarms = figures
    share = f"{decided} ({decided / max(total, 1):.0%})"
    print(f"| {name} | {total} | {share} | {definitions} | {found} of {known} | {others} | {alarms} |")


def main(folder, verbose):
    for title, collection in (
        ("Developed on", DEVELOPED_ON),
        ("Further notes", FURTHER),
        ("Held out", HELD_OUT),
    ):
        print(
            f"\n| {title} | Equalities | Decided | Definitions | Known found | Others found | False alarms |"
        )
        print("|---|--:|--:|--:|--:|--:|--:|")
        present = [notes for notes in collection if any(folder.glob(notes.pattern))]
        table = [measure(folder, notes, verbose) for notes in present]
        for notes, figures in zip(present, table, strict=True):
            row(f"`{notes.pattern}`", figures)
        if table:
            row(f"{len(present)} of {len(collection)}", [sum(column) for column in zip(*table, strict=True)])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), "--verbose" in sys.argv)
