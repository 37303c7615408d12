"""Single claims and expressions given as LaTeX, read in the ordinary model with no document around them."""

from __future__ import annotations

import re
from dataclasses import replace

from slr_sym import kernel
from slr_sym.checker import conventions
from slr_sym.checker.judging.attempts import Attempt, Claim, attempts
from slr_sym.checker.limits import Unreadable
from slr_sym.checker.meaning.columns import SAME_ROW
from slr_sym.checker.meaning.context import Context, Definition, Pin, Place
from slr_sym.checker.meaning.naming import STANDARD_ERRORS
from slr_sym.checker.meaning.symbols import Slot, head, key, symbols_in
from slr_sym.checker.meaning.vocabulary import ORDINARY, ROLES, Regression, coefficient_roles
from slr_sym.checker.reading.chains import Chain, Link, chains
from slr_sym.checker.reading.documents import lone_formula
from slr_sym.checker.reading.syntax import Node
from slr_sym.errors import InputError
from slr_sym.language.nodes import Expression, Index, Relation
from slr_sym.language.setting import w
from slr_sym.language.walk import contents
from slr_sym.proof.model import Model
from slr_sym.proof.verdict import Verdict

_RELATIONS = ("=", "!=", "<", "<=", ">", ">=")
_ROWS = re.compile(r"\(?(?:([i-m]) (!?=) ([i-m])|(?:(?:[i-m](?: = 1)?|[2nN]|\\dots)(?:, )?)+)\)?")
_OPEN = {"t", "bare", "slash", "reach", "index", "pairs", "spread"}  # readings that are all in common use
_CONVENTIONS = {"SSR", "hat sigma", "tilde sigma"}  # symbols that books disagree about


def read_expression(text: str) -> Expression:
    """The expression that some LaTeX stands for, in its likeliest reading. Raises `InputError`."""
    try:
        found = chains([lone_formula(text)])
        if len(found) != 1 or found[0].links:
            raise Unreadable("it must be one expression, with no relation sign")
        tree = _trees(found[0])[0]
        attempt = next(attempts(Claim(tree, "=", tree), _context([tree], None)))
        _require_indices(attempt)
    except Unreadable as problem:
        raise InputError(f"cannot read {text[:80]}: {problem}") from None
    return attempt.relation.lhs


def prove_latex(text: str, model: Model | None = None) -> Verdict:
    """Decide a claim, or a chain of them. SE may be true or estimated, but the same throughout."""
    try:
        claims, given, defined = _claims(text)
        context = _context([side for claim in claims for side in (claim.left, claim.right)], model)
        context.learned, verdicts = defined, []
        for se in range(len(STANDARD_ERRORS)):
            links = [_decide(claim, context, given, se) for claim in claims]
            verdicts.append(_whole(links))
            if verdicts[-1] or not any("SE" in attempt.reading.asked for attempt, _ in links):
                break
    except Unreadable as problem:
        return Verdict("undecided", reason=str(problem))
    return min(verdicts, key=lambda verdict: ("proved", "undecided", "refuted").index(verdict.status))


def _trees(chain: Chain) -> list[Node]:
    for side in chain.sides:
        if side.tree is None:
            raise Unreadable(side.problem)
    return [side.tree for side in chain.sides if side.tree]


def _claims(text: str) -> tuple[list[Claim], list[Relation], dict[Slot, Definition]]:
    """The links to prove, any i ≠ j that qualifies them, and what a "where" clause defines."""
    claims: list[Claim] = []
    given: list[Relation] = []
    defined: dict[Slot, Definition] = {}
    for chain in chains([lone_formula(text)]):
        trees, lead = _trees(chain), chain.lead.strip()
        spelled = " ".join([str(trees[0]), *(f"{link.sign.text} {link.right.tree}" for link in chain.links)])
        if claims and (rows := _ROWS.fullmatch(spelled)):
            given += [Relation(Index(rows[1]), rows[2], Index(rows[3]))] if rows[1] else []
            continue
        named = head(trees[0]) if len(trees) == 2 and chain.links[0].sign.text in ("=", ":=") else None
        if claims and named and (lead in ("where", "with") or (lead == "and" and defined)):
            defined[named.slot] = Definition(named, trees[1], Place())
            continue
        if lead not in ("", "and"):
            raise Unreadable("words and implications cannot be read: give equations or inequalities only")
        if not chain.links:
            raise Unreadable(f"{trees[0]} is not an equation or an inequality")
        for link, left, right in zip(chain.links, trees, trees[1:], strict=False):
            if (
                link.sign.text == "in"
                and link.written.count(r"\in")
                and right.text == "["
                and len(right.parts) == 2
            ):
                claims += [Claim(right.parts[0], "<=", left), Claim(left, "<=", right.parts[1])]
            else:
                claims.append(Claim(left, _sign(link), right))
    if not claims:
        raise Unreadable("it holds no equation or inequality")
    return claims, given, defined


def _sign(link: Link) -> str:
    if (op := link.sign.text.lstrip(":")) not in _RELATIONS:
        raise Unreadable("only equations and inequalities can be decided")
    return op


def _context(trees: list[Node], model: Model | None) -> Context:
    keys = {key(symbol) for tree in trees for symbol in symbols_in(tree)}
    roles = conventions.size_roles(trees) | conventions.first_roles([], keys) | {"u": "error"}
    context = Context(roles=roles | _lettered_estimates(keys, key(trees[0])), alone=True)
    if keys & {"hat u_i", "SST_x"}:  # Wooldridge's symbols, in which SSR is the residual sum
        context.pins["SSR"] = Pin(1, Place())
    if model is not None and model is not ORDINARY.model:
        context.regression = Regression(model)
        context.roles |= coefficient_roles(beta0="beta_0", beta1="beta_1", beta2="beta_2")
    return context


def _lettered_estimates(keys: set[str], subject: str) -> dict[str, str]:
    """Other books' estimates. Plain a and b are any constants, unless the claim is a formula for the line."""
    if not any(re.search(r"alpha|beta|b_\d", spelled) for spelled in keys):
        plain = [("a", "b")] * bool(re.fullmatch("[ab]|hat [yY](_.)?", subject))
        for pair in [("hat a", "hat b"), ("hat theta_0", "hat theta_1"), ("B_0", "B_1"), *plain]:
            if keys.intersection(pair):
                return dict(zip(pair, ("intercept", "slope"), strict=True))
    return {}


def _require_indices(attempt: Attempt) -> None:
    reading = attempt.reading
    if reading.lost and (reading.choices.get("bare") != SAME_ROW or "free index" in reading.seen):
        raise Unreadable(f"{reading.lost[0]} has lost its index")


def _decide(claim: Claim, context: Context, given: list[Relation], se: int) -> tuple[Attempt, Verdict]:
    """One link's verdict. If its usual reading fails and another holds, it is undecided."""
    first, *others = attempts(claim, context, settled={"SE": se})
    _require_indices(first)
    verdict = first.verdict(given)
    if verdict:
        return first, verdict
    for other in others:
        if not other.reading.lost and other.holds(given, thorough=True):
            departures = {
                family.split(" of ")[0] for family, k in other.reading.choices.items() if k and family != "SE"
            }
            if departures <= _OPEN:
                return other, other.verdict(given)
            if departures <= _OPEN | _CONVENTIONS and all(
                other.reading.choices.get(f, 0) < 2 for f in _CONVENTIONS
            ):
                return other, Verdict(
                    "undecided", first.relation, "it fails as usually read, and holds as follows"
                )
    sides = (first.relation.lhs, first.relation.rhs)
    undefined = first.reading.free | (
        {w} if ROLES["w"] in first.reading.words and first.model.weight == 1 else set()
    )
    unknown = [s for s in undefined if not all(_mentions(side, s) for side in sides)]
    if verdict.status == "refuted" and (unknown or first.reading.counts):
        return first, Verdict("undecided", first.relation, first.reading.doubts[0])
    return first, verdict


def _mentions(side: Expression, symbol: Expression) -> bool:
    return any(symbol in (part, getattr(part, "column", None)) for part in contents(side))


def _whole(links: list[tuple[Attempt, Verdict]]) -> Verdict:
    verdicts = [verdict for _, verdict in links]
    worst = max(verdicts, key=lambda verdict: ("proved", "undecided", "refuted").index(verdict.status))
    if worst and len(verdicts) > 1:
        worst = _joined(verdicts)
    notes = dict.fromkeys(
        note for attempt, verdict in links if worst or verdict is worst for note in attempt.notes()
    )
    return replace(worst, reason="; ".join(filter(None, [worst.reason, *notes])))


def _joined(verdicts: list[Verdict]) -> Verdict:
    """One verdict that carries the conditions and assumptions of every link."""
    theorems = [verdict.theorem for verdict in verdicts if verdict.theorem]
    try:
        whole = kernel.chain(theorems)
    except kernel.Undecided:  # several statements: the last is proved with the others as lemmas
        last = theorems[-1]
        others = [theorem for theorem in theorems[:-1] if theorem.setting == last.setting]
        whole = kernel.prove(last.statement, last.setting, last.given, others)
    return Verdict("proved", whole.statement, f"all {len(verdicts)} links hold", whole)
