"""What `lambdify` is asked to compile: an expression, or a result with its hypotheses."""

from typing import Any, NamedTuple

from slr_sym.errors import InputError
from slr_sym.kernel import Undecided
from slr_sym.kernel.theorem import check_size
from slr_sym.language.nodes import Expression, Relation, term
from slr_sym.language.setting import Setting
from slr_sym.language.walk import in_row
from slr_sym.proof import Derivation, Model, ordinary
from slr_sym.proof.blocks import Result
from slr_sym.proof.hypotheses import on_data
from slr_sym.proof.matrices.model import model_for


class Compilable(NamedTuple):
    """The first of the `sides` is computed. A second is what it was proved equal to."""

    sides: list[Expression]
    hypotheses: tuple[Relation, ...]
    setting: Setting
    model: Model


def compilable(subject: Any, model: Model | None = None) -> Compilable:
    """A derivation stands for its main result, and a result brings its own model unless one is passed."""
    hypotheses: tuple[Relation, ...] = ()
    setting = None
    if isinstance(subject, Derivation):
        if not subject or not isinstance(subject.main, Result):
            raise InputError(f"{subject.name} arrives at no formula, so there is nothing to compile")
        subject = subject.main
    if isinstance(subject, Result):
        setting = None if model else subject.theorem.setting
        model = model or subject.owner.model
        hypotheses = (*on_data(subject.given, subject.theorem.setting), *subject.conditions)
        subject = subject.statement
    written = (subject.rhs, subject.lhs) if isinstance(subject, Relation) else (subject,)
    sides = [in_row(term(side)) for side in written]
    try:
        check_size(sides[0])
    except Undecided as reason:
        raise InputError(f"cannot compile this expression: {reason}") from None
    model = model_for(model or ordinary, *sides)
    return Compilable(sides, hypotheses, setting or model.setting, model)
