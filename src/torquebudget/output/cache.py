"""Slow results, kept in the user's cache folder for later runs.

An entry is named by a digest of what it was worked out from, and of the program that did it. It is
written whole under another name and then renamed, and it starts with a digest of itself, so two
processes need no lock. Whatever goes wrong with the folder or an entry, the result is worked out.
"""

import dataclasses
import functools
import hashlib
import io
import os
import pickle
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from enum import Enum
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType, SimpleNamespace
from typing import Any, TypeVar

import numpy as np

from torquebudget.core.version import IMPORTED_AT_NS

Result = TypeVar("Result")

VARIABLE = "TORQUEBUDGET_CACHE"  # another folder, or "off"
MOST_BYTES = 100_000_000
LEAST_ENTRY_BYTES = 50_000  # what a smaller entry counts as, which bounds their number too
PACKAGE = Path(__file__).parents[1]
_LIBRARIES = ("cascadio", "erfa", "numba", "numpy", "PIL", "pymsis", "scipy", "sgp4", "trimesh")
_OURS = re.compile(r"[0-9a-f]{64}\.(kept|[0-9a-f]{16})")  # an entry, or one that is being written
_DIGEST_BYTES = 32
_NUMPY_VALUES = (np.ndarray, np.generic)

_room: dict[Path, int] = {}  # what this process may yet write to a folder before it trims it


def remembered(
    key: Callable[[], Any], work: Callable[[], Result], given: Sequence[Any] = ()
) -> Result:
    """What ``work`` gives, from an earlier run if ``key`` gave the same contents then.

    The result may hold numbers, text, dates, arrays, containers and our own records. It may also
    hold the records in ``given``, which the key must cover, and which are not stored again.
    """
    try:
        place = folder()
        path = place and place / f"{digest((_program(), key()))}.kept"
    except Exception:  # there is no home folder, or a key holds something that has no digest
        path = None
    if path is None:
        return work()
    with suppress(Exception):  # it is missing or damaged, and a damaged pickle may raise anything
        found: Result = _read(path, given)
        return found
    result = work()
    with suppress(Exception):  # the folder cannot be written, or the result cannot be pickled
        _write(path, result, given)
    return result


def folder() -> Path | None:
    """Where entries are kept; None if the user has switched that off."""
    chosen = os.environ.get(VARIABLE, "").strip()
    if chosen:
        return None if chosen.lower() == "off" else Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("torquebudget", appauthor=False)


def digest(contents: Any) -> str:
    """Two things have the same digest only if all that they hold is the same."""
    hashed = hashlib.sha256()
    pickler = _ByContents(SimpleNamespace(write=hashed.update), protocol=5)
    pickler.fast = True  # or it would matter whether two equal parts were one object
    pickler.dump(contents)
    return hashed.hexdigest()


class _ByContents(pickle.Pickler):
    def reducer_override(self, part: Any) -> Any:
        """A dataclass is its fields, without what it has worked out from them so far."""
        is_our_function = type(part) is FunctionType and part.__module__.startswith("torquebudget.")
        if is_our_function and part.__qualname__ == "<lambda>":  # it has no name to go by
            return str, (part.__module__, list(part.__code__.co_positions()))
        if isinstance(part, type) or not dataclasses.is_dataclass(part):
            return NotImplemented
        return type(part), tuple(getattr(part, field.name) for field in dataclasses.fields(part))


@functools.cache
def _program() -> str:
    """A stamp of Python, of the libraries that results depend on, and of each file of ours."""
    ours = sorted(_files(str(PACKAGE)))
    if max(changed for _, changed, _ in ours) > IMPORTED_AT_NS:
        raise RuntimeError("The code on disk may no longer be the code that is running.")
    origins = [spec.origin for spec in map(find_spec, _LIBRARIES) if spec and spec.origin]
    return digest((sys.version, ours, [(o, Path(o).stat().st_mtime_ns) for o in origins]))


def _files(top: str) -> Iterator[tuple[str, int, int]]:
    with os.scandir(top) as entries:
        for entry in entries:
            if not entry.is_dir():
                yield entry.path, entry.stat().st_mtime_ns, entry.stat().st_size
            elif entry.name != "__pycache__":
                yield from _files(entry.path)


def _seal(path: Path, payload: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + payload).digest()


def _read(path: Path, given: Sequence[Any]) -> Any:
    with path.open("rb") as file:
        if hasattr(os, "geteuid") and os.fstat(file.fileno()).st_uid != os.geteuid():
            raise PermissionError("Another user wrote it.")
        seal, payload = file.read(_DIGEST_BYTES), file.read(MOST_BYTES)
    if seal != _seal(path, payload):
        raise ValueError("It is damaged.")
    with suppress(OSError):
        os.utime(path)  # those that were used longest ago are the first to go
    return _Reader(payload, given).load()


def _write(path: Path, result: Any, given: Sequence[Any]) -> None:
    written = io.BytesIO()
    _Writer(written, given).dump(result)
    payload = written.getvalue()
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    staged = path.with_suffix(f".{os.urandom(8).hex()}")
    try:
        with open(staged, "xb", opener=functools.partial(os.open, mode=0o600)) as file:
            file.write(_seal(path, payload) + payload)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)
    _room[path.parent] = _room.get(path.parent, 0) - max(len(payload), LEAST_ENTRY_BYTES)
    if _room[path.parent] < 0:
        _room[path.parent] = MOST_BYTES // 20
        _trim(path.parent)


def _trim(place: Path) -> None:
    """The folder may be one of the user's own, so only files that are named as ours are touched."""
    entries = []
    for path in place.iterdir():
        with suppress(OSError):  # another process is trimming too
            if _OURS.fullmatch(path.name):
                found = path.stat()
                entries.append((found.st_mtime_ns, found.st_size, path))
    total = 0
    for _, size, path in sorted(entries, reverse=True):
        total += max(size, LEAST_ENTRY_BYTES)
        if total > MOST_BYTES:
            with suppress(OSError):
                path.unlink()


class _Writer(pickle.Pickler):
    """NumPy's values go as plain bytes, so that reading them needs none of NumPy's pickling."""

    def __init__(self, file: io.BytesIO, given: Sequence[Any]) -> None:
        super().__init__(file, protocol=5)
        self._given, self._kinds = given, set(map(type, given))

    def persistent_id(self, part: Any) -> Any:
        if isinstance(part, _NUMPY_VALUES):
            if part.dtype.hasobject:
                raise pickle.PicklingError("An array of objects is not kept.")
            return part.dtype.str, part.shape, part.tobytes(), isinstance(part, np.generic)
        if type(part) in self._kinds and part in self._given:
            return self._given.index(part)
        return None


class _Reader(pickle.Unpickler):
    """An ordinary pickle may call any function. This one makes only dates, ranges and records."""

    def __init__(self, payload: bytes, given: Sequence[Any]) -> None:
        super().__init__(io.BytesIO(payload))
        self._given = given

    def persistent_load(self, stored: Any) -> Any:
        if isinstance(stored, int):
            return self._given[stored]
        kind, shape, data, is_scalar = stored
        array = np.frombuffer(data, kind).reshape(shape).copy()
        return array[()] if is_scalar else array

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("builtins", "range"):
            return range
        if module.partition(".")[0] in ("datetime", "torquebudget"):
            found = vars(import_module(module)).get(name)
            if found in (datetime, timedelta, timezone):
                return found
            if isinstance(found, type) and found.__module__ == module:
                is_record = dataclasses.is_dataclass(found) or issubclass(found, tuple | Enum)
                if is_record:
                    return found
        raise pickle.UnpicklingError(f"{module}.{name} is not one of our records.")
