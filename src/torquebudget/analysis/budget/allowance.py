"""The factor by which a sweep's figures are raised, for what the sweep may have missed."""

from typing import TYPE_CHECKING

import numpy as np

from torquebudget.analysis.flight.inputs import Inputs
from torquebudget.analysis.flight.modes import covered_modes
from torquebudget.case.kept import FLIGHT, kept
from torquebudget.case.model import Case
from torquebudget.case.numbers import numbers
from torquebudget.case.pointing.frames import Circuit, Pointing
from torquebudget.core.frames import Array, unit

if TYPE_CHECKING:
    from torquebudget.analysis.sweep.result import Sweep

# The most that the search has been seen to miss, and that with room for rarer cases than those
# tried. scripts/shortfall.py measures it, against differential evolution.
SEARCH_SHORTFALL, SEARCH_ALLOWANCE = 0.035, 1.05
# The sweep leaves out a neighbour's shadow, which has been seen to add up to 8 % to the momentum.
NEIGHBOURS_SHADOW = 0.07
MOST_HIDDEN = 0.3  # of a demand. Tables have been seen to hide up to 27 %.


def search_allowance(case: Case, sweep: "Sweep | None") -> float:
    allowance = SEARCH_ALLOWANCE
    if sweep and (drag := sweep.peaks.get("aero_drag")) and (error := _table_error(case)):
        # Beside a larger torque that builds up momentum, an error in the drag matters less.
        hidden = min(error / max(drag, sweep.secular_rate), MOST_HIDDEN)
        allowance = max(allowance, 1 + SEARCH_SHORTFALL + hidden)
    return allowance + NEIGHBOURS_SHADOW * bool(case.body.neighbour)


@kept(FLIGHT)
def _table_error(case: Case) -> float:
    """The torque, in N m, that the tables of the air may hide in the case's modes."""
    from torquebudget.analysis.flight.shape import surfaces_of

    surfaces = surfaces_of(case)
    errors = surfaces.air_table_errors
    if not errors.any():
        return 0.0
    errors, arms = errors[errors > 0], unit(surfaces.geometry.centroid[errors > 0])

    inputs = Inputs(case, numbers(case))
    radii = inputs.typed["perigee_radius"], inputs.typed["apogee_radius"]
    orbit = Circuit.between(case.body, *radii)
    speed = orbit.perigee_rate * orbit.perigee_radius
    wind = inputs.values["wind"] + case.body.spin_rate * orbit.perigee_radius
    pressure = 0.5 * inputs.harshness().air * inputs.bounds.rho * (speed + wind) ** 2

    straying = case.pointing_error + np.arcsin(orbit.eccentricity) + wind / speed
    ways = [way for mode in covered_modes(case) for way in mode.ways(case.start)]
    nearest = np.min([_angles_from_flight(arms, way) for way in ways], axis=0)
    along_arm = np.cos(np.maximum(nearest - straying, 0)) ** 4  # as the error has been seen to fall
    return float(pressure * (errors @ along_arm))


def _angles_from_flight(lines_body: Array, way: Pointing) -> Array:
    """The least angle between each line and the direction of flight."""
    keeps_to_orbit_frame = way.rotates and way.is_plain and not way.freedom
    if not keeps_to_orbit_frame:
        return np.zeros(len(lines_body))
    forward = lines_body @ way.frame_from_body[0]
    return np.asarray(np.arccos(np.minimum(abs(forward), 1.0)))
