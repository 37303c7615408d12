"""One reading of a link: its scope, the document's definitions, and every choice and guess made."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from slr_sym.checker import limits
from slr_sym.checker.limits import Unreadable
from slr_sym.checker.meaning import vocabulary
from slr_sym.checker.meaning.context import Context, Definition
from slr_sym.checker.meaning.symbols import is_square, key, symbols_in
from slr_sym.checker.meaning.vocabulary import ROLES, Regression, Standing, Word
from slr_sym.checker.reading.syntax import Node
from slr_sym.language.nodes import (
    Expression,
    Index,
    Sqrt,
    i,
    substitute,
)
from slr_sym.language.setting import x
from slr_sym.proof import Model

_FREE = re.compile(
    r"(?:[a-dfkmpqv]|alpha|beta|gamma|[dD]elta|lambda|theta|kappa|tau|mu|sigma)[*']?(?:_\w+)?[*']?"
)


def may_be_free(spelled: str) -> bool:
    """Whether an undefined symbol looks like a constant. A capital may be a matrix or a variate."""
    return bool(_FREE.fullmatch(spelled))


class Variant(NamedTuple):
    """The parts of a reading that are settled before it starts."""

    regression: Regression
    at_estimates: bool = False  # β stands for β̂
    error_variance: str = ""  # "s" or "ML" if σ² stands for that estimate of it
    x_is_sample: bool = False  # X₁ ... Xₙ are the random sample of a course on one variable
    fit: Model | None = None  # the model that the estimates come from, if not the true one
    predicting: bool = False  # the spread of ŷ₀ stands for that of a prediction's error
    on_line: bool = False  # a y with no index is the height of the fitted line
    pinned: bool = True  # the document's conventions bind


@dataclass
class Record(ABC):
    context: Context
    variant: Variant
    choices: Mapping[str, int]

    asked: dict[str, int] = field(default_factory=dict)  # each open choice, with its number of options
    notes: dict[str, str] = field(default_factory=dict)  # how each ambiguous symbol was read
    guesses: list[str] = field(default_factory=list)  # meanings that were only guessed
    free: set[Expression] = field(default_factory=set)  # symbols that stand for any value
    lost: list[Node] = field(default_factory=list)  # columns written with no index where they need one
    seen: set[str] = field(default_factory=set)  # "telling", "x", "y", "mu", "parameter", "sigma" ...
    words: list[Word] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)  # the p of n - p
    work: int = 0
    nesting: int = 0

    # The scope, changed through `setting`.
    bound: Mapping[str, Expression] = field(default_factory=dict)  # a function's arguments
    indices: Mapping[str, Expression] = field(default_factory=dict)
    summing: tuple[Expression, bool] | None = None
    point: Expression | None = None  # the x that a moment is conditioned on
    trial: Mapping[Expression, Expression] | None = None  # the line that residuals are taken from
    unknown_estimates: bool = False  # β̂ is the variable of a derivative
    indexed_side: bool = False
    averaging: bool = False
    subscripted: bool = False  # the link writes a coefficient, so a bare β has lost its subscript
    depth: int = 0  # of definitions
    open_sums: int = 0

    @abstractmethod
    def value(self, node: Node) -> Expression: ...

    @abstractmethod
    def over_rows(self, letter: str, summand: Callable[[Index], Expression], lenient: bool) -> Expression: ...

    @property
    def model(self) -> Model:
        return self.variant.fit or self.variant.regression.model

    @property
    def doubts(self) -> list[str]:
        """Why a failure may be the reading's fault and not the author's."""
        undefined = [*sorted(symbol.label for symbol in self.free), *self.counts]
        other = self.variant.regression is vocabulary.MEAN_ONLY is not self.context.regression
        return [
            *self.guesses,
            *(f"{label} is not defined" for label in undefined),
            *["it is about one sample"] * other,
            *["it may take x to be random"] * ({"fixed moment", "x"} <= self.seen),
        ]

    @contextmanager
    def setting(self, **scope: Any) -> Iterator[None]:
        before = {part: getattr(self, part) for part in scope}
        vars(self).update(scope)
        try:
            yield
        finally:
            vars(self).update(before)

    def choose(self, family: str, options: Sequence[str], symbol: str) -> int:
        """Which option this reading takes. Other readings are made for the others."""
        if len(options) == 1:
            return 0
        pin = self.context.pins.get(family) if self.variant.pinned else None
        if pin is None:
            self.asked[family] = len(options)
        option = pin.option if pin else self.choices.get(family, 0)
        if options[option]:
            self.notes[symbol] = options[option] + (
                f" (line {pin.place.line})" if pin and pin.place.line else ""
            )
        self.seen |= {f"pin {family}"} if pin else set()
        return option

    def word(self, word: Word, node: Node) -> Expression:
        meanings = (
            word.meanings[:1] if word.follows and word.family not in self.context.pins else word.meanings
        )
        option = self.choose(word.family, [meaning.says for meaning in meanings], str(node))
        self.seen |= {"telling"} if word.telling else set()
        if (
            word.standing is Standing.GUESS
            and (word.family or key(node)) not in self.context.pins
            and not (word is ROLES["w"] and self.model.weight != 1)
        ):
            self.guesses.append(f"{node} is not defined")
        self.words.append(word)
        value = word.meanings[option].build(self.model)
        if self.trial and value == self.model.rss:
            return self.model.total(self.model.misfit(self.trial) ** 2)
        return value

    def line(self, at: Expression) -> Expression:
        return substitute(self.model.mean, {**(self.trial or self.model.estimates), x[i]: at})

    def definition(self, spelled: str, rows: int) -> Definition | None:
        """The document's own definition, unless it is stale and this reading takes the usual meaning."""
        found = self.context.definition(spelled, rows)
        if found and found.place.section != self.context.section:
            usual = vocabulary.column(spelled) if rows else vocabulary.scalar(spelled) or may_be_free(spelled)
            if usual and self.choose(f"stale {spelled}", ("", ""), spelled):
                return None
            self.seen |= {"telling"} if found.place.section in self.context.regression_sections else set()
            self.guesses.append(f"the definition on line {found.place.line} may no longer apply")
        return found

    def defined(
        self,
        definition: Definition,
        rows: Sequence[Expression] = (),
        arguments: Sequence[Node] = (),
        read: Callable[[Node], Expression] | None = None,
    ) -> Expression:
        head, body, place = definition
        self.seen.add("learned")
        stem, _, label = head.key.partition("_")
        if label and re.fullmatch("[RE]SS|SS[ER]|MS[ER]", stem):
            self.guesses.append(f"{head.key} may belong to another model")
        if body is None:
            raise Unreadable(f"the definition on line {place.line} is unreadable or in doubt")
        if self.depth > limits.NESTING // 2:
            raise Unreadable(f"the definition on line {place.line} is circular or too deeply nested")
        bound = dict(self.bound)  # a definition used inside a function follows its arguments
        for parameter, argument in zip(head.parameters, arguments, strict=False):
            symbol = parameter.parts[0] if is_square(parameter) else parameter
            if symbol in symbols_in(body) and argument != parameter:
                bound[key(symbol)] = (
                    self.value(argument) if symbol is parameter else Sqrt(self.value(argument))
                )
            elif argument != parameter:
                raise Unreadable(f"it is not said how {head.key} depends on {parameter}")
        indices = {row.text: value for row, value in zip(head.rows, rows, strict=True)}
        if len(set(indices.values())) != len(set(rows)):
            raise Unreadable(f"line {place.line} defines only the diagonal")
        scope = {"bound": bound, "indices": indices, "indexed_side": bool(rows), "depth": self.depth + 1}
        with self.setting(**scope, summing=None, point=None, lost=[]):
            value = (read or self.value)(body)
        return Sqrt(value) if head.squared else value
