"""Force and torque on a spacecraft's surfaces, for arrays of directions.

A *wrench* is ``(..., 6)``: force, then torque about the centre of mass, in body axes. Directions
are unit vectors in body axes, and arguments broadcast against one another.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from torquebudget.core.compiled import rows, vector_kernel
from torquebudget.core.errors import Check
from torquebudget.core.frames import Array, norm
from torquebudget.surfaces import optics, planet, tracking
from torquebudget.surfaces.exposure import FEW_FACES, Steps, Tabulated
from torquebudget.surfaces.geometry import Geometry
from torquebudget.surfaces.inspection import PartSummary, inspect, summarise
from torquebudget.surfaces.laws import ByOwner, Law, PlateLaw, SentmanLaw
from torquebudget.surfaces.model import Model
from torquebudget.surfaces.shading import Shading
from torquebudget.surfaces.shapes import Indices
from torquebudget.surfaces.tables import NO_TURNS, Blend, Nodes, Singles, Table, block
from torquebudget.surfaces.tracking import Turns

SPEED_RATIOS = np.array([16, 9, 6, 4, 2.8, 2, 1.3])  # tabulated; linear in 1/s between
BANDS: tuple[optics.Band, ...] = ("new", "aged", "infrared")
INFRARED = BANDS.index("infrared")
# The most that tables of the air have been seen to round off a peak of torque, as a share of a
# wing's area times its arm. It is to be divided by the table's steps.
TABLE_ERROR = 0.135


def _flat(
    vectors: list[ArrayLike], scalars: list[ArrayLike]
) -> tuple[tuple[int, ...], list[Array]]:
    """The shape that the arguments broadcast to, and each as contiguous rows."""
    arrays = [np.asarray(value) for value in (*vectors, *scalars)]
    shape = np.broadcast(*(vector[..., 0] for vector in arrays[: len(vectors)]), *scalars).shape
    tails: list[tuple[int, ...]] = [*[(3,)] * len(vectors), *[()] * len(scalars)]
    flat = []
    for value, tail in zip(arrays, tails, strict=True):
        if value.shape != (*shape, *tail):
            value = np.broadcast_to(value, (*shape, *tail))
        flat.append(rows(value, *tail))
    return shape, flat


class Surfaces:
    def __init__(self, geometry: Geometry, model: Model, shares: Array | None = None) -> None:
        """``shares`` gives each face its own ca, cs and cd for sunlight, in place of materials."""
        self.geometry, self.model, self._shares = geometry, model, shares

    def __reduce__(self) -> tuple[Any, ...]:
        return Surfaces, (self.geometry, self.model, self._shares)  # the tables are made anew

    @cached_property
    def exact(self) -> "Surfaces":
        """The same surfaces with no tables: microseconds a direction, or more for a mesh."""
        twin = Surfaces(self.geometry, replace(self.model, exact=True), self._shares)
        twin._shading = self._shading
        return twin

    @property
    def exact_air_pays(self) -> bool:
        """Whether the air is worth working out exactly.

        The torques of two tracking wings may cancel, and leave the tables' errors to show.
        """
        tracking_parts = sum(part.tracks_sun_about is not None for part in self.geometry.parts)
        return tracking_parts > 1 and self._shading.is_cheap

    @property
    def air_table_errors(self) -> Array:
        """For each face, the torque per pascal that the tables of the air may hide.

        They round off the edge of the shelter that the bus gives a wing, when the flow is along
        its arm. That is nothing beside the wing's own torque, but two wings' torques may cancel.
        """
        geometry, shading = self.geometry, self._shading
        if shading.exact.shadows is None or self.exact_air_pays:
            return np.zeros_like(geometry.area)
        tracks, steps = geometry.group > 0, shading.air_steps
        of_body = steps.for_faces(int(np.sum(~tracks)))
        shares = TABLE_ERROR / np.where(tracks, steps.between, of_body)
        return np.asarray(shares * geometry.area / 2 * norm(geometry.centroid))

    @property
    def size_m(self) -> float:
        return self.geometry.size_m

    @cached_property
    def ages(self) -> bool:
        """Whether end of life differs from its beginning."""
        used = (m for part in self.geometry.parts for m in (part.material, part.back_material))
        return any(m is not None and m.end_of_life not in (None, m.solar) for m in used)

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        return tuple(inspect(self.geometry, self.model))

    @cached_property
    def parts(self) -> tuple[PartSummary, ...]:
        return tuple(summarise(part) for part in self.geometry.parts)

    def sunlight(self, sun_body: ArrayLike, end_of_life: bool = False) -> Array:
        """The wrench for each pascal of sunlight."""
        shape, (sun,) = _flat([sun_body], [])
        if not self.model.radiation:
            return np.zeros((*shape, 6))
        life = int(end_of_life and self.ages)
        if self._direct:
            law = PlateLaw(self._sun_law.coefficients[life : life + 1])
            out = self._shading.exact.total(law, sun, self._facing(sun))
        else:
            out = np.zeros((len(sun), 1, 6))
            self._sun_table.add(sun, NO_TURNS, block(life), out)
        return out.reshape(*shape, 6)

    def earthlight(
        self,
        nadir_body: ArrayLike,
        sun_body: ArrayLike,
        radius_m: ArrayLike,
        end_of_life: bool = False,
        tracked_body: ArrayLike | None = None,
    ) -> tuple[Array, Array]:
        """The albedo's wrench for each pascal of sunlight, and the infrared's in N and N m.

        Heat that follows the sunlight counts with the albedo.
        Tracking parts face ``tracked_body``, if it is given, in place of the Sun.
        """
        shape, (nadir, sun, tracked, radius) = _flat(
            [nadir_body, sun_body, sun_body if tracked_body is None else tracked_body], [radius_m]
        )
        if not self.model.radiation or self.model.earth == "off":
            return np.zeros((*shape, 6)), np.zeros((*shape, 6))
        source, turns, life = self.model.planet, self._facing(tracked), int(end_of_life)
        if self.model.earth == "point":
            albedo_share, infrared_pa = planet.point_pressures(source, nadir, sun, radius)
            albedo = albedo_share[:, None] * self._earth_rays(life, nadir, turns)
            infrared = infrared_pa[:, None] * self._earth_rays(INFRARED, nadir, turns)
        elif self.model.exact:
            law = PlateLaw(self._earth_law.coefficients[[life, INFRARED]])
            albedo, infrared = np.zeros((2, len(sun), 6))
            for q in range(len(sun)):
                light = self._at_turns(law, turns[q])
                albedo[q], infrared[q] = planet.integrate_disc(
                    source, light, nadir[q], sun[q], radius[q]
                )
        else:
            leading = turns.take(self.geometry.leaders, axis=1)
            albedo, infrared = self._disc_tables(nadir, sun, leading, radius, bool(life))
        return albedo.reshape(*shape, 6), infrared.reshape(*shape, 6)

    def air(
        self,
        flow_body: ArrayLike,
        sun_body: ArrayLike,
        speed_ratio: ArrayLike,
        wall_over_air_temperature: ArrayLike,
    ) -> Array:
        """The wrench for each pascal of dynamic pressure; the flow is the velocity in the air."""
        shape, (flow, sun, ratio, wall) = _flat(
            [flow_body, sun_body], [speed_ratio, wall_over_air_temperature]
        )
        if self.model.air_law == "cosine":
            out = self._cosine_drag(0, flow, self._facing(sun))
        elif self.model.exact:
            out = self._exact_air(flow, self._facing(sun), ratio, wall, lambda law: law)
        else:
            first, weights = np.empty(len(flow), np.int64), np.empty((len(flow), 4), np.float32)
            _air_blend(ratio, self._leaving_speed(ratio, wall), 1 / SPEED_RATIOS, first, weights)
            out = self._air_tables(flow, self._facing(sun), Blend(first, weights))
        return out.reshape(*shape, 6)

    def sunlight_by_part(self, sun_body: ArrayLike, end_of_life: bool = False) -> Array:
        """Each part's share of `sunlight`, as ``(..., parts, 6)``, worked out exactly."""
        shape, (sun,) = _flat([sun_body], [])
        life = int(end_of_life and self.ages)
        law = self._by_part(PlateLaw(self.model.radiation * self._sun_law.coefficients[[life]]))
        return self._shading.exact.total(law, sun, self._facing(sun)).reshape(*shape, law.blocks, 6)

    def air_by_part(
        self,
        flow_body: ArrayLike,
        sun_body: ArrayLike,
        speed_ratio: ArrayLike,
        wall_over_air_temperature: ArrayLike,
    ) -> Array:
        """Likewise for `air`. A Sun of zero length leaves tracking parts at rest."""
        shape, (flow, sun, ratio, wall) = _flat(
            [flow_body, sun_body], [speed_ratio, wall_over_air_temperature]
        )
        if self.model.air_law == "cosine":
            law = self._by_part(self._cosine_law)
            out = self._shading.exact.total(law, flow, self._facing(sun))
        else:
            out = self._exact_air(flow, self._facing(sun), ratio, wall, self._by_part)
        return out.reshape(*shape, len(self.geometry.parts), 6)

    def projected_area(self, direction_body: ArrayLike, sun_body: ArrayLike) -> Array:
        """The area that rays from this direction meet, in m2."""
        shape, (direction, sun) = _flat([direction_body, sun_body], [])
        law = PlateLaw(optics.drag_coefficients(np.ones((1, len(self.geometry.area)))))
        force = self._shading.rough.total(law, direction, self._facing(sun))[:, 0, :3]
        return norm(force).reshape(shape)

    def _facing(self, sun: Array) -> Turns:
        return tracking.facing(self.geometry.hinges, sun)

    def _by_part(self, law: Law) -> Law:
        return ByOwner(law, self.geometry.part)

    def _at_turns(self, law: Law, turns: Turns) -> Callable[[Array], Array]:
        return lambda rays: self._shading.exact.total(law, rays, np.tile(turns, (len(rays), 1)))

    def _leaving_speed(self, ratio: Array, wall: Array) -> Array:
        """sqrt(Tr / T) / s: the thermal speed of re-emitted molecules over the speed of flight."""
        share = self.model.accommodation
        return np.sqrt(share * wall / ratio**2 + (1 - share) / 2)

    def _exact_air(
        self, flow: Array, turns: Turns, ratio: Array, wall: Array, split: Callable[[Law], Law]
    ) -> Array:
        blocks = self._shading.exact.total(split(SentmanLaw(ratio.reshape(-1, 1))), flow, turns)
        return blocks[:, ::2] + self._leaving_speed(ratio, wall)[:, None, None] * blocks[:, 1::2]

    @cached_property
    def _shading(self) -> Shading:
        return Shading(self.geometry, self.model.self_shadowing)

    @cached_property
    def _direct(self) -> bool:
        """Whether to do without tables: a few faces with no shadows are summed just as fast."""
        exposure = self._shading.exact
        few = exposure.shadows is None and len(exposure.whole.face) <= FEW_FACES
        return few or self.model.exact

    def _coefficients(self, band: optics.Band) -> Array:
        scale = 1.0 if band == "infrared" else self.model.scale
        if self._shares is not None and band != "infrared":
            return scale * optics.plate_coefficients(self._shares)
        return scale * optics.face_coefficients(self.geometry, band, self.model.infrared)

    @cached_property
    def _sun_law(self) -> PlateLaw:
        lives = BANDS[:2] if self.ages else BANDS[:1]
        if self.model.cannonball is None:
            return PlateLaw(np.array([self._coefficients(band) for band in lives]))
        coefficient = self.model.scale * self.model.cannonball
        faces = (len(lives), len(self.geometry.area))
        return PlateLaw(optics.drag_coefficients(np.full(faces, coefficient)))

    @cached_property
    def _earth_law(self) -> PlateLaw:
        """What sunlit ground returns is part light and part heat, so its coefficients are mixed."""
        source, bands = self.model.planet, np.array([self._coefficients(band) for band in BANDS])
        if source.reradiated:
            heat = source.reradiated * self.model.scale * bands[INFRARED]
            bands[:INFRARED] = (source.albedo * bands[:INFRARED] + heat) / source.returned
        return PlateLaw(bands)

    @cached_property
    def _cosine_law(self) -> PlateLaw:
        faces = (1, len(self.geometry.area))
        return PlateLaw(optics.drag_coefficients(np.full(faces, self.model.drag_cd)))

    @cached_property
    def _sun_table(self) -> Table:
        """A table over the Sun's direction alone, which also fixes how tracking parts turn."""

        def fill(nodes: Nodes) -> Array:
            sun = nodes.directions
            return self._shading.for_tables.total(self._sun_law, sun, self._facing(sun))

        return Table(fill, self._sun_law.blocks, self._shading.sun_steps)

    def _tabulated(self, law: Law, steps: Steps) -> Tabulated:
        return Tabulated(self._shading.for_tables, self._shading.rough, law, steps)

    def _one_block(self, law: PlateLaw) -> Callable[[int, Array, Turns], Array]:
        """A function for one of a law's blocks at any direction and turns, direct or tabulated."""
        if self._direct:
            total = self._shading.exact.total
            return lambda k, *where: total(PlateLaw(law.coefficients[k : k + 1]), *where)[:, 0]
        # These laws have a kink where a face is edge-on, which Sentman's rounds off.
        finer_steps = self._shading.air_steps._replace(alone=self._shading.sun_steps)
        tables = self._tabulated(law, finer_steps)
        return lambda k, rays, turns: tables(rays, turns, block(k))

    @cached_property
    def _cosine_drag(self) -> Callable[[int, Array, Turns], Array]:
        return self._one_block(self._cosine_law)

    @cached_property
    def _earth_rays(self) -> Callable[[int, Array, Turns], Array]:
        return self._one_block(self._earth_law)

    @cached_property
    def _air_tables(self) -> Tabulated:
        law = SentmanLaw(SPEED_RATIOS.reshape(1, -1))
        return self._tabulated(law, self._shading.air_steps)

    @cached_property
    def _disc_tables(self) -> planet.DiscTables:
        steps = self._shading.earth_steps
        tables = Tabulated(self._shading.rough, self._shading.rough, self._earth_law, steps)

        def light(rays: Array, leading: Turns) -> Array:
            turns = tracking.following(self.geometry, leading)
            return np.stack([tables(rays, turns, block(k)) for k in range(len(BANDS))], axis=1)

        return planet.DiscTables(self.model.planet, light, len(self.geometry.leaders), steps)


@vector_kernel
def _air_blend(
    ratio: Array, leaving: Array, slowness: Array, first: Indices, weights: Singles
) -> None:
    """For each flow, the first of the four tabulated blocks to blend, and their weights."""
    for q in range(len(ratio)):
        k, inverse = 0, 1 / ratio[q]
        while k < len(slowness) - 2 and inverse > slowness[k + 1]:
            k += 1
        beyond = (inverse - slowness[k]) / (slowness[k + 1] - slowness[k])
        first[q], weights[q, 0], weights[q, 2] = 2 * k, 1 - beyond, beyond
        weights[q, 1], weights[q, 3] = (1 - beyond) * leaving[q], beyond * leaving[q]
