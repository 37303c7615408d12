"""A result applied to other columns, as when "the same argument with y in place of x" is cited."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from slr_sym import oracle
from slr_sym.errors import InputError
from slr_sym.kernel import Undecided
from slr_sym.language import nodes as node
from slr_sym.language.nodes import Expression, Relation, free_indices, rows, substitute
from slr_sym.language.setting import Setting
from slr_sym.language.walk import contents, rewrite, written
from slr_sym.proof.rearranging import on_other_data

MAX_RENAMINGS = 64


def on_other_columns(fact: Relation, claim: Relation, setting: Setting) -> Iterator[Relation]:
    """Each true instance of the equation whose left side is in the claim, in the claim's own names."""
    both = Relation(claim.gap, "=", fact.gap)
    example = next(oracle.examples(both, setting, seed=1), None) if fact.op == "=" else None
    if example is None:
        return
    # Names are matched by their values on one data set. The step is then checked against the instance.
    evaluator = oracle.Evaluator(example.data, setting)
    present = [
        part
        for part in dict.fromkeys((*written(claim.lhs), *written(claim.rhs)))
        if isinstance(part, node.Term)
    ]

    def agree(first: Expression, second: Expression) -> bool:
        with suppress(oracle.NoValue):
            return evaluator.compare("=", evaluator.value(first), evaluator.value(second))
        return False

    def is_same(first: Expression, second: Expression) -> bool:
        """Two sums must agree term by term, since many different ones come to 0 or 1."""
        if isinstance(first, node.Total) and isinstance(second, node.Total):
            return all(
                is_same(*(substitute(each.body, {each.index: node.term(row)}) for each in (first, second)))
                for row in (1, 2)
            )
        return free_indices(rows(first)) == free_indices(rows(second)) and agree(first, second)

    def in_claim(value: Expression) -> Expression | None:
        if value in present:
            return value
        return next((part for part in present if is_same(part, value)), None)

    def renamed(part: Expression) -> Expression:
        if not isinstance(part, node.Named | node.Entry) or part.definition is None:
            return part
        found = in_claim(part)
        return rewrite(part.definition, renamed) if found is None else found

    data = [column for column in _columns(fact) if column.formula is None]
    for choice in itertools.islice(itertools.product(_columns(claim), repeat=len(data)), MAX_RENAMINGS):
        if list(choice) != data:
            with suppress(Undecided, InputError):
                left, right = (
                    on_other_data(s, dict(zip(data, choice, strict=True)), "*") for s in (fact.lhs, fact.rhs)
                )
                if (subject := in_claim(left)) is not None and agree(left, right):
                    yield Relation(subject, "=", rewrite(right, renamed))


def _columns(fact: Relation) -> list[node.Column]:
    """Those that could be data, and so are not made from an estimate. Derived ones come first."""
    columns = dict.fromkeys(part.column for part in contents(fact.gap) if isinstance(part, node.Entry))
    plain = [
        column
        for column in columns
        if column.formula is None
        or all(part.shown for part in contents(column.formula) if isinstance(part, node.Named))
    ]
    return sorted((column for column in plain if column.arity == 1), key=lambda c: c.formula is None)
