import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from support.shapes import LOPSIDED, case_with, part, random_directions
from torquebudget.analysis.flight.shape import (
    center_of_mass_uncertainty,
    shape_bounds,
    shape_checks,
    surfaces_of,
)
from torquebudget.core.errors import InputError
from torquebudget.core.frames import norm
from torquebudget.environment.bodies import EARTH
from torquebudget.surfaces.materials import PRESETS


def random_parts(seed):
    random = np.random.default_rng(seed)
    parts = []
    for shape in ["box", *random.choice(["box", "plate", "plate", "cylinder"], random.integers(4))]:
        size = random.uniform(0.1, 1.5, 3 if shape == "box" else 2).tolist()
        center = (random.normal(size=3) * 0.7 * bool(parts)).tolist()
        rotation = (random.uniform(-90, 90, 3) * random.integers(2)).tolist()
        parts.append(
            part(str(shape), size, center, str(random.choice(list(PRESETS))), rotation=rotation)
        )
    if parts[-1]["shape"] == "plate":
        parts[-1]["tracks_sun_about"] = [0.1, 1, 0.2]
    return parts


def worst(wrench, uncertainty):
    return norm(wrench[:, 3:]) + uncertainty * norm(wrench[:, :3])


def assert_bounded(case):
    bounds, surfaces = shape_bounds(case, (3, 9), 0.6), surfaces_of(case)
    slack, suns, others = (
        center_of_mass_uncertainty(case),
        *(random_directions(1500, k) for k in (1, 2)),
    )
    light = []
    for aged in (False, True):
        albedo, infrared = surfaces.earthlight(others, suns, 6_778e3, aged)
        direct = worst(surfaces.exact.sunlight(suns, aged), slack) * EARTH.perihelion_pressure_pa
        light.append(direct + worst(EARTH.perihelion_pressure_pa * albedo + infrared, slack))
    air = worst(surfaces.exact.air(others, suns, np.linspace(3, 9, 1500), 0.6), slack)
    solar = 2 * EARTH.perihelion_pressure_pa * bounds.solar_area * bounds.solar_lever
    # Never below, and not so far above as to be of no use.
    assert 1 <= solar / np.max(light) < 2
    assert 1 <= bounds.drag_cd * bounds.drag_area * bounds.drag_lever / air.max() < 1.4


@settings(max_examples=10)
@given(st.integers(0, 10_000), st.sampled_from(["sentman", "cosine"]))
def test_the_derived_worst_case_is_never_below_the_torque_at_a_random_attitude(seed, law):
    assert_bounded(case_with(random_parts(seed), altitude="400 km", **{"aero.law": law}))


@pytest.mark.parametrize("name", ["imager", "two wings"])
def test_nor_with_tracking_wings(name):
    assert_bounded(case_with(LOPSIDED[name], altitude="400 km"))


def test_a_centred_mirror_has_only_its_uncertainty_for_a_lever():
    fields = {"srp.earth": False, "aero.law": "cosine", "center_of_mass_uncertainty": "2 cm"}
    bounds = shape_bounds(case_with([part("plate", [2, 3], material="specular")], **fields), (7, 7))
    assert_allclose([bounds.solar_area, bounds.drag_area, bounds.drag_cd], [6, 6, 2.2])
    assert_allclose([bounds.solar_lever, bounds.drag_lever], 0.02 * 1.033, rtol=1e-6)


def test_the_area_is_the_largest_outline():
    bounds = shape_bounds(case_with([part("box", [1, 2, 3])]), (7, 7))
    assert_allclose(bounds.solar_area, np.sqrt(2**2 + 3**2 + 6**2), rtol=1e-4)


def test_the_uncertainty_is_a_hundredth_of_the_length_of_the_bus():
    assert_allclose(center_of_mass_uncertainty(case_with(LOPSIDED["imager"])), 0.01 * 1.0)


def test_a_change_to_something_else_keeps_the_surfaces():
    parts = LOPSIDED["imager"]
    assert surfaces_of(case_with(parts, mass=5)) is surfaces_of(case_with(parts, mass=6))
    assert surfaces_of(case_with(parts)) is not surfaces_of(
        case_with(parts, center_of_mass=[0, 0, 0.1])
    )


@pytest.mark.parametrize(
    ("parts", "fields", "message"),
    [
        ([part("box", [1, 1, 1])], {"center_of_mass": [0, 0, 0.6]}, "0.1 m outside the parts"),
        ([part("sphere", [1])], {"center_of_mass": [0.4, 0.4, 0.4]}, "outside the parts"),
        ([part("box", [100, 100, 340])], {}, "340 m across, an implausible size"),
        (LOPSIDED["imager"], {"self_shadowing": False}, "self_shadowing is off"),
    ],
)
def test_likely_slips_are_warned_of(parts, fields, message):
    (check,) = shape_checks(case_with(parts, **fields))
    assert check.level == "warning"
    assert message in check.message


def test_sound_shapes_raise_no_doubts():
    assert not any(shape_checks(case_with(parts)) for parts in LOPSIDED.values())


def test_the_table_of_parts():
    bus, baffle, wing = surfaces_of(case_with(LOPSIDED["imager"])).parts
    cylinder = np.pi * (0.3 * 0.25 + 2 * 0.15**2)
    assert_allclose([bus.area_m2, baffle.area_m2, wing.area_m2], [3.44, cylinder, 1.2], rtol=3e-3)
    assert (wing.material, wing.back_material) == ("solar_cell", "white_paint")


@pytest.mark.parametrize("wrong", [{"size": [1, 1, 1e-200]}, {"center": [0, -1e9, 0]}])
def test_lengths_beyond_reason_are_refused(wrong):
    with pytest.raises(InputError, match="part 'bus' must have sizes from"):
        surfaces_of(case_with([part("box", [1, 1, 1], name="bus") | wrong]))


def test_a_case_with_no_parts_is_told_so():
    with pytest.raises(InputError, match="no parts"):
        surfaces_of(case_with([], altitude="400 km"))


@pytest.mark.parametrize("has_pea", [False, True], ids=["exact air", "tables"])
def test_the_drag_lever_bounds_two_balanced_wings_with_the_flow_along_them(has_pea):
    parts = [part("box", [0.7, 1.1, 0.7], [0, 0, 0], "mli")]
    parts += [part("plate", [0.8, 3], [0, y, 0], "mli", tracks_sun_about="y") for y in (2.3, -2.3)]
    parts += [part("sphere", [0.005], [0, 0, 0.36], "mli")] * has_pea
    case = case_with(parts, center_of_mass=[0, 0, 0])
    flows = 0.3 * random_directions(3000, 1) + [0, 1, 0]
    flows, suns = flows / norm(flows)[:, None], random_directions(3000, 2)

    air = worst(
        surfaces_of(case).exact.air(flows, suns, 7.0, 0.6), center_of_mass_uncertainty(case)
    )

    bounds = shape_bounds(case, (7, 7), 0.6)
    assert 1 <= bounds.drag_cd * bounds.drag_area * bounds.drag_lever / air.max() < 1.4
