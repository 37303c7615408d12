"""Plain text, made safe to stand in Markdown."""

import json
import re

from slr_sym.plain_text import one_line


def markdown_text(text: str) -> str:
    """Text that Markdown shows as it was typed."""
    return re.sub(r"[\\`*_\[\]{}<>|&#~^@$]|(?<=[-:.])[-:.]", r"\\\g<0>", one_line(text))


def quarto_header_value(markdown: str) -> str:
    """A YAML string. In a header Quarto finds `{{<` and `>}}` even if escaped, but not across a span."""
    parted = re.sub(r"(?<=\\\{\\\{)\\<|\\>(?=\\\}\\\})", r"[\g<0>]{}", markdown)
    return json.dumps(parted, ensure_ascii=False)


def quarto_attribute(text: str) -> str:
    """An attribute's value. Quarto runs shortcodes there, so an invisible word joiner parts each `{{<`."""
    parted = one_line(text).replace("{{<", "{\u2060{<")
    return re.sub(r'["&<>{}\\]', lambda special: f"&#{ord(special[0])};", parted)
