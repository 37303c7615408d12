"""The one document structure that every format is written from.

Mathematics is held as LaTeX. Every `str` inside `Prose` is plain text, which each format escapes.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas


@dataclass(frozen=True)
class Math:
    latex: str


@dataclass(frozen=True)
class Ref:
    """The number of whatever carries this label."""

    label: str


@dataclass(frozen=True)
class Emphasis:
    text: str


Inline = str | Math | Ref | Emphasis
Prose = tuple[Inline, ...]


def prose(*parts: Inline | Prose) -> Prose:
    return tuple(piece for part in parts for piece in (part if isinstance(part, tuple) else [part]) if piece)


def say(template: str, *items: Inline | Prose) -> Prose:
    """Text with `{}` where each item goes."""
    first, *rest = template.split("{}")
    return prose(first, *(prose(item, text) for item, text in zip(items, rest, strict=True)))


def sentences(text: Prose) -> list[Prose]:
    """The text cut after each full stop that a capital follows."""
    found: list[Prose] = [()]
    for piece in text:
        first, *rest = re.split(r"(?<=\.)(?= [A-Z])", piece) if isinstance(piece, str) else [piece]
        found[-1:] = [prose(found[-1], first), *map(prose, rest)]
    return found


def cells(*latex: str) -> tuple[Prose, ...]:
    """A table's row of formulas."""
    return tuple((Math(cell),) if cell else () for cell in latex)


def shortened(name: str, longest: int) -> str:
    return name if len(name) <= longest else name[: longest - 1] + "…"


def listed(parts: Sequence[Inline | Prose]) -> Prose:
    """The parts as "a, b and c"."""
    links = [""] + [", "] * (len(parts) - 2) + [" and "]
    return prose(*(prose(link, part) for link, part in zip(links, parts, strict=False)))


@dataclass(frozen=True)
class Heading:
    level: Literal[1, 2]
    title: Prose
    label: str
    numbered: bool = True


@dataclass(frozen=True)
class Paragraph:
    text: Prose

    @property
    def mid_sentence(self) -> bool:
        """Whether it carries on the sentence that a display interrupted."""
        return bool(self.text) and isinstance(self.text[0], str) and self.text[0][0].islower()


class Pointer(Paragraph):
    """A paragraph that only guides a reader, as to a table or a figure. Slides do without."""


@dataclass(frozen=True)
class Terms:
    """A list of terms, each with what it means."""

    items: tuple[tuple[Prose, Prose], ...]


@dataclass(frozen=True)
class Step:
    relation: str
    latex: str | None  # None is a gap for the student to fill
    reason: Prose = ()
    left: str = ""  # in a list of definitions each line has a left side of its own


@dataclass(frozen=True)
class Chain:
    """Aligned lines with their reasons. With a label it is numbered, and `states` what it shows."""

    first: str
    steps: tuple[Step, ...]
    label: str = ""
    states: str = ""


@dataclass(frozen=True)
class Display:
    """Formulas side by side, or one under another where they do not fit."""

    formulas: tuple[str, ...]


@dataclass(frozen=True)
class Conclusion:
    label: str  # of the chain that shows it
    latex: str
    aside: Prose = ()


@dataclass(frozen=True)
class Summary:
    """The conclusions of a derivation, restated. `note` is small print on what they rest on."""

    title: Prose
    results: tuple[Conclusion, ...]
    note: Prose


@dataclass(frozen=True)
class Panel:
    """Matter set apart from the argument: a worked example, or the model in force."""

    kind: Literal["example", "model"]
    title: Prose
    blocks: tuple["Block", ...]


@dataclass(frozen=True)
class Table:
    """`columns` has l or r for each. Totals go in `foot`."""

    label: str
    caption: Prose
    columns: str
    head: tuple[Prose, ...]
    rows: tuple[tuple[Prose, ...], ...]
    foot: tuple[tuple[Prose, ...], ...] = ()


@dataclass(frozen=True)
class Figure:
    label: str
    title: str  # heads its slide, and completes "Figure 1 shows ..."
    caption: Prose
    alt: str
    draw: Callable[["Canvas"], object]
    inches: tuple[float, float] = (4.6, 2.5)


Block = Heading | Paragraph | Terms | Chain | Display | Summary | Panel | Table | Figure


@dataclass(frozen=True)
class Target:
    """What a reference points at."""

    kind: Literal["sec", "eq", "tab", "fig"]
    number: str
    latex: str = ""


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if isinstance(block, Panel):
            yield from walk(block.blocks)


@dataclass
class Document:
    title: Prose
    blocks: Sequence[Block]
    subtitle: Prose = ()
    targets: dict[str, Target] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        counts = dict.fromkeys(("section", "subsection", "eq", "tab", "fig"), 0)

        def count(kind: str) -> str:
            counts[kind] += 1
            return str(counts[kind])

        for block in walk(self.blocks):
            match block:
                case Heading(level=1, numbered=True):
                    counts["subsection"] = 0
                    self.targets[block.label] = Target("sec", count("section"))
                case Heading(numbered=True):
                    self.targets[block.label] = Target("sec", f"{counts['section']}.{count('subsection')}")
                case Chain(label=label) if label:
                    self.targets[label] = Target("eq", count("eq"), block.states)
                case Table():
                    self.targets[block.label] = Target("tab", count("tab"))
                case Figure():
                    self.targets[block.label] = Target("fig", count("fig"))

    @property
    def figures(self) -> list[Figure]:
        return [block for block in walk(self.blocks) if isinstance(block, Figure)]

    @property
    def sections(self) -> list[Heading]:
        return [block for block in self.blocks if isinstance(block, Heading) and block.level == 1]

    @property
    def has_contents(self) -> bool:
        return sum(section.numbered for section in self.sections) > 4

    def in_order(self, text: Prose) -> Prose:
        """A reason that is only "by (9) and (4)", with its numbers ascending."""
        refs = [piece for piece in text if isinstance(piece, Ref) and self.targets[piece.label].kind == "eq"]
        if not all(piece in ("by ", ", ", " and ", *refs) for piece in text):
            return text
        ascending = iter(sorted(refs, key=lambda ref: int(self.targets[ref.label].number)))
        return tuple(next(ascending) if isinstance(piece, Ref) else piece for piece in text)

    def cite(self, label: str) -> str:
        """A reference as it reads on the page: "(3)", "Section 2.1", "Table 1" or "Figure 2"."""
        target = self.targets[label]
        forms = {"eq": "({})", "sec": "Section\xa0{}", "tab": "Table\xa0{}", "fig": "Figure\xa0{}"}
        return forms[target.kind].format(target.number)
