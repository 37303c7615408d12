"""A chain of steps while it is being written. Each rule computes the next line, and the kernel checks it."""

from __future__ import annotations

import re
import traceback
import warnings
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import sympy

from slr_sym import kernel
from slr_sym.document.blocks import Paragraph
from slr_sym.document.prose import Prose, joined, listed, say
from slr_sym.kernel import Theorem, Undecided
from slr_sym.kernel.theorem import uses_model
from slr_sym.language import nodes as node
from slr_sym.language.bridge import Bridge, Partial
from slr_sym.language.build import add, multiply, relations
from slr_sym.language.nodes import Expression, Relation, substitute, term
from slr_sym.language.walk import in_row, random_sources, written
from slr_sym.proof import moment_rules, rearranging
from slr_sym.proof.blocks import CheckedChain, CheckedStep, Cited, Proof, Result, Written, slug
from slr_sym.proof.citations import CitingStep, uses_its_citations
from slr_sym.proof.matrices.model import model_for
from slr_sym.proof.model import Model
from slr_sym.proof.random_models import as_meant, resolved
from slr_sym.proof.rearranging import is_deviation
from slr_sym.proof.verdict import Verdict, establish, judge, require_example


class StepError(Exception):
    """A step that is wrong, or that the kernel cannot confirm. The message starts with its file and line."""

    def __init__(
        self, problem: str, verdict: Verdict | None = None, raised: TracebackType | None = None
    ) -> None:
        frames = traceback.extract_tb(raised) if raised else traceback.extract_stack()
        package = Path(__file__).parents[1]
        authored = (
            f
            for f in reversed(frames)
            if package not in Path(f.filename).parents or "course" in Path(f.filename).parts[-2:]
        )
        frame = next(authored, frames[-1])
        self.file, self.line = frame.filename, frame.lineno
        self.problem, self.verdict = problem, verdict
        super().__init__(f"{self.file}:{self.line}: {problem}")


class NeedsMatrices(Exception):
    """A page under the model of a line has come to a formula in matrices. Its operand is the model to use."""


def _deviations_except(columns: Sequence[node.Column]) -> rearranging.Keep:
    def is_opened(value: Expression) -> bool:
        return isinstance(value, node.Entry) and value.column in columns

    return lambda bracket: is_deviation(bracket) and not is_opened(bracket.args[0])


def definition_in(name: Expression, model: Model) -> Expression:
    """What a name stands for. An intercept is written with the other estimates, which stay closed."""
    if not (isinstance(name, node.Named) and random_sources(name) and name.label == model.label("intercept")):
        return rearranging.written_definition(name)
    slopes = {model.estimate(p): column for p, column in model.columns.items() if column != node.ONE}
    if not (model.has_intercept and name in model.estimates.values() and name not in slopes):
        return name.definition
    unknown = substitute(model.mean, dict.fromkeys(model.parameters, node.ZERO))
    averages = (
        model.collect(model.total(each) / model.total(node.ONE))
        for each in (model.response[node.i] - unknown, *slopes.values())
    )
    return add([next(averages), *(-multiply([slope, next(averages)]) for slope in slopes)])


class Draft:
    """The part of a `Page` that chains, and the search for steps, write on."""

    def __init__(self, owner: Proof, opening: str | None) -> None:
        self._owner, self.model, self._opening = owner, owner.model, Paragraph(say(opening or ""))
        self.written: list[Written | Working] = [self._opening] if opening else []
        self.found_steps: list[tuple[CheckedStep, CitingStep | None]] = []

    def say(self, text: str, *items: Any) -> None:
        """A paragraph. Each `{}` takes an item: an expression, or a result to refer to."""
        if re.search(r"\$[^$]*[\\_^][^$]*\$", text):
            warnings.warn("$...$ is printed as typed: write {} there, and pass the expression", stacklevel=2)
        if self.written == [self._opening]:  # the docstring and the first words make one paragraph
            self.written = [Paragraph(joined(" ", [self._opening.text, say(text, *items)]))]
        else:
            self.written.append(Paragraph(say(text, *items)))

    def model_for(self, *formulas: object) -> Model:
        """The page's model. If the formulas need it in matrix form, the page must be begun again."""
        if (model := model_for(self.model, *formulas)) is not self.model:
            raise NeedsMatrices(model)
        return model

    def start(self, first: Any, *, given: Sequence[Any] = ()) -> Working:
        """Begin a chain of steps at an expression, under the hypotheses `given`."""
        working = self._kind_of_chain()(self, first, relations(given))
        self.written.append(working)
        return working

    def _kind_of_chain(self) -> type[Working]:
        return Working

    def show(self, working: Working) -> None:
        """Put a chain on the page again, if it goes on after a result has ended it."""
        if working not in self.written:
            self.written.append(working)

    def conclude(self, working: Working, theorem: Theorem, label: str, key: bool) -> Result:
        """End a chain where it stands on the page, so that its number is on the line that it belongs to."""
        result = Result(self._label(label), self._owner, theorem, key)
        self.show(working)
        place = self.written.index(working)
        self.written[place : place + 1] = [working.finished(), result]
        return result

    def finished(self) -> tuple[Written, ...]:
        """All that was written. A chain that ends the page becomes a result."""
        if self.written and isinstance(last := self.written[-1], Working) and last.steps:
            last.result()
        kept = (block for block in self.written if not isinstance(block, Working) or block.steps)
        return tuple(block.finished() if isinstance(block, Working) else block for block in kept)

    def _label(self, label: str) -> str:
        taken = [block.label for block in self.written if isinstance(block, Result | Cited)]
        full = f"{self._owner.name}:{slug(label) or len(taken) + 1}"
        if full in taken:
            raise StepError(f"two results are labelled {label!r}")
        return full


class Working:
    """A chain that is being written. Each method adds a checked line and returns the chain, until `result`.

    `first` is where it began, and `line` is where it stands.
    """

    def __init__(self, page: Draft, first: Any, given: Sequence[Relation]) -> None:
        self._page = page
        self.model, self.given = resolved(page.model_for(first, *given), [in_row(term(first))], given)
        self.first = self.line = self._read(first)
        self.steps: list[CheckedStep] = []

    def _read(self, line: Any) -> Expression:
        expression = in_row(term(line))
        return expression if self.model.setting.predictors == "fixed" else as_meant(expression)

    def finished(self) -> CheckedChain:
        """The steps so far."""
        return CheckedChain(self.first, tuple(self.steps))

    # Lines that the author states

    def to(self, line: Any, reason: str | Prose, *items: Any, minor: bool = False) -> Self:
        """The next line, with its reason. `{}` in the reason takes the items: expressions, or results."""
        return self._step("=", line, say(reason, *items), minor)._citing()

    def at_least(self, line: Any, reason: str, *items: Any, using: Sequence[Any] = ()) -> Self:
        """A line that is no larger. `using` may hold the difference, written so that its sign is plain."""
        return self._step(">=", line, say(reason, *items), using=using)._citing(using)

    def at_most(self, line: Any, reason: str, *items: Any, using: Sequence[Any] = ()) -> Self:
        """A line that is no smaller. `using` is as in `at_least`."""
        return self._step("<=", line, say(reason, *items), using=using)._citing(using)

    def follow(
        self, op: str, line: Any, reason: Prose, minor: bool = False, using: Sequence[Any] = ()
    ) -> Self:
        """A line that a program computed. Whether it uses what the reason cites can be asked later."""
        self._step(op, line, reason, minor, using)
        if reason.references:
            self._page.found_steps.append((self.steps[-1], self._as_citing(using)))
        return self

    def _step(
        self, op: str, line: Any, reason: Prose, minor: bool = False, using: Sequence[Any] = ()
    ) -> Self:
        claim = Relation(self.line, op, self._read(line))
        self._page.model_for(claim)
        try:
            theorem = establish(claim, self.model, self.given, using)
        except Undecided as failure:
            verdict = judge(claim, self.model, self.given, using)
            if verdict.status == "refuted":
                where = f" in the model {self.model.setting.equation}" if uses_model(claim.gap) else ""
                raise StepError(
                    f"this step is false{where}: {claim}\n  {verdict.counterexample}", verdict
                ) from None
            raise StepError(
                f"this step is not proved: {claim}\n  {verdict.reason or failure}", verdict
            ) from None
        for cited in reason.references:
            for assumption in filter(self.model.setting.contradicts, sorted(cited.assumptions)):
                raise StepError(f"{cited.statement} assumes that {assumption}, and this model does not")
        self._page.show(self)
        self.steps.append(CheckedStep.of(theorem, reason, minor))
        self.line = claim.rhs
        return self

    def _as_citing(self, using: Sequence[Any]) -> CitingStep | None:
        """The last step with all that it may draw on; or None if it cites a law, which algebra cannot use."""
        last = self.steps[-1]
        cited = last.reason.references
        if not all(isinstance(result, Result) for result in cited):
            return None
        stated = [part for part in last.reason.parts if isinstance(part, Relation)]
        return CitingStep(
            last.theorem.statement,
            tuple(result.statement for result in cited),
            self.model.setting,
            given=self.given,
            stated=tuple(stated),
            mentioned=tuple(in_row(part) for part in last.reason.parts if isinstance(part, node.Term)),
            estimates=tuple(self.model.estimates.values()),
            certificates=tuple(in_row(each) for each in using if isinstance(each, node.Term)),
        )

    def _citing(self, using: Sequence[Any] = ()) -> Self:
        """Refuse the last step if its author's reason cites a result that it does not use."""
        last = self.steps[-1]
        cited = last.reason.references
        if not cited:
            return self
        step = self._as_citing(using)
        if step is None or not uses_its_citations(step):
            quoted = "".join(f"\n  cited: {result.statement}" for result in cited)
            raise StepError(
                f"this step is true, but not by what it cites: {last.theorem.statement}{quoted}\n"
                "  Cite each result that it needs and no other, and name any definition that it opens.\n"
                "  If it does several things at once, split it."
            )
        return self

    def _rewritten(self, equations: Sequence[Relation]) -> Expression:
        return rearranging.apply_equations(self.line, equations)

    def _rule(self, line: Expression, reason: Prose, minor: bool = False) -> Self:
        if line == self.line:
            raise StepError(f"this rule finds nothing to change in {self.line}")
        return self._step("=", line, reason, minor)

    # Lines that a rule computes

    def unfold(self, *names: Expression) -> Self:
        """Write out the definitions of these quantities, and of no others."""

        def opened(part: Expression) -> Expression:
            is_named = part in names or getattr(part, "column", None) in names
            if not is_named or node.definition_of(part) is None:
                return part
            return definition_in(part, self.model)

        line = rearranging.replace_parts(self.line, opened)
        shown = [next((p for p in written(self.line) if getattr(p, "column", None) == q), q) for q in names]
        return self._rule(line, say("definition of {}", listed(shown)), minor=True)

    def fold(self, *names: Expression) -> Self:
        """Recognise the definitions of these quantities."""
        shown = [in_row(name) for name in names]
        line = self._rewritten([Relation(node.unfolded(name), "=", name, True) for name in shown])
        return self._rule(line, say("definition of {}", listed(shown)), minor=True)

    def use(self, *lemmas: Result | Proof, backwards: bool = False, at: Any = None) -> Self:
        """Replace each lemma's left side by its right. `at` maps its constants to values."""
        if any(isinstance(lemma, str) for lemma in lemmas):
            raise StepError(
                'use takes a result, such as slr.derive("centred-sums")["deviations"], not its name'
            )
        results = [lemma if isinstance(lemma, Result) else lemma.main for lemma in lemmas]
        stated = [
            result.statement.map(lambda side: substitute(side, at) if at else side) for result in results
        ]
        equations = [
            Relation(s.rhs, "=", s.lhs, True) if backwards else Relation(s.lhs, "=", s.rhs, True)
            for s in stated
        ]
        for equation in equations:
            if self._rewritten([equation]) == self.line:
                raise StepError(f"{equation.lhs} does not occur in {self.line}")
        return self._rule(self._rewritten(equations), say("by {}", listed(results)))

    def use_given(self) -> Self:
        """Use the equations among the hypotheses."""
        equations = [fact for fact in self.given if fact.op == "="]
        used = [fact for fact in equations if self._rewritten([fact]) != self.line]
        reason = say("since {}", listed(used or equations)) if equations else say("")
        return self._rule(self._rewritten(used), reason)

    def multiply_out(self, *centred: node.Column) -> Self:
        """Open the brackets, in each summand too. One like (x - x̄) stays, unless its column is named."""
        keep = _deviations_except(centred)

        def opened(part: Expression) -> Expression:
            if isinstance(part, node.Total):
                return part.with_parts(rearranging.multiply_out(part.body, keep))
            return part

        line = rearranging.multiply_out(rearranging.replace_parts(self.line, opened), keep)
        return self._rule(line, say("multiply out"), minor=True)

    def split_sums(self, *centred: node.Column) -> Self:
        """Sum term by term, with constant factors outside. Brackets open as in `multiply_out`."""
        line = rearranging.split_sums(self.line, _deviations_except(centred))
        return self._rule(line, say("sum term by term"), minor=True)

    def pull_constants(self) -> Self:
        """Take constant factors out of sums."""
        return self._rule(moment_rules.pull_constants(self.line), say("take out the constant"), minor=True)

    def simplify(self, reason: str = "simplify", *items: Any) -> Self:
        """SymPy's factoring, with sums and names left as they are."""
        return self._rule(rearranging.factorised(self.line, is_deviation), say(reason, *items))._citing()

    def gather(self) -> Self:
        """Add up like terms."""
        return self._rule(
            rearranging.multiply_out(self.line, is_deviation), say("gather like terms"), minor=True
        )

    def collect(self, reason: str = "collect terms", *items: Any) -> Self:
        """Work everything out, in the means and the sums of squares."""
        return self._rule(self.model.collect(self.line, given=self.given), say(reason, *items))._citing()

    def differentiate(self) -> Self:
        """Work out each `Partial` derivative."""
        line = rearranging.unfold(self.line, lambda part: isinstance(part, Partial))
        in_sum = any(isinstance(part, node.Total) for part in written(line))
        return self._rule(
            moment_rules.pull_constants(line), say("chain rule, term by term" if in_sum else "differentiate")
        )

    def substitute_model(self) -> Self:
        """Write each response as its mean plus its error."""
        line = moment_rules.substitute_model(self.line, self.model.setting)
        return self._rule(line, say("substitute the model"))

    def linearity(self) -> Self:
        """Take E inside sums, and constant factors outside it."""
        return self._rule(moment_rules.linearity(self.line), say("expectation is linear"))

    def variance_of_sum(self) -> Self:
        """A variance or covariance of a sum or a difference, term by term.

        If the terms are uncorrelated responses or errors, their covariances are left out.
        """
        sums = [part for part in written(self.line) if moment_rules.bilinearity(part) != part]
        try:
            line = rearranging.replace_parts(self.line, moment_rules.uncorrelated_sum)
            if not self.model.setting.correlated:
                return self._rule(line, say("the errors are uncorrelated"))
        except Undecided:  # some term is not a single response or error
            if not sums:
                raise
        line = rearranging.replace_parts(self.line, moment_rules.bilinearity)
        return self._rule(line, say(moment_rules.bilinear_reason(sums) if sums else ""))

    def second_moments(self) -> Self:
        """A mean square is the variance plus the squared mean, and likewise for a product."""
        line = moment_rules.second_moments(self.line)
        word = (
            "covariance" if any(isinstance(part, node.Covariance) for part in written(line)) else "variance"
        )
        return self._rule(line, say(f"definition of {word}"))

    def use_assumptions(self) -> Self:
        """Put in the means and variances that the model states."""
        setting = self.model.setting
        reason = moment_rules.assumptions_used(self.line, setting)
        return self._rule(moment_rules.use_assumptions(self.line, setting), say(reason))

    # Ends of a chain

    def result(self, label: str = "", *, key: bool = True) -> Result:
        """Number what the chain has shown, so that later steps can `use` it."""
        if not self.steps:
            raise StepError("a chain needs a step before it has a result")
        try:
            theorem = kernel.chain([step.theorem for step in self.steps])
            require_example(theorem)
        except Undecided as failure:
            raise StepError(f"this chain proves nothing: {failure}") from None
        return self._page.conclude(self, theorem, label, key)

    def lemma(self, label: str = "") -> Result:
        """A result that is only a stage on the way."""
        return self.result(label, key=False)

    def solve(self, unknown: Expression, *, factor: bool = False) -> Working:
        """SymPy solves the equation between the chain's two ends, and a new chain starts with the answer."""
        bridge = Bridge(is_deviation)
        solutions = sympy.solve(bridge.out(self.first - self.line), bridge.out(unknown), simplify=False)
        if len(solutions) != 1:
            raise StepError(f"{self.first} = {self.line} does not have one solution for {unknown}")
        answer = bridge.back(solutions[0])
        answer = rearranging.factorised(answer, is_deviation) if factor else answer
        self._page.say("Solving for {},", unknown)
        return self._page.start(unknown, given=self.given).to(answer, "")
