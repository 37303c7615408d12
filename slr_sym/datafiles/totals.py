"""Totals, subtotals and means among the rows. One that adds up and says so is left out; doubt is an error."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import and_

import numpy as np
import polars as pl
from numpy.typing import NDArray

from slr_sym.datafiles.cells import quoted
from slr_sym.datafiles.grid import ROW
from slr_sym.datafiles.hints import TOTALS, Hints
from slr_sym.errors import InputError

LABEL = "label"
_TOTAL = (
    r"(?:sub-?)?tota(?:l|ls|le|ux|al)|(?:zwischen|gesamt)?(?:summe|ergebnis)|(?:ins)?gesamt|合計|合计|小計"
)
_SUM = rf"(?:.{{0,40}}[\s(_-])?(?:{_TOTAL})(?:[\s:,()_-].{{0,40}})?|sum|somme|suma|Σ"
# These may as well be a rating, a person or a state.
_MEAN = r"(?:.{0,40} )?(?:mean|average|avg\.?|mittelwert|moyenne)|all(?: \w+)?|overall|annual"
_OTHER = "median|min|max|minimum|maximum|count|n|sd|std|stdev|variance"
_LABELLED_SLACK = 0.005
_LISTED = 10

_Floats = NDArray[np.float64]
_Flags = NDArray[np.bool_]


def joined_labels(cells: Sequence[pl.Expr]) -> pl.Expr:
    """Each row's cells that say Total, Mean or the like, joined by tabs."""
    pattern = rf"(?i)^\s*(?:{_SUM}|{_MEAN}|{_OTHER})[:*]?\s*$"
    labels = [pl.when(cell.str.contains(pattern)).then(cell.str.strip_chars()) for cell in cells]
    return pl.concat_str(pl.lit(None, pl.String), *labels, separator="\t", ignore_nulls=True).alias(LABEL)


def own_labels(labels: pl.Series) -> pl.Series:
    """Null where a row says no more than every row does, as in a column that is all "Population, total"."""
    cells = {text: Counter(filter(None, text.split("\t"))) for text in labels.unique()}
    shared = reduce(and_, cells.values()) if cells else Counter()
    own = {text: next(iter(found - shared), None) for text, found in cells.items()}
    return labels.replace_strict(own, return_dtype=pl.String)


def without_label(cells: pl.Series, labels: pl.Series) -> pl.Series:
    """Null for each cell that is its row's label, as where Total stands in place of x."""
    if not labels.count():
        return cells
    return cells.set((cells.str.strip_chars() == labels).fill_null(False), None)


def find_totals(rows: pl.DataFrame, columns: list[pl.Series], hints: Hints) -> tuple[list[int], list[str]]:
    """The positions of the rows to leave out, and remarks. `columns` holds each x, and then y."""
    summable = [column.cast(pl.Float64).to_numpy() for column in columns if not column.dtype.is_temporal()]
    is_whole = np.logical_and.reduce([column.is_not_null().to_numpy() for column in columns])
    labels = dict(zip(rows[LABEL].is_not_null().arg_true(), rows[LABEL].drop_nulls(), strict=True))
    summaries = {i: label for i, label in labels.items() if _says(f"{_SUM}|{_MEAN}", label)}
    totals, notes = list[int](), []
    if TOTALS not in hints.keep:
        end = rows.height
        while hints.footer == 0 and end - 1 in labels:  # the user keeps the end of the table
            end -= 1
        if judged := {i: label for i, label in labels.items() if i < end}:
            totals = _labelled(rows, judged, summable, is_whole, TOTALS in hints.drop)
        others = np.delete(np.arange(end), totals)
        bare = _unlabelled(np.nan_to_num([summable[0][others], summable[-1][others]]))
        bare = [i for i in others[bare].tolist() if is_whole[i] and (hints.footer, i) != (0, rows.height - 1)]
        if bare:
            raise _doubt(rows, bare, "is the sum of other rows")
    fitted = [i for i in sorted(summaries.keys() - totals) if is_whole[i]]
    for fate, found in (("Left out as a summary of other rows", totals), ("Fitted as data", fitted)):
        if shown := ", ".join(f"{labels[i]} (row {rows[ROW][i]})" for i in found[:_LISTED]):
            notes.append(f"{fate}: {shown}{f', of {len(found)} in all' if len(found) > _LISTED else ''}.")
    return totals, notes


def _says(words: str, label: str) -> bool:
    return re.fullmatch(f"(?:{words})[:*]?", label, re.IGNORECASE) is not None


def _doubt(rows: pl.DataFrame, positions: list[int], cause: str) -> InputError:
    which = ",".join(str(rows[ROW][i]) for i in positions) if len(positions) <= _LISTED else TOTALS
    advice = f"--drop {which} to leave out such rows, or --keep totals to fit them"
    if positions[0] == rows.height - len(positions):
        advice = f"--footer {len(positions)} to leave out the end of the table, or --footer 0 to keep it"
    return InputError(f"row {rows[ROW][positions[0]]} {cause}; pass {advice}")


def _labelled(
    rows: pl.DataFrame, labels: dict[int, str], columns: list[_Floats], is_whole: _Flags, drop_all: bool
) -> list[int]:
    """Those of the labelled rows that are summaries."""
    leaders: dict[int, int] = {}  # SD or Max is a summary only where it follows one, and shares its fate
    for i, label in labels.items():
        if _says(f"{_SUM}|{_MEAN}", label):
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
    doubtful = {i for i in failing if _says(_SUM, labels[i]) or (counts[labels[i]] == 1 and i > last_data)}
    if doubtful:
        cause = f"says {quoted(labels[min(doubtful)])}, but is not the sum or mean of other rows"
        raise _doubt(rows, [i for i, leader in leaders.items() if leader in doubtful], cause)
    categories = {labels[i] for i in failing}
    return [i for i, leader in leaders.items() if labels[leader] not in categories]


def _adds_up(column: _Floats, is_data: _Flags) -> _Flags:
    """Whether each other row is the sum or mean of the data: the run above or below it, all above, or all."""
    is_counted = is_data & ~np.isnan(column)
    run = np.cumsum(is_data & ~np.r_[False, is_data[:-1]])  # from 1; other rows share that of the run above
    sums, counts = (
        np.bincount(run, each, run[-1] + 2) for each in (np.where(is_counted, column, 0), is_counted)
    )
    found = np.zeros(len(column), bool)
    for pick in (lambda a: a[run], lambda a: a[run + 1], lambda a: a.cumsum()[run], np.sum):
        for summary in (pick(sums), pick(sums) / np.maximum(pick(counts), 1)):
            found |= (np.abs(summary - column) <= _LABELLED_SLACK * np.abs(column)) & (pick(counts) > 0)
    return found


def _unlabelled(points: _Floats) -> list[int]:
    """Rows that are sums in both x and y, where chance is no likely cause."""
    count = points.shape[1]
    if count < 5:
        return []
    slack = 1e-3 if count > 10 else 1e-12  # the sum of many rounded figures is not their rounded sum
    for i in np.flatnonzero(_is_sum(points, points.sum(1, keepdims=True) - points, slack))[:1]:
        if not _is_ray(points, i):
            return [int(i)]
    for order in (np.arange(count), np.arange(count)[::-1]):
        ordered = points[:, order]
        # The end row, as a country over its regions.
        matches = np.flatnonzero(_is_sum(ordered[:, :1], ordered[:, 1:].cumsum(1))[1:])
        if len(matches) and _has_many_digits(ordered[:, 0]) and not _is_ray(ordered[:, : matches[0] + 3], 0):
            return [int(order[0])]
        found = _subtotals(ordered)
        if found and (len(found) > 1 or _has_many_digits(ordered[:, found[0]])):
            return sorted(order[found].tolist())
    return []


def _subtotals(points: _Floats) -> list[int]:
    """The first rows that are each the sum of all since the one before."""
    found, start = list[int](), 0
    while len(found) < _LISTED:
        rest = points[:, start:]
        ends = np.flatnonzero(_is_sum(rest[:, 2:], rest.cumsum(1)[:, 1:-1])) + 2
        if not len(ends) or _is_ray(rest[:, : ends[0] + 1], ends[0]):
            break
        found.append(start + int(ends[0]))
        start = found[-1] + 1
    return found


def _is_sum(points: _Floats, sums: _Floats, slack: float = 1e-12) -> _Flags:
    return np.asarray(((np.abs(points - sums) <= slack * np.abs(points)) & (points != 0)).all(0))


def _is_ray(points: _Floats, row: int) -> bool:
    """Where y is a multiple of x, two sums are only one coincidence."""
    (x, y), (x0, y0) = points, points[:, row]
    return bool(np.all(np.abs(x * y0 - y * x0) <= 1e-9 * abs(x0 * y0)))


def _has_many_digits(point: _Floats) -> bool:
    return all(len(f"{abs(value):.11e}".partition("e")[0].rstrip("0")) > 4 for value in point)
