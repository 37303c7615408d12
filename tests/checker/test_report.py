"""The report, as a lecturer reads it."""

import pytest

from slr_sym.checker.report import report


@pytest.mark.parametrize(
    ("link", "part"),
    [
        (r"\widehat{\beta_0} = \overline y + \hat\beta_1 \bar x", "+"),
        (r"E(RSS) = \sigma^2 \left( n - 1 \right)", "1"),
        (r"\hat\beta_1 = S_{xy} / \sum^n_{i=1} (x_i + \bar x)^2", "+"),
        (r"\sum (y_i + \bar y)^2 = \sum y_i^2 - n \bar y^2", "+"),
        (r"2.5 \times 4.0 = 12.5", "12.5"),
    ],
)
def test_the_faulty_part_is_marked_as_it_was_written(checked, link, part):
    (finding,) = checked(f"$${link}$$")
    assert finding.latex[slice(*finding.fault)] == part
    _, shown, marks, *_ = str(finding).splitlines()
    assert shown[marks.index("^") : len(marks)] == part


@pytest.mark.parametrize(
    ("notes", "warning"),
    [
        ("Only words.", "Nothing was checked: no equation"),
        (r"$c_i = x_i - \bar x$", "Nothing was checked: every link"),
        (r"$P(A > 1) = 0.3$", "Nothing was checked. Not judged"),
        (
            r"$P(A > 1) = 0.3$, $P(B > 1) = 0.1$, $\sum e_i = 0$",
            "Little was checked. Not judged, and so possibly wrong: 2 of 3",
        ),
    ],
)
def test_silence_is_not_taken_for_a_pass(checked, notes, warning):
    assert report(checked(notes)).startswith(warning)


def test_mistakes_come_first_and_one_special_case_is_told_once(checked):
    equations = [
        r"\sum (y_i - \beta_0 - \beta_1 x_i) = 0",
        r"\sum x_i (y_i - \beta_0 - \beta_1 x_i) = 0",
        "RSS = TSS + ESS",
    ]
    text = report(checked("\n".join(f"$${equation}$$" for equation in equations)))
    assert text.index("refuted:") < text.index("conditional:")
    assert text.count("conditional:") == 1
    assert "likewise 1 link, on line 2" in text
