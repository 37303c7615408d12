"""The moves that need no expectation: quoting a result, opening or recognising a name, and sums."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from slr_sym.kernel import Undecided
from slr_sym.language import nodes as node
from slr_sym.language.build import add, centred_sum, mean
from slr_sym.language.indicators import other_row, unordered_pairs
from slr_sym.language.nodes import Expression, Relation, definition_of, n
from slr_sym.language.setting import epsilon
from slr_sym.language.walk import contains, random_sources, rewrite, written
from slr_sym.proof import moment_rules, rearranging
from slr_sym.proof.finding.library import Instance
from slr_sym.proof.finding.move import (
    DEFINITION,
    LEMMA_EFFORT,
    QUOTATION,
    Lemma,
    Move,
    rearrangement,
    replaced,
    written_alike,
)
from slr_sym.proof.finding.query import Query, symbol_of
from slr_sym.proof.finding.surface import closed_parts, look, terms, width
from slr_sym.proof.rearranging import (
    Product,
    factored,
    is_deviation,
    replace_parts,
    written_definition,
)
from slr_sym.proof.textbook_form import length
from slr_sym.proof.working import definition_in

MAX_QUOTED = 4
"""Results in one step."""
MAX_SUMMAND_TERMS = 4
"""In a sum that is worked out at a glance."""
MAX_UNSPLIT = 2
"""Parameters in such a sum."""
MAX_SPLIT_TERMS = 20
"""In the sums of a line that is split. More would not be read."""
SPLIT = "sum term by term"

Rule = Callable[[Expression, Query], Iterator[Move]]


@lru_cache(maxsize=5000)
def parts_of(line: Expression) -> tuple[Expression, ...]:
    """Each part that a result may be about, outermost first."""
    parts = dict.fromkeys(written(line))
    return tuple(part for part in parts if not (part.is_Rational or isinstance(part, node.Leaf | node.Neg)))


def _is_written(expression: Expression, kind: type) -> bool:
    return any(isinstance(part, kind) for part in written(expression))


def known_value(part: Expression, query: Query) -> Instance | None:
    """A known result that works out this moment or this sum."""
    if not isinstance(part, node.Moment | node.Total):
        return None
    kind = node.Moment if isinstance(part, node.Moment) else node.Total
    for instance in query.instances(part):
        stated = instance.statement
        if stated.op == "=" and not _is_written(stated.rhs, kind) and _is_evident(part, stated.lhs):
            return instance
    return None


def _is_evident(part: Expression, form: Expression) -> bool:
    """Whether a reader sees that the part is this form, without a step of algebra."""
    if isinstance(part, node.Moment):
        return all(any(written_alike(ours, theirs) for theirs in form.args) for ours in part.args)
    return closed_parts(part) == (part,) or written_alike(part, form)


def _quoting(line: Expression, uses: dict[Expression, Instance], query: Query) -> Move:
    after = replaced(line, {part: instance.statement.rhs for part, instance in uses.items()})
    cited = tuple({instance.known: instance for instance in uses.values()}.values())
    # Of two results that would serve, the one that is taught first is the more familiar.
    lateness = max(query.library.position[each.known] for each in cited) / len(query.library.position)
    return Move(after, QUOTATION, (cited,), effort=0.6 + 0.15 * len(cited) + 0.4 * lateness, puts_in=True)


def quote_values(line: Expression, query: Query) -> Iterator[Move]:
    """Put in every moment and every sum that is known."""
    uses: dict[Expression, Instance] = {}
    for part in parts_of(line):
        is_inside = any(part in written(outer) for outer in uses)
        if not is_inside and len(uses) < MAX_QUOTED and (instance := known_value(part, query)):
            uses[part] = instance
    if uses:
        yield _quoting(line, uses, query)


def quote_forms(line: Expression, query: Query) -> Iterator[Move]:
    """Write one quantity in another known form, wherever it occurs."""
    by_result: dict[object, dict[Expression, Instance]] = {}
    for part in parts_of(line):
        for instance in query.instances(part):
            other = instance.statement.rhs
            is_useful = not instance.backwards or length(other) <= length(part)
            adds_moment = contains(other, node.Moment) and not contains(part, node.Moment)
            is_value = instance is known_value(part, query)
            is_equation = instance.statement.op == "=" and _is_evident(part, instance.statement.lhs)
            if is_equation and is_useful and not adds_moment and not is_value:
                by_result.setdefault((instance.known, instance.backwards), {})[part] = instance
    for uses in by_result.values():
        yield replace(_quoting(line, uses, query), opens=next(iter(uses)))


def quote_solved_forms(line: Expression, query: Query) -> Iterator[Move]:
    """Use a known formula, or the definition of a residual, solved for something else."""
    names = [part for part in parts_of(line) if isinstance(part, node.Named) and random_sources(part)]
    for name in names:
        for solved, instance in query.solved_forms.get(look(name), ()):
            yield Move(replaced(line, {name: solved.rhs}), "{}, by {}", (solved, instance), effort=1.1)
    entries = [part for part in parts_of(line) if isinstance(part, node.Entry) and len(part.parts) == 1]
    for residual in dict.fromkeys(column[entry.parts] for column in query.columns for entry in entries):
        match definition_of(residual):
            case node.Plus(args=(node.Entry() as response, node.Neg(args=(node.Entry() as fitted,)))) if (
                response in entries
            ):
                parted = Relation(response, "=", fitted + residual)
                yield Move(replaced(line, {response: parted.rhs}), "{}", (parted,), effort=0.9)


def open_names(line: Expression, query: Query) -> Iterator[Move]:
    """Write out one definition."""
    kinds: dict[object, list[Expression]] = {}
    for part in (part for part in parts_of(line) if definition_of(part) is not None):
        is_operator = isinstance(part, node.Named) and "(#1)" in part.label  # as SE is
        kinds.setdefault(getattr(part, "label", None) if is_operator else symbol_of(part), []).append(part)
    for parts in kinds.values():
        name = parts[0]
        after = replaced(line, {part: definition_in(part, query.model) for part in parts})
        # An estimate's formula is a result, so it is better quoted.
        opened = look(definition_in(name, query.model))
        is_result = any(look(each.statement.rhs) == opened for each in query.instances(name))
        after = replace_parts(after, _without_written_root)
        yield Move(
            after, DEFINITION, (tuple(parts[:2]),), effort=1.4 if is_result else 0.7, minor=True, opens=name
        )


def recognise_names(line: Expression, query: Query) -> Iterator[Move]:
    """Call a part by its name; or a name by another that has the same definition."""
    for part in parts_of(line):
        if isinstance(part, node.Named):
            for name in (name for name in query.names_for(part.definition) if name != part):
                yield Move(replaced(line, {part: name}), DEFINITION, ((part, name),), effort=0.7, minor=True)
        elif not isinstance(part, node.Entry):
            for name in (
                name for name in query.names_for(part) if _is_evident(part, written_definition(name))
            ):
                yield Move(replaced(line, {part: name}), DEFINITION, ((name,),), effort=0.7, minor=True)


def with_leverages(value: Expression, query: Query) -> Expression:
    """With hᵢⱼ in place of its definition."""
    names = {
        part: _rows_in_order(name)
        for part in parts_of(value)
        for name in query.names_for(part)
        if isinstance(name, node.Entry) and name.column.arity == 2
    }
    return replaced(value, names)


def split_sums(line: Expression, query: Query) -> Iterator[Move]:
    """Sum term by term, with and without opening a bracket such as (x - x̄)."""
    sums = [part for part in parts_of(line) if isinstance(part, node.Total)]
    if not sums:
        return
    yield Move(moment_rules.pull_constants(line), "take out the constant", effort=0.6, minor=True)
    if sum(map(terms, sums)) > MAX_SPLIT_TERMS or sum(map(_is_laborious, closed_parts(line))) > 1:
        return
    items = tuple(part for each in sums for part in written(each) if isinstance(part, node.Delta))[:1]
    reason = "sum term by term; {} picks out one row" if items else SPLIT
    if any(other_row(each.body, each.index)[0] is not None for each in sums):
        reason, items = "sum term by term: all the rows, less one", ()
    effort = 0.8 + 0.1 * max(0, sum(map(terms, sums)) - MAX_SUMMAND_TERMS)
    summands, grouped = {each.body for each in sums}, rewrite(line, rearranging.with_deviations)
    ways: list[tuple[Expression, rearranging.Keep, float]] = [
        (line, lambda bracket: bracket not in summands, 0),
        (grouped, is_deviation, 0),
        (line, lambda _: False, 0.4),
    ]
    for before, keep, more in ways:
        with suppress(Undecided):
            after = replace_parts(rearranging.split_sums(before, keep), _rows_in_order)
            yield Move(after, reason, items, effort + more, minor=True)
    mixed = [each for each in sums if any(map(_is_derived, written(each)))]
    if mixed and len(mixed) < len(sums):
        after = replaced(line, {each: rearranging.split_sums(each) for each in mixed})
        yield Move(after, reason, items, effort, minor=True)


def _rows_in_order(part: Expression) -> Expression:
    """hⱼᵢ as hᵢⱼ, where the order makes no difference."""
    if isinstance(part, node.Entry | node.Delta) and len(node.free_indices(part.parts)) == 2:
        in_order = node.rebuilt(part, node.free_indices(part.parts))
        return in_order if look(in_order) == look(part) else part
    return part


def include_equal_rows(line: Expression, query: Query) -> Iterator[Move]:
    """A sum over the pairs i ≠ j may as well be over all pairs, if those with i = j add nothing."""
    whole = {}
    for part in (part for part in parts_of(line) if isinstance(part, node.Total)):
        for delta in (p for p in written(part.body) if isinstance(p, node.Delta) and part.index in p.args):
            body = replaced(part.body, {delta: node.ZERO})
            apart = look(part.body) == look(body * (1 - delta))
            if apart and look(node.substitute(body, {delta.args[0]: delta.args[1]})) == 0:
                whole[part] = node.Total(part.index, body)
    if whole:
        is_halved = any(map(unordered_pairs, parts_of(line)))
        reason = "each pair twice, and equal rows add 0" if is_halved else "a pair of equal rows adds nothing"
        after = replaced(line, whole)
        if isinstance(after, node.Over) and factored(after).number == 1:  # the halves cancel
            after = factored(after).written()
        yield Move(after, reason, effort=0.6)


def _is_derived(part: Expression) -> bool:
    return isinstance(part, node.Entry) and part.definition is not None


def _is_mean(part: Expression) -> bool:
    return isinstance(part, node.Named) and len(part.shown) == 1 and isinstance(part.shown[0], node.Column)


@lru_cache(maxsize=5000)
def _is_elementary(part: Expression) -> bool:
    """Whether it is a sum of a few terms in the data and their means alone."""
    if not isinstance(part, node.Total) or terms(part) > MAX_SUMMAND_TERMS or _has_factor(part):
        return False
    inside = written(part.body)
    return not any(
        _is_derived(each)
        or isinstance(each, node.Total | node.Moment | node.Delta)
        or (isinstance(each, node.Named) and random_sources(each) and not _is_mean(each))
        for each in inside
    )


def _has_factor(part: node.Total) -> bool:
    return moment_rules.pull_constants(part) != part


def elementary_value(part: Expression, query: Query) -> Expression | None:
    """What such a sum comes to, if that is simpler; or a mean, if the hypotheses settle it."""
    if not (_is_elementary(part) or (query.equations and _is_mean(part))):
        return None
    if epsilon in random_sources(part):  # which `collect` would write in the responses
        return None
    with suppress(Undecided):
        value = query.value(part)
        is_simpler = length(value) < length(part) or not _is_written(value, node.Total)
        is_plain = (terms(value) <= 2 and not _is_written(value, node.Total)) or terms(part) == 1
        if is_simpler and is_plain and look(value) != look(part):
            return value
    return None


def _stating(line: Expression, values: dict[Expression, Expression], effort: float) -> Iterator[Move]:
    """The step that uses these identities, or the first few, and states them as its reason."""
    chosen = dict(list(values.items())[:MAX_QUOTED])
    if chosen:
        identities = tuple(Relation(part, "=", value) for part, value in chosen.items())
        reading = sum(0.012 * (width(part) + width(value)) for part, value in chosen.items())
        unseen = sum(2.4 for part in chosen if terms(part) > 1)  # the reader must split these
        if line in chosen:  # that is the very thing to be shown
            unseen += 1.5
        reason, items = ("sum about the means", ()) if line in chosen else ("{}", (identities,))
        yield Move(replaced(line, chosen), reason, items, effort + reading + unseen, puts_in=True)


def work_out_sums(line: Expression, query: Query) -> Iterator[Move]:
    """Put in what the elementary sums come to; or write sums of the raw data about the means."""
    values = {p: value for p in parts_of(line) if (value := elementary_value(p, query)) is not None}
    # Where the model has been put in, its terms are the point, and each is to be seen.
    parameters = set(query.model.parameters)
    values = {p: v for p, v in values.items() if len(parameters.intersection(written(p))) <= MAX_UNSPLIT}
    outermost = {p: v for p, v in values.items() if not any(p in written(o) for o in values if o != p)}
    yield from _stating(line, outermost, 0.9)
    fixed = {part: value for part, value in outermost.items() if not random_sources(part)}
    if fixed != outermost:
        yield from _stating(line, fixed, 0.9)
    centred = {p: value for p in parts_of(line) if (value := _about_means(p)) is not None}
    yield from _stating(line, centred, 0.9)


def _is_laborious(part: Expression) -> bool:
    if not isinstance(part, node.Total) or node.rows(part) or contains(part, node.Moment):
        return False
    inner = (each for each in written(part.body) if isinstance(each, node.Total))
    is_long = terms(part) > MAX_SUMMAND_TERMS and not any(map(_is_derived, written(part)))
    return is_long or any(part.index in node.rows(each) for each in inner)


def sums_beforehand(line: Expression, query: Query) -> Iterator[Move]:
    """Work out each double sum, and each sum of many terms, by a chain of its own."""
    sums = [part for part in closed_parts(line) if part != line and _is_laborious(part)]
    if values := {part: query.value(part) for part in sums}:
        lemmas = tuple(Lemma(Relation(part, "=", value)) for part, value in values.items())
        yield Move(replaced(line, values), QUOTATION, (lemmas,), 0.7 + LEMMA_EFFORT * len(values))


@lru_cache(maxsize=5000)
def _about_means(part: Expression) -> Expression | None:
    if not isinstance(part, node.Total) or (product := factored(part.body)).number != 1:
        return None
    columns = [
        base.column
        for base, power in product.powers
        if isinstance(base, node.Entry) and base.parts == (part.index,) and 0 < power <= 2
        if base.definition is None
        for _ in range(power)
    ]
    if not 0 < len(columns) <= 2 or len(set(columns)) != len(product.powers):
        return None
    means = Product(powers=((n, 1),))
    for column in columns:
        means *= factored(mean(column))
    if len(columns) == 1:
        return means.written()
    first, second = sorted(columns, key=lambda column: (column.kind != "fixed", column.label))
    return add([centred_sum(first, second), means.written()])


def use_hypotheses(line: Expression, query: Query) -> Iterator[Move]:
    """Replace the left side of each equation that is given, and δᵢⱼ where i ≠ j."""
    used = tuple(fact for fact in query.equations if rearranging.apply_equations(line, [fact]) != line)
    if used:
        yield Move(rearranging.apply_equations(line, used), "since {}", (used,), effort=0.7)
    if (apart := query.with_rows_apart(line)) != line:
        yield Move(apart, "since {}", (tuple(f for f in query.given if f.compares_rows),), effort=0.6)


def substitute_model(line: Expression, query: Query) -> Iterator[Move]:
    """Write each response, and their mean, as the model does. It is of use where the errors are."""
    setting = query.setting
    if not any(epsilon in random_sources(part) for side in query.sides for part in written(side)):
        return
    after = moment_rules.substitute_model(line, setting)
    if mean(setting.response) in written(after):
        average = add([query.value(mean(setting.mean)), mean(epsilon)])
        after = replaced(after, {mean(setting.response): average})
    yield Move(after, "substitute the model")


def split_errors(line: Expression, query: Query) -> Iterator[Move]:
    """Beside the residuals, an error is its residual plus how far the fitted value is from the mean."""
    errors = [part for part in parts_of(line) if isinstance(part, node.Entry) and part.column == epsilon]
    if errors and query.columns and query.model.residual in query.columns and not contains(line, node.Moment):
        misfit = rearranging.multiply_out(query.model.fitted[node.i] - query.setting.mean)
        fact = Relation(epsilon[node.i], "=", node.Plus(query.model.residual[node.i], misfit))
        split = {each: node.substitute(fact.rhs, {node.i: each.parts[0]}) for each in errors}
        yield Move(replaced(line, split), "by the model, {}", (fact,), effort=0.7)


def _without_written_root(part: Expression) -> Expression:
    is_written = isinstance(part, node.Power) and isinstance(part.args[0], node.Sqrt)
    return rearranging.without_root(part) if is_written else part


@lru_cache(maxsize=5000)
def _shortened(part: Expression) -> Expression:
    part = _without_written_root(part)
    if not isinstance(part, node.Plus | node.Times | node.Over | node.Power) or terms(part) > 12:
        return part
    forms = [part, rearranging.multiply_out(part, lambda bracket: bracket is not part)]
    return min([*forms, rearranging.multiply_out(part, is_deviation)], key=length)


def tidy(line: Expression, query: Query) -> Iterator[Move]:
    """Cancel factors and gather like terms, wherever that shortens the line."""
    after = replace_parts(line, _shortened)
    if length(after) < length(line) - 0.5:
        yield rearrangement(line, after)


RULES: tuple[Rule, ...] = (
    quote_values,
    quote_forms,
    quote_solved_forms,
    open_names,
    recognise_names,
    split_sums,
    include_equal_rows,
    work_out_sums,
    sums_beforehand,
    use_hypotheses,
    substitute_model,
    split_errors,
    tidy,
)
