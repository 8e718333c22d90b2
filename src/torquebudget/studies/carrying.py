"""Putting what a budget used of its case's files into its workbook, and listing it there."""

import functools
from collections import Counter, defaultdict
from pathlib import PurePath
from typing import NamedTuple

from torquebudget.case.files import named_files
from torquebudget.case.kinds import LONGEST_TEXT, Attachment
from torquebudget.case.model import Case
from torquebudget.environment.clock import seconds_of
from torquebudget.readers.carried import LEFT_OUT, parcel_key
from torquebudget.readers.file_kinds import KINDS, kept
from torquebudget.workbook.template import Content
from torquebudget.workbook.text_lists import put_lines
from torquebudget.xlsx.parcels import UNPACKED_LIMIT_MB, TooLargeError, packed

CARRIED_LIMIT_MB = 10  # of all a workbook's files, compressed: it must still go by e-mail
_A_BOX = "Only a box of the part's size, because it lies inside other parts."


class _Use(NamedTuple):
    """A file as the workbook names it, read in one way."""

    name: str
    read_as: tuple[str, ...]
    digest: str


def put_files(annex: Content, case: Case, folder: PurePath, carry: bool) -> None:
    """For a workbook in ``folder``. The smallest files are given room first."""
    stored = [*annex.lists.get("stored_list", []), *([] if carry else [(LEFT_OUT, None)])]
    annex.lists["stored_list"] = stored
    files, places = {}, defaultdict(list)
    for place, file in named_files(case):
        use = _Use(file.path_from(folder), file.read_as, file.digest)
        files[use] = file
        places[use].append(place)
    if not files:
        return

    boxes, start = _boxes(case) if carry else {}, seconds_of(case.start)
    parcels = {
        use: _parcel(boxes.get(file, file), use.read_as, start) if carry else []
        for use, file in files.items()
    }
    sizes = {use: sum(map(len, cells)) for use, cells in parcels.items()}
    namesakes = Counter(name for name, _ in {(use.name.lower(), use.digest) for use in files})
    room, rows = CARRIED_LIMIT_MB * 1e6, dict[_Use, tuple[object, ...]]()
    for use in sorted(files, key=sizes.__getitem__):
        named = use.name, "; ".join(dict.fromkeys(places[use]))[:LONGEST_TEXT]
        if why_not := _why_not(carry, namesakes[use.name.lower()] > 1, 0 < sizes[use] <= room):
            rows[use] = (*named, "No", f"{why_not} Send the file with the workbook.", None)
            stored.append((parcel_key(*use), None))
        else:
            what = _A_BOX if files[use] in boxes else KINDS[use.read_as[0]].carried
            rows[use] = (*named, "Yes", what, sizes[use] / 1e3)
            stored += [(parcel_key(*use), cell) for cell in parcels[use]]
            room -= sizes[use]
    annex.sheets.add("Files")
    put_lines(annex, "files_list", [rows[use] for use in files])


def _boxes(case: Case) -> dict[Attachment, Attachment]:
    if len(case.parts) < 2:
        return {}
    from torquebudget.studies.inner_parts import boxed_inner_parts

    return boxed_inner_parts(case)


def _why_not(carry: bool, has_a_namesake: bool, fits: bool) -> str:
    if not carry:
        return "The author chose to leave it out."
    if has_a_namesake:
        return "Two different files go by this name here, so rename one of them."
    if not fits:
        return (
            f"It is too large: a workbook carries {CARRIED_LIMIT_MB} MB of compressed data, and "
            f"none of its files may unpack to over {UNPACKED_LIMIT_MB} MB."
        )
    return ""


@functools.lru_cache(maxsize=32)
def _parcel(file: Attachment, read_as: tuple[str, ...], start: float) -> list[str]:
    """Nothing, if it is too large. The cases of a batch often share their files."""
    try:
        return packed({"digest": file.digest, **kept(read_as[0], file.content, start)})
    except TooLargeError:
        return []
