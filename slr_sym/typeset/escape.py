"""Plain text, made safe to stand in LaTeX or Markdown."""

import re

from pylatexenc.latexencode import unicode_to_latex


def latex_text(text: str) -> str:
    return str(unicode_to_latex(text, non_ascii_only=False, unknown_char_policy="unihex"))


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>$&#|~])", r"\\\1", text)
