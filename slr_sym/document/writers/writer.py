"""What all writers share: prose turned into a format's own text."""

from abc import ABC, abstractmethod

from slr_sym.document.numbering import Document
from slr_sym.document.prose import Emphasis, Formula, Inline, Numbered, Prose


class Writer(ABC):
    """All text goes through the writer, as `writer(prose)`. Nothing else reaches the page unescaped."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @abstractmethod
    def text(self, text: str) -> str:
        """Plain text, escaped."""

    @abstractmethod
    def math(self, formula: Formula) -> str:
        """A formula in a line of text."""

    @abstractmethod
    def emphasis(self, escaped: str) -> str:
        """Text in italics."""

    def ref(self, numbered: Numbered) -> str:
        """A reference."""
        return self.text(self.document.cite(numbered))

    def inline(self, part: Inline) -> str:
        """One part of some prose."""
        match part:
            case str():
                return self.text(part)
            case Numbered():
                return self.ref(part)
            case Emphasis():
                return self.emphasis(self.text(part.text.strip()))
        return self.math(part)

    def __call__(self, prose: Prose) -> str:
        return "".join(map(self.inline, self.document.in_order(prose).parts))

    def number(self, numbered: Numbered) -> str:
        """Its number alone."""
        return self.document[numbered].number

    def label(self, numbered: Numbered) -> str:
        """What the format's own references call it."""
        return self.document[numbered].label
