"""What the wheels must hold and give over an orbit, with the open directions at their worst.

Everything is in inertial axes, and has the shape ``(orbits, samples, ...)``. The wheels' momentum
is the integral of the torque, less the body's own I w. For spreads, see `spreads`.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from torquebudget.analysis.actuators.torquers import dumping_dipole
from torquebudget.analysis.flight.spacecraft import Spacecraft
from torquebudget.analysis.flight.torques import Torques
from torquebudget.analysis.sweep import spreads
from torquebudget.case.pointing.frames import Motion
from torquebudget.core.climbing import Indices, Mask, hemisphere
from torquebudget.core.compiled import inlined, rows, vector_kernel
from torquebudget.core.frames import Array
from torquebudget.core.quantity import Numeric


class History(NamedTuple):
    """The torque and its integral as spreads, and the body's own motion as vectors."""

    time: Array
    torque: Array
    impulse: Array
    rate: Array
    own_momentum: Array  # I w
    own_torque: Array  # I dw/dt

    def take(self, rows: Indices | Mask | slice) -> "History":
        return History(*(column[rows] for column in self))


def history(craft: Spacecraft, time: Array, motion: Motion, torques: Torques) -> History:
    """The integral is by the trapezium rule, from the first sample of each orbit."""
    attitude = np.require(motion.inertial_from_body, float, ["C", "W"])
    torque, impulse = np.empty((2, *time.shape, 3, 7))
    time = np.require(time, float, ["C", "W"])
    sizes = float(craft.open_dipole), float(craft.open_offset)
    _integrate(time, attitude, torques.wrench, torques.field, *sizes, torque, impulse)
    if craft.spin_axis is not None:
        for spread, part in product((torque, impulse), (np.s_[..., 1:4], np.s_[..., 4:])):
            spread[part] = craft.lasting(spread[part])
    if motion.rate is None:
        return History(time, torque, impulse, *np.zeros((3, *time.shape, 3)))
    rates, own = np.array([motion.rate, motion.acceleration]), np.empty((2, *time.shape, 3))
    _times_inertia(attitude, np.array(craft.inertia, dtype=float), rates, own)
    return History(time, torque, impulse, rates[0], *own)


def peak_torque(history: History) -> tuple[Array, Array]:
    """The largest total torque, and as with the figures below, the ``(1, d, c)`` that gives it."""
    return spreads.farthest(history.torque)


def secular_momentum(history: History) -> tuple[Array, Array]:
    """The length of the net gain. The body's own momentum comes back, and so is left out."""
    return spreads.farthest(history.impulse[:, -1:])


def cyclic_momentum(history: History) -> tuple[Array, Array]:
    """The wheel momentum's largest distance from its mean, with the secular trend taken out."""
    swing = np.empty_like(history.impulse)
    _about_trend(history.time, history.impulse, history.own_momentum, weights(history.time), swing)
    return spreads.farthest(swing)


def wheel_momentum(history: History, choice: Array, from_rest: bool = False) -> Array:
    """For one ``(1, d, c)`` in each orbit; from empty wheels, or from a body at rest."""
    gained = np.einsum("ktij,kj->kti", history.impulse, choice)
    at_start = 0.0 if from_rest else history.own_momentum[:, :1]
    return np.asarray(gained - history.own_momentum + at_start)


class Holding(NamedTuple):
    """How long the wheels go without a dump, and what they may hold as that time starts.

    They may have brought the body from rest to the mode's rate, and so hold minus its momentum.
    If ``empties``, a dump may also have left them empty while the body turns.
    """

    interval: Numeric
    period: float  # after which a history repeats, with more momentum stored
    empties: bool = True


def stored_momentum(history: History, holding: Holding) -> tuple[Array, Array]:
    """The most that the wheels hold before the next dump."""
    return _until_dump(history, holding, of_torque=False)


def wheel_torque(history: History, holding: Holding) -> tuple[Array, Array]:
    """The largest torque of the wheel motors before then: ``T - I dw/dt - w x (I w + h)``."""
    return _until_dump(history, holding, of_torque=True)


def _until_dump(history: History, holding: Holding, of_torque: bool) -> tuple[Array, Array]:
    """Both figures are convex in what is stored, so only the first and the last orbit matter."""
    time, (interval, period, empties) = history.time, holding
    step = np.diff(time, prepend=time[:, :1])
    left = interval - (time - step - time[:, :1])  # until the dump, from each step's start
    last = np.ceil(left / period - 1e-9) - 1
    orbits = np.stack([np.minimum(last, 0), last] if last.max() > 0 else [last], axis=1)
    reached = np.minimum((left[:, None] - orbits * period) / np.maximum(step, 1e-9)[:, None], 1)
    starts = np.array([0.0, 1.0] if empties and history.own_momentum.any() else [0.0])
    out = np.empty((len(time), len(starts), *orbits.shape[1:], 3, 7))
    _with_stored(*history[1:], orbits, reached, starts, of_torque, out)
    return spreads.farthest(out.reshape(len(time), -1, 3, 7))


def torquer_dipole(secular: Array, field: Array, time: Array, tries: int) -> tuple[Array, Array]:
    """The dipole that dumps the secular spread ``(orbits, 3, 7)`` along the field.

    The open directions are chosen by trying ``tries`` axes to dump about, set closer together
    where the field is of least help.
    """
    dt = weights(time)
    across = (field * -dt[..., None]).swapaxes(1, 2) @ field
    across -= (1 + 1e-9) * np.trace(across, axis1=1, axis2=2)[:, None, None] * np.eye(3)
    axes = hemisphere(tries) @ np.linalg.inv(np.linalg.cholesky(across))
    removable, samples = np.empty(axes.shape[:2]), dt.shape[1]
    _across_field(axes, rows(field.swapaxes(1, 2), 3, samples), rows(dt, samples), removable)
    choice = spreads.hardest(secular, axes, removable)
    return dumping_dipole(np.einsum("kij,kj->ki", secular, choice), field, dt), choice


def dumping_rate(
    secular: Numeric, cyclic: Numeric, period: Numeric, interval: Numeric, wheel_torque: Numeric
) -> Numeric:
    """Dumps that are not whole orbits apart also take out momentum that would have come back."""
    steady = secular / period
    off_beat = abs(interval - period * np.floor(interval / period + 0.5))
    swing = np.minimum(2 * cyclic, (wheel_torque + steady) * off_beat)
    return np.minimum(steady + swing / interval, np.maximum(wheel_torque, steady))


def weights(time: Array) -> Array:
    """The time that each sample stands for."""
    ends = np.concatenate([time[..., :1], time, time[..., -1:]], axis=-1)
    return (ends[..., 2:] - ends[..., :-2]) / 2


@vector_kernel
def _integrate(
    time: Array, attitude: Array, wrench: Array, field: Array, dipole: float, offset: float,
    torque: Array, impulse: Array,
) -> None:  # fmt: skip
    """A dipole d adds d x B, and moving the centre of mass by c adds F x c."""
    for k in range(time.shape[0]):
        for t in range(time.shape[1]):
            bx, by, bz = dipole * field[k, t, 0], dipole * field[k, t, 1], dipole * field[k, t, 2]
            fx, fy, fz = (
                offset * wrench[k, t, 0],
                offset * wrench[k, t, 1],
                offset * wrench[k, t, 2],
            )
            half_step = (time[k, t] - time[k, max(t - 1, 0)]) / 2
            for i in range(3):
                x, y, z = attitude[k, t, i, 0], attitude[k, t, i, 1], attitude[k, t, i, 2]
                torque[k, t, i, 0] = x * wrench[k, t, 3] + y * wrench[k, t, 4] + z * wrench[k, t, 5]
                torque[k, t, i, 1] = by * z - bz * y
                torque[k, t, i, 2] = bz * x - bx * z
                torque[k, t, i, 3] = bx * y - by * x
                torque[k, t, i, 4] = y * fz - z * fy
                torque[k, t, i, 5] = z * fx - x * fz
                torque[k, t, i, 6] = x * fy - y * fx
                for j in range(7):
                    if t:
                        gain = half_step * (torque[k, t - 1, i, j] + torque[k, t, i, j])
                        impulse[k, t, i, j] = impulse[k, t - 1, i, j] + gain
                    else:
                        impulse[k, t, i, j] = 0.0


@vector_kernel
def _times_inertia(attitude: Array, inertia: Array, vectors: Array, out: Array) -> None:
    for n in range(len(vectors)):
        for k in range(attitude.shape[0]):
            for t in range(attitude.shape[1]):
                r, v = attitude[k, t], vectors[n, k, t]
                x = r[0, 0] * v[0] + r[1, 0] * v[1] + r[2, 0] * v[2]
                y = r[0, 1] * v[0] + r[1, 1] * v[1] + r[2, 1] * v[2]
                z = r[0, 2] * v[0] + r[1, 2] * v[1] + r[2, 2] * v[2]
                hx = inertia[0, 0] * x + inertia[0, 1] * y + inertia[0, 2] * z
                hy = inertia[1, 0] * x + inertia[1, 1] * y + inertia[1, 2] * z
                hz = inertia[2, 0] * x + inertia[2, 1] * y + inertia[2, 2] * z
                for i in range(3):
                    out[n, k, t, i] = r[i, 0] * hx + r[i, 1] * hy + r[i, 2] * hz


@vector_kernel
def _across_field(axes: Array, field: Array, dt: Array, out: Array) -> None:
    """The integral of ``|u x B|`` for each axis u. The field is ``(orbits, 3, samples)``."""
    for k in range(len(axes)):
        for n in range(axes.shape[1]):
            x, y, z, total = axes[k, n, 0], axes[k, n, 1], axes[k, n, 2], 1e-150
            for t in range(dt.shape[1]):
                bx, by, bz = field[k, 0, t], field[k, 1, t], field[k, 2, t]
                u, v, w = y * bz - z * by, z * bx - x * bz, x * by - y * bx
                total += dt[k, t] * np.sqrt(u * u + v * v + w * w)
            out[k, n] = total


@vector_kernel
def _about_trend(time: Array, impulse: Array, own: Array, weights: Array, out: Array) -> None:
    last = time.shape[1] - 1
    for k in range(len(time)):
        span = time[k, last] - time[k, 0]
        for i in range(3):
            for j in range(7):
                slope, mean = impulse[k, last, i, j] / span, 0.0
                for t in range(last + 1):
                    level = impulse[k, t, i, j] - slope * (time[k, t] - time[k, 0])
                    out[k, t, i, j] = level if j else level - own[k, t, i]
                    mean += out[k, t, i, j] * weights[k, t]
                for t in range(last + 1):
                    out[k, t, i, j] -= mean / span


@vector_kernel
def _with_stored(
    torque: Array, impulse: Array, rate: Array, own_momentum: Array, own_torque: Array,
    orbits: Array, reached: Array, starts: Array, of_torque: bool, out: Array,
) -> None:  # fmt: skip
    """The wheels' torque or their momentum.

    ``orbits`` is how many whole orbits went before, and is negative after the dump. ``reached`` is
    the share of the step to each sample that comes before the dump. Each of ``starts`` is the share
    of the body's first momentum that the spacecraft as a whole starts with.
    """
    last = torque.shape[1] - 1
    for k in range(len(torque)):
        for s in range(len(starts)):
            for n in range(orbits.shape[1]):
                for t in range(last + 1):
                    before, cut, spread = orbits[k, n, t], 1 - reached[k, n, t], out[k, s, n, t]
                    if before < 0:
                        spread.fill(0.0)
                        continue
                    now, earlier, whole = impulse[k, t], impulse[k, max(t - 1, 0)], impulse[k, last]
                    for i in range(3):
                        for j in range(7):
                            latest = now[i, j] - earlier[i, j]
                            spread[i, j] = now[i, j] - cut * latest + before * whole[i, j]
                        spread[i, 0] += starts[s] * own_momentum[k, 0, i]
                    if of_torque:
                        _less_turning(torque[k, t], rate[k, t], spread)
                    for i in range(3):
                        spread[i, 0] -= own_torque[k, t, i] if of_torque else own_momentum[k, t, i]


@inlined
def _less_turning(torque: Array, rate: Array, spread: Array) -> None:
    """Replace the whole spacecraft's momentum H with ``torque - rate x H``."""
    wx, wy, wz = rate[0], rate[1], rate[2]
    for j in range(7):
        x, y, z = spread[0, j], spread[1, j], spread[2, j]
        spread[0, j] = torque[0, j] - (wy * z - wz * y)
        spread[1, j] = torque[1, j] - (wz * x - wx * z)
        spread[2, j] = torque[2, j] - (wx * y - wy * x)
