"""What a new question is made of. Its solution is derived and checked when it is set."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from enum import Enum, auto
from random import Random
from typing import Any

from slr_sym.document.prose import Prose, listed, prose, say
from slr_sym.language.nodes import Expression, Relation
from slr_sym.proof import Model, Page, ordinary


class Kind(Enum):
    """A sheet mixes these."""

    IDENTITY = auto()
    ESTIMATOR = auto()
    MODEL = auto()
    MISTAKE = auto()


@dataclass(frozen=True)
class Request:
    """One lettered part: what it asks, how it is solved, and a closing `remark`, which is not checked."""

    text: Prose
    solve: Callable[[Page], object]
    remark: Prose = field(default_factory=Prose)


def find(*subjects: Expression, then: str = "", remark: str | Prose = "") -> Request:
    """Ask for the values of these expressions, and `then` for what they mean."""

    def solve(page: Page) -> None:
        for subject in subjects:
            page.derive(subject)

    return Request(prose(say("Find {}.", listed(subjects)), f" {then}" if then else ""), solve, prose(remark))


def show(claim: Relation, *, then: str = "", remark: str | Prose = "") -> Request:
    """Ask for a proof."""
    text = prose(say("Show that {}.", claim), f" {then}" if then else "")
    return Request(text, lambda page: page.derive(claim), prose(remark))


@dataclass(frozen=True)
class NewQuestion:
    """A question in parts, under `model`. Its `opening` leads into the definitions of its `names`.

    The names that are `sought` are for the student to find, so they are not defined.
    """

    title: str
    opening: Prose
    parts: list[Request]
    names: tuple[Expression, ...] = ()
    model: Model = ordinary
    sought: tuple[Expression, ...] = ()


@dataclass(frozen=True)
class Claimed:
    """A line of a student's working, with their reason. If it is wrong, `fault` says why."""

    expression: Any
    reason: str
    fault: Prose = field(default_factory=Prose)


@dataclass(frozen=True)
class Mistake:
    """A chain from `first` with exactly one wrong line. If it is to be `mended`, its value is derived."""

    first: Expression
    lines: list[Claimed]
    mended: bool = True


Maker = Callable[[Random, Collection[str]], NewQuestion | Mistake]
"""It takes the sheet's source of chance, and the names of the results that have been taught."""


@dataclass(frozen=True)
class Candidate:
    """A question that a sheet may set once the results that it `needs` are taught. It is about the last."""

    kind: Kind
    needs: tuple[str, ...]
    make: Maker


def asks(bank: list[Candidate], kind: Kind, *needs: str) -> Callable[[Maker], Maker]:
    """Decorate a function that makes a question, to add it to the bank."""

    def add(make: Maker) -> Maker:
        bank.append(Candidate(kind, needs, make))
        return make

    return add
