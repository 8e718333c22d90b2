"""Force and torque on flat patches, from light and from free-molecular flow.

Both laws take a direction towards the source for each result, and the span of patches that it
acts on. They return blocks of wrenches: force, then torque about the origin of the centroids.
"""

import math
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np

from torquebudget.core.compiled import inlined, vector_kernel
from torquebudget.core.frames import Array, Vector
from torquebudget.surfaces.patches import Patches
from torquebudget.surfaces.shapes import Indices

Wrench = tuple[float, float, float, float, float, float]

NO_WRENCH: Wrench = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
EDGE_ON = 1e-12  # the cosine below which a face is not lit
ROOT_PI = math.sqrt(math.pi)
# Molecules reach a face that is edge-on to the flow by their thermal motion, at a mean slope of
# sqrt(pi) / 2s. This is that slope for a speed ratio of 6.
THERMAL_SLOPE = 0.15
# Beyond 6, exp(-g^2) and erfc(-g) are at their limits to the last bit.
_REACH, _PER_UNIT = 6, 1024
_NEAR = 0.25  # the distance between two unit vectors that lie together


class Law(Protocol):
    @property
    def blocks(self) -> int:
        """How many wrenches it gives for each direction."""

    @property
    def least_cosine(self) -> float:
        """How its shadows are cast; see `Shadows`."""

    def rows(self, chosen: slice) -> "Law":
        """The law for some of the directions."""

    def __call__(self, directions: Array, patches: Patches, spans: Indices) -> Array:
        """``(q, blocks, 6)`` from ``(q, 3)`` directions and ``(q, 2)`` first and end rows."""


class PlateLaw(NamedTuple):
    """F = -A cos [a s + (b cos + c) n] for each pascal, with s towards the source.

    The optical plate law, the cannonball law and the cosine law of drag all have this form.
    """

    coefficients: Array  # (blocks, faces, 3): a, b and c
    least_cosine: float = 0.0

    @property
    def blocks(self) -> int:
        return len(self.coefficients)

    def rows(self, chosen: slice) -> "PlateLaw":
        return self

    def __call__(self, directions: Array, patches: Patches, spans: Indices) -> Array:
        out = np.empty((len(directions), self.blocks, 6))
        lit = np.empty((12, len(patches.face)))
        _plate(directions, patches.rows, patches.face, spans, self.coefficients, lit, out)
        return out


class SentmanLaw(NamedTuple):
    """Diffuse re-emission, for each pascal of dynamic pressure.

    Each speed ratio s gives two blocks: that of the arriving molecules, and that of the leaving
    ones, which is to be multiplied by sqrt(Tr / T) / s.
    """

    speed_ratios: Array  # (1, k) for all directions alike, or (q, k)
    least_cosine: float = THERMAL_SLOPE

    @property
    def blocks(self) -> int:
        return 2 * int(self.speed_ratios.shape[1])

    def rows(self, chosen: slice) -> "SentmanLaw":
        return self if len(self.speed_ratios) == 1 else SentmanLaw(self.speed_ratios[chosen])

    def __call__(self, directions: Array, patches: Patches, spans: Indices) -> Array:
        out = np.zeros((len(directions), self.blocks, 6))
        _sentman(directions, patches.rows, spans, self.speed_ratios, _bells_and_steps(), out)
        return out


class ByOwner(NamedTuple):
    """A law whose blocks are given for the faces of each owner in turn."""

    law: Law
    owner: Indices  # of each face

    @property
    def blocks(self) -> int:
        return self.law.blocks * (int(self.owner.max()) + 1)

    @property
    def least_cosine(self) -> float:
        return self.law.least_cosine

    def rows(self, chosen: slice) -> "ByOwner":
        return ByOwner(self.law.rows(chosen), self.owner)

    def __call__(self, directions: Array, patches: Patches, spans: Indices) -> Array:
        shares = []
        for owner in range(self.owner.max() + 1):
            own = self.owner[patches.face] == owner
            kept_before = np.concatenate([[0], np.cumsum(own)])
            shares.append(self.law(directions, patches.where(own), kept_before[spans]))
        return np.concatenate(shares, axis=1)


@inlined
def _pushed(wrench: Wrench, at: Vector, x: float, y: float, z: float) -> Wrench:
    """With a force at a point, against this vector."""
    fx, fy, fz, tx, ty, tz = wrench
    i, j, k = at
    return fx - x, fy - y, fz - z, tx - j * z + k * y, ty - k * x + i * z, tz - i * y + j * x


@vector_kernel
def _plate(
    directions: Array, rows: Array, face: Indices, spans: Indices, coefficients: Array,
    lit: Array, out: Array,
) -> None:  # fmt: skip
    """The patches that may be lit are listed once for each run of directions that lie together.

    Each has a column of ``lit``: n, its centroid r, r x n, and its area times a, b and c.
    """
    first = 0
    while first < len(directions):
        end = first + 1
        while end < len(directions) and _lie_together(directions, spans, first, end):
            end += 1
        sx, sy, sz = directions[first, 0], directions[first, 1], directions[first, 2]
        for block in range(len(coefficients)):
            count = 0
            for i in range(spans[first, 0], spans[first, 1]):
                nx, ny, nz = rows[i, 0], rows[i, 1], rows[i, 2]
                if nx * sx + ny * sy + nz * sz > -_NEAR:
                    x, y, z = rows[i, 3], rows[i, 4], rows[i, 5]
                    moment = y * nz - z * ny, z * nx - x * nz, x * ny - y * nx
                    for c in range(3):
                        lit[c, count], lit[3 + c, count] = rows[i, c], rows[i, 3 + c]
                        lit[6 + c, count] = moment[c]
                        lit[9 + c, count] = rows[i, 6] * coefficients[block, face[i], c]
                    count += 1
            for q in range(first, end):
                wrench = _on_lit(lit, count, directions[q, 0], directions[q, 1], directions[q, 2])
                for c in range(6):
                    out[q, block, c] = wrench[c]
        first = end


@inlined
def _lie_together(directions: Array, spans: Indices, p: int, q: int) -> bool:
    apart = 0.0
    for c in range(3):
        apart += (directions[p, c] - directions[q, c]) ** 2
    return bool(apart < _NEAR**2 and spans[p, 0] == spans[q, 0] and spans[p, 1] == spans[q, 1])


@inlined
def _on_lit(lit: Array, count: int, sx: float, sy: float, sz: float) -> Wrench:
    """The forces along s are summed first, with their centre, and those along each normal apart."""
    along = x = y = z = fx = fy = fz = tx = ty = tz = 0.0
    for i in range(count):
        cosine = lit[0, i] * sx + lit[1, i] * sy + lit[2, i] * sz
        cosine = cosine if cosine > EDGE_ON else 0.0
        own, push = cosine * lit[9, i], cosine * (lit[10, i] * cosine + lit[11, i])
        along, x, y, z = along + own, x + own * lit[3, i], y + own * lit[4, i], z + own * lit[5, i]
        fx, fy, fz = fx + push * lit[0, i], fy + push * lit[1, i], fz + push * lit[2, i]
        tx, ty, tz = tx + push * lit[6, i], ty + push * lit[7, i], tz + push * lit[8, i]
    return (
        -fx - along * sx, -fy - along * sy, -fz - along * sz,
        z * sy - y * sz - tx, x * sz - z * sx - ty, y * sx - x * sy - tz,
    )  # fmt: skip


@cache
def _bells_and_steps() -> Array:
    g = np.linspace(-_REACH, _REACH, 2 * _REACH * _PER_UNIT + 1)
    return np.column_stack([np.exp(-g * g), list(map(math.erfc, -g))])


@inlined
def _bell_and_step(g: float, known: Array) -> tuple[float, float]:
    """exp(-g^2) and erfc(-g) to 1e-13, by Taylor's series about the nearest known value."""
    held = g if abs(g) < _REACH else math.copysign(_REACH, g)
    node = np.uint32((held + _REACH) * _PER_UNIT + 0.5)
    at = node / _PER_UNIT - _REACH
    h, bend = held - at, 2 * at * at - 1
    bell = 1 + h * (-2 * at + h * (bend + h * at * (4 - 2 * bend) / 3))
    rise = 2 / ROOT_PI * h * (1 + h * (-at + h * bend / 3))
    return known[node, 0] * bell, known[node, 1] + known[node, 0] * rise


@vector_kernel
def _sentman(
    directions: Array, rows: Array, spans: Indices, ratios: Array, known: Array, out: Array
) -> None:
    for q in range(len(directions)):
        vx, vy, vz = directions[q, 0], directions[q, 1], directions[q, 2]
        for k in range(ratios.shape[1] if spans[q, 1] > spans[q, 0] else 0):
            s = ratios[q if len(ratios) > 1 else 0, k]
            thermal, pressure = 1 / (ROOT_PI * s), 1 / (2 * s * s)
            arriving = leaving = NO_WRENCH
            for i in range(np.uint64(spans[q, 0]), np.uint64(spans[q, 1])):
                nx, ny, nz = rows[i, 0], rows[i, 1], rows[i, 2]
                at, area = (rows[i, 3], rows[i, 4], rows[i, 5]), rows[i, 6]
                cosine = nx * vx + ny * vy + nz * vz
                bell, step = _bell_and_step(s * cosine, known)
                flux, static = area * (bell * thermal + cosine * step), area * step * pressure
                x, y, z = flux * vx + static * nx, flux * vy + static * ny, flux * vz + static * nz
                arriving = _pushed(arriving, at, x, y, z)
                leaving = _pushed(leaving, at, flux * nx, flux * ny, flux * nz)
            for c in range(6):
                out[q, 2 * k, c], out[q, 2 * k + 1, c] = arriving[c], ROOT_PI / 2 * leaving[c]
