"""A header is used only where its names surely line up with the columns."""

import pytest

from slr_sym.errors import InputError
from tests.datafiles.making import assert_holds, workbook

BODY = " 2001    7   1.5     10\n 2001    8   2.5     30\n 2001    9   4.5     20\n"
RIGHT = [1.5, 2.5, 4.5], [10, 30, 20]


@pytest.mark.parametrize(
    "header",
    [
        "#            dose    yield\n",
        "#            mean    mean\n#            dose    yield\n",
        "#        of dose    yield\n",
        "#      half of dose  yield\n",
        "             dose    yield per ha\n",
        "# dose yield of 2001\n# yr mo d y\n",
        "# dose against yield for each month\n",
        "# year dose yield\n",
        "  year dose yield\n",
    ],
)
@pytest.mark.parametrize("insists", [None, True])
def test_names_that_may_be_out_of_step_are_not_used(load, header, insists):
    with pytest.raises(InputError, match=r"may not line up.*by position"):
        load(header + BODY, "dose", "yield", header=insists)
    assert_holds(load(header + BODY, "3", "4"), *RIGHT)
    assert_holds(load(header + BODY, "3", "4", header=False), *RIGHT)


@pytest.mark.parametrize(
    ("header", "x", "y"),
    [
        ("year month dose yield\n", "dose", "yield"),
        ("# year month dose yield\n#\n", "dose", "yield"),
        ("% year  mon dose  yield\n", "dose", "yield"),
        ("% Year, Month, Mean dose, Crop yield\n", "mean dose", "crop yield"),
        ("year  month  mean dose  crop yield\n", "mean dose", "crop yield"),
        ("year month dose (mg) yield [t/ha]\n", "dose (mg)", "yield [t/ha]"),
        ("year month dose yield\n- - mg kg\n", "dose", "yield"),
    ],
)
def test_names_between_spaces(load, header, x, y):
    assert_holds(load(header + BODY, x, y), *RIGHT)


@pytest.mark.parametrize("separator", ", ;\t")
@pytest.mark.parametrize("names", ["123", "937", "abc"])
def test_row_names_from_r(load, separator, names):
    text = '"x","y"\n"{}",4,2\n"{}",4,10\n"{}",7,4\n'.format(*names).replace(",", separator)
    assert_holds(load(text), [4, 4, 7], [2, 10, 4])


def test_a_first_column_that_may_be_data_is_not_taken_for_row_names(load):
    for text in ("x,y\n1,4.5,2\n2,5.5,3\n", "x\ty\n2001\t4.5\t2\n2002\t5.5\t3\n"):
        with pytest.raises(InputError, match="--header if the first holds row names"):
            load(text, "x", "y")
        assert_holds(load(text, "x", "y", header=True), [4.5, 5.5], [2, 3])


def test_a_name_that_holds_the_separator_shifts_nothing(load):
    text = "id,mass, kg,height,age\n1,70,180,30\n2,60,170,40\n"
    with pytest.raises(InputError, match="5 names in row 1 may not line up with the 4 columns"):
        load(text, "mass", "height")
    assert_holds(load(text, "2", "3"), [70, 60], [180, 170])


@pytest.mark.parametrize("names", [("Date", "Close"), ("1", "2")])
def test_three_header_rows_from_pandas(load, names):
    data = load("Price,Close,Volume\nTicker,A,A\nDate,,\n1970-01-02,10,7\n1970-01-05,11,9\n", *names)
    assert_holds(data, [1, 4], [10, 11])


def test_header_rows_that_start_with_digits(load):
    assert_holds(
        load("Price,Close\nTicker,7203.T\nDate,\n1970-01-02,10\n1970-01-05,11\n", "Date", "Close"),
        [1, 4],
        [10, 11],
    )


def test_a_heading_over_two_columns_names_neither(load):
    with pytest.raises(InputError, match="row 2"):
        load("year,sales,\n,home,abroad\n1,2,3\n2,4,7\n", "year", "sales")


def test_a_name_merged_over_two_header_rows(load):
    rows = [["year", "sales"], [None, "home", "abroad"], [1, 2, 3], [2, 4, 7]]
    assert_holds(load(workbook(["A1:A2", "B1:C1"], s=rows), "year", "abroad"), [1, 2], [3, 7])


@pytest.mark.parametrize("prose", ["# yield against dose", "# Columns: dose yield", "yield vs. dose"])
def test_a_sentence_with_a_word_for_each_column_is_no_header(load, prose):
    text = f"{prose}\n1.5 10 7\n2.5 30 8\n4.5 20 9\n"
    with pytest.raises(InputError, match="may not line up"):
        load(text, "dose", "yield")
    assert_holds(load(text, "1", "2"), *RIGHT)


def test_only_a_plain_count_passes_for_unquoted_row_names(load):
    assert_holds(load("x y\n1 1.5 10\n2 2.5 30\n3 4.5 20\n", "x", "y"), *RIGHT)
    with pytest.raises(InputError, match="may not line up"):
        load("x y\n1 1.5 10\n2 2.5 30\n5 4.5 20\n", "x", "y")
