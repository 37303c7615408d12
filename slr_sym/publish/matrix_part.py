"""What a document says around its results in matrix form: their model, notation, data and fit."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from slr_sym.course import multiple_tables
from slr_sym.document.blocks import (
    Block,
    Chain,
    Display,
    Figure,
    Heading,
    Paragraph,
    Pointer,
    Step,
    Table,
    Terms,
    cells,
)
from slr_sym.document.prose import Emphasis, Prose, joined, listed, prose, say
from slr_sym.errors import InputError
from slr_sym.language.build import E, Eq, Ne, Var
from slr_sym.language.matrices import Determinant, Identity, p
from slr_sym.language.matrix_setting import coefficients, design, error_vector, responses
from slr_sym.language.nodes import Expression, Phrase, Relation, i, n, unfolded
from slr_sym.language.setting import Assumption, sigma
from slr_sym.language.walk import named_in
from slr_sym.proof import Derivation, Model
from slr_sym.proof.blocks import formulas_in
from slr_sym.proof.exposition import Exposition
from slr_sym.proof.matrices.model import MatrixModel, linear
from slr_sym.proof.matrices.quantities import full
from slr_sym.publish.attached import Illustrator
from slr_sym.typeset import Notation
from slr_sym.worked import residual_words
from slr_sym.worked.design import design_of
from slr_sym.worked.matrix_examples import MatrixExample, in_matrix_form
from slr_sym.worked.rounding import Rounding
from slr_sym.worked.sample import Sample

FULL_RANK = Ne(Determinant(full.gram), 0)
MATRIX_GLOSSARY: dict[Expression, str] = {
    full.estimates: "the least squares estimates",
    full.fitted: "the fitted values",
    full.residuals: "the residuals",
    full.rss: "the residual sum of squares",
    full.s_squared: "the estimate of the error variance",
    full.hat: "the hat matrix",
    full.residual_maker: "the matrix that makes the residuals",
}
_FIRST_ROWS, _WIDEST_TABLE = 4, 6


def with_further(samples: Sequence[Sample], derivations: Sequence[Derivation]) -> Sample:
    """The first sample, with the others as its further predictors if any result will fit them together.

    Predictors that have no joint fit are an error, unless the document compares their own lines too.
    """
    first, *others = samples
    in_matrices = [d for d in derivations if in_matrix_form(d)]
    if not others or not any(d.write_example or d.figures or d.exercises for d in in_matrices):
        return first
    together = replace(first, further=tuple(others))
    try:
        design_of(together)
    except InputError as error:
        if len(in_matrices) == len(derivations):
            raise
        warnings.warn(f"{error}. The examples in matrix form use only the first predictor", stacklevel=1)
        return first
    return together


def the_model(conditional: bool, briefly: bool = False) -> Iterator[Block]:
    """y = Xβ + ε, what each letter holds, and what full column rank means."""
    row = Phrase(
        r"<y>_{#1} = \beta_0 + \beta_1 <x>_{#1 1} + \dots + \beta_{#2} <x>_{#1, #2} + <error>_{#1}", i, p - 1
    )
    status = "fixed numbers"
    if conditional:
        status = "random, but every mean, variance and distribution is conditional on them"
    if briefly:
        yield Paragraph(say("Each of {} observations has {}. Stacked,", n, row))
    else:
        yield Paragraph(
            say("Each of {} observations has a response and several predictors, and we suppose that", n)
        )
        yield Display((row,))
        yield Paragraph(prose("Stacked one above another, these equations are"))
    yield Display((linear.setting.equation,))
    yield Paragraph(
        say(
            """Bold letters are columns and matrices. The design matrix {} is {}: a column of ones, and one
            for each predictor. Its entries are {}. The {} coefficients {} are unknown, and the errors {} are
            random.""",
            *(design, Phrase(r"#1 \times #2", n, p), status, p, coefficients, error_vector),
        )
    )


def assumptions(used: Iterable[Assumption]) -> Terms:
    """Those about the errors, of which normality only if it is used, and the rank of the design."""
    variance = Eq(Var(error_vector), sigma**2 * Identity())
    meanings = {
        "Mean zero": say("{}, so the model is right on average.", Eq(E(error_vector), 0)),
        "Constant variance": say("{} has variances on its diagonal, all equal.", variance),
        "Uncorrelated": prose("Its other entries, the covariances, are zero."),
    }
    if Assumption.NORMAL in set(used):
        meanings["Normal"] = prose("For tests and intervals, the errors are independent and normal.")
    meanings["Full column rank"] = say(
        "{}: no column of {} is a combination of the others.", FULL_RANK, design
    )
    return Terms(tuple((prose(Emphasis(name)), text) for name, text in meanings.items()))


def glossary(names: Iterable[Expression] = tuple(MATRIX_GLOSSARY)) -> Chain:
    """The definition and the meaning of each of these standard quantities."""
    return Chain(None, tuple(Step("=", unfolded(name), prose(MATRIX_GLOSSARY[name]), name) for name in names))


def taken_as_known(pages: Iterable[tuple[Iterable[Expression], Iterable[Expression]]]) -> list[Expression]:
    """The standard names that are used before they are defined. A page is its formulas and its names."""
    known, defined = set[Expression](), set[Expression]()
    for formulas, own in pages:
        defined.update(own)
        known |= {name for formula in formulas for name in named_in(formula)} - defined
    while (
        more := {name for each in known & MATRIX_GLOSSARY.keys() for name in named_in(unfolded(each))} - known
    ):
        known |= more
    return [name for name in MATRIX_GLOSSARY if name in known]


def on_its_page(derivation: Derivation) -> tuple[Iterable[Expression], Iterable[Expression]]:
    """The formulas of its proof, and the names that the proof defines."""
    displayed = (each for block in derivation.blocks if isinstance(block, Display) for each in block.formulas)
    names = [each.lhs for each in displayed if isinstance(each, Relation)]
    return formulas_in([*derivation.blocks, *derivation.references]), names


def _predictors(data: MatrixExample) -> Prose:
    """Their names, each with its symbol if the fitted equation has those."""
    if data.has_short_names:
        return listed(data.names)
    pairs = zip((each.x_name for each in data.design.samples), data.symbols, strict=True)
    return listed(say("{} ({})", Emphasis(name), symbol) if name else symbol for name, symbol in pairs)


def description(data: MatrixExample) -> Paragraph:
    """Where the data come from."""
    samples, size = data.design.samples, data.equals(n)
    if not data.sample.is_own:
        text = say("The examples use {} observations simulated from {}.", size, data.simulated_model())
    else:
        form = "The examples use {} observations. The response is {}, and the {} {}."
        kind = "predictor is" if data.has_one_predictor else "predictors are"
        text = say(form, size, data.y_name, kind, _predictors(data))
    dates = "Dates count in days since 1 January 1970." if any(each.dated for each in samples) else ""
    exact = "" if data.has_scatter else "The fit is exact, so there is nothing to test."
    return Paragraph(joined(" ", [text, data.sample.note, dates, exact]))


def rows_of(data: MatrixExample, count: int, caption: Prose) -> Table:
    """The first rows of X and y."""
    columns = [[row[0] for row in sample.rows(count)] for sample in data.design.samples]
    columns.append([row[1] for row in data.sample.rows(count)])
    head = cells(i, "Ones", *data.terms[1:], data.sample.y_name or Phrase("<y>"))
    lines = zip(*map(data.as_column, columns), strict=True)
    rows = tuple(cells(number, 1, *line) for number, line in enumerate(lines, 1))
    return Table("design", caption, "r" * len(head), head, rows)


class MatrixPart:
    """The results in matrix form that a lecture presents, and what stands around them."""

    def __init__(
        self,
        derivations: Sequence[Derivation],
        sample: Sample,
        rounding: Rounding,
        notation: Notation,
        illustrator: Illustrator | None,
    ) -> None:
        self._sample, self._rounding = sample, rounding
        self._notation, self._illustrator = notation, illustrator
        self._taught = {derivation.name for derivation in derivations if derivation.topic}
        self._assumed = {each for derivation in derivations for each in derivation.assumptions}

    @cached_property
    def data(self) -> MatrixExample:
        """All the predictors, fitted together."""
        return MatrixExample(self._sample, self._rounding)

    @property
    def doubted(self) -> str:
        """The numbers that have been taught which need the model's assumptions."""
        if "multiple-inference" in self._taught:
            return "the p-values and intervals"
        return "the p-values" if "nested-f-test" in self._taught else ""

    def model(self, briefly: bool = False) -> Iterator[Block]:
        """The model and its assumptions."""
        yield from the_model(bool(self._notation.conditional_on), briefly)
        if not briefly:
            yield Paragraph(prose("Each result says which of these assumptions it needs."))
        yield assumptions(self._assumed)

    def picture(self, caption: Prose | None = None) -> list[Block]:
        """The response against each predictor, after a pointer to it or else with this `caption`."""
        shown = self._illustrator.of_predictors(self._sample, self._notation) if self._illustrator else []
        return (
            [replace(each, caption=caption) for each in shown if isinstance(each, Figure)]
            if caption
            else shown
        )

    def the_data(self) -> Iterator[Block]:
        """Where they come from, their first rows, and their picture."""
        data = self.data
        yield description(data)
        rounding = f"Values have {data.digits} significant figures, or more if a calculation needs them."
        if data.design.width <= _WIDEST_TABLE:
            caption = say("The first rows of {}, and in the last column those of {}.", design, responses)
            table = rows_of(data, _FIRST_ROWS, caption)
            yield from (Pointer(say("{} shows how they are laid out. {}", table, rounding)), table)
        else:
            yield Pointer(prose(rounding))
        yield from self.picture()

    def report(self, briefly: bool = False) -> Iterator[Block]:
        """The fitted equation and, as far as they were taught, its tests and how well it fits."""
        data, taught = self.data, self._taught
        yield Paragraph(say("The fitted equation for {} is", data.y_name))
        yield Display((data.equation(),))
        yield Paragraph(data.coefficients_in_words())
        if not data.has_scatter:
            return
        if "multiple-inference" in taught:
            yield Paragraph(multiple_tables.tests_in_words(data))
        if {"nested-f-test", "multiple-partition"} <= taught:
            table = multiple_tables.anova_table(data)
            if not briefly:
                yield from (Pointer(say("{} gives the sums of squares.", table)), table)
        share = say("Here {}. {}", data.equals(full.r_squared), data.share_in_words())
        typical = say("A typical observation lies about {} from its fitted value.", data.equals(full.rse))
        sentences = [
            share if "multiple-partition" in taught else "",
            typical if "multiple-error-variance" in taught else "",
            say("None of this shows that any predictor causes {}.", data.y_name),
            data.caution(self.doubted) if briefly and self.doubted else "",
        ]
        yield Paragraph(joined(" ", sentences))
        if briefly and {"nested-f-test", "multiple-partition"} <= taught:
            yield from (Heading(2, prose("The analysis of variance"), "anova", numbered=False), table)

    def residuals(self) -> Iterator[Block]:
        """The built-in data are drawn from the model, so only a user's need checking."""
        data, illustrator = self.data, self._illustrator
        if not (data.sample.is_own and data.has_scatter):
            return
        yield Heading(2, prose("Does the model fit these data?"), "joint-residuals", numbered=False)
        figure = illustrator.of_joint_residuals(self._sample, self._notation) if illustrator else []
        yield from figure[:1]
        yield from residual_words.verdict(data, self.doubted, with_p_values=bool(self.doubted))
        yield from figure[1:]


def question_data(data: MatrixExample, reads_fit: bool) -> list[Block]:
    """The opening of a question on data: all their rows, or what a program prints of their fit."""
    if not reads_fit:
        table = rows_of(
            data, data.design.size, say("The data: {}, and in the last column {}.", design, responses)
        )
        return [
            Paragraph(say("Use the data in {}. For tests and intervals, the errors are normal.", table)),
            table,
        ]
    text = say(
        "A program regresses {} on {}, with {} observations. It prints {} and {}. Take the errors as normal.",
        *(data.y_name, _predictors(data), str(data.design.size), data.equation(), data.equals(full.rss)),
    )
    return [Paragraph(joined(" ", [text, data.sample.note]))]


def sheet_opening(derivations: Sequence[Derivation], conditional: bool) -> Iterator[Block]:
    """The model of a sheet's questions in matrix form, and the names that these results have taught."""
    yield from the_model(conditional)
    yield Paragraph(prose("Unless a question says otherwise, suppose the following."))
    yield assumptions(each for derivation in derivations for each in derivation.assumptions)
    names = taken_as_known((on_its_page(derivation)[0], ()) for derivation in derivations)
    yield Paragraph(say("You may use any result from the lecture.{}", " We write" if names else ""))
    if names:
        yield glossary(names)


def after_sheet_opening(reader: Exposition, model: Model) -> None:
    """For a question in matrix form, its reader knows the model and the names that opened the sheet."""
    if isinstance(model, MatrixModel):
        list(reader.under(linear))
        reader.take_as_defined(MATRIX_GLOSSARY)
