from slr_sym import course
from slr_sym.crosscheck import Report
from slr_sym.crosscheck.proofs import check_derivations
from slr_sym.kernel import theorem
from slr_sym.language.build import Var, mean
from slr_sym.language.nodes import n
from slr_sym.language.setting import sigma, y
from slr_sym.proof import Derivation, ordinary


def wrong_variance(page):
    page.start(Var(mean(y))).to(sigma**2 / (n - 1), "a slip").result("variance")


WRONG = Derivation(wrong_variance, "wrong", "A wrong variance", ordinary)


def test_proved_and_cited_are_kept_apart():
    proved, cited, evaluated = check_derivations(
        [*course.select("slope-variance"), *course.select("t-statistic")]
    )
    assert Report((proved, cited, evaluated)).ok
    assert [int(check.cells[2]) > 0 for check in proved.checks] == [False, True]
    assert "Cochran's theorem" in [check.name for check in cited.checks]
    assert {check.ok for check in cited.checks} == {None}
    assert int(evaluated.checks[0].cells[1]) > 0


def test_a_wrong_step_fails_and_the_rest_go_on():
    report = Report(check_derivations([WRONG, *course.select("mean-variance")]))
    assert [(check.name, check.ok) for check in report.sections[0].checks] == [
        ("wrong", False),
        ("mean-variance", True),
    ]


def test_the_evaluator_catches_an_unsound_kernel(monkeypatch):
    monkeypatch.setattr(theorem._RowPattern, "holds", lambda *_: True)
    (failure,) = Report(check_derivations([WRONG])).failures
    assert failure.remark == "wrong:variance is false on a data set"
