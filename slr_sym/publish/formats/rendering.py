"""What all writers share: the Jinja environment, and prose turned into a format's own text."""

import re
from abc import ABC, abstractmethod
from functools import cache
from typing import Any

import jinja2

from slr_sym.publish.document import Document, Emphasis, Inline, Math, Paragraph, Prose, Ref


@cache
def _environment() -> jinja2.Environment:
    # Jinja's usual delimiters are all LaTeX, so these templates use <% %>, << >> and <# #>.
    environment = jinja2.Environment(
        "<%", "%>", "<<", ">>", "<#", "#>",
        loader=jinja2.PackageLoader(__package__),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )  # fmt: skip
    environment.filters["kind"] = lambda block: (
        "Paragraph" if isinstance(block, Paragraph) else type(block).__name__
    )
    return environment


class Writer(ABC):
    """A template calls its writer, as `w(prose)`, for all text. Nothing else reaches the page unescaped."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @abstractmethod
    def text(self, text: str) -> str: ...

    @abstractmethod
    def math(self, latex: str) -> str: ...

    @abstractmethod
    def ref(self, label: str) -> str: ...

    @abstractmethod
    def emphasis(self, escaped: str) -> str: ...

    def inline(self, piece: Inline) -> str:
        match piece:
            case Math():
                return self.math(piece.latex)
            case Ref():
                return self.ref(piece.label)
            case Emphasis():
                return self.emphasis(self.text(piece.text.strip()))
        return self.text(piece)

    def __call__(self, prose: Prose) -> str:
        return "".join(map(self.inline, self.document.in_order(prose)))

    def number(self, label: str) -> str:
        return self.document.targets[label].number

    def render(self, template: str, **values: Any) -> str:
        page = _environment().get_template(template).render(w=self, document=self.document, **values)
        return re.sub(r"\n{3,}", "\n\n", page).strip() + "\n"
