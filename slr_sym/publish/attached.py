"""Running the examples, figures and exercises that authors attach to their derivations."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal

from slr_sym.document.blocks import Block, Figure, Panel, Pointer
from slr_sym.document.prose import prose, say
from slr_sym.proof import Derivation
from slr_sym.proof.attachments import Exercise, Illustration
from slr_sym.publish.selection import located_in
from slr_sym.typeset import Notation
from slr_sym.worked.examples import WorkedExample
from slr_sym.worked.questions import WorkedQuestion
from slr_sym.worked.sample import Sample


def _located(function: Callable[[Any], object]) -> AbstractContextManager[None]:
    code = getattr(function, "__code__", None)
    return located_in(code.co_filename if code else repr(function))


def worked_example(derivation: Derivation, sample: Sample, digits: int) -> Panel | None:
    """Its example on these data, if it has one and they give it a value."""
    if derivation.write_example is None:
        return None
    example = WorkedExample(sample, digits, derivation.model)
    with _located(derivation.write_example):
        is_written = example.written_by(derivation.write_example)
    return Panel("example", prose("Example"), tuple(example.blocks)) if is_written else None


def question(
    exercise: Exercise, derivation: Derivation, sample: Sample, digits: int
) -> WorkedQuestion | None:
    """One of its exercises, asked and solved on these data, if they give it a value."""
    asked = WorkedQuestion(sample, digits, derivation.model)
    with _located(exercise.write):
        return asked if asked.written_by(exercise.write) and asked.tasks else None


class Illustrator:
    """Draws figures for one document. Matplotlib loads only when the first is drawn."""

    def __init__(
        self,
        suffix: Literal["pdf", "svg"],
        slides: bool,
        digits: int,
        progress: Callable[[str], None],
    ) -> None:
        self._suffix, self._slides, self._digits, self._progress = suffix, slides, digits, progress

    def _shown(self, illustration: Illustration, sample: Sample, notation: Notation) -> Iterator[Block]:
        from slr_sym.worked import plots

        self._progress(f"Drawing: {illustration.title}")
        with _located(illustration.draw):
            figure = plots.drawn(
                illustration, sample, self._digits, plots.Medium(notation, self._suffix, self._slides)
            )
        if figure:
            yield from (_pointer(figure), figure)

    def of(
        self, derivations: Sequence[Derivation], sample: Sample, notation: Notation
    ) -> dict[Derivation, list[Block]]:
        """Each derivation's figures. One that several share is shown after the last of them."""
        places = {illustration: d for d in derivations for illustration in d.figures.values()}
        blocks: dict[Derivation, list[Block]] = {}
        for illustration, derivation in places.items():
            blocks.setdefault(derivation, []).extend(self._shown(illustration, sample, notation))
        return blocks

    def comparing(self, samples: Sequence[Sample], notation: Notation) -> Iterator[Block]:
        """The fit on each predictor, three to a figure."""
        from slr_sym.worked.plots import side_by_side

        for number, start in enumerate(range(0, len(samples), 3), 1):
            yield from self._shown(side_by_side(samples[start : start + 3], number), samples[start], notation)


def _pointer(figure: Figure) -> Pointer:
    first, *rest = figure.title.rstrip(".").split(" ")
    opening = first.lower() if first.istitle() and first.isalpha() else first  # not RSS or R²
    return Pointer(say("{} shows {}.", figure, " ".join([opening, *rest])))
