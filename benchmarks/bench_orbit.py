"""Torques round an orbit, and the sweep.

A "Basilisk day" is Basilisk's CPU time for 24 h at 10 s with 10 panels.
"""

import json
import sys
import tempfile
from dataclasses import replace
from functools import cache
from itertools import count
from operator import attrgetter
from pathlib import Path

import numpy as np
import yaml
from harness import COMMAND, ROOT, Row, from_peer, in_process, whole_process

sys.path.insert(0, str(ROOT / "tests"))

from support.reference import basilisk
from support.worlds import SOURCES, mission_in, panelled, pointing_in
from torquebudget import load_case
from torquebudget.analysis.flight.mission import mission_of
from torquebudget.analysis.flight.spacecraft import spacecraft_of
from torquebudget.analysis.flight.torques import torques
from torquebudget.analysis.sweep import sweep
from torquebudget.analysis.sweep.demands import sweep_of
from torquebudget.core.frames import matrix_from_quaternion, norm, unit
from torquebudget.core.resources import EXAMPLE_CASES
from torquebudget.environment.bounds import orbit_bounds

STEP_S, SAMPLES, COMPARE_EVERY = 10.0, 8640, 20
TIMES = STEP_S * np.arange(SAMPLES)
DAY = "A Basilisk day"


def workload(panels, seed):
    """Kind to Basilisk: the attitude, the Sun, the air and the Earth all stand still."""
    rng = np.random.default_rng([seed, panels])
    constants = basilisk("orbit_budget")["description"]["constants"] | {"earth_rate_rad_s": 0.0}
    angles = ("inclination_rad", "raan_rad", "arg_perigee_rad", "true_anomaly_rad")
    scenario = {
        "orbit": {"semi_major_axis_m": 6_878e3, "eccentricity": 0.001}
        | dict(zip(angles, rng.uniform(0.2, 1.2, 4), strict=True)),
        "attitude": {"mode": "inertial", "quaternion": unit(rng.uniform(0.1, 1, 4)).tolist()},
        "sun_position_m": (constants["au_m"] * unit([*rng.uniform(0.5, 1, 2), 0.1])).tolist(),
        "earth_angle_at_start_rad": 0.0,
        "atmosphere": {
            "reference_altitude_m": 500e3,
            "reference_density_kg_m3": 7e-13,
            "scale_height_m": 64e3,
            "corotating": False,
        },
    }
    faces = [
        {
            "area_m2": rng.uniform(1, 30) / panels,
            "normal": unit(rng.normal(size=3)).tolist(),
            "centroid_m": rng.uniform(-2, 2, 3).tolist(),
            "cd": 2.2,
        }
        | dict(zip(("absorbed", "specular", "diffuse"), rng.dirichlet([1, 1, 1]), strict=True))
        for _ in range(panels)
    ]
    body = {
        "inertia_kg_m2": [[900.0, 25, -10], [25, 780, 35], [-10, 35, 620]],
        "residual_dipole_A_m2": rng.normal(size=3).tolist(),
        "panels": faces,
    }
    return {"body": body, "scenario": scenario, "constants": constants}


@cache
def in_basilisk(panels, seed):
    """Its time and some of its torques, or None if it is not installed."""
    sampling = {"step_s": STEP_S, "samples": SAMPLES, "compare_every": COMPARE_EVERY}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "work.json"
        path.write_text(json.dumps(workload(panels, seed) | sampling), encoding="utf-8")
        return from_peer("orbit_basilisk.py", path)


def basilisk_day(seed=0):
    """In seconds; None if Basilisk is not installed."""
    return (in_basilisk(10, seed) or {}).get("seconds")


def same_physics(panels, seed, faster_than):
    """Each repeat starts with empty surface tables."""
    work, fresh = workload(panels, seed), {}
    mission, pointing = (
        mission_in(work["scenario"], work["constants"]),
        pointing_in(work["scenario"]),
    )

    def day(craft=None):
        acting = torques(
            craft or fresh["craft"], mission.conditions(TIMES), pointing.frame_from_body
        )
        return acting.by_source

    timing = in_process(day, prepare=lambda: fresh.update(craft=panelled(work["body"])))
    peer, exact = in_basilisk(panels, seed), day(panelled(work["body"], exact=True))
    for index, source in enumerate(SOURCES.values()):
        expected = np.array(peer["torques"])[:, index] if peer else exact[source][::COMPARE_EVERY]
        errors = norm(timing.result[source][::COMPARE_EVERY] - expected) / norm(expected).max()
        assert np.sqrt(np.mean(errors**2)) < 0.01, source
    work = f"A day of torques at Basilisk's physics, {panels:,} panels"
    return Row(work, "Python", timing, "Basilisk", peer and peer["seconds"], faster_than)


def default_physics(case, seed):
    mission, craft = mission_of(case), spacecraft_of(case)
    attitude = matrix_from_quaternion(np.random.default_rng(seed).normal(size=4))
    times = mission.start + TIMES

    timing = in_process(lambda: torques(craft, mission.conditions(times), attitude).total)

    exact = replace(craft, surfaces=craft.surfaces.exact)
    expected = torques(exact, mission.conditions(times[::400]), attitude).total
    assert norm(timing.result[::400] - expected).max() < 0.02 * norm(timing.result).max()
    work = "That day with NRLMSISE-00, IGRF-14, Sentman, the Earth's disc and shadows"
    return Row(work, "Python", timing, DAY, basilisk_day(seed), faster_than=15)


def new_smallsat(seed):
    rng = np.random.default_rng(seed)
    given = yaml.safe_load((EXAMPLE_CASES / "smallsat.yaml").read_text(encoding="utf-8"))
    given["altitude"] = f"{rng.uniform(480, 650):.0f} km"
    given["parts"][2]["size"] = [round(rng.uniform(0.6, 1.0), 2), 1.5]
    return given


def in_transfer_orbit(given):
    orbit = {"perigee_altitude": "250 km", "apogee_altitude": "35786 km", "inclination": "27 deg"}
    return {name: given[name] for name in given if name not in ("altitude", "ltan")} | orbit


def with_40_modes(given):
    """Ten of each of its four. With ten different rolls, they point in 13 ways."""
    modes = [mode | {"name": f"{mode['name']} {k}"} for k in range(10) for mode in given["modes"]]
    for k, mode in enumerate(mode for mode in modes if "roll" in mode):
        mode["roll"] = f"{30 + 3 * k} deg"
    return given | {"modes": modes}


def with_40_unlike_modes(given):
    """Its safe mode, 26 turns from nadir and 13 axes to the Sun."""
    turned = [{"pointing": "nadir", "roll": 7 * k, "yaw": 13 * k} for k in range(26)]
    to_sun = [{"pointing": "sun", "axis": [k / 4, 0, -1]} for k in range(13)]
    return given | {"modes": [*turned, *to_sun, given["modes"][-1]]}


def timed_sweep(case):
    timing = in_process(lambda: sweep(case), 1, prepare=sweep_of.cache_clear)
    assert len(timing.result.rows) == 3 * len(case.modes)
    return timing


def whole_runs(seed):
    """As a user has them: with the cache on, and no case that it has seen before.

    The first has nothing compiled. Python keeps its bytecode, as it does once installed.
    """
    with tempfile.TemporaryDirectory() as folder:
        places = {"NUMBA_CACHE_DIR": f"{folder}/compiled", "TORQUEBUDGET_CACHE": f"{folder}/kept"}
        numbers = count()

        def run(change=dict):
            given = change(new_smallsat([seed, next(numbers)]))
            (Path(folder) / "case.yaml").write_text(yaml.safe_dump(given), encoding="utf-8")
            timing = whole_process([*COMMAND, "run", "case.yaml", "--json"], 1, folder, places)
            result = json.loads(timing.result)
            assert len(result["orbit"]) == 3 * len(given["modes"])
            peak = max(row["peak_torque"]["total"] for row in result["orbit"])
            assert 0 < peak <= sum(result["torques"].values())
            return timing

        def row(work, days, change=dict, repeats=1, **targets):
            best = min((run(change) for _ in range(repeats)), key=attrgetter("seconds"))
            return Row(work, "command", best, DAY, basilisk_day(seed), within=days, **targets)

        yield row("The first `run` on the smallsat, compilation included", 25)
        yield row("A later one, with a new orbit and wing", 7, repeats=3, under_megabytes=500)
        yield row("That in a transfer orbit", 14, in_transfer_orbit, repeats=2)
        yield row("That with 40 modes, which point in 13 ways", 20, with_40_modes, repeats=2)
        yield row("That with 40 modes, no two alike", 20, with_40_unlike_modes, repeats=2)


def many_bounds(case, seed):
    radii = np.sort(np.random.default_rng(seed).uniform(6_600e3, 7_400e3, 100_000))
    timing = in_process(
        lambda: orbit_bounds(radii, radii, 1.0, case.start, case.lifetime, case.activities)
    )
    assert np.all(np.diff(timing.result.rho) <= 0)
    return Row("Bounds of 100,000 orbits", "Python", timing)


def measure(seed):
    yield same_physics(10, seed, faster_than=100)
    yield same_physics(1000, seed, faster_than=75)
    given = new_smallsat(seed)
    case = load_case(given)
    yield default_physics(case, seed)
    yield many_bounds(case, seed)
    yield Row("The smallsat's sweep, its tables filled", "Python", timed_sweep(case))
    yield from whole_runs(seed)
