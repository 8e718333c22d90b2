"""A sweep's terms, put together with other weights, give another spacecraft's figures."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.cases import swept_box
from torquebudget import load_case
from torquebudget.analysis.budget.recombining import quantities
from torquebudget.analysis.flight.inputs import Inputs
from torquebudget.analysis.flight.mission import mission_of
from torquebudget.analysis.flight.spacecraft import spacecraft_of
from torquebudget.analysis.sweep import figures as kinds
from torquebudget.analysis.sweep.figures import Setting
from torquebudget.analysis.sweep.groups import groups
from torquebudget.analysis.sweep.recombination.terms import Terms
from torquebudget.analysis.sweep.recombination.weights import SHIFTS, weights_of
from torquebudget.analysis.sweep.search.effort import PLAIN
from torquebudget.case.numbers import numbers

OTHER = {"i_xx": 9, "i_zz": 8, "i_xz": 0.7, "products": "integral", "rho": 2e-11}
OTHER |= {"center_of_mass": [-0.02, 0.05, 0.01], "center_of_mass_uncertainty": 0.02}
FIGURES = kinds.WHEEL_TORQUE, kinds.SECULAR, kinds.CYCLIC, kinds.STORED, kinds.TORQUER
COUNT = 6


def figures_and_weights(source, swept):
    case, first = load_case(source), load_case(swept)
    mission = mission_of(case)
    group = next(groups(mission, spacecraft_of(case), case.modes, 1.7 * mission.period))
    shifts = np.subtract(case.center_of_mass, first.center_of_mass)
    own = quantities(Inputs(case, numbers(case)), Inputs(first, numbers(first)))
    return group.levels(32)[PLAIN], weights_of(own | dict(zip(SHIFTS, shifts, strict=True)))


@pytest.mark.parametrize("dipoles", [(0.5, 2), ([0.3, 0, -0.4], [1.2, 0, -1.6])])
def test_recombined_figures_are_those_of_the_other_spacecraft_and_planes_lie_under_them(dipoles):
    swept = swept_box(residual_dipole=dipoles[0], body_torque=[0, 2e-6, 0])
    figures, nominal = figures_and_weights(swept, swept)
    direct, weights = figures_and_weights(swept | OTHER | {"residual_dipole": dipoles[1]}, swept)
    blocks = np.random.default_rng(1).normal(size=(COUNT, 12))
    points = np.hstack([figures.orbits.scattered(COUNT), blocks])
    setting = Setting(*np.zeros((3, COUNT), dtype=np.intp))
    terms, interval = Terms.at(figures, points, setting), np.array(figures.dump_interval)

    expected = direct.at(
        points, setting, np.tile(np.isin(range(kinds.FIGURES), FIGURES), (COUNT, 1))
    )

    for figure in FIGURES:
        found = terms.values(figure, weights[None, None], interval)[:, 0]
        # The surfaces' tables are in single precision.
        assert_allclose(found, expected[:, figure], rtol=1e-3)
        planes = terms.planes(figure, np.tile(weights, (COUNT, 1)), 1e-3 * abs(weights - nominal))
        assert_allclose(planes @ weights, found, rtol=1e-3)
        assert np.all(
            planes @ nominal < 1.02 * terms.values(figure, nominal[None, None], interval).T
        )
