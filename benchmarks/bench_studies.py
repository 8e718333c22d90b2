"""Monte Carlo, trades, diffs, and batches on two cores."""

import json
import tempfile
from pathlib import Path

import numpy as np
from harness import COMMAND, Row, in_process, whole_process

import torquebudget as tb
from torquebudget.analysis.flight import shape
from torquebudget.analysis.sweep.demands import sweep_of
from torquebudget.core.resources import EXAMPLE_CASES

WORKED, SMALLSAT = EXAMPLE_CASES / "worked_example.yaml", EXAMPLE_CASES / "smallsat.yaml"
TOLERANCES = {"residual_dipole": "normal 10%", "rho": "normal 15%", "i_xx": "+-2"}


def measure(seed):
    with tempfile.TemporaryDirectory() as folder:
        yield from sampling(seed, folder)
        yield from swept_sampling(seed)
        yield from trades(seed, folder)
        yield from two_cores(seed, folder)


def sampling(seed, folder):
    def sample(count):
        timing = in_process(lambda: tb.montecarlo(WORKED, TOLERANCES, count, seed), repeats=2)
        assert abs(timing.result.percentiles["magnetic_residual"][95] / 3e-6 - 1.1645) < 0.005
        return timing

    arguments = 6778e3, 60, 20, 2, 1, 0.6, 0.1, 3e-5, 3e-12, 2.2, 1, 0.5
    loop = 1e5 * in_process(lambda: tb.worst_case_budget(*arguments), 3, 2000).seconds
    usual, work = sample(100_000), "Monte Carlo, 100,000 samples"
    yield Row(work, "Python", usual, "A loop over worst_case_budget", loop, 20, None, 500)
    large = sample(1_000_000)
    yield Row(
        "Monte Carlo, 1,000,000 samples", "Python", large, "100,000", usual.seconds, within=12
    )
    options = [f"--tolerance={name}={text}" for name, text in TOLERANCES.items()]
    timing = whole_process([*COMMAND, "montecarlo", WORKED, *options, "--json"], 1, folder)
    assert json.loads(timing.result)["samples"] == 100_000
    yield Row(work, "command", timing, under_megabytes=500)
    timing = whole_process([*COMMAND, "diff", WORKED, EXAMPLE_CASES / "starter.yaml"], 1, folder)
    assert "altitude" in timing.result
    yield Row("diff of two worst cases", "command", timing)


def forget():
    sweep_of.cache_clear()
    shape._surfaces.cache_clear()


def swept_sampling(seed):
    """scripts/check_recombination.py compares such samples with sweeps of their own."""
    case = tb.load_case({"altitude_km": np.random.default_rng(seed).uniform(500, 600)}, SMALLSAT)
    tolerances = TOLERANCES | {"center_of_mass": "+-1 cm", "i_yy": "+-5%", "i_zz": "+-5%"}
    one, many = (
        in_process(job, repeats=1, prepare=forget, memory=False)
        for job in (lambda: tb.run(case), lambda: tb.montecarlo(case, tolerances, seed=seed))
    )
    assert many.result.samples == 10_000
    yield Row("Swept Monte Carlo, 10,000 samples", "Python", many, "A run", one.seconds, within=3)


def trades(seed, folder):
    case = tb.load_case({"altitude_km": np.random.default_rng(seed).uniform(500, 600)}, SMALLSAT)

    def cold(job):
        return in_process(job, repeats=1, prepare=forget, memory=False)

    one = cold(lambda: tb.run(case))
    usual, large = (
        cold(lambda n=n: tb.trade(case, {"wheel_momentum": f"0.1:20:{n}"})) for n in (20, 200)
    )
    for timing in (usual, large):
        assert np.isclose(timing.result.crossings[0].value, one.result.smallest["wheel_momentum"])
    work = "Trade of smallsat.yaml, 20 wheels"
    yield Row(work, "Python", usual, "20 runs", 20 * one.seconds, faster_than=3)
    yield Row("That trade, 200 wheels", "Python", large, "20 wheels", usual.seconds, within=12)
    run = whole_process([*COMMAND, "run", SMALLSAT], 1, folder)
    timing = whole_process([*COMMAND, "trade", SMALLSAT, "--vary=wheel_momentum=1:8:20"], 1, folder)
    assert "on the model" in timing.result
    yield Row(work, "command", timing, "20 runs", 20 * run.seconds, faster_than=3)


def two_cores(seed, folder):
    altitudes = np.random.default_rng(seed).uniform(450, 700, 16)
    rows = "".join(f"case {n},{km:.1f}\n" for n, km in enumerate(altitudes))
    Path(folder, "t.csv").write_text(f"name,altitude_km\n{rows}")
    batch = [*COMMAND, "batch", "t.csv", "--base", SMALLSAT, "--out", "out", "--json", "--workers"]
    one = whole_process([*batch, 1], 1, folder, {"OMP_NUM_THREADS": "1"})
    two = whole_process([*batch, 2], 1, folder)
    assert one.result == two.result
    yield Row("Batch of 16 swept cases, two cores", "command", two, "One core", one.seconds, 1.7)
