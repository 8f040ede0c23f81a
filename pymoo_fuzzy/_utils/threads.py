"""Spread kernels over threads without changing their results."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from joblib import effective_n_jobs

Item = TypeVar("Item")
Result = TypeVar("Result")

# Fixed, so that sums are added in the same order whatever the number of threads.
_CHUNK_ROWS = 8_192

_team: ContextVar[tuple[ThreadPoolExecutor, int] | None] = ContextVar("team", default=None)


@contextmanager
def threads(n_jobs: int | None) -> Iterator[None]:
    """Let `parallel_map` use `n_jobs` threads inside the block."""
    size = 1 if n_jobs is None else effective_n_jobs(n_jobs)
    if size == 1:
        yield
        return
    with ThreadPoolExecutor(size - 1) as pool:
        token = _team.set((pool, size))
        try:
            yield
        finally:
            _team.reset(token)


def parallel_map(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Return `function` of each item, in order. The calling thread takes the first share."""
    team = _team.get()
    if team is None or len(items) < 2:
        return [function(item) for item in items]
    pool, size = team

    def work(share: slice) -> list[Result]:
        return [function(item) for item in items[share]]

    first, *others = _slices(len(items), -(-len(items) // size))
    futures = [pool.submit(work, share) for share in others]
    token = _team.set(None)  # the other threads are busy
    try:
        results = work(first)
    finally:
        _team.reset(token)
    return results + [result for future in futures for result in future.result()]


def row_chunks(n_rows: int, size: int = _CHUNK_ROWS) -> list[slice]:
    """Cut rows into chunks that fit the processor's cache."""
    return _slices(n_rows, min(size, _CHUNK_ROWS))


def _slices(n_items: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, n_items)) for start in range(0, n_items, max(size, 1))]
