"""The largest force and torque in any attitude."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from torquebudget.core.climbing import scattered, summit
from torquebudget.core.frames import Array, dot, norm, unit
from torquebudget.surfaces.geometry import Geometry, Hinge, perpendiculars
from torquebudget.surfaces.loads import SPEED_RATIOS, Surfaces
from torquebudget.surfaces.tables import lattice, ring

ALLOWANCE = 1.033  # for what a table rounds off a peak, and a climb misses of it
STARTS, NEIGHBOURS, ROUNDS = 6, 32, 7
REACH = 0.3  # rad, about the spacing of the scan
NEAR_COSINE = 0.8  # directions within 37 deg of each other are taken to lead to one peak
BALANCED = 0.3  # the faces' areas times their arms add, as vectors, to under this share
SHORTEST_WING = 0.3  # its arm, over the root of the spacecraft's whole area
MOST_WINGS, WING_REACH, WING_NEAR_COSINE = 4, 0.08, 0.99
OFF_WING = np.array([0.04, 0.08, 0.13, 0.2, 0.3, 0.42])  # rad from a wing's arm

Measure = Callable[[Array, Array], Array]


class _Scan(NamedTuple):
    directions: Array
    reach: float  # rad, about their spacing
    near_cosine: float  # directions that are closer than this are taken to lead to one peak


def largest(surfaces: Surfaces, measure: Measure, sun_matters: bool = True) -> float:
    """The peak of ``measure(direction, sun)``: a coarse scan, then a climb from its best."""
    hinges = surfaces.geometry.hinges if sun_matters else []
    scans = [_Scan(np.unique(lattice(4 if hinges else 8), axis=0), REACH, NEAR_COSINE)]
    if cones := _cones_round_wings(surfaces.geometry):
        scans.append(_Scan(np.vstack(cones), WING_REACH, WING_NEAR_COSINE))
    return max(_climbed(surfaces, measure, scan, hinges) for scan in scans)


def _cones_round_wings(geometry: Geometry) -> list[Array]:
    """If wings balance, the peak may be where the bus shades one: too narrow for a coarse scan."""
    arms, lengths = geometry.centroid, norm(geometry.centroid)
    if norm(geometry.area @ arms) > BALANCED * (geometry.area @ lengths):
        return []
    shortest_wing = SHORTEST_WING * np.sqrt(geometry.area.sum())
    off, around = (a.reshape(-1, 1) for a in np.meshgrid(OFF_WING, ring(3)[:-1]))
    cones: list[Array] = []
    while len(cones) < MOST_WINGS and lengths.max() > shortest_wing:
        along = unit(arms[lengths.argmax()])
        first, second = perpendiculars(along)
        cones.append(unit(along + off * (around.real * first + around.imag * second)))
        lengths[arms @ along > NEAR_COSINE * norm(arms)] = 0
    return cones


def _climbed(surfaces: Surfaces, measure: Measure, scan: _Scan, hinges: list[Hinge]) -> float:
    if not hinges:
        suns = np.array([[0.0, 0.0, 1.0]])
    elif len(surfaces.geometry.leaders) > 1:
        suns = np.unique(lattice(3), axis=0)
    else:  # only the Sun's angle about the one tracking axis matters
        turns = ring(3)[:-1]
        suns = np.stack([turns.real, turns.imag], axis=1) @ hinges[0].axes[:2]
    pairs = np.stack(np.broadcast_arrays(scan.directions[:, None], suns), axis=2).reshape(-1, 2, 3)
    values = measure(pairs[:, 0], pairs[:, 1])

    # Each start is the best of what is not near an earlier one, so several peaks are climbed.
    starts = []
    for _ in range(STARTS):
        starts.append(pairs[values.argmax()])
        near = (dot(pairs, starts[-1]) > [scan.near_cosine, NEAR_COSINE]).all(axis=1)
        values[near] = -np.inf

    def at_points(points: Array) -> Array:
        return measure(unit(points[:, :3]), unit(points[:, 3:]))

    scales = np.repeat([scan.reach, REACH if hinges else 0.0], 3)
    # A shadow can make a peak too narrow for the scan, so look round each start before climbing.
    offsets = scales * np.vstack([np.zeros(6), 2 * scattered(NEIGHBOURS, 6) - 1])
    around = np.reshape(starts, (STARTS, 1, 6)) + offsets
    best = at_points(around.reshape(-1, 6)).reshape(STARTS, -1).argmax(axis=1)
    return summit(at_points, around[np.arange(STARTS), best], scales, ROUNDS)


@lru_cache(maxsize=4)
def largest_outline(surfaces: Surfaces) -> float:
    return largest(surfaces, surfaces.projected_area)


def _torque(wrench: Array, uncertainty_m: float) -> Array:
    """The most that it can be, wherever the centre of mass is within its uncertainty."""
    return norm(wrench[..., 3:]) + uncertainty_m * norm(wrench[..., :3])


def _lives(surfaces: Surfaces) -> tuple[bool, ...]:
    return (False, True) if surfaces.ages else (False,)


@lru_cache(maxsize=4)
def _sunlight_torque(surfaces: Surfaces, uncertainty_m: float) -> float:
    """For each pascal, and so the same in every orbit."""

    def sunlight(sun: Array, _: Array) -> Array:
        wrenches = np.array([surfaces.sunlight(sun, life) for life in _lives(surfaces)])
        return np.asarray(_torque(wrenches, uncertainty_m).max(axis=0))

    return largest(surfaces, sunlight, sun_matters=False)


def radiation_torque(
    surfaces: Surfaces, uncertainty_m: float, sunlight_pa: float, perigee_radius_m: float
) -> float:
    """A bound on sunlight's torque plus the planet's, each at its own peak, at either age."""
    lives = _lives(surfaces)

    # The ground is fully lit, and the parts are turned any way. A smaller disc stands for one that
    # is partly lit or further off: torques that cancel over the whole may not cancel over it.
    def earthlight(nadir: Array, tracked: Array) -> Array:
        torques = []
        for life, radius in product(lives, (perigee_radius_m, 1.35 * perigee_radius_m)):
            albedo, infrared = surfaces.earthlight(nadir, -nadir, radius, life, tracked)
            torques.append(
                sunlight_pa * _torque(albedo, uncertainty_m) + _torque(infrared, uncertainty_m)
            )
        return np.asarray(np.max(torques, axis=0))

    direct = sunlight_pa * _sunlight_torque(surfaces, uncertainty_m)
    return ALLOWANCE * (direct + largest(surfaces, earthlight))


class Flows(NamedTuple):
    """The range of the air that is met."""

    least_speed_ratio: float
    greatest_speed_ratio: float
    greatest_wall_ratio: float  # of the wall's temperature to the air's


class AirPeaks(NamedTuple):
    """For each pascal of dynamic pressure."""

    force: float
    torque: float


def air_peaks(surfaces: Surfaces, uncertainty_m: float, flows: Flows) -> AirPeaks:
    # The tabulated wrench is linear between these, so it peaks at one of them.
    least, greatest, hottest = flows
    between = SPEED_RATIOS[(least < SPEED_RATIOS) & (greatest > SPEED_RATIOS)]
    ratio, wall = (a.ravel() for a in np.meshgrid([least, *between, greatest], [0, hottest]))

    def peak(of: Surfaces, size: Callable[[Array], Array]) -> float:
        def measure(flow: Array, sun: Array) -> Array:
            wrench = of.air(flow[..., None, :], sun[..., None, :], ratio, wall)
            return np.asarray(size(wrench).max(axis=-1))

        return largest(surfaces, measure)

    closest = surfaces.exact if surfaces.exact_air_pays else surfaces
    force = peak(surfaces, lambda wrench: norm(wrench[..., :3]))
    torque = peak(closest, lambda wrench: _torque(wrench, uncertainty_m))
    return AirPeaks(force, max(ALLOWANCE * torque, torque + surfaces.air_table_errors.sum()))
