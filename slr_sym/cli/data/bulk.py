"""The short way through a long table of plain numbers, on all cores.

polars reads a decimal exactly only by way of text or a fixed scale, which takes several times as long.
"""

import math
from concurrent.futures import Executor, ThreadPoolExecutor
from fractions import Fraction
from itertools import accumulate, pairwise

import numpy as np

from slr_sym.cli.data import digits
from slr_sym.cli.data.cells import MISSING
from slr_sym.cli.data.exact import Column
from slr_sym.cli.data.grid import Lines
from slr_sym.cli.data.options import Mark
from slr_sym.numeric import Scaled
from slr_sym.numeric.columns import Array
from slr_sym.numeric.engine.threads import thread_count

PIECE_BYTES = 1 << 22
_PIECE_ROWS = 1 << 18
_MISSING = np.array([int.from_bytes(word.encode()) for word in MISSING], np.int64)
_TENS = np.array([[10**k >> shift & (1 << 64) - 1 for k in range(39)] for shift in (0, 64)], np.uint64)


def read_bulk(lines: Lines, width: int, chosen: list[int], mark: Mark) -> dict[int, Column] | None:
    """None if the table needs the long way."""
    slots = np.full(width, -1, np.int64)
    slots[chosen] = range(len(chosen))
    marks = ord(lines.separator), ord("," if mark is Mark.comma else ".")
    if marks[0] == marks[1]:
        return None
    pieces = _pieces(lines)
    with ThreadPoolExecutor(thread_count()) as pool:
        *starts, rows = accumulate(pool.map(digits.count_lines, pieces), initial=0)
        sizes, codes = np.empty((len(chosen), rows), np.uint64), np.empty((len(chosen), rows), np.int16)

        def read(piece: Array, row: int) -> bool:
            return digits.read_lines(piece, *marks, slots, _MISSING, sizes, codes, row)

        if not all(pool.map(read, pieces, starts)):
            return None
        filled = codes[0] != digits.BLANK
        kept = slice(None) if filled.all() else filled
        columns = {j: _column(sizes[k][kept], codes[k][kept], pool) for k, j in enumerate(chosen)}
    return {j: column for j, column in columns.items() if column} if all(columns.values()) else None


def _pieces(lines: Lines) -> list[Array]:
    """Runs of whole lines, each with its line end."""
    content, end = lines.content, len(lines.content)
    while end > lines.start and content[end - 1] in b"\r\n":
        end -= 1
    last = max(lines.start, content.rfind(b"\n", 0, end) + 1)
    cuts = [lines.start]
    while cuts[-1] < last:
        cuts.append(content.find(b"\n", min(cuts[-1] + PIECE_BYTES, last - 1)) + 1)
    text = np.frombuffer(content, np.uint8)
    return [*(text[a:b] for a, b in pairwise(cuts)), np.frombuffer(content[last:end] + b"\n", np.uint8)]


def _column(sizes: Array, codes: Array, pool: Executor) -> Column | None:
    """None if no one scale holds it in 128 bits."""
    parts = [slice(start, start + _PIECE_ROWS) for start in range(0, len(sizes), _PIECE_ROWS)]
    extents = list(pool.map(lambda part: digits.extent(sizes[part], codes[part]), parts))
    places, largest = max((p for p, _ in extents), default=0), max((size for _, size in extents), default=0)
    bits = (math.log10(largest or 1) + places) / math.log10(2)
    if bits > 126:
        return None
    high = np.empty(len(sizes) * (bits > 62), np.uint64)
    list(pool.map(lambda part: digits.rescale(sizes[part], high[part], codes[part], places, _TENS), parts))
    limbs = (high.view(np.int64), sizes) if len(high) else (sizes.view(np.int64),)
    return Column(Scaled(limbs, Fraction(1, 10**places)), codes != digits.ABSENT)
