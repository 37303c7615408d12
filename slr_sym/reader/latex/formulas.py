"""A formula, with the text that it stands in."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from slr_sym.reader.latex.macros import Macros
from slr_sym.reader.latex.tokens import Token, lex


@dataclass(frozen=True, eq=False)
class SourceText:
    """A file's text, with the line of the file on which each character stands."""

    name: str
    text: str
    starts: list[int]  # offsets into the text, rising
    lines: list[int]  # the file's line at each of them

    @classmethod
    def of(cls, text: str, name: str = "") -> "SourceText":
        """For a text whose lines are the file's own."""
        starts = [0, *(found.end() for found in re.finditer("\n", text))]
        return cls(name, text, starts, list(range(1, len(starts) + 1)))

    def line_up_to(self, offset: int, most: int) -> str:
        """The first few characters of the line that an offset is on, before that offset."""
        start = self.starts[bisect_right(self.starts, offset) - 1]
        return self.text[start : min(offset, start + most)]

    def line(self, offset: int) -> int:
        """The line that an offset is on."""
        return self.lines[bisect_right(self.starts, offset) - 1]


@dataclass(frozen=True, eq=False)
class Formula:
    """What stands between one pair of delimiters."""

    source: SourceText
    start: int
    end: int
    tokens: list[Token]  # with macros expanded
    display: bool = True
    before: str = ""  # the prose since the last formula
    section: int = 0
    heading: str = ""
    problem: str = ""  # why it has no tokens
    after: int = 0  # where the formula before it ends
    in_exercise: bool = False
    items: tuple[int, ...] = ()  # a number for each item of a list that it stands in, from the outermost


def lone_formula(text: str) -> Formula:
    """One formula given as text, with or without its delimiters."""
    inner = re.fullmatch(r"\s*(?:\$\$?|\\[\[(])(.*?)(?:\$\$?|\\[\])])\s*", text, re.DOTALL)
    source = SourceText.of(inner[1] if inner else text)
    return Formula(source, 0, len(source.text), Macros().expand(lex(source.text)))
