"""The orbit sweep: the worst torques and momentum that a case's modes meet in its mission."""

from copy import deepcopy

from torquebudget.analysis.flight.mission import mission_of
from torquebudget.analysis.flight.modes import covered_modes
from torquebudget.analysis.flight.spacecraft import spacecraft_of
from torquebudget.analysis.sweep.result import Sweep
from torquebudget.case.model import Case


def sweep(case: Case, fineness: int = 1) -> Sweep:
    """For a case with parts and an orbit plane.

    ``fineness`` multiplies the steps in an orbit, the orbits surveyed, the attitudes tried in each
    and the climbers kept. It is there to show that 1 is enough.
    """
    # Imported here, because a result in the cache needs no search.
    from torquebudget.analysis.sweep.demands import sweep_of

    mission = mission_of(case)
    interval = case.dump_interval or mission.period
    modes = covered_modes(case)
    remembered = sweep_of(mission, spacecraft_of(case), modes, float(interval), fineness)
    # A caller may write into the result. The modes, which may hold a long table, are frozen.
    return deepcopy(remembered, {id(mode): mode for mode in modes})
