"""The exact kernel: sums of products of float64 and integer columns, in integer arithmetic.

A block of each column is cut into 27-bit limbs, as many as its range of exponents needs. Products
of limbs then add up over the block without overflow, and go into one long accumulator a monomial.
The monomials are data, so the kernel is compiled once for all of them.

A *slot* is a block of numbers in limbs: ones, a column, or a product of two earlier slots.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from flint import fmpq
from numba import types

from slr_sym.numeric.engine.compiling import compiled, helper, uncounted
from slr_sym.numeric.engine.layout import Array, Monomials

BITS = 27
BLOCK = 512  # BLOCK * (2**BITS - 1)**2 < 2**63
MASK = (1 << BITS) - 1
UNIT = 1074  # bit positions count from 2**-UNIT, the smallest float64
TOP = UNIT + 1024
MAX_LIMBS = TOP // BITS + 2
MAX_DEGREE = 24  # a factor of a product then has under BLOCK limbs, so their products add up safely
MAX_WORDS = 1024 // 64  # the widest integers that fit under TOP
FLOAT, SIGNED, UNSIGNED = 0, 1, 2
# The columns of the table of slots: the first row of its limbs, their count, the position of its
# last bit, and for a product its two factors.
FIRST, COUNT, BASE, LEFT, RIGHT = range(5)
LIVE = -1  # the last entry in a row of limbs is zero if they all are
_POSITIVE = (1 << 63) - 1


@helper
def _decode(
    words: Array, kind: int, offset: int, sizes: Array, places: Array, signs: Array
) -> tuple[int, int]:
    """Split words into magnitudes, last-bit positions and signs (0 or -1). Returns the bits' range."""
    low, high, bits = TOP, 0, 0
    if kind == FLOAT:
        for i in range(len(words)):
            word = words[i]
            exponent = (word >> 52) & 0x7FF
            size, place = (word & ((1 << 52) - 1)) | (min(exponent, 1) << 52), max(exponent - 1, 0)
            sizes[i], places[i], signs[i] = size, place, word >> 63
            low, high, bits = min(low, place if size else TOP), max(high, place), bits | size
    else:
        low = high = UNIT + offset
        for i in range(len(words)):
            sign = words[i] >> 63 if kind == SIGNED else 0
            size = (words[i] ^ sign) - sign
            sizes[i], places[i], signs[i], bits = size, low, sign, bits | size
    if not bits:
        return TOP, 0
    while not bits & 1:
        low, high, bits = low + 1, high + 1, (bits >> 1) & _POSITIVE
    while bits:
        high, bits = high + 1, (bits >> 1) & _POSITIVE
    return low, high


@helper
def _cut(sizes: Array, places: Array, signs: Array, place: int, kept: int, limb: Array) -> int:
    """Add the bits from `place` up into `limb & kept`. Returns zero if every result is."""
    seen = 0
    for i in range(len(limb)):
        down, up = np.uint64(place - places[i]), np.uint64(places[i] - place)
        lowered = np.uint64(sizes[i]) >> down if down < np.uint64(64) else np.uint64(0)
        raised = np.uint64(sizes[i]) << up if up < np.uint64(64) else np.uint64(0)
        value = (limb[i] & kept) + (((np.int64(lowered | raised) & MASK) ^ signs[i]) - signs[i])
        limb[i], seen = value, seen | value
    return seen


@helper
def _multiply(slot: Array, a: Array, b: Array, store: Array, carry: Array) -> None:
    slot[COUNT], slot[BASE] = a[COUNT] + b[COUNT], a[BASE] + b[BASE]
    for i in range(len(carry)):
        carry[i] = 0
    for k in range(slot[COUNT]):
        for j in range(max(0, k - b[COUNT] + 1), min(k + 1, a[COUNT])):
            left, right = store[a[FIRST] + j], store[b[FIRST] + k - j]
            if left[LIVE] and right[LIVE]:
                for i in range(len(carry)):
                    carry[i] += np.int64(np.int32(left[i])) * np.int64(np.int32(right[i]))
        limb, seen = store[slot[FIRST] + k], 0
        for i in range(len(carry)):
            # Rounding the carry towards zero leaves none after the last limb.
            onward = (carry[i] + ((carry[i] >> 63) & MASK)) >> BITS
            value = carry[i] - (onward << BITS)
            limb[i], carry[i], seen = value, onward, seen | value
        limb[LIVE] = seen


@helper
def _add_dot(a: Array, b: Array, store: Array, size: int, digits: Array) -> None:
    is_square = a[FIRST] == b[FIRST]
    for j in range(a[COUNT]):
        for k in range(j if is_square else 0, b[COUNT]):
            left, right, dot = store[a[FIRST] + j], store[b[FIRST] + k], np.int64(0)
            if left[LIVE] and right[LIVE]:
                for i in range(size):
                    dot += np.int64(np.int32(left[i])) * np.int64(np.int32(right[i]))
                place = a[BASE] + b[BASE] + BITS * (j + k) + (is_square and j != k)
                lower, upper = (dot & 0xFFFFFFFF) << (place & 31), (dot >> 32) << (place & 31)
                digits[place >> 5] += lower & 0xFFFFFFFF
                digits[(place >> 5) + 1] += (lower >> 32) + (upper & 0xFFFFFFFF)
                digits[(place >> 5) + 2] += upper >> 32


def _add_rows(words: Array, kinds: Array, slots: Array, dots: Array, store: Array, totals: Array) -> bool:
    """Add the rows of `words` into `totals`, whose rows are integers in base 2**32, if all are finite.

    `kinds` gives each row of `words` its slot and kind, least significant word first. `dots` pairs
    up the slots to sum. The rows of `store` past the limbs are scratch.
    """
    words, slots, store, totals = uncounted(words), uncounted(slots), uncounted(store), uncounted(totals)
    inputs, scratch = kinds[-1, 0] + 1, len(store) - 3 * len(words)
    for i in range(store.shape[1]):
        store[0, i] = 1
    for start in range(0, words.shape[1], BLOCK):
        size, end = min(BLOCK, words.shape[1] - start), 0
        for at in range(1, inputs):
            slot, begin, low, high = slots[at], end, TOP, 0
            while end < len(words) and kinds[end, 0] == at:
                parts, block = store[scratch + 3 * end :], words[end, start : start + size]
                span = _decode(block, kinds[end, 1], 64 * (end - begin), parts[0], parts[1], parts[2])
                low, high, end = min(low, span[0]), max(high, span[1]), end + 1
            if high > TOP:
                return False
            slot[COUNT], slot[BASE] = max(0, (high - low + BITS - 1) // BITS), low
            for k in range(slot[COUNT]):
                limb = store[slot[FIRST] + k]
                for word in range(begin, end):
                    parts, kept = store[scratch + 3 * word :], -1 if word > begin else 0
                    limb[LIVE] = _cut(parts[0], parts[1], parts[2], low + BITS * k, kept, limb[:size])
        for at in range(inputs, len(slots)):
            _multiply(slots[at], slots[slots[at, LEFT]], slots[slots[at, RIGHT]], store, store[-1, :size])
        for at in range(len(dots)):
            _add_dot(slots[dots[at, 0]], slots[dots[at, 1]], store, size, totals[at])
    for at in range(len(totals)):
        for k in range(totals.shape[1] - 1):
            totals[at, k + 1] += totals[at, k] >> 32
            totals[at, k] &= 0xFFFFFFFF
    return True


@cache
def _kernel() -> Callable[..., bool]:
    return compiled(_add_rows, (types.int64[:, ::1],) * 6)


class _Plan(NamedTuple):
    slots: Array
    dots: Array
    limb_rows: int
    degrees: list[int]


@cache
def _plan(monomials: Monomials) -> _Plan:
    """Which products to form, so that each monomial is a dot product of two slots."""
    numbers: dict[tuple[int, ...], int] = {(): 0}
    slots, rows = [[0, 1, 0, 0, 0]], 1

    def halves(factors: tuple[int, ...]) -> tuple[int, int]:
        return slot(factors[: len(factors) // 2]), slot(factors[len(factors) // 2 :])

    def slot(factors: tuple[int, ...]) -> int:
        nonlocal rows
        if factors not in numbers:
            operands = halves(factors) if len(factors) > 1 else (0, 0)
            numbers[factors] = len(slots)
            slots.append([rows, 0, 0, *operands])
            rows += MAX_LIMBS * len(factors)
        return numbers[factors]

    for column in range(len(monomials[0])):
        slot((column,))
    dots = [halves(tuple(c for c, power in enumerate(powers) for _ in range(power))) for powers in monomials]
    return _Plan(np.array(slots, np.int64), np.array(dots, np.int64), rows, list(map(sum, monomials)))


class Accumulator:
    """Running exact sums of monomials in unscaled columns."""

    def __init__(self, monomials: Monomials) -> None:
        self._plan = plan = _plan(monomials)
        self._totals = np.zeros((len(monomials), max(plan.degrees) * MAX_LIMBS * BITS // 32 + 6), np.int64)

    def add(self, columns: Sequence[Sequence[Array]]) -> bool:
        """Add rows, given each column's parts. False, with the sums spoilt, if a value is not finite."""
        parts = [(slot, part) for slot, column in enumerate(columns, 1) for part in reversed(column)]
        plan, length = self._plan, len(parts[0][1])
        words, kinds = np.empty((len(parts), length), np.int64), []
        for row, (slot, part) in zip(words, parts, strict=True):
            kinds.append((slot, kind := "fiu".index(part.dtype.kind)))
            row.view("dqQ"[kind])[:] = part
        store = _aligned(plan.limb_rows + 3 * len(parts), min(length, BLOCK) // 8 * 8 + 8)
        return _kernel()(words, np.array(kinds, np.int64), plan.slots.copy(), plan.dots, store, self._totals)

    def sums(self) -> list[fmpq]:
        """Each sum so far."""
        found = []
        for digits, degree in zip(self._totals.astype("<u4"), self._plan.degrees, strict=True):
            data = digits.tobytes()
            significant = data.lstrip(b"\0")
            whole = int.from_bytes(significant, "little", signed=True)
            found.append(
                whole * fmpq(2) ** (8 * (len(data) - len(significant)) - UNIT * degree if whole else 0)
            )
        return found


def _aligned(rows: int, width: int) -> Array:
    """Rows that start on a cache line, so that no vector straddles two."""
    spare = np.empty(rows * width + 8, np.int64)
    start = -spare.ctypes.data // 8 % 8
    return spare[start : start + rows * width].reshape(rows, width)
