"""The tables from which a workbook estimates what a new sweep would find."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial, reduce
from operator import call
from typing import Any, NamedTuple

import numpy as np

from torquebudget.analysis.budget.recombining import (
    FOLLOWS,
    air_factor,
    flown_ratios,
    quantities,
    ratios,
    relative_planes,
)
from torquebudget.analysis.budget.span import kept_sweep
from torquebudget.analysis.flight.inputs import Inputs
from torquebudget.analysis.flight.mission import mission_of
from torquebudget.analysis.flight.shape import bus_length
from torquebudget.analysis.flight.spacecraft import spacecraft_of
from torquebudget.analysis.sweep.orbits import Orbits
from torquebudget.analysis.sweep.recombination import Uses
from torquebudget.analysis.sweep.recombination.weights import SHIFTS, WEIGHTS, weights_of
from torquebudget.analysis.sweep.search.effort import SKETCH
from torquebudget.case.build import revise
from torquebudget.case.kept import FLIGHT, kept
from torquebudget.case.mass import MOMENTS, PRODUCTS
from torquebudget.case.model import Case
from torquebudget.case.numbers import numbers
from torquebudget.core.errors import InputError
from torquebudget.core.frames import Array
from torquebudget.core.threads import shared_map

# How far the tables reach.
ALTITUDE_REACH_M = 60e3
MOST_FALL = 0.3  # of the altitude
REACH = 0.25  # of each moment, product of inertia and coordinate of the centre of mass
LEAST_PRODUCT_REACH = 0.02  # of the smallest moment
LEAST_SHIFT_REACH = 0.02  # of the length of the bus
MOST_GROWTH = 2.0  # of the dipole and of the centre of mass's uncertainty, which may fall to 0
# Dump intervals, over the run's. What wheels store grows in steps, so the next one up is looked up.
INTERVALS = 2.0 ** (np.r_[-48:-16:2, -16:16, 16:65:2] / 16)
_FLOWN_INTERVALS = np.array([1, 0.125, 0.25, 0.5, 0.75, 1.5, 2, 3, 4, 16])
_SEARCHED_INTERVALS = np.array([0.25, 0.5, 0.8, 1.2, 2.5, 8])
_AT_INSTANTS = {"swept_unaided_torque", "swept_holding_dipole"}
_SHIFT_ALLOWANCE = 1.35
_LEAST_GAIN = 0.01  # a plane that adds less than this anywhere is left out of the workbook
_ROUNDS = [(SKETCH, 1, 1.0)] * 2
# A Hadamard matrix, whose rows pick corners of the ranges. Any two quantities meet in all four
# pairs of signs, and the three moments in all eight sets, as do the three shifts.
_SIGNS = reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 4)
_COLUMNS = {
    **dict(zip(MOMENTS, (1, 2, 4), strict=True)),
    **dict(zip(SHIFTS, (8, 7, 11), strict=True)),
    **dict(zip(PRODUCTS, (5, 6, 9), strict=True)),
    "air": 13,
    "dipole": 14,
    "uncertainty": 3,
}


class Tables(NamedTuple):
    """``by_altitude`` and ``by_interval`` hold factors on what the planes give for each figure."""

    ranges: dict[str, tuple[float, float]]  # of the quantities in the weights
    planes: dict[str, Array]
    altitude: str | None  # the field that moves the orbit, if one may
    rises: Array  # of the perigee, from as run
    air: Array
    by_altitude: dict[str, Array]
    intervals: Array  # over the run's
    by_interval: dict[str, Array]


@kept(FLIGHT)
def tables(case: Case, uses: Uses, found: dict[str, float]) -> Tables | None:
    """``found`` holds the figures of the case's sweep. There are none for a case with no torque."""
    from torquebudget.analysis.sweep.recombination.measures import Pools
    from torquebudget.analysis.sweep.recombination.pool import Anchors

    inputs = Inputs(case, numbers(case))
    as_run = quantities(inputs, inputs)
    orbits = [Inputs(moved, numbers(moved)) for moved in _in_other_orbits(inputs)]
    air = np.array([air_factor(orbit, inputs) for orbit in orbits])
    ranges = _ranges(case, as_run) | {"air": (air.min(), air.max())}
    nominal, corners = weights_of(as_run), _corners(as_run, ranges, 1.0)

    pools = Pools.of(case, kept_sweep(case).candidates, uses)
    searched = np.vstack([nominal, corners, np.tile(nominal, (len(_SEARCHED_INTERVALS), 1))])
    intervals = np.append(np.ones(len(searched) - len(_SEARCHED_INTERVALS)), _SEARCHED_INTERVALS)
    pools = pools.improved(Anchors(searched, pools.interval * intervals), _ROUNDS)
    along_axes = [weights_of(as_run | {name: np.array(ranges[name])}) for name in SHIFTS]
    touching = np.vstack([nominal, corners, _corners(as_run, ranges, -0.5), *along_axes])
    if (planes := relative_planes(pools, touching)) is None:
        return None

    def flown_in(orbit: Case) -> dict[str, Array]:
        there = pools.moved(orbit, spacecraft_of(orbit))
        return there.flown(nominal, np.array([there.interval]))

    moved = [row for row, orbit in enumerate(orbits) if orbit.case is not case]
    jobs: list[Callable[[], dict[str, Array]]] = [
        lambda: pools.flown(nominal, pools.interval * _FLOWN_INTERVALS),
        lambda: pools.with_other_starts(nominal).highest(nominal, pools.interval * INTERVALS),
        *(partial(flown_in, orbits[row].case) for row in moved),
    ]
    as_swept, prompt, *elsewhere = shared_map(call, jobs)
    by_interval = _by_interval(case, prompt, as_swept, found)
    by_altitude = {name: np.ones(len(orbits)) for name in by_interval}
    for row, flown in zip(moved, elsewhere, strict=True):
        real = flown_ratios(flown, as_swept, found)
        if _makes_manoeuvres(case):  # their brief peaks move off the instants in the pool
            real |= {
                name: np.maximum(real[name], real["swept_wheel_torque"])
                for name in _AT_INSTANTS & real.keys()
            }
        by_air_alone = ratios(planes, weights_of(as_run | {"air": air[row]}), found)
        for name, factors in by_altitude.items():
            factors[row] = real[name][0] / by_air_alone[name]
    rises = [orbit.typed["perigee_radius"] - inputs.typed["perigee_radius"] for orbit in orbits]
    fewest = {name: _fewest(_with_steeper(own), touching) for name, own in planes.items()}
    return Tables(
        ranges, fewest, _altitude_field(case) if len(orbits) > 1 else None,
        np.array(rises), air, by_altitude,
        INTERVALS, by_interval,
    )  # fmt: skip


def _by_interval(
    case: Case, prompt: Mapping[str, Array], flown: Mapping[str, Array], found: Mapping[str, float]
) -> dict[str, Array]:
    """Flights are dear, so what they add to the figures with prompt dumps is interpolated."""
    order = np.argsort(_FLOWN_INTERVALS)
    factors, doublings = {}, np.log2(INTERVALS) % 1 == 0
    for name, ratio in flown_ratios(flown, flown, found).items():
        measure = FOLLOWS[name].measure
        added = ratio / flown[measure] * flown[measure][0]
        added = np.interp(np.log(INTERVALS), np.log(_FLOWN_INTERVALS[order]), added[order])
        own = prompt[measure]
        if _makes_manoeuvres(case):  # the pool may miss a step, so none is under the slope
            own = np.maximum(own, np.interp(INTERVALS, INTERVALS[doublings], own[doublings]))
        factors[name] = added * own / own[INTERVALS == 1]
    return factors


def _makes_manoeuvres(case: Case) -> bool:
    return not all(way.dumps_empty for mode in case.modes for way in mode.ways(case.start))


def _altitude_field(case: Case) -> str | None:
    """It gives the height of a circular orbit, or of a perigee. A timeline keeps to its orbit."""
    if not case.body.has_orbits or any(mode.file for mode in case.modes):
        return None
    fields = ("altitude", "radius", "perigee_altitude", "semi_major_axis")
    return next((name for name in fields if getattr(case, name) is not None), None)


def _in_other_orbits(inputs: Inputs) -> Iterator[Case]:
    """A lower one, the case's own and a higher one; less any that `run` would refuse.

    A sweep takes more wind in an orbit that is not round, so none may cross that line.
    """
    case, field = inputs.case, _altitude_field(inputs.case)
    altitude = inputs.typed["perigee_radius"] - case.body.radius_m
    for rise in (-min(ALTITUDE_REACH_M, MOST_FALL * altitude), 0, ALTITUDE_REACH_M):
        if not rise:
            yield case
        elif field:
            with suppress(InputError):
                moved = revise(case, {field: float(inputs.typed[field] + rise)})
                if Orbits(mission_of(moved)).is_round == Orbits(mission_of(case)).is_round:
                    yield moved


def _with_steeper(planes: Array) -> Array:
    """A shift can wake a torque that the sweep had no cause to seek, so its part counts more."""
    is_of_shift = [not set(SHIFTS).isdisjoint(names) for names in WEIGHTS]
    return np.vstack([planes, planes * np.where(is_of_shift, _SHIFT_ALLOWANCE, 1)])


def _fewest(planes: Array, weights: Array) -> Array:
    """The first plane, and as few others as keep every row of weights near its highest."""
    heights, kept = weights @ planes.T, [0]
    while (gaps := 1 - heights[:, kept].max(axis=1) / heights.max(axis=1)).max() > _LEAST_GAIN:
        kept.append(int(heights[gaps.argmax()].argmax()))
    return planes[kept]


def _ranges(case: Case, as_run: Mapping[str, Any]) -> dict[str, tuple[float, float]]:
    smallest = min(as_run[name] for name in MOMENTS)
    reaches = {name: REACH * as_run[name] for name in MOMENTS}
    reaches |= {n: max(REACH * abs(as_run[n]), LEAST_PRODUCT_REACH * smallest) for n in PRODUCTS}
    least_shift = LEAST_SHIFT_REACH * bus_length(case)
    reaches |= {
        n: max(REACH * abs(x), least_shift)
        for n, x in zip(SHIFTS, case.center_of_mass, strict=True)
    }
    ranges = {name: (as_run[name] - reach, as_run[name] + reach) for name, reach in reaches.items()}
    ranges |= {name: (0.0, MOST_GROWTH * as_run[name]) for name in ("dipole", "uncertainty")}
    return ranges


def _corners(
    as_run: Mapping[str, Any], ranges: Mapping[str, tuple[float, float]], share: float
) -> Array:
    """The weights at this share of the way to some corners of the ranges; or to those opposite."""
    ends = {n: np.where(share * _SIGNS[:, c] > 0, *ranges[n]) for n, c in _COLUMNS.items()}
    return weights_of({n: as_run[n] + abs(share) * (end - as_run[n]) for n, end in ends.items()})
