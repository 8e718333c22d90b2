"""Shadows on a large mesh, by a ray from each sample through a tree of bounding boxes.

The cost goes with the number of samples, and only with the logarithm of the number of triangles.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from torquebudget.compiled import inlined, vector_kernel
from torquebudget.frames import Array, Vector, dot
from torquebudget.surfaces.geometry import COINCIDENT, Geometry
from torquebudget.surfaces.patches import AREA, AT_REST, BETWEEN_GROUPS, CENTROID, NORMAL, Patches
from torquebudget.surfaces.samples import ASKEW, Samples
from torquebudget.surfaces.shapes import Indices, Mask, vector_area
from torquebudget.surfaces.tables import lattice

LEAF = 4  # triangles, at most


class Forest(NamedTuple):
    """A balanced tree for each group. Node k, counted from 1, has children 2k and 2k + 1."""

    boxes: Array  # (nodes, 6): least and greatest corner
    triangles: Array  # (n, 3, 4): planes whose heights are the depth and two corners' weights
    body: Indices  # (n,)
    trees: Indices  # (groups, 4): first box, number of leaves, first triangle, triangles to a leaf


def _leaf_order(centres: Array, leaves: int, size: int) -> Indices:
    """Split in halves along the longest side, again and again. Some triangles come twice."""
    order = np.arange(leaves * size) * len(centres) // (leaves * size)
    for level in range(leaves.bit_length() - 1):
        cells = centres.T[:, order].reshape(3, 2**level, -1)
        along = cells[np.ptp(cells, axis=2).argmax(axis=0), np.arange(2**level)]
        halves = np.argpartition(along, along.shape[1] // 2, axis=1)
        order = np.take_along_axis(order.reshape(along.shape), halves, axis=1).ravel()
    return order


def _planes(triangles: Array, normal: Array) -> Array:
    a, b, c = np.moveaxis(triangles, 1, 0)
    scale = 2 * dot(vector_area(triangles), normal)[:, None]
    slopes = np.stack([normal, np.cross(c - a, normal) / scale, np.cross(normal, b - a) / scale], 1)
    return np.concatenate([slopes, -dot(slopes, a[:, None])[..., None]], axis=2)


def plant(geometry: Geometry) -> Forest:
    triangles, face = geometry.triangles
    margin = 10 * COINCIDENT * geometry.size_m
    boxes, chosen, trees = [np.zeros((0, 6))], [np.zeros(0, dtype=np.int64)], []
    for group in geometry.groups:
        own = np.flatnonzero(geometry.group[face] == group)
        leaves = 1 << (max(len(own) - 1, 0) // LEAF).bit_length()
        size = -(-len(own) // leaves)
        trees.append([sum(map(len, boxes)), leaves, sum(map(len, chosen)), size])
        if size == 0:
            continue
        chosen.append(own[_leaf_order(triangles[own].mean(axis=1), leaves, size)])
        corners = triangles[chosen[-1]].reshape(leaves, -1, 3)
        levels = [np.hstack([corners.min(axis=1) - margin, corners.max(axis=1) + margin])]
        while len(levels[0]) > 1:
            pairs = levels[0].reshape(-1, 2, 6)
            levels.insert(0, np.hstack([pairs[..., :3].min(axis=1), pairs[..., 3:].max(axis=1)]))
        boxes += [levels[0], *levels]  # with a spare row 0
    order = np.concatenate(chosen)
    planes = _planes(triangles[order], geometry.normal[face[order]])
    return Forest(np.concatenate(boxes), planes, geometry.body[face[order]], np.array(trees))


@dataclass(frozen=True, eq=False)
class Caster:
    """The shadows on some samples; see `Shadows`."""

    geometry: Geometry
    forest: Forest
    samples: Samples

    @property
    def receivers(self) -> int:
        return len(self.samples.points)

    def _dark(
        self, directions: Array, turns: Array, group: int, least_cosine: float, asked: Mask
    ) -> tuple[Indices, Indices]:
        """The direction and the sample of each ray that is stopped, in order of direction."""
        geometry, (rows, face) = self.geometry, self.samples.patches
        groups, apart = geometry.group[face], group == BETWEEN_GROUPS
        chosen = np.flatnonzero(asked & (geometry.sides[face] > 0) & ((groups == group) | apart))
        dark = np.zeros((len(directions), len(chosen)), dtype=np.bool_)
        boxes, planes, body, trees = self.forest
        _cast(
            directions, turns, apart, least_cosine, COINCIDENT * geometry.size_m,
            chosen, rows, self.samples.points, groups, geometry.body[face], geometry.pivots,
            boxes, planes, body, trees, dark,
        )  # fmt: skip
        direction, sample = np.divmod(np.flatnonzero(dark), max(len(chosen), 1))
        return direction, chosen[sample]

    def __call__(
        self, directions: Array, turns: Array, group: int, least_cosine: float
    ) -> tuple[Patches, Indices]:
        direction, sample = self._dark(directions, turns, group, least_cosine, np.array(True))
        rows, face = dark = self.samples.patches.where(sample)
        rows[:, AREA] *= -1
        if group == BETWEEN_GROUPS:
            groups = self.geometry.group[face]
            turn, pivot = turns[direction, groups], self.geometry.pivots[groups]
            rows[:, NORMAL] = dot(turn, rows[:, None, NORMAL])
            rows[:, CENTROID] = pivot + dot(turn, (rows[:, CENTROID] - pivot)[:, None])
        return dark, np.searchsorted(direction, np.arange(len(directions) + 1))

    def hidden(self) -> Mask:
        """The samples that no ray reaches, along their normal or from anywhere else tried."""
        hidden = np.ones(len(self.samples.points), dtype=np.bool_)
        for direction in [np.zeros(3), *np.unique(lattice(4), axis=0) @ ASKEW]:
            # With no direction, every ray is tilted all the way to its normal.
            ahead = hidden & (self.samples.patches.rows[:, NORMAL] @ direction >= 0)
            hidden &= ~ahead
            for group in self.geometry.groups:
                hidden[self._dark(direction[None], AT_REST, group, 0.05, ahead)[1]] = True
        return hidden


@inlined
def _height(planes: Array, t: int, k: int, v: Vector) -> float:
    return float(planes[t, k, 0] * v[0] + planes[t, k, 1] * v[1] + planes[t, k, 2] * v[2])


@inlined
def _leaves_by(planes: Array, t: int, origin: Vector, ray: Vector, least_depth: float) -> bool:
    """Whether the ray passes out through the triangle: any that meets a surface does, somewhere."""
    cosine, depth = _height(planes, t, 0, ray), -planes[t, 0, 3] - _height(planes, t, 0, origin)
    if not ((cosine > 0) & (depth > least_depth)):
        return False
    reach = depth / cosine
    point = origin[0] + reach * ray[0], origin[1] + reach * ray[1], origin[2] + reach * ray[2]
    i = _height(planes, t, 1, point) + planes[t, 1, 3]
    j = _height(planes, t, 2, point) + planes[t, 2, 3]
    return bool((i >= 0) & (j >= 0) & (i + j <= 1))


@inlined
def _blocked(
    origin: Vector, ray: Vector, own_body: int, tolerance: float, group: int,
    boxes: Array, planes: Array, body: Indices, trees: Indices,
) -> bool:  # fmt: skip
    x, y, z = origin
    per_x, per_y, per_z = 1 / (ray[0] + 1e-300), 1 / (ray[1] + 1e-300), 1 / (ray[2] + 1e-300)
    # The columns of a box's sides that the ray comes to first, and last.
    near_x, far_x = (np.uint8(0), np.uint8(3)) if per_x > 0 else (np.uint8(3), np.uint8(0))
    near_y, far_y = (np.uint8(1), np.uint8(4)) if per_y > 0 else (np.uint8(4), np.uint8(1))
    near_z, far_z = (np.uint8(2), np.uint8(5)) if per_z > 0 else (np.uint8(5), np.uint8(2))
    first_box, leaves, size = trees[group, 0], trees[group, 1], trees[group, 3]
    node = 1 if size else 0
    while node:
        b = np.uint64(first_box + node)
        x0, x1 = (boxes[b, near_x] - x) * per_x, (boxes[b, far_x] - x) * per_x
        y0, y1 = (boxes[b, near_y] - y) * per_y, (boxes[b, far_y] - y) * per_y
        z0, z1 = (boxes[b, near_z] - z) * per_z, (boxes[b, far_z] - z) * per_z
        enters, exits = max(max(x0, y0), max(z0, 0.0)), min(min(x1, y1), z1)
        if enters <= exits:
            if node < leaves:
                node *= 2
                continue
            for k in range(size):
                t = trees[group, 2] + (node - leaves) * size + k
                least_depth = -tolerance if body[t] > own_body else tolerance
                if _leaves_by(planes, t, origin, ray, least_depth):
                    return True
        node = (node + 1) // ((node + 1) & -(node + 1))  # up past finished branches, and across
        if node == 1:
            break
    return False


@inlined
def _moved(
    v: Vector, point: float, back: bool, turns: Array, q: int, g: int, pivots: Array
) -> Vector:
    """A vector (``point`` 0) or a point (1) of group g taken from rest to its place, or back."""
    if g == 0:
        return v
    px, py, pz = point * pivots[g, 0], point * pivots[g, 1], point * pivots[g, 2]
    x, y, z = v[0] - px, v[1] - py, v[2] - pz
    xy, xz, yz = turns[q, g, 0, 1], turns[q, g, 0, 2], turns[q, g, 1, 2]
    yx, zx, zy = turns[q, g, 1, 0], turns[q, g, 2, 0], turns[q, g, 2, 1]
    if back:
        xy, xz, yz, yx, zx, zy = yx, zx, zy, xy, xz, yz
    return (
        px + turns[q, g, 0, 0] * x + xy * y + xz * z,
        py + yx * x + turns[q, g, 1, 1] * y + yz * z,
        pz + zx * x + zy * y + turns[q, g, 2, 2] * z,
    )


@vector_kernel
def _cast(
    directions: Array, turns: Array, apart: bool, least_cosine: float,
    tolerance: float, asked: Indices, samples: Array, points: Array,
    groups: Indices, bodies: Indices, pivots: Array,
    boxes: Array, planes: Array, body: Indices, trees: Indices,
    out: Mask,
) -> None:  # fmt: skip
    # One sample's rays take much the same path through the tree, so they are cast together.
    for a in range(len(asked)):
        s = asked[a]
        own, turned = groups[s], groups[s] if apart else 0
        for q in range(len(directions)):
            normal = samples[s, 0], samples[s, 1], samples[s, 2]
            nx, ny, nz = _moved(normal, 0.0, bool(0), turns, q, turned, pivots)
            u, v, w = directions[q, 0], directions[q, 1], directions[q, 2]
            tilt = least_cosine - (nx * u + ny * v + nz * w)
            if tilt >= 0:
                if least_cosine == 0:
                    continue
                u, v, w = u + tilt * nx, v + tilt * ny, w + tilt * nz
            point = points[s, 0], points[s, 1], points[s, 2]
            point = _moved(point, 1.0, bool(0), turns, q, turned, pivots)

            # The other groups are tried first, and the sample's own comes last.
            dark = False
            for step in range(1 if apart else len(trees), len(trees) + 1):
                group = own + step - (len(trees) if own + step >= len(trees) else 0)
                if apart and dark != (group == own):
                    continue
                origin = _moved(point, 1.0, bool(1), turns, q, group if apart else 0, pivots)
                ray = _moved((u, v, w), 0.0, bool(1), turns, q, group if apart else 0, pivots)
                dark ^= _blocked(
                    origin, ray, bodies[s], tolerance, group, boxes, planes, body, trees
                )
            out[q, a] = dark
