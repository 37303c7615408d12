"""Ratios of polynomials whose indeterminates ("atoms") are expressions, within limits of size."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar

import flint
import sympy

from slr_sym.language.build import add, divide, multiply
from slr_sym.language.nodes import Expression, Power

MAX_ATOMS = 128
MAX_DEGREE = 120
MAX_TERMS = 30_000
MAX_FACTORED_TERMS = 3_000
MAX_WORK = 6_000_000
"""Products of one term by another, in all, for one claim."""

Poly = Any
Monomial = tuple[tuple[Expression, int], ...]
_FEW_ATOMS = 32
_room: ContextVar[int] = ContextVar("room", default=MAX_ATOMS)
_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")
ATOM_ORDER = functools.cmp_to_key(functools.lru_cache(maxsize=20_000)(sympy.Basic.compare))


class Undecided(Exception):
    """The kernel cannot prove the claim. That alone does not make it false."""


class _Crowded(Exception):
    """A ring with room for few atoms needs more."""


def in_little_room(work: Callable[_Arguments, _Answer]) -> Callable[_Arguments, _Answer]:
    """Do it in rings of few atoms, which are quicker, and again in full ones if need be. It keeps no ring."""

    @functools.wraps(work)
    def attempt(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Answer:
        before = _room.set(_FEW_ATOMS)
        try:
            with suppress(_Crowded):
                return work(*arguments, **options)
            _room.set(MAX_ATOMS)
            return work(*arguments, **options)
        finally:
            _room.reset(before)

    return attempt


@functools.cache
def _context(size: int) -> Any:
    return flint.fmpq_mpoly_ctx.get(("v", size), "deglex")


class Ratio:
    """num/den in lowest terms, den monic. Wherever the expression it came from has a value, den is not 0."""

    __slots__ = ("den", "num", "ring")

    def __init__(self, ring: Ring, num: Poly, den: Poly) -> None:
        if not den.is_one():
            if den.is_zero():
                raise Undecided("it divides by zero")
            num, den, _ = _cancelled(num, den)
            if (lead := den.leading_coefficient()) != 1:
                num, den = num / lead, den / lead
        self.ring, self.num, self.den = ring, num, den

    def __add__(self, other: Ratio) -> Ratio:
        if self.den == other.den:
            return Ratio(self.ring, self.num + other.num, self.den)
        (mine, theirs, common), times = _cancelled(self.den, other.den), self.ring.times
        # Only what the denominators have in common can cancel.
        num, common, _ = _cancelled(times(self.num, theirs) + times(other.num, mine), common)
        return _lowest(self.ring, num, times(times(mine, theirs), common))

    def __neg__(self) -> Ratio:
        return _lowest(self.ring, -self.num, self.den)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        (a, d, _), (c, b, _) = _cancelled(self.num, other.den), _cancelled(other.num, self.den)
        return _lowest(self.ring, self.ring.times(a, c), self.ring.times(b, d))

    def __truediv__(self, other: Ratio) -> Ratio:
        if other.num.is_zero():
            raise Undecided("it divides by zero")
        lead = other.num.leading_coefficient()
        return self * _lowest(self.ring, other.den / lead, other.num / lead)

    def __pow__(self, exponent: int) -> Ratio:
        # Constants have no degree, so their length stands in for it: 10^10^10 must not be computed.
        length = max(part.leading_coefficient().height_bits() for part in (self.num, self.den))
        if abs(exponent) > MAX_DEGREE or length * abs(exponent) > 100 * MAX_DEGREE:
            raise Undecided(f"a power is past the limit of degree {MAX_DEGREE}")
        num, den = (
            functools.reduce(self.ring.times, [p] * abs(exponent), self.ring.one)
            for p in (self.num, self.den)
        )
        power = _lowest(self.ring, num, den)
        return power if exponent >= 0 else self.ring.of(1) / power


def _cancelled(a: Poly, b: Poly) -> tuple[Poly, Poly, Poly]:
    """Each without their greatest common divisor, and that divisor, whose leading coefficient is 1."""
    common = a if a.is_one() else b if b.is_one() else a.gcd(b)
    return (a, b, common) if common.is_one() else (a / common, b / common, common)


def _lowest(ring: Ring, num: Poly, den: Poly) -> Ratio:
    """A ratio that is in lowest terms already, so that no gcd is needed."""
    ratio = Ratio(ring, num, ring.one)
    ratio.den = den
    return ratio


class Ring:
    def __init__(self) -> None:
        self.atoms: dict[Expression, Poly] = {}
        self._context, self._work = _context(_room.get()), 0
        self._zero, self.one = self._context.constant(0), self._context.constant(1)
        self._written: dict[str, Expression] = {}

    def of(self, value: Any) -> Ratio:
        """A polynomial or a rational number, as a ratio."""
        if isinstance(value, sympy.Rational):
            value = flint.fmpq(value.p, value.q)
        return Ratio(self, self._zero + value, self.one)

    def atom(self, key: Expression) -> Ratio:
        if key not in self.atoms:
            if len(self.atoms) == MAX_ATOMS:
                raise Undecided(f"it has more than {MAX_ATOMS} distinct sums and symbols")
            if len(self.atoms) == self._context.nvars():
                raise _Crowded
            self.atoms[key] = self._context.gen(len(self.atoms))
        return Ratio(self, self.atoms[key], self.one)

    def times(self, a: Poly, b: Poly) -> Poly:
        if a.is_one() or b.is_one():
            return b if a.is_one() else a
        self._work += len(a) * len(b) + 20
        if self._work <= MAX_WORK:
            product = a * b
            if len(product) <= MAX_TERMS and product.total_degree() <= MAX_DEGREE:
                return product
        raise Undecided(f"multiplied out, it is past the limit of {MAX_TERMS} terms or degree {MAX_DEGREE}")

    def sum(self, values: Iterable[Ratio]) -> Ratio:
        return functools.reduce(operator.add, list(values) or [self.of(0)])

    def product(self, values: Iterable[Ratio]) -> Ratio:
        return functools.reduce(operator.mul, list(values) or [self.of(1)])

    def atoms_in(self, poly: Poly) -> list[Expression]:
        if poly.is_constant():
            return []
        return [key for key, degree in zip(self.atoms, poly.degrees(), strict=False) if degree]

    def split(self, poly: Poly, chosen: Callable[[Expression], object]) -> list[tuple[Monomial, Poly]]:
        """Its monomials in the chosen atoms, lowest first, each with its coefficient in the others."""

        def peel(rest: Poly, keys: list[Expression]) -> Iterator[tuple[Monomial, Poly]]:
            if not keys or rest.is_constant():
                yield (), rest
                return
            power = 0
            while not rest.is_zero():
                rest, free = divmod(rest, self.atoms[keys[0]])
                for monomial, coefficient in peel(free, keys[1:]) if not free.is_zero() else ():
                    yield (((keys[0], power), *monomial) if power else monomial), coefficient
                power += 1

        return list(peel(poly, sorted(filter(chosen, self.atoms_in(poly)), key=ATOM_ORDER)))

    def composed(self, poly: Poly, images: Mapping[Expression, Poly]) -> Poly:
        """With polynomials in place of some atoms."""
        if poly.is_constant():
            return poly
        (small, used), atoms = _narrowed(poly), list(self.atoms.items())
        return small.compose(*(images.get(*atoms[place]) for place in used), ctx=self._context)

    def factors(self, value: Ratio) -> tuple[Any, list[tuple[Poly, int]]]:
        """Its number and its irreducible factors, those of the denominator with negative powers."""
        if len(value.num) + len(value.den) > MAX_FACTORED_TERMS:
            raise Undecided(f"finding its sign would factor more than {MAX_FACTORED_TERMS} terms")
        (top, above), (bottom, below) = _factor(value.num), _factor(value.den)
        return top / bottom, [*above, *((factor, -power) for factor, power in below)]

    def expression(self, value: Ratio | Poly) -> Expression:
        """The way back from a normal form."""
        if isinstance(value, Ratio):
            return divide(self.expression(value.num), self.expression(value.den))
        if (key := str(value)) not in self._written:
            self._written[key] = add(multiply([c, written_out(m)]) for m, c in self.terms(value))
        return self._written[key]

    def terms(self, poly: Poly) -> list[tuple[Monomial, sympy.Rational]]:
        """Its monomials in all the atoms, lowest first, each with its number."""
        keys, places = sorted(self.atoms_in(poly), key=ATOM_ORDER), list(self.atoms)
        columns = [places.index(key) for key in keys]
        terms = []
        for powers, c in sorted(([int(every[k]) for k in columns], c) for every, c in poly.terms()):
            monomial = tuple((key, power) for key, power in zip(keys, powers, strict=True) if power)
            terms.append((monomial, sympy.Rational(int(c.p), int(c.q))))
        return terms


def _narrowed(poly: Poly) -> tuple[Poly, list[int]]:
    """In its own indeterminates alone, with their places: FLINT's time grows with all, used or not."""
    used = [place for place, degree in enumerate(poly.degrees()) if degree]
    return poly.project_to_context(_context(len(used)), {place: k for k, place in enumerate(used)}), used


_factored: dict[object, Any] = {}


def _factor(poly: Poly) -> Any:
    """The same few polynomials come up in claim after claim."""
    if poly.is_constant():
        return poly.leading_coefficient(), []
    if (found := _factored.get(key := (poly.context().nvars(), str(poly)))) is None:
        if len(_factored) > 5_000:
            _factored.clear()
        small, used = _narrowed(poly)
        (number, factors), back = small.factor(), dict(enumerate(used))
        found = _factored[key] = number, [(f.project_to_context(poly.context(), back), p) for f, p in factors]
    return found


@functools.lru_cache(maxsize=20_000)
def written_out(monomial: Monomial) -> Expression:
    return multiply(key if power == 1 else Power(key, sympy.Integer(power)) for key, power in monomial)
