"""The readings of a claim, and whether each one holds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from slr_sym import kernel
from slr_sym.checker.judging.inequalities import certificates
from slr_sym.checker.limits import Unreadable
from slr_sym.checker.meaning.arithmetic import Reading
from slr_sym.checker.meaning.context import Context
from slr_sym.checker.meaning.record import Variant
from slr_sym.checker.meaning.symbols import INDICES
from slr_sym.checker.meaning.vocabulary import MEAN_ONLY, ORDINARY, UNEQUAL
from slr_sym.checker.reading.syntax import Node
from slr_sym.errors import InputError
from slr_sym.language.nodes import (
    NEW,
    ZERO,
    Column,
    Expression,
    Index,
    Moment,
    Plus,
    Relation,
    Variance,
    Variate,
    i,
)
from slr_sym.language.setting import beta0, beta1, beta2, mu, w, x, y, z
from slr_sym.language.walk import contains
from slr_sym.oracle import Evaluator, NoValue, examples
from slr_sym.oracle.evaluate import TooLarge
from slr_sym.proof.model import Model
from slr_sym.proof.verdict import Verdict, judge

MAX_READINGS = 24


class Claim(NamedTuple):
    left: Node
    op: str
    right: Node

    def __str__(self) -> str:
        return f"{self.left} {self.op} {self.right}"


class Attempt(NamedTuple):
    reading: Reading
    relation: Relation

    @property
    def model(self) -> Model:
        return self.reading.variant.regression.model

    @property
    def has_moments(self) -> bool:
        return contains(self.relation.lhs, Moment) or contains(self.relation.rhs, Moment)

    def verdict(self, given: Sequence[Relation] = ()) -> Verdict:
        found = _judge(self.relation, self.model, tuple(given))
        if self.relation.op not in ("=", "!=") and found.status == "undecided":
            for certificate in certificates(self.relation, self.model, given, self.reading.context.proved):
                if _certifies(certificate, self.relation, self.model, tuple(given)):
                    return _judge(self.relation, self.model, tuple(given), certificate)
        return found

    def on_probe(self, given: Sequence[Relation] = ()) -> bool | None:
        """Whether it holds on one data set, if it has a value there. Far cheaper than a verdict."""
        probe = _probe(self.model, tuple(given), frozenset(self.reading.free))
        try:
            return probe.holds(self.relation) if probe else None
        except TooLarge:
            _probe.cache_clear()
        except NoValue:
            pass
        return None

    def holds(self, given: Sequence[Relation] = (), thorough: bool = False) -> bool:
        """Whether it is proved. An unlikely reading that divides by zero on the probe is not pursued."""
        probed = self.on_probe(given)
        return (probed or (probed is None and thorough)) and bool(self.verdict(given))

    def notes(self) -> list[str]:
        """How it was read, in words."""
        says = self.reading.variant.regression.says
        return [says] * bool(says and self.reading.seen & {"y", "mu", "fixed moment"}) + [
            f"reading {symbol} as {how}" for symbol, how in self.reading.notes.items()
        ]


_judge = lru_cache(maxsize=10_000)(judge)


@lru_cache(maxsize=10_000)
def _certifies(
    certificate: tuple[Expression, ...], claim: Relation, model: Model, given: tuple[Relation, ...]
) -> bool:
    try:
        kernel.prove(claim, model.setting, given, certificate)
    except kernel.Undecided:
        return False
    return True


def attempts(
    claim: Claim, context: Context, variant: Variant | None = None, settled: Mapping[str, int] | None = None
) -> Iterator[Attempt]:
    """Each way to read the claim, likeliest first. Raises `Unreadable` if there is none."""
    variant = variant or Variant(context.regression)
    pending, problems, found = [dict(settled or {})], [], False
    for choices in pending:
        try:
            reading = Reading(context, variant, choices)
            relation = reading.relation(*claim)
            if (other := _implied_model(reading)) != variant:
                reading = Reading(context, other, choices)
                relation = reading.relation(*claim)
            found = True
            yield Attempt(reading, relation)
        except (InputError, kernel.Undecided) as problem:
            problems.append(str(problem))
        for family, count in reading.asked.items():
            if family not in choices:
                pending += [{**choices, family: k} for k in range(1, count)][: MAX_READINGS - len(pending)]
                choices = {**choices, family: 0}
    if not found:
        raise Unreadable(problems[0])


def _implied_model(reading: Reading) -> Variant:
    """A formula in μ, or in moments of X₁ ... Xₙ, is about one sample; one in σᵢ has unequal variances."""
    variant, seen = reading.variant, reading.seen
    random_x = {"fixed moment", "x"} <= seen and "y" not in seen and not reading.context.alone
    if random_x or ("mu" in seen and "coefficient" not in seen):
        return variant._replace(regression=MEAN_ONLY, x_is_sample="y" not in seen)
    if "unequal" in seen and variant.regression is ORDINARY:
        return variant._replace(regression=UNEQUAL)
    return variant


@lru_cache(maxsize=200)
def _probe(model: Model, given: tuple[Relation, ...], free: frozenset[Expression]) -> Evaluator | None:
    """An evaluator on one data set, which remembers its values from claim to claim."""
    columns = (x, y, z, w, *(symbol for symbol in free if isinstance(symbol, Column)))
    constants = (beta0, beta1, beta2, mu, *(symbol for symbol in free if symbol not in columns))
    entries = (*(column[NEW] for column in columns), *(x[Index(letter)] for letter in sorted(INDICES)))
    everything = Plus(*entries, *constants, *map(Variate, ("X", "Y", "EPSILON", "U", "E")), Variance(y[i]))
    found = None
    for found in examples(Relation(everything, "=", ZERO), model.setting, given, tries=6 if given else 30):
        values = found.data.values[x]
        if found.data.n == 4 and len(set(values)) == len(values):  # so that no difference of x's is zero
            break
    return Evaluator(found.data, model.setting) if found else None
