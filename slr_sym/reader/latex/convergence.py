"""The spellings of limits: plim, and arrows that are marked p or d."""

import re
from collections.abc import Iterable

from slr_sym.reader.latex.syntax import Node, factors, name, product
from slr_sym.reader.latex.tokens import Token
from slr_sym.reader.limits import Unreadable

IN_PROBABILITY, IN_LAW = "to p", "to d"
LIMITS = re.compile(r"(?P<plim>(?i:plim)(?:_.*)?)|(?P<Avar>(?i:avar|asyvar))")
_MARKS = {"p": IN_PROBABILITY, "pr": IN_PROBABILITY, "d": IN_LAW, "l": IN_LAW}
_TO_INFINITY = re.compile(r"[nN]\\(?:to|rightarrow)\\infty")


def with_limits(tokens: list[Token]) -> list[Token]:
    """Cleaned tokens, where p lim and Avar are one name each, and a marked arrow is a relation of its own."""
    out: list[Token] = []
    for token in tokens:
        out.append(token)
        if token.text == "var" and out[-2:-1] and out[-2].text == "A" and out[-2].end == token.start:
            out[-2:] = [out[-2]._replace(text="Avar", end=token.end)]
        if token.text not in (r"\lim", "lim", "in", "}"):
            continue
        texts = [each.text for each in out[-5:]]
        if token.text in (r"\lim", "lim") and (texts[-2:-1] == ["p"] or texts[-3:-1] == ["p", "-"]):
            first = -2 if texts[-2] == "p" else -3
            out[first:] = [out[first]._replace(text="plim", end=token.end)]
        elif token.text == "in" and (mark := _MARKS.get(_letters(token.note))):
            out[-1] = token._replace(text=mark, note="")
        elif token.text == "}" and (script := re.fullmatch(r"in [_^] \{ ([pPdD]) \}", " ".join(texts))):
            out[-5:] = [out[-5]._replace(text=_MARKS[script[1].lower()], end=token.end)]
    return out


def _letters(mark: str) -> str:
    return re.sub(r"\\[A-Za-z]+|[{}. ]|\\\W", "", _TO_INFINITY.sub("", mark.replace(" ", ""))).lower()


def limit_named(spelled: str) -> str:
    """plim or Avar, if the symbol is one of them."""
    found = LIMITS.fullmatch(spelled)
    return (found.lastgroup or "") if found else ""


def has_limit(trees: Iterable[Node]) -> bool:
    """Whether any holds plim or Avar."""
    return any(limit_named(part.text.lstrip("\\")) for tree in trees for part in tree.walk())


def applied(limit: str, operand: Node) -> Node:
    """The tree of plim(operand), or of Avar(operand)."""
    return product(name(limit), Node("brackets", "(", (operand,)))


def normal_limit(statistic: Node, law: Node) -> list[tuple[Node, Node]]:
    """The two equations that say that a statistic tends to N(0, V)."""
    letter, *rest = factors(law)
    is_normal = letter.text in ("N", "Normal") and len(rest) == 1 and len(rest[0].parts) == 2
    if not is_normal or rest[0].kind != "brackets" or rest[0].parts[0].text != "0":
        raise Unreadable("of the limiting laws, only N(0, variance) can be decided")
    root = Node("root", r"\sqrt", (name("n"),))
    first, *others = factors(statistic)
    error = product(*others) if first == root and others else Node("fraction", r"\frac", (statistic, root))
    return [(applied("plim", error), name("0")), (applied("Avar", product(root, error)), rest[0].parts[1])]
