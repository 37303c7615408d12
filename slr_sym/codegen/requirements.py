"""What must hold for a compiled expression to have its value.

A normal form cancels divisors, roots and logarithms, and a derived result no longer shows its
hypotheses. So all of these are gathered from the expression as written, and checked on the data.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from slr_sym.kernel.evident_signs import evident_sign
from slr_sym.language import nodes as node
from slr_sym.language.nodes import (
    NEW,
    ONE,
    ZERO,
    Expression,
    Relation,
    free_indices,
    i,
    j,
    n,
    rows,
    substitute,
)
from slr_sym.language.setting import Setting, epsilon
from slr_sym.language.walk import contains, contents, domain, random_sources

_OUTSIDE_DOMAIN = {
    "!=": "the expression divides by zero: {} is 0",
    ">=": "the expression takes a root of a negative number: {} is negative",
    ">": "the expression takes the logarithm of a number that is not positive: {}",
}


class Requirement(NamedTuple):
    """`value op 0`, in every row if it has an index. `op` is one of = != > >=."""

    value: Expression
    op: str
    complaint: str
    """What to say when it fails, with {} for the `subject`."""
    subject: object

    def message(self) -> str:
        """The complaint, filled in."""
        return self.complaint.format(self.subject)

    def is_met(self, is_negative: Any, is_zero: Any, is_positive: Any) -> Any:
        """Given what is certain of the value's sign: truth values, or arrays of them."""
        meeting = {
            "=": is_zero,
            "!=": is_negative | is_positive,
            ">": is_positive,
            ">=": is_zero | is_positive,
        }
        return meeting[self.op]


def at_least(count: int, complaint: str, subject: object) -> Requirement:
    """That there are this many rows."""
    return Requirement(n - count, ">=", complaint, subject)


def stated_parts(sides: Sequence[Expression], setting: Setting) -> list[Expression]:
    """Those of the model's formulas that the values of these expressions rest on."""
    if any(contains(side, node.Moment) for side in sides):
        formulas = list(setting.formulas)
    else:
        formulas = [setting.mean] if any(epsilon in random_sources(side) for side in sides) else []
    if any(NEW in rows(side) for side in sides):
        formulas += [substitute(formula, {i: NEW}) for formula in formulas if j not in rows(formula)]
    return formulas


def requirements(
    sides: Sequence[Expression], hypotheses: Sequence[Relation], setting: Setting, weight: Expression
) -> list[Requirement]:
    """For `sides` to have values under the model and the hypotheses. The first side is the one compiled."""
    in_result = set(free_indices(rows(sides[0])))
    # A hypothesis about a row that the result does not name holds of whichever row the user means.
    hypotheses = [fact for fact in hypotheses if fact.every or set(_indices(fact)) <= in_result]
    on_values = [fact for fact in hypotheses if not fact.compares_rows]
    stated = stated_parts(sides, setting)
    written = [*sides, *(side for fact in on_values for side in (fact.lhs, fact.rhs)), *stated, weight]
    found = [*_rows_exist(written, stated), *_positive_constants(written), *_model(sides, setting, weight)]
    for at, part in enumerate(written):
        for need in domain(part):
            if need.every or at >= len(sides) or set(_indices(need)) <= in_result:
                found += _essential(need.lhs, need.op, _OUTSIDE_DOMAIN[need.op])
    found += map(_hypothesis, hypotheses)
    return list({(each.value, each.op): each for each in reversed(found)}.values())[::-1]


def _indices(fact: Relation) -> list[node.Index]:
    return free_indices(fact.rows)


def _rows_exist(written: Sequence[Expression], stated: Sequence[Expression]) -> Iterator[Requirement]:
    last = max((int(row) for part in written for row in rows(part) if row.is_Integer), default=0)
    if any(rows(part) - {NEW} or contains(part, node.Total) for part in written):
        yield at_least(1, "there must be at least {} row", 1)
    if last > 1:
        yield at_least(last, "the expression uses row {}, and the data is shorter", last)
    if last and any(contains(part, node.Delta) and n in rows(part) for part in stated):
        yield at_least(last + 1, "the model sets row n apart, so it cannot be row {}", last)


def _positive_constants(written: Sequence[Expression]) -> Iterator[Requirement]:
    """Columns are checked as they are read."""
    for part in dict.fromkeys(part for each in written for part in contents(each)):
        is_new_entry = isinstance(part, node.Entry) and part.definition is None and NEW in rows(part)
        if (is_new_entry or isinstance(part, node.Constant)) and part != node.PI and evident_sign(part, True):
            yield Requirement(part, ">", "{} must be positive", part)


def _model(sides: Sequence[Expression], setting: Setting, weight: Expression) -> Iterator[Requirement]:
    positive = [(weight, "the model's weight, {}, is not positive")]
    if not setting.constant_variance or any(contains(side, node.Moment) for side in sides):
        positive.append((setting.variance, "the model's variance, {}, is not positive"))
    moments = [part for side in sides for part in contents(side) if isinstance(part, node.Moment)]
    new_entries = {setting.response[NEW], epsilon[NEW]}
    has_new_response = any(new_entries.intersection(contents(moment)) for moment in moments)
    if setting.correlated and moments:
        yield from _possible_covariance(moments, setting)
    for value, complaint in positive:
        yield from _essential(value, ">", complaint, value)
        if has_new_response:
            yield from _essential(substitute(value, {i: NEW}), ">", complaint + " at the new point", value)


def _possible_covariance(moments: Sequence[Expression], setting: Setting) -> Iterator[Requirement]:
    """All that it takes where every pair of rows is alike. Otherwise, that no variance comes out negative."""
    variance, covariance = setting.variance, setting.covariance
    sizes: list[Expression] = [
        moment
        for moment in moments
        if isinstance(moment, node.Variance) and len(free_indices(rows(moment))) < 2
    ]
    if not free_indices(rows(variance) | rows(covariance)):
        sizes = [
            node.Plus(variance, node.Neg(covariance)),
            node.Plus(variance, node.Times(n - 1, covariance)),
        ]
    for size in sizes:
        yield Requirement(
            size, ">=", "no errors can have the model's covariance, {}, at these values", covariance
        )


def _hypothesis(fact: Relation) -> Requirement:
    complaint = "the data breaks the result's condition {}"
    if fact.compares_rows:
        return Requirement(node.Delta(fact.lhs, fact.rhs), {"=": "!=", "!=": "="}[fact.op], complaint, fact)
    larger, smaller = (fact.rhs, fact.lhs) if "<" in fact.op else (fact.lhs, fact.rhs)
    difference = larger if smaller == ZERO else node.Plus(larger, node.Neg(smaller))
    return Requirement(difference, fact.op.replace("<", ">"), complaint, fact)


def _essential(value: Expression, op: str, complaint: str, subject: object = None) -> list[Requirement]:
    return [
        Requirement(part, op, complaint, part if subject is None else subject) for part in deciding(value, op)
    ]


def deciding(value: Expression, op: str) -> list[Expression]:
    """The parts of `value` that decide whether `value op 0`, given that it has a value at all."""
    sign = evident_sign(value, strict=op != ">=")
    if sign == 1 or (sign and op == "!="):
        return []
    if op == "!=":
        if isinstance(value, node.Named) and isinstance(value.definition, node.Sqrt):
            return deciding(value.definition, op)
        if isinstance(value, node.Times):
            return [part for factor in value.parts for part in deciding(factor, op)]
        if isinstance(value, node.Power) and value.parts[1].is_Rational:
            return deciding(value.parts[0], op)
        if isinstance(value, node.Neg | node.Sqrt | node.Abs | node.Over):
            return deciding(value.parts[0], op)
    elif isinstance(value, node.Times | node.Over):
        unsure = [factor if evident_sign(factor, strict=True) != 1 else ONE for factor in value.parts]
        return [value.with_parts(*unsure)]
    return [value]
