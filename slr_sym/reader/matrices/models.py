"""A model in matrix form, from its equation."""

from __future__ import annotations

from slr_sym.language.nodes import Expression
from slr_sym.proof.matrices.model import MatrixModel
from slr_sym.reader.latex.syntax import Node
from slr_sym.reader.limits import Unreadable
from slr_sym.reader.matrices.context import MatrixContext, Role, model_equation
from slr_sym.reader.matrices.readings import Said, trials
from slr_sym.reader.matrices.trees import (
    marked_as_matrices,
    plainly,
)


class WrittenModel(MatrixModel):
    """A model that was read from its equation, and remembers the letters that it was written in."""

    def __init__(self, mean: Expression, roles: dict[str, Role]) -> None:
        super().__init__(mean)
        self.roles = roles


def written_model(left: Node, right: Node) -> MatrixModel:
    """The model that an equation in matrix form states."""
    equation = model_equation(plainly(left), plainly(right))
    if equation is None:
        raise Unreadable(r"it must have the form y = X\beta + ... + \epsilon")
    context = MatrixContext(mean=equation.mean, alone=True, marked=marked_as_matrices([left, right]))
    context.cast(equation.roles)
    return WrittenModel(trials(Said([]), context)[0].model.mean, equation.roles)
