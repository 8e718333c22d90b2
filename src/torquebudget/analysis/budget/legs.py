"""A mission cut into legs: each phase, from its first orbit to the lowest that it reaches."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from torquebudget.analysis.budget.span import Span
from torquebudget.analysis.flight.decay import descend, starts_below_reentry
from torquebudget.analysis.flight.inputs import Inputs
from torquebudget.case.build import changed
from torquebudget.case.model import Case
from torquebudget.case.numbers import numbers
from torquebudget.case.phases import Stage, mission_length, stages
from torquebudget.case.rules import LOCAL_TIMES, ORBIT_SIZES
from torquebudget.core.constants import DAY_S, YEAR_S
from torquebudget.core.frames import Array
from torquebudget.core.quantity import Numeric
from torquebudget.environment.activity import LEVELS
from torquebudget.environment.orbits.descent import REENTRY_ALTITUDE_M, Descent
from torquebudget.formulas.functions import BLANK, choose, given

Columns = Mapping[str, Array]
Orbit = tuple[Numeric, Numeric]  # the radii of perigee and apogee

HORIZON_S = 100 * YEAR_S  # a spacecraft that stays up for longer has no time to re-entry
TELLING_DROP_M = 100.0  # a smaller one changes the air's density by under 0.3 %
LOCAL_TIME_KEPT = np.radians(15)  # a Sun-synchronous node that strays further is taken as open


class Leg(NamedTuple):
    """``spans`` are the orbit as typed, and then the lowest one if the orbit decays."""

    stage: Stage
    spans: list[Span]
    start: Inputs  # where it starts, which is lower than typed if an earlier phase has decayed
    fallen_for: float  # s, before it starts. The solar cycle peaks as a fall begins: its worst.
    descent: Descent | None  # from when the stage's orbit is no longer on file
    earlier: list[Span]  # the other orbits that an ephemeris passes through


def staged(case: Case, columns: Columns) -> Iterator[tuple[Stage, Columns]]:
    """Each phase, with the columns that it follows."""
    for stage in stages(case):
        yield (
            stage,
            {n: column for n, column in columns.items() if n.split(".")[0] not in stage.own},
        )


def legs(case: Case, columns: Columns) -> list[Leg]:
    """A phase with the same orbit as the one before it starts where that one ended."""
    phases = [(stage, own, Span.of(stage.case, own)) for stage, own in staged(case, columns)]
    carries_on: list[Any] = [False]  # for each phase, in each row
    for (_, _, before), (stage, _, typed) in pairwise(phases):
        carries_on.append(_same_orbit(before, typed) & (not stage.on_file_for))

    found: list[Leg] = []
    ended: Orbit | None = None
    for index, (stage, own, typed) in enumerate(phases):
        ended = _handed_on(ended, typed, carries_on[index])
        start = typed.inputs if ended is None else inputs_at(typed, ended)
        fallen_for = 0.0
        if ended is not None and np.all(carries_on[index]):
            fallen_for = found[-1].fallen_for + found[-1].stage.duration
        descent, falls = None, {}
        if stage.case.decays and np.any(typed.inputs.values["rho"] > 0):
            descent = descend(start, _time_falling(stage), fallen_for, stage.on_file_for)
            ended = descent.perigee_radius[-1], descent.apogee_radius[-1]
            # The case's lowest_altitude ends a mission, so it does not lead on to another orbit.
            may_end = reduce(np.logical_and, carries_on[index + 1 :], True)
            may_end = may_end | ("lowest_altitude" in stage.own)
            falls = _falling(stage, typed.inputs, descent, may_end, mission_length(case))
        spans = [typed._replace(figures=typed.figures | falls)]
        if ended is not None:
            spans += _lowest_span(typed, stage, ended, descent)
        found.append(Leg(stage, spans, start, fallen_for, descent, _earlier(stage, own)))
    return found


def _orbit(span: Span) -> Orbit:
    return span.inputs.typed["perigee_radius"], span.inputs.typed["apogee_radius"]


def _same_orbit(earlier: Span, later: Span) -> Any:
    perigee, apogee = map(np.equal, _orbit(earlier), _orbit(later))
    return perigee & apogee & (earlier.inputs.case.body == later.inputs.case.body)


def _handed_on(ended: Orbit | None, typed: Span, carries_on: Any) -> Orbit | None:
    """Where a phase starts, unless that is its orbit as typed in every row."""
    if ended is None or not np.any(carries_on):
        return None
    perigee, apogee = _orbit(typed)
    return choose(carries_on, ended[0], perigee), choose(carries_on, ended[1], apogee)


def _earlier(stage: Stage, columns: Columns) -> list[Span]:
    case, file, last = stage.case, stage.case.orbit_file, stage.case.orbit_from_file
    if not (file and last):
        return []
    lifetime = {"lifetime": max(stage.on_file_for, min(DAY_S, stage.duration))}
    files = ({case.orbit_field: replace(file, content=orbit)} for orbit in last.earlier)
    return [Span.of(changed(case, pinned | lifetime), columns) for pinned in files]


def inputs_at(typed: Span, orbit: Orbit) -> Inputs:
    case, columns = moved(typed, orbit)
    return Inputs(case, numbers(case, columns))


def moved(span: Span, orbit: Orbit, keeps_local_time: bool = False) -> tuple[Case, Columns]:
    """A span's case and columns, in a lower orbit of the same inclination.

    A typed density or field keeps its ratio to the model's. A node or perigee that was typed drifts
    at another rate down there, and so is left open.
    """
    case, typed = span.inputs.case, span.inputs.typed
    surface = case.body.radius_m
    values = {"perigee_altitude": orbit[0] - surface, "apogee_altitude": orbit[1] - surface}
    if not keeps_local_time:
        values["inclination"] = typed["plane"]
    values["b_field"] = typed["b_field"] * (typed["perigee_radius"] / orbit[0]) ** 3
    if np.any(given(typed["rho"])):
        there = Inputs(case, {**typed, "perigee_radius": orbit[0], "apogee_radius": orbit[1]})
        here, lower = span.inputs.bounds.rho, there.bounds.rho
        values["rho"] = typed["rho"] * choose(here > 0, lower / np.maximum(here, 1e-300), 1)

    # A shape or a sweep takes one orbit. A study gives it columns in which all rows are alike.
    values = {name: _once(value) for name, value in values.items()}
    gone = {
        *ORBIT_SIZES,
        *values,
        "raan",
        "arg_perigee",
        *(() if keeps_local_time else LOCAL_TIMES),
    }
    single = {name: float(v) for name, v in values.items() if not np.ndim(v) and given(v)}
    if case.orbit_file:
        single["epoch"] = case.start  # type: ignore[assignment]
    kept = {name: entry for name, entry in case.given.items() if name not in gone}
    columns = {name: column for name, column in span.columns.items() if name not in gone}
    columns |= {name: value for name, value in values.items() if np.ndim(value)}
    return changed(Case.draft(kept, case.origin, case.name), single), columns


def _once(column: Numeric) -> Numeric:
    """The one value that all the rows have, or else the column."""
    first = np.ravel(column)[0]
    is_alike = np.all(column == first) if given(first) else not np.any(given(column))
    return first if is_alike else column


def _time_falling(stage: Stage) -> float:
    """With no lifetime to stop it, the orbit decays until it reaches ``lowest_altitude``."""
    beyond_file = max(stage.duration - stage.on_file_for, 1.0)
    return beyond_file if "lifetime" in stage.case.given else HORIZON_S


def _falling(
    stage: Stage, typed: Inputs, descent: Descent, may_end: Any, needed: float
) -> dict[str, Any]:
    """The figures of the margin that fails if the spacecraft comes down too soon."""
    is_excused = given(typed.values["lowest_altitude"]) & may_end
    falls = np.isfinite(descent.falls_after) & np.logical_not(is_excused)
    flown = stage.since_launch + stage.on_file_for + descent.falls_after
    reason = ""
    if np.ndim(falls) == 0 and falls:
        reason = (
            f"The spacecraft re-enters {flown / DAY_S:,.0f} days into its mission. "
            "Give orbit_maintained or lowest_altitude to settle it."
        )
        if starts_below_reentry(typed):
            reason = (
                f"Decay is not followed below {REENTRY_ALTITUDE_M / 1e3:g} km. For aerobraking, "
                "give orbit_maintained, and a phase each for the first orbit and the last."
            )
    return {
        "time_needed_in_orbit": needed,
        "share_of_lifetime_flown": choose(falls, flown / typed.values["lifetime"], BLANK),
        "reentry_driver": reason,
    }


def _lowest_span(typed: Span, stage: Stage, ended: Orbit, descent: Descent | None) -> list[Span]:
    values, body = typed.inputs.typed, stage.case.body
    perigee, apogee = _above(body.radius_m + values["lowest_altitude"], ended, descent)
    perigee = np.minimum(perigee, values["perigee_radius"])
    apogee = np.clip(apogee, perigee, values["apogee_radius"])
    drop = (values["perigee_radius"] - perigee + values["apogee_radius"] - apogee) / 2
    if np.all(drop < TELLING_DROP_M):
        return []
    # The node's rate goes as the radius to the power -3.5, and on average half the drop counts.
    straying = 1.75 * drop / perigee * body.sun_rate * (stage.since_launch + stage.duration)
    keeps_local_time = stage.case.node_time is not None and bool(np.all(straying < LOCAL_TIME_KEPT))
    case, columns = moved(typed, (perigee, apogee), keeps_local_time)
    if typed.sweep and case.activities == tuple(LEVELS.values()):
        # Thinner air is covered by the orbit as typed.
        case = changed(case, {"activity": case.activities[-1].name})
    return [Span.of(case, columns)]


def _above(floor: Numeric, ended: Orbit, descent: Descent | None) -> Orbit:
    """The last orbit with its perigee no lower than the radius ``floor``, which may be blank."""
    perigee = np.fmax(ended[0], floor)
    if descent is None:
        return perigee, np.fmax(ended[1], floor)
    # How much of each step of the descent comes before the floor.
    perigees, apogees = descent.perigee_radius, descent.apogee_radius
    falls = np.maximum(perigees[:-1] - perigees[1:], 1e-9)
    shares = np.clip((perigees[:-1] - perigee) / falls, 0, 1)
    shares = np.where(perigees[1:] >= perigee, 1.0, shares)
    return perigee, apogees[0] + (shares * np.diff(apogees, axis=0)).sum(axis=0)
