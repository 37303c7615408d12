"""The formulas inside statements that are not equations: β̂ ~ N(mean, variance), and β̂ ± t · SE.

Their means, variances and degrees of freedom can be refuted. The law itself is never called proved.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from slr_sym.checker.findings import Status
from slr_sym.checker.judging.attempts import Claim
from slr_sym.checker.judging.deciding import Decision, Outcome
from slr_sym.checker.meaning.symbols import key, unscripted
from slr_sym.checker.reading.syntax import Node, factors, name, product, sub, terms

Decide = Callable[[Claim], Decision]


def _of(operator: Node, operand: Node) -> Node:
    return product(operator, Node("brackets", "(", (operand,)))


def _letter(node: Node) -> str:
    return key(unscripted(node))


def is_normal(law: Node) -> bool:
    return bool(re.fullmatch("N|NID|(?i:norm(al)?)", _letter(factors(law)[0])))


def _parameters(law: tuple[Node, ...]) -> list[Node]:
    """What a law's subscript and brackets hold, without labels such as df =."""
    scripts = [part.parts[1] for part in law[0].walk() if part.kind == "sub"][:1]
    found = [item for script in scripts for item in (script.parts if script.kind == "items" else [script])]
    found += [item for part in law[1:2] if part.kind == "brackets" for item in part.parts]
    found = [item.parts[1] if item.kind == "relation" else item for item in found]
    return [item.parts[0] if item.kind == "brackets" else item for item in found]


def _mistake(decide: Decide, *alternatives: Claim, what: str) -> Outcome | None:
    """The refutation of the first claim, if none of them can be meant."""
    decisions = [decide(claim) for claim in alternatives]
    if any(decision.favourable().status is not Status.UNDECIDED for decision in decisions):
        return None
    for decision in decisions:
        found = decision.outcome()
        if found.status is Status.REFUTED and (len(decisions) == 1 or "it holds as" in found.detail):
            return found._replace(detail=f"{what}: {decision.claim}\n{found.detail}")
    return None


def _freedom(decide: Decide, subject: Node, law: tuple[Node, ...]) -> Outcome | None:
    """A t or F built on a coefficient has the residuals' degrees of freedom."""
    stated = [item for item in _parameters(law) if terms(item)[0].text in ("n", "N")]
    if len(stated) != 1 or not re.fullmatch(r"[nN]( - \d)?", str(stated[0])):
        return None
    decision = decide(Claim(name("df"), "=", stated[0]))
    about = next(decision.readings(Claim(subject, "=", subject)), None)
    found = decision.favourable()
    if not about or "telling" not in about.reading.seen or decision.context.foreign or decision.doubts:
        return None
    if found.status is not Status.UNDECIDED or found.attempt is None:
        return None
    return Outcome(Status.REFUTED, f"the degrees of freedom are {found.attempt.model.df}, not {stated[0]}")


def distribution(claim: Claim, decide: Decide) -> Outcome:
    subject, law = claim.left, factors(claim.right)
    parameters, mistake = _parameters(law), None
    decision = decide(claim)
    about = next(decision.readings(Claim(subject, "=", subject)), None)
    if (
        about is None
        or not (
            "telling" in about.reading.seen
            or (decision.in_scope and about.reading.notes and not about.reading.doubts)
        )
        or len(law) > 2
    ):
        return Outcome(Status.UNDECIDED, "a distribution cannot be checked")
    if is_normal(claim.right) and len(parameters) == 2:
        spreads = (Claim(_of(name(operator), subject), "=", parameters[1]) for operator in ("Var", "SD"))
        mistake = _mistake(
            decide, Claim(_of(name("E"), subject), "=", parameters[0]), what="its mean is wrong"
        )
        mistake = mistake or _mistake(decide, *spreads, what="its spread is wrong")
    elif _letter(law[0]) == "chi" and len(parameters) == 1:
        mean = Claim(_of(name("E"), subject), "=", parameters[0])
        mistake = _mistake(decide, mean, what="its degrees of freedom are not its mean")
    elif _letter(law[0]) in ("t", "T", "F"):
        mistake = _freedom(decide, subject, law)
    return mistake or Outcome(
        Status.UNDECIDED, "a distribution is cited, not proved; nothing in it was found wrong"
    )


def interval(side: Node | None, decide: Decide) -> Outcome | None:
    """A mistake in estimate ± quantile · standard error."""
    if side is None or side.kind != "sum" or side.parts[-1].text != r"\pm":
        return None
    centre = side.parts[0] if len(side.parts) == 2 else side.having(*side.parts[:-1])
    margin = [part for part in factors(side.parts[-1].parts[0]) if part.text != "*"]
    if (_letter(margin[0]) not in ("t", "T", "z") and margin[0].kind != "number") or len(margin) < 2:
        return None
    width = 2 if margin[1].kind == "brackets" and margin[0].kind != "number" else 1
    if _letter(margin[0]) in ("t", "T") and (wrong := _freedom(decide, centre, tuple(margin[:width]))):
        return wrong
    if not any(part.kind == "root" for factor in margin[width:] for part in factor.walk()):
        return None
    predicted = Node("sum", "", (centre, Node("signed", "+", (sub(name(r"\epsilon"), name("0")),))))

    def doubting(claim: Claim) -> Decision:
        decision = decide(claim)
        decision.doubts.append("the interval may be of another kind")
        return decision

    claims = (
        Claim(_of(name("SE"), subject), "=", product(*margin[width:])) for subject in (centre, predicted)
    )
    return _mistake(doubting, *claims, what="its standard error is wrong")
