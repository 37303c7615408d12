"""The verdict on some LaTeX, from the verdicts on its links and the words that say how it was read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from slr_sym import kernel
from slr_sym.kernel import random_rows
from slr_sym.proof.verdict import Verdict, require_example


def joined(chains: Sequence[Sequence[Verdict]]) -> Verdict:
    """For links that are all proved, one theorem, which carries the conditions and assumptions of each."""
    first, *more = (verdict for chain in chains for verdict in chain)
    if not more:
        return first
    theorems = [[verdict.theorem for verdict in chain if verdict.theorem] for chain in chains]
    try:
        *others, whole = (kernel.chain(chain) if len(chain) > 1 else chain[0] for chain in theorems)
        if others and whole.setting.predictors != "fixed":
            whole = random_rows.alongside(whole, others)
        elif others:
            whole = kernel.prove(whole.statement, whole.setting, (), [*others, whole])
        require_example(whole)
    except kernel.Undecided as problem:
        return Verdict("undecided", reason=f"each link holds by itself, but {problem}")
    verdict = Verdict("proved", whole.statement, f"all {1 + len(more)} links hold", whole, model=first.model)
    return replace(verdict, links=tuple(link for chain in theorems for link in chain))


def worst(verdicts: Sequence[Verdict]) -> int:
    """The place of one that is refuted, or failing that of one that is undecided."""
    ranks = [("proved", "undecided", "refuted").index(verdict.status) for verdict in verdicts]
    return ranks.index(max(ranks))


def undecided(verdict: Verdict, reason: str) -> Verdict:
    """The same claim, undecided for a reason."""
    return Verdict("undecided", verdict.claim, reason, model=verdict.model)


def noting(verdict: Verdict, notes: Sequence[str]) -> Verdict:
    """The verdict, with more in its reason."""
    return replace(verdict, reason="; ".join(filter(None, dict.fromkeys([verdict.reason, *notes]))))
