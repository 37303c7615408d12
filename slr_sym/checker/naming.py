"""What each symbol in a link stands for, and a record of every choice and guess made on the way."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from slr_sym.checker import limits, vocabulary
from slr_sym.checker.context import Context, Definition
from slr_sym.checker.limits import Unreadable
from slr_sym.checker.reading.syntax import Node, name, sub
from slr_sym.checker.symbols import INDICES, flat, is_square, key, split_rows, symbols_in
from slr_sym.checker.vocabulary import ESTIMATE_OF, PARAMETER_OF, ROLES, Regression, Standing, Word
from slr_sym.language.build import SE, mean
from slr_sym.language.nodes import (
    NEW,
    Column,
    Constant,
    Delta,
    Entry,
    Expression,
    Index,
    Over,
    Sqrt,
    Variate,
    i,
    n,
    substitute,
    term,
)
from slr_sym.language.setting import epsilon, sigma, x, y
from slr_sym.language.walk import random_sources, rewrite
from slr_sym.proof import Model

_NEW_ROW = re.compile(r"0|o|h|p|f|dagger|\*|new|n\+1")
_FREE = re.compile(
    r"(?:[a-dfkmpqv]|alpha|beta|gamma|[dD]elta|lambda|theta|kappa|tau|mu|sigma)[*']?(?:_\w+)?[*']?"
)
_FREE_COLUMN = re.compile(r"[a-dgklqv]|alpha|lambda|gamma|delta|omega|ell")
_COLUMN_ROLES = ("x", "y", "z", "w", "error", "residual", "fitted", "slope_weight", "leverage")
BARE = ("a new observation", "row i", "a draw from a population", "the whole sample")
NEW_ROW, SAME_ROW, POPULATION, SAMPLE = range(4)
STANDARD_ERRORS = ("the true standard error", "the estimated standard error")


def undecorated(spelled: str) -> str:
    """The plain estimate that a marked one resembles: β̂₁ for β̃₁, or for β̂₁ with a further label."""
    found = re.fullmatch(r"(hat |tilde )?(alpha|beta|b)(_\d)?(_?[A-Za-z].*|\^.*)?", spelled)
    if not found or not (found[1] or (found[2] == "b" and found[3])):
        return ""
    return "hat " * (found[2] != "b" or not found[3]) + found[2] + (found[3] or "")


def _with_columns(
    value: Expression, columns: Mapping[Expression, Callable[[list[Expression]], Expression]]
) -> Expression:
    """The value with its definitions written out, and other columns in place of x and y."""

    def replaced(part: Expression) -> Expression:
        if getattr(part, "definition", None) is not None:
            return rewrite(part.definition, replaced)
        return (
            columns[part.column](list(part.parts))
            if isinstance(part, Entry) and part.column in columns
            else part
        )

    return rewrite(value, replaced)


class Variant(NamedTuple):
    """The parts of a reading that are settled before it starts."""

    regression: Regression
    at_estimates: bool = False  # β stands for β̂
    error_variance: str = ""  # "s" or "ML" if σ² stands for that estimate of it
    x_is_sample: bool = False  # X₁ ... Xₙ are the random sample of a course on one variable
    fit: Model | None = None  # the model that the estimates come from, if not the true one
    pinned: bool = True  # the document's conventions bind


@dataclass
class Naming(ABC):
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

    # The scope, changed through `setting`.
    bound: Mapping[str, Expression] = field(default_factory=dict)  # a function's arguments
    indices: Mapping[str, Expression] = field(default_factory=dict)
    summing: tuple[Expression, bool] | None = None
    point: Expression | None = None  # the x that a moment is conditioned on
    trial: Mapping[Expression, Expression] | None = None  # the line that residuals are taken from
    unknown_estimates: bool = False  # β̂ is the variable of a derivative
    indexed_side: bool = False
    averaging: bool = False
    depth: int = 0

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
        self.notes[symbol] = options[option] + (f" (line {pin.place.line})" if pin and pin.place.line else "")
        self.seen.add(f"pin {family}" if pin else "choice")
        return option

    def word(self, word: Word, node: Node) -> Expression:
        option = self.choose(word.family, [meaning.says for meaning in word.meanings], str(node))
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

    def symbol(self, node: Node) -> Expression:
        spelled = key(node)
        if spelled in self.bound:
            return self.bound[spelled]
        if spelled in self.counts:
            return term(self.counts[spelled])
        if definition := self.definition(spelled, 0):
            return self.defined(definition)
        if (role := self.context.roles.get(spelled)) and role not in _COLUMN_ROLES:
            is_coefficient = role in ESTIMATE_OF or role in PARAMETER_OF
            return self.coefficient(role, node) if is_coefficient else self.scalar(ROLES[role], node)
        if word := vocabulary.scalar(spelled):
            function = self.context.learned.get((f"{spelled}()", 0))
            if (
                function
                and function.place.section == self.context.section
                and word.standing is not Standing.FIXED
            ):
                return self.defined(function)
            return self.scalar(word, node)
        for read in (self.spread, self.mean_of, self.relabelled, self.entry):
            if (found := read(node)) is not None:
                return found
        if definition := self.context.definition(f"{spelled}()", 0):  # a function, without its arguments
            return self.defined(definition)
        role = self.context.roles.get(undecorated(spelled), "")
        if role in PARAMETER_OF and (self.context.regression.says or re.search("(?i)(ls|mle?)$", spelled)):
            self.seen.add("marked estimate")
            self.guesses.append(
                f"{node} is not defined"
            )  # the estimate in a model of its own, marked as such
            return self.coefficient(role, node)
        if not _FREE.fullmatch(spelled):
            raise Unreadable(f"{node} is not defined")
        self.free.add(Constant(str(node)))
        return Constant(str(node))

    def definition(self, spelled: str, rows: int) -> Definition | None:
        """The document's own definition, unless it is stale and this reading takes the usual meaning."""
        found = self.context.definition(spelled, rows)
        if found and found.place.section != self.context.section:
            usual = (
                vocabulary.column(spelled) if rows else vocabulary.scalar(spelled) or _FREE.fullmatch(spelled)
            )
            options = ["as defined", "as usual"][: 2 if usual else 1]
            stale = self.choose(f"stale {spelled}", options, spelled)
            self.notes.pop(spelled, None)
            if stale:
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
        if body is None:
            raise Unreadable(f"the definition on line {place.line} could not be read")
        if self.depth > limits.NESTING // 2:
            raise Unreadable(f"the definition on line {place.line} is circular or too deeply nested")
        bound = {}
        for parameter, argument in zip(head.parameters, arguments, strict=False):
            symbol = parameter.parts[0] if is_square(parameter) else parameter
            if symbol in symbols_in(body) and (argument != parameter or key(symbol) in self.bound):
                bound[key(symbol)] = (
                    self.value(argument) if symbol is parameter else Sqrt(self.value(argument))
                )
            elif argument != parameter:
                raise Unreadable(f"it is not said how {head.key} depends on {parameter}")
        indices = {row.text: value for row, value in zip(head.rows, rows, strict=True)}
        if len(set(indices.values())) != len(set(rows)):
            raise Unreadable(f"line {place.line} defines only the diagonal")
        scope = {
            "bound": bound,
            "indices": indices,
            "summing": None,
            "point": None,
            "indexed_side": bool(rows),
        }
        with self.setting(**scope, depth=self.depth + 1, lost=[]):
            value = (read or self.value)(body)
        return Sqrt(value) if head.squared else value

    def coefficient(self, role: str, node: Node) -> Expression:
        if self.unknown_estimates:
            role = PARAMETER_OF.get(role, role)
        elif role in ESTIMATE_OF:
            self.seen.add("parameter")
            role = ESTIMATE_OF[role] if self.variant.at_estimates else role
        self.seen |= {"y", "coefficient"}
        return self.word(ROLES[role], node)

    def scalar(self, word: Word, node: Node) -> Expression:
        if word is ROLES["sigma"]:
            self.seen.add("sigma")
            return sigma if self.unknown_estimates else self.sigma()
        self.seen |= {"mu"} if word in (ROLES["mu"], ROLES["mu_hat"]) else set()
        self.seen |= {"x"} if word in (ROLES["Sxx"], ROLES["Sxy"]) else set()
        self.seen |= {"y"} if word.telling else set()
        return self.word(word, node)

    def sigma(self) -> Expression:
        if not self.variant.error_variance:
            return sigma
        return Sqrt(self.model.s_squared if self.variant.error_variance == "s" else self.model.rss / n)

    def spread(self, node: Node) -> Expression | None:
        """σ, s or SE with an estimator as its subscript."""
        if node.kind != "sub" or key(node.parts[0]) not in (
            "sigma",
            "hat sigma",
            "s",
            "S",
            "SE",
            "se",
            "hat SE",
        ):
            return None
        kind, below = key(node.parts[0]), node.parts[1]
        role = self.context.roles.get(key(below), "")
        if not (role or re.match("hat |bar |[eE]_", key(below)) or below.kind == "sum"):
            return None
        with self.setting(variant=self.variant._replace(at_estimates=True), averaging=True):
            estimator = self.value(below)
        return self.standard_error(estimator, {"sigma": 0, "SE": None, "se": None}.get(kind, 1))

    def standard_error(self, estimator: Expression, estimated: int | None) -> Expression:
        """The true one, its estimate, or with None whichever this reading takes."""
        self.require_random(estimator)
        if estimated is None:
            estimated = self.choose("SE", STANDARD_ERRORS, "SE")
        return (
            vocabulary.estimated_se(self.model, estimator)
            if estimated or self.variant.error_variance
            else SE(estimator)
        )

    def require_random(self, operand: Expression) -> None:
        """Notice a moment of something fixed: there the author may take x to be random."""
        self.seen |= set() if random_sources(operand) else {"fixed moment"}

    def mean_of(self, node: Node) -> Expression | None:
        if node.kind == "sub" and flat(node.parts[1]) in ("i", "n", "N"):
            node = node.parts[0]
        elif node.kind == "sub" and node.parts[0].text == r"\bar":  # the mean of the author's own column
            column = node.having(node.parts[0].parts[0], node.parts[1])
            return self.average(column) if self.context.definition(key(column), 1) else None
        return self.average(node.parts[0]) if node.text == r"\bar" else None

    def relabelled(self, node: Node, rows: Sequence[Expression] = ()) -> Expression | None:
        """RSS_new or β̂_{1,new}: the usual quantity, for the data that the document calls x_new and y_new."""
        if node.kind != "sub":
            return None
        base, below = node.parts
        *marks, label = below.parts if below.kind == "items" else (below,)
        named = {
            column: base_of
            for column in (x, y)
            for letter in (column.label, column.label.upper())
            if self.context.definition(key(base_of := sub(name(letter), label)), 1)
        }
        if (
            not named
            or key(base).lower() in ("x", "y")
            or len(marks) > 1
            or self.is_column(base) != bool(rows)
        ):
            return None
        usual = self.cell(base, list(rows)) if rows else self.value(sub(base, marks[0]) if marks else base)
        return _with_columns(usual, {column: partial(self.cell, own) for column, own in named.items()})

    def average(self, node: Node) -> Expression:
        letter = next((row.text for part in node.walk() for row in split_rows(part)[1]), "i")
        summed = self.over_rows(letter, lambda _: self.value(node), lenient=True)
        column = getattr(summed.body, "column", None)
        return mean(column) if column is not None and column.arity == 1 else Over(summed, n)

    def row(self, node: Node) -> Expression:
        if node.text in self.indices:
            return self.indices[node.text]
        if node.kind == "name" and node.text in INDICES:
            self.seen.add("free index")
            return Index(node.text)
        if _NEW_ROW.fullmatch(flat(node)):
            return NEW
        if node.text in ("n", "N"):
            return n
        if node.kind == "number" and re.fullmatch("[1-9]", node.text):
            self.guesses.append("a numbered symbol may be a variable, not an observation")
            return term(int(node.text))
        raise Unreadable(f"the subscript {node} is not understood")

    def entry(self, node: Node) -> Expression | None:
        """A column in some row: x_i, x_n, x_0, x^*, or bare x."""
        base, letters = split_rows(node)
        if letters:
            return self.cell(base, [self.row(letter) for letter in letters])
        if self.is_column(node):
            return self.bare(node)
        if (
            node.kind in ("sub", "sup")
            and self.is_column(node.parts[0], bare=False)
            and key(node.parts[0]) != "mu"
        ):
            return self.cell(node.parts[0], [self.row(node.parts[1])])
        return None

    def is_column(self, node: Node, bare: bool = True) -> bool:
        spelled = key(node)
        if (
            spelled in ("k", "h", "H", "E", "w", "z", "Z", "u")
            and bare
            and not self.summing
            and spelled not in self.context.roles
        ):
            return False
        own = self.context.definition(spelled, 1)
        return bool(
            self.column_word(spelled) or (own and not (bare and own.place.section != self.context.section))
        )

    def column_word(self, spelled: str) -> Word | None:
        role = self.context.roles.get(spelled)
        return ROLES[role] if role in _COLUMN_ROLES else vocabulary.column(spelled)

    def bare(self, node: Node) -> Expression:
        word = self.column_word(key(node))
        if self.summing and not (word is ROLES["x"] and "bare x" in self.seen):
            row, lenient = self.summing
            self.lost += [] if lenient else [node]
            return self.cell(node, [row])
        self.seen |= {"bare x"} if word is ROLES["x"] else set()
        self.guesses.append(f"{node} has no index")
        if self.point is not None:
            return substitute(self.unfolded(self.cell(node, [NEW])), {x[NEW]: self.point})
        taken = self.choose("bare", BARE, "a symbol with no index")
        if taken == POPULATION:
            if word not in (ROLES["x"], ROLES["y"], ROLES["error"]):
                raise Unreadable(f"{node} belongs to a sample")
            self.seen.add("y")
            return Variate(key(node).upper())
        if taken == SAMPLE:
            raise Unreadable(f"{node} has no index")
        self.lost += [node] if taken == SAME_ROW and not self.averaging else []
        return self.cell(node, [NEW if taken == NEW_ROW else i])

    def unfolded(self, entry: Expression) -> Expression:
        """A new observation's entry, written so that its x shows."""
        if entry == y[NEW]:
            return substitute(self.model.mean, {i: NEW}) + epsilon[NEW]
        return getattr(entry, "definition", None) or entry

    def cell(self, base: Node, rows: list[Expression]) -> Expression:
        spelled = key(base)
        if definition := self.definition(spelled, len(rows)):
            return self.defined(definition, rows)
        if spelled == "delta" and len(rows) == 2:
            return Delta(*rows)
        if spelled == "sigma" and len(rows) == 1:
            self.seen.add("unequal")
            return Sqrt(substitute(self.model.setting.variance, {i: rows[0]}))
        word = self.column_word(spelled)
        if word is None and (relabelled := self.relabelled(base, rows)) is not None:
            return relabelled
        if word is None:
            if not _FREE_COLUMN.fullmatch(spelled) or len(rows) != 1:
                raise Unreadable(f"{base} with a subscript is not defined")
            self.free.add(Column(str(base), "fixed"))
            return Column(str(base), "fixed")[rows[0]]
        column = self.word(word, base)
        self.seen.add("x" if column == x else "y")
        if not isinstance(column, Column):
            raise Unreadable(f"{base} does not vary from row to row in this model")
        if column == x and self.variant.x_is_sample:
            column = y
        elif column == epsilon:
            self.seen.add("parameter")
            column = self.model.residual if self.variant.at_estimates else column
        if self.trial and column in (epsilon, self.model.residual, self.model.fitted):
            fitted = self.line(x[rows[0]])
            return fitted if column == self.model.fitted else y[rows[0]] - fitted
        rows = rows * 2 if column.arity == 2 and len(rows) == 1 else rows
        if len(rows) != column.arity:
            raise Unreadable(f"{base} does not take {len(rows)} indices")
        return column[tuple(rows)]
