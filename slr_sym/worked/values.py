"""The values that one data set gives to formulas, and the digits that they are printed with."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Context, Decimal, localcontext
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from slr_sym.arithmetic import DECIMALS, Arithmetic, evaluate
from slr_sym.document.printer import Numeral, equalities
from slr_sym.document.prose import Emphasis, Prose, prose
from slr_sym.errors import InputError
from slr_sym.language import nodes as node
from slr_sym.language.build import Eq, centred_sum, mean, total
from slr_sym.language.groups import group_count
from slr_sym.language.indicators import restriction, same_group
from slr_sym.language.laws import critical_t
from slr_sym.language.nodes import NEW, Expression, Neg, Relation, free_indices, n, rows, term
from slr_sym.language.setting import x, y
from slr_sym.language.walk import in_row
from slr_sym.numeric import student
from slr_sym.proof import ordinary
from slr_sym.proof.verdict import establish
from slr_sym.worked.numerals import WIDE, Number, as_given, decimal, shown
from slr_sym.worked.residual_checks import Symptom, findings
from slr_sym.worked.rounding import Rounding
from slr_sym.worked.sample import Floats, Sample

Values = Mapping[Any, Any]
"""A number for each constant, or for x0; and a sequence for each column other than x and y."""

LEVEL = 0.95
CRITICAL = critical_t(ordinary.df)
MOMENTS = {
    "x_mean": mean(x),
    "y_mean": mean(y),
    "sxx": centred_sum(x, x),
    "sxy": centred_sum(x, y),
    "syy": centred_sum(y, y),
}
"""The five numbers from which a fit follows, by the names that `Sums.moments` gives them."""

_MOST_DIGITS = 30
_STATISTICS = ["slope", "intercept", "rss", "ess", "tss", "rse", "r", "r_squared", "f"]
SIGNS = {"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}


class NoNumber(ArithmeticError):
    """These data give the formula no number, as a perfect fit gives t none."""


class NotSupplied(InputError):
    """The formula holds a symbol that is neither in the data nor among the values that were passed."""


def known_values(sample: Sample) -> dict[Expression, Number]:
    """What `fit` says of the data, keyed by the quantities of the ordinary model."""
    fit, moments = sample.fit, sample.sums.moments()
    values: dict[Expression, Number] = {quantity: moments[name] for name, quantity in MOMENTS.items()}
    values |= {getattr(ordinary, name): getattr(fit, name) for name in _STATISTICS}
    values[ordinary.estimated_se(ordinary.slope)] = fit.slope_se
    values[ordinary.estimated_se(ordinary.intercept)] = fit.intercept_se
    values[CRITICAL] = student.critical(LEVEL, fit.df) if fit.df > 0 else Decimal("NaN")
    return values | {n: fit.n, ordinary.s_squared: fit.mse, ordinary.t: fit.slope_t}


@cache
def _plain_sums() -> dict[Expression, Expression]:
    """Σx, Σy, Σx² and Σxy from what `fit` keeps, which saves a pass over the rows. The kernel proves each."""
    x_mean, y_mean, sxx, sxy, _ = MOMENTS.values()
    sums = {x: n * x_mean, y: n * y_mean, x**2: sxx + n * x_mean**2, x * y: sxy + n * x_mean * y_mean}
    proved = (establish(Eq(total(summand), value), ordinary).statement for summand, value in sums.items())
    return {statement.lhs: statement.rhs for statement in proved}


class _DecimalColumns(Arithmetic):
    """Decimals, and arrays of them."""

    def number(self, numerator: int, denominator: int) -> Any:
        return DECIMALS.number(numerator, denominator)

    def pi(self) -> Any:
        return DECIMALS.pi()

    def sqrt(self, a: Any) -> Any:
        return np.frompyfunc(DECIMALS.sqrt, 1, 1)(a)

    def log(self, a: Any) -> Any:
        return np.frompyfunc(DECIMALS.log, 1, 1)(a)


class _Lookup(Mapping[Expression, Any]):
    """Known values, and for the evaluator's other inputs, sums and entries read from the rows on demand."""

    def __init__(self, sample: Sample, known: Mapping[Expression, Any]) -> None:
        self._sample, self._known = sample, dict(known)

    def __iter__(self) -> Iterator[Expression]:
        return iter(self._known)

    def __len__(self) -> int:
        return len(self._known)

    def __contains__(self, part: Any) -> bool:
        is_input = isinstance(part, node.Term) and part.definition is None and part != node.PI
        is_leaf = isinstance(part, node.Total | node.Entry | node.Leaf | node.Moment | node.Delta)
        return part in self._known or (is_input and is_leaf)

    def __getitem__(self, part: Expression) -> Any:
        if part not in self._known:
            self._known[part] = self._read(part)
        return self._known[part]

    def _read(self, part: Expression) -> Any:
        size = self._sample.fit.n
        if isinstance(part, node.Total) and not free_indices(rows(part)):
            if part in _plain_sums():
                return self.worked_out(_plain_sums()[part])
            return sum(np.broadcast_to(self.worked_out(part.body), size))
        if isinstance(part, node.Total) and (sums := self._within_groups(part)) is not None:
            return sums
        if isinstance(part, node.Entry) and NEW not in rows(part):
            (row,) = part.parts
            if isinstance(row, node.Index):
                return self._column(part.column, size)
            number = node.row_number(row, size)
            if number > size:
                raise NoNumber
            return self._column(part.column, number)[number - 1]
        raise NotSupplied(f"the data give {part} no value")

    def _within_groups(self, part: node.Total) -> Any:
        """In each row, the sum over its group. None for any other sum."""
        taken, summand = restriction(part.body, part.index)
        pair = same_group(taken[0]) if len(taken) == 1 and rows(summand) <= {part.index} else None
        if pair is None:
            return None
        keys, sums = self._column(pair[0].column, self._sample.fit.n), defaultdict[Decimal, Decimal](Decimal)
        for key, value in zip(keys, np.broadcast_to(self.worked_out(summand), len(keys)), strict=True):
            sums[key] += value
        return np.array([sums[key] for key in keys], dtype=object)

    def _column(self, column: Expression, count: int) -> Any:
        if column in self._known:
            return self._known[column]
        if column not in (x, y):
            raise NotSupplied(f"the data have no column {column}")
        entries = (row[0 if column == x else 1] for row in self._sample.rows(count))
        return np.array([Context(17).plus(decimal(entry)) for entry in entries], dtype=object)

    def worked_out(self, formula: Expression) -> Any:
        return evaluate(formula, self, _DecimalColumns())


class _SomeRows(_Lookup):
    """A lookup whose free row runs over a few of the points. Its sums still run over them all."""

    def __init__(
        self, sample: Sample, known: Mapping[Expression, Any], points: tuple[Floats, Floats]
    ) -> None:
        super().__init__(sample, known)
        self._all_rows = _Lookup(sample, known)
        self._points: dict[Expression, Floats] = {x: points[0], y: points[1]}

    def _read(self, part: Expression) -> Any:
        if isinstance(part, node.Entry) and part.column in self._points and free_indices(rows(part)):
            return np.array([decimal(value) for value in self._points[part.column].tolist()], dtype=object)
        return self._all_rows[part]


def _operands(formula: Expression) -> list[Expression]:
    if isinstance(formula, node.Leaf | node.Named | node.Entry | node.Total):
        return [formula]
    return list(dict.fromkeys(operand for part in node.parts(formula) for operand in _operands(part)))


def signed(text: str) -> Expression:
    """A printed number that takes brackets in a formula if it is negative."""
    return Neg(Numeral(text[1:])) if text[0] == "-" else Numeral(text)


class OnData:
    """One data set, and what formulas come to on it.

    `sample` is the data and `fit` their fit. `x_name` and `y_name` name the columns in a sentence.
    """

    def __init__(self, sample: Sample, digits: int | Rounding = 4) -> None:
        self.rounding = digits if isinstance(digits, Rounding) else Rounding(digits)
        self.sample, self.fit, self.digits = sample, sample.fit, self.rounding.digits
        self.x_name: Prose = prose(Emphasis(sample.x_name) if sample.x_name else x)
        self.y_name: Prose = prose(Emphasis(sample.y_name) if sample.y_name else y)

    @property
    def has_scatter(self) -> bool:
        """Whether there is any scatter about the line, from which to estimate σ."""
        return bool(self.fit.df > 0 and self.fit.rss > 0)

    @property
    def has_one_predictor(self) -> bool:
        """Whether its fit is a line."""
        return True

    @property
    def df(self) -> int:
        """The residuals' degrees of freedom."""
        return int(self.fit.df)

    @property
    def symptoms(self) -> tuple[Symptom, ...]:
        """The faults that the residuals show."""
        return findings(self.sample)

    @cached_property
    def _known(self) -> dict[Expression, Decimal]:
        return {quantity: decimal(value) for quantity, value in known_values(self.sample).items()}

    def _supplied(self, symbol: Expression, value: Any) -> Any:
        is_new = isinstance(symbol, node.Entry) and NEW in rows(symbol) and symbol.definition is None
        is_free = isinstance(symbol, node.Leaf) and symbol not in (x, y, n)
        if not (is_new or is_free):
            raise InputError(f"{symbol} follows from the data, so it takes no value of its own")
        if not isinstance(symbol, node.Column):
            return decimal(value)
        if len(value) != self.fit.n:
            raise InputError(f"{symbol} has {len(value)} values, but the data have {self.fit.n} rows")
        return np.array([decimal(entry) for entry in value], dtype=object)

    def _lookup(self, values: Values | None) -> _Lookup:
        supplied = {symbol: self._supplied(symbol, value) for symbol, value in (values or {}).items()}
        return _Lookup(self.sample, self._known | supplied)

    def _exact(self, formula: Expression, lookup: _Lookup) -> Decimal:
        if free_indices(rows(formula)):
            raise InputError(
                f"{formula} has a value in each row: name one row, as in x[1], or plot `each_row`"
            )
        with localcontext(WIDE) as context:
            value = Decimal(lookup.worked_out(formula))
            context.prec -= 10  # the last digits are rounding error, which could tip a tie
            return +value

    def _finite(self, formula: Any, values: Values | None = None) -> Decimal:
        value = self._exact(in_row(term(formula)), self._lookup(values))
        if not value.is_finite():
            raise NoNumber
        return value

    def _at_points(self, formula: Any, points: tuple[Floats, Floats]) -> Floats:
        formula = in_row(term(formula))
        if len(free_indices(rows(formula))) > 1:
            raise InputError(f"{formula} has a value for each pair of rows, not for each row")
        # The line comes from the exact moments: far from the origin, rounded estimates would spoil residuals.
        estimates = (ordinary.intercept, ordinary.slope)
        known = {quantity: value for quantity, value in self._known.items() if quantity not in estimates}
        with localcontext(WIDE):
            values = _SomeRows(self.sample, known, points).worked_out(formula)
        column = np.broadcast_to(values, len(points[0])).astype(float)
        if not np.isfinite(column).all():
            raise NoNumber
        return column

    def _holds(self, relation: Relation, values: Values | None) -> bool | None:
        """Whether the data meet a hypothesis, or None if they cannot tell."""
        if free_indices(relation.rows) and not (relation.every and len(free_indices(relation.rows)) == 1):
            return None
        lookup = self._lookup(values)
        try:
            with localcontext(WIDE) as context:
                sides = np.broadcast_arrays(
                    *(lookup.worked_out(side) for side in (relation.lhs, relation.rhs))
                )
                context.prec -= 10
                signs = {(+a).compare(+b) for a, b in zip(*map(np.ravel, sides), strict=True)}
        except NotSupplied:
            return None
        return signs <= SIGNS[relation.op]

    def value(self, formula: Any, values: Values | None = None) -> float:
        """What the formula comes to. `values` gives numbers for constants, as in `{sigma: 2}`."""
        return float(self._finite(formula, values))

    def written(self, value: Number) -> str:
        """LaTeX for a value, as the whole document rounds it."""
        is_exact = self.sample.tidy and shown(value, self.digits) == decimal(value)
        return as_given(value) if is_exact else self.rounding.numeral(value)

    def number(self, formula: Any, values: Values | None = None) -> Expression:
        """The value of a formula, or a float, rounded for printing: an item for a sentence."""
        return signed(self.written(formula if isinstance(formula, float) else self._finite(formula, values)))

    def equals(self, quantity: Expression, values: Values | None = None) -> Expression:
        """`quantity = its value`, as an item for a sentence."""
        return equalities(quantity, self.number(quantity, values))

    def numerals(
        self, targets: Mapping[Expression, Decimal], digits: int, values: Values | None = None
    ) -> dict[Expression, Expression]:
        """Each operand, with the fewest digits from which a calculator takes each formula to its target.

        It keeps those digits wherever it is printed. The data, and the `values`, are printed as they are.
        """
        exact = {q: self._finite(q, values) for formula in targets for q in _operands(formula)}
        data = {q for q in exact if isinstance(q, node.Entry) and q.definition is None}
        whole = {n, group_count(), *data, *(values or {})}
        kept = {q: self.rounding.digits_of(exact[q]) for q in exact if q not in whole}

        def reached(formula: Expression, rounded: Mapping[Expression, int]) -> Decimal:
            keyed_in = exact | {q: shown(exact[q], d) for q, d in rounded.items()}
            return self._exact(formula, _Lookup(self.sample, keyed_in))

        def harm(formula: Expression, operand: Expression) -> Decimal:
            error = abs(reached(formula, {operand: kept[operand]}) - reached(formula, {}))
            return error if error.is_finite() else Decimal("Infinity")

        def missed(rounded: Mapping[Expression, int]) -> list[Expression]:
            return [
                f for f, goal in targets.items() if shown(reached(f, rounded), digits) != shown(goal, digits)
            ]

        hopeless = [*missed({}), *(formula for formula, value in targets.items() if not value)]
        while wrong := [formula for formula in missed(kept) if formula not in hopeless]:
            worst = max(kept, key=partial(harm, wrong[0]))
            if kept[worst] >= _MOST_DIGITS:
                break
            kept[worst] += 1
        for operand, figures in kept.items():
            self.rounding.need(exact[operand], figures)
        return {q: signed(self.written(exact[q]) if q in kept else as_given(exact[q])) for q in exact}
