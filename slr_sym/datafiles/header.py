"""Find the row that names the columns, and use it only where its names surely line up with them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from slr_sym.datafiles.cells import SPREADSHEET_ERROR, CellGrid, is_missing, is_value, quoted
from slr_sym.datafiles.hints import Hints, Separator
from slr_sym.errors import InputError

_COMMENT_MARK = r"^\s*(?:#+|(?:%+|//|Data:)(?=\s))"
_WORD_WITH_UNIT = r'"[^"]*"|[^\s(\[]\S* [(\[][^)\]]*[)\]]|\S+'
_PHRASE = r"\S+(?: \S+)*"
_BETWEEN_COMMAS = r"[^\s,][^,\n]*"
_PROSE = r"(?i)vs\.?|versus|against|and|of|per|the|with|.*:|[=~]"
_UNIT = re.compile(
    r"-*|[(\[].*[)\]]|\w{0,4}[/%°µμ²³^$€£]\S{0,4}"
    r"|[kcmndMG]?(?:[gmslLVANJWKCF]|Pa|Hz|mol)|h|d|min|sec|in|ft|lbs?"
    r"|(?:second|minute|hour|day|week|month|year|unit)s|pp[mb]|USD|EUR|GBP"
)


def name_key(name: str) -> str:
    """Names that differ only in spaces, letter case or the encoding of accents share a key."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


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


class HeaderSearch:
    """The top rows of a grid, each taken as a possible header."""

    def __init__(self, grid: CellGrid, outline: TableOutline, hints: Hints) -> None:
        self.grid, self.outline, self.hints = grid, outline, hints
        self.is_spaced = grid.separator is Separator.space
        if self.is_spaced:
            self.names = [[word[0].strip('" ') for word in self._words(i)] for i in range(len(grid.top))]
        else:  # NumPy writes "# x,y"
            self.names = [[re.sub(r"^# ?(?=\w)", "", c) for c in row[:1]] + row[1:] for row in grid.top]

    def _words(self, row: int) -> list[re.Match[str]]:
        """The names in a line of space-separated text, where a name may itself hold a space."""
        line = re.sub(_COMMENT_MARK, lambda mark: " " * len(mark[0]), self.grid.lines[row].expandtabs())
        patterns = [_BETWEEN_COMMAS] if ", " in line and '"' not in line else [_WORD_WITH_UNIT, _PHRASE]
        ways = [list(re.finditer(pattern, line)) for pattern in patterns]
        return next((way for way in ways if len(way) == self.outline.width), ways[0])

    def holding(self, wanted: Sequence[str]) -> int | None:
        """The row that has every name asked for: the nearest above the first values, or else below."""
        first, keys = self.outline.first, set(map(name_key, wanted))
        order = list(range(min(first, len(self.names) - 1), -1, -1))
        if not all(map(is_value, wanted)):  # a row of data may happen to hold a name that is a number
            order += range(first + 1, len(self.names))
        return next((i for i in order if keys <= set(map(name_key, self.names[i]))), None)

    def nearest(self) -> int | None:
        """The nearest row above the data that names the numeric columns."""
        rows, outline = self.grid.top, self.outline
        if not outline.numeric:
            return outline.first - 1
        above = [i for i in reversed(range(outline.first)) if any(rows[i])]
        for i in filter(self._names_columns, above):
            if i - 1 in above and self._names_columns(i - 1) and outline.is_units(self.names[i]):
                return i - 1
            # Between spaces, a row of more words than there are columns is a title.
            if not self.is_spaced or len(self.names[i]) <= outline.width:
                return i
        top = min((i for i in above if outline.is_partial(rows[i])), default=outline.first)
        if self.hints.header:
            return top
        if outline.census(rows[top])[1] or _could_be_labels(rows[top:], outline.numeric):
            raise InputError(
                f"row {top + self.grid.first_row} ({quoted(', '.join(rows[top]))}) could be the header or "
                "data; pass --header or --no-header"
            )
        return None

    def _names_columns(self, row: int) -> bool:
        names, numeric = self.names[row], self.outline.numeric
        if len(names) == self.outline.width - 1 and numeric[0] > 0:
            names = ["", *names]
        values, words = self.outline.census(names)
        named = sum(names[j] != "" for j in numeric if j < len(names))  # Na may be sodium.
        # The first column may be an index, with a blank name or none at all.
        enough = named >= min(2, len(numeric)) or (numeric[0] == 0 and names[:1] == [""])
        return enough and words > 0 and not values and len(names) >= max(numeric)

    def lined_up(self, header: int, width: int) -> list[str] | None:
        """A name for each of the `width` columns below this row, or None if they may be out of step."""
        rows, names = self.grid.top, self.names[header]
        data = [i for i in range(header + 1, len(rows)) if len(rows[i]) == width and any(rows[i])]
        if len(names) == width - 1 and any(rows[i][-1] for i in data):
            return ["", *names] if self._has_row_names(header, data) else None
        if self.is_spaced:
            is_sure = len(names) == width and self._stands_over_columns(header, data)
        else:  # a name too many may be half of one that held the separator
            is_sure = self.hints.header or not any(names[max(map(len, rows[header + 1 :])) :])
        return names if is_sure else None

    def _has_row_names(self, header: int, data: list[int]) -> bool:
        """R's `write.table` gives no name to its first column, which labels or counts the rows."""
        labels, lines = [self.grid.top[i][0] for i in data], self.grid.lines
        is_quoted = all(lines[i].startswith('"') for i in (header, *data))
        if is_quoted or not any(map(is_value, labels)) or (self.hints.header and not self.is_spaced):
            return len(set(labels)) == len(labels)
        counts = any(labels == [str(first + i) for i in range(len(labels))] for first in (0, 1))
        # Between commas, "x,y" over "1,2,5" may as well be a decimal comma.
        return counts and self.grid.separator is not Separator.comma

    def _stands_over_columns(self, header: int, data: list[int]) -> bool:
        """The count of words can be right by chance: one name has two words, and one column has none."""
        words = self._words(header)
        gaps = {right.start() - left.end() for left, right in pairwise(words)}
        if 1 not in gaps or "\t" in self.grid.lines[header] or words[0].re.pattern != _WORD_WITH_UNIT:
            return True
        if any(re.fullmatch(_PROSE, word[0]) for word in words):
            return False
        rivals = (self.names[i] for i in range(header + 1, self.outline.first))
        if any(len(names) == len(words) and not self.outline.is_units(names) for names in rivals):
            return False
        cells = [row for i in data if i >= self.outline.first and len(row := self._words(i)) == len(words)]
        columns = zip(*cells, strict=True)
        spans = [(min(c.start() for c in column), max(c.end() for c in column)) for column in columns]
        if not spans or (gaps == {1} and words[0].start() <= max(2, spans[0][1])):
            return True  # nobody tried to align it
        over = [{j for j, (a, b) in enumerate(spans) if w.start() < b and a < w.end()} for w in words]
        return len(set().union(*over)) == len(spans) or all(j in own or not own for j, own in enumerate(over))


def _could_be_labels(rows: list[list[str]], numeric: list[int]) -> bool:
    """Whether the top row is a run of whole numbers (years, or 0, 1, ...) unlike the cells below it."""
    columns = [j for j in numeric if rows[0][j]]
    below = [row for row in rows[1:] if len(row) == len(rows[0]) and any(row)]
    if len(columns) < 2 or not below or not all(re.fullmatch(r"\d{1,4}", rows[0][j]) for j in columns):
        return False
    labels = [int(rows[0][j]) for j in columns]
    is_run = labels == list(range(labels[0], labels[0] + len(labels)))
    if labels[0] > 1800:
        return is_run and not any(re.fullmatch(r"[12]\d{3}", row[j]) for row in below for j in columns)
    is_unlike = rows[0][0] == "" or not any(row[j].isdigit() for row in below for j in columns)
    return is_run and labels[0] == 0 and is_unlike
