"""Derivations as blocks of a document, keeping track of what the reader has been told."""

from collections.abc import Iterable, Iterator, Sequence

from slr_sym.course.quantities import GLOSSARY, intercept, slope
from slr_sym.language.nodes import Constant, Expression
from slr_sym.language.walk import in_row, named_in
from slr_sym.proof import Derivation, Model, ordinary
from slr_sym.proof import blocks as proved
from slr_sym.publish import framing
from slr_sym.publish.document import (
    Block,
    Conclusion,
    Display,
    Paragraph,
    Prose,
    Summary,
    Table,
    listed,
    prose,
)
from slr_sym.publish.voice import Statement, Voice

# These need no definition beforehand: they are standard, or the first step of their chain gives it.
_SELF_EXPLAINING = (r"\bar{#1}", "<SE>(#1)", "<mse>(#1)", r"\operatorname{Bias}(#1)")
_LONG = 240  # characters


class Argument:
    def __init__(self, voice: Voice) -> None:
        self.voice = voice
        self._fit = ordinary.setting.equation, ordinary.weight
        self._errors: object = ordinary.setting.variance, ordinary.setting.errors
        self.defined = {voice.latex(in_row(name)) for name in (*GLOSSARY, intercept, slope)}

    def under(self, model: Model, with_errors: bool = True) -> Iterator[Block]:
        """State the model, unless it is the one in force. Mere algebra needs only its equation."""
        fit, errors = (model.setting.equation, model.weight), (model.setting.variance, model.setting.errors)
        with_errors |= errors == self._errors
        if fit != self._fit or (with_errors and errors != self._errors):
            self._fit, self._errors = fit, errors if with_errors else None
            yield framing.model_in_force(model, self.voice, with_errors)

    def _definitions(self, formulas: Iterable[Expression], only_standard: bool) -> Iterator[str]:
        for name in (name for formula in formulas for name in named_in(formula)):
            written, label = self.voice.latex(name), getattr(name, "column", name).label
            wanted = label in self.voice.notation.symbols if only_standard else label not in _SELF_EXPLAINING
            if wanted and not {written, label * ("#" in label)} & self.defined:
                # Once Q(a, b) is defined for any a and b, Q at other values needs no definition.
                is_function = "#" in label and all(
                    isinstance(each, Constant) for each in getattr(name, "shown", [None])
                )
                self.defined.add(label if is_function else written)
                yield f"{written} = {self.voice.latex(name.definition)}"
                yield from self._definitions([name.definition], only_standard)

    def recalled(self, blocks: Iterable[proved.Block], only_standard: bool = False) -> Iterator[Block]:
        """Define each name in the blocks that has not been defined yet."""
        if missing := tuple(self._definitions(formulas_in(blocks), only_standard)):
            yield from (Paragraph(("We write",)), Display(missing))

    def aside(self, result: Statement) -> Prose:
        """What a statement needs beside it, out of its context: its hypotheses, and whether it is cited."""
        given = [self.voice.say("{}", fact) for fact in result.given]
        text = prose("if ", listed(given)) if given else ()
        return prose(text, "; " * bool(given), "cited") if result.cited else text

    def quoted(self, results: Sequence[Statement]) -> Iterator[Block]:
        """Statements without their derivations."""
        yield from self.recalled(results)
        yield Paragraph(("The following results come from earlier in the course.",))
        for result in results:
            yield from self.under(result.owner.model, bool(result.assumptions))
            yield self.voice.statement(result, self.aside(result))

    def _table(self, table: proved.Computed) -> Table:
        head = tuple(self.voice.say("{}", cell) for cell in table.header)
        rows = tuple(tuple(prose(cell) for cell in row) for row in table.rows)
        return Table(
            self.voice.unique("tab:computed"),
            self.voice.say("{} These values are computed, not proved.", table.caption),
            "r" * len(head),
            head,
            rows,
        )

    def blocks(self, blocks: Sequence[proved.Block]) -> Iterator[Block]:
        text: Prose = ()
        for block, following in zip(blocks, [*blocks[1:], None], strict=True):
            match block:
                case proved.Prose():
                    # A derivation is written a sentence or two at a time; those that meet are one paragraph.
                    text += self.voice.say(" {}" if text else "{}", block)
                    if (
                        not isinstance(following, proved.Prose)
                        or sum(len(p) for p in text if isinstance(p, str)) > _LONG
                    ):
                        yield Paragraph(text)
                        text = ()
                case proved.Definitions():
                    yield Display(tuple(map(self.voice.latex, block.relations)))
                case proved.Chain():
                    yield self.voice.chain(block, following if isinstance(following, proved.Result) else None)
                case proved.Cited():
                    laws = [self.voice.say("{}", p) for p in block.premises if isinstance(p, proved.Cited)]
                    is_corollary = laws and not block.facts
                    yield self.voice.statement(
                        block, prose("cited, through ", listed(laws)) if is_corollary else ("cited",)
                    )
                case proved.Computed():
                    yield self._table(block)

    def derivation(self, derivation: Derivation, built_in: bool) -> Iterator[Block]:
        """The course introduces its own names, but a selection may have skipped a standard one."""
        yield from self.under(derivation.model, bool(derivation.assumptions))
        displayed = (
            r.lhs for b in derivation.blocks if isinstance(b, proved.Definitions) for r in b.relations
        )
        solved = {getattr(result.statement, "lhs", None) for result in derivation.results}
        estimates = (e for e in derivation.model.estimates.values() if built_in or e in solved)
        self.defined.update(map(self.voice.latex, (*displayed, *estimates)))
        yield from self.recalled(derivation.blocks, only_standard=built_in)
        yield from self.blocks(derivation.blocks)
        if key := [result for result in derivation.results if result.key]:
            results = (
                Conclusion(self.voice.label(r), self.voice.latex(r.statement), self.aside(r)) for r in key
            )
            yield Summary(
                ("Result" + "s" * (len(key) > 1),), tuple(results), framing.rests_on(derivation, self.voice)
            )


def formulas_in(blocks: Iterable[proved.Block]) -> Iterator[Expression]:
    for block in blocks:
        match block:
            case proved.Chain():
                yield from (block.first, *(step.expression for step in block.steps))
            case proved.Definitions():
                yield from (relation.rhs for relation in block.relations)
            case proved.Result() | proved.Cited():
                yield from framing.sides_of(block.statement)
