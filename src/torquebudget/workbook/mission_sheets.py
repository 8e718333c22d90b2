"""What a budget says of its phases and its orbit's decay: on the Mission sheet and elsewhere."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from torquebudget.analysis.budget.dependence import LIVE
from torquebudget.analysis.budget.descent import Profile
from torquebudget.analysis.budget.margins import HARDWARE, MARGINS
from torquebudget.analysis.budget.result import Budget
from torquebudget.core.constants import DAY_S
from torquebudget.formulas.functions import BLANK, given
from torquebudget.formulas.spelling import literal
from torquebudget.relations.torques import CLOSED_FORMS
from torquebudget.workbook.summary.amounts import NONE
from torquebudget.workbook.template import Content
from torquebudget.xlsx.stamp import Formula

# For each live input, the cell that holds the shown phase's own value in SI, or one of two marks.
OF_PHASE = {name: f"{name}_of_phase" for name in LIVE}
FOLLOWS, NOT_USED = "as Inputs", "not used"
# Cells that show another in a unit that people use: that cell, and the unit's size in SI.
IN_HANDY_UNITS = {
    "days_to_reentry": ("time_to_reentry", DAY_S),
    "holds_down_to_km": ("holds_down_to", 1e3),
    "lowest_altitude_reached_km": ("lowest_altitude_reached", 1e3),
}
MOST_PROFILE_ROWS = 120  # the charts' ranges are this long
_NO_PHASE = dict.fromkeys(OF_PHASE.values(), FOLLOWS)


def put_mission(content: Content, budget: Budget) -> None:
    cells = budget.cells
    content.cells |= _NO_PHASE | _of_shown_phase(budget)
    content.cells |= {name: cells[cell] / size for name, (cell, size) in IN_HANDY_UNITS.items()}
    content.cells |= {"coverage": _coverage(budget), "what_is_shown": _what_is_shown(budget)}
    if budget.phases or budget.profile:
        content.sheets.add("Mission")
    if budget.phases:
        phases = budget.phases.items()
        content.lists["phase_margins_list"] = [_margins_row(*phase) for phase in phases]
        content.lists["phase_orbits_list"] = [_orbit_row(*phase) for phase in phases]
    if budget.profile:
        content.lists["profile_list"] = _profile_rows(budget.profile, _verdict_ends(budget))
    is_needed = {
        "phases_block": budget.phases,
        "decay_block": budget.profile,
        "least_margin_block": budget.profile and given(budget.profile.least_margin).any(),
        "mission_figures_block": cells["enveloped"],
        **{f"{name}_block": name in budget.margins for name in MARGINS if name not in HARDWARE},
    }
    content.hidden |= {block for block, needed in is_needed.items() if not needed}


def _of_shown_phase(budget: Budget) -> dict[str, Any]:
    """Whatever the shown phase does not take from Inputs, which holds the mission's own case."""
    if not budget.phases:
        return {}
    own = {*budget.shown.own, *budget.derived, "lifetime"} & OF_PHASE.keys()
    values = {name: budget.cells[f"{name}_si"] for name in own}
    return {OF_PHASE[name]: value if given(value) else NOT_USED for name, value in values.items()}


def _coverage(budget: Budget) -> str:
    case, lowest = budget.case, budget.cells["decay_lowest_altitude_reached"]
    down_to = f", down to {lowest / 1e3:,.0f} km" if given(lowest) else ""
    if budget.phases:
        own = {name for phase in budget.phases.values() for name in phase.shown.own}
        typed = set(case.given).union(*(phase.case.given for phase in budget.phases.values()))
        if own & typed & {margin.rating for margin in HARDWARE.values()}:
            return (
                f"The verdict covers every phase{down_to}. Their ratings differ, so each rating "
                "here is only for the phase that drives it."
            )
        return f"The verdict covers every phase{down_to}. The Mission sheet has each one's margins."
    if down_to:
        return f"The verdict covers the orbit as it decays{down_to}. The Mission sheet has more."
    if budget.profile is None:
        return "The verdict is for this orbit."
    if case.orbit_maintained:
        return "The verdict is for this orbit, held by thrust. The Mission sheet has the cost."
    return "No lifetime is given, so the verdict does not cover the orbit's decay."


def _what_is_shown(budget: Budget) -> str:
    if budget.phases:
        return (
            f"The working is for the phase {budget.shown.name}, whose worst-case torque is the "
            "largest. It may drive no margin: each margin names the phase that does."
        )
    if budget.cells["enveloped"]:
        return "The working is for the orbit as typed. The margins also cover its decay."
    return "These figures are for the orbit as typed."


def _until_edited(value: float | str) -> Formula:
    return Formula(f'IF(edits>0,"",{literal(value)})', value)


def _margins_row(name: str, phase: Budget) -> list[Any]:
    ratios = [phase.cells[f"{margin}_ratio"] for margin in MARGINS]
    results = [phase.case.required_margin, *(r if given(r) else NONE for r in ratios)]
    return [name, *map(_until_edited, [*results, phase.cells["judgement"]])]


def _orbit_row(name: str, phase: Budget) -> list[Any]:
    cells, stage = phase.cells, phase.shown
    perigee, apogee = (cells[f"{e}_radius"] - cells["body_radius"] for e in ("perigee", "apogee"))
    lowest = np.fmin(cells["decay_lowest_altitude_reached"], perigee)
    return [
        name,
        stage.since_launch / DAY_S,
        stage.duration / DAY_S,
        *(float(altitude) / 1e3 for altitude in (perigee, apogee, lowest)),
        *(cells[key] for key in CLOSED_FORMS),
        cells["peak_bound"] - cells["total_worst_case"],
        cells["peak_bound"],
    ]


def _verdict_ends(budget: Budget) -> float:
    """When the last phase, falling with no thrust, leaves the orbits that the verdict covers."""
    profile, last = budget.profile, [budget, *budget.phases.values()][-1]
    assert profile is not None
    orbits = (piece.cells for piece in last.pieces)
    lowest = min(cells["semi_major_axis"] - cells["body_radius"] for cells in orbits)
    starts = last.shown.since_launch + last.shown.on_file_for
    first = np.flatnonzero(profile.time <= starts + 1)[-1]
    heights = (profile.perigee_altitude + profile.apogee_altitude)[first:] / 2
    return float(np.interp(-lowest, -heights, profile.time[first:]))


def _profile_rows(profile: Profile, verdict_ends: float) -> Sequence[Sequence[float]]:
    """Thinned evenly if there are too many. Two more rows draw a line where the verdict ends."""
    columns = [
        profile.time / DAY_S,
        profile.perigee_altitude / 1e3,
        profile.apogee_altitude / 1e3,
        profile.least_margin,
        profile.required_margin,
    ]
    rows = np.column_stack(columns)
    if len(rows) > (room := MOST_PROFILE_ROWS - 2):
        rows = rows[np.linspace(0, len(rows) - 1, room).round().astype(int)]
    day = verdict_ends / DAY_S
    then = [float(np.interp(day, rows[:, 0], column)) for column in rows.T]
    altitudes, margins = rows[:, 1:3], rows[:, 3:]
    line = [
        [*then, *(float(end.reduce(values, axis=None)) for values in (altitudes, margins))]
        for end in (np.fmin, np.fmax)
    ]
    plain = [[*row, BLANK, BLANK] for row in rows.tolist()]
    place = int(np.searchsorted(rows[:, 0], day, side="right"))
    return [*plain[:place], *line, *plain[place:]]
