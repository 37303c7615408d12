"""What the checker says about one link."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

_WIDTH = 68  # of an excerpt


class Status(StrEnum):
    """What became of a link. docs/checking.md says what each means."""

    PROVED = "proved"
    REFUTED = "refuted"
    MALFORMED = "malformed"
    CONDITIONAL = "conditional"
    DEFINITION = "definition"
    UNDECIDED = "undecided"

    @property
    def is_mistake(self) -> bool:
        """Whether it makes the check fail."""
        return self in (Status.REFUTED, Status.MALFORMED)

    @property
    def is_shown(self) -> bool:
        """Whether it is reported by default."""
        return self.is_mistake or self is Status.CONDITIONAL


class Judgement(NamedTuple):
    """A status, and why."""

    status: Status
    detail: str


@dataclass(frozen=True)
class Finding:
    """`latex` is the link as written, and `line` is where its relation sign stands."""

    file: str
    line: int
    latex: str
    status: Status
    detail: str
    fault: tuple[int, int] | None = None
    """The start and the end of the part of `latex` that the fix in `detail` changes."""

    def __str__(self) -> str:
        detail = "".join(f"\n    {line}" for line in [*self._marked(), *self.detail.splitlines()])
        return f"{self.file}:{self.line}: {self.status}: {self.latex}{detail}"

    def _marked(self) -> list[str]:
        """The faulty part, underlined, with as much around it as fits on a line."""
        if self.fault is None:
            return []
        start, end = self.fault[0], min(self.fault[1], self.fault[0] + _WIDTH)
        margin = (_WIDTH - (end - start)) // 2
        first = max(min(start - margin, len(self.latex) - _WIDTH), 0)
        before, after = "... " * (first > 0), " ..." * (first + _WIDTH < len(self.latex))
        shown = before + self.latex[first : first + _WIDTH] + after
        return [shown, " " * (len(before) + start - first) + "^" * (end - start)]
