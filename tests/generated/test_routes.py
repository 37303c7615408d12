"""No wrong verdict and no crash, by any route. See routes.py for a longer run."""

import pytest

import slr_sym as slr
from slr_sym.proof import Verdict
from slr_sym.proof import verdict as verdicts
from tests.generated.routes import run


@pytest.mark.parametrize("first", range(0, 120, 40))
def test_generated_claims_get_no_wrong_verdict(first):
    tally, faults = run(range(first, first + 40))
    assert faults == []
    decided = ("prove, expression", "prove, LaTeX", "check")
    assert all(tally[f"{route}: {status}"] >= 3 for route in decided for status in ("proved", "refuted"))
    assert tally["lambdify: value"] >= 10
    assert tally["derive: proved"] >= 4


def test_a_condition_left_unprinted_is_noticed(monkeypatch):
    monkeypatch.setattr(verdicts, "readable", lambda *_: ())
    assert any("is proved provided ()" in fault for fault in run(range(10))[1])


def test_a_false_proof_is_noticed(monkeypatch):
    monkeypatch.setattr(slr, "prove", lambda *_, **__: Verdict("proved"))
    assert any("fails on" in fault for fault in run(range(5))[1])
