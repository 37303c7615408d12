"""The steps of the delta method, for a variance that has no exact formula."""

import math
from collections.abc import Sequence

from slr_sym.document.prose import listed, say
from slr_sym.kernel import Undecided, delta_method
from slr_sym.language.bridge import differentiate
from slr_sym.language.build import Eq, add, divide, multiply, signed, split_sign
from slr_sym.language.nodes import ONE, Expect, Expression, Relation, Variance, substitute
from slr_sym.language.walk import degree
from slr_sym.proof.blocks import Cited
from slr_sym.proof.hypotheses import restated
from slr_sym.proof.laws import Inference
from slr_sym.proof.limit_steps import as_fraction
from slr_sym.proof.random_steps import FixedFinder, Sheet
from slr_sym.proof.rearranging import factored


def needs_delta_method(subject: Expression | Relation) -> bool:
    """Whether it is the variance of a quotient, a root or a logarithm of linear estimators."""
    if not isinstance(subject, Variance) or degree(subject.args[0]) != math.inf:
        return False
    try:
        delta_method.in_linear_parts(subject.args[0])
    except Undecided:
        return False
    return True


def approximate(
    page: Sheet, subject: Expression, label: str, given: Sequence[Relation], fixed: FixedFinder
) -> Cited:
    """The variance of the estimator's tangent, which stands for its own."""
    estimator, model = subject.args[0], restated(page.model, given)[0]
    formula, parts = delta_method.in_linear_parts(estimator)
    means = {name: model.collect(Expect(part)) for name, part in parts.items()}
    slopes = [factored(model.collect(substitute(differentiate(formula, name), means))) for name in parts]
    if not (scale := next((slope for slope in slopes if slope.number != 0), None)):
        raise Undecided("its tangent is flat, so to first order it does not vary")
    shares = ((slope * scale**-1).written() for slope in slopes)
    linear = add(_times(share, part) for share, part in zip(shares, parts.values(), strict=True))
    page.say(
        "Its variance has no exact formula. Near {} it varies as its tangent, a constant plus {}.",
        listed(Eq(part, means[name]) for name, part in parts.items()),
        tangent := _times(scale.written(), linear),
    )
    exact = inner = fixed(Variance(linear))
    if scale.written() != ONE:
        squared = (scale**2).written()
        page.say("The tangent therefore has the variance")
        chain = page.start(Variance(tangent), given=given)
        chain.follow("=", _times(squared, Variance(linear)), say("take out the constant"))
        value = (scale**2 * factored(inner.statement.rhs)).written()
        exact = chain.follow("=", value, say("by {}", inner)).lemma()
    page.say("So to first order, which is good when the standard errors are small,")
    return page.cite(Inference(delta_method.approximate_variance(estimator, exact.theorem), (exact,)), label)


def _times(factor: Expression, value: Expression) -> Expression:
    negative, size = split_sign(factor)
    top, bottom = as_fraction(size)
    return signed(negative, divide(multiply([top, value]), bottom))
