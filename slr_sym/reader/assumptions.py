"""Recognising a statement about the errors' mean, variance or covariance, in any of its spellings."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from slr_sym.course.quantities import heteroscedastic
from slr_sym.language.build import SE, Cov, E, Var
from slr_sym.language.nodes import ZERO, Expression, Index, Moment, Sqrt, i, j, substitute
from slr_sym.language.setting import epsilon, sigma, y
from slr_sym.language.walk import contains, random_sources
from slr_sym.proof.model import Model
from slr_sym.reader.latex.chains import Side
from slr_sym.reader.latex.symbols import (
    INDICES,
    SIZES,
    called,
    condition,
    is_summation,
    key,
    operator,
    split_rows,
    symbols_in,
    unscripted,
)
from slr_sym.reader.latex.syntax import Node, factors, name, parse, sub, terms
from slr_sym.reader.latex.tokens import spell
from slr_sym.reader.limits import Unreadable
from slr_sym.reader.meaning.choices import BARE
from slr_sym.reader.meaning.columns import SAME_ROW
from slr_sym.reader.meaning.context import Context
from slr_sym.reader.meaning.regressions import ErrorMoment
from slr_sym.reader.meaning.scope import Variant
from slr_sym.reader.readings import Claim, likeliest

_LAYOUT = re.compile(
    r"\\(?:begin|end)\{\w+\*?\}(?:\{[lcr|]+\})?|\\(?:text\w*|mbox) ?\{[^{}I]*\}"
    r"|[a-z] ?(?:=|\\neq?|\\not ?=) ?[a-z]"
    r"|\\(?:math\w+|bold\w*|bm|bf|text\w*|vec|left|right|q?quad|\w?dots|cdot|times|forall)\b"
    r"|_ ?\{?[nN]\b|\\[\\,;! {}]"
)
_USUAL_ENTRIES = re.compile(r"(?:\\sigma\^2|[01InN]|[&,.()\[\]_])+")
_NOISE = re.compile(r"(?:[uv]|eta|nu|xi|epsilon|e)_.*")


class StatedMoment(NamedTuple):
    """What a statement makes one moment of the errors, in rows i and j."""

    moment: ErrorMoment
    value: Expression | None  # None if it cannot be followed
    of_response: bool = False  # it was said of y


def is_normal(law: Node) -> bool:
    """Whether a law is N(...), in any spelling."""
    return any(re.fullmatch("c?N|NII?D|IN|IIDN|(?i:norm(al)?)", key(unscripted(f))) for f in factors(law)[:2])


def law_parameters(law: tuple[Node, ...]) -> list[Node]:
    """What a law's subscript and brackets hold, without labels such as df =."""
    scripts = [part.parts[1] for part in law[0].walk() if part.kind == "sub"][:1]
    found = [item for script in scripts for item in (script.parts if script.kind == "items" else [script])]
    found += [item for part in law[1:2] if part.kind == "brackets" for item in part.parts]
    found = [item.parts[1] if item.kind == "relation" else item for item in found]
    return [item.parts[0] if item.kind == "brackets" else item for item in found]


def moments_of_law(subject: Node, law: Node) -> list[Claim] | None:
    """The mean and the spread that N(m, v), iid(m, v) or a bare (m, v) gives. A lone σ in it is an SD."""
    *names, brackets = factors(law)
    gives_moments = is_normal(law) or all(re.fullmatch("(?i)iid|ind|WN|[id]", key(part)) for part in names)
    if not gives_moments or brackets.kind != "brackets" or len(brackets.parts) != 2:
        return None
    mean, spread = (part.parts[1] if part.kind == "relation" else part for part in brackets.parts)
    sigmas = [symbol for symbol in symbols_in(spread) if key(symbol).startswith("sigma")]
    powers = (part for part in spread.walk() if part.kind == "sup" and part.parts[1].text in ("2", "4"))
    is_deviation = sigmas and not any(set(sigmas) & set(part.walk()) for part in powers)
    return [
        Claim(called("E", subject), "=", mean),
        Claim(called("SD" if is_deviation else "Var", subject), "=", spread),
    ]


def subject_of_law(side: Side) -> Node | None:
    """The ε of ε ~ N(...), or of ε | x ~ N(...)."""
    bar = next((k for k, token in enumerate(side.tokens) if token.kind in ("BAR", "GIVEN")), None)
    if side.tree or not bar:
        return side.tree
    with suppress(Unreadable):
        return parse(side.tokens[:bar])
    return None


class StatementReader:
    """Reads what links say of the errors, in one context."""

    def __init__(self, context: Context, with_response: bool) -> None:
        self.context = context
        named = {spelled for spelled, role in context.roles.items() if role == "error"}
        self.errors = named | {"epsilon"} if named else {"epsilon", "u"}
        responses = {spelled for spelled, role in context.roles.items() if role == "y"} | {"y", "Y"}
        self.responses = {s for s in responses if with_response and not context.definition(s, 1)}

    def is_error(self, symbol: Node) -> bool:
        """Whether it is ε, with any subscript."""
        return self._column(symbol) is epsilon

    def is_response(self, symbol: Node) -> bool:
        """Whether it is y, with any subscript."""
        return self._column(symbol) is y

    def may_concern_errors(self, left: Side, right: Side) -> bool:
        """Whether a link in no known spelling is about the errors alone: no y, no estimate and no sum."""
        names = {token.text.lstrip("\\") for side in (left, right) for token in side.tokens}
        has_operator = any(operator(spelled) or spelled in ("D", "rho") for spelled in names)
        is_defined = bool(left.tree and self.is_error(left.tree))
        is_alone = not names & {"y", "Y", "hat", "bar", "sum", "b", "infty"}
        return bool(names & self.errors) and is_alone and (has_operator or is_defined)

    def of_link(self, left: Side, op: str, right: Side) -> list[StatedMoment]:
        """Each moment that a link states, whether or not the model has it so already."""
        if op == "~":
            subject = subject_of_law(left)
            return self.of_law(subject, right) if subject and self._column(subject) else []
        if left.tree and right.tree and op == "=" and self._is_built_from_noise(left.tree, right.tree):
            return [StatedMoment(moment, None) for moment in (ErrorMoment.VARIANCE, ErrorMoment.COVARIANCE)]
        if left.tree and right.tree and op == "=" and self._scales_the_error(left.tree, right.tree):
            return [StatedMoment(ErrorMoment.VARIANCE, None)]
        for subject_side, value in ((left, right), (right, left)):
            if subject_side.tree and (
                found := self.of_moment(subject_side.tree, op, value.tree, _written(value))
            ):
                return found
        return []

    def of_moment(self, subject: Node, op: str, value: Node | None, written: str) -> list[StatedMoment]:
        """For E(εᵢ) = value and its like. `written` is the value's LaTeX, in case it has no tree."""
        if not any(self._column(s) or key(s).startswith("sigma_") for s in symbols_in(subject)):
            return []
        if self._says_errors_depend_on_x(subject, op, value):
            return [StatedMoment(ErrorMoment.MEAN, None)]
        marks: dict[Node | None, Node] = {}
        general = self._in_general_rows(subject, marks)
        spelling = (
            None if len(marks) > 2 else _spellings(self.context.regression.model).get(self._value(general))
        )
        if spelling is None:
            return []
        moment, convert, of_response = spelling
        is_vector = any(key(symbol).startswith("mathbf") for symbol in symbols_in(factors(subject)[-1])[:1])
        is_unconditional = None in marks and not any(part.kind == "given" for part in subject.walk())
        if of_response and (is_vector or is_unconditional) and (moment is ErrorMoment.MEAN or not is_vector):
            return []  # it is the model in matrix form, or x may be random
        stated = None if value is None else self._value(value)
        if op != "=":
            denies = op in ("!=", "approx") or (
                op in "<>" and moment is not ErrorMoment.VARIANCE and stated == ZERO
            )
            return [StatedMoment(moment, None, of_response)] if denies else []
        if value is not None and _is_no_assumption(value, stated):
            return []
        if (
            not of_response
            and value
            and any(key(s).startswith("mu_") and split_rows(s)[1] for s in symbols_in(value))
        ):
            return [StatedMoment(moment, None)]  # elsewhere μᵢ is the mean of the response
        if stated is None or is_vector:
            return _of_matrix(moment, written, of_response)
        rows = {
            Index(mark.text): Index(letter.text)
            for mark, letter in marks.items()
            if mark and mark.text in INDICES
        }
        stated = convert(substitute(stated, rows))
        in_every_row = all(
            mark is None or mark.text in INDICES or (mark in SIZES and len(marks) == 1) for mark in marks
        )
        if _is_at_one_x(subject):
            return []
        if not in_every_row and not of_response and not self._is_in_force(moment, stated):
            return [StatedMoment(moment, None)]
        return [StatedMoment(moment, stated, of_response)] if in_every_row else []

    def of_law(self, subject: Node, law: Side) -> list[StatedMoment]:
        """For εᵢ ~ N(mean, variance). Of any other law of the errors, the moments are unknown."""
        claims = moments_of_law(subject, law.tree) if law.tree else None
        if claims is None:
            is_normal_law = law.tree and is_normal(law.tree)
            parameters = _written(law).partition("(")[2]
            if (
                is_normal_law
                or self._column(subject) is y
                or (not law.tree and "sigma" in parameters and _is_usual(parameters))
            ):
                return []
            return [StatedMoment(moment, None) for moment in (ErrorMoment.MEAN, ErrorMoment.VARIANCE)]
        if subject.kind != "sub" and self._column(subject) is y:  # Y ~ N(...) is said for a given x
            given = Node("given", "|", (Node("items", "", (subject,)), Node("items", "", (name("x"),))))
            claims = [claim._replace(left=called(key(claim.left.parts[0]), given)) for claim in claims]
        return [found for left, op, right in claims for found in self.of_moment(left, op, right, str(right))]

    def _column(self, symbol: Node) -> Expression | None:
        """ε or y, if the symbol is one of them with any subscript."""
        spelled = key(symbol.parts[0] if symbol.kind == "sub" else symbol).removeprefix("mathbf ")
        return epsilon if spelled in self.errors else y if spelled in self.responses else None

    def _in_general_rows(self, node: Node, marks: dict[Node | None, Node]) -> Node:
        """With i and j for whatever subscripts ε and y have. `marks` learns which is which."""
        if self._column(node) is not None or (node.kind == "sub" and key(node.parts[0]) == "sigma"):
            base, mark = node.parts if node.kind == "sub" else (node, None)
            base = base.parts[0] if base.text == r"\mathbf" else base
            if key(base) == "sigma" and mark and mark.text not in INDICES:  # σ with εᵢ below it
                return sub(base, self._in_general_rows(mark, marks)) if mark.kind == "sub" else node
            return sub(base, marks.setdefault(mark, name("j" if marks else "i")))
        if node.kind == "given":
            return node.having(self._in_general_rows(node.parts[0], marks), node.parts[1])
        return (
            node if key(node) else node.having(*(self._in_general_rows(part, marks) for part in node.parts))
        )

    def _value(self, tree: Node) -> Expression | None:
        variant = Variant(self.context.regression, stating=True)
        found = likeliest(tree, self.context, variant, {BARE: SAME_ROW})
        return found.relation.lhs if found else None

    def _is_in_force(self, moment: ErrorMoment, value: Expression) -> bool:
        return bool(value == getattr(self.context.regression.model.setting, moment.value))

    def _says_errors_depend_on_x(self, subject: Node, op: str, value: Node | None) -> bool:
        """Cov(x, u) ≠ 0, or = c."""
        first, *rest = factors(subject)
        if operator(key(first)) not in ("E", "Cov", "Corr") or len(rest) != 1 or rest[0].kind != "brackets":
            return False
        symbols = symbols_in(rest[0])
        errors = [symbol for symbol in symbols if self._column(symbol) is epsilon]
        xs = [symbol for symbol in symbols if key(unscripted(symbol)) in ("x", "X")]
        is_plain = not condition(rest[0]) and not any(
            p.kind == "sup" or is_summation(p) for p in rest[0].walk()
        )
        if not (is_plain and len(symbols) == 2 and errors and xs and value):
            return False
        return value.text == "0" if op in ("!=", "<", ">") else op == "=" and bool(key(value))

    def _scales_the_error(self, left: Node, right: Node) -> bool:
        """yᵢ = β₀ + β₁xᵢ + xᵢεᵢ."""
        last = terms(right)[-1]
        scaled = factors(last.parts[0]) if last.text == "+" else ()
        is_plain = len(scaled) > 1 and not any(map(is_summation, scaled)) and not operator(key(scaled[0]))
        return self._column(left) is y and is_plain and any(map(self.is_error, scaled))

    def _is_built_from_noise(self, left: Node, right: Node) -> bool:
        """εₜ = ρ εₜ₋₁ + uₜ, or εᵢ = xᵢ vᵢ."""
        others = [s for s in symbols_in(right) if s != left and _NOISE.fullmatch(key(s))]
        lagged = [s for s in others if self._column(s) is epsilon and s.parts[1].kind == "sum"]
        unknown = [s for s in others if self._column(s) is None and not key(s).startswith("e_")]
        return left.kind == "sub" and self._column(left) is epsilon and bool(lagged or unknown)


def _is_at_one_x(subject: Node) -> bool:
    """Whether it is conditional on x = 1, or on a new x₀."""
    is_set = any(part.kind == "relation" and not key(part.parts[1]) for part in subject.walk())
    return is_set or any(re.fullmatch(r"[xX](_[0h]|\*)", key(symbol)) for symbol in symbols_in(subject))


def _is_no_assumption(value: Node, stated: Expression | None) -> bool:
    """Whether the value is random, or is another moment, so that the link is a step in a derivation."""
    if stated is not None:
        return bool(random_sources(stated)) or contains(stated, Moment)
    return any(operator(key(s)) in ("E", "Var", "Cov") and key(s) != "V" for s in symbols_in(value))


def _of_matrix(moment: ErrorMoment, written: str, of_response: bool) -> list[StatedMoment]:
    """For a value that is no scalar formula. σ²I, 0, and the same by cases, are the usual assumptions."""
    if moment is ErrorMoment.MEAN:
        is_model = of_response and re.search(r"\\beta", written)
        return [] if is_model else [StatedMoment(moment, ZERO if _is_usual(written) else None, of_response)]
    usual: dict[ErrorMoment, Expression] = {ErrorMoment.VARIANCE: sigma**2, ErrorMoment.COVARIANCE: ZERO}
    return [StatedMoment(m, value if _is_usual(written) else None, of_response) for m, value in usual.items()]


def _is_usual(written: str) -> bool:
    plain = re.sub(
        r"[\s{}$]|_\{?\\(?:var)?epsilon\}?", "", _LAYOUT.sub(" ", written.replace("σ²", r"\sigma^2"))
    )
    return bool(_USUAL_ENTRIES.fullmatch(plain))


def _written(side: Side) -> str:
    """A side's LaTeX, with macros expanded, and without a remark in brackets at its end."""
    kinds = [token.kind for token in side.tokens]
    remarks = (
        k for k, pair in enumerate(pairwise(kinds)) if k and pair in (("OPEN", "ARROW"), ("OPEN", "PROSE"))
    )
    tokens = side.tokens[: next(remarks, None)]
    if not tokens:
        return ""
    start, end = min(t.start for t in tokens), max(t.end for t in tokens)
    return " ".join(
        spell([t]) if t.text.startswith("\\") else t.text
        for t in side.formula.tokens
        if start <= t.start < end
    )


_Spelling = tuple[ErrorMoment, Callable[[Expression], Expression], bool]


def _spellings(model: Model) -> dict[Expression | None, _Spelling]:
    """Each expression that gives a moment away, with the way from its value to that moment's."""
    return dict(_each_spelling(model))


def _each_spelling(model: Model) -> Iterator[tuple[Expression, _Spelling]]:
    setting = model.setting
    mean_i, variance_i = setting.error_mean, setting.variance
    mean_j, variance_j = (substitute(part, {i: j}) for part in (mean_i, variance_i))

    def same(value: Expression) -> Expression:
        return value

    def squared(value: Expression) -> Expression:
        return value**2

    def less(part: Expression) -> Callable[[Expression], Expression]:
        return same if mean_i == ZERO else lambda value: value - part

    def times_spreads(value: Expression) -> Expression:
        return value * (variance_i if variance_i == variance_j else Sqrt(variance_i * variance_j))

    yield E(epsilon[i]), (ErrorMoment.MEAN, same, False)
    yield E(y[i]), (ErrorMoment.MEAN, lambda value: model.collect(value - model.mean), True)
    yield E(epsilon[i] ** 2), (ErrorMoment.VARIANCE, less(mean_i**2), False)
    yield E(epsilon[i] * epsilon[j]), (ErrorMoment.COVARIANCE, less(mean_i * mean_j), False)
    yield heteroscedastic.setting.variance, (ErrorMoment.VARIANCE, same, False)
    yield Sqrt(heteroscedastic.setting.variance), (ErrorMoment.VARIANCE, squared, False)
    for column in (epsilon, y):
        first, second, of_response = column[i], column[j], column is y
        for variance in (Var(first), SE(first) ** 2, Cov(first, first)):
            yield variance, (ErrorMoment.VARIANCE, same, of_response)
        yield SE(first), (ErrorMoment.VARIANCE, squared, of_response)
        yield Cov(first, second), (ErrorMoment.COVARIANCE, same, of_response)
        yield (
            Cov(first, second) / (SE(first) * SE(second)),
            (ErrorMoment.COVARIANCE, times_spreads, of_response),
        )
