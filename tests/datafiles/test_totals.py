"""A total is never fitted unremarked."""

import numpy as np
import pytest

from slr_sym.errors import InputError
from tests.datafiles.making import assert_holds, parquet

A, B = "a,1,2\na,2,7\n", "b,3,5\nb,5,9\n"
RIGHT = [1, 2, 3, 5], [2, 7, 5, 9]


@pytest.mark.parametrize(
    "body",
    [
        f"Total,11,23\n{A}{B}",
        f"{A}TOTAL:,11,23\n{B}",
        f"{A}a Total,3,9\n{B}b Total,8,14\nGrand Total,11,23\n",
        f"All,11,23\nTotal a,3,9\n{A}Total b,8,14\n{B}",
        f"{A}Subtotal,3,9\n\n{B}Subtotal,8,14\n",
        f"{A}a Average,1.5,4.5\n{B}b Average,4,7\n",
        f"{A}a Ergebnis,3,9\n{B}b Ergebnis,8,14\nGesamtergebnis,11,23\n",
        f"{A}{B}Sum,11,23\nMean,2.75,5.75\nSD,1.7,3\nn,4,4\n",
        f"{A},Total a,9\n{B},Total b,14\n",
        f"{A}Total,1.5,9\n{B}Total,4,14\n",
    ],
)
def test_one_that_says_so_and_adds_up_is_left_out(load, body):
    data = load("g,x,y\n" + body, "x", "y")
    assert_holds(data, *RIGHT)
    assert "Left out as a summary" in data.note and not data.left_out


def test_in_parquet_too(load):
    assert_holds(load(parquet(g=[*"abcd", "All"], x=[*RIGHT[0], 11], y=[*RIGHT[1], 23]), "x", "y"), *RIGHT)


def test_one_that_does_not_add_up_is_for_the_user_to_settle(load):
    text = f"g,x,y\n{A}Total SA,40,1\n{B}"
    with pytest.raises(InputError, match=r"row 4 says 'Total SA'.*--drop 4 .*--keep totals"):
        load(text, "x", "y")
    assert_holds(load(text, "x", "y", drop=["4"]), *RIGHT)
    assert_holds(load(text, "x", "y", drop=["totals"]), *RIGHT)
    kept = load(text, "x", "y", keep=["totals"])
    assert (kept.rows, kept.note) == (5, "Fitted as data: Total SA (row 4).")


@pytest.mark.parametrize("footer", [0, 1])
def test_footer_speaks_only_of_the_end(load, footer):
    data = load(f"g,x,y\n{A}a Total,3,9\n{B}Total,11,23\n", "x", "y", footer=footer)
    assert data.rows == 5 - footer and "a Total (row 4)" in data.note


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        (f"Land,11,23\n{A}{B}", "2"),
        (f"{A}Land,11,23\n{B}", "4"),
        (f"{A},3,9\n{B},8,14\n", "4,7"),
        (f"A,3,9\n{A}B,8,14\n{B}", "2,5"),
        ("Land,7013,9021\nNorth,3001,5010\nSouth,4012,4011\nTown,1,7\nCity,5,2\n", "2"),
        ("Land,7013,9021\nNorth,3001,5010\nSouth,4012,4011\na,7000,21\nb,13,9000\nc,5,2\n", "2,3,4"),
    ],
)
def test_one_without_a_label_stops_the_fit(load, body, rows):
    with pytest.raises(InputError, match=f"is the sum or mean of other rows; pass --drop {rows} "):
        load("g,x,y\n" + body, "x", "y")
    whole = load("g,x,y\n" + body, "x", "y", keep=["totals"]).rows
    assert load("g,x,y\n" + body, "x", "y", drop=[rows]).rows == whole - len(rows.split(","))


def test_many_subtotals_without_labels_are_dropped_at_one_word(load):
    text = "g,x,y\n" + f"{A},3,9\n{B},8,14\n" * 8 + ",88,184\n"
    with pytest.raises(InputError, match="--drop totals"):
        load(text, "x", "y", keep=["88"])
    assert_holds(load(text, "x", "y", drop=["totals"], keep=["88"]), RIGHT[0] * 8, RIGHT[1] * 8)


@pytest.mark.parametrize(
    "label",
    ["N,Total", "a,United States Total3", "a,World", "a,**Total**", "a,All four sites", "a,Sum of a and b"],
)
def test_other_spellings(load, label):
    assert_holds(load(f"f,g,x,y\n{label},11,23\na,a,1,2\na,a,2,7\nb,b,3,5\nb,b,5,9\n", "x", "y"), *RIGHT)


def test_however_long_the_file(load):
    count = (1 << 20) + 2
    text = "g,x,y\n" + "a,1,3\na,2,1\n" * (count // 2) + f"Total,{3 * count // 2},{2 * count}\n"
    assert load(text, "x", "y").rows == count
    with pytest.raises(InputError, match="--footer 1"):
        load(text.replace("Total", ""), "x", "y")


def test_a_word_that_every_row_bears_or_that_is_a_category_marks_no_total(load):
    text = 'what,g,x,y\n"Population, total",Good,1,2\n"Population, total",Poor,2,7\n'
    assert load(text, "x", "y").note == ""
    data = load(f"g,x,y\n{A}Average,9,1\n{B}Average,4,7\n", "x", "y")
    assert data.rows == 6 and "Fitted as data: Average (row 4)" in data.note


def test_ordinary_small_tables_are_seldom_suspected(load):
    random, refused = np.random.default_rng(0), 0
    for count in range(5, 65):
        x = np.arange(1, count + 1)
        y = 2 * x + random.integers(-2, 3, count)
        try:
            load("".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True)))
        except InputError:
            refused += 1
    assert refused <= 1


SIX = "a,1,3.1\nb,2,4.9\nc,4,9.4\nd,7,15.2\ne,9,18.7\nf,12,25.3\n"
SIX_RIGHT = [1, 2, 4, 7, 9, 12], ["3.1", "4.9", "9.4", "15.2", "18.7", "25.3"]


@pytest.mark.parametrize(
    "end",
    [
        "Nation,35,76.7\n",
        ",35,12.77\n",
        "Среднее,5.83,12.77\nОткл.,4.26,8.5\n",
        ",35,76.6\n,5.833333333333333,12.766666666666667\n",
        "A,7,17.4\nB,28,59.2\nNULL,35,76.6\n",
        "Median,5.5,12.3\nStd. Dev.,4.26,8.5\n",
        "Min,1,3.1\nMax,12,25.3\n",
    ],
    ids=["rounded", "sum and mean", "mean and SD", "sums and means", "rollup", "median", "range"],
)
def test_other_summaries_at_the_end(load, end):
    with pytest.raises(InputError, match="sum or mean of other rows"):
        load("g,x,y\n" + SIX + end, "x", "y")
    assert_holds(load("g,x,y\n" + SIX + end, "x", "y", drop=["totals"]), *SIX_RIGHT)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("people,rate\n6617,4.1\n1203,3.9\n2411,4.4\n3003,4.0\n", "2"),
        ("year,sales\n1,3\n1,4\n1,7\n2,5\n2,8\n2,13\n3,9\n3,11\n3,20\n", "4,7,10"),
        (
            "day,sales\n" + "".join(f"2024-01-0{1 + i // 3},{y}\n" for i, y in enumerate("347268189")),
            "4,7,10",
        ),
    ],
)
def test_a_sum_in_one_column_beside_a_rate_a_year_or_a_date(load, text, rows):
    with pytest.raises(InputError, match=f"--drop {rows} "):
        load(text)


def test_a_dilution_series_and_a_centre_point_are_data(load):
    assert load("".join(f"{2**k},{0.05 * 2**k + k % 2 / 100:.2f}\n" for k in range(12))).rows == 12
    assert load("10,10.1\n10,10.3\n20,20.2\n20,20.6\n15,15.2\n15,15.28\n").rows == 6


GROUPS = ["1201,310\n4507,122\n3311,975\n", "2718,281\n3141,592\n1414,813\n"]
GROUPS_RIGHT = [1201, 4507, 3311, 2718, 3141, 1414], [310, 122, 975, 281, 592, 813]


@pytest.mark.parametrize(
    "layout",
    ["{}{}7273,1686\n", "{}9018,1408\n{}7274,1686\n", "9019,1407\n{}7273,1686\n{}16292,3093\n"],
    ids=["one group only", "rounded", "above, with a grand total below"],
)
def test_subtotals_of_many_digits_wherever_they_stand(load, layout):
    text = "x,y\n" + layout.format(*GROUPS)
    with pytest.raises(InputError, match="sum or mean of other rows"):
        load(text)
    assert_holds(load(text, drop=["totals"]), *GROUPS_RIGHT)
