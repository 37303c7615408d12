"""A worked example: formula = numbers = value, and sentences on what it means."""

import warnings
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Any

from slr_sym.document.blocks import Block, Chain, Paragraph, Step
from slr_sym.document.printer import Numeral, equalities
from slr_sym.document.prose import Prose, listed, say
from slr_sym.errors import InputError
from slr_sym.language.build import mean
from slr_sym.language.nodes import Expression, Moment, Phrase, Relation, definition_of, substitute, term
from slr_sym.language.setting import x
from slr_sym.language.walk import contains, contents, in_row
from slr_sym.proof import Derivation, Model, StepError, judge, ordinary
from slr_sym.proof.blocks import Cited, Result
from slr_sym.proof.conditions import readable
from slr_sym.worked import simulation
from slr_sym.worked.numerals import Number, as_given, interval, interval_digits
from slr_sym.worked.rounding import Rounding
from slr_sym.worked.sample import Sample
from slr_sym.worked.values import NoNumber, Values, signed
from slr_sym.worked.words import FitInWords


@lru_cache(maxsize=512)
def _conditions(line: Relation, model: Model) -> tuple[Relation, ...]:
    """Prove a line, once however often its example is written, and return what it needs."""
    verdict = judge(line, model)
    if verdict.theorem is None:
        raise StepError(f"this line of an example is {verdict}", verdict)
    return readable(verdict.theorem.conditions, model.setting)


class WorkedExample(FitInWords):
    """What the function under `@d.example` writes on. Each equation that it works is proved first.

    One that is `on_slide` has room for a sentence and about three lines.
    """

    def __init__(self, sample: Sample, digits: int | Rounding, model: Model, on_slide: bool = False) -> None:
        super().__init__(sample, digits)
        self.model, self.on_slide = model, on_slide
        self.blocks: list[Block] = []
        self._needs_caution = self._is_cautioned = False

    def say(self, text: str | Prose, *items: Any) -> None:
        """A paragraph. Each `{}` takes an item: an expression, a result, or a `number`."""
        self.blocks.append(Paragraph(say(text, *items)))

    def work(self, subject: Any, formula: Any = None, *, values: Values | None = None) -> None:
        """A line that reads: subject = formula = the formula with numbers put in = its value.

        `subject` is a result, or an expression. An expression's formula is by default its definition, and for
        a moment, what the model makes of it. `values` gives numbers for constants, as in `{sigma: 2}`.
        """
        left, right, needs = self._equation(subject, formula)
        unchecked = [need for need in needs if not self._is_met(need, subject, values)]
        value = self._finite(left if left in self._known else right, values)
        numerals = self.numerals({right: value}, self.rounding.digits_of(value), values)
        stages = dict.fromkeys([left, right, substitute(right, numerals), signed(self.written(value))])
        reason = say("if {}", listed(unchecked)) if unchecked else Prose()
        self._add(Step("=", equalities(*[*stages][1:]), reason, left))

    def interval(
        self, centre: Expression, multiple: Any, error: Expression, *, values: Values | None = None
    ) -> None:
        """A line for centre ± multiple × error: in numbers, and then as an interval."""
        margin = term(multiple) * error
        self._needs_caution |= ordinary.s_squared in contents(error)
        ends = self.ends(centre, margin, values)
        low, high = ends.values()
        numerals = self.numerals(ends, interval_digits(low, high, self.digits), values)
        formula = Phrase(r"#1 \pm #2", centre, margin)
        self._add(
            Step("=", equalities(substitute(formula, numerals), self.between((low, high))), left=formula)
        )

    def caution(self, doubted: str) -> Prose:
        """As for any phrase about the fit. An example with a classical `interval` gets one by itself."""
        self._is_cautioned = True
        return super().caution(doubted)

    def ends(
        self, centre: Expression, margin: Expression, values: Values | None = None
    ) -> dict[Any, Decimal]:
        """The two ends of an interval, each with its value."""
        return {end: self._finite(end, values) for end in (centre - margin, centre + margin)}

    def between(self, ends: Iterable[Number]) -> Expression:
        """An interval, with enough digits to tell its ends apart."""
        return Numeral(interval(ends, self.digits))

    def where(self, symbol: Expression, value: Number) -> Expression:
        """`symbol = value`, with the value as it was typed: an item for a sentence."""
        return equalities(symbol, signed(as_given(value)))

    @property
    def new_point(self) -> Decimal:
        """A round value of x about halfway from the mean to the largest."""
        centre = self._finite(mean(x))
        reach = Decimal(float(self.sample.points[0].max())) - centre
        return round(centre + reach / 2, -(reach / 2).adjusted())

    @property
    def simulated(self) -> Any:
        """The fits to many samples from `simulated_model`, as one batch. They are the same each time."""
        return simulation.simulated_fits()

    def _equation(self, subject: Any, formula: Any) -> tuple[Expression, Expression, tuple[Relation, ...]]:
        """The two sides of a proved equation, and what it needs."""
        result = subject.main if isinstance(subject, Derivation) else subject
        if isinstance(result, Result | Cited):
            if formula is not None or isinstance(result, Cited) or result.statement.op != "=":
                raise InputError(f"{result.label} can be worked only as it stands, and if it is an equation")
            return result.statement.lhs, result.statement.rhs, (*result.given, *result.conditions)
        left = in_row(term(subject))
        if formula is None and not contains(left, Moment):
            definition = definition_of(left)
            return left, left if definition is None else definition, ()
        right = self.model.collect(left) if formula is None else in_row(term(formula))
        return left, right, _conditions(Relation(left, "=", right), self.model)

    def _is_met(self, need: Relation, subject: Any, values: Values | None) -> bool:
        """False if the data cannot tell. If they fail it, there is no example."""
        holds = self._holds(need, values)
        if holds is False:
            result = subject.main if isinstance(subject, Derivation) else subject
            if isinstance(result, Result) and need in result.given:
                warnings.warn(f"{result.label} needs {need}, so it is not worked on these data", stacklevel=1)
            raise NoNumber
        return bool(holds)

    def _add(self, line: Step) -> None:
        """Lines that follow one another are aligned together."""
        last = self.blocks[-1] if self.blocks else None
        if isinstance(last, Chain):
            self.blocks[-1] = Chain(None, (*last.steps, line))
        else:
            self.blocks.append(Chain(None, (line,)))

    def written_by(self, write: Callable[[Any], object]) -> bool:
        """Run an author's function. False if it wrote nothing, or if a line has no number on these data."""
        try:
            write(self)
        except NoNumber:
            return False
        if self._needs_caution and not self._is_cautioned and (warning := self.caution("this interval")):
            self.say(warning)
        return bool(self.blocks)
