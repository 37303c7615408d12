"""What the slides show of the results beyond least squares."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.beyond_least_squares import (
    M1,
    X1,
    X2,
    aitken,
    auxiliary,
    b1,
    b2,
    cleaned_x,
    cleaned_y,
    deleted,
    first_stage,
    frisch_waugh_lovell,
    generalised,
    h_ii,
    instruments,
    left,
    multiple_leave_one_out,
    multiple_omitted_variables,
    multiple_ridge,
    omega,
    penalty,
    predicted,
    ridge,
    short,
    shrinker,
    two_stage,
    two_stage_least_squares,
    without_row,
    x_i,
)
from slr_sym.course.multiple_regression import G, e, is_unbiased, rival
from slr_sym.language.build import Eq
from slr_sym.language.matrices import Element
from slr_sym.language.matrix_setting import design as X
from slr_sym.language.matrix_setting import responses as y
from slr_sym.language.nodes import i

if TYPE_CHECKING:
    from slr_sym.worked.slide_text import SlideText


@frisch_waugh_lovell.slide
def _frisch_waugh_lovell(slide: SlideText) -> None:
    slide.say(
        """The full fit has estimates {} and {}, and its residuals {} meet the normal equations. Now regress
        {} and {} on {} alone, and call their residuals {} and {}.""",
        *(b1, b2, left, y, X2, X1, cleaned_y, cleaned_x),
    )
    slide.explain(left, cleaned_x, cleaned_y, M1)
    slide.show()
    slide.say(frisch_waugh_lovell.meaning)
    slide.recap("residuals on residuals")


@multiple_omitted_variables.slide
def _omitted_variables(slide: SlideText) -> None:
    slide.say("Leave out {}. Regress {}, and each column of {}, on {} alone:", X2, y, X2, X1)
    slide.define(short, auxiliary)
    slide.say(
        "In any one sample, compare the full fit, with its estimates {} and {} and residuals {}.",
        b1,
        b2,
        left,
    )
    slide.explain(left)
    slide.show("bias", "in-sample")
    slide.say(multiple_omitted_variables.meaning)
    slide.next("Where a short regression's slope comes from")
    slide.prove()
    slide.recap("leaving predictors out", "in-sample")


@multiple_leave_one_out.slide
def _leave_one_out(slide: SlideText) -> None:
    slide.say(
        """Row {} has predictors {}, residual {} and leverage {}, which measures how unusual its predictors
        are. Without that row, {} becomes {}, and the estimates become {}.""",
        *(
            i,
            x_i,
            Element(e, i),
            Eq(h_ii, x_i.T @ G @ x_i),
            X.T @ X,
            Eq(without_row, without_row.definition),
            deleted,
        ),
    )
    slide.explain(deleted, x_i, h_ii, without_row)
    slide.show()
    slide.say(multiple_leave_one_out.meaning)
    slide.next("The most influential observation")
    slide.recap("leaving a row out")


@aitken.slide
def _aitken(slide: SlideText) -> None:
    slide.say(
        "If we know the pattern {} of the errors' variances and covariances, we weight by its inverse:", omega
    )
    slide.define(generalised)
    slide.say("Any rival {} is unbiased if {}.", Eq(rival, rival.definition), is_unbiased)
    slide.explain(rival)
    slide.show("mean", "variance", "best")
    slide.say(aitken.meaning)
    slide.recap("for correlated errors", generalised)


@multiple_ridge.slide
def _ridge(slide: SlideText) -> None:
    slide.say(
        "Nearly collinear predictors make {} nearly singular. So add a penalty {} to its diagonal:",
        X.T @ X,
        penalty > 0,
    )
    slide.define(shrinker, ridge)
    slide.show("bias", "variance", "smaller")
    slide.say("The last says that the difference is positive semi-definite. {}", multiple_ridge.meaning)
    slide.prove()
    slide.recap("the price of ridge's smaller variance", "bias")


@two_stage_least_squares.slide
def _two_stages(slide: SlideText) -> None:
    slide.say(
        """A predictor that is correlated with the errors biases least squares. Instruments {} predict {}, but
        are unrelated to the errors. Regress {} on them, and then {} on the fitted values:""",
        *(instruments, X, X, y),
    )
    slide.define(first_stage, predicted, two_stage)
    slide.show("formula")
    slide.say(
        "With as many instruments as columns of {}, that is {}.",
        X,
        two_stage_least_squares["just-identified"].statement.rhs,
    )
    slide.say(two_stage_least_squares.meaning)
    slide.recap("with instruments")
