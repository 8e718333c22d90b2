"""The budget in words, as steps: they follow an edit in the workbook, as the numbers do.

No number is turned into text here, since how a spreadsheet does that depends on its language.
"""

from collections.abc import Mapping

from torquebudget.analysis.budget.drivers import DRIVERS
from torquebudget.analysis.budget.judgement import (
    FAIL,
    NOT_ASSESSED,
    PASS,
    count_assessed,
    count_met,
    judgement,
)
from torquebudget.analysis.budget.margins import HARDWARE, MARGINS
from torquebudget.analysis.budget.worst_case import dominant
from torquebudget.analysis.flight.sources import SOURCES
from torquebudget.formulas.functions import given, only
from torquebudget.formulas.steps import UNSHOWN, Workings

VERDICT = Workings("Words")
step, add = VERDICT.step, VERDICT.add

OUT_OF_DATE = (
    "STALE: an input has changed since these figures were worked out. Run this file again."
)
UP_TO_DATE = "These figures are up to date with the inputs."


add("dominant_label", "Dominant source", "", dominant, {s.label: s.key for s in SOURCES.values()})


def unit_of_torquers(swept: float, body_has_field: float) -> str:
    """Of their demand, in one orbit."""
    return "A m2" if swept * body_has_field == 1 else "N m"


@step("Unit of the torquers' margin")
def torquer_unit(
    swept: float, enveloped: float, mission_torquer_unit: str, body_has_field: float
) -> str:
    return mission_torquer_unit if enveloped == 1 else unit_of_torquers(swept, body_has_field)


VERDICT.include(DRIVERS)

VERDICT.section = UNSHOWN


def _status(ratio: float, passes: bool, stale_inputs: float) -> str:
    found = (PASS if passes else FAIL) if given(ratio) else NOT_ASSESSED
    return "STALE" if stale_inputs > 0 else found


@step("Why an array gives nothing, if so")
def flat_array() -> str:
    return "The working axes do not span three dimensions"


@step("Why the torquers give nothing, if so")
def idle_torquers(body_has_field: float, storm_defeats_torquers: float, flat_array: str) -> str:
    cancelled = "A storm can cancel the field this far out. Give wheels or thrusters"
    in_field = cancelled if storm_defeats_torquers == 1 else flat_array
    no_field = "There is no usable magnetic field here. Give thrusters in place of torquers"
    return in_field if body_has_field == 1 else no_field


def _reason(gain: float, why_nothing: str, enveloped: float, of_mission: str, here: str) -> str:
    driver = why_nothing if gain == 0 else here
    return of_mission if enveloped == 1 else driver


for name, margin in MARGINS.items():
    cells = f"{name}_ratio", f"{name}_passes", "stale_inputs"
    add(f"{name}_status", margin.label, "", _status, *cells)
    drivers = "enveloped", f"{name}_mission_driver", margin.driver
    add(f"{name}_driver", margin.label, "", _reason, f"{name}_gain", margin.why_nothing, *drivers)

VERDICT.section = "Words"
RATIOS = {name: f"{name}_ratio" for name in MARGINS}
STATUSES = {f"{margin.label}. ": f"{name}_status" for name, margin in MARGINS.items()}
OF_HARDWARE = {f"{margin.label}. ": f"{name}_status" for name, margin in HARDWARE.items()}


def _failed(statuses: Mapping[str, str]) -> str:
    return "".join(only(status == FAIL, label) for label, status in statuses.items())


def _unassessed(statuses: Mapping[str, str]) -> str:
    return "".join(only(status == NOT_ASSESSED, label) for label, status in statuses.items())


add("margins_failed", "Margins that fail", "", _failed, STATUSES)
add("margins_unassessed", "Margins not assessed", "", _unassessed, OF_HARDWARE)
add("margins_assessed", "Number of margins assessed", "", count_assessed, RATIOS)
add(
    "margins_met",
    "Number of margins met",
    "",
    count_met,
    {name: f"{name}_passes" for name in MARGINS},
)
add("judgement", "Verdict, in a word", "", judgement, "margins_assessed", "margins_met")


@step("Verdict, if nothing is stale")
def outcome(judgement: str) -> str:
    otherwise = "FAIL: a margin is not met" if judgement == FAIL else "No actuator was assessed"
    return "PASS: every margin assessed is met" if judgement == PASS else otherwise


@step("Verdict")
def verdict(stale_inputs: float, stale_reason: str, outcome: str, is_estimate: float) -> str:
    fresh = f"{outcome}{only(is_estimate == 1, ' (a safe estimate)')}"
    return f"STALE: {stale_reason}. Run this file again." if stale_inputs > 0 else fresh


@step("What the verdict covers")
def verdict_detail(
    margins_failed: str,
    margins_unassessed: str,
    time_in_orbit_ratio: float,
    time_in_orbit_driver: str,
) -> str:
    failed = only(margins_failed != "", f"Not met: {margins_failed}")
    unassessed = only(margins_unassessed != "", f"Not assessed: {margins_unassessed}")
    falls = only(given(time_in_orbit_ratio), f"{time_in_orbit_driver} ")
    return f"{failed}{falls}{unassessed}"


@step("Flag on the figures that follow no edit at all")
def breakdown_freshness(stale_inputs: float, edits: float) -> str:
    return OUT_OF_DATE if stale_inputs + edits > 0 else UP_TO_DATE


@step("Flag on the sheets that Python fills")
def freshness(stale_inputs: float, is_estimate: float) -> str:
    estimate = "Warning: the sweep is from before an edit. The margins are safe estimates."
    return OUT_OF_DATE if stale_inputs > 0 else estimate if is_estimate == 1 else UP_TO_DATE
