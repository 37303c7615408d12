"""What the top rows of a grid show of its table: the width, the columns of values, and the first row."""

import re
from collections import Counter

from slr_sym.datafiles.cells import SPREADSHEET_ERROR, is_missing, is_value

_UNIT = re.compile(
    r"-*|[(\[].*[)\]]|\w{0,4}[/%°µμ²³^$€£]\S{0,4}"
    r"|[kcmndMG]?(?:[gmslLVANJWKCF]|Pa|Hz|mol)|h|d|min|sec|in|ft|lbs?"
    r"|(?:second|minute|hour|day|week|month|year|unit)s|pp[mb]|USD|EUR|GBP"
)


class TableOutline:
    """`width` is that of most rows with values, `numeric` the columns that mostly hold them."""

    def __init__(self, rows: list[list[str]]) -> None:
        marked = [(row, list(map(is_value, row))) for row in rows if any(row)]
        least = min(2, max(sum(mark) for _, mark in marked))
        data = [(row, mark) for row, mark in marked if sum(mark) >= least]
        self.width = Counter(len(row) for row, _ in reversed(data)).most_common(1)[0][0]
        data = [(row, mark) for row, mark in data if len(row) == self.width]
        votes = [sum(1 if m[j] else is_missing(row[j]) - 1 for row, m in data) for j in range(self.width)]
        self.numeric = [j for j, vote in enumerate(votes) if vote > 0]
        self.first = self._first_data_row(rows)

    def _first_data_row(self, rows: list[list[str]]) -> int:
        if not self.numeric:
            return rows.index(max(rows, key=lambda row: sum(map(bool, row)))) + 1
        counts, least = list(map(self.census, rows)), min(2, len(self.numeric))
        clean = (i for i, (values, words) in enumerate(counts) if values >= least and not words)
        return next(clean, next(i for i, (values, _) in enumerate(counts) if values))

    def census(self, row: list[str]) -> tuple[int, int]:
        """How many values, and how many words, a row has in the numeric columns."""
        cells = [row[j] for j in self.numeric if j < len(row) and not is_missing(row[j])]
        values = sum(map(is_value, cells))
        return values, len(cells) - values

    def is_partial(self, row: list[str]) -> bool:
        """Whether a row could be data with some values missing or mistyped."""
        values, words = self.census(row)
        if len(row) <= max(self.numeric, default=0) or (words and not values):
            return False
        return not row[0].startswith("#") or re.match(SPREADSHEET_ERROR, row[0]) is not None

    def is_units(self, row: list[str]) -> bool:
        """Whether a row has only units, such as kg or (m/s), in the numeric columns."""
        values, words = self.census(row)
        return words > 0 and not values and all(_UNIT.fullmatch(row[j]) for j in self.numeric if j < len(row))
