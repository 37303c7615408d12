"""The statements of the course's results, so that found steps can quote one without proving them all.

`python -m slr_sym.course.index` writes `index.jsonl`: a line for each node, whose operands are earlier lines,
and a line for each result. The file is only a guide. A result is proved when it is quoted, and is passed over
if it no longer says what the index does.
"""

import json
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import sympy
from sympy.core.symbol import Str

from slr_sym import course
from slr_sym.course import quantities
from slr_sym.language.build import mean
from slr_sym.language.nodes import Expression, Relation, shape
from slr_sym.language.setting import Assumption, epsilon
from slr_sym.language.walk import written
from slr_sym.proof.blocks import Cited, Result
from slr_sym.proof.finding.library import Known, Library
from slr_sym.proof.model import ordinary

FILE = Path(__file__).with_suffix(".jsonl")


def _proved(topic: str, label: str, statement: Relation | Expression) -> Result | Cited:
    name = label.partition(":")[0]
    for derivation in course.topic(topic).derivations if topic in course.TOPICS else ():
        for result in derivation.results if derivation.name == name else ():
            if result.statement == statement:
                return result
    raise LookupError(f"{label} is no longer {statement}: run `python -m slr_sym.course.index`")


def _read() -> Iterator[Known]:
    nodes: list[Any] = []

    def operand(written: Any) -> Any:
        return written if isinstance(written, str | bool) else nodes[written]

    for entry in map(json.loads, FILE.read_text("utf-8").splitlines()):
        match entry:
            case ["Rational", top, bottom]:
                nodes.append(sympy.Rational(top, bottom))
            case [kind, *operands]:
                module, _, name = kind.rpartition(".")
                operands = [sympy.S(each) if isinstance(each, bool) else operand(each) for each in operands]
                if name == "Relation":
                    operands[-1] = bool(operands[-1])
                nodes.append(getattr(import_module(f"slr_sym.{module}"), name)(*operands))
            case _:
                statement = nodes[entry["says"]]
                yield Known(
                    statement,
                    tuple(map(operand, entry["given"])),
                    frozenset(Assumption[name] for name in entry["assumes"]),
                    tuple(map(operand, entry["model"])),
                    partial(_proved, entry["topic"], entry["result"], statement),
                )


def _is_scalar(statement: Relation | Expression) -> bool:
    sides = [statement.lhs, statement.rhs] if isinstance(statement, Relation) else statement.args
    return not any(shape(part) for side in sides for part in written(side))


def source() -> str:
    """What the file should hold. This proves the whole course."""
    lines: list[Any] = []
    numbers: dict[Any, int] = {}

    def operand(value: Any) -> Any:
        if isinstance(value, str | Str):
            return str(value)
        if isinstance(value, bool | sympy.logic.boolalg.BooleanAtom):
            return bool(value)
        if value not in numbers:
            kind = f"{type(value).__module__.removeprefix('slr_sym.')}.{type(value).__name__}"
            if isinstance(value, Relation):
                lines.append([kind, *map(operand, (value.lhs, value.op, value.rhs, value.every))])
            elif value.is_Rational:
                lines.append(["Rational", value.p, value.q])
            else:
                lines.append([kind, *map(operand, value.args)])
            numbers[value] = len(numbers)
        return numbers[value]

    for derivation in course.everything():
        named = (each for each in derivation.results if each.key or not each.own_label.isdigit())
        for result in (each for each in named if _is_scalar(each.statement)):
            entry = {
                "result": result.label,
                "topic": derivation.topic,
                "says": operand(result.statement),
                "given": [operand(fact) for fact in result.given],
                "assumes": [each.name for each in Assumption if each in result.assumptions],
                "model": [operand(formula) for formula in result.setting.formulas],
            }
            lines.append(entry)
    return "".join(json.dumps(line) + "\n" for line in lines)


def _names() -> Iterator[Expression]:
    yield from quantities.GLOSSARY
    yield from (ordinary.intercept, ordinary.slope, quantities.k, ordinary.leverage, mean(epsilon))
    yield from (ordinary.ess, ordinary.tss, ordinary.s_squared, ordinary.r, ordinary.r_squared)
    yield from (ordinary.t, ordinary.f)


LIBRARY = Library(_read, _names)
"""The course's results, for `Page.derive` to quote."""

if __name__ == "__main__":
    FILE.write_text(source(), "utf-8")
