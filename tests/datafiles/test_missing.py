"""A missing-value code is never fitted."""

import numpy as np
import pytest

from slr_sym.datafiles.missing import declared_codes
from slr_sym.errors import InputError
from tests.datafiles.making import assert_holds, parquet, workbook


def table(*ys):
    return "x,y\n" + "".join(f"{x},{y}\n" for x, y in enumerate(ys, 1))


@pytest.mark.parametrize(
    ("preamble", "codes"),
    [
        ("Base Period: 1901-2000\nMissing: -999\n", ["-999"]),
        ("# Missing months are denoted by -99.99.\n", ["-99.99"]),
        ("# The rest is interpolated.  Missing months are\n# denoted by -5\n", ["-5"]),
        ("Missing values are coded as 0\n", ["0"]),
        ("missing_value,1e20\n", ["1e20"]),
        ("_FillValue = -32768\n", ["-32768"]),
        ("NODATA_value -9999\n", ["-9999"]),
        ("(9999 means no data)\n", ["9999"]),
        ("Notes: ***** = missing\n", ["*****"]),
        ("The value for data that are missing, or out of range: -999\n", ["-999"]),
        ("missing values: -5, -6 or -7\n", ["-5", "-6", "-7"]),
        ("# NA = -5\n", ["-5"]),
        ("(-5.5 missing data;  -1 no data)\n", ["-5.5", "-1"]),
        ("Missing: 3 days\nLongitude: -99\n", []),
        ("Missing values: 2\n", []),
        ("Missing data for 1964-1965 were filled in from site 99\n", []),
        ("No month is missing. The offset is -5\n", []),
    ],
)
def test_what_a_file_declares(preamble, codes):
    assert declared_codes(preamble) == dict.fromkeys(codes, True)


@pytest.mark.parametrize("skip", [None, 1])
@pytest.mark.parametrize(("code", "cell"), [("-999", "-999.0"), ("-7", "-7"), ("500", "500"), ("***", "***")])
def test_a_declared_code_is_honoured_and_reported(load, code, cell, skip):
    text = f"Missing: {code}\n" + table(2, cell, 5)
    sheet = workbook(s=[line.split(",") for line in text.splitlines()])
    for content in (text, sheet):
        data = load(content, skip=skip)
        assert_holds(data, [1, 3], [2, 5])
        assert f"{code} was read as missing, as the file declares" in data.note


def test_a_declared_code_among_the_values_may_be_meant_for_another_column(load):
    text = "# Missing days are marked by -1\n" + table(-3, -1, 2)
    with pytest.raises(InputError, match=r"--na -1 .* --keep -1 "):
        load(text)
    assert (load(text, keep=["-1"]).left_out, load(text, na=["-1"]).left_out) == (0, 1)


@pytest.mark.parametrize(
    "code", ["-99", "-99.99", "-999.000", "-9999", "999.9", "99999", "-9.9", "-9999.999", "1e20", "-1"]
)
def test_a_usual_code_far_from_its_column_stops_the_fit(load, code):
    text = table(20.5, code, 21, 22.5)
    with pytest.raises(InputError, match=r"row 3, column 'y': .* missing-value code.*--na .*--keep"):
        load(text)
    assert_holds(load(text, na=[code]), [1, 3, 4], [20.5, 21, 22.5])
    assert load(text, keep=[code]).left_out == 0


@pytest.mark.parametrize(
    "ys",
    [
        (0, 900, -99, 2500, 40),
        (*range(-40, 41), -99),
        (-999, -99, 1, 2, 4),
        (*range(12), -200, -200, -200),
        (0, 4, 10, 77, 88),
        (-999, -999, -999, 1, 2),
    ],
)
def test_a_code_is_seen_beside_a_wide_column_and_other_codes(load, ys):
    with pytest.raises(InputError, match="missing-value code"):
        load(table(*ys))


@pytest.mark.parametrize(
    "ys",
    [
        (-101, -99, -95),
        (-99, -98, -97),
        (-99, -50, 0, 20),
        (90, 95, 99),
        (-1, 0, 1),
        (-1, 1, 1),
        (500, 999, 750),
        (10, 100, 10**6, 10**9),
    ],
)
def test_among_values_near_it_a_code_is_data(load, ys):
    assert_holds(load(table(*ys)), [*range(1, len(ys) + 1)], ys)


def test_what_may_be_a_count_drops_no_ordinary_value(load):
    with pytest.raises(InputError, match=r"column 'x': '1' is called missing.*--keep 1"):
        load("Missing: 1\n" + table(20, "NA", 24))


def test_a_marker_with_a_thousands_mark_is_not_a_small_number(load):
    assert_holds(load(table(2, '"1,000"', 5), na=["1,000"]), [1, 3], [2, 5])


def test_a_code_is_known_in_a_column_of_long_decimals(load):
    assert load(table("0.12345678901234567891", "-99.99", "0.2"), na=["-99.99"]).left_out == 1


def test_codes_in_every_format(load):
    contents = [
        "x;y\n1;2,5\n2;-99,990\n3;4,5\n",
        workbook(s=[["x", "y"], [1, 2.5], [2, -99.99], [3, 4.5]]),
        parquet(x=[1, 2, 3], y=[2.5, -99.99, 4.5]),
        parquet(x=[1, 2, 3], y=np.float32([2.5, -99.99, 4.5])),
    ]
    for content in contents:
        with pytest.raises(InputError, match=r"--na -99\.99 "):
            load(content)
        assert_holds(load(content, na=["-99.99"]), [1, 3], [2.5, 4.5])


@pytest.mark.parametrize("header", ["x,y\n", ""])
def test_markers_of_the_users_own(load, header):
    text = header + "1,2\n2,***\n3,n.d.\n4,5\n"
    with pytest.raises(InputError, match=r"pass --na '\*\*\*'"):
        load(text, header=bool(header))
    assert_holds(load(text, na=["***", "N.D."]), [1, 4], [2, 5])
    assert_holds(load(header + "1,***\n2,***\n3,***\n4,5\n5,7\n", na=["***"]), [4, 5], [5, 7])


@pytest.mark.parametrize("codes", [["1e36"], ["-3.4028235e38"], ["-9.99"], [997, 998, 999], [97, 98, 99]])
def test_fill_values_and_survey_codes(load, codes):
    ys = [3, 5, 9, 15, 19, 25] if "-9.99" in codes else [3, 5, 4, 7]
    with pytest.raises(InputError, match="missing-value code"):
        load(table(*ys, *codes))
    assert_holds(load(table(*ys, *codes), na=list(map(str, codes))), range(1, len(ys) + 1), ys)


def test_a_code_declared_in_a_comment_below_the_table(load):
    assert_holds(load(table(2, -5, 9) + "# Missing value: -5\n"), [1, 3], [2, 9])
