"""Compiling with Numba, with a disk cache that is quick to load and cannot go stale."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_HERE = Path(__file__).parents[1]
_SOURCES = sha256(b"".join(path.read_bytes() for path in sorted(_HERE.rglob("*.py")))).hexdigest()[:12]
# Kernels allocate nothing, so they need no reference counts.
_OPTIONS = {"error_model": "numpy", "_nrt": False}


class _Cache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import its whole compiler and scipy.linalg, which loaded code does not use."""
        rtsys.initialize(context)
        with suppress(OSError):
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)


def helper(function: Function) -> Function:
    """Let compiled code call this function too."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def compiled(function: Function, signature: Any, variant: str = "") -> Function:
    """`function` compiled for one signature, releasing the GIL.

    Numba notices changes to the function's own file only, but a kernel also holds the formulas
    and the arithmetic of other files. So the name that it is cached under covers them all.
    """
    function.__qualname__ = f"{function.__name__}_{variant}_{_SOURCES}"
    dispatcher = njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # there is nowhere to write a cache
        dispatcher._cache = _Cache(function)
    dispatcher.compile(signature)
    dispatcher.disable_compile()
    return cast(Function, dispatcher)
