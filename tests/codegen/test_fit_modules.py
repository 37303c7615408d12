import difflib
import math
import re
from fractions import Fraction

import pytest

import slr_sym as slr
from slr_sym.codegen.fit_modules import COMMAND, FOLDER, MODELS, ModelModule, sources
from slr_sym.codegen.fit_statistics import STATISTICS, FitStatistic
from slr_sym.errors import InputError
from slr_sym.kernel import Undecided
from slr_sym.oracle import Data, Evaluator
from slr_sym.symbols import log, w, x, y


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


@pytest.mark.parametrize("name", MODELS)
def test_each_listed_statistic_has_the_oracles_value(name):
    model, columns = MODELS[name], {x: [1, 2, 4, 8, 9], y: [3, -1, -4, -9, -5], w: [1, 2, 1, 3, 5]}
    weights = None if model.weight == 1 else columns[w]
    found = slr.fit(columns[x], columns[y], intercept=model.has_intercept, weights=weights).as_dict()
    oracle = Evaluator(
        Data(5, {c: list(map(Fraction, values)) for c, values in columns.items()}), model.setting
    )
    for statistic in STATISTICS:
        formula = statistic.formula(model)
        assert repr(found[statistic.name]) == repr(
            math.nan if formula is None else float(oracle.value(formula))
        )


def test_a_new_statistic_takes_one_entry(monkeypatch):
    def with_entry(formula):
        entry = FitStatistic("new", formula, "slope-variance", "New.")
        monkeypatch.setattr("slr_sym.codegen.fit_modules.STATISTICS", [*STATISTICS, entry])
        return ModelModule(MODELS["ordinary"]).source()

    assert re.search(r'"new": Root\(.*, y_mean\)', with_entry(lambda m: m.rse / m.average(y)))
    with pytest.raises(InputError, match="new is not a ratio"):
        with_entry(lambda m: log(m.rss))
