"""Telling by its form that a link claims nothing, though its symbols have no known meaning."""

from __future__ import annotations

import re

from slr_sym.checker.prose import Wording
from slr_sym.checker.surroundings import Strength
from slr_sym.reader.assumptions import is_normal, subject_of_law
from slr_sym.reader.latex.chains import Link, Side, WrittenChain
from slr_sym.reader.latex.symbols import (
    DOTS,
    has_measurements,
    head,
    is_numeric,
    is_square,
    key,
    operator,
    symbols_in,
    unscripted,
)
from slr_sym.reader.latex.syntax import Node, factors, terms
from slr_sym.reader.meaning import vocabulary
from slr_sym.reader.meaning.context import Context

_ERROR = re.compile(r"(?:mathbf )?(?:epsilon|[euvU]|eta|nu|xi|zeta)")
_PARAMETER = re.compile(r"(?:alpha|beta|gamma|delta|theta|pi|mu|rho|tau|lambda|phi)(?:_.+)?")
_ESTIMATE = re.compile(r"(?:mathbf )?(?:hat|tilde|bar) .*|(?:mathbf )?b(?:_.+)?")
_PROBABILITY = re.compile(r"Pr?|Prob|mathcal\{P\}")
_RELATIONS = ("=", "!=", "<", "<=", ">", ">=")


def _is_quantity(tree: Node) -> bool:
    """Whether it names one quantity, as β₁, |t| and s² do. A probability is worked out, and not given."""
    core = tree.parts[0] if tree.kind == "absolute" or is_square(tree) else tree
    return bool(key(core))


def _is_value(side: Side) -> bool:
    """Whether it is one number, which inline code may supply."""
    kinds = [token.kind for token in side.tokens if token.kind != "SIGN" and token.text not in (r"\%", r"\$")]
    return kinds == ["NUMBER"] or [token.text for token in side.tokens] == ["inline code"]


def _is_model(left: Node, right: Node) -> bool:
    """A response, or its conditional mean, as parameters times variables, with any error added last."""
    parts = [part.parts[0] if part.kind == "signed" else part for part in terms(right)]
    has_error = bool(_ERROR.fullmatch(key(unscripted(parts[-1]))))
    is_mean = operator(key(factors(left)[0])) == "E" and any(part.kind == "given" for part in left.walk())
    mean = [part for part in parts[: len(parts) - has_error] if part != DOTS]
    with_parameters = [part for part in mean if any(_PARAMETER.fullmatch(key(f)) for f in factors(part))]
    keys = [key(symbol) for symbol in symbols_in(right) + ([] if is_mean else symbols_in(left))]
    if any(_ESTIMATE.fullmatch(spelled) or operator(spelled) for spelled in keys) or left.kind in (
        "sum",
        "brackets",
    ):
        return False
    if is_mean:
        return (
            not has_error and len(with_parameters) == len(mean) > 1 and any(p.kind == "product" for p in mean)
        )
    return (
        has_error and bool(with_parameters) and not any(map(_PARAMETER.fullmatch, map(key, symbols_in(left))))
    )


def _is_fitted_equation(left: Node, right: Side) -> bool:
    """ŷ = 3.1 + 0.2 x, in any variables."""
    if not (left.text == r"\hat" or re.match("hat [^ab]", key(factors(left)[0]))):
        return False
    if right.tree is None:
        return right.tokens[0].text == "inline code" and right.tokens[-1].kind in ("NAME", "RBRACE")
    has_greek = any(_PARAMETER.fullmatch(key(symbol)) for symbol in symbols_in(right.tree))
    return (
        right.tree.kind == "sum"
        and has_measurements(right.tree)
        and not (is_numeric(right.tree) or has_greek)
    )


def _is_new(left: Node, context: Context, written: set[str]) -> bool:
    """Whether it is a symbol with no usual meaning, of which no earlier link has spoken."""
    named = head(left)
    if named is None or named.key in written or operator(named.key) or _PROBABILITY.fullmatch(named.key):
        return False
    spelled = named.key.removeprefix("mathbf ")
    usual = (
        vocabulary.scalar(spelled),
        vocabulary.scalar(f"{spelled}^2"),
        vocabulary.column(spelled.partition("_")[0]),
    )
    is_standard = any(usual) or spelled in context.roles or vocabulary.scalar(spelled.partition("_")[0])
    return not (is_standard or _ESTIMATE.fullmatch(spelled) or spelled.startswith("beta"))


def what_is_stated(chain: WrittenChain, wording: Wording, context: Context, written: set[str]) -> str:
    """What a chain's first link states, if it is no claim. `written` has the keys of the earlier links."""
    link: Link = chain.links[0]
    left, op, right, alone = link.left.tree, link.sign.text, link.right, len(chain.links) == 1
    is_supposed = (
        alone and wording.cue.strength >= Strength.SUPPOSES and bool(link.left.tokens and right.tokens)
    )
    if op == "~":
        subject = subject_of_law(link.left)
        is_error = subject and re.fullmatch("(mathbf )?(epsilon|u)", key(unscripted(subject)))
        if is_error and right.tree and is_normal(right.tree):
            return "the law of the errors, which is an assumption"
        return "an assumption" if is_supposed and subject and _is_new(subject, context, set()) else ""
    if left is None or op not in (*_RELATIONS, ":="):
        return ""
    if is_supposed and (head(left) or op != "=" or _is_value(right)):
        return f'a hypothesis, because of the words "{" ".join(wording.cue.words.split())}"'
    if alone and _is_quantity(left) and _is_value(right) and not wording.concluding:
        return "its numbers are data, not a claim" if op == "=" else "a condition on the data"
    if op not in ("=", ":="):
        return ""
    if not right.tokens:
        return f"defines {left} in words" if _is_quantity(left) and not right.formula.display else ""
    if right.tree and _is_model(left, right.tree):
        return "a model"
    if _is_fitted_equation(left, right):
        return "a fitted equation, whose numbers are data"
    if (op == ":=" and head(left)) or (
        _is_new(left, context, written) and not (right.tree and is_numeric(right.tree))
    ):
        return f"defines {left}, in terms that are not followed"
    return ""
