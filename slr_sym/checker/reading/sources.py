"""A file's text, with the line of the file on which each character stands."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from json.decoder import scanstring  # type: ignore[attr-defined]
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from pathlib import Path
from typing import Any

from slr_sym.checker import limits
from slr_sym.decoding import decode
from slr_sym.errors import InputError

LATEX = {".tex", ".ltx", ".sty", ".rnw"}
MARKDOWN = {".md", ".markdown", ".qmd", ".rmd", ".txt", ".ipynb"}


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    text: str
    starts: list[int]  # offsets into the text, rising
    lines: list[int]  # the file's line at each of them

    @classmethod
    def of(cls, text: str, name: str = "") -> "Source":
        starts = [0, *(found.end() for found in re.finditer("\n", text))]
        return cls(name, text, starts, list(range(1, len(starts) + 1)))

    def line_up_to(self, offset: int, most: int) -> str:
        """The first few characters of the line that an offset is on, before that offset."""
        start = self.starts[bisect_right(self.starts, offset) - 1]
        return self.text[start : min(offset, start + most)]

    def line(self, offset: int) -> int:
        return self.lines[bisect_right(self.starts, offset) - 1]


def load(path: Path) -> Source:
    suffix = path.suffix.lower()
    if not path.is_file():
        raise InputError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
    if suffix not in LATEX | MARKDOWN:
        raise InputError(f"{path}: notes must be .tex, .Rnw, .md, .qmd, .Rmd, .ipynb or .txt")
    limit = limits.NOTEBOOK_BYTES if suffix == ".ipynb" else limits.FILE_BYTES
    if path.stat().st_size > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 10**6} MB")
    source = Source.of(decode(path.read_bytes()), str(path))
    return _markdown_cells(source) if suffix == ".ipynb" else source


class _Placed(str):
    """A JSON string that remembers where it stood."""

    offset: int


def _placed(text: str, offset: int, strict: bool) -> tuple[_Placed, int]:
    value, end = scanstring(text, offset, strict)
    placed = _Placed(value)
    placed.offset = offset
    return placed, end


def _markdown_cells(notebook: Source) -> Source:
    decoder: Any = json.JSONDecoder()
    decoder.parse_string = _placed
    decoder.scan_once = py_make_scanner(decoder)
    try:
        pieces = list(_pieces(decoder.decode(notebook.text)["cells"], notebook))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{notebook.name}: not a Jupyter notebook ({error})") from None
    texts = [text for text, _ in pieces]
    starts = [0, *accumulate(map(len, texts))]
    return Source(notebook.name, "".join(texts), starts, [line for _, line in pieces] + [1])


def _pieces(cells: list[dict[str, Any]], notebook: Source) -> Iterator[tuple[str, int]]:
    for cell in cells:
        if cell["cell_type"] == "markdown":
            pieces: Any = [cell["source"]] if isinstance(cell["source"], str) else cell["source"]
            for piece in pieces:
                yield piece, notebook.line(piece.offset)
            yield "\n\f\n", 1  # no formula or code fence runs past a form feed
