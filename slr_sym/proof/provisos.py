"""What must be said beside a result: its hypotheses, its conditions, its model, and whether it is cited.

Every format and every kind of block takes its words from here. A hypothesis always stands beside its result.
A condition, such as Sxx > 0, does too, unless it follows from those that are `covered`: stated close by.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import islice

from slr_sym import kernel
from slr_sym.document.prose import Prose, joined, listed, prose, say
from slr_sym.language.build import Cov, E, Eq, Ne, Var
from slr_sym.language.matrices import Letter
from slr_sym.language.matrix_setting import MatrixSetting, error_vector
from slr_sym.language.nodes import Phrase, Relation, i, j
from slr_sym.language.population import model_facts, predictors_in
from slr_sym.language.setting import Assumption, Setting, epsilon
from slr_sym.language.walk import contents
from slr_sym.proof.blocks import Cited, Proof, Result, Supported
from slr_sym.proof.conditions import readable
from slr_sym.proof.model import Model
from slr_sym.proof.random_models import needs_almost_surely

_KINDS = {
    "uncorrelated": "uncorrelated",
    "independent": "independent and identically distributed",
    "normal": "independent and normal",
}
_OF_ROWS = {Assumption.SAMPLING: "independent rows", Assumption.FINITE: "finite moments"}
_MODELS = {Assumption.MODEL, Assumption.RANDOM_MODEL}


def _covariance(setting: Setting) -> Prose:
    return say("{} for {}", Eq(Cov(epsilon[i], epsilon[j]), setting.covariance), Ne(i, j))


def _kind(setting: Setting) -> str:
    if setting.correlated:
        return "jointly normal" if setting.errors == "normal" else ""
    return _KINDS[setting.errors]


def _matrices_of(setting: MatrixSetting) -> list[Letter]:
    return [part for part in contents(setting.mean) if isinstance(part, Letter) and part.shape.width != 1]


def errors_of(setting: Setting) -> Prose:
    """All that a model assumes of its errors, as a clause."""
    if isinstance(setting, MatrixSetting):
        stated = listed([Eq(E(error_vector), setting.error_mean), Eq(Var(error_vector), setting.variance)])
        sizes = [
            say("{} is {}", each, Phrase(r"#1 \times #2", *each.shape)) for each in _matrices_of(setting)
        ]
        kind = "are normal, with" if setting.errors == "normal" else "have"
        return listed([*sizes, say("the errors {} {}", kind, stated)])
    if setting.predictors != "fixed":
        stated = listed(fact for fact, _ in islice(model_facts(setting, predictors_in([], setting), []), 2))
        kind = "" if setting.errors == "uncorrelated" else f"are {_kind(setting)}, and "
        related = ", but may be related to the predictors" if setting.predictors == "endogenous" else ""
        return say(
            "the rows are drawn from one population, and the errors {}have {}{}", kind, stated, related
        )
    moments = [Eq(E(epsilon[i]), setting.error_mean), Eq(Var(epsilon[i]), setting.variance)]
    stated = listed([*moments, _covariance(setting)] if setting.correlated else moments)
    kind = _kind(setting)
    return say("the errors are {}, with {}", kind, stated) if kind else say("the errors have {}", stated)


def beyond(supported: Supported, covered: Sequence[Relation]) -> list[Relation]:
    """Its conditions that are not among its hypotheses, and do not follow from the covered ones."""
    known = {*covered, *supported.given}
    if known.issuperset(supported.conditions):
        return []
    known.update(readable(covered, supported.setting))
    together = readable([*covered, *supported.conditions], supported.setting)
    return [condition for condition in together if condition not in known]


def needs(supported: Iterable[Supported], setting: Setting) -> tuple[Relation, ...]:
    """The conditions on which all of these hold."""
    return readable((condition for each in supported for condition in each.conditions), setting)


def proviso(supported: Supported, covered: Sequence[Relation], *more: Prose | str) -> Prose:
    """As in "if x̄ = 0, provided that n > 2; cited". `more` takes the place of the last word."""
    conditions = beyond(supported, covered)
    clauses = [
        say("if {}", listed(supported.given)) if supported.given else "",
        say("provided that {}", listed(conditions)) if conditions else "",
    ]
    return joined("; ", [joined(", ", clauses), *(more or ["cited" if supported.cited else ""])])


def _model_apart(result: Result | Cited, here: Setting) -> Prose:
    """What the result uses of its own model, where that is not the model in force."""
    there, used = result.setting, result.assumptions - _hypothesised(result, result.owner.model)
    if isinstance(there, MatrixSetting):
        is_same = not used or there in (here, replace(here, errors="uncorrelated"))
        return Prose() if is_same else say("in the model {}, where {}", there.equation, errors_of(there))
    errors: list[Relation | Prose] = []
    if there.mean_assumption in used and there.error_mean != here.error_mean:
        errors.append(Eq(E(epsilon[i]), there.error_mean))
    if there.variance_assumption in used and there.variance != here.variance:
        errors.append(Eq(Var(epsilon[i]), there.variance))
    if there.covariance_assumption in used and there.covariance != here.covariance:
        errors.append(_covariance(there))
    if used & {Assumption.NORMAL, Assumption.INDEPENDENT} and there.errors != here.errors:
        errors.append(say("{} errors", _kind(there)))
    equation = (
        say("in the model {}", there.equation)
        if result.assumptions and there.equation != here.equation
        else ""
    )
    return joined(", ", [equation, say("with {}", listed(errors)) if errors else ""])


def _holds_in(result: Result | Cited, here: Setting) -> bool:
    """Whether the kernel proves it under this model too, with no more conditions."""
    if isinstance(result, Cited) or result.setting != result.owner.model.setting:
        return False
    try:
        again = kernel.prove(result.statement, here, result.given)
    except kernel.Undecided:
        return False
    return set(readable(again.conditions, here, result.given)) <= set(result.conditions)


def _errors_assumed(assumptions: Collection[Assumption]) -> Prose:
    """As in "uncorrelated errors with mean zero and constant variance"."""
    used = [each for each in Assumption if each in assumptions]
    if Assumption.INDEPENDENT in used:
        used = [each for each in used if each != Assumption.UNCORRELATED]
    kinds, moments = (
        [each.removeprefix(opening) for each in used if each.startswith(opening)]
        for opening in ("the errors are ", "the errors have ")
    )
    errors = joined(" ", [", ".join(kinds), "errors"])
    given = ", given the predictors" if Assumption.EXOGENOUS in used else ""
    of_errors = prose(joined(" with ", [errors, listed(moments)]), given) if kinds or moments else ""
    of_rows = " with ".join(words for each, words in _OF_ROWS.items() if each in used)
    return joined(", and ", [of_errors, of_rows])


def proviso_elsewhere(
    result: Result | Cited, covered: Sequence[Relation], here: Setting, assumed: Collection[Assumption]
) -> Prose:
    """The proviso of a result that is recalled or borrowed where this setting is in force.

    The reader has been told of the `assumed` properties of its errors.
    """
    apart = _model_apart(result, here)
    if apart and _holds_in(result, here):
        apart = Prose()
    untold = result.assumptions - _hypothesised(result, result.owner.model) - {*_MODELS, *assumed}
    assuming = say("assuming {}", _errors_assumed(untold)) if untold else ""
    return proviso(result, covered, apart, assuming, "cited" if result.cited else "")


def _hypothesised(supported: Supported, model: Model) -> set[Assumption]:
    """Those of its assumptions that are its own hypotheses about the errors, and not the model's."""
    own, usual = supported.setting, model.setting
    differs = {
        own.mean_assumption: own.error_mean != usual.error_mean,
        own.variance_assumption: own.variance != usual.variance,
        own.covariance_assumption: own.covariance != usual.covariance,
    }
    return {assumption for assumption, is_own in differs.items() if is_own}


def _taken_from_model(proof: Proof) -> list[Assumption]:
    """Its assumptions, but for those that stand beside their results as hypotheses."""
    hypotheses = {a for each in proof.supported for a in _hypothesised(each, proof.model)}
    rest = {a for each in proof.supported for a in each.assumptions - _hypothesised(each, proof.model)}
    return [each for each in proof.assumptions if each in rest or each not in hypotheses]


def _replacements(proof: Proof) -> str:
    if any(_hypothesised(each, proof.model) for each in proof.supported):
        return "A hypothesis about the errors replaces the assumption that it contradicts."
    return ""


def small_print(proof: Proof, conditions: Sequence[Relation], subject: str = "") -> Prose:
    """What stands under a derivation's results: proved or cited, on what conditions, and what it assumes."""
    status = say("Cited: {}. The algebra is proved", listed(proof.cited)) if proof.cited else prose("Proved")
    subject = subject or ("Together they assume" if len(proof.conclusions) > 1 else "It assumes")
    used = _taken_from_model(proof)
    if not proof.assumptions:
        assumes = prose("Nothing is assumed about the errors.")
    elif set(used) <= _MODELS:
        assumes = say("{} the model.", subject)
    else:
        assumes = say("{} the model, and {}.", subject, _errors_assumed(used))
    return joined(
        " ", [say("{}.", joined(" for ", [status, listed(conditions)])), assumes, _replacements(proof)]
    )


def account(proof: Proof, conditional: bool = False) -> list[Prose]:
    """The same for a derivation on its own, where no setup has named the assumptions: a line for each."""
    lines = []
    if proof.side_conditions:
        theorems = [theorem for each in proof.supported for theorem in each.theorems]
        surely = ", with probability one" if any(map(needs_almost_surely, theorems)) else ""
        lines.append(say("Provided that {}{}.", listed(proof.side_conditions), surely))
    if used := _taken_from_model(proof):
        words = "; ".join(each.in_words(conditional) for each in used)
        lines.append(joined(" ", [f"Assumes: {words}.", _replacements(proof)]))
    if proof.cited:
        lines.append(say("Cited, not proved: {}.", "; ".join(proof.cited)))
    return lines
