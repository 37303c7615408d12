"""Compiling with Numba, with a disk cache that can neither go stale nor stay broken."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import carray, njit, types
from numba.extending import intrinsic, register_jitable

from slr_sym.loading import LOADING
from slr_sym.numeric.engine.layout import Array

Function = TypeVar("Function", bound=Callable[..., Any])

_NUMERIC = Path(__file__).parents[1]
_COMPILED_FILES = ("engine/*.py", "generated/*.py", "rounding.py", "student.py")
_PATHS = sorted(path for pattern in _COMPILED_FILES for path in _NUMERIC.glob(pattern))
_SOURCES = sha256(b"".join(path.read_bytes() for path in _PATHS)).hexdigest()[:12]


def helper(function: Function) -> Function:
    """Let compiled code call this function too."""
    return cast(Function, register_jitable(error_model="numpy")(function))


def compiled(function: Function, signature: Any, variant: str = "", *, nogil: bool = True) -> Function:
    """`function` compiled for one signature. `nogil` lets other threads run meanwhile.

    Numba notices changes to the function's own file only, but a kernel also holds the formulas
    and the arithmetic of other files. So the name that it is cached under covers them all.
    """
    function.__qualname__ = f"{function.__name__}_{variant}_{_SOURCES}"
    options = {"error_model": "numpy", "nogil": nogil}
    # A damaged cache can raise anything. A fault of our own is raised again by the last attempt.
    with LOADING:
        with suppress(Exception):
            return cast(Function, njit(signature, cache=True, **options)(function))
        with suppress(Exception):
            njit(cache=True, **options)(function).recompile()  # which empties its cache
            return cast(Function, njit(signature, cache=True, **options)(function))
        return cast(Function, njit(signature, **options)(function))  # there is nowhere to write


@intrinsic  # type: ignore[untyped-decorator]
def _word_pointer(_context: Any, address: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], ir.IntType(64).as_pointer())

    return types.CPointer(types.int64)(address), generate


@helper
def uncounted(words: Array) -> Array:
    """A contiguous int64 argument, as a view whose slices cost no reference counts."""
    return carray(_word_pointer(words.ctypes.data), words.shape)  # type: ignore[no-any-return]
