"""Merged and far-off cells."""

import io
import subprocess
import sys
import zipfile

import pytest

from slr_sym.errors import InputError
from tests.datafiles.making import assert_holds, workbook

ROWS = [["x", "y", "mean"], [1, 2, 2.5], [None, 3], [2, 5, 6], [None, 7], [None, 6], [None, 8]]
MERGED = ["A2:A3", "A4:A6", "C2:C3", "C4:C6"]


def test_replicates_under_a_merged_cell_share_its_value(load):
    data = load(workbook(MERGED, s=ROWS), "x", "y")
    assert_holds(data, [1, 1, 2, 2, 2], [2, 3, 5, 7, 6])
    assert data.left_out == 1 and "3 of the rows lie under a merged cell" in data.note


def test_a_row_merged_in_both_columns_counts_once(load):
    assert_holds(load(workbook(MERGED, s=ROWS), "x", "mean"), [1, 2], [2.5, 6])


def test_dropping_the_first_replicate_leaves_the_others_their_value(load):
    assert_holds(load(workbook(MERGED, s=ROWS), "x", "y", drop=["4"]), [1, 1, 2, 2], [2, 3, 7, 6])


@pytest.mark.parametrize("place", ["C5000", "ZZ9"])
def test_a_stray_cell_within_reach_changes_nothing(load, place):
    content = workbook(cells=[(place, "oops")], s=[["x", "y"], [1, 2], [2, 5]])
    assert_holds(load(content, "x", "y"), [1, 2], [2, 5])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("place", ["XFD1048576", "AV1000000", "XFD9"])
def test_a_far_off_cell_is_refused_under_a_cap_of_one_gigabyte(tmp_path, place):
    (tmp_path / "far.xlsx").write_bytes(workbook(cells=[(place, 1)], s=[["x", "y"], [1, 2], [2, 5]]))
    code = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30)); "
    code += "from slr_sym.cli.main import run; run()"
    done = subprocess.run([sys.executable, "-c", code, "fit", tmp_path / "far.xlsx"], capture_output=True)
    assert done.returncode == 2 and b"far-off cell" in done.stderr


def test_other_workbooks_than_xlsx_are_refused(load):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("content.xml", "<office:document-content/>")
    with pytest.raises(InputError, match="save it as xlsx"):
        load(buffer.getvalue())
