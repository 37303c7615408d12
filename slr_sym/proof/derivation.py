"""A derivation: a function that writes on a page, run the first time that anything is asked of it."""

from __future__ import annotations

import inspect
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, overload

from slr_sym.errors import InputError
from slr_sym.kernel import Fact, Theorem, Undecided
from slr_sym.language.build import relations
from slr_sym.language.nodes import Expression, Named, Relation
from slr_sym.language.setting import Assumption
from slr_sym.language.walk import in_row
from slr_sym.proof import display
from slr_sym.proof.blocks import Block, Chain, Cited, Computed, Definitions, Prose, Result, Step, say
from slr_sym.proof.conditions import readable
from slr_sym.proof.laws import Inference
from slr_sym.proof.model import Model, ordinary
from slr_sym.proof.verdict import establish
from slr_sym.proof.working import StepError, Working
from slr_sym.typeset import Notation


class Page:
    """What a derivation's function writes on, from top to bottom."""

    def __init__(self, owner: Derivation, opening: str | None) -> None:
        self._owner, self.model, self._opening = owner, owner.model, say(opening or "")
        self.written: list[Block | Working] = [self._opening] if opening else []
        self.assumed: set[Assumption] = set()

    def say(self, text: str, *items: Any) -> None:
        """A paragraph. Each `{}` takes an item: an expression, or a result to refer to."""
        if re.search(r"\$[^$]*[\\_^][^$]*\$", text):
            warnings.warn("$...$ is printed as typed: write {} there, and pass the expression", stacklevel=2)
        if self.written == [self._opening]:  # the docstring and the first words make one paragraph
            self.written = [say("{} {}", self._opening, say(text, *items))]
        else:
            self.written.append(say(text, *items))

    def define(self, *names: Expression) -> None:
        """Display what these named quantities stand for."""
        shown = [in_row(name) for name in names]
        if any(getattr(name, "definition", None) is None for name in shown):
            raise InputError("only a quantity made by `define` has a definition to display")
        self.written.append(Definitions(tuple(Relation(name, "=", name.definition) for name in shown)))

    def restate(self, quantity: Expression, formula: Expression) -> Expression:
        """The same name, defined by a formula that reads better. The kernel checks that they agree."""
        formula = in_row(formula)
        establish(Relation(quantity, "=", formula), self.model)
        return Named(quantity.label, formula, *quantity.shown)

    def start(self, first: Any, *, given: Sequence[Any] = ()) -> Working:
        """Begin a chain of steps, under the hypotheses `given`."""
        working = Working(self, first, relations(given))
        self.written.append(working)
        return working

    def derive(self, expression: Any, label: str = "", *, given: Sequence[Any] = ()) -> Result:
        """Find the steps for a moment, a bias or a mean squared error."""
        from slr_sym.proof.automatic import work_out  # it is written in terms of this class

        return work_out(self, expression, given).result(label)

    def cite(self, inference: Inference, label: str = "") -> Cited:
        """State what a rule of `slr_sym.proof.laws` concludes. It is shown as cited, never as proved."""
        if not isinstance(inference, Inference) or inference.theorem.setting != self.model.setting:
            raise StepError("cite takes what a rule of slr_sym.proof.laws concludes, under this page's model")
        cited = Cited(self._label(label), self._owner, inference.theorem, premises=inference.premises)
        self.written.append(cited)
        return cited

    def assume(self, *assumptions: Assumption) -> None:
        """Record what a definition takes for granted, which no step can detect."""
        self.assumed.update(assumptions)

    def table(self, caption: Prose, header: Iterable[Prose], rows: Iterable[Iterable[str]]) -> None:
        self.written.append(Computed(caption, tuple(header), tuple(map(tuple, rows))))

    def __getitem__(self, label: str) -> Any:
        """A result written earlier on this page."""
        return _find(self._owner.name, label, self.written)

    def add_result(self, label: str, theorem: Theorem, key: bool) -> Result:
        result = Result(self._label(label), self._owner, theorem, key)
        self.written.append(result)
        return result

    def _label(self, label: str) -> str:
        taken = [block.label for block in self.written if isinstance(block, Result | Cited)]
        full = f"{self._owner.name}:{_slug(label) or len(taken) + 1}"
        if full in taken:
            raise StepError(f"two results are labelled {label!r}")
        return full


def _find(name: str, label: str, blocks: Iterable[object]) -> Result | Cited:
    results = {b.label.partition(":")[2]: b for b in blocks if isinstance(b, Result | Cited)}
    if _slug(label) not in results:
        raise InputError(f"{name} has no result labelled {label!r}: it has {', '.join(results)}")
    return results[_slug(label)]


def _slug(name: str) -> str:
    """Safe as a LaTeX label and as an HTML id."""
    return "".join(
        c if c.isascii() and c.isalnum() else f"u{ord(c):x}" if c.isalnum() else "-" for c in name
    ).strip("-")


class Derivation:
    """`result` is the expression it arrives at, and `statement` the whole relation."""

    def __init__(
        self, write: Callable[[Page], Any], name: str, title: str, model: Model, topic: str = ""
    ) -> None:
        self._write, self.name, self.title, self.model, self.topic = write, _slug(name), title, model, topic
        self._main: Result | Cited | None = None
        self._assumed: set[Assumption] = set()

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        page = Page(self, inspect.getdoc(self._write))
        try:
            main = self._write(page)
        except Undecided as reason:
            raise StepError(str(reason), raised=reason.__traceback__) from None
        self._assumed = page.assumed
        self._main = main if isinstance(main, Result | Cited) else None
        last = page.written[-1] if page.written else None
        if isinstance(last, Working) and last.steps:
            last.result()
        written = [b.finished() if isinstance(b, Working) else b for b in page.written]
        return tuple(block for block in written if not isinstance(block, Chain) or block.steps)

    def afresh(self) -> Derivation:
        """A copy that has not been proved yet."""
        return Derivation(self._write, self.name, self.title, self.model, self.topic)

    @property
    def results(self) -> list[Result | Cited]:
        return [block for block in self.blocks if isinstance(block, Result | Cited)]

    def __getitem__(self, label: str) -> Any:
        return _find(self.name, label, self.blocks)

    @property
    def main(self) -> Any:
        """The result that its function returns, or else its last."""
        if not self.results:
            raise InputError(f"{self.name} has no result: end a chain with .result()")
        return self._main or self.results[-1]

    @property
    def statement(self) -> Any:
        return self.main.statement

    @property
    def result(self) -> Expression:
        return self.statement.rhs if isinstance(self.main, Result) else self.statement

    @property
    def status(self) -> str:
        """`proved`, or `cited` if anything in it rests on a classical theorem."""
        return "cited" if self.cited else "proved"

    @property
    def steps(self) -> list[Step]:
        return [step for block in self.blocks if isinstance(block, Chain) for step in block.steps]

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        used = frozenset().union(
            *(r.assumptions for r in self.results), *(s.theorem.assumptions for s in self.steps)
        )
        return tuple(assumption for assumption in Assumption if assumption in used | self._assumed)

    @property
    def cited(self) -> tuple[Fact, ...]:
        used = frozenset().union(*(r.cited for r in self.results), *(s.theorem.cited for s in self.steps))
        return tuple(fact for fact in Fact if fact in used)

    @property
    def conditions(self) -> tuple[Relation, ...]:
        """The hypotheses of its main result, and what all its results need in order to have values."""
        given = self.main.given if self.results else ()
        needs = readable((c for result in self.results for c in result.conditions), self.model.setting)
        return tuple(dict.fromkeys([*given, *needs]))

    @property
    def references(self) -> list[Result | Cited]:
        prose = [*(b for b in self.blocks if isinstance(b, Prose)), *(step.reason for step in self.steps)]
        premises = [p for result in self.results if isinstance(result, Cited) for p in result.premises]
        return list(dict.fromkeys([*(result for text in prose for result in text.references), *premises]))

    @property
    def lemmas(self) -> list[Derivation]:
        """The other derivations that it refers to directly."""
        return [owner for owner in dict.fromkeys(r.owner for r in self.references) if owner is not self]

    def latex(self, notation: str | Notation = "islr", detail: str = "full") -> str:
        """A piece of LaTeX that stands alone, given amsmath and amssymb."""
        return display.LatexDisplay(self, notation, detail).render()

    def text(self, notation: str | Notation = "islr", detail: str = "full") -> str:
        return display.TextDisplay(self, notation, detail).render()

    __str__ = text

    def _repr_markdown_(self) -> str:
        return display.MarkdownDisplay(self, "islr", "full").render()

    def __repr__(self) -> str:
        return f"<Derivation {self.name}>"


class OutOfReach(Derivation):
    """What `derive` returns when it finds no steps."""

    def __init__(self, reason: str, model: Model) -> None:
        self.reason = reason
        super().__init__(lambda page: page.say("{}.", self.reason), "undecided", "Undecided", model)

    status, statement, result = "undecided", None, None

    def __bool__(self) -> bool:
        return False


@overload
def derivation(title: Callable[[Page], Any]) -> Derivation: ...
@overload
def derivation(
    title: str = "", *, model: Model = ordinary
) -> Callable[[Callable[[Page], Any]], Derivation]: ...
def derivation(title: str | Callable[[Page], Any] = "", *, model: Model = ordinary) -> Any:
    """Make a derivation of a function that takes a `Page`. Its docstring opens the page."""
    if not isinstance(title, str):  # used without brackets
        return derivation()(title)

    def decorate(write: Callable[[Page], Any]) -> Derivation:
        name, (package, _, module) = write.__name__, write.__module__.rpartition(".")
        topic = _slug(module) if package == "slr_sym.course" else ""
        return Derivation(write, name, title or name.replace("_", " ").capitalize(), model, topic)

    return decorate


def with_lemmas(selection: Iterable[Derivation]) -> list[Derivation]:
    """The selection, each derivation after those that it needs."""
    ordered: dict[Derivation, None] = {}
    for chosen in selection:
        if chosen not in ordered:
            ordered |= dict.fromkeys([*with_lemmas(d for d in chosen.lemmas if d not in ordered), chosen])
    return list(ordered)
