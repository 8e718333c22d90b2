"""What the reader of a drift should know before trusting it."""

from collections.abc import Iterator

import numpy as np

from torquebudget.analysis.drift.release import Release
from torquebudget.analysis.drift.result import DriftSummary
from torquebudget.analysis.flight.shape import shape_checks, untaken_solids
from torquebudget.case.model import Case
from torquebudget.core.errors import Check
from torquebudget.core.frames import norm


def input_checks(case: Case, release: Release, duration: float) -> list[Check]:
    checks = []
    if case.initial_rate is None:
        how = "turning with its mode" if release.state[:3].any() else "at rest"
        checks.append(Check("note", f"No initial_rate is given, so the body starts {how}."))
    if case.has_bias:
        message = (
            "momentum_bias is not used: the wheels hold no momentum in a drift. If they spin down, "
            "add their momentum divided by the inertia to initial_rate."
        )
        checks.append(Check("warning", message))
    if release.start and (disturbances := release.start.disturbances):
        checks += release.start.checks
        checks += release.mode.law.checks(release.mode, release.inertia)
        checks += release.start.mission.field_checks(release.start.time + duration)
        if case.parts:
            checks += (*untaken_solids(case), *shape_checks(case))
        elif disturbances.craft.light_gain or disturbances.craft.air_gain:
            message = (
                "The case has no parts. Sunlight and air act on its worst-case areas, the same from"
                " every side, at lever arms fixed in the body; planet radiation is left out, but"
                " for the heat of sunlit ground on the Moon or Mars."
                " List the parts for torques that follow the shape."
            )
            checks.append(Check("warning", message))
    return checks


def motion_checks(release: Release, summary: DriftSummary, spacing: float) -> Iterator[Check]:
    start = release.start
    disturbed_for_orbits = start and start.disturbances and summary.duration > start.mission.period
    tumbles = summary.peak_pointing_error > np.pi / 2
    spun_up = summary.peak_rate > 1.5 * norm(release.state[:3])
    if disturbed_for_orbits and tumbles and spun_up:
        yield Check(
            "warning",
            "The torques set the body tumbling, which is chaotic: after many orbits, a tiny change"
            " to the case can double the peak rate. Try several epochs, and take the largest.",
        )
    if summary.peak_rate * spacing > np.pi / 2:
        yield Check(
            "note",
            "The body turns too far between samples for a chart to follow. The summary does not"
            " depend on them; for a true chart, drift for less time.",
        )
