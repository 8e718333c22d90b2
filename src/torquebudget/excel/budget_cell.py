"""``BUDGET``: any result of a case, in a cell. Its runs are remembered, so many cells cost one."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from torquebudget.core.errors import InputError, quoted, suggestion
from torquebudget.excel.cells import (
    NOT_AVAILABLE,
    VALUE,
    CellError,
    Grid,
    Rows,
    Table,
    require_filled,
)
from torquebudget.relations import Relation

if TYPE_CHECKING:
    from torquebudget.case.build import Entry
    from torquebudget.case.model import Case

MOST_KEYS = 2000
MOST_RUNS = 500  # that are remembered; the one that was used longest ago is forgotten first

_EXAMPLE = (
    ("altitude", "400 km"),
    *(("mass", 150.0), ("i_xx", 60.0), ("i_yy", 20.0), ("i_zz", 50.0)),
    *(("solar_area", 2.0), ("solar_lever", 0.6)),
    *(("drag_cd", 2.2), ("drag_area", 1.0), ("drag_lever", 0.5)),
    ("wheel_torque", "20 mNm"),
)
Source = Annotated[
    Rows,
    Table(
        "",
        "The name of a case file, in or from this workbook's folder; or a range with a row for "
        "each field: its name, its value and, if you like, its unit",
        examples=(_EXAMPLE,),
    ),
]
Keys = Annotated[
    Rows,
    Table(
        "",
        "The result's name, such as verdict or margins.wheel_torque.ratio; or a range of names. "
        "The name of a group, such as margins, spills all that is in it",
        examples=("margins.wheel_torque.ratio",),
    ),
]
Overrides = Annotated[
    Rows | float,
    Table(
        "",
        "A range of names, values and, if you like, units, which take the place of the case's own",
        examples=((("altitude", "450 km"),),),
    ),
]


class _Run(NamedTuple):
    results: dict[str, Any]  # by key, in lower case
    files: dict[Path, object]  # that it read, each with its `_state`


_runs: dict[str, _Run] = {}


def _budget(
    case_given: Source, key: Keys, overrides: Overrides = math.nan, *, workbook: str = ""
) -> Annotated[Grid, Table("", "A result, in SI")]:
    """Any result of a case's whole budget, in SI. Cells that share a case share one run."""
    if len(key) * len(key[0]) > MOST_KEYS:
        raise CellError(VALUE, f"key has over {MOST_KEYS:,} cells. Select the keys in use.")
    results = _results(case_given, overrides if isinstance(overrides, tuple) else (), workbook)
    if len(key) == len(key[0]) == 1 and (group := _group(results, key[0][0])):
        return group
    return [[_result(results, name) for name in row] for row in key]


budget = Relation("BUDGET", _budget)


def _results(source: Rows, overrides: Rows, workbook: str) -> dict[str, Any]:
    asked = repr((source, overrides, workbook))  # as text, in which TRUE differs from 1
    run = _runs.pop(asked, None)
    if run is None or any(_state(path) != state for path, state in run.files.items()):
        run = _run(source, overrides, workbook)
    _runs[asked] = run
    if len(_runs) > MOST_RUNS:
        del _runs[next(iter(_runs))]
    return run.results


def _run(source: Rows, overrides: Rows, workbook: str) -> _Run:
    from torquebudget.case.build import build_case
    from torquebudget.readers.attachments import attacher
    from torquebudget.readers.case_file import case_in_file
    from torquebudget.studies.single import run

    def laid_over(base: "Case | None", name: str, rows: Rows, complete: bool) -> "Case":
        entries, origin = list(_entries(name, rows)), base.origin if base else name
        return build_case(entries, attach, origin=origin, base=base, complete=complete)

    def attach(typed: Path, *more: Any) -> Any:
        return attacher(_folder_for(typed, workbook), before_opening=watch)(typed, *more)

    def watch(path: Path) -> None:
        """Before the file is read, so that an edit during the run shows at the next call."""
        files.setdefault(path, _state(path))

    files: dict[Path, object] = {}
    if len(source) == len(source[0]) == 1:
        require_filled("case_given", source[0][0])
        typed = Path(str(source[0][0]).strip())
        path = _folder_for(typed, workbook) / typed
        watch(path)
        case = case_in_file(path, None, not overrides, watch)
    else:
        case = laid_over(None, "case_given", source, complete=not overrides)
    if overrides:
        case = laid_over(case, "overrides", overrides, complete=True)
    found = run(case)
    return _Run(dict(_flattened("", found.to_dict() | {"passes": found.passes})), files)


def _folder_for(typed: Path, workbook: str) -> Path:
    """Where a file's name starts from. Python's own folder means nothing to Excel's user."""
    from torquebudget.excel.onedrive import local_file

    # Windows would log in to any computer that a workbook named, as soon as it was calculated.
    is_remote = str(typed).replace("\\", "/").startswith("//")
    if is_remote and Path(workbook).drive.lower() != (typed.drive.lower() or None):
        raise InputError(f"{typed} is on another computer. Copy it beside this workbook.")
    return (
        Path(typed.anchor) if typed.is_absolute() else local_file(workbook or "The workbook").parent
    )


def _state(path: Path) -> object:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino


def _entries(argument: str, rows: Rows) -> Iterator["Entry"]:
    """A row that is wholly blank is passed over. One that is half filled is refused."""
    from torquebudget.case.build import Entry, is_blank

    if len(rows[0]) not in (2, 3):
        raise CellError(
            VALUE,
            f"{argument} must have a column of names, one of values and, if you like, one of "
            f"units; got {len(rows[0])}.",
        )
    for number, (name, value, *units) in enumerate(rows, 1):
        place, unit = f"{argument} row {number}", units[0] if units else None
        if is_blank(name) and is_blank(value):
            continue
        require_filled(f"The name in {place}", None if is_blank(name) else name)
        require_filled(f"The value in {place}", None if is_blank(value) else value)
        yield Entry(str(name), value, place, "" if is_blank(unit) else str(unit).strip())


def _flattened(key: str, part: Any) -> Iterator[tuple[str, Any]]:
    """Each value of the result's JSON, under its names joined by dots."""
    if isinstance(part, list):
        part = {_label(item, place): item for place, item in enumerate(part)}
    if isinstance(part, Mapping):
        for name, item in part.items():
            yield from _flattened(f"{key}.{name}" if key else name, item)
    else:
        yield key.lower(), part


def _label(item: Any, place: int) -> str:
    """Of an item in a list: its axis, its name, or else its number."""
    if not isinstance(item, Mapping):
        return "xyz"[place]
    is_of_a_mode = item.keys() == {"mode", "margins"}
    return str(item["mode"] if is_of_a_mode else item.get("name", place + 1))


def _group(results: dict[str, Any], key: Any) -> Grid:
    start = f"{str(key).strip().lower()}."
    members = (name for name in results if name.startswith(start))
    return [[name.removeprefix(start), _result(results, name)] for name in members]


def _result(results: dict[str, Any], key: Any) -> Any:
    try:
        require_filled("key", key)
        name = str(key).strip().lower()
        name = name if f"worst_case.{name}" not in results else f"worst_case.{name}"
        if name not in results:
            raise CellError(NOT_AVAILABLE, _why_missing(results, name))
        value = results[name]
        if value is None or (isinstance(value, float) and not math.isfinite(value)):
            raise CellError(NOT_AVAILABLE, f"{name} has no finite value in this case.")
    except CellError as error:
        return str(error)
    return value.item() if hasattr(value, "item") else value


def _why_missing(results: dict[str, Any], key: str) -> str:
    """With the names that the case has, at the level where the key went astray."""
    group = f"{key}."
    while group and not any(name.startswith(group) for name in results):
        group = "".join(group[:-1].rpartition(".")[:2])
    inside = (name.removeprefix(group) for name in results if name.startswith(group))
    names = ", ".join(dict.fromkeys(name.partition(".")[0] for name in inside))
    advice = suggestion(key, results) or f" {group.rstrip('.') or 'It'} has {names}."
    return f"This case has no single result {quoted(key)}.{advice}"
