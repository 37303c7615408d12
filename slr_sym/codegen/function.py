"""What `lambdify` returns: it reads its arguments, and takes each sample up the ladder."""

import keyword
import math
import warnings
from typing import Any

import numpy as np

from slr_sym.codegen.many_samples import ManyValues
from slr_sym.codegen.one_sample import OneValue
from slr_sym.codegen.parameters import STATED_N, Parameters, Symbol, keyword_of
from slr_sym.codegen.program import Program
from slr_sym.errors import InputError
from slr_sym.kernel import Undecided
from slr_sym.kernel.theorem import check_size
from slr_sym.language.nodes import Column, Entry, Expression, Relation, n, term
from slr_sym.language.setting import x, y
from slr_sym.language.walk import in_row
from slr_sym.numeric.columns import Array, DataError, position, require_same_kind
from slr_sym.numeric.containers import finite_values, read_column
from slr_sym.numeric.labels import against_results
from slr_sym.numeric.ladder import climb, climb_all
from slr_sym.numeric.samples import NanPolicy, Samples, lined_up, omits
from slr_sym.proof import Derivation, Model, ordinary
from slr_sym.proof.blocks import Result
from slr_sym.proof.hypotheses import on_data


class NumericFunction:
    """Call it with each column and constant by name. It ignores other arguments, but never weights.

    N-dimensional columns hold a sample in each slice along `axis`, as for `fit`. Constants may be
    arrays, which broadcast against the samples. Data that breaks a condition is a `DataError`; among
    many samples it is NaN and one warning.
    """

    expression: Expression
    """What it computes."""

    def __init__(self, subject: Any, model: Model | None) -> None:
        hypotheses: tuple[Relation, ...] = ()
        setting = (model or ordinary).setting
        if isinstance(subject, Derivation):
            if not subject or not isinstance(subject.main, Result):
                raise InputError(f"{subject.name} arrives at no formula, so there is nothing to compile")
            subject = subject.main
        if isinstance(subject, Result):
            setting = model.setting if model else subject.theorem.setting
            model = model or subject.owner.model
            hypotheses = (*on_data(subject.given, subject.theorem.setting), *subject.conditions)
            subject = subject.statement
        written = (subject.rhs, subject.lhs) if isinstance(subject, Relation) else (subject,)
        sides = [in_row(term(side)) for side in written]
        self.expression = sides[0]
        try:
            check_size(self.expression)
        except Undecided as reason:
            raise InputError(f"cannot compile this expression: {reason}") from None
        self._parameters = Parameters(sides, hypotheses, setting, (model or ordinary).weight)
        self.__signature__ = self._parameters.signature()

    def __repr__(self) -> str:
        return f"<function {self.__signature__} -> {self.expression}>"

    def __call__(
        self, *values: Any, axis: int | str = 0, nan_policy: NanPolicy = "raise", **named: Any
    ) -> Any:
        """The expression's value: a float, or an array for many samples or for a value in each row."""
        given, omit = self._bound(values, named), omits(nan_policy)
        symbols = {keyword_of(symbol): symbol for symbol in given if isinstance(symbol, Column)}
        samples = None
        if symbols:
            columns = {name: read_column(name, given[symbol]) for name, symbol in symbols.items()}
            is_flat = all(len(column.shape) < 2 for column in columns.values()) and isinstance(axis, int)
            samples = lined_up(columns, 0 if is_flat else axis, omit)
        constants = self._constants({s: v for s, v in given.items() if not isinstance(s, Column)}, samples)
        program = self._parameters.program(frozenset(given))
        shape = sampled = samples.shape if samples else ()
        try:
            if constants:
                shape = np.broadcast_shapes(sampled, *(array.shape for array in constants.values()))
        except ValueError:
            raise DataError(f"the constants do not broadcast against samples of shape {sampled}") from None
        if not shape:
            task = OneValue(program, symbols, {symbol: array[()] for symbol, array in constants.items()})
            return climb(task, samples) if samples else task.from_sums(None)
        if samples and sampled:
            answers, failures = _of_samples(program, symbols, constants, samples, shape)
        else:
            answers, failures = _of_constants(program, symbols, constants, samples, shape)
        if failures:
            first = min(failures)
            message = (
                f"{len(failures):,} of the results are NaN; in the first{position(first, shape, 'index')}"
            )
            warnings.warn(f"{message}, {failures[first]}", RuntimeWarning, stacklevel=2)
        if not program.is_column:
            return answers.reshape(shape)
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
    program: Program,
    symbols: dict[str, Column],
    constants: dict[Expression, Array],
    samples: Samples,
    shape: tuple[int, ...],
) -> tuple[Array, dict[int, DataError]]:
    """The answers in flat order, and the error of each that is NaN."""
    samples = samples.map(lambda array: np.broadcast_to(array, (*shape, array.shape[-1])))
    task = ManyValues(program, symbols, constants, samples)
    return task.answers, climb_all(task, samples)


def _of_constants(
    program: Program,
    symbols: dict[str, Column],
    constants: dict[Expression, Array],
    sample: Samples | None,
    shape: tuple[int, ...],
) -> tuple[Array, dict[int, DataError]]:
    """The same where only the constants vary, so that one sample's sums serve them all."""
    data = OneValue(program, symbols, {}).summed(sample) if sample else None
    if program.is_column and not data and constants[n].size > 1:
        raise DataError("a value for each row needs a single n")
    room = [math.prod(shape)]
    if program.is_column:
        room.append(data.length if data else max(0, int(constants[n].flat[0])))
    answers = np.full(room, np.nan)
    flat = {symbol: np.broadcast_to(array, shape).flat for symbol, array in constants.items()}
    failures = {}
    for at in range(len(answers)):
        try:
            answers[at] = OneValue(program, symbols, {s: values[at] for s, values in flat.items()}).from_sums(
                data
            )
        except DataError as error:
            failures[at] = error
    return answers, failures
