"""Compiled loops from the bytes of plain decimals to exact integers.

They decide nothing about a file: at the first line that is not plain, they give up.
"""

import numpy as np
from numba import types

from slr_sym.numeric.columns import Array
from slr_sym.numeric.engine.compiling import compiled, helper

# A cell is a magnitude and a code: twice its count of decimal places, plus 1 if it is negative.
ABSENT, BLANK = 10_000, 10_001
MAX_DIGITS = 19
_TAB, _LINE, _RETURN, _SPACE, _QUOTE, _HASH, _PLUS, _MINUS, _ZERO, _BACKSLASH, _TICK, _E = b'\t\n\r "#+-0\\`e'
_LOWER = 32
_RANGE = 100
_TENTHS = 0.1 ** np.arange(-_RANGE, _RANGE)
_TEN, _HALF, _LOW_HALF = np.uint64(10), np.uint64(32), np.uint64(0xFFFFFFFF)


@helper
def _byte(text: Array, at: int) -> int:
    """An unsigned index spares Numba's test for a negative one."""
    return np.int64(text[np.uint64(at)])  # type: ignore[return-value]


@helper
def _after_padding(text: Array, at: int, separator: int) -> int:
    while _byte(text, at) == _SPACE or (_byte(text, at) == _TAB != separator):
        at += 1
    return at


@helper
def _ends_cell(byte: int, separator: int) -> bool:
    return byte in (separator, _LINE, _RETURN) or (byte == _TAB and separator == _SPACE)


@helper
def _digits(text: Array, at: int, value: np.uint64) -> tuple[int, np.uint64]:
    while 0 <= _byte(text, at) - _ZERO <= 9:
        value = value * _TEN + np.uint64(_byte(text, at) - _ZERO)
        at += 1
    return at, value


@helper
def _number(text: Array, start: int, mark: int) -> tuple[int, np.uint64, int]:
    """Where it ends, its magnitude and its code. Without a plain number, it ends where it starts."""
    negative = _byte(text, start) == _MINUS
    first = start + (negative or _byte(text, start) == _PLUS)
    at, size = _digits(text, first, np.uint64(0))
    count, places = at - first, 0
    if _byte(text, at) == mark:
        point = at + 1
        at, size = _digits(text, point, size)
        places = at - point
    count += places
    while count > MAX_DIGITS and _byte(text, first) in (_ZERO, mark):  # Leading zeros overflow nothing.
        count, first = count - (_byte(text, first) == _ZERO), first + 1
    if _byte(text, at) | _LOWER == _E:
        sign = _byte(text, at + 1)
        first = at + 1 + (sign in (_PLUS, _MINUS))
        at, exponent = _digits(text, first, np.uint64(0))
        places += np.int64(exponent) if sign == _MINUS else -np.int64(exponent)  # type: ignore[assignment]
        count *= 0 < at - first <= 3
    if 0 < count <= MAX_DIGITS:
        return at, size, 2 * places + negative
    return start, np.uint64(0), ABSENT


@helper
def _missing(text: Array, start: int, separator: int, words: Array) -> int:
    """Where a word for a missing value ends, or else `start`. `words` holds their bytes as integers."""
    at, word = start, 0
    while at - start < 7 and _byte(text, at) > _QUOTE and _byte(text, at) != separator:
        byte = _byte(text, at)
        at, word = at + 1, word << 8 | (byte | _LOWER if ord("A") <= byte <= ord("Z") else byte)
    for known in words:
        if word == known:
            return at
    return start


@helper
def _closing_quote(text: Array, at: int) -> int:
    """Or where the search for it stops."""
    while _byte(text, at) not in (_LINE, _RETURN, _BACKSLASH):
        is_quote = _byte(text, at) == _QUOTE
        if is_quote and _byte(text, at + 1) != _QUOTE:
            break
        at += 1 + is_quote
    return at


def _read_lines(
    text: Array, separator: int, mark: int, slots: Array, words: Array, sizes: Array, codes: Array, row: int
) -> bool:
    """Column j goes to `slots[j]`, unless that is -1. A last line end bounds every loop."""
    at, width = 0, len(slots)
    while at < len(text):
        at = _after_padding(text, at, separator)
        if _byte(text, at) in (_HASH, _TICK):
            return False
        column, filled = 0, False
        while True:
            is_quoted = _byte(text, at) == _QUOTE
            start = at = at + is_quoted
            if column < width and slots[column] >= 0:
                at, sizes[slots[column], row], codes[slots[column], row] = _number(text, start, mark)
                if at == start:
                    at = _missing(text, start, separator, words)
            elif is_quoted:
                at = _closing_quote(text, at)
            else:
                while not _ends_cell(_byte(text, at), separator):
                    at += 1
            filled |= at > start
            if (is_quoted and _byte(text, at) != _QUOTE) or (column >= width and at > start):
                return False
            end, column = at + is_quoted, column + 1
            at = _after_padding(text, end, separator)
            if _byte(text, at) == separator:
                at = _after_padding(text, at + 1, separator)
            elif _byte(text, at) in (_LINE, _RETURN):
                break
            elif separator != _SPACE or at == end:
                return False
        at += 1 + (_byte(text, at) == _RETURN)
        if _byte(text, at - 1) != _LINE or (filled and separator == _SPACE and column != width):
            return False
        for short in range(column if filled else 0, width):
            if slots[short] >= 0:
                sizes[slots[short], row], codes[slots[short], row] = 0, ABSENT if filled else BLANK
        row += 1
    return True


def _count_lines(text: Array) -> int:
    count = 0
    for at in range(len(text)):
        count += text[at] == _LINE
    return count


def _extent(sizes: Array, codes: Array) -> tuple[int, float]:
    """The most decimal places, and roughly the largest magnitude."""
    places, largest = 0, 0.0
    for row in range(len(sizes)):
        if sizes[row]:
            own = np.int64(codes[row]) >> 1
            if abs(own) >= _RANGE:
                return _RANGE, 1.0
            places, largest = max(places, own), max(largest, sizes[row] * _TENTHS[own + _RANGE])  # type: ignore[assignment]
    return places, largest


def _rescale(low: Array, high: Array, codes: Array, places: int, tens: Array) -> None:
    """Turn the magnitudes in `low` into two's complement integers with `places` places, in place.

    `tens` holds the low and high words of each power of ten. An empty `high` asks for one word only.
    """
    for row in range(len(low)):
        code = np.int64(codes[row])
        size, power = low[row], np.uint64(places - (code >> 1) if low[row] else 0)
        flip, product = np.uint64(-(code & 1)), size * tens[0, power]
        low[row] = (product ^ flip) - flip
        if len(high):
            a, b, c, d = size >> _HALF, size & _LOW_HALF, tens[0, power] >> _HALF, tens[0, power] & _LOW_HALF
            middle = a * d + (b * d >> _HALF)
            upper = (
                a * c + (middle >> _HALF) + ((middle & _LOW_HALF) + b * c >> _HALF) + size * tens[1, power]
            )
            high[row] = (upper ^ flip) + (flip & np.uint64(product == 0))


_TEXT, _INTEGER = types.Array(types.uint8, 1, "C", readonly=True), types.int64
_LIST, _WORDS, _TABLE = types.int64[::1], types.uint64[::1], types.uint64[:, ::1]
read_lines = compiled(
    _read_lines, (_TEXT, _INTEGER, _INTEGER, _LIST, _LIST, _TABLE, types.int16[:, ::1], _INTEGER)
)
count_lines = compiled(_count_lines, (_TEXT,))
extent = compiled(_extent, (_WORDS, types.int16[::1]))
rescale = compiled(_rescale, (_WORDS, _WORDS, types.int16[::1], _INTEGER, _TABLE))
