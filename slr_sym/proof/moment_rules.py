"""The textbook's moves with E, Var and Cov. Each proposes the next line; the kernel checks it."""

from __future__ import annotations

from slr_sym.kernel import Undecided
from slr_sym.language import nodes as node
from slr_sym.language.build import Cov, E, Var, add, multiply
from slr_sym.language.nodes import ZERO, Expression, Index, fresh_index, i, rows, substitute
from slr_sym.language.setting import Setting, epsilon
from slr_sym.language.walk import random_sources
from slr_sym.proof.rearranging import Product, factored, products, replace_parts


def substitute_model(expression: Expression, setting: Setting) -> Expression:
    def modelled(part: Expression) -> Expression:
        if isinstance(part, node.Entry) and part.column == setting.response:
            return substitute(setting.equation.rhs, {i: part.args[1]})
        return part

    return replace_parts(expression, modelled)


def _random_terms(expression: Expression) -> list[tuple[Product, Product]]:
    """Its terms, each as a fixed part and a random one. A product of random brackets stays whole."""
    found = []
    for each in products(expression, lambda bracket: bracket is not expression):
        fixed, random = each.partition(random_sources)
        match random.powers:
            case ((node.Plus() as bracket, 1),):
                found += [(fixed * inner, rest) for inner, rest in _random_terms(bracket)]
            case _:
                found.append((fixed, random))
    return found


def linearity(expression: Expression) -> Expression:
    """Move each E inside sums and past fixed factors."""

    def averaged(value: Expression) -> Expression:
        terms = []
        for fixed, random in _random_terms(value):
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
    for fixed, random in _random_terms(value):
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


def variance_of_sum(expression: Expression) -> Expression:
    """For sums of uncorrelated terms: only a row's covariance with itself is left."""

    def expanded(part: Expression) -> Expression:
        if not isinstance(part, node.Variance | node.Covariance):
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
        gathered = products(node.Plus(*terms, ZERO), lambda bracket: ZERO not in bracket.args)
        return add(each.written() for each in gathered)

    return replace_parts(expression, expanded)


def _same_row(first: Expression, second: Expression) -> Expression:
    may_coincide = node.NEW not in (first, second) and any(isinstance(row, Index) for row in (first, second))
    if first != second and may_coincide:
        return node.Delta(first, second)
    return node.term(int(first == second))


def use_assumptions(expression: Expression, setting: Setting) -> Expression:
    """Put in what the model says of one response or one error."""

    def known(part: Expression) -> Expression:
        entry = part.args[0] if isinstance(part, node.Expect | node.Variance) else None
        if not (isinstance(entry, node.Entry) and entry.column in (setting.response, epsilon)):
            return part
        if isinstance(part, node.Variance):
            return substitute(setting.variance, {i: entry.args[1]})
        mean = setting.error_mean
        if entry.column == setting.response:
            mean = setting.mean if mean == ZERO else add([setting.mean, mean])
        return substitute(mean, {i: entry.args[1]})

    return pull_constants(replace_parts(expression, known))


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
