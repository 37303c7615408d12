import subprocess

import numpy as np
import pytest

import slr_sym as slr

X, Y = [1, 2, 3, 4, 5], np.array([2, 4, 5, 4, 5.0])


def test_the_table():
    assert slr.fit(X, Y).labelled(x="TV_$", y="Sales").latex().splitlines()[2:8] == [
        r" & Estimate & Std.\ error & $t$ & $p$ & 95\% interval \\",
        r"\midrule",
        r"Intercept & $2.200$ & $0.938$ & $2.35$ & $0.101$ & $[-0.785,\ 5.185]$ \\",
        r"TV\_\allowbreak{}\$ & $0.600$ & $0.283$ & $2.12$ & $0.124$ & $[-0.300,\ 1.500]$ \\",
        r"\bottomrule",
        r"\multicolumn{6}{@{}l}{\footnotesize Response: Sales. $n = 5$; $R^2 = 0.600$; residual SE $0.894$ on 3 df.} \\",  # noqa: E501
    ]


@pytest.mark.parametrize(
    ("scale", "cells"),
    [
        (1e4, "$6000$ & $2830$"),
        (1e-3, "$0.000600$ & $0.000283$"),
        (1e-30, r"$6.00 \times 10^{-31}$ & $2.83 \times 10^{-31}$"),
        (1e30, r"$6.00 \times 10^{29}$ & $2.83 \times 10^{29}$"),
    ],
)
def test_an_estimate_has_the_places_of_its_error(scale, cells):
    assert cells in slr.fit(X, Y * scale).latex()


@pytest.mark.tex
def test_any_names_compile_and_stay_text(program, tmp_path):
    name = r"[1] *50% & \input{x} #_^~ é"
    fits = [
        slr.fit(X, Y, sigma=0.5),
        slr.fit(X, X, intercept=False),
        slr.fit(X[:2], Y[:2]),
        slr.fit(X * 2, [*Y, *X], by=[name] * 5 + ["*b"] * 5),
        slr.fit(np.datetime64("2020-01-01") + np.array(X), np.c_[Y, Y * 0]),
    ]
    body = "\n\n".join(fit.labelled(x=name, y=name).latex() for fit in fits)
    preamble = r"\documentclass{article}\usepackage[landscape]{geometry}\usepackage{booktabs}"
    (tmp_path / "t.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}", "utf-8")
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "t.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-2000:]
    assert r"*50% & \input{x}" in subprocess.check_output(
        [program("pdftotext"), tmp_path / "t.pdf", "-"], text=True
    )


def by_station():
    year = [*range(2005, 2015), *range(2005, 2015), 2024]
    level = [*(21 - 0.42 * k + 0.3 * (k % 3) for k in range(10)), *(k * 7 % 5 for k in range(10)), 12.5]
    stations = ["Lower Thames"] * 10 + ["Ouse"] * 10 + ["Wye"]
    with pytest.warns(Warning, match="Wye"):
        return slr.fit(year, level, by=stations, se="HC3").labelled(by="Station_id").latex()


def test_a_table_of_groups_names_them_and_claims_no_count_for_a_fit_that_failed():
    header, _, steep, flat, failed = (line.split(" & ") for line in by_station().splitlines()[2:7])
    assert header[:5] == [r"Station\_\allowbreak{}id", "$n$", "Slope", r"Std.\ error", "$p$"]
    assert (steep[1], steep[4], flat[4]) == ("10", "${<}0.001$", "$0.534$")
    assert failed[:3] == ["Wye", "--", "--"]


@pytest.mark.tex
def test_a_table_of_groups_fits_across_an_article(program, tmp_path):
    page = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}\noindent{by_station()}"
    (tmp_path / "t.tex").write_text(page + r"\end{document}", "utf-8")
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "t.tex"]
    assert "Overfull" not in subprocess.check_output(command, cwd=tmp_path, text=True, errors="replace")
