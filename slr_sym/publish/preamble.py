"""A lecturer's preamble: its text, its class and its macros. Reading it runs nothing."""

import os
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from slr_sym.decoding import decode
from slr_sym.document.stationery import Stationery
from slr_sym.errors import InputError
from slr_sym.reader.latex.macros import DEFINERS, Macros
from slr_sym.reader.latex.tokens import Stream, Token, lex, spell
from slr_sym.reader.limits import Unreadable

MAX_BYTES, MAX_FILES = 1_000_000, 50

_READS = {r"\input": ".tex", r"\include": ".tex", r"\usepackage": ".sty", r"\RequirePackage": ".sty"}
_READS |= {r"\documentclass": ".cls", r"\LoadClass": ".cls", r"\LoadClassWithOptions": ".cls"}
_RENEWERS = (r"\renewenvironment", r"\RenewDocumentEnvironment", r"\RenewEnviron", r"\renewtcolorbox")
_PAPER = re.compile(r"\b(?:([ab]\d|letter|legal|executive)paper|paper *= *(\w+?)(?:paper)?)\b")
_ENGINE = re.compile(r"^% *!TeX (?:TS-)?program *= *((?:pdf|xe|lua)latex)\b", re.IGNORECASE | re.MULTILINE)


def _text_of(path: Path) -> str:
    with path.open("rb") as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"a preamble may have at most {MAX_BYTES:,} bytes")
    text = decode(content)
    if "\0" in text or text.startswith("%PDF"):
        raise InputError("this is not a LaTeX source file")
    return text.replace("\xa0", " ")  # pasted from a web page, and an error before the document begins


def _before_the_document(text: str) -> list[Token]:
    """Its tokens, and last an empty one at the place where the preamble ends."""
    tokens: list[Token] = []
    depth = 0
    for token in lex(text):
        if depth == 0 and token.text in (r"\begin{document}", r"\endinput"):
            return [*tokens, token.becomes("")]
        depth += (token.text == "{") - (token.text == "}")
        tokens.append(token)
    return [*tokens, Token("", len(text), len(text))]


def _require_balance(text: str, tokens: list[Token]) -> None:
    depths = list(accumulate((token.text == "{") - (token.text == "}") for token in tokens))
    if depths[-1] > 0:
        opened = max((k + 1 for k, depth in enumerate(depths) if depth <= 0), default=0)
        line = text.count("\n", 0, tokens[opened].start) + 1
        raise InputError(f"the brace that opens on line {line} is never closed")


class Preamble:
    """The file up to any \\begin{document}, so that a whole set of notes will do.

    The files that it reads from its own folder are read too, for their macros.
    """

    def __init__(self, path: str | Path) -> None:
        self.path, self.folder = Path(path), Path(path).resolve().parent
        self.classes: list[str] = []
        """Its class, and those that this is built on."""
        self.class_options = self.paper = ""
        self._macros, self._files = Macros(), {self.path.resolve()}
        self._commands: set[str] = set()
        self._packages: set[str] = set()
        self._renewed: list[str] = []
        try:
            text = _text_of(self.path)
            tokens = _before_the_document(text)
            if len(tokens) == 1:
                raise InputError("it holds no preamble")
            _require_balance(text, tokens)
            self._read(tokens)
        except (InputError, OSError) as error:
            raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
        self.text = text[: tokens[-1].start].strip()
        if self.path.suffix == ".sty":  # as a package, it may use @ in names
            self.text = f"\\makeatletter\n{self.text}\n\\makeatother"
        named = _ENGINE.search(text)
        self.engine = named[1].lower() if named else None

    def _read(self, tokens: list[Token]) -> None:
        stream = Stream(tokens)
        for token in stream:
            self._commands.add(token.text)
            try:
                if token.text in DEFINERS:
                    self._macros.define(token.text, stream)
                elif token.text in _RENEWERS:
                    stream.skip("*")
                    self._renewed.append(spell(stream.argument()))
                elif token.text in _READS:
                    self._follow(token.text, stream)
                elif token.text == r"\geometry":
                    self._note_paper(spell(stream.argument()))
            except Unreadable:
                continue  # TeX has forms that we do not follow, and is the judge of them

    def _note_paper(self, options: str) -> None:
        if named := _PAPER.search(options):
            self.paper = named[1] or named[2].lower()

    def _follow(self, command: str, stream: Stream) -> None:
        options, names = spell(stream.option() or []), spell(stream.argument())
        self._note_paper(options)
        if _READS[command] == ".cls":
            self.classes.append(names)
            self.class_options += f"{options},"
        if _READS[command] == ".sty":
            self._packages.update(map(str.strip, names.split(",")))
        for path in self._own_files(names, _READS[command]):
            if path not in self._files and len(self._files) < MAX_FILES:
                self._files.add(path)
                self._read(_before_the_document(_text_of(path)))

    def _own_files(self, names: str, suffix: str) -> Iterator[Path]:
        for name in map(str.strip, names.split(",")):
            spellings = (self.folder / f"{name}{suffix}", self.folder / name)
            yield from [path.resolve() for path in spellings if os.path.isfile(path)][:1]  # noqa: PTH113

    def reads(self, path: Path) -> bool:
        """Whether this is the preamble's file, or one that it brings in."""
        return path.resolve() in self._files

    def expand(self, latex: str) -> str | None:
        """With the macros written out, or None if one lacks an argument or never ends."""
        try:
            tokens = self._macros.expand(lex(latex))
        except Unreadable:
            return None
        # A command's name must not run into a letter that follows it.
        spaced = "".join(token.text + " " * token.text[1:].isalpha() for token in tokens)
        return re.sub(r"(?<!\\) +(?![A-Za-z])", "", spaced)

    def stationery(self, beside: Path, paper: str) -> Stationery:
        """For a document in the folder `beside`."""
        way = Path(os.path.relpath(self.folder, beside.resolve())).as_posix()
        # TeX can find no file by a name that holds one of its special characters.
        is_useful = way != "." and not re.search(r"[\\{}%#~^$&\x00-\x1f]", way)
        return Stationery(
            self.text,
            self.classes[0] if self.classes else "",
            frozenset(self._commands),
            frozenset(self._packages),
            tuple(dict.fromkeys(name for name in self._renewed if re.fullmatch("slr[a-z]+", name))),
            f"{way}/" if is_useful else "",
            paper,
        )
