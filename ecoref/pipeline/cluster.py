"""An existing Dask cluster as joblib's backend. Its workers need ecoref, and none of the client's files."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from typing import Any

from ecoref.messages import EcorefError
from ecoref.pipeline import workers

try:
    from distributed import Client, KilledWorker, WorkerPlugin
    from joblib._dask import DaskDistributedBackend
except ImportError as error:
    raise EcorefError("--scheduler needs Dask. In ecoref's clone, run: pip install '.[dask]'") from error

_CONNECT_SECONDS = 10
_WAIT_FOR_WORKERS_SECONDS = 600  # a batch system may take long to start the first


class _Delivery(WorkerPlugin):  # type: ignore[misc]
    """The scheduler hands this to each worker, also to one that joins later or is started again."""

    def __init__(self, parcel: tuple[str, bytes, int]) -> None:
        self._parcel = parcel

    def setup(self, worker: Any) -> None:
        workers.receive(*self._parcel)

    def teardown(self, worker: Any) -> None:
        workers.forget(self._parcel[0])


class _Backend(DaskDistributedBackend):  # type: ignore[misc]
    def effective_n_jobs(self, n_jobs: int) -> int:
        """joblib would take a cluster of one worker as a reason to work in this process."""
        return max(2, int(super().effective_n_jobs(n_jobs)))

    def submit(self, func: Any, callback: Any = None) -> Any:
        """joblib would wait for ever on a task that Dask gives up, such as one that kills its workers."""
        future: Future[Any] = super().submit(func, callback)
        future.add_done_callback(lambda done: done.exception() and callback(done.exception()))
        return future


@contextmanager
def on_cluster(address: str, parcel: tuple[str, bytes, int]) -> Iterator[Callable[[], dict[str, Any]]]:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise EcorefError(f"{address}: no Dask scheduler answers there: {error}") from error
    plugin = f"ecoref-{parcel[0]}"
    with client:
        try:
            client.register_plugin(_Delivery(parcel), plugin)
        except Exception as error:
            raise EcorefError(
                f"{address}: the workers cannot take the job ({type(error).__name__}: {error}). "
                "Install the same ecoref and plugins on each"
            ) from error
        try:
            yield lambda: {
                "backend": _Backend(client=client, wait_for_workers_timeout=_WAIT_FOR_WORKERS_SECONDS),
                "n_jobs": -1,
            }
        except KilledWorker as error:
            raise ChildProcessError(
                f"{address}: one worker after another died on the same work. They may need more memory"
            ) from error
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise ConnectionError(f"{address}: the connection to the scheduler was lost") from error
        finally:
            with suppress(Exception):  # the scheduler may be gone
                client.unregister_worker_plugin(plugin)
