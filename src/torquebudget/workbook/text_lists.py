"""The lists on the Checks, Files and Revisions sheets, whose text may take several lines."""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

from torquebudget.workbook.template import Content


class TextList(NamedTuple):
    widths: tuple[int, ...]  # of its columns, in letters
    filled: int = 1  # each row of ours fills this many columns. One that does not is a reviewer's.


TEXT_LISTS = {
    "checks_list": TextList((10, 100), filled=2),
    "files_list": TextList((28, 26, 10, 72, 10), filled=2),
    "revisions_list": TextList((15, 13, 56, 48, 14)),
}
LINE_POINTS, TALLEST_ROW = 13.5, 409


def put_lines(content: Content, name: str, rows: Sequence[Sequence[Any]]) -> None:
    """Each row is given its height, because LibreOffice does not fit rows as it loads."""
    content.lists[name] = rows
    for number, row in enumerate(rows):
        lines = max(
            sum(ceil(len(line) / width) for line in str(text).split("\n"))
            for text, width in zip(row, TEXT_LISTS[name].widths, strict=True)
        )
        content.heights.add((name, number, min(4 + LINE_POINTS * lines, TALLEST_ROW)))
