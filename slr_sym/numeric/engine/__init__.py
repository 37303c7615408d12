"""The arithmetic beneath a fit: balls, limbs, vector lanes, and the compiled kernels made of them.

Numba is slow to import, so the modules that need it are reached through the functions here.
"""

from functools import cache
from importlib import import_module
from typing import Any

from slr_sym.loading import LOADING


def _load(module: str) -> Any:
    with LOADING:
        return import_module(module)


@cache
def can_compile() -> bool:
    """False under NUMBA_DISABLE_JIT. The kernels are LLVM instructions, which Python cannot run."""
    return not _load("numba").config.DISABLE_JIT


@cache
def load_kernels() -> Any:
    """The module `kernels`."""
    return _load("slr_sym.numeric.engine.kernels")


@cache
def load_limbs() -> Any:
    """The module `limbs`."""
    return _load("slr_sym.numeric.engine.limbs")


@cache
def load_group_kernels() -> Any:
    """The module `group_kernels`."""
    return _load("slr_sym.numeric.engine.group_kernels")


def load_sample_formula() -> Any:
    """The class `SampleFormula`."""
    return _load("slr_sym.numeric.formulas.sample_formula").SampleFormula


@cache
def load_points() -> Any:
    """The module `line_points`."""
    return _load("slr_sym.numeric.engine.line_points")


@cache
def load_statistic_points() -> Any:
    """The module `statistic_points`."""
    return _load("slr_sym.numeric.engine.statistic_points")
