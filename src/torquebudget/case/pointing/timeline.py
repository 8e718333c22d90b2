"""``timeline``: the body follows a table of attitudes."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from torquebudget.case.field import Field
from torquebudget.case.kinds import Attachment, Choice, File
from torquebudget.case.pointing.frames import (
    Motion,
    Pointing,
    Where,
)
from torquebudget.case.pointing.law import Law
from torquebudget.core.frames import Array
from torquebudget.core.products import times_vectors
from torquebudget.dynamics.attitude import turned_quaternions

if TYPE_CHECKING:
    from torquebudget.environment.timeline import Timeline
    from torquebudget.environment.turning import Turning

AS_NAMED = "as_named"
_ORDERS = {
    "first": "scalar_first",
    "wxyz": "scalar_first",
    "last": "scalar_last",
    "xyzw": "scalar_last",
}


class _Order(Choice):
    def read(self, value: Any, unit: str, decimal: str) -> Any:
        word = "_".join(str(value).lower().replace("-", " ").split())
        return super().read(_ORDERS.get(word, word), unit, decimal)


@dataclass(frozen=True, kw_only=True)
class Columns:
    file: Annotated[
        Attachment | None,
        Field(
            "File",
            File("timeline"),
            "timeline: a table of time and quaternion, an AEM or an STK .a.",
        ),
    ] = None
    quaternion_order: Annotated[
        str,
        Field(
            "Quaternion order",
            _Order((AS_NAMED, "scalar_first", "scalar_last")),
            "timeline: where the scalar is, in columns such as q1 to q4.",
            aliases=("order",),
        ),
    ] = AS_NAMED


def motion_of(timeline: "Timeline", turning: "Turning", seconds: Array) -> Motion:
    attitude = timeline.attitude(seconds)
    return Motion(attitude, *(times_vectors(attitude, in_body) for in_body in turning.at(seconds)))


def ways(mode: Columns, start: datetime) -> tuple[Pointing, ...]:
    """The table at its own dates. Repeating it takes an orbit: see `analysis.flight.repeats`."""
    assert mode.file is not None
    timeline = mode.file.content
    origin = timeline.origin(start)

    def frame(at: Where) -> Motion:
        return motion_of(timeline, timeline.turning, at.time - origin)

    return (Pointing(frame, np.eye(3), timeline=timeline),)


def in_axes(mode: Columns, from_icrf: Array) -> Columns:
    assert mode.file is not None
    timeline = _turned(mode.file.content, tuple(from_icrf.ravel()))
    return replace(mode, file=replace(mode.file, content=timeline))


@lru_cache(maxsize=16)  # so that what a timeline has worked out about itself is kept
def _turned(timeline: "Timeline", matrix: tuple[float, ...]) -> "Timeline":
    quaternions = turned_quaternions(np.reshape(matrix, (3, 3)), timeline.quaternions)
    return replace(timeline, packed=np.column_stack([timeline.seconds, quaternions]).tobytes())


LAW = Law(
    "timeline",
    "A table of time and quaternion, interpolated.",
    Columns,
    ways,
    fastest=lambda mode, circuit: mode.file.content.fastest,
    follows_orbit=lambda mode: False,
    in_axes=in_axes,
)
