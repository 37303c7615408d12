"""The exact kernel: sums of products of float64 and integer columns, in integer arithmetic.

A block of each column is cut into 27-bit limbs, as many as its range of exponents needs. Products
of limbs then add up over the block without overflow, and go into one long accumulator a monomial.
The monomials are data, so the kernel is compiled once for all of them.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numba import njit, types

from slr_sym.numeric.columns import Array, Column
from slr_sym.numeric.jit import compiled

BITS = 27
BLOCK = 512  # BLOCK * (2**BITS - 1)**2 < 2**63
MASK = (1 << BITS) - 1
UNIT = 1074  # bit positions count from 2**-UNIT, the smallest float64
TOP = UNIT + 1024
MAX_LIMBS = TOP // BITS + 2
MAX_WORDS = 1024 // 64  # the widest integers that fit under TOP
FLOAT, SIGNED, UNSIGNED = 0, 1, 2


@njit(inline="always")  # type: ignore[untyped-decorator]
def _decode(word: int, kind: int, offset: int) -> tuple[np.uint64, int, int]:
    """A word's magnitude, the position of its last bit, and -1 if it is negative or else 0."""
    sign = 0 if kind == UNSIGNED else word >> 63
    exponent = (word >> 52) & 0x7FF
    mantissa = (word & ((1 << 52) - 1)) | (min(exponent, 1) << 52)
    size = mantissa if kind == FLOAT else (word ^ sign) - sign
    return np.uint64(size), max(exponent - 1, 0) if kind == FLOAT else UNIT + offset, sign


def _add_rows(words: Array, layout: Array, products: Array, dots: Array, totals: Array) -> None:
    """Add the rows of `words` into `totals`, whose rows are integers in base 2**32.

    Slot 0 holds ones, the next slots the columns, and the last ones `products` of earlier slots.
    `layout` gives each row of `words` its slot, kind and bit offset. `dots` pairs up slots to sum.
    """
    length = words.shape[1]
    width = min(BLOCK, length)
    inputs = 1 + (layout[len(layout) - 1, 0] if len(layout) else 0)
    slots = inputs + len(products)
    first, count, base = np.zeros(slots + 1, np.int64), np.ones(slots, np.int64), np.zeros(slots, np.int64)
    # MAX_LIMBS for a column, and for a product the sum of its factors' room.
    for slot in range(slots):
        room = MAX_LIMBS if slot else 1
        if slot >= inputs:
            a, b = products[slot - inputs, 0], products[slot - inputs, 1]
            room = first[a + 1] - first[a] + first[b + 1] - first[b]
        first[slot + 1] = first[slot] + room
    store = np.empty((first[slots], width), np.int64)
    live = np.ones(first[slots], np.int64)
    carry = np.empty(width, np.int64)
    for i in range(width):
        store[0, i] = 1

    for start in range(0, length, BLOCK):
        size = min(BLOCK, length - start)
        for slot in range(1, inputs):
            low, high = TOP, 0
            for row in range(len(layout)):
                if layout[row, 0] == slot:
                    source, kind, offset = words[row, start : start + size], layout[row, 1], layout[row, 2]
                    largest, last = np.uint64(0), 0
                    for i in range(size):
                        magnitude, place, _ = _decode(source[i], kind, offset)
                        low = min(low, place if magnitude else TOP)
                        last, largest = max(last, place), largest | magnitude
                    while largest:
                        largest, last = largest >> np.uint64(1), last + 1
                        high = max(high, last)
            count[slot] = max(0, (high - low + BITS - 1) // BITS)
            base[slot] = low
            for k in range(count[slot]):
                limb, seen, kept = store[first[slot] + k], 0, 0
                for row in range(len(layout)):
                    if layout[row, 0] == slot:
                        source, kind, offset = (
                            words[row, start : start + size],
                            layout[row, 1],
                            layout[row, 2],
                        )
                        for i in range(size):
                            magnitude, place, sign = _decode(source[i], kind, offset)
                            shift = low + BITS * k - place
                            down = magnitude >> np.uint64(shift & 63) if shift < 64 else np.uint64(0)
                            bits = np.int64(
                                magnitude << np.uint64(min(-shift, 63) & 63) if shift < 0 else down
                            )
                            limb[i] = (limb[i] & kept) + (((bits & MASK) ^ sign) - sign)
                            seen |= limb[i]
                        kept = -1
                live[first[slot] + k] = seen

        for slot in range(inputs, slots):
            a, b = products[slot - inputs, 0], products[slot - inputs, 1]
            count[slot], base[slot] = count[a] + count[b], base[a] + base[b]
            for i in range(size):
                carry[i] = 0
            for k in range(count[slot]):
                for j in range(max(0, k - count[b] + 1), min(k + 1, count[a])):
                    if live[first[a] + j] and live[first[b] + k - j]:
                        left, right = store[first[a] + j], store[first[b] + k - j]
                        for i in range(size):
                            carry[i] += np.int64(np.int32(left[i])) * np.int64(np.int32(right[i]))
                limb, seen = store[first[slot] + k], 0
                for i in range(size):
                    # Rounding the carry towards zero leaves none after the last limb.
                    onward = (carry[i] + ((carry[i] >> 63) & MASK)) >> BITS
                    limb[i], carry[i] = carry[i] - (onward << BITS), onward
                    seen |= limb[i]
                live[first[slot] + k] = seen

        for monomial in range(len(dots)):
            a, b, digits = dots[monomial, 0], dots[monomial, 1], totals[monomial]
            for j in range(count[a]):
                for k in range(j if a == b else 0, count[b]):
                    if live[first[a] + j] and live[first[b] + k]:
                        left, right, dot = store[first[a] + j], store[first[b] + k], 0
                        for i in range(size):
                            dot += np.int64(np.int32(left[i])) * np.int64(np.int32(right[i]))
                        place = base[a] + base[b] + BITS * (j + k) + (a == b and j != k)
                        lower, upper = (dot & 0xFFFFFFFF) << (place & 31), (dot >> 32) << (place & 31)
                        digits[place >> 5] += lower & 0xFFFFFFFF
                        digits[(place >> 5) + 1] += (lower >> 32) + (upper & 0xFFFFFFFF)
                        digits[(place >> 5) + 2] += upper >> 32

    for monomial in range(len(totals)):
        for k in range(totals.shape[1] - 1):
            totals[monomial, k + 1] += totals[monomial, k] >> 32
            totals[monomial, k] &= 0xFFFFFFFF


_MATRIX = types.int64[:, ::1]
_kernel = compiled(_add_rows, types.void(_MATRIX, _MATRIX, _MATRIX, _MATRIX, _MATRIX))


@cache
def _plan(monomials: tuple[tuple[int, ...], ...]) -> tuple[Array, Array]:
    """Which products to form so that each monomial is a dot product of two slots."""
    slots = {(): 0} | {(column,): column + 1 for column in range(len(monomials[0]))}
    products = []

    def halves(factors: tuple[int, ...]) -> tuple[int, int]:
        return slot(factors[: len(factors) // 2]), slot(factors[len(factors) // 2 :])

    def slot(factors: tuple[int, ...]) -> int:
        if factors not in slots:
            products.append(halves(factors))
            slots[factors] = len(slots)
        return slots[factors]

    dots = [halves(tuple(c for c, power in enumerate(powers) for _ in range(power))) for powers in monomials]
    return np.array(products, np.int64).reshape(-1, 2), np.array(dots, np.int64)


class Accumulator:
    """Running exact sums of monomials in unscaled columns."""

    def __init__(self, monomials: tuple[tuple[int, ...], ...]) -> None:
        self._degrees = [sum(powers) for powers in monomials]
        self._plan = _plan(monomials)
        self._totals = np.zeros((len(monomials), max(self._degrees) * MAX_LIMBS * BITS // 32 + 6), np.int64)

    def add(self, columns: Sequence[Column]) -> None:
        words = np.empty((sum(len(column.parts) for column in columns), len(columns[0].parts[0])), np.int64)
        layout: list[tuple[int, int, int]] = []
        for slot, column in enumerate(columns, 1):
            for k, part in enumerate(reversed(column.parts)):
                kind = "fiu".index(part.dtype.kind)
                words[len(layout)].view("dqQ"[kind])[:] = part
                layout.append((slot, kind, 64 * k))
        _kernel(words, np.array(layout, np.int64), *self._plan, self._totals)

    def sums(self) -> list[tuple[int, int]]:
        """Each sum as an integer, and the power of two to multiply it by."""
        found = []
        for digits, degree in zip(self._totals.astype("<u4"), self._degrees, strict=True):
            data = digits.tobytes()
            significant = data.lstrip(b"\0")
            whole = int.from_bytes(significant, "little", signed=True)
            found.append((whole, 8 * (len(data) - len(significant)) - UNIT * degree if whole else 0))
        return found
