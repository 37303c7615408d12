"""What the checker says about one link."""

from dataclasses import dataclass
from enum import StrEnum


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


@dataclass(frozen=True)
class Finding:
    """`latex` is the link as written, and `line` is where its relation sign stands."""

    file: str
    line: int
    latex: str
    status: Status
    detail: str

    def __str__(self) -> str:
        detail = "".join(f"\n    {line}" for line in self.detail.splitlines())
        return f"{self.file}:{self.line}: {self.status}: {self.latex}{detail}"
