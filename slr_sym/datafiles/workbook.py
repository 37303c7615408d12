"""A sheet of a workbook (xlsx, xls, ods), as a grid of cells."""

import io
from datetime import date
from decimal import Decimal

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from slr_sym.datafiles.cells import PADDING, is_value, quoted
from slr_sym.datafiles.grid import TOP_ROWS, CellGrid, frame_of
from slr_sym.datafiles.hints import Hints
from slr_sym.errors import InputError

MAX_CELLS = 50_000_000


def read_workbook(content: bytes, hints: Hints) -> CellGrid:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        rows = _chosen_sheet(book, hints.sheet)[hints.skip :]
    except CalamineError as error:
        raise InputError(f"it cannot be read as a workbook ({error})") from None
    return CellGrid(
        rows[:TOP_ROWS], lambda start, width: frame_of(rows[start:], width), 1 + (hints.skip or 0)
    )


def _chosen_sheet(book: CalamineWorkbook, wanted: str | None) -> list[list[str]]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is not None:
        found = [sheet for sheet in sheets if sheet.name.strip().casefold() == wanted.strip().casefold()]
        found += [sheet for position, sheet in enumerate(sheets, 1) if str(position) == wanted]
        if not found:
            names = ", ".join(quoted(sheet.name) for sheet in sheets)
            raise InputError(f"there is no sheet {quoted(wanted)}; the sheets are {names}")
        return _rows(book, found[0].name)
    visible = {s.name: _rows(book, s.name) for s in sheets if s.visible == SheetVisibleEnum.Visible}
    tables = [name for name, rows in visible.items() if _holds_table(rows)]
    if len(tables) > 1:
        raise InputError(
            f"the sheets {', '.join(map(quoted, tables))} all hold data; choose one with --sheet"
        )
    return visible[tables[0]] if tables else max(visible.values(), key=len, default=[])


def _holds_table(rows: list[list[str]]) -> bool:
    return sum(sum(map(is_value, row)) > 1 for row in rows[:TOP_ROWS]) > 1


def _rows(book: CalamineWorkbook, name: str) -> list[list[str]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.total_height * sheet.total_width > MAX_CELLS:
        raise InputError(f"the sheet {quoted(name)} spans over {MAX_CELLS:,} cells; save its table as CSV")
    return [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # The shortest decimal is what was typed. With no point in it, no --decimal can misread it.
        if cell.is_integer() and abs(cell) < 1e15:
            return str(int(cell))
        sign, digits, exponent = Decimal(repr(cell)).as_tuple()
        return f"{'-' * sign}{''.join(map(str, digits))}e{exponent}"
    if isinstance(cell, CellError):
        return cell.value
    return cell.isoformat() if isinstance(cell, date) else str(cell).strip(PADDING)
