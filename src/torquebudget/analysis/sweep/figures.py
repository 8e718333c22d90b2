"""The figures of the sweep, at points that each name an orbit and what is open in it."""

from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from torquebudget.analysis.flight.sources import SOURCES
from torquebudget.analysis.flight.sources.source import Load
from torquebudget.analysis.flight.spacecraft import Spacecraft
from torquebudget.analysis.flight.torques import Torques, torques
from torquebudget.analysis.flight.vectors import in_wind
from torquebudget.analysis.sweep import momentum
from torquebudget.analysis.sweep.orbits import Orbits
from torquebudget.analysis.sweep.points import ERROR, TURN, WIND, vector_of
from torquebudget.analysis.sweep.spreads import longest_with_cross
from torquebudget.case.pointing.frames import Motion, Pointing, Where
from torquebudget.core.climbing import Indices, Mask
from torquebudget.core.frames import Array, norm
from torquebudget.core.quantity import Numeric
from torquebudget.core.threads import even_parts, shared_map, shares
from torquebudget.environment.conditions import Conditions

# A figure is known by its number. The peak of each source comes first, in the order of `SOURCES`.
TOTAL, HOLDING_DIPOLE, WHEEL_TORQUE, SECULAR, CYCLIC, STORED, TORQUER, FIGURES = range(
    len(SOURCES), len(SOURCES) + 8
)
WITH_AIR, WITH_AGE = (  # the figures that solar activity changes, and those that age does
    [*compress(range(TOTAL), follows), *range(TOTAL, FIGURES)]
    for follows in (
        [source.follows_activity for source in SOURCES.values()],
        [source.follows_age for source in SOURCES.values()],
    )
)
_SAMPLES_AT_ONCE = 64_000  # which take about 100 MB
_WORTH_SHARING = 20_000  # samples, between two threads: each part costs about 2,000 more
_COST_OF_A_ROW = 2  # in samples, beyond its own
_FINGERPRINT = np.sqrt([2.0, 3.0, 5.0, 7.0, 11.0, 13.0, 17.0, 19.0, 23.0, 29.0])


class Setting(NamedTuple):
    """A way of pointing, a solar activity and an age, each as an index."""

    pointing: Indices
    activity: Indices
    life: Indices

    def take(self, rows: Indices | Mask | slice) -> "Setting":
        return Setting(*(column[rows] for column in self))


@dataclass(frozen=True)
class Figures:
    orbits: Orbits
    craft: Spacecraft
    pointings: tuple[Pointing, ...]
    dump_interval: Numeric  # one for all the orbits, or a row for each
    dump_axes: int = 48  # tried for each torquer figure

    def at(self, points: Array, setting: Setting, wanted: Mask) -> Array:
        """A row for each point and a column for each figure, with 0 where it is not wanted."""
        # Points that differ only in attitude or age share their conditions, and so go together.
        keys = np.column_stack([points[:, : self.orbits.deciding], setting.activity])
        keys *= _FINGERPRINT[: keys.shape[1]]
        _, first, orbit = np.unique(keys.sum(axis=1), return_index=True, return_inverse=True)
        first_alike = first[orbit]
        found = np.zeros((len(points), FIGURES))

        def fill(part: Indices) -> None:
            part = part[np.argsort(wanted[part].argmax(axis=1), kind="stable")]  # a figure a slice
            chosen, own_orbit = np.unique(first_alike[part], return_inverse=True)
            conditions = self.orbits.conditions(points[chosen], setting.activity[chosen])
            # A manoeuvre adds samples, so the part may turn out too large to take at once.
            samples = conditions.time.shape[1] * self.craft.spin_phases
            for life in np.unique(setting.life[part]):
                of_age = np.flatnonzero(setting.life[part] == life)
                for some in even_parts(of_age, _SAMPLES_AT_ONCE // samples):
                    rows, still_air = part[some], conditions.take(own_orbit[some])
                    own = setting.take(rows)
                    found[rows] = self._figures(still_air, points[rows], own, wanted[rows])

        cost = (self.orbits.steps + 1) * self.craft.spin_phases + _COST_OF_A_ROW
        together = np.argsort(first_alike, kind="stable")
        shared_map(fill, shares(together, _SAMPLES_AT_ONCE // cost, _WORTH_SHARING // cost))
        return found

    def motion(self, at: Conditions, points: Array, way: Indices) -> Motion:
        errors = self.craft.pointing_error * vector_of(points[:, ERROR])
        return motions(self.pointings, way, at, points[:, TURN], errors)

    def windy(
        self, still_air: Conditions, points: Array, setting: Setting, storm: bool
    ) -> Conditions:
        """In a storm's wind, or else in the part of it that is steady."""
        mission = self.orbits.mission
        speeds = np.array([mission.storm_wind(level) for level in mission.activities])
        speed = speeds[setting.activity, None] * (1.0 if storm else mission.lasting_wind_share)
        return in_wind(still_air, speed * vector_of(points[:, WIND]))

    def torques(
        self, still_air: Conditions, motion: Motion, points: Array, setting: Setting, storm: bool
    ) -> Torques:
        met = self.windy(still_air, points, setting, storm)
        return torques(self.craft, met, motion.inertial_from_body, bool(setting.life[0]))

    @property
    def holding(self) -> momentum.Holding:
        """A dump empties the wheels, but leaves them the momentum of any manoeuvres."""
        orbits = self.orbits
        if not orbits.steps:
            return momentum.Holding(orbits.duration, orbits.duration)
        empties = self.pointings[0].dumps_empty
        return momentum.Holding(self.dump_interval, orbits.duration, empties)

    def _figures(self, met: Conditions, points: Array, setting: Setting, wanted: Mask) -> Array:
        """For points of one age. An instant meets a storm's wind, and an orbit a steady one."""
        craft, found, is_instant = self.craft, np.zeros(wanted.shape), not self.orbits.steps
        motion = self.motion(met, points, setting.pointing)
        acting = self.torques(met, motion, points, setting, storm=is_instant)
        rows_of = {n: _as_slice(column) for n, column in enumerate(wanted.T) if column.any()}
        for figure, source in enumerate(SOURCES):
            if figure in rows_of and (load := acting.loads.get(source)):
                rows = rows_of[figure]
                found[rows, figure] = _largest_torque(load.take(rows), craft).max(axis=1)
        if max(rows_of, default=0) < TOTAL:
            return found

        def in_storm(rows: slice | Mask) -> Array:
            """The torque as a spread, if a storm's wind strikes at each sample of these orbits."""
            still_air = Conditions(*(column[rows] for column in met))
            stormy = self.windy(still_air, points[rows], setting.take(rows), storm=True)
            attitude = motion.inertial_from_body[rows]
            struck = acting.take(rows).in_other_air(craft, stormy, attitude, bool(setting.life[0]))
            return momentum.history(craft, stormy.time, Motion(attitude), struck).torque

        history = momentum.history(craft, met.time, motion, acting)
        for figure, rows in rows_of.items():
            if figure < TOTAL:
                continue
            own = history.take(rows)
            if figure == WHEEL_TORQUE and not is_instant and met.density.any():
                own = own._replace(torque=in_storm(rows))
            found[rows, figure] = self.figure(figure, own, met.field[rows])[0]
        return found

    def figure(self, figure: int, history: momentum.History, field: Array) -> tuple[Array, Array]:
        """Its value in each orbit, and the ``(1, d, c)`` of the open directions that gives it."""
        if figure == TOTAL:
            return momentum.peak_torque(history)
        if figure == WHEEL_TORQUE:
            return momentum.wheel_torque(history, self.holding)
        if figure == STORED:
            return momentum.stored_momentum(history, self.holding)
        if figure == CYCLIC:
            return momentum.cyclic_momentum(history)
        if figure == SECULAR:
            gain, choice = momentum.secular_momentum(history)
            return gain * self.orbits.mission.period / self.orbits.duration, choice
        field = self.craft.torquer_field(field)
        if figure == HOLDING_DIPOLE:  # sought among single instants
            torque, choice = momentum.wheel_torque(history, self.holding)
            return torque / norm(field[:, 0]), choice
        return momentum.torquer_dipole(history.impulse[:, -1], field, history.time, self.dump_axes)


def _as_slice(rows: Mask) -> slice | Mask:
    """Rows that are next to one another can be taken with no copy."""
    first, last = np.flatnonzero(rows)[[0, -1]]
    return np.s_[first : last + 1] if rows[first:last].all() else rows


def motions(
    ways: tuple[Pointing, ...], way: Indices, at: Conditions, turns: Array, errors: Array
) -> Motion:
    """Each of the orbits in ``at``, held in its own way and with its own turn and error."""
    attitude, rates = np.empty((*at.time.shape, 3, 3)), np.zeros((2, *at.time.shape, 3))
    for number in np.unique(way):
        own = np.flatnonzero(way == number)
        where = Where(*(getattr(at, name).take(own, axis=0) for name in Where._fields))
        attitude[own], rate, acceleration = ways[number].motion(where, turns[own], errors[own])
        if rate is not None:
            rates[0, own], rates[1, own] = rate, acceleration
    return Motion(attitude, *rates)


def _largest_torque(load: Load, craft: Spacecraft) -> Array:
    """At each sample, with the open dipole or the centre of mass in its worst direction."""
    if load.field is not None:
        return longest_with_cross(load.torque, load.field, craft.open_dipole)
    if load.force is not None:
        return longest_with_cross(load.torque, load.force, craft.open_offset)
    return norm(load.torque)
