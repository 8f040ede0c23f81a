"""Run jobs in local processes, or on a Dask cluster."""

import os
import pickle
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from numbers import Integral
from typing import Any

import cloudpickle
from joblib import Parallel, delayed

from pymoo_fuzzy.study.fingerprint import library_versions


def check_n_jobs(n_jobs: int) -> None:
    """Raise unless it is a number of processes, as joblib counts them."""
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be a whole number other than 0, not {n_jobs!r}.")


def checked_seeds(seeds: Iterable[int]) -> list[int]:
    """Return the seeds with which each job is repeated."""
    given = list(seeds) if isinstance(seeds, Iterable) else []
    valid = all(isinstance(seed, Integral) and 0 <= seed < 2**32 for seed in given)
    if not given or not valid or len(set(given)) < len(given):
        raise ValueError(f"seeds must list distinct whole numbers in [0, 2**32), not {seeds!r}.")
    return [int(seed) for seed in given]


def run_jobs(
    jobs: Iterable[Callable[[], Any]], n_jobs: int, scheduler: str | None, fingerprint: str
) -> Generator[Any, None, None]:
    """Call each job, and yield its result as soon as it is ready.

    Local workers are reused only for the same `fingerprint`, since they keep the code they load.
    """
    if scheduler is not None:
        yield from _run_on_cluster(jobs, scheduler)
        return
    yield from Parallel(
        n_jobs,
        return_as="generator_unordered",
        batch_size=1,  # Results in a batch would wait for its slowest job, and be lost with it.
        pre_dispatch="4*n_jobs",
        initializer=_start,
        initargs=(os.getpid(), fingerprint),
    )(delayed(job)() for job in jobs)


def _start(study_pid: int, fingerprint: str) -> None:
    """Make this worker end with the study's process, whatever signal ends that."""

    def exit_when_orphaned() -> None:
        while os.getppid() == study_pid:
            time.sleep(0.2)
        os._exit(1)

    if os.name == "posix":  # Windows gives an orphan no new parent.
        threading.Thread(target=exit_when_orphaned, daemon=True).start()


def _run_on_cluster(jobs: Iterable[Callable[[], Any]], scheduler: str) -> Iterator[Any]:
    # joblib's Dask backend would wait for ever on a job that the scheduler has given up.
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise ImportError(
            'A cluster needs Dask: run pip install ".[dask]" in the pymoo-fuzzy checkout.'
        ) from None
    with Client(scheduler, set_as_default=False) as client:
        _check_versions(client.run(library_versions))
        # A worker shuts down if Dask cannot unpickle its task, as for a module that it lacks.
        futures = (client.submit(_call_pickled, cloudpickle.dumps(job), pure=False) for job in jobs)
        # Jobs carry their data, so only a few for each thread are sent ahead.
        n_ahead = 4 * max(2, sum(client.nthreads().values()))
        running = as_completed(islice(futures, n_ahead), loop=client.loop)
        for future in running:
            yield future.result()
            running.update(islice(futures, 1))


def _call_pickled(job: bytes) -> Any:
    return pickle.loads(job)()


def _check_versions(versions_by_worker: dict[str, dict[str, str]]) -> None:
    # Results are stored under the versions of this process.
    for name, version in library_versions().items():
        for worker, versions in versions_by_worker.items():
            if versions[name] != version:
                raise ValueError(
                    f"The worker {worker} has {name} {versions[name]}, but this is {version}."
                )
