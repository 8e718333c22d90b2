"""What the wheels must take when torquers do the dumping.

A torquer gives nothing along the field, so a dump is never prompt, and near the equator it takes
days. No formula gives the momentum that builds up meanwhile. So the worst scenarios of the search
are flown for some days under a cross-product law, with the smallest torquers that would pass.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from torquebudget.analysis.actuators.torquers import (
    DUMP_DONE_SHARE,
    DUMP_GAIN,
    HEADROOM,
    dumping_dipole,
)
from torquebudget.analysis.flight.scenario import Scenario
from torquebudget.analysis.sweep import momentum
from torquebudget.analysis.sweep.dumping_law import Course
from torquebudget.analysis.sweep.modes import SEARCH_STEPS
from torquebudget.analysis.sweep.replay import Replay
from torquebudget.case.pointing.frames import Motion
from torquebudget.core.climbing import Indices, scattered
from torquebudget.core.constants import DAY_S
from torquebudget.core.frames import Array, dot, norm
from torquebudget.core.threads import shared_map

LARGER = 4.0  # torquers this many times the smallest are flown too, in case they store more
# Only a few scenarios are flown, and another has asked up to 7.4 % more of the wheels' torque. This
# factor and the search's allowance cover that together.
TORQUE_SCATTER = 1.05
# Likewise for the momentum that the torquers' delay adds to that of prompt dumps.
DELAY_SCATTER = 1.15
MOST_ORBITS, FEWEST_ORBITS, LONGEST_S = 48, 2, 60 * DAY_S
LONGEST_HOLD = 4  # orbits: a longer time between dumps adds nothing to the torquers' lag
_FINENESS = 4  # of the samples in a manoeuvre
STARTS = 16  # of each flight, spread over its first third
BRIEF_STARTS = 128  # likewise, of flights that end half an orbit into their first dump
# The figures that flights give, by their names in `Sweep` and in `Dumped`.
FIGURES = {
    "torquer_dipole": "dipole",
    "dumped_torque": "wheel_torque",
    "dumped_momentum": "momentum",
}


class Dumped(NamedTuple):
    """One scenario, the dipole that it needs, and the most that its wheels take."""

    scenario: Scenario
    dipole: float
    momentum: float
    wheel_torque: float


class _Flight(NamedTuple):
    """A scenario that is ready to fly, and the smallest torquers that keep up with it."""

    scenario: Scenario
    dipole: float
    # From a dipole, a dump interval and the momentum with prompt dumps, to the wheels' momentum
    # and torque.
    fly: Callable[[float, float, float], tuple[float, float]]


def flown(replays: Iterable[Replay], interval: float, open_loop_momentum: float) -> list[Dumped]:
    """Each with its own open directions, and with those that are hardest to dump."""
    return flyer(replays)(interval, open_loop_momentum)


def flyer(replays: Iterable[Replay]) -> Callable[[float, float], list[Dumped]]:
    """`flown`, made ready for any dump interval.

    One set of torquers serves them all, so each is flown with the largest dipole that any needs.
    """
    flights = [flight for own in shared_map(_flights, replays) for flight in own]
    passing = max((flight.dipole for flight in flights), default=0.0)

    def fly(interval: float, open_loop_momentum: float) -> list[Dumped]:
        def dumped(flight: _Flight) -> Dumped:
            most = flight.fly(passing, interval, open_loop_momentum)
            return Dumped(flight.scenario, flight.dipole, *most)

        return shared_map(dumped, flights)

    return fly


def _flights(replay: Replay) -> list[_Flight]:
    figures, scenario = replay.worst.figures, replay.scenario
    mission, craft, holding = figures.orbits.mission, figures.craft, figures.holding
    elapsed = _times(replay)
    still_air = scenario.conditions(mission, elapsed)
    met, motion, acting = scenario.course(mission, craft, still_air)
    history = momentum.history(craft, met.time, motion, acting)
    in_storm = history.torque
    if met.density.any():
        stormy, attitude = scenario.windy(mission, still_air, storm=True), motion.inertial_from_body
        struck = acting.in_other_air(craft, stormy, attitude, scenario.end_of_life)
        in_storm = momentum.history(craft, met.time, Motion(attitude), struck).torque
    field = craft.torquer_field(met.field)
    gain = DUMP_GAIN * norm(np.cross(met.position, met.velocity)) / dot(met.position, met.position)
    own = history.own_momentum[0]
    aim = own if holding.empties else np.zeros_like(own)

    gained = history.impulse[:, -1]
    hardest = momentum.torquer_dipole(gained, field, met.time, figures.dump_axes)[1][0]
    flights = []
    for choice in (scenario.open_directions, hardest):
        ideal = dumping_dipole(gained @ choice, field, momentum.weights(met.time))[0]
        impulse, torque = dot(history.impulse[0], choice), dot(in_storm[0], choice)
        torque -= history.own_torque[0]
        course = Course(elapsed, impulse, torque, history.rate[0], own, aim, field[0], gain[0])
        flown_as = replace(scenario, dipole=choice[1:4], offset=choice[4:])
        fly = partial(_most_taken, course, mission.period)
        flights.append(_Flight(flown_as, HEADROOM * min(float(ideal), 1e30), fly))
    return flights


def _most_taken(
    course: Course, period: float, dipole: float, asked: float, open_loop_momentum: float
) -> tuple[float, float]:
    """The wheels' momentum and torque, with dumps ``asked`` seconds apart."""
    interval, time = min(asked, LONGEST_HOLD * period), course.time
    starts = (scattered(BRIEF_STARTS, 1)[:, 0] * len(time) / 3).astype(np.intp)
    starts[0] = 0
    whole = starts[:STARTS], np.full(STARTS, len(time) - 1)
    brief = starts, np.searchsorted(time[:-1], time[starts] + interval + period / 2)

    def at_asked_interval(stored: float, flights: tuple[Indices, Indices]) -> float:
        """Dumps that are too far apart to fly add their delay to what prompt ones need."""
        if interval == asked:
            return stored
        prompt = course.flown(*flights, interval, math.inf)
        return open_loop_momentum + max(stored - prompt.stored, 0.0)

    smallest, larger = (course.flown(*whole, interval, x * dipole) for x in (1, LARGER))
    stored = at_asked_interval(max(smallest.stored, larger.stored), whole)
    stored += (DELAY_SCATTER - 1) * max(stored - open_loop_momentum, 0.0)

    # A dump may end just after the next was due. Its remnant then waits for a whole interval.
    first_dump = course.flown(*brief, interval, dipole)
    from_empty = at_asked_interval(first_dump.stored, brief)
    met_by_dump = first_dump.excess
    if interval < asked:
        met_by_dump = min(met_by_dump * asked / interval, from_empty)
    stored = max(stored, from_empty + met_by_dump * DUMP_DONE_SHARE / (1 - DUMP_DONE_SHARE))

    # A dump's torque may relieve the wheels, but it can pause. That of larger torquers is
    # throttled to what the wheels can spare.
    torque = max(smallest.torque, smallest.torque_without_dump, larger.torque_without_dump)
    return stored, TORQUE_SCATTER * torque


def _times(replay: Replay) -> Array:
    """The steps of the scenario's own orbit, repeated; and the peaks of any brief manoeuvre."""
    orbits = replay.worst.figures.orbits
    once = orbits.sampled(2 * SEARCH_STEPS).flights(replay.worst.point[None])[2][0]
    count = int(np.clip(LONGEST_S / orbits.duration, FEWEST_ORBITS, MOST_ORBITS))
    repeated = np.add.outer(orbits.duration * np.arange(count), once[:-1])
    end = count * orbits.duration
    peaks = replay.scenario.peak_times(orbits.mission, end, _FINENESS)
    return np.unique(np.concatenate([repeated.ravel(), peaks, [end]]))
