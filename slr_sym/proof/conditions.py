"""A theorem's conditions as a reader would say them: Sxx > 0, n > 2."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from slr_sym import kernel
from slr_sym.kernel.signs import evident_sign
from slr_sym.language import nodes as node
from slr_sym.language.nodes import ZERO, Expression, Relation, n
from slr_sym.language.setting import Setting


def readable(
    conditions: Sequence[Relation], setting: Setting, given: Sequence[Relation] = ()
) -> tuple[Relation, ...]:
    """Conditions that, with the hypotheses, imply all of these."""
    kept: list[Relation] = []
    least_n = 0
    for part in dict.fromkeys(part for condition in conditions for part in _simple(condition)):
        if part.lhs == n and part.rhs.is_Integer:
            least_n = max(least_n, int(part.rhs) + (part.op != ">="))
        elif not _follows(part, setting, (*given, *kept)):
            is_size = part.op == "!=" and _follows(Relation(part.lhs, ">=", ZERO), setting, (*given, *kept))
            kept.append(Relation(part.lhs, ">", ZERO, part.every) if is_size else part)
    # Two values must differ for a sum of squares about their mean to be positive.
    implied = (
        2 if any(c.op == ">" and getattr(c.lhs, "label", "") in ("Sxx", "Syy", "TSS") for c in kept) else 1
    )
    return (*kept, Relation(n, ">", node.term(least_n - 1))) if least_n > implied else tuple(kept)


def _simple(condition: Relation) -> Iterator[Relation]:
    """Conditions on the factors, which together imply it."""
    value, op = condition.lhs, condition.op

    def of(*parts: Expression) -> Iterator[Relation]:
        for part in parts:
            yield from _simple(Relation(part, op, ZERO, condition.every and bool(node.rows(part))))

    sign = evident_sign(value, strict=op != ">=")
    if condition.rhs != 0:
        yield condition
    elif sign == 1 or (sign and op == "!="):
        return
    elif isinstance(value, node.Plus) and value in (n - 1, n - 2, n - 3):
        yield Relation(n, ">", value.args[1].args[0])
    elif isinstance(value, node.Named) and isinstance(value.definition, node.Sqrt | node.Over):
        yield from of(value.definition)
    elif op == "!=" and isinstance(value, node.Neg | node.Sqrt | node.Abs | node.Power):
        yield from of(value.args[0])
    elif isinstance(value, node.Times | node.Over) and (op == "!=" or all(map(_is_size, value.args))):
        yield from of(*value.args)
    else:
        yield condition


def _is_size(value: Expression) -> bool:
    return all(part.lhs == n for part in _simple(Relation(value, ">=", ZERO)))


@lru_cache(maxsize=2000)
def _follows(condition: Relation, setting: Setting, known: tuple[Relation, ...]) -> bool:
    if condition.op == ">=" and evident_sign(condition.lhs) == 1:
        return True
    if condition.op == "!=" and not known:
        return False
    try:
        kernel.prove(condition, setting, known)
    except kernel.Undecided:
        return False
    return True
