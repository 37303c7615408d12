"""How long what a document states stays in force: for an item, an exercise or a section."""

from __future__ import annotations

from copy import copy
from dataclasses import replace

from slr_sym.checker.surroundings import Surroundings
from slr_sym.reader.latex.formulas import Formula
from slr_sym.reader.meaning import vocabulary
from slr_sym.reader.meaning.context import Context


class Scopes:
    """Takes out of force what has lapsed, as the reading moves on."""

    def __init__(self, context: Context, around: Surroundings) -> None:
        self.context, self.around = context, around
        self._before_exercises: tuple[Context, Surroundings] | None = None

    def begin_section(self, formula: Formula) -> None:
        """Hypotheses end here. After an exercise, so do its model and its symbols."""
        context, around = self.context, self.around
        elsewhere = context.section not in context.regression_sections
        for slot in around.defined_here:
            usual = vocabulary.scalar(slot[0]) or vocabulary.column(slot[0])
            if slot in context.learned and (context.learned[slot].body is None or (usual and elsewhere)):
                del context.learned[slot]
        around.end_section()
        if self._before_exercises:
            self._restore(*self._before_exercises)
        if not formula.in_exercise:
            self._before_exercises = None
        elif self._before_exercises is None:
            self._before_exercises = (
                replace(context, learned=copy(context.learned), pins=copy(context.pins)),
                replace(around, errors=replace(around.errors, lasting=copy(around.errors.lasting))),
            )
        context.section = formula.section
        if "simple" in formula.heading.lower():
            around.foreign = 0

    def _restore(self, context: Context, around: Surroundings) -> None:
        """The names of the coefficients stay, as a book keeps them from one exercise to the next."""
        self.context.learned, self.context.pins = copy(context.learned), copy(context.pins)
        self.around.fit, self.around.foreign = around.fit, around.foreign
        self.around.errors.lasting = copy(around.errors.lasting)

    def move_to(self, formula: Formula) -> bool:
        """Close the items that a formula is outside. Says whether a statement about the errors lapsed."""
        around, learned = self.around, self.context.learned
        if formula.items == around.items:
            return False
        around.items = formula.items
        for slot in around.rivals & learned.keys():
            if around.defined_here.get(slot) not in around.items:  # which of them is meant is now in doubt
                learned[slot] = learned[slot]._replace(body=None)
        return around.errors.end_items(around.items)
