"""The page that a derivation's function writes on."""

from collections.abc import Iterable, Sequence
from typing import Any

from slr_sym.document.blocks import Display
from slr_sym.document.prose import Prose, joined, say
from slr_sym.errors import InputError
from slr_sym.language.build import relations
from slr_sym.language.nodes import Expression, Named, Relation, definition_of, term, unfolded
from slr_sym.language.population import without_conditions
from slr_sym.language.sampling import Draw
from slr_sym.language.setting import Assumption, Setting
from slr_sym.language.walk import contains, in_row
from slr_sym.proof.blocks import Cited, Computed, Proof, Result, labelled
from slr_sym.proof.designs.choosing import work_out
from slr_sym.proof.finding.library import Library
from slr_sym.proof.laws import Inference
from slr_sym.proof.matrices.chain import MatrixWorking
from slr_sym.proof.matrices.model import MatrixModel
from slr_sym.proof.matrices.steps import find_steps
from slr_sym.proof.random_models import is_sampling
from slr_sym.proof.random_steps import approximate, work_out_sampled
from slr_sym.proof.verdict import establish, require_example
from slr_sym.proof.working import Draft, StepError, Working


class Page(Draft):
    """What a derivation's function writes on, in order: prose with `say`, and chains with `start`."""

    def __init__(self, owner: Proof, opening: str | None, library: Library) -> None:
        super().__init__(owner, opening)
        self.library = library
        self.assumed: set[Assumption] = set()
        self.meant = Prose()

    def _kind_of_chain(self) -> type[Working]:
        return MatrixWorking if isinstance(self.model, MatrixModel) else Working

    def meaning(self, text: str, *items: Any) -> None:
        """What the result means, in a sentence or two. It is a paragraph here, and stands on its slide."""
        self.say(text, *items)
        self.meant = joined(" ", [self.meant, say(text, *items)])

    def define(self, *names: Expression) -> None:
        """Display what these named quantities stand for."""
        shown = [in_row(name) for name in names]
        if any(definition_of(name) is None for name in shown):
            raise InputError("only a quantity made by `define` has a definition to display")
        self.written.append(Display(tuple(Relation(name, "=", unfolded(name)) for name in shown)))

    def restate(self, quantity: Expression, formula: Expression) -> Named:
        """The same name, defined by a formula that reads better. The kernel checks that they agree."""
        if not isinstance(quantity, Named):
            raise InputError(f"{quantity} is not a named quantity, so it cannot be restated")
        formula = in_row(formula)
        establish(Relation(quantity, "=", formula), self.model)
        return Named(quantity.label, formula, *quantity.shown)

    def derive(self, expression: Any, label: str = "", *, given: Sequence[Any] = ()) -> Result:
        """Find the steps that work out an expression, or that show an equation or an inequality."""
        facts = relations(given)
        subject = expression if isinstance(expression, Relation) else in_row(term(expression))
        if isinstance(self.model_for(subject, *facts), MatrixModel):
            return find_steps(self, subject, facts).result(label)
        formula = subject.gap if isinstance(subject, Relation) else subject
        if not is_sampling(self.model, [formula], facts):
            return work_out(self, expression, given, self.library).result(label)

        def as_if_fixed(moment: Expression) -> Result:
            plain = [fact.map(without_conditions) for fact in facts if not contains(fact.gap, Draw)]
            return work_out(self, moment, plain, self.library).lemma()

        return work_out_sampled(
            self, subject, label, facts, as_if_fixed if self._owner.conditional_on else None
        )

    def approximate(self, variance: Expression, label: str = "", *, given: Sequence[Any] = ()) -> Cited:
        """The variance of a quotient, a root or a logarithm of linear estimators, by the delta method."""

        def exactly(moment: Expression) -> Result:
            return work_out(self, moment, given, self.library).lemma()

        return approximate(self, in_row(variance), label, exactly)

    def cite(self, inference: Inference, label: str = "") -> Cited:
        """State what a rule of `slr_sym.proof.laws` concludes. It is shown as cited, never as proved."""
        if not isinstance(inference, Inference) or inference.theorem.setting not in self._settings():
            raise StepError("cite takes what a rule of slr_sym.proof.laws concludes, under this page's model")
        require_example(inference.theorem)
        cited = Cited(self._label(label), self._owner, inference.theorem, premises=inference.premises)
        self.written.append(cited)
        return cited

    def _settings(self) -> set[Setting]:
        """The page's model, and what the hypotheses of its results have made of it."""
        return {self.model.setting, *(each.setting for each in self.written if isinstance(each, Result))}

    def assume(self, *assumptions: Assumption) -> None:
        """Record what a definition takes for granted, which no step can detect."""
        self.assumed.update(assumptions)

    def table(self, caption: str | Prose, header: Iterable[Any], rows: Iterable[Iterable[Any]]) -> None:
        """A table of numbers. Its caption goes on to say that they are computed, not proved."""
        self.written.append(Computed(caption, tuple(header), rows))

    def __getitem__(self, label: str) -> Any:
        """A result written earlier on this page."""
        return labelled(label, self.written, self._owner.name)
