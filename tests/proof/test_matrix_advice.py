import pytest

from slr_sym import matrix as m
from slr_sym.proof import StepError
from slr_sym.symbols import derivation


@pytest.mark.parametrize(
    ("line", "rule", "ending"),
    [
        (m.H @ (m.I - m.H).T, "multiply_out", "; try transpose() first"),
        (m.X.T @ (m.y - m.X @ m.beta), "cancel", "; try multiply_out() first"),
        (m.X @ m.beta, "transpose", "in X β"),
    ],
)
def test_a_rule_that_does_not_apply_names_those_that_do(line, rule, ending):
    with pytest.raises(StepError, match="finds nothing") as refusal:
        _ = derivation("Stuck")(lambda page: getattr(page.start(line), rule)().result()).steps
    assert str(refusal.value).endswith(ending)
