"""Independent pieces of work, shared between two threads.

NumPy and the kernels let go of Python's lock while they run, which is most of a sweep's time. So a
second thread pays, and a third would mostly wait.
"""

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")
Result = TypeVar("Result")
Rows: TypeAlias = NDArray[np.intp]

# A study's workers have this variable set, since each of them already has a core.
HAS_SECOND_CORE = os.cpu_count() != 1 and os.environ.get("OMP_NUM_THREADS") != "1"
_spare_core = threading.Semaphore(int(HAS_SECOND_CORE))


def even_parts(rows: Rows, most: int) -> list[Rows]:
    """As few equal runs of rows as have no more than ``most`` in each."""
    return _split(rows, _fewest_runs(rows, most))


def shares(rows: Rows, most: int, worth_sharing: int) -> list[Rows]:
    """Likewise, but an even number of runs, unless the rows are too few for two threads."""
    count = _fewest_runs(rows, most)
    leaves_a_thread_idle = count % 2 == 1
    has_rows_for_another = len(rows) > max(worth_sharing, count)
    return _split(rows, count + 1 if leaves_a_thread_idle and has_rows_for_another else count)


def _fewest_runs(rows: Rows, most: int) -> int:
    return math.ceil(len(rows) / max(most, 1))


def _split(rows: Rows, count: int) -> list[Rows]:
    return np.array_split(rows, count) if count else []


def shared_map(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """``[work(item) for item in items]``, helped by a second thread if a core is spare.

    The work may call this too: whichever thread finishes first leaves its core to the other.
    """
    waiting = deque(enumerate(items))
    if len(waiting) < 2 or not _spare_core.acquire(blocking=False):
        return [work(item) for _, item in waiting]
    results: dict[int, Result] = {}
    errors: dict[int, Exception] = {}
    one_has_finished = threading.Lock()

    def take_turns() -> None:
        try:
            while True:
                try:
                    number, item = waiting.popleft()
                except IndexError:
                    break
                try:
                    results[number] = work(item)
                except Exception as error:
                    errors[number] = error
                    break
        finally:
            waiting.clear()
            if one_has_finished.acquire(blocking=False):
                _spare_core.release()

    second = threading.Thread(target=take_turns, daemon=True)  # so that Ctrl-C need not wait
    second.start()
    take_turns()
    second.join()
    if errors:
        raise errors[min(errors)]  # as one thread would have
    return [results[number] for number in sorted(results)]
