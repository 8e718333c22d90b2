"""The values of the Summary's cells, and of the hidden sheet behind it."""

from typing import Any

import numpy as np

from torquebudget.analysis.actuators.wheels import LAYOUTS
from torquebudget.analysis.budget.margins import HARDWARE
from torquebudget.analysis.budget.result import Budget
from torquebudget.analysis.flight.sources import SWEPT_TORQUES
from torquebudget.case.model import Case
from torquebudget.core.constants import AU_M
from torquebudget.core.frames import norm
from torquebudget.formulas.spelling import literal
from torquebudget.formulas.steps import evaluate
from torquebudget.workbook.summary.assumptions import assumptions, in_words
from torquebudget.workbook.summary.words import TORQUE_ROWS, WORDS
from torquebudget.workbook.template import Content
from torquebudget.xlsx.stamp import Formula

BEHIND_SUMMARY = "Behind Summary"
MOMENTUM_ROWS = 60
HIGHEST_DEMAND_DRAWN = 5  # times the orbit's peak, which a higher line would flatten
_WHEELS = {name: f"There are {len(axes)} wheels ({name} layout)." for name, axes in LAYOUTS.items()}
_WHEELS_FORMULA = "&".join(
    f'IF(wheel_layout={literal(name)},{literal(text)},"")' for name, text in _WHEELS.items()
)


def put_summary(content: Content, budget: Budget) -> None:
    driving = _driving(budget)
    facts = summary_facts(budget)
    revision = {name: content.cells.get(name, "") for name in ("revision", "revision_date")}
    cells = {**budget.cells, **facts, **revision}
    evaluate(WORDS.steps, cells)
    content.sheets.add(BEHIND_SUMMARY)
    content.cells |= {step.name: _plain(cells[step.name]) for step in WORDS.steps}
    # Some programs would load a blank as 0.
    content.cells |= {name: Formula('""', "") if f == "" else f for name, f in facts.items()}
    if not budget.case.wheels:
        content.cells["wheel_array"] = Formula(_WHEELS_FORMULA, facts["wheel_array"])
    content.cells["assumptions"] = assumptions(budget, driving)
    content.cells["torques_note"] = _torques_note(driving)
    peaks = budget.sweep.peaks if budget.sweep else None
    content.cells |= {f"peak_{key}": peaks and peaks.get(key, 0.0) for key in SWEPT_TORQUES}
    _put_momentum(content, budget)


def summary_facts(budget: Budget) -> dict[str, Any]:
    """The values of `words.FACTS`."""
    torques = _torques(budget, _driving(budget))
    return _orbit(budget) | torques | {"wheel_array": _wheel_array(budget.case)}


def _plain(value: Any) -> Any:
    return float(value) if isinstance(value, float) else value


def _driving(budget: Budget) -> Budget:
    """Of the phases and orbits that drive a margin, the one with the largest disturbance."""
    margins = [name for name in HARDWARE if name in budget.margins] or HARDWARE
    return max(map(budget.behind, margins), key=lambda one: one.cells["peak_disturbance"])


def _where(budget: Budget, driving: Budget) -> str:
    """Such as "phase Disposal, decayed to 450 km"; or nothing, if there is only one orbit."""
    label = driving.pieces[0].label.removesuffix(": ") if driving is not budget else ""
    return label[:1].lower() + label[1:]


def _orbit(budget: Budget) -> dict[str, Any]:
    case, dates = budget.case, []
    if case.node_time is not None:
        hours, minutes = divmod(round(case.node_time / 60), 60)
        dates.append(f"Sun-synchronous, ascending node at {hours % 24:02}:{minutes:02}")
    if case.epoch or case.orbit_file:
        dates.append(f"from {case.start:%Y-%m-%d}")
    lifetime = sum(one.shown.duration for one in budget.phases.values()) or case.lifetime
    has_lifetime = bool(budget.phases) or "lifetime" in case.given
    return {
        "orbit_of_phases": _orbits_of(list(budget.phases.values())),
        "astronomical_unit": AU_M,
        "body_title": case.body.title,
        "orbit_dates": "".join(f", {words}" for words in dates),
        "orbit_duration": f", for {in_words(lifetime)}" if has_lifetime else "",
        "lifetime_in_those_words": budget.cells["lifetime_si"],
    }


def _orbits_of(phases: list[Budget]) -> str:
    if not phases:
        return ""
    count = f"{len(phases)} phase{'s' * (len(phases) > 1)}"
    titles = dict.fromkeys(one.shown.case.body.title for one in phases)
    body = phases[0].shown.case.body
    if len(titles) > 1 or not body.has_orbits:
        return f"{count} round {', then '.join(titles)}"
    low = min(one.cells["perigee_radius"] for one in phases)
    high = max(one.cells["apogee_radius"] for one in phases)
    heights = dict.fromkeys(f"{(radius - body.radius_m) / 1e3:,.0f}" for radius in (low, high))
    return f"{count} at {' to '.join(heights)} km round {body.title}"


def _torques(budget: Budget, driving: Budget) -> dict[str, Any]:
    cells, sweep, where = driving.cells, driving.sweep, _where(budget, driving)
    peaks = sweep.peaks if sweep else {**cells, "total": cells["peak_bound"]}
    return {
        "sized_by_inputs": int(driving is budget and not sweep),
        "sized_by_sweep": int(bool(sweep)),
        "sized_where": where and f", {where}",
        **{f"driving_{key}": peaks.get(key, 0.0) for key in (*TORQUE_ROWS, "total")},
        "driving_build_up": cells["build_up"],
        "driving_period": cells["orbit_period_s"],
        "in_cruise": int(not driving.shown.case.body.has_orbits),
    }


def _torques_note(driving: Budget) -> str:
    if not driving.sweep:
        return (
            "Each source is at its peak, and all act about one axis. The impulse is that torque "
            "held all the time, but with only the steady part of the wind."
        )
    return (
        "The sweep flies the spacecraft's shape round its orbit. The sources peak at different "
        "times, so they do not add up to the total, and the impulse is what does not cancel out. "
        f"The sizing adds up to {driving.cells['search_allowance'] - 1:.0%} for what the sweep may "
        f"miss. The largest total comes in: {driving.sweep.peak_torque}."
    )


def _wheel_array(case: Case) -> str:
    if case.wheels:
        return "For the listed wheels, that is the largest one, with the others in proportion."
    return _WHEELS.get(case.wheel_layout or "", "")


def _put_momentum(content: Content, budget: Budget) -> None:
    driving = budget.behind("wheel_momentum")
    if not (driving.sweep and driving.cells["has_wheels"]):
        content.cells["momentum_note"] = None
        content.hidden.add("sweep_block")
        return
    orbit = driving.sweep.driving_orbit
    rows = np.column_stack([orbit.time / 60, orbit.wheel_momentum, norm(orbit.wheel_momentum)])
    kept = np.linspace(0, len(rows) - 1, min(MOMENTUM_ROWS, len(rows))).round().astype(int)
    required = budget.cells["wheel_momentum_required"]
    is_drawn = required < HIGHEST_DEMAND_DRAWN * rows[:, -1].max()
    demand = Formula("wheel_momentum_required", required) if is_drawn else None
    far_above = "" if is_drawn else " is far above this chart, since it"
    content.lists["momentum_list"] = [[*row, demand] for row in rows[kept].tolist()]
    content.cells["momentum_note"] = (
        f"One orbit as run, from empty wheels ({driving.pieces[0].label}"
        f"{driving.sweep.wheel_momentum}). The demand{far_above} also covers what builds up until "
        "the wheels are unloaded, and any slew, tip-off, burn or bias."
    )
