"""A sheet of an xlsx workbook, as a grid of cells."""

import io
import re
import zipfile
from datetime import date
from decimal import Decimal
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from slr_sym.datafiles.cells import MERGED, PADDING, TOP_ROWS, CellGrid, frame_of, is_value, quoted
from slr_sym.datafiles.hints import Hints
from slr_sym.errors import InputError

MAX_CELLS = 50_000_000
MAX_SPARSE_CELLS = 200_000
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)[^>]*(?<!/)>(?!</)""")


def read_workbook(content: bytes, hints: Hints) -> CellGrid:
    """The sheet that the user names, or the one visible sheet that holds a table."""
    try:
        rows = _chosen_sheet(content, hints.sheet)
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, KeyError) as error:
        raise InputError(f"it cannot be read as an xlsx workbook ({error}); save it as xlsx or CSV") from None
    skip = hints.skip or 0
    skipped, top = "".join("\t".join(row) + "\n" for row in rows[: min(skip, TOP_ROWS)]), list[list[str]]()
    for row in rows[skip : skip + TOP_ROWS]:
        top.append([top[-1][j] if cell == MERGED and top and top[-1] else cell for j, cell in enumerate(row)])
    lines = ["\t".join(row) + "\n" for row in top]
    return CellGrid(top, lines, skipped, lambda start, width: frame_of(rows[skip + start :], width), 1 + skip)


def _chosen_sheet(content: bytes, wanted: str | None) -> list[list[str]]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    archive.getinfo("xl/workbook.xml")  # calamine loads other formats at once, however far their cells reach
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is not None:
        found = [sheet for sheet in sheets if sheet.name.strip().casefold() == wanted.strip().casefold()]
        found += [sheet for position, sheet in enumerate(sheets, 1) if str(position) == wanted]
        if not found:
            names = ", ".join(quoted(sheet.name) for sheet in sheets)
            raise InputError(f"there is no sheet {quoted(wanted)}; the sheets are {names}")
        return _rows(book, archive, found[0].name)
    visible = {s.name: _rows(book, archive, s.name) for s in sheets if s.visible == SheetVisibleEnum.Visible}
    widths = {name: [sum(map(is_value, row)) for row in rows[:TOP_ROWS]] for name, rows in visible.items()}
    tables = [name for name in visible if sum(width > 1 for width in widths[name]) > 1]
    if len(tables) > 1:
        raise InputError(f"the sheets {', '.join(map(quoted, tables))} hold data; choose one with --sheet")
    return visible[tables[0]] if tables else max(visible.values(), key=len, default=[])


def _refuse_sprawl(archive: zipfile.ZipFile, name: str) -> None:
    """calamine holds every cell up to the last, and aborts if it cannot. So measure the sheet first."""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    keys = [key for s in sheets if s.get("name") == name for field, key in s.items() if field.endswith("}id")]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    part = {link.get("Id"): link.attrib["Target"] for link in links}[keys[0] if keys else name]
    height, last_column, filled = 0, b"", 0
    for cell in _FILLED_CELL.finditer(archive.read(part[1:] if part.startswith("/") else f"xl/{part}")):
        filled, column, height = filled + 1, cell[1], max(height, int(cell[2]))
        if (len(column), column) > (len(last_column), last_column):
            last_column = column
    width = sum((letter - ord("A") + 1) * 26**k for k, letter in enumerate(reversed(last_column)))
    is_sparse = height * width > 10 * filled and max(height, 100) * width > MAX_SPARSE_CELLS
    if is_sparse or height * width > MAX_CELLS:
        raise InputError(
            f"the sheet {quoted(name)} reaches to row {height} and column {last_column.decode()}, with "
            f"{filled:,} cells filled; delete any far-off cell, save the table as CSV, or choose a --sheet"
        )


def _rows(book: CalamineWorkbook, archive: zipfile.ZipFile, name: str) -> list[list[str]]:
    _refuse_sprawl(archive, name)
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [list(map(_text, row)) if row.count("") < len(row) else [] for row in cells]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and any(rows[top][left : left + 1]):
                row[left] = MERGED
    return rows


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
