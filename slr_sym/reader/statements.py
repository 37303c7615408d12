"""One piece of LaTeX, split into what it claims, what it supposes and what it defines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from slr_sym.language.nodes import Relation
from slr_sym.reader.assumptions import is_normal, moments_of_law, subject_of_law
from slr_sym.reader.latex.chains import Link, Side, WrittenChain, chains
from slr_sym.reader.latex.convergence import IN_LAW, IN_PROBABILITY, applied, normal_limit
from slr_sym.reader.latex.formulas import lone_formula
from slr_sym.reader.latex.symbols import Slot, head, is_numeric, is_summation, key, operator, split_rows
from slr_sym.reader.latex.syntax import Node, name, product, sup
from slr_sym.reader.limits import Unreadable
from slr_sym.reader.meaning import vocabulary
from slr_sym.reader.meaning.context import Definition, Place
from slr_sym.reader.qualifiers import conditional_note, indices_in, rows_meant

_RELATIONS = ("=", "!=", "<", "<=", ">", ">=")
_SUPPOSING = re.compile(r"if|when(ever)?|for|at|(provided|given|assuming)( that)?")
_QUANTIFYING = re.compile(r"((and|for|if|when|where|with)( all| each| every| any)?)?")
_WORDS = "words and implications cannot be read: give equations or inequalities only"


class Assertion(NamedTuple):
    """A chain that can be decided."""

    sides: tuple[Node, ...]
    ops: tuple[str, ...]
    may_be_condition: bool = False  # as the x̄ = 0 of "a = b, x̄ = 0"


@dataclass
class Assertions:
    """All that some LaTeX says."""

    claims: list[Assertion] = field(default_factory=list)
    supposed: list[Assertion] = field(default_factory=list)  # after "if"
    rows: list[Relation] = field(default_factory=list)  # such as i ≠ j
    defined: dict[Slot, Definition] = field(default_factory=dict)  # after "where"
    normal_errors: bool = False

    @property
    def trees(self) -> list[Node]:
        """Every side."""
        return [side for statement in (*self.claims, *self.supposed) for side in statement.sides]


def is_claim(text: str) -> bool:
    """Whether the LaTeX opens with an equation or an inequality, and not with an expression."""
    try:
        found = chains([lone_formula(text)])
    except Unreadable:
        return False
    return bool(found and found[0].links)


def normal_law(text: str) -> Assertions | None:
    """What LaTeX of the form T ~ N(m, v) says of the mean and the spread of T, if it has that form."""
    found = chains([lone_formula(text)])
    if len(found) != 1 or [link.sign.text for link in found[0].links] != ["~"] or found[0].remark:
        return None
    if found[0].first.tree is None or not is_normal(_tree(found[0].last)):
        return None
    return Assertions(claims=_hypotheses(found[0], Assertions()))


def expression_tree(text: str) -> tuple[Node, Assertions]:
    """The tree of LaTeX that must be one expression, and what any "where" or "if" after it says."""
    found = chains([lone_formula(text)])
    if not found or found[0].links:
        raise Unreadable("it must be one expression, with no relation sign")
    if found[0].lead.strip() or (len(found) == 1 and found[0].remark):
        raise Unreadable("words cannot be read")
    for chain in found[1:2]:  # an expression counts among the words that introduce what follows it
        chain.lead = chain.lead.partition(found[0].first.written[-200:])[2]
    said = _sorted(found, position=1)
    if said.claims:
        raise Unreadable("it must be one expression, with any hypothesis after \\text{where}")
    return _tree(found[0].first), said


def statements(text: str, supposing: bool = False) -> Assertions:
    """Split LaTeX, of which nothing may be left over. With `supposing`, all of it is a hypothesis."""
    said = _sorted(chains([lone_formula(text)]), supposing)
    if not (said.claims or said.supposed or said.rows):
        raise Unreadable("it holds no equation or inequality")
    return said


def hypothesis(text: str) -> Assertions:
    """Split LaTeX that is all supposed."""
    try:
        return statements(text, supposing=True)
    except Unreadable as problem:
        raise Unreadable(f"in the hypothesis {text[:80]}, {problem}") from None


def _sorted(found: Sequence[WrittenChain], supposing: bool = False, position: int = 0) -> Assertions:
    """What the chains say, from this position on."""
    said = Assertions()
    letters = indices_in(side.tree for chain in found for side in chain.sides if side.tree)
    for chain, following in zip_longest(found, found[1:]):
        if chain.remark.strip(" .,;") and not (following and chain.remark in following.lead):
            raise Unreadable(_WORDS)
    in_definitions = False
    while position < len(found):
        chain = found[position]
        lead = " ".join(re.sub(r"\\\W|[,;~]", " ", chain.lead).lower().split())
        rows = rows_meant(found[position:], letters) if position or supposing else None
        if rows and _QUANTIFYING.fullmatch(lead):
            if rows.facts is None:
                raise Unreadable(
                    f"it is claimed for {rows.written}, and only all rows or one can be followed"
                )
            said.rows += rows.facts
            position += rows.length
            continue
        in_definitions = bool(position) and (
            lead in ("where", "with") or (in_definitions and lead in ("", "and"))
        )
        if supposing and position and _SUPPOSING.fullmatch(lead):
            _require_other_rows(found[position - 1], chain)
        supposing |= bool(position and _SUPPOSING.fullmatch(lead))
        if not (lead in ("", "and") or in_definitions or (position and _SUPPOSING.fullmatch(lead))):
            raise Unreadable(_WORDS)
        if in_definitions and (definition := _definition(chain)):
            said.defined[definition.head.slot] = definition
        elif supposing or in_definitions:
            said.supposed += _hypotheses(chain, said)
        elif len(chain.links) == 1 and chain.links[0].sign.text == IN_LAW:
            said.claims += (Assertion(pair, ("=",)) for pair in normal_limit(*map(_tree, chain.sides)))
        else:
            said.claims.append(
                _statement(chain)._replace(may_be_condition=bool(position) and _is_condition(chain, lead))
            )
        position += 1
    return said


def _require_other_rows(supposed: WrittenChain, condition: WrittenChain) -> None:
    """To suppose xᵢ = 0 if yᵢ > 0 is to suppose one thing of some rows, and not two things of all."""

    def indices(chain: WrittenChain) -> set[str]:
        parts = (part for side in chain.sides if side.tree for part in side.tree.walk())
        return {row.text for part in parts for row in split_rows(part)[1] if row.text.isalpha()}

    if indices(supposed) & indices(condition):
        raise Unreadable("it is supposed of some rows only, which cannot be followed")


def _tree(side: Side) -> Node:
    if side.tree is None:
        raise Unreadable(side.problem)
    return side.tree


def _definition(chain: WrittenChain) -> Definition | None:
    """What a "where" clause defines. One that gives a moment, or a value of x, is a hypothesis."""
    named = (
        head(chain.first.tree) if len(chain.links) == 1 and chain.links[0].sign.text in ("=", ":=") else None
    )
    if named is None or (named.parameters and operator(named.key)):
        return None
    body = _tree(chain.links[0].right)
    is_known = vocabulary.scalar(named.key) or re.match(r"(hat )?(beta|b)_\d", named.key)
    is_datum = re.fullmatch(r"(bar )?[xXyY](_\w+|\*)?|sigma", named.key) and not named.parameters
    if re.fullmatch(r"bar [xXyY]_\w+", named.key) and any(map(is_summation, body.walk())):
        is_datum = False  # the mean of some of the rows
    return (
        None
        if is_datum or (is_known and is_numeric(body))
        else Definition(named, body, Place(), chain.first.tree)
    )


def _hypotheses(chain: WrittenChain, said: Assertions) -> list[Assertion]:
    if len(chain.links) != 1 or chain.links[0].sign.text != "~":
        return [_statement(chain)]
    subject, law = subject_of_law(chain.first), _tree(chain.links[0].right)
    claims = moments_of_law(subject, law) if subject else None
    if claims is None:
        raise Unreadable("of the laws, only N(mean, variance) can be supposed")
    said.normal_errors |= is_normal(law) and bool(
        subject and re.match("(mathbf )?(epsilon|[uyY])", key(subject))
    )
    return [Assertion((left, right), (op,)) for left, op, right in claims]


def _statement(chain: WrittenChain) -> Assertion:
    trees = [_tree(side) for side in chain.sides]
    if not chain.links:
        raise Unreadable(f"{trees[0]} is not an equation or an inequality")
    link, right = chain.links[0], trees[-1]
    is_member = len(trees) == 2 and link.sign.text == "in" and re.search(r"\\in\b|∈", link.written)
    if is_member and right.kind == "brackets" and right.text == "[" and len(right.parts) == 2:
        return Assertion((right.parts[0], trees[0], right.parts[1]), ("<=", "<="))
    if is_member and str(right) in (r"\{0, 1\}", r"\{1, 0\}"):
        return Assertion((sup(trees[0], name("2")), trees[0]), ("=",))
    if is_member and right.kind == "brackets" and right.text == r"\{" and len(right.parts) == 2:
        gaps = (Node("sum", "", (trees[0], Node("signed", "-", (value,)))) for value in right.parts)
        return Assertion((product(*(Node("brackets", "(", (gap,)) for gap in gaps)), name("0")), ("=",))
    arrows = [place for place, each in enumerate(chain.links, 1) if each.sign.text == IN_PROBABILITY]
    for place in range(max(arrows, default=0)):  # all that comes before an arrow has the same limit
        trees[place] = applied("plim", trees[place])
    return Assertion(tuple(trees), tuple(map(_sign, chain.links)))


def _sign(link: Link) -> str:
    if link.sign.text == IN_PROBABILITY:
        return "="
    if note := conditional_note(link.sign):
        raise Unreadable(f"the {note} on its sign may be a condition: write it after \\text{{if}}")
    if (op := link.sign.text.lstrip(":")) not in _RELATIONS:
        raise Unreadable("only equations and inequalities can be decided")
    return op


def _is_condition(chain: WrittenChain, lead: str) -> bool:
    """Whether a statement after a bare comma has the shape of a condition on those before it."""
    if lead or len(chain.links) != 1:
        return False
    left, right = _tree(chain.first), _tree(chain.last)
    return chain.links[0].sign.text != "=" or is_numeric(right) or bool(re.match("[xXwn]", key(left)))
