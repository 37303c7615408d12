"""The proof layer's expressions and prose, put into one notation."""

from typing import Any

from slr_sym.language.nodes import Expression, Relation, Term, rows
from slr_sym.proof import blocks as proved
from slr_sym.publish.document import Chain, Inline, Math, Prose, Ref, Step, prose, say
from slr_sym.typeset import LatexPrinter, Notation

Statement = proved.Result | proved.Cited


class Voice:
    def __init__(self, notation: Notation, brief: bool = False) -> None:
        self.notation, self.brief = notation, brief
        self._printer = LatexPrinter(notation)
        self._labels: dict[object, str] = {}
        self._taken: set[str] = set()

    def latex(self, value: Expression | Relation) -> str:
        return self._printer.print(value)

    def unique(self, label: str) -> str:
        """Two files may give their derivations one name, and a sheet may quote a result twice."""
        candidates = (label if k == 1 else f"{label}-{k}" for k in range(1, len(self._taken) + 2))
        self._taken.add(chosen := next(each for each in candidates if each not in self._taken))
        return chosen

    def label(self, result: Statement) -> str:
        if result not in self._labels:
            self._labels[result] = self.unique(f"eq:{result.label}")
        return self._labels[result]

    def forget(self) -> None:
        """From here on, a result that is stated again gets a number of its own."""
        self._labels.clear()

    def inline(self, item: Any) -> Inline | Prose:
        match item:
            case proved.Prose():
                return prose(*map(self.inline, item.parts))
            case proved.Result() | proved.Cited():
                return Ref(self.label(item))
            case Relation() | Term():
                return Math(self.latex(item))
        return Math(self.latex(item)) if getattr(item, "is_Rational", False) else item

    def say(self, template: str, *items: Any) -> Prose:
        """Text with `{}` for each item: text, an expression, or a result to refer to."""
        return say(template, *map(self.inline, items))

    def chain(self, chain: proved.Chain, result: proved.Result | None = None) -> Chain:
        """With its result, if it has one, the chain is numbered."""
        shown, free = chain.brief() if self.brief else chain, rows(chain.first)
        steps = tuple(
            Step(
                LatexPrinter.RELATIONS[s.op],
                self._printer.print(s.expression, free),
                self.say("{}", s.reason),
            )
            for s in shown.steps
        )
        numbered = (self.label(result), self.latex(result.statement)) if result else ()
        return Chain(self.latex(chain.first), steps, *numbered)

    def statement(self, result: Statement, aside: Prose = ()) -> Chain:
        """A numbered statement without its steps."""
        latex = self.latex(result.statement)
        return Chain("", (Step("", latex, aside),), self.label(result), latex)
