"""Delimited and whitespace-separated text, as a grid of cells."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise

import polars as pl

from slr_sym.datafiles.cells import PADDING, RAGGED, TOP_ROWS, CellGrid, frame_of, is_missing, is_value
from slr_sym.datafiles.hints import Hints, Separator
from slr_sym.decoding import decode
from slr_sym.errors import InputError

MAX_LINE_BYTES = 2_000_000
_FEWEST_LINES = 10
_CHARACTERS = {Separator.tab: "\t", Separator.semicolon: ";", Separator.pipe: "|", Separator.comma: ","}
_WORD = r'"(?:[^"\\]|\\.|"")*"[^ \t\r\n]*|[^ \t\r\n]+'


def read_text(content: bytes, hints: Hints) -> CellGrid:
    """Python's csv module reads the top rows, in which the table is sought, and polars the body."""
    if not content.isascii() or b"\0" in content or re.search(rb"\r[^\n]", content[:65536]):
        text = decode(content)
        if 4 * text.count("\0") > len(text):
            raise InputError("it is not text in UTF-8, Windows-1252 or marked UTF-16, nor xlsx or Parquet")
        content = text.replace("\0", " ").encode()  # NUL pads some exports, and is our "no separator"
    csv.field_size_limit(MAX_LINE_BYTES)
    stream, skip = io.BytesIO(content), hints.skip or 0
    skipped = b"".join(islice(stream, skip))
    # Enough lines to find the table: fewer where they are long.
    head = [*islice(stream, _FEWEST_LINES), *stream.readlines(MAX_LINE_BYTES)][: 2 * TOP_ROWS]
    for number, line in enumerate(head, skip + 1):
        if len(line) > MAX_LINE_BYTES:
            raise InputError(f"line {number} is past the limit of {MAX_LINE_BYTES:,} bytes")
    lines = [line.decode() for line in head]
    separator = hints.separator or max(Separator, key=lambda each: _plausibility(lines, each))
    records = list(islice(_records(lines, separator), TOP_ROWS))
    lines_above = [0, *(count for count, _ in records)]

    def body(start: int, width: int) -> pl.LazyFrame:
        if separator is Separator.space:
            return _words(content, skip + lines_above[start], width)
        return _fields(content, _CHARACTERS[separator], skip + lines_above[start], width)

    texts = ["".join(lines[start:end]) for start, end in pairwise(lines_above)]
    closing_comments = re.findall(rb"\n#.*", content[-4096:])
    aside = b"".join([skipped[:65536], *closing_comments, b"\n"]).decode(errors="ignore")
    return CellGrid([cells for _, cells in records], texts, aside, body, 1 + skip, separator)


def _records(lines: list[str], separator: Separator) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, with the number of lines read up to its end."""
    if separator is Separator.space:
        for count, line in enumerate(lines, 1):
            yield count, [word.strip(PADDING + '"') for word in re.findall(_WORD, line)]
        return
    reader = csv.reader(lines, delimiter=_CHARACTERS[separator], skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [cell.strip(PADDING) for cell in cells]
    except csv.Error:
        return  # Either the wrong separator, or a fault that reading the body will report.


def _plausibility(lines: list[str], separator: Separator) -> tuple[int, int, float]:
    """How well a separator cuts the lines into equally wide rows of values."""
    rows = [cells for _, cells in islice(_records(lines, separator), TOP_ROWS) if len(cells) > 1]
    tables, shares = Counter[int](), dict[int, float]()
    for cells in rows:
        found = sum(map(is_value, cells[:100]))
        tables[len(cells)] += found > 0 and found + sum(map(is_missing, cells[:100])) > 1
        shares[len(cells)] = shares.get(len(cells), 0) + found / len(cells)
    width = max(tables, key=tables.__getitem__, default=0)
    # Commas and spaces also stand within cells, so the other separators win a tie.
    share = shares.get(width, 0) if separator in (Separator.comma, Separator.space) else math.inf
    return tables[width], sum(len(cells) == width for cells in rows), share if rows else 0


def _scan(content: bytes, above: int, names: list[str], separator: str, quote: str | None) -> pl.LazyFrame:
    return pl.scan_csv(
        content,
        has_header=False,
        separator=separator,
        quote_char=quote,
        skip_lines=above,
        schema=dict.fromkeys(names, pl.String),
        empty_string_is_null=False,
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
    ).fill_null("")


def _words(content: bytes, above: int, width: int) -> pl.LazyFrame:
    words = pl.col("line").str.extract_all(_WORD)
    cells = [pl.col("words").list.get(j, null_on_oob=True).alias(str(j)) for j in range(width)]
    lines = _scan(content, above, ["line"], "\0", None).select(words=words)
    is_ragged = (pl.col("words").list.len() != width).alias(RAGGED)
    return lines.select(is_ragged, *(cell.str.strip_chars('"').fill_null("") for cell in cells))


def _fields(content: bytes, separator: str, above: int, width: int) -> pl.LazyFrame:
    names = [*map(str, range(width)), RAGGED]
    # Past a quote that does not enclose a whole cell, such as an inch mark, polars loses rows.
    cell = rf'(?:"(?:[^"]|"")*"|[^"{separator}]*)'
    is_regular = pl.col("line").str.contains(rf"^{cell}(?:[{separator}]{cell})*$").all()
    if b'"' not in content or _scan(content, 0, ["line"], "\0", None).select(is_regular).collect().item():
        ragged = pl.col(RAGGED).str.strip_chars(PADDING) != ""
        return _scan(content, above, names, separator, '"').with_columns(ragged)
    unpadded = re.sub(rf'" +(?=[{separator}\r\n]|$)', '"', content.decode())
    lines = io.StringIO(unpadded, newline=None)
    reader = csv.reader(islice(lines, above, None), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return frame_of(list(reader), width)
    except csv.Error as error:
        place = f"in or above line {above + reader.line_num}"
        raise InputError(f"a quotation mark is out of place {place} ({error})") from None
