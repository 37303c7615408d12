"""Make small files, and compare what was read from them."""

import io
from fractions import Fraction

import polars as pl
import xlsxwriter

from slr_sym.numeric import exact_values

X, Y = ["1.5", "2.25", "4"], ["10", "-20.5", "1234.125"]


def assert_holds(data, x=X, y=Y):
    assert exact_values(data.x) == list(map(Fraction, x))
    assert exact_values(data.y) == list(map(Fraction, y))


def workbook(merged=(), cells=(), **sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for span in merged:
                sheet.merge_range(span, None)
            for place, value in cells:
                sheet.write(place, value)
            for i, row in enumerate(rows):
                sheet.write_row(i, 0, row)
    return buffer.getvalue()


def parquet(**columns):
    buffer = io.BytesIO()
    pl.DataFrame(columns).write_parquet(buffer)
    return buffer.getvalue()
