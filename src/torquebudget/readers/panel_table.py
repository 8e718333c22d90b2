"""Panel tables: a row of ``nx ny nz area cx cy cz`` for each one-sided panel."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from torquebudget.core import units
from torquebudget.core.errors import InputError, located, quoted
from torquebudget.readers.grid import SPREADSHEET_SUFFIXES, Grid, Line, require_few_rows
from torquebudget.readers.table import Table, find_table, read_table
from torquebudget.readers.text import read_text
from torquebudget.surfaces.imported import PanelTable, panel_table
from torquebudget.surfaces.inspection import size_checks

LIMIT_MB = 25
MOST_PANELS = 100_000
COLUMNS = ("nx", "ny", "nz", "area", "cx", "cy", "cz")
DIMENSIONS = (*[units.RATIO] * 3, units.AREA, *[units.LENGTH] * 3)
_NAME = re.compile(
    r"(?:(n|c)(?:ormal|entroid|enter|entre)?[ _.]?([xyz])|(area))(?:[ _(\[]+(.*?)[)\]]*)?",
    re.IGNORECASE,
)
_BEFORE_UNIT = re.compile(r" (?<=\w )(?=[(\[])")
_OWN = re.compile(
    r"#.*|name|id|no\.?|panel|label|description|(note|comment|remark)s?", re.IGNORECASE
)


def read_panel_table(path: Path, unit_m: float = 1.0) -> PanelTable:
    """From ``.geom``, CSV or xlsx. A number with no unit of its own is in units of ``unit_m``."""
    words = None if path.suffix.lower() in SPREADSHEET_SUFFIXES else _in_words(path)
    given = words or read_table(path, _column, ", ".join(COLUMNS), MOST_PANELS)
    grid, columns = replace(given.grid, lines=given.rows), _columns(given)
    require_few_rows(path, len(grid.lines), MOST_PANELS, titles=0)
    if not grid.lines:
        raise InputError(f"{path}: it holds no panels. Give rows of {' '.join(COLUMNS)}.")
    sizes = [1, 1, 1, unit_m**2, unit_m, unit_m, unit_m]
    rows = np.empty((len(grid.lines), len(COLUMNS)))
    for row, line in zip(rows, grid.lines, strict=True):
        for k, (column, unit) in enumerate(columns):
            cell = line.cells.get(column, "")
            number, own_unit = units.split_quantity(cell, grid.decimal)
            if number is not None and not (own_unit or unit):
                row[k] = number * sizes[k]
                continue
            with located(f"{grid.place(line.number, column)} ({COLUMNS[k]})"):
                row[k] = DIMENSIONS[k].read(cell, unit, grid.decimal)
    table = panel_table(rows, lambda index: grid.place(grid.lines[index].number))
    size_m = float(max(np.ptp(table.centroid, axis=0).max(), np.sqrt(table.area.max())))
    return replace(table, checks=tuple(size_checks(path.name, size_m, part=True)))


def _column(name: str) -> tuple[str, str] | None:
    """Which of `COLUMNS` a heading names, and the unit that it gives."""
    match = _NAME.fullmatch(units.plain(name).strip('#" '))
    return match and ((match[3] or match[1] + match[2]).lower(), match[4] or "")


def _words(line: str) -> list[str]:
    """Commas separate only where nothing else does; elsewhere they may be decimal marks."""
    line = _BEFORE_UNIT.sub("", line[:1000].partition("#")[0])  # a unit joins its name
    words = line.replace(";", " ").split()
    if len(words) == 1 or ("," in line and any(word.endswith(",") for word in words)):
        words = line.replace(",", " ").split()
    return [word.strip('"') for word in words]


def _is_mostly_numbers(words: list[str]) -> bool:
    """Whether a line is meant as a panel: it has most of one's numbers, or is a vector alone."""
    numbers = sum(1 for word in words if re.fullmatch(r"[-+−]?[.,\d]+([eE][-+]?\d+)?", word))
    return numbers > len(COLUMNS) / 2 or numbers == len(words) == 3


def _are_the_names(words: list[str]) -> bool:
    return len(words) == len(COLUMNS) and all(map(_column, words))


def _in_words(path: Path) -> Table | None:
    """The table in a text file, unless it is CSV with a row of names."""
    text = read_text(path, LIMIT_MB)
    require_few_rows(path, text.count("\n"), MOST_PANELS, titles=2 * MOST_PANELS)
    header, headed = Line(0, dict(enumerate(COLUMNS))), False
    lines: list[Line] = []
    for number, line in enumerate(text.split("\n"), start=1):
        words = _words(line)
        is_whole = len(words) == len(COLUMNS)
        if not (lines or (headed and is_whole) or _is_mostly_numbers(words)):
            # A title, or names; those in a comment count too, if they are all there.
            names = _words(line.lstrip("# \t"))
            known_as_csv = sum(1 for cell in re.split("[,;\t|]", line)[:500] if _column(cell))
            is_csv = words and re.search("[,;]", line)
            if _are_the_names(names) and not is_csv:
                header, headed = Line(number, dict(enumerate(names))), bool(words)
            elif words and known_as_csv > 2:
                return None
            elif words and sum(1 for name in names if _column(name)) > 2:
                raise InputError(f"{path}:{number}: expected the names {' '.join(COLUMNS)}.")
        elif is_whole:
            lines.append(Line(number, dict(enumerate(words))))
            require_few_rows(path, len(lines), MOST_PANELS)
        elif words:
            raise InputError(
                f"{path}:{number}: expected the seven numbers {' '.join(COLUMNS)}; got "
                f"{quoted(' '.join(words))}."
            )
        elif _are_the_names(names := _words(line.lstrip("# \t"))):
            # A second header, which `find_table` judges.
            lines.append(Line(number, dict(enumerate(names))))
    return find_table(Grid.of(str(path), "", [header, *lines]), _column)


def _columns(table: Table) -> list[tuple[int, str]]:
    """Where each of `COLUMNS` is, and the unit in its name."""
    table.require_one_header()
    place = table.grid.place(table.header.number)
    found: dict[str, tuple[int, str]] = {}
    for column, heading in table.columns.items():
        name, unit = _column(heading) or ("", "")
        if name in found:
            raise InputError(f"{place}: two columns are both {name}. Keep one.")
        if name:
            found[name] = column, unit
        elif not _OWN.fullmatch(heading):
            raise InputError(
                f"{place}: {quoted(heading)} is none of {', '.join(COLUMNS)} and name. For "
                "panels of another material, make another part. Start a column of your own with #."
            )
    if missing := [name for name in COLUMNS if name not in found]:
        raise InputError(f"{place}: there is no column for {', '.join(missing)}.")
    for row in table.rows:
        table.require_named(row)
    return [found[name] for name in COLUMNS]
