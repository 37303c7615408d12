"""E[s] under normal errors, from the cited mean of the root of a chi-squared variable."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from slr_sym.document.prose import say
from slr_sym.kernel import Undecided, projections
from slr_sym.kernel.theorem import needs_signs
from slr_sym.language import laws
from slr_sym.language.nodes import Expect, Expression, Relation, Sqrt
from slr_sym.language.walk import random_sources
from slr_sym.proof.blocks import Cited
from slr_sym.proof.laws import Inference
from slr_sym.proof.page import Page


def mean_of_root(page: Page, subject: Expression | Relation, given: Sequence[Any]) -> Cited | None:
    """None unless it is the mean of a fixed multiple of the root of a variable that is known to be χ²."""
    if not isinstance(subject, Expect) or not needs_signs(subject) or given:
        return None
    estimator = subject.args[0]
    for known in page.library.laws if page.model.setting.errors == "normal" else ():
        stated = known.statement
        if not (isinstance(stated, laws.Distributed) and isinstance(stated.args[1], laws.ChiSquared)):
            continue
        if known.formulas != page.model.setting.formulas:
            continue
        with suppress(Undecided, LookupError):
            square = page.model.collect(estimator**2 / stated.args[0])
            if random_sources(square) or not isinstance(law := known.prove(), Cited):
                continue
            scale = page.model.collect(Sqrt(square))
            page.say("It is a fixed multiple of the root of the chi-squared variable in {}:", law)
            multiple = page.start(estimator).follow("=", scale * Sqrt(stated.args[0]), say("rescale")).lemma()
            page.say("The mean of such a root is a ratio of gamma functions, so")
            return page.cite(
                Inference(projections.mean_of_root(multiple.theorem, law.theorem), (multiple, law))
            )
    return None
