"""The conditions of a theorem about matrices, as a reader would say them: det(XᵀX) ≠ 0, n > p."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from slr_sym import kernel
from slr_sym.kernel.matrix_claims import degrees_of_freedom
from slr_sym.kernel.theorem import uses_model
from slr_sym.language import nodes as node
from slr_sym.language.build import add, signed
from slr_sym.language.matrices import Trace, split_product
from slr_sym.language.matrix_setting import MatrixSetting
from slr_sym.language.nodes import ZERO, Relation, n, shape
from slr_sym.language.setting import is_declared_positive
from slr_sym.language.walk import contains, rewrite
from slr_sym.proof.matrices.completion import DIRECT


def readable(conditions: Iterable[Relation], given: Sequence[Relation] = ()) -> tuple[Relation, ...]:
    """Conditions that, with the hypotheses, imply all of these."""
    parts = list(dict.fromkeys(part for condition in conditions for part in _simple(condition)))
    # What is said of a sign comes first, since it often shows that a matrix is invertible.
    kept: list[Relation] = []
    for part in sorted(parts, key=lambda part: (not _is_basic(part), contains(part.lhs, Trace))):
        known = (*given, *kept)
        if is_declared_positive(part.lhs) and part not in known:
            kept.append(part)
        elif not _follows(part, known):
            is_size = part.op == "!=" and _follows(replace(part, op=">="), known)
            if not is_size:
                kept.append(part)
            elif not _follows(positive := replace(part, op=">"), known):
                kept.append(positive)
    kept = [part for part in kept if part.op != ">=" or replace(part, op=">") not in kept]
    # Two results on a page may give one letter different sizes, and a reader needs its condition once.
    once = {str(part): part.map(lambda side: rewrite(side, _untraced)) for part in kept}
    return tuple(sorted(once.values(), key=lambda part: part.lhs == n))


def _untraced(part: node.Expression) -> node.Expression:
    """The kernel writes a row times a column as its own trace."""
    return part.args[0] if isinstance(part, Trace) and shape(part.args[0]) is None else part


def _is_basic(condition: Relation) -> bool:
    return condition.op == ">" and isinstance(condition.lhs, node.Leaf)


def _simple(condition: Relation) -> Iterator[Relation]:
    """Conditions on the factors, which together imply it."""
    value, op = condition.lhs, condition.op
    factors: Sequence[node.Expression] = ()
    if condition.rhs != ZERO:
        yield condition
        return
    if op in ("!=", ">") and Relation(value, ">", ZERO) in degrees_of_freedom([condition]):
        yield Relation(n, ">", add(signed(True, lost) for lost in value.args[1:]))
        return
    if isinstance(value, node.Named) and isinstance(value.definition, node.Sqrt | node.Over):
        factors = [value.definition]
    elif op == "!=" and isinstance(value, node.Neg | node.Sqrt | node.Abs | node.Power) and not shape(value):
        factors = value.args[:1]
    elif op == "!=" and isinstance(value, node.Over):
        factors = value.args
    elif isinstance(value, node.Times):
        scalars, chain = split_product(value)
        is_scaled = op == ">" and all(isinstance(each, node.Power) and each.args[1] == 2 for each in scalars)
        if scalars and is_scaled and chain:
            yield from (need for each in scalars for need in _simple(Relation(each, "!=", ZERO)))
            factors = [node.Times(*chain) if len(chain) > 1 else chain[0]]
        elif op == "!=" and not chain:
            factors = scalars
    if not factors:
        yield condition
    for factor in factors:
        yield from _simple(replace(condition, lhs=factor))


@lru_cache(maxsize=2000)
def _follows(condition: Relation, known: tuple[Relation, ...]) -> bool:
    if condition in known:
        return True
    if uses_model(condition.gap):
        return False
    # A model would bring in its own conditions, of which this may be one.
    on_data = [fact for fact in known if not uses_model(fact.gap)]
    try:
        kernel.prove(replace(condition, every=False), MatrixSetting(), on_data, advice=DIRECT)
    except kernel.Undecided:
        return False
    return True
