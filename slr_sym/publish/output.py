"""From a document to the files that hold it."""

import base64
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from slr_sym.document.blocks import Figure
from slr_sym.document.numbering import Document
from slr_sym.document.stationery import PAPERS, Stationery
from slr_sym.document.text_block import ANY_PAGE, ARTICLE, FRAME, TextBlock
from slr_sym.document.writers import beamer, latex
from slr_sym.errors import InputError
from slr_sym.publish.preamble import Preamble
from slr_sym.typeset import Notation

SUFFIXES = (".tex", ".pdf", ".md", ".qmd", ".html")
MAX_HEADING_LEVEL = 5
_FOR_PAGES = re.compile(r"(ext)?(article|report|book)|memoir|exam|ams(art|book)|scr(artcl|reprt|book)")


def _slug(name: str) -> str:
    """In characters that are safe in any format's paths and labels."""
    safe = re.sub(r"[^A-Za-z0-9_-]+", "-", name).strip("-")
    if safe == name:
        return name
    return f"{safe or 'notes'}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:4]}"


@dataclass(frozen=True)
class Output:
    """A document's path, whose suffix picks its format, and its kind."""

    path: Path
    slides: bool = False
    fragment: bool = False
    heading_level: int | None = None
    """Of a fragment's top headings: 0 for none, and None for the format's usual one."""
    paper: str = ""
    preamble: Preamble | None = None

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
        if self.heading_level is not None and not self.fragment:
            raise InputError("--heading-level needs --fragment")
        if self.heading_level not in (None, *range(MAX_HEADING_LEVEL + 1)):
            raise InputError(
                f"--heading-level must be from 0 to {MAX_HEADING_LEVEL}, not {self.heading_level}"
            )
        if self.paper:
            self._check_paper()
        if self.preamble:
            self._check_preamble(self.preamble)

    def _check_paper(self) -> None:
        if self.paper not in PAPERS:
            raise InputError(f"--paper must be {' or '.join(PAPERS)}, not {self.paper}")
        if self.slides or self.fragment or self.suffix in (".md", ".html"):
            raise InputError("--paper needs a whole .tex, .pdf or .qmd, and no --slides")
        if self.preamble and self.preamble.paper not in ("", self.paper):
            raise InputError(
                f"{self.preamble.path} asks for {self.preamble.paper} paper: change it, or drop --paper"
            )

    def _check_preamble(self, preamble: Preamble) -> None:
        if preamble.reads(self.source):
            raise InputError(f"{self.source} is your preamble, or a part of it: give -o another name")
        if not self.is_latex or not preamble.classes:
            return
        if any("beamer" in name for name in preamble.classes) and not self.slides:
            mend = "a fragment is for pages" if self.fragment else "give --slides"
            raise InputError(f"{preamble.path} is a preamble for beamer: {mend}")
        if self.slides and _FOR_PAGES.fullmatch(preamble.classes[-1]):
            raise InputError(
                f"--slides needs beamer, but {preamble.path} has the class {preamble.classes[0]}: "
                "for its macros alone, put them in a file without \\documentclass"
            )

    @property
    def is_latex(self) -> bool:
        """Whether it is LaTeX, or made from it."""
        return self.suffix in (".tex", ".pdf")

    @property
    def suffix(self) -> str:
        """In lower case."""
        return self.path.suffix.lower()

    @property
    def source(self) -> Path:
        """The text file: for a PDF, the .tex beside it."""
        return self.path.with_suffix(".tex") if self.suffix == ".pdf" else self.path

    @property
    def figure_suffix(self) -> Literal["pdf", "svg"]:
        """The format of its figures."""
        return "pdf" if self.is_latex else "svg"

    @property
    def stationery(self) -> Stationery:
        """What it is written on, if it is LaTeX."""
        if self.preamble:
            return self.preamble.stationery(self.path.parent, self.paper)
        return Stationery(paper=self.paper)

    @property
    def usual_room(self) -> TextBlock:
        """Its text block, unless a preamble changes that."""
        return FRAME if self.slides else ANY_PAGE if self.fragment else ARTICLE

    def _in_quarto_project(self) -> Path | None:
        """A fragment's path from the root of its Quarto project, if it is in one."""
        if not self.fragment or self.suffix != ".qmd":
            return None
        path = self.path.parent.resolve() / self.path.name
        roots = (f for f in path.parents if (f / "_quarto.yml").exists() or (f / "_quarto.yaml").exists())
        return next((path.relative_to(root) for root in roots), None)

    def files(self, document: Document, notation: Notation, room: TextBlock) -> dict[Path, bytes]:
        """The figures, and then the text."""
        slug = _slug(self.path.stem)
        folder = f"{slug}-figures" if self.is_latex else f"{slug}-{self.suffix[1:]}-figures"
        # Quarto looks for an included file's pictures beside the chapter, unless they start at the root.
        in_project = self._in_quarto_project()
        root = quote(f"/{in_project.parent.as_posix()}/".replace("/./", "/")) if in_project else ""
        files, links = {}, {}
        for figure in document.figures:
            if self.suffix == ".html":
                links[figure] = f"data:image/svg+xml;base64,{base64.b64encode(figure.image).decode()}"
            else:
                name = f"{folder}/{document[figure].label.removeprefix('fig:')}.{self.figure_suffix}"
                links[figure], files[self.path.parent / name] = root + name, figure.image
        if self.is_latex:
            return files | {self.source: self._latex(document, notation, links, room).encode()}
        # After a blank line, the checksum cannot become part of a last figure or table.
        return files | {self.source: f"{self._for_the_web(document, notation, links)}\n".encode()}

    def _level(self, usual: int) -> int:
        return usual if self.heading_level is None else self.heading_level

    def _latex(
        self, document: Document, notation: Notation, links: dict[Figure, str], room: TextBlock
    ) -> str:
        if self.preamble or self.fragment:
            notation = notation.in_own_macros()
        if self.fragment:
            prefix = f"slr:{_slug(self.path.stem).replace('_', '-')}:"
            return latex.fragment(document, notation, links, room, self._level(1), prefix)
        if self.slides:
            frames = beamer.frames(document, notation, links, room)
            return latex.deck(document, notation, frames, self.stationery)
        return latex.article(document, notation, links, self.stationery, room)

    def _for_the_web(self, document: Document, notation: Notation, links: dict[Figure, str]) -> str:
        from slr_sym.document.writers import html, markdown, quarto

        if self.suffix == ".html":
            return html.page(document, notation, links)
        if self.suffix == ".md":
            return markdown.markdown(document, notation, links, self._level(2), self.fragment)
        if not self.fragment:
            return quarto.quarto(document, notation, links, self.paper)
        place = (self._in_quarto_project() or Path(self.path.name)).with_suffix("")
        prefix = "".join(f"{_slug(part).strip('_').lower()}-" for part in place.parts)
        return quarto.fragment(document, notation, links, self._level(2), prefix)
