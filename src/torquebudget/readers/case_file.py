"""`load_case`: a case from YAML, from a workbook or from a mapping, with the files it names."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from torquebudget.case.build import build_case, overlaid
from torquebudget.case.model import Case
from torquebudget.core.errors import InputError
from torquebudget.core.paths import legible
from torquebudget.readers.attachments import BeforeOpening, attacher
from torquebudget.readers.carried import NOTHING_CARRIED, Carried
from torquebudget.readers.grid import SPREADSHEET_SUFFIXES
from torquebudget.readers.nested import mapping_entries, yaml_entries

CaseSource = Case | Mapping[str, Any] | str | os.PathLike[str]
YAML_SUFFIXES = (".yaml", ".yml", ".json", ".txt")


def load_case(
    source: CaseSource, base: CaseSource | None = None, *, complete: bool = False
) -> Case:
    """Read a case from a YAML file, a case workbook, a budget workbook or a mapping.

    What ``source`` leaves out is taken from ``base``. With ``complete``, whatever a budget needs
    and the case lacks is reported along with its other problems, rather than by `run`.

    Examples:
        >>> load_case({"altitude_km": 400, "b_field": "30 uT"})
        Case(altitude=400000.0, b_field=3e-05)
    """
    under = None if base is None else load_case(base)
    if isinstance(source, Case):
        return source if under is None else overlaid(under, source)
    if isinstance(source, Mapping):
        return build_case(mapping_entries(source), attacher(Path()), base=under, complete=complete)
    return case_in_file(Path(source), under, complete)


def case_in_file(
    path: Path, base: Case | None, complete: bool, before_opening: BeforeOpening | None = None
) -> Case:
    """``before_opening`` is told of each file that the case names: see `attacher`."""
    decimal, carried = "", NOTHING_CARRIED
    if path.suffix.lower() in SPREADSHEET_SUFFIXES:
        from torquebudget.readers.case_workbook import case_sheets, workbook_entries
        from torquebudget.readers.stored import parcels

        sheets = case_sheets(path)
        (entries, decimal), carried = workbook_entries(path, sheets), Carried(parcels(sheets))
    elif path.suffix.lower() in YAML_SUFFIXES:
        entries = yaml_entries(path)
    else:
        advice = " For a table of cases, use batch." if path.suffix.lower() == ".csv" else ""
        raise InputError(f"{path}: a case is a .yaml or an .xlsx file.{advice}")
    return build_case(
        entries,
        attacher(path.parent, carried, before_opening),
        origin=str(path),
        name=legible(path.stem),
        decimal=decimal,
        base=base,
        complete=complete,
    )
