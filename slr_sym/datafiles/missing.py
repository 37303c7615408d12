"""Values that stand for a missing one: by `--na`, by the file's own word, or by the look of them."""

import math
import re
from collections.abc import Sequence

import polars as pl

from slr_sym.datafiles.cells import PADDING, reject
from slr_sym.datafiles.hints import TOTALS, Hints
from slr_sym.errors import InputError

_NINES = [10.0**k - 1 for k in range(2, 11)] + [9.99, 99.9, 99.99, 99.999, 999.9, 999.99, 999.999, 9999.9]
_OTHERS = [9999.99, 99999.9, 999.25, 998, 888, 8888, 777, 7777, 32767, 32768, 1e20, 1e30, 1e34, 9.96921e36]
_USUAL = [sign * size for size in _NINES + _OTHERS for sign in (-1, 1)]
_SMALL = [-1.0, -9.0, 77.0, 88.0]  # codes too, but far more often data

_ABSENT = r"(?:missing|no[ _]?data|fill[ _]?value|not available)"
_CODE = r"(?<![\w.*-])(?P<code>[-−]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?|\*+|--+)(?![\w*%-]|\.\d)"
_GAP = r"(?:(?!\.\s)[^\n]){0,120}?"  # within one sentence
_VERB = r"(?:denot|cod|mark|indicat|represent|flagg|enter|record|fill)ed|set|shown|given"
_IS = r"(?:[ \t:=,;\"']|is)+"
_DECLARATIONS = [
    rf"{_ABSENT}{_GAP}(?:{_VERB}) (?:by|as|with|to)[ a-z]{{0,16}}?[\s\"'(]+{_CODE}",
    rf"(?:missing|no[ _]?data|fill)(?:[ _]data)?(?:[ _]?(?:value|code|flag)){{1,2}}{_IS}{_CODE}",
    rf"{_ABSENT}{_GAP}(?:[:=,;\t(]| is | are )[\s\"']*(?=[-−*]|99){_CODE}",
    rf"{_CODE}[\"']? ?(?:=|means|denotes|indicates|marks|represents|for|is) (?:an? )?{_ABSENT}",
]


def declared_codes(preamble: str) -> list[str]:
    """The codes that the text above a table declares, as in "Missing months are denoted by -99.99"."""
    text = re.sub(r"(?<=[a-z,]) *\n[#%!]? *(?=[a-z]|-\d)", " ", preamble)  # a sentence may run on
    found = (match for pattern in _DECLARATIONS for match in re.finditer(pattern, text, re.IGNORECASE))
    return list(dict.fromkeys(match["code"].replace("−", "-") for match in found))


def without_markers(cells: pl.Series, markers: Sequence[str]) -> pl.Series:
    """Null for each cell that is spelled as one of the markers."""
    if not markers:
        return cells
    spellings = [marker.strip().lower() for marker in markers]
    return cells.set(cells.str.strip_chars(PADDING).str.to_lowercase().is_in(spellings), None)


def without_codes(values: pl.Series, declared: list[str], hints: Hints) -> tuple[pl.Series, list[str]]:
    """Null for each number that is a known code, and remarks. A number that may be one is an error."""
    floats, remarks = values.cast(pl.Float64), []
    given, kept = _numbers(hints.na), _numbers(hints.keep)
    if strange := [word for word in hints.keep if word != TOTALS and not _numbers([word])]:
        raise InputError(f"--keep takes a number, or the word totals, not {strange[0]!r}")
    # A code that has been through a 32-bit float is only near its value.
    slack = 1e-7 if values.dtype == pl.Float32 else 1e-15
    for code in given + [code for code in _numbers(declared) if code not in given + kept]:
        is_code = ((floats - code).abs() <= slack * abs(code)).fill_null(False)
        if not is_code.any():
            continue
        if code not in given:
            if code not in _USUAL and (floats < code).any() and (floats > code).any():
                _doubt(is_code, code, "is declared as missing above the table, but lies among other values")
            remarks.append(f"{code:.12g} was read as missing, as the file declares")
        values, floats = values.set(is_code, None), floats.set(is_code, None)
    _refuse_far_codes(floats, kept)
    return values, remarks


def _numbers(texts: Sequence[str]) -> list[float]:
    spelled = pl.Series(texts, dtype=pl.String).str.strip_chars().str.replace_many({",": ".", "−": "-"})
    return [number for number in spelled.cast(pl.Float64, strict=False).drop_nulls() if math.isfinite(number)]


def _refuse_far_codes(floats: pl.Series, kept: list[float]) -> None:
    single, codes = floats.cast(pl.Float32), _USUAL + _SMALL  # a code may have been through 32 bits
    # A home-made code, such as -200, shows by coming again and again below all the rest.
    lowest = floats.filter(floats == floats.min()) if floats.count() else floats.clear()
    if len(lowest) > 2 and lowest[0] < -9 and floats.n_unique() > 10:
        codes.append(lowest[0])
    is_code = single.is_in(pl.Series(codes).cast(pl.Float32).implode())
    others, present = floats.filter(~is_code).to_numpy(), set(single.filter(is_code).unique())
    for code, near in zip(codes, pl.Series(codes).cast(pl.Float32), strict=True):
        if code in kept or near not in present:
            continue
        if len(others) < 2 or others.min() <= code <= others.max():
            continue
        gap = min(abs(code - others.min()), abs(code - others.max()))
        steps = pl.Series(others).unique().sort().diff().drop_nulls()
        if code in _SMALL:
            is_far = len(steps) > 1 and gap > 3 * steps.sum()
        else:  # apart from the rest by its sign, or by more than they are from one another
            is_apart = gap > 3 * (steps.quantile(0.9, "higher") or 0) and gap > abs(code) / 4
            is_far = is_apart or code <= -99 < 0 <= others.min()
        if is_far:
            spread = f"{others.min():.6g} to {others.max():.6g}"
            _doubt(single == near, code, f"looks like a missing-value code, as the rest run from {spread}")


def _doubt(is_code: pl.Series, code: float, cause: str) -> None:
    shown = f"{code:.12g}"
    advice = f"pass --na {shown} to leave it out, or --keep {shown} to fit it"
    reject(is_code, pl.repeat(shown, len(is_code), eager=True), f"{cause}; {advice}")
