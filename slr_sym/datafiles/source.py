"""Open a file or standard input, and tell its format from its first bytes."""

import mmap
import sys
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from slr_sym.datafiles.grid import RAGGED, Content
from slr_sym.datafiles.hints import Hints
from slr_sym.datafiles.table import DataTable, find_table, plain_name
from slr_sym.datafiles.text import read_text
from slr_sym.errors import InputError

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_COMPRESSED = (b"\x1f\x8b", b"(\xb5/\xfd", b"\xfd7zX", b"BZh9")


def open_table(path: Path, wanted: Sequence[str], hints: Hints) -> DataTable:
    content = _content(path)
    on_disk = None if isinstance(content, bytes) else path.resolve()
    if not content:
        raise InputError("it is empty")
    if content[:4].startswith(_COMPRESSED):
        raise InputError("it is compressed; unpack it, or pipe it in and give - as the file")
    is_parquet = content[:5] == b"PAR1\x15" or content[:4] == content[-4:] == b"PAR1"
    if hints.separator and (is_parquet or content[:4].startswith(_WORKBOOKS)):
        raise InputError("--separator needs a text file")
    if content[:4].startswith(_WORKBOOKS):
        from slr_sym.datafiles.workbook import read_workbook

        return find_table(read_workbook(content[:], hints), wanted, hints)
    if hints.sheet is not None:
        raise InputError("--sheet needs a workbook")
    if is_parquet:
        if hints.header is False:
            raise InputError("--no-header has no effect on Parquet, whose names stand apart from its rows")
        return _parquet(on_disk or content[:], hints.skip or 0)
    return find_table(read_text(content, on_disk, hints), wanted, hints)


def _content(path: Path) -> Content:
    if str(path) == "-":
        return sys.stdin.buffer.read()
    with path.open("rb") as file:
        if path.is_file() and path.stat().st_size:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return file.read()


def _parquet(source: Path | bytes, skip: int) -> DataTable:
    frame = pl.scan_parquet(source, glob=False, hive_partitioning=False)
    names = frame.collect_schema().names()
    frame = frame.rename({name: str(j) for j, name in enumerate(names)}).with_columns(**{RAGGED: False})
    return DataTable(list(map(plain_name, names)), lambda: frame.slice(skip), first_row=1 + skip)
