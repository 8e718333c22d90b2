"""The extremes of the Earth's air and field, which `bounds` asks the Earth for.

They are read from tables that ``scripts/make_bound_tables.py`` makes from the models, so that no
case waits for a search.
"""

from collections.abc import Sequence
from functools import cache, lru_cache, reduce
from pathlib import Path

import numpy as np

from torquebudget.core.constants import WGS84_RADIUS_M, YEAR_S
from torquebudget.core.frames import Array
from torquebudget.core.quantity import Numeric
from torquebudget.environment.activity import LEVELS, Activity
from torquebudget.environment.atmosphere import CEILING_M, AirExtremes
from torquebudget.environment.clock import FIRST_YEAR, LAST_YEAR, new_year
from torquebudget.environment.field import EXTERNAL_FIELD_T
from torquebudget.environment.interpolation import cell

DATA = Path(__file__).parent / "data"
AIR_RADII = WGS84_RADIUS_M + np.geomspace(99e3, CEILING_M - 22e3, 100)  # the poles are 21 km lower
FIELD_TIMES = new_year(FIRST_YEAR) + YEAR_S * np.arange(0, LAST_YEAR - FIRST_YEAR + 1, 5)
_EPOCH_STEP_S = float(FIELD_TIMES[1] - FIELD_TIMES[0])
FIELD_NEARNESS = np.linspace(0.001, 1, 16)  # the Earth's radius over the orbit's
FIELD_REACHES = np.radians(np.arange(0, 91, 2.0))
FIELD_TABLE_UNIT_T = 2e-9  # of the field divided by the cube of the nearness

# What the searches behind the tables, and the interpolation in them, can miss.
_DENSITY_ALLOWANCE = 1.01
_GAS_ALLOWANCE = 1.05
_FIELD_ALLOWANCE = 1.002
_POLE_DRIFT = np.radians(0.6)  # of the Earth's pole from the inertial one, by 2100


def air_bounds(radius: Array, activities: Sequence[Activity]) -> AirExtremes:
    """The extremes of the air on the sphere of this radius."""
    below, share = cell(AIR_RADII, radius)
    lowest = int(below.min())
    logs, rises = _worst_air(tuple(activities), range(lowest, int(below.max()) + 2))
    below = below - lowest
    densest, fastest, slowest = np.exp(logs.take(below, axis=1) + share * rises.take(below, axis=1))
    has_air = radius <= WGS84_RADIUS_M + CEILING_M
    return AirExtremes(
        densest=_DENSITY_ALLOWANCE * densest * has_air,
        fastest=_GAS_ALLOWANCE * fastest,
        slowest=1 / _GAS_ALLOWANCE * slowest,
    )


def field_bounds(
    perigee: Array, apogee: Array, inclination: Array, first: float, last: float
) -> tuple[Array, Array]:
    """The strongest and the weakest field between two times, with the external field allowed for.

    Far out, where the external field could cancel the Earth's, the weakest is half the Earth's.
    """
    steps = np.ceil(reach_of(inclination) / FIELD_REACHES[1])
    reach = np.fmin(steps, len(FIELD_REACHES) - 1).astype(int)  # NaN, for any, reaches the pole

    def read(table: Array, radius: Array) -> Array:
        nearness = WGS84_RADIUS_M / radius
        below, share = cell(FIELD_NEARNESS, nearness)
        scaled = (1 - share) * table[below, reach] + share * table[below + 1, reach]
        return np.asarray(scaled * nearness * nearness * nearness)

    most, least = field_tables(first, last)
    return strongest_allowed_for(read(most, perigee)), weakest_allowed_for(read(least, apogee))


def reach_of(inclination: Numeric) -> Numeric:
    """The highest latitude that an orbit may meet."""
    return np.minimum(inclination, np.pi - inclination) + _POLE_DRIFT


def strongest_allowed_for(tabulated: Numeric) -> Numeric:
    return tabulated * _FIELD_ALLOWANCE + EXTERNAL_FIELD_T


def weakest_allowed_for(tabulated: Numeric) -> Numeric:
    weakest = tabulated / _FIELD_ALLOWANCE
    return np.maximum(weakest - EXTERNAL_FIELD_T, weakest / 2)


@cache
def _table(name: str) -> Array:
    return np.asarray(np.load(DATA / f"{name}.npy"), dtype=float)


@lru_cache(maxsize=512)
def _worst_air(activities: tuple[Activity, ...], rows: range) -> tuple[Array, Array]:
    """The logarithms of `AirExtremes` over all these activities, and their rise to the next row."""
    logs = np.array([[_air_row(activity, row) for row in rows] for activity in activities])
    (densest, fastest, _), (_, _, slowest) = logs.max(axis=0).T, logs.min(axis=0).T
    worst = np.array([densest, fastest, slowest])
    return worst, np.diff(worst)


@lru_cache(maxsize=4096)
def _air_row(activity: Activity, row: int) -> Array:
    """The logarithms of `AirExtremes`: tabulated for a named level, or else searched for."""
    if LEVELS.get(activity.name) == activity:
        return np.asarray(np.log(_table("air_bounds")[list(LEVELS).index(activity.name), row]))
    from torquebudget.environment.extremes import air_extremes

    return np.log(air_extremes(AIR_RADII[row], activity))


@lru_cache(maxsize=64)
def field_tables(first: float, last: float) -> tuple[Array, Array]:
    """The field runs linearly between epochs, so its extremes are at them or at the two ends."""
    table = _signed_field()

    def at(time: float) -> tuple[int, Array]:
        """The epoch before, and the row between it and the next."""
        place = min(max(float(time - FIELD_TIMES[0]) / _EPOCH_STEP_S, 0), len(table) - 1)
        before = min(int(place), len(table) - 2)
        return before, np.dot((before + 1 - place, place - before), table[before : before + 2])

    (before_first, start), (before_last, end) = at(first), at(last)
    between = table[before_first + 1 : before_last + 1]
    worst = reduce(np.maximum, between, np.maximum(start, end)).reshape(2, len(FIELD_NEARNESS), -1)
    return worst[0], -worst[1]


@cache
def _signed_field() -> Array:
    """A row for each epoch: the strongest fields, then minus the weakest, so larger is worse."""
    strongest, weakest = np.moveaxis(_table("field_bounds"), 2, 0) * FIELD_TABLE_UNIT_T
    return np.stack([strongest, -weakest], axis=1).reshape(len(FIELD_TIMES), -1)
