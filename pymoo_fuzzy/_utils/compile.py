"""The one way in which kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(fastmath: bool | set[str] = False) -> Callable[[Callable[..., Any]], Any]:
    """Compile on first use, without the GIL, and keep the result on disk where that is possible.

    A kernel may only call functions of its own file: numba's cache misses changes to others.
    """

    def compile_function(function: Callable[..., Any]) -> Any:
        compiled: Any = njit(nogil=True, fastmath=fastmath, **_OPTIONS)(function)
        with suppress(RuntimeError):  # no cache folder is writable
            compiled.enable_caching()
        return compiled

    return compile_function


def helper(fastmath: bool = False) -> Callable[[Callable[..., Any]], Any]:
    """Compile a function that only kernels call, and that becomes part of them.

    A separate copy would round otherwise, and which copy runs would depend on whether the process
    compiled the kernel or found it in the cache.
    """
    options: dict[str, Any] = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}
    return njit(fastmath=fastmath, **options)
