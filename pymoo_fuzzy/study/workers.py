"""Where fits run: in local processes, or on a Dask cluster."""

import os
import pickle
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from joblib.parallel import Parallel, ParallelBackendBase

from pymoo_fuzzy.study.fingerprint import library_versions


@contextmanager
def workers(n_jobs: int, scheduler: str | None, fingerprint: str) -> Iterator[Parallel]:
    """A `joblib.Parallel` that yields each result as soon as it is ready.

    Local workers are reused only for the same `fingerprint`, since they keep the code they load.
    """
    # Results in a batch would wait for its slowest fit, and be lost with it.
    options = {"return_as": "generator_unordered", "batch_size": 1, "pre_dispatch": "4*n_jobs"}
    if scheduler is None:
        yield Parallel(n_jobs, initializer=_start, initargs=(os.getpid(), fingerprint), **options)
        return
    try:
        from distributed import Client
    except ImportError:
        raise ImportError(
            'A cluster needs Dask: run pip install ".[dask]" in the pymoo-fuzzy checkout.'
        ) from None
    with Client(scheduler, set_as_default=False) as client:
        _check_versions(client.run(library_versions))
        yield Parallel(-1, backend=_ClusterBackend(client), **options)


def _start(study_pid: int, fingerprint: str) -> None:
    """Make this worker end with the study's process, whatever signal ends that."""

    def exit_when_orphaned() -> None:
        while os.getppid() == study_pid:
            time.sleep(0.2)
        os._exit(1)

    if os.name == "posix":  # Windows gives an orphan no new parent.
        threading.Thread(target=exit_when_orphaned, daemon=True).start()


def _check_versions(versions_by_worker: dict[str, dict[str, str]]) -> None:
    # Results are stored under the versions of this process.
    for name, version in library_versions().items():
        for worker, versions in versions_by_worker.items():
            if versions[name] != version:
                raise ValueError(
                    f"The worker {worker} has {name} {versions[name]}, but this is {version}."
                )


class _ClusterBackend(ParallelBackendBase):
    """Hands joblib's calls to Dask's executor, each with its data, so that any can run again.

    joblib's own Dask backend scatters data, which is lost with the worker that holds it, and
    waits for ever on a call that the scheduler has given up.
    """

    supports_retrieve_callback = True

    def __init__(self, client: Any) -> None:
        super().__init__(nesting_level=0)
        self._executor = client.get_executor(pure=False)
        self._n_threads = sum(client.nthreads().values())

    def effective_n_jobs(self, n_jobs: int) -> int:
        # Told of one thread, joblib would run the calls in this process.
        return max(2, self._n_threads)

    def submit(self, func: Callable[[], Any], callback: Callable[[Future], None]) -> Future:
        import cloudpickle

        # A worker shuts down if Dask cannot unpickle its task, as for a module that it lacks.
        future = self._executor.submit(_call_pickled, cloudpickle.dumps(func))
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Future) -> Any:
        return future.result()


def _call_pickled(call: bytes) -> Any:
    return pickle.loads(call)()
