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
from torquebudget.analysis.sweep.modes import SEARCH_STEPS
from torquebudget.analysis.sweep.replay import Replay
from torquebudget.case.pointing.frames import Motion
from torquebudget.core.climbing import Indices, scattered
from torquebudget.core.compiled import vector_kernel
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
    aim = history.own_momentum if holding.empties else np.zeros_like(history.own_momentum)
    starts = (scattered(STARTS, 1)[:, 0] * len(elapsed) / 3).astype(np.intp)
    starts[0] = 0

    def fly(
        impulse: Array, torque: Array, dipole: float, asked: float, open_loop_momentum: float
    ) -> tuple[float, float]:
        interval = min(asked, LONGEST_HOLD * mission.period)
        columns = (
            elapsed, impulse, torque, history.rate[0], history.own_momentum[0], aim[0], field[0],
            gain[0],
        )  # fmt: skip

        def peaks(size: float) -> Array:
            found = np.zeros(3)
            _fly(*columns, starts, interval, size, np.empty((STARTS, 5)), found)
            return found

        smallest, larger = peaks(dipole), peaks(LARGER * dipole)
        stored = max(smallest[0], larger[0])
        if interval < asked:
            stored = open_loop_momentum + max(stored - peaks(math.inf)[0], 0.0)
        stored += (DELAY_SCATTER - 1) * max(stored - open_loop_momentum, 0.0)
        # A dump's torque may relieve the wheels, but it can pause. That of larger torquers is
        # throttled to what the wheels can spare.
        return float(stored), TORQUE_SCATTER * float(max(smallest[1], smallest[2], larger[2]))

    gained = history.impulse[:, -1]
    hardest = momentum.torquer_dipole(gained, field, met.time, figures.dump_axes)[1][0]
    flights = []
    for choice in (scenario.open_directions, hardest):
        ideal = dumping_dipole(gained @ choice, field, momentum.weights(met.time))[0]
        flown_as = replace(scenario, dipole=choice[1:4], offset=choice[4:])
        impulse, torque = dot(history.impulse[0], choice), dot(in_storm[0], choice)
        own = partial(fly, impulse, torque - history.own_torque[0])
        flights.append(_Flight(flown_as, HEADROOM * min(float(ideal), 1e30), own))
    return flights


def _times(replay: Replay) -> Array:
    """The steps of the scenario's own orbit, repeated; and the peaks of any brief manoeuvre."""
    orbits = replay.worst.figures.orbits
    once = orbits.sampled(2 * SEARCH_STEPS).flights(replay.worst.point[None])[2][0]
    count = int(np.clip(LONGEST_S / orbits.duration, FEWEST_ORBITS, MOST_ORBITS))
    repeated = np.add.outer(orbits.duration * np.arange(count), once[:-1])
    end = count * orbits.duration
    peaks = replay.scenario.peak_times(orbits.mission, end, _FINENESS)
    return np.unique(np.concatenate([repeated.ravel(), peaks, [end]]))


@vector_kernel
def _fly(
    time: Array, impulse: Array, torque: Array, rate: Array, own: Array, aim: Array, field: Array,
    gain: Array, starts: Indices, interval: float, dipole: float, states: Array, peaks: Array,
) -> None:  # fmt: skip
    """The wheels' most momentum, their most torque, and that torque without a dump's own.

    A dump starts at each multiple of the interval, and lasts until little is left of what it found.
    It works on the difference from ``aim``. An infinite dipole stands for a prompt dump.

    The flights from all the starts go side by side, so that the processor overlaps their steps.
    Each has a row of ``states``: the whole spacecraft's momentum, the time of the next dump, and
    the square of the most that the present dump has met, or 0 between dumps.
    """
    for n, first in enumerate(starts):
        for i in range(3):
            states[n, i] = n % 2 * aim[first, i]  # every other flight starts from rest
        states[n, 3], states[n, 4] = time[first] + interval, 0.0
    stored = with_dump = without_dump = 0.0
    for t in range(len(time) - 1):
        now, step = time[t], time[t + 1] - time[t]
        bx, by, bz = field[t, 0], field[t, 1], field[t, 2]
        strength = math.sqrt(bx * bx + by * by + bz * bz + 1e-300)
        bx, by, bz, fastest = bx / strength, by / strength, bz / strength, min(gain[t], 1 / step)
        wx, wy, wz = rate[t, 0], rate[t, 1], rate[t, 2]
        for n in range(len(starts)):
            if t < starts[n]:
                continue
            x, y, z, most = states[n, 0], states[n, 1], states[n, 2], states[n, 4]
            ex, ey, ez = x - aim[t, 0], y - aim[t, 1], z - aim[t, 2]
            is_due = now >= states[n, 3] - 1e-6 * interval
            if is_due:
                states[n, 3] += interval * (1 + max(now - states[n, 3], 0.0) // interval)
            excess = ex * ex + ey * ey + ez * ez
            dumping = (is_due or most > 0) and excess > DUMP_DONE_SHARE**2 * most

            dx = dy = dz = 0.0
            if dumping and dipole == math.inf:
                dx, dy, dz, dumping = -ex / step, -ey / step, -ez / step, False
            elif dumping:
                along = ex * bx + ey * by + ez * bz
                dx, dy, dz = along * bx - ex, along * by - ey, along * bz - ez
                across = math.sqrt(dx * dx + dy * dy + dz * dz) + 1e-300
                pull = min(fastest, dipole * strength / across)
                dx, dy, dz = pull * dx, pull * dy, pull * dz

            mx = torque[t, 0] - (wy * z - wz * y)
            my = torque[t, 1] - (wz * x - wx * z)
            mz = torque[t, 2] - (wx * y - wy * x)
            without_dump = max(without_dump, mx * mx + my * my + mz * mz)
            with_dump = max(with_dump, (mx + dx) ** 2 + (my + dy) ** 2 + (mz + dz) ** 2)
            x += impulse[t + 1, 0] - impulse[t, 0] + step * dx
            y += impulse[t + 1, 1] - impulse[t, 1] + step * dy
            z += impulse[t + 1, 2] - impulse[t, 2] + step * dz
            hx, hy, hz = x - own[t + 1, 0], y - own[t + 1, 1], z - own[t + 1, 2]
            stored = max(stored, hx * hx + hy * hy + hz * hz)
            states[n, 0], states[n, 1], states[n, 2] = x, y, z
            states[n, 4] = max(most, excess) if dumping else 0.0
    peaks[0], peaks[1], peaks[2] = math.sqrt(stored), math.sqrt(with_dump), math.sqrt(without_dump)
