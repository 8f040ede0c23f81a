"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import Any

from numba import njit


def kernel(fastmath: bool | set[str] = False) -> Callable[[Callable[..., Any]], Any]:
    """Compile on first use, without the GIL, and keep the result on disk where that is possible.

    A kernel may only call functions of its own file: numba's cache misses changes to others.
    """

    def compile_function(function: Callable[..., Any]) -> Any:
        options: dict[str, Any] = {"nogil": True, "fastmath": fastmath, "error_model": "numpy"}
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:  # no cache folder is writable
            return njit(**options)(function)

    return compile_function
