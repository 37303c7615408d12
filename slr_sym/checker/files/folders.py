"""The files of notes in a folder, such as a book or a course's repository."""

import os
from collections.abc import Iterator
from pathlib import Path

from slr_sym.checker.files.sources import LATEX, MARKDOWN

_NOTES = (LATEX | MARKDOWN) - {".sty", ".cls", ".txt"}  # beside notes, a .txt file is usually data
_BUILT = {"_book", "_site", "_build", "_freeze"}
_INSTALLED = {"_extensions", "node_modules", "renv", "site-packages"}


def notes_in(folder: Path) -> Iterator[Path]:
    """At any depth, in the order of their names, but for what is hidden, built or installed."""
    for place, inner, names in os.walk(folder):
        inner[:] = sorted(name for name in set(inner) - _BUILT - _INSTALLED if not name.startswith("."))
        files = (Path(place, name) for name in sorted(names) if not name.startswith("."))
        yield from (file for file in files if file.suffix.lower() in _NOTES)
