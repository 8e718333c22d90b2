"""How a case's orbit comes down, and what it costs to hold it up.

The values typed in `Inputs` may be arrays, with a row for each case, and so may a duration.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil

import numpy as np

from torquebudget.analysis.flight.inputs import Inputs
from torquebudget.case.field import Feeds
from torquebudget.case.kept import kept
from torquebudget.case.model import Case
from torquebudget.case.numbers import filled
from torquebudget.core.constants import DAY_S, YEAR_S
from torquebudget.core.errors import Check
from torquebudget.core.frames import Array
from torquebudget.core.quantity import Numeric
from torquebudget.environment.activity import Activity
from torquebudget.environment.air_history import AirHistory
from torquebudget.environment.bodies.body import Atmosphere
from torquebudget.environment.clock import date_of, seconds_of
from torquebudget.environment.orbits.descent import REENTRY_ALTITUDE_M, Descent, Drag, fall
from torquebudget.environment.orbits.kepler import perigee_speed
from torquebudget.environment.solar_cycle import steady, strong_cycle
from torquebudget.environment.space_weather import SpaceWeather

_HISTORY_S = 101 * YEAR_S  # histories are made in lengths of this, so that calls share them
_SHARE_AT_TIPS = 0.2  # of a mass that is not given, as far out as wings and booms reach


def descend(
    inputs: Inputs, duration: Numeric, since_launch: float = 0.0, delay: float = 0.0
) -> Descent:
    """The orbit from ``delay`` seconds after the case's start, for ``duration`` or to re-entry.

    The strong cycle is at its peak ``since_launch`` seconds before the start. That is only its
    worst phase for a fall that has gone on since then: give 0 for one from a typed or held orbit.
    """
    radii = inputs.typed["perigee_radius"], inputs.typed["apogee_radius"]
    drag = _drag(inputs, duration, since_launch, delay)
    if drag is None:
        perigee, apogee, end = np.broadcast_arrays(*radii, duration)
        never = np.full(end.shape, np.inf)[()]
        return Descent(
            np.array([0 * end, end]), np.array([perigee] * 2), np.array([apogee] * 2), never
        )

    rows = np.broadcast(*radii, duration, drag.area_over_mass, drag.inclination).shape

    def flat(value: Numeric) -> Numeric:
        return np.broadcast_to(value, rows).ravel() if np.ndim(value) else value

    perigee, apogee = (np.full(rows, radius).ravel() for radius in radii)
    drag = Drag(flat(drag.area_over_mass), flat(drag.inclination), drag.air, drag.body)
    found = fall(drag, perigee, apogee, flat(duration))
    return Descent(*(column.reshape(column.shape[:-1] + rows)[()] for column in found))


def starts_below_reentry(inputs: Inputs) -> bool:
    """Of a single case, such as one of aerobraking. Its descent ends as it starts."""
    return bool(inputs.typed["perigee_radius"] < inputs.case.body.radius_m + REENTRY_ALTITUDE_M)


def make_up_delta_v(inputs: Inputs, duration: Numeric) -> Numeric:
    """In m/s a year, as a mean over ``duration``: the thrust that cancels the drag."""
    radii = inputs.typed["perigee_radius"], inputs.typed["apogee_radius"]
    perigee, apogee = np.broadcast_arrays(*radii)
    drag = _drag(inputs, duration, since_launch=0.0)
    if drag is None:
        return np.zeros(perigee.shape)[()]
    clock = drag.air.clock_at(drag.working_height(perigee, apogee))
    over_reference = drag.air.shown_between(clock, 0.0, duration) / duration
    slowing = drag.rates(perigee, apogee).slowing * (drag.area_over_mass > 0)
    return slowing * over_reference * YEAR_S


def decay_mass(inputs: Inputs) -> Numeric:
    """The typed mass, or else one on the light side for the case's inertia and size.

    Half the sum of the moments is the mass times its mean square distance from its centre. All the
    mass is taken to be at the corners: of the bulkiest part, or with no parts, of a cube whose face
    is the larger typed area. That gives a third of the mass of a solid box. Wings and booms add
    much inertia and little mass, so some of it is taken to be at their tips.
    """
    typed = inputs.typed
    if not np.isnan(typed["mass"]).any():
        return typed["mass"]
    second_moment = (typed["i_xx"] + typed["i_yy"] + typed["i_zz"]) / 2
    return filled(typed["mass"], second_moment / _reach_squared(inputs))


def decay_checks(inputs: Inputs) -> Iterator[Check]:
    """What the decay of a single case assumes."""
    case, typed = inputs.case, inputs.typed
    if not _meets_air(inputs):
        return
    if np.isnan(typed["mass"]):
        yield Check(
            "note",
            f"No mass is given, so decay takes {decay_mass(inputs):.3g} kg, which is on the light "
            "side for this inertia and size. Give mass for a closer figure.",
        )
    if _steady_activity(case) is None:
        yield Check("note", _followed(case))


def _followed(case: Case) -> str:
    """In words, the solar activity of a case that types none."""
    cycle = "a strong solar cycle (NASA's 95th percentile), met at its peak"
    if not case.space_weather:
        return f"Decay assumes {cycle}. Give space_weather to follow the mission's own dates."
    weather, name = case.space_weather.content, case.space_weather.path.name
    first, end = seconds_of(case.start), f"{date_of(weather.end - DAY_S):%Y-%m-%d}"
    last = first + case.lifetime
    if first >= weather.end:
        return f"{name} ends on {end}, before the mission starts. So decay assumes {cycle}."
    storms = ", with storms added to its predictions" if weather.predicts(first, last) else ""
    outlasts = ", and no less than high activity" if last > weather.end else ""
    return (
        f"Decay follows {name} until {end}, and then {cycle}. Torques take "
        f"{case.activities[-1].name}: the worst of the mission's dates{storms}{outlasts}."
    )


def _meets_air(inputs: Inputs) -> bool:
    """Whether any of the cases does."""
    typed = inputs.typed
    has_air = inputs.case.body.has_air_at(typed["perigee_radius"])
    return bool(np.any(has_air & (typed["rho"] != 0)))


def _drag(
    inputs: Inputs, duration: Numeric, since_launch: float, delay: float = 0.0
) -> Drag | None:
    case, typed = inputs.case, inputs.typed
    if case.body.air is None or not _meets_air(inputs):
        return None
    length = _HISTORY_S * ceil((np.max(duration) + YEAR_S) / _HISTORY_S)
    air = _air_history(case.body.air, *_sun(case, since_launch, delay), length)
    area = _area_of_parts(inputs, air) if case.parts else typed["drag_cd"] * typed["drag_area"]
    area_over_mass = area * _density_factor(inputs) / decay_mass(inputs)
    # A case that meets no air needs no area.
    return Drag(filled(area_over_mass, np.float64(0)), typed["plane"], air, case.body)


def _steady_activity(case: Case) -> Activity | None:
    is_typed = case.activity is not None or case.activity_f107 is not None
    return case.activities[-1] if is_typed else None


def _sun(
    case: Case, since_launch: float, delay: float
) -> tuple[Activity | SpaceWeather | None, float]:
    """What the activity follows, with None for the strong cycle, and the start on its clock."""
    if not case.space_weather:
        activity = _steady_activity(case)
        return activity, 0.0 if activity else since_launch
    weather, first = case.space_weather.content, seconds_of(case.start) + delay
    if first < weather.end:
        return weather, first
    return None, min(since_launch, first - weather.end)


@lru_cache(maxsize=8)
def _air_history(
    air: Atmosphere, sun: Activity | SpaceWeather | None, first: float, length: float
) -> AirHistory:
    if sun is None:
        return AirHistory(air, strong_cycle(first + length).between(first, first + length))
    if isinstance(sun, Activity):
        return AirHistory(air, steady(sun, length))
    return AirHistory(air, sun.history(first, length))


def _density_factor(inputs: Inputs) -> Numeric:
    """A typed density that is above the model's densest scales all the air. One of 0 removes it."""
    rho = inputs.typed["rho"]
    if np.isnan(rho).all():
        return 1.0
    densest = np.where(inputs.bounds.rho > 0, inputs.bounds.rho, np.inf)
    return np.fmax(rho / densest, 1.0) * (rho != 0)


def _area_of_parts(inputs: Inputs, air: AirHistory) -> Numeric:
    """At the speed ratio of the first perigee, where most of the time is spent."""
    from torquebudget.analysis.flight.drag_area import SPEED_RATIOS, drag_areas

    case, typed = inputs.case, inputs.typed
    perigee, apogee = typed["perigee_radius"], typed["apogee_radius"]
    speed = perigee_speed(perigee, apogee, case.body.mu)
    slowness = air.thermal_speed(perigee - case.body.equatorial_radius_m) / speed
    areas = drag_areas(case, float(np.mean(typed["plane"])))
    return np.interp(slowness, 1 / SPEED_RATIOS, areas) * _area_factor(inputs)


def _area_factor(inputs: Inputs) -> Numeric:
    """By how much a typed area and coefficient exceed the parts' largest. A lever adds no drag."""
    cd, area = inputs.typed["drag_cd"], inputs.typed["drag_area"]
    if np.isnan(cd).all() and np.isnan(area).all():
        return 1.0
    own_cd, own_area = inputs.of_shape["drag_cd"], inputs.of_shape["drag_area"]
    return np.maximum(1.0, filled(cd, own_cd) * filled(area, own_area) / (own_cd * own_area))


def _reach_squared(inputs: Inputs) -> Numeric:
    """The mean square distance of the mass from its centre, on the large side."""
    if not inputs.case.parts:
        return 0.75 * np.fmax(inputs.typed["drag_area"], inputs.typed["solar_area"])
    return _reach_squared_of_parts(inputs.case)


@kept(Feeds.SHAPE)
def _reach_squared_of_parts(case: Case) -> float:
    from torquebudget.analysis.flight.shape import surfaces_of

    surfaces = surfaces_of(case)
    bulkiest: Array = np.array(max((part.extent_m for part in surfaces.parts), key=np.prod))
    diagonal = np.linalg.norm(bulkiest) if bulkiest.all() else surfaces.size_m
    return float((1 - _SHARE_AT_TIPS) * diagonal**2 + _SHARE_AT_TIPS * surfaces.size_m**2) / 4
