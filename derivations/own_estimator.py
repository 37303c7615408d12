"""An exam question: find the bias and the variance of two other estimators of the slope.

slr-sym notes own_estimator.py -o own_estimator.pdf
"""

from slr_sym.symbols import Eq, Var, beta1, bias, constant, define, derivation, i, mean, mse, slope, x, y

mean_ratio = define("<slope:r>", mean(y / x))
c = constant("c")
shrunken = define("<slope:s>", c * slope)


@derivation("The mean of the ratios")
def mean_of_ratios(page):
    page.say("If no {} is zero, each point gives a slope of its own. Their mean is", x[i])
    page.define(mean_ratio)
    page.derive(bias(mean_ratio, beta1), "bias")
    page.say("Its variance is")
    page.derive(Var(mean_ratio), "variance")
    page.say("One point near zero is enough to make both very large.")


@mean_of_ratios.example
def on_our_data(example):
    example.say("Least squares gives {}, and the ratios give", example.equals(slope))
    example.work(mean_ratio)


@mean_of_ratios.figure("The ratios that are averaged")
def ratios(plot):
    ax = plot.axes()
    ax.plot(plot.x, plot.y / plot.x, "o")
    ax.axhline(plot.value(mean_ratio), color="black", linewidth=0.8)
    ax.set(xlabel=plot.label(x[i]), ylabel=plot.label(y[i] / x[i]))
    plot.caption("Each point's own slope. The line marks their mean, {}.", plot.equals(mean_ratio))


@derivation("A shrunken slope")
def shrunken_slope(page):
    page.say("Multiplying the least squares slope by a constant {} gives", c)
    page.define(shrunken)
    page.derive(mse(shrunken, beta1))
    page.say("Just below {}, the first term falls faster than the second rises.", Eq(c, 1))
