"""An attitude timeline: a table of time and quaternion, or a flight dynamics file."""

import functools
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from torquebudget.case.kinds import Numbers
from torquebudget.case.pointing.timeline import AS_NAMED
from torquebudget.core.constants import YEAR_S
from torquebudget.core.dates import SERIALS, read_moment
from torquebudget.core.errors import Check, InputError, located
from torquebudget.core.frames import Array, norm
from torquebudget.core.units import PURE, TIME, split_quantity
from torquebudget.environment.clock import date_of, require_reachable, seconds_of
from torquebudget.environment.timeline import LENGTH_TOLERANCE, Timeline
from torquebudget.readers.flight_dynamics import ccsds, stk
from torquebudget.readers.flight_dynamics.segments import LIMIT_MB
from torquebudget.readers.grid import SPREADSHEET_SUFFIXES, Line
from torquebudget.readers.table import Table, read_table
from torquebudget.readers.text import read_text

LONGEST_S = 50 * YEAR_S
GAP_RATIO = 10  # a step this many times the usual one is a gap
STILL = np.radians(0.1)  # the most that a pause turns by
COARSE_TURN = np.radians(30)
WANTED = "time, qw, qx, qy, qz"

_DATED_NAMES = ("utc", "date", "datetime", "timestamp")
_TIME_NAMES = ("time", "t", "seconds", "elapsed", "epoch", *_DATED_NAMES)
_FILLERS = ("time", "from", "since", "after", "epoch", "start", "in")
_QUATERNION_NAMES = (
    ("qw", "qx", "qy", "qz"),
    ("q0", "q1", "q2", "q3"),
    ("q1", "q2", "q3", "q4"),
    ("qc", "q1", "q2", "q3"),
    ("qs", "qx", "qy", "qz"),
    ("w", "x", "y", "z"),
    ("quaternion",),
)
_NAMES = {*_TIME_NAMES, *(name for names in _QUATERNION_NAMES for name in names)}


def read_timeline(path: Path, order: str = AS_NAMED) -> Timeline:
    """``order`` says where the scalar is, in a table whose columns are only numbered."""
    is_text = path.suffix.lower() not in (*SPREADSHEET_SUFFIXES, ".csv")
    text = read_text(path, LIMIT_MB) if is_text else ""
    kind = ccsds.kind_of(text) or stk.kind_of(text)
    if kind in ("AEM", "Attitude"):
        from torquebudget.readers.flight_dynamics.attitude import read_attitude

        timeline, uses_order = read_attitude(path, text), False
        if (gap := _gap(timeline)) is not None:  # these formats allow one
            length, after = np.diff(timeline.seconds)[gap], date_of(timeline.seconds[gap])
            message = (
                f"{path.name} has a gap of {length:,.0f} s after {after:%Y-%m-%d %H:%M:%S}. The "
                "body is taken to turn steadily through it. If it slews there, list the slew."
            )
            timeline = _remarked(timeline, Check("warning", message))
    elif kind:
        raise InputError(
            f"{path}: it holds no attitude history. Give a table, a CCSDS AEM or an STK .a file."
        )
    else:
        timeline, uses_order = _read_table(path, order)
    if order != AS_NAMED and not uses_order:
        message = f"quaternion_order is not used: {path.name} says which part is the scalar."
        timeline = _remarked(timeline, Check("note", message))
    return _remarked(timeline, *_coarseness(path, timeline))


def _remarked(timeline: Timeline, *checks: Check) -> Timeline:
    return replace(timeline, checks=timeline.checks + checks) if checks else timeline


def _read_table(path: Path, order: str) -> tuple[Timeline, bool]:
    """The timeline, and whether ``order`` had a say in it.

    Times are UTC dates, or seconds from the case's epoch. Quaternions are body to inertial.
    """
    table = read_table(path, lambda name: _split(name)[0] in _NAMES, WANTED)
    with located(table.grid.place(table.header.number)):
        time_column, names, quaternion_columns = _columns(table)
        if names[-1] == "q4" and order == AS_NAMED:
            raise InputError(
                "q1 to q4 do not say which is the scalar. Give the mode a quaternion_order of "
                "scalar_first or scalar_last, or rename them to qw, qx, qy and qz."
            )
        if len(table.rows) < 2:
            raise InputError("a timeline needs at least two rows below its header.")
    dated = _is_dated(table, time_column)

    rows = np.empty((len(table.rows), 5))
    problems: list[str] = []
    for index, line in enumerate(table.rows):
        table.require_named(line)
        try:
            rows[index] = _read_row(table, line, time_column, quaternion_columns, dated)
        except InputError as error:  # `located` would add a quarter to the time of every row
            problems += [f"{_place(table, index)}: {problem}" for problem in error.problems]
        if len(problems) > 20:
            break
    if problems:
        raise InputError(*problems)

    seconds, quaternions = rows[:, 0], rows[:, 1:]
    _require_sound_rows(table, seconds, quaternions)
    is_numbered = names[0] in ("q0", "q1", "quaternion")
    if is_numbered and order == "scalar_last":
        quaternions = np.roll(quaternions, 1, axis=1)
    timeline = Timeline.of(seconds, quaternions, dated)
    if (row := _gap(timeline)) is not None:
        steps = np.diff(seconds)
        raise InputError(
            f"{_place(table, row + 1)}: the timeline has a gap of {steps[row]:g} s before this "
            f"row, where its usual step is {_usual(steps):g} s. Fill the gap, or make each part a "
            "mode."
        )
    return timeline, is_numbered


def _coarseness(path: Path, timeline: Timeline) -> list[Check]:
    steps, turns = np.diff(timeline.seconds), norm(timeline.turns)
    before, after = _neighbours(turns / steps, "edge")
    sudden = (turns > GAP_RATIO * STILL) & (turns / steps > 2 * (before + after))
    coarse = sudden | (turns > COARSE_TURN)
    if not coarse.any():
        return []
    message = (
        f"{path.name} turns by {np.degrees(turns[coarse].max()):.0f} deg from one row to the next. "
        "The turn is taken as steady and the short way round, and a real slew needs up to four "
        "times the torque. Add rows within it, or list it under slews."
    )
    return [Check("warning", message)]


@functools.lru_cache(maxsize=64)
def _split(name: str) -> tuple[str, str]:
    """A column's name, and the unit that follows it."""
    name = re.sub(r"^(?:quaternion|quat|q)[ _.]*(?=[0-4wxyzsc]\b)", "q", name.lower().strip("# "))
    first, *rest = re.findall(r"[a-z0-9]+", name) or [""]
    # 'Time since epoch' has no unit, and 'Elapsed time [min]' has one.
    return first, " ".join(word for word in rest if word not in _FILLERS)


def _columns(table: Table) -> tuple[int, tuple[str, ...], list[int]]:
    found = [(_split(name)[0], column) for column, name in table.columns.items()]
    columns, counts = dict(reversed(found)), Counter(name for name, _ in found)
    times = [columns[name] for name in _TIME_NAMES if name in columns]
    for names in _QUATERNION_NAMES:
        if times and columns.keys() >= set(names):
            if twice := [name for name in names if counts[name] > 1]:
                raise InputError(f"two columns are both {twice[0]}. Keep one attitude.")
            return times[0], names, [columns[name] for name in names]
    raise InputError(f"a timeline needs the columns {WANTED} (or q0 to q3, scalar first).")


def _is_dated(table: Table, column: int) -> bool:
    name, unit = _split(table.columns[column])
    # By most of the first rows, so that one bad cell does not put the blame on the others.
    firsts = [split_quantity(row.cells.get(column), table.grid.decimal) for row in table.rows[:5]]
    elapsed = [time for time, own in firsts if time is not None and TIME.size(own) is not None]
    if len(elapsed) < len(firsts) / 2 or name in _DATED_NAMES or unit == "utc":
        return True
    if not unit and SERIALS[0] < elapsed[0] < SERIALS[1]:
        raise InputError(
            f"{table.grid.place(table.header.number)}: the times may be seconds or a "
            "spreadsheet's dates. Name the column 'time [s]' or 'time [UTC]'."
        )
    return False


def _read_row(
    table: Table, line: Line, time_column: int, quaternion_columns: list[int], dated: bool
) -> list[float]:
    columns = [time_column, *quaternion_columns]
    if blank := [str(table.header.cells[c]) for c in columns if c not in line.cells]:
        raise InputError(f"the timeline has a gap: no {', '.join(blank)}. Fill in every cell.")
    when, *parts = (line.cells[column] for column in columns)
    if dated:
        require_reachable(moment := read_moment(when))
        time = seconds_of(moment)
    else:
        unit = _split(str(table.header.cells[time_column]))[1]
        time = TIME.read(when, unit, table.grid.decimal)
    # No part of a unit quaternion reaches a thousand, so either mark is a decimal one.
    if len(parts) == 1:
        return [time, *Numbers(counts=(4,)).read(parts[0], "", ".")]
    return [time, *(PURE.read(f"{part}".replace(",", "."), "", ".") for part in parts)]


def _require_sound_rows(table: Table, seconds: Array, quaternions: Array) -> None:
    lengths = np.hypot.reduce(quaternions, axis=1)
    if (row := _first(np.abs(lengths - 1) > LENGTH_TOLERANCE)) is not None:
        raise InputError(
            f"{_place(table, row)}: the quaternion has length {lengths[row]:.4g}, far from unit "
            f"length. It must be within {LENGTH_TOLERANCE:g} of 1: check its four columns."
        )
    if (row := _first(np.diff(seconds) < 1e-4)) is not None:
        raise InputError(
            f"{_place(table, row + 1)}: the time is not later than in the row above. "
            "Sort the rows by time and remove any repeats."
        )
    if seconds[-1] - seconds[0] > LONGEST_S:
        raise InputError(
            f"{_place(table, -1)}: the timeline lasts over {LONGEST_S / YEAR_S:g} years. "
            "Times are UTC dates, or seconds from the epoch."
        )


def _usual(steps: Array) -> float:
    return float(np.quantile(steps, 0.75, method="lower"))


def _gap(timeline: Timeline) -> int | None:
    """The row before the first gap. Two equal rows beside a turn are a pause, and not a gap."""
    steps, turns = np.diff(timeline.seconds), norm(timeline.turns)
    turn_at_pace = np.maximum(*_neighbours(turns / steps)) * steps
    pause = (turns < STILL) & (turn_at_pace > GAP_RATIO * STILL)
    alone = steps > 2 * np.maximum(*_neighbours(steps))  # and so not a change of pace
    return _first((steps > GAP_RATIO * _usual(steps)) & alone & ~pause)


def _neighbours(values: Array, beyond: Any = "constant") -> tuple[Array, Array]:
    """The value before each and the value after it. ``beyond`` is how `np.pad` fills the ends."""
    padded = np.pad(values, 1, mode=beyond)
    return padded[:-2], padded[2:]


def _first(holds: Any) -> int | None:
    return int(holds.argmax()) if holds.any() else None


def _place(table: Table, row: int) -> str:
    return table.grid.place(table.rows[row].number)
