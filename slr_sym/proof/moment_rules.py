"""The textbook's moves with E, Var and Cov. Each proposes the next line; the kernel checks it."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from slr_sym.kernel import Undecided
from slr_sym.language import nodes as node
from slr_sym.language.build import Cov, E, Var, add, multiply, split_sign
from slr_sym.language.nodes import ZERO, Expression, Index, free_indices, fresh_index, i, j, rows, substitute
from slr_sym.language.setting import Setting, epsilon
from slr_sym.language.walk import degree, random_sources, written
from slr_sym.proof.rearranging import Product, factored, products, replace_parts


def substitute_model(expression: Expression, setting: Setting) -> Expression:
    def modelled(part: Expression) -> Expression:
        if isinstance(part, node.Entry) and part.column == setting.response:
            return substitute(setting.equation.rhs, {i: part.args[1]})
        return part

    return replace_parts(expression, modelled)


def random_terms(expression: Expression) -> list[tuple[Product, Product]]:
    """Its terms, each as a fixed part and a random one. A product of random brackets stays whole."""
    found = []
    for each in products(expression, lambda bracket: bracket is not expression):
        fixed, random = each.partition(random_sources)
        match random.powers:
            case ((node.Plus() as bracket, 1),):
                found += [(fixed * inner, rest) for inner, rest in random_terms(bracket)]
            case _:
                found.append((fixed, random))
    return found


def linearity(expression: Expression) -> Expression:
    """Move each E inside sums and past fixed factors."""

    def averaged(value: Expression) -> Expression:
        terms = []
        for fixed, random in random_terms(value):
            inner = random.written()
            if isinstance(inner, node.Total):
                inner = node.Total(inner.index, averaged(inner.body))
            elif random.powers:
                inner = E(inner)
            terms.append((fixed * factored(inner)).written())
        return add(terms)

    return replace_parts(expression, lambda p: averaged(p.args[0]) if isinstance(p, node.Expect) else p)


def _weighted_rows(value: Expression) -> list[tuple[Product, Product, node.Entry, Index | None]]:
    """Its random terms: the factor outside any sum, the factor inside, the entry, and the sum's index."""
    found: list[tuple[Product, Product, node.Entry, Index | None]] = []
    for fixed, random in random_terms(value):
        inner = random.written()
        if isinstance(inner, node.Total):
            index = fresh_index()
            terms = _weighted_rows(substitute(inner.body, {inner.index: index}))
            if all(summed is None and entry.args[1] == index for _, _, entry, summed in terms):
                found += [(fixed, weight, entry, index) for weight, _, entry, _ in terms]
                continue
        if isinstance(inner, node.Entry) and inner.definition is None:
            found.append((fixed, Product(), inner, None))
        elif random.powers:
            raise Undecided(f"write {inner} as a weighted sum of the responses first")
    return found


def uncorrelated_sum(part: Expression) -> Expression:
    """A variance or covariance of sums of responses or errors: only a row's with itself is left."""
    if not isinstance(part, node.Variance | node.Covariance):
        return part
    if not all(map(random_sources, part.args)):
        return part
    terms = []
    for outer_a, inner_a, entry_a, summed_a in _weighted_rows(part.args[0]):
        for outer_b, inner_b, entry_b, summed_b in _weighted_rows(part.args[-1]):
            row_a, row_b = entry_a.args[1], entry_b.args[1]
            row = row_a if summed_a is None or summed_b is not None else row_b
            weights = [
                weight if index is None else factored(substitute(weight.written(), {index: row}))
                for weight, index in ((inner_a, summed_a), (inner_b, summed_b))
            ]
            value = (weights[0] * weights[1] * factored(Var(entry_a.column[row]))).written()
            if summed_a is not None and summed_b is not None:
                value = node.Total(summed_a, value)
            elif summed_a is None and summed_b is None:
                value = multiply([_same_row(row_a, row_b), value])
            elif row == node.NEW:
                continue
            terms.append((outer_a * outer_b * factored(value)).written())
    return _gathered(terms)


def _gathered(terms: list[Expression]) -> Expression:
    found = products(node.Plus(*terms, ZERO), lambda bracket: ZERO not in bracket.args)
    return add(each.written() for each in found)


def bilinearity(part: Expression) -> Expression:
    """A variance or covariance of sums, term by term, with the variances first."""
    if not isinstance(part, node.Variance | node.Covariance):
        return part
    first, second = (_like_terms(operand) for operand in (part.args[0], part.args[-1]))
    if len(first) == len(second) == 1 and first[0][0] == second[0][0] == Product():
        return _inside_sums(first[0][1], second[0][1])
    pairs = [(a * b, u, v) for (a, u), (b, v) in itertools.product(first, second)]
    if isinstance(part, node.Variance):
        pairs = [(a * a, u, u) for a, u in first]
        twice = Product(node.term(2))
        pairs += [(twice * a * b, u, v) for (a, u), (b, v) in itertools.combinations(first, 2)]
    return _gathered([(weight * factored(_covariance(u, v))).written() for weight, u, v in pairs])


def _like_terms(operand: Expression) -> list[tuple[Product, Expression]]:
    """Each random quantity in it once, with its whole coefficient."""
    weights: dict[Expression, list[Expression]] = {}
    for fixed, random in random_terms(operand):
        if random.powers:
            weights.setdefault(random.written(), []).append(fixed.written())
    plus_first = {random: sorted(each, key=lambda w: split_sign(w)[0]) for random, each in weights.items()}
    return [(factored(_gathered(each)), random) for random, each in plus_first.items()]


def _covariance(first: Expression, second: Expression) -> Expression:
    return Var(first) if first == second else Cov(first, second)


def _inside_sums(first: Expression, second: Expression) -> Expression:
    for whole, other in ((first, second), (second, first)):
        if isinstance(whole, node.Total):
            index = fresh_index()
            summand = substitute(whole.body, {whole.index: index})
            inner = bilinearity(Cov(summand, other) if whole is first else Cov(other, summand))
            return node.Total(index, inner)
    return _covariance(first, second)


def bilinear_reason(moments: Sequence[Expression]) -> str:
    """What to call `bilinearity` on these."""
    if not all(isinstance(moment, node.Variance) for moment in moments):
        return "covariance is linear"
    terms = max((_like_terms(moment.args[0]) for moment in moments), key=len)
    if len(terms) > 1:
        return f"variance of a {'difference' if len(terms) == 2 and terms[1][0].number < 0 else 'sum'}"
    if terms and terms[0][0] != Product():
        return "a constant factor comes out squared"
    is_sum = any(isinstance(moment.args[0], node.Total) for moment in moments)
    return "variance of a sum" if is_sum else "a constant term has no variance"


def _same_row(first: Expression, second: Expression) -> Expression:
    may_coincide = node.NEW not in (first, second) and any(isinstance(row, Index) for row in (first, second))
    if first != second and may_coincide:
        is_general = isinstance(first, Index) and isinstance(second, Index)
        return node.Delta(*(free_indices([first, second]) if is_general else (first, second)))
    return node.term(int(first == second))


def stated(moment: Expression, setting: Setting) -> Expression | None:
    """What the model says of a moment of one or two single responses or errors."""
    if not isinstance(moment, node.Moment):
        return None
    entries = [moment.args[0], moment.args[-1]]
    is_mean = isinstance(moment, node.Expect)
    if is_mean and not isinstance(entries[0], node.Entry) and setting.error_mean == ZERO:
        product = factored(entries[0])
        entries = [base for base, power in product.powers for _ in range(min(abs(power), 3))]
        if product.number != 1 or len(entries) != 2 or random_sources(moment.args[0]) != {epsilon}:
            return None
        is_mean = False
    if not all(isinstance(e, node.Entry) and e.column in (setting.response, epsilon) for e in entries):
        return None
    first, second = (entry.args[1] for entry in entries)
    if is_mean:
        is_response = entries[0].args[0] == setting.response
        means = [mean for mean in (setting.mean if is_response else ZERO, setting.error_mean) if mean != ZERO]
        return substitute(means[0] if len(means) == 1 else add(means), {i: first})
    same, variance = _same_row(first, second), substitute(setting.variance, {i: first})
    covariance = substitute(setting.covariance, {i: first, j: second})
    if same.is_Rational:
        return variance if same == 1 else covariance
    apart = multiply([covariance, 1 - same]) if setting.correlated else ZERO
    return add([multiply([variance, same]), apart])


def use_assumptions(expression: Expression, setting: Setting) -> Expression:
    """Put in what the model says of single responses and errors."""

    def known(part: Expression) -> Expression:
        value = stated(part, setting)
        return part if value is None else value

    return pull_constants(replace_parts(expression, known))


def assumptions_used(expression: Expression, setting: Setting) -> str:
    """The reason for `use_assumptions`."""
    moments = [part for part in written(expression) if stated(part, setting) is not None]
    if any(len(rows(moment)) > 1 for moment in moments):
        return "the model's covariances" if setting.correlated else "the errors are uncorrelated"
    if any(isinstance(moment, node.Expect) and degree(moment.args[0]) == 2 for moment in moments):
        return "an error's mean square is its variance"
    if {node.Expect, node.Variance} <= set(map(type, moments)):
        return "the model's means and variances"
    if not all(isinstance(moment, node.Expect) for moment in moments):
        return "their variance is constant" if setting.constant_variance else "the model's variances"
    if setting.error_mean != 0:
        return "the model's means"
    of_errors = all(epsilon in random_sources(moment.args[0]) for moment in moments)
    return "the errors have mean zero" if of_errors else "model; errors have mean zero"


def pull_constants(expression: Expression) -> Expression:
    """Take out of each sum the factors that do not depend on its index."""

    def pulled(part: Expression) -> Expression:
        if not isinstance(part, node.Total):
            return part
        outside, inside = factored(part.body).partition(lambda base: part.index in rows(base))
        if outside == Product() or not inside.powers:
            return part
        return (outside * factored(node.Total(part.index, inside.written()))).written()

    return replace_parts(expression, pulled)


def second_moments(expression: Expression) -> Expression:
    """E[UV] = Cov(U, V) + E[U] E[V]."""

    def split(part: Expression) -> Expression:
        if isinstance(part, node.Expect):
            match factored(part.args[0]):
                case Product(number=1, powers=((u, 2),)):
                    return Var(u) + E(u) ** 2
                case Product(number=1, powers=((u, 1), (v, 1))):
                    return Cov(u, v) + E(u) * E(v)
        return part

    return replace_parts(expression, split)
