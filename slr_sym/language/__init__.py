"""What can be said: columns, sums, moments, named quantities, matrices and a model's assumptions."""

from slr_sym.language.bridge import as_number, simplify
from slr_sym.language.from_stock import adopt
from slr_sym.language.nodes import substitute, term
from slr_sym.language.sympy_guest import HOOKS

HOOKS.update(
    adopt=adopt,
    simplify=simplify,
    number=as_number,
    substitute=lambda value, old, new: substitute(value, {term(old): term(new)}),
)
