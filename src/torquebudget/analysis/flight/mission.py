"""A case's orbit and dates: where the spacecraft is at any time, and what it meets there."""

from dataclasses import dataclass
from functools import cached_property
from math import erf

import numpy as np

from torquebudget.case.model import Case
from torquebudget.case.numbers import numbers
from torquebudget.case.pointing.frames import Circuit, Pointing, Where
from torquebudget.case.tables import Mode
from torquebudget.core.errors import Check, InputError, located
from torquebudget.core.frames import Array, norm
from torquebudget.environment import clock
from torquebudget.environment.activity import PERIGEE_MATTERS, STEADY_WIND_SHARE, STORM_S, Activity
from torquebudget.environment.bodies import Body
from torquebudget.environment.conditions import Conditions, Environment
from torquebudget.environment.flashes import Flashes
from torquebudget.environment.orbits.cruise import Cruise
from torquebudget.environment.orbits.kepler import KeplerOrbit
from torquebudget.environment.orbits.orbit import Angles, Orbit, Path, Placement

_RISE_M = 1e3  # over which the air's scale height is measured
# A pass is made brief by the climb from perigee, and by the air's bulge by day and at the equator.
# These weights are our own, chosen so that flown missions do not saturate.
_BY_HEIGHT, _BY_BULGE = 1.5, 4.0

# Where a path is sampled finely, the field and the air are interpolated between nodes.
_NODE_ANGLE = 0.08  # rad over the ground at perigee: about a minute in a low orbit
_FEW_TIMES, _FEW_NODES = 1000, 30  # up to which that would save nothing


@dataclass(frozen=True)
class Mission:
    """Times are on the clock of `clock.seconds_of`.

    The sweep takes an angle that the placement leaves open at its worst. `path` takes it as zero.
    """

    orbit: Orbit
    placement: Placement  # the orbit's own, until a drift settles its open angles
    perigee_radius: float
    start: float
    lifetime: float
    activities: tuple[Activity, ...]
    environment: Environment
    flashes: Flashes | None = None
    wind: float | None = None  # m/s, as typed

    @property
    def body(self) -> Body:
        return self.environment.body

    @property
    def period(self) -> float:
        """The time from one perigee to the next. In cruise it is a day."""
        return float(2 * np.pi / self.orbit.rates.mean_anomaly)

    @property
    def perigee_rate(self) -> float:
        """How fast the spacecraft goes round at perigee, in rad/s."""
        e = self.orbit.eccentricity
        return float(2 * np.pi / self.period * np.sqrt((1 + e) / (1 - e) ** 3))

    @property
    def checks(self) -> tuple[Check, ...]:
        """What a reader should know of the field's model and the orbit, over the mission."""
        end = self.start + self.lifetime
        return (*self.field_checks(end), *self.orbit.checks_until(end))

    def ways(self, mode: Mode) -> tuple[Pointing, ...]:
        """The ways of holding the body that a mode covers, in this orbit."""
        e, perigee = self.orbit.eccentricity, self.perigee_radius
        circuit = Circuit(self.body, perigee, perigee * (1 + e) / (1 - e), self.period)
        return mode.ways(clock.date_of(self.start), circuit)

    def where(self, path: Path) -> Where:
        return Where(*path, self.environment.sunshine(path, norm(path.position))[0])

    def storm_wind(self, activity: Activity) -> float:
        return self.body.storm_wind(activity) if self.wind is None else self.wind

    @cached_property
    def lasting_wind_share(self) -> float:
        """The share of a storm's wind that counts for momentum.

        An eccentric orbit meets its drag in a brief pass, and one storm can fill much of that.
        The density in a pass is a bell curve in time.
        """
        e, perigee = self.orbit.eccentricity, self.perigee_radius
        if self.body.air is None or e <= PERIGEE_MATTERS:
            return STEADY_WIND_SHARE
        low, high = np.log([self.body.air.envelope(perigee + rise) for rise in (0.0, _RISE_M)])
        thinning = max(*(low - high), 0.0) / _RISE_M  # one over the least scale height
        climb = self.body.mu * e / perigee**2  # m/s2, away from perigee
        sharpness = _BY_HEIGHT * climb * thinning + _BY_BULGE * (2 * np.pi / self.period) ** 2
        in_storm = erf(STORM_S / 2 * np.sqrt(sharpness / 2))
        return STEADY_WIND_SHARE + (1 - STEADY_WIND_SHARE) * in_storm

    def field_checks(self, end: float) -> tuple[Check, ...]:
        """What a reader should know of the field's model, up to the time ``end``."""
        return self.body.field.checks(end) if self.body.field else ()

    def path(self, time: Array, angles: Angles | None = None) -> Path:
        """The path at these times. ``angles`` stand in for those of the placement."""
        return self.orbit.path(angles or self.placement.angles, time - self.placement.time, time)

    def conditions(self, time: Array) -> Conditions:
        """The conditions along `path`, at the mission's highest activity."""
        world, indices = self.environment, np.array(self.activities[-1].indices)
        path = self.path(time)
        if self._interpolating_pays(time):
            field, air = world.field_and_air_between(self.path, time, self._node_step, indices)
        else:
            field, air = world.field_and_air(path, indices)
        conditions = world.conditions_in(path, field, air)
        if self.flashes is None:
            return conditions
        return world.with_flashes(conditions, self.flashes.factor(time - self.start, self.period))

    def _interpolating_pays(self, time: Array) -> bool:
        if not self.body.has_slow_models or time.size <= _FEW_TIMES:
            return False
        nodes = np.ptp(time) / self._node_step
        return bool(_FEW_NODES < nodes < time.size / 2)

    @property
    def _node_step(self) -> float:
        """Whole seconds, because NRLMSISE-00 is given no fractions of one."""
        return float(np.ceil(_NODE_ANGLE / (self.perigee_rate + self.body.spin_rate)))


def mission_of(case: Case) -> Mission:
    """The mission of a case that has an orbit plane."""
    with located(case.place("epoch")):
        clock.require_reachable(case.start, case.lifetime)
    values = numbers(case)
    perigee = float(values["perigee_radius"])
    if np.isnan(perigee) or (case.body.has_orbits and np.isnan(values["plane"])):
        raise InputError(
            "the case has no orbit plane. Give an inclination, an ltan or an orbit file."
        )
    orbit = orbit_of(case)
    with located(case.place(case.orbit_field)):
        orbit.require_flying(case.start)

    has_air = case.rho != 0 and case.body.has_air_at(perigee)
    conical = case.eclipse == "conical"
    return Mission(
        orbit=orbit,
        placement=orbit.placement,
        perigee_radius=perigee,
        start=clock.seconds_of(case.start),
        lifetime=case.lifetime,
        activities=case.activities,
        environment=Environment(case.body, conical_shadow=conical, has_air=has_air),
        flashes=Flashes.seeded(int(case.srp_seed)) if case.srp_flashes else None,
        wind=case.wind,
    )


def orbit_of(case: Case) -> Orbit:
    """The one place that chooses a kind of orbit. A typed one is at perigee at the epoch."""
    if case.body.has_orbits and (from_file := case.orbit_from_file):
        return from_file
    body, values, start = case.body, numbers(case), clock.seconds_of(case.start)
    perigee, apogee = float(values["perigee_radius"]), float(values["apogee_radius"])
    if not body.has_orbits:
        return Cruise(KeplerOrbit(perigee, 0.0, np.pi / 2, Placement(start), body))
    node = case.raan
    if case.node_time is not None:
        node = float(body.node_at(case.node_time, start))
    return KeplerOrbit(
        semi_major_axis=(perigee + apogee) / 2,
        eccentricity=(apogee - perigee) / (apogee + perigee),
        inclination=float(values["plane"]),
        placement=Placement(start, node, case.arg_perigee),
        body=body,
    )
