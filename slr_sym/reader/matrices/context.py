"""What is settled before a formula about matrices is read: the model, letters' roles, and definitions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from slr_sym.language.matrices import Letter
from slr_sym.language.matrix_setting import coefficients, design, error_vector, responses
from slr_sym.language.nodes import Constant, Expression, Named, n
from slr_sym.language.setting import sigma
from slr_sym.language.walk import contents
from slr_sym.proof.matrices.model import MatrixModel, linear
from slr_sym.reader.latex.chains import chains
from slr_sym.reader.latex.formulas import lone_formula
from slr_sym.reader.latex.symbols import Slot, key, split_rows
from slr_sym.reader.latex.syntax import Node, factors, product, terms
from slr_sym.reader.matrices.trees import is_capital, is_transposed, letter_of, plainly, symbols_of
from slr_sym.reader.meaning.context import Context, Definition, key_of
from slr_sym.typeset import Notation, get_notation


class Role(Enum):
    """What a usual symbol stands for."""

    DESIGN = auto()
    RESPONSE = auto()
    COEFFICIENTS = auto()
    ERROR = auto()
    ESTIMATES = auto()
    FITTED = auto()
    RESIDUALS = auto()
    RSS = auto()
    ESS = auto()
    TSS = auto()
    MEAN_SQUARE = auto()  # its key ends in ^2 where it is written as a square


_USUAL = {
    Role.DESIGN: ["X"],
    Role.RESPONSE: ["y", "Y"],
    Role.COEFFICIENTS: ["beta"],
    Role.ERROR: ["epsilon"],
    Role.ESTIMATES: ["hat beta"],
    Role.FITTED: ["hat y", "hat Y"],
    Role.RESIDUALS: ["hat epsilon", "hat u", "hat e"],
    Role.RSS: ["RSS", "SSRes", "SS_Res", "SS_res", "SS_E"],
    Role.ESS: ["SSReg", "SS_Reg", "SS_reg", "SSM"],
    Role.TSS: ["TSS", "SST", "SSTO", "SS_Tot", "SS_tot", "SS_T"],
    Role.MEAN_SQUARE: ["s^2", "MSE"],
}
USUAL_ROLES = {spelled: role for role, spellings in _USUAL.items() for spelled in spellings}
_IN_NOTATIONS = {"RSS": Role.RSS, "ESS": Role.ESS, "TSS": Role.TSS, "s_squared": Role.MEAN_SQUARE}
_ERRORS = re.compile("epsilon|[euU]|eta|xi")


@dataclass
class MatrixContext:
    """With no arguments, y = Xβ + ε in the usual symbols."""

    model: MatrixModel = linear
    mean: Node | None = None  # the mean of y as it was written, where it is not Xβ
    scalar: Context | None = None  # if it is set, X is written out, with the columns of its model
    alone: bool = False  # there is no document
    notation: Notation = field(default_factory=lambda: get_notation("islr"))
    roles: dict[str, Role] = field(default_factory=USUAL_ROLES.copy)  # by symbol key
    own: dict[str, Expression] = field(default_factory=dict)  # the symbols of the model and hypotheses
    defined: dict[Slot, Definition] = field(default_factory=dict)
    marked: frozenset[str] = frozenset()  # the symbols that are bold or transposed somewhere
    settled: dict[str, int] = field(default_factory=dict)  # the sense that a symbol is known to have
    section: int = 0

    def follow(self, notation: Notation) -> None:
        """Take the sums of squares as a notation writes them."""
        self.notation = notation
        self.roles |= {key_of(notation[label]): role for label, role in _IN_NOTATIONS.items()}

    def cast(self, roles: Mapping[str, Role]) -> None:
        """Give these letters their roles, which the design's and the coefficients' old letters lose."""
        if Role.ERROR in roles.values():  # so e is the residual again, unless it is named
            self.roles.pop("e", None)
        single = {Role.DESIGN, Role.COEFFICIENTS}.intersection(roles.values())
        self.roles = {spelled: role for spelled, role in self.roles.items() if role not in single} | dict(
            roles
        )

    def adopt(self, expressions: Iterable[Expression]) -> None:
        """Read each symbol of these that has no usual meaning as itself, wherever it is written so."""
        for part in (part for expression in expressions for part in contents(expression)):
            if not isinstance(part, Letter | Constant | Named) or (isinstance(part, Named) and part.shown):
                continue
            if part not in (design, coefficients, responses, error_vector, n, sigma):
                found = chains([lone_formula(self.notation[part.label])])
                if found and found[0].first.tree:
                    self.own.setdefault(key(plainly(found[0].first.tree)), part)
        self.own.pop("", None)


@dataclass(frozen=True)
class ModelEquation:
    """What y = ... + ε tells: the letters' roles, and the mean, unless it is the usual product."""

    roles: dict[str, Role]
    mean: Node | None = None
    is_stacked: bool = True  # or else it is about one row, as Y = X′β + U is


def model_equation(left: Node, right: Node) -> ModelEquation | None:
    """The model that an equation between plain trees states, if it has the form of one."""
    *mean, last = terms(right)
    response, (error, _) = split_rows(left)[0], split_rows(last.parts[0] if last.text == "+" else left)
    keys = [key(symbol) for symbol in symbols_of(mean)]
    if not (mean and re.fullmatch("[yYb]", key(response)) and _ERRORS.fullmatch(key(error))):
        return None
    is_estimated = any(re.match("hat |tilde |[yY]$", spelled) for spelled in keys)
    if is_estimated:
        return None
    roles = {key(error): Role.ERROR, f"hat {key(error)}": Role.RESIDUALS, key(response): Role.RESPONSE}
    parts = factors(mean[0])
    if len(mean) > 1 or len(parts) != 2:
        is_linear = all(len(factors(each.parts[0] if each.text == "+" else each)) == 2 for each in mean)
        whole = Node("sum", "", tuple(mean)) if len(mean) > 1 else product(*parts)
        return ModelEquation(roles, whole) if is_linear and left == response else None
    matrix, vector = parts
    if not key(vector) or is_capital(vector) or letter_of(matrix).text == r"\beta":
        return None
    roles |= {key(vector): Role.COEFFICIENTS, f"hat {key(vector)}": Role.ESTIMATES}
    if left != response or is_transposed(matrix):
        return ModelEquation(roles, is_stacked=False)
    if not (key(matrix) and is_capital(matrix)):
        return None
    if matrix.kind == "sub":  # one block, as in y = X₁β₁ + ε
        return ModelEquation({key(error): Role.ERROR}, mean[0])
    return ModelEquation(roles | {key(matrix): Role.DESIGN})
