"""The model, and the line that least squares fits to it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.quantities import RSS, Sxx, Sxy, Syy, e, fitted, intercept, slope, x0, x_mean, y_mean
from slr_sym.course.sheet import BY_HAND, READING
from slr_sym.document.prose import listed
from slr_sym.language.build import E, Eq, add, define, total
from slr_sym.language.nodes import NEW, i, j, n
from slr_sym.language.setting import beta0, beta1, epsilon, x, y
from slr_sym.proof import Page, derivation, least_squares, ordinary
from slr_sym.proof.blocks import Result

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.plots import Plot
    from slr_sym.worked.questions import WorkedQuestion
    from slr_sym.worked.slide_text import SlideText


@derivation("What the coefficients mean")
def coefficient_meaning(page: Page) -> Result:
    page.say(
        """The error {} stands for all that the line leaves out: other variables that affect the response,
        error in measuring it, and any way in which the relationship is not straight. The model takes that
        last part to be negligible, so that averaging over the errors leaves the population line.""",
        epsilon[i],
    )
    line = page.start(E(y[i])).substitute_model().linearity().use_assumptions().result("population-line")
    page.say("The intercept is the mean response where the predictor is zero. If {}, then", Eq(x[i], 0))
    page.start(E(y[i]), given=[Eq(x[i], 0)]).use(line).use_given().result("intercept")
    page.say(
        "The slope is the difference in the mean response between points one unit apart. If {}, then",
        Eq(x[j], x[i] + 1),
    )
    (
        page.start(E(y[j]) - E(y[i]), given=[Eq(x[j], x[i] + 1)])
        .use(line)
        .use_given()
        .multiply_out()
        .result("slope")
    )
    page.say(
        """This describes an association: it need not be the effect of changing the predictor.
        We never see the population line, since {} and {} are unknown. What we can compute is a line
        fitted to one sample. It changes from sample to sample; the population line does not.""",
        beta0,
        beta1,
    )
    page.meaning(
        """The intercept {} is the mean response where the predictor is zero. The slope {} is the difference
        in the mean response between points one unit apart.""",
        beta0,
        beta1,
    )
    return line


@coefficient_meaning.slide
def _coefficient_meaning_slide(slide: SlideText) -> None:
    slide.say("The errors average out, and leave the population line. We never see it, and must estimate it.")
    slide.show("population-line")
    slide.say(coefficient_meaning.meaning)


@coefficient_meaning.example
def _our_line(example: WorkedExample) -> None:
    example.say(
        "For our data the fitted line turns out to be {}. {}",
        example.equation(),
        example.coefficients_in_words(),
    )


@derivation("Sums about the mean")
def centred_sums(page: Page) -> Result:
    """A few identities do most of the work in what follows. By the definition of a mean,"""
    x_total = page.start(total(x)).to(n * x_mean, "definition of {}", x_mean).lemma("x-total")
    page.say("and likewise")
    y_total = page.start(total(y)).to(n * y_mean, "definition of {}", y_mean).lemma("y-total")
    page.say("So the deviations from a mean sum to zero:")
    zero = page.start(total(x - x_mean)).split_sums(x).use(x_total).gather().result("deviations")
    page.say("A sum of squares about the mean can be found without subtracting the mean from each value:")
    shortcut = (
        page.start(Sxx).unfold(Sxx).multiply_out(x).split_sums().use(x_total).gather().result("sxx-shortcut")
    )
    page.say("In a sum of cross products it is enough to centre one of the two factors:")
    one_sided = page.start(Sxy).unfold(Sxy).split_sums(y).use(zero).result("sxy-one-sided")
    page.say("The same argument with {} in place of {} gives", x, y)
    page.start(Sxx).to(total((x - x_mean) * x), "as for {}", one_sided).lemma("sxx-one-sided")
    page.say("Opening the remaining bracket gives the shortcut for {}:", Sxy)
    page.start(Sxy).use(one_sided).split_sums(x).use(y_total).result("sxy-shortcut")
    page.meaning(
        "{} and {} measure spread. {} is positive if the two variables tend to rise together.", Sxx, Syy, Sxy
    )
    return shortcut


@centred_sums.slide
def _centred_sums_slide(slide: SlideText) -> None:
    slide.say(
        "All that we need of the data is the two means, {} and {}, and three sums about them.", x_mean, y_mean
    )
    slide.explain(x_mean, y_mean)
    slide.define(Sxx, Sxy, Syy)
    slide.show("sxx-shortcut", "sxy-shortcut")
    slide.say(centred_sums.meaning)


@centred_sums.example
def _our_sums(example: WorkedExample) -> None:
    if example.on_slide:
        example.say("{}, {}, {}, {} and {}.", *map(example.equals, (x_mean, y_mean, Sxx, Sxy, Syy)))
        return
    example.say("The {} observations of {} and {} give", str(example.fit.n), example.x_name, example.y_name)
    example.work(x_mean)
    example.work(y_mean)
    example.say("The shortcuts lose least to rounding if they are written in the totals:")
    example.work(Sxx, total(x**2) - total(x) ** 2 / n)
    example.work(Sxy, total(x * y) - total(x) * total(y) / n)


@centred_sums.exercise(BY_HAND)
def _find_the_sums(question: WorkedQuestion) -> None:
    question.ask("Find {}, {}, {}, {} and {}.", x_mean, y_mean, Sxx, Sxy, Syy)
    question.tabulate_sums()


@derivation("The normal equations")
def normal_equations(page: Page) -> None:
    """Least squares chooses the line whose vertical distances from the points have the smallest sum of
    squares."""
    list(least_squares.normal_equations(page, ordinary))
    page.meaning(
        "The residuals {} sum to zero, and they still do when each is multiplied by its {}.", e[i], x[i]
    )


@normal_equations.slide
def _normal_equations_slide(slide: SlideText) -> None:
    a, b = ordinary.trials.values()
    slide.say("Try a line with intercept {} and slope {}. Square its miss at each point, and add up:", a, b)
    slide.define(ordinary.loss)
    slide.say(
        "Least squares picks the {} and {} that make this smallest. There both derivatives are zero.",
        intercept,
        slope,
    )
    slide.explain(intercept, slope)
    slide.show("normal-1", "normal-2")
    slide.say("These normal equations are two equations in the two unknowns.")
    slide.next("The line and its residuals")
    slide.say("Each point has a fitted value on the line, and a residual: what the line misses.")
    slide.define(fitted, e, RSS)
    slide.say(normal_equations.meaning)


@normal_equations.example
def _both_hold(example: WorkedExample) -> None:
    if example.on_slide:
        example.say("The line leaves {}. No other line leaves less.", example.equals(RSS))
        return
    sums = (example.equals(total(summand)) for summand in (x, y, x**2, x * y))
    example.say(
        "Summed term by term, the equations need only {} and the totals {}. They give {} and {}.",
        *(example.where(n, example.fit.n), listed(sums), example.equals(intercept), example.equals(slope)),
    )


@normal_equations.figure("The line and its residuals")
def _scatter(plot: Plot) -> None:
    plot.scatter(residuals=True)
    plot.caption(
        "The least squares line makes the sum of the squared vertical segments smallest.{}",
        plot.thinned,
        alt=f"Scatter plot of {plot.variables}, with a vertical segment from the line to each point.",
    )


@derivation("The estimate of the intercept")
def intercept_estimate(page: Page) -> None:
    """The first normal equation gives the intercept in terms of the slope."""
    first = normal_equations["normal-1"]
    (
        page.start(0)
        .to(first.statement.lhs, "by {}", first)
        .split_sums()
        .use(centred_sums["x-total"], centred_sums["y-total"])
        .solve(intercept)
        .result()
    )
    page.meaning("Whatever the slope, the intercept makes the line pass through the two means.")


@intercept_estimate.slide
def _intercept_estimate_slide(slide: SlideText) -> None:
    slide.say("The first normal equation gives the intercept in terms of the slope.")
    slide.show()
    slide.say(intercept_estimate.meaning)
    slide.recap("the intercept")


@intercept_estimate.example
def _our_intercept(example: WorkedExample) -> None:
    example.say("The slope, which we derive next, is {} for our data. So", example.equals(slope))
    example.work(intercept_estimate)


@derivation("The estimate of the slope")
def slope_estimate(page: Page) -> Result:
    """Putting that intercept into the second normal equation leaves one equation in one unknown."""
    second = normal_equations["normal-2"]
    ratio = (
        page.start(0)
        .to(second.statement.lhs, "by {}", second)
        .split_sums()
        .use(intercept_estimate, centred_sums["x-total"])
        .to(
            total(x * y) - n * x_mean * y_mean - slope * (total(x**2) - n * x_mean**2),
            "gather the terms in {}",
            slope,
        )
        .to(Sxy - slope * Sxx, "by {} and {}", centred_sums["sxy-shortcut"], centred_sums["sxx-shortcut"])
        .solve(slope)
        .result("ratio")
    )
    page.say("Written out, this is the centred form")
    page.start(slope).use(ratio).unfold(Sxy, Sxx).result("centred")
    page.say("and, for calculation by hand, the shortcut form")
    page.start(slope).use(ratio).use(centred_sums["sxy-shortcut"], centred_sums["sxx-shortcut"]).result(
        "shortcut"
    )
    page.say("The slope exists whenever {}, that is, unless all the {} are equal.", Sxx > 0, x[i])
    page.meaning(
        "The slope is how much the two variables vary together, for each unit of the predictor's own spread."
    )
    return ratio


@slope_estimate.slide
def _slope_estimate_slide(slide: SlideText) -> None:
    slide.say("With that intercept, the second normal equation has one unknown.")
    slide.show("ratio", "centred")
    slide.say(slope_estimate.meaning)
    slide.prove()
    slide.recap("the slope")


@slope_estimate.example
def _our_slope(example: WorkedExample) -> None:
    example.say("For {} on {},", example.y_name, example.x_name)
    example.work(slope_estimate)


@slope_estimate.exercise(BY_HAND)
def _find_the_line(question: WorkedQuestion) -> None:
    question.ask("Find the least squares line.")
    question.say("The line is {}, since", question.equation())
    question.work(slope_estimate)
    question.work(intercept_estimate)


@slope_estimate.exercise(READING, reads_fit=True)
def _read_the_line(question: WorkedQuestion) -> None:
    question.ask("Say what the two coefficients mean.")
    question.say(question.coefficients_in_words())
    at = {x0: question.new_point}
    question.ask("What does the line give at {}?", question.where(x0, at[x0]))
    question.say("Its height there is")
    question.work(fitted[NEW], values=at)


@derivation("The solution is the minimum")
def least_squares_minimum(page: Page) -> Result:
    """A zero derivative does not by itself show a minimum. So we compare any other line with ours."""
    a, b = ordinary.trials.values()
    gap = define("d", y_mean - a - b * x_mean)
    page.say("At {} the height of our line less that of the other is", x_mean)
    page.define(gap)
    page.say("Its distance from each point splits into our residual, that gap, and a difference in tilt:")
    tilt = slope - b
    split = (
        page.start(y - a - b * x)
        .to(e + intercept + slope * x - a - b * x, "definition of {}", e[i])
        .use(intercept_estimate)
        .to(e + gap + tilt * (x - x_mean), "definition of {}", gap)
        .lemma("split")
    )
    first, second = normal_equations["normal-1"], normal_equations["normal-2"]
    page.say("When we square and sum, the normal equations remove the cross terms.")
    squares = total(e**2) + n * gap**2 + tilt**2 * total((x - x_mean) ** 2)
    cross_terms = 2 * gap * total(e) + 2 * tilt * total((x - x_mean) * e) + 2 * gap * tilt * total(x - x_mean)
    identity = (
        page.start(ordinary.loss)
        .unfold(ordinary.loss)
        .use(split)
        .to(add([squares, cross_terms]), "square, and sum term by term", minor=True)
        .to(squares, "by {}, {} and {}", first, second, centred_sums["deviations"])
        .to(
            RSS + n * gap.definition**2 + Sxx * (b - slope) ** 2, "definition of {}, {} and {}", RSS, gap, Sxx
        )
        .result("identity")
    )
    page.say("Neither of the last two terms can be negative, so")
    page.start(ordinary.loss).at_least(
        RSS, "by {}", identity, using=[add(identity.statement.rhs.args[1:])]
    ).result("bound")
    page.say(
        """Since {}, the last term is zero only if {}, and then the middle one is zero only if {}. The minimum
        is therefore global, and no other line attains it.""",
        Sxx > 0,
        Eq(b, slope),
        Eq(a, intercept),
    )
    page.meaning("Any other line adds two squares to the residual sum of squares, so it does worse.")
    return identity


@least_squares_minimum.slide
def _least_squares_minimum_slide(slide: SlideText) -> None:
    slide.say("A zero derivative does not show a minimum. So compare any other line with ours.")
    slide.show("identity")
    slide.say(least_squares_minimum.meaning)


@least_squares_minimum.example
def _a_rounded_line(example: WorkedExample) -> None:
    a, b = ordinary.trials.values()
    rounded = {a: float(f"{example.fit.intercept:.0e}"), b: float(f"{example.fit.slope:.0e}")}
    if example.on_slide:
        trials = [example.where(trial, value) for trial, value in rounded.items()]
        form = "Our line has {}. The line with {} and {} has {}."
        example.say(form, example.equals(RSS), *trials, example.number(ordinary.loss, rounded))
        return
    example.say(
        "Our line has {}. Rounding its coefficients to {} and {} cannot do better:",
        example.equals(RSS),
        *(example.where(trial, value) for trial, value in rounded.items()),
    )
    example.work(least_squares_minimum, values=rounded)


@least_squares_minimum.figure("The sum of squares of every possible line", inches=(6.2, 2.8))
def _rss(plot: Plot) -> None:
    from slr_sym.worked import figures

    if plot.on_slide:
        plot.draw(figures.rss_contours, plot.sample)
        plot.caption(
            "Contours of {}. The dot marks our line.", ordinary.loss, alt="Nested ellipses around a dot."
        )
        return
    plot.draw(figures.rss_contours, plot.sample, ax=plot.canvas.add_subplot(1, 2, 1))
    plot.draw(figures.rss_surface, plot.sample, ax=plot.canvas.add_subplot(1, 2, 2, projection="3d"))
    plot.caption(
        "{} for our data, as contours and as a surface. The dot marks the estimates.",
        ordinary.loss,
        alt="Nested ellipses of equal residual sum of squares around the estimates, and the same as a bowl.",
    )
