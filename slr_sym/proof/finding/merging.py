"""Joining steps that a person would take together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from slr_sym.language import nodes as node
from slr_sym.language.nodes import Expression
from slr_sym.language.walk import written
from slr_sym.proof.finding.move import DEFINITION, QUOTATION, Move
from slr_sym.proof.finding.surface import look
from slr_sym.proof.rearranging import unordered


def _joined(first: Move, second: Move) -> Move:
    if first.reason == second.reason and first.reason in (DEFINITION, QUOTATION):
        mentions = [*first.mentions, *(each for each in second.mentions if each not in first.mentions)]
        return replace(second, items=(tuple(mentions),))
    reason, items = f"{first.reason}; {second.reason}", (*first.items, *second.items)
    return replace(second, reason=reason, items=items, minor=False, effort=first.effort + second.effort)


def _moments(line: Expression) -> set[Expression]:
    return {part for part in written(line) if isinstance(part, node.Moment)}


def merged(first: Expression, moves: Sequence[Move]) -> list[Move]:
    """Two in a row are one step, if both rearrange, both open a name, or both put in a moment's value."""
    steps: list[Move] = []
    for move in moves:
        if steps and {steps[-1].reason, move.reason} <= {"simplify", "rearrange"}:
            steps.pop()
        if steps and ";" not in steps[-1].reason and len(steps[-1].mentions) + len(move.mentions) <= 4:
            lines = [first, *(step.line for step in steps), move.line]
            before, between, after = map(_moments, lines[-3:])
            are_names = steps[-1].reason == move.reason == DEFINITION and len(steps[-1].mentions) == 1
            if are_names or (before > between > after and steps[-1].puts_in and move.puts_in):
                move = _joined(steps.pop(), move)
        steps.append(move)
    return steps


def shortened(moves: Sequence[Move], limit: int) -> list[Move]:
    """With routine steps joined in pairs, until there are no more than `limit` or none is left to join."""
    steps, whole = list(moves), set[int]()
    while len(steps) > limit:
        pairs = {
            place: first.effort + second.effort
            for place, (first, second) in enumerate(pairwise(steps))
            if first.op == second.op == "=" and whole.isdisjoint([id(first), id(second)])
            if (first.minor or (first.puts_in and second.puts_in)) and ";" not in first.reason + second.reason
        }
        if not pairs:
            break
        place = min(pairs, key=pairs.__getitem__)
        steps[place : place + 2] = [_joined(*steps[place : place + 2])]
        whole.add(id(steps[place]))
    return steps


def without_loops(first: Expression, moves: Sequence[Move]) -> list[Move]:
    """Without any steps that lead back to an earlier line, or to a rearrangement of one."""
    kept: list[Move] = []
    for move in moves:
        lines = [unordered(line) for line in (first, *(each.line for each in kept))]
        looks = [look(line) for line in (first, *(each.line for each in kept))]
        returns = look(move.line) in looks and look(move.line) != looks[-1]
        if returns and unordered(move.line) not in lines and all(each.op == "=" for each in (*kept, move)):
            kept = [*kept[: looks.index(look(move.line))], Move(move.line, "rearrange")]
            continue
        if move.op != "=" or unordered(move.line) not in lines:
            kept.append(move)
            continue
        kept = kept[: lines.index(unordered(move.line))]
        kept[-1:] = [replace(each, line=move.line) for each in kept[-1:]]
    return kept or list(moves)
