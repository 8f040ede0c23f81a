"""The one way in which kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache


def kernel(fastmath: bool | set[str] = False) -> Callable[[Callable[..., Any]], Any]:
    """Compile on first use, without the GIL, and keep the result on disk where that is possible.

    A kernel may only call functions of its own file: numba's cache misses changes to others.
    """

    def compile_function(function: Callable[..., Any]) -> Any:
        compiled: Any = njit(nogil=True, fastmath=fastmath, error_model="numpy")(function)
        with suppress(RuntimeError):  # no cache folder is writable
            compiled._cache = _RecoveringCache(function)  # as `cache=True` sets numba's own
        return compiled

    return compile_function


class _RecoveringCache(FunctionCache):
    """numba's cache, but a damaged file is compiled again and a full disk is no error."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling damaged bytes can raise anything
            self._start_afresh()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)

    def _start_afresh(self) -> None:
        try:
            self.flush()
        except OSError:  # saving would read the damaged index again
            self.disable()
