"""Compiling with Numba, with a disk cache that cannot go stale."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

from numba import njit

_HERE = Path(__file__).parent
_SOURCES = sha256(b"".join(path.read_bytes() for path in sorted(_HERE.rglob("*.py")))).hexdigest()[:12]


def compiled(function: Callable[..., Any], signature: Any, variant: str = "") -> Any:
    """`function` compiled for one signature, releasing the GIL.

    Numba notices changes to the function's own file only, but a kernel also holds the formulas
    and the arithmetic of other files. So the name that it is cached under covers them all.
    """
    function.__qualname__ = f"{function.__name__}_{variant}_{_SOURCES}"
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return njit(signature, cache=True, **options)(function)
    except (RuntimeError, OSError):  # there is nowhere to write a cache
        return njit(signature, **options)(function)
