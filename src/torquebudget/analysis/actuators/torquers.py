"""What magnetic torquers can do along a real field, which gives no torque about itself.

Over an orbit, a dipole of size m removes at most ``m * integral |u x B| dt`` of momentum about a
fixed direction u. A saturated cross-product law reaches that, with u along the stored momentum.
A dipole here is what the set of torquers gives in its weakest direction, times its duty cycle.
Fields are in tesla and inertial axes, with shape ``(..., samples, 3)``; ``dt`` is the time that
each sample stands for.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from torquebudget.core.compiled import rows, vector_kernel
from torquebudget.core.frames import Array, norm, unit
from torquebudget.core.quantity import Numeric

# The law that the sizing assumes. It asks for a torque against the momentum across the field: that
# momentum, times this gain, times the rate at which the spacecraft goes round its orbit.
DUMP_GAIN = 2.0
HEADROOM = 1.15  # over the dipole that an ideal law would need, and that never catches up
DUMP_DONE_SHARE = 0.1  # a dump ends when this share is left of the most that it met

MOST_ITERATIONS = 100
SETTLED = 1e-5  # relative change in the dipole
OVERSHOOT = 1.7  # Weiszfeld's iteration converges with any step of under twice its own
SOFTENING = 1e-12  # keeps the iteration finite where a sample lies along u


def dumping_dipole(secular_eci: ArrayLike, field_eci: ArrayLike, dt: ArrayLike) -> Array:
    """The smallest dipole, in A m2, that removes that momentum in that time.

    All of the momentum must go, not only its part along one axis. So the dipole is the largest,
    over u, of ``u . H / integral |u x B| dt``. It is infinite if the field never leaves one line.
    """
    size = norm(secular_eci)
    least, _ = _least_across(np.where(size[..., None] > 0, secular_eci, 1.0), field_eci, dt)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(size == 0, 0.0, size / least)


def detumble_field(field_eci: ArrayLike, dt: ArrayLike) -> float:
    """The mean field across the worst axis to spin about, in the worst of these orbits, in T."""
    field = np.asarray(field_eci, dtype=float)
    steps = np.broadcast_to(dt, field.shape[:-1])
    weighted = field * (steps / norm(field))[..., None]
    axis = np.linalg.eigh(weighted.swapaxes(-1, -2) @ field)[1][..., -1]  # the field's usual line
    least = np.array(np.inf)
    for _ in range(MOST_ITERATIONS):
        last, (least, axis) = least, _least_across(axis, field, steps)
        if np.all(last - least <= SETTLED * least):
            break
    return float(np.min(least / steps.sum(axis=-1)))


def _least_across(along: ArrayLike, field: ArrayLike, dt: ArrayLike) -> tuple[Array, Array]:
    """The least ``integral |u x B| dt``, of the u whose part along a line is 1; and that u."""
    *outer, samples = np.broadcast_shapes((*np.shape(along)[:-1], 1), np.shape(field)[:-1])
    along = rows(np.broadcast_to(unit(along), (*outer, 3)), 3)
    field = rows(np.broadcast_to(field, (*outer, samples, 3)), samples, 3)
    dt = rows(np.broadcast_to(dt, (*outer, samples)), samples)
    least, u = np.empty(outer), np.empty((*outer, 3))
    _weiszfeld(along, field, dt, least.reshape(-1), u.reshape(-1, 3))
    return least, u


def useful_share(inclination: Numeric) -> Numeric:
    """A low estimate of `detumble_field`, as a share of the weakest field that the orbit meets.

    Near the equator the field keeps close to the orbit normal, and torquers cannot turn the
    spacecraft about it. The geomagnetic axis leans by under 11 degrees. The share stops at three
    quarters, which leaves a real law the headroom that it needs.
    """
    from_equator = np.arcsin(np.sin(inclination))
    return np.minimum(np.maximum(np.sin(from_equator - np.radians(11)), 0.1), 0.75)


def dumping_orbits(share: Numeric, turns_of_planet: Numeric) -> Numeric:
    """A high estimate of the orbits' worth of momentum that stays stored under steady dumping.

    ``share`` is from `useful_share`. Momentum along the field can only be dumped as the field
    turns, which near the equator it hardly does. It turns less still for a spacecraft that keeps
    pace with the planet, which turns ``turns_of_planet`` times in each orbit. The numbers
    are fitted from above to closed-loop flights under a steady torque, from 400 to 60,000 km.
    """
    keeping_pace = 3 * (1 - share) * np.minimum(turns_of_planet, 4) ** 2
    return 0.2 + 0.28 * (1 + keeping_pace) / share


def detumble_time(
    momentum: float, dipole: float, field: float, b_field_min: float, period: float
) -> float:
    """A long estimate of the time that a B-dot law takes to remove a tumble, in seconds.

    ``field`` is from `detumble_field` or `useful_share`. To the time at full dipole it
    adds a wait that no dipole shortens: the spin left along the field dies away only as the field
    turns, at a rate that goes with the square of the angle that it turns through.
    """
    return momentum / (dipole * field) + period * (1 + (b_field_min / field) ** 2)


@vector_kernel
def _weiszfeld(along: Array, field: Array, dt: Array, least: Array, found: Array) -> None:
    """The integral is convex in u. Each step goes towards the least of a quadratic above it."""
    for k in range(len(along)):
        x, y, z = ax, ay, az = along[k, 0], along[k, 1], along[k, 2]
        least[k], last_gain = math.inf, 0.0
        for step in range(MOST_ITERATIONS):
            total = xx = yy = zz = xy = xz = yz = 0.0
            for t in range(dt.shape[1]):
                bx, by, bz = field[k, t, 0], field[k, t, 1], field[k, t, 2]
                square = (y * bz - z * by) ** 2 + (z * bx - x * bz) ** 2 + (x * by - y * bx) ** 2
                total += dt[k, t] * math.sqrt(square)
                w = dt[k, t] / math.sqrt(square + SOFTENING * (bx * bx + by * by + bz * bz))
                xx, yy, zz = xx + w * bx * bx, yy + w * by * by, zz + w * bz * bz
                xy, xz, yz = xy + w * bx * by, xz + w * bx * bz, yz + w * by * bz
            gain = least[k] - total
            if gain > 0:
                least[k], found[k, 0], found[k, 1], found[k, 2] = total, x, y, z
            # From a u that lies along one sample's field, the gains start tiny and then grow.
            if not gain > min(SETTLED * total, last_gain):
                break
            last_gain = gain if step > 1 else 0.0  # the first step's length is set by `SOFTENING`

            # The quadratic's matrix, nudged so that it is never singular; its adjugate on `along`.
            trace = (1 + 2 * SOFTENING) * (xx + yy + zz)
            a, b, c = trace - xx, trace - yy, trace - zz
            ab, ac, bc = xy * c + xz * yz, xz * b + xy * yz, yz * a + xy * xz
            i = (b * c - yz * yz) * ax + ab * ay + ac * az
            j = ab * ax + (a * c - xz * xz) * ay + bc * az
            n = ac * ax + bc * ay + (a * b - xy * xy) * az
            scale = 1 / (i * ax + j * ay + n * az)
            x += OVERSHOOT * (scale * i - x)
            y += OVERSHOOT * (scale * j - y)
            z += OVERSHOOT * (scale * n - z)
