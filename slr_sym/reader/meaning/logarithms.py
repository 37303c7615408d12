"""Logarithms of products and exponentials, which is how a likelihood is read."""

from __future__ import annotations

from functools import partial

from slr_sym.language.nodes import Expression, Log, Neg, Plus
from slr_sym.reader.latex.symbols import (
    PRODUCT,
    arguments,
    head,
    is_numeric,
    is_summation,
    key,
    unscripted,
)
from slr_sym.reader.latex.syntax import Node, factors, product
from slr_sym.reader.limits import Unreadable
from slr_sym.reader.meaning.choices import Ambiguity, Sense
from slr_sym.reader.meaning.context import Context, Definition
from slr_sym.reader.meaning.naming import Naming
from slr_sym.reader.meaning.reach import take_operand


def _is_exponential(node: Node) -> bool:
    """e to a power that is no plain number: e² is a squared residual."""
    return (
        node.kind == "sup" and node.parts[0].text == "e" and not is_numeric(node.parts[1]) and not key(node)
    )


def is_needed(side: Node, context: Context) -> bool:
    """Whether the side is a product of exponentials, or a symbol that the document defined as one."""
    named = head(side)
    definition = context.definition(f"{named.key}()", 0) or context.definition(*named.slot) if named else None
    parts = factors(definition.body if definition and definition.body else side)
    found = any(unscripted(part) == PRODUCT or key(part) == "exp" or _is_exponential(part) for part in parts)
    return found and parts[0].text != r"\log"


def _definition(reading: Naming, spelled: str) -> Definition | None:
    return reading.context.definition(f"{spelled}()", 0) or reading.context.definition(spelled, 0)


def applied(reading: Naming, rest: list[Node]) -> Expression:
    """The logarithm of what follows a log sign, which it takes from `rest`."""
    if definition := _definition(reading, f"log {key(rest[0])}"):
        del rest[0]
        return reading.defined(definition, call=rest.pop(0) if rest and rest[0].kind == "brackets" else None)
    if rest[0].kind == "brackets":
        return logarithm(reading, rest.pop(0))
    if rest[0].kind == "sup" and rest[0].parts[0].kind == "brackets":
        senses = Sense("the logarithm of the power"), Sense("a power of the logarithm")
        if reading.choose_for(Ambiguity.REACH, f"log {rest[0]}", *senses):
            brackets, above = rest.pop(0).parts
            return reading.raised(logarithm(reading, brackets), above, named=False)
    return logarithm(reading, take_operand(reading, "log", rest))


def logarithm(reading: Naming, node: Node) -> Expression:
    """The logarithm of a tree, taken inside any product of exponentials."""
    of = partial(logarithm, reading)
    first, *rest = factors(node)
    definition = _definition(reading, key(first)) if key(first) not in reading.bound else None
    if (
        definition
        and not definition.head.squared
        and (not rest or (definition.head.parameters and len(rest) == 1))
    ):
        call = rest[0] if rest and rest[0].kind == "brackets" else None
        if not rest or (call and len(arguments(call)) == len(definition.head.parameters)):
            return reading.defined(definition, call=call, read=of)
    match node:
        case Node("brackets", _, (inner,)):
            return of(inner)
        case Node("fraction", _, (above, below)) if _spreads(node):
            return Plus(of(above), Neg(of(below)))
        case Node("root", _, (inner,)) if _spreads(node):
            return of(inner) / 2
        case Node("sup", _, (base, above)) if _is_exponential(node):
            return reading.value(above)
        case Node("sup", _, (base, above)) if not key(node) and above.kind != "number":
            return reading.value(above) * of(base)
        case Node("product") if _spreads(node):
            return Plus(*_terms(reading, list(node.parts)))
    return Log(reading.value(node))


def _spreads(node: Node) -> bool:
    """Whether it holds a product sign, an exponential or a root, so that the logarithm is taken inside it."""
    return any(
        part.text in ("exp", PRODUCT.text, r"\sqrt")
        or (
            part.kind == "sup" and part.parts[1].kind != "number" and not key(part) and not is_summation(part)
        )
        for part in node.walk()
    )


def _terms(reading: Naming, rest: list[Node]) -> list[Expression]:
    found: list[Expression] = []
    while rest:
        first = rest.pop(0)
        if unscripted(first) == PRODUCT:
            return [*found, reading.summation(first, rest, lambda body: logarithm(reading, product(*body)))]
        if key(first) == "exp" and rest and rest[0].kind in ("brackets", "signed", "fraction"):
            found.append(reading.value(rest.pop(0)))
        elif first.text == "/" or (rest and rest[0].kind == "brackets" and key(first)):
            raise Unreadable("its logarithm cannot be taken factor by factor")
        elif first.kind != "op":
            found.append(logarithm(reading, first))
    return found
