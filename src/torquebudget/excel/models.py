"""Cell functions that are not closed forms. Each imports its physics when it is first called.

A function's arguments are checked. They are all single values, or all flat arrays of one length;
for a `Table`, it gets what the table builds. It may raise `InputError`, which spoils only the cells
at fault.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from itertools import combinations
from typing import Annotated, Any

import numpy as np

from torquebudget.core.constants import DAY_S, DEFAULT_EPOCH, YEAR_S
from torquebudget.core.errors import InputError
from torquebudget.core.quantity import Choice, Numeric, Quantity
from torquebudget.excel import tables
from torquebudget.excel.cells import Count, Date, Table, is_left_open, moment, serial
from torquebudget.relations import Relation
from torquebudget.relations.orbit import ANY_RADIUS, GLOBES, radius_round
from torquebudget.relations.torques import Density, Field

MODELS: dict[str, Relation[..., Any]] = {}
MOST_FAILURE_SETS = 5000
LOWEST_M = 1e5
WITH_AIR = ("earth", "mars")
DEFAULT_START = serial(DEFAULT_EPOCH)
STRONGEST, WEAKEST = 0, 1  # the order in which field_bounds gives them


def model(cell_name: str) -> Callable[[Callable[..., Any]], Relation[..., Any]]:
    return lambda body: MODELS.setdefault(cell_name, Relation(cell_name, body))


@cache
def levels() -> dict[str, Any]:
    from torquebudget.environment.activity import LEVELS

    return LEVELS


@cache
def _lookups() -> Any:
    from torquebudget.environment import lookups

    return lookups


def _presets() -> Collection[str]:
    from torquebudget.surfaces.materials import PRESETS

    return PRESETS


def _by_group(work: Callable[..., Numeric], *keys: Numeric) -> Numeric:
    """For physics that takes one key at a time: ``work(chosen, *key)`` for each that occurs."""
    if not isinstance(keys[0], np.ndarray):
        return work((), *keys)
    if all((key == key[0]).all() for key in keys):
        return work(slice(None), *(key.item(0) for key in keys))
    groups: dict[tuple[Any, ...], list[int]] = {}
    for place, key in enumerate(zip(*(key.tolist() for key in keys), strict=True)):
        groups.setdefault(key, []).append(place)
    result = np.empty(len(keys[0]))
    for key, chosen in groups.items():
        result[chosen] = work(chosen, *key)
    return result


def _for_each(names: Numeric, figures: Callable[[str], Sequence[float]]) -> Numeric:
    """The figures of one name; or a row of them for each of an array of names."""
    if isinstance(names, str):
        return np.array(figures(names))
    rows = {name: figures(name) for name in set(names)}
    return np.array([rows[name] for name in names])


def _indices(activity: str) -> Any:
    return levels()[activity].indices


def _clock(date_utc: Numeric) -> Numeric:
    return _day_zero_s() + date_utc * DAY_S


@cache
def _day_zero_s() -> float:
    from torquebudget.environment.clock import seconds_of

    return seconds_of(moment(0))


_IN_METRES = "Give it in metres: 400 km is 400000."
_DATES = {"at_least": serial(datetime(1955, 1, 1)), "at_most": serial(datetime(2100, 1, 1))}

Height = Annotated[
    Numeric,
    Quantity(
        "m", "Height above WGS-84", at_least=LOWEST_M, at_most=1e9, hint=_IN_METRES, examples=(4e5,)
    ),
]


def _radius_in_orbit(body: str) -> Quantity:
    surface, _ = GLOBES[body]
    return replace(radius_round(body), above=None, at_least=surface + LOWEST_M, at_most=1e9)


OrbitRadius = Annotated[Numeric, _radius_in_orbit("earth")]
RadiusInAir = Annotated[
    Numeric,
    replace(ANY_RADIUS, kinds=tuple((body, _radius_in_orbit(body)) for body in WITH_AIR)),
]
BodyWithAir = Annotated[Numeric, Choice("", "What the orbit goes round", names=lambda: WITH_AIR)]
Latitude = Annotated[
    Numeric, Quantity("deg", "Geodetic latitude", at_least=-90, at_most=90, examples=(20,))
]
Longitude = Annotated[
    Numeric, Quantity("deg", "East longitude", at_least=-180, at_most=360, examples=(30,))
]
When = Annotated[
    Numeric, Date("", "Date and time, UTC", examples=(serial(datetime(2027, 3, 21, 12)),), **_DATES)
]
Start = Annotated[Numeric, Date("", "Start of the mission", **_DATES)]
Lifetime = Annotated[Numeric, Quantity("years", "Length of the mission", at_least=0, at_most=50)]
ANY_INCLINATION = Quantity(
    "deg", "Inclination", at_least=0, at_most=180, hint="If left out, the worst.", examples=(51.6,)
)
Inclination = Annotated[Numeric, ANY_INCLINATION]
Activity = Annotated[Numeric, Choice("", "Solar activity", names=levels)]
AnyActivity = Annotated[Numeric, Choice("", "Solar activity", names=lambda: [*levels(), "any"])]


@model("AIR_DENSITY")
def air_density(
    height_m: Height,
    latitude_deg: Latitude,
    longitude_deg: Longitude,
    date_utc: When,
    activity: Activity = "high",
) -> Density:
    """Density of the air at one place and time, from NRLMSISE-00. For a budget, use MAX_DENSITY."""
    place = height_m, latitude_deg, longitude_deg
    return _lookups().air_density(*place, _clock(date_utc), _for_each(activity, _indices))


@model("FIELD_STRENGTH")
def field_strength(
    height_m: Height, latitude_deg: Latitude, longitude_deg: Longitude, date_utc: When
) -> Field:
    """Strength of the Earth's field at one place and time, from IGRF-14, extrapolated past 2030."""
    return _lookups().field_strength(height_m, latitude_deg, longitude_deg, _clock(date_utc))


@model("MAX_DENSITY")
def max_density(
    radius_m: RadiusInAir, activity: AnyActivity = "any", body: BodyWithAir = "earth"
) -> Density:
    """The densest air that an orbit meets, or 0 above the air. Give the radius at perigee."""
    from torquebudget.environment.bodies import BODIES
    from torquebudget.environment.bounds import air_bounds

    def densest(chosen: Any, name: str, planet: str) -> Numeric:
        meant = list(levels().values()) if name == "any" else [levels()[name]]
        return air_bounds(radius_m[chosen], meant, BODIES[planet]).densest

    return _by_group(densest, activity, body)


@model("MAX_FIELD")
def max_field(
    radius_m: OrbitRadius,
    inclination_deg: Inclination = math.nan,
    start_utc: Start = DEFAULT_START,
    lifetime_years: Lifetime = 5.0,
) -> Field:
    """The strongest field that an orbit meets, for MAG_TORQUE. Give the radius at perigee."""
    return _field_bound(STRONGEST, radius_m, inclination_deg, start_utc, lifetime_years)


@model("MIN_FIELD")
def min_field(
    radius_m: OrbitRadius,
    inclination_deg: Inclination = math.nan,
    start_utc: Start = DEFAULT_START,
    lifetime_years: Lifetime = 5.0,
) -> Field:
    """The weakest field that an orbit meets, for rating a torquer. Give the radius at apogee."""
    return _field_bound(WEAKEST, radius_m, inclination_deg, start_utc, lifetime_years)


def _field_bound(
    which: int, radius: Numeric, inclination_deg: Numeric, start: Numeric, years: Numeric
) -> Numeric:
    from torquebudget.environment.bounds import field_bounds
    from torquebudget.environment.clock import require_reachable

    def bound(chosen: Any, day: float, length_s: float) -> Numeric:
        require_reachable(moment(day), length_s)
        first, tilt = _clock(day), np.radians(inclination_deg[chosen])
        return field_bounds(radius[chosen], radius[chosen], tilt, first, first + length_s)[which]

    return _by_group(bound, start, years * YEAR_S)


Wheels = Annotated[
    Any,
    Table(
        "",
        "orthogonal, pyramid, tetrahedron or skew; or a range with a row for each wheel: the x, y "
        "and z of its axis and, if the wheels differ, a factor on the rating",
        build=tables.wheels,
        examples=("pyramid",),
    ),
]
Rating = Annotated[
    Numeric, Quantity("", "Torque or momentum of one wheel, in any unit", above=0, examples=(0.2,))
]
ANY_FAILED = Count("", "Number of wheels that have failed", at_least=0)
Failed = Annotated[Numeric, ANY_FAILED]
Capacity = Annotated[Numeric, Quantity("", "In the unit of the rating", at_least=0)]


@model("WHEEL_CAPACITY")
def wheel_capacity(wheels: Wheels, rating: Rating, failed: Failed = 0.0) -> Capacity:
    """What an array of wheels gives in its weakest direction, after the worst failures."""
    from torquebudget.analysis.actuators.wheels import capacity

    axes, factors = wheels
    units = range(len(axes))

    def worst(_: Any, count: float) -> float:
        if count > len(units):
            raise InputError(f"failed is {count:g}, but there are only {len(units)} wheels.")
        if math.comb(len(units), int(count)) > MOST_FAILURE_SETS:
            raise InputError(f"{count:g} wheels can fail in over {MOST_FAILURE_SETS} ways here.")
        failures = (np.isin(units, lost) for lost in combinations(units, int(count)))
        return min(capacity(axes, np.where(is_lost, 0.0, factors)) for is_lost in failures)

    return rating * _by_group(worst, failed)


Preset = Annotated[
    Numeric, Choice("", "A preset material", names=_presets, examples=("white_paint",))
]
FRACTION_ROWS = {
    "ca": Quantity("", "Absorbed"),
    "cs": Quantity("", "Reflected like a mirror"),
    "cd": Quantity("", "Scattered"),
}


@model("MATERIAL_FRACTIONS")
def material_fractions(material: Preset) -> Annotated[dict[str, Numeric], FRACTION_ROWS]:
    """The shares of sunlight that a new preset material absorbs, mirrors and scatters."""
    from torquebudget.surfaces.materials import PRESETS

    def solar(name: str) -> Sequence[float]:
        if PRESETS[name].cannonball is not None:
            raise InputError(
                "A cannonball has a coefficient and no shares. Give PANEL_SRP its name."
            )
        return PRESETS[name].solar

    shares = _for_each(material, solar)
    return dict(zip(FRACTION_ROWS, shares.T, strict=True))


Panels = Annotated[
    Any,
    Table(
        "",
        "A range with a row for each one-sided panel, in SI: its outward unit normal (x, y, z), "
        "its area, and its centre (x, y, z). No headings",
        build=tables.panels,
        examples=(((1.0, 0.0, 0.0, 2.0, 0.5, 0.6, 0.0), (0.0, 1.0, 0.0, 1.0, 0.0, 0.5, 0.2)),),
    ),
]
Optics = Annotated[
    Any,
    Table(
        "",
        "A preset's name; or a range of ca, cs and cd, with one row for all panels or one for each",
        build=tables.optics,
        examples=("al_mylar",),
    ),
]
Point = Annotated[
    Any,
    Table(
        "m",
        "Three cells: x, y and z in the panels' axes",
        build=tables.point,
        examples=(((0.0, 0.0, 0.1),),),
    ),
]
Towards = Annotated[
    Numeric, Quantity("", "Component of the direction to the Sun", examples=(1, 0.5, 0))
]
SunDistance = Annotated[
    Numeric, Quantity("AU", "Distance from the Sun", at_least=0.01, at_most=1000)
]
Velocity = Annotated[
    Numeric, Quantity("m/s", "Component of the velocity through the air", examples=(7600, 500, 0))
]
CosineLaw = Annotated[
    Numeric,
    Quantity(
        "",
        "Drag coefficient, for the cosine law",
        above=0,
        at_most=20,
        hint="If left out, Sentman's law, in atomic oxygen at 1000 K.",
        examples=(2.2,),
    ),
]
WRENCH_ROWS = {
    f"{kind}_{axis}": Quantity(unit, f"{kind.title()}, {axis}")
    for kind, unit in (("force", "N"), ("torque", "N m"))
    for axis in "xyz"
}
Wrench = Annotated[dict[str, Numeric], WRENCH_ROWS]


@model("PANEL_SRP")
def panel_srp(
    panels: Panels,
    optics: Optics,
    center_of_mass: Point,
    sun_x: Towards,
    sun_y: Towards,
    sun_z: Towards,
    distance_au: SunDistance = 1.0,
) -> Wrench:
    """Force and torque from direct sunlight on a table of panels, which cast no shadows."""
    from torquebudget.surfaces.panel_loads import sunlight_on_panels

    sun = np.array([sun_x, sun_y, sun_z]).T
    wrench = sunlight_on_panels(panels, sun, optics, center_of_mass).T / distance_au**2
    return dict(zip(WRENCH_ROWS, wrench, strict=True))


@model("PANEL_DRAG")
def panel_drag(
    panels: Panels,
    center_of_mass: Point,
    rho: Density,
    velocity_x: Velocity,
    velocity_y: Velocity,
    velocity_z: Velocity,
    cd: CosineLaw = math.nan,
) -> Wrench:
    """Force and torque from the air on a table of panels, which do not shelter one another."""
    from torquebudget.case.model import Case
    from torquebudget.surfaces.panel_loads import air_on_panels

    flow = panels, np.array([velocity_x, velocity_y, velocity_z]).T, rho, center_of_mass
    if is_left_open(cd.item(0)):
        wrench = air_on_panels(*flow, accommodation=Case.aero_accommodation).T
    else:
        wrench = cd * air_on_panels(*flow, cd=1.0).T
    return dict(zip(WRENCH_ROWS, wrench, strict=True))
