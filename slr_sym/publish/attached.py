"""Running the examples, figures and exercises that authors attach to their derivations."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any, Literal

from slr_sym.document.blocks import Block, Figure, Panel, Pointer, Table
from slr_sym.document.prose import prose, say
from slr_sym.proof import Derivation
from slr_sym.proof.attachments import Exercise, Illustration
from slr_sym.publish.selection import located_in
from slr_sym.typeset import Notation
from slr_sym.worked.examples import WorkedExample
from slr_sym.worked.matrix_examples import MatrixExample, MatrixQuestion, in_matrix_form
from slr_sym.worked.questions import WorkedQuestion
from slr_sym.worked.rounding import Rounding
from slr_sym.worked.sample import Sample


def located(function: Callable[[Any], object]) -> AbstractContextManager[None]:
    """Report whatever an author's function raises at its file and line."""
    code = getattr(function, "__code__", None)
    return located_in(code.co_filename if code else repr(function))


def worked_example(
    derivation: Derivation, sample: Sample, digits: int | Rounding, on_slide: bool = False
) -> Panel | None:
    """Its example on these data, if it has one and they give it a value."""
    if derivation.write_example is None:
        return None
    kind = MatrixExample if in_matrix_form(derivation) else WorkedExample
    example = kind(sample, digits, derivation.model, on_slide)
    with located(derivation.write_example):
        is_written = example.written_by(derivation.write_example)
    return Panel("example", prose("Example"), tuple(example.blocks)) if is_written else None


def with_tables_after(example: Panel) -> list[Block]:
    """A panel holds no table, so an example's stand under it."""
    tables: list[Block] = [block for block in example.blocks if isinstance(block, Table)]
    words = tuple(block for block in example.blocks if not isinstance(block, Table))
    return [replace(example, blocks=words), *tables] if words else tables


def question(
    exercise: Exercise, derivation: Derivation, sample: Sample, digits: int | Rounding
) -> WorkedQuestion | None:
    """One of its exercises, asked and solved on these data, if they give it a value."""
    kind = MatrixQuestion if in_matrix_form(derivation) else WorkedQuestion
    asked = kind(sample, digits, derivation.model)
    with located(exercise.write):
        return asked if asked.written_by(exercise.write) and asked.tasks else None


class Illustrator:
    """Draws figures for one document. Matplotlib loads only when the first is drawn."""

    def __init__(
        self,
        suffix: Literal["pdf", "svg"],
        slides: bool,
        digits: int | Rounding,
        progress: Callable[[str], None],
    ) -> None:
        self._suffix, self._slides, self._digits, self._progress = suffix, slides, digits, progress

    def rounded_as(self, rounding: Rounding) -> "Illustrator":
        """The same, with the numbers in its figures rounded as the document rounds them."""
        return Illustrator(self._suffix, self._slides, rounding, self._progress)

    def _shown(
        self, illustration: Illustration, sample: Sample, notation: Notation, jointly: bool = False
    ) -> Iterator[Block]:
        from slr_sym.worked import plots
        from slr_sym.worked.matrix_plots import MatrixPlot

        self._progress(f"Drawing: {illustration.title}")
        with located(illustration.draw):
            medium = plots.Medium(notation, self._suffix, self._slides)
            kind = MatrixPlot if jointly else plots.Plot
            figure = plots.drawn(illustration, sample, self._digits, medium, kind)
        if figure:
            yield from (_pointer(figure), figure)

    def of(
        self, derivations: Sequence[Derivation], sample: Sample, notation: Notation
    ) -> dict[Derivation, list[Block]]:
        """Each derivation's figures. One that several share is shown after the last of them."""
        places = {illustration: d for d in derivations for illustration in d.figures.values()}
        blocks: dict[Derivation, list[Block]] = {}
        for illustration, derivation in places.items():
            shown = self._shown(illustration, sample, notation, in_matrix_form(derivation))
            blocks.setdefault(derivation, []).extend(shown)
        return blocks

    def of_data(self, sample: Sample, notation: Notation) -> list[Block]:
        """The points alone, after a pointer to them."""
        from slr_sym.worked.plots import THE_DATA

        return list(self._shown(THE_DATA, sample, notation))

    def of_line(self, sample: Sample, notation: Notation) -> list[Block]:
        """The points and their line, after a pointer to them."""
        from slr_sym.worked.plots import THE_LINE

        return list(self._shown(THE_LINE, sample, notation))

    def of_residuals(self, sample: Sample, notation: Notation) -> list[Block]:
        """The residual plot, after a pointer to it."""
        from slr_sym.worked.plots import THE_RESIDUALS

        return list(self._shown(THE_RESIDUALS, sample, notation))

    def of_predictors(self, sample: Sample, notation: Notation) -> list[Block]:
        """The response against each predictor of a multiple regression, after a pointer to them."""
        from slr_sym.worked.matrix_plots import THE_PREDICTORS

        return list(self._shown(THE_PREDICTORS, sample, notation, jointly=True))

    def of_joint_residuals(self, sample: Sample, notation: Notation) -> list[Block]:
        """The residual plot of a multiple regression, after a pointer to it."""
        from slr_sym.worked.matrix_plots import THE_JOINT_RESIDUALS

        return list(self._shown(THE_JOINT_RESIDUALS, sample, notation, jointly=True))

    def comparing(self, samples: Sequence[Sample], notation: Notation, with_share: bool) -> Iterator[Block]:
        """The fit on each predictor, three to a figure."""
        from slr_sym.worked.plots import side_by_side

        for number, start in enumerate(range(0, len(samples), 3), 1):
            figure = side_by_side(samples[start : start + 3], number, with_share)
            yield from self._shown(figure, samples[start], notation)


def in_lower_case(title: str) -> str:
    """A title for the middle of a sentence. RSS and R² keep their capitals, and so does Cook's."""
    first, space, rest = title.partition(" ")
    return (first.lower() if first.istitle() and first.isalpha() else first) + space + rest


def _pointer(figure: Figure) -> Pointer:
    return Pointer(say("{} shows {}.", figure, in_lower_case(figure.title.rstrip("."))))
