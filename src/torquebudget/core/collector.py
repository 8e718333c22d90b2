"""Python's garbage collector, in the processes that are wholly ours: a command, and a worker."""

import atexit
import gc
import math
import time

BETWEEN_COLLECTIONS_S = 10.0
_last_collection = math.inf  # in a user's own process, none is ever due


def collect_seldom() -> None:
    """Imports leave up to a million objects, which the collector would walk again and again."""
    global _last_collection
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    _last_collection = time.monotonic()


def collect_if_due() -> None:
    """For long work, after `collect_seldom`.

    A sweep's tables take tens of megabytes, and only the collector frees them. They are so few
    objects that hundreds of sweeps would pass before it ran by itself.
    """
    global _last_collection
    if time.monotonic() - _last_collection >= BETWEEN_COLLECTIONS_S:
        gc.collect()
        _last_collection = time.monotonic()
