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


class SlideText:
    """What the function under `@d.slide` writes on, from top to bottom. Only checked results can be boxed."""

    def __init__(self, derivation: Derivation) -> None:
        self._derivation = derivation
        self.parts: list[Paragraph | Display | Shown] = []

    def say(self, text: str | Prose, *items: Any) -> None:
        """A short paragraph. Each `{}` takes an expression."""
        self.parts.append(Paragraph(say(text, *items)))

    def define(self, *names: Expression) -> None:
        """Display what these named quantities stand for."""
        shown = [in_row(name) for name in names]
        if any(definition_of(name) is None for name in shown):
            raise InputError("only a quantity made by `define` has a definition to display")
        self.parts.append(Display(tuple(Relation(name, "=", unfolded(name)) for name in shown)))

    def show(self, *labels: str) -> None:
        """Box the derivation's results with these labels; with none, its main result."""
        results = [self._derivation[label] for label in labels] or [self._derivation.main]
        self.parts.append(Shown(tuple(results)))
