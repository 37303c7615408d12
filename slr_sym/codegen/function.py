"""What `lambdify` returns: it reads its arguments, and takes each sample up the ladder."""

import keyword
import math
import warnings
from typing import Any

import numpy as np

from slr_sym.codegen.compilable import Compilable
from slr_sym.codegen.parameters import STATED_N, Parameters, Symbol, keyword_of
from slr_sym.codegen.short_call import ShortCall
from slr_sym.language.nodes import Column, Entry, Expression, n
from slr_sym.language.setting import x, y
from slr_sym.numeric.columns import Array, DataError, position, require_same_kind
from slr_sym.numeric.containers import finite_values, read_column
from slr_sym.numeric.formulas.exact_sample import ExactSample
from slr_sym.numeric.formulas.sample_formula import EVERY_ROW_NEEDED, SampleFormula, usable_rows
from slr_sym.numeric.labels import against_results
from slr_sym.numeric.samples import NanPolicy, Samples, lined_up, omits

_REREAD = 1 << 10  # up to this many rows, reading them again for each value of a constant costs least


class NumericFunction:
    """Call it with each column and constant by name. It ignores other arguments, but never weights.

    N-dimensional columns hold a sample in each slice along `axis`, as for `fit`. Constants may be
    arrays, which broadcast against the samples. Data that breaks a condition is a `DataError`; among
    many samples it is NaN and one warning.
    """

    expression: Expression
    """What it computes."""

    def __init__(self, subject: Compilable) -> None:
        self.expression = subject.sides[0]
        self._parameters = Parameters(
            subject.sides, subject.hypotheses, subject.setting, subject.model.weight
        )
        self.__signature__ = self._parameters.signature()
        self._short_calls: dict[tuple[Any, ...], ShortCall | None] = {}

    def __repr__(self) -> str:
        return f"<function {self.__signature__} -> {self.expression}>"

    def __call__(
        self, *values: Any, axis: int | str = 0, nan_policy: NanPolicy = "raise", **named: Any
    ) -> Any:
        """The expression's value: a float, or an array for many samples or for a value in each row."""
        form = (len(values), *named)
        is_usual = (axis == 0 or axis == -1) and (nan_policy == "raise" or nan_policy == "omit")
        if is_usual and (short := self._short_calls.get(form)) is not None:
            answer = short.value((*values, *named.values()))
            if answer is not None:
                return answer
        answer = self._value(values, named, axis, nan_policy)
        if form not in self._short_calls:
            self._short_calls[form] = self._short_call(len(values), list(named))
        return answer

    def _short_call(self, count: int, names: list[str]) -> ShortCall | None:
        """For calls with this many values, and then these names, if that says what each one is for."""
        try:
            places = self._bound(tuple(range(count)), {name: at for at, name in enumerate(names, count)})
        except TypeError:
            return None
        columns = [at for symbol, at in places.items() if isinstance(symbol, Column)]
        constants = [at for symbol, at in places.items() if not isinstance(symbol, Column)]
        return ShortCall(self._parameters.formula(tuple(places)), columns, constants) if columns else None

    def _value(
        self, values: tuple[Any, ...], named: dict[str, Any], axis: int | str, nan_policy: NanPolicy
    ) -> Any:
        given, omit = self._bound(values, named), omits(nan_policy)
        symbols = {keyword_of(symbol): symbol for symbol in given if isinstance(symbol, Column)}
        samples = None
        if symbols:
            columns = {name: read_column(name, given[symbol]) for name, symbol in symbols.items()}
            is_flat = all(len(column.shape) < 2 for column in columns.values()) and isinstance(axis, int)
            samples = lined_up(columns, 0 if is_flat else axis, omit)
        constants = self._constants({s: v for s, v in given.items() if not isinstance(s, Column)}, samples)
        formula, is_column = self._parameters.formula(tuple(given)), self._parameters.is_column
        shape = sampled = samples.shape if samples else ()
        try:
            if constants:
                shape = np.broadcast_shapes(sampled, *(array.shape for array in constants.values()))
        except ValueError:
            raise DataError(f"the constants do not broadcast against samples of shape {sampled}") from None
        if samples and not shape:
            return formula.one(samples, [array[()] for array in constants.values()])[0]
        if samples and not sampled and samples.kept(0, samples.length) is not None and is_column:
            raise DataError(EVERY_ROW_NEEDED)
        if samples and (sampled or samples.length <= _REREAD):
            answers, failures = _of_samples(formula, constants, samples, shape)
        else:
            answers, failures = _of_constants(formula, is_column, constants, samples, shape)
        if not shape and failures:
            raise failures[0]
        if failures:
            first = min(failures)
            message = (
                f"{len(failures):,} of the results are NaN; in the first{position(first, shape, 'index')}"
            )
            warnings.warn(f"{message}, {failures[first]}", RuntimeWarning, stacklevel=2)
        if not is_column:
            return answers.reshape(shape) if shape else answers.item()
        if not shape:
            return answers[0]
        rows_at = axis if isinstance(axis, int) else 0
        if samples and sampled:
            rows_at = samples.arrangement.axis + len(shape) - len(sampled)
        return np.moveaxis(answers.reshape(*shape, answers.shape[-1]), -1, rows_at)

    def _bound(self, values: tuple[Any, ...], named: dict[str, Any]) -> dict[Symbol, Any]:
        """What the call gives each symbol that matters."""
        required, optional = self._parameters.required, self._parameters.optional
        given = dict(zip(required, values, strict=False))
        named = {self._parameter_name(name): value for name, value in self._weighed(named).items()}
        if len(values) > len(required) or given.keys() & named.keys():
            raise TypeError(f"the arguments are {self.__signature__}; give each once, best by name")
        given |= named
        found = {symbol: given[name] for name, symbol in required.items() if name in given}
        found |= {symbol: given[name] for name, symbol in optional.items() if given.get(name) is not None}
        has_data = any(isinstance(symbol, Column) for symbol in found)
        if not has_data and n not in found and "n" in required | optional:  # x or y may count the rows
            counting = [column for column in (x, y) if np.ndim(given.get(column.label, 0)) == 1]
            found |= {column: given[column.label] for column in counting[:1]}
            has_data = bool(counting)
        if has_data and n in found:
            found[STATED_N] = found.pop(n)
        missing = [name for name, symbol in required.items() if symbol not in found]
        if missing := [name for name in missing if not (name == "n" and has_data)]:
            raise TypeError(f"no value for {', '.join(missing)}: the arguments are {self.__signature__}")
        return found

    @staticmethod
    def _parameter_name(name: str) -> str:
        return f"{name}_" if keyword.iskeyword(name) else name

    def _weighed(self, named: dict[str, Any]) -> dict[str, Any]:
        """With `weights` under the name of their column. Weights that would not count are refused."""
        own, uses_weights = keyword_of(self._parameters.weights), self._parameters.uses_weights
        required = self._parameters.required
        for name, value in named.items():
            are_weights = name == own or name.lower() in ("w", "wt", "wts") or "weight" in name.lower()
            if not are_weights or value is None or name in required or (uses_weights and name == own):
                continue
            if not uses_weights:
                raise TypeError(
                    f"{name} would be ignored, since {self.expression} has no weights in it; "
                    "a weighted model has its own estimates, such as Model(weights=w).slope"
                )
            if name != "weights" or own in named:
                raise TypeError(f"{name} would be ignored: give the weights once, as {own}")
        if named.get("weights") is None or "weights" in required:
            return named
        return named | {own: named["weights"]}

    def _constants(self, given: dict[Symbol, Any], samples: Samples | None) -> dict[Expression, Array]:
        """Each as an array of rationals, shaped to broadcast against the samples."""
        if not given:
            return {}
        names = {symbol: "n" if symbol == STATED_N else keyword_of(symbol) for symbol in given}
        columns = {name: read_column(name, given[symbol]) for symbol, name in names.items()}
        rank, axes = (len(samples.shape), samples.arrangement.other_axes) if samples else (0, ())
        columns = against_results(columns, rank, axes)
        for symbol, name in names.items():
            sampled = keyword_of(symbol.column) if isinstance(symbol, Entry) else ""  # x, for x0
            if samples and sampled in samples.columns:
                require_same_kind(name, columns[name].kind, sampled, samples.kind(sampled))
        constants: dict[Expression, Array]
        constants = {symbol: finite_values(name, columns[name]) for symbol, name in names.items()}
        counts = constants[n].flat if n in constants and self._parameters.counts_rows else ()
        if any(count.q != 1 for count in counts):
            raise DataError("n is a number of rows, so it must be a whole number")
        return constants


def _of_samples(
    formula: SampleFormula, constants: dict[Expression, Array], samples: Samples, shape: tuple[int, ...]
) -> tuple[Array, dict[int, DataError]]:
    """The answers, and the error of each that is NaN, by flat index."""
    if not samples.shape:
        usable_rows(samples)  # a fault of the one sample is an error, whatever the constants
    samples = samples.map(lambda array: np.broadcast_to(array, (*shape, array.shape[-1])))
    (answers,), failures = formula.many(samples, list(constants.values()))
    return answers, failures


def _of_constants(
    formula: SampleFormula,
    is_column: bool,
    constants: dict[Expression, Array],
    sample: Samples | None,
    shape: tuple[int, ...],
) -> tuple[Array, dict[int, DataError]]:
    """The same where only the constants vary, so that one sample's sums serve them all."""
    data = usable_rows(sample) if sample else None
    room = [math.prod(shape)]
    if is_column:
        if not sample and constants[n].size > 1:
            raise DataError("a value for each row needs a single n")
        room.append(sample.length if sample else max(0, int(constants[n].flat[0])))
    answers = np.full(room, np.nan)
    flat = {symbol: np.broadcast_to(array, shape).flat for symbol, array in constants.items()}
    failures = {}
    for at in range(len(answers)):
        rows = data or ExactSample([], int(flat[n][at]) if n in flat else 0)
        try:
            (answers[at],) = formula.exactly(rows, [values[at] for values in flat.values()])
        except DataError as error:
            failures[at] = error
    return answers, failures
