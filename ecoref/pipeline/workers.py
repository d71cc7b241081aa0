"""Running one job on many inputs: here, in local processes or on a Dask cluster."""

import gc
import logging
import os
import pickle
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from ecoref.messages import blaming, log

T = TypeVar("T")
R = TypeVar("R")

# Thresholds for the garbage collector. Documents are many small objects in cycles, and slow to walk.
SELDOM = (200_000, 10, 10)
_ROUNDS_AHEAD = 4

# In a worker: each run's job, pickled until its first call, and the level of notes that the run shows.
_jobs: dict[str, tuple[Any, int]] = {}
_one_at_a_time = threading.Lock()  # a Dask worker has several threads, and plugins expect one


def run_all(
    job: Callable[[T], R], inputs: Iterable[T | None], jobs: int, scheduler: str | None = None
) -> Generator[R]:
    """`job` of each input, in order. Each worker gets the job once, so it can keep what it loads.

    `jobs` is -1 for one on each core. A None among the inputs says that the next is slow to come.
    """
    if jobs == 1 and not scheduler:
        yield from (job(each) for each in inputs if each is not None)
        return
    from joblib import Parallel, delayed, effective_n_jobs, parallel_config

    # joblib takes inputs in a thread of its own, as fast as results come and whether or not they are used.
    # It gets them in short, overlapping rounds instead, so that a slow reader of the output holds it back.
    name, stream = os.urandom(8).hex(), iter(inputs)
    rounds = deque[Any]()
    with (
        blaming("sharing the work", but=OSError),
        _backend(name, job, jobs, scheduler) as settings,
        _closing(rounds),
    ):
        is_over = False
        while not is_over:
            with parallel_config(**settings()):
                width = effective_n_jobs(None)
                taken: list[T | None] = []
                for each in islice(stream, width):
                    taken.append(each)
                    if each is None:
                        break
                if calls := [delayed(_call)(name, each) for each in taken if each is not None]:
                    rounds.append(Parallel(return_as="generator", batch_size=1, pre_dispatch="all")(calls))
            is_over = not taken
            ahead = _ROUNDS_AHEAD if len(calls) == width else 0
            while len(rounds) > ahead:
                for result, notes in rounds[0]:
                    for level, note in notes:
                        log.log(level, "%s", note)
                    yield result
                rounds.popleft()


@contextmanager
def _backend(name: str, job: Any, jobs: int, scheduler: str | None) -> Iterator[Callable[[], dict[str, Any]]]:
    """Gives joblib's settings for each round."""
    from joblib.externals.loky.backend.reduction import dumps  # as joblib sends what it is given

    parcel = name, bytes(dumps(job)), log.getEffectiveLevel()
    if scheduler:
        from ecoref.pipeline.cluster import on_cluster

        with on_cluster(scheduler, parcel) as settings:
            yield settings
        return
    local = {"initializer": _start_process, "initargs": (os.getpid(), parcel), "inner_max_num_threads": 1}
    receive(*parcel)  # joblib works in this process where it can start no other
    try:
        yield lambda: {"backend": "loky", "n_jobs": jobs, **local}
    except BrokenExecutor as error:
        raise ChildProcessError(
            "a worker was killed or crashed. If memory ran out, use fewer --jobs"
        ) from error
    finally:
        forget(name)


@contextmanager
def _closing(rounds: Iterable[Generator[Any]]) -> Iterator[None]:
    try:
        yield
    finally:
        with warnings.catch_warnings(action="ignore"):  # about results that were not used
            for unfinished in rounds:
                unfinished.close()


def receive(name: str, job: bytes, level: int) -> None:
    _jobs[name] = job, level


def forget(name: str) -> None:
    _jobs.pop(name, None)


def _start_process(parent: int, parcel: tuple[str, bytes, int]) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)  # or it would hold the parent's pipes open for minutes

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the parent answers it
    threading.Thread(target=end_with_parent, daemon=True).start()
    gc.set_threshold(*SELDOM)
    receive(*parcel)


def _call(name: str, given: Any) -> tuple[Any, list[tuple[int, str]]]:
    """The job's result, and the notes that it made, for the parent to show."""
    from joblib import parallel_config
    from threadpoolctl import threadpool_limits

    with _one_at_a_time:
        job, level = _jobs[name]
        if isinstance(job, bytes):
            with _noting(logging.ERROR):  # the parent has told of any plugin that does not load
                job = pickle.loads(job)  # made by run_all, never read from a file
            _jobs[name] = job, level
        with _noting(level) as notes, threadpool_limits(1), parallel_config("sequential"):
            return job(given), notes


@contextmanager
def _noting(level: int) -> Iterator[list[tuple[int, str]]]:
    notes: list[tuple[int, str]] = []

    def keep(record: logging.LogRecord) -> bool:
        notes.append((record.levelno, record.getMessage()))
        return False

    usual = log.level
    log.setLevel(level)
    log.addFilter(keep)
    try:
        yield notes
    finally:
        log.removeFilter(keep)
        log.setLevel(usual)
