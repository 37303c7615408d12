"""What a derivation is made of: prose, definitions, checked chains, results, and cited statements."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from slr_sym import kernel
from slr_sym.errors import InputError
from slr_sym.kernel import Fact, LawTheorem, Theorem
from slr_sym.language.nodes import Expression, Relation, term
from slr_sym.language.setting import Assumption
from slr_sym.proof.conditions import readable

if TYPE_CHECKING:
    from slr_sym.proof.derivation import Derivation

_Grounds = TypeVar("_Grounds", Theorem, LawTheorem)


@dataclass(frozen=True)
class Prose:
    """A paragraph or a reason. A `str` part is plain text, a `Result` or `Cited` is a reference to one,
    and anything else is inline mathematics, which is not checked."""

    parts: tuple[Any, ...]

    @property
    def references(self) -> list[Result | Cited]:
        return [part for part in self.parts if isinstance(part, Result | Cited)]


def say(template: str | Prose, *items: Any) -> Prose:
    """Text with `{}` where each item goes."""
    if isinstance(template, Prose):
        return template
    pieces = " ".join(template.split()).split("{}") if items else [" ".join(template.split())]
    if len(pieces) != len(items) + 1:
        raise InputError(f"{template!r} has {len(pieces) - 1} places for {len(items)} items")
    parts: list[Any] = [pieces[0]]
    for item, piece in zip(items, pieces[1:], strict=True):
        is_ready = isinstance(item, str | Result | Cited | Relation)
        parts += [*(item.parts if isinstance(item, Prose) else [item if is_ready else term(item)]), piece]
    return Prose(tuple(part for part in parts if not isinstance(part, str) or part))


def listed(items: Iterable[Any]) -> Prose:
    """a, b and c"""
    *most, last = items
    return say(", ".join(["{}"] * len(most)) + " and {}" if most else "{}", *most, last)


@dataclass(frozen=True)
class Definitions:
    """A display that introduces names. Each relation is a name and its definition."""

    relations: tuple[Relation, ...]


@dataclass(frozen=True)
class Step:
    """One line of a chain. A `minor` step is left out of a brief one."""

    theorem: Theorem
    reason: Prose
    minor: bool = False

    @property
    def op(self) -> str:
        return self.theorem.statement.op

    @property
    def before(self) -> Expression:
        return self.theorem.statement.lhs

    @property
    def expression(self) -> Expression:
        return self.theorem.statement.rhs

    def __repr__(self) -> str:
        return f"Step({self.theorem.statement})"


@dataclass(frozen=True)
class Chain:
    steps: tuple[Step, ...]

    @property
    def first(self) -> Expression:
        return self.steps[0].before

    def brief(self) -> Chain:
        """With each minor step merged into the next. The kernel makes the merged theorems."""
        steps: list[Step] = []
        pending: list[Step] = []
        for step in self.steps:
            pending.append(step)
            if not step.minor or step is self.steps[-1]:
                cites = [ref for skipped in pending[:-1] for ref in skipped.reason.references]
                reason = (
                    say("{}, with {}", step.reason, listed(dict.fromkeys(cites))) if cites else step.reason
                )
                steps.append(Step(kernel.chain([each.theorem for each in pending]), reason))
                pending = []
        return Chain(tuple(steps))


@dataclass(frozen=True, eq=False)
class _Numbered(Generic[_Grounds]):
    """A theorem with a number. A `key` one is a conclusion; any other is a lemma on the way."""

    label: str
    owner: Derivation = field(repr=False)
    theorem: _Grounds = field(repr=False)
    key: bool = True

    @property
    def given(self) -> tuple[Relation, ...]:
        return self.theorem.given

    @cached_property
    def conditions(self) -> tuple[Relation, ...]:
        return readable(self.theorem.conditions, self.theorem.setting, self.given)

    @property
    def assumptions(self) -> frozenset[Assumption]:
        return self.theorem.assumptions

    @property
    def cited(self) -> frozenset[Fact]:
        return self.theorem.cited


class Result(_Numbered[Theorem]):
    """A proved equation or inequality."""

    @property
    def statement(self) -> Relation:
        return self.theorem.statement


@dataclass(frozen=True, eq=False)
class Cited(_Numbered[LawTheorem]):
    """A statement about a distribution, which the kernel drew from its `premises` by cited theorems."""

    premises: tuple[Result | Cited, ...] = field(repr=False, default=())

    @property
    def statement(self) -> Expression:
        return self.theorem.statement

    @property
    def facts(self) -> tuple[Fact, ...]:
        """The theorems that it cites and its premises did not."""
        earlier = frozenset().union(*(premise.cited for premise in self.premises))
        return tuple(fact for fact in Fact if fact in self.cited - earlier)


@dataclass(frozen=True)
class Computed:
    """A table of numbers that were computed, not proved."""

    caption: Prose
    header: tuple[Prose, ...]
    rows: tuple[tuple[str, ...], ...]


Block = Prose | Definitions | Chain | Result | Cited | Computed
