"""Totals, subtotals and means among the rows. One that adds up and says so is left out; doubt is an error."""

import re
from collections import Counter
from enum import IntEnum
from functools import cache, reduce
from math import isclose
from operator import and_

import numpy as np
import polars as pl
from numpy.typing import NDArray

from slr_sym.datafiles.cells import quoted
from slr_sym.datafiles.grid import ROW
from slr_sym.datafiles.hints import TOTALS, Hints
from slr_sym.errors import InputError

LABEL = "label"
_TOTAL = r"(?:sub-?)?tota(?:l|ls|le|ux|al)|(?:zwischen|gesamt)?(?:summe|ergebnis)|(?:ins)?gesamt|[合小][計计]"
_AMONG_WORDS = r"(?:.{{0,40}}[\W_])?(?:{})(?:[\W_0-9].{{0,40}})?"
_SUM = _AMONG_WORDS.format(_TOTAL) + "|sum|somme|suma|Σ|world"
# These may as well be a rating, a person or a state.
_MEAN = _AMONG_WORDS.format("sum|mean|average|avg|mittelwert|moyenne|overall|^all") + "|annual"
_OTHER = "median|min|max|minimum|maximum|count|n|sd|std|stdev|variance"
_LABELLED_SLACK = 0.005
_LISTED = 10

_Floats = NDArray[np.float64]
_Flags = NDArray[np.bool_]
_Says = IntEnum("_Says", "OTHER MEAN TOTAL")


def joined_labels(columns: list[str]) -> pl.Expr:
    """Each row's cells that say Total, Mean or the like, joined by tabs."""
    pattern = rf"(?i)^\s*(?:{_SUM}|{_MEAN}|{_OTHER})[:*]?\s*$"
    labels = [pl.when(pl.col(j).str.contains(pattern)).then(pl.col(j).str.strip_chars()) for j in columns]
    return pl.concat_str(pl.lit(None, pl.String), *labels, separator="\t", ignore_nulls=True).alias(LABEL)


def with_own_labels(rows: pl.DataFrame, columns: list[str]) -> pl.DataFrame:
    """Keep one label a row, and none that every row bears. Where it stands in place of a value, null that."""
    cells = {text: Counter(filter(None, text.split("\t"))) for text in rows[LABEL].unique()}
    shared = reduce(and_, cells.values()) if cells else Counter()
    own = {text: max(found - shared, key=_says, default=None) for text, found in cells.items()}
    rows = rows.with_columns(rows[LABEL].replace_strict(own, return_dtype=pl.String))
    is_value = (pl.col(columns).str.strip_chars() != pl.col(LABEL)).fill_null(True)
    return rows.with_columns(pl.when(is_value).then(pl.col(columns))) if any(own.values()) else rows


@cache
def _says(label: str) -> _Says:
    if re.fullmatch(f"(?i)(?:{_SUM})[:*]?", label):
        return _Says.TOTAL
    return _Says.MEAN if re.fullmatch(f"(?i)(?:{_MEAN})[:*]?", label) else _Says.OTHER


@np.errstate(all="ignore")  # what overflows matches no sum
def find_totals(rows: pl.DataFrame, columns: list[pl.Series], hints: Hints) -> tuple[list[int], list[str]]:
    """The positions of the rows to leave out, and remarks. `columns` holds each x, and then y."""
    summable = [column.cast(pl.Float64).to_numpy() for column in columns if not column.dtype.is_temporal()]
    is_whole = np.logical_and.reduce([column.is_not_null().to_numpy() for column in columns])
    labels = dict(zip(rows[LABEL].is_not_null().arg_true(), rows[LABEL].drop_nulls(), strict=True))
    totals, notes, end = list[int](), [], rows.height
    while hints.footer == 0 and (end - 1 in labels or end == rows.height > 0):  # the user keeps the end
        end -= 1
    if TOTALS not in hints.keep:
        judged = {i: label for i, label in labels.items() if i < end}
        totals = _labelled(rows, judged, summable, is_whole, TOTALS in hints.drop)
    while TOTALS not in hints.keep:
        others = np.delete(np.arange(rows.height), totals)
        points = np.nan_to_num([summable[0][others], summable[-1][others]])
        bare = [i for i in others[_unlabelled(points)].tolist() if is_whole[i] and i < end]
        if not bare or len(np.unique(np.abs(points))) < 5:  # among so few values, sums arise by chance
            break
        if TOTALS not in hints.drop:
            raise _doubt(rows, bare, "is the sum of other rows")
        totals += bare
    fitted = [i for i in sorted(labels.keys() - totals) if is_whole[i] and _says(labels[i]) > _Says.OTHER]
    for fate, found in (("Left out as a summary of other rows", totals), ("Fitted as data", fitted)):
        if shown := ", ".join(f"{labels.get(i, 'a sum')} (row {rows[ROW][i]})" for i in found[:_LISTED]):
            notes.append(f"{fate}: {shown}{f', of {len(found)} in all' if len(found) > _LISTED else ''}.")
    return totals, notes


def _doubt(rows: pl.DataFrame, positions: list[int], cause: str) -> InputError:
    which = ",".join(str(rows[ROW][i]) for i in positions) if len(positions) <= _LISTED else TOTALS
    advice = f"--drop {which} to leave out totals (look for more), or --keep totals to fit them"
    if positions[0] == rows.height - len(positions):
        advice = f"--footer {len(positions)} to leave out the end of the table, or --footer 0 to keep it"
    return InputError(f"row {rows[ROW][positions[0]]} {cause}; pass {advice}")


def _labelled(
    rows: pl.DataFrame, labels: dict[int, str], columns: list[_Floats], is_whole: _Flags, drop_all: bool
) -> list[int]:
    """Those of the labelled rows that are summaries."""
    leaders: dict[int, int] = {}  # SD or Max is a summary only where it follows one, and shares its fate
    for i, label in labels.items():
        if _says(label) > _Says.OTHER:
            leaders[i] = i
        elif i - 1 in leaders:
            leaders[i] = leaders[i - 1]
    if drop_all or not leaders:
        return list(leaders)
    is_data = ~np.isin(np.arange(rows.height), list(leaders))
    adds_up = np.logical_and.reduce([_adds_up(column, is_data) for column in columns]) | ~is_whole
    failing = {i for i in leaders.values() if not adds_up[i]}
    # A word such as Average whose rows do not add up is a category of the data, unless it ends the table.
    counts, last_data = Counter(labels.values()), max(np.flatnonzero(is_data)[-1:], default=-1)
    ending = {i for i in failing if counts[labels[i]] == 1 and i > last_data}
    doubtful = ending | {i for i in failing if _says(labels[i]) is _Says.TOTAL}
    if doubtful:
        cause = f"says {quoted(labels[min(doubtful)])}, but is not the sum or mean of other rows"
        raise _doubt(rows, [i for i, leader in leaders.items() if leader in doubtful], cause)
    categories = {labels[i] for i in failing}
    return [i for i, leader in leaders.items() if labels[leader] not in categories]


def _adds_up(column: _Floats, is_data: _Flags) -> _Flags:
    """Whether each other row is the sum or mean of the data: the run above or below it, all above, or all."""
    is_counted = is_data & ~np.isnan(column)
    run = np.cumsum(is_data & ~np.r_[False, is_data[:-1]])  # from 1; other rows share that of the run above
    sums = np.bincount(run, np.where(is_counted, column, 0), run[-1] + 2)
    counts = np.bincount(run, is_counted, run[-1] + 2)
    found = np.zeros(len(column), bool)
    for pick in (lambda a: a[run], lambda a: a[run + 1], lambda a: a.cumsum()[run], np.sum):
        for summary in (pick(sums), pick(sums) / np.maximum(pick(counts), 1)):
            found |= (np.abs(summary - column) <= _LABELLED_SLACK * np.abs(column)) & (pick(counts) > 0)
    return found


def _unlabelled(points: _Floats) -> list[int]:
    """Rows that are sums in both x and y, where chance is no likely cause."""
    count = points.shape[1]
    if count < 4 or (count == 4 and not points.all()):  # 0, 1, 2, 3 is no sum
        return []
    slack = 1e-3 if count > 10 else 1e-12  # the sum of many rounded figures is not their rounded sum
    for i in np.abs(points).argmax(1).tolist():
        if _is_sum(points[:, i], points.sum(1) - points[:, i], slack) and not _is_ray(points, i):
            return [i]
    for order, ordered in ((range(count), points), (range(count)[::-1], points[:, ::-1])):
        below = ordered[:, 1:].cumsum(1)
        # The end row, as a country over its regions. They are sums too if the rest adds up to it again.
        for size in np.flatnonzero(_is_sum(ordered[:, :1], below[:, 1:]))[:1] + 2:
            if _has_many_digits(ordered[:, 0]) and not _is_ray(ordered[:, : size + 1], 0):
                return sorted(order[: size + 1 if _is_sum(2 * ordered[:, :1], below).any() else 1])
        has_group = _is_sum(ordered[:, 2:], below[:, :-1] + ordered[:, :1]).any()  # spares the slow walk
        found = _subtotals(ordered) if has_group else []
        fills_table = len(found) > 1 and found[-1] >= count - 2  # but for a grand total
        if fills_table or (found and _has_many_digits(ordered[:, found[0]])):
            return sorted(order[i] for i in found)
    return []


def _subtotals(points: _Floats) -> list[int]:
    """The rows that are each the sum of all since the one before."""
    found, start, sum_x, sum_y = list[int](), 0, 0.0, 0.0
    for i, (x, y) in enumerate(zip(*points, strict=True)):
        if i > start + 1 and x and y and isclose(x, sum_x) and isclose(y, sum_y):
            if not found and _is_ray(points[:, : i + 1], i):
                break
            found.append(i)
            start, sum_x, sum_y = i + 1, 0.0, 0.0
        else:
            sum_x, sum_y = sum_x + x, sum_y + y
    return found


def _is_sum(points: _Floats, sums: _Floats, slack: float = 1e-12) -> _Flags:
    return np.asarray(((np.abs(points - sums) <= slack * np.abs(points)) & (points != 0)).all(0))


def _is_ray(points: _Floats, row: int) -> bool:
    """Where y is a multiple of x, two sums are only one coincidence."""
    x, y = points / points[:, [row]]
    return np.allclose(x, y, rtol=0, atol=1e-9)


def _has_many_digits(point: _Floats) -> bool:
    return all(len(f"{abs(value):.11e}".partition("e")[0].rstrip("0")) > 4 for value in point)
