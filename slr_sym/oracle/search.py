"""Seeded small data sets that meet given hypotheses, and on which a claim holds or fails."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import sympy

from slr_sym.language import nodes as node
from slr_sym.language.entries import entrywise, without_matrices
from slr_sym.language.indicators import Holds, Indicator
from slr_sym.language.matrix_setting import MatrixSetting
from slr_sym.language.nodes import NEW, Expression, Relation, free_indices
from slr_sym.language.setting import Setting, epsilon, error_moment
from slr_sym.language.walk import contains, contents
from slr_sym.oracle.evaluate import Data, Evaluator, NoValue, TooLarge
from slr_sym.oracle.matrices import Comparison
from slr_sym.oracle.matrix_search import comparisons as on_matrices

# Above 3 first, since many false claims hold at n = 3.
SIZES = (4, 4, 5, 4, 3, 4, 5, 3, 4, 6, 2)
MAX_ROWS = 100


@dataclass(frozen=True)
class Example:
    """A data set, and the values that a claim's two sides take on it."""

    data: Data
    lhs: Fraction
    rhs: Fraction
    holds: bool
    rounded: bool
    of_matrices: Comparison | None = None


def counterexample(
    claim: Relation, setting: Setting, given: Sequence[Relation] = (), tries: int | None = None
) -> Example | None:
    """A data set that meets the hypotheses and breaks the claim, if one turns up."""
    if tries is None:  # an equation between rational functions that fails at all fails nearly everywhere
        kinks = (node.Sqrt, node.Abs, node.Delta, Indicator)
        smooth = claim.op == "=" and not any(contains(side, kinks) for side in (claim.lhs, claim.rhs))
        tries = 5 if smooth and not given and not setting.correlated and len(claim.rows) < 2 else 44
    return next((found for found in examples(claim, setting, given, tries) if not found.holds), None)


def has_example(claim: Relation, setting: Setting, given: Sequence[Relation]) -> bool:
    """Whether any data set meets the hypotheses and gives both sides a value. Three rows are quickest."""
    return any(examples(claim, setting, given, 1, usual=[3])) or any(examples(claim, setting, given, 88))


def examples(
    claim: Relation,
    setting: Setting,
    given: Sequence[Relation] = (),
    tries: int = 44,
    seed: int = 0,
    usual: Sequence[int] = SIZES,
) -> Iterator[Example]:
    """Those of `tries` random data sets that meet the hypotheses and give both sides a value."""
    if isinstance(setting, MatrixSetting):
        for data, found, rounded in on_matrices(claim, setting, given, tries, seed):
            yield Example(data, found.lhs, found.rhs, found.holds, rounded, found)
        return
    parts = entrywise(claim)
    comparisons = [fact for fact in given if fact.compares_rows]
    facts = [fact.map(without_matrices) for fact in given if fact not in comparisons]
    symbols, in_play = _symbols([*parts, *facts], setting)
    in_play |= {row for fact in comparisons for side in (fact.lhs, fact.rhs) for row in _as_rows(side)}
    free = free_indices(in_play)
    sides = [*setting.formulas, *(side for fact in (*parts, *facts) for side in (fact.lhs, fact.rhs))]
    nodes = list(dict.fromkeys(part for side in sides for part in contents(side)))
    sizes = _sizes(usual, facts, in_play, setting)
    for attempt in range(tries if sizes else 0):
        rng, size = random.Random(1000 * seed + attempt), sizes[attempt % len(sizes)]
        values = {
            s: tuple(_draw(s, k, rng, attempt) for k in range(_length(s, size, in_play))) for s in symbols
        }
        values |= _for_indicators(nodes, values, size, rng)
        data = Data(size, values, {index: rng.randint(1, size) for index in free})
        try:
            evaluator = Evaluator(_adjusted(data, facts, setting, rng), setting)
            if all(map(evaluator.holds, facts)) and all(map(evaluator.orders_rows, comparisons)):
                pairs = [pair for part in parts for pair in evaluator.sides(part)]
                broken = [pair for pair in pairs if not evaluator.compare(claim.op, *pair)]
                too_close_to_call = evaluator.rounded and any(
                    evaluator.compare("=", *pair) for pair in broken
                )
                if not too_close_to_call:
                    yield Example(evaluator.data, *(broken or pairs)[0], not broken, evaluator.rounded)
        except TooLarge:
            if size <= sizes[0]:
                return
        except NoValue:
            continue


def _as_rows(side: Expression) -> set[Expression]:
    return {side} if side.is_Integer or isinstance(side, node.Index) else set()


def _sizes(
    usual: Sequence[int], facts: Sequence[Relation], in_play: set[Expression], setting: Setting
) -> list[int]:
    """The usual sizes, each raised until it has the particular rows and meets any hypothesis about n."""
    least = max((int(row) + (node.n in in_play) for row in in_play if row.is_Integer), default=1)
    about_n = [fact for fact in facts if not fact.rows and not _symbols([fact], setting)[0]]

    def fits(size: int) -> bool:
        with suppress(NoValue):
            return all(map(Evaluator(Data(size, {}), setting).holds, about_n))
        return False

    nearest = {size: next(filter(fits, range(max(size, least), MAX_ROWS + 1)), None) for size in {*usual, 1}}
    return [found for size in usual if (found := nearest[size] or nearest[1])]


def _is_positive(symbol: Expression) -> bool:
    return bool(getattr(symbol, "positive", False) or getattr(symbol, "kind", "") == "positive")


def _symbols(relations: Sequence[Relation], setting: Setting) -> tuple[list[node.Leaf], set[Expression]]:
    sides = [side for relation in relations for side in (relation.lhs, relation.rhs)]
    nodes = [part for side in sides for part in contents(side)]
    has_errors = any(isinstance(part, node.Entry) and part.column == epsilon for part in nodes)
    if has_errors:
        nodes += [*contents(setting.mean), setting.response[node.i]]
    if any(isinstance(part, node.Moment) for part in nodes):
        nodes += [part for formula in setting.formulas for part in contents(formula)]
    bound: set[node.Leaf] = {node.n, node.PI, epsilon}
    bound |= set(map(error_moment, range(3, 9))) if setting.errors == "independent" else set()
    leaves = (p.column if isinstance(p, node.Entry) and p.definition is None else p for p in nodes)
    symbols = {
        leaf: None
        for leaf in leaves
        if isinstance(leaf, node.Column | node.Constant | node.Variate) and leaf not in bound
    }
    in_play = {row for relation in relations for row in relation.rows}
    return sorted(symbols, key=lambda symbol: (isinstance(symbol, node.Constant), symbol.label)), in_play


def _length(symbol: Expression, size: int, in_play: set[Expression]) -> int:
    if isinstance(symbol, node.Column):
        return size * (size + 1) // 2 if symbol.kind == "symmetric" else size + (NEW in in_play)
    return 1 if isinstance(symbol, node.Constant) else 4


def _draw(symbol: Expression, position: int, rng: random.Random, attempt: int) -> Fraction:
    """Small whole numbers at first, which read well; later negative and fractional ones too."""
    scale = Fraction(1, 10) if attempt % 8 == 7 else Fraction(1)
    if getattr(symbol, "kind", "") == "symmetric":  # large on the diagonal, as a covariance matrix is
        is_diagonal = math.isqrt(8 * position + 9) ** 2 == 8 * position + 9
        return Fraction(rng.randint(5, 9) if is_diagonal else rng.randint(-2, 2))
    if _is_positive(symbol):
        return rng.randint(2, 5) * scale**2
    if attempt in (33, 34) and getattr(symbol, "kind", "") == "fixed":  # a standardised design
        return Fraction((-1) ** position, attempt - 32)
    if isinstance(symbol, node.Constant):
        return rng.choice([2, 3, 4, 5] if attempt == 0 else [-4, -3, -2, 2, 3, 5, 7]) * scale
    return rng.randint(1 if attempt % 2 == 0 else -7, 9) * scale


def _for_indicators(
    nodes: Sequence[Expression], values: Mapping[node.Leaf, Sequence[Fraction]], size: int, rng: random.Random
) -> dict[node.Leaf, tuple[Fraction, ...]]:
    """A limit of a sum is a count, and values that are compared for equality must often be equal."""
    drawn: dict[node.Leaf, tuple[Fraction, ...]] = {}
    for indicator in (part for part in nodes if isinstance(part, Indicator)):
        for part in contents(indicator):
            symbol = part.column if isinstance(part, node.Entry) else part
            if not isinstance(symbol, node.Leaf) or symbol not in values or symbol in drawn:
                continue
            if not isinstance(indicator, Holds):
                drawn[symbol] = (Fraction(rng.randint(int(_is_positive(symbol)), size)),)
            elif indicator.relation.op in ("=", "!=") and getattr(symbol, "kind", "") != "symmetric":
                levels = [0, 1] if getattr(symbol, "kind", "") == "set" else [0, 1, 2, -1]
                levels = [1, 2, 3] if _is_positive(symbol) else levels
                drawn[symbol] = tuple(Fraction(rng.choice(levels)) for _ in values[symbol])
    return drawn


def _adjusted(data: Data, facts: Sequence[Relation], setting: Setting, rng: random.Random) -> Data:
    """Move the data towards the hypotheses: redraw rows that break one, then solve the equations."""
    for fact in (fact for fact in facts if fact.every and len(fact.rows) == 1):
        columns = [s for s in _symbols([fact], setting)[0] if isinstance(s, node.Column)]
        for _ in range(12 if columns else 0):
            evaluator = Evaluator(data, setting)
            broken = [
                k for k, pair in enumerate(evaluator.sides(fact)) if not evaluator.compare(fact.op, *pair)
            ]
            if not broken:
                break
            for position in broken:
                column = rng.choice(columns)
                choices = [0.5, 1, 1, 2] if _is_positive(column) else [-1, 0, 0, 1, 1, 2]
                data = data.changed(column, position, Fraction(rng.choice(choices)))
    equations = [fact for fact in facts if fact.op == "="]
    symbols = _symbols(equations, setting)[0]
    rng.shuffle(symbols)
    for group in [*([symbol] for symbol in symbols), symbols]:
        slots = [(symbol, k) for symbol in group for k in range(len(data.values[symbol]))]
        solved = _solved(data, equations, slots, setting)
        if solved and all(min(solved.values[symbol]) > 0 for symbol in filter(_is_positive, group)):
            return solved
    return data


def _solved(
    data: Data, equations: Sequence[Relation], slots: Sequence[tuple[Expression, int]], setting: Setting
) -> Data | None:
    """One Newton step in the given values, which is exact if the equations are linear in them."""

    def gaps(trial: Data) -> list[Fraction]:
        evaluator = Evaluator(trial, setting)
        return [left - right for equation in equations for left, right in evaluator.sides(equation)]

    start = gaps(data)
    if not any(start):
        return data
    nudged = [gaps(data.changed(symbol, k, data.values[symbol][k] + 1)) for symbol, k in slots]
    system = sympy.Matrix([[after[r] - gap for after in nudged] + [-gap] for r, gap in enumerate(start)])
    reduced, pivots = system.rref()
    for row, pivot in enumerate(pivots):
        if pivot == len(slots):
            return None
        symbol, k = slots[pivot]
        data = data.changed(
            symbol, k, data.values[symbol][k] + Fraction(reduced[row, -1].p, reduced[row, -1].q)
        )
    return None if any(gaps(data)) else data
