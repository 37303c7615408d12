"""The findings as a lecturer reads them: what to mend, what to look at, and how much was checked at all."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from slr_sym.checker.findings import Finding, Status

_LISTED = 12  # further lines that are named under one conditional link


def report(findings: Sequence[Finding], everything: bool = False) -> str:
    """The mistakes, then each kind of conditional link once, then the counts. Or else every link in order."""
    shown = map(str, findings) if everything else _notable(findings)
    counts = Counter(finding.status for finding in findings)
    total = f"{_links(len(findings))}: " + ", ".join(f"{counts[status]} {status}" for status in Status)
    return "\n".join([*shown, *_warning(counts), total])


def _links(count: int) -> str:
    return f"{count} link{'s' * (count != 1)}"


def _notable(findings: Sequence[Finding]) -> Iterator[str]:
    yield from (f"{finding}\n" for finding in findings if finding.status.is_mistake)
    alike: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.status is Status.CONDITIONAL:
            is_special_case = "\n" not in finding.detail  # or else it has a counterexample of its own
            case = re.split("; (?:provided|assuming|reading)", finding.detail)[0]
            alike[finding.file, case if is_special_case else str(finding)].append(finding)
    for first, *others in alike.values():
        lines = list(dict.fromkeys(str(finding.line) for finding in others))
        named = ", ".join(lines[:_LISTED]) + ", ..." * (len(lines) > _LISTED)
        more = f"\n    likewise {_links(len(others))}, on line{'s' * (len(lines) > 1)} {named}"
        yield f"{first}{more if others else ''}\n"


def _warning(counts: Counter[Status]) -> list[str]:
    """So that silence is not taken for a pass."""
    undecided, claims = counts[Status.UNDECIDED], counts.total() - counts[Status.DEFINITION]
    if not counts:
        return ["Nothing was checked: no equation or inequality was found."]
    if not claims:
        return ["Nothing was checked: every link was taken for a definition or for data."]
    if not undecided:
        return []
    share = (
        "Nothing was checked. " if undecided == claims else "Little was checked. " * (2 * undecided > claims)
    )
    return [f"{share}Not judged, and so possibly wrong: {undecided} of {claims} claims. --all shows which."]
