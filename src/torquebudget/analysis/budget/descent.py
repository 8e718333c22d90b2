"""How the margins shrink as the orbit decays, and how low the hardware holds.

With typed areas each lower orbit is simply worked out. A sweep is too slow for that, so its figures
are scaled from the nearest swept orbit above, on the high side.
"""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from torquebudget.analysis.budget.envelope import Worked
from torquebudget.analysis.budget.figures import figures
from torquebudget.analysis.budget.legs import HORIZON_S, Leg, moved
from torquebudget.analysis.budget.margins import MARGINS
from torquebudget.analysis.budget.margins.orbit import TIME_IN_ORBIT
from torquebudget.analysis.budget.span import STEPS, Span
from torquebudget.analysis.flight.decay import descend, make_up_delta_v, starts_below_reentry
from torquebudget.analysis.flight.inputs import Inputs
from torquebudget.case.numbers import numbers
from torquebudget.core.frames import Array
from torquebudget.environment.orbits.descent import Descent
from torquebudget.formulas.functions import BLANK
from torquebudget.formulas.steps import leading_to

_OF_AN_ORBIT = [name for name in MARGINS if name != TIME_IN_ORBIT]
_TO_MARGINS = leading_to(
    STEPS, [f"{name}_{part}" for name in _OF_AN_ORBIT for part in ("ratio", "needs")]
)
# Each swept figure, and the bound that says how much of it a further newton metre of drag adds.
_BOUNDS = {
    "swept_peak_torque": "peak_bound",
    "swept_unaided_torque": "peak_bound",
    "swept_secular_rate": "steady_bound",
    "swept_wheel_torque": "torque_bound",
    "swept_dumped_torque": "torque_bound",
    "swept_wheel_momentum": "momentum_bound",
    "swept_dumped_momentum": "momentum_bound",
    "swept_torquer_dipole": "dipole_bound",
    "swept_holding_dipole": "unaided_dipole",
}


class Profile(NamedTuple):
    """The mission against time from launch. The last phase goes on until it re-enters."""

    time: Array
    perigee_altitude: Array
    apogee_altitude: Array
    least_margin: Array  # NaN if none is assessed
    meets: Array  # the least of each margin over its requirement: below 1, it fails

    @property
    def required_margin(self) -> Array:
        with np.errstate(invalid="ignore"):
            return np.asarray(self.least_margin / self.meets)


def decay_figures(spans: Sequence[Worked]) -> tuple[dict[str, Any], Profile | None]:
    """For a single case. There is no profile for a mission that meets no air."""
    legs = list({id(one.leg): one.leg for one in spans}.values())
    in_air = [leg for leg in legs if leg.start.values["rho"] > 0]
    if not in_air:
        return {}, None
    ends_in_air = in_air[-1] is legs[-1]
    legs = [leg for leg in legs if leg.stage.case.body.has_orbits]  # a cruise has no altitude
    paths = [_within(leg) for leg in legs[:-1]]
    paths.append(_to_the_end(legs[-1]) if ends_in_air else _within(legs[-1]))
    pieces = [
        _profile(leg, path, [one for one in spans if one.leg is leg and not one.is_earlier])
        for leg, path in zip(legs, paths, strict=True)
    ]
    found = {}
    if ends_in_air:
        is_here = (leg.stage.case.body == legs[-1].stage.case.body for leg in legs)
        failing = [piece for piece in compress(pieces[:-1], is_here) if np.any(piece.meets < 1)]
        limits = [_holds_down_to(piece) for piece in (*failing, pieces[-1])]
        found["decay_holds_down_to"] = float(np.max(limits))
    falls = [
        piece.time[-1]
        for leg, piece, path in zip(legs, pieces, paths, strict=True)
        if path.falls_after < np.inf and not starts_below_reentry(leg.spans[0].inputs)
    ]
    if falls:
        found["decay_time_to_reentry"] = float(falls[0])
    found |= lowest_reached(spans)
    if held := [leg for leg in in_air if leg.stage.case.orbit_maintained]:
        costs = (make_up_delta_v(leg.start, leg.stage.duration) for leg in held)
        found["decay_yearly_delta_v"] = float(max(costs))
    return found, Profile(*map(np.concatenate, zip(*pieces, strict=True)))


def lowest_reached(spans: Sequence[Worked]) -> dict[str, float]:
    """The figure for the lowest perigee that these spans cover, if any of them decays."""
    bodies = {one.leg.stage.case.body for one in spans if one.leg.descent}
    if not bodies:
        return {}
    there = (one for one in spans if one.leg.stage.case.body in bodies)
    altitudes = (one.cells["perigee_radius"] - one.cells["body_radius"] for one in there)
    return {"decay_lowest_altitude_reached": min(altitudes)}


def _to_the_end(leg: Leg) -> Descent:
    return descend(leg.start, HORIZON_S, leg.fallen_for, leg.stage.on_file_for)


def _within(leg: Leg) -> Descent:
    if leg.descent:
        return leg.descent
    perigee, apogee = (
        np.full(2, leg.start.typed[f"{end}_radius"]) for end in ("perigee", "apogee")
    )
    time = np.array([0.0, leg.stage.duration]) - leg.stage.on_file_for
    return Descent(time, perigee, apogee, np.array(np.inf))


def _profile(leg: Leg, path: Descent, spans: Sequence[Worked]) -> Profile:
    orbits = path.perigee_radius, path.apogee_radius
    least, meets = _margins(spans[0], orbits)
    for lower in spans[1:] if spans[0].span.sweep else ():
        is_below = sum(orbits) <= lower.cells["perigee_radius"] + lower.cells["apogee_radius"] + 1
        from_lower = _margins(lower, orbits)
        # Above the lower orbit, its own margins are a floor to the estimate.
        floors = _least(lower.cells)
        least, meets = (
            np.where(is_below, new, np.fmax(old, np.minimum(floor, old[0])))
            for old, new, floor in zip((least, meets), from_lower, floors, strict=True)
        )
    surface = leg.stage.case.body.radius_m
    time = leg.stage.since_launch + leg.stage.on_file_for + path.time
    return Profile(time, orbits[0] - surface, orbits[1] - surface, least, meets)


def _margins(known: Worked, orbits: tuple[Array, Array]) -> tuple[Array, Array]:
    case, columns = moved(known.span, orbits)
    inputs = Inputs(case, numbers(case, columns))
    span = Span(inputs, columns, figures(inputs, None), None)
    cells = span.cells(_TO_MARGINS)
    if known.span.sweep:
        swept = {name: value for name, value in known.span.figures.items() if name not in _BOUNDS}
        cells = span.cells(_TO_MARGINS, swept | _scaled(known, cells) | {"bound_holds": 0})
    least, meets = _least(cells)
    return np.broadcast_to(least, orbits[0].shape), np.broadcast_to(meets, orbits[0].shape)


def _scaled(known: Worked, lower: Mapping[str, Any]) -> dict[str, Array]:
    """Gravity and the field grow as the cube of the nearness, and drag's part with the drag."""
    assert known.span.sweep is not None
    here, drag_peak = known.cells, known.span.sweep.peaks["aero_drag"]
    nearer = (here["perigee_radius"] / lower["perigee_radius"]) ** 3
    denser = lower["rho_si"] / here["rho_si"] if here["rho_si"] else nearer
    # In an eccentric orbit that grows rounder, a longer part of each orbit lies in the air.
    denser = denser * np.sqrt(
        (here["eccentricity_of_orbit"] + 0.003) / (lower["eccentricity_of_orbit"] + 0.003)
    )
    scaled = {}
    for name, bound in _BOUNDS.items():
        of_drag = min(here[name], drag_peak * here[bound] / here["steady_bound"])
        scaled[name] = here[name] * nearer + of_drag * np.maximum(denser - nearer, 0)
    return scaled


def _least(cells: Mapping[str, Any]) -> tuple[Array, Array]:
    ratios = np.array(np.broadcast_arrays(*(cells[f"{name}_ratio"] for name in _OF_AN_ORBIT)))
    least = np.fmin.reduce(ratios, axis=0)
    return least, least / cells["required_margin_si"]


def _holds_down_to(profile: Profile) -> float:
    """Blank if no margin is assessed, or one fails at the start."""
    failing = np.flatnonzero(~(profile.meets >= 1))
    if not len(failing):
        return float(profile.perigee_altitude[-1])
    if failing[0] == 0:
        return BLANK
    around = np.s_[failing[0] - 1 : failing[0] + 1]
    logs, altitudes = np.log(profile.meets[around]), profile.perigee_altitude[around]
    return float(np.interp(0, logs[::-1], altitudes[::-1]))
