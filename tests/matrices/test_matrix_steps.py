"""The steps that are found for matrices, the chains that authors write, and the cited laws."""

import pytest

import slr_sym as slr
from slr_sym import kernel
from slr_sym import matrix as m
from slr_sym.kernel import matrix_laws
from slr_sym.proof.matrices import laws
from slr_sym.proof.matrices.completion import THOROUGH
from slr_sym.symbols import Cov, E, Eq, Var, bias, derivation, i, j, sigma, sqrt
from tests.matrices.identities import TRUE, A, K, Z, b, general, gls, intercept, omega, penalty

LEAPS = {"partitioned inverse", "Frisch-Waugh-Lovell", "leave one out", "whitening", "new units"}


@pytest.mark.parametrize(
    ("question", "model", "answer"),
    [
        (E(m.beta_hat), None, "β"),
        (Var(m.beta_hat), None, "σ² (Xᵀ X)⁻¹"),
        (Var(m.e), None, "σ² (I - H)"),
        (Cov(m.e, m.fitted), None, "0"),
        (E(m.s_squared), None, "σ²"),
        (Var(m.entry(m.beta_hat, j)), None, "σ² [(Xᵀ X)⁻¹]ⱼⱼ"),
        (Var(m.entry(m.e, i)), None, "σ² (1 - hᵢᵢ)"),
        (m.trace(m.H), None, "p"),
        (bias(K @ m.X.T @ m.y, m.beta), None, "-λ (Xᵀ X + λ I)⁻¹ β"),
        (Var(K @ m.X.T @ m.y), None, "σ² (Xᵀ X + λ I)⁻¹ Xᵀ X (Xᵀ X + λ I)⁻¹"),
        (Var(m.inverse(Z.T @ m.X) @ Z.T @ m.y), None, "σ² (Zᵀ X)⁻¹ Zᵀ Z (Xᵀ Z)⁻¹"),
        (Var(gls), general, "σ² (Xᵀ Ω⁻¹ X)⁻¹"),
        (Var(m.beta_hat), general, "σ² (Xᵀ X)⁻¹ Xᵀ Ω X (Xᵀ X)⁻¹"),
        (m.gradient(m.norm(m.y - m.X @ b) ** 2 + penalty * b.T @ b, b), None, "-2 Xᵀ y + 2 Xᵀ X b + 2 λ b"),
    ],
    ids=str,
)
def test_a_question_gets_its_textbook_answer_in_few_steps(question, model, answer):
    found = slr.derive(question, model)
    assert str(found.result) == answer
    assert len(found.steps) <= 12


@pytest.mark.parametrize("name", TRUE)
def test_a_claim_gets_steps_and_a_leap_says_that_it_is_one(name):
    claim, model, given = TRUE[name]
    found = slr.derive(claim, model, given=given)
    assert found.statement == claim
    assert not any("several steps" in step.reason.words for step in found.steps) or name in LEAPS


@pytest.mark.parametrize(
    ("claim", "given", "says", "most_steps"),
    [
        (m.R_squared >= 0, intercept, "= ESS/TSS", 8),
        (m.R_squared <= 1, [], "R² + RSS/TSS", 3),
        (Eq(m.ESS / m.TSS, m.R_squared), intercept, "TSS = ESS + RSS", 8),
        (Eq(m.ESS + m.RSS, m.TSS), intercept, "The cross term vanishes", 4),
        (m.RSS <= m.TSS, intercept, "1 = X f and Xᵀ e = 0", 5),
        (m.norm(m.y - m.X @ b) ** 2 >= m.RSS, [], "‖X (β̂ - b)‖²", 5),
        (m.e.T @ m.e <= m.y.T @ m.y, [], "ŷᵀ ŷ", 5),
        (m.norm(m.y - m.X @ m.beta_hat) ** 2 >= m.norm(m.e) ** 2, [], "The two sides are equal", 2),
        (Eq(m.e, (m.I - m.H) @ m.epsilon), [], "(I - H) X = 0", 4),
        (Eq(m.RSS, m.epsilon.T @ (m.I - m.H) @ m.epsilon), [], "symmetric and idempotent", 4),
        (Eq(m.inverse(A @ omega), m.inverse(omega) @ m.inverse(A)), [], "in reverse order", 1),
    ],
    ids=range(11),
)
def test_a_claim_gets_the_proof_that_a_textbook_gives(claim, given, says, most_steps):
    found = slr.derive(claim, given=given)
    assert found.statement == claim
    assert says in found.text()
    assert len(found.steps) <= most_steps


def test_a_square_factor_comes_out_of_an_inverse():
    recoded = m.define("Z", m.X @ m.matrix("A", m.p, m.p))
    claim = Eq(recoded @ m.inverse(recoded.T @ recoded) @ recoded.T @ m.y, m.fitted)
    found = derivation(lambda page: page.derive(claim))
    assert found.statement == claim
    assert "several steps" not in found.text()


def test_a_fact_about_a_users_own_matrix_is_shown_before_it_is_used():
    P = m.define("P", Z @ m.inverse(Z.T @ Z) @ Z.T)
    found = slr.derive(Var(m.inverse(m.X.T @ P @ m.X) @ m.X.T @ P @ m.y))
    assert [str(each.statement) for each in found.results[:2]] == ["Pᵀ = P", "P P = P"]
    assert str(found.result) == "σ² (Xᵀ P X)⁻¹"


def test_an_authors_chain_needs_no_model_and_its_rules_keep_the_order():
    @derivation
    def own(page):
        fixes = page.start(m.H @ m.X).unfold(m.H).cancel().result()
        page.start(E(m.H @ m.y)).linearity().use_assumptions().use(fixes).result()

    assert str(own.statement) == "E[H y] = X β"
    assert "X is n × p" in own.text()


def test_a_matrix_step_must_use_what_it_cites():
    @derivation
    def miscited(page):
        page.start(m.H @ m.H).to(m.H, "by {}", slr.derive("projection-matrices")["trace"]).result()

    with pytest.raises(slr.StepError, match="true, but not by what it cites"):
        slr.derive(miscited).blocks  # noqa: B018


def law_of(value, model=m.normal):
    @derivation(model=model)
    def law(page):
        page.cite(laws.chi_squared(page.start(2 * value / 2).to(value, "simplify").lemma()))

    return law.statement


def test_the_kernel_works_out_degrees_of_freedom():
    assert str(law_of(m.epsilon.T @ m.H @ m.epsilon / sigma**2).args[1]) == "χ²(p)"
    assert str(law_of(m.y.T @ m.M @ m.y / sigma**2).args[1]) == "χ²(n - p)"


@pytest.mark.parametrize(
    ("value", "model"),
    [
        (m.epsilon.T @ m.H @ m.epsilon / sigma**2, m.ordinary),
        (m.epsilon.T @ m.H @ m.epsilon, m.normal),
        (m.y.T @ m.H @ m.y / sigma**2, m.normal),
        (m.epsilon.T @ A @ m.epsilon / sigma**2, m.normal),
        (m.epsilon.T @ m.H @ m.epsilon / sigma**2, general.assuming(errors="normal")),
    ],
    ids=["not normal", "not scaled", "not centred", "not idempotent", "correlated"],
)
def test_a_form_that_is_not_chi_squared_gets_no_law(value, model):
    with pytest.raises(slr.StepError):
        law_of(value, model)


def test_a_law_takes_no_wrong_count_and_no_dependent_ratio():
    form, chi_squared = (slr.derive("multiple-inference")[label] for label in ("form", "chi-squared"))
    with pytest.raises(kernel.Undecided):
        matrix_laws.quadratic_form(form.theorem, m.epsilon, m.M / sigma**2, m.n - m.p - 1, THOROUGH)

    @derivation(model=m.normal)
    def studentised(page):
        ratio = m.entry(m.epsilon, i) / sigma / sqrt(m.RSS / sigma**2 / (m.n - m.p))
        page.cite(laws.student(page.start(2 * ratio / 2).to(ratio, "simplify").lemma(), chi_squared))

    with pytest.raises(slr.StepError, match="Cov"):
        studentised.blocks  # noqa: B018


def test_under_normal_errors_an_estimator_gets_its_law_and_its_interval():
    assert str(slr.derive(m.beta_hat, m.normal).result) == "β̂ ∼ N(β, σ² (Xᵀ X)⁻¹)"
    assert str(slr.derive(m.RSS / sigma**2, m.normal).result) == "RSS/σ² ∼ χ²(n - p)"
    assert str(slr.derive(m.entry(m.beta_hat, j), m.normal)["test"].statement.args[1]) == "t(n - p)"
    labels = [each.label for each in slr.derive(m.entry(m.y, i), m.normal).results]
    assert not any("test" in label for label in labels)  # it is correlated with the residuals
