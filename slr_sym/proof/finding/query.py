"""A question's model and hypotheses, and which known results and names an answer to it may use."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property

from slr_sym.errors import InputError
from slr_sym.kernel import Algebra, Undecided
from slr_sym.language import nodes as node
from slr_sym.language.nodes import ZERO, Delta, Expression, Relation
from slr_sym.language.walk import contents, domain, in_row, random_sources, written
from slr_sym.proof.finding.library import Instance, Known, Library, Place, placed, placings
from slr_sym.proof.finding.surface import look
from slr_sym.proof.hypotheses import on_data, restated
from slr_sym.proof.model import Model
from slr_sym.proof.rearranging import factored, replace_parts, without_root


def symbol_of(part: Expression) -> Expression:
    """An entry's column; anything else is its own symbol."""
    return part.column if isinstance(part, node.Entry) else part


def _symbols(parts: Sequence[Expression]) -> set[Expression]:
    """A mean, or a sum of squares, needs no introduction beyond that of its columns."""
    symbols: set[Expression] = set()
    for part in (part for part in parts if isinstance(part, node.Named | node.Entry | node.Constant)):
        shown = part.shown if isinstance(part, node.Named) else ()
        is_of_columns = shown and all(isinstance(each, node.Column) for each in shown)
        symbols.update(shown if is_of_columns else [symbol_of(part)])
    return symbols


def _looks(fact: Relation) -> tuple[float, str]:
    return (abs(look(fact.gap)), fact.op) if fact.op in ("=", "!=") else (look(fact.gap), fact.op)


def _solved(fact: Relation) -> Iterator[Relation]:
    pieces = fact.rhs.args if isinstance(fact.rhs, node.Plus | node.Over) and fact.op == "=" else ()
    if len(pieces) != 2 or not all(isinstance(each, node.Named) for each in pieces):
        return
    first, second = pieces
    if isinstance(fact.rhs, node.Over):
        yield Relation(first, "=", fact.lhs * second)
    else:
        yield from (Relation(first, "=", fact.lhs - second), Relation(second, "=", fact.lhs - first))


class Query:
    """`sides` are what is asked about. Results that are `barred` are not to be quoted."""

    def __init__(
        self,
        sides: Sequence[Expression],
        model: Model,
        given: Sequence[Relation],
        library: Library,
        barred: Collection[Known] = (),
    ) -> None:
        self.sides, self.library, self.barred = tuple(sides), library, barred
        self.model, self.given = restated(model, given)
        self.setting = self.model.setting
        on_rows = on_data(self.given, self.setting)
        self.equations = [fact for fact in on_rows if fact.op == "=" and not fact.compares_rows]
        self.depth = 0
        """How many lemmas deep the chain is that is being sought."""
        self.instances = cache(self._instances)
        self._holds_here = cache(self._holds_in_setting)

    @cached_property
    def _inside(self) -> list[Expression]:
        hypotheses = (side for fact in self.given for side in (fact.lhs, fact.rhs))
        return [part for side in (*self.sides, *hypotheses) for part in contents(side)]

    @cached_property
    def columns(self) -> list[node.Column]:
        """The derived columns that it is about, such as the residuals. Fitted values bring theirs."""
        derived = (
            part.column
            for part in self._inside
            if isinstance(part, node.Entry) and part.definition is not None
        )
        columns = [column for column in dict.fromkeys(derived) if column.arity == 1]
        with suppress(InputError):  # the model has no fit
            if self.model.fitted in columns and self.model.residual not in columns:
                columns.append(self.model.residual)
        return columns

    @cached_property
    def _vocabulary(self) -> set[Expression]:
        usual = (*map(in_row, self.library.names), *self.setting.formulas)
        return _symbols([*self._inside, *(part for name in usual for part in contents(name))])

    @cached_property
    def _names_by_definition(self) -> dict[float, list[Expression]]:
        names: dict[float, list[Expression]] = {}
        for symbol in dict.fromkeys(map(symbol_of, (*self._inside, *self.library.names))):
            name = in_row(symbol)
            for each in dict.fromkeys([name, placed(name, {node.j: node.i})]):
                if (definition := node.definition_of(each)) is not None:
                    names.setdefault(look(definition), []).append(each)
        return names

    def names_for(self, part: Expression) -> Iterator[Expression]:
        """The named quantities whose definition this is."""
        for general, place in placings(part):
            yield from (placed(name, place) for name in self._names_by_definition.get(look(general), ()))

    @cached_property
    def solved_forms(self) -> dict[float, list[tuple[Relation, Instance]]]:
        """Known formulas for a name, each solved for a random name in it: Sxy = β̂₁ Sxx, RSS = TSS - ESS."""
        forms: dict[float, list[tuple[Relation, Instance]]] = {}
        for name in (name for name in self.library.names if isinstance(name, node.Named)):
            for instance in self.instances(name):
                for solved in _solved(instance.statement):
                    forms.setdefault(look(solved.lhs), []).append((solved, instance))
        return forms

    def value(self, expression: Expression) -> Expression:
        """Its textbook form under the hypotheses."""
        rootless = replace_parts(expression, without_root)
        value = self.with_rows_apart(self.model.collect(rootless, given=self.given))
        is_misleading = isinstance(expression, node.Variance) and isinstance(value, node.Neg)
        return factored(value).sign_absorbed(lambda _: False).written() if is_misleading else value

    def with_rows_apart(self, expression: Expression) -> Expression:
        """With 0 for δᵢⱼ, if a hypothesis is that i ≠ j."""
        apart = [{fact.lhs, fact.rhs} for fact in self.given if fact.op == "!=" and fact.compares_rows]
        return replace_parts(expression, lambda p: ZERO if isinstance(p, Delta) and {*p.args} in apart else p)

    @cached_property
    def _divides_by_random(self) -> bool:
        return any(random_sources(need.lhs) for side in self.sides for need in domain(side))

    def allows(self, line: Expression) -> bool:
        """A detour through R² or t would bring a condition on the responses that the question has not."""
        return self._divides_by_random or not any(random_sources(need.lhs) for need in domain(line))

    def _instances(self, part: Expression) -> list[Instance]:
        """The known results about this part that hold here, and that need no new symbol."""
        found: dict[object, Instance] = {}
        for instance in self.library.about(part):
            other = instance.statement.rhs
            is_familiar = _symbols(written(other)) <= self._vocabulary or instance.known.given
            if is_familiar and node.rows(other) <= node.rows(part) and self.holds(*instance[:2]):
                found.setdefault((instance.statement.op, look(other)), instance)
        return list(found.values())

    def holds(self, known: Known, place: Place) -> bool:
        """Whether its hypotheses are among ours, and our model has what it uses of its own."""
        ours = {_looks(each) for fact in self.given for each in (fact, fact.reversed)}
        theirs = (fact if fact.every else fact.map(lambda side: placed(side, place)) for fact in known.given)
        return known not in self.barred and ours.issuperset(map(_looks, theirs)) and self._holds_here(known)

    def _holds_in_setting(self, known: Known) -> bool:
        if any(map(self.setting.contradicts, known.assumptions)):
            return False
        if not known.assumptions or known.formulas == self.setting.formulas:
            return True
        if isinstance(known.statement, Relation) and known.statement.op == "=":
            with suppress(Undecided):
                return bool(Algebra(self.setting).value(known.statement.gap).num.is_zero())
        return False
