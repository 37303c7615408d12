"""Factors that apply to what follows them: E, Var, SE, log, derivatives, and the author's own functions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from slr_sym.checker.limits import Unreadable
from slr_sym.checker.meaning import derivatives, logarithms, symbols, vocabulary
from slr_sym.checker.meaning.columns import BARE, NEW_ROW, SAME_ROW, SAMPLE
from slr_sym.checker.meaning.naming import undecorated
from slr_sym.checker.meaning.symbols import DOTS, arguments, is_square, key, split_rows, symbols_in
from slr_sym.checker.meaning.vocabulary import PARAMETER_OF, ROLES, Word
from slr_sym.checker.reading.syntax import Node, factors, name, product
from slr_sym.language.build import SE, bias, mse
from slr_sym.language.nodes import (
    NEW,
    Abs,
    Covariance,
    Expect,
    Expression,
    Sqrt,
    Variance,
    i,
    n,
    rows,
    substitute,
)
from slr_sym.language.setting import beta0, beta1, epsilon, mu, sigma, x, y
from slr_sym.language.walk import contents

if TYPE_CHECKING:
    from slr_sym.checker.meaning.arithmetic import Reading

SLASH = ("dividing by the next factor only", "dividing by all that follows")
LINES = ("hat y", "hat Y", "hat mu", "mu", "hat f", "hat m")  # as functions of x
_OVER = ("", "sample moments")
_DIVISORS = ("with divisor n - 1", "with divisor n", "with divisor n - 1")
_SIGMA = ("the spread of what follows", "")
_REACH = ("applying to its brackets only", "applying to the whole term")
_RANDOM = re.compile("hat |bar [yY]|[eyY]_|epsilon_|b_")
_BY_LETTER = {"sigma": "SD", "s": "estimated SE", "S": "estimated SE", "hat sigma": "estimated SE"}


def call(reading: Reading, first: Node, rest: list[Node]) -> Expression | None:
    """The value of `first` applied to the start of `rest`, which it takes. None if it is a plain factor."""
    if found := derivatives.variables(first):
        top = factors(first.parts[0])[1:]
        operand = list(top) or rest.copy()
        rest[:] = rest if top else []
        return derivatives.derivative(reading, operand, found)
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
    if brackets.kind != "brackets" and (operator in ("", "mse", "SE") or function.text == "V"):
        return None
    if brackets.kind != "brackets" or (operator == "E" and _reaches_on(reading, rest)):
        whole, rest[:], outer = product(*rest), [], None
        value = _moment(reading, operator, (whole,), None)
    elif (
        value := _applied(reading, function, operator or _lettered(reading, spelled, brackets), brackets)
    ) is None:
        return None
    else:
        del rest[0]
    for exponent in (power, outer):
        value = value if exponent is None else reading.raised(value, exponent, named=True)
    return value


def _reaches_on(reading: Reading, rest: list[Node]) -> bool:
    """Whether this reading takes E(a - b)² or E(a - b)(c - d) as the mean of the whole product."""
    brackets = rest[0].parts[0] if rest[0].kind == "sup" else rest[0]
    more = brackets is not rest[0] or (len(rest) > 1 and rest[1].kind == "brackets")
    return (
        more
        and brackets.text == "("
        and brackets.parts[0].kind == "sum"
        and bool(reading.choose("reach", _REACH, "E"))
    )


def _lettered(reading: Reading, spelled: str, brackets: Node) -> str:
    """σ²{b₁} and s(b₁) are a variance and a standard error, where σ²(1 - h) is a product."""
    inside, curly = arguments(brackets), brackets.text == r"\{"
    random = [
        _RANDOM.match(key(symbol)) or key(symbol) in reading.context.roles for symbol in symbols_in(brackets)
    ]
    if spelled == "sigma" and len(inside) == 1 and not (curly or key(inside[0])):
        varies = any(_RANDOM.match(key(symbol)) for symbol in symbols_in(brackets))
        return "SD" if varies and not reading.choose("spread", _SIGMA, "σ") else ""
    if spelled in ("mu", "hat mu") and brackets.parts[0].kind == "given":  # μ(Y | X)
        return "E" if spelled == "mu" else "estimated E"
    if spelled not in _BY_LETTER or not (any(random) if curly else all(map(key, inside)) and all(random)):
        return ""
    if len(inside) == 1:
        return _BY_LETTER[spelled]
    return "Cov" if spelled == "sigma" else "estimated Cov" if curly else ""  # S(a, b) is a sum of squares


def _applied(reading: Reading, function: Node, operator: str, brackets: Node) -> Expression | None:
    spelled, inside = key(function), arguments(brackets)
    lone = len(inside) == 1 and bool(key(inside[0]))
    if operator == "mse" and not (lone and inside[0].text != "n"):  # MSE(1 - h) is a product
        return None
    definition = reading.context.definition(*symbols.Head(spelled, parameters=inside).slot)
    if operator:
        given = brackets.parts[0].parts[1] if brackets.parts[0].kind == "given" else None
        return reading.defined(definition) if definition else _moment(reading, operator, inside, given)
    if definition and len(definition.head.parameters) == len(inside):
        return reading.defined(definition, arguments=inside)
    word = ROLES.get(reading.context.chosen.get(spelled, "")) or vocabulary.scalar(spelled)
    parameters = reading.model.parameters
    if word and is_loss(word) and len(inside) == len(parameters) and (lone or len(inside) > 1):
        with reading.setting(trial=dict(zip(parameters, map(reading.value, inside), strict=True))):
            return reading.word(word, function)
    is_point = inside[0].kind == "number" or re.fullmatch("(bar )?[xX].*", key(inside[0]))
    if spelled in LINES and len(inside) == 1 and is_point:
        reading.seen |= {"telling", "y"}
        at = reading.value(inside[0])
        return beta0 + beta1 * at if spelled == "mu" else reading.line(at)
    if spelled in ("sgn", "sign") and len(inside) == 1:
        return sign(reading.value(inside[0]))
    if re.fullmatch("[fF](_.*)?", spelled) or (
        re.fullmatch("[pqt](_.*)?", spelled) and inside[0].kind != "sum"
    ):
        raise Unreadable(f"the function {function} is not defined")
    return None


def sign(value: Expression) -> Expression:
    return value / Abs(value)


def is_loss(word: Word) -> bool:
    """Whether it may name the residual sum of squares, and so also the sum that any line leaves."""
    return word is ROLES["RSS"] or word.family == "SSR"


def _moment(reading: Reading, operator: str, operands: tuple[Node, ...], given: Node | None) -> Expression:
    if len(operands) != (2 if operator.endswith(("Cov", "Corr")) else 1):
        raise Unreadable("it contains a matrix" if "Cov" in operator else f"{operator} takes one argument")
    columns = [split_rows(part) for part in operands]
    if (
        given is None
        and operator != "E"
        and all(key(base) and reading.is_column(base, not marks) for base, marks in columns)
    ):
        indices = {marks for _, marks in columns}
        if indices == {()} and reading.choose("bare", BARE, "a symbol with no index") == SAMPLE:
            return _sample_moment(reading, operator, operands)
        if (
            len(indices) == 1
            and indices != {()}
            and "SE" not in operator
            and reading.choose("sample", _OVER, "Var and Cov")
        ):
            return _sample_moment(reading, operator, tuple(base for base, _ in columns))
    point = _point(reading, given)
    if operator == "estimated E":
        if key(operands[0]) not in ("y", "Y") or given is None:
            raise Unreadable("it is not said how the mean is estimated")
        reading.seen |= {"telling", "y"}
        return reading.line(x[NEW] if point is None else point)
    with reading.setting(point=point, averaging=True, summing=reading.summing if point is None else None):
        values = [reading.value(part) for part in operands]
    if given and any(part.kind == "relation" for part in given.parts):
        values = [_at(reading, value, point) for value in values]
    keys = {key(symbol) for part in operands for symbol in symbols_in(part)}
    in_model = any(
        k.startswith("hat") or k in reading.context.roles for k in keys - {"x", "X", "u", "e", "epsilon"}
    )
    as_observation = reading.choices.get("bare", NEW_ROW) in (NEW_ROW, SAME_ROW)
    if keys & {"x", "X"} and given is None and as_observation and not in_model:
        raise Unreadable("it takes x to be random")
    for value in values:
        reading.require_random(value)
    first = values[0] if operator == "E" else reading.with_new_error(values[0])
    match operator:
        case "E":
            return Expect(first)
        case "SE" | "SD" | "estimated SE":
            return reading.standard_error(values[0], {"SD": 0, "SE": None}.get(operator, 1))
        case "Corr":
            return Covariance(*values) / (SE(first) * SE(values[1]))
        case "bias" | "mse":
            return (bias if operator == "bias" else mse)(first, _target(reading, operands[0]))
    true = Variance(first) if len(values) == 1 else Covariance(*values)
    estimated = operator.startswith("estimated") or reading.variant.error_variance
    return true / sigma**2 * reading.model.s_squared if estimated else true


def _sample_moment(reading: Reading, operator: str, operands: tuple[Node, ...]) -> Expression:
    reading.guesses.append(f"{operator} may be the population's")
    first, last = operands[0], operands[-1]
    if operator == "Corr":
        return reading.correlation(first, last)
    moment = reading.centred(first, last) / (
        n if reading.choose("divisor", _DIVISORS, operator) == 1 else n - 1
    )
    if operator.endswith(("Var", "Cov")):
        return moment
    if operator == "SD":
        return Sqrt(moment)
    raise Unreadable(f"{first} has no index")


def _point(reading: Reading, given: Node | None) -> Expression | None:
    """The value of x in E(Y | X = x₀). To condition on x alone changes nothing, as it is fixed."""
    point = reading.point
    for part in given.parts if given else ():
        is_set = part.kind == "relation" and part.text == "="
        subject = part.parts[0] if is_set or (part.kind == "sup" and part.parts[1].text == "n") else part
        if subject != DOTS and not re.fullmatch(r"(mathbf )?[xX](_\w+)?", key(subject)):
            raise Unreadable(f"it is conditional on {part}")
        if is_set and (key(subject) in ("x", "X") or split_rows(subject)[1]):
            point = x[NEW] if key(part.parts[1]) in ("x", "X") else reading.value(part.parts[1])
        elif is_set:
            raise Unreadable(f"it is conditional on {part}")
        elif split_rows(subject)[1]:
            point = reading.value(subject)
    return point


def _at(reading: Reading, value: Expression, point: Expression) -> Expression:
    """The operand of E(Yᵢ | xᵢ = 1), with that value for x in its row."""
    for row in rows(value) - {NEW} - rows(point):
        response = substitute(reading.model.mean, {x[i]: point, i: row}) + epsilon[row]
        value = substitute(value, {y[row]: response, x[row]: point})
        if x[row] in contents(value):
            raise Unreadable("it sets an x that the estimates depend on")
    return value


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
