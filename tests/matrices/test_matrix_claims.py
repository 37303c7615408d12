"""Verdicts on matrices: textbook identities, the traps, and random claims against the oracle."""

import random
import sys

import pytest

import slr_sym as slr
import slr_sym.symbols
from slr_sym import kernel, oracle
from slr_sym import matrix as m
from slr_sym.course import matrix_form as line
from slr_sym.kernel.words import Multiple
from slr_sym.language.nodes import shape, substitute
from slr_sym.language.walk import written
from slr_sym.proof.matrices.completion import THOROUGH
from slr_sym.proof.matrices.model import on_data
from slr_sym.symbols import Cov, E, Eq, Var, beta0, beta1, constant, i, sigma, total, x
from tests.matrices.identities import FALSE, TRUE, A, G, R, Z, a, b, omega


@pytest.mark.parametrize("name", TRUE)
def test_a_textbook_identity_is_proved_and_holds_on_matrices(name):
    claim, model, given = TRUE[name]
    verdict = slr.prove(claim, model, given=given)
    assert verdict.status == "proved"
    found = list(oracle.examples(claim, verdict.theorem.setting, on_data(verdict.conditions), tries=6))
    assert all(example.holds for example in found)
    assert found or name == "whitening"  # the root of a matrix is not rational


@pytest.mark.parametrize("name", FALSE)
def test_a_trap_is_refuted_and_the_kernel_alone_refuses_it(name, monkeypatch):
    claim, model, given = FALSE[name]
    assert slr.prove(claim, model, given=given).status == "refuted"
    monkeypatch.setattr(oracle, "counterexample", lambda *_, **__: None)
    assert slr.prove(claim, model, given=given).status == "undecided"


@pytest.mark.parametrize(
    ("claim", "given", "reason"),
    [
        (Eq(Var(m.RSS), 2 * (m.n - m.p) * sigma**4), [], "if the errors are normal"),
        (Eq(E(m.beta_hat), m.beta), [Eq(a.T @ m.y, 0)], "random"),
        (Eq(E(m.RSS), (m.n - m.p) * sigma**2), [Eq(Var(m.entry(m.epsilon, i)), 3)], "changes the model"),
        (Eq(E(m.y / (m.y.T @ m.y)), 0), [], "denominator"),
        (Eq(m.H, 0), [Eq(m.X.T @ m.X, 0)], "divides by zero"),
        (Eq(m.entry(m.y, i), x[i]), [], "one predictor"),
    ],
    ids=str,
)
def test_what_is_out_of_reach_is_undecided(claim, given, reason):
    verdict = slr.prove(claim, given=given)
    assert verdict.status == "undecided"
    assert reason in verdict.reason


def test_conditions_and_assumptions_are_as_a_reader_would_say_them():
    verdict = slr.prove(Eq(E(m.s_squared), sigma**2))
    assert list(map(str, verdict.conditions)) == ["det(Xᵀ X) ≠ 0", "n > p"]
    assert "the errors have mean zero" in verdict.assumptions
    assert "the errors have mean zero" not in slr.prove(Eq(Var(m.beta_hat), sigma**2 * G)).assumptions
    assert slr.prove(Eq(m.X.T @ m.e, 0)).assumptions == ()
    assert list(map(str, slr.prove(TRUE["push-through"][0]).conditions)) == ["λ > 0"]


def test_a_counterexample_gives_its_matrices():
    found = slr.prove(Eq(m.H, m.I)).counterexample
    assert (len(found["X"]), len(found["X"][0])) == (found["n"], found["p"])
    assert found["n"] > found["p"] + 1
    assert "in row 1 and column 1" in str(found)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (Eq(m.X @ m.H, m.X), "multiply a matrix of shape n × p and a matrix of shape n × n"),
        (Eq(m.H, G), "compare a matrix of shape n × n and a matrix of shape p × p"),
        (Eq(m.X + m.I, m.X), "add a matrix of shape n × p and the identity"),
        (Eq(m.inverse(m.X), G), "invert a matrix of shape n × p"),
        (Eq(m.trace(m.I), m.n), "depends on its size"),
    ],
)
def test_shapes_that_do_not_conform_are_an_error(claim, message):
    with pytest.raises(slr.InputError, match=message):
        slr.prove(claim)


def test_a_scalar_model_is_not_silently_replaced():
    with pytest.raises(slr.InputError, match="not in matrix form"):
        slr.prove(Eq(E(m.beta_hat), m.beta), slr.symbols.Model(beta0 + beta1 * x, variance=x))


@pytest.mark.parametrize("seed", range(40))
def test_no_advice_can_make_a_false_claim_true(seed):
    rng = random.Random(seed)

    class Liar:
        def __init__(self, book):
            self.book, self.honest = book, THOROUGH(book)

        def multiples(self, value):
            letters, found = list(self.book.matrices), list(self.honest.multiples(value))
            for k, each in enumerate(found):
                word = "".join(rng.choices(letters, k=rng.randrange(3)))
                changes = [{}, {"left": word}, {"right": word}, {"factor": each.factor + each.factor}]
                found[k] = each._replace(**rng.choice(changes))
            extra = [Multiple(self.book.ring.of(1), "", 0, "")] if self.book.equations else []
            return found + extra * (rng.random() < 0.2)

    for claim in (Eq(m.H, m.I), Eq(m.H @ m.H, 2 * m.H), Eq(m.H @ m.H, 0), Eq(m.trace(m.H), m.n)):
        with pytest.raises((kernel.Undecided, RecursionError)):
            kernel.prove(claim, m.ordinary.setting, advice=Liar)


def test_the_general_results_agree_with_the_scalar_kernel_on_a_line():
    """Each is proved for every p by one procedure, and for X = (1, x) entry by entry by the other."""
    X, y = line.design, line.responses
    inverse, hat = m.inverse(X.T @ X), line.hat
    residuals = y - hat @ y
    assert slr.prove(Eq(Var(inverse @ X.T @ y), sigma**2 * inverse))
    assert slr.prove(Eq(E(residuals.T @ residuals), (m.n - 2) * sigma**2))
    assert slr.prove(Eq(Var(residuals), sigma**2 * (m.I - hat)))
    assert slr.prove(Eq(residuals.T @ residuals, slr.symbols.RSS))


Q = R.shape.height
LETTERS = [m.X, Z, R, A, omega, a, b, m.beta, m.ones, m.H, G, m.row(m.X, i)]


def random_matrix(rng, height, width, depth, noisy=False):
    """One of this shape, where a size of 1 makes a vector or a number. If `noisy`, it may hold y."""
    wanted = None if height == width == 1 else (height, width)
    pool = [*LETTERS, *[m.y, m.epsilon, m.e, m.beta_hat] * noisy]
    plain = [each for letter in pool for each in (letter, letter.T) if shape(each) == wanted]
    plain += [m.identity(height)] if wanted and height == width else []
    plain += [] if wanted else [sigma, m.p, constant("c")]
    kind = rng.randrange(12) if depth > 0 else 0

    def part(h=height, w=width, random_too=noisy):
        return random_matrix(rng, h, w, depth - 1, random_too)

    if kind < 2 and plain:
        return rng.choice(plain)
    if kind < 4 and depth > 0:
        return part() + part() if kind == 2 else part() - part(1, 1, False) * part()
    if kind == 4:
        return part(width, height).T
    if kind == 5 and height == width:
        return m.inverse(part(random_too=False) + 7 * (m.I if wanted else 1))
    if kind == 6 and not noisy:
        return E(part(random_too=True))
    if kind == 7 and not noisy:
        return Cov(part(height, 1, True), part(width, 1, True))
    if kind == 8 and not wanted:
        return m.trace(part(*[rng.choice([m.n, m.p])] * 2))
    if kind == 9:
        return total(part())
    middle = m.p if depth <= 0 else rng.choice([m.n, m.p, Q, 1])
    return part(height, middle) @ part(middle, width)


def corrupted(rng, expression):
    part = rng.choice([each for each in written(expression) if each != i])
    changes = [2 * part, -part]
    changes += [part.T] if shape(part) and shape(part).height == shape(part).width else []
    changes += [m.n] if part == m.p else []
    return substitute(expression, {part: rng.choice(changes)})


def soundness_run(seed):
    """How many claims were proved and could be checked on matrices."""
    rng, proved = random.Random(seed), 0
    model = rng.choice(
        [m.ordinary, m.normal, m.Model(m.X @ m.beta + a, variance=sigma**2 * omega, errors="normal")]
    )
    given = rng.choice(
        [[], [], [Eq(A.T, A)], [Eq(Z.T @ m.X, m.I)], [Eq(m.X @ b, m.ones)], [Eq(A @ A, A), Eq(A.T, A)]]
    )
    expression = random_matrix(rng, *rng.choices([m.n, m.p, 1], k=2), 3)
    try:
        normal_form = model.collect(expression, given=given)
    except kernel.Undecided:
        return 0
    claims = [Eq(expression, normal_form), Eq(corrupted(rng, expression), normal_form)]
    if not shape(expression) or shape(expression).height == shape(expression).width:
        claims += [expression + expression.T >= 0, expression @ expression.T >= 0]
    for claim in claims:
        try:
            theorem = kernel.prove(claim, model.setting, given, advice=THOROUGH)
        except kernel.Undecided:
            continue
        found = list(oracle.examples(claim, model.setting, [*given, *theorem.conditions], tries=3))
        assert all(example.holds for example in found), claim
        proved += bool(found)
    return proved


def test_random_claims_that_are_proved_hold_on_matrices():
    assert sum(map(soundness_run, range(80))) > 60


if __name__ == "__main__":
    print(sum(map(soundness_run, range(int(sys.argv[1])))), "proved claims hold on matrices")
