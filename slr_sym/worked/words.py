"""A fit in plain words: its equation, its coefficients, its test and its R²."""

import re

from slr_sym import example
from slr_sym.document.printer import Numeral, equalities
from slr_sym.document.prose import Prose, joined, prose, say
from slr_sym.language.build import Eq
from slr_sym.language.nodes import Expression, Phrase, i
from slr_sym.language.setting import beta1, epsilon, sigma, x, y
from slr_sym.proof import ordinary
from slr_sym.worked.numerals import p_value
from slr_sym.worked.residual_words import caution
from slr_sym.worked.values import OnData

P_VALUE = Phrase("p")
SAFE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9 ]{1,15}")


def percentage(share: float) -> str:
    """To one decimal, and never rounded to all or to nothing."""
    percent = 100 * share
    return "over 99.9" if 99.9 < percent < 100 else "under 0.1" if 0 < percent < 0.1 else f"{percent:.1f}"


class FitInWords(OnData):
    """Phrases about the fit, each an item for a sentence."""

    def simulated_model(self) -> Prose:
        """The line and the errors that the built-in data and the simulations are drawn from."""
        line = Eq(y[i], example.INTERCEPT + example.SLOPE * x[i] + epsilon[i])
        return say("{}, with independent normal errors and {}", line, Eq(sigma, example.SIGMA))

    def equation(self, with_errors: bool = False) -> Expression:
        """The fitted line, in the columns' names where those are safe in any format's mathematics."""
        fit, sample = self.fit, self.sample
        terms = [self.number(float(value)) for value in (fit.intercept, abs(fit.slope))]
        if with_errors:
            errors = (Numeral(self.written(error)) for error in (fit.intercept_se, fit.slope_se))
            terms = [Phrase(r"\underset{(#1)}{#2}", *pair) for pair in zip(errors, terms, strict=True)]
        sign = "-" if fit.slope < 0 else "+"
        if SAFE_NAME.fullmatch(sample.x_name) and SAFE_NAME.fullmatch(sample.y_name):
            left, right = rf"\widehat{{\text{{{sample.y_name}}}}}", rf"\times \text{{{sample.x_name}}}"
            return Phrase(f"{left} = #1 {sign} #2 {right}", *terms)
        return Phrase(rf"#1 = #2 {sign} #3 \, #4", ordinary.fitted, *terms, x)

    def coefficients_in_words(self) -> Prose:
        """What the slope and the intercept say. The slope compares observations; it is not an effect."""
        fit, across = self.fit, self.sample.points[0]
        step, zero = say("extra unit of {}", self.x_name), say("Where {} is zero", self.x_name)
        if self.sample.dated:
            step, zero = prose("day that passes"), prose("On 1 January 1970")
        change = Numeral(self.written(abs(fit.slope))), "lower" if fit.slope < 0 else "higher"
        slope = say("On average, {} is {} {} for each {}.", self.y_name, *change, step)
        outside = "" if across.min() <= 0 <= across.max() else ", which is outside the range of the data"
        return say(
            "{} {}{}, the line gives {}.",
            *(
                slope if fit.slope else "The fitted line is flat.",
                zero,
                outside,
                self.number(ordinary.intercept),
            ),
        )

    def p_value(self, coefficient: str) -> Expression:
        """The two-sided p-value of the "slope" or the "intercept"."""
        p, log10_p = (getattr(self.fit, f"{coefficient}_{part}") for part in ("p", "log10_p"))
        return Numeral(p_value(p, log10_p, self.digits))

    def test_in_words(self, briefly: bool = False) -> Prose:
        """The t test of a zero slope, and its conclusion."""
        verdict = say("We reject {} at the 5% level.", Eq(beta1, 0))
        if self.fit.slope_p >= 0.05:
            verdict = say(
                "We cannot reject {} at the 5% level, which does not show that it is true.", Eq(beta1, 0)
            )
        p = equalities(P_VALUE, self.p_value("slope"))
        freedom = "1 degree" if self.fit.df == 1 else f"{self.fit.df} degrees"
        chance = say(
            """If the true slope were zero and the errors independent and normal, the chance of a statistic at
            least as far from zero as {}, on {} of freedom, would be {}.""",
            *(self.equals(ordinary.t), freedom, p),
        )
        if briefly:
            chance = say("On {} of freedom, {}.", freedom, p)
        return joined(" ", [chance, verdict, self.caution("this p-value")])

    def caution(self, doubted: str) -> Prose:
        """If the residuals visibly break the model, a sentence that says not to trust what is `doubted`."""
        return caution(self, doubted)

    def share_in_words(self) -> Prose:
        """What R² says."""
        percent = percentage(self.value(ordinary.r_squared))
        return say("The line accounts for {}% of the variation in {} about its mean.", percent, self.y_name)
