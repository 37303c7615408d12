"""An option that was given takes effect, or is refused."""

import pytest

from slr_sym.datafiles.hints import DateOrder, Mark, Separator
from slr_sym.errors import InputError
from tests.datafiles.making import assert_holds, parquet, workbook

PLAIN = "x,y\n1,2\n2,5\n3,6\n"


@pytest.mark.parametrize(
    ("order", "cells"),
    [
        ("ymd", ["197001", "197002"]),
        ("ymd", ["19700101", "19700201"]),
        ("ymd", ["700101", "700201"]),
        ("dmy", ["01011970", "1021970"]),
        ("mdy", ["010170", "020170"]),
    ],
)
def test_digits_as_dates(load, order, cells):
    for content in "x,y\n{},1\n{},2\n".format(*cells), parquet(x=cells, y=[1, 2]):
        assert_holds(load(content, dates=DateOrder(order)), [0, 31], [1, 2])


def test_whole_numbers_in_parquet_as_dates(load):
    assert_holds(load(parquet(x=[197001, 197002], y=[1, 2]), dates=DateOrder.ymd), [0, 31], [1, 2])


def test_year_and_month_as_a_number_is_remarked(load):
    assert "--dates ymd reads it as a date" in load("x,y\n200112,1\n200201,2\n").note


@pytest.mark.parametrize(
    ("content", "hints", "message"),
    [
        (PLAIN, {"dates": DateOrder.ymd}, "--dates was given, but 'x' does not hold dates"),
        ("x,y\n199912,1\n199913,2\n200001,2\n", {"dates": DateOrder.ymd}, "not a date"),
        (PLAIN, {"sheet": "1"}, "--sheet needs"),
        (PLAIN, {"drop": ["9"]}, "--drop 9 names no row"),
        (PLAIN, {"drop": ["last"]}, "--drop takes rows"),
        (PLAIN, {"keep": ["all"]}, "--keep takes a number"),
        (workbook(s=[[1, 2], [2, 5]]), {"separator": Separator.tab}, "--separator needs"),
        (parquet(x=[1, 2], y=[2, 5]), {"header": False}, "--no-header has no effect"),
        (parquet(x=[1, 2], y=[2, 5]), {"decimal": Mark.comma}, "--decimal was given"),
    ],
    ids=range(9),
)
def test_an_option_that_cannot_apply(load, content, hints, message):
    with pytest.raises(InputError, match=message):
        load(content, **hints)
