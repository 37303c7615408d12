"""What the residual checks found, in words."""

from collections.abc import Iterator

from slr_sym.document.blocks import Block, Paragraph, SmallPrint
from slr_sym.document.printer import Numeral
from slr_sym.document.prose import Emphasis, Prose, joined, listed, prose, say
from slr_sym.language.nodes import Phrase
from slr_sym.worked.numerals import numeral
from slr_sym.worked.residual_checks import FEWEST_ROWS, Fault, Symptom
from slr_sym.worked.values import OnData

_IN_SHORT = {
    Fault.CURVE: "the residuals curve",
    Fault.FAN: "the residuals fan out",
    Fault.OUTLIER: "one point lies far from the line",
    Fault.LEVERAGE: "one point decides the slope",
    Fault.RUNS: "the residuals come in runs",
}
_AMONG_MANY = {
    Fault.OUTLIER: "one point lies far from the fit",
    Fault.LEVERAGE: "one point decides a coefficient",
}
_TESTS = {
    Fault.CURVE: "t test of an added square term",
    Fault.FAN: "Breusch-Pagan test",
    Fault.OUTLIER: "largest studentised residual, with Bonferroni's correction",
    Fault.RUNS: "t test of that correlation",
}


def _percent(share: float) -> str:
    return "over 99%" if share > 0.99 else f"{share:.0%}"


def _in_short(finding: Symptom, data: OnData) -> str:
    return (_IN_SHORT if data.has_one_predictor else _IN_SHORT | _AMONG_MANY)[finding.fault]


def _seen(finding: Symptom, data: OnData) -> Prose:
    """What the plot shows, how large it is, and which assumption it breaks."""
    size, across = finding.size, data.x_name if data.has_one_predictor else "fitted values"
    match finding.fault:
        case Fault.CURVE if not data.has_one_predictor:
            form = "The mean is not linear: a squared fitted value would remove {} of their sum of squares."
            return say(form, _percent(size))
        case Fault.LEVERAGE if not data.has_one_predictor:
            return say("Its predictors are so unusual that the fit must pass close to it.")
        case Fault.CURVE:
            form = "The mean is not a straight line: a parabola would remove {} of their sum of squares."
            return say(form, _percent(size))
        case Fault.FAN:
            wide, narrow = ("high", "low") if size > 1 else ("low", "high")
            ratio = max(size, 1 / size) if size else float("inf")
            times = "over 100" if ratio > 100 else Numeral(numeral(ratio, 2))
            form = "The variance is not constant: they spread {} times as widely at {} {} as at {}."
            return say(form, times, wide, across, narrow)
        case Fault.OUTLIER:
            return say(
                "It alone accounts for {} of the scatter, which normal errors would not do.", _percent(size)
            )
        case Fault.LEVERAGE:
            return say("It lies so far out in {} that the line must pass close to it.", across)
    form = "Neighbours in {} have correlation {}: the errors are correlated, or the mean is not a line."
    return say(form, across, Numeral(numeral(size, 2)))


def _test(finding: Symptom) -> Prose:
    if finding.p is None:
        return say("leverage {}", Numeral(numeral(finding.size, 2)))
    is_tiny = finding.p < 0.001
    return say("{}, {}", _TESTS[finding.fault], Phrase("p < 0.001" if is_tiny else f"p = {finding.p:.3f}"))


def caution(data: OnData, doubted: str) -> Prose:
    """A sentence to stand beside a number that rests on the assumptions, if the user's data break them."""
    found = data.symptoms if data.sample.is_own and not data.sample.tidy else ()
    if not found:
        return Prose()
    subject, clauses = "the residuals ", [_in_short(each, data) for each in found]
    verbs = [each.removeprefix(subject) for each in clauses if each.startswith(subject)]
    others = [each for each in clauses if not each.startswith(subject)]
    clauses = [subject + listed(verbs).words, *others] if verbs else others
    return say("In these data {}, so do not trust {}.", listed(clauses), doubted)


def verdict(data: OnData, doubted: str, with_p_values: bool) -> Iterator[Block]:
    """What the residuals say of the model. `doubted` names what the lecture has built on it, if anything."""
    found = data.symptoms
    for finding in found:
        headline = Emphasis(f"{_in_short(finding, data).capitalize()}.")
        yield Paragraph(joined(" ", [headline, _seen(finding, data)]))
    if found:
        is_curved = found[0].fault is Fault.CURVE
        fit = "The line" if data.has_one_predictor else "This fit"
        line = f"{fit} is a poor summary of these data." if is_curved else ""
        why = "hang on that point" if found[0].fault is Fault.LEVERAGE else "assume otherwise"
        rest = f"{doubted[:1].upper()}{doubted[1:]} {why}, so they cannot be trusted here."
        if line or doubted:
            yield Paragraph(joined(" ", [line, rest if doubted else ""]))
        if with_p_values:
            yield SmallPrint(say("Diagnostics: {}.", joined("; ", map(_test, found))))
    elif data.df < FEWEST_ROWS - 2:
        yield Paragraph(prose("With so few points, the residuals can say little about the model."))
    else:
        runs = ", runs" if data.has_one_predictor else ""
        checks = f"Checks for a curve, a fan{runs} and a wild point find nothing clear."
        yield Paragraph(prose(f"{checks} That does not prove the model right."))
