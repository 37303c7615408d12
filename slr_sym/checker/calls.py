"""Factors that apply to what follows them: E, Var, SE, log, derivatives, and the author's own functions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from slr_sym.checker import logarithms, symbols, vocabulary
from slr_sym.checker.limits import Unreadable
from slr_sym.checker.naming import BARE, NEW_ROW, SAME_ROW, SAMPLE, undecorated
from slr_sym.checker.reading.syntax import Node, factors, name, product
from slr_sym.checker.symbols import DOTS, arguments, is_square, key, split_rows, symbols_in
from slr_sym.checker.vocabulary import PARAMETER_OF, ROLES
from slr_sym.language.bridge import differentiate
from slr_sym.language.build import SE, bias, mse
from slr_sym.language.nodes import (
    NEW,
    Constant,
    Covariance,
    Expect,
    Expression,
    Sqrt,
    Variance,
    n,
    substitute,
)
from slr_sym.language.setting import beta0, beta1, epsilon, mu, sigma, x
from slr_sym.language.walk import contents, random_sources

if TYPE_CHECKING:
    from slr_sym.checker.meaning import Reading

SLASH = ("dividing by the next factor only", "dividing by all that follows")
LINES = ("hat y", "hat Y", "hat mu", "mu", "hat f", "hat m")  # as functions of x
_REACH = ("applying to its brackets only", "applying to the whole term")
_BY_LETTER = {"sigma": "SD", "s": "estimated SE", "S": "estimated SE", "hat sigma": "estimated SE"}


def call(reading: Reading, first: Node, rest: list[Node]) -> Expression | None:
    """The value of `first` applied to the start of `rest`, which it takes. None if it is a plain factor."""
    if found := variables(first):
        top = factors(first.parts[0])[1:]
        operand = list(top) or rest.copy()
        rest[:] = rest if top else []
        return _derivative(reading, operand, found)
    if (inner := _inner_product(reading, first, rest)) is not None:
        return inner
    function, power = first.parts if first.kind == "sup" and not key(first) else (first, None)
    spelled = key(function)
    if not spelled or not rest or rest[0].kind == "op":
        return None
    if spelled == "log":
        return logarithms.applied(reading, rest) if power is None else None
    brackets, outer = rest[0].parts if rest[0].kind == "sup" else (rest[0], None)
    operator = symbols.operator(spelled)
    if brackets.kind != "brackets":
        if operator in ("", "mse", "SE") or function.text == "V":
            return None
        operands, rest[:] = (product(*rest),), []
        value, outer = _moment(reading, operator, operands, None), None
    else:
        if operator == "E" and (outer or (len(rest) > 1 and rest[1].kind == "brackets")):
            if brackets.text == "(" and reading.choose("reach", _REACH, "E"):
                operands, rest[:] = (product(*rest),), []
                return _moment(reading, operator, operands, None)
        value = _applied(reading, function, operator or _lettered(reading, spelled, brackets), brackets)
        if value is None:
            return None
        del rest[0]
    for exponent in (power, outer):
        value = value if exponent is None else reading.raised(value, exponent, named=True)
    return value


def _lettered(reading: Reading, spelled: str, brackets: Node) -> str:
    """σ²{b₁} and s(b₁) are a variance and a standard error, where σ²(1 - h) is a product."""
    inside = arguments(brackets)
    lone = all(
        re.match("hat |bar [yY]|[eyY]_|epsilon_|b_", key(part)) or key(part) in reading.context.roles
        for part in inside
    )
    curly = brackets.text == r"\{" and all(
        part.kind != "sum" or "1" not in part.parts[0].text for part in inside
    )
    if spelled not in _BY_LETTER or not (lone or (curly and any(map(_is_estimate, symbols_in(brackets))))):
        return ""
    return _BY_LETTER[spelled] if len(inside) == 1 else "Cov" if spelled == "sigma" else "estimated Cov"


def _is_estimate(symbol: Node) -> bool:
    return bool(re.match("hat |b_", key(symbol)))


def _applied(reading: Reading, function: Node, operator: str, brackets: Node) -> Expression | None:
    spelled, inside = key(function), arguments(brackets)
    if operator == "mse" and not (len(inside) == 1 and key(inside[0]) and not inside[0].text == "n"):
        return None
    named = symbols.Head(spelled, parameters=inside)
    if operator and (definition := reading.context.definition(*named.slot)):
        return reading.defined(definition)
    if operator:
        given = brackets.parts[0].parts[1] if brackets.parts[0].kind == "given" else None
        return _moment(reading, operator, inside, given)
    definition = reading.context.definition(*named.slot)
    if definition and len(definition.head.parameters) == len(inside):
        return reading.defined(definition, arguments=inside)
    word = vocabulary.scalar(spelled)
    loss = word and (word is ROLES["RSS"] or word.family == "SSR")
    if (
        word
        and loss
        and len(inside) == len(reading.model.parameters)
        and all(p.kind != "sum" for p in inside[:1] if len(inside) == 1)
    ):
        with reading.setting(
            trial=dict(zip(reading.model.parameters, map(reading.value, inside), strict=True))
        ):
            return reading.word(word, function)
    if len(inside) == 1 and spelled in LINES:
        point = inside[0]
        if point.kind == "number" or (key(point) and re.fullmatch("(bar )?[xX].*", key(point))):
            reading.seen |= {"telling", "y"}
            at = reading.value(point)
            return beta0 + beta1 * at if spelled == "mu" else reading.line(at)
    if re.fullmatch(r"[fF](_.*)?|[pqt](_.*)?", spelled) and (spelled[0] in "fF" or inside[0].kind != "sum"):
        raise Unreadable(f"the function {function} is not defined")
    return None


def _moment(reading: Reading, operator: str, operands: tuple[Node, ...], given: Node | None) -> Expression:
    if len(operands) != (2 if operator.endswith(("Cov", "Corr")) else 1):
        raise Unreadable("it contains a matrix" if "Cov" in operator else f"{operator} takes one argument")
    bare = all(key(part) and not split_rows(part)[1] and reading.is_column(part) for part in operands)
    if (
        bare
        and given is None
        and operator != "E"
        and reading.choose("bare", BARE, "a symbol with no index") == SAMPLE
    ):
        return _sample_moment(reading, operator, operands)
    with reading.setting(point=_point(reading, given), averaging=True):
        values = [reading.value(part) for part in operands]
    keys = {key(symbol) for part in operands for symbol in symbols_in(part)}
    if keys & {"x", "X"} and given is None and not any(k.startswith(("hat", "b_")) for k in keys):
        if reading.choices.get("bare", NEW_ROW) in (NEW_ROW, SAME_ROW):
            raise Unreadable("it takes x to be random")
    for value in values:
        reading.require_random(value)
    first = values[0]
    match operator:
        case "E":
            return Expect(first)
        case "SE" | "SD" | "estimated SE":
            return reading.standard_error(first, {"SD": 0, "SE": None}.get(operator, 1))
        case "Corr":
            return Covariance(*values) / (SE(first) * SE(values[1]))
        case "bias" | "mse":
            return (bias if operator == "bias" else mse)(first, _target(reading, operands[0]))
    true = Variance(first) if len(values) == 1 else Covariance(*values)
    estimated = operator.startswith("estimated") or reading.variant.error_variance
    return true / sigma**2 * reading.model.s_squared if estimated else true


def _sample_moment(reading: Reading, operator: str, operands: tuple[Node, ...]) -> Expression:
    reading.guesses.append(f"{operator} may be the population's")
    divisor = (
        n
        if reading.choose("divisor", ["with divisor n - 1", "with divisor n", "with divisor n - 1"], operator)
        == 1
        else n - 1
    )

    def covariance(first: Node, second: Node) -> Expression:
        def summand(row: Expression) -> Expression:
            return (reading.cell(first, [row]) - reading.average(first)) * reading.cell(second, [row])

        return reading.over_rows("m", summand, lenient=True) / divisor

    first, last = operands[0], operands[-1]
    if operator == "Corr":
        return covariance(first, last) / Sqrt(covariance(first, first) * covariance(last, last))
    if operator.endswith(("Var", "Cov")):
        return covariance(first, last)
    if operator == "SD":
        return Sqrt(covariance(first, first))
    raise Unreadable(f"{first} has no index")


def _point(reading: Reading, given: Node | None) -> Expression | None:
    """The value of x in E(Y | X = x₀). To condition on x alone changes nothing, as it is fixed."""
    point = reading.point
    for part in given.parts if given else ():
        subject = part.parts[0] if part.kind == "relation" and part.text == "=" else part
        if subject != DOTS and not re.fullmatch(r"(mathbf )?[xX](_\w+)?", key(subject)):
            raise Unreadable(f"it is conditional on {part}")
        if key(subject) in ("x", "X") and subject is not part:
            point = x[NEW] if key(part.parts[1]) in ("x", "X") else reading.value(part.parts[1])
        elif split_rows(subject)[1] and subject is part:
            point = reading.value(subject)
    return point


def _target(reading: Reading, estimator: Node) -> Expression:
    """What an estimator estimates, going by its symbol."""
    spelled = key(estimator.parts[0] if is_square(estimator) else estimator)
    if is_square(estimator) and re.match("(hat|tilde) sigma|[sS]", spelled):
        return sigma**2
    role = reading.context.roles.get(spelled) or reading.context.roles.get(undecorated(spelled), "")
    if role in PARAMETER_OF:
        return ROLES[PARAMETER_OF[role]].meanings[0].build(reading.model)
    if spelled == "hat mu":
        return mu
    raise Unreadable(f"it is not said what {estimator} estimates")


def _inner_product(reading: Reading, first: Node, rest: list[Node]) -> Expression | None:
    """xᵀy, for vectors written in lower case."""
    if not rest or first.kind != "sup" or first.parts[1].text not in ("T", r"\top", r"\prime"):
        return None
    pair = [part.parts[0] if part.text == r"\mathbf" else part for part in (first.parts[0], rest[0])]
    ones = [str(part) in ("1", "1_n") for part in pair]
    if not all(
        one or re.fullmatch("(hat )?([xyeu]|epsilon)", key(part))
        for one, part in zip(ones, pair, strict=True)
    ):
        return None
    del rest[0]
    summand = product(*(name("1") if one else part for one, part in zip(ones, pair, strict=True)))
    return reading.over_rows("m", lambda _: reading.value(summand), lenient=True)


def variables(node: Node) -> list[Node]:
    """The variables of a derivative written as a fraction, or none if it is not one."""
    if node.kind != "fraction":
        return []
    top, bottom = (factors(part) for part in node.parts)
    second = is_square(top[0])
    mark = top[0].parts[0] if second else top[0]
    if mark.text not in (r"\partial", "d") or len(bottom) % 2 or set(bottom[::2]) != {mark}:
        return []
    found = list(bottom[1::2])
    if second and len(found) == 1 and is_square(found[0]):
        inner = found[0].parts[0]
        return [inner.parts[0] if inner.kind == "brackets" else inner] * 2
    return found if len(found) == 1 + second else []


def _derivative(reading: Reading, operand: list[Node], written: list[Node]) -> Expression:
    """Differentiate with the coefficients as unknowns, then put in the values that the notation asks for."""
    if not operand:
        raise Unreadable("a derivative has nothing to apply to")
    keys = [key(part.parts[0] if is_square(part) else part) for part in written]
    hatted = any(reading.context.roles.get(spelled) in PARAMETER_OF for spelled in keys)
    plain = reading.variant._replace(at_estimates=False, error_variance="")
    values: dict[Expression, Expression] = {}
    if hatted or reading.variant.at_estimates:
        values = dict(reading.model.estimates)
    values |= {sigma: reading.sigma()} if reading.variant.error_variance else {}
    reading.seen |= {"parameter", "sigma"}
    with reading.setting(
        variant=plain, unknown_estimates=hatted, trial={p: p for p in reading.model.parameters}
    ):
        unknowns = [
            sigma if spelled.endswith("sigma") else reading.value(part)
            for spelled, part in zip(keys, written, strict=True)
        ]
        function = reading.product(operand)
        call_site = operand[-1].kind == "brackets" and len(operand) > 1 and len(arguments(operand[-1])) > 1
        if call_site:  # as in ∂L(β̂₀, β̂₁)/∂β₀, which is the derivative at that point
            supplied = arguments(operand[-1])
            if all(isinstance(unknown, Constant) and unknown not in reading.free for unknown in unknowns):
                function = reading.product(operand[:-1])
                points = [reading.value(part) for part in supplied]
                points[2:] = [
                    Sqrt(point) if is_square(part) else point
                    for point, part in zip(points[2:], supplied[2:], strict=True)
                ]
                values |= {
                    k: v
                    for k, v in zip((beta0, beta1, sigma), points, strict=False)
                    if k != v and v != Sqrt(k**2)
                }
    for unknown, part in zip(unknowns, written, strict=True):
        if (
            not isinstance(unknown, Constant)
            or unknown not in contents(function)
            or epsilon in random_sources(function)
        ):
            raise Unreadable(f"it is not said how the function depends on {part}")
        function = differentiate(function, unknown)
        function = function / (2 * sigma) if unknown == sigma and is_square(part) else function
    return substitute(function, values) if values else function
