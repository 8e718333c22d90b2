"""Each typed value moves some result, or the budget says that it was not used; and never both."""

import pytest

from support.cases import swept_box, worked
from torquebudget import run
from torquebudget.analysis.budget.unused import IDLE
from torquebudget.case.model import FIELDS, Case

TYPED_SHAPE = dict.fromkeys(("solar_area", "solar_lever", "drag_cd", "drag_area", "drag_lever"))
OWN_ENVIRONMENT = dict.fromkeys(("rho", "b_field", "b_field_min", "solar_pressure"))
BOX = {"shape": "box", "size": [1, 1.2, 0.8], "center": [0.1, 0, 0.2]}
PARTS = {"parts": [BOX], "center_of_mass": [0, 0, 0]}
UNSWEPT = {"inclination": None}
BASES = {
    "all typed": worked(),
    "all typed, with the wind": worked(wind=100, theta=20, wheel_layout="pyramid"),
    "own environment": worked(**OWN_ENVIRONMENT, residual_dipole=None, mass=100),
    "no light or air": worked(rho=0, **{"srp.enabled": False}),
    "above the air": worked(**OWN_ENVIRONMENT, altitude="20000 km"),
    "parts beside typed areas": worked(**PARTS, **UNSWEPT),
    "parts": worked(**PARTS, **UNSWEPT, **TYPED_SHAPE),
    "swept": swept_box(wheel_layout="pyramid", lifetime="1 d", orbit_maintained=True),
    "swept, decaying": swept_box(wheel_layout="pyramid", lifetime="1 d"),
}

THRUSTERS = {"thruster_force": 1, "thruster_lever": 0.5, "thruster_isp": 60}
INDICES = {"activity": None, "activity.f107": 150, "activity.ap": 20}
NO_SIZE = {"altitude": None, **OWN_ENVIRONMENT}
ECCENTRIC = NO_SIZE | {"perigee_altitude": 400e3, "apogee_altitude": 900e3}
SUN_SYNCHRONOUS = {"inclination": None, "altitude": 500e3, "activity": "mean"}
SUN_SYNCHRONOUS |= {"modes": [{"pointing": "nadir"}]}  # so that a sweep is quick
SKEWED = {"i_xy": 0.3, "i_xz": 0.4, "i_yz": 0.5, "products": "tensor"}
# Two values for each field, and anything else that a case must give or leave out with it.
TRIALS = {
    "central_body": ("earth", "mars", OWN_ENVIRONMENT),
    "altitude": (410e3, 420e3, OWN_ENVIRONMENT),
    "radius": (6800e3, 6810e3, NO_SIZE),
    "perigee_altitude": (400e3, 420e3, ECCENTRIC),
    "apogee_altitude": (800e3, 900e3, ECCENTRIC),
    "inclination": (20, 40, {"parts": None} | dict.fromkeys(TYPED_SHAPE, 2)),
    "ltan": ("06:00", "10:30", SUN_SYNCHRONOUS),
    "ltdn": ("18:00", "22:30", SUN_SYNCHRONOUS),  # the same orbits, which are swept once
    "semi_major_axis": (7000e3, 7100e3, NO_SIZE | {"eccentricity": 0.01}),
    "eccentricity": (0.01, 0.02, NO_SIZE | {"semi_major_axis": 7000e3}),
    "raan": (10, 100),
    "arg_perigee": (10, 100),
    "epoch": ("2010-01-01", "2028-06-01"),
    "lifetime": ("2 d", "20 yr"),
    "orbit_maintained": (True, False),
    "lowest_altitude": (350e3, 370e3),
    "mass": (80, 120),
    "i_xx": (11, 12, {"i_yy": 10, "i_zz": 7}),
    "i_yy": (8, 10, {"i_xx": 9, "i_zz": 9}),
    "i_zz": (7, 8, {"i_xx": 12, "i_yy": 10}),
    "i_xy": (0.1, 0.2, SKEWED),
    "i_xz": (0.1, 0.2, SKEWED),
    "i_yz": (0.1, 0.2, SKEWED),
    "products": ("tensor", "integral"),
    "center_of_mass": ([0, 0, 0], [0.1, 0.1, 0]),
    "center_of_mass_uncertainty": (0, 0.1),
    "residual_dipole": (0.1, 0.2),
    "dipole_direction": ("x", "y", {"residual_dipole": 1}),
    "pointing_error": (0, 5),
    "wind": (0, 300),
    "body_torque": ([1e-5, 0, 0], [0, 2e-5, 0]),
    "theta": (10, 20),
    "solar_area": (20, 30),
    "cos_incidence": (0.5, 0.6),
    "solar_lever": (2, 3),
    "reflectivity": (0.5, 0.6),
    "solar_pressure": (5e-6, 6e-6),
    "b_field": (5e-5, 6e-5, {"altitude": 400e3}),
    "b_field_min": (1e-5, 2e-5, {"altitude": 400e3}),
    "rho": (3e-11, 4e-11, {"altitude": 400e3}),
    "drag_cd": (5, 6),
    "drag_area": (20, 30),
    "drag_lever": (2, 3),
    "wheel_torque": (1, 2),
    "wheel_momentum": (1, 2),
    "momentum_bias": ([0, 1, 0], [0, 2, 0]),
    "wheel_layout": ("pyramid", "skew"),
    "wheel_redundancy": (True, False),
    "dump_interval": (1e6, 2e6),
    "torquer_dipole": (10, 20),
    "torquer_duty": (0.5, 0.6),
    "thruster_force": (1, 2, THRUSTERS),
    "thruster_lever": (1, 2, THRUSTERS),
    "thruster_isp": (60, 70, THRUSTERS),
    "tip_off_rate": ("1 deg/s", "2 deg/s"),
    "required_margin": (1, 3),
    "srp_enabled": (True, False),
    "srp_optical": (True, False),
    "srp_optics": ("absorber", "specular"),
    "srp_cr": (1.2, 1.5),
    "srp_earth": ("true", "false"),
    "srp_ir_ca": (0.84, 0.86),
    "srp_ir_cs": (0, 0.01),
    "srp_ir_cd": (0.14, 0.16),
    "srp_scale": (2, 3),
    "srp_flashes": (True, False),
    "srp_seed": (1, 2),
    "eclipse": ("conical", "cylindrical"),
    "aero_law": ("sentman", "cosine"),
    "aero_accommodation": (0.5, 0.9),
    "activity": ("low", "high"),
    "activity_f107": (150, 180, INDICES),
    "activity_f107a": (150, 180, INDICES),
    "activity_ap": (20, 30, INDICES),
    "initial_rate": ("1, 0, 0 deg/s", "0, 2, 0 deg/s"),
}
# These are words or files, or need a shape that shades itself.
NOT_TRIED = {
    "format",
    "name",
    "remarks",
    "tle",
    "ephemeris",
    "space_weather",
    "mass_properties",
    "self_shadowing",
}
# A sweep takes seconds. Every other field already moves a budget that has parts.
TRIED_WHEN_SWEPT = {
    "swept": ("raan", "arg_perigee", "dipole_direction", "pointing_error", "eclipse"),
    "swept, decaying": ("mass",),
}


def said_unused(budget):
    notes = (text for _, text in budget.checks if text.startswith("Not used: "))
    return {name for text in notes for name in text[10:].partition(". ")[0].split(", ")}


def results(budget):
    return [
        budget[part] for part in ("torques", "demands", "margins", "smallest", "sizing", "orbit")
    ]


def disagreement(base, name):
    """What is wrong, if anything, when this field is typed in this case."""
    first, second, *others = TRIALS[name]
    case, key = base | dict(*others), FIELDS[name].key
    budgets = [run(case | {key: value}) for value in (first, second)]
    moves, is_said = results(budgets[0]) != results(budgets[1]), key in said_unused(budgets[1])
    if moves == is_said:
        return f"{key} moves a result, but is said to be unused" if moves else f"{key} is ignored"
    return None


def test_every_field_is_tried_and_every_idle_one_exists():
    assert TRIALS.keys() | NOT_TRIED == FIELDS.keys()
    assert all(hasattr(Case, name) for idle in IDLE for name in idle.names)


@pytest.mark.parametrize("base", BASES)
def test_a_typed_value_moves_a_result_or_is_said_to_be_unused(base):
    names = TRIED_WHEN_SWEPT.get(base, TRIALS)
    assert [found for name in names if (found := disagreement(BASES[base], name))] == []


def test_a_note_names_all_that_share_a_reason():
    checks = run(worked(rho=0, wind=100, mass=5)).checks
    assert (
        "note",
        "Not used: drag_cd, drag_area, drag_lever, wind. "
        "There is no air: the orbit is above it, or rho is 0.",
    ) in checks


def test_rows_that_nothing_reads_are_named():
    black = {"ca": 1, "cs": 0, "cd": 0}
    rows = {
        "parts": [BOX | {"material": "Soot"}],
        "materials": [black | {"name": "soot"}, black | {"name": "tar"}],
        "modes": [{"name": "science", "pointing": "nadir"}],
    }
    assert said_unused(run(BASES["parts"] | rows)) == {"material 'tar'", "mode 'science'"}
    airless = BASES["parts beside typed areas"] | {"rho": 0}
    assert {"parts", "materials"} <= said_unused(run(airless | rows))


def test_a_node_that_drifts_round_is_said_to_be_taken_at_its_worst():
    assert "raan" in said_unused(run(swept_box(raan=30, lifetime="2 yr", rho=0)))
