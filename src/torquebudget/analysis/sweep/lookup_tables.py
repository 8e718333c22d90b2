"""The field and the air from tables, which guide the search. No reported figure is read from them.

Each is tabulated on shells about the planet, in axes that turn with it: the planet's own for the
field, and the Sun's for the air. There it changes slowly, so a few terms in time describe it. The
tables are filled from the models as they are needed. The field is within 0.5 % of its model. The
air is mostly within 2 %, but over 10 % off in places where it is thin.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from torquebudget.analysis.flight.mission import Mission
from torquebudget.core.climbing import Indices, Mask, hemisphere
from torquebudget.core.frames import Array, norm
from torquebudget.environment.atmosphere import Air, vacuum
from torquebudget.environment.bodies import Body
from torquebudget.environment.orbits.orbit import Path
from torquebudget.surfaces.tables import NO_TURNS, Blend, Nodes, Singles, Table, lattice

Phase: TypeAlias = NDArray[np.complex64]  # cos + i sin, of a turn about the pole

_FIELD_STEPS, _AIR_STEPS = 32, 24  # steps of the lattice in a right angle
_FIELD_SHELLS = 8  # evenly spaced in one over the radius, from perigee outwards
# How far each shell of air is above perigee, as a share of the perigee's height. Past the last
# shell the air is too thin to matter.
_AIR_HEIGHTS = np.cumsum([0, *0.03 * 1.45 ** np.arange(10)])
# NRLMSISE-00 is a short series in latitude, local time, season and hour, so few samples fix it.
_AIR_DEGREE, _AIR_ORDER = 8, 4
_AIR_PLACES = np.vstack([hemisphere(48), -hemisphere(48)])


class LookupTables:
    def __init__(self, mission: Mission, first: float, last: float) -> None:
        """The tables serve for the times from ``first`` to ``last``."""
        self._mission, self._middle = mission, (first + last) / 2
        self._body = body = mission.body
        self._half_span = max(last - first, body.year_s) / 2
        self._equator = body.fixed_from_inertial(np.array(self._middle))
        perigee = mission.perigee_radius
        self._air_radii = perigee + (perigee - body.equatorial_radius_m) * _AIR_HEIGHTS

        self._field = _Shells(self._field_on, 2, _FIELD_STEPS, _FIELD_SHELLS)
        terms, sheets = len(_air_fit(body)[0]), len(_AIR_HEIGHTS) * len(mission.activities)
        self._air = _Shells(self._air_on, terms, _AIR_STEPS, sheets)

    def field_and_air(self, path: Path, activity: Indices) -> tuple[Array, Air]:
        """As `Environment.field_and_air`, with the number of an activity for each orbit."""
        body, shape, since = self._body, path.time.shape, path.time.ravel() - self._middle
        position = path.position.reshape(-1, 3) @ self._equator.T
        radius, spin = norm(position), _phase(body.spin_rate * since)

        field = np.zeros_like(position)
        if body.field:
            near = np.minimum(self._mission.perigee_radius / radius, 1)
            fall = near * near * near
            terms = np.stack([fall, fall * since / self._half_span], axis=1, dtype=np.float32)
            field = self._field(_turned(position, spin.conj()), (1 - near) * _FIELD_SHELLS, terms)
            field = _turned(field, spin) @ self._equator

        air = np.array(vacuum(radius.shape))
        inside = self._in_air(position, radius)
        if inside.any():
            rows = np.s_[:] if inside.all() else inside
            year = _phase(body.sun_rate * since[rows])
            shell = np.interp(radius[rows], self._air_radii, np.arange(len(_AIR_HEIGHTS)))
            shell += len(_AIR_HEIGHTS) * np.repeat(activity, shape[1])[rows]
            place = _turned(position[rows], year.conj())
            air[:, rows] = np.exp(self._air(place, shell, _air_terms(spin[rows], year)).T)
        return field.reshape(*shape, 3), Air(*air.reshape(3, *shape))

    def _in_air(self, position: Array, radius: Array) -> Mask:
        """Which places are under both the outermost shell and the atmosphere's ceiling."""
        body = self._body
        if body.air is None or not self._mission.environment.has_air:
            return np.zeros(radius.shape, dtype=bool)
        inside: Mask = radius < self._air_radii[-1]
        polar_radius = body.equatorial_radius_m * (1 - body.flattening)
        doubtful = inside & (radius > polar_radius + body.air.ceiling_m)
        inside[doubtful] = body.geodetic(position[doubtful])[2] <= body.air.ceiling_m
        return inside

    def _field_on(self, shell: int) -> Array:
        """The field's mean and its change with time, each times (radius / perigee radius)^3."""
        near = max(1 - shell / _FIELD_SHELLS, 1e-3)
        places = np.array([lattice(_FIELD_STEPS)] * 2) * self._mission.perigee_radius / near
        times = self._middle + self._half_span * np.array([[-1], [1]])
        before, after = self._body.field_at(places, times) / near**3
        return np.asarray(np.stack([after + before, after - before], axis=1) / 2)

    def _air_on(self, shell: int) -> Array:
        """The logarithms of `Air`, from a series that is fitted to a few samples."""
        body = self._body
        assert body.air is not None
        activity, level = divmod(shell, len(_AIR_HEIGHTS))
        east, north, up = body.geodetic(self._air_radii[level] * _AIR_PLACES)
        since = _air_times(body)[:, None]
        air = body.air.at(
            self._middle + since,
            (east + (body.sun_rate - body.spin_rate) * since) % (2 * np.pi),
            north,
            np.minimum(up, body.air.ceiling_m),
            np.array(self._mission.activities[activity].indices),
        )
        in_time, in_space = _air_fit(body)
        return np.tensordot(in_space, (in_time @ np.log(air)).T, 1)


lookup_tables_of = lru_cache(maxsize=2)(LookupTables)


class _Shells:
    """Three numbers, linear between numbered shells, and each a weighted sum of terms."""

    def __init__(
        self, on_shell: Callable[[int], Array], terms: int, steps: int, shells: int
    ) -> None:
        """``on_shell`` gives ``(nodes, terms, 3)``, for the whole lattice."""
        on_shell = cache(on_shell)

        def fill(nodes: Nodes) -> Array:
            shells, starts = np.unique(nodes.sheet, return_index=True)
            pairs = [
                np.concatenate([on_shell(shell)[some], on_shell(shell + 1)[some]], axis=2)
                for shell, some in zip(shells, np.split(nodes.number, starts[1:]), strict=True)
            ]
            return np.concatenate(pairs)

        self._table = Table(fill, terms, steps, sheets=shells)

    def __call__(self, directions: Array, shell: Array, terms: Singles) -> Array:
        below, out = shell.astype(np.int64), np.zeros((len(shell), 1, 6))
        self._table.add(directions, NO_TURNS, Blend(np.array([0]), terms, below), out)
        inner, outer = out[:, 0, :3], out[:, 0, 3:]
        return np.asarray(inner + (shell - below)[:, None] * (outer - inner))


def _phase(angle: Array) -> Phase:
    turns = angle / (2 * np.pi)
    small = (2 * np.pi * (turns - np.rint(turns))).astype(np.float32)
    return np.asarray(np.cos(small) + 1j * np.sin(small))


def _turned(vectors: Array, phase: Phase) -> Array:
    turned = vectors.copy()
    turned[:, :2].view(complex)[:, 0] *= phase
    return turned


def _air_terms(spin: Phase, year: Phase) -> Singles:
    """Four harmonics of the year, and one of the day that itself has two of the year."""
    half, back = year * year, year.conj()
    day = spin * back
    seasons = [year, half, half * year, half * half]
    hours = [day * half, spin, day, day * back, day * half.conj()]
    return np.stack([*seasons, *hours, np.ones_like(day)], axis=1).view(np.float32)


def _harmonics(directions: Array) -> Array:
    """A column for each of the functions on a shell that the air is fitted with."""
    x, y, z = directions.T[:, :, None]
    orders = range(_AIR_ORDER + 1)
    by_order = [(x + 1j * y) ** m * np.vander(z[:, 0], _AIR_DEGREE + 1 - m) for m in orders]
    return np.hstack([by_order[0].real, np.hstack(by_order[1:]).view(float)])


def _air_times(body: Body) -> Array:
    """When the air is sampled: at four hours of the day, on nine days spread through a year."""
    days = np.rint(np.arange(-4, 5) * (body.year_s // body.day_s) / 9)
    return body.day_s * np.add.outer(days, np.arange(4) / 4).ravel()


@cache
def _air_fit(body: Body) -> tuple[Array, Array]:
    """The matrices that take samples to the terms in time, and to the nodes of the lattice."""
    times = _air_times(body)
    in_time = _air_terms(_phase(body.spin_rate * times), _phase(body.sun_rate * times))
    both = in_time.astype(float), _harmonics(_AIR_PLACES)
    to_terms, to_harmonics = (np.asarray(np.linalg.pinv(matrix, 1e-9), float) for matrix in both)
    return to_terms, _harmonics(lattice(_AIR_STEPS)) @ to_harmonics
