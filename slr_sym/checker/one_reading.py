"""Holding the links of a chain to one reading, so that a term means the same in both links that it joins."""

from __future__ import annotations

from dataclasses import replace

from slr_sym.checker.evidence import Evidence, Support
from slr_sym.checker.findings import Status
from slr_sym.checker.placed_link import Nature
from slr_sym.checker.rules import Ruling, rule_on
from slr_sym.reader.meaning.choices import UNKNOWNS, Question


def _support(ruling: Ruling) -> Support | None:
    evidence = ruling.evidence
    holds = ruling.status in (Status.PROVED, Status.CONDITIONAL) and evidence.nature is Nature.CLAIM
    return evidence.support if holds and evidence.is_readable else None


class ChainReading:
    """The rulings on a chain's links so far, and the choices that those which hold have settled."""

    def __init__(self) -> None:
        self.rulings: list[Ruling] = []
        self._settled: dict[Question, int] = {}

    def place(self, evidence: Evidence) -> Evidence:
        """The evidence for the next link, bound by what is settled."""
        proved = self.rulings and self.rulings[-1].status is Status.PROVED
        joined = proved and self.rulings[-1].evidence.claim.right is evidence.claim.left
        return replace(
            evidence, settled=dict(self._settled), previous=self.rulings[-1].evidence if joined else None
        )

    def add(self, ruling: Ruling) -> None:
        """Take the next link's ruling. If it fails, another reading of the whole chain may yet hold."""
        evidence = ruling.evidence
        is_claim = evidence.nature is Nature.CLAIM and evidence.is_readable
        is_bound = is_claim and any(question != UNKNOWNS for question in self._settled)
        if is_bound and ruling.status is not Status.PROVED and self._reread(ruling):
            return
        self._append(ruling)
        if is_claim and evidence.first.reading.unknown_estimates:
            self._settled[UNKNOWNS] = 1

    def _append(self, ruling: Ruling) -> None:
        self.rulings.append(ruling)
        if support := _support(ruling):
            self._settled |= support.link.reading.taken

    def _reread(self, ruling: Ruling) -> bool:
        """Adopt a reading under which this link holds, if the earlier ones lose nothing by it."""
        kept = {question: option for question, option in self._settled.items() if question == UNKNOWNS}
        unbound = rule_on(replace(ruling.evidence, settled=kept, previous=None))
        support = _support(unbound)
        if support is None or (_support(ruling) and unbound.status is not Status.PROVED):
            return False
        trial = ChainReading()
        trial._settled = kept | support.link.reading.taken
        for earlier in self.rulings:
            again = rule_on(trial.place(earlier.evidence)) if _support(earlier) else earlier
            if again.status is not earlier.status:
                return False
            trial._append(again)
        trial._append(rule_on(trial.place(ruling.evidence)))
        self.rulings, self._settled = trial.rulings, trial._settled
        return True
