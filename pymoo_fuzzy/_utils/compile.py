"""The one way in which kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit


def kernel(fastmath: bool | set[str] = False) -> Callable[[Callable[..., Any]], Any]:
    """Compile on first use, without the GIL, and keep the result on disk where that is possible.

    A kernel may only call functions of its own file: numba's cache misses changes to others.
    """

    def compile_function(function: Callable[..., Any]) -> Any:
        compiled: Any = njit(nogil=True, fastmath=fastmath, error_model="numpy")(function)
        with suppress(RuntimeError):  # no cache folder is writable
            compiled.enable_caching()
        return compiled

    return compile_function
