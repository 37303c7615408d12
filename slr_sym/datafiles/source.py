"""Open a file or standard input, and tell its format from its first bytes."""

import sys
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from slr_sym.datafiles.cells import RAGGED, ROW
from slr_sym.datafiles.hints import Hints
from slr_sym.datafiles.table import DataTable, find_table, plain_name
from slr_sym.datafiles.text import read_text
from slr_sym.datafiles.workbook import read_workbook
from slr_sym.errors import InputError

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the second is xls, which is refused
_COMPRESSED = (b"\x1f\x8b", b"(\xb5/\xfd", b"\xfd7zX", b"BZh9")


def open_table(path: Path, wanted: Sequence[str], hints: Hints) -> DataTable:
    """`wanted` holds the names or positions of the columns that the user asks for."""
    if str(path) == "-" and sys.stdin is None:
        raise InputError("it is closed")
    content = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    is_workbook = content.startswith(_WORKBOOKS)
    is_parquet = content[:5] == b"PAR1\x15" or content[:4] == content[-4:] == b"PAR1"
    if content.startswith(_COMPRESSED):
        raise InputError("it is compressed; unpack it, or pipe it in and give - as the file")
    if hints.sheet is not None and not is_workbook:
        raise InputError("--sheet needs a workbook")
    if hints.separator and (is_parquet or is_workbook):
        raise InputError("--separator needs a text file")
    if not is_parquet:
        return find_table((read_workbook if is_workbook else read_text)(content, hints), wanted, hints)
    if hints.header is False:
        raise InputError("--no-header has no effect on Parquet, whose names stand apart from its rows")
    frame = pl.scan_parquet(content).cast({pl.Categorical: pl.String, pl.Enum: pl.String})
    names = frame.collect_schema().names()
    frame = frame.rename({name: str(j) for j, name in enumerate(names)}).with_columns(**{RAGGED: False})
    return DataTable(list(map(plain_name, names)), frame.with_row_index(ROW, 1).slice(hints.skip or 0))
