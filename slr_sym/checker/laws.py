"""The formulas inside statements that are not equations: β̂ ~ N(mean, variance), and β̂ ± t · SE.

Their means, variances and degrees of freedom can be refuted. The law itself is never called proved.
"""

from __future__ import annotations

import re
from dataclasses import replace

from slr_sym.checker.evidence import Evidence
from slr_sym.checker.placed_link import Nature
from slr_sym.checker.rules import Ground, rule_on
from slr_sym.reader.assumptions import is_normal, law_parameters
from slr_sym.reader.latex.symbols import called, key, unscripted
from slr_sym.reader.latex.syntax import Node, factors, name, product, sub, terms
from slr_sym.reader.meaning.choices import Trait
from slr_sym.reader.readings import Claim, likeliest


def _letter(node: Node) -> str:
    return key(unscripted(node))


def _refuted(place: Evidence, *alternatives: Claim, what: str) -> Evidence | None:
    """The evidence against one of the claims, if none of them can be meant."""
    rulings = [rule_on(place.about(claim)) for claim in alternatives]
    if any(ruling.evidence.is_readable and ruling.evidence.support for ruling in rulings):
        return None
    for ruling in rulings:
        if ruling.ground is Ground.FAILS and (len(rulings) == 1 or ruling.evidence.slip):
            return replace(ruling.evidence, remark=f"{what}: {ruling.evidence.claim}")
    return None


def _wrong_freedom(place: Evidence, subject: Node, law: tuple[Node, ...]) -> Evidence | None:
    """A t or F built on a coefficient has the residuals' degrees of freedom."""
    stated = [item for item in law_parameters(law) if terms(item)[0].text in ("n", "N")]
    if len(stated) != 1 or not re.fullmatch(r"[nN]( - \d)?", str(stated[0])):
        return None
    about, count = (
        likeliest(subject, place.context),
        place.about(Claim(name("df"), "=", stated[0])).where_meant(),
    )
    if not about or Trait.TELLING not in about.reading.traits or place.around.foreign:
        return None
    if not count.is_readable or count.support:
        return None
    return place.found_to_be(
        Nature.WRONG_FREEDOM, f"the degrees of freedom are {count.first.model.df}, not {stated[0]}"
    )


def distribution(place: Evidence) -> Evidence:
    """The evidence against some part of a law, or else the law as cited."""
    subject, law = place.claim.left, factors(place.claim.right)
    parameters, about = law_parameters(law), likeliest(subject, place.context)
    if about is None or len(law) > 2:
        return place.found_to_be(Nature.LAW)
    reading, fault = about.reading, None
    if not (Trait.TELLING in reading.traits or (place.in_scope and reading.notes and not reading.doubts)):
        return place.found_to_be(Nature.LAW)
    if is_normal(place.claim.right) and len(parameters) == 2:
        spreads = (Claim(called(operator, subject), "=", parameters[1]) for operator in ("Var", "SD"))
        fault = _refuted(place, Claim(called("E", subject), "=", parameters[0]), what="its mean is wrong")
        fault = fault or _refuted(place, *spreads, what="its spread is wrong")
    elif _letter(law[0]) == "chi" and len(parameters) == 1:
        mean = Claim(called("E", subject), "=", parameters[0])
        fault = _refuted(place, mean, what="its degrees of freedom are not its mean")
    elif _letter(law[0]) in ("t", "T", "F"):
        fault = _wrong_freedom(place, subject, law)
    return fault or place.found_to_be(
        Nature.LAW, "a distribution is cited, not proved; nothing in it was found wrong"
    )


def interval(side: Node, place: Evidence) -> Evidence | None:
    """The evidence of a mistake in estimate ± quantile · standard error."""
    if side.kind != "sum" or side.parts[-1].text != r"\pm":
        return None
    centre = side.parts[0] if len(side.parts) == 2 else side.having(*side.parts[:-1])
    margin = [part for part in factors(side.parts[-1].parts[0]) if part.text != "*"]
    if (_letter(margin[0]) not in ("t", "T", "z") and margin[0].kind != "number") or len(margin) < 2:
        return None
    width = 2 if margin[1].kind == "brackets" and margin[0].kind != "number" else 1
    if _letter(margin[0]) in ("t", "T") and (wrong := _wrong_freedom(place, centre, tuple(margin[:width]))):
        return wrong
    if not any(
        part.kind == "root" or key(part).lower() == "s_xx"
        for factor in margin[width:]
        for part in factor.walk()
    ):
        return None
    predicted = Node("sum", "", (centre, Node("signed", "+", (sub(name(r"\epsilon"), name("0")),))))
    claims = (Claim(called("SE", subject), "=", product(*margin[width:])) for subject in (centre, predicted))
    return _refuted(
        place.doubting("the interval may be of another kind"), *claims, what="its standard error is wrong"
    )
