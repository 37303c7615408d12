"""What users stored with release 0.1.0 opens whole. The files in version-1/ are never edited."""

import pickle
import runpy
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import slr_sym as slr
from slr_sym.symbols import Eq, beta0, beta1, column, n, sigma, total, x, x_mean, y_mean

STORED = Path(__file__).parent / "version-1"
PLAIN = {"examples": False, "figures": False}


def test_a_notation_file_gives_its_symbols(tmp_path):
    slr.notes(tmp_path / "out.md", "intercept-estimate", notation=STORED / "notation.toml", **PLAIN)
    page = (tmp_path / "out.md").read_text("utf-8")
    for symbols in (r"a = \bar{Y} - b \bar{X}", r"\alpha + \beta X_i", r"\mathrm{SS}_", r"{\mathrm{res}}"):
        assert symbols in page


@pytest.mark.parametrize(
    ("name", "label", "value"),
    [
        ("mean_of_fitted", "mean", y_mean),
        ("ratio_moments", "bias", beta0 / x_mean),
        ("ratio_moments", "variance", sigma**2 / (n * x_mean**2)),
        ("weighted_sum", "spread", sigma**2 * total(column("c") ** 2)),
        ("weighted_sum", "unbiased", beta1),
        ("braking_variance", "variance", sigma**2 / total(x**2)),
    ],
)
def test_a_derivation_file_proves_its_results(name, label, value):
    derivation = runpy.run_path(str(STORED / "lecture.py"))[name]
    assert derivation.status == "proved"
    assert slr.prove(Eq(derivation[label].statement.rhs, value))


def test_a_derivation_file_is_typeset(tmp_path):
    slr.notes(tmp_path / "out.md", str(STORED / "lecture.py"), **PLAIN)
    assert "Braking distances" in (tmp_path / "out.md").read_text("utf-8")


def test_pickled_sums_fit_and_take_more_rows():
    sums = pickle.loads((STORED / "sums.pickle").read_bytes())
    assert sums["plain"] + slr.Sums([5], [9]) == slr.Sums([1, 2, 3, 4, 5], [2, 4, 5, 7, 9])
    assert sums["weighted"].fit().slope == float(Fraction(17, 11))
    assert sums["weighted"].n == 4
    assert sums["dated"].fit().predict(np.datetime64("2020-01-10")) == 19


@pytest.mark.parametrize("name", ["notes.md", "notes.tex"])
def test_a_stamped_file_is_replaced_unless_it_was_edited(name, tmp_path):
    output = Path(shutil.copy(STORED / name, tmp_path))
    slr.notes(output, "centred-sums", **PLAIN)
    assert output.read_bytes() != (STORED / name).read_bytes()
    output.write_bytes(b"Edited. " + (STORED / name).read_bytes())
    with pytest.raises(ValueError, match="edited"):
        slr.notes(output, "centred-sums", **PLAIN)
