"""What frames the derivations: the model and its assumptions before them, and the account after."""

from collections.abc import Iterable, Iterator, Sequence

from slr_sym.course.quantities import GLOSSARY, intercept, slope
from slr_sym.language.build import Cov, E, Eq, Ne, Var
from slr_sym.language.nodes import Expression, Relation, i, j, n
from slr_sym.language.setting import Assumption, beta0, beta1, epsilon, sigma, x, y
from slr_sym.language.walk import contents, in_row
from slr_sym.proof import Derivation, Fact, Model, ordinary
from slr_sym.proof.conditions import readable
from slr_sym.publish.document import (
    Block,
    Chain,
    Display,
    Emphasis,
    Heading,
    Math,
    Panel,
    Paragraph,
    Prose,
    Step,
    Terms,
    listed,
    prose,
    say,
)
from slr_sym.publish.voice import Statement, Voice

_ERRORS = {
    "uncorrelated": "uncorrelated",
    "independent": "independent and identically distributed",
    "normal": "independent and normal",
}


def errors_of(model: Model, voice: Voice) -> Prose:
    moments = Eq(E(epsilon[i]), 0), Eq(Var(epsilon[i]), model.setting.variance)
    return voice.say("the errors are {}, with {} and {}", _ERRORS[model.setting.errors], *moments)


def model_in_force(model: Model, voice: Voice, with_errors: bool) -> Panel:
    errors = prose(", where ", errors_of(model, voice)) if with_errors else ()
    text = voice.say("{}{}.", model.setting.equation, errors)
    if model.weight != 1:
        text += voice.say(" It is fitted by least squares with weights {}.", model.weight)
    return Panel("model", ("Model",), (Paragraph(text),))


def the_model(voice: Voice) -> Iterator[Block]:
    pairs = (Math(f"({voice.latex(x[row])}, {voice.latex(y[row])})") for row in (1, n))
    yield Paragraph(
        voice.say("We observe {} pairs {}, …, {} of a predictor and a response, and suppose that", n, *pairs)
    )
    rows = rf"{voice.latex(i)} = 1, \dots, {voice.latex(n)}"
    yield Display((voice.latex(ordinary.setting.equation), rows))
    yield Paragraph(
        voice.say(
            "The intercept {} and the slope {} are unknown constants. The {} are fixed numbers, and the "
            "errors {} are random. Least squares gives the estimates {} and {}.",
            *(beta0, beta1, x[i], epsilon[i], intercept, slope),
        )
    )


def assumptions(used: set[Assumption], voice: Voice) -> Iterator[Block]:
    yield Paragraph(("Each result says which of these assumptions about the errors it needs.",))
    items = [
        ("Mean zero", voice.say("{}, so the line is right on average.", Eq(E(epsilon[i]), 0))),
        (
            "Constant variance",
            voice.say("{}, the same for every observation.", Eq(Var(epsilon[i]), sigma**2)),
        ),
        ("Uncorrelated", voice.say("{} whenever {}.", Eq(Cov(epsilon[i], epsilon[j]), 0), Ne(i, j))),
    ]
    if Assumption.NORMAL in used:
        items.append(("Normal", ("The errors are independent and normal.",)))
    yield Terms(tuple(((Emphasis(name),), text) for name, text in items))


def glossary(voice: Voice, formulas: Iterable[Expression] | None = None) -> Iterator[Block]:
    """The standard quantities, or only those that the formulas involve."""
    used = {getattr(part, "column", part) for formula in formulas or () for part in contents(formula)}
    names = [
        (in_row(name), meaning) for name, meaning in GLOSSARY.items() if formulas is None or name in used
    ]
    steps = (
        Step("=", voice.latex(name.definition), (meaning,), voice.latex(name)) for name, meaning in names
    )
    if names:
        yield Chain("", tuple(steps))


def needs(results: Sequence[Statement], model: Model) -> list[Relation]:
    """The conditions on which the results hold."""
    return list(readable((need for result in results for need in result.conditions), model.setting))


def sides_of(statement: Relation | Expression) -> list[Expression]:
    return [statement.lhs, statement.rhs] if isinstance(statement, Relation) else [statement]


def rests_on(derivation: Derivation, voice: Voice) -> Prose:
    """The small print under a result: proved or cited, its conditions, and its assumptions."""
    note = prose("Proved")
    if derivation.cited:
        note = prose("Cited: ", listed(derivation.cited), ". The algebra is proved")
    key = [result for result in derivation.results if result.key]
    conditions = listed([voice.say("{}", condition) for condition in needs(key, derivation.model)])
    note += prose(" for " * bool(conditions), conditions, ". ")
    used = set(derivation.assumptions) - {Assumption.MODEL}
    assume = "Together they assume" if sum(result.key for result in derivation.results) > 1 else "It assumes"
    if not used:
        return prose(
            note, f"{assume} the model." if derivation.assumptions else "Nothing is assumed about the errors."
        )
    if Assumption.INDEPENDENT in used:
        used.discard(Assumption.UNCORRELATED)
    said = [str(assumption).split(" ", 3)[2:] for assumption in Assumption if assumption in used]
    kinds, moments = ([what for verb, what in said if verb == wanted] for wanted in ("are", "have"))
    errors = prose(", ".join(kinds), " " * bool(kinds), "errors", " with " * bool(moments), listed(moments))
    return prose(note, f"{assume} the model, and ", errors, ".")


def account(
    derivations: Sequence[Derivation], places: dict[Derivation, Prose], numeric: bool
) -> Iterator[Block]:
    yield Heading(1, ("What was proved and what was cited",), "sec:account")
    steps = sum(len(derivation.steps) for derivation in derivations)
    yield Paragraph(
        (
            "Every algebraic step above was checked by computer algebra, for any sample size and "
            f"any data that meet the stated conditions: {steps} step{'s' * (steps != 1)} in all. "
            "The reasons and the prose are explanation, and are not checked.",
            " Examples, tables and figures are computed: they illustrate the results and prove nothing."
            * numeric,
        )
    )
    facts = [fact for fact in Fact if any(fact in derivation.cited for derivation in derivations)]
    if not facts:
        yield Paragraph(("No derivation cites anything without proof.",))
        return
    resting = listed([places[derivation] for derivation in derivations if derivation.cited])
    yield Paragraph(
        say(
            "The lines marked cited, in {}, rest on these classical results, which are not proved here.",
            resting,
        )
    )
    for fact in facts:
        yield Paragraph((Emphasis(f"{fact[0].upper()}{fact[1:]}."), f" {fact.statement}"))
