"""Sums over some of the rows: between two limits, over a named set, or where a condition holds."""

from __future__ import annotations

import re
from collections.abc import Callable

from slr_sym.errors import InputError
from slr_sym.language.build import total
from slr_sym.language.indicators import indicator, subset
from slr_sym.language.nodes import ONE, ZERO, Column, Expression, Index, Relation, rows
from slr_sym.language.walk import in_row
from slr_sym.reader.latex.symbols import INDICES, SIZES, is_summation, key, split_rows
from slr_sym.reader.latex.syntax import Node, name, product
from slr_sym.reader.limits import Unreadable
from slr_sym.reader.meaning.scope import Scope

Read = Callable[[list[Node]], Expression]
_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
_USUAL_LIMITS = re.compile(r"1 [nN]|2 [nN]|1 [nN] - 1")
_ORDERED = re.compile(
    r"(?P<i>\w)(?:(?:=1)?/n?|=1/n-1(?=/\w(?:>|=\w\+))|=2/n(?=/\w(?:<|=1)))"
    r"/(?P<j>\w)(?:[<>](?P=i)/n?|=(?P=i)\+1/n|=1/(?P=i)-1)"
)


def scripts(sign: Node) -> tuple[Node | None, Node | None]:
    """What is written below and above a summation sign."""
    sign, above = sign.parts if sign.kind == "sup" else (sign, None)
    return sign.parts[1] if sign.kind == "sub" else None, above


def summation(scope: Scope, sign: Node, body: list[Node], read: Read) -> Expression | None:
    """None if the sum takes all the rows, all but one, or pairs."""
    below, above = scripts(sign)
    if below is None:
        return None
    letter, conditions = _conditions(scope, below, above, _subscripts(product(*body)))
    if not conditions:
        return None

    def summand(index: Index) -> Expression:
        with scope.setting(summing=None):
            stated = [_condition(scope, each, index) for each in conditions]
        try:
            taken = in_row(indicator(*stated), index)
        except InputError as problem:
            raise Unreadable(str(problem)) from None
        if index not in rows(taken):
            raise Unreadable(f"what stands under {sign} does not depend on {letter}")
        value = read(body)
        return taken if value == 1 else taken * value

    return scope.over_rows(letter, summand, lenient=False)


def _subscripts(tree: Node) -> list[str]:
    return [row.text for part in tree.walk() for row in split_rows(part)[1]]


def _conditions(scope: Scope, below: Node, above: Node | None, used: list[str]) -> tuple[str, list[Node]]:
    """The index, and the relations that it must meet."""
    first, *others = below.parts if below.kind == "items" else (below,)
    if not all(each.kind == "relation" for each in others):
        return "", []
    to_the_end = above is None or above in SIZES or scope.context.roles.get(above.text) == "n"
    match first:
        case Node("name", letter) if letter in INDICES and to_the_end:
            return letter, others
        case Node("relation", "=", (Node("name", letter) as index, start)) if letter in INDICES and above:
            end = SIZES[0] if to_the_end else above
            if _USUAL_LIMITS.fullmatch(f"{start} {end}") and not others:
                return "", []
            limits = [] if start == name("1") else [Node("relation", ">=", (index, start))]
            limits += [] if to_the_end else [Node("relation", "<=", (index, end))]
            # In a document, such a sum is as likely to be over predictors or groups as over rows.
            return letter, [*limits, *others] if scope.context.alone or not limits else []
        case Node("relation", op, (Node("name", letter), other)) if letter in INDICES and to_the_end:
            if op in ("in", "notin") and _is_set(other):
                return letter, [first, *others]
            is_pair = other.text in used and other.text not in scope.indices
            if op == "!=" and other.text in scope.indices:
                return letter, [first, *others] if others else []
            is_bound = op in ("<", "<=", ">", ">=") and not is_pair and letter not in scope.indices
            return letter, [first, *others] if is_bound and scope.context.alone else []
        case Node("relation", "<" | "<=" as op, (Node("relation", "<" | "<=", (_, index)) as lower, end)):
            is_all = lower.parts[0] == name("1") and end in SIZES
            if index.text in INDICES and scope.context.alone and to_the_end and not is_all:
                return index.text, [lower, Node("relation", op, (index, end)), *others]
        case Node("relation", _, (left, _)) if to_the_end and left.kind != "relation":
            letters = {each for each in _subscripts(first) if each not in scope.indices}
            if len(letters) == 1:
                return letters.pop(), [first, *others]
    return "", []


def ordered_pair(sign: Node, inner: Node) -> tuple[Node, Node] | None:
    """The two indices, if these two signs take each pair of different rows once."""
    spelled = " / ".join(str(script or "") for each in (sign, inner) for script in scripts(each))
    found = _ORDERED.fullmatch(spelled.replace(" ", "")) if is_summation(inner) else None
    return (name(found["i"]), name(found["j"])) if found and found["i"] != found["j"] else None


def _is_set(node: Node) -> bool:
    return bool(re.fullmatch(r"(mathcal\{)?[A-Z]\}?(_\w)?", key(node))) and node not in SIZES


def _condition(scope: Scope, node: Node, index: Index) -> Relation:
    left, right = node.parts
    if node.text in ("in", "notin") and _is_set(right) and scope.indices.get(left.text) == index:
        if split_rows(right)[1]:
            raise Unreadable(f"the set {right} depends on an index")
        member = subset(str(right)).lhs
        assert isinstance(member, Column)
        scope.free.add(member)
        return Relation(member[index], "!=" if node.text == "in" else "=", ZERO)
    if node.text not in _COMPARISONS:
        raise Unreadable(f"the condition {node} on a sum is not understood")
    left_value, right_value = (
        scope.indices[side.text] if side.text in scope.indices else scope.value(side) for side in node.parts
    )
    return Relation(left_value, node.text, right_value)


def size_of_set(scope: Scope, node: Node) -> Expression | None:
    """|A| or n_A, for a set that a sum is taken over."""
    if not ((node.kind == "absolute") or (node.kind == "sub" and node.parts[0] in SIZES)):
        return None
    relations = (part for side in scope.sides for part in side.walk() if part.kind == "relation")
    if any(part.text in ("in", "notin") and part.parts[1] == node.parts[-1] for part in relations):
        return total(ONE, where=subset(str(node.parts[-1]))) if _is_set(node.parts[-1]) else None
    return None


def is_limit(scope: Scope, node: Node) -> bool:
    """Whether it is a letter that is the upper limit of a sum, in a claim that stands alone."""
    signs = (part for side in scope.sides for part in side.walk() if is_summation(part))
    tops = [top for sign in signs if (top := scripts(sign)[1]) is not None] if scope.context.alone else []
    return bool(re.fullmatch("[a-mo-zA-MO-Z]", key(node))) and node in tops


def row_number(scope: Scope, node: Node) -> Expression | None:
    """An index that stands as a value, as in xᵢ = i. In a document it is more likely a slip."""
    if node.kind != "name":
        return None
    if node.text in scope.indices:
        if not scope.context.alone:
            raise Unreadable(f"it takes the number of a row, {node}, as a value")
        return scope.indices[node.text]
    return Index(node.text) if is_row_number(scope, node) else None


def is_row_number(scope: Scope, node: Node) -> bool:
    """Whether it is a letter that a claim which stands alone also has as a subscript."""
    is_letter = scope.context.alone and node.kind == "name" and node.text in ("i", "j", "t")
    return is_letter and any(node.text in _subscripts(side) for side in scope.sides)
