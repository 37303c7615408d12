"""The context of LaTeX that stands alone: the model, the notation and the hypotheses that came with it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from slr_sym.course.quantities import heteroscedastic
from slr_sym.errors import InputError
from slr_sym.language.build import Var, add, relations
from slr_sym.language.nodes import Entry, Expression, Index, Plus, Relation, definition_of, i
from slr_sym.language.setting import beta0, beta1, beta2, epsilon, y
from slr_sym.language.walk import written
from slr_sym.proof.designs.stated_x import TWO_GROUPS, binary_x, states_x
from slr_sym.proof.hypotheses import restated
from slr_sym.proof.model import Model, ordinary
from slr_sym.proof.random_models import is_sampling
from slr_sym.reader import conventions
from slr_sym.reader.latex.symbols import key, symbols_in
from slr_sym.reader.latex.syntax import Node
from slr_sym.reader.limits import Unreadable
from slr_sym.reader.matrices.models import written_model
from slr_sym.reader.matrices.trees import is_about_matrices, is_of_one_predictor
from slr_sym.reader.meaning import vocabulary
from slr_sym.reader.meaning.arithmetic import Reading
from slr_sym.reader.meaning.choices import BARE, Choices, Usage
from slr_sym.reader.meaning.columns import SAME_ROW
from slr_sym.reader.meaning.context import Context, Definition, Pin, Place, Sampling, key_of
from slr_sym.reader.meaning.regressions import Regression
from slr_sym.reader.meaning.sampling import indexed_in, sampling_in
from slr_sym.reader.meaning.scope import Variant
from slr_sym.reader.meaning.vocabulary import USUAL_COEFFICIENTS, Standing, coefficient_roles
from slr_sym.reader.readings import Claim, Interpretation, explore, interpretations
from slr_sym.reader.statements import Assertion, Assertions, hypothesis, statements
from slr_sym.typeset import Notation, get_notation


class Premises(NamedTuple):
    """One reading of the hypotheses, and the context that they leave for the claim."""

    context: Context
    passed: Model  # before the hypotheses restated its errors
    given: tuple[Relation, ...]
    notes: tuple[str, ...]  # how the hypotheses were read
    settled: Choices  # a term in them means the same in the claim

    def about(self, rows: frozenset[Expression]) -> tuple[Relation, ...]:
        """The hypotheses, where one about an index that is not among `rows` is about every row."""
        return tuple(replace(fact, every=True) if _is_general(fact, rows) else fact for fact in self.given)


def _is_general(fact: Relation, rows: frozenset[Expression]) -> bool:
    """xᵢ = i and xᵢ ∈ {0, 1} describe the whole design, whatever row the claim is about."""
    return fact.has_one_index and (not fact.rows <= rows or states_x(replace(fact, every=True)))


def premises(
    said: Assertions,
    trees: Sequence[Node],
    model: Model | None,
    given: Any,
    notation: str | Notation | None,
    mentioned: Sequence[Expression] = (),
) -> Iterator[Premises]:
    """Each ordinary reading of the hypotheses in `said` and `given`, for a claim with these trees."""
    supposed, facts, defined, normal = [*said.supposed], [*said.rows], {**said.defined}, said.normal_errors
    for item in given if isinstance(given, list | tuple | set) else [given]:
        if isinstance(item, str):
            more = hypothesis(item)
            supposed, facts, normal = (
                supposed + more.supposed,
                facts + more.rows,
                normal or more.normal_errors,
            )
            defined |= more.defined
        else:
            facts += relations(item)
    context = lone_context([*trees, *(side for found in supposed for side in found.sides)], model, notation)
    if not said.claims and context.roles.get("m") == "n":  # for a limit m, the answer covers m = n too
        del context.roles["m"]
    supposed_sides = [side for found in supposed for side in found.sides]
    context.sampling = sampling_in(trees, supposed_sides, context)
    if is_sampling(ordinary, mentioned, facts):
        context.sampling = Sampling.POPULATION
    context.indexed = indexed_in([*trees, *supposed_sides])
    for definition in defined.values():
        _require_usual(definition, context)
    context.learned = defined
    context.adopt([*mentioned, *(side for fact in facts for side in (fact.lhs, fact.rhs))])
    passed = (model or ordinary).assuming(errors="normal") if normal else model or ordinary
    variant = Variant(context.regression, stating=True)
    any_found = False
    for reading, read in explore(lambda r: _read(r, supposed), context, variant, {BARE: SAME_ROW}):
        if reading.usages - {Usage.ORDINARY}:
            continue
        _require_all_rows([*facts, *read])
        stated, shown = passed, (*facts, *read)
        if context.sampling is Sampling.FIXED:  # or else the claim itself has a say in its model
            stated, shown = restated(passed, shown)
        own = replace(context, own={**context.own})
        own.adopt(side for fact in read for side in (fact.lhs, fact.rhs))
        if binary_x([replace(fact, every=True) for fact in shown]) is not None:
            own.adopt(TWO_GROUPS)
        if stated is not context.regression.model:
            own.regression, own.is_binding = Regression(stated), True
        notes = (f"reading {term} as {how}" for term, how in reading.notes.items() if "no index" not in term)
        any_found = True
        yield Premises(
            own, passed, shown, tuple(notes), {q: k for q, k in reading.taken.items() if q != BARE}
        )
    if not any_found:
        raise Unreadable("the hypotheses have no ordinary reading")


def _require_usual(definition: Definition, context: Context) -> None:
    """Other quantities are built on ŷᵢ, β̂₁ or RSS, and a new definition would not reach them."""
    named, body = definition.head, definition.body
    word = vocabulary.column(named.key) if named.rows else vocabulary.scalar(named.key)
    is_standard = named.key in context.roles or (word and word.standing is Standing.FIXED)
    if is_standard and body and definition.symbol and not named.parameters:
        readings = interpretations(Claim(definition.symbol, "=", body), context)
        if not any(found.holds() for found in readings):
            raise Unreadable(
                f"it gives {definition.symbol} a new meaning: use another symbol, or another model"
            )


def _require_all_rows(facts: Sequence[Relation]) -> None:
    """A hypothesis about some of the rows must not be taken for one about all."""
    limited = {f.lhs for f in facts if f.compares_rows and (f.op == "=" or not isinstance(f.rhs, Index))}
    for fact in facts:
        if not fact.compares_rows and fact.rows & limited:
            raise Unreadable(f"{fact} is supposed of some rows only, which cannot be followed")


def _read(reading: Reading, supposed: Sequence[Assertion]) -> list[Relation]:
    """A hypothesis whose columns have no index, such as x > 0, is about every row."""
    facts = []
    for sides, ops, _ in supposed:
        reading.lost.clear()
        for fact in reading.chain(sides, ops):
            if fault := Interpretation(reading, fact).index_fault:
                raise Unreadable(fault)
            if fact.lhs == heteroscedastic.setting.variance:  # σᵢ² is another name for it
                fact = replace(fact, lhs=Var(epsilon[i]))
            facts.append(replace(fact, every=bool(reading.lost) and fact.has_one_index))
    return facts


def lone_context(trees: list[Node], model: Model | None, notation: str | Notation | None) -> Context:
    """What is not passed is guessed from the symbols."""
    keys = {key(symbol) for tree in trees for symbol in symbols_in(tree)}
    context = Context() if notation is None else Context.following(get_notation(notation))
    context.alone, context.is_binding = True, model is not None
    roles = dict(USUAL_COEFFICIENTS)
    if model is None and notation is None:
        roles = conventions.first_roles([], keys) | _lettered_estimates(keys, key(trees[0]) if trees else "")
    elif model is None or model.parameters == (beta0, beta1):  # letters that it has no other use for
        roles |= conventions.first_roles([], keys - {"hat beta_2", "beta_2", "b_2"})
    if model is not None and beta2 in model.parameters:
        roles |= coefficient_roles(beta2="beta_2")
    chosen = context.chosen
    context.roles = conventions.size_roles(trees) | {"u": "error"} | roles | chosen
    if notation is None and keys & {"hat u_i", "SST_x"}:  # Wooldridge's symbols: SSR is the residual sum
        context.pins["SSR"] = Pin(1, Place())
    if model is not None and model is not ordinary:
        context.regression = Regression(model)
        _learn_symbols(context, model)
    return context


def _learn_symbols(context: Context, model: Model) -> None:
    """The model's own constants and columns, and its quantities as they are printed."""
    context.adopt([*model.setting.formulas, model.weight, model.response[i]])
    fit = (
        *model.estimates.values(),
        model.residual[i],
        model.rss,
        model.tss,
        model.ess,
        model.s_squared,
        model.r_squared,
    )
    context.adopt(fit)
    for parameter, estimate in model.estimates.items():
        if (spelled := key_of(context.notation[parameter.label])) not in context.roles:
            context.own.setdefault((f"hat {spelled}", 0), estimate)


def _lettered_estimates(keys: set[str], subject: str) -> dict[str, str]:
    """Other books' estimates. Plain a and b are any constants, unless the claim is a formula for the line."""
    if any(re.search(r"alpha|beta|b_\d", spelled) for spelled in keys):
        return {}
    pairs = [("hat a", "hat b"), ("hat theta_0", "hat theta_1"), ("B_0", "B_1")]
    if re.fullmatch("[ab]|hat [yY](_.)?", subject):
        pairs.append(("a", "b"))
    pair = next((pair for pair in pairs if keys.intersection(pair)), ())
    return dict(zip(pair, ("intercept", "slope"), strict=False))


def read_model(text: str, notation: str | Notation | None = None) -> Model:
    """The model that an equation such as y_i = \\beta_1 x_i + \\epsilon_i states. Raises `InputError`."""
    try:
        said = statements(text)
        (left, *others), ops, _ = said.claims[0]
        if len(said.claims) > 1 or said.supposed or said.defined or ops != ("=",):
            raise Unreadable("it must be one equation; hypotheses go in --given")
        if is_about_matrices([left, *others]) and not is_of_one_predictor([left, *others]):
            return written_model(left, others[0])
        context = Context() if notation is None else Context.following(get_notation(notation))
        context.alone = context.is_binding = True
        context.roles |= coefficient_roles(beta2="beta_2") | {"u": "error"} | context.chosen
        _, equation = next(
            explore(lambda r: r.relation(left, "=", others[0]), context, None, {BARE: SAME_ROW})
        )
        terms = equation.rhs.args if isinstance(equation.rhs, Plus) else ()
        if equation.lhs != y[i] or epsilon[i] not in terms:
            raise Unreadable(r"it must have the form y_i = ... + \epsilon_i")
        if any(definition_of(part) is not None for part in written(equation.rhs) if isinstance(part, Entry)):
            raise Unreadable(
                "one of its columns has a usual meaning, such as the leverage: use another letter"
            )
        model = Model(add(term for term in terms if term != epsilon[i]))
        return ordinary if model.setting == ordinary.setting else model
    except InputError as problem:
        raise InputError(f"cannot read the model {text[:80]}: {problem}") from None
