"""A table of results, as aligned text or for JSON."""

import math
from typing import Any, NamedTuple

import numpy as np

from slr_sym.numeric.summary import key_name
from slr_sym.numeric.text_tables import aligned, number


class TableColumn(NamedTuple):
    """`values` is an array, or a pair of them for an interval. Dates are days since 1970."""

    name: str
    heading: str
    values: Any
    is_date: bool = False
    digits: int = 6
    unit: str = "s"
    """What a date is cut to, as NumPy spells it."""

    def flat(self) -> "TableColumn":
        """With each array in one row."""
        is_pair = isinstance(self.values, tuple)
        return self._replace(values=tuple(map(np.ravel, self.values)) if is_pair else np.ravel(self.values))

    def cells(self) -> list[str]:
        """As text. An interval has enough digits to show its width."""
        if not isinstance(self.values, tuple):
            return [self._cell(value, self.digits) for value in self.values]
        return [
            " to ".join(self._cell(end, _digits(low, high)) for end in (low, high))
            for low, high in zip(*self.values, strict=True)
        ]

    def _cell(self, value: Any, digits: int) -> str:
        if self.name == "group" or not isinstance(value, float):
            return key_name(value)
        if self.is_date and abs(value) < 700_000:
            return key_name(np.datetime64(round(value * 86_400), "s").astype(f"datetime64[{self.unit}]"))
        return number(value, max(digits, len(f"{abs(value):.0f}")) if abs(value) < 1e15 else digits)


def _digits(low: float, high: float) -> int:
    ratio = max(abs(low), abs(high)) / (high - low) if 0 < high - low < math.inf else 1
    return min(17, max(6, int(math.log10(ratio)) + 3))


class ResultTable(NamedTuple):
    """`name` is its key in JSON."""

    name: str
    title: str
    columns: list[TableColumn]
    remark: str = ""

    def as_text(self) -> str:
        """Under its title."""
        cells = ([key_name(column.heading), *column.cells()] for column in self.columns)
        lines = aligned([list(row) for row in zip(*cells, strict=True)])
        return "\n".join([f"{self.title}:", *lines, self.remark]).rstrip()

    def as_json(self) -> list[dict[str, Any]]:
        """An object for each row."""
        names = [column.name for column in self.columns]
        values = (
            for_json(np.transpose(c.values) if isinstance(c.values, tuple) else c.values)
            for c in self.columns
        )
        return [dict(zip(names, row, strict=True)) for row in zip(*values, strict=True)]


def for_json(values: Any) -> Any:
    """A value or an array in Python's own types. JSON has no NaN, no infinity and no dates."""
    array = np.asarray(values)
    if array.dtype.kind == "f":
        return np.where(np.isfinite(array), array, np.array(None)).tolist()
    return array.tolist() if array.dtype.kind in "biu" else list(map(key_name, array))
