"""From a document to the files that hold it."""

import base64
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from slr_sym.document.blocks import Figure
from slr_sym.document.numbering import Document
from slr_sym.document.text_block import FRAME
from slr_sym.errors import InputError
from slr_sym.typeset import Notation

SUFFIXES = (".tex", ".pdf", ".md", ".qmd", ".html")


@dataclass(frozen=True)
class Output:
    """A document's path, whose suffix picks its format, and its kind."""

    path: Path
    slides: bool = False
    fragment: bool = False

    def __post_init__(self) -> None:
        if self.suffix not in SUFFIXES:
            raise InputError(
                f"{self.path}: the name must end in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}"
            )
        if self.slides and (self.fragment or self.suffix not in (".tex", ".pdf")):
            raise InputError(
                "--slides writes a whole beamer document: it needs .tex or .pdf, and no --fragment"
            )
        if self.fragment and self.suffix in (".pdf", ".html"):
            raise InputError("--fragment writes part of a document: it needs .tex, .md or .qmd")

    @property
    def suffix(self) -> str:
        """In lower case."""
        return self.path.suffix.lower()

    @property
    def source(self) -> Path:
        """The text file: for a PDF, the .tex beside it."""
        return self.path.with_suffix(".tex") if self.suffix == ".pdf" else self.path

    @property
    def slug(self) -> str:
        """The file's name in characters that are safe in any format's paths and labels."""
        stem = self.path.stem
        safe = re.sub(r"[^A-Za-z0-9_-]+", "-", stem).strip("-")
        return (
            safe
            if safe == stem
            else f"{safe or 'notes'}-{hashlib.sha256(stem.encode(errors='replace')).hexdigest()[:4]}"
        )

    @property
    def figure_suffix(self) -> Literal["pdf", "svg"]:
        """The format of its figures."""
        return "pdf" if self.suffix in (".tex", ".pdf") else "svg"

    def files(self, document: Document, notation: Notation) -> dict[Path, bytes]:
        """The figures, and then the text."""
        is_tex = self.figure_suffix == "pdf"
        folder = f"{self.slug}-figures" if is_tex else f"{self.slug}-{self.suffix[1:]}-figures"
        files, links = {}, {}
        for figure in document.figures:
            if self.suffix == ".html":
                links[figure] = f"data:image/svg+xml;base64,{base64.b64encode(figure.image).decode()}"
            else:
                links[figure] = f"{folder}/{document[figure].label.removeprefix('fig:')}.{self.figure_suffix}"
                files[self.path.parent / links[figure]] = figure.image
        return files | {self.source: self._text(document, notation, links).encode()}

    def _text(self, document: Document, notation: Notation, links: dict[Figure, str]) -> str:
        from slr_sym.document.writers import beamer, html, latex, markdown

        if self.suffix == ".html":
            return html.page(document, notation, links)
        if self.suffix in (".md", ".qmd"):
            return markdown.markdown(
                document, notation, links, quarto=self.suffix == ".qmd", fragment=self.fragment
            )
        if self.fragment:
            return latex.fragment(document, notation, links, f"slr:{self.slug.replace('_', '-')}:")
        if self.slides:
            return latex.deck(document, notation, beamer.frames(document, notation, links, FRAME))
        return latex.article(document, notation, links)
