"""A derivation: a function that writes on a page, run the first time that anything is asked of it."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar, overload

from slr_sym.document.blocks import Paragraph
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Prose, joined, say
from slr_sym.errors import InputError
from slr_sym.kernel import Undecided
from slr_sym.language.nodes import Column
from slr_sym.language.sampling import columns_in
from slr_sym.language.setting import x
from slr_sym.proof.attachments import PAGE_FIGURE, Exercise, Illustration
from slr_sym.proof.bare_proof import BareProof
from slr_sym.proof.blocks import CheckedStep, Cited, Proof, Result, Written, slug
from slr_sym.proof.citations import uses_its_citations
from slr_sym.proof.exposition import Exposition, is_brief
from slr_sym.proof.finding.library import NO_RESULTS, Library
from slr_sym.proof.model import Model, ordinary
from slr_sym.proof.namesakes import kept_apart
from slr_sym.proof.page import Page
from slr_sym.proof.verdict import Verdict
from slr_sym.proof.working import NeedsMatrices, StepError
from slr_sym.typeset import LatexPrinter, Notation, get_notation
from slr_sym.typeset.text import TextPrinter

_Function = TypeVar("_Function", bound=Callable[[Any], object])


def _require_title(title: object, method: str) -> None:
    if not isinstance(title, str) or not title.strip():
        raise InputError(f'{method} needs a title, as in @my_result.{method}("A title")')


class Derivation(Proof):
    """A checked derivation. Make one with `@derivation`, or get one from `slr_sym.derive`.

    `result` is the expression that it arrives at, and `statement` the whole relation; `conditions`,
    `assumptions` and `cited` say what that rests on. `text` and `latex` show the steps. The decorators
    `example`, `slide`, `figure` and `exercise` give it material for `slr_sym.notes`.
    """

    def __init__(
        self,
        write: Callable[[Page], Any],
        name: str,
        title: str,
        model: Model,
        topic: str = "",
        library: Library = NO_RESULTS,
    ) -> None:
        super().__init__(name, title, model, topic)
        self._write, self.library = write, library
        self.write_example: Callable[[Any], object] | None = None
        self.write_slide: Callable[[Any], object] | None = None
        self._meant = Prose()
        self.figures: dict[str, Illustration] = {}
        self.exercises: dict[str, Exercise] = {}

    @cached_property
    def blocks(self) -> tuple[Written, ...]:
        """All that it writes, from top to bottom. Reading this checks every step."""
        page = Page(self, inspect.getdoc(self._write), self.library)
        try:
            main = self._write(page)
        except NeedsMatrices as needed:
            (self.model,) = needed.args
            return self.blocks
        except Undecided as reason:
            raise StepError(str(reason), raised=reason.__traceback__) from None
        self._assumed, self._meant, self._found_steps = page.assumed, page.meant, page.found_steps
        self._main = main if isinstance(main, Result | Cited) else None
        return page.finished()

    @cached_property
    def unconfirmed_steps(self) -> list[CheckedStep]:
        """The found steps, each of them proved, that could not be shown to use just what they cite."""
        shown = set(map(id, self.steps))
        return [
            step
            for step, citing in self._found_steps
            if id(step) in shown and (citing is None or not uses_its_citations(citing))
        ]

    @property
    def meaning(self) -> Prose:
        """What its author said with `page.meaning`, if anything."""
        return self._meant if self.blocks else Prose()

    def afresh(self) -> Derivation:
        """A copy of the proof alone, which has not been checked yet."""
        copy = Derivation(self._write, self.name, self.title, self.model, self.topic, library=self.library)
        copy.conditional_on = self.conditional_on
        return copy

    def conditioned(self, conditional: bool) -> Derivation:
        """A copy that is shown as conditional on the predictors, or with them fixed, in any notation."""
        copy = self.afresh()
        copy.conditional_on = self.conditional_on or (self._predictors if conditional else ())
        return copy

    @property
    def _predictors(self) -> tuple[Column, ...]:
        return tuple(columns_in([self.model.setting.mean])) or (x,)

    def _symbols(self, notation: str | Notation, printer: type[LatexPrinter] = LatexPrinter) -> Notation:
        symbols, columns = get_notation(notation), self.conditional_on
        if columns is None:
            columns = self._predictors if symbols.conditional_on else ()
        return kept_apart(replace(symbols, conditional_on=columns), [self], printer=printer)

    # What notes show with it

    def example(self, write: _Function) -> _Function:
        """Decorate the function that writes its worked example, in place of any that it had.

        The function takes a `slr_sym.worked.examples.WorkedExample`, and calls its `say` and `work`.
        """
        if not callable(write):
            raise InputError("example takes no title: write @my_result.example")
        self.write_example = write
        return write

    def slide(self, write: _Function) -> _Function:
        """Decorate the function that says what its slide shows, in place of its conclusions and `meaning`.

        The function takes a `slr_sym.worked.slide_text.SlideText`, and calls its `say`, `define` and `show`.
        """
        if not callable(write):
            raise InputError("slide takes no title: write @my_result.slide")
        self.write_slide = write
        return write

    def figure(
        self, title: str, *, inches: tuple[float, float] = PAGE_FIGURE
    ) -> Callable[[_Function], _Function]:
        """Decorate a function that draws a figure, in place of any with this title.

        The function takes a `slr_sym.worked.plots.Plot`, draws on its `axes()`, and gives it a `caption`. The
        title heads the figure's slide, and completes "Figure 1 shows ...".
        """
        _require_title(title, "figure")

        def attach(draw: _Function) -> _Function:
            label = slug(getattr(draw, "__name__", "")).lower() or self.name.lower()
            self.figures[title] = Illustration(title, draw, label, (inches[0], inches[1]))
            return draw

        return attach

    def exercise(self, title: str, *, reads_fit: bool = False) -> Callable[[_Function], _Function]:
        """Decorate a function that writes a question and its solution, in place of any with this title.

        The function takes a `slr_sym.worked.questions.WorkedQuestion`. It calls `ask` for each part, and then
        `say` and `work` for the solution. Several derivations that use one title add parts to one question.
        It is on the sheet's six points; with `reads_fit`, on the summary of a fit to the lecturer's own data.
        """
        _require_title(title, "exercise")

        def attach(write: _Function) -> _Function:
            self.exercises[title] = Exercise(title, write, reads_fit)
            return write

        return attach

    # On its own. Each writer loads when it is first used, so that none slows another's start.

    def _alone(
        self, notation: str | Notation, detail: str, printer: type[LatexPrinter] = LatexPrinter
    ) -> tuple[Document, Notation]:
        symbols = self._symbols(notation, printer)
        return Exposition(is_brief(detail)).alone(self, symbols.primed, bool(symbols.conditional_on)), symbols

    def text(self, notation: str | Notation = "islr", detail: str = "full") -> str:
        """The steps as plain text. With `detail="brief"`, routine steps are merged."""
        from slr_sym.document.writers.terminal import Terminal

        document, symbols = self._alone(notation, detail, TextPrinter)
        labels = [say("{} {}", each, each.own_label) for each in self.results if not each.own_label.isdigit()]
        if labels:
            key = Paragraph(say("Labels: {}.", joined(", ", labels)))
            document = Document(document.title, [*document.blocks, key])
        return Terminal(document, symbols).render()

    def latex(self, notation: str | Notation = "islr", detail: str = "full") -> str:
        """The inside of a `proof` environment. It defines its symbols, and needs only amsmath and amssymb."""
        from slr_sym.document.writers.latex import bare_proof

        return bare_proof(BareProof(is_brief(detail)).document(self), self._symbols(notation))

    def _repr_markdown_(self) -> str:
        from slr_sym.document.writers.markdown import notebook

        return notebook(*self._alone("islr", "full"))

    __str__ = text

    def __repr__(self) -> str:
        return f"<Derivation {self.name}>"


class OutOfReach(Derivation):
    """What `derive` returns when it finds no steps."""

    def __init__(self, reason: str, model: Model) -> None:
        self.reason = reason
        super().__init__(lambda page: page.say("{}.", self.reason), "undecided", "Undecided", model)

    status, statement, result = "undecided", None, None

    def __bool__(self) -> bool:
        return False


class Refutation(OutOfReach):
    """What `derive` returns for a false claim. Its `counterexample` is a small data set on which it fails."""

    status = "refuted"

    def __init__(self, verdict: Verdict) -> None:
        self.counterexample, self.reason = verdict.counterexample, verdict.failure()
        Derivation.__init__(
            self,
            lambda page: page.say("The claim {} is false: {}.", verdict.claim, self.reason),
            "refuted",
            "Refuted",
            verdict.model,
        )


@overload
def derivation(title: Callable[[Page], Any]) -> Derivation: ...
@overload
def derivation(
    title: str = "", *, model: Model = ordinary, library: Library = NO_RESULTS
) -> Callable[[Callable[[Page], Any]], Derivation]: ...
def derivation(
    title: str | Callable[[Page], Any] = "",
    *,
    model: Model = ordinary,
    library: Library = NO_RESULTS,
) -> Any:
    """Make a derivation of a function that takes a `Page`. Its docstring opens the page.

    Expectations are taken under `model`. The steps that `page.derive` finds may quote the `library`.
    """
    if not isinstance(title, str):  # used without brackets
        return derivation(library=library)(title)

    def decorate(write: Callable[[Page], Any]) -> Derivation:
        name, (package, _, module) = write.__name__, write.__module__.rpartition(".")
        topic = write.__globals__.get("TOPIC", slug(module)) if package == "slr_sym.course" else ""
        heading = title or name.replace("_", " ").capitalize()
        return Derivation(write, name, heading, model, topic, library)

    return decorate


def with_lemmas(selection: Iterable[Derivation]) -> list[Derivation]:
    """The selection, each derivation after those that it needs."""
    ordered: dict[Derivation, None] = {}
    for chosen in selection:
        if chosen not in ordered:
            ordered |= dict.fromkeys([*with_lemmas(d for d in chosen.lemmas if d not in ordered), chosen])
    return list(ordered)
