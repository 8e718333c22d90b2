"""One way that a mission can go, with everything that its case leaves open settled."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from torquebudget.analysis.flight.mission import Mission
from torquebudget.analysis.flight.repeats import Playback, repeats_of
from torquebudget.analysis.flight.spacecraft import Spacecraft
from torquebudget.analysis.flight.torques import Torques, torques
from torquebudget.analysis.flight.vectors import in_wind
from torquebudget.case.pointing.frames import Motion, Pointing, Where
from torquebudget.case.tables import Mode
from torquebudget.core.frames import Array
from torquebudget.environment import sun
from torquebudget.environment.activity import Activity
from torquebudget.environment.conditions import Conditions
from torquebudget.environment.orbits.orbit import Placement


class Flown(NamedTuple):
    """A scenario flown. Every array has a first axis of length 1, and then one for the times."""

    conditions: Conditions
    motion: Motion
    torques: Torques  # before the open dipole and the error in the centre of mass are added


@dataclass(frozen=True, eq=False)
class Scenario:
    """The error, wind, dipole and offset are directions, each a vector of length 1 or less."""

    mode: Mode
    way: int  # which of the mode's ways of pointing
    turn: Array  # the quaternion of whatever turn that way leaves open
    placement: Placement  # when the scenario starts, and the orbit's angles then
    activity: Activity
    end_of_life: bool
    error: Array  # the axis of the pointing error, in body axes
    wind: Array  # ahead, sideways and up
    dipole: Array  # of the open dipole, in body axes
    offset: Array  # of the error in the centre of mass, in body axes
    playback: Playback | None = None  # of a timeline; if None, it has repeated since its first row

    def pointing(self, mission: Mission) -> Pointing:
        """A timeline is repeated, before its first row and after its last."""
        way = mission.ways(self.mode)[self.way]
        if way.timeline is None:
            return way
        repeats = repeats_of(mission, way.timeline)
        carried, second, pitch = self.playback or repeats.playback(self.placement)

        def frame(at: Where) -> Motion:
            seconds = repeats.wrapped(second + (at.time - self.placement.time))
            return repeats.motion(at, seconds, carried, pitch)

        return replace(way, frame=frame)

    def peak_times(self, mission: Mission, duration: float, fineness: int = 1) -> Array:
        """The times from the start at which a manoeuvre asks most, which even steps could miss.

        A timeline's peak that comes more often than once in an orbit is given about once in each.
        """
        if (timeline := self.pointing(mission).timeline) is None:
            return self._brief_times(mission, duration, fineness)
        second = (self.playback or repeats_of(mission, timeline).playback(self.placement)).second
        gap = timeline.span * max(mission.period // timeline.span, 1)
        firsts = (timeline.peaks - second) % timeline.span
        times = np.add.outer(np.arange(0, duration, gap), firsts)
        return np.sort(times[times < duration])

    def _brief_times(self, mission: Mission, duration: float, fineness: int) -> Array:
        """Rising times from the start that resolve the manoeuvres which its law makes."""
        placed, period = replace(mission, placement=self.placement), mission.period
        starts = period * np.arange(-1, duration / period + 1)[:, None]

        def where(elapsed: Array) -> Where:
            return placed.where(placed.path(self.placement.time + starts + elapsed))

        turns = np.tile(self.turn, (len(starts), 1))
        times = starts + self.pointing(mission).brief_times(where, turns, fineness)
        return np.unique(times[(times > 0) & (times < duration)])

    def conditions(self, mission: Mission, elapsed: Array) -> Conditions:
        """In still air, at rising times from the start. Sunlight is the mean over each step."""
        placed = replace(mission, placement=self.placement, activities=(self.activity,))
        met = placed.conditions(self.placement.time + elapsed[None])
        return met._replace(lit=sun.lit_between_samples(met.sun_height, met.time))

    def windy(self, mission: Mission, still_air: Conditions, storm: bool) -> Conditions:
        """``still_air`` is from `conditions`. The wind is a ``storm``'s, or its lasting part."""
        wind_share = 1.0 if storm else mission.lasting_wind_share
        return in_wind(still_air, wind_share * mission.storm_wind(self.activity) * self.wind)

    def course(self, mission: Mission, craft: Spacecraft, still_air: Conditions) -> Flown:
        """In the lasting part of the wind."""
        met, way = self.windy(mission, still_air, storm=False), self.pointing(mission)
        motion = way.motion(met, self.turn, craft.pointing_error * self.error)
        acting = torques(craft.flown_in(way), met, motion.inertial_from_body, self.end_of_life)
        return Flown(met, motion, acting)

    def settled(self, craft: Spacecraft, acting: Torques) -> Torques:
        """The torques of `Flown`, with the dipole and the centre of mass where this puts them."""
        dipole, offset = craft.lasting(self.dipole), craft.lasting(self.offset)
        return acting.moved(craft.open_dipole * dipole, craft.open_offset * offset)

    @property
    def open_directions(self) -> Array:
        """1, then the dipole's and the offset's three parts each."""
        return np.concatenate([[1.0], self.dipole, self.offset])
