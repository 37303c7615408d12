"""The proof layer's expressions and prose, put into one notation."""

from typing import Any

import sympy

from slr_sym.language.nodes import Expression, Over, Relation, Total, rows
from slr_sym.language.walk import written
from slr_sym.proof import blocks as proved
from slr_sym.publish.document import Chain, Inline, Math, Prose, Ref, Step, prose, say
from slr_sym.typeset import LatexPrinter, Notation

Statement = proved.Result | proved.Cited


class Voice:
    """With `low`, a sum has its limits at its side, so that a slide holds a whole chain."""

    def __init__(self, notation: Notation, brief: bool = False, low: bool = False) -> None:
        self.notation, self.brief, self.low = notation, brief, low
        self._printer = LatexPrinter(notation)
        self._labels: dict[object, str] = {}
        self._taken: set[str] = set()
        self.aliases: dict[Statement, str] = {}
        """What to call results that have no number, as a problem sheet calls its hints (i) and (ii)."""

    def latex(self, value: Expression | Relation, free: frozenset[Expression] = frozenset()) -> str:
        return self._printer.print(value, free).replace(r"\sum", r"\sum" + r"\nolimits" * self.low)

    def unique(self, label: str) -> str:
        """Two files may give their derivations one name."""
        candidates = (label if k == 1 else f"{label}-{k}" for k in range(1, len(self._taken) + 2))
        self._taken.add(chosen := next(each for each in candidates if each not in self._taken))
        return chosen

    def label(self, result: Statement) -> str:
        if result not in self._labels:
            self._labels[result] = self.unique(f"eq:{result.label}")
        return self._labels[result]

    def inline(self, item: Any) -> Inline | Prose:
        match item:
            case proved.Prose():
                return prose(*map(self.inline, item.parts))
            case proved.Result() | proved.Cited():
                return self.aliases.get(item) or Ref(self.label(item))
            case Relation():
                sign = LatexPrinter.RELATIONS[item.op]
                shown = Math(
                    f"{self.in_text(item.lhs, item.rows)} {sign} {self.in_text(item.rhs, item.rows)}"
                )
                return prose(shown, " in every row") if item.every else shown
            case sympy.Expr():
                return Math(self.in_text(item))
        return item  # type: ignore[no-any-return]

    def in_text(self, value: Expression, free: frozenset[Expression] = frozenset()) -> str:
        """In a line of text, a simple fraction is written with a slash."""
        if isinstance(value, Over) and not any(
            isinstance(p, Over | Total) for a in value.args for p in written(a)
        ):
            return self._printer.slashed(*value.args)
        return self._printer.print(value, free)

    def say(self, template: str, *items: Any) -> Prose:
        """Text with `{}` for each item: text, an expression, or a result to refer to."""
        return say(template, *map(self.inline, items))

    def in_full(self, result: Statement) -> str:
        given = r",\ ".join(map(self.latex, result.given))
        return self.latex(result.statement) + rf" \text{{ if }} {given}" * bool(given)

    def chain(self, chain: proved.Chain, result: proved.Result | None = None) -> Chain:
        """With its result, if it has one, the chain is numbered."""
        shown, free = chain.brief() if self.brief else chain, rows(chain.first)
        steps = tuple(
            Step(LatexPrinter.RELATIONS[s.op], self.latex(s.expression, free), self.say("{}", s.reason))
            for s in shown.steps
        )
        numbered = (self.label(result), self.in_full(result)) if result else ()
        return Chain(self.latex(chain.first), steps, *numbered)

    def statement(self, result: Statement, aside: Prose = ()) -> Chain:
        """A numbered statement without its steps."""
        latex = self.latex(result.statement)
        return Chain("", (Step("", latex, aside),), self.label(result), self.in_full(result))
