"""A timeline as a mode for the whole mission: played again and again, in the frame that it follows.

A table of inertial attitudes does not say what the body points at. One that follows the orbit frame
is carried along with that frame, and one that keeps to the stars is left in inertial axes. After
the last row comes the first. The way back is not in the table, so it takes no time and no torque.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from torquebudget.analysis.flight.mission import Mission
from torquebudget.case.pointing.frames import Motion, Where
from torquebudget.case.pointing.timeline import motion_of
from torquebudget.core.climbing import scattered
from torquebudget.core.frames import Array, norm, turn_about
from torquebudget.core.products import times, times_vectors
from torquebudget.dynamics.attitude import quaternion_from_matrix
from torquebudget.dynamics.orbit_frame import orbit_axes
from torquebudget.environment import clock
from torquebudget.environment.interpolation import subdivided
from torquebudget.environment.orbits.orbit import Angles, Placement
from torquebudget.environment.timeline import Timeline
from torquebudget.environment.turning import Turning

_CLEARLY = 0.25  # of its unrest in one frame: with less than this in the other, it follows that
_SAMPLES = 96  # of a table, to judge its unrest by
_TRIALS, _ZOOMS = 12, 7  # of each open angle in a fit, and how often the range is narrowed
_NEAR_EQUATOR = np.radians(5)  # within this, a turn of the node is much like one along the orbit
_TURN_IN_A_ROW = 0.1  # rad: the most that the orbit frame may turn between two carried rows
_MOST_ROWS_ADDED = 500_000
_STEADY = 0.25  # of the orbit's rate: a body that turns more slowly in the orbit frame holds still
_PITCH_AXIS = np.array([0.0, 1.0, 0.0])


class Playback(NamedTuple):
    """How a flight plays a timeline."""

    carried: bool  # with the orbit frame; if not, it stays in inertial axes
    second: float  # the table's time as the flight starts
    pitch: float = 0.0  # added in the orbit frame, where the place in the orbit is open


@dataclass(frozen=True)
class Repeats:
    mission: Mission
    timeline: Timeline
    carried: tuple[bool, ...]  # the frames to play it in: both, if it clearly follows neither
    written_for: Placement  # the case's orbit, with the open angles that fit the table best
    phase_is_open: bool  # if so, a pitch in the orbit frame looks just like a shift along the orbit

    @property
    def origin(self) -> float:
        return self.timeline.origin(clock.date_of(self.mission.start))

    @property
    def dates(self) -> tuple[float, float]:
        return self.timeline.dates(clock.date_of(self.mission.start))

    @property
    def covers_mission(self) -> bool:
        (first, last), mission = self.dates, self.mission
        return first <= mission.start + 1 and last >= mission.start + mission.lifetime - 1

    @property
    def follows_orbit(self) -> bool:
        return all(self.carried)

    def is_steady(self, carried: bool) -> bool:
        """Whether it only keeps still in the orbit frame, as the ``nadir`` mode does."""
        slow = _STEADY * self.mission.orbit.rates.mean_anomaly
        return carried and bool(norm(self._in_orbit_frame[1].rates).max() < slow)

    def mean_rate(self, carried: bool) -> float:
        """Of the body, in the frame that it is played in."""
        table = self._in_orbit_frame[0] if carried else self.timeline
        return float(norm(table.turns).sum() / table.span)

    def playback(self, placement: Placement) -> Playback:
        """For a flight that starts there, if the table has been repeated since its first row."""
        rates, written = self.mission.orbit.rates, self.written_for
        pitch = 0.0
        if self.phase_is_open:
            flown = (rates.arg_perigee + rates.mean_anomaly) * (placement.time - written.time)
            pitch = float(sum(placement.angles[1:]) - sum(written.angles[1:]) - flown)
        return Playback(self.carried[0], placement.time - self.origin, pitch)

    def wrapped(self, seconds: Array) -> Array:
        """Times in the table, for times that may lie before or after it."""
        first, last = self.timeline.seconds[[0, -1]]
        is_within = (seconds > first - 1e-6) & (seconds < last + 1e-6)
        return np.where(is_within, seconds, first + (seconds - first) % self.timeline.span)

    def motion(self, at: Where, seconds: Array, carried: bool, pitch: Array | float) -> Motion:
        """``seconds`` has a time in the table for each sample, and ``pitch`` one for each orbit."""
        if not carried:
            return motion_of(self.timeline, self.timeline.turning, seconds)
        seen, turning = self._in_orbit_frame
        frame, frame_rate, frame_acceleration = orbit_axes(at.position, at.velocity)
        if self.phase_is_open:
            frame = times(frame, turn_about(_PITCH_AXIS, pitch))
        attitude = times(frame, seen.attitude(seconds))
        rate, acceleration = (times_vectors(attitude, in_body) for in_body in turning.at(seconds))
        acceleration += frame_acceleration + np.cross(frame_rate, rate)
        return Motion(attitude, frame_rate + rate, acceleration)

    @cached_property
    def _in_orbit_frame(self) -> tuple[Timeline, Turning]:
        """The table, as seen from the frame of the orbit that it was written for."""
        timeline = self.timeline
        longest = max(_TURN_IN_A_ROW / self.mission.perigee_rate, timeline.span / _MOST_ROWS_ADDED)
        seconds = subdivided(timeline.seconds, np.diff(timeline.seconds) / longest)
        frames = _orbit_frames(self.mission, self.written_for.angles, self.origin + seconds)[0]
        quaternions = quaternion_from_matrix(frames.swapaxes(1, 2) @ timeline.attitude(seconds))
        seen = Timeline.of(seconds, quaternions, timeline.dated)

        knots = np.union1d(timeline.turning.knots, seconds)
        knots = knots[np.diff(knots, prepend=-np.inf) > 1e-6]
        middles = (knots[1:] + knots[:-1]) / 2

        def relative(when: Array) -> tuple[Array, Array]:
            _, *of_frame = _orbit_frames(self.mission, self.written_for.angles, self.origin + when)
            in_body = np.einsum("tji,ktj->kti", timeline.attitude(when), np.array(of_frame))
            rate, acceleration = np.array(timeline.turning.at(when)) - in_body
            return rate, acceleration + np.cross(rate, in_body[0])

        return seen, Turning(knots, relative(knots)[0], relative(middles)[1])


@lru_cache(maxsize=16)
def repeats_of(mission: Mission, timeline: Timeline) -> Repeats:
    seconds = timeline.seconds[0] + timeline.span * np.sort(scattered(_SAMPLES, 1)[:, 0])
    time = timeline.origin(clock.date_of(mission.start)) + seconds
    attitude, rate, _ = motion_of(timeline, timeline.turning, seconds)
    assert rate is not None

    def unrest_in_orbit(angles: Angles) -> Array:
        frames, frame_rate, _ = _orbit_frames(mission, angles, time)
        return _unrest(frames.swapaxes(-1, -2) @ attitude, rate - frame_rate)

    among_stars = _unrest(attitude, rate)
    fits = [_fitted(mission, unrest_in_orbit, measure) for measure in range(len(among_stars))]
    shares = np.array([unrest_in_orbit(fit.angles)[n] for n, fit in enumerate(fits)]) / among_stars
    keeps_to_orbit, keeps_to_stars = shares.min() < _CLEARLY, shares.max() > 1 / _CLEARLY
    carried = (False, True) if keeps_to_orbit == keeps_to_stars else (bool(keeps_to_orbit),)

    placement = mission.placement
    normal = _orbit_frames(mission, placement.angles, time)[0][0, :, 1]
    node_is_unknown = placement.node is None and abs(normal[2]) > np.cos(_NEAR_EQUATOR)
    phase_is_open = placement.arg_perigee is None or bool(node_is_unknown)
    return Repeats(mission, timeline, carried, fits[shares.argmin()], phase_is_open)


def _orbit_frames(mission: Mission, angles: Angles, time: Array) -> tuple[Array, Array, Array]:
    """As `orbit_axes`, for an orbit that has these angles at the time of the case's placement."""
    path = mission.path(time, angles)
    return orbit_axes(path.position, path.velocity)


def _unrest(attitude: Array, rate: Array) -> Array:
    """Two measures: the scatter of the attitudes, and the median rate.

    The first overlooks a scan to and fro, and the second the slews between long holds.
    """
    scatter = attitude.var(axis=-3).sum(axis=(-1, -2))
    return np.asarray(np.add([scatter, np.median(norm(rate), axis=-1)], 1e-15))


def _fitted(mission: Mission, unrest: Callable[[Angles], Array], measure: int) -> Placement:
    """The case's placement, with its open node and mean anomaly where a measure is least."""
    placement = mission.placement
    anomaly_is_open = placement.arg_perigee is None and mission.orbit.eccentricity > 0
    is_open = [placement.node is None, False, anomaly_is_open]
    if not any(is_open):
        return placement
    shares = np.arange(_TRIALS) / _TRIALS - 0.5
    grid = 2 * np.pi * np.array(list(product(*(shares if free else [0.0] for free in is_open))))
    best = np.array(placement.angles)
    for zoom in range(_ZOOMS):
        trials = best + grid * (3 / _TRIALS) ** zoom
        best = trials[unrest(Angles(*trials.T[..., None]))[measure].argmin()]
    return placement._replace(node=float(best[0]), mean_anomaly=float(best[2]))
