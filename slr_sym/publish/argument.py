"""Derivations as blocks of a document, keeping track of what the reader has been told."""

from collections.abc import Iterable, Iterator, Sequence

from slr_sym.course.quantities import GLOSSARY, intercept, slope
from slr_sym.language.nodes import Entry, Expression, Relation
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

# These are read off the page as they stand: a bar is a mean, and SE is a standard deviation.
_SELF_EXPLAINING = (r"\bar{#1}", "<SE>(#1)")


def _sides(statement: Relation | Expression) -> list[Expression]:
    return [statement.lhs, statement.rhs] if isinstance(statement, Relation) else [statement]


class Argument:
    def __init__(self, voice: Voice) -> None:
        self.voice, self.model = voice, ordinary
        self.start_afresh()

    def start_afresh(self) -> None:
        """Count on nothing but the setup having been read."""
        self.defined = {self.voice.latex(in_row(name)) for name in (*GLOSSARY, intercept, slope)}

    def under(self, model: Model) -> Iterator[Block]:
        """State the model, unless it is the one in force."""
        if (model.setting, model.weight) != (self.model.setting, self.model.weight):
            yield framing.model_in_force(model, self.voice)
        self.model = model

    def definitions(self, formulas: Iterable[Expression]) -> Iterator[str]:
        """`name = definition` for each name in the formulas that has not been defined yet."""
        for name in (name for formula in formulas for name in named_in(formula)):
            written = self.voice.latex(name)
            if written not in self.defined and (
                isinstance(name, Entry) or name.label not in _SELF_EXPLAINING
            ):
                self.defined.add(written)
                yield f"{written} = {self.voice.latex(name.definition)}"
                yield from self.definitions([name.definition])

    def recalled(self, formulas: Iterable[Expression], opening: str) -> Iterator[Block]:
        if missing := tuple(self.definitions(formulas)):
            yield from (Paragraph((opening,)), Display(missing))

    def aside(self, result: Statement) -> Prose:
        """What a statement needs beside it, out of its context: its hypotheses, and whether it is cited."""
        given = [self.voice.say("{}", fact) for fact in getattr(result, "given", ())]
        return prose(
            *(["if ", listed(given)] if given else []),
            "; " * bool(given and result.cited),
            "cited" * bool(result.cited),
        )

    def quoted(self, results: Sequence[Statement]) -> Iterator[Block]:
        """Statements without their derivations."""
        for result in results:
            if result.assumptions:
                yield from self.under(result.owner.model)
            missing = list(self.recalled(formulas_in([result]), "With"))
            yield from (*missing, *[Paragraph(("we have",))] * bool(missing))
            yield self.voice.statement(result, self.aside(result))

    def _cited(self, cited: proved.Cited) -> Block:
        return self.voice.statement(cited, ("cited",))

    def _table(self, table: proved.Computed) -> Table:
        head = tuple(self.voice.say("{}", cell) for cell in table.header)
        rows = tuple(tuple(prose(cell) for cell in row) for row in table.rows)
        return Table(
            self.voice.unique("tab:computed"), ("Computed numerically.",), "r" * len(head), head, rows
        )

    def blocks(self, blocks: Sequence[proved.Block]) -> Iterator[Block]:
        for block, following in zip(blocks, [*blocks[1:], None], strict=True):
            match block:
                case proved.Prose():
                    yield Paragraph(self.voice.say("{}", block))
                case proved.Definitions():
                    yield Display(tuple(map(self.voice.latex, block.relations)))
                case proved.Chain():
                    yield self.voice.chain(block, following if isinstance(following, proved.Result) else None)
                case proved.Cited():
                    yield self._cited(block)
                case proved.Computed():
                    yield self._table(block)

    def derivation(self, derivation: Derivation) -> Iterator[Block]:
        yield from self.under(derivation.model)
        displayed = (
            r.lhs for b in derivation.blocks if isinstance(b, proved.Definitions) for r in b.relations
        )
        self.defined.update(map(self.voice.latex, displayed))
        yield from self.blocks(derivation.blocks)
        yield from self.recalled(formulas_in(derivation.blocks), "The symbols above stand for")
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
                yield from _sides(block.statement)
