"""From a document to the files that hold it."""

import base64
import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from slr_sym.errors import InputError
from slr_sym.publish.document import Document

SUFFIXES = (".tex", ".pdf", ".md", ".qmd", ".html")


@dataclass(frozen=True)
class Output:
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

    def files(self, document: Document, progress: Callable[[str], None]) -> dict[Path, bytes]:
        """The figures, and then the text."""
        is_tex = self.source.suffix.lower() == ".tex"
        folder = f"{self.slug}-figures" if is_tex else f"{self.slug}-{self.suffix[1:]}-figures"
        files, links = {}, {}
        for number, figure in enumerate(document.figures, 1):
            from slr_sym.publish.figures.style import render  # matplotlib loads only if it is needed

            progress(f"Drawing figure {number} of {len(document.figures)}")
            content = render(figure, "pdf" if is_tex else "svg", self.slides)
            if self.suffix == ".html":
                links[figure.label] = f"data:image/svg+xml;base64,{base64.b64encode(content).decode()}"
            else:
                links[figure.label] = (
                    f"{folder}/{figure.label.removeprefix('fig:')}.{'pdf' if is_tex else 'svg'}"
                )
                files[self.path.parent / links[figure.label]] = content
        progress("Typesetting")
        return files | {self.source: self._text(document, links).encode()}

    def _text(self, document: Document, links: dict[str, str]) -> str:
        from slr_sym.publish.formats import html, latex, markdown

        if self.suffix == ".html":
            return html.page(document, links)
        if self.suffix in (".md", ".qmd"):
            return markdown.markdown(document, links, quarto=self.suffix == ".qmd", fragment=self.fragment)
        if self.fragment:
            return latex.fragment(document, links, f"slr:{self.slug.replace('_', '-')}:")
        return (latex.beamer if self.slides else latex.article)(document, links)
