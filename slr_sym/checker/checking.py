"""From the files that a user names to their findings."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from slr_sym.checker.files.documents import ScannedNotes
from slr_sym.checker.files.folders import notes_in
from slr_sym.checker.files.main_file import MainFiles
from slr_sym.checker.findings import Finding
from slr_sym.checker.notes import NotesReader
from slr_sym.checker.silencing import silenced
from slr_sym.errors import InputError
from slr_sym.reader.latex.chains import chains
from slr_sym.reader.meaning.context import Context
from slr_sym.typeset import Notation, get_notation

_LOOK_AHEAD = 300  # formulas after the last chapter asked for, which may still settle its conventions


class CheckedFiles(NamedTuple):
    """The findings, and a message for each file that could not be read."""

    findings: list[Finding]
    problems: list[str]


def check(path: str | os.PathLike[str], notation: str | Notation | None = None) -> list[Finding]:
    """One finding for each link of each chain in a file and the files that it includes, or in a folder.

    A chapter is read as part of its main file. The document's conventions are worked out from it, unless
    `notation` names them. Raises `InputError` if the file, or one that it includes, cannot be read.
    """
    findings, problems = check_files([Path(path)], notation)
    if problems:
        raise InputError("\n".join(problems))
    return findings


def check_files(
    paths: Iterable[Path],
    notation: str | Notation | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> CheckedFiles:
    """The same for several files. Nothing is reported twice, and one bad file does not stop the rest."""
    symbols = None if notation is None else get_notation(notation)
    main_files, problems = MainFiles(), []
    asked: dict[ScannedNotes, dict[Path, str]] = {}  # each file's name as the user wrote it
    files: list[Path] = []
    for path in paths:
        inside = list(notes_in(path)) if path.is_dir() else [path]
        files += inside
        if not inside:
            problems.append(f"{path}: this folder holds no notes (.tex, .Rnw, .md, .qmd, .Rmd or .ipynb)")
    for path in files:
        try:
            asked.setdefault(main_files.document_of(path), {})[path.resolve()] = str(path)
        except (InputError, OSError) as error:
            problems.append(str(error))
    findings: list[Finding] = []
    reported: Counter[object] = Counter()
    for document, names in asked.items():
        problems += document.unread
        here: Counter[object] = Counter()
        for file, finding in _findings(document, names, symbols):
            progress(f"Checking {finding.file}, line {finding.line}")
            identity = (file, finding.line, finding.latex, finding.status)
            here[identity] += 1
            if here[identity] > reported[identity]:  # a chapter may belong to two documents
                findings.append(finding)
        reported |= here
    return CheckedFiles(findings, list(dict.fromkeys(problems)))


def _findings(
    document: ScannedNotes, names: dict[Path, str], notation: Notation | None
) -> Iterable[tuple[Path, Finding]]:
    """Those in the named files, and in what they include. What comes after the last of them is not judged."""
    wanted = {name: file for name, file in document.files.items() if names.keys() & document.ancestry(file)}
    last = max(
        (k for k, formula in enumerate(document.formulas) if formula.source.name in wanted), default=-1
    )
    read = document.formulas[: last + 1 + _LOOK_AHEAD]
    later = set(read[last + 1 :])
    context = Context() if notation is None else Context.following(notation)
    found = NotesReader(chains(read), context).findings()
    for finding in silenced(takewhile(lambda pair: pair[0] not in later, found)):
        if file := wanted.get(finding.file):
            yield file, replace(finding, file=names.get(file, finding.file))
