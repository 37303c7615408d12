"""Delimited and whitespace-separated text, as a grid of cells."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import polars as pl

from slr_sym.datafiles.cells import PADDING, is_missing, is_value
from slr_sym.datafiles.grid import RAGGED, TOP_ROWS, CellGrid, Content, frame_of
from slr_sym.datafiles.hints import Hints, Separator
from slr_sym.decoding import decode
from slr_sym.errors import InputError

MAX_LINE_BYTES = 2_000_000
_FEWEST_LINES = 10
_CHARACTERS = {Separator.tab: "\t", Separator.semicolon: ";", Separator.pipe: "|", Separator.comma: ","}
_WORD = r'"(?:[^"\\]|\\.|"")*"[^ \t\r\n]*|[^ \t\r\n]+'


def read_text(content: Content, path: Path | None, hints: Hints) -> CellGrid:
    """`path`, where there is one, holds `content`, and lets polars read it without a copy."""
    if re.search(rb"\0|\r[^\n]", content[:65536]):  # UTF-16, or old line ends: lines cannot be found yet.
        content, path = _as_utf8(content[:]), None
    skip = hints.skip or 0
    csv.field_size_limit(MAX_LINE_BYTES)
    ends = _first_line_ends(content, skip)
    head = content[ends[0] : ends[-1]]
    lines = io.StringIO((head if head.isascii() else _as_utf8(head)).decode()).readlines()
    separator = hints.separator or max(Separator, key=lambda each: _plausibility(lines, each))
    records = list(islice(_records(lines, separator), TOP_ROWS))
    lines_above = [0, *(count for count, _ in records)]

    def body(start: int, width: int) -> pl.LazyFrame:
        is_ascii = np.frombuffer(content, np.uint8).max() < 128 and content.find(b"\0", 0) < 0
        text = content if is_ascii else _as_utf8(content[:])
        source, above = path if path and is_ascii else text[:], skip + lines_above[start]
        if separator is Separator.space:
            return _words(source, above, width)
        frame = _fields(text, source, _CHARACTERS[separator], above, width)
        # Padding is allowed anywhere. Where it is the rule, stripping it here keeps the numbers plain.
        is_padded = re.search(f"(?:^|[{_CHARACTERS[separator]}]) ", lines[-1])
        return frame.with_columns(pl.col(pl.String).str.strip_chars(" ")) if is_padded else frame

    texts = ["".join(lines[start:end]) for start, end in pairwise(lines_above)]
    skipped = decode(content[: min(ends[0], 65536)]) if skip else ""
    return CellGrid([cells for _, cells in records], texts, skipped, body, 1 + skip, separator)


def _first_line_ends(content: Content, skip: int) -> list[int]:
    """Where the skipped lines end, then enough lines to find the table: fewer where they are long."""
    stream = io.BytesIO(content) if isinstance(content, bytes) else content
    lines = iter(stream.readline, b"")
    ends = [sum(map(len, islice(lines, skip)))]
    for line in islice(lines, 2 * TOP_ROWS):
        if len(line) > MAX_LINE_BYTES:
            raise InputError(f"line {skip + len(ends)} is past the limit of {MAX_LINE_BYTES:,} bytes")
        ends.append(ends[-1] + len(line))
        if ends[-1] - ends[0] > MAX_LINE_BYTES and len(ends) > _FEWEST_LINES:
            break
    return ends


def _as_utf8(content: bytes) -> bytes:
    text = decode(content)
    if 4 * text.count("\0") > len(text):
        raise InputError("it is not text in UTF-8, Windows-1252 or marked UTF-16, nor a workbook or Parquet")
    # Fixed-width exports pad with NUL, which must be free to serve as no separator at all.
    return text.replace("\0", " ").encode()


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


def _scan(
    source: Path | bytes, above: int, names: list[str], separator: str, quote: str | None
) -> pl.LazyFrame:
    return pl.scan_csv(
        source,
        has_header=False,
        separator=separator,
        quote_char=quote,
        skip_lines=above,
        schema=dict.fromkeys(names, pl.String),
        empty_string_is_null=False,
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
        glob=False,
    ).fill_null("")


def _words(source: Path | bytes, above: int, width: int) -> pl.LazyFrame:
    words = pl.col("line").str.extract_all(_WORD)
    cells = {str(j): pl.col("words").list.get(j, null_on_oob=True) for j in range(width)}
    return (
        _scan(source, above, ["line"], "\0", None)
        .select(words=words)
        .select(
            (pl.col("words").list.len() != width).alias(RAGGED),
            **{name: cell.str.strip_chars('"').fill_null("") for name, cell in cells.items()},
        )
    )


def _fields(content: Content, source: Path | bytes, separator: str, above: int, width: int) -> pl.LazyFrame:
    names = [*map(str, range(width)), RAGGED]
    if content.find(b'"', 0) < 0 or _quotes_are_regular(source, separator):
        ragged = pl.col(RAGGED).str.strip_chars(PADDING) != ""
        return _scan(source, above, names, separator, '"').with_columns(ragged)
    unpadded = re.sub(rf'" +(?=[{separator}\r\n]|$)', '"', content[:].decode())
    lines = io.StringIO(unpadded, newline=None)
    reader = csv.reader(islice(lines, above, None), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        raise InputError(
            f"a quotation mark is out of place after line {above + len(rows)} ({error})"
        ) from None
    return frame_of(rows, width)


def _quotes_are_regular(source: Path | bytes, separator: str) -> bool:
    """Whether quotes only enclose whole cells. Past any other, such as an inch mark, polars loses rows."""
    cell = rf'(?:"(?:[^"]|"")*"|[^"{separator}]*)'
    lines = _scan(source, 0, ["line"], "\0", None)
    regular = pl.col("line").str.contains(rf"^{cell}(?:[{separator}]{cell})*$").all()
    return bool(lines.select(regular).collect().item())
