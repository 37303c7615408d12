"""Files as people save them give the values as typed, or a message that names the cause."""

import io
import sys
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slr_sym.datafiles.dataset import read
from slr_sym.datafiles.hints import DateOrder, Mark, Separator
from slr_sym.errors import InputError
from slr_sym.numeric import exact_values
from tests.datafiles.making import X, Y, assert_holds, parquet, workbook

CLEAN = "dose,Größe\n1.5,10\n2.25,-20.5\n4,1234.125\n"


ROWS = [["dose", "Größe"], [1.5, 10], [2.25, -20.5], [4, 1234.125]]
SAME = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "only a sign beyond ascii": CLEAN.replace("-", "−"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs that align": "dose\t\tGröße\n1.5\t\t10\n2.25\t-20.5\n4\t\t1234.125\n",
    "pipes": CLEAN.replace(",", " | "),
    "spaces": "  dose   Größe\n   1.5  10\n  2.25\t-20.5 \n\n 4 1234.125\n",
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'dose,Größe\n"1,5",10\n"2,25","-20,5"\n4,"1.234,125"\n',
    "thousands": CLEAN.replace("1234.125", '"1,234.125"'),
    "thousands spaces": "dose;Größe\n1,5;10\n2,25;−20,5\n4;1\u202f234,125\n",
    "space after comma": CLEAN.replace(",", ", ").replace("1234.125", '"1,234.125"'),
    "exponents": "dose,Größe\n15e-1,1E1\n2.25e+00,-.205e2\n+4.,1.234125D+03\n",
    "currency": 'dose,Größe\n1.5,$10\n2.25,-$20.50\n4,"$1,234.125"\n',
    "title": "Trial 7, of 2026\n\n" + CLEAN,
    "title with no gap": "Trial,\n" + CLEAN,
    "export details": "Exported,2026-01-05\nUser,me\nRows,3\n\n" + CLEAN,
    "excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "units": CLEAN.replace("\n", "\nmg,(cm)\n", 1),
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n\n  \n,\n"),
    "comments": "# by hand\n" + CLEAN + "# 5,6\n# the end, at last, again\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "total": CLEAN + "Total,1223.625\n",
    "index": ",dose,Größe\n0,1.5,10\n1,2.25,-20.5\n2,4,1234.125\n",
    "index saved twice": "Unnamed: 0,dose,Größe\n0,1.5,10\n1,2.25,-20.5\n2,4,1234.125\n",
    "R's row names": '"dose" "Größe"\n"1" 1.5 10\n"2" 2.25 -20.5\n"3" 4 1234.125\n',
    "numpy's header": "# " + CLEAN.replace(",", " "),
    "xlsx": workbook(data=ROWS),
    "xlsx among notes": workbook(
        notes=[["Made in", 2026]], data=[["Trial"], [], *([None, *r] for r in ROWS)]
    ),
    "xlsx with text": workbook(data=[ROWS[0], ["1,5", " 10"], *ROWS[2:]]),
    "parquet": parquet(dose=[1.5, 2.25, 4], Größe=list(map(Decimal, Y))),
    "parquet with text": parquet(dose=X, Größe=Y, __index_level_0__=[5, 6, 7]),
}


@pytest.mark.parametrize("names", [(None, None), (" DOSE", "gro\u0308sse "), (None, "Größe")])
@pytest.mark.parametrize("kind", SAME)
def test_same_as_a_clean_file(load, kind, names):
    data = load(SAME[kind], *names)
    assert_holds(data)
    assert (data.x_name, data.y_name, data.rows, data.left_out) == ("dose", "Größe", 3, 0)


@pytest.mark.parametrize("above", ["", "A long title\n", "# a comment\n\n"])
@pytest.mark.parametrize("separator", ",;\t ")
def test_no_header(load, above, separator):
    text = above + CLEAN.partition("\n")[2].replace(",", separator)
    assert_holds(load(text))
    assert_holds(load(text, "2", "1"), Y, X)


def test_positions_are_not_mistaken_for_a_header(load):
    assert_holds(load("1,2\n2,4\n3,7\n", "1", "2"), [1, 2, 3], [2, 4, 7])


def test_columns_called_y_and_x_keep_their_roles(load):
    assert_holds(load("y,x\n1,2\n3,5\n"), [2, 5], [1, 3])


def test_years_as_names(load):
    assert_holds(load("land,2019,2020\nA,1,2\nB,3,5\n", "2019", "2020"), [1, 3], [2, 5])


@pytest.mark.parametrize(
    "note", ['5" disk', '"two\nlines"', '"a ""b"", c"', "#7", "long" * 50_000, 'a\0 5"'], ids=range(6)
)
def test_text_in_other_columns_loses_no_row(load, note):
    text = f"note,x,y,more\n{note},1,2,{note}\n{note},3,4,{note}\nplain,5,7,\n"
    assert_holds(load(text, "x", "y"), [1, 3, 5], [2, 4, 7])


@pytest.mark.parametrize("last", ["Max,3,7", "SD,3,6"])
def test_a_name_is_no_summary(load, last):
    assert load(f",x,y\nAnn,1,2\nBob,2,4\n{last}\n").rows == 3


def test_a_point_on_a_line_through_the_origin_is_no_total(load):
    assert load("1,2\n2,4\n3,6\n4,8\n10,20\n").rows == 5


@pytest.mark.parametrize("header", ["K,Na", "marks2024,marks2025", "mar1,dec2"])
def test_names_that_resemble_values(load, header):
    data = load(f"{header}\n1,2\n2,5\n")
    assert f"{data.x_name},{data.y_name}" == header


def test_months_with_points_are_no_decimals(load):
    assert_holds(load("01.1970;1\n02.1970;2\n"), [0, 31], [1, 2])


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAME["utf-16"])))
    assert_holds(read("-")[0])


@pytest.mark.parametrize("gap", ["", "NA", "NaN", "nan", "?", " n/a ", "#N/A", ".", "..", "NULL", "#NULL!"])
@pytest.mark.parametrize("header", ["x,y\n", ""])
def test_missing_values_are_counted(load, gap, header):
    data = load(f"{header}{gap},1\n1,2\n2,{gap}\n3,5\n")
    assert_holds(data, [1, 3], [2, 5])
    assert data.note == "2 of 4 rows were left out for a missing value."


def test_each_predictor_loses_only_its_own_rows(tmp_path):
    path = tmp_path / "several.csv"
    path.write_text("a,b,y,other\n1,,2,\n2,5,3,x\n,,,x\n4,6,5,\n")
    a, b = read(path, ["a", "b"], "y")
    assert_holds(a, [1, 2, 4], [2, 3, 5])
    assert_holds(b, [5, 6], [3, 5])
    assert (a.left_out, b.left_out) == (1, 2)


@given(
    st.lists(
        st.builds("{}e{}".format, st.integers(-(10**19), 10**19), st.integers(-12, 3))
        | st.floats(allow_nan=False, allow_infinity=False).map(repr)
        | st.decimals(-1000, 1000, places=3).map(str),
        min_size=1,
        max_size=5,
    )
)
def test_no_digit_is_dropped(load, cells):
    codes = [cell for cell in cells if 1 <= abs(float(cell)) < 1e40]  # one may be 9999
    data = load("x,y\n" + "".join(f"{cell},{Decimal(cell):f}\n" for cell in cells), keep=codes)
    assert_holds(data, cells, cells)


@pytest.mark.parametrize("late", ["0.1234567890123456789012", "1.5e-9", "1E-50", "9" * 45, " 7.25 "])
@pytest.mark.parametrize("separator", ", ")
def test_a_late_row_keeps_its_digits(load, late, separator):
    cells = ["1.5"] * 3000 + [late]
    assert_holds(load("".join(f"{c}{separator}2\n" for c in cells)), cells, [2] * 3001)


DAYS = [date(2024, 1, 31), date(2024, 2, 1), date(2024, 9, 3)]


@pytest.mark.parametrize(
    "layout",
    [
        *["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%y", "%d %B %Y"],
        *["%b %d, %Y", "%A, %B %d, %Y", "%d%b%Y", "%Y-%m-%dT00:00:00Z", "%Y-%m-%d 01:30+01:30"],
        *["%m/%d/%Y 12:00 AM", "%Y%m%dT000000", "%Y-%m-%d 00:00:00.000"],
    ],
)
def test_dates_in_any_clear_spelling(load, layout):
    data = load("day,y\n" + "".join(f'"{day:{layout}}",{day.month}\n' for day in DAYS))
    assert data.x_is_date
    assert exact_values(data.x) == [(day - date(1970, 1, 1)).days for day in DAYS]


def test_dates_in_workbooks_and_parquet(load):
    stamps = [datetime(2024, 1, 2, 6), datetime(2024, 2, 1)]
    for content in workbook(s=[["t", "y"], *zip(stamps, [1, 2], strict=True)]), parquet(t=stamps, y=[1, 2]):
        assert exact_values(load(content).x) == [19724.25, 19754]


def test_nanoseconds_are_kept(load):
    data = load("t,y\n2024-01-01 13:00:00.000000001,1\n2024-01-01 1:00:01 pm,2\n")
    first, second = exact_values(data.x)
    assert (second - first) * 86_400 == Fraction("0.999999999")


def test_other_columns_settle_the_decimal_mark(load):
    assert_holds(load("x;y\n1,5;1,234\n2;3,456\n"), ["1.5", 2], ["1.234", "3.456"])
    assert_holds(load("x;y\n1,5;1.234\n2;3.456\n"), ["1.5", 2], [1234, 3456])
    assert_holds(load("x,y\n1,1.234\n2,3.456\n"), [1, 2], ["1.234", "3.456"])


AMBIGUOUS = [
    ('x,y\n1,"1,234"\n2,5\n', "row 2, column 'y'.*--decimal", {"decimal": Mark.point}, [1, 2], [1234, 5]),
    ("x;y\n1;1,234\n2;5\n", "--decimal", {"decimal": Mark.comma}, [1, 2], ["1.234", 5]),
    ("x;y\n1;1.234\n2;5\n", "--decimal", {"decimal": Mark.comma}, [1, 2], [1234, 5]),
    ("x,y\n03/04/1970,1\n04/04/1970,2\n", "1970-04-03.*--dates", {"dates": DateOrder.mdy}, [62, 93], [1, 2]),
    ("a,a,y\n1,2,3\n4,5,7\n", "--x 1 or --x 2", {"x": "2", "y": "y"}, [2, 5], [3, 7]),
    ("2019,2020\n1,2\n3,5\n", "--no-header", {"header": True}, [1, 3], [2, 5]),
    ("0,1\n1.5,2.5\n3.5,5.5\n", "--header", {"header": False}, [0, 1.5, 3.5], [1, 2.5, 5.5]),
    ("x,2\n1,2\n3,5\n", "--header", {"header": True}, [1, 3], [2, 5]),
    ("x,y\n1,2\n1,3\n2,4\n3,1\n7,10\n", "row 6.*--footer 1", {"footer": 1}, [1, 1, 2, 3], [2, 3, 4, 1]),
    (",x,y\nBP,1,2\nEni,3,5\nTotal,9,9\n", "'Total'.*--footer 0", {"footer": 0}, [1, 3, 9], [2, 5, 9]),
    ("1,2\n2,3\n3,5\n\nSource: us\n", "row 5.*--footer 1", {"footer": 1}, [1, 2, 3], [2, 3, 5]),
    (workbook(a=ROWS, b=[[1, 2], [3, 5]]), "'a', 'b'.*--sheet", {"sheet": "B"}, [1, 3], [2, 5]),
]


@pytest.mark.parametrize(("content", "message", "option", "x", "y"), AMBIGUOUS, ids=range(len(AMBIGUOUS)))
def test_an_ambiguous_file_names_the_option_that_settles_it(load, content, message, option, x, y):
    with pytest.raises(InputError, match=message):
        load(content, *(["a", "y"] if "x" in option else []))
    assert_holds(load(content, **option), x, y)


def test_skip_and_separator(load):
    assert_holds(load("1 2\n3 4\n5 6\n7 8\n" + CLEAN, skip=4, separator=Separator.comma))


FAULTS = {
    "": "empty",
    " \n\n": "empty",
    "x,y\n": "no rows",
    "x\n1\n2\n": "needs two columns",
    "a,b,c\n1,2,3\n": "--x and --y; the columns are 'a', 'b', 'c'",
    "Title\n\nx,y\n1,2\n\n3,abc\n4,5\n": "row 6, column 'y': 'abc' is not a number",
    "x,y\nabc,2\n3,4\n4,5\n": "row 2, column 'x': 'abc'",
    "x,y\n1,2\nabc,def\n3,4\n4,5\n": "row 3, column 'x': 'abc'",
    "x,y\n1,a\n2,b\n": "row 2, column 'y': 'a'",
    "x,y\na,b\nc,d\n": "row 2, column 'x': 'a'",
    "1,2\n3,4kg\n4,5\n": "row 2, column 2: '4kg'",
    "x,y\n1,2\n3,inf\n": "row 3, column 'y': 'inf'",
    "x,y\n1,2\n3,10²\n": "row 3, column 'y': '10²'",
    "x,y\n1,2\n3,5%\n": "row 3, column 'y': '5%'",
    "x,y\n1,2\n#DIV/0!,4\n": "row 3, column 'x': '#DIV/0!'",
    "x,y\n1,2\n3,1e999999999\n": "row 3.*limit",
    "x;y\n1;2.5\n3;4,5\n4;5,5\n": "row 2, column 'y': '2.5' has another decimal mark than '4,5'",
    "x,y\n1,2\n3,1,234\n4,5\n": "row 3 does not have the table's 2 cells",
    "x,y\n1,2,5\n2,3,5\n3,4,5\n": "2 names in row 1 may not line up with the 3 columns",
    "x y\n1 2\n3\n4 5\n": "row 3 does not have the table's 2 cells",
    "x y\n1 2\n3 4 5\n4 5\n": "row 3 does not",
    "x  y\n1 2\n3\n4 5\n": "row 3 does",
    "1," * 2_000_000: "line 1 is past the limit",
    'x,y\n1,2\n3,"4\n5,6\n': "quotation mark",
    "x,y\n2024-01-31,1\n2024-02-30,2\n": "row 3, column 'x': '2024-02-30' is not a date",
    "x,y\n31/01/2024,1\n01/31/2024,2\n": "row 3.*in the order of those above",
    "x,y\n2024-01-01T00:00Z,1\n2024-01-02T00:00,2\n": "row 3.*no time zone",
    "x,y\n1,2024-01-01\n2,2024-01-02\n": "'y' holds dates",
    "x,y\n1,2\n2,(5)\n3,4\n": "row 3, column 'y': .* is not a number",
    "x,y\n1,NA\n2,NA\n": "all 2 rows miss a value",
    b"PK\x03\x04 broken": "workbook",
    b"PAR1 broken PAR1": "(?i)parquet",
    b"\x1f\x8b\x08\x00": "compressed",
    parquet(x=[1, 2], y=[1.0, np.inf]): "row 2, column 'y': 'inf'",
    parquet(x=[1, 2], y=[True, False]): "row 1, column 'y': 'True'",
}


@pytest.mark.parametrize(("content", "message"), FAULTS.items(), ids=FAULTS.values())
def test_a_fault_is_one_line_that_names_its_place(load, content, message):
    with pytest.raises(InputError, match=message) as caught:
        load(content)
    assert "\n" not in str(caught.value)


def test_an_unknown_column_lists_those_there_are(load):
    with pytest.raises(InputError, match="no column 'weight'; the columns are 'dose', 'Größe'"):
        load(CLEAN, "dose", "weight")


def test_a_negative_weight_names_its_row(load):
    with pytest.raises(InputError, match="row 4, column 'w'"):
        load("x,y,w\n1,,1\n1,2,1\n3,4,-1\n", weights="w")


@given(st.text('12 ,;.\n\n"ax#-\t', max_size=40))
def test_any_text_gives_data_or_a_message(load, text):
    try:
        data = load(text)
    except InputError as error:
        assert "file [1].csv: " in str(error)
    else:
        assert len(data.x) == len(data.y) == data.rows - data.left_out
