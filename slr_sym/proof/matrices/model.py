"""A linear model in matrix form, and the hypotheses that change it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NoReturn

from slr_sym.errors import InputError
from slr_sym.kernel import Undecided
from slr_sym.kernel.matrix_claims import MatrixClaims
from slr_sym.kernel.theorem import prepare
from slr_sym.language import nodes as node
from slr_sym.language.matrix_setting import (
    MatrixSetting,
    coefficients,
    design,
    error_vector,
    has_letters,
    responses,
)
from slr_sym.language.nodes import ONE, ZERO, Expression, Relation, n, term
from slr_sym.language.setting import Errors, sigma
from slr_sym.language.walk import contents, random_sources, written
from slr_sym.proof.matrices.completion import THOROUGH
from slr_sym.proof.matrices.quantities import full
from slr_sym.proof.matrices.spelling import Speller
from slr_sym.proof.model import Model, ordinary


class MatrixModel(Model):
    """y = mean + ε, for vectors of n rows. By default the mean is Xβ, and the errors have variance σ²I.

    `variance` is a positive definite matrix, and `errors` is "uncorrelated" or "normal". Whatever the mean,
    `beta_hat`, `H` and `e` are those of the fit on X.
    """

    def __init__(
        self,
        mean: Any = design @ coefficients,
        *,
        variance: Any = MatrixSetting.variance,
        errors: Errors = "uncorrelated",
        error_mean: Any = 0,
    ) -> None:
        self.setting = MatrixSetting(term(mean), term(variance), errors, error_mean=term(error_mean))
        self.mean, self.response, self.weight = self.setting.mean, self.setting.response, ONE

    setting: MatrixSetting

    def assuming(self, **changes: Any) -> MatrixModel:
        """The same, with another `mean`, `variance`, `error_mean` or kind of `errors`."""
        if changes.pop("predictors", None) not in (None, "fixed"):
            raise InputError(
                "in matrix form X is fixed, or given: random predictors are followed only in sums"
            )
        stated = {name: getattr(self.setting, name) for name in ("mean", "variance", "errors", "error_mean")}
        return MatrixModel(**stated | {name: value for name, value in changes.items() if value is not None})

    @cached_property
    def estimates(self) -> dict[Any, node.Named]:
        """The least squares estimates of β."""
        return {coefficients: full.estimates}

    @cached_property
    def own_names(self) -> tuple[Expression, ...]:
        """What a reader takes the usual symbols to mean."""
        return n, sigma, full.estimates, full.hat, full.residuals, full.rss, full.s_squared

    def algebra(self, formulas: Sequence[Expression], given: Sequence[Relation] = ()) -> MatrixClaims:
        """One for working out these formulas, which has taken on their conditions and the hypotheses."""
        algebra = MatrixClaims(self.setting, THOROUGH)
        prepare(algebra, formulas, given)
        return algebra

    def collect(
        self, expression: Expression, by: Sequence[Expression] = (), given: Sequence[Relation] = ()
    ) -> Expression:
        """The form that a textbook would print."""
        algebra = self.algebra([expression], given)
        return Speller(algebra, [expression]).factorised(algebra.matrix(expression))

    def _of_one_predictor(self, *_: Any) -> NoReturn:
        raise InputError("a model in matrix form has no such quantity: take it from slr_sym.matrix")

    columns = parameters = fitted = leverage = df = property(_of_one_predictor)
    total = average = linear_form = estimated_se = _of_one_predictor  # type: ignore[assignment]


linear = MatrixModel()
"""y = Xβ + ε, with uncorrelated errors of mean 0 and variance σ²."""
linear_normal = MatrixModel(errors="normal")
"""The same, with normal errors."""


def model_for(model: Model, *formulas: object) -> Model:
    """The model, in matrix form if any of the formulas is."""
    if isinstance(model, MatrixModel) or not has_letters(
        *(f for f in formulas if isinstance(f, node.Term | Relation))
    ):
        return model
    for scalar, in_matrices in ((ordinary, linear), (ordinary.assuming(errors="normal"), linear_normal)):
        if model.setting == scalar.setting and model.weight == 1:
            return in_matrices
    raise InputError(f"{model} is not in matrix form: state the model with slr_sym.matrix.Model")


def restated(model: MatrixModel, given: Sequence[Relation]) -> tuple[MatrixModel, tuple[Relation, ...]]:
    """A stated mean or variance of the errors replaces the model's. Any other of their moments is refused."""
    spellings: dict[Expression, str] = {
        node.Expect(error_vector): "error_mean",
        node.Expect(responses): "mean",
    }
    spellings |= dict.fromkeys([node.Variance(error_vector), node.Variance(responses)], "variance")
    spellings[node.Expect(error_vector @ error_vector.T)] = "variance"
    about_errors = [fact for fact in given if _is_about_errors(fact)]
    changes: dict[str, Expression] = {}
    for fact in about_errors:
        for moment, value in ((fact.lhs, fact.rhs), (fact.rhs, fact.lhs)):
            if fact.op == "=" and moment in spellings and not _is_about_errors(Relation(value, "=", ZERO)):
                changes.setdefault(spellings[moment], value)
    changed = model.assuming(**changes) if changes else model
    for fact in about_errors:
        algebra = changed.algebra([fact.lhs, fact.rhs])
        if fact.op != "=" or algebra.matrix(fact.gap).terms:
            raise Undecided(
                f"{fact} changes the model in a way that cannot be followed: state the mean or the variance "
                "of the whole vector of errors, once"
            )
    return changed, tuple(given)


def on_data(given: Sequence[Relation]) -> tuple[Relation, ...]:
    """Those hypotheses that `restated` has not built into the model."""
    return tuple(fact for fact in given if not _is_about_errors(fact))


def _is_about_errors(fact: Relation) -> bool:
    """Whether it has a moment of the errors, or of the responses with no fixed matrix applied to them."""
    moments = (
        part for side in (fact.lhs, fact.rhs) for part in contents(side) if isinstance(part, node.Moment)
    )
    for operand in (operand for moment in moments for operand in moment.args):
        fixed = [part for part in written(operand) if node.shape(part) and not random_sources(part)]
        is_bare = not fixed and not any(isinstance(part, node.Named) for part in written(operand))
        if error_vector in random_sources(operand) or (responses in random_sources(operand) and is_bare):
            return True
    return False
