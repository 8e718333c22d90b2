"""Opening the files that a case names: on the disk, or as copies that a workbook carries."""

import functools
import hashlib
import os
import pkgutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from torquebudget.case.build import Attach
from torquebudget.case.kinds import Attachment
from torquebudget.case.tables import UNITLESS_MESHES
from torquebudget.core import units
from torquebudget.core.errors import Check, InputError
from torquebudget.core.paths import anchored, legible, on_disk
from torquebudget.output.cache import remembered
from torquebudget.readers.carried import NOTHING_CARRIED, Carried
from torquebudget.readers.file_kinds import KINDS
from torquebudget.readers.text import read_bytes

BeforeOpening = Callable[[Path], object]


def attacher(
    folder: Path, carried: Carried = NOTHING_CARRIED, before_opening: BeforeOpening | None = None
) -> Attach:
    """Opens the files that cases in ``folder`` name, each only once.

    Where there is no such file, the copy that a budget workbook has ``carried`` serves.
    ``before_opening`` is told of each file on this computer before it is looked for.
    """

    @functools.cache
    def read(typed: Path, holds: str, *options: Any) -> Attachment:
        reader = pkgutil.resolve_name(f"torquebudget.readers.{KINDS[holds].reader}")
        return attachment(folder, typed, reader(folder / typed, *options))

    @functools.cache
    def cad_digest(typed: Path) -> str:
        from torquebudget.readers.mesh import LIMIT_MB

        return hashlib.sha256(read_bytes(folder / typed, LIMIT_MB)).hexdigest()

    def meshed(typed: Path, unit: str, body: str) -> Any:
        from torquebudget.readers.mesh import mesh_of, outer_surface

        cad = read(typed, "mesh")
        if cad.digest != cad_digest(typed):
            raise InputError(f"{folder / typed} changed while it was being read. Try again.")
        return outer_surface(mesh_of(cad.content, folder / typed, _in_metres(unit), body or None))

    def from_disk(typed: Path, holds: str, *options: str) -> Attachment:
        if holds == "mesh":
            key = holds, typed.name, cad_digest(typed), options
            mesh = remembered(lambda: key, lambda: meshed(typed, *options))
            return _named(folder, typed, mesh, cad_digest(typed))
        return read(typed, holds, *(map(_in_metres, options) if holds == "table" else options))

    @functools.cache
    def opened(typed: Path, *read_as: str) -> Attachment:
        path = folder / typed
        is_remote = path.as_posix().startswith("//") and not folder.as_posix().startswith("//")
        if before_opening and not is_remote:
            before_opening(path)
        if not is_remote and os.path.lexists(on_disk(path)):
            file = from_disk(typed, *read_as)
            return replace(file, read_as=read_as, checks=carried.checks_on_disk(typed, file.digest))
        if copy := carried.copy_of(typed, read_as):
            file = _named(folder, Path(typed.name) if is_remote else typed, *copy)
            return replace(file, read_as=read_as, checks=(_on_copy(folder, file),), is_copy=True)
        if is_remote:
            raise InputError(f"{typed} is on another computer. Copy it beside the case.")
        raise InputError(f"there is no file {path}. {_where_to_put(typed)}")

    def attach(typed: Path, holds: str, row: Mapping[str, Any]) -> Attachment:
        holds = row.get("shape", "") if holds == "shape" else holds
        lacks_unit = "unit" not in row and typed.suffix.lower() in UNITLESS_MESHES
        if holds not in KINDS or (holds == "mesh" and lacks_unit):
            return Attachment(folder / typed, None)  # the row's own check says what is wrong
        columns = KINDS[holds].options
        return opened(typed, holds, *(row.get(c, columns[c]) for c in columns))

    return attach


def attachment(folder: Path, typed: Path, content: Any) -> Attachment:
    """A file that a case in ``folder`` names, and what was read from it."""
    return _named(folder, typed, content, _digest(on_disk(folder / typed)))


def _named(folder: Path, typed: Path, content: Any, digest: str) -> Attachment:
    path = folder / typed
    # A link keeps the name that was typed. A whole path to the case seldom was typed.
    whole = anchored(path) if ".." in typed.parts else anchored(folder) / typed
    reached_by = typed if folder.is_absolute() else Path(legible(str(path)))
    return Attachment(whole, content, digest, typed.as_posix(), reached_by.parent.parts)


def _on_copy(folder: Path, copy: Attachment) -> Check:
    """A newer file that was put beside the workbook, and not in its folder, is easily missed."""
    message = f"{copy.as_typed} was not found, so the copy that the workbook carries is used."
    beside = on_disk(folder / copy.path.name)
    with suppress(OSError):
        if beside.is_file() and _digest(beside) != copy.digest:
            return Check(
                "warning",
                f"{message} A different {copy.path.name} lies beside the workbook. To use that "
                "one, give its name with no folder.",
            )
    return Check("note", message)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _in_metres(unit: str) -> float | None:
    return units.LENGTH.to_si(1.0, unit) if unit else None


def _where_to_put(typed: Path) -> str:
    """A workbook often travels without the files that it names."""
    if typed.parent == Path():
        return f"Put {typed.name} beside the case, or correct the name."
    return f"Put {typed.name} there; or put it beside the case, and give its name alone."
