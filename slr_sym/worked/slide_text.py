"""What an author puts on a result's slide: a few words, definitions, and the results to box."""

from dataclasses import dataclass
from typing import Any

from slr_sym.document.blocks import Display, Paragraph
from slr_sym.document.prose import Prose, say
from slr_sym.errors import InputError
from slr_sym.language.nodes import Expression, Relation, definition_of, unfolded
from slr_sym.language.walk import in_row
from slr_sym.proof import Derivation
from slr_sym.proof.blocks import Cited, Result


@dataclass(frozen=True)
class Shown:
    """Results of one derivation, to stand in a box."""

    results: tuple[Result | Cited, ...]


@dataclass(frozen=True)
class NextSlide:
    """What follows has a slide of its own, with this title."""

    title: str


@dataclass(frozen=True)
class Takeaway:
    """A line of the recap: a result, a named quantity, or with a `multiple` of an `error`, an interval."""

    words: Prose
    subject: Result | Cited | Expression
    margin: tuple[Expression, Expression] | None = None
    minor: bool = False


def _definition(name: Expression) -> Relation:
    if definition_of(in_row(name)) is None:
        raise InputError("only a quantity made by `define` has a definition to display")
    return Relation(in_row(name), "=", unfolded(in_row(name)))


class SlideText:
    """What the function under `@d.slide` writes on, from top to bottom. Only checked results can be boxed."""

    def __init__(self, derivation: Derivation) -> None:
        self.derivation = derivation
        self.parts: list[Paragraph | Display | Shown | NextSlide] = []
        self.takeaways: list[Takeaway] = []
        self.explained: list[Expression] = []
        self.is_proved_in_class = False

    def say(self, text: str | Prose, *items: Any) -> None:
        """A short paragraph. Each `{}` takes an expression."""
        if said := say(text, *items):
            self.parts.append(Paragraph(said))

    def define(self, *names: Expression) -> None:
        """Display what these named quantities stand for."""
        self.parts.append(Display(tuple(map(_definition, names))))

    def explain(self, *names: Expression) -> None:
        """Say that the slide's words explain these names, so that their formulas are not displayed."""
        self.explained += map(in_row, names)

    def show(self, *labels: str) -> None:
        """Box its results with these labels; its main result if a label is empty or none is given."""
        results = [self.derivation[label] if label else self.derivation.main for label in labels or [""]]
        self.parts.append(Shown(tuple(results)))

    def next(self, title: str) -> None:
        """Go on to another slide. The example and the figure stand on the last."""
        self.parts.append(NextSlide(title))

    def prove(self) -> None:
        """Say that its proof is worth the time in class, unless `--proofs` chooses others."""
        self.is_proved_in_class = True

    def recap(
        self,
        words: str | Prose,
        subject: Any = None,
        margin: tuple[Expression, Expression] | None = None,
        *,
        minor: bool = False,
    ) -> None:
        """Give the recap a line, with the example's number: for the main result, a label or a named quantity.

        With a `margin`, which is a multiple and a standard error, it is the interval about that quantity.
        A `minor` line is left out of a recap that would be long.
        """
        if subject is None or isinstance(subject, str):
            subject = self.derivation[subject] if subject else self.derivation.main
        else:
            _definition(subject)
        self.takeaways.append(Takeaway(say(words), subject, margin, minor))
