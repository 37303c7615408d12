"""The comment that silences one finding."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from slr_sym.checker.findings import Finding, Status
from slr_sym.reader.latex.formulas import Formula, SourceText

_COMMENT = re.compile(r"(?:%|<!--)[ \t]*slr-sym:[ \t]*ignore\b")


def silenced(findings: Iterable[tuple[Formula, Finding]]) -> Iterator[Finding]:
    """A comment covers the first mistake on its line or, if it stands alone, in the formula that follows."""
    comments: dict[SourceText, list[tuple[int, int, bool]]] = {}
    for formula, finding in findings:
        source = formula.source
        if source not in comments:
            comments[source] = list(_comments(source))
        if finding.status.is_mistake:
            for comment in comments[source]:
                offset, line, alone = comment
                leads = alone and formula.after <= offset <= formula.end and line <= finding.line
                if leads or (line == finding.line and not alone):
                    comments[source].remove(comment)
                    finding = replace(finding, status=Status.UNDECIDED, detail=f"silenced on line {line}")
                    break
        yield finding


def is_silenced(source: SourceText, offset: int) -> bool:
    """Whether the comment stands on the same line."""
    return any(line == source.line(offset) for _, line, _ in _comments(source))


def _comments(source: SourceText) -> Iterator[tuple[int, int, bool]]:
    for found in _COMMENT.finditer(source.text):
        start = found.start()
        yield (
            start,
            source.line(start),
            not source.line_up_to(start, 200).strip(),
        )
