"""A chain of steps between matrices: the rules of `Working`, for factors that do not commute."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

from slr_sym.document.prose import say
from slr_sym.language.nodes import Expression, Relation, substitute
from slr_sym.proof.matrices.model import MatrixModel, on_data
from slr_sym.proof.matrices.moment_moves import MatrixMomentMoves
from slr_sym.proof.matrices.moves import MatrixMove, MatrixMoves, replaced
from slr_sym.proof.matrices.spelling import tidied, transposed
from slr_sym.proof.working import StepError, Working

Offer = Callable[[Expression], Iterator[MatrixMove]]


class MatrixWorking(Working):
    """What `page.start` gives under a model in matrix form."""

    model: MatrixModel

    def _rewritten(self, equations: Sequence[Relation]) -> Expression:
        line = self.line
        for equation in equations:
            line = replaced(line, equation.lhs, equation.rhs)
            if equation.shape:
                line = replaced(line, transposed(equation.lhs), transposed(equation.rhs))
        return self.line if line == self.line else tidied(line)

    @property
    def _moves(self) -> MatrixMoves:
        return MatrixMoves(self.model.algebra([self.line], self.given), on_data(self.given))

    @property
    def _moment_moves(self) -> MatrixMomentMoves:
        return MatrixMomentMoves(self._moves, ())

    def _first_of(self, *offers: Offer, minor: bool = False) -> Self:
        line = tidied(self.line)
        for move in (move for offer in offers for move in offer(line)):
            if move.line != line:
                return self._rule(tidied(move.line), move.reason, minor)
        others = {
            "multiply_out()": (self._moves.expansions, self._moves.lengths),
            "transpose()": (self._moves.transposes, self._moves.transposed_sums),
            "cancel()": (self._moves.cancellations,),
            "gather()": (self._moves.like_terms,),
        }
        usable = [
            name
            for name, each in others.items()
            if any(move.line != line for offer in each for move in offer(line))
        ]
        advice = f"; try {' or '.join(usable)} first" if usable else ""
        raise StepError(f"this rule finds nothing to change in {self.line}{advice}")

    def multiply_out(self, *_: Any) -> Self:
        """Open the brackets, but for those inside an inverse."""
        return self._first_of(self._moves.expansions, self._moves.lengths, minor=True)

    def gather(self) -> Self:
        """Add up like terms."""
        return self._first_of(self._moves.like_terms, minor=True)

    def transpose(self) -> Self:
        """Take each transpose inside its product or its sum."""
        return self._first_of(self._moves.transposes, self._moves.transposed_sums)

    def cancel(self) -> Self:
        """Cancel an inverse against what it inverts."""
        return self._first_of(self._moves.cancellations)

    def simplify(self, reason: str = "simplify", *items: Any) -> Self:
        """As `collect`."""
        return self.collect(reason, *items)

    def substitute_model(self) -> Self:
        """Write the responses as their mean plus the errors."""
        equation = self.model.setting.equation
        return self._rule(substitute(self.line, {equation.lhs: equation.rhs}), say("substitute the model"))

    def linearity(self) -> Self:
        """Take fixed matrices out of E, or else out of Var and Cov."""
        return self._first_of(self._moment_moves.linearity, self._moment_moves.linear_maps)

    def variance_of_sum(self) -> Self:
        """Var(Av) = A Var(v) Aᵀ."""
        return self._first_of(self._moment_moves.linear_maps, self._moment_moves.sums)

    def use_assumptions(self) -> Self:
        """Put in the mean and the variance that the model states."""
        return self._first_of(self._moment_moves.assumptions)
