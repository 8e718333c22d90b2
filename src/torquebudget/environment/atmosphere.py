"""The upper air, from NRLMSISE-00.

pymsis is always given the indices, without which it would download them, and always asked for
version 0: its default, MSIS 2, is licensed for non-commercial use only.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from torquebudget.core.errors import InputError
from torquebudget.core.frames import Array
from torquebudget.environment.clock import datetimes_of

CEILING_M = 5_000e3  # above this the air pushes a thousand times less than sunlight
_LEAST_SPEED_RATIO = 0.5  # no orbit is this slow below the ceiling
BOLTZMANN = 1.380649e-23  # J/K
_DENSITY, _SPECIES, _TEMPERATURE = 0, slice(1, 9), 10  # columns of pymsis's result
_EACH_SPECIES = np.ones(8)  # a product with it sums short rows faster than `sum` does


class Air(NamedTuple):
    density: Array  # kg/m3
    temperature: Array  # K
    molecular_mass: Array  # kg, the mean

    @property
    def thermal_speed(self) -> Array:
        """The most probable speed of a molecule, which the speed ratio is measured against."""
        return np.sqrt(2 * BOLTZMANN * self.temperature / self.molecular_mass)


class AirExtremes(NamedTuple):
    """The extremes of the air over all places on a sphere, and all hours and seasons."""

    densest: Array  # kg/m3
    fastest: Array  # m/s, the thermal speed
    slowest: Array


class MeanAir(NamedTuple):
    """The air averaged round circular orbits, for each of several sets of indices."""

    heights: Array  # m above the equator's radius, each a fixed multiple of the last
    density: Array  # kg/m3, by indices, inclination (0, 45 and 90 degrees) and height
    thermal_speed: Array  # m/s, by indices and height


def speed_ratio(air_speed: ArrayLike, thermal_speed: Array) -> Array:
    """The speed through the air over the molecules' own.

    It is held above zero, which a geostationary spacecraft would reach, to keep the laws finite.
    """
    return np.asarray(np.maximum(np.divide(air_speed, thermal_speed), _LEAST_SPEED_RATIO))


def vacuum(shape: tuple[int, ...]) -> Air:
    """No air. The temperature and mass are those of hot hydrogen, to keep ratios finite."""
    air = Air(np.zeros(shape), np.empty(shape), np.empty(shape))
    air.temperature.fill(1000.0)
    air.molecular_mass.fill(1.67e-27)
    return air


def air_at(
    time: ArrayLike, longitude: ArrayLike, latitude: ArrayLike, height: ArrayLike, indices: Array
) -> Air:
    """The air at geodetic places. ``indices`` is ``(..., 3)``: F10.7, its mean, and Ap."""
    return air_at_degrees(time, np.degrees(longitude), np.degrees(latitude), height, indices)


def air_at_degrees(
    time: ArrayLike, east_deg: ArrayLike, north_deg: ArrayLike, height: ArrayLike, indices: Array
) -> Air:
    """As `air_at`, with the angles in the model's own unit."""
    given = time, east_deg, north_deg, height, indices[..., 0], indices[..., 1], indices[..., 2]
    columns = np.empty((len(given), *np.broadcast(*given).shape))
    for number, values in enumerate(given):
        columns[number] = values
    inside = columns[3] <= CEILING_M
    air = vacuum(inside.shape)
    when, east, north, up, f107, f107a, ap = columns[:, inside]
    if not len(when):
        return air

    import pymsis

    place = east, north, up / 1e3
    result = pymsis.calculate(datetimes_of(when), *place, f107, f107a, ap[:, None], version=0)
    result = result.astype(float)
    density, temperature = result[:, _DENSITY], result[:, _TEMPERATURE]
    is_sound = (np.minimum(density, temperature) > 0) & np.isfinite(density)
    if np.count_nonzero(is_sound) < len(is_sound):
        raise InputError(
            "NRLMSISE-00 breaks down at this height with these solar indices. "
            "Give a lower Ap, or name an activity: low, mean or high."
        )
    air.density[inside] = density
    air.temperature[inside] = temperature
    air.molecular_mass[inside] = density / result[:, _SPECIES].dot(_EACH_SPECIES)
    return air
