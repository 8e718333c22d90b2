"""Varied rows against cases run one at a time."""

import numpy as np
from numpy.testing import assert_allclose

from support.cases import worked
from torquebudget import load_case, run, trade
from torquebudget.studies.variants import Outcomes, work_out


def test_rows_finish_in_their_own_order():
    outcomes, seen = Outcomes(3), []
    columns = {"lifetime": np.array([9e7, 3e7, 6e7])}
    work_out(
        outcomes,
        load_case(worked()),
        columns,
        progress=lambda _: seen.append(outcomes.done.tolist()),
    )
    assert seen[:2] == [[True, False, False], [True, True, False]]


def test_a_component_of_a_vector_reaches_the_shape():
    case = worked(solar_area=None, solar_lever=None, inclination=None, center_of_mass=[0.1, 0, 0])
    case["parts"] = [{"shape": "box", "size": [1, 2, 3]}]
    (point,) = trade(case, {"center_of_mass.y": "40 cm"}).points
    alone = run(case | {"center_of_mass": [0.1, 0.4, 0]})
    assert_allclose(point["solar_pressure"], alone.worst_case["solar_pressure"])


def test_the_centre_of_mass_is_said_to_do_nothing_only_without_a_burn():
    burn = {"force": 1, "position": [0, 0, -1], "direction": "z", "misalignment": 0, "duration": 10}
    case = worked(center_of_mass=[0, 0, 0], center_of_mass_uncertainty=0.01)
    for burns in ([], [burn]):
        found = trade(case | {"burns": burns}, {"center_of_mass.x": [0, 0.1]})
        near, far = (point["wheel_torque_ratio"] for point in found.points)
        is_warned = any("has no effect" in check.message for check in found.checks)
        assert is_warned == (near == far) == (not burns)
