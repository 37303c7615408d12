"""What a lecture or a problem sheet opens with: the model, its assumptions and the notation."""

import warnings
from collections.abc import Iterable, Iterator, Sequence

from slr_sym.course.quantities import GLOSSARY, intercept, slope
from slr_sym.document.blocks import Block, Chain, Display, Paragraph, Step, Terms
from slr_sym.document.prose import Emphasis, Prose, prose, say
from slr_sym.language.build import Cov, E, Eq, Ne, Var
from slr_sym.language.nodes import Expression, Phrase, definition_of, i, j, n, unfolded
from slr_sym.language.sampling import WholeColumn
from slr_sym.language.setting import Assumption, beta0, beta1, epsilon, sigma, x, y
from slr_sym.language.walk import contents, in_row
from slr_sym.proof import Derivation, ordinary
from slr_sym.proof.namesakes import kept_apart
from slr_sym.typeset import LatexPrinter, Notation

STANDARD_NAMES = (*GLOSSARY, intercept, slope)
"""No derivation needs to define these."""
ALL_SYMBOLS = (*ordinary.own_names, *GLOSSARY)
"""What the model and the whole glossary, between them, give a meaning to."""


def notation_for(
    derivations: Sequence[Derivation], notation: Notation, settled: Iterable[Expression]
) -> Notation:
    """The notation with the primes that these derivations need, once the opening has `settled` some symbols.

    A primed quantity is defined on the page. A primed letter cannot be, so it gets a warning.
    """
    distinct = kept_apart(notation, derivations, settled)
    for symbol in distinct.primed:
        if definition_of(in_row(symbol)) is None:
            usual, primed = (LatexPrinter(each).print(symbol) for each in (notation, distinct))
            warnings.warn(f"something else is written {usual}, so the notes also use {primed}", stacklevel=1)
    return distinct


def status_of_x(conditional: bool) -> Prose:
    """Whether the predictor is fixed, or random and conditioned on."""
    if not conditional:
        return say("The {} are fixed numbers, and the errors {} are random.", x[i], epsilon[i])
    return say(
        """The {} and the errors {} are both random. Every mean, variance and distribution is conditional on
        {}, which stands for all the values of the predictors, so inside them the {} act as constants.""",
        *(x[i], epsilon[i], WholeColumn(x), x[i]),
    )


def the_model(conditional: bool) -> Iterator[Block]:
    """The straight line, and what is fixed and what is random in it."""
    pairs = (Phrase("(#1, #2)", x[row], y[row]) for row in (1, n))
    yield Paragraph(
        say("We observe {} pairs {}, …, {} of a predictor and a response, and suppose that", n, *pairs)
    )
    yield Display((ordinary.setting.equation, Phrase(r"#1 = 1, \dots, #2", i, n)))
    yield Paragraph(
        say(
            """The intercept {} and the slope {} are unknown constants. {} Least squares gives the estimates
            {} and {}.""",
            *(beta0, beta1, status_of_x(conditional), intercept, slope),
        )
    )


def assumptions(used: set[Assumption], conditional: bool) -> Iterator[Block]:
    """The usual assumptions about the errors. Normality is listed only if it is used."""
    yield Paragraph(prose("Each result says which of these assumptions about the errors it needs."))
    meanings = {
        "Mean zero": say("{}, so the line is right on average.", Eq(E(epsilon[i]), 0)),
        "Constant variance": say("{}, the same for every observation.", Eq(Var(epsilon[i]), sigma**2)),
        "Uncorrelated": say("{} whenever {}.", Eq(Cov(epsilon[i], epsilon[j]), 0), Ne(i, j)),
    }
    if Assumption.NORMAL in used:
        meanings["Normal"] = prose(
            say("Given {}, the", WholeColumn(x)) if conditional else "The",
            " errors are independent and normal.",
        )
    yield Terms(tuple((prose(Emphasis(name)), text) for name, text in meanings.items()))


def involved_in(formulas: Iterable[Expression]) -> list[Expression]:
    """The quantities of the glossary that the formulas involve."""
    used = {getattr(part, "column", part) for formula in formulas for part in contents(formula)}
    return [name for name in GLOSSARY if name in used]


def glossary(names: Sequence[Expression] = tuple(GLOSSARY)) -> Chain:
    """The definition and the meaning of each of these standard quantities."""
    return Chain(None, tuple(Step("=", unfolded(in_row(q)), prose(GLOSSARY[q]), in_row(q)) for q in names))
