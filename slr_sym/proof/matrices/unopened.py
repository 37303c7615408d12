"""Matrix algebra in which names and moments are unknowns, and whether a step uses what it cites.

Nothing here makes a line true: it can only refuse a reason, or tell that two lines differ by mere expansion.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product

from slr_sym.kernel import Undecided
from slr_sym.kernel.matrix_claims import MatrixClaims
from slr_sym.kernel.theorem import prepare
from slr_sym.kernel.words import Advice, Words
from slr_sym.language import nodes as node
from slr_sym.language.matrices import Gradient, Letter
from slr_sym.language.matrix_setting import MatrixSetting, error_vector
from slr_sym.language.nodes import ONE, Expression, Relation, shape, substitute
from slr_sym.language.sorts import UNSIZED
from slr_sym.language.walk import contents, domain, named_in
from slr_sym.proof.matrices.completion import THOROUGH


class UnopenedMatrices(MatrixClaims):
    """A closed name is an unknown. So is a moment, a sum or a gradient, unless it `works_moments`."""

    def __init__(
        self,
        setting: MatrixSetting,
        advice: Advice | None = None,
        is_closed: Callable[[Expression], bool] = lambda _: True,
        works_moments: bool = False,
    ) -> None:
        super().__init__(setting, advice)
        self._is_closed, self._works_moments = is_closed, works_moments
        self._met: list[node.Term] = []

    def _matrix(self, expression: Expression) -> Words:
        is_name = isinstance(expression, node.Named) and self._is_closed(expression)
        if is_name and not self.in_moment and shape(expression) != UNSIZED:
            return self._unknown(expression)
        is_worked = self._works_moments and not self._is_quoted(expression)
        if isinstance(expression, node.Moment | Gradient | node.Total) and not is_worked:
            return self._unknown(self._as_first_met(expression))
        if expression == error_vector and not self._works_moments:
            return self._unknown(expression)
        return super()._matrix(expression)

    def _is_quoted(self, moment: Expression) -> bool:
        return any(map(self._is_closed, named_in(moment)))

    def _as_first_met(self, moment: node.Term) -> Expression:
        """Moments of equal operands are one unknown."""
        for part in moment.parts:  # so that those inside it are met first
            self.matrix(part)
        for other in (other for other in self._met if type(other) is type(moment)):
            if all(
                self.equal(*map(self.matrix, pair)) for pair in zip(other.parts, moment.parts, strict=True)
            ):
                return other
        self._met.append(moment)
        return moment

    def _unknown(self, expression: Expression) -> Words:
        if shape(expression) is None:
            return self.book.identity(ONE, self.reduce(self.atom(expression)))
        return self.book.product(self.book.letter(expression, isinstance(expression, node.Variance)))


def needs_each(
    claim: Relation,
    cited: Sequence[Relation],
    setting: MatrixSetting,
    given: Sequence[Relation],
    mentioned: Sequence[Expression],
    stated: Sequence[Relation],
    certificates: Sequence[Expression],
) -> bool:
    """Whether the step follows from the cited results, and from no fewer, with few names opened.

    The reason may have `stated` a value for a letter of theirs, as in "with b = 0".
    """
    in_step = contents(claim.gap)
    values = {f.lhs: f.rhs for f in stated if isinstance(f.lhs, Letter) and f.lhs not in in_step}
    cited = [fact.map(lambda side: substitute(side, values)) for fact in cited] if values else cited

    def follows(facts: Sequence[Relation], is_closed: Callable[[Expression], bool], works: bool) -> bool:
        algebra = UnopenedMatrices(setting, replace(THOROUGH, divides=True), is_closed, works)
        with suppress(Undecided):
            prepare(algebra, [claim.lhs, claim.rhs], facts)
            if claim.op != "=" or any(need.op == ">=" for need in domain(claim.gap)):
                algebra.find_signs([claim.lhs, claim.rhs], claim.rows)
            return algebra.holds(claim, certificates)
        return False

    for (is_closed, works), known in product(
        _depths(claim, cited, mentioned), dict.fromkeys([(), tuple(given)])
    ):
        if follows([*known, *cited], is_closed, works):
            others = combinations(cited, len(cited) - 1)
            return not any(follows([*known, *fewer], is_closed, works) for fewer in others)
    return False


def _depths(
    claim: Relation, cited: Sequence[Relation], mentioned: Sequence[Expression]
) -> Iterator[tuple[Callable[[Expression], bool], bool]]:
    opened = {name for each in mentioned for name in named_in(each)}
    in_citations = {name for fact in cited for name in named_in(fact.gap)}
    subjects = {name for fact in cited for name in named_in(fact.lhs)}
    yield (lambda name: True), False
    if opened:
        yield (lambda name: name not in opened), False
    for works_moments in (False, True):
        yield in_citations.__contains__, works_moments
        yield in_citations.intersection(named_in(claim.gap)).__contains__, works_moments
        yield subjects.__contains__, works_moments
