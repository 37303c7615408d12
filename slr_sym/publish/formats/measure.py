"""How large TeX will set a formula, estimated without TeX, in ems of Computer Modern."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

_TOKEN = re.compile(r"\\(?:begin|end)\{[^}]*\}|\\\\(?:\[[^]]*\])?|\\[a-zA-Z]+\*?|\\.|\s+|.", re.DOTALL)
_RELATIONS = {
    *"=<>",
    *(f"\\{name}" for name in ["le", "leq", "ge", "geq", "ne", "neq", "approx", "sim", "in", "to", "mid"]),
    *(f"\\{name}" for name in ["perp", "iff", "implies", "mapsto", "Rightarrow", "Longrightarrow"]),
}
_SIGNS = {"+", "-", r"\pm", r"\mp", r"\times"}
_OPEN, _CLOSE = {"(", "[", r"\{", r"\lvert"}, {")", "]", r"\}", r"\rvert"}
_SIZES = {"big": (0.46, 0.85), "Big": (0.6, 1.15), "bigg": (0.74, 1.45), "Bigg": (0.8, 1.75)}
_SPACES = {r"\,": 0.17, r"\:": 0.22, r"\;": 0.28, r"\!": -0.17, "\\ ": 0.33, r"\quad": 1.0, r"\qquad": 2.0}
_UPRIGHT = {rf"\{name}" for name in ["text", "mathrm", "operatorname", "textrm", "mathsf", "mathit"]}
_FACES = {rf"\{name}" for name in ["mathbf", "boldsymbol", "mathbb", "mathcal"]}
_ACCENTS = {rf"\{name}" for name in ["hat", "bar", "tilde", "widehat", "overline", "widetilde", "check"]}
_AXIS = 0.25
GAP = r"\slrgap"  # a line for the student to fill in


def _widths(classes: dict[str, float]) -> dict[str, float]:
    return {character: width for characters, width in classes.items() for character in characters}


_TEXT = _widths({"il.,:;!'’|[]": 0.28, "fj \xa0-": 0.33, "trsI()": 0.39, "cez": 0.44, "bdhnpquS": 0.56})
_TEXT |= _widths({"kvxy": 0.53, "wABCDEFGHKLNOPQRTUVXYZ": 0.72, "mMW%&@": 0.9, "+=<>": 0.78})
_MATH = _widths({"il|[].": 0.33, "()tcj": 0.41, ",;!'": 0.45, "0123456789/aersyz": 0.5, "m": 0.88})
_MATH |= _widths({"ABCDEFGHKNOPQRUVXY": 0.83, "ILSTZw": 0.69, "MW": 1.08})
_MATH |= {r"\cdots": 1.34, r"\dots": 1.34, r"\ldots": 1.34, r"\cdot": 0.72, r"\infty": 1.0, r"\log": 1.5}
_MATH |= {r"\varepsilon": 0.47, r"\top": 0.78, r"\exp": 1.7, r"\min": 1.85, r"\max": 2.0, r"\Pr": 1.1}
_MATH |= {r"\displaystyle": 0.0, r"\limits": 0.0}

Kind = Literal["plain", "operator", "sign", "relation", "open", "close"]


@dataclass(frozen=True)
class Box:
    width: float
    above: float = 0.75
    below: float = 0.25
    kind: Kind = "plain"
    latex: str = ""

    @property
    def height(self) -> float:
        return self.above + self.below


def text_width(text: str) -> float:
    return sum(_TEXT.get(character, 0.5 if character.isascii() else 0.8) for character in text)


def beside(boxes: Sequence[Box]) -> Box:
    return Box(
        sum(box.width for box in boxes),
        max((box.above for box in boxes), default=0),
        max((box.below for box in boxes), default=0),
    )


def _scaled(box: Box, factor: float) -> Box:
    return Box(box.width * factor, box.above * factor, box.below * factor)


class _Reader:
    """Reads tokens into boxes. Style 0 is display, 1 is text and 2 is a script."""

    def __init__(self, latex: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(latex)
        self.at = 0

    def peek(self) -> str:
        while self.at < len(self.tokens) and self.tokens[self.at].isspace():
            self.at += 1
        return self.tokens[self.at] if self.at < len(self.tokens) else ""

    def take(self) -> str:
        token = self.peek()
        self.at += 1
        return token

    def row(self, style: int) -> list[Box]:
        boxes: list[Box] = []
        opened: list[int] = []
        while (token := self.peek()) not in ("", "}", "&") and not token.startswith((r"\end{", "\\\\")):
            start = self.at
            box = self.nucleus(style)
            if token == r"\left":
                opened.append(len(boxes))
            elif token == r"\right" and opened:
                left = opened.pop()
                inside = beside(boxes[left:])
                reach = max(inside.above - _AXIS, inside.below + _AXIS)
                box = Box(min(0.96, 0.3 + 0.5 * reach), reach + _AXIS, reach - _AXIS, "close")
                boxes[left] = replace(box, kind="open", latex=boxes[left].latex)
            elif box.kind == "sign" and (not boxes or boxes[-1].kind in ("sign", "relation", "open")):
                box = Box(0.78)
            box = self.scripts(box, style)
            boxes.append(replace(box, latex="".join(self.tokens[start : self.at])))
        return boxes

    def scripts(self, base: Box, style: int) -> Box:
        scripts = {}
        while self.peek() in ("^", "_"):
            mark = self.take()
            scripts[mark] = _scaled(self.nucleus(2), 0.78)
        if not scripts:
            return base
        width = max(script.width for script in scripts.values())
        up, down = (scripts[mark].height if mark in scripts else 0 for mark in "^_")
        if base.kind == "operator" and style == 0:
            return Box(max(base.width, width + 0.2), base.above + up, base.below + down * 1.1)
        above = base.above + (0.15 if up else 0) + max(0, up - 0.9)
        return Box(base.width + width + 0.04, above, max(base.below, down * 0.35), base.kind)

    def nucleus(self, style: int) -> Box:
        token = self.take()
        if token == "{":
            box = beside(self.row(style))
            self.take()
            return box
        if token.startswith(r"\begin{"):
            return self.matrix()
        if token in (r"\frac", r"\tfrac", r"\dfrac"):
            small = token == r"\tfrac" or (style > 0 and token != r"\dfrac")
            top, bottom = (_scaled(self.nucleus(1 + small), 0.78 if small else 1) for _ in "tb")
            return Box(max(top.width, bottom.width) + 0.24, top.height + 0.35, bottom.height - 0.22)
        if token == r"\sqrt":
            box = self.nucleus(style)
            return Box(box.width + 1, box.above + 0.25, box.below + 0.1)
        if token == r"\underset":
            under, box = _scaled(self.nucleus(2), 0.78), self.nucleus(style)
            return Box(max(under.width, box.width), box.above, box.below + under.height + 0.1)
        if token in _UPRIGHT:
            start = self.at
            self.nucleus(style)
            return Box(text_width(re.sub("[{}]", "", "".join(self.tokens[start : self.at]))))
        if token in _FACES:
            return _scaled(self.nucleus(style), 1.1)
        if token in _ACCENTS:
            box = self.nucleus(style)
            return replace(box, above=box.above + 0.12)
        if token in (r"\sum", r"\prod"):
            kind: Kind = "plain" if self.peek() == r"\nolimits" and self.take() else "operator"
            return Box(1.72, 0.9, 0.44, kind) if style == 0 else Box(1.4, 0.8, 0.3)
        return self.symbol(token, style)

    def symbol(self, token: str, style: int) -> Box:
        if size := re.fullmatch(r"\\(left|right|([bB]igg?)[lr]?)", token):
            self.take()
            width, above = _SIZES.get(size[2], (0.39, 0.75))
            kind: Kind = "open" if token == r"\left" or token.endswith("l") else "close"
            return Box(width, above, above - 0.5, "plain" if token.endswith("g") else kind)
        if token in _RELATIONS:
            return Box(0.78 if style == 2 else 1.34, kind="relation")
        if token in _SIGNS:
            return Box(0.78 if style == 2 else 1.23, kind="sign")
        if token == GAP:
            return Box(14, 1.7, 0.9)
        if token in _SPACES:
            return Box(_SPACES[token])
        kind = "open" if token in _OPEN else "close" if token in _CLOSE else "plain"
        return Box(_MATH.get(token, 0.59), kind=kind)

    def matrix(self) -> Box:
        rows: list[list[Box]] = [[]]
        while True:
            rows[-1].append(beside(self.row(1)))
            token = self.take()
            if token.startswith("\\\\"):
                rows.append([])
            elif token != "&":
                break
        columns = range(max(map(len, rows)))
        width = sum(max(row[k].width for row in rows if k < len(row)) + 1 for k in columns)
        height = sum(max(1.2, beside(row).height + 0.2) for row in rows)
        return Box(width + 0.7, height / 2 + _AXIS, height / 2 - _AXIS)


@lru_cache(maxsize=4096)
def atoms(latex: str, display: bool = True) -> tuple[Box, ...]:
    """The formula's outermost symbols and groups, each with its scripts, size and source."""
    return tuple(_Reader(latex).row(0 if display else 1))


def size(latex: str, display: bool = True) -> Box:
    return beside(atoms(latex, display))
