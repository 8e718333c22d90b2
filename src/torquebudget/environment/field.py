"""The Earth's magnetic field: IGRF-14 to degree 13, carried on in a straight line past 2030.

Each Cartesian component of the field is itself a sum of solid harmonics, one degree up, so the
sum needs no angles and has no trouble at the poles (Cunningham's method).
"""

from functools import cache
from math import comb, factorial, perm, sqrt
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torquebudget.core.errors import Check
from torquebudget.core.frames import Array
from torquebudget.environment.clock import FIRST_YEAR, new_year

REFERENCE_RADIUS_M = 6_371_200.0
LAST_MODEL_YEAR = 2030
# Currents in the magnetosphere add a field that IGRF lacks: this much in a strong storm.
EXTERNAL_FIELD_T = 100e-9
_EPOCHS = np.array([new_year(year) for year in range(FIRST_YEAR, LAST_MODEL_YEAR + 1, 5)])
_DEGREES = 15  # the field's harmonics run from degree 0 to 14
_DEGREE, _ORDER = np.tril_indices(_DEGREES)  # of each harmonic
_CHUNK = 140  # places summed at once. With more, OpenBLAS starts threads, which slow it down.


def field_fixed(position_fixed: Array, time: Array | float) -> Array:
    """The field in tesla, with it and the position in Earth-fixed axes."""
    places = np.asarray(position_fixed, dtype=float).reshape(-1, 3)
    times = (np.zeros(position_fixed.shape[:-1]) + time).ravel()
    spans = _EPOCHS[1:-1].searchsorted(times, side="right")
    field = np.empty(places.shape)
    for span in np.bincount(spans).nonzero()[0].tolist():
        (rows,) = (spans == span).nonzero()
        for first in range(0, len(rows), _CHUNK):
            chunk = rows[first : first + _CHUNK]
            sums = _harmonics(places.take(chunk, axis=0)).T @ _weights(span)
            since_epoch = times[chunk, None] - _EPOCHS[span]
            field[chunk] = sums[:, :3] + since_epoch * sums[:, 3:]
    return field.reshape(position_fixed.shape)


def extrapolation_checks(end: float) -> tuple[Check, ...]:
    """A note, if a mission that ends at the time ``end`` outlives the model."""
    if end <= _EPOCHS[-1]:
        return ()
    message = (
        f"IGRF-14 ends at the start of {LAST_MODEL_YEAR}. After that the magnetic field is "
        "extrapolated from its last secular variation."
    )
    return (Check("note", message),)


def _harmonics(places: Array) -> Array:
    """A column for each place: the real part of each solid harmonic, then each imaginary part.

    That of degree n and order m is (a / r)^(n + 1) P(z / r) ((x + iy) / r)^m, where a is the
    reference radius and P is the m-th derivative of the n-th Legendre polynomial.
    """
    inverse_radius = np.vecdot(places, places) ** -0.5
    direction = places * inverse_radius[:, None]
    nearness = REFERENCE_RADIUS_M * inverse_radius
    size = _legendre_derivatives() @ _powers(direction[:, 2], first=1.0)
    size *= _powers(nearness, first=nearness).take(_DEGREE, axis=0)
    around = _powers(direction[:, :2].view(complex)[:, 0], first=1.0)  # of x + iy
    harmonics = np.array([around.real, around.imag]).take(_ORDER, axis=1)
    harmonics *= size
    return harmonics.reshape(-1, len(places))


def _powers(base: NDArray[Any], first: Array | float) -> NDArray[Any]:
    """A row for each degree: ``first``, times ``base`` to the power of that degree."""
    factors = np.empty((_DEGREES, len(base)), base.dtype)
    factors[0], factors[1:] = first, base
    return np.multiply.accumulate(factors, out=factors)


@cache
def _legendre_derivatives() -> Array:
    """A row for each harmonic, with the coefficients of its P, from the lowest power up."""
    coefficients = np.zeros((len(_DEGREE), _DEGREES))
    for row, n, m in zip(coefficients, _DEGREE.tolist(), _ORDER.tolist(), strict=True):
        for j in range((n - m) // 2 + 1):  # by Rodrigues' formula
            row[n - m - 2 * j] = (-1) ** j * comb(n, j) * comb(2 * n - 2 * j, n) / 2**n
            row[n - m - 2 * j] *= perm(n - 2 * j, m)
    return coefficients


@cache
def _weights(span: int) -> Array:
    """What multiplies each of the `_harmonics`, in the field at an epoch and in its rate."""
    table = np.loadtxt(Path(__file__).parent / "data" / "igrf14.txt", encoding="ascii")
    length = _EPOCHS[span + 1] - _EPOCHS[span]
    weights = np.zeros((_DEGREES, _DEGREES, 2, 3), dtype=complex)  # by degree and order
    for degree, order, first, second in table[:, [0, 1, 2 + span, 3 + span]]:
        n, m = int(degree), abs(int(order))
        unnormalised = sqrt((2 if m else 1) * factorial(n - m) / factorial(n + m))
        term = np.array([first, (second - first) / length]) * 1e-9 * unnormalised
        term = term * (1 if order >= 0 else -1j)
        # Minus the gradient of one harmonic is three harmonics of the next degree.
        k = n - m
        weights[n + 1, m, :, 2] += (k + 1) * term
        weights[n + 1, m + 1, :, :2] += np.outer(term, [1, -1j]) * (0.5 if m else 1.0)
        if m:
            weights[n + 1, m - 1, :, :2] -= np.outer(term, [1, 1j]) * (k + 2) * (k + 1) / 2
    flat = weights[_DEGREE, _ORDER].reshape(-1, 6)
    return np.concatenate([flat.real, -flat.imag])
