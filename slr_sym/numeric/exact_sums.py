"""Exact power sums of one sample."""

import math
import sys
from typing import Any

import numpy as np
from flint import fmpq

from slr_sym.numeric.columns import Array, DataColumn
from slr_sym.numeric.engine import can_compile, load_limbs
from slr_sym.numeric.engine.layout import Monomials
from slr_sym.numeric.engine.threads import share
from slr_sym.numeric.grid_accumulator import GRID_PIECE, GridAccumulator
from slr_sym.numeric.rounding import rational
from slr_sym.numeric.samples import Samples

PIECE = 1 << 16
_RUN = 1 << 8  # terms added in int64 before Python's integers take over

# Python's integers sum about this many terms in the time that Numba takes to load, so they go first.
_terms_before_compiling = 1_000_000


def power_sums(sample: Samples, monomials: Monomials) -> list[fmpq]:
    """The sum of each monomial over the rows that count. A bad value is a DataError."""
    global _terms_before_compiling
    parts = [column.parts for column in sample.columns.values()]
    if any(head.dtype == object for head, *_ in parts):
        return python_sums(sample, monomials)
    if len(parts) > 1 and (constant := sample.long_constant("y")) is not None:
        return _with_constant_y(sample, monomials, rational(constant))
    if _terms_before_compiling >= 0:
        narrow = is_narrow(sample, monomials)
        terms = (sample.length // (100 if narrow else 1) + 100) * len(monomials)
        # Once Numba is loaded, one more kernel is quick to add.
        _terms_before_compiling -= terms * (30 if "numba" in sys.modules else 1)
        if _terms_before_compiling >= 0:
            return python_sums(sample, monomials, narrow)
    if not can_compile():
        return python_sums(sample, monomials, is_narrow(sample, monomials))
    limbs = load_limbs()
    fits = max(map(len, parts)) <= limbs.MAX_WORDS and max(map(sum, monomials)) <= limbs.MAX_DEGREE
    return compiled_sums(sample, monomials) if fits else python_sums(sample, monomials)


def _with_constant_y(sample: Samples, monomials: Monomials, value: fmpq) -> list[fmpq]:
    """A constant comes out of each sum, which leaves half the work."""
    at = list(sample.columns).index("y")
    without = [(*powers[:at], *powers[at + 1 :]) for powers in monomials]
    distinct = tuple(dict.fromkeys(without))
    others = Samples(
        {name: column for name, column in sample.columns.items() if name != "y"},
        sample.omit,
        sample.is_weighted,
    )
    sums = dict(zip(distinct, power_sums(others, distinct), strict=True))
    return [sums[rest] * value ** powers[at] for rest, powers in zip(without, monomials, strict=True)]


def is_narrow(sample: Samples, monomials: Monomials) -> bool:
    """Whether the columns are integers so small that int64 holds a run of each monomial's terms."""
    parts = [column.parts for column in sample.columns.values()]
    if any(len(limbs) > 1 or limbs[0].dtype.kind not in "iu" for limbs in parts):
        return False
    peaks = [max(int(values.max(initial=1)), -int(values.min(initial=0))) for (values,) in parts]
    return all(math.prod(map(pow, peaks, powers)) * _RUN < 2**63 for powers in monomials)


def compiled_sums(sample: Samples, monomials: Monomials) -> list[fmpq]:
    """`power_sums` on a grid, and by the limb kernel for the rows that are off it."""
    columns = sample.columns.values()
    drops_rows = sample.omit or sample.is_weighted or any(c.flaws is not None for c in columns)

    def add(accumulators: tuple[GridAccumulator, Any], start: int) -> None:
        on_grid, in_limbs = accumulators
        others = on_grid.add((sample.usable if drops_rows else sample.rows)(start, start + GRID_PIECE))
        if others and not in_limbs.add([column.parts for column in others]):
            sample.usable(start, start + GRID_PIECE)  # raises the error that names the row

    def begin() -> tuple[GridAccumulator, Any]:
        return GridAccumulator(monomials), load_limbs().Accumulator(monomials)

    shares = share(range(0, sample.length or 1, GRID_PIECE), begin, add)
    found = zip(*(accumulator.sums() for pair in shares for accumulator in pair), strict=True)
    return _scaled(list(map(sum, found)), sample, monomials)


def _scaled(sums: list[fmpq], sample: Samples, monomials: Monomials) -> list[fmpq]:
    for at, column in enumerate(sample.columns.values()):
        if column.scale != 1:
            scale = rational(column.scale)
            sums = [total * scale ** powers[at] for total, powers in zip(sums, monomials, strict=True)]
    return sums


def python_sums(sample: Samples, monomials: Monomials, narrow: bool = False) -> list[fmpq]:
    """`power_sums` in Python's integers or, for a `narrow` sample, mostly in int64."""
    starts = range(0, sample.length or 1, PIECE)
    pieces = [_piece_sums(sample.usable(at, at + PIECE), monomials, narrow) for at in starts]
    return _scaled([_total(terms) for terms in np.array(pieces, dtype=object).T], sample, monomials)


def _piece_sums(columns: list[DataColumn], monomials: Monomials, narrow: bool) -> list[fmpq]:
    exact = [
        (c.parts[0].astype(np.int64, copy=False), 1) if narrow else DataColumn(c.parts).exact()
        for c in columns
    ]
    sums = []
    for powers in monomials:
        terms, factor = None, fmpq(1)
        for (values, unit), power in zip(exact, powers, strict=True):
            factor *= unit**power
            for _ in range(power):
                terms = values if terms is None else terms * values
        sums.append(factor * (len(exact[0][0]) if terms is None else _total(terms)))
    return sums


def _total(terms: Array) -> fmpq:
    if terms.dtype != object:
        return sum(np.add.reduceat(terms, np.arange(0, len(terms), _RUN)).tolist())
    # Fractions are added in pairs, since a running total's denominator would make the sum quadratic.
    if len(terms) > 16 and isinstance(terms[0], fmpq):
        return _total(terms[: len(terms) // 2]) + _total(terms[len(terms) // 2 :])
    return terms.sum()
