"""Wherever a result is printed, so is all that it needs: in each format, and in each kind of block."""

import html
import re
import unicodedata

import pytest

import slr_sym as slr
from slr_sym import course
from slr_sym.document.blocks import Chain, Summary
from slr_sym.proof import laws
from slr_sym.proof.conditions import readable
from slr_sym.proof.exposition import Exposition
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405


def needing(page, first, last, number):
    """A chain with the hypothesis h = number and the condition p > 0, which none of its lines shows."""
    p, given = constant(f"p_{number}", positive=True), [Eq(constant(f"h_{number}"), number)]
    return page.start(first, given=given).to(p * first / p, "scale").to(last, f"reason{number}")


@derivation("Earlier", model=normal)
def earlier(page):
    needing(page, Var(slope), sigma**2 / Sxx, 1).lemma("variance")
    page.start(Sxx).unfold(Sxx).result("plain")


@derivation("Later", model=normal)
def later(page):
    mean = needing(page, E(slope), beta1, 2).lemma("mean")
    needing(page, intercept, y_mean - slope * x_mean, 3)
    page.say("Law.")
    page.cite(laws.normal(mean, earlier["variance"]), "law")
    page.say("Conclusion.")
    start = page.start(Var(slope) + E(slope), given=[Eq(constant("h_4"), 4)])
    goal = start.use(earlier["variance"]).use(mean).to(beta1 + sigma**2 / Sxx, "reason4").result("goal")
    page.say("End.")
    return goal


def plain(page):
    """The page without markup or spaces, so that h_{1} = 1 and h₁ = 1 both read h1=1."""
    page = re.sub(r"</?[a-z][a-z0-9]*( [^<>]*)?>|\\uncover<\d+->", "", page)
    return re.sub(r"\\[A-Za-z]+|[\s{}_$\\~]", "", unicodedata.normalize("NFKC", html.unescape(page)))


def between(page, start, end):
    return page[(at := page.index(start)) : page.index(end, at)]


FILES = {
    "n.tex": {},
    "n.md": {},
    "n.qmd": {},
    "n.html": {},
    "part.tex": {"fragment": True},
    "s.tex": {"slides": True},
}
ALONE = ["text", "latex", "_repr_markdown_"]


@pytest.fixture
def written(tmp_path):
    def written(name, *selection, **options):
        if name in ALONE:
            return [plain(getattr(selection[0], name)())]
        paths = slr.notes(tmp_path / name, *selection, figures=False, **FILES[name], **options)
        return [plain(path.read_text("utf-8")) for path in paths]

    return written


@pytest.mark.parametrize("detail", ["full", "brief"])
@pytest.mark.parametrize("name", [*FILES, *ALONE])
def test_a_hypothesis_stands_beside_its_chain_and_its_conditions_are_in_its_section(written, name, detail):
    (page,) = written(name, later, quote_lemmas=True, detail=detail)
    assert "h2=2" in between(page, "reason2", "reason3")  # a lemma
    assert "h3=3" in between(page, "reason3", "Law.")  # a chain without a number
    assert "h4=4" in between(page, "reason4", "End.")
    law = between(page, "Law.", "Conclusion.")
    assert all(words in law for words in ("h1=1", "h2=2", "cited"))
    assert all(f"p{number}>0" in page[page.index("reason2") :] for number in (1, 2, 3))


@pytest.mark.parametrize("name", [*FILES, *ALONE])
def test_a_quoted_or_borrowed_result_keeps_what_it_needs(written, name):
    @derivation("Borrows")
    def borrows(page):
        page.say("Opening. Compare {}.", earlier["variance"])
        page.start(Sxx).unfold(Sxx).result()

    (page,) = written(name, borrows, quote_lemmas=True)
    assert all(words in page[: page.index("Opening.")] for words in ("h1=1", "p1>0"))


def test_a_slide_has_the_conditions_of_its_chains_and_of_what_it_recalls(written):
    (page,) = written("s.tex", later)
    slides = page.split("frametitle")
    for number in (1, 2, 3):
        (slide,) = (slide for slide in slides if f"reason{number}" in slide)
        assert f"h{number}={number}" in slide and f"p{number}>0" in slide
    (slide,) = (slide for slide in slides if "reason4" in slide)
    assert "h1=1" in slide[slide.index("Recall") :] and "p1>0" in slide


@pytest.mark.parametrize("name", FILES)
def test_a_question_and_its_solution_state_what_its_parts_and_hints_need(written, name):
    for page in written(name, later, exercises=True):
        assert all(words in between(page, "Youmayuse", "(a)") for words in ("h1=1", "p1>0"))
        assert "h2=2" in between(page, "(a)", "Showthat") and "p2>0" in between(page, "Supposethat", "(a)")
        assert "h4=4" in between(page, "(b)", "Showthat")


def test_a_derivations_conditions_include_those_of_every_chain():
    assert {str(each) for each in later.conditions} == {"h₄ = 4", "Sxx > 0", "p₁ > 0", "p₂ > 0", "p₃ > 0"}


@pytest.mark.parametrize("name", [*FILES, *ALONE])
def test_a_derivation_of_lemmas_alone_still_says_what_it_rests_on(written, name):
    @derivation("Lemmas")
    def lemmas(page):
        needing(page, Var(slope), sigma**2 / Sxx, 5).lemma()

    ending = written(name, lemmas)[0].split("reason5")[-1] if name != "text" else plain(lemmas.text())
    assert all(words in ending for words in ("h5=5", "p5>0", "constantvariance"))


@pytest.mark.parametrize("name", [*FILES, *ALONE])
def test_a_model_states_its_errors_mean_and_covariance(written, name):
    model = Model(error_mean=constant("m_7"), covariance=constant("c_7"))
    (page,) = written(name, slr.derive(Var(y_mean), model))
    stated = between(page, "Themodelis" if name == "latex" else "Model", "covariances")
    assert "=m7" in stated and "=c7" in stated and "uncorrelated" not in stated


def test_a_hypothesis_about_every_row_says_so_wherever_it_is():
    for page in (slr.derive("binary-predictor").text(), slr.derive("binary-predictor").latex()):
        assert page.count("in every row") >= len(slr.derive("binary-predictor").results)


@pytest.mark.parametrize(
    ("name", "model", "note"),
    [
        ("slope-variance", heteroscedastic, "with Var(εᵢ) = σ²"),
        ("slope-unbiased", two_predictors, "in the model yᵢ = β₀ + β₁ xᵢ + εᵢ"),
        ("t-statistic", ordinary, "with independent and normal errors"),
        ("mean-variance", ordinary, ""),  # it holds here too
    ],
)
def test_a_borrowed_result_names_its_own_model_if_it_needs_that_one(name, model, note):
    @derivation(model=model)
    def compares(page):
        page.say("Compare {}.", slr.derive(name).main)

    beside = " ".join(between(compares.text(), "    (1)", "Compare").split())
    assert note in beside and "assuming" in beside and (note or "model" not in beside)


def test_a_hypothesis_about_the_errors_is_not_listed_beside_the_assumption_that_it_replaces(written):
    shifted = slr.derive(E(intercept), given=[Eq(E(epsilon), constant("m_7"))])
    for (page,) in (written(name, shifted) for name in ("text", "n.md")):
        assert "=m7ineveryrow" in page and "replacestheassumption" in page
        assert "meanzero" not in page.split("simplify")[-1] and "thatthemodelstates" not in page


def test_a_number_is_on_the_chain_that_shows_it_however_the_calls_are_ordered():
    @derivation("Interleaved")
    def interleaved(page):
        first = page.start(intercept, given=[Eq(x_mean, 0)]).to(y_mean, "centred")
        second = page.start(Sxx).unfold(Sxx)
        first.lemma()
        second.lemma()
        second.to(total(x**2) - n * x_mean**2, "expand").result()

    chains = [block for block in Exposition().alone(interleaved).blocks if isinstance(block, Chain)]
    assert [(c.first, c.steps[-1].expression) for c in chains] == [
        (c.result.formula.lhs, c.result.formula.rhs) for c in chains
    ]
    assert [len(chain.steps) for chain in chains] == [1, 1, 2]


@pytest.mark.parametrize("each", course.everything(), ids=lambda d: d.name)
def test_what_the_course_prints_with_a_chain_implies_all_that_the_chain_needs(each):
    blocks = list(Exposition().derivation(each))
    (box,) = (block.note.formulas for block in blocks if isinstance(block, Summary))
    chains = [block for block in blocks if isinstance(block, Chain) and block.first is not None]
    for chain in chains:
        theorems, printed = [step.theorem for step in chain.steps], [*box, *chain.proviso.formulas]
        given, setting = theorems[0].given, theorems[0].setting
        assert set(given) <= set(chain.proviso.formulas)
        conditions = [condition for condition in printed if condition not in given]
        needs = [need for theorem in theorems for need in theorem.conditions]
        assert set(readable([*conditions, *needs], setting, given)) <= {
            *printed,
            *readable(conditions, setting, given),
        }


def test_the_spread_is_not_repeated_beside_each_chain(tmp_path):
    (path,) = slr.notes(tmp_path / "n.md", figures=False)
    assert "provided that" not in "".join(re.findall(r"\$\$.*?\$\$", path.read_text("utf-8"), re.DOTALL))


@pytest.mark.parametrize(("name", "options"), [("n.md", {}), ("n.md", {"exercises": True}), ("text", {})])
def test_the_lines_estimate_is_defined_again_under_another_model(written, name, options):
    page = written(name, slr.derive(Var(slope), two_predictors), **options)[0]
    assert re.search(r"1=Sxy/?Sxx", page[page.index("2zi") :])


def test_a_namesake_deep_in_the_definitions_is_primed(written):
    @derivation("Deep")
    def deep(page):
        page.start(total(Model(beta1 * x).residual * x)).to(0, "normal equation")

    assert "β̂₁′ = (Σᵢ xᵢ yᵢ)/(Σᵢ xᵢ²)" in deep.text()
    assert "1'=i=1^nxiyi" in written("n.md", deep)[0]


def test_the_model_that_is_stated_is_the_one_that_the_hypotheses_leave(written):
    wider = [Eq(Var(epsilon), 4 * sigma**2)]

    @derivation("Mixed", model=origin)
    def mixed(page):
        page.derive(Var(y_mean))
        page.derive(Var(y_mean), given=wider)

    (page,) = written("n.md", mixed, slr.derive(Var(total(y)), given=wider), slr.derive(E(total(y))))
    first, second, third = re.findall(r"Model\.\*\*(.*?)\.", page)
    assert first.endswith("unlessahypothesissaysotherwise")
    assert second.endswith("=4^2") and third.endswith("=^2")
