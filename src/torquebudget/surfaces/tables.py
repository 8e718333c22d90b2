"""Wrenches, or any six numbers, over direction and turn: each node worked out when first needed.

The nodes lie evenly on an octahedron, so the planes of the body axes, where a box's faces turn
edge-on, are lines of the lattice, and it is finest at the axes, where spacecraft mostly fly.
Turns lie likewise on a square. Interpolation is linear on simplices, and depends on the nodes
alone: no result depends on what was asked before.
"""

from collections.abc import Callable
from functools import cache
from itertools import product
from threading import Lock
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from torquebudget.core.compiled import inlined, vector_kernel
from torquebudget.core.frames import Array, unit
from torquebudget.surfaces.shapes import Indices
from torquebudget.surfaces.tracking import Turns

Singles: TypeAlias = NDArray[np.float32]

UNKNOWN, NOTHING = 0, 1  # marks in the index, beside the rows of other nodes
UNUSED = -1  # the node of a corner that has no share, and so need not be worked out
NO_TURNS = np.empty((0, 0), dtype=complex)
NODES_AT_ONCE = 16_384
_REMEMBERED = 4093  # a prime, so that a lattice's strides do not matter
RUN = 32  # results whose rows are fetched together


@cache
def lattice(steps: int) -> Array:
    """The nodes' directions, with ``steps`` from one axis to the next, octant by octant."""
    j, i = np.tril_indices(steps + 1)
    signs = np.array(list(product((1, -1), repeat=3)))
    return unit(signs[:, None] * np.stack([i, j - i, steps - j], axis=1)).reshape(-1, 3)


def lattice_solid_angles(steps: int) -> Array:
    """The part of the sphere that each node stands for."""
    direction = lattice(steps)
    share = np.array([1, 1 / 2, 1 / 6])[(direction == 0).sum(axis=1)]
    weight = share * abs(direction).sum(axis=1) ** 3
    return np.asarray(4 * np.pi * weight / weight.sum())


@cache
def ring(steps: int) -> Turns:
    """The nodes' turns, with ``steps`` to a right angle; the last repeats the first."""
    quarter, step = np.divmod(np.arange(4 * steps + 1), steps)
    point = np.array([1, 1j, -1, -1j, 1])[quarter] * (steps - step + 1j * step)
    return np.asarray(point / abs(point))


class Nodes(NamedTuple):
    """The nodes that a table wants filled, sorted by sheet and then by turn."""

    number: Indices  # in the lattice
    directions: Array
    turns: Turns
    sheet: Indices


class Blend(NamedTuple):
    """The weights of adjacent blocks in each result, and the sheet that they are read from.

    In each of the three, one row serves for all.
    """

    first: Indices  # (q,) or (1,)
    weights: Singles  # (q, k) or (1, k)
    sheet: Indices = np.zeros(1, dtype=np.int64)


def block(number: int) -> Blend:
    return Blend(np.array([number]), np.ones((1, 1), dtype=np.float32))


class Table:
    def __init__(
        self,
        fill: Callable[[Nodes], Array],
        blocks: int,
        steps: int,
        turns: int = 0,
        turn_steps: int = 1,
        sheets: int = 1,
    ) -> None:
        """``fill`` gives ``(nodes, blocks, 6)`` wrenches. Nothing is interpolated across sheets."""
        self._fill, self._steps, self._turn_steps = fill, steps, turn_steps
        self._shape = (sheets, *[4 * turn_steps + 1] * turns, len(lattice(steps)))
        self._index = np.zeros(np.prod(self._shape) + 1, dtype=np.int32)
        self._index[UNUSED] = NOTHING
        self._rows: Singles = np.zeros((NOTHING + 1, blocks, 6), dtype=np.float32)
        self._used = len(self._rows)
        self._lock = Lock()

    def add(self, directions: Array, turns: Turns, blend: Blend, out: Array) -> None:
        """Add the wrench for each direction and its turns to ``out``, which is ``(q, 1, 6)``."""
        corners = len(self._shape) + 1, len(directions)
        nodes, shares = np.empty(corners, dtype=np.int64), np.empty(corners, dtype=np.float32)
        _simplices(directions, turns, blend.sheet, self._steps, self._turn_steps, nodes, shares)
        rows = np.empty(corners, dtype=np.int32)
        listed, unknown = np.empty(_REMEMBERED, np.int64), np.empty(nodes.size, np.int64)
        while count := _look_up(self._index, nodes.ravel(), rows.ravel(), listed, unknown):
            self._fill_in(unknown[:count])
        _add_rows(self._rows, rows, shares, blend.first, blend.weights, out)

    def _fill_in(self, nodes: Indices) -> None:
        """Readers take no lock, so a row is stored before the index points to it."""
        nodes = np.sort(nodes)
        nodes = nodes[np.append(True, nodes[1:] != nodes[:-1])]  # far sooner than `np.unique`
        with self._lock:
            nodes = nodes[self._index[nodes] == UNKNOWN]  # another thread may have had the lock
            for start in range(0, len(nodes), NODES_AT_ONCE):
                self._store(nodes[start : start + NODES_AT_ONCE])

    def _store(self, nodes: Indices) -> None:
        sheet, *places, number = np.array(np.unravel_index(nodes, self._shape))
        place = np.array(places[::-1], dtype=np.int64).reshape(-1, len(nodes)).T
        turns = np.ascontiguousarray(ring(self._turn_steps)[place])
        values = self._fill(Nodes(number, lattice(self._steps)[number], turns, sheet))
        values = values.astype(np.float32)
        some = values.reshape(len(nodes), -1).any(axis=1)
        start, self._used = self._used, self._used + int(some.sum())
        if self._used > len(self._rows):
            grown = np.empty((2 * self._used, *values.shape[1:]), dtype=np.float32)
            grown[:start] = self._rows[:start]
            self._rows = grown
        self._rows[start : self._used] = values if some.all() else values[some]
        self._index[nodes] = np.where(some, start - 1 + np.cumsum(some), NOTHING)


@vector_kernel
def _simplices(
    directions: Array, turns: Turns, sheet: Indices, steps: int, turn_steps: int,
    node: Indices, share: Singles,
) -> None:  # fmt: skip
    """The ``(corners, q)`` nodes around each place, and the share of each.

    Row 0 starts as the cell's first node, and the others as the stride of an axis and how far
    along it the place is. No loop branches, so the processor never guesses wrong.
    """
    count, corners = len(directions), len(node)
    octant = (steps + 1) * (steps + 2) // 2
    for q in range(count):
        x, y, z = directions[q, 0], directions[q, 1], directions[q, 2]
        scale = steps / (abs(x) + abs(y) + abs(z))
        a, b = abs(x) * scale, (abs(x) + abs(y)) * scale
        i, j = _cell(a, steps), _cell(b, steps)
        node[0, q] = (4 * (x < 0) + 2 * (y < 0) + (z < 0)) * octant + j * (j + 1) // 2 + i
        share[0, q], node[1, q], share[1, q], node[2, q], share[2, q] = 1, 1, a - i, j + 1, b - j
    size = 8 * octant
    for axis in range(3, corners):
        for q in range(count):
            cosine, sine = turns[q, axis - 3].real, turns[q, axis - 3].imag
            t = abs(sine) / (abs(cosine) + abs(sine))
            t = 2 - t if cosine < 0 else t
            t = turn_steps * (4 - t if sine < 0 else t)
            k = _cell(t, 4 * turn_steps)
            node[0, q], node[axis, q], share[axis, q] = node[0, q] + k * size, size, t - k
        size *= 4 * turn_steps + 1
    for q in range(count):
        node[0, q] += size * sheet[q if len(sheet) > 1 else 0]

    # The corners are reached by a step along each axis, in order of how far along it we are.
    for axis in range(2, corners):
        for slot in range(axis, 1, -1):
            for q in range(count):
                u, v, m, n = share[slot - 1, q], share[slot, q], node[slot - 1, q], node[slot, q]
                swap = v >= u
                share[slot - 1, q], share[slot, q] = v if swap else u, u if swap else v
                node[slot - 1, q], node[slot, q] = n if swap else m, m if swap else n
    for corner in range(corners):
        for q in range(count):
            if corner + 1 < corners:
                node[corner + 1, q] += node[corner, q]
                share[corner, q] -= share[corner + 1, q]
            node[corner, q] = node[corner, q] if share[corner, q] > 1e-9 else UNUSED


@vector_kernel
def _look_up(
    index: NDArray[np.int32], nodes: Indices, rows: NDArray[np.int32], listed: Indices,
    unknown: Indices,
) -> int:  # fmt: skip
    """Write each node's row, list the nodes that have none yet, and return how many are listed.

    ``listed`` remembers some of them by their last digits, which leaves few repeats to sort out.
    """
    least = NOTHING
    for q in range(len(nodes)):
        rows[q] = index[nodes[q]]
        least = min(least, rows[q])
    if least != UNKNOWN:
        return 0
    count = 0
    for place in range(_REMEMBERED):
        listed[place] = UNUSED
    for q in range(len(nodes)):
        if rows[q] == UNKNOWN and listed[nodes[q] % _REMEMBERED] != nodes[q]:
            unknown[count] = listed[nodes[q] % _REMEMBERED] = nodes[q]
            count += 1
    return count


@inlined
def _cell(place: float, cells: int) -> int:
    """The cell that a place lies in. The far end, and NaN, count as in the last cell."""
    return int(place) if place < cells - 1 else cells - 1


@vector_kernel
def _add_rows(
    table: Singles, rows: NDArray[np.int32], share: Singles, first: Indices, weights: Singles,
    out: Array,
) -> np.float32:  # fmt: skip
    """Add the weighted rows to ``out``. Unsigned indices spare a test of sign.

    The value returned means nothing. It stops the compiler from dropping the reads that fetch rows.
    """
    count, width, touched = len(out), weights.shape[1], np.float32(0)
    for run in range(0, count, RUN):
        # A wide table does not fit the cache, and memory is quicker for many rows at once.
        for corner in range(len(rows) if width > 1 else 0):
            for q in range(run, min(run + RUN, count)):
                row = np.uint32(rows[corner, q])
                start = np.uint32(first[q if len(first) > 1 else 0])
                touched += table[row, start, 0] + table[row, start + np.uint32(width - 1), 5]
        for q in range(run, min(run + RUN, count)):
            place, only = np.uint64(q), np.uint64(0)
            fx = fy = fz = tx = ty = tz = np.float32(0)
            for k in range(width):
                weight = weights[place if len(weights) > 1 else only, k]
                at = np.uint64(first[place if len(first) > 1 else only] + k)
                for corner in range(len(rows) if weight else 0):
                    row, w = np.uint32(rows[corner, place]), weight * share[corner, place]
                    fx, tx = fx + w * table[row, at, 0], tx + w * table[row, at, 3]
                    fy, ty = fy + w * table[row, at, 1], ty + w * table[row, at, 4]
                    fz, tz = fz + w * table[row, at, 2], tz + w * table[row, at, 5]
            for c, value in enumerate((fx, fy, fz, tx, ty, tz)):
                out[place, 0, c] += value
    return touched
