"""Directions and flows as a caller gives them, checked and put as `Surfaces` takes them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from torquebudget.core.errors import InputError, quoted
from torquebudget.core.frames import Array, norm, unit

# With no orbit to say otherwise, the air is atomic oxygen at 1000 K and the walls are at 300 K.
THERMAL_SPEED = 1019.5  # m/s, the most probable
WALL_OVER_AIR = 0.3
_STAND_IN = np.array([THERMAL_SPEED, 0, 0])  # for a velocity of zero, which gets no pressure


def _numbers(name: str, value: ArrayLike) -> Array:
    try:
        array = np.asarray(value)
    except ValueError:  # rows of different lengths
        array = np.asarray(None)
    if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise InputError(f"{name} must be finite numbers; got {quoted(value)}.")
    return array.astype(float)


def in_range(name: str, value: ArrayLike, least: float, most: float, hint: str = "") -> Array:
    if isinstance(value, float) and least <= value <= most:
        return np.asarray(value)
    array = _numbers(name, value)
    if (outside := array[(array < least) | (array > most)]).size:
        got = f"{name} must be from {least:g} to {most:g}; got {outside[0]:g}."
        raise InputError(f"{got} {hint}".strip())
    return array


def vectors(name: str, value: ArrayLike) -> Array:
    array = _numbers(name, value)
    if array.shape[-1:] != (3,):
        raise InputError(f"{name} must be three numbers, or rows of three; got {quoted(value)}.")
    return array


def directions(name: str, value: ArrayLike) -> Array:
    """Unit vectors, from vectors of any length but zero."""
    array = vectors(name, value)
    largest = abs(array).max(axis=-1, keepdims=True)
    if not largest.all():
        raise InputError(f"{name} has no direction: its three numbers are all zero.")
    return unit(array / largest)


class Stream(NamedTuple):
    direction: Array
    pressure: Array  # dynamic, in Pa
    speed_ratio: Array
    wall_over_air: Array


def stream(
    velocity: ArrayLike,
    rho: ArrayLike,
    speed_ratio: ArrayLike | None = None,
    wall_over_air: ArrayLike = WALL_OVER_AIR,
) -> Stream:
    """From the spacecraft's velocity relative to the air, in m/s, and the density in kg/m3."""
    given = vectors("velocity", velocity)
    is_moving = np.asarray(given.any(axis=-1))
    moving = np.where(is_moving[..., None], given.clip(-1e99, 1e99), _STAND_IN)
    hint = "Give the velocity through the air in m/s, such as 7500,0,0."
    speed = in_range("the speed", norm(moving), 100, 1e5, hint)
    density = in_range("rho", rho, 0, 1e-3, "Give it in kg/m3: about 3e-12 at 400 km.")
    ratio = speed / THERMAL_SPEED if speed_ratio is None else speed_ratio
    ratio = in_range("speed_ratio", ratio, 0.05, 1000, "It is about 7 in low orbit.")
    wall = in_range("wall_over_air_temperature", wall_over_air, 0, 100)
    try:
        np.broadcast(speed, density, ratio, wall)
    except ValueError:
        raise InputError("give one density and speed ratio, or one for each velocity.") from None
    return Stream(moving / speed[..., None], density * speed**2 / 2 * is_moving, ratio, wall)
