"""Vectors that depend on two directions which nobody knows, and the longest that they can be.

A *spread* is a 3 x 7 matrix ``[v | A | C]``. It stands for every vector ``v + A d + C c``, with
d the direction of the residual dipole and c that of the error in the centre of mass, both fixed in
the body. Torque is linear in both, so its integral is a spread too.
"""

import math

import numpy as np

from torquebudget.core.compiled import inlined, vector_kernel
from torquebudget.core.frames import ZERO, Array, Vector, norm

Symmetric = tuple[float, float, float, float, float, float]  # xx, yy, zz, xy, xz, yz
_TINY = 1e-150
_CLOSE_ENOUGH = 1e-5  # a ceiling that is this share above the best length is not worth a climb
_LEAST_REACH = 0.2  # of a term's size: with less, its ellipsoid would be long across u


def farthest(spreads: Array) -> tuple[Array, Array]:
    """The greatest length in each row of ``(rows, samples, 3, 7)``, and the ``(1, d, c)`` of it."""
    lengths, choices = np.empty(len(spreads)), np.empty((len(spreads), 7))
    _farthest(np.ascontiguousarray(spreads), np.empty(spreads.shape[1]), lengths, choices)
    return lengths, choices


def hardest(spread: Array, directions: Array, allowed: Array) -> Array:
    """The ``(1, d, c)`` that takes each of ``(rows, 3, 7)`` farthest beyond what is allowed.

    ``allowed`` is a length along each of a row's ``(rows, n, 3)`` directions.
    """
    choices = np.empty((len(spread), 7))
    _hardest(np.ascontiguousarray(spread[:, None]), directions, allowed, choices)
    return choices


def longest_with_cross(vector: Array, factor: Array, radius: float) -> Array:
    """The greatest length of ``vector + e x factor``, over all e of that radius."""
    size = norm(factor)
    square = np.einsum("...i,...i->...", vector, vector)
    along = np.einsum("...i,...i->...", vector, factor) / (size + _TINY)
    across = np.sqrt(np.maximum(square - along**2, 0))
    return np.asarray(np.sqrt(square + radius * size * (2 * across + radius * size)))


@vector_kernel
def _farthest(spreads: Array, rough: Array, lengths: Array, choices: Array) -> None:
    """The likeliest sample is climbed first, and another only if its ceilings are above that."""
    for row in range(len(spreads)):
        likeliest = 0
        for sample in range(len(rough)):
            rough[sample] = _rough_ceiling(spreads[row, sample])
            likeliest = sample if rough[sample] > rough[likeliest] else likeliest
        best, where, towards = 0.0, 0, ZERO
        for turn in range(len(rough)):
            sample = likeliest + turn
            if sample >= len(rough):  # round to the first
                sample -= len(rough)
            if not rough[sample] > best:
                continue
            v, a, c = _shape(spreads, row, sample)
            reached = towards
            for attempt in range(4):
                ceiling, start = _ceiling(v, a, c, reached)
                if ceiling <= (1 + _CLOSE_ENOUGH) * best:
                    break
                if attempt:
                    start = v if attempt == 1 else _leading(a if attempt == 2 else c)[1]
                length, reached = _climb(v, a, c, start, best)
                if length > best:
                    best, where, towards = length, sample, reached
        lengths[row] = best
        _push(spreads[row, where], towards, choices[row])


@vector_kernel
def _hardest(spreads: Array, directions: Array, allowed: Array, choices: Array) -> None:
    for row in range(len(spreads)):
        v, a, c = _shape(spreads, row, 0)
        most, towards = -1.0, ZERO
        for n in range(directions.shape[1]):
            u = directions[row, n, 0], directions[row, n, 1], directions[row, n, 2]
            of_v, of_a, of_c = _reaches(v, a, c, u)
            share = (of_v + of_a + of_c) / allowed[row, n]
            if share > most:
                most, towards = share, u
        _push(spreads[row, 0], towards, choices[row])


@inlined
def _push(spread: Array, u: Vector, choice: Array) -> None:
    """Write the ``(1, d, c)`` that takes a spread farthest along a line."""
    for j in range(7):
        choice[j] = u[0] * spread[0, j] + u[1] * spread[1, j] + u[2] * spread[2, j]
    for j in range(1, 7, 3):
        size = math.sqrt(choice[j] ** 2 + choice[j + 1] ** 2 + choice[j + 2] ** 2) + _TINY
        for k in range(j, j + 3):
            choice[k] *= math.copysign(1 / size, choice[0])
    choice[0] = 1.0


@inlined
def _shape(spreads: Array, row: int, sample: int) -> tuple[Vector, Symmetric, Symmetric]:
    """v, A A' and C C'."""
    s = spreads[row, sample]
    return (s[0, 0], s[1, 0], s[2, 0]), _gram(s, 1), _gram(s, 4)


@inlined
def _gram(s: Array, first: int) -> Symmetric:
    xx = yy = zz = xy = xz = yz = 0.0
    for j in range(3):
        x, y, z = s[0, first + j], s[1, first + j], s[2, first + j]
        xx, yy, zz = xx + x * x, yy + y * y, zz + z * z
        xy, xz, yz = xy + x * y, xz + x * z, yz + y * z
    return xx, yy, zz, xy, xz, yz


@inlined
def _reaches(v: Vector, a: Symmetric, c: Symmetric, u: Vector) -> Vector:
    """How far each of the three terms can reach along u, times the length of u."""
    return abs(u[0] * v[0] + u[1] * v[1] + u[2] * v[2]), _reach(a, u), _reach(c, u)


@inlined
def _reach(m: Symmetric, u: Vector) -> float:
    x, y, z = u
    crossed = m[3] * x * y + m[4] * x * z + m[5] * y * z
    return math.sqrt(abs(m[0] * x * x + m[1] * y * y + m[2] * z * z + 2 * crossed))


@inlined
def _rough_ceiling(s: Array) -> float:
    """No matrix stretches a unit vector beyond the root of the sum of its squares."""
    of_v = of_a = of_c = 0.0
    for i in range(3):
        of_v += s[i, 0] * s[i, 0]
        of_a += s[i, 1] * s[i, 1] + s[i, 2] * s[i, 2] + s[i, 3] * s[i, 3]
        of_c += s[i, 4] * s[i, 4] + s[i, 5] * s[i, 5] + s[i, 6] * s[i, 6]
    return math.sqrt(of_v) + math.sqrt(of_a) + math.sqrt(of_c)


@inlined
def _ceiling(v: Vector, a: Symmetric, c: Symmetric, u: Vector) -> tuple[float, Vector]:
    """The long axis of an ellipsoid that holds the spread: Cauchy and Schwarz, on three terms.

    Any sizes for the terms give such an ellipsoid. With these, it touches the spread along u.
    """
    x, y, z = v
    least = _LEAST_REACH * math.sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2]) or 1.0
    size_v, size_a, size_c = _reaches(v, a, c, u)
    size_v = max(size_v, least * math.sqrt(x * x + y * y + z * z)) + _TINY
    size_a = max(size_a, least * math.sqrt((a[0] + a[1] + a[2]) / 2)) + _TINY
    size_c = max(size_c, least * math.sqrt((c[0] + c[1] + c[2]) / 2)) + _TINY
    p, q, r = 1 / size_v, 1 / size_a, 1 / size_c
    value, axis = _leading((
        p * x * x + q * a[0] + r * c[0], p * y * y + q * a[1] + r * c[1],
        p * z * z + q * a[2] + r * c[2], p * x * y + q * a[3] + r * c[3],
        p * x * z + q * a[4] + r * c[4], p * y * z + q * a[5] + r * c[5],
    ))  # fmt: skip
    return math.sqrt(value * (size_v + size_a + size_c)), axis


@inlined
def _leading(m: Symmetric) -> tuple[float, Vector]:
    """The largest eigenvalue, within 1 % below, and its axis: from the matrix's 64th power."""
    scale = 1 / (m[0] + m[1] + m[2] + _TINY)
    xx, yy, zz = m[0] * scale, m[1] * scale, m[2] * scale
    xy, xz, yz = m[3] * scale, m[4] * scale, m[5] * scale
    for _ in range(6):
        xx, yy, zz, xy, xz, yz = (
            xx * xx + xy * xy + xz * xz, xy * xy + yy * yy + yz * yz, xz * xz + yz * yz + zz * zz,
            xx * xy + xy * yy + xz * yz, xx * xz + xy * yz + xz * zz, xy * xz + yy * yz + yz * zz,
        )  # fmt: skip
    value = m[0] * xx + m[1] * yy + m[2] * zz + 2 * (m[3] * xy + m[4] * xz + m[5] * yz)
    axis = (xx, xy, xz) if xx >= max(yy, zz) else (xy, yy, yz) if yy >= zz else (xz, yz, zz)
    return value / (xx + yy + zz + _TINY), axis


@inlined
def _climb(v: Vector, a: Symmetric, c: Symmetric, u: Vector, best: float) -> tuple[float, Vector]:
    """Go to the point of the spread that is farthest along u, and aim u at it, until it settles."""
    nudge = 1e-3 * (abs(u[0]) + abs(u[1]) + abs(u[2]))  # off any axis of symmetry
    x, y, z = u[0] + 0.3 * nudge, u[1] + 0.5 * nudge, u[2] + 0.7 * nudge
    length = 0.0
    for _ in range(200):
        ax, ay, az = _rim(a, x, y, z)
        cx, cy, cz = _rim(c, x, y, z)
        side = math.copysign(1.0, x * v[0] + y * v[1] + z * v[2])
        x, y, z = side * v[0] + ax + cx, side * v[1] + ay + cy, side * v[2] + az + cz
        before, length = length, math.sqrt(x * x + y * y + z * z)
        if length - before <= 1e-6 * length + 0.01 * max(best - length, 0.0):
            break
    return length, (x, y, z)


@inlined
def _rim(m: Symmetric, x: float, y: float, z: float) -> Vector:
    """The point of an ellipsoid that is farthest along a direction."""
    mx = m[0] * x + m[3] * y + m[4] * z
    my = m[3] * x + m[1] * y + m[5] * z
    mz = m[4] * x + m[5] * y + m[2] * z
    square = x * mx + y * my + z * mz
    seen = square > 1e-14 * (m[0] + m[1] + m[2]) * (x * x + y * y + z * z)
    scale = 1 / math.sqrt(square) if seen else 0.0
    return scale * mx, scale * my, scale * mz
