"""Expressions as one line of Unicode, for a terminal."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any, ClassVar

from slr_sym.language import nodes as node
from slr_sym.language.indicators import Indicator
from slr_sym.language.nodes import Expression
from slr_sym.typeset.latex import LatexPrinter, fill
from slr_sym.typeset.notation import split_scripts

_LOW = dict(zip("0123456789aehijklmnoprstuvx(),", "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ₍₎,", strict=True))
_HIGH = dict(zip("0123456789-⊤", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ", strict=True))


def _script(script: str, alphabet: dict[str, str], sign: str) -> str:
    if all(letter in alphabet for letter in script):
        return "".join(alphabet[letter] for letter in script)
    if script == "*":
        return script
    return sign + (script if script.isalnum() else f"({script})")


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text  # slow to import, and LaTeX output never needs it

    return LatexNodes2Text()


@lru_cache(maxsize=1000)
def to_unicode(symbol: str) -> str:
    """One LaTeX symbol in Unicode."""

    def plain(piece: str) -> str:
        piece = piece.replace(r"\widehat{\operatorname{SE}}", "ŜE").replace(r"\widehat", r"\hat")
        piece = re.sub(r"\\(operatorname|mathbf|boldsymbol|mathcal)", r"\\mathrm", piece)
        converted = _converter().latex_to_text(piece.replace(r"\top", "⊤")).replace(" ", "").replace("'", "′")
        return unicodedata.normalize("NFC", converted.replace("\u0305", "\u0304"))

    base, sub, sup = map(plain, split_scripts(symbol))
    is_pair = base == "S" and len(sub) == 2  # Sxy, since Unicode has no subscript y
    return base + (sub if is_pair else _script(sub, _LOW, "_")) + _script(sup, _HIGH, "^")


class TextPrinter(LatexPrinter):
    RELATIONS: ClassVar = {
        "=": "=",
        "!=": "≠",
        "<=": "≤",
        ">=": "≥",
        "<": "<",
        ">": ">",
        "in": "∈",
        "not in": "∉",
    }
    PRIME: ClassVar = "′"
    BAR: ClassVar = "|"

    def symbol(self, label: str) -> str:
        return to_unicode(self.notation[label])

    def phrase(self, template: str, operands: list[str]) -> str:
        spaced = re.sub(r"(\\[A-Za-z]+) ", r"\1{} ", self.notation[template].replace("#", "§"))
        spaced = re.sub(r"\\[lr]Vert(\{\} )?", "‖", spaced)
        spaced = spaced.replace(r"\xrightarrow{d}", "→ᵈ")
        converted = _converter().latex_to_text(re.sub(r"_\{([^{}]*)\}", r"(\1)", spaced))
        return fill(" ".join(converted.replace("§", "#").replace("^2", "²").split()), operands)

    def has_superscript(self, printed: str) -> bool:
        return printed[-1] in _HIGH.values() or "^" in printed

    def superscripted(self, printed: str, exponent: str) -> str:
        return printed + _script(exponent, _HIGH, "^")

    def subscripted(self, printed: str, indices: tuple[Expression, ...]) -> str:
        return printed + _script(self.joined(indices), _LOW, "_")

    def gap(self, before: Expression, factor: Expression, following: str) -> str:
        after_fraction = isinstance(before, node.Over) or (before.is_Rational and not before.is_Integer)
        return " · " if after_fraction or following[0].isdigit() else " "

    def fraction(self, top: Expression, bottom: Expression) -> str:
        return self.slashed(top, bottom)

    def root(self, operand: Expression) -> str:
        return "√" + self.tight(operand, (node.Times, node.Power))

    def sum_sign(self, index: node.Index) -> str:
        return self.subscripted("Σ", (index,)) + " "

    def partial_sum_sign(self, index: node.Index, taken: list[Indicator]) -> str:
        return f"Σ_{{{self.rows_taken(index, taken).replace(' ', '').replace(':', ': ')}}} "

    def counts(self) -> str:
        return f"{{0, …, {self.print(node.n)}}}"

    def indicated(self, condition: str) -> str:
        return f"1{{{condition}}}"

    def derivative(self, variable: Expression) -> str:
        return f"∂/∂{self.print(variable)}"

    def table(self, cells: list[list[str]]) -> str:
        return "[" + "; ".join(", ".join(line) for line in cells) + "]"

    def bracket(self, printed: str, pair: str = "()") -> str:
        return f"{pair[0]}{printed}{pair[1]}"
