"""An expression and its requirements as one `Calculation`, whose inputs are sums over the rows.

Whatever in a summand does not vary with the row is computed first, and stands there as one constant.
The kernel multiplies out a summand that has sums within it, so each costs one pass however it is nested.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from slr_sym.arithmetic import OPERATORS, Calculation
from slr_sym.codegen.monomials import powers_in
from slr_sym.codegen.requirements import Requirement, deciding
from slr_sym.errors import InputError
from slr_sym.kernel import Algebra, Undecided
from slr_sym.language import nodes as node
from slr_sym.language.indicators import Indicator
from slr_sym.language.nodes import (
    NEW,
    PI,
    Constant,
    Delta,
    Entry,
    Expression,
    Index,
    Total,
    definition_of,
    free_indices,
    i,
    n,
    rows,
    substitute,
)
from slr_sym.language.setting import Setting, epsilon
from slr_sym.language.walk import contains, contents, domain, written


class Held(Constant):
    """In a formula for one row, the value at a place of the program."""

    @property
    def place(self) -> int:
        """Its label is that number."""
        return int(self.label[1:])


class RowFormula(Calculation):
    """A formula for one row. Its inputs are that row's entries, deltas, and `Held` values."""

    def __init__(self, formula: Expression) -> None:
        super().__init__()
        self.result = self.place(formula)


# A program's inputs are constants, entries and deltas of particular rows, and these.


class RowSum(NamedTuple):
    """The sum of a formula over the rows."""

    formula: RowFormula


class EachRow(NamedTuple):
    """A formula's value in each row."""

    formula: RowFormula


class Guard(NamedTuple):
    """A requirement on the value at a place."""

    place: int
    requirement: Requirement


class RowGuard(NamedTuple):
    """A requirement on a formula, in each row."""

    formula: RowFormula
    requirement: Requirement


def _indices(expression: Expression) -> list[Index]:
    return free_indices(rows(expression))


class Program(Calculation):
    """`result` is the expression's place. It reads `columns`, and `constants` such as σ, n and x₀."""

    def __init__(self, expression: Expression, setting: Setting, needs: Sequence[Requirement] = ()) -> None:
        super().__init__()
        self.columns: set[node.Column] = set()
        self.constants: set[Constant | Entry] = set()
        self._setting = setting
        self._evaluated: set[tuple[Expression, str]] = set()  # needs that a row's own arithmetic meets
        if len(_indices(expression)) > 1:
            raise InputError(
                f"{expression} has two free indices, so it has n² values: fix one, as in h[i, 1]"
            )
        if any(getattr(getattr(p, "column", p), "kind", "") == "symmetric" for p in contents(expression)):
            raise InputError("a value for each pair of rows is not compiled: use the matrix form")
        if contains(expression, node.Variate):
            raise InputError(f"{expression} is about a population, so it has no numeric value on a sample")
        for need in (need for need in needs if not _indices(need.value)):
            self.append(Guard(self.place(need.value), need))
        self.is_column = bool(_indices(expression))
        if self.is_column:
            self.result = self.append(EachRow(self._row_formula(self._abstracted(expression))))
        else:
            self.result = self.place(expression)
        for need in (need for need in needs if _indices(need.value)):
            self._guard_rows(need)

    def _guard_rows(self, need: Requirement) -> None:
        index, *others = _indices(need.value)
        if others:
            raise InputError(f"{need.value} {need.op} 0 must hold of each pair of rows, which takes n² steps")
        formula = self._abstracted(substitute(need.value, {index: i}))
        if (formula, need.op) not in self._evaluated:
            self.append(RowGuard(self._row_formula(formula), need))

    def new_place(self, formula: Expression) -> int:
        """Sums become inputs, and moments their normal forms."""
        if isinstance(formula, Held):
            return formula.place
        if (meaning := self._meaning(formula)) is not None:
            return self.place(meaning)
        if isinstance(formula, Total):
            return self._total(formula)
        if isinstance(formula, Entry) and NEW not in rows(formula):
            self.columns.add(formula.column)
        elif isinstance(formula, Entry | Constant):
            self.constants |= {formula} - {PI}
        elif isinstance(formula, Delta):
            self.constants |= {n} if n in rows(formula) else set()
        elif not formula.is_Rational:
            _require_operator(formula)
        return super().new_place(formula)

    def _meaning(self, expression: Expression) -> Expression | None:
        """What a name, a moment or an error term stands for."""
        if isinstance(expression, node.Moment):
            try:
                return _normal_form(expression, self._setting)
            except Undecided as reason:
                raise InputError(f"cannot work out {expression}: {reason}") from None
        if isinstance(expression, Entry) and expression.column == epsilon:
            (row,) = expression.parts
            return self._setting.response[row] - substitute(self._setting.mean, {i: row})
        return definition_of(expression)

    def _abstracted(self, expression: Expression) -> Expression:
        """In plain columns, with a `Held` for each part that does not vary with the row."""
        if not _indices(expression):
            return expression if expression.is_Rational else Held(f"@{self.place(expression)}")
        if (meaning := self._meaning(expression)) is not None:
            return self._abstracted(meaning)
        if isinstance(expression, Entry | Delta):
            return expression
        if not isinstance(expression, Total):
            _require_operator(expression)
        return node.rebuilt(expression, map(self._abstracted, node.parts(expression)))

    def _total(self, total: Total) -> int:
        summand = self._abstracted(total.body)
        if not powers_in(total.with_parts(summand)):
            form = self._in_power_sums(total.with_parts(summand))
            # A polynomial as it is written has fewer terms, and they cancel less.
            if form is not None and not (_is_polynomial(summand) and _columns(summand) == _columns(form)):
                return self.place(form)
        return self.append(RowSum(self._row_formula(summand)))

    def _in_power_sums(self, total: Expression) -> Expression | None:
        """The sum multiplied out, or None if its summand is not a polynomial."""
        try:
            form = _normal_form(total, self._setting)
        except Undecided as reason:
            if any(isinstance(part, node.Power) and not _is_half(part.args[1]) for part in written(total)):
                return None
            raise InputError(f"cannot multiply out a sum: {reason}") from None
        return form if all(powers_in(part) for part in contents(form) if isinstance(part, Total)) else None

    def _row_formula(self, abstracted: Expression) -> RowFormula:
        formula = self._without_sums(abstracted)
        self.constants.add(n)
        for need in domain(formula):
            self._evaluated |= {(part, need.op) for part in deciding(need.lhs, need.op)}
        return RowFormula(formula)

    def _without_sums(self, formula: Expression) -> Expression:
        """An abstracted formula with its inner sums taken out, so that one row's values are all it needs."""
        if isinstance(formula, Total):
            form = self._in_power_sums(formula)
            if form is None:
                raise InputError("a sum over pairs of rows that is not a polynomial would take n² steps")
            return self._without_sums(self._abstracted(form))
        if isinstance(formula, Entry):
            self.columns.add(formula.column)
        if type(formula) in OPERATORS:
            return node.rebuilt(formula, map(self._without_sums, node.parts(formula)))
        return formula


@lru_cache(maxsize=2000)
def _normal_form(expression: Expression, setting: Setting) -> Expression:
    # The kernel takes a free index, or n, to differ from every other row, unless it is named as one that
    # is being summed. Then it leaves a delta for the data to decide.
    movable = [*_indices(expression), *(rows(expression) & {n})]
    summed = {row: Index(f"#{k}") for k, row in enumerate(movable)}
    algebra = Algebra(setting)
    form = algebra.expression(algebra.value(expression, summed))
    return substitute(form, {stand_in: row for row, stand_in in summed.items()})


def _columns(expression: Expression) -> set[node.Column]:
    return {part.column for part in contents(expression) if isinstance(part, Entry)}


def _is_polynomial(abstracted: Expression) -> bool:
    """Whether it is written as one, in the entries of a single row."""
    if isinstance(abstracted, Entry) or not _indices(abstracted):
        return True
    parts = node.parts(abstracted)
    if isinstance(abstracted, node.Power):
        return bool(parts[1].is_Integer and parts[1] > 0) and _is_polynomial(parts[0])
    if isinstance(abstracted, node.Over):
        return not _indices(parts[1]) and _is_polynomial(parts[0])
    return isinstance(abstracted, node.Plus | node.Times | node.Neg) and all(map(_is_polynomial, parts))


def _require_operator(expression: Expression) -> None:
    if isinstance(expression, Indicator):
        raise InputError(
            "a sum over some of the rows, or over groups, is not compiled: pass a column of 0 and 1"
        )
    if isinstance(expression, node.Index):
        raise InputError("the number of a row is not compiled: pass 1, ..., n as a column")
    if type(expression) not in OPERATORS:
        raise InputError(f"{expression} has no numeric value on a sample")


def _is_half(exponent: Expression) -> bool:
    """Whether it is a multiple of ½, as the kernel needs."""
    return bool(exponent.is_Rational and exponent.q <= 2)
