"""A claim or an expression in LaTeX that stands alone, for `prove` and `derive`.

A claim is proved if one ordinary reading of the whole of it holds, and the kernel chains its links. It is
refuted only if every reading that an author might mean fails.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from slr_sym import kernel
from slr_sym.errors import InputError
from slr_sym.language.build import relation
from slr_sym.language.nodes import Expression, Relation, rows
from slr_sym.language.setting import w
from slr_sym.language.walk import contents, in_row
from slr_sym.proof.hypotheses import lost_sigma
from slr_sym.proof.model import Model, ordinary
from slr_sym.proof.verdict import Verdict, judge
from slr_sym.reader.latex.symbols import key
from slr_sym.reader.latex.syntax import Node
from slr_sym.reader.limits import TooManyReadings, Unreadable
from slr_sym.reader.matrices.proving import MatrixProblem
from slr_sym.reader.meaning.arithmetic import Reading
from slr_sym.reader.meaning.choices import Usage
from slr_sym.reader.meaning.vocabulary import ROLES
from slr_sym.reader.premises import Premises, premises
from slr_sym.reader.readings import Claim, Interpretation, explore, interpretations
from slr_sym.reader.statements import Assertions, expression_tree, normal_law, statements
from slr_sym.reader.verdicts import joined, noting, undecided, worst
from slr_sym.typeset import Notation


class Posed(NamedTuple):
    """An expression, with the model and the hypotheses that it was read under."""

    expression: Expression
    model: Model
    given: tuple[Relation, ...]


def pose(
    subject: Any, model: Model | None = None, given: Any = (), notation: str | Notation | None = None
) -> Posed:
    """An expression and its hypotheses, any of them LaTeX, in the likeliest reading. Raises `InputError`."""
    trees, mentioned, said = [], [], Assertions()
    try:
        if isinstance(subject, str):
            tree, said = expression_tree(subject)
            trees.append(tree)
        else:
            mentioned.append(in_row(subject))
        problem = MatrixProblem(said, trees, model, given, notation, mentioned)
        if problem.is_about_matrices:
            first = problem.posed()
            return Posed(first.links[0].lhs if trees else subject, first.model, first.given)
        found = next(premises(said, trees, model, given, notation, mentioned))
        if trees:
            subject = _expression(trees[0], found)
    except Unreadable as failure:
        raise InputError(f"cannot read {str(subject)[:80]}: {failure}") from None
    return Posed(subject, found.passed, found.about(rows(in_row(subject))))


def _expression(tree: Node, found: Premises) -> Expression:
    context = replace(found.context, is_binding=True)  # a derivation has the one model that it shows
    first = next(interpretations(Claim(tree, "=", tree), context, None, found.settled))
    if first.index_fault:
        raise Unreadable(first.index_fault)
    return first.relation.lhs


def prove_latex(
    claim: Any,
    model: Model | None = None,
    given: Any = (),
    using: Sequence[Any] = (),
    notation: str | Notation | None = None,
) -> Verdict:
    """Decide a claim, a chain or several of them. The claim, the hypotheses or both are LaTeX."""
    try:
        if not isinstance(claim, str):
            return _of_expression(relation(claim), model, given, using, notation)
        said = statements(claim)
        verdict = _decide(said, model, given, using, notation)
        conditions = [found for found in said.claims if found.may_be_condition]
        if verdict.status == "refuted" and conditions:
            claims = [found for found in said.claims if not found.may_be_condition]
            supposing = replace(said, claims=claims, supposed=[*said.supposed, *conditions])
            if _decide(supposing, model, given, using, notation).status != "refuted":
                reason = (
                    r"what follows the comma may be a condition or a claim: write \text{if} or \text{and}"
                )
                return undecided(verdict, reason)
        return verdict
    except (Unreadable, kernel.Undecided) as problem:
        return Verdict("undecided", reason=str(problem))


def prove_normal_moments(
    claim: str, model: Model, given: Any = (), notation: str | Notation | None = None
) -> Verdict | None:
    """For T ~ N(m, v), the verdict on its mean and its spread, in that order. Other claims have none."""
    with suppress(Unreadable, kernel.Undecided):
        if (said := normal_law(claim)) is not None:
            return _decide(said, model, given, (), notation)
    return None


def _of_expression(
    claim: Relation, model: Model | None, given: Any, using: Sequence[Any], notation: str | Notation | None
) -> Verdict:
    problem = MatrixProblem(Assertions(), [], model, given, notation, [claim.lhs, claim.rhs])
    if problem.is_about_matrices:
        return problem.decide(using, claim)
    readings = premises(Assertions(), [], model or ordinary, given, notation, [claim.lhs, claim.rhs])
    verdicts = [
        noting(judge(claim, found.passed, facts, using), found.notes)
        for found in readings
        for facts in _ways_to_suppose(found, claim.rows)
    ]
    return next(filter(None, verdicts), verdicts[0])


def _ways_to_suppose(found: Premises, in_claim: frozenset[Expression]) -> list[tuple[Relation, ...]]:
    """Beside a claim about row i, the hypothesis xᵢ > 0 may be about that row or about every row."""
    return list(dict.fromkeys([found.about(in_claim), found.about(frozenset())]))


class _Trial(NamedTuple):
    """One reading of everything: the hypotheses, and each chain of the claim."""

    premises: Premises
    given: tuple[Relation, ...]
    chains: list[list[Interpretation]]
    using: Sequence[Any]

    @property
    def links(self) -> list[Interpretation]:
        return [link for chain in self.chains for link in chain]

    @property
    def notes(self) -> list[str]:
        return [*self.premises.notes, *(note for link in self.links for note in link.notes())]

    def verdict(self, link: Interpretation) -> Verdict:
        found = link.verdict(self.given)
        return judge(link.relation, link.model, self.given, self.using) if self.using and not found else found

    def holds(self) -> bool:
        return all(link.on_probe(self.given) is not False for link in self.links) and all(
            map(self.verdict, self.links)
        )

    def may_hold(self) -> bool:
        return all(link.may_hold(self.given) for link in self.links)


def _trials(
    said: Assertions, model: Model | None, given: Any, using: Sequence[Any], notation: str | Notation | None
) -> Iterator[_Trial]:
    def read(reading: Reading) -> list[list[Relation]]:
        return [reading.chain(sides, ops) for sides, ops, _ in said.claims]

    for found in premises(
        said, [side for claim in said.claims for side in claim.sides], model, given, notation
    ):
        for reading, chains in explore(read, found.context, None, found.settled):
            links = [[Interpretation(reading, link) for link in chain] for chain in chains]
            in_claim = frozenset().union(*(link.rows for chain in chains for link in chain))
            yield from (_Trial(found, facts, links, using) for facts in _ways_to_suppose(found, in_claim))


def _decide(
    said: Assertions, model: Model | None, given: Any, using: Sequence[Any], notation: str | Notation | None
) -> Verdict:
    problem = MatrixProblem(said, [], model, given, notation)
    if problem.is_about_matrices:
        return problem.decide(using)
    trials = _trials(said, model, given, using, notation)
    first = next(trials)
    if fault := first.links[0].index_fault:
        raise Unreadable(fault)
    if first.holds() and not first.links[0].reading.usages - {Usage.ORDINARY}:
        return _proved(first)
    verdict = _not_proved(first)
    try:
        for trial in trials:
            if trial.links[0].index_fault or (
                trial.links[0].reading.lost and not first.links[0].reading.lost
            ):
                continue
            if trial.holds() and not trial.links[0].reading.usages - {Usage.ORDINARY}:
                return _proved(trial)
            if verdict.status == "refuted" and trial.may_hold():
                does = "holds" if trial.holds() else "may hold"
                reason = f"it fails as usually read, and {does} as follows"
                verdict = noting(undecided(verdict, reason), trial.notes)
    except TooManyReadings as limit:
        return undecided(verdict, str(limit))
    return verdict


def _not_proved(trial: _Trial) -> Verdict:
    """The verdict of a link that is refuted, or failing that of one that is undecided."""
    verdicts = list(map(trial.verdict, trial.links))
    link, verdict = trial.links[worst(verdicts)], verdicts[worst(verdicts)]
    if verdict:
        verdict = undecided(verdict, "it cannot be read as usual, and holds as follows")
    if verdict.status == "refuted" and (doubt := _undefined(link, trial.premises)):
        return undecided(verdict, doubt)
    return noting(verdict, trial.notes)


def _undefined(link: Interpretation, found: Premises) -> str:
    """Why a failure says nothing: a symbol on one side only has been given no meaning."""
    reading, claim = link
    unweighted = ROLES["w"] in reading.words and link.model.weight == 1
    supposed = [side for fact in found.given for side in (fact.lhs, fact.rhs)]
    for symbol in sorted(reading.free | ({w} if unweighted else set()), key=str):
        is_on_one_side = _mentions(claim.lhs, symbol) != _mentions(claim.rhs, symbol)
        if is_on_one_side and not any(
            _mentions(side, symbol) for side in (*supposed, *link.model.setting.formulas)
        ):
            return f"{symbol.label} is not defined"
    for node in reading.guessed:
        if key(node).startswith("sigma_"):
            return f"{node} may be the population's, and is not defined"
    if lost_sigma(found.passed, link.model, claim):
        return "the stated variance is not written with σ, so it does not say what σ is"
    return f"{next(iter(reading.counts))} is not defined" if reading.counts else ""


def _mentions(side: Expression, symbol: Expression) -> bool:
    return any(symbol in (part, getattr(part, "column", None)) for part in contents(side))


def _proved(trial: _Trial) -> Verdict:
    verdict = joined([list(map(trial.verdict, chain)) for chain in trial.chains])
    counts = [f"taking {letter} = {count}" for letter, count in trial.links[0].reading.counts.items()]
    return noting(verdict, [*trial.notes, *counts]) if verdict else verdict
