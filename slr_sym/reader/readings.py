"""Every way to read a claim, and whether the claim holds when it is read so."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, TypeVar

from slr_sym import kernel
from slr_sym.errors import InputError
from slr_sym.language.nodes import (
    NEW,
    ZERO,
    Column,
    Constant,
    Expression,
    Index,
    Moment,
    Plus,
    Relation,
    Variance,
    Variate,
    i,
    n,
)
from slr_sym.language.setting import beta0, beta1, beta2, mu, w, x, y, z
from slr_sym.language.walk import contains, domain, in_row
from slr_sym.oracle import Evaluator, NoValue, examples
from slr_sym.oracle.evaluate import TooLarge
from slr_sym.proof.hypotheses import on_data
from slr_sym.proof.model import Model
from slr_sym.proof.verdict import Verdict, judge
from slr_sym.reader import limits
from slr_sym.reader.inequalities import certificates
from slr_sym.reader.latex.symbols import INDICES
from slr_sym.reader.latex.syntax import Node
from slr_sym.reader.limits import TooManyReadings, Unreadable
from slr_sym.reader.meaning.arithmetic import Reading
from slr_sym.reader.meaning.choices import BARE, Choices, Trait, Usage
from slr_sym.reader.meaning.columns import SAME_ROW
from slr_sym.reader.meaning.context import Context, Sampling
from slr_sym.reader.meaning.regressions import MEAN_ONLY, ORDINARY, UNEQUAL
from slr_sym.reader.meaning.scope import Variant

Read = TypeVar("Read")


class Claim(NamedTuple):
    """A link as it was written."""

    left: Node
    op: str
    right: Node

    def __str__(self) -> str:
        return f"{self.left} {self.op} {self.right}"


class Interpretation(NamedTuple):
    """A link as one reading takes it."""

    reading: Reading
    relation: Relation

    @property
    def model(self) -> Model:
        """The model that it is judged under."""
        return self.reading.variant.regression.model

    @property
    def has_moments(self) -> bool:
        """Whether it holds E, Var or Cov."""
        return contains(self.relation.lhs, Moment) or contains(self.relation.rhs, Moment)

    @property
    def index_fault(self) -> str:
        """What is wrong with its indices, if anything. Columns that all lack one stand for the same row."""
        reading = self.reading
        all_bare = reading.choices.get(BARE) == SAME_ROW and Trait.FREE_INDEX not in reading.traits
        if reading.lost and not all_bare:
            return f"{', '.join(dict.fromkeys(map(str, reading.lost)))} has lost its index"
        return (
            f"{reading.stray[0]} has an index, though a mean is the same in every row"
            if reading.stray
            else ""
        )

    def verdict(self, given: Sequence[Relation] = ()) -> Verdict:
        """Proved, refuted or undecided, under some hypotheses."""
        found = cached_judge(self.relation, self.model, tuple(given))
        if self.relation.op not in ("=", "!=") and found.status == "undecided":
            for certificate in certificates(self.relation, self.model, given, self.reading.context.proved):
                if _certifies(certificate, self.relation, self.model, tuple(given)):
                    return cached_judge(self.relation, self.model, tuple(given), certificate)
        return found

    def is_provable(self) -> bool:
        """Whether the kernel proves it unaided. Unlike a verdict, a failure costs no search for data."""
        return _certifies((), self.relation, self.model, ())

    def _probe(self, given: Sequence[Relation]) -> Evaluator | None:
        symbols = frozenset({*self.reading.free, *self.reading.context.own.values()})
        return _probe(self.model, tuple(given), symbols)

    def on_probe(self, given: Sequence[Relation] = ()) -> bool | None:
        """Whether it holds on one data set, if it has a value there. Far cheaper than a verdict."""
        if self.reading.sampling is not Sampling.FIXED:  # no one data set can tell
            return {"proved": True, "refuted": False}.get(self.verdict(given).status)
        probe = self._probe(given)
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
        if probed and self.relation.op != "=" and self._fails_on_other_data(given):
            return False
        return (probed or (probed is None and thorough)) and bool(self.verdict(given))

    def _fails_on_other_data(self, given: Sequence[Relation]) -> bool:
        """An inequality often holds on one data set by chance, and a search for its proof is slow."""
        if given or self.reading.sampling is not Sampling.FIXED or self.model.weight != 1:
            return False
        return not all(found.holds for found in examples(self.relation, self.model.setting, tries=8))

    def may_hold(self, given: Sequence[Relation] = ()) -> bool:
        """Whether it has a value, and no data set was found on which it fails."""
        probed = self.on_probe(given)
        if probed is False or self.verdict(given).status == "refuted":
            return False
        if self.reading.sampling is not Sampling.FIXED:
            return True
        return bool(probed or self.verdict(given)) or (
            self._probe(given) is not None and not self.has_no_value()
        )

    def has_no_value(self) -> bool:
        """Whether it divides by something that is zero for all data."""
        needs = (need for side in (self.relation.lhs, self.relation.rhs) for need in domain(side))
        divisors = (need.lhs for need in needs if need.op == "!=")
        return any(cached_judge(Relation(divisor, "=", ZERO), self.model) for divisor in divisors)

    def notes(self) -> list[str]:
        """How it was read, in words."""
        says = self.reading.variant.regression.says
        uses_model = self.has_moments or self.reading.traits & {Trait.Y, Trait.MU}
        readings = [f"reading {symbol} as {how}" for symbol, how in self.reading.notes.items()]
        for symbol, value in self.reading.guessed.items():
            if (
                str(symbol) not in self.reading.notes
                and (meaning := getattr(in_row(value), "definition", None)) is not None
            ):
                readings.append(f"reading {symbol} as {meaning}")
        return [says, *readings] if says and uses_model else readings


cached_judge = lru_cache(maxsize=10_000)(judge)


@lru_cache(maxsize=10_000)
def _certifies(
    certificate: tuple[Expression, ...], claim: Relation, model: Model, given: tuple[Relation, ...]
) -> bool:
    try:
        kernel.prove(claim, model.setting, on_data(given, model.setting), certificate)
    except kernel.Undecided:
        return False
    return True


def explore(
    read: Callable[[Reading], Read],
    context: Context,
    variant: Variant | None = None,
    settled: Choices | None = None,
) -> Iterator[tuple[Reading, Read]]:
    """What `read` makes of each reading that agrees with `settled`, likeliest first.

    Raises `Unreadable` if there is none, and at the end `TooManyReadings` if some were left out.
    """
    variant = variant or Variant(context.regression)
    pending, problems, found = [dict(settled or {})], [], False
    for count, choices in enumerate(pending):
        if count == limits.READINGS and found:
            raise TooManyReadings(f"past the limit of {limits.READINGS} ways to read it")
        if count == limits.READINGS:
            break
        try:
            reading = Reading(context, variant, choices)
            result = read(reading)
            if (other := _implied_model(reading)) != variant:
                reading = Reading(context, other, choices)
                result = read(reading)
        except (InputError, kernel.Undecided) as problem:
            problems.append(str(problem))
        else:
            found = True
            yield reading, result
        for question, senses in reading.asked.items():
            if question not in choices:
                for option, sense in enumerate(senses):
                    if option and not (context.alone and sense.usage is Usage.IN_CONTEXT):
                        pending.append({**choices, question: option})
                choices = {**choices, question: 0}
    if not found:
        raise Unreadable(problems[0])


def interpretations(
    claim: Claim, context: Context, variant: Variant | None = None, settled: Choices | None = None
) -> Iterator[Interpretation]:
    """Each way to read one link, as `explore` finds them."""
    for found in explore(lambda reading: reading.relation(*claim), context, variant, settled):
        yield Interpretation(*found)


def likeliest(
    tree: Node, context: Context, variant: Variant | None = None, settled: Choices | None = None
) -> Interpretation | None:
    """An expression in its likeliest reading, as equal to itself, if it can be read."""
    with suppress(Unreadable):
        return next(interpretations(Claim(tree, "=", tree), context, variant, settled))
    return None


def _implied_model(reading: Reading) -> Variant:
    """A formula in μ, or in moments of X₁ ... Xₙ, is about one sample; one in σᵢ has unequal variances."""
    variant, traits, context = reading.variant, reading.traits, reading.context
    if context.is_binding or variant.stating or context.regression.errors:
        return variant
    random_x = {Trait.FIXED_MOMENT, Trait.X} <= traits and Trait.Y not in traits and not context.alone
    if random_x or (Trait.MU in traits and Trait.COEFFICIENT not in traits):
        return variant._replace(regression=MEAN_ONLY, x_is_sample=Trait.Y not in traits)
    if Trait.ROW_VARIANCE in traits and variant.regression is ORDINARY:
        return variant._replace(regression=UNEQUAL)
    return variant


@lru_cache(maxsize=200)
def _probe(model: Model, given: tuple[Relation, ...], symbols: frozenset[Expression]) -> Evaluator | None:
    """An evaluator on one data set, which remembers its values from claim to claim."""
    ordered = sorted(
        (s for s in symbols if isinstance(s, Column | Constant)), key=lambda symbol: symbol.label
    )
    columns = (x, y, z, w, *(s for s in ordered if isinstance(s, Column) and s.formula is None))
    constants = (beta0, beta1, beta2, mu, *(symbol for symbol in ordered if isinstance(symbol, Constant)))
    entries = (
        *(column[(NEW,) if column.arity == 1 else (n, n)] for column in columns),
        *(x[Index(letter)] for letter in sorted(INDICES)),
    )
    everything = Plus(*entries, *constants, *map(Variate, ("X", "Y", "EPSILON", "U", "E")), Variance(y[i]))
    found, facts = None, on_data(given, model.setting)
    for found in examples(Relation(everything, "=", ZERO), model.setting, facts, tries=6 if facts else 30):
        values = found.data.values[x]
        if found.data.n == 4 and len(set(values)) == len(values):  # so that no difference of x's is zero
            break
    return Evaluator(found.data, model.setting) if found else None
