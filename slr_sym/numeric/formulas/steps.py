"""A formula as a straight list of steps, each of which reads earlier ones by their places."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol


class Op(Enum):
    """What a step does. The comments say what its `detail` is."""

    NUMBER = auto()  # a rational
    PI = auto()
    COUNT = auto()
    CONSTANT = auto()  # which one
    COLUMN = auto()  # which one
    ENTRY = auto()  # a column and a row; row -1 is the last
    IS_ROW = auto()  # a row, in which it is 1
    SAME_ROW = auto()  # two rows
    ADD = auto()
    NEGATE = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    SQRT = auto()
    ABSOLUTE = auto()
    LOG = auto()
    POWER = auto()
    BLUR = auto()  # an unknown number, no larger than its operand
    CANCELLING = auto()  # a + b₁c₁ + b₂c₂ + …, of floats, to about three times their width
    TOTAL = auto()  # for the sum of a monomial, the columns that are multiplied
    EACH = auto()  # a result with a value in each row
    REQUIRE = auto()  # a `SignRule`


class RecipeStep(NamedTuple):
    """One operation."""

    op: Op
    operands: tuple[int, ...] = ()
    detail: Any = None
    varies: bool = False
    """Whether it has a value in each row."""


class SignRule(Protocol):
    """What the sign of a value must be."""

    def is_met(self, is_negative: Any, is_zero: Any, is_positive: Any) -> Any:
        """Given what is certain of the sign: truth values, or masks of them."""

    def message(self) -> str:
        """What to say when it is not."""


class Recipe(NamedTuple):
    """Steps, and the places of the results."""

    steps: tuple[RecipeStep, ...]
    results: tuple[int, ...]

    def needed(self) -> list[int]:
        """The places that the results and the requirements rest on, in order."""
        rules = (at for at, step in enumerate(self.steps) if step.op is Op.REQUIRE)
        return reached(self.steps, [*self.results, *rules])

    def reads_rows(self, at: int) -> bool:
        """Whether this step takes a pass over the rows."""
        step = self.steps[at]
        return step.op is Op.EACH or (not step.varies and any(self.steps[k].varies for k in step.operands))

    def is_column(self, at: int) -> bool:
        """Whether this result has a value for each row."""
        return self.steps[at].op is Op.EACH


def reached(steps: Sequence[RecipeStep], starts: Iterable[int], in_one_row: bool = False) -> list[int]:
    """These places and those that they rest on, in order. `in_one_row` stops at what does not vary."""
    found, waiting = set(), list(starts)
    while waiting:
        if (at := waiting.pop()) not in found:
            found.add(at)
            if steps[at].varies or not in_one_row:
                waiting += steps[at].operands
    return sorted(found)
