"""The writers that typeset mathematics, and fill a Jinja template from `templates/`."""

import re
from functools import cache
from typing import Any

import jinja2

from slr_sym.document.blocks import Paragraph
from slr_sym.document.measure import Typesetter
from slr_sym.document.numbering import Document
from slr_sym.document.writers.writer import Writer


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


class TemplateWriter(Writer):
    """Its template knows it as `w`."""

    def __init__(self, document: Document, setter: Typesetter) -> None:
        super().__init__(document)
        self.setter = setter

    def render(self, template: str, **values: Any) -> str:
        """The document, in this template."""
        page = _environment().get_template(template).render(w=self, document=self.document, **values)
        return re.sub(r"\n{3,}", "\n\n", page).strip() + "\n"
