"""Notations, and the printers: LaTeX for the page, Unicode for the terminal."""

from slr_sym.language.sympy_guest import HOOKS
from slr_sym.typeset.distinct import told_apart as told_apart
from slr_sym.typeset.latex import LatexPrinter as LatexPrinter
from slr_sym.typeset.notation import NOTATIONS as NOTATIONS
from slr_sym.typeset.notation import Notation as Notation
from slr_sym.typeset.notation import get_notation as get_notation
from slr_sym.typeset.printing import latex as latex
from slr_sym.typeset.printing import text as text

HOOKS.update(latex=latex, text=text)
