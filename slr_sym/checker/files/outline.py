"""Where the reading of a document stands: in which section or exercise, and in which items of a list."""

import re
from dataclasses import dataclass, field

_HEADINGS = {r"\chapter", r"\section", r"\subsection", r"\subsubsection"}
_EXERCISE = re.compile(
    r"\\begin\{(?i:prob(?:lem)?|exercise|exer|exo|question|task|aufgabe|ejercicio|exercice)\*?\}"
    r"|\\(?:problem|exercise|question)"
)
_LIST = re.compile(r"\\(begin|end)\{(?:enumerate|itemize|description|parts)\*?\}")
_MARKDOWN = re.compile(
    r"""^(?P<exercise>(?::::+|```+)\ *\{[#.]?(?:exr-|exercise)
        | [*_]{0,2}(?:Exercise|Problem|Question)\ \d+(?:\.\d+)*(?:[.:*_)]|\ *$))
      | ^(?P<indent>[ \t]*)(?:[-*+]|\(?(?:\d{1,2}|[a-h])[.)])[ \t]
      | (?<=\n\n)(?P<paragraph>[^\W\d])""",
    re.VERBOSE | re.MULTILINE,
)


@dataclass
class Outline:
    """An exercise is a section of its own, which lasts through its solution to the next one or a heading."""

    section: int = 0
    heading: str = ""
    in_exercise: bool = False
    _open: list[tuple[int, int]] = field(default_factory=list)  # the depth and the number of each item
    _count: int = 0
    _depth: int = 0  # of LaTeX lists

    @property
    def items(self) -> tuple[int, ...]:
        """A number for each item that is open, from the outermost."""
        return tuple(number for _, number in self._open)

    def begin_section(self, heading: str) -> None:
        """Take a heading."""
        self.section, self.heading, self.in_exercise, self._open = self.section + 1, heading, False, []

    def take_command(self, command: str, rest_of_line: str) -> None:
        """Take a LaTeX command, which may be a heading, an exercise or part of a list."""
        if command in _HEADINGS:
            self.begin_section(rest_of_line)
        elif _EXERCISE.fullmatch(command):
            self._begin_exercise()
        elif command == r"\item":
            self._begin_item(self._depth)
        elif found := _LIST.fullmatch(command):
            self._depth += 1 if found[1] == "begin" else -1
            self._close(self._depth + 1)

    def take_markdown(self, text: str, start: int, end: int) -> None:
        """Take a stretch of prose. A paragraph that is not indented ends every list."""
        for found in _MARKDOWN.finditer(text, start, end):
            if found["exercise"]:
                self._begin_exercise()
            elif found["paragraph"]:
                self._open = []
            else:
                self._begin_item(len(found["indent"].expandtabs(4)))

    def _begin_exercise(self) -> None:
        self.begin_section(self.heading)
        self.in_exercise = True

    def _begin_item(self, depth: int) -> None:
        self._close(depth)
        self._count += 1
        self._open.append((depth, self._count))

    def _close(self, depth: int) -> None:
        self._open = [item for item in self._open if item[0] < depth]
