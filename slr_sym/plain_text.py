"""A user's text, on one line and safe to stand in LaTeX. Notes and a fit's own table both need this."""

import re
import unicodedata
import warnings

_SPECIAL = {character: f"\\{character}" for character in "#$%&{}"} | {
    "_": r"\_\allowbreak{}",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': "”",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "\xa0": "~",
    "−": r"\ensuremath{-}",
}
# What pdfLaTeX reads as it is, and what pylatexenc spells with the packages that we load.
_NATIVE = re.compile(r"(?![ĦħĸĿŀŉŦŧ])[ -žȘ-ț–—‘’‚“”„†‡•…‰‹›€™℃]")
_SPELLED = re.compile(r"[Α-ΡΣ-Ωα-ωϵϕ←-↔⇒⇔∂∈∑√∞∼≈≠≤≥⊥′ℓ]")
# A quotation opens before a word. An apostrophe there, as in '90s, opens one only if another closes it.
_OPENING = r"""(?<![^\s(\[{“‘/=—–-])%s(?![\s,;:!?)\]}]|\.(?![.\w]))"""
_OPENING_DOUBLE = re.compile(_OPENING % '"')
_OPENING_SINGLE = re.compile(_OPENING % r"'(?=(?:[^']|(?<=\w)'(?=\w))*\S'(?!\w))")


def _character(character: str) -> str:
    if character in _SPECIAL or _NATIVE.match(character):
        return _SPECIAL.get(character, character)
    if _SPELLED.match(character):
        from pylatexenc.latexencode import get_builtin_uni2latex_dict

        return f"{{{get_builtin_uni2latex_dict()[ord(character)]}}}"
    plain = unicodedata.normalize("NFKC", character)
    if plain != character:
        script = re.match("<(sub|super)>", unicodedata.decomposition(character))
        return rf"\text{script[1]}script{{{latex_text(plain)}}}" if script else latex_text(plain)
    warnings.warn(
        "pdfLaTeX has no font for some characters, so the page shows their code points; "
        "rename the columns (in notes, with --x-label, --y-label or --title), or write .html or .md",
        stacklevel=1,
    )
    return rf"\allowbreak{{[}}U+{ord(character):04X}{{]}}"


def latex_text(text: str) -> str:
    """Text that pdfLaTeX prints as it was typed, with its quotation marks the right way round."""
    text = _OPENING_SINGLE.sub("‘", _OPENING_DOUBLE.sub("“", text))
    # Every twelfth character of a very long word is a place to break a line.
    pieces = re.sub(r"\S{25,}", lambda word: re.sub(".{12}", "\\g<0>\n", word[0]), one_line(text)).split("\n")
    escaped = r"\allowbreak{}".join("".join(map(_character, piece)) for piece in pieces)
    return re.sub(r"([-,])(?=\1)", r"\1{}", escaped)


def one_line(text: str) -> str:
    """Text without line breaks, control characters or invisible marks."""
    spaced = re.sub(r"[^\S\xa0]+", " ", unicodedata.normalize("NFC", text))
    return "".join(c for c in spaced if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
