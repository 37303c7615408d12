"""What an author attaches to a derivation: figures and exercises. Only `notes` runs their functions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

PAGE_FIGURE = (4.6, 2.5)
"""The usual width and height of a figure, in inches."""


@dataclass(frozen=True)
class Illustration:
    """A figure that is still to be drawn. `draw` takes a `Plot`, and `label` names its file."""

    title: str
    draw: Callable[[Any], object]
    label: str
    inches: tuple[float, float] = PAGE_FIGURE


@dataclass(frozen=True)
class Exercise:
    """Parts of the question with this title. `write` takes a `WorkedQuestion`.

    One that `reads_fit` is on the lecturer's own data, of which the student sees only a summary.
    """

    title: str
    write: Callable[[Any], object]
    reads_fit: bool = False
