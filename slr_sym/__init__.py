"""Simple linear regression: derived by SymPy, typeset for lectures, compiled to exact functions.

Names load on first use, so that `fit` never pays for SymPy and `derive` never pays for Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from slr_sym.loading import LOADING

if TYPE_CHECKING:
    from slr_sym.api import derive as derive
    from slr_sym.api import prove as prove
    from slr_sym.checker import check as check
    from slr_sym.codegen import lambdify as lambdify
    from slr_sym.crosscheck import verify as verify
    from slr_sym.errors import InputError as InputError
    from slr_sym.numeric import DataError as DataError
    from slr_sym.numeric import Fit as Fit
    from slr_sym.numeric import Sums as Sums
    from slr_sym.numeric import fit as fit
    from slr_sym.numeric import fit_summary as fit_summary
    from slr_sym.numeric import linregress as linregress
    from slr_sym.proof import Derivation as Derivation
    from slr_sym.proof import StepError as StepError
    from slr_sym.proof import Verdict as Verdict
    from slr_sym.proof.to_stock import to_sympy as to_sympy
    from slr_sym.publish import notes as notes
    from slr_sym.worked.sample import Sample as Sample

__version__ = "0.1.0"

_HOMES = {
    "derive": "api",
    "prove": "api",
    "to_sympy": "proof.to_stock",
    "check": "checker",
    "lambdify": "codegen",
    "verify": "crosscheck",
    "Derivation": "proof",
    "Verdict": "proof",
    "InputError": "errors",
    "StepError": "proof",
    "DataError": "numeric",
    "Fit": "numeric",
    "Sums": "numeric",
    "fit": "numeric",
    "fit_summary": "numeric",
    "linregress": "numeric",
    "notes": "publish",
    "Sample": "worked.sample",
}

__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'slr_sym' has no attribute {name!r}")
        with LOADING:
            value = globals()[name] = getattr(import_module(f"slr_sym.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
