"""The modes that a budget covers: the case's own, and one that its wings and its orbit imply."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from torquebudget.case.meaning import can_fly
from torquebudget.case.model import Case
from torquebudget.case.pointing.noon import TYPICAL_RATE
from torquebudget.case.tables import Mode
from torquebudget.core.errors import Check
from torquebudget.core.frames import dot, unit

# With the Sun this far from the plane, a wing on the pitch axis has lost 18 % of its power. A
# geostationary orbit, where wings manage with no steering, stays well within it.
FAR_FROM_THE_PLANE = np.radians(35)
IMPLIED = Mode(name="yaw_steering", pointing="yaw_steering", max_rate=TYPICAL_RATE)
_DATES = 512


def covered_modes(case: Case) -> tuple[Mode, ...]:
    has_tracking_wings = any(part.tracks_sun_about for part in case.parts)
    may_steer = "modes" not in case.given and can_fly(IMPLIED, case.body)
    if not may_steer or not has_tracking_wings or not _sun_strays(case):
        return case.modes
    return (*case.modes, IMPLIED)


def with_covered_modes(case: Case) -> Case:
    """The case with an implied mode listed, so that it can be asked for by name."""
    modes = covered_modes(case)
    return replace(case, modes=modes) if len(modes) > len(case.modes) else case


def first_alike(modes: tuple[Mode, ...]) -> list[int]:
    """For each mode, the place of the first that holds the body in the same way."""
    first: dict[Mode, int] = {}
    held = (replace(mode, name="", remarks="", share=None) for mode in modes)
    return [first.setdefault(mode, place) for place, mode in enumerate(held)]


def mode_checks(case: Case) -> Iterator[Check]:
    modes = covered_modes(case)
    for mode in modes:
        yield from mode.law.checks(mode, case.inertia)
    if len(modes) > len(case.modes):
        yield Check(
            "note",
            f"The wings track the Sun, which can stray over {np.degrees(FAR_FROM_THE_PLANE):.0f} "
            "deg from this orbit's plane, and no modes are given. So the budget also covers "
            f"yaw_steering at {np.degrees(TYPICAL_RATE):g} deg/s, as navigation satellites fly it. "
            "List the modes to change the rate, or to leave it out.",
        )


def _sun_strays(case: Case) -> bool:
    """At any date of the mission, and at any node if that is open."""
    if not case.has_orbit_plane:
        return True
    from torquebudget.analysis.flight.mission import mission_of
    from torquebudget.core.climbing import scattered

    mission = mission_of(case)
    dates, nodes = scattered(_DATES, 2).T
    angles = mission.placement.angles
    if mission.placement.node is None:
        angles = angles._replace(node=2 * np.pi * nodes)
    at = mission.where(mission.path(mission.start + mission.lifetime * dates, angles))
    sine = dot(at.sun, unit(np.cross(at.position, at.velocity)))
    return bool(np.abs(sine).max() > np.sin(FAR_FROM_THE_PLANE))
