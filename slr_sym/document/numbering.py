"""A whole document: its blocks, with a number and a label for each that can be referred to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from slr_sym.document.blocks import Block, Chain, Figure, Heading, Panel, Table
from slr_sym.document.prose import Numbered, Prose
from slr_sym.errors import InputError

_CITATIONS = {"eq": "({})", "sec": "Section\xa0{}", "tab": "Table\xa0{}", "fig": "Figure\xa0{}"}
_NO_SUBTITLE = Prose()


@dataclass(frozen=True)
class Target:
    """What a reference points at. No two in a document have one label."""

    label: str
    number: str


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    """Each block, and each block inside a panel."""
    for block in blocks:
        yield block
        if isinstance(block, Panel):
            yield from walk(block.blocks)


class Document:
    """Blocks under a title, numbered from the top. Whoever publishes it may set its `author` and `date`."""

    def __init__(self, title: Prose, blocks: Sequence[Block], subtitle: Prose = _NO_SUBTITLE) -> None:
        self.title, self.blocks, self.subtitle = title, blocks, subtitle
        self.author, self.date = Prose(), Prose()
        self._targets: dict[Numbered, Target] = {}
        self._labels: set[str] = set()
        counts: Counter[str] = Counter()
        for block in walk(blocks):
            match block:
                case Heading(numbered=False):
                    self._add(block, "")
                case Heading(level=1):
                    counts["section"] += 1
                    counts["subsection"] = 0
                    self._add(block, f"{counts['section']}")
                case Heading():
                    counts["subsection"] += 1
                    self._add(block, f"{counts['section']}.{counts['subsection']}")
                case Chain(result=result) if result:
                    counts["eq"] += 1
                    self._add(result.source, f"{counts['eq']}")
                case Table() | Figure():
                    counts[block.kind] += 1
                    self._add(block, f"{counts[block.kind]}")

    def _add(self, numbered: Numbered, number: str) -> None:
        wanted = f"{numbered.kind}:{numbered.label}"  # two files may give their derivations one name
        candidates = (wanted if k == 1 else f"{wanted}-{k}" for k in count(1))
        label = next(each for each in candidates if each not in self._labels)
        self._labels.add(label)
        self._targets[numbered] = Target(label, number)

    def __getitem__(self, numbered: Numbered) -> Target:
        if isinstance(numbered, Table) and numbered.part_of:
            numbered = numbered.part_of
        if numbered not in self._targets:
            raise InputError(f"the text refers to {numbered.label}, which is not in this document")
        return self._targets[numbered]

    @property
    def figures(self) -> list[Figure]:
        """Its figures, in order."""
        return [block for block in walk(self.blocks) if isinstance(block, Figure)]

    @property
    def sections(self) -> list[Heading]:
        """Its headings of level 1."""
        return [block for block in self.blocks if isinstance(block, Heading) and block.level == 1]

    @property
    def has_contents(self) -> bool:
        """Whether it is long enough for a table of contents."""
        return sum(section.numbered for section in self.sections) > 4

    def in_order(self, text: Prose) -> Prose:
        """A reason that is only "by (9) and (4)", with its numbers ascending."""
        links = (part for part in text.parts if not (isinstance(part, Numbered) and part.kind == "eq"))
        if not all(isinstance(link, str) and link in ("by ", ", ", " and ") for link in links):
            return text
        ascending = iter(sorted(text.references, key=lambda result: int(self[result].number)))
        return Prose(tuple(next(ascending) if isinstance(part, Numbered) else part for part in text.parts))

    def cite(self, numbered: Numbered) -> str:
        """A reference as it reads on the page: "(3)", "Section 2.1", "Table 1" or "Figure 2"."""
        return _CITATIONS[numbered.kind].format(self[numbered].number)
