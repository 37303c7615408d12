"""Read a column of text as dates and times."""

import re
from contextlib import suppress
from datetime import date, datetime

import polars as pl

from slr_sym.datafiles.cells import WEEKDAY, CellError, reject
from slr_sym.datafiles.hints import DateOrder
from slr_sym.datafiles.numbers import without_missing

_ISO = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[ T][0-9]{2}:[0-9]{2}:[0-5][0-9](?:\.[0-9]{1,6})?)?$"
_STAMP = (
    r"(?i)^(?<day>.*?)(?:(?:T|,? +)(?<hour>[01]?[0-9]|2[0-3]):(?<minute>[0-5][0-9])"
    r"(?::(?<second>[0-5][0-9])(?:[.,](?<fraction>[0-9]{1,9}))?)?\s?(?<half>[ap]m)? ?"
    r"(?<zone>Z|UTC|GMT|(?<sign>[-+])(?<zone_hour>[01][0-9])(?::?(?<zone_minute>[0-5][0-9]))?)?)?$"
)
_ORDERS = {DateOrder.dmy: "{d} {m} {y}", DateOrder.mdy: "{m} {d} {y}", DateOrder.ymd: "{y} {m} {d}"}
# What these spell is the same in every order.
_FIXED = ["%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%Y %m", "%m %Y", "%b %Y", "%Y %b"]
YEAR_AND_MONTH = r"(?:1[6-9]|20)\d\d(?:0[1-9]|1[0-2])"


def read_digits_as_dates(cells: pl.Series, order: DateOrder) -> tuple[pl.Series, list[str]]:
    """As `read_dates`, for 20240131, 31012024, 240131 or 202401."""
    cells = without_missing(cells)
    layout = r"^(\d{4}|\d\d)(\d\d)(\d\d)$"
    if order is DateOrder.ymd and cells.str.contains(f"^{YEAR_AND_MONTH}$").all():
        layout = r"^(\d{4})(\d\d)()$"
    elif order is not DateOrder.ymd and cells.str.contains(r"\d{7}").any():
        layout = r"^(\d\d?)(\d\d)(\d{4})$"  # a number has lost its leading zero
    dates, _ = read_dates(cells.str.replace(layout, "${1}-${2}-${3}").str.strip_suffix("-"), order)
    return dates, [f"{cells.drop_nulls()[0]} was read as {dates.drop_nulls()[0]:%Y-%m-%d}"]


def read_dates(cells: pl.Series, order: DateOrder | None) -> tuple[pl.Series, list[str]]:
    """A Datetime column, in UTC where the cells give zones; and how the cells were read."""
    cells = without_missing(cells)
    if cells.str.contains(_ISO).all():
        joint = str(cells.drop_nulls().first())[10:11]
        stamps = cells.str.to_datetime("%F" + (joint and f"{joint}%T%.f"), time_unit="us", strict=False)
        if stamps.null_count() == cells.null_count():
            return stamps, []
    spelled = cells.str.replace(r"^(\d{8})T(\d\d)(\d\d)(\d\d)", "${1}T${2}:${3}:${4}")
    frame = spelled.str.extract_groups(_STAMP).struct.unnest().with_columns(cell=cells).with_row_index()
    days, remarks = _days(frame.drop_nulls("day").unique("day", keep="first", maintain_order=True), order)
    if frame["zone"].count():
        reject(frame["zone"].is_null() & cells.is_not_null(), cells, "has no time zone, while other rows do")

    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Int64).fill_null(0)

    half = pl.col("half").str.to_lowercase()
    reject(frame["half"].is_not_null() & (frame["hour"].cast(pl.Int64) > 12), cells, "is not a time")
    hour = pl.when(half.is_null()).then(number("hour")).otherwise(number("hour") % 12 + 12 * (half == "pm"))
    sign = pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    offset = sign * (60 * number("zone_hour") + number("zone_minute"))
    day = pl.col("day").replace_strict(days, return_dtype=pl.Date).cast(pl.Int64)
    seconds = ((24 * day + hour) * 60 + number("minute") - offset) * 60 + number("second")
    nanoseconds = pl.col("fraction").str.pad_end(9, "0").cast(pl.Int64).fill_null(0)
    if frame.select((nanoseconds % 1000 != 0).any()).item():
        is_far = frame.select(seconds).to_series().abs() > 9 * 10**9
        reject(is_far, cells, "is too far from 1970 to be counted in nanoseconds")
        stamp = (seconds * 10**9 + nanoseconds).cast(pl.Datetime("ns"))
    else:
        stamp = (seconds * 10**6 + nanoseconds // 1000).cast(pl.Datetime("us"))
    return frame.select(stamp).to_series(), remarks


def _days(distinct: pl.DataFrame, order: DateOrder | None) -> tuple[dict[str, date], list[str]]:
    """Each spelling's date, in the one order that reads them all."""
    orders = [order] if order else list(DateOrder)
    rows = distinct.select("index", "cell", "day").rows()
    readings = {day: _readings(day) for _, _, day in rows}
    for index, cell, day in rows:
        if not (orders := [each for each in orders if each in readings[day]]):
            clash = f"with --dates {order}" if order else "in the order of those above it"
            raise CellError(index, cell, f"is not a date {clash}" if readings[day] else "is not a date")
    for index, cell, day in rows:
        if len({readings[day][each] for each in orders}) > 1:
            choices = " or ".join(f"{readings[day][each]} (--dates {each})" for each in orders)
            raise CellError(index, cell, f"is an ambiguous date: {choices}")
    days = {day: found[orders[0]] for day, found in readings.items()}
    short = next((day for day in days if not re.search(r"\d{4}", day)), None)
    return days, [f"{short} was read as {days[short]}"] if short else []


def _readings(day: str) -> dict[DateOrder, date]:
    text = re.sub(rf"^{WEEKDAY}|(?<=\d)(?:st|nd|rd|th)\b", "", day.lower())
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", text)
    text = re.sub(r"sept\b", "sep", " ".join(re.findall(r"[a-z]+|\d+|[^-/., ]", text)))
    if fixed := _parse(text, _FIXED):
        return dict.fromkeys(DateOrder, fixed)
    if re.search("[a-z]", text):  # Spreadsheets write 31-Jan-24, never 24-Jan-31.
        fixed = _parse(text, ["%d %b %y", "%b %d %y"])
        found = dict.fromkeys(DateOrder, fixed) | {DateOrder.ymd: None}
    else:
        found = {
            each: _parse(text, [layout.format(d="%d", m="%m", y=year) for year in ("%Y", "%y")])
            for each, layout in _ORDERS.items()
        }
    return {each: reading for each, reading in found.items() if reading}


def _parse(text: str, formats: list[str]) -> date | None:
    for layout in dict.fromkeys(formats + [each.replace("%b", "%B") for each in formats]):
        if layout.count(" ") == text.count(" "):
            with suppress(ValueError):
                return datetime.strptime(text, layout).date()
    return None
