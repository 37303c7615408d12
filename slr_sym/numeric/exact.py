"""Exact power sums of one sample."""

from typing import TYPE_CHECKING

import numpy as np
from flint import fmpq

from slr_sym.numeric.columns import Array, Column
from slr_sym.numeric.table import Table
from slr_sym.numeric.threads import share

if TYPE_CHECKING:
    from slr_sym.numeric.limbs import Accumulator

Monomials = tuple[tuple[int, ...], ...]  # a power of each column, for each sum
PIECE = 1 << 16

# Python's integers sum this many terms in the time that loading Numba takes, so they go first.
_terms_before_compiling = 1_000_000


def power_sums(table: Table, monomials: Monomials) -> list[fmpq]:
    global _terms_before_compiling
    _terms_before_compiling -= (table.length + 100) * len(monomials)
    if _terms_before_compiling < 0:
        from slr_sym.numeric.limbs import MAX_DEGREE, MAX_WORDS

        parts = [column.parts for column in table.columns.values()]
        fits = max(map(sum, monomials)) <= MAX_DEGREE
        if fits and parts and all(limbs[0].dtype != object and len(limbs) <= MAX_WORDS for limbs in parts):
            return compiled_sums(table, monomials)
    return python_sums(table, monomials)


def compiled_sums(table: Table, monomials: Monomials) -> list[fmpq]:
    from slr_sym.numeric.limbs import Accumulator

    def add(accumulator: "Accumulator", start: int) -> None:
        accumulator.add(table.usable(start, start + PIECE))

    shares = [
        part.sums() for part in share(range(0, table.length, PIECE), lambda: Accumulator(monomials), add)
    ]
    two = fmpq(2)
    sums = [sum(whole * two**power for whole, power in terms) for terms in zip(*shares, strict=True)]
    for at, column in enumerate(table.columns.values()):
        if column.scale != 1:
            scale = fmpq(*column.scale.as_integer_ratio())
            sums = [total * scale ** powers[at] for total, powers in zip(sums, monomials, strict=True)]
    return sums


def python_sums(table: Table, monomials: Monomials) -> list[fmpq]:
    pieces = [
        _piece_sums(table.usable(at, at + PIECE), monomials) for at in range(0, table.length or 1, PIECE)
    ]
    return [_total(terms) for terms in np.array(pieces, dtype=object).T]


def _piece_sums(columns: list[Column], monomials: Monomials) -> list[fmpq]:
    exact = [column.exact() for column in columns]
    sums = []
    for powers in monomials:
        terms, factor = None, fmpq(1)
        for (values, scale), power in zip(exact, powers, strict=True):
            factor *= scale**power
            for _ in range(power):
                terms = values if terms is None else terms * values
        sums.append(factor * (len(exact[0][0]) if terms is None else _total(terms)))
    return sums


def _total(terms: Array) -> fmpq:
    """Fractions are added in pairs, since a running total's denominator would make the sum quadratic."""
    if len(terms) > 16 and isinstance(terms[0], fmpq):
        return _total(terms[: len(terms) // 2]) + _total(terms[len(terms) // 2 :])
    return terms.sum()
