"""The ways in which one file brings in another, and where that file is looked for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from slr_sym.reader.latex.macros import Macros
from slr_sym.reader.latex.tokens import Stream, Token, spell

_PLAIN = {r"\input", r"\include", r"\subfile", r"\subfileinclude", r"\includestandalone", r"\SweaveInput"}
_IMPORTS = {r"\import", r"\inputfrom", r"\includefrom"}
_SUBIMPORTS = {r"\subimport", r"\subinputfrom", r"\subincludefrom"}
_OPTIONAL = {
    r"\usepackage": ".sty",
    r"\RequirePackage": ".sty",
    r"\documentclass": ".cls",
    r"\InputIfFileExists": ".tex",
}
INCLUDERS = _PLAIN | _IMPORTS | _SUBIMPORTS | _OPTIONAL.keys()

_CHILD = re.compile(r"""\bchild\s*[=:]\s*(c\([^)]*\)|\[[^\]]*\]|"[^"]*"|'[^']*'|[^\s,}>]+)""")


class Include(NamedTuple):
    """A file that is asked for."""

    name: str
    suffix: str = ""  # it may be left off the name
    is_optional: bool = False  # a package or a class, which need not be the lecturer's own
    folder: str | None = None  # from which the file's own includes are then looked for


def latex_includes(command: str, stream: Stream, macros: Macros) -> list[Include]:
    """What an including command asks for. Its arguments are taken from the stream."""

    def argument() -> str:
        return _name(macros.expand(stream.argument()))

    stream.skip("*")
    stream.option()
    if command in _IMPORTS | _SUBIMPORTS:
        folder = argument()
        return [Include(os.path.join(folder, argument()), ".tex", folder=folder)]  # noqa: PTH118
    if command in _OPTIONAL:
        return [Include(name.strip(), _OPTIONAL[command], is_optional=True) for name in argument().split(",")]
    name = argument() if stream.peek() == "{" else _name(macros.expand(_bare_name(stream)))
    is_subfile = command.startswith(r"\subfile")
    return [Include(name, ".tex", folder=str(Path(name).parent) if is_subfile else None)]


def _name(tokens: Iterable[Token]) -> str:
    return (
        spell(t for t in tokens if t.text not in ("{", "}", r"\detokenize"))
        .replace('"', "")
        .replace(r"\_", "_")
    )


def _bare_name(stream: Stream) -> list[Token]:
    """TeX's own form: a name in quotes, or one that ends at a space."""
    if stream.skip('"'):
        return list(takewhile(lambda token: token.text != '"', stream))
    taken: list[Token] = []
    for token in stream:
        if taken and (token.spaced or token.text.isspace() or token.text[0] in "\\}"):
            stream.push([token])
            stream.reached = taken[-1].end
            break
        taken.append(token)
    return taken


def child_documents(options: str) -> list[Include]:
    """What the options of a knitr chunk ask for. A name that R would have to work out cannot be followed."""
    found = _CHILD.search(options)
    if found is None or found[1] == "NULL":
        return []
    names = re.findall(r"""["']([^"']+)["']""", found[1])
    return [Include(name) for name in names or [found[1]]]


def places(include: Include, folders: Iterable[Path]) -> Iterator[Path]:
    """Where the file may be. Quarto takes a leading slash for the project's folder."""
    for folder in folders:
        for name in dict.fromkeys([include.name + include.suffix, include.name, include.name.lstrip("/")]):
            if not include.is_optional or name.endswith(include.suffix):
                yield folder / name
