"""Finding the main file of a chapter, which holds its macros and says what its symbols mean."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from slr_sym.checker.files.documents import ScannedNotes, scan
from slr_sym.checker.files.sources import LATEX, MARKDOWN, load
from slr_sym.errors import InputError

LEVELS_UP = 2  # outside a repository
MAX_FOLDERS = 2_000
_IS_MAIN = re.compile(
    r"^[^%\n]*\\documentclass(?!\s*(?:\[[^\]]*\])?\s*\{(?:subfiles|standalone)\})", re.MULTILINE
)
_NAMES_MAIN = re.compile(r"(?i)%\s*!\s*TeX root\s*=\s*(.*\S)|\\documentclass\s*\[([^\]]+)\]\s*\{subfiles\}")
_INCLUDES = re.compile(
    r"\\(?:input|include|subfile|(?:sub)?import|Sweave)|\{\{<\s*include|\{include\}|\bchild\s*[=:]"
)


class MainFiles:
    """Scans each document at most once, however many of its chapters are asked about."""

    def __init__(self) -> None:
        self._scanned: dict[Path, ScannedNotes] = {}
        self._texts: dict[Path, str] = {}
        self._neighbourhoods: dict[Path, _Neighbourhood] = {}

    def document_of(self, path: Path) -> ScannedNotes:
        """The whole document that a file is part of. That is the file itself, unless another includes it."""
        own = self._scan(path)
        chapter, found, seen = path.resolve(), own, {path.resolve()}
        pending = [path]
        for included in pending:
            if _IS_MAIN.search(self._text(included)) and included.suffix.lower() in LATEX:
                return self._scan(included)
            for candidate in self._includers(included):
                if candidate.resolve() not in seen and chapter in (larger := self._scan(candidate)).parents:
                    seen.add(candidate.resolve())
                    pending.append(candidate)
                    found = larger
                    break
        main = next(self._named_main(path), None) if found is own else None
        return scan(path, main) if main else found

    def _scan(self, path: Path) -> ScannedNotes:
        if path.resolve() not in self._scanned:
            self._scanned[path.resolve()] = scan(path)
        return self._scanned[path.resolve()]

    def _text(self, path: Path) -> str:
        if path not in self._texts:
            self._texts[path] = ""
            with suppress(InputError, OSError):
                self._texts[path] = load(path).text
        return self._texts[path]

    def _named_main(self, path: Path) -> Iterator[Path]:
        """The main file that a chapter names: in a "TeX root" comment, or as the option of its class."""
        if named := _NAMES_MAIN.search(self._text(path)):
            name = named[1] or named[2]
            places = (Path(os.path.normpath(path.parent / (name + suffix))) for suffix in ("", ".tex"))
            yield from (place for place in places if self._text(place) and place.resolve() != path.resolve())

    def _includers(self, path: Path) -> Iterator[Path]:
        """Those that may include a file: any that it names, those that name it, then main files above."""
        yield from self._named_main(path)
        near = self._neighbourhoods.setdefault(path.parent, _Neighbourhood(path.parent))
        kind = LATEX if path.suffix.lower() in LATEX else MARKDOWN - {".ipynb", ".txt"}
        others = [
            other
            for other in near.files
            if other.suffix.lower() in kind and _INCLUDES.search(self._text(other))
        ]
        yield from (other for other in others if path.stem in self._text(other))
        yield from (
            other for other in others if other.parent in near.above and _IS_MAIN.search(self._text(other))
        )


class _Neighbourhood:
    """A folder's repository or, where there is none, the folders just above it."""

    def __init__(self, folder: Path) -> None:
        ancestors = [folder.resolve(), *folder.resolve().parents]
        depth = next((k for k, above in enumerate(ancestors) if (above / ".git").exists()), None)
        self.is_repository = depth is not None
        levels = range(1 + (LEVELS_UP if depth is None else depth))
        self.above = [Path(os.path.normpath(folder.joinpath(*[".."] * level))) for level in levels]

    @cached_property
    def files(self) -> list[Path]:
        """Nearest first."""
        folders = list(self.above)
        walk = os.walk(self.above[-1]) if self.is_repository else ()
        for folder, inner, _ in islice(walk, MAX_FOLDERS):
            inner[:] = sorted(
                name for name in inner if not name.startswith((".", "node_modules", "site-packages"))
            )
            folders.append(Path(folder))
        found: list[Path] = []
        for place in dict.fromkeys(folders):
            with suppress(OSError):
                found += sorted(place.iterdir())
        return found
