"""Processes, and a Dask cluster that the test starts on this machine."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from support.cases import PUBLISHED_MISSIONS, command, swept_box, worked
from torquebudget import Workers, montecarlo, trade
from torquebudget.studies.workers import WorkerLostError


@pytest.fixture(scope="module")
def scheduler():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    ) as cluster:  # fmt: skip
        yield cluster.scheduler_address


def test_results_do_not_depend_on_the_workers(scheduler):
    one, two, cluster = (
        montecarlo(worked(), {"rho": "normal 30%"}, 50_000, workers=workers).to_dict()
        for workers in (Workers(1), Workers(2), Workers(scheduler=scheduler))
    )
    assert one == two == cluster


def test_a_swept_study_is_the_same_on_one_worker_and_on_two():
    case, vary = swept_box(wheel_momentum=0.3, orbit_maintained=True), {"altitude": "450,550 km"}
    one, two = (trade(case, vary, workers=Workers(count)).to_dict() for count in (1, 2))
    assert one == two
    assert one["points"][0]["peak_total"] > one["points"][1]["peak_total"]


def test_a_batch_needs_no_shared_files(scheduler, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # the workers stay where they were, and cannot see these names
    (tmp_path / "t.csv").write_bytes(PUBLISHED_MISSIONS.read_bytes())
    assert command("batch", "t.csv", "--out", "a", "--scheduler", scheduler).exit_code == 0
    command("batch", "t.csv", "--out", "b", "--workers", 1)
    assert (tmp_path / "a/summary.csv").read_bytes() == (tmp_path / "b/summary.csv").read_bytes()


def test_a_cluster_repeats_the_job_of_a_killed_worker(scheduler, tmp_path):
    mark = tmp_path / "died"

    def work(job):
        if job == 2 and not mark.exists():
            mark.touch()
            os._exit(1)
        return job

    assert list(Workers(scheduler=scheduler).map(work, range(5), 0)) == [0, 1, 2, 3, 4]
    assert mark.exists()


def test_a_lost_process_keeps_what_was_finished(tmp_path):
    mark = tmp_path / "go"

    def work(job):
        while job and not mark.exists():
            time.sleep(0.01)
        return os._exit(1) if job else "first"

    made = Workers(2).map(work, range(3), 0)
    assert next(made) == "first"
    mark.touch()
    with pytest.raises(WorkerLostError):
        next(made)


PARENT = """
import multiprocessing, os, sys, time
from torquebudget.studies import workers

def wait(_):
    print(os.getpid(), flush=True)
    time.sleep(60)

def as_on_windows():
    "The parent's id never changes, and there is a handle to wait on, as loky gives there."
    parent = os.getppid()
    os.getppid = lambda: parent
    workers._follow_parent()
    wait(None)

if __name__ == "__main__" and sys.argv[1] == "here":
    next(workers.Workers(2).map(wait, [0], 0))
elif __name__ == "__main__":
    multiprocessing.get_context("spawn").Process(target=as_on_windows).start()
"""


@pytest.mark.parametrize("how", ["here", "as on Windows"])
def test_a_worker_does_not_outlive_a_parent_that_is_killed(tmp_path, how):
    (tmp_path / "parent.py").write_text(PARENT)
    start = [sys.executable, tmp_path / "parent.py", how]
    with subprocess.Popen(start, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        worker.parent().kill()  # on Windows, ``parent`` is only the environment's launcher
    for _ in range(200):
        if _has_ended(worker):
            return
        time.sleep(0.1)
    worker.kill()
    pytest.fail("The worker is still running.")


LONG_WORK = """
import weakref
from torquebudget import Workers
from torquebudget.core import collector

class Tables:
    def __init__(self):
        self.fill = self.__init__  # as a sweep's tables lead back to their owner

made = weakref.WeakSet()

def job(_):
    still_held = len(made)
    made.add(Tables())
    return still_held

collector.collect_seldom()
collector.BETWEEN_COLLECTIONS_S = 0
print(*Workers(1).map(job, range(3), 0))
"""


def test_long_work_frees_the_tables_of_its_earlier_jobs():
    ran = subprocess.run([sys.executable, "-c", LONG_WORK], capture_output=True, text=True)
    assert ran.stdout.split() == ["0", "0", "0"], ran.stderr


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
