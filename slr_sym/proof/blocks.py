"""What a derivation is made of: a document's blocks, and those that carry theorems."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Self, TypeVar, cast

from slr_sym import kernel
from slr_sym.document.blocks import Chain, Display, Paragraph, Step, Table, cells
from slr_sym.document.prose import Numbered, Prose, joined, listed, say
from slr_sym.errors import InputError
from slr_sym.kernel import Fact, LawTheorem, Theorem
from slr_sym.language.nodes import Column, Expression, Relation
from slr_sym.language.population import with_conditions
from slr_sym.language.sampling import Approximately
from slr_sym.language.setting import Assumption, Setting
from slr_sym.proof.conditions import readable
from slr_sym.proof.model import Model

_Grounds = TypeVar("_Grounds", Theorem, LawTheorem)


class Supported(ABC):
    """Something on the page that the kernel vouches for, with what that rests on."""

    @property
    @abstractmethod
    def theorems(self) -> Sequence[Theorem | LawTheorem]:
        """The kernel's theorems behind it. They share a setting and hypotheses."""

    @property
    def setting(self) -> Setting:
        """The model that it holds in."""
        return self.theorems[0].setting

    @property
    def given(self) -> tuple[Relation, ...]:
        """Its hypotheses."""
        return tuple(dict.fromkeys(fact for theorem in self.theorems for fact in theorem.given))

    @cached_property
    def conditions(self) -> tuple[Relation, ...]:
        """What it needs beyond its hypotheses, as a reader would say it: Sxx > 0, n > 2."""
        return readable(
            (need for each in self.theorems for need in each.conditions), self.setting, self.given
        )

    @property
    def assumptions(self) -> frozenset[Assumption]:
        """What it uses of the model."""
        return frozenset().union(*(theorem.assumptions for theorem in self.theorems))

    @property
    def cited(self) -> frozenset[Fact]:
        """The classical theorems that it rests on."""
        return frozenset().union(*(theorem.cited for theorem in self.theorems))


@dataclass(frozen=True, kw_only=True)
class CheckedStep(Step):
    """A step with its theorem. A `minor` step is left out of a brief chain."""

    expression: Expression = field(kw_only=False)
    theorem: Theorem = field(compare=False)
    minor: bool = False

    @classmethod
    def of(cls, theorem: Theorem, reason: Prose, minor: bool = False) -> Self:
        """The step that prints what the theorem says."""
        return cls(theorem.statement.op, theorem.statement.rhs, reason, theorem=theorem, minor=minor)

    @property
    def before(self) -> Expression:
        """The line that it starts from."""
        return self.theorem.statement.lhs

    def __repr__(self) -> str:
        return f"Step({self.theorem.statement})"


@dataclass(frozen=True)
class CheckedChain(Chain, Supported):
    """A chain of checked steps."""

    first: Expression
    steps: tuple[CheckedStep, ...]

    @property
    def theorems(self) -> list[Theorem]:
        """One for each step."""
        return [step.theorem for step in self.steps]

    def brief(self) -> CheckedChain:
        """With each minor step merged into the next. The kernel makes the merged theorems."""
        steps: list[CheckedStep] = []
        pending: list[CheckedStep] = []
        for step in self.steps:
            pending.append(step)
            if not step.minor or step is self.steps[-1]:
                cites = dict.fromkeys(ref for skipped in pending[:-1] for ref in skipped.reason.references)
                reason = say("{}, with {}", step.reason, listed(cites)) if cites else step.reason
                steps.append(CheckedStep.of(kernel.chain([each.theorem for each in pending]), reason))
                pending = []
        return CheckedChain(self.first, tuple(steps))


@dataclass(frozen=True, eq=False)
class _NumberedTheorem(Numbered, Supported, Generic[_Grounds]):
    """A `key` one is a conclusion of its derivation; any other is a lemma on the way."""

    label: str
    owner: Proof = field(repr=False)
    theorem: _Grounds = field(repr=False)
    key: bool = True

    @property
    def theorems(self) -> list[_Grounds]:
        """Its one theorem."""
        return [self.theorem]

    @property
    def own_label(self) -> str:
        """What its derivation calls it, as in `derivation["total"]`."""
        return self.label.partition(":")[2]


class Result(_NumberedTheorem[Theorem]):
    """A proved equation or inequality."""

    @property
    def statement(self) -> Relation:
        """What it says."""
        return self.theorem.statement


@dataclass(frozen=True, eq=False)
class Cited(_NumberedTheorem[LawTheorem]):
    """A statement about a distribution, which the kernel drew from its `premises` by cited theorems."""

    premises: tuple[Result | Cited, ...] = field(repr=False, default=())

    @property
    def statement(self) -> Expression:
        """What it says."""
        return self.theorem.statement

    @property
    def facts(self) -> tuple[Fact, ...]:
        """The theorems that it cites and its premises did not."""
        earlier = frozenset().union(*(premise.cited for premise in self.premises))
        return tuple(fact for fact in Fact if fact in self.cited - earlier)


@dataclass(frozen=True, eq=False)
class Computed:
    """Numbers that are computed, not proved. `rows` is not read until they are shown."""

    caption: str | Prose
    header: tuple[Any, ...]
    rows: Iterable[Iterable[Any]]

    @cached_property
    def table(self) -> Table:
        """The table, with a caption that says what its numbers are."""
        caption = joined(" ", [self.caption, "These values are computed, not proved."])
        body = tuple(cells(*row) for row in self.rows)
        return Table("computed", caption, "r" * len(self.header), cells(*self.header), body)


Written = Paragraph | Display | CheckedChain | Result | Cited | Computed
"""What a derivation writes. A `Result` comes straight after the chain that shows it."""


def slug(name: str) -> str:
    """Safe as a LaTeX label, as an HTML id and in a file's name."""
    return "".join(
        c if c.isascii() and c.isalnum() else f"u{ord(c):x}" if c.isalnum() else "-" for c in name
    ).strip("-")


def labelled(label: str, blocks: Iterable[object], owner: str) -> Result | Cited:
    """The result with this label."""
    results = {block.own_label: block for block in blocks if isinstance(block, Result | Cited)}
    if slug(label) not in results:
        listing = "".join(f"\n  {name}: {result.statement}" for name, result in results.items())
        raise InputError(f"{owner} has no result labelled {label!r}. It has:{listing}")
    return results[slug(label)]


def formulas_in(blocks: Iterable[Written]) -> Iterator[Expression]:
    """The expressions that the blocks display, with those of their hypotheses and conditions."""
    for block in blocks:
        match block:
            case CheckedChain():
                yield from (block.first, *(step.expression for step in block.steps))
            case Display():
                yield from (each.rhs for each in block.formulas if isinstance(each, Relation))
            case Result():
                yield from (block.statement.lhs, block.statement.rhs)
            case Cited():
                yield block.statement
        if isinstance(block, Supported):
            yield from (side for fact in (*block.given, *block.conditions) for side in (fact.lhs, fact.rhs))


class Proof(ABC):
    """The blocks of a derivation, and what can be read from them. `topic` is empty unless it is built in."""

    def __init__(self, name: str, title: str, model: Model, topic: str = "") -> None:
        self.name, self.title, self.model, self.topic = slug(name), title, model, topic
        self._main: Result | Cited | None = None
        self._assumed: set[Assumption] = set()
        self.conditional_on: tuple[Column, ...] | None = None
        """What its moments for fixed predictors are shown as conditional on, if the notation may not say."""

    @property
    @abstractmethod
    def blocks(self) -> tuple[Written, ...]:
        """All that it writes, from top to bottom."""

    @property
    def meaning(self) -> Prose:
        """What its author said that it means, if anything."""
        return Prose()

    @property
    def results(self) -> list[Result | Cited]:
        """Its numbered statements: lemmas, conclusions and cited laws."""
        return [block for block in self.blocks if isinstance(block, Result | Cited)]

    @property
    def conclusions(self) -> list[Result | Cited]:
        """Its results that are not lemmas."""
        return [result for result in self.results if result.key]

    @property
    def supported(self) -> list[Supported]:
        """Its results and its chains, with or without a number."""
        return [block for block in self.blocks if isinstance(block, Supported)]

    @property
    def labels(self) -> dict[str, Any]:
        """What each of its results says, by the label that `derivation[label]` takes."""
        return {result.own_label: result.statement for result in self.results}

    def __getitem__(self, label: str) -> Any:
        """Its result with this label, to `use` or to refer to."""
        return labelled(label, self.blocks, self.name)

    @property
    def main(self) -> Any:
        """The result that its function returns, or else its last."""
        if not self.results:
            raise InputError(f"{self.name} has no result: end a chain with .result()")
        return self._main or self.results[-1]

    @property
    def statement(self) -> Any:
        """What its main result says, under `conditions`."""
        said, columns = self.main.statement, self.conditional_on
        if columns and isinstance(said, Relation):
            return said.map(lambda side: with_conditions(side, columns))
        return said

    @property
    def result(self) -> Any:
        """The expression that it arrives at: the right side of `statement`."""
        if isinstance(self.statement, Approximately):
            return self.statement.args[1]
        return self.statement.rhs if isinstance(self.main, Result) else self.statement

    @property
    def status(self) -> str:
        """`proved`, or `cited` if anything in it rests on a classical theorem."""
        return "cited" if self.cited else "proved"

    @property
    def steps(self) -> list[CheckedStep]:
        """The steps of all its chains."""
        return [step for block in self.blocks if isinstance(block, CheckedChain) for step in block.steps]

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        """What it uses of the model."""
        used = self._assumed.union(*(each.assumptions for each in self.supported))
        if Assumption.RANDOM_MODEL in used:  # its steps for fixed predictors are those given random ones
            used.discard(Assumption.MODEL)
        return tuple(assumption for assumption in Assumption if assumption in used)

    @property
    def cited(self) -> tuple[Fact, ...]:
        """The classical theorems that it uses without proof."""
        return tuple(fact for fact in Fact if any(fact in each.cited for each in self.supported))

    @cached_property
    def side_conditions(self) -> tuple[Relation, ...]:
        """What its results and chains need beyond their own hypotheses, such as Sxx > 0."""
        return readable((need for each in self.supported for need in each.conditions), self.model.setting)

    @property
    def conditions(self) -> tuple[Relation, ...]:
        """All that `statement` holds under: its hypotheses, and the derivation's side conditions.

        Another of its results may have hypotheses of its own, which are that result's `given`.
        """
        given = self.main.given if self.results else ()
        return tuple(dict.fromkeys([*given, *self.side_conditions]))

    @property
    def references(self) -> list[Result | Cited]:
        """The results that its prose, its reasons and its citations refer to."""
        texts = [
            *(b.text for b in self.blocks if isinstance(b, Paragraph)),
            *(step.reason for step in self.steps),
        ]
        premises = [p for result in self.results if isinstance(result, Cited) for p in result.premises]
        return list(dict.fromkeys([*(result for text in texts for result in text.references), *premises]))

    @property
    def lemmas(self) -> list[Self]:
        """The other derivations that it refers to directly."""
        owners = dict.fromkeys(result.owner for result in self.references)
        return [cast(Self, owner) for owner in owners if owner is not self]
