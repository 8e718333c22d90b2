"""The torque in some orbits, taken apart into terms that each grow in step with a weight."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from torquebudget.analysis.flight.sources import SOURCES, THAT_AGE, gravity
from torquebudget.analysis.flight.sources.source import Load
from torquebudget.analysis.flight.spacecraft import Spacecraft
from torquebudget.analysis.flight.torques import Torques, torques
from torquebudget.analysis.sweep import figures as kinds
from torquebudget.analysis.sweep import momentum
from torquebudget.analysis.sweep.figures import Figures, Setting
from torquebudget.analysis.sweep.recombination.weights import INERTIA, SHIFTS, WEIGHTS, place
from torquebudget.case.mass import inertia_matrix
from torquebudget.case.pointing.frames import Motion
from torquebudget.core.climbing import Indices
from torquebudget.core.frames import ZERO, Array, unit
from torquebudget.core.threads import shared_map
from torquebudget.environment.conditions import Conditions

_INERTIA = np.s_[place(INERTIA[0]) :]
_KNOWN, _DIPOLE, _OFFSET = 0, [1, 2, 3], [4, 5, 6]  # the columns of a spread
# The figures that read no torque but its integral; and those that read only the end of that.
_OF_THE_IMPULSE = (kinds.SECULAR, kinds.TORQUER, kinds.CYCLIC, kinds.STORED)
_OF_THE_NET_IMPULSE = (kinds.SECULAR, kinds.TORQUER)
_SAMPLES_AT_ONCE = 4_000  # so that the arrays stay in the processor's cache


@dataclass(frozen=True)
class Terms:
    """``history`` has a column for each term, where a plain one has a spread or a single vector."""

    figures: Figures
    history: momentum.History
    field: Array

    @classmethod
    def at(cls, figures: Figures, points: Array, setting: Setting) -> "Terms":
        """The torque is that in a storm's wind, and its integral that in a steady one."""
        craft = _of_unit_sizes(figures.craft)
        met = figures.orbits.conditions(points, setting.activity)
        motion = figures.motion(met, points, setting.pointing)
        attitude = motion.inertial_from_body

        def by_source(young: Torques, windy: Conditions) -> list[momentum.History]:
            old = young
            if setting.life.any():
                old = young.but_for(torques(craft, windy, attitude, True, THAT_AGE))
            parts = _apart(young, old, setting.life == 1)
            return [momentum.history(craft, met.time, Motion(attitude), part) for part in parts]

        def by_inertia(elements: Array) -> momentum.History:
            first, second, third = map(tuple, inertia_matrix(elements.tolist(), 1.0))
            bare = replace(craft, inertia=(first, second, third), storm_field=0.0)
            pull = torques(bare, met, attitude, sources=[gravity.SOURCE])
            return momentum.history(bare, met.time, motion, pull)

        windy = figures.windy(met, points, setting, storm=True)
        in_storm = torques(craft, windy, attitude)
        steady = stormy = by_source(in_storm, windy)
        if figures.orbits.steps and met.density.any():
            windy = figures.windy(met, points, setting, storm=False)
            steady = by_source(in_storm.in_other_air(craft, windy, attitude, False), windy)
        moments = [by_inertia(elements) for elements in np.eye(6)]
        history = momentum.History(
            met.time,
            _columns([part.torque for part in (*stormy, *moments)]),
            _columns([part.impulse for part in (*steady, *moments)]),
            moments[0].rate,
            np.stack([part.own_momentum for part in moments], axis=-1),
            np.stack([part.own_torque for part in moments], axis=-1),
        )
        return cls(figures, history, met.field)

    def take(self, rows: Indices) -> "Terms":
        return Terms(self.figures, self.history.take(rows), self.field[rows])

    def values(self, figure: int, weights: Array, intervals: Array) -> Array:
        """``(orbits, n)``, for dump intervals of shape ``(orbits or 1, n)`` and their weights."""
        return self._figure(figure, weights, self._mixture(weights), intervals)[0]

    def planes(self, figure: int, weights: Array, steps: Array) -> Array:
        """For each orbit, the plane that touches its figure at its own row of ``weights``.

        A plane's product with any weights is no more than the figure there, which is convex.
        ``steps`` has a small change of each weight, or 0 for one that never changes.
        """
        here, interval = weights[:, None], np.array(self.figures.dump_interval)
        choice = self._figure(figure, here, self._mixture(here), interval)[1]
        varying = np.flatnonzero(steps)
        around = here + np.vstack([0 * steps, np.diag(steps)[varying]])
        # The open directions are held, so that a jump in them is not taken for a slope.
        mixture = self._mixture(around)
        mixture[..., _KNOWN] = (mixture @ choice[..., None])[..., 0]
        mixture[..., _DIPOLE + _OFFSET] = 0
        values = self._figure(figure, around, mixture, interval)[0]

        planes = np.zeros(weights.shape)
        planes[:, varying] = (values[:, 1:] - values[:, :1]) / steps[varying]
        planes[:, 0] = values[:, 0] - (planes * weights).sum(axis=1)
        return planes

    def _mixture(self, weights: Array) -> Array:
        """The matrices that take the terms to a spread."""
        return np.tensordot(weights, _mixing(not any(self.figures.craft.dipole)), 1)

    def _figure(
        self, figure: int, weights: Array, mixture: Array, intervals: Array
    ) -> tuple[Array, Array]:
        """As `Figures.figure`, with a second axis for the sets of weights."""
        (orbits, samples), count = self.history.time.shape, weights.shape[1]
        inertia = np.broadcast_to(weights[..., _INERTIA, None], (orbits, count, 6, 1))
        mixture = np.broadcast_to(mixture, (orbits, *mixture.shape[1:]))
        intervals = np.broadcast_to(intervals, (orbits, count))
        used = np.s_[-1:] if figure in _OF_THE_NET_IMPULSE else np.s_[:]

        def of(rows: slice) -> tuple[Array, Array]:
            time, torque, impulse, rate, *own = (column[rows] for column in self.history)
            impulse = _mixed(impulse[:, used], mixture[rows])
            torque = impulse if figure in _OF_THE_IMPULSE else _mixed(torque, mixture[rows])
            own = [_mixed(terms[:, used], inertia[rows])[..., 0] for terms in own]
            time, rate = time.repeat(count, axis=0), rate.repeat(count, axis=0)
            history = momentum.History(time, torque, impulse, rate, *own)
            figures = replace(self.figures, dump_interval=intervals[rows].reshape(-1, 1))
            return figures.figure(figure, history, self.field[rows].repeat(count, axis=0))

        at_once = max(_SAMPLES_AT_ONCE // (count * samples), 1)
        parts = shared_map(of, (np.s_[n : n + at_once] for n in range(0, orbits, at_once)))
        values, choices = map(np.concatenate, zip(*parts, strict=True))
        return values.reshape(orbits, count), choices.reshape(orbits, count, -1)


def _of_unit_sizes(craft: Spacecraft) -> Spacecraft:
    x, y, z = unit(np.array(craft.dipole)).tolist() if any(craft.dipole) else ZERO
    return replace(craft, dipole=(x, y, z), open_dipole=1.0, open_offset=1.0)


def _apart(young: Torques, old: Torques, is_old: np.typing.NDArray[np.bool_]) -> list[Torques]:
    """The loads that no weight scales, those of the air, and those of the dipole."""
    parts = [{"": Load(np.zeros(young.field.shape))} for _ in range(3)]
    for key, load in young.acting.items():
        if key != gravity.SOURCE.key:
            values = np.where(is_old[:, None, None], old.acting[key].values, load.values)
            part = 2 if load.field is not None else int(SOURCES[key].follows_activity)
            parts[part][key] = Load(values)
    return [Torques({**loads}, young.field) for loads in parts]


def _columns(spreads: list[Array]) -> Array:
    """From the spreads of `_apart`, and then those of the six elements of the inertia."""
    light, air, magnetic, *moments = spreads
    pushed = [spread[..., [_KNOWN, *_OFFSET]] for spread in (light, air)]
    return np.concatenate([*pushed, magnetic[..., :4], *(m[..., :1] for m in moments)], axis=-1)


@cache
def _mixing(is_dipole_open: bool) -> Array:
    """What a unit of each weight takes from each of `_columns` into each column of a spread."""
    mixing, axes = np.zeros((len(WEIGHTS), 18, 7)), np.arange(3)
    for first, scale in ((0, ()), (4, ("air",))):
        mixing[place(*scale), first, _KNOWN] = 1
        mixing[place(*scale, "uncertainty"), first + 1 + axes, _OFFSET] = 1
        mixing[[place(*scale, shift) for shift in SHIFTS], first + 1 + axes, _KNOWN] = 1
    mixing[place("dipole"), 8, _KNOWN] = 1
    mixing[place("dipole"), 9 + axes, _DIPOLE] = is_dipole_open
    mixing[_INERTIA, 12:, _KNOWN] = np.eye(6)
    return mixing


def _mixed(terms: Array, matrices: Array) -> Array:
    """``(orbits, samples, 3, m)`` times ``(orbits, n, m, c)``, with a row for each orbit and n."""
    orbits, samples, _, columns = terms.shape
    mixed = terms.reshape(orbits, 1, -1, columns) @ matrices
    return np.asarray(mixed.reshape(-1, samples, 3, matrices.shape[-1]))
