import gc
import os
import shutil
import tempfile

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# Every budget is dated 2027-01-01, so two that are written either side of midnight are the same.
os.environ["SOURCE_DATE_EPOCH"] = "1798761600"

# As the command line does. Numba leaves a million objects, which the collector would keep walking.
gc.set_threshold(1_000_000)

# Each of xdist's workers has one core, so more threads would only take turns on it.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["OMP_NUM_THREADS"] = "1"

# Without bytecode, every worker and every command would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

CACHE = "TORQUEBUDGET_CACHE"


def pytest_configure(config):
    """One empty cache for the whole run, which its workers and their commands inherit."""
    if not hasattr(config, "workerinput"):
        os.environ[CACHE] = folder = tempfile.mkdtemp(prefix="torquebudget-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


def pytest_collection_modifyitems(items):
    """Two workers each take half of the list, and slow tests at its end would leave one idle."""
    half = len(items) // 2
    items[half:] = sorted(items[half:], key=lambda item: item.path.parent.name != "workbook")


@pytest.fixture(autouse=True)
def no_cache_for_patched_code(request):
    """A test that may patch the product must neither take nor leave a result."""
    if "monkeypatch" in request.fixturenames:
        request.getfixturevalue("monkeypatch").setenv(CACHE, "off")
