"""One formula, printed on its own."""

from slr_sym.language.nodes import Expression, Relation, term
from slr_sym.typeset.distinct import told_apart
from slr_sym.typeset.latex import LatexPrinter
from slr_sym.typeset.notation import Notation, get_notation
from slr_sym.typeset.text import TextPrinter


def latex(value: Expression | Relation, notation: str | Notation = "islr") -> str:
    """As LaTeX, without dollar signs."""
    return _printed(value, get_notation(notation), LatexPrinter)


def text(value: Expression | Relation, notation: str | Notation = "islr") -> str:
    """As one line of Unicode."""
    return _printed(value, get_notation(notation), TextPrinter)


def _printed(value: Expression | Relation, notation: Notation, printer: type[LatexPrinter]) -> str:
    formula = value if isinstance(value, Relation) else term(value)
    return printer(told_apart(notation, [formula], printer=printer)).print(formula)
