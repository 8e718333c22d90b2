"""A law summed over the surface that a source can reach, exactly or from tables.

The wrench is that on each group alone, which depends only on the direction as the group sees it,
less what the groups lose by shading one another. Only that loss needs a table over turns too.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from torquebudget.core.frames import Array
from torquebudget.surfaces import tracking
from torquebudget.surfaces.geometry import Geometry
from torquebudget.surfaces.laws import Law
from torquebudget.surfaces.patches import AT_REST, BETWEEN_GROUPS, Patches, Shadows
from torquebudget.surfaces.tables import NO_TURNS, Blend, Nodes, Table
from torquebudget.surfaces.tracking import Turns

PATCHES_AT_ONCE = 100_000
MOST_THREADS = 8
FEW_FACES = 16


@dataclass(frozen=True, eq=False)
class Exposure:
    geometry: Geometry
    whole: Patches  # in order of group, with nothing in shadow
    shadows: Shadows | None = None

    @cached_property
    def _ends(self) -> list[int]:
        groups = self.geometry.group[self.whole.face]
        return [int(end) for end in np.searchsorted(groups, range(len(self.geometry.groups) + 1))]

    def alone(self, law: Law, group: int, directions: Array) -> Array:
        """The wrenches on one group at rest, as if there were no others."""
        spans = np.empty((len(directions), 2), dtype=np.int64)
        spans[:, 0], spans[:, 1] = self._ends[group : group + 2]
        out = law(directions, self.whole, spans)
        self._add_losses(law, group, directions, NO_TURNS, out)
        return out

    def between(self, law: Law, directions: Array, turns: Turns) -> Array:
        """What the groups' shadows on one another add."""
        out = np.zeros((len(directions), law.blocks, 6))
        self._add_losses(law, BETWEEN_GROUPS, directions, turns, out)
        return out

    def total(self, law: Law, directions: Array, turns: Turns) -> Array:
        """``(q, blocks, 6)`` wrenches."""
        out = _sum_groups(self.geometry, partial(self.alone, law), directions, turns)
        if self.shades_between:
            out += self.between(law, directions, turns)
        return out

    @property
    def shades_between(self) -> bool:
        return self.shadows is not None and bool(self.geometry.hinges)

    def _add_losses(
        self, law: Law, group: int, directions: Array, turns: Turns, out: Array
    ) -> None:
        shadows = self.shadows
        if shadows is None:
            return
        size = max(PATCHES_AT_ONCE // shadows.receivers, 1)

        def add(start: int) -> None:
            chunk, rotations = slice(start, start + size), AT_REST
            if group == BETWEEN_GROUPS:
                rotations = tracking.matrices(self.geometry.hinges, turns[chunk])
            dark, ends = shadows(directions[chunk], rotations, group, law.least_cosine)
            spans = np.stack([ends[:-1], ends[1:]], axis=1)
            out[chunk] += law.rows(chunk)(directions[chunk], dark, spans)

        if len(directions) <= size:
            add(0)
            return
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
            list(pool.map(add, range(0, len(directions), size)))


def _sum_groups(
    geometry: Geometry, alone: Callable[[int, Array], Array], directions: Array, turns: Turns
) -> Array:
    out = alone(0, directions)
    for group, (hinge, turn) in enumerate(zip(geometry.hinges, turns.T, strict=True), start=1):
        at_rest = alone(group, tracking.seen_at_rest(hinge, turn, directions))
        tracking.add_turned(hinge, turn, at_rest, out)
    return out


class Steps(NamedTuple):
    """How many steps of a table make a right angle."""

    alone: int
    between: int
    turn: int

    def for_faces(self, count: int) -> int:
        """Of one group alone. A bare wing or box costs little, and needs the steps most."""
        return self.alone * (2 if count <= FEW_FACES else 1)


class Tabulated:
    """`Exposure.total` from tables, for a law that is the same in every direction."""

    def __init__(self, exposure: Exposure, rough: Exposure, law: Law, steps: Steps) -> None:
        """``rough`` serves for the table over turns, which has far more nodes."""
        self._geometry = geometry = exposure.geometry

        def alone(group: int, nodes: Nodes) -> Array:
            return exposure.alone(law, group, nodes.directions)

        def between(nodes: Nodes) -> Array:
            turns = tracking.following(geometry, nodes.turns)
            return rough.between(law, nodes.directions, turns)

        faces = np.bincount(geometry.group)
        self._alone = [
            Table(partial(alone, group), law.blocks, steps.for_faces(faces[group]))
            for group in geometry.groups
        ]
        self._between = None
        if exposure.shades_between:
            turns = len(geometry.leaders)
            self._between = Table(between, law.blocks, steps.between, turns, steps.turn)

    def __call__(self, directions: Array, turns: Turns, blend: Blend) -> Array:
        """``(q, 6)`` wrenches."""

        def alone(group: int, seen: Array) -> Array:
            out = np.zeros((len(seen), 1, 6))
            self._alone[group].add(seen, NO_TURNS, blend, out)
            return out

        out = _sum_groups(self._geometry, alone, directions, turns)
        if self._between is not None:
            self._between.add(directions, turns.take(self._geometry.leaders, axis=1), blend, out)
        return out[:, 0]
