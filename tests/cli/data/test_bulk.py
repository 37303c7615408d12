"""The short way through a long file must give what the long way gives."""

from unittest.mock import Mock, patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slr_sym.cli.data import bulk, dataset, text
from slr_sym.errors import InputError
from slr_sym.numeric import exact_values

ORDINARY = {"rounded": "12.25,-3,a\n", "full": "0.12345678901234567,-1.2345678901234567e-05,a\n"}


def outcome(path):
    try:
        (data,) = dataset.read(path, "x", "y")
    except InputError as error:
        return str(error)
    return exact_values(data.x), exact_values(data.y), data.rows, data.note


@pytest.fixture(scope="module")
def both_ways(tmp_path_factory):
    """Check a late row both ways, and say whether the short way managed alone."""
    path = tmp_path_factory.mktemp("bulk") / "long.csv"

    def compare(kind, late, spelling=""):
        content = "x,y,name\n" + ORDINARY[kind] * 8 + late + "\n1,2,b\n"
        path.unlink(missing_ok=True)
        path.write_text(content.translate(spelling), encoding="utf-8")
        expected = outcome(path)
        with (
            patch.multiple(text, TOP_ROWS=5, SPREADSHEET_ROWS=0),
            patch.object(bulk, "PIECE_BYTES", 30),
            patch.multiple(dataset, SPREADSHEET_ROWS=0, _columns=Mock(wraps=dataset._columns)),
        ):
            assert outcome(path) == expected
            return not any(call.args[3].footer is None for call in dataset._columns.call_args_list)

    return compare


@pytest.mark.parametrize("kind", ORDINARY)
@pytest.mark.parametrize(
    "late",
    [
        "",
        ",,",
        ",,c",
        "NA,1,",
        "nan,1,",
        "0,0.0000,",
        "1e-9,-0,",
        "1.001,1,",
        "1.2500000000000001,1,",
        "9.999999999999999999E+2,-0.0000012345678901234567,",
        '"1","",Größe',
        '1,2,"a, ""b"""',
        '1,2,5"',
        "1,2,a,\r",
        "1",
        '1,"2" ,"a" ',
    ],
)
def test_usual_oddities_stay_on_the_short_way(both_ways, kind, late):
    assert both_ways(kind, late)


@pytest.mark.parametrize("kind", ORDINARY)
@pytest.mark.parametrize(
    "late",
    [
        "1e-400,1,",
        "1e-40,1,",
        "1e40,1,",
        f"1.{'0' * 40}1,1,",
        "inf,1,",
        "abc,1,",
        "#1,2,",
        '"1,234.5",1,',
        "1,2,3,4",
        '1,2,"a\nb"',
        "1 2,3,",
        "1e,2,",
        "-,2,",
        "nab,2,",
        "99999999999999999999,1,",
    ],
)
def test_the_rest_take_the_long_way(both_ways, kind, late):
    assert not both_ways(kind, late)


def test_decimal_commas_and_padding(both_ways):
    european = str.maketrans(",._", ";,.")
    assert both_ways("rounded", "1.125,NA,", european)
    assert not both_ways("rounded", "1_250,1,", european)
    assert both_ways("full", "1.5,,", str.maketrans({",": ", "}))


def test_whitespace(both_ways):
    spaces = str.maketrans({",": "  "})
    assert both_ways("full", ' -1,NA,"a b" \n', spaces)
    assert not both_ways("full", "1,2", spaces)


@given(st.sampled_from([",", ";", "\t", " "]), st.text('0129,,,.-+e "\tNA\r\n#', max_size=12))
def test_any_late_text_reads_the_same(both_ways, separator, late):
    both_ways("rounded", late, str.maketrans(",", separator))


@given(
    st.sampled_from(list(ORDINARY)),
    st.from_regex(r"-?[0-9]{1,16}(\.0{0,14}[0-9]{0,6})?(e-?[0-9]{1,2})?", fullmatch=True),
)
def test_no_digit_is_dropped(both_ways, kind, cell):
    both_ways(kind, f"{cell},{cell},")
