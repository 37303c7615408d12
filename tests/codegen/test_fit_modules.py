import difflib

import pytest

from slr_sym.codegen.fit_modules import COMMAND, FOLDER, MODELS, ModelModule, sources
from slr_sym.kernel import Undecided


def test_the_generated_modules_are_fresh():
    fresh = sources()
    assert {path.name for path in FOLDER.glob("*.py")} == set(fresh)
    for name, text in fresh.items():
        stored = (FOLDER / name).read_text(encoding="utf-8")
        difference = "".join(difflib.unified_diff(stored.splitlines(True), text.splitlines(True)))
        assert not difference, f"{name} is stale: run `{COMMAND}`\n{difference}"


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("n - 2", "n - 1"),
        ("common_2, sxy)", "common_2, -sxy)"),
        ("common_2, sxy)", "common_2, 1)"),
        ("x_scale**2", "x_scale"),
        ("Quotient(x_mean, 1)", "Quotient(y_mean, 1)"),
        ("(2, 0), (1, 1)", "(1, 1), (2, 0)"),
    ],
)
def test_a_wrong_formula_is_not_emitted(right, wrong):
    text = (FOLDER / "ordinary.py").read_text(encoding="utf-8")
    assert right in text
    with pytest.raises(Undecided):
        ModelModule(MODELS["ordinary"]).check(text.replace(right, wrong))
