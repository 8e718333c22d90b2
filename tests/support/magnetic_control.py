"""Magnetic control laws flown along ppigrf's field. Nothing here comes from the package."""

from datetime import datetime
from functools import cache
from typing import NamedTuple

import numba
import numpy as np
import ppigrf

MU = 3.986004418e14
EARTH_RATE = 7.292115e-5
SAMPLES = 60  # an orbit


class Track(NamedTuple):
    field: np.ndarray  # T, inertial, (orbits, SAMPLES, 3)
    nadir_attitude: np.ndarray  # inertial from orbit frame, (orbits, SAMPLES, 3, 3)
    step: float

    @property
    def period(self):
        return self.step * SAMPLES


@cache
def circular_track(inclination_deg, orbits, radius=6778e3, date=datetime(2025, 1, 1)):
    motion, tilt = np.sqrt(MU / radius**3), np.radians(inclination_deg)
    step = 2 * np.pi / motion / SAMPLES
    time = (np.arange(orbits * SAMPLES) + 0.5) * step
    node, ahead = np.array([1.0, 0, 0]), np.array([0, np.cos(tilt), np.sin(tilt)])
    up = np.outer(np.cos(motion * time), node) + np.outer(np.sin(motion * time), ahead)
    ascension = np.arctan2(up[:, 1], up[:, 0])
    east = np.column_stack([-np.sin(ascension), np.cos(ascension), 0 * time])
    colatitude, longitude = np.degrees([np.arccos(up[:, 2]), ascension - EARTH_RATE * time])
    parts = ppigrf.igrf_gc(radius / 1e3, colatitude, longitude, date)
    axes = (up, np.cross(east, up), east)
    field = 1e-9 * sum(part[0][:, None] * axis for part, axis in zip(parts, axes, strict=True))
    normal = np.broadcast_to(np.cross(node, ahead), up.shape)
    attitude = np.stack([np.cross(normal, up), -normal, -up], axis=-1)
    return Track(field.reshape(orbits, -1, 3), attitude.reshape(orbits, -1, 3, 3), step)


def wheel_peaks(track, torque_inertial, dipoles):
    """The most that the wheels hold in each orbit, for each rating of three nadir-fixed torquers.

    The command is along ``h x B``, and is scaled down when any torquer would pass its rating.
    """
    stored = np.zeros((len(dipoles), 3))
    sizes = []
    attitudes = track.nadir_attitude.reshape(-1, 3, 3)
    fields = track.field.reshape(-1, 3)
    cross_fields = np.cross(np.eye(3), fields[:, None])  # v @ each is v x its field
    for field, cross_field, attitude in zip(fields, cross_fields, attitudes, strict=True):
        command = stored @ cross_field / (field @ field) / (2 * track.step)
        command /= np.maximum(1, np.abs(command @ attitude).max(axis=1) / dipoles)[:, None]
        stored = stored + track.step * (torque_inertial + command @ cross_field)
        sizes.append(stored)
    return np.linalg.norm(sizes, axis=-1).reshape(len(track.field), SAMPLES, -1).max(axis=1)


def smallest_bounding_dipole(track, torque_inertial):
    """The least rating, to 3 %, at which the wheels hold no more late in the run than early."""
    dipoles = np.linalg.norm(torque_inertial) / 6e-5 * 1.03 ** np.arange(160)
    peaks = wheel_peaks(track, torque_inertial, dipoles)
    third = len(peaks) // 3
    growing = peaks[-third:].max(axis=0) > 1.1 * peaks[-2 * third : -third].max(axis=0)
    assert growing[0], "the search must start from a dipole that fails"
    return dipoles[np.flatnonzero(growing)[-1] + 1]


def b_dot_time(track, moments, rate, dipole):
    """Seconds until B-dot has the rate under three turns an orbit; it cannot get far below two."""
    motion = 2 * np.pi / track.period
    gain = 4 * motion * min(moments)
    field = track.field.reshape(-1, 3)
    return _fly_b_dot(
        field,
        track.step,
        tuple(np.eye(3)),
        np.array(moments),
        np.array(rate),
        dipole,
        gain,
        3 * motion,
    )


@numba.njit(cache=True)
def _fly_b_dot(fields, spacing, axes, moments, rate, dipole, gain, goal):
    step = 0.5
    x, y, z = axes  # the inertial axes, in body components
    momentum = moments * rate
    before = fields[0]
    for count in range(int((len(fields) - 1) * spacing / step)):
        sample, part = divmod(count * step / spacing, 1.0)
        inertial = (1 - part) * fields[int(sample)] + part * fields[int(sample) + 1]
        field = inertial[0] * x + inertial[1] * y + inertial[2] * z
        command = -gain * (field - before) / step / (field * field).sum()
        torque = _cross(np.minimum(np.maximum(command, -dipole), dipole), field)
        before = field
        # The midpoint rule, with each vector turned exactly so that it keeps its length.
        rate = _seen_after(momentum, momentum / moments * step / 2) / moments
        turn = rate * step
        momentum = _seen_after(momentum, turn) + torque * step
        x, y, z = _seen_after(x, turn), _seen_after(y, turn), _seen_after(z, turn)
        if (rate * rate).sum() < goal**2:
            return count * step
    return np.inf


@numba.njit(cache=True)
def _seen_after(vector, turn):
    """A fixed vector's components after the body has turned (Cayley's formula)."""
    swing = _cross(vector, turn)
    return vector + (swing + _cross(swing, turn) / 2) / (1 + (turn * turn).sum() / 4)


@numba.njit(cache=True)
def _cross(a, b):
    """Numba takes seconds to compile np.cross."""
    x, y, z = a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
    return np.array((x, y, z))
