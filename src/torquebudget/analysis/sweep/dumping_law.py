"""The cross-product law that the sizing assumes, flown along a course that is already known."""

import math
from typing import NamedTuple

import numpy as np

from torquebudget.analysis.actuators.torquers import DUMP_DONE_SHARE
from torquebudget.core.climbing import Indices
from torquebudget.core.compiled import vector_kernel
from torquebudget.core.frames import Array


class Peaks(NamedTuple):
    """The most that any of some flights met."""

    stored: float  # by the wheels
    excess: float  # the momentum that a dump works on
    torque: float  # of the wheels
    torque_without_dump: float


class Course(NamedTuple):
    """A row for each sample, with vectors in inertial axes."""

    time: Array
    impulse: Array
    torque: Array  # less what the body's own turn takes
    rate: Array
    own_momentum: Array  # the body's
    aim: Array  # the whole spacecraft's momentum that a dump works towards
    field: Array
    gain: Array  # the torque that is asked for each N m s across the field

    def flown(self, starts: Indices, ends: Indices, interval: float, dipole: float) -> Peaks:
        """Flights from each of the samples ``starts`` to its end.

        A dump starts at each multiple of the interval, and lasts until little is left of what it
        found. An infinite dipole stands for a prompt dump.
        """
        peaks = np.empty(len(Peaks._fields))
        _fly(*self, starts, ends, float(interval), float(dipole), peaks)
        return Peaks(*peaks.tolist())


@vector_kernel
def _fly(
    time: Array, impulse: Array, torque: Array, rate: Array, own: Array, aim: Array, field: Array,
    gain: Array, starts: Indices, ends: Indices, interval: float, dipole: float, peaks: Array,
) -> None:  # fmt: skip
    """(x, y, z) is the whole spacecraft's momentum. Sizes are kept as squares until the end."""
    stored = most_excess = with_dump = without_dump = 0.0
    for number in range(len(starts)):
        first, share = starts[number], number % 2  # every other flight starts from rest
        x, y, z = share * aim[first, 0], share * aim[first, 1], share * aim[first, 2]
        next_dump, dumping, most = time[first] + interval, False, 0.0
        for t in range(np.uint32(first), np.uint32(ends[number])):
            ex, ey, ez = x - aim[t, 0], y - aim[t, 1], z - aim[t, 2]
            excess = ex * ex + ey * ey + ez * ez
            if time[t] >= next_dump - 1e-6 * interval:
                next_dump += interval * (1 + max(time[t] - next_dump, 0.0) // interval)
                dumping, most = True, most if dumping else 0.0
            most, most_excess = max(most, excess), max(most_excess, excess)
            dumping = dumping and excess > DUMP_DONE_SHARE**2 * most

            step, dx, dy, dz = time[t + 1] - time[t], 0.0, 0.0, 0.0
            if dumping and dipole == math.inf:
                dx, dy, dz, dumping = -ex / step, -ey / step, -ez / step, False
            elif dumping:
                bx, by, bz = field[t, 0], field[t, 1], field[t, 2]
                square = bx * bx + by * by + bz * bz + 1e-300
                along = (ex * bx + ey * by + ez * bz) / square
                dx, dy, dz = along * bx - ex, along * by - ey, along * bz - ez
                across = math.sqrt(dx * dx + dy * dy + dz * dz) + 1e-300
                pull = min(gain[t], 1 / step, dipole * math.sqrt(square) / across)
                dx, dy, dz = pull * dx, pull * dy, pull * dz

            wx, wy, wz = rate[t, 0], rate[t, 1], rate[t, 2]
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
    for place, square in enumerate((stored, most_excess, with_dump, without_dump)):
        peaks[place] = math.sqrt(square)
