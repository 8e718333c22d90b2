"""The air and the field at a place and a date, for spreadsheets and quick questions.

Places are geodetic: degrees of latitude and east longitude, and metres above WGS-84. Times are
on the clock of `clock.seconds_of`. Arguments broadcast.
"""

import erfa
import numpy as np
from numpy.typing import ArrayLike

from torquebudget.core.constants import WGS84_FLATTENING, WGS84_RADIUS_M
from torquebudget.core.frames import Array
from torquebudget.core.quantity import Numeric
from torquebudget.environment.atmosphere import air_at_degrees
from torquebudget.environment.field import field_fixed


def air_density(
    height_m: ArrayLike,
    latitude_deg: ArrayLike,
    longitude_deg: ArrayLike,
    time: ArrayLike,
    indices: Array,
) -> Array:
    """NRLMSISE-00's density, in kg/m3, at solar ``indices``: see `air_at`."""
    return air_at_degrees(time, longitude_deg, latitude_deg, height_m, indices).density


def field_strength(
    height_m: Numeric, latitude_deg: Numeric, longitude_deg: Numeric, time: Numeric
) -> Numeric:
    """IGRF-14's strength, in tesla."""
    heights = height_m + 0 * time  # a place for each time
    place = np.radians(longitude_deg), np.radians(latitude_deg), heights
    # The wrapper of this function takes longer than the function, to check a constant ellipsoid.
    position, _ = erfa.ufunc.gd2gce(WGS84_RADIUS_M, WGS84_FLATTENING, *place)
    field = field_fixed(position, time)
    return np.sqrt(np.vecdot(field, field))
