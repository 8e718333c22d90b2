"""Spreading jobs over this machine's cores, or over a Dask cluster, through one `Executor`."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from torquebudget.core.collector import collect_if_due, collect_seldom
from torquebudget.core.errors import InputError

Job = TypeVar("Job")
Done = TypeVar("Done")

WORTH_SPREADING_S = 2.0  # of work; starting a process takes about a third of this
JOBS_AHEAD = 4  # for each worker, so that memory does not grow with the job
CONNECT_TIMEOUT_S = 10
LOST = (
    "A worker was lost, perhaps for want of memory. The results finished before it are kept; "
    "try again with --workers 1."
)
_ONE_JOB = threading.Lock()


class WorkerLostError(InputError):
    """A worker died. What was finished before it has been given already."""


@dataclass(frozen=True)
class Workers:
    """Where jobs run: ``count`` processes here, the Dask ``scheduler``, or any ``executor``.

    With none given, each core is used if the work is long enough to gain by it.
    """

    count: int | None = None
    scheduler: str | None = None
    executor: Executor | None = None

    def __post_init__(self) -> None:
        if self.count is not None and not (isinstance(self.count, int) and self.count >= 1):
            raise InputError(f"workers: expected a whole number, 1 or more; got {self.count!r}.")

    def map(
        self, work: Callable[[Job], Done], jobs: Iterable[Job], seconds: float
    ) -> Generator[Done, None, None]:
        """The result of each job, in order. ``seconds`` is about how long one core would take."""
        with self._open(seconds) as (executor, count):
            if executor is None:
                yield from (_run(work, job) for job in jobs)
                return
            waiting = iter(jobs)
            running: deque[Future[Done]] = deque()
            try:
                while True:
                    try:
                        room = JOBS_AHEAD * count - len(running)
                        # A broken pool takes no more jobs, but may hold finished ones.
                        running.extend(_sent(executor, work, job) for job in islice(waiting, room))
                        if not running:
                            return
                        done = running[0].result()
                    except Exception as error:
                        if not _is_loss(error):
                            raise
                        raise WorkerLostError(LOST) from error
                    running.popleft()
                    yield done
            finally:
                # Our own pool is killed instead: loky then fails on any future that was cancelled.
                for future in running if self.executor or self.scheduler else ():
                    future.cancel()

    @contextmanager
    def _open(self, seconds: float) -> Iterator[tuple[Executor | None, int]]:
        if self.executor:
            yield self.executor, self.count or os.cpu_count() or 1
        elif self.scheduler:
            with _dask_client(self.scheduler) as client:
                _wait_for_a_worker(client, self.scheduler)
                yield _Cluster(client), max(1, sum(client.nthreads().values()))
        elif self.count == 1 or (self.count is None and seconds < WORTH_SPREADING_S):
            yield None, 1
        else:
            import loky  # unlike multiprocessing, it needs no `if __name__` guard in a script

            count = self.count or loky.cpu_count()
            threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
            pool = loky.ProcessPoolExecutor(count, initializer=_start_worker, env=threads)
            try:
                yield pool, count
            finally:
                pool.shutdown(kill_workers=True)


class _Cluster(Executor):
    """Gives Dask's own futures, which wait for a lost result to be worked out again.

    The executor that Dask offers can fail or hang if a worker dies as its result is being fetched.
    """

    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return self._client.submit(work, *args, pure=False, **kwargs)


def _sent(executor: Executor, work: Callable[[Job], Done], job: Job) -> Future[Done]:
    try:
        return executor.submit(_alone, work, job)
    except Exception as error:
        failed: Future[Done] = Future()
        failed.set_exception(error)
        return failed


def _alone(work: Callable[[Job], Done], job: Job) -> Done:
    """The threads of a Dask worker would share the models' tables while they are being filled."""
    with _ONE_JOB:
        return _run(work, job)


def _run(work: Callable[[Job], Done], job: Job) -> Done:
    collect_if_due()
    return work(job)


def _start_worker() -> None:
    collect_seldom()
    _follow_parent()


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive one that is killed."""
    from multiprocessing import parent_process

    def watch(parent: Any) -> None:
        if parent.sentinel is not None:  # Windows, where a process keeps its dead parent's id
            parent.join()
        else:  # loky gives no handle to wait on, but an orphan gets a new parent
            while os.getppid() == parent.pid:
                time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, args=[parent_process()], daemon=True).start()


def _is_loss(error: Exception) -> bool:
    kinds = {kind.__name__ for kind in type(error).__mro__}  # by name, to import neither library
    return not kinds.isdisjoint(
        {"BrokenExecutor", "KilledWorker", "CancelledError", "CommClosedError"}
    )


def _wait_for_a_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=CONNECT_TIMEOUT_S)
    except TimeoutError:
        raise InputError(f"{address}: the cluster has no workers. Start one.") from None


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install torquebudget with its dask extra."
        ) from None
    try:
        return Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"{address}: no Dask scheduler answers there ({error}).") from None
