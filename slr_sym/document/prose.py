"""Running text, with formulas and references in it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from slr_sym.errors import InputError
from slr_sym.language.nodes import Expression, Relation, term

Formula = Expression | Relation


class Numbered:
    """A result, a section, a table or a figure. Put into prose, it stands for its number."""

    kind: ClassVar[str] = "eq"
    label: str


@dataclass(frozen=True)
class Emphasis:
    """Words in italics."""

    text: str


Inline = str | Emphasis | Numbered | Formula


@dataclass(frozen=True)
class Prose:
    """A paragraph, a caption or a reason.

    A `str` part is plain text, which each writer escapes. A formula in it is printed, and is not checked.
    """

    parts: tuple[Inline, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.parts)

    @property
    def references(self) -> list[Any]:
        """Whatever it refers to by number."""
        return [part for part in self.parts if isinstance(part, Numbered)]

    @property
    def formulas(self) -> list[Formula]:
        """Its mathematics."""
        return [part for part in self.parts if not isinstance(part, str | Emphasis | Numbered)]

    @property
    def words(self) -> str:
        """Its plain text alone."""
        return "".join(part for part in self.parts if isinstance(part, str))

    def calling(self, names: Mapping[Any, str]) -> "Prose":
        """With these names in place of references, as a problem sheet calls its hints (i) and (ii)."""
        return Prose(tuple(names.get(p, p) if isinstance(p, Numbered) else p for p in self.parts))

    def sentences(self) -> list["Prose"]:
        """The text cut after each full stop that a capital follows."""
        found: list[list[Inline]] = [[]]
        for part in self.parts:
            first, *rest = re.split(r"(?<=\.)(?= [A-Z])", part) if isinstance(part, str) else [part]
            found[-1].append(first)
            found += [[opening] for opening in rest]
        return [Prose(tuple(parts)) for parts in found]


def _parts(item: Any) -> tuple[Inline, ...]:
    match item:
        case Prose():
            return item.parts
        case "":
            return ()
        case Relation(every=True):
            return item, " in every row"
        case str() | Emphasis() | Numbered() | Relation():
            return (item,)
    return (term(item),)


def prose(*items: Any) -> Prose:
    """The items one after another: text, prose, formulas, or things to refer to."""
    return Prose(tuple(part for item in items for part in _parts(item)))


def joined(link: str, items: Iterable[Any]) -> Prose:
    """The items that are not empty, with `link` between them."""
    texts = [text for text in map(prose, items) if text]
    return prose(*texts[:1], *(prose(link, text) for text in texts[1:]))


def listed(items: Iterable[Any]) -> Prose:
    """The items as "a, b and c"."""
    every = list(items)
    return joined(" and ", [joined(", ", every[:-1]), *every[-1:]])


def say(template: str | Prose, *items: Any) -> Prose:
    """Text with `{}` where each item goes. Its line breaks and indents count as single spaces."""
    if isinstance(template, Prose):
        return template
    text = re.sub(r"[^\S\xa0]+", " ", template).strip(" ")
    first, *rest = text.split("{}") if items else [text]
    if len(rest) != len(items):
        raise InputError(f"{template!r} has {len(rest)} places for {len(items)} items")
    return prose(first, *(prose(item, following) for item, following in zip(items, rest, strict=True)))


def shortened(name: str, longest: int) -> str:
    """The name, cut with an ellipsis if it has more than `longest` characters."""
    return name if len(name) <= longest else name[: longest - 1] + "…"
