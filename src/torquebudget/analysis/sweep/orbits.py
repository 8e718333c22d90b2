"""The orbits that a mission meets, as a space of five coordinates for the sweep to search.

The coordinates are angles, chosen so that moving one disturbs the others' effects little:

0. the date, as the angle of the fastest thing that it turns: the Sun, or a node or perigee;
1. the node, from the mean Sun;
2. the longitude of the node, which the hour of the day sets;
3. the argument of perigee; or, for single instants, the argument of latitude;
4. where the orbit starts, as an anomaly between the true and the eccentric one.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import ClassVar

import numpy as np

from torquebudget.analysis.flight.mission import Mission
from torquebudget.analysis.sweep.lookup_tables import lookup_tables_of
from torquebudget.core import climbing as search
from torquebudget.core.frames import Array, norm
from torquebudget.environment import sun
from torquebudget.environment.conditions import Conditions, Environment
from torquebudget.environment.orbits.kepler import mean_from_eccentric, stretched
from torquebudget.environment.orbits.orbit import Angles, Orbit, Path, Placement

TURN = 2 * np.pi
COORDINATES = 5
# An angle that drifts through more turns than this meets every value, in seasons that a small
# error in altitude would change. So it is swept like one that the case leaves open.
MOST_TURNS_FOLLOWED = 2.0
_ROUND_ENOUGH = 0.003  # of eccentricity: the height then varies by about one scale height
_LEAST_SCALE_HEIGHT_M = 25e3  # of the air, which sets how brief a pass through perigee is
_CROWDING = 0.3  # the spacing of surveyed instants at perigee, over an even one
_WIDE_PASS = 0.157  # rad: one that the steps of a circular orbit would resolve


@dataclass(frozen=True)
class Orbits:
    """Each point is one orbit of ``steps`` steps, with its plane held still; or one instant."""

    mission: Mission
    steps: int = 0
    careful: bool = True  # if not, in fewer steps, and with lookup tables in place of the models
    deciding: ClassVar[int] = COORDINATES  # how many of a point's numbers its samples depend on

    def sampled(self, steps: int, careful: bool = True) -> "Orbits":
        """The same orbits, in ``steps`` steps if they are circular and in more if eccentric."""
        e, perigee = self.mission.orbit.eccentricity, self.mission.perigee_radius
        if self.is_round:
            return replace(self, steps=steps, careful=careful)
        more = 1.0
        if self.mission.environment.has_air:
            pass_width = np.sqrt(_LEAST_SCALE_HEIGHT_M * (1 + e) / (perigee * e))
            more = max(more, _WIDE_PASS / pass_width)
        more = (more * self._stretch) ** (1 if careful else 0.5)
        return replace(self, steps=round(steps * more), careful=careful)

    @property
    def is_round(self) -> bool:
        return bool(self.mission.orbit.eccentricity <= _ROUND_ENOUGH)

    @property
    def start_coordinate(self) -> int:
        """The one that moves an orbit's start along it."""
        return 4 if self.mission.orbit.eccentricity else 3

    @property
    def duration(self) -> float:
        return self.mission.period

    @property
    def dates(self) -> tuple[float, float]:
        """The first and the last time."""
        return self.mission.start, self.mission.start + self.mission.lifetime

    @cached_property
    def extent(self) -> Array:
        """The range of each coordinate, from zero. It is 0 for one that does nothing."""
        eccentric = self.mission.orbit.eccentricity > 0
        goes_round = [self._node is None, self._hour_matters, self._arg_perigee is None, eccentric]
        return np.array([self._last_day * self._pace, *np.where(goes_round, TURN, 0.0)])

    @property
    def scales(self) -> Array:
        """How much of each coordinate a climb should take as a radian."""
        return np.asarray(np.minimum(self.extent / 2, 1 / self._weights))

    @property
    def breadth(self) -> float:
        """How many times the trials of a circular Sun-synchronous orbit a search here needs."""
        complications = [self._node is None, not self._years_alike, not self.is_round]
        return 1 + 0.6 * sum(complications) if self.steps else 1.0

    def scattered(self, count: int, skip: int = 0) -> Array:
        """Points to survey, crowded towards perigee, where the rate and most torques peak."""
        points = np.asarray(search.scattered(count, COORDINATES, skip) * self.extent)
        if not self.is_round:
            points[:, 4] = stretched(points[:, 4], _CROWDING)
        return points

    def places(self, points: Array) -> Array:
        """A vector for each point, such that the distance between two is roughly in radians."""
        dates = points[:, :1] * (0.0 if self._years_alike else 0.2)
        return np.hstack([self._weights * np.cos(points), self._weights * np.sin(points), dates])

    def lines(self, point: Array, count: int) -> list[Array]:
        """This orbit at other dates, and with each coordinate in turn taken round a circle."""
        year = self.mission.body.year_s * self._pace
        gap = year if self._years_alike else TURN / (count + 3)
        most_dates = count * (2 if self._years_alike else 12)
        dates = np.arange(point[0] % gap, self.extent[0], gap)
        picked = np.linspace(0, len(dates) - 1, min(len(dates), most_dates)).astype(int)
        shifts = TURN * np.arange(1, count + 1) / (count + 1)
        circles = [
            search.varied(point, axis, (point[axis] + shifts) % self.extent[axis])
            for axis in np.flatnonzero(self.extent > 1).tolist()
        ]
        return [search.varied(point, 0, dates[picked]), *circles]

    def mirrors(self, point: Array) -> Array:
        """Orbits nearly symmetric to this one, where a figure is likely to have another peak.

        They are half a year on, half a turn on in node or perigee, or with dawn and dusk swapped;
        and they start where this one does, or at perigee.
        """
        date, node, _, perigee, _ = point
        half_year = self.mission.body.year_s / 2 * self._pace
        dates = np.arange(date % half_year, self.extent[0], half_year)
        nearest_first = dates[np.argsort(np.abs(dates - date))]  # the first is the point's own
        dates = nearest_first[1:2] if self._years_alike else nearest_first[1:12]
        if self._pace > 1.2 * self.mission.body.sun_rate:  # the date turns the node or the perigee
            half_turns = [d for d in (date - np.pi, date + np.pi) if 0 < d < self.extent[0]]
            dates = np.append(dates, half_turns)
        options = [
            [date, *dates],
            [node, node + np.pi, -node, np.pi - node],
            [point[2]],
            [perigee, perigee + np.pi],
            [point[4], 0.0],
        ]
        open_options = (
            ways if span else ways[:1] for ways, span in zip(options, self.extent, strict=True)
        )
        return np.array(list(product(*open_options)))[1:]

    def landmarks(self, points: Array) -> list[Array]:
        """Other places for these points, where coarse steps could have missed something."""
        return []

    def path(self, points: Array) -> Path:
        time, start, elapsed = self.flights(points)
        return self._held_orbit.path(start, elapsed, time + elapsed)

    def placement(self, point: Array) -> Placement:
        """When and where the orbit of one point starts."""
        time, start, _ = self.flights(point[None])
        return Placement(float(time[0, 0]), *(float(np.ravel(angle)[0]) for angle in start))

    def flights(self, points: Array) -> tuple[Array, Angles, Array]:
        """For each point, the time and the angles at its start; and its samples' times since."""
        mission, rates, e = self.mission, self.mission.orbit.rates, self.mission.orbit.eccentricity
        body = mission.body
        date, node, longitude, arg_perigee, anomaly = points.T[:COORDINATES, :, None]
        day = date / self._pace
        if self._last_day >= body.year_s:  # past either end, the same season of the nearest year
            day += body.year_s * ((day < 0) * 1.0 - (day > self._last_day))
        time = mission.start + np.clip(day, 0, self._last_day)

        since = time - mission.placement.time
        if self._node is None:
            node = node + body.mean_sun_angle(time)
        else:
            node = self._node + rates.node * since
        if self._arg_perigee is not None:
            arg_perigee = self._arg_perigee + rates.arg_perigee * since
        elif not self.steps:
            arg_perigee = arg_perigee - stretched(anomaly, self._stretch)
        wait = np.zeros_like(time)
        if self._hour_matters:
            wait = (node - longitude - body.rotation_angle(time)) % TURN / body.spin_rate
        if self._node is not None:
            node = node + rates.node * wait

        anomalies = anomaly + np.linspace(0, TURN, self.steps + 1)
        if e:
            anomalies = mean_from_eccentric(stretched(anomalies, 1 / self._stretch), e)
        elapsed = (anomalies - anomalies[:, :1]) / rates.mean_anomaly
        return time + wait, Angles(node, arg_perigee, anomalies[:, :1]), elapsed

    def conditions(self, points: Array, activity: search.Indices) -> Conditions:
        """Sunlight is that of each instant, or the mean over the step that a sample stands for."""
        path, models = self.path(points), self._environment
        if self.careful:
            indices = np.array([level.indices for level in self.mission.activities])
            met = models.field_and_air(path, indices[activity, None])
        else:
            met = lookup_tables_of(self.mission, *self.dates).field_and_air(path, activity)
        conditions = models.conditions_in(path, *met)
        if self.steps:
            lit = sun.lit_between_samples(conditions.sun_height, path.time)
            conditions = conditions._replace(lit=lit)
        if (flashes := self.mission.flashes) is None:
            return conditions
        if not self.steps:
            return models.with_flashes(conditions, flashes.strongest)
        elapsed = path.time - path.time[:, :1]
        return models.with_flashes(conditions, flashes.mean_factor(elapsed, self.mission.period))

    def eclipse_fraction(self, points: Array) -> Array:
        """The share of each orbit in which the Sun's centre is hidden."""
        return self._shadow(points)[0]

    def darkness(self, points: Array) -> Array:
        """A measure that rises with `eclipse_fraction`, and as an orbit with none nears one."""
        fraction, least_height = self._shadow(points)
        return np.asarray(fraction + 0.01 * (1 - np.maximum(least_height, 0) / np.pi))

    def _shadow(self, points: Array) -> tuple[Array, Array]:
        path = self.path(points)
        height = self._environment.sunshine(path, norm(path.position))[2]
        dark = 1 - sun.lit_between_samples(height, path.time)
        return np.trapezoid(dark, path.time) / np.ptp(path.time, axis=1), height.min(axis=1)

    @cached_property
    def _environment(self) -> Environment:
        """With no neighbour's shadow: that is rare, and each orbit here stands for many alike.

        Whole orbits need no penumbra, since their sunlight comes from `sun.lit_between_samples`.
        """
        world = self.mission.environment
        body, has_penumbra = replace(world.body, neighbour=None), not self.steps
        return replace(world, body=body, conical_shadow=world.conical_shadow and has_penumbra)

    @cached_property
    def _weights(self) -> Array:
        """How fast figures change with each coordinate: slower with the hour and the start."""
        start = 0.5 if self.steps else 1
        return np.array([1, 1, 0.5, 1 if self.mission.orbit.eccentricity else start, start])

    @cached_property
    def _stretch(self) -> float:
        """The ratio for `stretched` that takes coordinate 4 to the true anomaly."""
        e = self.mission.orbit.eccentricity
        return float(((1 + e) / (1 - e)) ** 0.25)

    @cached_property
    def _held_orbit(self) -> Orbit:
        return self.mission.orbit.without_drift()

    @cached_property
    def _last_day(self) -> float:
        """Seconds from the start to the last day, within which coordinate 2 picks the hour."""
        mission = self.mission
        if not mission.body.has_orbits:  # every date of a cruise is alike
            return 0.0
        return max(mission.lifetime - self._hour_matters * mission.body.day_s, 0.0)

    @property
    def _hour_matters(self) -> bool:
        """Only the air and the field turn with the body."""
        return bool(self.mission.body.air or self.mission.body.field)

    @cached_property
    def _node(self) -> float | None:
        """The node that the case gives, or None if it is to be swept."""
        rate, sun_rate = self.mission.orbit.rates.node, self.mission.body.sun_rate
        return self._followed(self.mission.placement.node, min(abs(rate), abs(rate - sun_rate)))

    @cached_property
    def _arg_perigee(self) -> float | None:
        """Likewise. In a circular orbit it says only where an orbit starts, so it is swept."""
        orbit = self.mission.orbit
        typed = self.mission.placement.arg_perigee if orbit.eccentricity else None
        return self._followed(typed, abs(orbit.rates.arg_perigee))

    def _followed(self, angle: float | None, rate: Array) -> float | None:
        return angle if rate * self.mission.lifetime <= MOST_TURNS_FOLLOWED * TURN else None

    @cached_property
    def _years_alike(self) -> bool:
        """Whether each year of the mission meets the same orbits as the last."""
        node_rate, sun_rate = self.mission.orbit.rates.node, self.mission.body.sun_rate
        keeps_to_the_sun = self._node is None or abs(node_rate / sun_rate - 1) < 0.01
        return bool(keeps_to_the_sun and self._arg_perigee is None)

    @cached_property
    def _pace(self) -> float:
        """How fast coordinate 0 grows with time, in rad/s."""
        rates, sun_rate = self.mission.orbit.rates, self.mission.body.sun_rate
        node = 0.0 if self._node is None else abs(rates.node - sun_rate)
        perigee = 0.0 if self._arg_perigee is None else abs(rates.arg_perigee)
        return float(max(sun_rate, node, perigee))
