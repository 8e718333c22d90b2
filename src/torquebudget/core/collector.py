"""Python's garbage collector, in the processes that are wholly ours: a command, and a worker."""

import atexit
import gc


def collect_seldom() -> None:
    """Imports leave up to a million objects, which the collector would walk again and again."""
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
