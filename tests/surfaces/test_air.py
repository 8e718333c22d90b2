import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import erfc

from support.reference import cases
from support.shapes import assert_vector, one_panel, part, random_directions, surfaces_with
from support.validation import Comparison

X, SUN = (1, 0, 0), (0, 0, 1)
SENTMAN = cases("closed_forms", "plate_sentman", "sphere_sentman")


def heating(case):
    """The accommodation and wall temperature that give the case's re-emission temperature."""
    given = case["inputs"]
    if "2s^2/3" in given.get("Tr_rule", ""):  # another rule than ours: give its result directly
        return 1, given["Tr_over_T"]
    return given["alpha"], given["Tw_over_T"]


@pytest.mark.parametrize("case", [c for c in SENTMAN if "Cp" in c["value"]], ids=lambda c: c["id"])
def test_pressure_and_shear_on_a_plate(case):
    angle = np.radians(case["inputs"]["normal_to_ram_deg"])
    flow = np.stack([np.sin(angle), 0 * angle, np.cos(angle)], axis=1)
    accommodation, wall = heating(case)
    panel = one_panel(accommodation=accommodation, exact=True)
    force = panel.air(flow, SUN, case["inputs"]["speed_ratio"], wall)[:, :3]
    found = {"Cp": -force[:, 2], "Ctau": -force[:, 0], "Cd": -(force * flow).sum(axis=1)}
    for key, expected in case["value"].items():
        assert_allclose(found[key], expected, rtol=1e-9, atol=1e-12)
        Comparison("Sentman's law on a plate", "closed form").close(found[key], expected, 1e-9)


@pytest.mark.parametrize(
    "case", [c for c in SENTMAN if "Cp" not in c["value"]], ids=lambda c: c["id"]
)
def test_drag_on_a_sphere(case):
    accommodation, wall = heating(case)
    ball = surfaces_with([part("sphere", [2])], **{"aero.accommodation": accommodation})
    flow = random_directions(10)
    for way in (ball, ball.exact):
        force = way.air(flow, SUN, case["inputs"]["speed_ratio"], wall)[:, :3]
        expected = -np.pi * case["value"]["Cd"] * flow
        Comparison("Drag on a sphere of 320 faces", "closed form").close(force, expected, 4e-3)


@pytest.mark.parametrize("trap", cases("traps", "cd_3U_end_on"), ids=lambda case: case["id"])
@pytest.mark.parametrize("units", [1, 2])
def test_a_cubesat_flying_end_on_whole_or_as_two_boxes(trap, units):
    given = trap["inputs"]
    length, *section = given["size_m"]
    middles = (np.arange(units) + 0.5) * length / units - length / 2
    boxes = [part("box", [length / units, *section], [x, 0, 0]) for x in middles.tolist()]
    surfaces = surfaces_with(
        boxes, center_of_mass=given["cm_m"], **{"aero.accommodation": given["alpha"]}
    )
    pressure = given["rho"] / 2 * 3.986004418e14 / 6_778e3
    for way, share in ((surfaces.exact, 1e-9), (surfaces, 2e-3)):
        wrench = way.air(X, SUN, given["speed_ratio"], given["Tw_over_T"])
        assert_allclose(-wrench[0] / 0.01, trap["Cd_on_frontal_area"], rtol=share)
        assert_allclose(pressure * np.linalg.norm(wrench[3:]), trap["true_value"], rtol=share)


@pytest.mark.parametrize("ratio", [1.3, 7.0, 40.0])
def test_the_shear_on_a_plate_is_the_closed_form_at_every_angle(ratio):
    angle = np.linspace(0, np.pi, 5001)
    sine, cosine = np.sin(angle), np.cos(angle)
    flux = np.exp(-((ratio * cosine) ** 2)) / (np.sqrt(np.pi) * ratio)
    flux += cosine * erfc(-ratio * cosine)

    force = one_panel(exact=True).air(np.stack([sine, 0 * angle, cosine], axis=1), SUN, ratio, 0.3)

    assert_allclose(-force[:, 0], sine * flux, rtol=0, atol=1e-12)


def test_a_face_square_to_the_flow():
    (trap,) = cases("traps", "cd_face_on")
    force = one_panel(X, accommodation=0.9, exact=True).air(X, SUN, 7, 0.3)
    assert_allclose(-force[0], trap["true_value"])


def test_an_edge_on_wing_feels_shear_at_every_speed_ratio():
    (trap,) = cases("traps", "cd_edge_on_panel")
    wing = surfaces_with([part("plate", [1, 1], [0, 0.5, 0])])
    pressure = 3e-12 / 2 * 3.986004418e14 / 6_778e3
    assert_allclose(pressure * wing.air(X, SUN, 7, 0.3)[5], trap["true_value"], rtol=1e-6)
    ratio = np.array([1.5, 3, 5, 8, 12, 20])
    assert_allclose(wing.air(X, SUN, ratio, 0.3)[:, 0], -2 / (ratio * np.sqrt(np.pi)), rtol=1e-6)


def test_the_cosine_law_pushes_the_windward_face_and_turns_the_right_way():
    windward, leeward = (
        0.5e-12 * 7500**2 * one_panel(normal, 1, (0, 0.1, 0), air_law="cosine").air(X, SUN, 7, 0.3)
        for normal in (X, (-1, 0, 0))
    )
    assert_vector(windward, [-6.1875e-5, 0, 0, 0, 0, 6.1875e-6])
    assert not leeward.any()


@pytest.mark.parametrize("law", ["sentman", "cosine"])
def test_one_plate_shelters_another(law):
    plates = [part("plate", [1, 1], [0.2, 0, z]) for z in (0, 1)]
    one, two = (
        surfaces_with(p, **{"aero.law": law}).exact.air(SUN, SUN, 7, 0.3)
        for p in (plates[:1], plates)
    )
    assert_vector(two, one)


def test_a_thin_ledge_shelters_only_a_strip_of_a_grazed_face():
    deck, ledge = (
        part("plate", [1, 1]),
        part("plate", [0.002, 1], [0.5, 0, 0.001], rotation=[0, 90, 0]),
    )
    bare, behind = (
        surfaces_with(parts).air_by_part(X, SUN, 7, 0.3)[0, 0] for parts in ([deck], [deck, ledge])
    )
    assert 0.98 < behind / bare < 0.999
