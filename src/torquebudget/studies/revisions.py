"""A budget's list of revisions. Each workbook stores its run, for the next to be compared with."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from torquebudget.analysis.budget.margins import MARGINS
from torquebudget.analysis.budget.result import Budget
from torquebudget.case.cells import DEFAULT, DERIVED, cell_beside, mark
from torquebudget.case.kinds import File
from torquebudget.case.model import FIELDS
from torquebudget.core.errors import InputError, quoted
from torquebudget.core.version import __version__
from torquebudget.readers.carried import LEFT_OUT
from torquebudget.readers.issued import Issued, read_issued
from torquebudget.readers.sheets import Sheets
from torquebudget.readers.stored import listed_rows, parcels
from torquebudget.studies.diff.changes import Inputs, changes, inputs_of, plain
from torquebudget.studies.diff.result import Change, Revision
from torquebudget.workbook.case_sheets import fingerprint
from torquebudget.workbook.template import Content
from torquebudget.workbook.text_lists import put_lines
from torquebudget.xlsx.parcels import DAMAGE, packed, unpacked

RUN = mark("run")  # the key of the parcel that holds a workbook's own run
MOST_CHANGES_LISTED = 20  # which a row of a sheet has the height for
LONGEST_VALUE = 120  # letters
_COLUMNS = 5  # of a line: its number, date, changes, margins and verdict
_MARGIN_CELLS = [
    "required_margin",
    *(f"{name}_{part}" for name in MARGINS for part in ("ratio", "needs")),
]


class Run(NamedTuple):
    """``figures`` has each margin's ratio and the ratio that it needs. Stored files hold this."""

    number: int
    version: str
    inputs: Inputs
    figures: dict[str, float]


class History(NamedTuple):
    """What a returned workbook tells of itself. ``issued`` serves if it stores no ``run``."""

    lines: list[list[Any]]
    run: Run | None
    issued: Issued | None
    carries: bool  # false if its author left the files out


def today() -> str:
    """The date in UTC; or that of SOURCE_DATE_EPOCH, by which a build is made to repeat."""
    seconds = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        moment = datetime.fromtimestamp(int(seconds), UTC) if seconds else datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        raise InputError(
            f"SOURCE_DATE_EPOCH: expected whole seconds since 1970; got {quoted(seconds)}."
        ) from None
    return moment.date().isoformat()


def read_history(path: Path, sheets: Sheets) -> History:
    """The lines are kept as they now stand, with whatever a reviewer has written in them."""
    found = parcels(sheets)
    carries = LEFT_OUT not in found
    try:
        stored = unpacked(found[RUN])
        figures = {name: float(value) for name, value in stored["figures"].items()}
        run = Run(int(stored["number"]), str(stored["version"]), Inputs(*stored["inputs"]), figures)
        changes(run.inputs, run.inputs)  # so that damage shows now, and not in the comparison
    except DAMAGE:
        return History(_lines(sheets, None), None, read_issued(path), carries)
    return History(_lines(sheets, run.number), run, None, carries)


def _lines(sheets: Sheets, latest: int | None) -> list[list[Any]]:
    """With the rows that a reviewer has put between them."""
    rows = listed_rows(sheets, "revisions_list", reaching=latest)
    return [[*map(_kept, row), *[None] * _COLUMNS][:_COLUMNS] for row in rows]


def put_revisions(annex: Content, budget: Budget, history: History | None, date: str) -> None:
    """The earlier lines, and one for this run."""
    figures = _figures(budget.cells) | {"required_margin": budget.case.required_margin}
    now = Run(1, __version__, inputs_of(budget), figures)
    lines: list[list[Any]] = []
    changed, moved = "First issue", None
    if history:
        before, doubts = (history.run, []) if history.run else _recovered(history, budget, now)
        lines = history.lines or [[before.number, None, "Issued with no list", None, None]]
        numbers = [number for number, *_ in lines if isinstance(number, int)]
        now = now._replace(number=max([before.number, *numbers]) + 1)
        changed = "\n".join([*_changed(before, now), *doubts]) or "No input changed"
        moved = "\n".join(_moved(before, now)) or "None"
    annex.sheets |= {"Revisions", "Stored"}
    annex.cells |= {"revision": now.number, "revision_date": date}
    line = [now.number, date, changed, moved, budget.cells["judgement"]]
    put_lines(annex, "revisions_list", [*lines, line])
    annex.lists["stored_list"] = [(RUN, cell) for cell in packed(now._asdict())]


def _kept(value: Any) -> int | str | None:
    if value is None or type(value) is int:
        return value
    text = str(value.date() if isinstance(value, datetime) else value)
    return re.sub("[\0-\t\v-\x1f]", " ", text)


def _figures(cells: Mapping[str, Any]) -> dict[str, float]:
    found = ((name, cells.get(name)) for name in _MARGIN_CELLS)
    return {name: v for name, v in found if isinstance(v, int | float) and v == v}


def _recovered(history: History, budget: Budget, now: Run) -> tuple[Run, list[str]]:
    """As much as the hidden copies beside the inputs tell, and word of what they do not."""
    cells, is_edited = history.issued or ({}, True)
    values, ours = dict(now.inputs.values), list(now.inputs.ours)
    for name, field in FIELDS.items():
        as_run, origin = (cells.get(cell_beside(field, role)) for role in ("as_run", "origin"))
        is_new_and_ours = name in ours and cell_beside(field, "as_run") not in cells
        if isinstance(field.kind, File) or is_new_and_ours or not cells:
            continue
        values.pop(name, None)
        ours = [other for other in ours if other != name]
        if origin == DERIVED:
            ours.append(name)
        if as_run is not None and origin != DEFAULT:
            with suppress(InputError):
                values[name] = plain(field, field.kind.read(as_run, field.kind.unit, ""))
    # After an edit, the margins in the cells are no longer those that were issued.
    figures = {} if is_edited else _figures(cells)
    version = str(cells.get("version") or __version__)
    before = Run(1, version, Inputs(values, ours, now.inputs.tables), figures)
    is_same_case = cells.get("fingerprint") == fingerprint(budget.case)
    doubt = "Tables and files were not compared: the workbook held no record of them"
    return before, [] if is_same_case else [doubt]


def _changed(before: Run, now: Run) -> Iterator[str]:
    """What was typed. The derived values that followed it are for `diff` to show."""
    typed = [change for change in changes(before.inputs, now.inputs) if change.note != "derived"]
    yield from map(_in_words, typed[:MOST_CHANGES_LISTED])
    if len(typed) > MOST_CHANGES_LISTED:
        yield f"and {len(typed) - MOST_CHANGES_LISTED} more, which 'torquebudget diff' lists"
    if before.version != now.version:
        yield f"torquebudget release: {before.version} → {now.version}"


def _in_words(change: Change) -> str:
    def shown(value: Any) -> str:
        if value is None:
            return "not given"
        text = f"{value:.6g}" if isinstance(value, float) else str(value)
        return f"{text[:LONGEST_VALUE]} {change.unit}".strip()

    if change.note in ("added", "removed"):
        return f"{change.input}: {change.note}"
    note = f" ({change.note})" if change.note else ""
    return f"{change.input}: {shown(change.old)} → {shown(change.new)}{note}"


def _moved(before: Run, now: Run) -> Iterator[str]:
    """Each margin that differs in its first three figures, or whose verdict has flipped."""
    if "required_margin" not in before.figures:
        yield "Not known: the workbook held no record of them"
        return
    sides = [Revision("", "", run.figures) for run in (before, now)]
    for name, margin in MARGINS.items():
        ratios = (side.figures.get(f"{name}_ratio") for side in sides)
        old, new = ("not assessed" if r is None else f"{float(f'{r:.3g}'):g}" for r in ratios)
        was, status = (side.status(name) for side in sides)
        if (old, was) != (new, status):
            flipped = f", now {status}" if status not in (was, new) else ""
            yield f"{margin.label}: {old} → {new}{flipped}"
