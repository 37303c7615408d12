"""The steps from any model's sum of squares to its estimates."""

from __future__ import annotations

from collections.abc import Iterator

import sympy

from slr_sym.document.prose import listed
from slr_sym.language.bridge import Bridge, Partial
from slr_sym.language.build import E, Var, group
from slr_sym.language.nodes import ONE, Constant, Entry, Expression, i, substitute
from slr_sym.proof.blocks import Result
from slr_sym.proof.model import Model
from slr_sym.proof.page import Page
from slr_sym.proof.rearranging import factored


def normal_equations(page: Page, model: Model, *, key: bool = True) -> Iterator[Result]:
    """Differentiate the loss, and set each derivative to zero."""
    trials = model.trials
    page.say(
        "The candidate values {} leave the sum of squares"
        if len(trials) > 1
        else "A candidate value {} leaves the sum of squares",
        listed(trials.values()),
    )
    page.define(model.loss)
    page.say("Its derivatives are" if len(trials) > 1 else "Its derivative is")
    slopes = [
        page.start(Partial(model.loss, trial)).unfold(model.loss).differentiate().lemma(f"derivative-{k}")
        for k, trial in enumerate(trials.values())
    ]
    many = len(trials) > 1
    page.say(
        "At a minimum {} are zero. So the least squares estimates {} satisfy the normal equations"
        if many
        else "At a minimum {} is zero. So the least squares estimate {} satisfies the normal equation",
        listed(slopes),
        listed(model.estimates.values()),
    )
    at_estimates = {trials[parameter]: estimate for parameter, estimate in model.estimates.items()}
    for k, slope in enumerate(slopes):
        derivative = factored(slope.statement.rhs)
        without_number = (derivative * factored(1 / derivative.number)).written()
        yield (
            page.start(substitute(without_number, at_estimates))
            .to(0, "the derivative is zero")
            .result(f"normal-{k + 1}", key=key)
        )


def estimates(page: Page, model: Model) -> dict[Expression, Result]:
    """Solve the normal equations: for the intercept first, if there is one, and then for the rest."""
    equations = dict(zip(model.parameters, normal_equations(page, model, key=False), strict=True))
    as_trials = {model.estimate(parameter): trial for parameter, trial in model.trials.items()}
    as_estimates = {trial: estimate for estimate, trial in as_trials.items()}

    def summed(line: Expression) -> Expression:
        return substitute(model.collect(substitute(line, as_trials), by=list(as_estimates)), as_estimates)

    solved: dict[Expression, Result] = {}
    slopes = [parameter for parameter in model.parameters if model.columns[parameter] != ONE]
    for parameter in (parameter for parameter in model.parameters if parameter not in slopes):
        page.say("Summing term by term,")
        chain = page.start(0).to(equations[parameter].statement.lhs, "by {}", equations[parameter])
        chain.split_sums().to(summed(chain.line), "definition of the means")
        solved[parameter] = chain.solve(model.estimate(parameter)).result("intercept")
    has_intercept = bool(solved)
    reduced = []
    for k, parameter in enumerate(slopes):
        page.say(
            "Likewise," if k else "Now eliminate the intercept:" if has_intercept else "Summing term by term,"
        )
        chain = page.start(0).to(equations[parameter].statement.lhs, "by {}", equations[parameter])
        if has_intercept:
            misfit, column = _centred_misfit(model, slopes), model.columns[parameter]
            chain.to(model.total(column * misfit), "by {}", listed(solved.values()))
            chain.to(model.total(_deviation(model, column) * misfit), "the residuals sum to zero")
            chain.to(summed(chain.line), "sum term by term")
        else:
            chain.split_sums()
        if len(slopes) == 1:
            solved[parameter] = chain.solve(model.estimate(parameter)).result("slope")
        else:
            reduced.append(chain.lemma(f"reduced-{k}"))
    if reduced:
        page.say("These are linear equations in {}. By elimination,", listed(map(model.estimate, slopes)))
    for k, parameter in enumerate(slopes if reduced else ()):
        estimate = model.estimate(parameter)
        solved[parameter] = (
            page.start(estimate).to(estimate.definition, "from {}", listed(reduced)).result(f"slope-{k + 1}")
        )
    return solved


def _deviation(model: Model, column: Expression) -> Expression:
    if isinstance(column, Entry):
        return model.deviation(column.column)
    return column - model.collect(model.total(column) / model.total(ONE))


def _centred_misfit(model: Model, slopes: list[Constant]) -> Expression:
    """A residual with the intercept put in, and so with each column next to its mean."""
    misfit: Expression = group(_deviation(model, model.response[i]))
    for slope in slopes:
        misfit -= model.estimate(slope) * _deviation(model, model.columns[slope])
    return misfit


def minimiser(function: Expression, *variables: Expression) -> list[Expression]:
    """Where SymPy finds the derivatives of a quadratic to vanish. Its sums and moments count as constants."""
    bridge = Bridge()
    stock, symbols = bridge.out(function), [bridge.out(variable) for variable in variables]
    (solution,) = sympy.linsolve([sympy.diff(stock, symbol) for symbol in symbols], symbols)
    return [bridge.back(value) for value in solution]


def everything(page: Page) -> Result:
    model = page.model
    estimates(page, model)
    variances = {}
    for parameter in sorted(
        model.parameters, key=lambda each: model.columns[each] == ONE
    ):  # the intercept last
        estimate = model.estimate(parameter)
        page.say("Next come the mean and the variance of {}.", estimate)
        page.derive(E(estimate))
        variances[parameter] = page.derive(Var(estimate))
    return variances[model.parameters[-1]]
