"""The blocks that a page is made of. They hold expressions, so one document prints in any notation."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from slr_sym.document.prose import Formula, Numbered, Prose, prose
from slr_sym.language.nodes import Expression, Relation, rows


@dataclass(frozen=True, eq=False)
class Heading(Numbered):
    """The title of a section, at level 1, or of a subsection."""

    kind: ClassVar[str] = "sec"
    level: Literal[1, 2]
    title: Prose
    label: str
    numbered: bool = True


@dataclass(frozen=True, eq=False)
class ProofHeading(Heading):
    """On slides, it opens the proof of what was stated under the heading `of`.

    The proof stays where it stands, unless it is `in_appendix`. `by_clicks`, it comes a step at a time.
    """

    of: Heading | None = None
    in_appendix: bool = True
    by_clicks: bool = False


@dataclass(frozen=True)
class Paragraph:
    """Running text."""

    text: Prose

    @property
    def mid_sentence(self) -> bool:
        """Whether it carries on the sentence that a display interrupted."""
        first = self.text.parts[0] if self.text else None
        return isinstance(first, str) and first[0].islower()


class Pointer(Paragraph):
    """A paragraph that only guides a reader, as to a table or a figure. Slides do without."""


class Headline(Paragraph):
    """What a lecture sets out to answer. A slide sets it large."""


class SmallPrint(Paragraph):
    """What a reader can skip. A slide has it at its foot."""


@dataclass(frozen=True)
class Terms:
    """A list of terms, each with what it means."""

    items: tuple[tuple[Prose, Prose], ...]


@dataclass(frozen=True)
class Display:
    """Formulas side by side, or one under another where they do not fit."""

    formulas: tuple[Formula, ...]


@dataclass(frozen=True)
class Statement:
    """What the result `source` says. `proviso` is what must stand beside it: "if x̄ = 0", or "cited"."""

    source: Numbered
    formula: Formula
    proviso: Prose = field(default_factory=Prose)

    @property
    def in_text(self) -> Prose:
        """For a line of running text: its number, its formula and its proviso."""
        return prose(
            self.source, "\xa0", self.formula, prose(" (", self.proviso, ")") if self.proviso else ""
        )


@dataclass(frozen=True)
class Step:
    """One line of a chain: a relation sign, what follows it, and why.

    Without an expression it is a gap for a student to fill. In a list of definitions or of calculations, each
    line has a `left` side of its own.
    """

    op: str
    expression: Formula | None
    reason: Prose = field(default_factory=Prose)
    left: Expression | None = None


@dataclass(frozen=True)
class Chain:
    """Aligned lines with their reasons. With a `result` it is numbered. Its `proviso` stands under it.

    An audience cannot turn the page, so a slide's footnote gives the statements that its steps cite, from
    `recalls`, and the `covered` conditions, which the proviso leaves out since the section states them.
    """

    first: Expression | None
    steps: tuple[Step, ...]
    result: Statement | None = None
    proviso: Prose = field(default_factory=Prose)
    covered: tuple[Relation, ...] = ()
    recalls: tuple[Statement, ...] = ()

    @property
    def free(self) -> frozenset[Expression]:
        """The indices of its first line, which no sum in a later line may use."""
        return frozenset() if self.first is None else rows(self.first)


@dataclass(frozen=True)
class Summary:
    """The conclusions of a derivation, restated, and their `meaning`. `note` is what they rest on.

    It has no `results` where they stand just above it.
    """

    title: Prose
    results: tuple[Statement, ...]
    note: Prose
    meaning: Prose = field(default_factory=Prose)


@dataclass(frozen=True)
class Panel:
    """Matter set apart from the argument: a worked example, or the model in force."""

    kind: Literal["example", "model"]
    title: Prose
    blocks: tuple["Block", ...]


@dataclass(frozen=True, eq=False)
class Table(Numbered):
    """`columns` has l or r for each. Totals go in `foot`. A slide may hold only a `part_of` a table."""

    kind: ClassVar[str] = "tab"
    label: str
    caption: Prose
    columns: str
    head: tuple[Prose, ...]
    rows: tuple[tuple[Prose, ...], ...]
    foot: tuple[tuple[Prose, ...], ...] = ()
    part_of: "Table | None" = None


@dataclass(frozen=True, eq=False)
class Figure(Numbered):
    """A picture, as PDF or SVG. Its `title` heads its slide, and completes "Figure 1 shows ..."."""

    kind: ClassVar[str] = "fig"
    label: str
    title: str
    caption: Prose
    alt: str
    image: bytes = field(repr=False)
    inches: float


Block = Heading | Paragraph | Terms | Chain | Display | Summary | Panel | Table | Figure


def cells(*items: Any) -> tuple[Prose, ...]:
    """A table's row: text or a formula for each cell."""
    return tuple(map(prose, items))


def stated(statement: Statement) -> Chain:
    """A numbered statement without its steps."""
    return Chain(None, (Step("", statement.formula, statement.proviso),), statement)
