"""Steps where a hypothesis says what x is: a formula in the row's number, or only ever 0 and 1."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from slr_sym.document.blocks import Display
from slr_sym.document.prose import listed, say
from slr_sym.language import nodes as node
from slr_sym.language.build import centred_sum, mean, total
from slr_sym.language.nodes import Expression, Relation, Total, i, n, rows, substitute
from slr_sym.language.setting import x, y
from slr_sym.language.walk import contains, contents, written
from slr_sym.proof import rearranging
from slr_sym.proof.blocks import Result
from slr_sym.proof.designs.finishing import advance, finish, in_names
from slr_sym.proof.finding.move import replaced
from slr_sym.proof.rearranging import unordered
from slr_sym.proof.textbook_form import length, rearranged
from slr_sym.proof.working import Draft, Working

MEAN, SPREAD, CROSS = mean(x), centred_sum(x, x), centred_sum(x, y)
ONES, ZEROS = node.Named("<n:1>", total(x)), node.Named("<n:0>", total(1 - x))
MEAN_OF_ONES = node.Named(r"\bar{<y>}_{1}", total(x * y) / ONES)
MEAN_OF_ZEROS = node.Named(r"\bar{<y>}_{0}", total((1 - x) * y) / ZEROS)
TWO_GROUPS = (ONES, ZEROS, MEAN_OF_ONES, MEAN_OF_ZEROS)

InGeneral = Callable[[Expression], tuple[Expression, Result]]
"""What an expression with moments comes to for any x, and the result that says so."""


def formula_for_x(given: Sequence[Relation]) -> Relation | None:
    """The hypothesis xᵢ = f(i), if there is one."""
    for fact in (side for each in _for_every_row(given) for side in (each, each.reversed)):
        if fact.lhs == x[i] and rows(fact.rhs) == {i} and not contains(fact.rhs, node.Entry):
            return fact
    return None


def binary_x(given: Sequence[Relation]) -> Relation | None:
    """The hypothesis xᵢ² = xᵢ, if there is one."""
    squares = {unordered(x[i] ** 2 - x[i]), unordered(x[i] - x[i] ** 2)}
    return next(
        (f for f in _for_every_row(given) if unordered(rearranging.multiply_out(f.gap)) in squares), None
    )


def states_x(fact: Relation) -> bool:
    """Whether it is either of those."""
    return formula_for_x([fact]) is not None or binary_x([fact]) is not None


def _for_every_row(given: Sequence[Relation]) -> list[Relation]:
    equations = (fact for fact in given if fact.every and fact.op == "=" and len(fact.rows) == 1)
    return [fact.map(lambda side: substitute(side, dict.fromkeys(rows(side), i))) for fact in equations]


def work_out(page: Draft, subject: Expression, given: tuple[Relation, ...], in_general: InGeneral) -> Working:
    """Find the answer for any x, and put in what x̄ and Sxx come to here."""
    formula = formula_for_x(given)
    general, source = in_general(subject) if contains(subject, node.Moment) else (subject, None)
    stages = _opened(general)
    line = stages[-1][0] if stages else general
    wanted = [name for name in (MEAN, mean(y), SPREAD, CROSS) if name in contents(line)]
    design = _ByRowNumber(page, given, formula) if formula is not None else _Binary(page, given, line)
    if subject in wanted:
        return design.chain(subject)
    lemmas = {name: design.lemma(name) for name in wanted if name in written(line) and design.changes(name)}
    if lemmas or source in page.written:
        page.say("Therefore")
    working = page.start(subject, given=given)
    if source is not None:
        advance(working, general, "by {}", source)
    for stage, names in stages:
        advance(working, stage, "definition of {}", listed(names), minor=True)
    values = {name: lemma.statement.rhs for name, lemma in lemmas.items()}
    advance(working, replaced(working.line, values), "by {}", listed(lemmas.values()))
    return design.finish(working)


def _opened(line: Expression) -> list[tuple[Expression, list[Expression]]]:
    """Lines with the names opened one layer at a time, until x is only in x̄, Sxx and Sxy."""
    stages = []

    def hides_x(part: Expression) -> bool:
        is_name = node.definition_of(part) is not None and part not in (MEAN, SPREAD, CROSS)
        return is_name and any(getattr(each, "column", None) == x for each in contents(part))

    while names := list(dict.fromkeys(filter(hides_x, written(line)))):
        line = rearranging.unfold(line, names.__contains__)
        stages.append((line, names))
    return stages


class _Design(ABC):
    def __init__(self, page: Draft, given: tuple[Relation, ...]) -> None:
        self.page, self.given = page, given
        self._lemmas: dict[Expression, Result] = {}

    def changes(self, name: Expression) -> bool:
        return True

    @abstractmethod
    def chain(self, name: Expression) -> Working:
        """What a mean, Sxx or Sxy comes to."""

    @abstractmethod
    def finish(self, working: Working) -> Working:
        """The rest of a chain in which those have been put in."""

    def lemma(self, name: Expression) -> Result:
        if name not in self._lemmas:
            self._lemmas[name] = self.chain(name).lemma()
        return self._lemmas[name]

    def start(self, name: Expression) -> Working:
        self.page.say("Next," if self._lemmas else "Here")
        return self.page.start(name, given=self.given)


class _ByRowNumber(_Design):
    """xᵢ = f(i): every sum in x is a sum of powers of i."""

    def __init__(self, page: Draft, given: tuple[Relation, ...], formula: Relation) -> None:
        super().__init__(page, given)
        self.formula = formula

    def changes(self, name: Expression) -> bool:
        return name != mean(y)

    def chain(self, name: Expression) -> Working:
        if name in (MEAN, mean(y)):
            return self.finish(self.start(name).unfold(name))
        centre = self.lemma(MEAN)
        deviation = rearranged(self.formula.rhs - centre.statement.rhs)
        if self.formula.rhs == i:
            deviation = i - centre.statement.rhs
        working = self.start(name)
        if name == CROSS:
            advance(working, total((x - MEAN) * y), "deviations sum to zero")
            advance(working, Total(i, deviation * y[i]), "by {}", centre)
            return working
        advance(working, total(x**2) - n * MEAN**2, "multiply out")
        advance(working, replaced(working.line, {MEAN: centre.statement.rhs}), "by {}", centre)
        return self.finish(working)

    def finish(self, working: Working) -> Working:
        def numbered(part: Expression) -> Expression:
            is_x = isinstance(part, node.Entry) and part.column == x and node.NEW not in rows(part)
            return substitute(self.formula.rhs, {i: part.args[1]}) if is_x else part

        advance(working, rearranging.replace_parts(working.line, numbered), "since {}", self.formula)
        if any(part.column == y for part in written(working.line) if isinstance(part, node.Entry)):
            advance(working, rearranged(working.line), "simplify")
            return working
        return finish(working)


class _Binary(_Design):
    """xᵢ² = xᵢ: every sum is in the sizes and the means of two groups."""

    def __init__(self, page: Draft, given: tuple[Relation, ...], line: Expression) -> None:
        super().__init__(page, given)
        has_y = any(getattr(part, "column", None) == y for part in contents(line))
        self.names = TWO_GROUPS if has_y else TWO_GROUPS[:2]
        page.say(
            "The rows with {} and {} form two groups, with",
            *(Relation(x[i], "=", node.term(k)) for k in (1, 0)),
        )
        page.written.append(Display(tuple(Relation(name, "=", name.definition) for name in self.names)))

    def chain(self, name: Expression) -> Working:
        if name in (MEAN, mean(y)):
            working = self.start(name)
            whole = ONES if name == MEAN else ZEROS * MEAN_OF_ZEROS + ONES * MEAN_OF_ONES
            advance(working, whole / n, "sum over each group")
            return working
        means = {each: self.lemma(each) for each in dict.fromkeys([MEAN, mean(x if name == SPREAD else y)])}
        working = self.start(name)
        if name == SPREAD:
            advance(working, total(x**2) - n * MEAN**2, "multiply out")
            summed, why = ONES - n * MEAN**2, say("since {}", binary_x(self.given))
        else:
            advance(working, total(x * y) - n * MEAN * mean(y), "multiply out")
            summed, why = ONES * MEAN_OF_ONES - n * MEAN * mean(y), say("definition of {}", MEAN_OF_ONES)
        values = {each: lemma.statement.rhs for each, lemma in means.items()}
        advance(working, replaced(summed, values), "{}; by {}", why, listed(means.values()))
        product = ZEROS * ONES * (1 if name == SPREAD else MEAN_OF_ONES - MEAN_OF_ZEROS)
        advance(working, rearranged(product / n), "since {}", Relation(n, "=", ZEROS + ONES))
        return working

    def finish(self, working: Working) -> Working:
        plain, apart = rearranged(working.line), in_names(working.line, self.names, working, keep_n=False)
        if n in written(plain) and length(apart) <= length(plain) + 1.5:
            advance(working, plain, "simplify")
            advance(working, apart, "since {}", Relation(n, "=", ZEROS + ONES))
        else:
            advance(working, min(plain, apart, key=length), "simplify")
        return working
